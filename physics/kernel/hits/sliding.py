"""A lone sphere on a flat, still surface. It follows a parabola along it exactly, and needs no ticks."""

import math

from physics.kernel.broadphase.contact_times import time_to_plane
from physics.kernel.broadphase.grid import find_obstacles
from physics.kernel.broadphase.obstacles import list_start
from physics.kernel.fixtures import beyond_ends, fixture_of, gap_and_normal, past_end
from physics.kernel.motion import Motion, book, carried, catch_up, motion_now, next_instant, resting_on, touch_gap
from physics.kernel.queue import invalidate
from physics.kernel.state import BY_LASTING, NOBODY, STRIP, Body, Common, Engine, Fixture, Vector
from physics.kernel.tolerances import PARALLEL, SPEED_NOISE, WEDGED
from physics.kernel.vectors import ZERO, along, cross, dot, length, load, store, times
from physics.support.compiling import inline, kernel

_PAST = 2.0  # times the gap noise, by which a sphere goes past an end so that it is clearly no longer beside it


@kernel
def time_to_end(common: Common, fixture: Fixture, motion: Motion, radius: float) -> float:
    """The wait (s) until a sphere on a parabola has left a shape by either end."""
    position, velocity, pull = motion
    margin, wait = _PAST * touch_gap(common, position, velocity, ZERO, radius), math.inf
    for end in range(fixture.ends):
        past, outward = past_end(fixture, end, position)
        if past < margin:
            wait = min(wait, time_to_plane(margin - past, dot(velocity, outward), dot(pull, outward)))
    return wait


@inline
def are_parallel(one: Vector, other: Vector) -> bool:
    return dot(one, other) > 0.0 and length(cross(one, other)) <= PARALLEL * length(one) * length(other)


@kernel
def barrier_under(engine: Engine, sphere: int) -> int:
    """The strip that carries a lone sphere by itself, or NOBODY."""
    common, body = engine.common[0], engine.bodies[sphere]
    (position, velocity, _), weight = motion_now(common, body), carried(common, body)
    if body.heaped or not common.has_obstacles or weight == ZERO:
        return NOBODY
    near = WEDGED * body.radius + _PAST * touch_gap(common, position, velocity, ZERO, body.radius)
    for index in range(list_start(engine), find_obstacles(engine, sphere, list_start(engine))):
        fixture = fixture_of(engine, engine.grid.nearby[index])
        if fixture.form == STRIP and beyond_ends(fixture, position)[0] <= near:
            gap, normal = gap_and_normal(fixture, position, body.radius, common.now)
            if gap <= near and are_parallel(normal, weight):
                return int(engine.grid.nearby[index])
    return NOBODY


@kernel
def rest_on(common: Common, body: Body, fixture: Fixture) -> tuple[float, float]:
    """A caught-up sphere slides along a surface from now on. Return the impulse and the energy that this takes."""
    position, velocity = load(body.position), load(body.velocity)
    normal = gap_and_normal(fixture, position, body.radius, common.now)[1]
    closing = dot(velocity, normal)
    impulse = body.mass * closing
    book(common, BY_LASTING, -0.5 * impulse * closing, position, times(normal, -impulse))
    body.speed_noise = max(body.speed_noise, SPEED_NOISE * length(velocity))
    store(body.velocity, along(velocity, normal, -closing))
    store(body.acceleration, resting_on(load(body.acceleration), normal))
    if fixture.ends:
        wait = time_to_end(common, fixture, motion_now(common, body), body.radius)
        body.until = max(common.now + wait, next_instant(common.now))
    return impulse, 0.5 * impulse * closing


@kernel
def let_fall(engine: Engine, sphere: int) -> None:
    """Its barrier carries it no more. Whatever it presses on next is predicted at once."""
    common, body = engine.common[0], engine.bodies[sphere]
    catch_up(common, body)
    store(body.acceleration, load(common.settings.gravity))
    body.until = math.inf
    invalidate(engine.queue, engine.bodies, sphere)
