"""Which way each sphere faces. The engine keeps only spins, so this adds them up."""

import bisect
from dataclasses import dataclass
from operator import attrgetter

import numpy as np

from physics.observables.moments import Moment
from physics.support.arrays import Array

MOST_TURNED = 60  # spheres; in a larger crowd none is followed
_MOST_SAMPLES = 3000
_TIME = attrgetter("time")


def shows_spin(moment: Moment) -> Array:
    """For each sphere, whether it spins by itself, or friction may make it."""
    spheres = moment.spheres
    if len(spheres) > MOST_TURNED or (moment.slipping is None and spheres.spins is None):
        return np.zeros(len(spheres), bool)
    spinning = np.asarray(spheres.lone_spins.any(axis=1))
    return spinning if moment.slipping is None else spinning | spheres.can_roll


def _rotations(turns: Array) -> Array:
    """Rodrigues's matrices, for rows of axis times angle."""
    angles = np.linalg.norm(turns, axis=1)[:, None, None] / np.pi
    crossing = np.cross(np.eye(3), turns[:, None])
    return np.asarray(np.eye(3) + np.sinc(angles) * crossing + np.sinc(angles / 2) ** 2 / 2 * crossing @ crossing)


@dataclass(frozen=True, eq=False)
class Facing:
    """Of the spheres that show their spin, or have done so."""

    time: float
    ids: Array
    spins: Array  # rad/s
    rotations: Array  # matrices, from how each lay at first


class Orientations:
    """Between two samples, a spin is taken to change steadily."""

    def __init__(self) -> None:
        self._samples: list[Facing] = []
        self._latest: Facing | None = None  # that was asked for

    def cut(self, time: float) -> None:
        """Forget what came after a time."""
        del self._samples[bisect.bisect_right(self._samples, time, key=_TIME) :]
        if self._latest and self._latest.time > time:
            self._latest = None

    def add(self, moment: Moment) -> None:
        if (facing := self.at(moment)) is None:
            return
        if self._samples and self._samples[-1].time == moment.time:
            self._samples.pop()
        if len(self._samples) == _MOST_SAMPLES:  # thin out the older half
            del self._samples[1 : _MOST_SAMPLES // 2 : 2]
        self._samples.append(facing)

    def at(self, moment: Moment) -> Facing | None:
        """None if no sphere shows its spin. A hit or an edit at this very time turns nothing."""
        if len(moment.ids) > MOST_TURNED:
            return None
        place, shown = bisect.bisect_right(self._samples, moment.time, key=_TIME), shows_spin(moment)
        before = self._samples[place - 1] if place else None
        if self._latest and self._latest.time == moment.time:
            before = self._latest
        if before:
            shown = shown | np.isin(moment.ids, before.ids)
        if not shown.any():
            return None
        ids, spins = moment.ids[shown], moment.spheres.column("spins")[shown]
        rotations = np.tile(np.eye(3), (len(ids), 1, 1))
        if before:
            _ids, new, old = np.intersect1d(ids, before.ids, assume_unique=True, return_indices=True)
            turns = (before.spins[old] + spins[new]) / 2 * (moment.time - before.time)
            rotations[new] = _rotations(turns) @ before.rotations[old]
        self._latest = Facing(moment.time, ids, spins, rotations)
        return self._latest
