"""The spheres at one time, with the totals and frames of reference that follow from them."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from physics import Spheres
from physics.kernel.state import Array


@dataclass(frozen=True, eq=False)
class Frame:
    """Where a frame of reference is, and how it moves, in the lab."""

    origin: Array
    velocity: Array


@dataclass(frozen=True, eq=False)
class Moment:
    time: float
    ids: Array
    spheres: Spheres
    corners: Array | None  # of the box: lowest and highest
    gravity: Array
    lost: float  # J taken so far by hits and lasting contact
    hits: tuple[int, int]  # so far: of spheres, and of walls

    @property
    def dimensions(self) -> int:
        return int(self.spheres.positions.shape[1])

    def row(self, sphere: object) -> int | None:
        """Where an id is in the arrays, if that sphere exists now."""
        if not isinstance(sphere, int):
            return None
        row = int(np.searchsorted(self.ids, sphere))
        return row if row < len(self.ids) and self.ids[row] == sphere else None

    @cached_property
    def mass(self) -> float:
        return float(self.spheres.masses.sum())

    @cached_property
    def centre(self) -> Frame:
        def mean(vectors: Array) -> Array:
            return np.array([np.einsum("i,i", self.spheres.masses, v) for v in vectors.T]) / (self.mass or 1)

        return Frame(mean(self.spheres.positions), mean(self.spheres.velocities))

    @cached_property
    def kinetic_energy(self) -> float:
        masses, velocities = self.spheres.masses, self.spheres.velocities
        return float(sum(np.einsum("i,i", masses * part, part) for part in velocities.T)) / 2

    def frame(self, choice: str | int) -> Frame:
        if choice == "centre":
            return self.centre
        if (row := self.row(choice)) is not None:
            return Frame(self.spheres.positions[row], self.spheres.velocities[row])
        return Frame(np.zeros(self.dimensions), np.zeros(self.dimensions))

    def momentum_in(self, frame: Frame) -> Array:
        return self.mass * (self.centre.velocity - frame.velocity)

    def kinetic_energy_in(self, frame: Frame) -> float:
        shift = frame.velocity @ (frame.velocity / 2 - self.centre.velocity)
        return max(0.0, self.kinetic_energy + self.mass * float(shift))

    @property
    def potential_energy(self) -> float:
        """Measured from the side of the box that things fall to, or else from the origin."""
        floor = 0.0 if self.corners is None else (self.corners * self.gravity).max(axis=0).sum()
        return self.mass * float(floor - self.gravity @ self.centre.origin)

    def bounds(self) -> Array:
        """The lowest and highest corner of what there is to look at."""
        if self.corners is not None:
            return self.corners
        positions, radii = self.spheres.positions, self.spheres.radii[:, None]
        if not len(positions):
            return np.outer([-2.0, 2.0], np.ones(self.dimensions))
        low, high = (positions - radii).min(axis=0), (positions + radii).max(axis=0)
        margin = max(0.55 * (high - low).max(), 6 * radii.min())
        return np.stack([low - margin, high + margin])


@dataclass(frozen=True)
class Scales:
    """A scene's usual sizes, which set the lengths of arrows and the digits shown."""

    length: float
    speed: float
    momentum: float  # of one sphere
    total_momentum: float
    energy: float  # of all

    @classmethod
    def of(cls, moment: Moment) -> "Scales":
        spheres = moment.spheres
        length = float(np.ptp(moment.bounds(), axis=0).max())
        speeds = np.sqrt((spheres.velocities**2).sum(axis=1))
        falling = math.sqrt(math.hypot(*moment.gravity) * length)
        speed = max(float(speeds.max(initial=0)), falling) or min(max(length / 4, 1e-9), 1e4)
        mass = float(spheres.masses.max(initial=0)) or 1.0
        momentum = max(float((spheres.masses * speeds).max(initial=0)), mass * falling) or mass * speed
        total = momentum * math.sqrt(len(spheres) or 1)
        return cls(length, speed, momentum, total, max(moment.kinetic_energy, momentum * speed / 2))

    @property
    def time_unit(self) -> float:
        """Simulated seconds to a real one at 1×.

        It is 1 except for protons, planets and the like.
        """
        crossing = self.length / self.speed
        return 1.0 if 1e-3 <= crossing <= 1e3 else 10.0 ** round(math.log10(crossing / 4))
