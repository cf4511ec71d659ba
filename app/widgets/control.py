"""A place on the screen that answers to the pointer and the keys."""

from collections.abc import Callable
from dataclasses import dataclass

import pygame
from pygame import FRect


@dataclass(frozen=True, eq=False)
class Pointer:
    at: tuple[float, float]  # layout units
    button: int = pygame.BUTTON_LEFT
    modifiers: int = 0
    double: bool = False
    is_finger: bool = False

    @property
    def shift(self) -> bool:
        return bool(self.modifiers & pygame.KMOD_SHIFT)


@dataclass(frozen=True)
class Wheel:
    """One event of a wheel or a trackpad. Up is positive."""

    scroll: float  # notches for a page, in the direction that the system is set to
    turn: float  # notches as the fingers moved, whatever that setting
    notches: int  # the whole ones that this event completes, since a trackpad sends fractions


@dataclass(frozen=True)
class Key:
    """A key by its place on a Latin keyboard, whatever the layout."""

    code: int
    command: bool = False  # Ctrl, or Cmd on a Mac
    shift: bool = False

    @classmethod
    def of(cls, event: pygame.Event) -> "Key":
        code, place, modifiers = event.key, getattr(event, "scancode", 0), getattr(event, "mod", 0)
        if code == pygame.K_UNKNOWN or 127 < code < 1 << 30:  # a letter of another alphabet
            letter = place - pygame.KSCAN_A
            code = pygame.K_a + letter if 0 <= letter < 26 else _BY_PLACE.get(place, code)
        shift = bool(modifiers & pygame.KMOD_SHIFT)
        if getattr(event, "unicode", "") == "?" or (shift and place == pygame.KSCAN_SLASH):
            return cls(pygame.K_QUESTION)
        code = _SAME.get(code, code)
        command = bool(modifiers & (pygame.KMOD_CTRL | pygame.KMOD_META))
        return cls(code, command, shift and code != pygame.K_PLUS)


_BY_PLACE = {pygame.KSCAN_LEFTBRACKET: pygame.K_LEFTBRACKET, pygame.KSCAN_RIGHTBRACKET: pygame.K_RIGHTBRACKET}
_SAME = {
    pygame.K_EQUALS: pygame.K_PLUS,
    pygame.K_KP_PLUS: pygame.K_PLUS,
    pygame.K_KP_MINUS: pygame.K_MINUS,
    pygame.K_KP_ENTER: pygame.K_RETURN,
}


@dataclass(eq=False)
class Control:
    name: str  # the same from frame to frame
    rect: FRect
    click: Callable[[], object] | None = None  # also Enter or Space, when it has the focus
    press: Callable[[Pointer], object] | None = None
    drag: Callable[[Pointer], object] | None = None
    release: Callable[[Pointer], object] | None = None
    wheel: Callable[[Pointer, Wheel], object] | None = None
    key: Callable[[Key], bool] | None = None  # says whether it used the key
    steer: Callable[[Key], bool] | None = None  # the same, but asked first, even while its text is being edited
    focus: Callable[[], object] | None = None  # on gaining it
    tooltip: str = ""
    reach: FRect | None = None  # the part of `rect` that is not scrolled out of sight
    scroller: str = ""  # the scrolling area that holds it

    @property
    def focusable(self) -> bool:
        return bool(self.click or self.key or self.focus)
