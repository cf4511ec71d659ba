"""A world's fixed things, as a table for the kernel. `physics/kernel/fixtures.py` has their shapes."""

from collections.abc import Iterator, Sequence

import numpy as np

from physics.kernel import state
from physics.parts import KINDS, Part, of_kind
from physics.parts.part import Row, Surroundings
from physics.settings import Settings
from physics.support.arrays import Array


def _walls(box: Sequence[float]) -> Iterator[Row]:
    for number in range(2 * len(box)):
        normal = np.eye(3)[number // 2] * (-1, 1)[number % 2] + 0.0
        yield Row(state.WALL, number, {"form": state.PLANE, "normal": normal, "offset": box[number // 2] / 2})


def fixtures_of(settings: Settings, parts: Sequence[Part], now: float) -> tuple[Array, list[tuple[int, int]]]:
    """The table of shapes, and each row's kind and number. The walls come first, and the strings last."""
    rows, around = list(_walls(settings.box or ())), Surroundings(settings.box, parts, now)
    for kind in KINDS:
        for row in kind.rows(of_kind(kind, parts), around):
            if row.wall is None:
                rows.append(row)
            else:
                rows[row.wall] = row
    rows.sort(key=lambda row: row.body_kind == state.STRING)
    table = np.zeros(len(rows), state.FIXTURE)
    for field in {field for row in rows for field in row.shape}:
        having = [index for index, row in enumerate(rows) if field in row.shape]
        table[field][having] = [rows[index].shape[field] for index in having]
    return table, [(row.body_kind, row.number) for row in rows]
