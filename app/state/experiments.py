"""A class's experiments: the guess before a run, and the table of trials after."""

from dataclasses import dataclass, field

import numpy as np

from app.state.sources import Source
from physics import Collision
from physics.kernel.state import LASTING, Array


@dataclass(frozen=True)
class Trial:
    """The first hit between spheres in one run."""

    scene: str
    hit: Collision

    def momentum(self, after: bool) -> Array:
        return np.array([self.hit.m1, self.hit.m2]) @ self.velocities(after)

    def energy(self, after: bool) -> float:
        return float(np.array([self.hit.m1, self.hit.m2]) @ (self.velocities(after) ** 2).sum(axis=1) / 2)

    def velocities(self, after: bool) -> Array:
        hit = self.hit
        return np.array([hit.v1_after, hit.v2_after] if after else [hit.v1, hit.v2])


@dataclass
class Experiments:
    trials: list[Trial] = field(default_factory=list)
    guesses: dict[int, Array] = field(default_factory=dict)  # lab velocities after the hit, by id
    revealed: bool = False
    first_hit: Collision | None = None
    _first_serial: int = 0  # of that hit, or of the next contact to look at

    def begin_run(self) -> None:
        self.first_hit, self._first_serial, self.revealed = None, 0, False

    def watch(self, source: Source, title: str, crowded: bool) -> None:
        """Add a trial when a run has its first hit, or when an edit in the past has redone it.

        A crowd's first hit is no experiment.
        """
        log = source.log
        if self._first_serial >= log.end:
            self.first_hit, self._first_serial = None, log.end
        if self.first_hit is None:
            start = max(self._first_serial - log.start, 0)
            pairs = (log.column("second")[start:] > 0) & (log.column("kind")[start:] != LASTING)
            self._first_serial = log.start + start + int(pairs.argmax()) if pairs.any() else log.end
            hit = source.hit(self._first_serial) if pairs.any() else None
            if hit and source.time > hit.time:  # while it is only being looked at, it may still be changed
                self.first_hit = hit
                if not crowded:
                    self.trials.append(Trial(title, hit))
