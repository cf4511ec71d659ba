"""Which spheres slide, how far a body has skidded, and when the skids end."""

import math
import time as clock

import numpy as np

from physics.observables.moments import Moment
from physics.rigid import padded
from physics.support.arrays import Array
from physics.timeline.flights import heights
from physics.timeline.history import History, just_after
from physics.world import World

_TOUCHING = 1e-3  # radii above the floor
_CREEPING = 1e-4  # share of √(g r) under which a glued sphere's slip is only the ticks' error
_CHORDS, _POINTS = 256, 8  # to a parabola: for its length, and for its picture
_MOST_POINTS = 2000
_BUDGET = 0.5  # s of computing


def sliding(moment: Moment) -> Array:
    """For each sphere, whether it rubs along the ground or a flat surface. A glued one counts only on a floor."""
    spheres = moment.spheres
    if moment.slipping is None:
        return np.zeros(len(spheres), bool)
    slides = moment.slipping
    if spheres.glue is not None:
        slides = np.where(spheres.glue > 0, _drags(moment), slides)
    usual = moment.ground.friction if moment.ground else math.inf
    return np.asarray(slides & (np.nan_to_num(spheres.column("frictions"), nan=usual) > 0))


def _creep(gravity: float, radii: Array) -> Array:
    return np.asarray(_CREEPING * np.sqrt(gravity * radii))


def _drags(moment: Moment) -> Array:
    spheres = moment.spheres
    if moment.ground:
        return np.asarray(np.linalg.norm(spheres.velocities, axis=1) > _creep(moment.ground.gravity, spheres.radii))
    if moment.corners is None or not moment.gravity.any():
        return np.zeros(len(spheres), bool)
    arms = np.outer(spheres.radii, padded(moment.gravity[None])[0] / np.linalg.norm(moment.gravity))
    slips = np.linalg.norm(padded(spheres.velocities) + np.cross(spheres.column("spins"), arms), axis=1)
    touches = heights(moment, spheres.positions, spheres.radii) < _TOUCHING * spheres.radii
    return np.asarray(touches & (slips > _creep(math.hypot(*moment.gravity), spheres.radii)))


def next_change(world: World) -> float:
    """The earliest time at which a sphere may leave its parabola, by a contact or by the end of a slide or a roll."""
    return max(float(world.simulation.spheres["until"].min(initial=world.next_contact)), world.time)


def next_corner(world: World) -> float:
    """The same, but without the ticks of heaps and of glued bodies."""
    spheres = world.simulation.spheres
    if not world.is_rough:
        return world.next_contact
    return float(spheres["until"][spheres["heaped"] == 0].min(initial=world.next_contact))


def skids_end(start: World, after: float, longest: float) -> float | None:
    """When nothing slides any more. None if nothing does just `after` a time, or it takes over `longest` (s)."""
    world, deadline = start.copy(), clock.perf_counter() + _BUDGET
    if not (world.advance_to(just_after(after), _BUDGET) and sliding(world.moment()).any()):
        return None
    while (time := just_after(next_change(world))) <= after + longest and clock.perf_counter() < deadline:
        if world.advance_to(time, _BUDGET) and not sliding(world.moment()).any():
            return time
    return None


class Skid:
    """The slide of one sphere's body, from the present of a run that is the skid's own to move."""

    def __init__(self, run: History, sphere: int) -> None:
        self._run, self._sphere = run, sphere
        self.time = run.world.time  # up to which it has been followed
        self.length = 0.0  # m, along the path of the body's centre of mass
        self.has_ended, place, self._velocity = self._state()
        self.path = place[None]

    def _state(self) -> tuple[bool, Array, Array]:
        moment = self._run.world.moment()
        if (row := moment.row(self._sphere)) is None:
            return True, np.zeros(moment.dimensions), np.zeros(moment.dimensions)
        place, velocity = (
            moment.of_bodies(each)[row] for each in (moment.spheres.positions, moment.spheres.velocities)
        )
        return not sliding(moment)[moment.spheres.body_of(row)].any(), place, velocity

    def follow(self, until: float) -> None:
        """One parabola at a time, so that the end is exact."""
        while not self.has_ended and self.time < until:
            change = min(next_change(self._run.world), self._run.first_edit_from(math.nextafter(self.time, math.inf)))
            end = min(just_after(change), until)
            self._run.seek(end)
            self.has_ended, place, velocity = self._state()
            shares, span = np.linspace(0, 1, _CHORDS + 1)[:, None], end - self.time
            curve = self.path[-1] + shares**2 * (place - self.path[-1]) + shares * (1 - shares) * span * self._velocity
            self.length += float(np.linalg.norm(np.diff(curve, axis=0), axis=1).sum())
            earlier = self.path if len(self.path) < _MOST_POINTS else self.path[::2]
            self.path = np.vstack([earlier, curve[:: _CHORDS // _POINTS][1:]])
            self.time, self._velocity = end, velocity
