"""Giving two markers their names back, where a tracker has taken each for the other."""

import functools
import itertools
import math
from dataclasses import replace

import numpy as np

from physics.measuring.bodies import Body
from physics.measuring.cleaning import SPIKE
from physics.measuring.numerics import TINY, differences, lengths, shared_rows
from physics.support.arrays import Array

_LEAST_SHARED = 8  # samples
_SUDDEN = 2.0  # times the speed just before a jump, and just after it
_MERGED = 0.02  # share of their travel; markers so near each other may be seen as one
_MOST_MERGED = 0.5  # share of the time; two that are so near for longer are neighbours on one body
_COMPARED = 64  # times at which distances are compared
_RIGID, _LOOSE = 0.1, 0.3  # how much a distance varies on one body at the most, and between two at the least


def _jumps_across(one: Body, other: Body, times: Array, own: Array, others: Array) -> list[float]:
    """The times at which each has jumped to where the other was."""
    gaps, found = others - own, []
    least = SPIKE * math.hypot(*one.scatter, *other.scatter)
    for row in 1 + ((gaps[1:-2] * gaps[2:-1]).sum(axis=1) < -(least**2)).nonzero()[0]:
        around = slice(row - 1, row + 3)
        speeds = [lengths(differences(each[around])) / differences(times[around]) for each in (own, others)]
        if all(jump > _SUDDEN * max(before, after) for before, jump, after in speeds):
            found.append(float(times[row + 1]))
    return found


def _least_play(paths: Array, companions: Array) -> float:
    """How little the distance between any of the paths and a moving companion varies, as a share of it."""
    distances, travels = lengths(paths[:, None] - companions), np.ptp(companions, axis=1).max(axis=1)
    scales = np.maximum(np.minimum(distances.mean(axis=2), travels), TINY)
    return float(np.where(travels > 0, np.ptp(distances, axis=2) / scales, math.inf).min())


def _changes_bodies(paths: Array, pair: list[int], is_later: Array) -> bool:
    """Whether one of a pair keeps its distance from a third marker only if the two are exchanged at the later times."""
    own, companions = paths[pair], np.delete(paths, pair, axis=0)
    exchanged = np.where(is_later[:, None], own[::-1], own)
    return _least_play(exchanged, companions) < _RIGID and _least_play(own, companions) > _LOOSE


def _exchanged(one: Body, other: Body, swaps: list[float], lost: Array) -> Body:
    """The first one's true samples, less those at the lost times."""
    own, others = one.recorded, other.recorded
    is_own = np.searchsorted(swaps, own.times, "right") % 2 == 0
    is_taken = np.searchsorted(swaps, others.times, "right") % 2 == 1
    times = np.concatenate([own.times[is_own], others.times[is_taken]])
    places = np.concatenate([own.positions[is_own], others.positions[is_taken]])
    order = times.argsort()
    order = order[~np.isin(times[order], lost)]
    return Body.of(replace(own, times=times[order], positions=places[order]))


class _Markers:
    """A run's markers, as they are mended two at a time."""

    def __init__(self, markers: list[Body]) -> None:
        self.markers = markers

    @functools.cached_property
    def _paths(self) -> tuple[Array, Array]:
        """A few times, and where each marker is at them."""
        ends = [time for each in self.markers for time in each.track.times[[0, -1]]]
        times = np.linspace(min(ends), max(ends), _COMPARED)
        return times, np.array([each.track.at(times) for each in self.markers])

    def mend(self, first: int, second: int) -> None:
        one, other = self.markers[first], self.markers[second]
        rows, other_rows = shared_rows(one.recorded.times, other.recorded.times)
        if len(rows) < _LEAST_SHARED:
            return
        times, own, others = (
            one.recorded.times[rows],
            one.recorded.positions[rows],
            other.recorded.positions[other_rows],
        )
        swaps, lost = _jumps_across(one, other, times, own, others), times[:0]
        if not swaps and len(self.markers) > 2 and own.shape[1] > 1:
            # Two that touch can part under the wrong names with no jump. Only a third marker shows that.
            distances, (compared, paths) = lengths(others - own), self._paths
            is_merged, nearest = distances < _MERGED * max(one.extent, other.extent), float(times[distances.argmin()])
            if 0 < is_merged.mean() < _MOST_MERGED and _changes_bodies(paths, [first, second], compared >= nearest):
                swaps, lost = [nearest], times[is_merged]
        if swaps:
            self.markers[first] = _exchanged(one, other, swaps, lost)
            self.markers[second] = _exchanged(other, one, swaps, lost)


@functools.lru_cache(maxsize=1)  # each body of a run asks in turn
def unswapped(markers: frozenset[Body]) -> dict[Body, Body]:
    """For each of a run's markers, the one that followed the same spot throughout."""
    given = sorted(markers, key=lambda each: each.track.name)
    mended = _Markers(list(given))
    for first, second in itertools.combinations(range(len(given)), 2):
        mended.mend(first, second)
    return dict(zip(given, mended.markers, strict=True))
