"""Samples of the run so far, for trails and graphs."""

from dataclasses import dataclass

import numpy as np

from physics.observables import Moment, Series, total_energies_seen_from
from physics.support import Array
from physics.timeline import GasLog, HitLog, Orientations, sliding

MOST_FOLLOWED = 24  # in a larger crowd, only a few spheres are followed
_MOST_SAMPLES = 6000
_STATE = np.dtype([("position", "f8", 3), ("velocity", "f8", 3), ("mass", "f8"), ("spin", "f8", 3), ("slides", "f8")])
_SAMPLE = np.dtype([("time", "f8"), ("kinetic", "f8"), ("centre", _STATE), ("spheres", _STATE, MOST_FOLLOWED)])


@dataclass(frozen=True, eq=False)
class Excerpt:
    times: Array
    spheres: dict[int, Series]  # NaN where one was not followed
    centre: Series
    kinetic: Array  # of all spheres
    sliding: dict[int, Array]  # by id, whether it slid at each time


class Trace:
    def __init__(self, hits: HitLog) -> None:
        self.gas, self.orientations = GasLog(hits), Orientations()
        self._samples = np.empty(_MOST_SAMPLES, _SAMPLE)
        self._count = 0
        self._slots: dict[int, int] = {}

    @property
    def latest(self) -> float:
        return float(self._samples["time"][self._count - 1]) if self._count else -np.inf

    def cut(self, time: float) -> None:
        """Forget what came after a time."""
        self._count = int(np.searchsorted(self._samples["time"][: self._count], time, "right"))
        self.gas.cut(time)
        self.orientations.cut(time)

    def follow(self, spheres: list[int]) -> None:
        for sphere in spheres[:MOST_FOLLOWED]:
            if sphere not in self._slots:
                slot = len(self._slots)
                if slot == MOST_FOLLOWED:
                    slot = self._slots.pop(next(old for old in self._slots if old not in spheres))
                self._slots[sphere] = slot
                for name in ("position", "velocity", "spin"):
                    self._samples["spheres"][name][: self._count, slot] = np.nan

    def add(self, moment: Moment) -> None:
        """A second sample at one time replaces the first."""
        if moment.time == self.latest:
            self._count -= 1
        if self._count == _MOST_SAMPLES:  # thin out the older half
            half = _MOST_SAMPLES // 2
            kept = np.concatenate([self._samples[:half:2], self._samples[half:]])
            self._samples[: len(kept)], self._count = kept, len(kept)
        self._samples[self._count : self._count + 1].view("f8")[:] = np.nan
        sample, size = self._samples[self._count], moment.dimensions
        sample["time"], sample["kinetic"] = moment.time, moment.kinetic_energy
        centre, followed = sample["centre"], sample["spheres"]
        centre["position"][:size], centre["velocity"][:size] = (moment.centre.origin, moment.centre.velocity)
        centre["mass"] = moment.mass
        present = [(slot, row) for s, slot in self._slots.items() if (row := moment.row(s)) is not None]
        if present:
            slots, rows = map(list, zip(*present, strict=True))
            followed["position"][slots, :size] = moment.spheres.positions[rows]
            followed["velocity"][slots, :size] = moment.spheres.velocities[rows]
            followed["mass"][slots] = moment.spheres.masses[rows]
            followed["spin"][slots] = 0.0 if moment.spheres.spins is None else moment.spheres.spins[rows]
            if moment.slipping is not None:
                followed["slides"][slots] = sliding(moment)[rows]
        self._count += 1
        self.gas.add(moment)
        self.orientations.add(moment)

    def excerpt(self, start: float, end: float, spheres: list[int], frame: str | int, dimensions: int) -> Excerpt:
        times = self._samples["time"][: self._count]
        rows = self._samples[max(0, np.searchsorted(times, start) - 1) : np.searchsorted(times, end, "right")]

        def series(states: Array) -> Series:
            motion = states["position"][:, :dimensions], states["velocity"][:, :dimensions]
            return Series(*motion, states["mass"], states["spin"])

        centre, carrier = series(rows["centre"]), None
        if frame == "centre" or frame in self._slots:
            carrier = centre if isinstance(frame, str) else series(rows["spheres"][:, self._slots[frame]])
        followed = {
            s: series(rows["spheres"][:, self._slots[s]]).seen_from(carrier) for s in spheres if s in self._slots
        }
        kinetic = total_energies_seen_from(rows["kinetic"], centre, carrier)
        slides = {s: rows["spheres"]["slides"][:, self._slots[s]] == 1 for s in followed}
        return Excerpt(rows["time"], followed, centre.seen_from(carrier), kinetic, slides)
