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
    """The same curves, each with t counted from its own time."""
    (place, velocity, half_pull), time = parabolas.swapaxes(0, 1), times[:, None]
    return np.stack([place + (velocity + half_pull * time) * time, velocity + 2 * half_pull * time, half_pull], axis=1)


def crossing(gaps: Array, across: Array | None = None) -> tuple[Array, Array]:
    """The time near 0 at which each is zero along a direction, and that direction, which is its slope unless given."""
    place, velocity, half_pull = gaps.swapaxes(0, 1)
    time = np.zeros((len(gaps), 1))
    for _step in range(_NEWTON_STEPS):
        gained = half_pull * time
        apart, kick = place + (velocity + gained) * time, velocity + 2 * gained
        normal = kick if across is None else np.broadcast_to(across, kick.shape)
        time = time - ((apart * normal).sum(axis=1) / (kick * normal).sum(axis=1))[:, None]
    return time[:, 0], normal
