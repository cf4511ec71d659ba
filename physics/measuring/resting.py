"""Finding where a body comes to rest, since no parabola follows it past that.

A stop by friction has no jump in velocity, and a small stop is hidden by the hit just before it. So neither is a turn.
"""

import math

import numpy as np

from physics.measuring.numerics import lengths, median, quantile
from physics.support.arrays import Array

LEAST_STILL = 5  # samples
_STILL_TIME = 0.4  # the samples at rest, as a share of those in motion, at the least
_STILL_NOISE, _STILL_SHARE = 3.0, 0.04  # it is still within so many times the scatter, or this share of its way
_LEAST_WAY = 3.0  # times that distance
_MOSTLY = 0.75  # the share of the samples at rest that must be still, since a ranger flickers
_USUAL_NOISE = 2.0  # times the scatter; so many samples of a body at rest lie well within this
_OVERSHOOT = 0.35  # share of its way; a body that goes further past its place of rest is swinging


def samples_in_motion(places: Array, scatter: Array) -> int | None:
    """How many come before the body stays where it is, or None if it does not move and then stay."""
    if len(places) <= LEAST_STILL:
        return None
    distances = lengths(places - median(places[-max(LEAST_STILL, len(places) // 4) :]))
    still = max(_STILL_NOISE * math.hypot(*scatter), _STILL_SHARE * distances[0])
    moving = int((distances < still).argmax())
    resting = distances[moving:]
    if not moving or distances[0] < _LEAST_WAY * still or len(resting) < max(LEAST_STILL, _STILL_TIME * moving):
        return None
    stays = quantile(resting, _MOSTLY) < still and resting[: 2 * moving].max() < _OVERSHOOT * distances[0]
    return moving if stays else None


def is_at_rest(places: Array, scatter: Array) -> bool:
    if len(places) < LEAST_STILL:
        return False
    return bool(quantile(lengths(places - median(places)), _MOSTLY) < _USUAL_NOISE * math.hypot(*scatter))


def short_slide(places: Array, scatter: Array) -> tuple[int, int] | None:
    """The last row before a body at rest is set sliding, and the first at which it lies still for good.

    Its velocity is soon taken back, so the push is no lasting turn. Unlike a hand's, it gives the most speed at once.
    """
    if len(places) < 3 * LEAST_STILL:
        return None
    start = median(places[:LEAST_STILL])
    distances, noise = lengths(places - start), math.hypot(*scatter)
    way = float(median(distances[-LEAST_STILL:]))
    if way < _LEAST_WAY * _STILL_NOISE * noise:
        return None
    gone = int((distances > way / 3).argmax())
    last = int(np.r_[0, np.flatnonzero(distances[:gone] < _USUAL_NOISE * noise)][-1])
    moving = samples_in_motion(places[last:], scatter) if is_at_rest(places[: last + 1], scatter) else None
    if moving is None or moving < 2 or 2 * np.count_nonzero(distances[last + 1 : last + moving] < way / 2) > moving:
        return None
    return last, last + moving
