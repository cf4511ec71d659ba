"""The Bodies tab: each body's values, the selected piece of apparatus, and then the world's."""

import math
from functools import partial

import numpy as np
from pygame import FRect

from app.figures.badges import badge, badge_width
from app.panels.fields import FIELD, Shown, labelled, vector_fields, velocity_fields
from app.panels.lab_widgets import action_button
from app.panels.part_rows import draw_part_rows
from app.panels.spin_rows import draw_ball_face, draw_spin_rows
from app.panels.world_rows import draw_meeting_row, draw_world_rows
from app.shell import Shell
from app.stage.sketch import color_of
from app.state.commands import operations, problems
from app.text import numbers, words
from app.widgets.buttons import button, button_width, checkbox, dropdown, fold
from app.widgets.control import Control
from app.widgets.inputs import FIELD_HEIGHT, Scale, number_field, slider, text_field
from app.widgets.labels import facts, label, note
from app.widgets.rows import FILL, Rows, across
from app.widgets.ui import Ui
from physics import edits
from physics.observables import about_axes
from physics.support import _, ngettext
from physics.timeline import heights

_ALL_OPEN, _ALL_LISTED = 3, 16  # spheres
_MOST_BADGE, _CAPTION, _MORE = 140.0, 42.0, 66.0  # widths


def draw_body_values(ui: Ui, shell: Shell, column: FRect, y: float) -> float:
    """For a source that cannot be edited."""
    rows = Rows(column, y)
    for sphere in _begin_list(ui, shell, column, rows):
        rows.y = _draw_values(ui, shell, sphere, column, rows.y)
    return rows.y


def draw_body_fields(ui: Ui, shell: Shell, column: FRect, y: float) -> float:
    lab, ids, rows = shell.lab, shell.lab.moment.ids, Rows(column, y)
    draw_part_rows(ui, shell, rows)
    listed = _begin_list(ui, shell, column, rows)
    width = max((badge_width(ui, shell, sphere, 13, _MOST_BADGE) for sphere in listed), default=0)
    for sphere in listed:
        top = rows.y
        _draw_mass(ui, shell, sphere, rows, width)
        if opened := not _ALL_OPEN < len(ids) <= _ALL_LISTED or sphere in lab.selection.spheres:
            _draw_motion(ui, shell, sphere, rows)
            _draw_glue(ui, shell, sphere, rows)
        if len(ids) > _ALL_OPEN:
            draw_ball_face(ui, shell, sphere, rows)
        if sphere in lab.selection.spheres:
            ui.painter.box(FRect(column.x - 12, top, 4, rows.y - rows.gap - top), ui.painter.theme.accent, 2)
        rows.y += 11 if opened else 2
    _draw_gluing(ui, shell, rows)
    if len(ids) <= _ALL_OPEN and lab.selection.spheres:  # below them all, so that selecting one moves no field
        draw_ball_face(ui, shell, lab.selection.spheres[0], rows)
    if 2 <= len(ids) <= _ALL_OPEN or len(lab.selection.spheres) == 2:
        draw_meeting_row(ui, shell, rows)
    draw_world_rows(ui, shell, rows)
    return rows.y


def _begin_list(ui: Ui, shell: Shell, column: FRect, rows: Rows) -> list[int]:
    """Return the spheres to list. A crowd gets a chooser first."""
    ids = shell.lab.moment.ids
    if len(ids) > _ALL_LISTED:
        _draw_chooser(ui, shell, rows)
        return shell.lab.selection.spheres or [int(ids[0])]
    if not len(ids):
        rows.y = note(ui, _("There are no spheres. Double-click the stage to add one."), column, rows.y)
    return ids.tolist()


def _draw_chooser(ui: Ui, shell: Shell, rows: Rows) -> None:
    lab, ids = shell.lab, shell.lab.moment.ids
    name = lab.name((lab.selection.spheres or [int(ids[0])])[-1])
    title, back, field, forward = across(rows.take(FIELD_HEIGHT), FILL, 30, 82, 30)
    ui.painter.text(
        _("Spheres: {count}").format(count=numbers.whole(len(ids))), title.midleft, bold=True, room=title.width
    )
    action_button(ui, shell, "select_previous", back, "left", style="quiet")
    text_field(ui, "chosen", field, name, lambda text: lab.selection.choose(lab.selection.named(text, lab.names)), name)
    action_button(ui, shell, "select_next", forward, "right", style="quiet")
    rows.y += 8


