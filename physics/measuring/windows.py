"""The times that are fitted around a hit."""

from typing import NamedTuple

from physics.measuring.bodies import Body
from physics.measuring.flights import Flight


class Windows(NamedTuple):
    """The times between which samples are fitted, before the hit and after it."""

    start: float
    last_before: float
    first_after: float
    end: float

    @property
    def before(self) -> tuple[float, float]:
        return self.start, self.last_before

    @property
    def after(self) -> tuple[float, float]:
        return self.first_after, self.end

    @property
    def sides(self) -> tuple[tuple[float, float], tuple[float, float]]:
        return self.before, self.after

    @property
    def outward(self) -> tuple[tuple[float, float], tuple[float, float]]:
        """Each side, from its edge near the hit to its far one."""
        return (self.last_before, self.start), self.after

    @property
    def middle(self) -> float:
        """Of the gap that holds the hit."""
        return (self.last_before + self.first_after) / 2

    def flights(self, body: Body) -> list[Flight]:
        """A body's, before the hit and after it."""
        return [body.flight_from(*side) for side in self.outward]
