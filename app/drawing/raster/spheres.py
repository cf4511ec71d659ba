"""Shaded spheres, from one to a few hundred thousand."""

import math
from functools import cache

import numpy as np
from numpy import uint64 as unsigned

from app.drawing.raster.pixels import OPAQUE, Clip, blend, coverage, span
from physics.support.arrays import Array
from physics.support.compiling import entry, inline

_DOT = 0.9  # px; smaller spheres are soft dots, which do not twinkle as they move
_FINE, _COARSE = 512, 48  # sides of the two shading tables; the small one stays in the cache


@cache
def shading() -> Array:
    """Both tables, flat. An entry packs the share of own colour, added white, and height."""
    tables = []
    for side in (_COARSE, _FINE):
        y, x = (np.indices((side, side)) + 0.5) * 2 / side - 1
        z = np.sqrt(np.maximum(1 - x * x - y * y, 0))
        lit = np.maximum(-0.38 * x - 0.5 * y + 0.778 * z, 0)
        gloss = 0.34 * np.maximum(-0.3 * x - 0.4 * y + 0.866 * z, 0) ** 22 + 0.07 * lit**3
        own = (0.64 + 0.36 * lit) * (1 - gloss)
        parts = [(255 * part).astype(np.uint32).ravel() for part in (own, gloss, z)]
        tables.append(parts[0] | parts[1] << 8 | parts[2] << 16)
    return np.concatenate(tables)


@inline
def _lit(color: int, shade: int) -> int:
    own = shade & 0xFF
    dimmed = (((color & 0xFF00FF) * own) & 0xFF00FF00) | (((color & 0xFF00) * own) & 0xFF0000)
    return OPAQUE | ((dimmed >> 8) + ((shade >> 8) & 0xFF) * 0x010101)


@inline
def _draw_dot(pixels: Array, clip: Clip, x: float, y: float, radius: float, color: int) -> None:
    """Share the sphere's area among the four nearest pixels."""
    if not (clip[0] + 1 <= x < clip[2] - 1 and clip[1] + 1 <= y < clip[3] - 1):
        return
    left, top = int(x - 0.5), int(y - 0.5)
    right_share, lower_share = x - 0.5 - left, y - 0.5 - top
    ink = 256 * max(math.pi * radius * radius, 0.6)
    for row in range(2):
        for column in range(2):
            share = (right_share if column else 1 - right_share) * (lower_share if row else 1 - lower_share)
            place = unsigned(top + row), unsigned(left + column)
            pixels[place] = blend(pixels[place], color, min(int(ink * share), 256))


@entry
def draw_spheres(
    pixels: Array, nearness: Array, clip: Clip, discs: Array, hidden: Array, colors: Array, tables: Array, deep: bool
) -> None:
    """Discs are rows of x, y, radius (px), nearness and nearness at the front, farthest first."""
    for index in range(len(discs)):
        x, y, radius = discs[index, 0], discs[index, 1], discs[index, 2]
        color = colors[index]
        if not radius > 0 or not abs(x) + abs(y) < 1e15:
            continue
        if radius < _DOT:
            _draw_dot(pixels, clip, x, y, radius, color)
            continue
        side, table = (_FINE, _COARSE * _COARSE) if radius > 20 else (_COARSE, 0)
        centre, bulge = discs[index, 3], (discs[index, 4] - discs[index, 3]) / 255
        outer, inner = radius + 0.5, radius - 0.5
        stride = 0.5 * side / (outer + 0.01)  # table entries to a pixel
        fixed_stride = int(stride * 65536)
        top, bottom = span(y - outer, y + outer, clip[1], clip[3])
        skipped = hidden[index]
        for row in range(top, bottom):
            skip, skipped = skipped & 1, skipped >> 1
            if skip:
                continue
            line, depths, rise = pixels[unsigned(row)], nearness[unsigned(row)], row + 0.5 - y
            reach = math.sqrt(max(outer * outer - rise * rise, 0.0))
            left, right = span(x - reach, x + reach, clip[0], clip[2])
            solid = math.sqrt(max(inner * inner - rise * rise, 0.0))
            solid_left, solid_right = span(x - solid, x + solid, left, right)
            shades = table + int(0.5 * side + rise * stride) * side
            place = (shades << 16) + int((0.5 * side + (left + 0.5 - x) * stride) * 65536)
            for column in range(left, right):
                shade = tables[unsigned(place >> 16)]
                place += fixed_stride
                if solid_left <= column < solid_right:
                    line[unsigned(column)] = _lit(color, shade)
                    if deep:
                        depths[unsigned(column)] = centre + bulge * (shade >> 16)
                else:
                    across = column + 0.5 - x
                    # Near the rim this is the distance to it, with no square root.
                    inside = (radius * radius - across * across - rise * rise) / (2 * radius)
                    alpha = int(256 * coverage(inside))
                    line[unsigned(column)] = blend(line[unsigned(column)], _lit(color, shade), alpha)
