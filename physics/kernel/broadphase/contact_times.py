"""How long until two things touch. Each function returns a wait in seconds, or infinity."""

import math

from physics.kernel.state import Vector
from physics.kernel.tolerances import SETTLED_GAP, SETTLED_STEP, TOUCH
from physics.kernel.vectors import along, dot, length, unit
from physics.support.compiling import inline, kernel

_MOST_REFINEMENTS = 200


@inline
def time_to_plane(gap: float, speed: float, pull: float) -> float:
    """Solve gap = speed t + pull t²/2 for the crossing towards the plane.

    Each branch uses the form of the root that subtracts no nearly equal numbers.
    """
    if pull == 0.0:
        return max(gap, 0.0) / speed if speed > 0.0 else math.inf
    discriminant = speed * speed + 2.0 * pull * gap
    if speed > 0.0:
        if gap <= 0.0:
            return 0.0
        return 2.0 * gap / (speed + math.sqrt(discriminant)) if discriminant > 0.0 else math.inf
    if pull > 0.0:
        return (math.sqrt(max(discriminant, 0.0)) - speed) / pull
    return math.inf


@inline
def time_to_sphere(offset: Vector, drift: Vector, reach: float) -> float:
    """Solve ‖offset + drift t‖ = reach, in the stable form of Bannerman et al. (2014)."""
    approach = dot(offset, drift)
    clearance = dot(offset, offset) - reach * reach
    discriminant = approach * approach - dot(drift, drift) * clearance
    if (approach < 0.0) & (discriminant > 0.0):  # one branch, rarely taken, rather than two
        return max(0.0, clearance / (math.sqrt(discriminant) - approach))
    return math.inf


@kernel
def time_to_sphere_curved(offset: Vector, drift: Vector, pull: Vector, reach: float) -> float:
    """The same when one sphere falls and the other is supported.

    The tangent plane is always met before the sphere, so stepping from one tangent plane to
    the next closes in on the first contact and never passes it.
    """
    wait = 0.0
    for _ in range(_MOST_REFINEMENTS):
        place = along(along(offset, drift, wait), pull, 0.5 * wait * wait)
        normal = unit(place)
        gap = length(place) - reach
        speed = -dot(along(drift, pull, wait), normal)
        step = time_to_plane(gap, speed, -dot(pull, normal))
        wait += step
        if step == math.inf or step <= SETTLED_STEP * wait or (speed > 0.0 and gap < SETTLED_GAP * reach):
            break
    return wait


@inline
def time_to_sink(speed: float, pull: float, reach: float) -> float:
    """For bodies that touch and close only by rounding: when they need attention."""
    if pull > 0.0:
        return 0.0
    return TOUCH * reach / speed if speed > 0.0 and pull == 0.0 else math.inf
