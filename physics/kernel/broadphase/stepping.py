"""Contact times that have no closed solution: in heaps, with glued bodies, and with obstacles and strings.

Each step lasts as long as a lower bound on the gap stays positive, so none passes the contact.
The bound is exact to second order, so the steps close in on the contact as Newton's method does.
"""

import math

from physics.kernel.broadphase.contact_times import time_to_plane
from physics.kernel.fixtures import across, bend_of, beyond_ends, gap_and_normal, is_fixed, is_round
from physics.kernel.glue.bodies import jerk_of, true_motion
from physics.kernel.motion import Motion, speed_noise_of, touch_gap
from physics.kernel.state import POST, Body, Common, Fixture, Vector
from physics.kernel.ties import Glue
from physics.kernel.tolerances import PRESSED, SETTLED_GAP, SETTLED_STEP, SLOP, TOUCH
from physics.kernel.vectors import ZERO, dot, length, load, minus
from physics.support.arrays import Array
from physics.support.compiling import inline, kernel

_MOST_STEPS = 100
_POST_SLACK, _INSIDE_TOUCH = 0.5 * TOUCH, 0.99 * TOUCH  # radii


@inline
def stays_clear(offset: Vector, drift: Vector, pull: Vector, reach: float, window: float) -> bool:
    """A quick test that two spheres on parabolas do not meet within a finite time (s)."""
    bend = min(dot(drift, drift) + dot(offset, pull) + min(dot(drift, pull), 0.0) * window, 0.0)
    return dot(offset, offset) - reach * reach + (2.0 * min(dot(offset, drift), 0.0) + bend * window) * window > 0.0


@inline
def _safe_step(gap: float, speed: float, press: float, jerk: float, window: float) -> tuple[float, bool]:
    """For a gap of at least gap − speed t − press t²/2 − jerk t³: a safe time, and whether it ends at that bound."""
    if jerk == 0.0:
        step = time_to_plane(gap, speed, press)
    else:
        step = time_to_plane(gap, speed, press + 2.0 * jerk * window)
        if not step > window:  # a shorter window gives a tighter bound
            window = min(
                window, max(0.25 * abs(press) / jerk, math.sqrt(abs(speed) / jerk), (abs(gap) / jerk) ** (1 / 3))
            )
            step = time_to_plane(gap, speed, press + 2.0 * jerk * window)
    return min(step, window), step <= window


@inline
def _between_spheres(
    offset: Vector, drift: Vector, pull: Vector, reach: float, jerk: float, window: float
) -> tuple[float, float, float, float]:
    """The terms for `_safe_step`. Measured as (distance² − reach²) / 2 reach, the gap of two parabolas is a quartic."""
    gap = 0.5 * (dot(offset, offset) - reach * reach) / reach
    speed, press = -dot(offset, drift) / reach, -(dot(drift, drift) + dot(offset, pull)) / reach
    bound = max(-0.5 * dot(drift, pull) / reach, 0.0)
    if jerk > 0.0:
        bound += jerk * (1.0 + 0.5 * jerk * window**3 / reach)
    return gap, speed, press, bound


@inline
def _within_hollow(
    offset: Vector, drift: Vector, pull: Vector, reach: float, jerk: float, window: float
) -> tuple[float, float, float, float]:
    """The same quartic with the other sign, so that its highest terms now count against the gap."""
    gap, speed, press, _ = _between_spheres(offset, drift, pull, reach, 0.0, window)
    bound = 0.5 * max(dot(drift, pull), 0.0)
    if jerk > 0.0 or dot(pull, pull) > 0.0:
        farthest = length(offset) + (length(drift) + 0.5 * (length(pull) + jerk * window) * window) * window
        bound += 0.125 * dot(pull, pull) * window + jerk * farthest
    return -gap, -speed, -press, bound / reach


