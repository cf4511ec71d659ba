"""A sphere's next event: its earliest contact, or leaving its cell."""

import math

from numpy import uint64 as unsigned

from physics.kernel.broadphase.contact_times import time_to_plane, time_to_sink, time_to_sphere, time_to_sphere_curved
from physics.kernel.broadphase.grid import predict_crossing, step_width
from physics.kernel.broadphase.obstacles import predict_obstacles
from physics.kernel.broadphase.shells import time_on_the_leash
from physics.kernel.broadphase.stepping import stays_clear, stepped_wait
from physics.kernel.broadphase.watching import keeps_watch, look_again_in_time, note_speed
from physics.kernel.fixtures import fixture_of, gap_and_normal, may_be_near
from physics.kernel.glue.bodies import are_one
from physics.kernel.motion import motion_now, speed_noise_of, touch_gap
from physics.kernel.queue import schedule
from physics.kernel.state import GLUED, NO_FACE, NOBODY, UNPREDICTED, Body, Common, Engine, Vector
from physics.kernel.ties import Ties
from physics.kernel.tolerances import ALMOST_TOUCHING, CELL_REACH, SPEED_NOISE
from physics.kernel.vectors import ZERO, dot, length, minus, unit
from physics.support.compiling import inline, kernel
from physics.support.instructions import prefetch


@kernel
def careful_wait(common: Common, body: Body, other: Body) -> float:
    """The wait for a pair that may touch already or fall differently."""
    position, velocity, pull = motion_now(common, body)
    other_position, other_velocity, other_pull = motion_now(common, other)
    offset, drift = minus(other_position, position), minus(other_velocity, velocity)
    pull = minus(other_pull, pull)
    reach = body.radius + other.radius
    touching = length(offset) - reach <= touch_gap(common, position, velocity, other_velocity, reach)
    if touching:
        normal = unit(offset)
        closing = -dot(drift, normal)
        if abs(closing) <= speed_noise_of(body, other, velocity, other_velocity):
            return time_to_sink(closing, pressing(pull, normal), reach)
    if dot(pull, pull) == 0.0:
        return time_to_sphere(offset, drift, reach)
    return time_to_sphere_curved(offset, drift, pull, reach)


@inline
def pressing(relative_pull: Vector, normal: Vector) -> float:
    """How hard (m/s²) gravity presses two touching bodies together; zero if only by rounding."""
    amount = -dot(relative_pull, normal)
    return amount if abs(amount) > SPEED_NOISE * length(relative_pull) else 0.0


@kernel
def _wall_wait(engine: Engine, body: Body, partner: int) -> float:
    common = engine.common[0]
    position, velocity, pull = motion_now(common, body)
    gap, normal = gap_and_normal(fixture_of(engine, partner), position, body.radius, common.now)
    closing = dot(velocity, normal) - fixture_of(engine, partner).speed
    touching = gap <= touch_gap(common, position, velocity, ZERO, body.radius)
    if touching and abs(closing) <= speed_noise_of(body, engine.bodies[partner], velocity, ZERO):
        return time_to_sink(closing, dot(pull, normal), body.radius)
    return time_to_plane(gap, closing, dot(pull, normal))


@inline
def _is_tied(body: Body) -> bool:
    return (body.heaped > 0) | (body.kind == GLUED)


@inline
def predict_among(engine: Engine, ties: Ties | None, sphere: int, entered: int, start: int, end: int) -> None:
    """Schedule a sphere's next event, given its shortlist.

    After a crossing, its predicted contact stands unless a new neighbour comes sooner.
    """
    common, bodies = engine.common[0], engine.bodies
    body = bodies[unsigned(sphere)]
    position, velocity, pull = motion_now(common, body)
    soonest, partner = math.inf, NOBODY
    for index in range(start, end):
        candidate = engine.grid.nearby[unsigned(index)]
        other = bodies[unsigned(candidate)]
        prefetch(bodies, candidate, 64)  # its version, in case it becomes the partner
        if ties is not None and _is_tied(body) and engine.queue.times[unsigned(candidate)] == UNPREDICTED:
            continue  # a tick changes a whole heap at once, and the later of two to be predicted answers for the pair
        other_position, other_velocity, other_pull = motion_now(common, other)
        offset, drift = minus(other_position, position), minus(other_velocity, velocity)
        reach = body.radius + other.radius
        wait = math.nan
        if ties is not None and _is_tied(body) | _is_tied(other):
            horizon, wait = min(min(body.until, other.until) - common.now, soonest), math.inf
            if body.kind == GLUED or other.kind == GLUED:
                needed = not are_one(ties.glue, bodies, sphere, candidate)
            else:
                needed = candidate != sphere and not stays_clear(offset, drift, minus(other_pull, pull), reach, horizon)
            if needed:
                wait = stepped_wait(common, ties.glue, bodies, engine.fixtures, sphere, candidate, horizon)
        if math.isnan(wait):
            if dot(offset, offset) < reach * reach * (1.0 + ALMOST_TOUCHING) or other_pull != pull:
                wait = math.inf if candidate == sphere else careful_wait(common, body, other)
            else:
                wait = time_to_sphere(offset, drift, reach)
        if common.cells.leash > 0.0:  # there each event searches afresh, so the other's will find this contact
            wait = math.inf if common.now + wait > engine.queue.times[unsigned(candidate)] else wait
        partner = candidate if wait < soonest else partner
        soonest = min(soonest, wait)

    width = 2.0 * common.cells.leash or step_width(common, engine.grid.levels, body)
    within = CELL_REACH * width  # what is farther cannot be met before a crossing, which looks again
    if may_be_near(common, position, body.radius + within):
        for fixed in range(common.count, common.count + common.walls):
            wall = fixture_of(engine, fixed)
            if wall.speed < 0.0 or gap_and_normal(wall, position, body.radius, common.now)[0] <= within:
                if ties is not None and _is_tied(body):
                    horizon = body.until - common.now
                    wait = stepped_wait(common, ties.glue, bodies, engine.fixtures, sphere, fixed, horizon)
                else:
                    wait = _wall_wait(engine, body, fixed)
                if wait < soonest:
                    soonest, partner = wait, fixed

    if entered == NO_FACE or common.now + soonest < body.hit_time:
        body.hit_time = common.now + soonest
        body.partner = partner
        body.partner_version = bodies[unsigned(sphere if partner == NOBODY else partner)].version
    note_speed(common, velocity, pull, width)
    if keeps_watch(engine, body):
        look_again_in_time(engine, sphere)
    if common.cells.leash > 0.0:
        shell = engine.grid.shells[unsigned(sphere)]
        body.crossing_time = common.now + time_on_the_leash(common, shell, position, velocity, pull)
    else:
        predict_crossing(common, body, width, position, velocity, pull)
    if ties is not None and common.has_obstacles:
        predict_obstacles(engine, ties.glue, sphere)
    schedule(engine.queue, sphere, min(body.hit_time, body.crossing_time, body.until))
