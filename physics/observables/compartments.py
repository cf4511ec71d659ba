"""The closed compartments that hold spheres at one moment."""

import math
from functools import cached_property, lru_cache

import numpy as np

from physics.kernel.state import STRING
from physics.observables.floor_plan import FloorPlan, TrackPlan
from physics.observables.moments import Moment
from physics.observables.regions import OUTSIDE
from physics.parts import Barrier, Part, Peg
from physics.support.arrays import Array

NOWHERE = -1  # in place of a compartment, for a sphere in the open


class Compartments:
    """Each array has one value for each compartment. They are in order from left to right, and then from the top."""

    def __init__(self, moment: Moment) -> None:
        self._moment, self._chamber = moment, moment.chamber
        self._obstacles = tuple(part for part in moment.parts.values() if type(part) in (Barrier, Peg))
        self._plan: FloorPlan | TrackPlan | None = None
        self._last_middle = math.inf  # m; the x half way from the last obstacle to the piston
        self.counts: Array = np.zeros(0, int)
        self.volumes = self.areas = self.energies = np.zeros(0)  # kinetic, but for the spin of lone spheres
        if not len(moment.ids) or (self._chamber is None and (moment.dimensions == 3 or not self._obstacles)):
            return
        if self._obstacles:
            self._divide()
        elif self._chamber is not None:
            self.volumes, self.areas = np.array(_volume_and_area(self._chamber))[:, None]
            self.counts, self.energies = np.array([len(moment.ids)]), self._energy_of_all()

    def __len__(self) -> int:
        return len(self.volumes)

    @property
    def has_obstacles(self) -> bool:
        return bool(self._obstacles)

    def _divide(self) -> None:
        moment, corners, radii = self._moment, self._chamber, self._moment.spheres.radii
        least, mean = float(radii.min()), float(radii.mean())
        # While the piston is clear of every obstacle, the whole box's plan serves for all its positions.
        swept, spot = np.zeros(2), np.zeros((1, moment.dimensions))  # its volume and area, and a point in it
        if corners is not None and moment.corners is not None and corners[1, 0] < moment.corners[1, 0]:
            edge = max(corners[0, 0], *(part.span[1] for part in self._obstacles))
            if edge + 2 * mean < corners[1, 0]:
                swept = np.subtract(_volume_and_area(moment.corners), _volume_and_area(corners))
                spot[0, 0] = self._last_middle = (edge + corners[1, 0]) / 2
                corners = moment.corners
        box = None if corners is None else tuple(map(tuple, corners.tolist()))
        self._plan = plan = _plan_of(self._obstacles, box, moment.dimensions, least, mean)
        volumes, areas = sizes = np.array([plan.volumes, plan.areas])
        if swept.any():
            sizes[:, plan.at(spot)[0]] -= swept

        self._is_whole = corners is not None and len(volumes) == 2  # the outside and one space
        self._spaces = np.ones(len(radii), int) if self._is_whole else plan.at(moment.spheres.positions)
        counts = np.bincount(self._spaces, minlength=len(volumes))
        counts[OUTSIDE] = 0
        self._held = plan.order[counts[plan.order] > 0]
        self._numbers = np.full(len(volumes), NOWHERE)
        self._numbers[self._held] = range(len(self._held))
        self.volumes, self.areas, self.counts = volumes[self._held], areas[self._held], counts[self._held]
        self.energies = self._energies()

    def _energy_of_all(self) -> Array:
        return np.array([self._moment.kinetic_energy - self._moment.spheres.lone_spin_energy])

    def _energies(self) -> Array:
        moment, spheres = self._moment, self._moment.spheres
        if self.counts.tolist() == [len(spheres)]:
            return self._energy_of_all()
        each = spheres.masses * sum(part * part for part in spheres.velocities.T) / 2
        energies: Array = np.bincount(self._spaces, each, len(self._numbers))[self._held]
        if moment.turns:
            gases = (spheres[np.flatnonzero(self._spaces == space)] for space in self._held)
            energies += [gas.own_spin[0] - gas.lone_spin_energy for gas in gases]
        return np.asarray(energies)

    @cached_property
    def of_spheres(self) -> Array:
        """The compartment of each sphere."""
        if self._plan is None:
            return np.full(len(self._moment.ids), 0 if len(self) else NOWHERE)
        return np.asarray(self._numbers[self._spaces])

    @property
    def middles(self) -> Array:
        """A point well inside each."""
        chamber, size = self._chamber, self._moment.dimensions
        if self._plan is None:
            return np.zeros((0, size)) if chamber is None else chamber.mean(axis=0)[None][: len(self)]
        middles = np.reshape([self._plan.middle(space) for space in self._held], (-1, size))
        middles[:, 0] = np.minimum(middles[:, 0], self._last_middle)
        return middles

    def impulses(self, hits: Array) -> Array:
        """What each has borne (N·s), from the log's entries of recent hits on fixed things."""
        hits = hits[hits["second_kind"] != STRING]
        if self._plan is None or self._is_whole:
            return np.full(len(self), hits["impulse"].sum())
        places = hits["x1"][:, : self._moment.dimensions].copy()
        if self._chamber is not None:  # the piston may since have passed the place
            places[:, 0] = np.minimum(places[:, 0], self._chamber[1, 0] - hits["r1"])
        return np.asarray(np.bincount(self._plan.at(places), hits["impulse"], len(self._numbers))[self._held])


@lru_cache(8)
def _plan_of(
    obstacles: tuple[Part, ...], box: tuple[tuple[float, ...], ...] | None, size: int, least: float, mean: float
) -> FloorPlan | TrackPlan:
    corners = None if box is None else np.array(box)
    return TrackPlan(obstacles, corners) if size == 1 else FloorPlan(obstacles, corners, least, mean)


def _volume_and_area(corners: Array) -> tuple[float, float]:
    sides = (corners[1] - corners[0]).tolist()
    faces = (math.prod(sides[:axis] + sides[axis + 1 :]) for axis in range(len(sides)))
    return math.prod(sides), 2.0 * sum(faces)
