"""The system's text input. While it is on, an input method takes the letter keys for itself."""

import pygame


class TextInput:
    def __init__(self) -> None:
        self._field: pygame.Rect | None = None
        pygame.key.stop_text_input()  # SDL starts with it on

    @property
    def is_on(self) -> bool:
        return self._field is not None

    def follow(self, field: pygame.Rect | None) -> None:
        """`field` is the one that has the keyboard, in the window's points. An input method's list opens beside it."""
        if field is None:
            if self.is_on:
                pygame.key.stop_text_input()
        elif field != self._field:
            pygame.key.set_text_input_rect(field)
            if not self.is_on:
                pygame.key.start_text_input()
        self._field = field

    def missed_by(self, press: pygame.Event) -> str:
        """What a key types in the frame in which a field is entered, when it still brings no text event."""
        letter, modifiers = getattr(press, "unicode", ""), getattr(press, "mod", 0)
        if (
            self.is_on
            or not letter.isprintable()
            or modifiers & (pygame.KMOD_CTRL | pygame.KMOD_ALT | pygame.KMOD_META)
        ):
            return ""
        if modifiers & pygame.KMOD_SHIFT and not letter.isalpha():  # pygame would give 8 for *
            return ""
        return letter
