"""The Spheres tab: each sphere's values, then the walls, gravity and adding a crowd."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from pygame import FRect

from app.drawing.painter import SMALL
from app.panels.parts import action_button, badge, facts, note
from app.stage.sketch import color_of
from app.state import operations
from app.state.documents import MOST_SPHERES_SHOWN
from app.text import numbers, words
from app.widgets.buttons import button, button_width, checkbox
from app.widgets.control import Control
from app.widgets.inputs import FIELD_HEIGHT, Scale, number_field, slider, text_field
from app.widgets.rows import FILL, Rows, across
from app.widgets.ui import Ui
from app.window.shell import Shell
from physics import edits
from physics.rigid import about_axes
from physics.support import validation
from physics.support.messages import _, ngettext

_ALL_OPEN, _ALL_LISTED = 3, 16  # spheres
_LABEL, _SWITCH, _UNIT = 78.0, 126.0, 34.0  # widths


def draw_spheres_tab(ui: Ui, shell: Shell, column: FRect, y: float) -> float:
    lab, ids, rows = shell.lab, shell.lab.moment.ids, Rows(column, y)
    if len(ids) > _ALL_LISTED:
        _draw_chooser(ui, shell, rows)
    elif not len(ids):
        rows.y = note(ui, _("There are no spheres. Double-click the stage to add one."), column, y)
    listed = ids.tolist() if len(ids) <= _ALL_LISTED else lab.selection.spheres or [int(ids[0])]
    if not lab.editable:
        for sphere in listed:
            rows.y = _draw_recorded(ui, shell, sphere, column, rows.y)
        return rows.y
    for sphere in listed:
        _draw_mass(
            ui,
            shell,
            sphere,
            rows,
            opened := not _ALL_OPEN < len(ids) <= _ALL_LISTED or sphere in lab.selection.spheres,
        )
        if opened:
            _draw_motion(ui, shell, sphere, rows)
            _draw_glue(ui, shell, sphere, rows)
        rows.y += 11 if opened else 2
    _draw_world(ui, shell, rows)
    _draw_crowd(ui, shell, rows)
    return rows.y


def _draw_chooser(ui: Ui, shell: Shell, rows: Rows) -> None:
    lab, ids = shell.lab, shell.lab.moment.ids
    name = lab.source.name((lab.selection.spheres or [int(ids[0])])[-1])
    label, back, field, forward = across(rows.take(FIELD_HEIGHT), FILL, 30, 82, 30)
    ui.painter.text(
        _("Spheres: {count}").format(count=numbers.whole(len(ids))), label.midleft, bold=True, room=label.width
    )
    action_button(ui, shell, "select_previous", back, "left", style="quiet")
    text_field(ui, "chosen", field, name, lambda text: lab.selection.choose(lab.selection.named(text)), name)
    action_button(ui, shell, "select_next", forward, "right", style="quiet")
    rows.y += 8


def _label(ui: Ui, text: str, cell: FRect) -> None:
    ui.painter.text(text, cell.midleft, SMALL + 0.5, ui.painter.theme.muted, room=cell.width)


def _vector_fields(
    ui: Ui, name: str, row: FRect, values: Sequence[float], change: Callable[[list[float]], object],
    quantity: str, scale: float = 0.0, shown: Callable[[float], str] | None = None,
) -> None:  # fmt: skip
    def change_part(axis: int, value: float) -> None:
        change([value if index == axis else part for index, part in enumerate(values)])

    width = min((row.width - _UNIT) / len(values) - 4, 100)
    *cells, unit = across(row, *[width] * len(values), _UNIT + 4)
    for axis, (value, cell) in enumerate(zip(values, cells, strict=True)):
        letter, text = "xyz"[axis], shown(value) if shown else ""
        number_field(
            ui, f"{name}.{letter}", cell, value, partial(change_part, axis), "", scale, text, letter * (len(values) > 1)
        )
    _label(ui, words.unit(quantity), unit.move(2, 0))


def _draw_mass(ui: Ui, shell: Shell, sphere: int, rows: Rows, opened: bool) -> None:
    lab, theme = shell.lab, ui.painter.theme
    mark, label, track, field = across(rows.take(FIELD_HEIGHT), 30, 42, FILL, 96, gap=3)
    if sphere in lab.selection.spheres:
        ui.painter.box(
            FRect(mark.x - 12, mark.y, 4, (FIELD_HEIGHT + rows.gap) * (3 if opened else 1) - rows.gap), theme.accent, 2
        )
    ui.add(Control(f"sphere.{sphere}", mark, click=partial(lab.selection.choose, sphere)))
    badge(ui, shell, sphere, (mark.x + 13, mark.centery), 13)
    _label(ui, _("mass"), label.inflate(6, 0).move(3, 0))
    mass = float(lab.moment.spheres.masses[lab.world.index_of(sphere)])
    set_mass, scale = partial(operations.set_mass, lab, sphere), Scale(*lab.scales.masses, logarithmic=True)
    slider(ui, f"mass.slider.{sphere}", track, mass, scale, set_mass, theme.legible(color_of(lab, sphere)))
    number_field(ui, f"mass.{sphere}", field, mass, set_mass, words.unit("mass"))


def _draw_motion(ui: Ui, shell: Shell, sphere: int, rows: Rows) -> None:
    """Position and velocity. The radius goes beside them, or in 3D below."""
    lab, player, scales = shell.lab, shell.lab.player, shell.lab.scales
    spheres, row, wide = lab.moment.spheres, lab.world.index_of(sphere), lab.moment.dimensions == 3
    label, fields, radius_label = across(rows.take(FIELD_HEIGHT), _LABEL, FILL, 0 if wide else 80)
    _label(ui, _("position"), label)

    def set_position(value: list[float]) -> None:
        lab.edit(edits.SetPosition(sphere, (value + lab.frame.origin).tolist()))

    def set_velocity(value: list[float]) -> None:
        if spheres.spins is not None and spheres.spins[row].any():  # the parts that were not typed are the body's
            whole = lab.moment.of_bodies(spheres.velocities)[row] - lab.frame.velocity
            value = np.where(value == lab.velocities(row), whole, value).tolist()
        lab.edit(edits.SetVelocity(sphere, (value + lab.frame.velocity).tolist()))

    position, rounding = (
        (spheres.positions[row] - lab.frame.origin).tolist(),
        min(scales.length, float(spheres.radii[row])),
    )
    shown: Callable[[float], str] | None = partial(numbers.running, scale=scales.length) if player.playing else None
    _vector_fields(ui, f"position.{sphere}", fields, position, set_position, "length", rounding, shown)

    label, fields, radius = across(rows.take(FIELD_HEIGHT), _LABEL, FILL, 0 if wide else 80)
    _label(ui, _("velocity") if player.side is None else words.at_side("v", player.side), label)
    speed = min(scales.speed, scales.momentum / spheres.masses[row])
    shown = partial(numbers.running, scale=speed) if player.falling else numbers.steady if player.playing else None
    _vector_fields(ui, f"velocity.{sphere}", fields, lab.velocities(row).tolist(), set_velocity, "speed", 0.0, shown)

    if wide:
        radius_label, radius, _rest = across(rows.take(FIELD_HEIGHT), _LABEL, 96, FILL)
    _label(ui, _("radius"), radius_label if wide else radius_label.move(4, 7))
    set_radius = partial(operations.set_radius, lab, sphere)
    number_field(ui, f"radius.{sphere}", radius, spheres.radii[row], set_radius, words.unit("length"))


def _draw_glue(ui: Ui, shell: Shell, sphere: int, rows: Rows) -> None:
    """Once for each body: under its last sphere if all are open, and else under the chosen one."""
    lab, spheres = shell.lab, shell.lab.moment.spheres
    body = spheres.body_of(row := lab.world.index_of(sphere))
    if len(body) == 1 or (len(spheres) <= _ALL_OPEN and row != body[-1]):
        return

    def unglue() -> None:
        if spin := operations.unglue(lab, sphere):
            text = _("Lone spheres do not spin, so {energy} of spin is gone, with its angular momentum.")
            shell.tell(text.format(energy=words.with_unit(numbers.short(spin), "energy")))

    label, action = across(rows.take(FIELD_HEIGHT), FILL, button_width(ui, _("Unglue")))
    text = ngettext("One body of {count} sphere, {mass}", "One body of {count} spheres, {mass}", len(body))
    _label(
        ui, text.format(count=len(body), mass=words.with_unit(numbers.short(spheres.masses[body].sum()), "mass")), label
    )
    button(ui, f"unglue.{sphere}", action, unglue, _("Unglue"))
    if spheres.spins is not None and spheres.spins[row].any():
        centre = lab.moment.of_bodies(spheres.velocities)[row] - lab.frame.velocity
        spin = about_axes(spheres.spins[row], lab.moment.dimensions)
        values = [
            (_("its centre’s velocity"), words.with_unit(numbers.vector(centre, scale=lab.scales.speed), "speed")),
            (_("its angular velocity"), words.with_unit(numbers.vector(spin, scale=max(map(abs, spin))), "spin")),
        ]
        rows.y = facts(ui, values, rows.column, rows.y - 4)


def _draw_recorded(ui: Ui, shell: Shell, sphere: int, column: FRect, y: float) -> float:
    lab = shell.lab
    spheres, row = lab.moment.spheres, int(np.searchsorted(lab.moment.ids, sphere))
    badge(ui, shell, sphere, (column.x + 13, y + 12))
    values = [
        (_("id"), lab.source.name(sphere)),
        (_("mass"), words.with_unit(numbers.short(spheres.masses[row]), "mass")),
        (_("radius"), words.with_unit(numbers.short(spheres.radii[row]), "length")),
        (_("position"), words.with_unit(numbers.vector(spheres.positions[row] - lab.frame.origin), "length")),
        (words.at_side(_("velocity"), lab.player.side), words.with_unit(numbers.vector(lab.velocities(row)), "speed")),
    ]
    return facts(ui, values, FRect(column.x + 36, 0, column.width - 36, 0), y) + 8


def _draw_world(ui: Ui, shell: Shell, rows: Rows) -> None:
    lab, world = shell.lab, shell.lab.world

    def set_wall_e(value: float, gesture: object = None) -> None:
        lab.edit(edits.SetWallRestitution(value), gesture=gesture)

    ui.painter.rule(rows.column.x, rows.y - 4, rows.column.width)
    rows.y += 6
    switch, fields = across(rows.take(FIELD_HEIGHT), _SWITCH, FILL)
    checkbox(ui, "walls", switch, _("Walls"), world.box is not None, partial(operations.set_walls, lab))
    if world.box:
        _vector_fields(ui, "box", fields, world.box, lambda size: lab.edit(edits.SetBox(size)), "length")
        label, track, field = across(rows.take(FIELD_HEIGHT, indent=26), _SWITCH - 30, FILL, 66)
        _label(ui, _("e of the walls"), label.inflate(4, 0).move(2, 0))
        slider(ui, "wall_e.slider", track, world.wall_restitution, Scale(0, 1), set_wall_e)
        number_field(ui, "wall_e", field, world.wall_restitution, set_wall_e)
    switch, fields = across(rows.take(FIELD_HEIGHT), _SWITCH, FILL)
    checkbox(ui, "gravity", switch, _("Gravity"), world.gravity is not None, partial(operations.set_gravity, lab))
    if world.gravity:
        _vector_fields(ui, "gravity", fields, world.gravity, lambda g: lab.edit(edits.SetGravity(g)), "acceleration")
    sticks = _("Spheres stick together")
    checkbox(ui, "stick", rows.take(FIELD_HEIGHT), sticks, world.stick, lambda on: lab.edit(edits.SetStick(on)))
    follows = partial(setattr, lab.view, "radius_follows_mass")
    checkbox(
        ui,
        "radius_follows_mass",
        rows.take(FIELD_HEIGHT),
        _("Radius follows mass"),
        lab.view.radius_follows_mass,
        follows,
    )


def _draw_crowd(ui: Ui, shell: Shell, rows: Rows) -> None:
    crowd, lab = shell.crowd, shell.lab
    key = (lab.framing.scene, lab.world.box, len(lab.world), crowd.count, crowd.radius)
    radius = shell.cached("crowd", key, lambda: crowd.radius_in(lab))

    def set_count(text: str) -> None:
        crowd.count = numbers.parse_whole(text, 1, MOST_SPHERES_SHOWN)

    def set_radius(value: float) -> None:
        crowd.radius = validation.positive(value, "radius")

    ui.painter.rule(rows.column.x, rows.y, rows.column.width)
    rows.y += 10
    add, count, size = across(rows.take(FIELD_HEIGHT), FILL, 92, 110, gap=7)
    button(ui, "crowd.add", add.inflate(0, 2), partial(operations.add_crowd, lab, crowd), _("Add a crowd"), "plus")
    text_field(ui, "crowd.count", count, str(crowd.count), set_count, str(crowd.count), prefix="N")
    number_field(ui, "crowd.radius", size, radius, set_radius, words.unit("length"), prefix="r")
    rows.y += 6
