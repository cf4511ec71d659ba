"""Finding what a 3D crowd hides of itself. Most rows of most spheres need not be drawn."""

import math

from numpy import uint64 as unsigned

from app.drawing.raster.pixels import Clip, span
from physics.support import Array, entry, inline

WORD = 32  # pixels to a word of the coverage mask, and rows that a sphere can have skipped


@inline
def _run(start: int, end: int) -> int:
    return (1 << end) - (1 << start)


@entry
def find_hidden_rows(clip: Clip, discs: Array, covered: Array, hidden: Array) -> None:
    """From the front, set a bit in `hidden` for each row that nearer discs cover wholly.

    `covered` is a cleared mask with a bit for each pixel. Wide discs are simply left out.
    """
    for index in range(len(discs) - 1, -1, -1):
        x, y, radius = discs[index, 0], discs[index, 1], discs[index, 2]
        if not (1 < radius < WORD / 2 - 2 and abs(x) + abs(y) < 1e15):
            continue
        outer, inner, rows = radius + 0.5, radius - 0.5, 0
        top, bottom = span(y - outer, y + outer, clip[1], clip[3])
        left, right = span(x - outer, x + outer, clip[0], clip[2])
        word = unsigned(left // WORD)
        origin = left // WORD * WORD
        for row in range(top, bottom):
            mask, rise = covered[unsigned(row)], row + 0.5 - y
            known = mask[word] | (mask[word + unsigned(1)] << WORD)
            reach = math.sqrt(max(outer * outer - rise * rise, 0.0))
            start, end = span(x - reach, x + reach, left, right)
            if _run(start - origin, end - origin) & ~known == 0:
                rows |= 1 << (row - top)
                continue
            reach = math.sqrt(max(inner * inner - rise * rise, 0.0))
            start, end = span(x - reach, x + reach, left, right)
            solid = _run(start - origin, end - origin)
            mask[word] |= solid & _run(0, WORD)
            mask[word + unsigned(1)] |= solid >> WORD
        hidden[index] = rows
