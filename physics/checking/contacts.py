"""Contacts between samples, measured many at a time, and set beside the exact law."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from physics.checking.report import Doubt, Fault, Finding
from physics.checking.steps import Steps, dot, ratio, size
from physics.kernel.law import rebound_in_python
from physics.kernel.state import Array
from physics.records import WALLS, Collision


def unit(vectors: Array) -> Array:
    return ratio(vectors, size(vectors)[:, None])


def angle(a: Array, b: Array) -> Array:
    a, b = unit(a), unit(b)
    return 2 * np.arctan2(size(a - b), size(a + b))


@dataclass(eq=False)
class Contacts:
    """The bodies at the moment of contact. Arrays of two bodies have that as their first axis."""

    spheres: Array  # (2, n); the second is -1 - wall for a wall
    time: Array
    masses: Array
    radii: Array
    places: Array
    before: Array  # velocities
    after: Array
    normal: Array

    @classmethod
    def of_pairs(cls, steps: Steps, first: Array, second: Array) -> "Contacts":
        """Contact is when the paths first touch, or else where they are nearest."""
        rows = np.stack([first, second])
        offset, drift = steps.x0[second] - steps.x0[first], steps.v0[second] - steps.v0[first]
        approach, speed_squared = dot(offset, drift), dot(drift, drift)
        clearance = dot(offset, offset) - steps.radius[rows].sum(axis=0) ** 2
        root = np.sqrt(np.maximum(approach**2 - speed_squared * clearance, 0))
        wait = ratio(-approach - root, speed_squared)
        # A stepped engine may act on an overlap that began in the interval before.
        duration = steps.duration[first]
        wait = np.where(approach < 0, np.clip(wait, -duration, duration), 0.0)
        places, before, after = _at(steps, rows, wait)
        normal = unit(places[1] - places[0])
        time = steps.start[first] + wait
        return cls(steps.sphere[rows], time, steps.mass[rows], steps.radius[rows], places, before, after, normal)

    @classmethod
    def of_walls(cls, steps: Steps, rows: Array, walls: Array, corners: Array) -> "Contacts":
        axis, side = walls >> 1, walls & 1
        normal = np.eye(steps.x0.shape[1])[axis] * (2 * side - 1)[:, None] + 0.0
        gap = (2 * side - 1) * corners[side, axis] - steps.radius[rows] - dot(steps.x0[rows], normal)
        speed, pull = dot(steps.v0[rows], normal), normal @ steps.gravity
        wait = ratio(2 * gap, speed + np.sqrt(np.maximum(speed**2 + 2 * pull * gap, 0)))
        wait = np.clip(wait, -steps.duration[rows], steps.duration[rows])
        place, before, after = _at(steps, rows, wait)
        radius = steps.radius[rows]
        # In a corner each wall answers for its own part of the change.
        after = before + normal * dot(after - before, normal)[:, None]
        return cls(
            np.stack([steps.sphere[rows], -1 - walls]),
            steps.start[rows] + wait,
            np.stack([steps.mass[rows], np.full(len(rows), math.inf)]),
            np.stack([radius, 0 * radius]),
            np.stack([place, place + normal * radius[:, None]]),
            np.stack([before, 0 * before]),
            np.stack([after, 0 * after]),
            normal,
        )

    @property
    def _movable(self) -> Array:
        return np.where(self.masses == math.inf, 0.0, self.masses)

    @property
    def momentum_change(self) -> Array:
        return (self._movable[..., None] * (self.after - self.before)).sum(axis=0)

    @property
    def energy_change(self) -> Array:
        return (self._movable * (self.after**2 - self.before**2).sum(axis=2)).sum(axis=0) / 2

    @property
    def push(self) -> Array:
        """The change of relative velocity. By the law it lies along the normal."""
        return (self.after[1] - self.after[0]) - (self.before[1] - self.before[0])

    @property
    def closing(self) -> Array:
        """The closing speed along the push, which holds however late an engine saw the contact."""
        return dot(self.before[0] - self.before[1], unit(self.push))

    @property
    def measured_e(self) -> Array:
        return ratio(size(self.push), self.closing) - 1

    def findings(self, e: float, faults: dict[Fault, Array], doubts: list[Doubt | None]) -> list[Finding]:
        along = [dot(velocity, self.normal) for velocity in self.before]
        hit, unchanged = rebound_in_python(*self.masses, *along, e), (along[0], along[1], 0.0, 0.0)
        law = [np.where(along[0] > along[1], hit[part], unchanged[part]) for part in range(4)]
        exact = [self.before[k] + (law[k] - along[k])[:, None] * self.normal for k in (0, 1)]
        columns = (
            *self.masses, *self.places, *self.before, np.full(len(self.time), e), self.normal,
            *along, *law[:2], *exact, *law[2:],
        )  # fmt: skip
        rest = (self.time, *self.spheres, *self.radii, *self.after, self.closing > 0, self.measured_e)
        rest += (self.momentum_change, self.energy_change)
        found = []
        for index, (working, other) in enumerate(zip(_rows(columns), _rows(rest), strict=True)):
            time, first, second, r1, r2, after1, after2, rebounded, measured, momentum, energy = other
            partner, wall = (second + 1, None) if second >= 0 else (None, WALLS[-1 - second])
            collision = Collision(*working, time, "hit", first + 1, partner, wall, r1, r2, 1)  # type: ignore[call-arg]
            found.append(
                Finding(
                    time,
                    (first + 1, second + 1) if second >= 0 else (first + 1,),
                    tuple(fault for fault, holds in faults.items() if holds[index]),
                    doubts[index],
                    collision,
                    (after1, after2),
                    measured if rebounded else None,
                    momentum,
                    energy,
                )
            )
        return found


def _rows(columns: tuple[Array, ...]) -> "zip[tuple[Any, ...]]":
    plain = (map(tuple, c.tolist()) if c.ndim == 2 else c.tolist() for c in columns)
    return zip(*plain, strict=True)


def _at(steps: Steps, rows: Array, wait: Array) -> tuple[Array, Array, Array]:
    """Position, and velocity before and after the kick, so long after the steps began."""
    wait = wait[:, None]
    before = steps.v0[rows] + steps.gravity * wait
    return steps.x0[rows] + (steps.v0[rows] + before) * wait / 2, before, before + steps.kick[rows]
