"""Which walls each step was near, for a box that was given or that the recording suggests."""

from dataclasses import dataclass

import numpy as np

from physics.checking.steps import Steps
from physics.kernel.state import Array

_OUTWARD = np.array([-1.0, 1.0])


@dataclass(eq=False)
class Walls:
    given: bool
    corners: Array  # (2, dimensions): lowest and highest
    near: Array  # (steps, dimensions, 2 sides)
    pushes: Array  # like `near`: the kick leads away from this wall
    explains: Array  # (steps,): every part of the kick leads away from a near wall


def find_walls(steps: Steps, corners: Array | None, alone: Array) -> Walls:
    """Also takes out of the kicks what a floor gives to spheres that rest on it.

    `alone` marks the steps that touch no other sphere.
    """
    given, margin = corners is not None, np.linalg.norm(steps.gravity) * steps.duration**2
    outermost = np.stack([np.minimum(steps.x0, steps.x1), np.maximum(steps.x0, steps.x1)], axis=2)
    outermost += steps.radius[:, None, None] * _OUTWARD
    bounces = np.zeros(outermost.shape, bool)
    if corners is None:
        bounces = _apparent_bounces(steps, outermost, alone)
        corners = _apparent_corners(outermost, bounces)
        # A stepped engine turns its spheres anywhere within a step's travel of the wall.
        margin += steps.travel[bounces.any(axis=(1, 2))].max(initial=0)
    distance = (corners.T - (steps.x0 + steps.x1)[:, :, None] / 2) * _OUTWARD
    near = (distance <= (steps.reach + margin)[:, None, None]) | bounces

    slow = np.maximum(abs(steps.v0), abs(steps.v1)) <= 2 * _gravity_step(steps)
    steps.kick[slow & (near & (steps.gravity[:, None] * _OUTWARD > 0)).any(axis=2)] = 0.0

    pushes = _pushed_inward(steps) & (near if given else bounces)
    kicked = abs(steps.kick) > steps.speed_noise[:, None]
    explains = (pushes.any(axis=2) == kicked).all(axis=1) & kicked.any(axis=1)
    near &= given or bounces.any() or bool(steps.gravity.any())
    return Walls(given, corners, near, pushes, explains)


def _gravity_step(steps: Steps) -> Array:
    return abs(steps.gravity) * steps.duration[:, None]


def _pushed_inward(steps: Steps) -> Array:
    return steps.kick[:, :, None] * _OUTWARD < -steps.speed_noise[:, None, None]


def _apparent_bounces(steps: Steps, outermost: Array, alone: Array) -> Array:
    """Steps on the outskirts in which a sphere turns inward along axes, and gains no speed."""
    if not len(outermost):
        return np.zeros(outermost.shape, bool)
    outward = outermost * _OUTWARD
    outskirts = outward + steps.reach[:, None, None] - steps.radius[:, None, None] >= np.quantile(outward, 0.9, axis=0)
    blur = steps.speed_noise[:, None] + 2 * _gravity_step(steps)
    turned = (steps.v1 * np.sign(steps.v0) <= blur) & (abs(steps.v1) <= abs(steps.v0) + blur)
    pushed = _pushed_inward(steps)
    bounces = pushed & outskirts & turned[:, :, None]
    whole = (bounces == pushed).all(axis=(1, 2))  # nothing else about the velocity changed
    return bounces & (whole & alone)[:, None, None]


def _apparent_corners(outermost: Array, bounces: Array) -> Array:
    """Where the bounces happened, or on a side with none, as far as any sphere got."""
    corners = (outermost * _OUTWARD).max(axis=0, initial=-np.inf) * _OUTWARD
    for axis, side in np.argwhere(bounces.any(axis=0)):
        corners[axis, side] = np.median(outermost[bounces[:, axis, side], axis, side])
    return corners.T
