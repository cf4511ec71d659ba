"""What is known of accelerations before any are measured: wild ones are rare, and two bodies have much the same."""

import numpy as np

from physics.support.arrays import Array

# How much a body's velocity may change within a fitted range, as a share of the fastest speed: by a pull that is the
# same on both sides, such as gravity, and by one of each side's own, such as friction. Any of these is as likely.
_SHARED_PULL, _OWN_PULL = (each.ravel() for each in np.meshgrid([0, 0.3, 3], [0.02, 0.06, 0.2, 0.6, 2]))
_PULLS = _SHARED_PULL[:, None, None] ** 2 * np.ones((2, 2)) + _OWN_PULL[:, None, None] ** 2 * np.eye(2)
_HALF_PULLS = slice(2, 6, 3)  # the places of the two t² among both sides' six coefficients
_ALIKE = 0.9  # the chance that two bodies' pulls along an axis are of one size


def with_likely_pulls(values: Array, covariances: Array, unit: float, axes: int) -> tuple[Array, Array]:
    """Both sides' six coefficients and their covariances, with a row for each body and axis.

    Where the samples fix the accelerations, nothing changes. A handful of samples gets nearly a straight line.
    This is a Kalman update for each size of pull, weighted by how likely the measured accelerations make that size.
    """
    links, measured = covariances[..., _HALF_PULLS], values[:, None, _HALF_PULLS, None]
    totals = links[:, None, _HALF_PULLS] + _PULLS * (unit / 2) ** 2
    inverses = np.linalg.inv(totals)
    gains = inverses @ measured
    logs = ((measured * gains).sum(axis=(2, 3)) + np.linalg.slogdet(totals)[1]) / -2
    weights = _as_chances(np.exp(logs - logs.max(axis=1, keepdims=True)))
    if len(values) > axes:
        weights = _as_chances(weights * (_ALIKE * np.roll(weights, axes, axis=0) + (1 - _ALIKE) / len(_PULLS)))
    weights = weights[..., None, None]
    gain = (weights * gains).sum(axis=1)
    learnt = (weights * (inverses - gains * gains.swapaxes(2, 3))).sum(axis=1) + gain * gain.swapaxes(1, 2)
    return values - (links @ gain)[..., 0], covariances - links @ learnt @ links.swapaxes(1, 2)


def _as_chances(weights: Array) -> Array:
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))
