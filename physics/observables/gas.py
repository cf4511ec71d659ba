"""Spheres as a gas: its volume, its pressure as the hits give it, and what an ideal gas would do.

In 2D the volume is an area and the pressure a force per length. In 1D they are a length and a force.
"""

from dataclasses import dataclass

import numpy as np

from physics.observables.compartments import Compartments
from physics.observables.moments import Moment
from physics.support.arrays import Array


def volume_and_walls(moment: Moment) -> tuple[float, float]:
    """Of all the compartments that hold spheres. Both are NaN if there is none."""
    held = Compartments(moment)
    return (float(held.volumes.sum()), float(held.areas.sum())) if len(held) else (np.nan, np.nan)


@dataclass(frozen=True, eq=False)
class GasRun:
    """Samples of one compartment over time. They are NaN while it does not exist."""

    dimensions: int
    times: Array
    counts: Array
    energies: Array  # J, kinetic
    volumes: Array
    walls: Array
    impulses: Array  # N·s on the walls so far
    breaks: Array | None = None  # how often so far the count of the impulses has had to start afresh
    starts: Array | None = None  # the sample since which the compartments have been the same ones

    @property
    def temperatures(self) -> Array:
        """kT in J."""
        return np.asarray(2 * self.energies / (self.dimensions * np.maximum(self.counts, 1)))

    @property
    def ideal_pressures(self) -> Array:
        return np.asarray(self.counts * self.temperatures / np.where(self.volumes > 0, self.volumes, np.nan))

    @property
    def ideal_temperatures(self) -> Array:
        """Along the adiabat through the compartment's first sample: T V^(2/d) stays the same."""
        first = slice(1) if self.starts is None else self.starts
        shrunk = self.volumes[first] / np.where(self.volumes > 0, self.volumes, np.nan)
        return np.asarray(self.temperatures[first] * shrunk ** (2 / self.dimensions))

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

        is_known = (exposed := gained(exposure)) > 0
        if self.breaks is not None:
            is_known &= gained(self.breaks) == 0
        return np.asarray(gained(self.impulses) / np.where(is_known, exposed, np.nan))
