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
from app.widgets.buttons import button, checkbox
from app.widgets.control import Control
from app.widgets.inputs import FIELD_HEIGHT, Scale, number_field, slider, text_field
from app.widgets.ui import Ui
from app.window.shell import Shell
from physics import edits
from physics.support import validation
from physics.support.messages import _

_ROW = FIELD_HEIGHT + 5
_ALL_OPEN, _ALL_LISTED = 3, 16  # spheres
_LABEL = 82.0


def draw_spheres_tab(ui: Ui, shell: Shell, column: FRect, y: float) -> float:
    lab, ids = shell.lab, shell.lab.moment.ids
    if len(ids) > _ALL_LISTED:
        y = _draw_chooser(ui, shell, column, y)
    elif not len(ids):
        y = note(ui, _("There are no spheres. Double-click the stage to add one."), column, y)
    for sphere in ids.tolist() if len(ids) <= _ALL_LISTED else lab.selected or [int(ids[0])]:
        opened = len(ids) <= _ALL_OPEN or len(ids) > _ALL_LISTED or sphere in lab.selected
        y = (_draw_sphere if lab.live else _draw_recorded)(ui, shell, sphere, opened, column, y)
    return _draw_crowd(ui, shell, column, _draw_world(ui, shell, column, y)) if lab.live else y


def _draw_chooser(ui: Ui, shell: Shell, column: FRect, y: float) -> float:
    lab, ids = shell.lab, shell.lab.moment.ids
    shown = (lab.selected or [int(ids[0])])[-1]
    count = _("Spheres: {count}").format(count=numbers.whole(len(ids)))
    ui.painter.text(count, (column.x, y + 14), bold=True, room=column.width - 160)
    action_button(ui, shell, "select_previous", FRect(column.right - 150, y, 30, FIELD_HEIGHT), "left", style="quiet")
    name = lab.source.name(shown)
    rect = FRect(column.right - 116, y, 82, FIELD_HEIGHT)
    text_field(ui, "chosen", rect, name, lambda text: setattr(lab, "selection", [lab.sphere_named(text)]), name)
    action_button(ui, shell, "select_next", FRect(column.right - 30, y, 30, FIELD_HEIGHT), "right", style="quiet")
    return y + _ROW + 8


def _label(ui: Ui, text: str, x: float, y: float, room: float = _LABEL - 6) -> None:
    ui.painter.text(text, (x, y + FIELD_HEIGHT / 2), SMALL + 0.5, ui.painter.theme.muted, room=room)


def _vector_fields(
    ui: Ui, name: str, row: FRect, values: Sequence[float], change: Callable[[list[float]], object],
    quantity: str, scale: float = 0.0, shown: Callable[[float], str] | None = None,
) -> None:  # fmt: skip
    width = min((row.width - 34) / len(values), 104)

    def change_part(axis: int, value: float) -> None:
        change([value if index == axis else part for index, part in enumerate(values)])

    for axis, value in enumerate(values):
        rect = FRect(row.x + axis * width, row.y, width - 4, FIELD_HEIGHT)
        number_field(
            ui,
            f"{name}.{'xyz'[axis]}",
            rect,
            value,
            partial(change_part, axis),
            "",
            scale,
            shown(value) if shown else "",
            "xyz"[axis] * (len(values) > 1),
        )
    _label(ui, words.unit(quantity), rect.right + 6, row.y, 36)


def _draw_sphere(ui: Ui, shell: Shell, sphere: int, opened: bool, column: FRect, y: float) -> float:
    lab, painter, frame = shell.lab, ui.painter, shell.lab.frame
    spheres, row = lab.moment.spheres, lab.world.index_of(sphere)
    height = 3 * _ROW if opened else _ROW
    if sphere in lab.selected:
        painter.box(FRect(column.x - 12, y, 4, height - 5), painter.theme.accent, 2)
    ui.add(
        Control(
            f"sphere.{sphere}", FRect(column.x, y, 28, FIELD_HEIGHT), click=partial(setattr, lab, "selection", [sphere])
        )
    )
    badge(ui, shell, sphere, (column.x + 13, y + 14), 13)
    _label(ui, _("mass"), column.x + 34, y, 48)
    mass, set_mass = float(spheres.masses[row]), partial(operations.set_mass, lab, sphere)
    rect = FRect(column.x + _LABEL - 4, y, column.width - _LABEL - 98, FIELD_HEIGHT)
    slider(
        ui,
        f"mass.slider.{sphere}",
        rect,
        mass,
        Scale(*lab.scales.masses, logarithmic=True),
        set_mass,
        painter.theme.legible(color_of(lab, sphere)),
    )
    number_field(
        ui, f"mass.{sphere}", FRect(column.right - 96, y, 96, FIELD_HEIGHT), mass, set_mass, words.unit("mass")
    )
    if not opened:
        return y + _ROW + 2
    wide = lab.moment.dimensions == 3
    place = FRect(column.x + _LABEL, y + _ROW, column.width - _LABEL - (0 if wide else 84), 0)
    scales, moving = lab.scales, lab.player.playing
    speed = min(scales.speed, scales.momentum / mass)
    examined = lab.player.examined
    side = lab.side if examined and sphere in (examined.first, examined.second) else None
    _label(ui, _("position"), column.x, place.y)
    _vector_fields(
        ui,
        f"position.{sphere}",
        place,
        (spheres.positions[row] - frame.origin).tolist(),
        lambda value: lab.edit(edits.SetPosition(sphere, (value + lab.frame.origin).tolist())),
        "length",
        min(scales.length, float(spheres.radii[row])),
        partial(numbers.running, scale=scales.length) if moving else None,
    )
    _label(ui, _("velocity") if side is None else words.at_side("v", side), column.x, place.y + _ROW)
    _vector_fields(
        ui,
        f"velocity.{sphere}",
        place.move(0, _ROW),
        lab.velocities(row).tolist(),
        lambda value: lab.edit(edits.SetVelocity(sphere, (value + lab.frame.velocity).tolist())),
        "speed",
        0.0,
        partial(numbers.running, scale=speed) if lab.falling else numbers.steady if moving else None,
    )
    rect = (
        FRect(place.x, y + 3 * _ROW, 96, FIELD_HEIGHT)
        if wide
        else FRect(column.right - 78, y + 2 * _ROW, 78, FIELD_HEIGHT)
    )
    _label(ui, _("radius"), *((column.x, rect.y) if wide else (rect.x + 4, rect.y - _ROW + 7)))
    number_field(
        ui,
        f"radius.{sphere}",
        rect,
        spheres.radii[row],
        partial(operations.set_radius, lab, sphere),
        words.unit("length"),
    )
    return rect.bottom + 16


