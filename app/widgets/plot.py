"""Axes with ticks and titles, and the transform from values to the screen."""

import math
from typing import Any

import numpy as np
from pygame import FRect

from app.drawing.painter import Painter
from app.text import numbers
from app.widgets.control import Control
from app.widgets.ui import Ui
from physics.support import Array

Range = tuple[float, float]


def round_range(values: Any, least: float) -> Range:
    """A range of round numbers that holds zero and the values, and changes only in steps."""
    finite = np.asarray(values, float).ravel()
    finite = finite[np.isfinite(finite)]
    low, high = float(finite.min(initial=0)), float(finite.max(initial=0))
    step = numbers.round_step(max(high - low, least, 1e-200) / 5)
    low, high = math.floor(low / step + 1e-6) * step, math.ceil(high / step - 1e-6) * step
    return (low, high) if high > low else (-step, step)


def close_range(values: Array) -> Range:
    """A range of round numbers that need not hold zero, so that a drift of a few percent shows."""
    low, high = float(values.min()), float(values.max())
    step = numbers.round_step(max(high - low, 0.02 * max(abs(low), abs(high))) / 4 or 1.0)
    return (math.ceil(low / step - 1.1)) * step, math.floor(high / step + 1.1) * step


class Plot:
    def __init__(
        self, painter: Painter, rect: FRect, x: Range, y: Range, x_title: str, y_title: str,
        x_ticks: dict[float, str] | None = None, y_ticks: dict[float, str] | None = None,
        least_margin: float = 50.0,
    ) -> None:  # fmt: skip
        self.painter, self.x, self.y = painter, x, y
        size, muted = painter.chart_size, painter.theme.muted
        top, bottom = 2 * size + 2, (3.3 if x_title else 1.8) * size
        y_ticks = _ticks(y, max((rect.height - top - bottom) / (2 * size), 3.5)) if y_ticks is None else y_ticks
        left = max([least_margin, *(painter.width(label, size) + 8 for label in y_ticks.values())])
        self.area = area = FRect(
            rect.x + left, rect.y + top, max(rect.width - left - 12, 1), max(rect.height - top - bottom, 1)
        )
        if x_ticks is None:
            widest = max((painter.width(label, size) for label in _ticks(x, area.width / 62).values()), default=0)
            x_ticks = _ticks(x, area.width / max(62, widest + 18))
        painter.text(y_title, (rect.x, rect.y + 0.75 * size), size + 1, bold=True, room=rect.width)
        painter.text(
            x_title, (area.right, area.bottom + 2.5 * size), size + 1, align="right", bold=True, room=area.width
        )
        for value, label in x_ticks.items():
            place = self.place(value, 0)[0, 0]
            painter.box(FRect(place, area.y, 1, area.height), painter.theme.grid if value else muted)
            inside = min(place, rect.right + 8 - painter.width(label, size) / 2)
            painter.text(label, (inside, area.bottom + size), size, muted, "center")
        for value, label in y_ticks.items():
            place = self.place(0, value)[0, 1]
            painter.box(FRect(area.x, place, area.width, 1), painter.theme.grid if value else muted)
            painter.text(label, (area.x - 6, place), size, muted, "right")

    def place(self, x: Any, y: Any) -> Array:
        across = (np.asarray(x, float) - self.x[0]) / (self.x[1] - self.x[0])
        up = (np.asarray(y, float) - self.y[0]) / (self.y[1] - self.y[0])
        parts = np.broadcast_arrays(self.area.x + across * self.area.width, self.area.bottom - up * self.area.height)
        return np.column_stack(parts)

    def x_at(self, place: float) -> float:
        share = min(max((place - self.area.x) / self.area.width, 0), 1)
        return self.x[0] + share * (self.x[1] - self.x[0])

    def line(self, x: Array, y: Array, color: int, width: float = 2.2) -> None:
        with self.painter.clipped(self.area.inflate(2, 6)):
            self.painter.polyline(self.place(x, y), color, width)

    def bar(self, left: float, right: float, height: float, color: int) -> FRect:
        (x0, y0), (x1, y1) = self.place([left, right], [max(height, 0), min(height, 0)])
        rect = FRect(x0, y0, x1 - x0, y1 - y0).clip(self.area)
        if rect.height > 0.2:
            self.painter.box(rect, color)
        return FRect(x0, max(y0, self.area.y), x1 - x0, rect.height)

    def pointed(self, ui: Ui, control: Control, xs: Array, focus: float | None = None) -> int | None:
        """Add the control, and return the index of the x nearest the pointer, or with the keyboard nearest `focus`."""
        ui.add(control)
        x = self.x_at(ui.pointer.at[0]) if ui.is_hot(control.name) else focus if ui.focused == control.name else None
        return None if x is None or not len(xs) else int(abs(xs - x).argmin())

    def show_values(self, x: float, title: str, values: list[tuple[float, str, int]]) -> None:
        """Mark points of one x, and list them. Each has its y, its text and its colour."""
        painter = self.painter
        values = [each for each in values if math.isfinite(each[0])]
        place, lines = self.place(x, 0)[0, 0], [(title, painter.theme.ink), *(each[1:] for each in values)]
        painter.box(FRect(place - 0.5, self.area.y, 1, self.area.height), painter.theme.muted)
        for y, _text, color in values:
            painter.discs(self.place(x, y), 4.5, color)
        self.show_text(place, lines)

    def show_text(self, place: float, lines: list[tuple[str, int]]) -> None:
        """On a plate beside a place on the screen."""
        painter, size = self.painter, self.painter.chart_size + 1
        plate = FRect(place + 10, self.area.y + 2, max(painter.width(text, size, True) for text, _ in lines) + 16, 0)
        plate.height = (size + 4) * len(lines) + 10
        if place > self.area.centerx:
            plate.x -= plate.width + 20
        plate.clamp_ip(painter.clip)
        painter.card(plate, 6)
        for index, (text, color) in enumerate(lines):
            painter.text(text, (plate.x + 8, plate.y + 5 + (size + 4) * (index + 0.5)), size, color, bold=True)

    def cursor(self, x: float) -> None:
        if self.x[0] <= x <= self.x[1]:
            self.painter.box(
                FRect(self.place(x, 0)[0, 0] - 0.75, self.area.y - 3, 1.5, self.area.height + 6),
                self.painter.theme.accent,
            )


def _ticks(span: Range, most: float) -> dict[float, str]:
    step = numbers.round_step((span[1] - span[0]) / max(most, 1.5))
    first, last = math.ceil(span[0] / step - 1e-6), math.floor(span[1] / step + 1e-6)
    digits = max(3, len(str(max(abs(first), abs(last)))) + 1)
    return {index * step: numbers.spaced(index * step, digits) for index in range(first, last + 1)}
