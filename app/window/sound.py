"""A click on impact. With no sound card it is silent."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pygame

_LEAST_GAP = 0.03  # s between clicks; a gas becomes a crackle, not a roar


@contextmanager
def _hushed() -> Iterator[None]:
    """ALSA writes its search for a sound card straight to standard error."""
    if sys.platform != "linux":
        yield
        return
    saved = os.dup(2)
    with open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)


def _make_click() -> pygame.mixer.Sound | None:
    try:
        with _hushed():
            pygame.mixer.init(44100, -16, 1, 256, allowedchanges=0)
    except pygame.error:
        return None
    seconds = np.arange(1300) / 44100
    wave = (np.sin(2 * np.pi * 2100 * seconds) + 0.5 * np.sin(2 * np.pi * 3400 * seconds)) * np.exp(-220 * seconds)
    return pygame.mixer.Sound(buffer=(12_000 * wave).astype(np.int16).tobytes())


class Clicker:
    def __init__(self) -> None:
        self._click: pygame.mixer.Sound | None = None
        self._started = False
        self._last = 0.0

    def click(self) -> None:
        if not self._started:
            self._started, self._click = True, _make_click()
        if self._click and time.monotonic() - self._last >= _LEAST_GAP:
            self._last = time.monotonic()
            self._click.play()
