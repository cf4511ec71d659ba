"""Two bodies that stick off centre go round each other, which no parabola follows. Their distance stays simple."""

import math
from dataclasses import replace

import numpy as np

from physics.measuring.bodies import LEAST_SAMPLES, Body
from physics.measuring.curves import Curves
from physics.measuring.fitting import Fit
from physics.measuring.numerics import TINY, lengths, median
from physics.measuring.tracks import Track
from physics.measuring.windows import Windows

_PLAY = 0.06  # share of their distance by which two stuck bodies may still shake
_LEAST_APPROACH = 4.0  # times that play
_SETTLED = 1 / 8  # share of it within which they touch
_LEAST_TURNED, _MOST_TURNED = 0.4, 1.3  # rad; under this a parabola will do, and beyond this it is no use
_LEAST_STUCK = 8  # samples


def sticking(one: Body, other: Body) -> Fit | None:
    """The hit after which they keep their distance and turn, if there is one."""
    rows = slice(*one.rows(other.track.times[0], other.track.times[-1]))
    times = one.track.times[rows]
    if len(times) < _LEAST_STUCK + LEAST_SAMPLES or len(one.scatter) == 1:
        return None
    gaps = other.track.at(times) - one.track.positions[rows]
    distances = lengths(gaps)
    final = float(median(distances[-_LEAST_STUCK:]))
    play = _PLAY * final + 3 * max(np.hypot(one.scatter, other.scatter))
    if not final or distances[0] < final + _LEAST_APPROACH * play:
        return None
    stuck = int(np.flatnonzero(distances > final + play)[-1]) + 1
    if not LEAST_SAMPLES <= stuck <= len(times) - _LEAST_STUCK or distances[stuck:].min() < final - 2 * play:
        return None
    cosines = gaps @ gaps[stuck] / np.maximum(distances * distances[stuck], TINY)
    if cosines[stuck:].min() > math.cos(_LEAST_TURNED):
        return None

    touch = stuck + int((distances[stuck:] <= median(distances[stuck:]) + _SETTLED * play).argmax())
    followed = int(np.r_[cosines[touch:] < math.cos(_MOST_TURNED), True].argmax())
    edges = np.minimum([stuck - 1, touch + 1, touch + max(followed, _LEAST_STUCK)], len(times) - 1)
    last, first, end = times[edges].tolist()
    start = max(body.free_around(last, last)[0] for body in (one, other))
    # The squared distance of two free bodies is a parabola. So scaled, it has the distance's slope at the hit.
    apart = replace(Body.of(Track("", times, distances[:, None] ** 2 / (2 * final))), may_stop=False)
    return Fit(Curves((one, other), Windows(start, last, first, end)), through_centres=True, apart=apart)