@inline
def _to_fixture(
    fixture: Fixture, motion: Motion, radius: float, slack: float, time: float, jerk: float, window: float
) -> tuple[tuple[float, float, float, float], float, float]:
    """For a fixed thing that gives way by `slack` (m): `_safe_step`'s terms, the contact distance and the window."""
    position, velocity, pull = motion
    if not is_round(fixture):
        gap, normal = gap_and_normal(fixture, position, radius - slack, time)
        return (gap, dot(velocity, normal) - fixture.speed, dot(pull, normal), jerk), radius, window
    offset, bend = across(fixture, minus(load(fixture.centre), position)), bend_of(fixture, position, radius)
    drift, pull = across(fixture, minus(ZERO, velocity)), across(fixture, minus(ZERO, pull))
    if bend > 0.0:
        return _between_spheres(offset, drift, pull, bend - slack, jerk, window), bend, window
    window = min(window, math.sqrt((slack - bend) / length(pull)))
    return _within_hollow(offset, drift, pull, slack - bend, jerk, window), -bend, window


@kernel
def stepped_wait(
    common: Common, glue: Glue, bodies: Array, fixtures: Array, sphere: int, partner: int, horizon: float
) -> float:
    """The wait for a contact within a time (s), or infinity. It falls short if the search is not finished."""
    body: Body = bodies[sphere]
    other: Body = bodies[partner]
    fixed, size = is_fixed(other), min(body.radius, other.radius)
    jerk = (jerk_of(glue, body, sphere) + jerk_of(glue, other, partner)) / 6.0
    # A sphere that slides on the floor only grazes the post of a barrier that ends there, whatever the rounding.
    slack = _POST_SLACK * size if fixed and fixtures[partner - common.count].form == POST else 0.0
    wait = 0.0
    for attempt in range(_MOST_STEPS):
        x1, v1, a1 = true_motion(common, glue, body, sphere, wait)
        x2, v2, a2 = true_motion(common, glue, other, partner, wait)
        beyond, outward, window = -math.inf, ZERO, horizon - wait
        if fixed:
            fixture, now = fixtures[partner - common.count], common.now + wait
            terms, reach, window = _to_fixture(fixture, (x1, v1, a1), body.radius, slack, now, jerk, window)
            beyond, outward = beyond_ends(fixture, x1)
        else:
            reach = body.radius + other.radius
            terms = _between_spheres(minus(x2, x1), minus(v2, v1), minus(a2, a1), reach - slack, jerk, window)
        gap, speed, press, bound = terms
        gap_noise = touch_gap(common, x1, v1, v2, size) if attempt == 0 or beyond > 0.0 else 0.0
        if attempt == 0:
            speed_noise, is_beside = speed_noise_of(body, other, v1, v2), beyond <= gap_noise
            heaped = body.heaped > 0 and (fixed or other.heaped > 0)
            touching = gap <= gap_noise and abs(speed) <= speed_noise
            pulls = length(a1) + length(a2) + length(load(common.settings.gravity))
            if touching and not heaped and is_beside and press > PRESSED * pulls:
                return 0.0
            if touching or (heaped and (speed - speed_noise) * horizon <= max(gap, 0.0) + SLOP * size):
                # A heap's solution is only good to rounding, so the guard stands a little way in.
                deeper = gap_noise - _INSIDE_TOUCH * size - gap if is_beside else 0.0
                more = max((SLOP - TOUCH) * size + gap_noise, deeper)
                slack, gap = slack + more, gap + more
        step, closes = _safe_step(gap, speed, press, bound, window)
        if beyond > gap_noise:  # it must both reach the surface and come beside it
            beside = _safe_step(beyond, -dot(v1, outward), -dot(a1, outward), jerk, window)[0]
            step, closes = max(beside, step if gap > 0.0 else 0.0), False
        if not closes and step >= horizon - wait or step == math.inf:
            return math.inf
        wait += step
        if closes and (step <= SETTLED_STEP * wait or (speed > 0.0 and gap < SETTLED_GAP * reach)):
            break
    return wait
