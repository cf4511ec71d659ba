"""Samples of the gas in each compartment over a run."""

import numpy as np

from physics.observables import Compartments, GasRun, Moment
from physics.support.arrays import Array
from physics.timeline.hit_log import HitLog

_MOST_SAMPLES = 6000
# `impulse` and `hits` are the moment's own totals for the walls. `breaks` is as in a GasRun.
_SAMPLE = np.dtype([("time", "f8"), ("impulse", "f8"), ("hits", "i8"), ("compartments", "i8"), ("breaks", "i8")])
_COLUMNS = 5  # of a compartment: its spheres, their energy, its volume, its area and, last, its impulse so far


class GasLog:
    def __init__(self, hits: HitLog) -> None:
        self._hits = hits
        self._samples = np.empty(_MOST_SAMPLES, _SAMPLE)
        self._gas = np.empty((_MOST_SAMPLES, 1, _COLUMNS))  # by sample and compartment; NaN where there is none
        self._count = 0

    @property
    def most_compartments(self) -> int:
        """That have held gas at one time."""
        return int(self._samples["compartments"][: self._count].max(initial=0))

    def cut(self, time: float) -> None:
        """Forget what came after a time."""
        self._count = int(np.searchsorted(self._samples["time"][: self._count], time, "right"))

    def add(self, moment: Moment) -> None:
        """A second sample at one time replaces the first."""
        if self._count and moment.time == self._samples["time"][self._count - 1]:
            self._count -= 1
        if self._count == _MOST_SAMPLES:  # thin out the older half
            kept = np.r_[: _MOST_SAMPLES // 2 : 2, _MOST_SAMPLES // 2 : _MOST_SAMPLES]
            self._samples[: len(kept)], self._gas[: len(kept)] = self._samples[kept], self._gas[kept]
            self._count = len(kept)
        now, row = Compartments(moment), self._count
        if (lacking := len(now) - self._gas.shape[1]) > 0:
            self._gas = np.pad(self._gas, [(0, 0), (0, lacking), (0, 0)], constant_values=np.nan)
        impulses, breaks = np.zeros(len(now)), 0
        if row:
            breaks = self._samples["breaks"][row - 1]
            if (gained := self._gained(moment, now)) is None:
                breaks += 1
            else:
                impulses = self._gas[row - 1, : len(now), -1] + gained
        self._samples[row] = moment.time, moment.wall_impulse, moment.hits[1], len(now), breaks
        self._gas[row] = np.nan
        self._gas[row, : len(now)].T[:] = now.counts, now.energies, now.volumes, now.areas, impulses
        self._count += 1

    def _gained(self, moment: Moment, now: Compartments) -> Array | float | None:
        """The impulses since the last sample. None if the compartments are others, or the hits are forgotten."""
        time, impulse, hits, compartments, _breaks = self._samples[self._count - 1].item()
        if compartments != len(now):
            return None
        if not (now.has_obstacles and len(now)):
            return float(moment.wall_impulse - impulse)
        log = self._hits
        serials = np.arange(log.serial_at(time), log.serial_at(np.nextafter(moment.time, np.inf)))
        serials = serials[~log.are_pairs(serials) & log.are_hits(serials)]
        if len(serials) < moment.hits[1] - hits:
            return None
        serials = serials[log.time_of(serials) < moment.time]  # those of this instant go with the next sample
        return now.impulses(log.entries(serials)) if len(serials) else 0.0

    def runs(self, dimensions: int) -> list[GasRun]:
        """One for each place in the order of the compartments."""
        samples, gas = self._samples[: self._count], self._gas[: self._count]
        is_new = np.diff(samples["compartments"], prepend=-1) != 0
        starts = np.maximum.accumulate(np.where(is_new, np.arange(len(samples)), 0))
        return [
            GasRun(dimensions, samples["time"], counts, energies, volumes, areas, impulses, samples["breaks"], starts)
            for counts, energies, volumes, areas, impulses in gas.transpose(1, 2, 0)[: self.most_compartments]
        ]