def _draw_mass(ui: Ui, shell: Shell, sphere: int, rows: Rows, badge_room: float) -> None:
    lab = shell.lab
    captioned = badge_room + _CAPTION <= _MOST_BADGE  # a long name takes the caption's place
    mark, caption, track, field = across(
        rows.take(FIELD_HEIGHT), badge_room + 4, _CAPTION if captioned else 0, FILL, FIELD + 6, gap=3
    )
    ui.add(Control(f"sphere.{sphere}", mark, click=partial(lab.selection.choose, sphere)))
    width = badge_width(ui, shell, sphere, 13, _MOST_BADGE)
    badge(ui, shell, sphere, (mark.x + width / 2, mark.centery), 13, _MOST_BADGE)
    if captioned:
        label(ui, _("mass"), caption.inflate(6, 0).move(3, 0))
    mass = float(lab.moment.spheres.masses[lab.world.index_of(sphere)])
    set_mass, scale = partial(operations.set_mass, lab, sphere), Scale(*lab.scales.masses, logarithmic=True)
    slider(ui, f"mass.slider.{sphere}", track, mass, scale, set_mass, ui.painter.theme.legible(color_of(lab, sphere)))
    number_field(ui, f"mass.{sphere}", field, mass, set_mass, "mass")


def _draw_motion(ui: Ui, shell: Shell, sphere: int, rows: Rows) -> None:
    lab, player, scales, moment = shell.lab, shell.lab.player, shell.lab.scales, shell.lab.moment
    spheres, row, flat = moment.spheres, lab.world.index_of(sphere), moment.dimensions == 1

    def set_velocity(value: list[float]) -> None:
        lab.edit(edits.SetVelocity(sphere, (value + lab.frame.velocity).tolist()))

    def set_guess(value: list[float]) -> None:
        lab.experiments.guesses[sphere] = value + lab.frame.velocity

    speed, velocity = min(scales.speed, scales.momentum / spheres.masses[row]), lab.body_velocities(row).tolist()
    shown: Shown = (
        partial(numbers.running, scale=speed) if player.falling else numbers.steady if player.playing else None
    )
    title = (
        (_("velocity") if flat else _("speed"))
        if player.side is None
        else words.at_side("v" if flat else "|v|", player.side)
    )
    mass = spheres.mass_of_body(row)
    rest = velocity_fields(ui, shell, f"velocity.{sphere}", rows, title, velocity, set_velocity, mass, shown)
    more = fold(ui, f"more.{sphere}", FRect(rest.right - _MORE, rest.y, _MORE, rest.height), _("more"), shell.unfolded)
    if lab.guessing:
        guess = (lab.experiments.guesses.get(sphere, lab.frame.velocity) - lab.frame.velocity).tolist()
        color = ui.painter.theme.guess
        velocity_fields(ui, shell, f"guess.{sphere}", rows, _("guess"), guess, set_guess, mass, color=color)
    if moment.gravity.any() and moment.corners is not None:
        height = float(heights(moment, spheres.positions[row], spheres.radii[row]))
        text = numbers.running(height, scales.length) if player.playing else ""
        lift = partial(problems.set_height, lab, sphere)
        number_field(
            ui,
            f"height.{sphere}",
            labelled(ui, rows, _("height"), FIELD)[0],
            height,
            lift,
            "length",
            1e4 * scales.length,
            text,
        )
    if more:
        if not flat:
            fields = labelled(
                ui, rows, _("velocity") if player.side is None else words.at_side("v", player.side), FILL
            )[0]
            vector_fields(ui, f"velocity.{sphere}", fields, velocity, set_velocity, "speed", 0.0, shown, mass)
        if len(spheres.body_of(row)) > 1 and spheres.column("spins")[row].any():
            own = words.with_unit(numbers.vector(lab.velocities(row), scale=scales.speed), "speed")
            rows.y = facts(ui, [(_("with the turning"), own)], rows.column, rows.y) - 2
        _draw_place(ui, shell, sphere, rows)
        _draw_own(ui, shell, sphere, rows)
        draw_spin_rows(ui, shell, sphere, rows)


