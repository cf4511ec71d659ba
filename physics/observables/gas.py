"""A boxful of spheres as a gas: its volume, its pressure as the hits give it, and what an ideal gas would do.

In 2D the volume is an area and the pressure a force per length. In 1D they are a length and a force.
"""

from dataclasses import dataclass

import numpy as np

from physics.observables.moments import Moment
from physics.support.arrays import Array


def volume_and_walls(moment: Moment) -> tuple[float, float]:
    """Of the chamber. Both are NaN in open space."""
    if (corners := moment.chamber) is None:
        return np.nan, np.nan
    sides = (corners[1] - corners[0]).tolist()
    return float(np.prod(sides)), 2 * sum(
        float(np.prod(sides[:axis] + sides[axis + 1 :])) for axis in range(len(sides))
    )


@dataclass(frozen=True, eq=False)
class GasRun:
    """Samples over time."""

    dimensions: int
    times: Array
    counts: Array
    energies: Array  # J, kinetic
    volumes: Array
    walls: Array
    impulses: Array  # N·s on the walls so far

    @property
    def temperatures(self) -> Array:
        """kT in J."""
        return np.asarray(2 * self.energies / (self.dimensions * np.maximum(self.counts, 1)))

    @property
    def ideal_pressures(self) -> Array:
        return np.asarray(self.counts * self.temperatures / np.where(self.volumes > 0, self.volumes, np.nan))

    @property
    def ideal_temperatures(self) -> Array:
        """Along the adiabat through the first sample: T V^(2/d) stays the same."""
        shrunk = self.volumes[:1] / np.where(self.volumes > 0, self.volumes, np.nan)
        return np.asarray(self.temperatures[:1] * shrunk ** (2 / self.dimensions))

    def pressures(self, window: float) -> Array:
        """The impulse on the walls per area and time, over a window (s) centred on each sample. NaN near the ends."""
        if not len(self.times):
            return self.times
        exposure = np.r_[0, np.cumsum(np.diff(self.times) * np.nan_to_num(self.walls[1:] + self.walls[:-1]) / 2)]

        def gained(total: Array) -> Array:
            start, end = (
                np.interp(self.times + side * window / 2, self.times, total, np.nan, np.nan) for side in (-1, 1)
            )
            return np.asarray(end - start)

        return np.asarray(gained(self.impulses) / np.where((exposed := gained(exposure)) > 0, exposed, np.nan))
