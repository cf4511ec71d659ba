"""The spots that show how a sphere has turned."""

import math

from app.drawing.raster.pixels import Clip, blend, coverage, span
from physics.support import Array, entry

_DEPTH_SLACK = 0.2  # radii; the depth that a sphere leaves is rounded


@entry
def draw_spots(
    pixels: Array, nearness: Array, clip: Clip, discs: Array, ways: Array, colors: Array, size: float, alpha: float
) -> None:
    """Discs are rows of x, y, radius (px), nearness and nearness at the front.

    `ways` has each one's spots as unit vectors: right, down, and towards the eye. `size` is a spot's radius in radians.
    """
    edge, slope = math.cos(size), math.sin(size)
    for index in range(len(discs)):
        x, y, radius, back, front = discs[index, 0], discs[index, 1], discs[index, 2], discs[index, 3], discs[index, 4]
        if not (radius > 0 and abs(x) + abs(y) + radius < 1e12):
            continue
        for way in ways[index]:
            if way[2] < -slope:
                continue
            middle_x, middle_y, reach = x + radius * way[0], y + radius * way[1], radius * size + 1
            top, bottom = span(middle_y - reach, middle_y + reach, clip[1], clip[3])
            left, right = span(middle_x - reach, middle_x + reach, clip[0], clip[2])
            for row in range(top, bottom):
                for column in range(left, right):
                    across, down = (column + 0.5 - x) / radius, (row + 0.5 - y) / radius
                    flat = across * across + down * down
                    out = math.sqrt(max(1 - flat, 0.0))
                    inside = (across * way[0] + down * way[1] + out * way[2] - edge) / slope
                    cover = coverage(inside * radius * max(out, 0.3)) * coverage((1 - flat) * radius / 2)
                    if cover > 0 and nearness[row, column] <= back + (front - back) * (out + _DEPTH_SLACK):
                        pixels[row, column] = blend(pixels[row, column], colors[index], int(256 * cover * alpha))