def _draw_place(ui: Ui, shell: Shell, sphere: int, rows: Rows) -> None:
    lab, spheres, row = shell.lab, shell.lab.moment.spheres, shell.lab.world.index_of(sphere)

    def set_position(value: list[float]) -> None:
        lab.edit(edits.SetPosition(sphere, (value + lab.frame.origin).tolist()))

    position, rounding = (
        (spheres.positions[row] - lab.frame.origin).tolist(),
        min(lab.scales.length, float(spheres.radii[row])),
    )
    shown = partial(numbers.running, scale=lab.scales.length) if lab.player.playing else None
    vector_fields(
        ui,
        f"position.{sphere}",
        labelled(ui, rows, _("position"), FILL)[0],
        position,
        set_position,
        "length",
        rounding,
        shown,
    )
    field = labelled(ui, rows, _("radius"), FIELD)[0]
    number_field(
        ui, f"radius.{sphere}", field, spheres.radii[row], partial(operations.set_radius, lab, sphere), "length"
    )


def _draw_own(ui: Ui, shell: Shell, sphere: int, rows: Rows) -> None:
    """Its name, its look and its own e."""
    lab, spheres, row = shell.lab, shell.lab.moment.spheres, shell.lab.world.index_of(sphere)

    def set_e(value: float | None, gesture: object = None) -> None:
        lab.edit(edits.SetOwnRestitution(sphere, value), gesture=gesture)

    name, caption, look = labelled(ui, rows, _("name"), FIELD, 42, FILL)
    text_field(
        ui, f"name.{sphere}", name, lab.names.get(sphere, ""), lambda text: lab.relabel(edits.SetName(sphere, text))
    )
    if lab.moment.dimensions < 3:
        label(ui, _("look"), caption.move(4, 0))
        choices = {key: _(word) for key, word in words.LOOKS.items()}
        dropdown(
            ui, f"look.{sphere}", look, choices, spheres.value("looks", row), partial(problems.set_look, lab, sphere)
        )
    e = float(spheres.value("restitutions", row))
    switch, track, field = across(rows.take(FIELD_HEIGHT), 126, FILL, 66)
    checkbox(
        ui,
        f"own_e.on.{sphere}",
        switch,
        _("Its own e"),
        not math.isnan(e),
        lambda on: set_e(operations.bounce_of(lab) if on else None),
    )
    if not math.isnan(e):
        slider(ui, f"own_e.slider.{sphere}", track, e, Scale(0, 1), set_e)
        number_field(ui, f"own_e.{sphere}", field, e, set_e)


def _draw_gluing(ui: Ui, shell: Shell, rows: Rows) -> None:
    lab = shell.lab
    if not (chosen := operations.pair_to_glue(lab)):
        return
    caption, action = across(rows.take(FIELD_HEIGHT), FILL, button_width(ui, _("Glue")))
    label(ui, _("Make one body of {names}").format(names=words.listed(list(map(lab.name, sorted(chosen))))), caption)
    tooltip = _("If they do not touch, one slides up to the other")
    button(ui, "glue", action, partial(lab.edit, edits.Glue(chosen)), _("Glue"), tooltip=tooltip)
    rows.y += 4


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

    caption, action = across(rows.take(FIELD_HEIGHT), FILL, button_width(ui, _("Unglue")))
    text = ngettext("One body of {count} sphere, {mass}", "One body of {count} spheres, {mass}", len(body))
    label(
        ui,
        text.format(count=len(body), mass=words.with_unit(numbers.short(spheres.masses[body].sum()), "mass")),
        caption,
    )
    button(ui, f"unglue.{sphere}", action, unglue, _("Unglue"))
    if spheres.spins is not None and spheres.spins[row].any():
        spin = about_axes(spheres.spins[row], lab.moment.dimensions)
        turning = words.with_unit(numbers.vector(spin, scale=max(map(abs, spin))), "spin")
        rows.y = facts(ui, [(_("its angular velocity"), turning)], rows.column, rows.y - 4)
        rows.y = note(ui, _("The speeds above are those of its centre of mass."), rows.column, rows.y - 6) - 4


def _draw_values(ui: Ui, shell: Shell, sphere: int, column: FRect, y: float) -> float:
    lab = shell.lab
    spheres, row = lab.moment.spheres, int(np.searchsorted(lab.moment.ids, sphere))
    badge(ui, shell, sphere, (column.x + 13, y + 12))
    values = [
        (_("id"), lab.name(sphere)),
        (_("mass"), words.with_unit(numbers.short(spheres.masses[row]), "mass")),
        (_("radius"), words.with_unit(numbers.short(spheres.radii[row]), "length")),
        (_("position"), words.with_unit(numbers.vector(spheres.positions[row] - lab.frame.origin), "length")),
        (words.at_side(_("velocity"), lab.player.side), words.with_unit(numbers.vector(lab.velocities(row)), "speed")),
    ]
    return facts(ui, values, FRect(column.x + 36, 0, column.width - 36, 0), y) + 8
