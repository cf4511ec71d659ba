"""How high a sphere is above the floor, and how high each of its flights has gone."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from physics.observables.moments import Moment, Series, in_flight, potential_per_mass
from physics.records import Collision
from physics.support.arrays import Array
from physics.timeline.history import just_after

_STIRRING = 1e-3  # share of the greatest vertical speed under which a top is only rounding


def heights(moment: Moment, positions: Array, radii: Array) -> Array:
    """Of the lowest point of each sphere (m), against gravity. In open space, of its centre above the origin."""
    pull = np.linalg.norm(moment.gravity)
    if moment.corners is None:
        return np.asarray(potential_per_mass(positions, moment.gravity, None) / pull)
    resting = radii * abs(moment.gravity).sum()  # where the centre is when it lies on the floor
    return np.asarray((potential_per_mass(positions, moment.gravity, moment.corners) - resting) / pull)


@dataclass(frozen=True, eq=False)
class Peak:
    position: Array  # m
    height: float  # m


def peaks(moment: Moment, sphere: int, contacts: list[Collision], edited: Callable[[float, float], bool]) -> list[Peak]:
    """The tops that it has reached between its contacts, which are given in order, and since the last.

    A flight is left out if the world was `edited` between its start and its top.
    """
    found, gravity = [], moment.gravity
    for hit, end in zip(contacts, [*(each.time for each in contacts[1:]), moment.time], strict=False):
        first = hit.first == sphere
        start, velocity, radius = (hit.x1, hit.v1_after, hit.r1) if first else (hit.x2, hit.v2_after, hit.r2)
        rising = -(gravity @ velocity) / (gravity @ gravity)
        free = hit.kind != "lasting" and not hit.has_glue and not edited(just_after(hit.time), hit.time + rising)
        if free and 0 < rising <= end - hit.time:
            top = in_flight(np.array(start), np.array(velocity), gravity, rising)[0]
            found.append(Peak(top, float(heights(moment, top, np.array(radius)))))
    return found


def swing_peaks(moment: Moment, times: Array, series: Series | None, radius: float) -> list[Peak]:
    """The tops of a path that is no parabola, from samples. Between two, the velocity is taken to change steadily."""
    if series is None:
        return []
    rising, found = -(series.velocities @ moment.gravity), []
    for index in np.flatnonzero((rising[:-1] > 0) & (rising[1:] <= 0)).tolist():
        share, velocities = rising[index] / (rising[index] - rising[index + 1]), series.velocities[index : index + 2]
        way = (velocities[0] + share / 2 * (velocities[1] - velocities[0])) * share * (times[index + 1] - times[index])
        top = series.positions[index] + way
        if rising[: index + 1].max() > _STIRRING * np.abs(rising).max():
            found.append(Peak(top, float(heights(moment, top, np.array(radius)))))
    return found
