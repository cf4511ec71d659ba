"""Editing one line of text: the caret, the selection and the clipboard."""

from collections.abc import Callable
from contextlib import suppress

import pygame

from app.widgets.control import Key

_LONGEST = 1000  # characters


class LineEditor:
    def __init__(self, name: str, text: str, commit: Callable[[str], object]) -> None:
        self.name, self.text, self.original, self.commit = name, text, text, commit
        self.anchor, self.caret = 0, len(text)
        self.scroll = 0.0  # layout units hidden on the left
        self.answers = False  # Enter and Esc also answer the dialog that holds it
        self.is_prose = False  # too much work for Esc to throw away

    @property
    def selection(self) -> slice:
        return slice(min(self.anchor, self.caret), max(self.anchor, self.caret))

    def insert(self, typed: str) -> None:
        typed = "".join(letter for letter in typed if letter.isprintable() or letter == "\xa0")
        start, end = self.selection.start, self.selection.stop
        typed = typed[: max(0, _LONGEST - len(self.text) + end - start)]
        self.text = self.text[:start] + typed + self.text[end:]
        self.anchor = self.caret = start + len(typed)

    def move(self, place: int, selecting: bool) -> None:
        self.caret = min(max(place, 0), len(self.text))
        self.anchor = self.anchor if selecting else self.caret

    def key(self, key: Key) -> None:
        selected = self.text[self.selection]
        if key.code in (pygame.K_BACKSPACE, pygame.K_DELETE):
            if not selected:
                self.move(self.caret + (1 if key.code == pygame.K_DELETE else -1), True)
            self.insert("")
        elif key.code in (pygame.K_LEFT, pygame.K_RIGHT):
            step = 1 if key.code == pygame.K_RIGHT else -1
            edge = self.selection.stop if step > 0 else self.selection.start
            self.move(edge if selected and not key.shift else self.caret + step, key.shift)
        elif key.code in (pygame.K_HOME, pygame.K_END):
            self.move(0 if key.code == pygame.K_HOME else len(self.text), key.shift)
        elif key.command and key.code in (pygame.K_a, pygame.K_z):
            self.text = self.original if key.code == pygame.K_z else self.text
            self.anchor, self.caret = 0, len(self.text)
        elif key.command:
            with suppress(pygame.error):  # some desktops have no clipboard
                if key.code in (pygame.K_c, pygame.K_x) and selected:
                    pygame.scrap.put_text(selected)
                if key.code in (pygame.K_v, pygame.K_x):
                    self.insert(pygame.scrap.get_text() if key.code == pygame.K_v else "")
