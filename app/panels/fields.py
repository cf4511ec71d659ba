"""Labels and rows of fields, for the Bodies tab."""

from collections.abc import Callable, Sequence
from functools import partial

from pygame import FRect

from app.drawing.painter import SMALL
from app.shell import Shell
from app.text import numbers, words
from app.widgets.inputs import FIELD_HEIGHT, number_field
from app.widgets.labels import label
from app.widgets.rows import FILL, Rows, across
from app.widgets.ui import Ui
from physics.observables import from_angles, to_angles
from physics.support import _

LABEL, FIELD, _UNIT = 68.0, 116.0, 34.0  # widths
Change = Callable[[list[float]], object]
Shown = Callable[[float], str] | None


def labelled(ui: Ui, rows: Rows, text: str, *widths: float, color: int | None = None) -> list[FRect]:
    """A row that starts with a label. Returns its other cells."""
    first, *cells = across(rows.take(FIELD_HEIGHT), LABEL, *widths)
    label(ui, text, first, color)
    return cells


def vector_fields(
    ui: Ui, name: str, row: FRect, values: Sequence[float], change: Change, quantity: str,
    scale: float = 0.0, shown: Shown = None, mass: float | None = None,
) -> None:  # fmt: skip
    def change_part(axis: int, value: float) -> None:
        change([value if index == axis else part for index, part in enumerate(values)])

    width = min((row.width - _UNIT) / len(values) - 4, FIELD)
    *cells, unit = across(row, *[width] * len(values), _UNIT + 4)
    for axis, (value, cell) in enumerate(zip(values, cells, strict=True)):
        text = shown(value) if shown else ""
        prefix = "xyz"[axis] if len(values) > 1 else ""
        change_it = partial(change_part, axis)
        number_field(ui, f"{name}.{'xyz'[axis]}", cell, value, change_it, quantity, scale, text, prefix, True, mass)
    label(ui, words.unit(quantity), unit.move(2, 0))


def velocity_fields(
    ui: Ui, shell: Shell, name: str, rows: Rows, title: str, velocity: Sequence[float], change: Change,
    mass: float, shown: Shown = None, color: int | None = None,
) -> FRect:  # fmt: skip
    """A speed and its angles, or in 1D a signed velocity. Returns the room that is left in the first row."""
    size = len(velocity)
    if size == 1:
        field, rest = labelled(ui, rows, title, FIELD + 24, FILL, color=color)
        text = shown(velocity[0]) if shown else ""
        number_field(ui, f"{name}.x", field, velocity[0], lambda value: change([value]), "speed", shown=text, mass=mass)
        return rest
    values = list(to_angles(velocity))
    if not values[0]:  # at rest it has no direction, but one may be typed before the speed
        values[1:] = shell.lab.directions.get(name, (0.0, 0.0))

    def change_value(index: int, value: float) -> None:
        wanted = [value if place == index else old for place, old in enumerate(values)]
        parts = from_angles(size, *wanted[:size])
        shell.lab.directions[name] = wanted[1], wanted[2]
        if wanted[0] or values[0]:
            change(list(parts))

    def angle_field(key: str, index: int, cell: FRect) -> None:
        text = numbers.running(values[index], 100) if shown else ""
        number_field(ui, f"{name}.{key}", cell, values[index], partial(change_value, index), "angle", 180, text)

    speed, caption, angle, rest = labelled(ui, rows, title, FIELD, 42, 70, FILL, color=color)
    number_field(
        ui,
        f"{name}.speed",
        speed,
        values[0],
        partial(change_value, 0),
        "speed",
        shown=shown(values[0]) if shown else "",
        mass=mass,
    )
    label(ui, _("angle"), caption.move(4, 0), color)
    angle_field("angle", 1, angle)
    if size == 3:
        _space, caption, angle = across(rows.take(FIELD_HEIGHT), LABEL + FIELD - 30, 76, 70)
        ui.painter.text(
            _("toward z"), caption.midright, SMALL + 0.5, color or ui.painter.theme.muted, "right", room=caption.width
        )
        angle_field("elevation", 2, angle)
    return rest
