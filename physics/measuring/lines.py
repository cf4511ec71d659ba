"""Choosing the line of a hit. It is that of the impulse, unless friction turned the impulse away from it."""

import math
from dataclasses import replace

import numpy as np

from physics.measuring.criteria import CLEAR
from physics.measuring.fitting import Fit
from physics.measuring.numerics import lengths

_MOST_FRICTION_ANGLE = math.radians(50)  # between an impulse and the line of centres; a rail is allowed half
_USUAL_FRICTION_ANGLE = 0.05  # rad; billiard balls have about this
_GLANCING = 0.02  # the least share of sideways motion at which the line of the hit matters
_DIFFERENT = 2.0  # standard errors by which two lines differ
_STEADY = 0.35  # share of gravity by which the pull on one side of a bounce may differ from it
_LEAST_FALL, _CLEAR_FALL = 0.1, 0.7  # shares of the closing speed that gravity adds over the fitted times
_DOWNWARD = 0.8  # the least cosine between gravity and the line of a bounce
_MATTERS = 0.01  # a difference in e


def _through_centres(fit: Fit) -> Fit:
    """Between two round bodies, the line joins their centres."""
    if not all(body.is_centred for body in fit.bodies):
        return fit
    normal, before = fit["normal"].value, fit["before"]
    relative = before.value[1] - before.value[0]
    sideways = math.dist(relative, relative @ normal * normal)
    if sideways <= max(_GLANCING * math.hypot(*relative), math.hypot(*before.error.flat)):
        return fit
    other = replace(fit, through_centres=True)
    cosine = float(other["normal"].value @ normal)
    if not cosine > math.cos(_MOST_FRICTION_ANGLE):
        return fit
    by_centres, by_impulse = (math.hypot(*each["normal"].error) for each in (other, fit))
    differs = math.acos(min(cosine, 1)) > _DIFFERENT * math.hypot(by_centres, by_impulse)
    if differs or by_centres < by_impulse / 2:
        return other
    # Friction may still have turned it: by what the centres show, as far as they are sure, and by what they cannot.
    share = _USUAL_FRICTION_ANGLE**2 / (_USUAL_FRICTION_ANGLE**2 + by_centres**2)
    e, error = map(float, other["restitution"])
    unsure = math.sqrt(share * max(error**2 - float(fit["restitution"].error) ** 2, 0)) / 2
    return replace(fit, line_doubt=math.hypot(share * (e - float(fit["restitution"].value)), unsure))


def _on_a_floor(fit: Fit) -> Fit | None:
    """If one steady pull brings the body to the hit, both before and after, then the floor lies across that pull."""
    pulls, errors = fit["accelerations"].value[0], lengths(fit["accelerations"].error[0])
    weights = 1 / errors**2
    gravity, error = weights @ pulls / weights.sum(), 1 / math.sqrt(weights.sum())
    size = math.hypot(*gravity)
    gained, closing = size * (fit.windows.end - fit.windows.start), fit["closing"].value
    leeway = 3 * errors if gained > _CLEAR_FALL * closing else 0  # a faint pull may be friction or a tilt
    is_steady = (lengths(pulls - gravity) < _STEADY * size + leeway).all()
    if (
        is_steady
        and gained > _LEAST_FALL * closing
        and gravity @ fit["normal"].value > max(_DOWNWARD * size, CLEAR * error)
    ):
        return replace(fit, against="floor", across=gravity / size)
    return None


def _on_a_rail(fit: Fit) -> Fit:
    """A table is filmed square to its rails. An impulse a little off an axis, against the sliding, shows friction."""
    normal, smooth = fit["normal"].value, replace(fit, against="stop")
    axis = np.sign(normal) * (np.arange(len(normal)) == abs(normal).argmax())
    before, after = (each - each @ axis * axis for each in (fit["before"].value[0], fit["after"].value[0]))
    if normal @ axis > math.cos(_MOST_FRICTION_ANGLE / 2) and 0 < after @ before < before @ before:
        rough = replace(smooth, across=axis)
        e, error = map(float, rough["restitution"])
        if abs(e - fit["restitution"].value) > max(_MATTERS, 2 * error):
            return rough
    return smooth


def along_its_line(fit: Fit) -> Fit:
    """For one body alone, this also says what it met."""
    return _through_centres(fit) if len(fit.bodies) == 2 else _on_a_floor(fit) or _on_a_rail(fit)
