"""Snapping a barrier or a ramp to the floor and to its neighbours. Points are complex numbers x + iy, in metres."""

import math
from collections.abc import Iterable

from physics.observables import Moment
from physics.parts import Part, joints_of


class Neighbours:
    """What one part can join. `reach` (m) is how far a point may jump to do so."""

    def __init__(self, moment: Moment, number: int, reach: float) -> None:
        others: list[Part] = [part for each, part in moment.parts.items() if each != number]
        # The joint inside a ramp is not one of its ends.
        self._ways = {
            point: [way for _wall, way in joined]
            for point, joined in joints_of(others).items()
            if len(joined) == 1 or joined[0][0] is not joined[1][0]
        }
        self.floor = -math.inf if moment.corners is None else float(moment.corners[0, 1])
        self.reach = reach

    def nearest(self, point: complex, places: Iterable[complex]) -> complex | None:
        return min(
            (each for each in places if abs(each - point) <= self.reach), key=lambda p: abs(p - point), default=None
        )

    def end_near(self, point: complex) -> complex | None:
        return self.nearest(point, self._ways)

    def caught(self, point: complex) -> complex:
        """At another's end, or else on the floor, or else where it is."""
        if (end := self.end_near(point)) is not None:
            return end
        return complex(point.real, self.floor) if abs(point.imag - self.floor) <= self.reach else point

    def smooth_ways(self, point: complex) -> list[complex]:
        """The unit vectors in which a curve can leave a point so that its joint there has no kink."""
        along_the_floor = [1 + 0j, -1 + 0j] if point.imag == self.floor else []
        return [-way for way in self._ways.get(point, [])] + along_the_floor
