"""Text fields, number fields and sliders."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import pygame
from pygame import FRect

from app.drawing.painter import BODY, SMALL, Align
from app.text import numbers, words
from app.text.typed import speed_of
from app.widgets.control import Control, Key, Pointer, Wheel
from app.widgets.line_editor import LineEditor
from app.widgets.ui import Ui
from physics.support import amount

FIELD_HEIGHT = 28.0
NO_VALUE = "—"  # shown in a field whose value is not in force, so that any number typed there is a change
_SIZE, _PAD, _PREFIX = BODY - 1, 7.0, 7.0
_OVERHANG = 3.0  # how far a long number may reach into the left padding


def text_field(
    ui: Ui,
    name: str,
    rect: FRect,
    text: str,
    commit: Callable[[str], object],
    shown: str | None = None,
    unit: str = "",
    answers: bool = False,
    prefix: str = "",
    align: Align = "right",
) -> Control:
    """`shown` stands for the text, with its own alignment, while the field is not being edited."""
    painter, theme = ui.painter, ui.painter.theme
    inner = rect.inflate(-2 * _PAD, 0)

    def begin() -> None:
        ui.editor = LineEditor(name, text, commit)
        ui.editor.answers = answers

    def place_caret(pointer: Pointer, selecting: bool) -> None:
        if (editor := ui.editor) and editor.name == name:
            x = pointer.at[0] - inner.x + editor.scroll
            places = range(len(editor.text) + 1)
            editor.move(min(places, key=lambda k: abs(painter.width(editor.text[:k], _SIZE) - x)), selecting)

    def press(pointer: Pointer) -> None:
        if ui.editor is None:
            begin()  # with everything selected, so that typing replaces it
        elif pointer.double:
            ui.editor.key(Key(pygame.K_a, command=True))
        else:
            place_caret(pointer, pointer.shift)
            control.drag = lambda moved: place_caret(moved, True)

    control = ui.add(Control(name, rect, press=press, focus=begin))
    if not control.reach:
        return control
    if ui.editor and ui.editor.name == name:
        _draw_editor(ui, ui.editor, rect, inner)
        return control
    painter.box(rect, theme.hover if ui.is_hot(name) else theme.well, 6)
    if prefix:
        painter.text(prefix, (rect.x + 5, rect.centery), SMALL - 1, theme.muted)
        inner.x, inner.width = inner.x + _PREFIX, inner.width - _PREFIX
    if unit:
        inner.width -= painter.text(unit, inner.midright, SMALL, theme.muted, "right").width + 4
    if shown is None or align == "left":
        painter.text(shown or text, inner.midleft, _SIZE, room=inner.width)
    else:
        painter.text(
            shown, inner.midright, _SIZE, align="right", room=inner.width if prefix else inner.width + _OVERHANG
        )
    return control


def unseen_field(ui: Ui, name: str, rect: FRect, text: str, commit: Callable[[str], object]) -> Control:
    """A field over something that shows its value. It is unseen until it is clicked, or reached with Tab."""
    with ui.painter.clipped(rect if ui.editor and ui.editor.name == name else FRect(0, 0, 0, 0)):
        control = text_field(ui, name, rect, text, commit)
    control.reach = rect
    return control


def _draw_editor(ui: Ui, editor: LineEditor, rect: FRect, inner: FRect) -> None:
    painter, theme = ui.painter, ui.painter.theme
    painter.box(rect, theme.surface, 6)
    painter.box(rect, theme.accent, 6, outline=2)
    caret, anchor = (painter.width(editor.text[:place], _SIZE) for place in (editor.caret, editor.anchor))
    editor.scroll = max(0.0, min(editor.scroll, caret), caret - inner.width)
    x = inner.x - editor.scroll
    with painter.clipped(inner.inflate(4, -4)):
        if caret != anchor:
            painter.box(
                FRect(x + min(caret, anchor), rect.y + 5, abs(caret - anchor), rect.height - 10), theme.accent_soft
            )
        painter.text(editor.text, (x, rect.centery), _SIZE)
        painter.box(FRect(x + caret, rect.y + 5, 1.5, rect.height - 10), theme.accent)


def number_field(
    ui: Ui, name: str, rect: FRect, value: float, change: Callable[[float], object], quantity: str = "",
    scale: float = 0.0, shown: str = "", prefix: str = "", bare: bool = False, mass: float | None = None,
) -> Control:  # fmt: skip
    """Shows as many digits as fit, or else `shown`, and all of them for editing. Any unit of the quantity is taken.

    A speed with a `mass` (kg) takes a kinetic energy too.
    """

    def commit(text: str) -> None:
        change(speed_of(text, mass) if quantity == "speed" else amount(text, quantity))

    unit = "" if bare else words.unit(quantity)
    room = rect.width - 2 * _PAD - (_PREFIX if prefix else 0) - (ui.painter.width(unit, SMALL) + 4 if unit else 0)
    if not shown:
        typed = float(f"{value:.9g}") == value  # such a number is shown whole, and a result more briefly
        for digits in (9, 7, 6, 5, numbers.DIGITS) if typed else (5, numbers.DIGITS):
            shown = numbers.short(value, digits, scale)
            if ui.painter.width(shown, _SIZE) <= room:
                break
        while digits > 1 and not ui.painter.fits(shown, room if prefix else room + _OVERHANG, _SIZE):
            digits -= 1
            shown = numbers.short(value, digits, scale)
    text = "" if shown == NO_VALUE else numbers.exact(value)
    return text_field(ui, name, rect, text, commit, shown, unit, prefix=prefix)


@dataclass(frozen=True)
class Scale:
    """A slider's range.

    A logarithmic one moves in two significant digits, a linear one in hundredths.
    """

    low: float
    high: float
    logarithmic: bool = False

    def share_of(self, value: float) -> float:
        if self.logarithmic:
            return min(max(math.log(value / self.low) / math.log(self.high / self.low), 0), 1)
        return (value - self.low) / (self.high - self.low)

    def value_at(self, share: float) -> float:
        share = min(max(share, 0), 1)
        if self.logarithmic:
            return float(f"{self.low * (self.high / self.low) ** share:.2g}")
        return round(self.low + share * (self.high - self.low), 2)

    def stepped(self, value: float, steps: float) -> float:
        if self.logarithmic:
            return float(f"{value * 1.1 ** max(min(steps, 50), -50):.2g}")
        return self.value_at(self.share_of(value) + steps / 100)


def slider(
    ui: Ui,
    name: str,
    rect: FRect,
    value: float,
    scale: Scale,
    change: Callable[[float, object], object],
    color: int | None = None,
    overridden: bool = False,
) -> None:
    """`change` gets the value, and a token that is the same throughout one gesture.

    An `overridden` value is not in force, so choosing it again is a change too.
    """
    painter, theme = ui.painter, ui.painter.theme
    track = FRect(rect.x + 9, rect.centery - 2.5, rect.width - 18, 5)
    knob = track.x + track.width * scale.share_of(value)
    grip, latest = [0.0], [math.nan if overridden else value]

    def offer(wanted: float) -> None:
        if wanted != latest[0]:
            latest[0] = wanted
            change(wanted, (name, ui.gesture))

    def drag(pointer: Pointer) -> None:
        if abs(pointer.at[0] - grip[0] - knob) >= 1 or latest[0] != value:
            offer(scale.value_at((pointer.at[0] - grip[0] - track.x) / track.width))

    def press(pointer: Pointer) -> None:
        if abs(pointer.at[0] - knob) <= 10:
            grip[0] = pointer.at[0] - knob  # taking hold of the knob must not move it
            offer(value)
        else:
            drag(pointer)

    def key(pressed: Key) -> bool:
        steps = {pygame.K_LEFT: -1, pygame.K_DOWN: -1, pygame.K_RIGHT: 1, pygame.K_UP: 1}.get(pressed.code)
        if steps:
            offer(scale.stepped(value, steps * (10 if pressed.shift else 1)))
        elif pressed.code in (pygame.K_HOME, pygame.K_END):
            offer(scale.value_at(pressed.code == pygame.K_END))
        return bool(steps) or pressed.code in (pygame.K_HOME, pygame.K_END)

    def wheel(pointer: Pointer, turn: Wheel) -> None:
        if turn.notches:
            offer(scale.stepped(value, turn.notches))

    ui.add(Control(name, rect, press=press, drag=drag, key=key, wheel=wheel))
    color = theme.line if overridden else theme.accent if color is None else color
    painter.box(track, theme.hover, 2.5)
    painter.box(FRect(track.x, track.y, knob - track.x, track.height), color, 2.5)
    radius = 9.5 if ui.is_hot(name) else 8.5
    painter.box(FRect(knob - radius, rect.centery - radius, 2 * radius, 2 * radius), color, radius)
    painter.box(FRect(knob - 3.5, rect.centery - 3.5, 7, 7), theme.surface, 3.5)
