"""Fonts, and text rendered once and kept."""

import io
from functools import cache, lru_cache

import pygame

from app.drawing.theme import rgb
from app.resources import asset


@cache
def _font_file(bold: bool) -> bytes:
    return asset("fonts", "Inter-SemiBold.otf" if bold else "Inter-Regular.otf").read_bytes()


@lru_cache(96)
def font(pixels: int, bold: bool) -> pygame.font.Font:
    pygame.font.init()
    return pygame.font.Font(io.BytesIO(_font_file(bold)), max(pixels, 4))


@lru_cache(96)
def height(pixels: int, bold: bool) -> int:
    """Of a line. A rendered one is taller if a letter hangs low, so centring that would make baselines uneven."""
    return font(pixels, bold).size("x")[1]


def _printable(text: str) -> str:
    """Control characters and stray surrogates, as in some file names, would stop the renderer."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in "\xa0\u2009\u202f" else " " for c in text)


@lru_cache(1500)
def rendered(text: str, pixels: int, bold: bool, color: int) -> pygame.Surface:
    face = font(pixels, bold)
    if not width(text, pixels, bold):
        return pygame.Surface((0, face.get_height()))
    return face.render(_printable(text), True, rgb(color))


@lru_cache(6000)
def width(text: str, pixels: int, bold: bool) -> int:
    return font(pixels, bold).size(_printable(text))[0]


@lru_cache(500)
def shortened(text: str, pixels: int, bold: bool, room: float) -> str:
    if width(text, pixels, bold) <= room:
        return text
    return text[: _fitting(text, pixels, bold, room - width("…", pixels, bold))].rstrip() + "…"


def _fitting(text: str, pixels: int, bold: bool, room: float) -> int:
    low, high = 0, len(text)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if width(text[:middle], pixels, bold) <= room else (low, middle - 1)
    return low


@lru_cache(300)
def wrapped(text: str, pixels: int, bold: bool, room: float) -> tuple[str, ...]:
    lines = []
    for rest in text.splitlines():
        while width(rest, pixels, bold) > room and len(rest) > 1:
            fits = max(_fitting(rest, pixels, bold, room), 1)
            cut = space if (space := rest.rfind(" ", 0, fits + 1)) > 0 else fits
            lines.append(rest[:cut])
            rest = rest[cut:].lstrip(" ")
        lines.append(rest)
    return tuple(lines)
