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


def find_walls(steps: Steps, corners: Array | None) -> Walls:
    """Also takes out of the kicks what a floor gives to spheres that rest on it."""
    given = corners is not None
    if corners is None:  # if there are walls, they are where the spheres got farthest
        radius = steps.radius[:, None]
        corners = np.stack([
            (np.minimum(steps.x0, steps.x1) - radius).min(axis=0, initial=np.inf),
            (np.maximum(steps.x0, steps.x1) + radius).max(axis=0, initial=-np.inf),
        ])  # fmt: skip
    middle = (steps.x0 + steps.x1) / 2
    distance = (corners.T - middle[:, :, None]) * _OUTWARD
    fall = np.linalg.norm(steps.gravity) * steps.duration**2
    near = distance <= (steps.reach + fall)[:, None, None]

    gravity_step = abs(steps.gravity) * steps.duration[:, None]
    slow = np.maximum(abs(steps.v0), abs(steps.v1)) <= 2 * gravity_step
    steps.kick[slow & (near & (steps.gravity[:, None] * _OUTWARD > 0)).any(axis=2)] = 0.0

    kicked = abs(steps.kick) > steps.speed_noise[:, None]
    pushes = near & kicked[:, :, None] & (steps.kick[:, :, None] * _OUTWARD < 0)
    explains = (pushes.any(axis=2) == kicked).all(axis=1) & kicked.any(axis=1)
    if not given:
        blur = steps.speed_noise[:, None] + gravity_step
        turned = (steps.v1 * np.sign(steps.v0) <= blur) & (abs(steps.v1) <= abs(steps.v0) + blur)
        explains &= (turned | ~kicked).all(axis=1)
        pushes &= explains[:, None, None]
        near &= pushes.any() or bool(steps.gravity.any())
    return Walls(given, corners, near, pushes, explains)
