"""Parabolas by trial, power and axis. The first trial is the best, and each other is nudged in one way."""

import numpy as np

from physics.support.arrays import Array

NUDGE = 0.05  # standard errors by which a trial is moved, to see what depends on it
_NEWTON_STEPS = 3


def error_of(trials: Array) -> Array:
    """One standard error of any quantity, from its value in each trial."""
    off = trials - trials[0]
    return np.sqrt(np.add.reduce(off * off)) / NUDGE


def counted_from(parabolas: Array, times: Array) -> Array:
    """The same curves, with t counted from a time for each trial. Bodies and sides may lie between trial and power."""
    (place, velocity, half_pull), time = np.moveaxis(parabolas, -2, 0), times.reshape(-1, *[1] * (parabolas.ndim - 2))
    return np.stack([place + (velocity + half_pull * time) * time, velocity + 2 * half_pull * time, half_pull], axis=-2)


def crossing(trials: Array, across: Array | None = None) -> tuple[Array, Array]:
    """When the two sides of a hit cross, which is the middle of the impulse, and the direction of the hit.

    The coefficients are by trial, body, side, power and axis. The direction is that of the impulse, unless it is given.
    """
    changes = trials[:, :, 1] - trials[:, :, 0]
    jump = changes[:, 1] - changes[:, 0] if changes.shape[1] == 2 else -changes[:, 0]
    place, velocity, half_pull = jump.swapaxes(0, 1)
    time = np.zeros((len(jump), 1))
    for _step in range(_NEWTON_STEPS):
        gained = half_pull * time
        apart, kick = place + (velocity + gained) * time, velocity + 2 * gained
        normal = kick if across is None else np.broadcast_to(across, kick.shape)
        time = time - ((apart * normal).sum(axis=1) / (kick * normal).sum(axis=1))[:, None]
    return time[:, 0], normal
