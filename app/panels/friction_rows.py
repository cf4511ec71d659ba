"""Friction, under World."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from pygame import FRect

from app.shell import Shell
from app.state.commands import friction
from app.state.lab import Lab
from app.widgets.buttons import checkbox, fold
from app.widgets.inputs import FIELD_HEIGHT, Scale, number_field, slider
from app.widgets.labels import label
from app.widgets.rows import FILL, Rows, across
from app.widgets.ui import Ui
from physics import Ground, edits
from physics.support import _

_INDENT, _CAPTION, _FIELD, _MORE = 26.0, 134.0, 66.0, 66.0  # widths


def coefficient(
    ui: Ui, lab: Lab, name: str, track: FRect, field: FRect, value: float, edit: Callable[[float], edits.Edit]
) -> None:
    """A slider from 0 to 1, and a field that takes more."""

    def change(wanted: float, gesture: object = None) -> None:
        friction.change(lab, edit(wanted), gesture)

    slider(ui, f"{name}.slider", track, min(value, 1.0), Scale(0, 1), change)
    number_field(ui, name, field, value, change)


def draw_friction_rows(ui: Ui, shell: Shell, rows: Rows) -> None:
    lab, dimensions = shell.lab, shell.lab.world.dimensions
    settings, is_on = friction.settings_of(lab), friction.is_on(lab)
    if dimensions == 1 and settings.gravity and not is_on:  # an upright track has nothing to rub on
        return
    switch, more = across(rows.take(FIELD_HEIGHT), FILL, _MORE)
    checkbox(ui, "friction", switch, _("Friction"), is_on, partial(friction.switch, lab))
    if not is_on:
        return
    has_more, ground = fold(ui, "friction.more", more, _("more"), shell.unfolded), settings.ground

    def cells(title: str, width: float = _FIELD) -> list[FRect]:
        caption, *rest = across(rows.take(FIELD_HEIGHT, indent=_INDENT), _CAPTION, FILL, width)
        label(ui, title, caption)
        return rest

    def row(name: str, title: str, value: float, edit: Callable[[float], edits.Edit]) -> None:
        track, field = cells(title)
        coefficient(ui, lab, f"friction.{name}", track, field, value, edit)

    def set_ground(wanted: bool) -> None:
        friction.change(lab, edits.SetGround(Ground(friction.USUAL_FRICTION) if wanted else None))

    def set_rolling(value: float) -> None:
        friction.change(lab, edits.SetRollingFriction(value))

    if ground:
        row("ground", _("μ of the ground"), ground.friction, lambda mu: edits.SetGround(replace(ground, friction=mu)))
    if settings.wall_friction or (dimensions > 1 and (settings.box or lab.world.parts)):
        title = _("μ of floor and walls") if settings.gravity else _("μ of the walls")
        row("walls", title, settings.wall_friction, edits.SetWallFriction)
    if settings.friction or (len(lab.world) > 1 and (dimensions > 1 or has_more)):
        row("spheres", _("μ between spheres"), settings.friction, edits.SetFriction)
    if has_more or settings.rolling_friction or lab.moment.spheres.can_roll.any():
        number_field(ui, "friction.rolling", cells(_("rolling friction"))[1], settings.rolling_friction, set_rolling)
    if not has_more:
        return
    row("rebound", _("tangential restitution"), settings.tangential_restitution, edits.SetTangentialRestitution)
    if settings.can_lie_on_ground(dimensions):
        switch, field = across(rows.take(FIELD_HEIGHT, indent=_INDENT), FILL, 116)
        checkbox(ui, "friction.on_ground", switch, _("On the ground"), bool(ground), set_ground)
        if ground:

            def set_gravity(value: float) -> None:
                lab.edit(edits.SetGround(replace(ground, gravity=value)))

            number_field(ui, "friction.gravity", field, ground.gravity, set_gravity, "acceleration", prefix="g")
