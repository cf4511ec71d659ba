"""The pictures of bodies. Each runs from x = −1 to 1 and faces right, so that its ends are where it touches."""

import math
from functools import lru_cache

import pygame

from app.drawing.theme import mix, rgb

Shape = tuple[str, str, tuple[float, ...]]  # its paint, its form and its numbers

_OVERSAMPLING = 3
MOST_PIXELS = 700  # of a radius; nearer than that, a body is a plain ball
_TYRE, _HUB, _GLASS, _SKIN = 0x414855, 0xC9D0DA, 0xDDF0FB, 0xE9B98F


def _box(paint: str, *corners_and_rounding: float) -> Shape:
    return paint, "box", corners_and_rounding


def _polygon(paint: str, *points: float) -> Shape:
    return paint, "polygon", points


def _disc(paint: str, x: float, y: float, radius: float) -> Shape:
    return _box(paint, x - radius, y - radius, x + radius, y + radius, radius)


def _limb(paint: str, width: float, *points: float) -> Shape:
    return paint, "limb", (width, *points)


def _wheels(radius: float, *places: float) -> list[Shape]:
    return [_disc(paint, x, radius, size * radius) for x in places for paint, size in (("tyre", 1), ("hub", 0.42))]


def _bullet(middle: float) -> list[Shape]:
    nose = [(0.05 + 0.95 * math.sin(turn / 8 * math.pi / 2), 0.4 * (1 - (turn / 8) ** 2.6)) for turn in range(9)]
    outline = [(-1, 0.4), *nose, *((x, -y) for x, y in nose[::-1]), (-1, -0.4)]
    points = (part for x, y in outline for part in (x, middle + y))
    return [_polygon("body", *points), _box("dark", -0.75, middle - 0.4, -0.6, middle + 0.4, 0)]


# From the side, standing on y = 0: the height, and the shapes from back to front
_SIDES: dict[str, tuple[float, list[Shape]]] = {
    "puck": (0.6, [_box("body", -1, 0, 1, 0.6, 0.12), _box("light", -0.88, 0.42, 0.88, 0.5, 0.04)]),
    "cart": (
        0.8,
        [_box("body", -1, 0.2, 1, 0.8, 0.1), _box("light", -0.85, 0.62, 0.85, 0.7, 0.04), *_wheels(0.21, -0.58, 0.58)],
    ),
    "car": (
        0.94,
        [
            _polygon("body", -0.72, 0.55, -0.46, 0.94, 0.24, 0.94, 0.58, 0.55),
            _box("body", -1, 0.17, 1, 0.6, 0.13),
            _polygon("glass", -0.57, 0.61, -0.41, 0.86, -0.13, 0.86, -0.13, 0.61),
            _polygon("glass", -0.06, 0.61, -0.06, 0.86, 0.2, 0.86, 0.42, 0.61),
            *_wheels(0.2, -0.57, 0.57),
        ],
    ),
    "truck": (
        1.12,
        [
            _box("dark", -1, 0.17, 0.9, 0.3, 0),
            _box("body", -1, 0.3, 0.4, 1.12, 0.04),
            _polygon("body", 0.45, 0.17, 1, 0.17, 1, 0.56, 0.86, 0.9, 0.45, 0.9),
            _polygon("glass", 0.57, 0.58, 0.91, 0.58, 0.81, 0.82, 0.57, 0.82),
            *_wheels(0.16, -0.7, -0.35, 0.7),
        ],
    ),
    "railcar": (
        1.0,
        [
            _box("dark", -1, 0.26, 1, 0.36, 0),
            _box("dark", -1, 0.2, -0.96, 0.44, 0),
            _box("dark", 0.96, 0.2, 1, 0.44, 0),
            _box("body", -0.89, 0.28, 0.89, 1, 0.07),
            *(_box("light", x - 0.015, 0.38, x + 0.015, 0.9, 0) for x in (-0.6, -0.3, 0.3, 0.6)),
            *_wheels(0.13, -0.68, -0.39, 0.39, 0.68),
        ],
    ),
    "block": (1.5, [_box("dark", -1, 0, 1, 1.5, 0.08), _box("body", -0.92, 0.08, 0.92, 1.42, 0.04)]),
    "bullet": (0.8, _bullet(0.4)),
    "skater": (
        2.7,
        [
            _limb("dark", 0.26, -0.42, 0.24, -0.22, 0.7, 0, 1.25, 0.3, 0.72, 0.34, 0.24),
            _limb("tyre", 0.08, -0.66, 0.04, -0.12, 0.04),
            _limb("tyre", 0.08, 0.12, 0.04, 0.68, 0.04),
            _limb("body", 0.2, -0.9, 1.62, -0.5, 1.62, 0, 1.92, 0.5, 1.62, 0.9, 1.62),
            _limb("body", 0.5, 0, 1.35, 0.02, 1.85),
            _disc("skin", -0.89, 1.62, 0.11),
            _disc("skin", 0.89, 1.62, 0.11),
            _disc("skin", 0.06, 2.42, 0.27),
        ],
    ),
}

