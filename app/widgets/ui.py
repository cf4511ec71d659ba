"""Routing the pointer and the keys to the controls that the last frame drew."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import pygame
from pygame import FRect

from app.drawing.painter import SMALL, Painter
from app.widgets.control import Control, Key, Pointer, Wheel
from app.widgets.line_editor import LineEditor

_TOOLTIP_DELAY = 0.5  # s
_WHEEL_STEP, _SWIPE = 48.0, 10.0  # layout units; a finger that moves less only taps
_ARROWS = {pygame.K_LEFT: -1, pygame.K_UP: -1, pygame.K_RIGHT: 1, pygame.K_DOWN: 1}
_WHEEL_LATCH = 0.8  # s


@dataclass
class Scroll:
    offset: float = 0.0
    drawn_offset: float = 0.0
    spare: float = 0.0  # the greatest offset
    area: FRect | None = None
    bottom: float = 0.0  # the y below the content, which whoever draws it sets

    @property
    def top(self) -> float:
        return (self.area.y if self.area else 0) - self.drawn_offset

    def go_to(self, offset: float) -> None:
        """As far as there is content."""
        self.offset = min(max(offset, 0), self.spare)

    def show(self, top: float, bottom: float) -> None:
        if self.area:
            self.offset += max(bottom + 8 - self.area.bottom, 0)
            self.offset = min(self.offset, top - 8 - self.area.y + self.drawn_offset)


class Ui:
    def __init__(self, painter: Painter, exporting: bool = False) -> None:
        self.painter, self.exporting = painter, exporting  # a picture leaves the controls out
        self.controls: list[Control] = []
        self.pointer = Pointer((-1, -1))
        self.hovered = self.focused = self.menu = ""  # names
        self.menu_is_unfolded = False  # its "More" has been chosen
        self.popup: Callable[[], None] | None = None  # draws the open menu, over all else
        self.enter: Callable[[], object] | None = None  # what those keys do in the open dialog
        self.escape: Callable[[], object] | None = None
        self.held: Control | None = None
        self.editor: LineEditor | None = None
        self.scrolls: dict[str, Scroll] = {}
        self.gesture = object()  # new at each press, so that one drag is one step to undo
        self.unsettled = False  # the frame just drawn is already out of date
        self._scroller = ""
        self._still_since = 0.0
        self._last_pressed = ""
        self._turned = 0.0  # the part of a notch that the wheel has gathered
        self._last_wheel = (0.0, "")

    def begin_frame(self) -> None:
        self.controls, self.unsettled, self.popup = [], False, None
        self.enter = self.escape = None

    def begin_layer(self) -> None:
        """What is drawn from here on takes all the input."""
        self.controls = []

    def add(self, control: Control) -> Control:
        control.reach, control.scroller = control.rect.clip(self.painter.clip), self._scroller
        self.controls.append(control)
        return control

    def find(self, name: str) -> Control | None:
        return next((control for control in self.controls if control.name == name), None)

    def _under(self, at: tuple[float, float], wheel: bool = False) -> Control | None:
        hits = (c for c in reversed(self.controls) if c.reach and c.reach.collidepoint(at))
        return next((control for control in hits if control.wheel or not wheel), None)

    def is_hot(self, name: str) -> bool:
        return name == (self.held.name if self.held else self.hovered)

    def end_frame(self) -> None:
        if self.popup:
            self.popup()
        else:
            self.menu = ""
        if self.editor and not self.find(self.editor.name):
            self.finish_editing()
        if (focused := self.find(self.focused)) and not self.editor and focused.reach:
            self.painter.box(focused.reach.inflate(4, 4), self.painter.theme.accent, 9, outline=2)
        under = self._under(self.pointer.at)
        self.unsettled |= self.hovered != (under.name if under else "")
        self.hovered = under.name if under else ""
        if under and self.tooltip_wait == 0:
            self._draw_tooltip(under)

    @property
    def tooltip_wait(self) -> float | None:
        """Seconds until a tooltip is due, or None if none is."""
        control = self.find(self.hovered)
        if not (control and control.tooltip) or self.held or self._still_since == 0:
            return None
        return max(0.0, self._still_since + _TOOLTIP_DELAY - time.monotonic())

    def _draw_tooltip(self, control: Control) -> None:
        painter = self.painter
        lines = painter.lines(control.tooltip, 320, SMALL)
        plate = FRect(0, 0, max(painter.width(line, SMALL) for line in lines) + 18, 17.5 * len(lines) + 10)
        plate.midtop = control.rect.centerx, control.rect.bottom + 6
        if plate.bottom > painter.area.bottom:
            plate.bottom = control.rect.top - 6
        plate.clamp_ip(painter.area.inflate(-8, -8))
        painter.box(plate, painter.theme.ink, 6)
        painter.paragraph(control.tooltip, plate.x + 9, plate.y + 5, 320, SMALL, painter.theme.surface)

    @contextmanager
    def scrolling(self, name: str, area: FRect) -> Iterator[Scroll]:
        """Draw content downward from `scroll.top`, and leave the y below it in `scroll.bottom`."""
        scroll = self.scrolls.setdefault(name, Scroll())
        scroll.area, scroll.drawn_offset = area, scroll.offset

        def turn(pointer: Pointer, wheel: Wheel) -> None:
            scroll.go_to(scroll.offset - wheel.scroll * _WHEEL_STEP)

        self.add(Control(name, area, wheel=turn))
        self._scroller = name
        with self.painter.clipped(area):
            yield scroll
        self._scroller = ""
        height = scroll.bottom - area.y + scroll.drawn_offset
        spare = scroll.spare = max(height - area.height, 0)
        scroll.go_to(scroll.offset)
        self.unsettled |= scroll.offset != scroll.drawn_offset
        if spare:
            self._scroll_bar(name, scroll, area, max(area.height**2 / height, 28), spare)

    def _scroll_bar(self, name: str, scroll: Scroll, area: FRect, length: float, spare: float) -> None:
        travel = max(area.height - length - 4, 1)

        def slide(pointer: Pointer) -> None:
            scroll.offset = min(max((pointer.at[1] - area.y - length / 2) / travel, 0), 1) * spare

        def step(key: Key) -> bool:
            direction = {pygame.K_UP: -1, pygame.K_DOWN: 1}.get(key.code, 0)
            scroll.offset += direction * _WHEEL_STEP
            return direction != 0

        bar = self.add(
            Control(f"{name}.bar", FRect(area.right - 12, area.y, 12, area.height), press=slide, drag=slide, key=step)
        )
        color = self.painter.theme.muted if self.is_hot(bar.name) else self.painter.theme.line
        self.painter.box(FRect(area.right - 9, area.y + 2 + travel * scroll.offset / spare, 6, length), color, 3)

    def finish_editing(self, keep: bool = True) -> None:
        editor, self.editor = self.editor, None
        if editor and keep and editor.text != editor.original:
            editor.commit(editor.text)

    def move(self, pointer: Pointer) -> None:
        self.pointer, self._still_since = pointer, time.monotonic()
        if self.held and self.held.drag:
            self.held.drag(pointer)

    def _touch(self, control: Control, scroll: Scroll, landed: Pointer) -> Control:
        """On a page that scrolls, a finger does nothing until it is known to swipe, to drag sideways or to tap."""
        offset = scroll.offset

        def swipe(finger: Pointer) -> None:
            scroll.go_to(offset + landed.at[1] - finger.at[1])

        def decide(finger: Pointer) -> None:
            across, down = abs(finger.at[0] - landed.at[0]), abs(finger.at[1] - landed.at[1])
            if down > max(across, _SWIPE):
                self.held = Control("swipe", control.rect, drag=swipe)
                swipe(finger)
            elif across > _SWIPE:
                self._hold(control, landed)
                self.move(finger)

        def tap(finger: Pointer) -> None:
            self._hold(control, landed)
            self.release(finger)

        return Control(control.name, control.rect, drag=decide, release=tap)

    def _hold(self, control: Control, pointer: Pointer) -> None:
        self.held = control
        if control.press:
            control.press(pointer)

    def press(self, pointer: Pointer) -> None:
        if self.held:
            return
        control = self._under(pointer.at)
        name = control.name if control else ""
        double, self._last_pressed = pointer.double and name == self._last_pressed, name
        self.pointer, self._still_since, self.gesture = pointer, 0, object()
        self.focused = ""
        if self.editor and not (control and control.name == self.editor.name):
            self.finish_editing()
        if control and (pointer.button == pygame.BUTTON_LEFT or control.name == "stage"):
            scroll, pointer = self.scrolls.get(control.scroller or name), replace(pointer, double=double)
            if pointer.is_finger and scroll and scroll.spare:
                self.held = self._touch(control, scroll, pointer)
            else:
                self._hold(control, pointer)

    def release(self, pointer: Pointer) -> None:
        control, self.held, self.pointer = self.held, None, pointer
        if control and control.release:
            control.release(pointer)
        if control and control.click and control.rect.collidepoint(pointer.at) and self.find(control.name):
            control.click()

    def wheel(self, pointer: Pointer, scroll: float, flipped: bool) -> None:
        control, (then, name) = self._under(pointer.at, wheel=True), self._last_wheel
        if control and control.scroller == name and time.monotonic() - then < _WHEEL_LATCH:
            control = self.find(name)  # a slider that scrolls under the pointer must not be turned
        if control and control.wheel:
            turn = -scroll if flipped else scroll
            gathered = turn + (self._turned if control.name == name and turn * self._turned > 0 else 0.0)
            notches = int(gathered * (1 + 1e-6))  # SDL's fractions are single precision
            self._last_wheel, self._turned = (time.monotonic(), control.name), gathered - notches
            control.wheel(pointer, Wheel(scroll, turn, notches))

    def key(self, key: Key) -> bool:
        """Return whether a control used the key. A field that is being edited uses them all."""
        control = self.find(self.editor.name if self.editor else self.focused)
        if control and control.steer and control.steer(key):
            return True
        if key.code == pygame.K_TAB:
            self._move_focus(-1 if key.shift else 1)
        elif editor := self.editor:
            if key.code in (pygame.K_RETURN, pygame.K_ESCAPE):
                self.finish_editing(keep=key.code == pygame.K_RETURN or editor.is_prose)
                if editor.answers and (action := self.enter if key.code == pygame.K_RETURN else self.escape):
                    action()
            else:
                editor.key(key)
        elif self.menu and key.code in (pygame.K_UP, pygame.K_DOWN):
            self._move_focus(1 if key.code == pygame.K_DOWN else -1)
        elif self.menu and key.code == pygame.K_ESCAPE:
            self.menu, self.focused = "", self.menu if self.focused else ""
        elif not self._key_to_focused(key):
            if self.escape and key.code in _ARROWS:  # in a dialog
                self._move_focus(_ARROWS[key.code])
                return True
            action = {pygame.K_RETURN: self.enter, pygame.K_ESCAPE: self.escape}.get(key.code)
            if action is None:
                return False
            action()
        return True

    def _key_to_focused(self, key: Key) -> bool:
        control = self.find(self.focused)
        if control is None:
            return False
        action = control.click or control.focus
        if (
            action
            and (key.code == pygame.K_RETURN or (key.code == pygame.K_SPACE and control.click))
            and not key.command
        ):
            action()
            return True
        return bool(control.key and control.key(key))

    def bring_into_view(self, control: Control) -> None:
        if control.scroller:
            self.scrolls[control.scroller].show(control.rect.top, control.rect.bottom)

    def _move_focus(self, step: int) -> None:
        order = [control for control in self.controls if control.focusable and control.name != "dialog.close"]
        names, here = ([control.name for control in order], self.editor.name if self.editor else self.focused)
        self.finish_editing()
        if order:
            self.focus(order[(names.index(here) + step) % len(order) if here in names else min(step, 0)])

    def focus(self, control: Control) -> None:
        self.focused, self.gesture = control.name, object()
        self.bring_into_view(control)
        if control.focus:
            control.focus()
