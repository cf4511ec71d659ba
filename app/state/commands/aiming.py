"""Aiming one sphere at another."""

import math

import numpy as np

from app.state.lab import Lab
from physics.scenes import Surfaces
from physics.support import Array

_LATEST = 10.0  # times the flight to where the target is now; a longer chase is no hit to look at
_FASTER = np.array([1, 1.5, 2, 3, 5, 10, 20])  # times the speed


def velocity_toward(lab: Lab, sphere: int, target: int, speed: float) -> Array:
    """Toward where the target will be: at this speed, or faster if it would be out of reach.

    It allows for the target's velocity, and for gravity on whichever of them is in the air.
    """
    world, gravity = lab.world, lab.moment.gravity
    rows = [world.index_of(sphere), world.index_of(target)]
    surfaces = Surfaces(world.parts.values(), world.box, world.gravity)
    falls = [surfaces.support(world.positions[row], world.radii[row]) is None for row in rows]
    offset, drift = world.positions[rows[1]] - world.positions[rows[0]], world.velocities[rows[1]]
    distance = math.hypot(*offset)
    for tried in speed * _FASTER:
        # In units of that distance and that speed, the meeting is at a time t with |a t² + b t + c| = t.
        a, b, c = (falls[1] - falls[0]) * gravity * distance / (2 * tried**2), drift / tried, offset / distance
        roots = np.roots([a @ a, 2 * a @ b, 2 * a @ c + b @ b - 1, 2 * b @ c, 1])
        if times := [root.real for root in roots if 0 < root.real < _LATEST and abs(root.imag) < 1e-9]:
            return np.asarray(tried * (a * min(times) + b + c / min(times)))
    return np.asarray(speed * offset / distance)