# From above, inside the circle of contact
_TOPS: dict[str, list[Shape]] = {
    "puck": [_disc("dark", 0, 0, 1), _disc("body", 0, 0, 0.88), _disc("light", 0, 0, 0.6), _disc("body", 0, 0, 0.54)],
    "cart": [
        *(_box("tyre", x - 0.18, -0.56, x + 0.18, 0.56, 0.06) for x in (-0.5, 0.5)),
        _box("body", -0.89, -0.45, 0.89, 0.45, 0.1),
    ],
    "car": [
        _box("body", -0.95, -0.42, 0.95, 0.42, 0.26),
        _polygon("glass", 0.2, 0.29, 0.48, 0.35, 0.48, -0.35, 0.2, -0.29),
        _polygon("glass", -0.42, 0.28, -0.62, 0.32, -0.62, -0.32, -0.42, -0.28),
    ],
    "truck": [
        _box("dark", 0.3, -0.2, 0.5, 0.2, 0),
        _box("body", -0.91, -0.4, 0.38, 0.4, 0.03),
        _box("body", 0.44, -0.36, 0.95, 0.36, 0.13),
        _polygon("glass", 0.7, 0.26, 0.85, 0.29, 0.85, -0.29, 0.7, -0.26),
    ],
    "railcar": [
        _box("dark", -1, -0.07, 1, 0.07, 0),
        _box("body", -0.9, -0.34, 0.9, 0.34, 0.06),
        *(_box("light", x - 0.015, -0.27, x + 0.015, 0.27, 0) for x in (-0.6, -0.3, 0.3, 0.6)),
    ],
    "block": [_box("dark", -0.72, -0.72, 0.72, 0.72, 0.06), _box("body", -0.66, -0.66, 0.66, 0.66, 0.03)],
    "bullet": _bullet(0),
    "skater": [
        _limb("body", 0.22, 0.8, 0.34, 0.3, 0.52, -0.1, 0.4),
        _limb("body", 0.22, 0.8, -0.34, 0.3, -0.52, -0.1, -0.4),
        _box("body", -0.42, -0.58, 0.16, 0.58, 0.28),
        _disc("skin", 0.85, 0.32, 0.11),
        _disc("skin", 0.85, -0.32, 0.11),
        _disc("skin", -0.02, 0, 0.28),
        _disc("tyre", -0.09, 0, 0.27),
    ],
}


def height_of(look: str) -> float:
    """From the side, in radii."""
    return _SIDES[look][0] if look in _SIDES else 2.0


def _paints(color: int) -> dict[str, int]:
    paints = {"body": color, "dark": mix(color, 0x000000, 0.35), "light": mix(color, 0xFFFFFF, 0.35)}
    return paints | {"tyre": mix(_TYRE, color, 0.12), "hub": _HUB, "glass": _GLASS, "skin": _SKIN}


def as_paths(look: str, color: int, from_the_side: bool) -> list[tuple[str, str, float]]:
    """For a page, with y upward: each shape's colour, its SVG path, and its stroke's width or 0 to fill it."""
    paths = []
    for paint, form, values in _SIDES[look][1] if from_the_side else _TOPS[look]:
        width, points = (values[0], values[1:]) if form == "limb" else (0, values)
        path = "M" + " ".join(f"{each:.3g}" for each in points)
        if form == "box":
            left, low, right, high, bend = values
            turn, wide, tall = f"a{bend:.3g} {bend:.3g} 0 0 1", right - left - 2 * bend, high - low - 2 * bend
            sides = [
                (f"h{wide:.3f}", 1, 1),
                (f"v{tall:.3f}", -1, 1),
                (f"h{-wide:.3f}", -1, -1),
                (f"v{-tall:.3f}", 1, -1),
            ]
            path = f"M{left + bend:.3f} {low:.3f}" + "".join(
                f"{s}{turn} {x * bend:.3g} {y * bend:.3g}" for s, x, y in sides
            )
        paths.append((f"#{_paints(color)[paint]:06x}", path, width))
    return paths


def _paint(shapes: list[Shape], low: float, high: float, radius: int, color: int) -> pygame.Surface:
    unit = radius * _OVERSAMPLING
    surface = pygame.Surface((2 * unit, max(round((high - low) * radius), 1) * _OVERSAMPLING), pygame.SRCALPHA)
    surface.fill((*rgb(color), 0))  # scaling mixes in the colour of clear pixels
    paints = _paints(color)
    for paint, form, values in shapes:
        ink, places = rgb(paints[paint]), values[1:] if form == "limb" else values[:4] if form == "box" else values
        points = [pygame.Vector2(x + 1, high - y) * unit for x, y in zip(places[::2], places[1::2], strict=True)]
        if form == "polygon":
            pygame.draw.polygon(surface, ink, points)
        elif form == "box":
            rect = pygame.FRect(points[0].x, points[1].y, points[1].x - points[0].x, points[0].y - points[1].y)
            pygame.draw.rect(surface, ink, rect, border_radius=round(values[4] * unit))
        else:
            for start, end in zip(points, points[1:], strict=False):
                for dab in range(41):
                    pygame.draw.circle(surface, ink, start.lerp(end, dab / 40), values[0] * unit / 2)
    return surface


def _shrunk(large: pygame.Surface) -> pygame.Surface:
    return pygame.transform.smoothscale(large, [max(side // _OVERSAMPLING, 1) for side in large.size])


@lru_cache(48)
def from_the_side(look: str, radius: int, color: int, leftward: bool) -> pygame.Surface:
    height, shapes = _SIDES[look]
    return pygame.transform.flip(_shrunk(_paint(shapes, 0, height, radius, color)), leftward, False)


@lru_cache(48)
def from_above(look: str, radius: int, color: int, degrees: int) -> pygame.Surface:
    return _shrunk(pygame.transform.rotate(_paint(_TOPS[look], -1, 1, radius, color), degrees))