def _draw_recorded(ui: Ui, shell: Shell, sphere: int, opened: bool, column: FRect, y: float) -> float:
    lab = shell.lab
    spheres, row = lab.moment.spheres, int(np.searchsorted(lab.moment.ids, sphere))
    badge(ui, shell, sphere, (column.x + 13, y + 12))
    values = [
        (_("id"), lab.source.name(sphere)),
        (_("mass"), words.with_unit(numbers.short(spheres.masses[row]), "mass")),
        (_("radius"), words.with_unit(numbers.short(spheres.radii[row]), "length")),
        (_("position"), words.with_unit(numbers.vector(spheres.positions[row] - lab.frame.origin), "length")),
        (words.at_side(_("velocity"), lab.side), words.with_unit(numbers.vector(lab.velocities(row)), "speed")),
    ]
    return facts(ui, values, FRect(column.x + 36, 0, column.width - 36, 0), y) + 8


def _draw_world(ui: Ui, shell: Shell, column: FRect, y: float) -> float:
    lab, world = shell.lab, shell.lab.world
    ui.painter.rule(column.x, y - 4, column.width)
    y += 6
    fields = FRect(column.x + 130, y, column.width - 130, 0)
    checkbox(
        ui,
        "walls",
        FRect(column.x, y, 126, FIELD_HEIGHT),
        _("Walls"),
        world.box is not None,
        partial(operations.set_walls, lab),
    )
    if world.box:
        _vector_fields(ui, "box", fields, world.box, lambda size: lab.edit(edits.SetBox(size)), "length")
        y += _ROW

        def set_wall_e(value: float, gesture: object = None) -> None:
            lab.edit(edits.SetWallRestitution(value), gesture=gesture)

        _label(ui, _("e of the walls"), column.x + 26, y, 100)
        slider(
            ui,
            "wall_e.slider",
            FRect(fields.x - 4, y, fields.width - 68, FIELD_HEIGHT),
            world.wall_restitution,
            Scale(0, 1),
            set_wall_e,
        )
        number_field(ui, "wall_e", FRect(column.right - 66, y, 66, FIELD_HEIGHT), world.wall_restitution, set_wall_e)
    y += _ROW
    checkbox(
        ui,
        "gravity",
        FRect(column.x, y, 126, FIELD_HEIGHT),
        _("Gravity"),
        world.gravity is not None,
        partial(operations.set_gravity, lab),
    )
    if world.gravity:
        fields.y = y
        _vector_fields(
            ui, "gravity", fields, world.gravity, lambda pull: lab.edit(edits.SetGravity(pull)), "acceleration"
        )
    y += _ROW
    rect = FRect(column.x, y, column.width, FIELD_HEIGHT)
    checkbox(ui, "stick", rect, _("Spheres stick together"), world.stick, lambda on: lab.edit(edits.SetStick(on)))
    follows = partial(setattr, lab.view, "radius_follows_mass")
    checkbox(
        ui, "radius_follows_mass", rect.move(0, _ROW), _("Radius follows mass"), lab.view.radius_follows_mass, follows
    )
    return y + 2 * _ROW


def _draw_crowd(ui: Ui, shell: Shell, column: FRect, y: float) -> float:
    crowd, lab = shell.crowd, shell.lab
    ui.painter.rule(column.x, y, column.width)
    y += 10
    key = (lab.stage_version, lab.world.box, len(lab.world), crowd.count, crowd.radius)
    radius = shell.cached("crowd", key, lambda: crowd.radius_in(lab))

    def set_count(text: str) -> None:
        crowd.count = numbers.parse_whole(text, 1, MOST_SPHERES_SHOWN)

    def set_radius(value: float) -> None:
        crowd.radius = validation.positive(value, "radius")

    add = FRect(column.x, y - 1, column.width - 216, 30)
    button(ui, "crowd.add", add, partial(operations.add_crowd, lab, crowd), _("Add a crowd"), "plus")
    count, size = FRect(add.right + 8, y, 92, FIELD_HEIGHT), FRect(column.right - 110, y, 110, FIELD_HEIGHT)
    text_field(ui, "crowd.count", count, str(crowd.count), set_count, str(crowd.count), prefix="N")
    number_field(ui, "crowd.radius", size, radius, set_radius, words.unit("length"), prefix="r")
    return y + _ROW + 6
