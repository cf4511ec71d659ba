"""What takes part in a burst: all that its spheres touch, and the other bursts that are due among those."""

from collections import deque
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from physics.engine.simulation import Simulation
from physics.kernel import probes
from physics.parts import Burst
from physics.spheres import Spheres
from physics.support.arrays import Array

MOST_CONTACTS = 500  # the nearest; those beyond are left to the hits that follow


class Touch(NamedTuple):
    row: int  # of a sphere
    partner: int  # a row of the kernel's bodies, where the fixed things follow the spheres
    normal: Array  # toward the partner


def _touches_of(simulation: Simulation, row: int) -> list[Touch]:
    found = np.empty((16, 4))
    if (count := probes.list_touching(simulation.engine, row, found)) > len(found):
        probes.list_touching(simulation.engine, row, found := np.empty((count, 4)))
    return [Touch(row, int(each[0]), each[1:] + 0.0) for each in sorted(found[:count], key=lambda each: each[0])]


def gather(
    simulation: Simulation, spheres: Spheres, due: Mapping[int, Burst], number: int
) -> tuple[list[int], list[Touch]]:
    """Outward from one of the `due` bursts, which name spheres by their rows: the bursts' numbers, and the contacts."""
    simulation.catch_up()
    numbers, touches = {number}, list[Touch]()
    waiting, seen = deque(sorted(due[number].spheres)), set[int]()
    while waiting:
        if (start := waiting.popleft()) in seen:
            continue
        body = spheres.body_of(start).tolist()
        for other, burst in due.items():
            if not set(burst.spheres).isdisjoint(body):
                numbers.add(other)
                waiting.extendleft(burst.spheres)
        is_split = any(len(set(burst.spheres).intersection(body)) > 1 for burst in due.values())
        for row in body:
            seen.add(row)
            for touch in _touches_of(simulation, row) if len(touches) < MOST_CONTACTS else ():
                if touch.partner not in seen and (is_split or touch.partner not in body):
                    touches.append(touch)
                    if touch.partner < len(spheres):
                        waiting.append(touch.partner)
    return sorted(numbers), touches
