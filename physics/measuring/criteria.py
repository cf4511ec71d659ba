"""What a fit must show to be a hit between two bodies, a burst, or the rebound of one alone."""

import math

import numpy as np

from physics.measuring.bodies import LEAST_SAMPLES, Body
from physics.measuring.fitting import Estimate, Fit
from physics.measuring.numerics import lengths, median, quantile
from physics.measuring.resting import is_at_rest

CLEAR = 3.5  # standard errors
_MOST_MASS_RATIO = 200.0  # a heavier body changes e by under 1%, and is as good as fixed
_LEAST_CLOSING = 0.15  # share of the change in relative velocity; with less, it is a burst
_MOST_OVERRUN = 0.25  # how far e may lie under zero
MOST_ERROR = 0.25  # of e; a larger one measures nothing
_MOST_APART = 0.25  # share of the bodies' travel by which they may be farther apart at a hit than they usually get
_NEAREST = 0.1  # the quantile of their distances that is as near as they usually get
_MOST_COMPARED = 200  # samples
_LEAST_FLIGHT = 2.0  # how many times longer than a turn a free flight is

_LEAST_REBOUND, _MOST_REBOUND = 0.02, 1.2  # the e under which one body alone was stopped, and over which it was pushed
_MOST_REBOUND_ERROR = 0.1
_LEAST_APPROACH = 0.02  # share of a run's travel that a body covers in the range before it rebounds
_UNSEEN = 8  # steps by which the gap at a rebound may be longer than a range
_NUDGE = 0.005  # share of a body's approach by which another that lay still is moved, if that is what it met
_SHARED_KICK = 0.1  # share of a body's change of velocity; another that gains as much may be what it met


def is_clear(estimate: Estimate, least: float = CLEAR) -> bool:
    return bool((abs(estimate.value) > least * estimate.error).all())


def alignment(fit: Fit, clear: float = CLEAR) -> float:
    """The cosine between the two bodies' changes of velocity, or NaN unless both clearly turn."""
    changes = fit["changes"].value
    sizes, errors = lengths(changes), lengths(fit["changes"].error * changes)
    if (sizes**2 > clear * errors).all() and max(sizes) < _MOST_MASS_RATIO * min(sizes):
        return float(changes[0] @ changes[1] / sizes[0] / sizes[1])
    return math.nan


def _closing_share(fit: Fit) -> float:
    return float(fit["closing"].value / abs(fit["turned"].value).sum())


def were_closing(fit: Fit) -> bool:
    e, error = fit["restitution"]
    closes = is_clear(fit["closing"]) and _closing_share(fit) > _LEAST_CLOSING
    return bool(closes and e > -_MOST_OVERRUN - 2 * error and error < MOST_ERROR)


def has_stuck(fit: Fit) -> bool:
    """Two that only pass each other also keep their distance for a while, but they do not turn each other."""
    e, error = fit["restitution"]
    is_dead = fit["closing"].value > 0 and abs(e) < _MOST_OVERRUN and error < MOST_ERROR
    return bool(is_dead and alignment(fit, clear=0) < 0)


def is_a_burst(fit: Fit) -> bool:
    return abs(_closing_share(fit)) < _LEAST_CLOSING


def are_together(fit: Fit) -> bool:
    """At a hit, two bodies are about as near as they get. Along one axis this holds whatever their zeros."""
    (one, other), normal, places = fit.tracks, fit["normal"].value, fit["positions"].value
    rows = slice(None, None, 1 + len(one.times) // _MOST_COMPARED)
    gaps = np.concatenate([other.at(one.times[rows]) - one.positions[rows], places[1:] - places[:1]])
    distances = gaps @ normal if len(normal) == 1 else lengths(gaps)
    if len(normal) > 1 and fit["restitution"].value < _MOST_OVERRUN and gaps[-1] @ normal < 0:
        return False  # two that slide apart and stop seem to pull on each other
    return bool(distances[-1] - quantile(distances, _NEAREST) < _MOST_APART * max(body.extent for body in fit.bodies))


def shakes(body: Body, start: float, end: float) -> bool:
    """Whether its turn at these times is one of a quick series, with next to no flight on either side."""
    within, room = body.turns_within(start, end), _LEAST_FLIGHT * (end - start) + body.track.step
    first, last = body.free_around(start, end)
    return within.start > 0 and within.stop < len(body.turns) and max(start - first, last - end) < room


def _sides_meet(fit: Fit) -> bool:
    """They pass each other if the body met two things in turn, such as the two rails of a corner."""
    before, after = (fit.curves.position(0, side, fit["time"].value[None])[0] for side in (0, 1))
    return math.dist(before, after) < fit.bodies[0].least_way + 2 * CLEAR * math.hypot(*fit.bodies[0].scatter)


def rebounds(fit: Fit, travel: float) -> bool:
    e, approach = fit["restitution"], fit["closing"].value * (fit["time"].value - fit.windows.start)
    is_turned_back = _LEAST_REBOUND < e.value < _MOST_REBOUND and is_clear(e) and e.error < _MOST_REBOUND_ERROR
    is_approached = were_closing(fit) and approach > _LEAST_APPROACH * travel
    start, last, first, end = fit.windows
    is_brief = first - last < min(last - start, end - first) + _UNSEEN * fit.tracks[0].step  # unlike a hand or a slope
    return bool(is_turned_back and is_approached and is_brief and _sides_meet(fit))


def is_nudged(body: Body, fit: Fit) -> bool:
    """Whether it lies still before a hit, and a little further on soon after. Friction holds a heavy body so."""
    start, last, first, end = fit.windows
    before, after = body.places(start, last), body.places(first + (end - first) / 3, end)
    if not (is_at_rest(before, body.scatter) and is_at_rest(after, body.scatter)):
        return False
    shift, normal = median(after) - median(before), fit["normal"].value
    least = max(CLEAR * math.hypot(*body.scatter * normal), _NUDGE * float(fit["closing"].value) * (last - start))
    return bool(abs(shift @ normal) > least)


def may_have_met(fit: Fit, other: Body) -> bool:
    """Whether a body's rebound may have come from another, which is out of sight or is pushed at about that time."""
    time, normal = float(fit["time"].value), fit["normal"].value
    reach = min(time - fit.windows.start, fit.windows.end - time) / 2
    if not (other.count(fit.windows.start, time) and other.count(time, fit.windows.end)):
        return len(other.track.times) >= LEAST_SAMPLES
    before, then, after = other.track.at(time + np.array([-reach, 0, reach]))
    is_near = len(normal) == 1 or math.dist(then, fit["positions"].value[0]) < fit.bodies[0].extent / 2
    noise = math.sqrt(6) * math.hypot(*other.scatter * normal)
    least = max(_SHARED_KICK * abs(fit["turned"].value[0]) * reach, noise)
    return bool(is_near and (is_nudged(other, fit) or (before - 2 * then + after) @ normal > least))
