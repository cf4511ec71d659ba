"""A sphere's next event: its earliest contact, or leaving its cell."""

import math

from numpy import uint64 as unsigned

from physics.kernel.broadphase.contact_times import time_to_plane, time_to_sink, time_to_sphere, time_to_sphere_curved
from physics.kernel.broadphase.grid import find_nearby, predict_crossing, step_width
from physics.kernel.broadphase.queue import schedule
from physics.kernel.motion import calm_speed, motion_now, touch_gap
from physics.kernel.state import NO_FACE, NOBODY, Body, Engine, Rules, Vector
from physics.kernel.tolerances import ALMOST_TOUCHING, CALM
from physics.kernel.vectors import ZERO, along, dot, length, load, minus, unit
from physics.support.compiling import inline, kernel


@kernel
def careful_wait(rules: Rules, body: Body, other: Body) -> tuple[float, bool]:
    """The wait for a pair that may touch already or fall differently, and whether it touches."""
    position, velocity, pull = motion_now(rules, body)
    other_position, other_velocity, other_pull = motion_now(rules, other)
    offset, drift = minus(other_position, position), minus(other_velocity, velocity)
    pull = minus(other_pull, pull)
    reach = body.radius + other.radius
    touching = length(offset) - reach <= touch_gap(rules, position, velocity, other_velocity, reach)
    if touching:
        normal = unit(offset)
        closing = -dot(drift, normal)
        if abs(closing) <= calm_speed(body, other, velocity, other_velocity):
            return time_to_sink(closing, pressing(pull, normal), reach), True
    if dot(pull, pull) == 0.0:
        return time_to_sphere(offset, drift, reach), touching
    return time_to_sphere_curved(offset, drift, pull, reach), touching


@inline
def pressing(relative_pull: Vector, normal: Vector) -> float:
    """How hard (m/s²) gravity presses two touching bodies together; zero if only by rounding."""
    amount = -dot(relative_pull, normal)
    return amount if abs(amount) > CALM * length(relative_pull) else 0.0


@kernel
def _wall_wait(rules: Rules, body: Body, wall: Body, axis: int, sign: float) -> tuple[float, bool]:
    position, velocity, pull = motion_now(rules, body)
    gap = rules.half_box[axis] - body.radius - sign * position[axis]
    closing = sign * velocity[axis]
    touching = gap <= touch_gap(rules, position, velocity, ZERO, body.radius)
    if touching and abs(closing) <= calm_speed(body, wall, velocity, ZERO):
        return time_to_sink(closing, sign * pull[axis], body.radius), True
    return time_to_plane(gap, closing, sign * pull[axis]), touching


@inline
def _shortlist(engine: Engine, sphere: int, parted: int, count: int) -> int:
    """Keep the nearby spheres that are on course for a hit, or need care. Has no branches."""
    rules, bodies, nearby = engine.rules[0], engine.bodies, engine.grid.nearby
    body = bodies[unsigned(sphere)]
    position, velocity, _ = motion_now(rules, body)
    radius, kept = body.radius, 0
    for index in range(count):
        candidate = nearby[index]
        other = bodies[unsigned(candidate)]
        elapsed = rules.now - other.clock
        offset = minus(along(load(other.position), load(other.velocity), elapsed), position)
        drift = minus(load(other.velocity), velocity)
        reach = radius + other.radius
        approach = min(dot(offset, drift), 0.0)
        clearance = dot(offset, offset) - reach * reach * (1.0 + ALMOST_TOUCHING)
        on_course = approach * approach >= dot(drift, drift) * clearance
        nearby[unsigned(kept)] = candidate
        kept += on_course & (candidate != sphere) & (candidate != parted)
    return kept


@kernel
def predict(engine: Engine, sphere: int, entered: int, parted: int) -> int:
    """Schedule a sphere's next event, and return how many bodies it touches now.

    After a crossing through the face `entered`, its predicted contact stands unless a new
    neighbour comes sooner. `parted` is a sphere that is known to be leaving it, or NOBODY.
    """
    rules, bodies = engine.rules[0], engine.bodies
    body = bodies[unsigned(sphere)]
    position, velocity, pull = motion_now(rules, body)
    soonest, partner, touches = math.inf, NOBODY, int(parted >= 0)

    count = find_nearby(rules, engine.grid, bodies, body, entered)
    for index in range(count if rules.falling else _shortlist(engine, sphere, parted, count)):
        candidate = engine.grid.nearby[index]
        other = bodies[unsigned(candidate)]
        other_position, other_velocity, _ = motion_now(rules, other)
        offset = minus(other_position, position)
        reach = body.radius + other.radius
        if dot(offset, offset) < reach * reach * (1.0 + ALMOST_TOUCHING) or (
            rules.falling and other.supported != body.supported
        ):
            if candidate == sphere:
                continue
            wait, touching = careful_wait(rules, body, other)
            touches += touching
        else:
            wait = time_to_sphere(offset, minus(other_velocity, velocity), reach)
        partner = candidate if wait < soonest else partner
        soonest = min(soonest, wait)

    width = step_width(rules, engine.grid.levels, body)
    for axis in range(rules.dimensions):
        # A farther wall cannot be met before a crossing, which looks again.
        near = rules.half_box[axis] - body.radius - 1.01 * width
        if abs(position[axis]) >= near:
            for side in range(2):
                sign = 2.0 * side - 1.0
                if sign * position[axis] >= near:
                    wait, touching = _wall_wait(rules, body, bodies[rules.count], axis, sign)
                    touches += touching
                    if wait < soonest:
                        soonest, partner = wait, -1 - (2 * axis + side)

    if entered == NO_FACE or rules.now + soonest < body.hit_time:
        body.hit_time = rules.now + soonest
        body.partner = partner
        if partner >= 0:
            body.partner_version = bodies[partner].version
    predict_crossing(rules, body, width, position, velocity, pull)
    schedule(engine.queue, sphere, min(body.hit_time, body.crossing_time))
    rules.pair_tests += count - (entered == NO_FACE)
    rules.work += count + 8
    return touches
