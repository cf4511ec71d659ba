"""A world's fixed things, as rows for the kernel. `physics/kernel/fixtures.py` has their shapes."""

import numpy as np

from physics.kernel.state import FIXTURE, WALL
from physics.settings import Settings
from physics.support.arrays import Array

WALLS = ("left", "right", "floor", "ceiling", "back", "front")  # by axis, the negative side first


def fixtures_of(settings: Settings) -> tuple[Array, list[tuple[int, int]]]:
    """The table of shapes, and each row's kind and its number among that kind."""
    sides = [(axis, sign, size) for axis, size in enumerate(settings.box or ()) for sign in (-1.0, 1.0)]
    table = np.zeros(len(sides), FIXTURE)
    for row, (axis, sign, size) in zip(table, sides, strict=True):
        row.normal[axis], row.offset = sign, size / 2
    return table, [(WALL, number) for number in range(len(sides))]


def fixture_name(kind: int, number: int) -> str | None:
    """As records give it. None for a sphere."""
    return WALLS[number] if kind == WALL else None
