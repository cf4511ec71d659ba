"""A world's fixed things, as rows for the kernel. `physics/kernel/fixtures.py` has their shapes."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from physics.kernel import state
from physics.parts import Barrier, Part, Peg, Piston, String, of_kind
from physics.records import WALLS
from physics.settings import Settings
from physics.support.arrays import Array

Row = tuple[int, int, dict[str, Any]]  # its kind, its number among that kind, and its shape


def farthest_reach(piston: Piston, box: Sequence[float], parts: Sequence[Part]) -> float:
    """The x at which a piston must stop: its own stop, the box's end, or the first peg or barrier."""
    if piston.velocity >= 0:
        return box[0] / 2 if piston.stop is None else piston.stop
    edges = [peg.position[0] + peg.radius for peg in of_kind(Peg, parts)]
    edges += [max(barrier.start[0], barrier.end[0]) for barrier in of_kind(Barrier, parts)]
    ahead = (edge for edge in edges if edge <= piston.position)
    return max(-box[0] / 2 if piston.stop is None else piston.stop, *ahead, -math.inf)


def _walls(box: Sequence[float], parts: Sequence[Part], now: float) -> Iterator[Row]:
    for number in range(2 * len(box)):
        shape = {"normal": np.eye(3)[number // 2] * (-1, 1)[number % 2] + 0.0, "offset": box[number // 2] / 2}
        if WALLS[number] == "right" and (pistons := of_kind(Piston, parts)):
            position, limit = pistons[0].position, farthest_reach(pistons[0], box, parts)
            speed = pistons[0].velocity * (position != limit) + 0.0
            yield state.PISTON, 0, shape | {"offset": position, "speed": speed, "since": now, "limit": limit}
        else:
            yield state.WALL, number, shape


def _point(parts: Iterable[float]) -> tuple[float, ...]:
    return (*parts, 0.0, 0.0)[:3]


def _obstacles(parts: Sequence[Part]) -> Iterator[Row]:
    for number, peg in enumerate(of_kind(Peg, parts), 1):
        yield state.PEG, number, {"form": state.BALL, "centre": _point(peg.position), "extent": peg.radius}
    posts = set()  # two barriers share the post at their joint
    for number, barrier in enumerate(of_kind(Barrier, parts), 1):
        (x, y), length = np.subtract(barrier.end, barrier.start), math.dist(barrier.start, barrier.end)
        strip = {"centre": _point(np.add(barrier.start, barrier.end) / 2), "normal": (-y / length, x / length, 0.0)}
        yield state.BARRIER, number, strip | {"form": state.STRIP, "extent": length / 2}
        for end in (barrier.start, barrier.end):
            if end not in posts:
                posts.add(end)
                yield state.BARRIER, number, {"form": state.POST, "centre": _point(end)}
    for string in of_kind(String, parts):
        yield state.STRING, 0, {"form": state.TETHER, "centre": _point(string.anchor), "extent": string.length}


def fixtures_of(settings: Settings, parts: Sequence[Part], now: float) -> tuple[Array, list[tuple[int, int]]]:
    """The table of shapes, and each row's kind and number. The walls come first, and the strings last."""
    rows = [*_walls(settings.box or (), parts, now), *_obstacles(parts)]
    table = np.zeros(len(rows), state.FIXTURE)
    for field in {field for _kind, _number, shape in rows for field in shape}:
        having = [index for index, row in enumerate(rows) if field in row[2]]
        table[field][having] = [rows[index][2][field] for index in having]
    return table, [row[:2] for row in rows]
