"""Two bodies meet. First it is decided what that is, then they respond, and then it is recorded."""

from physics.kernel.broadphase.obstacles import touches_obstacle
from physics.kernel.broadphase.predict import CROWDED, crowding, predict_among, pressing, shortlist
from physics.kernel.broadphase.queue import invalidate
from physics.kernel.fixtures import beyond_ends, fixture_of, gap_and_normal, is_fixed, is_still_wall
from physics.kernel.glue.bodies import catch_up_body, rigid_of
from physics.kernel.hits.deciding import added_strain, cannot_hop, is_absorbed, is_spent, restitution_of, sticks_to
from physics.kernel.hits.recording import count_hit, describe_bodies, new_entry
from physics.kernel.hits.responding import rest_on_wall, shake, speeds_of, turn
from physics.kernel.law import rebound
from physics.kernel.motion import calm_speed, catch_up, motion_now, touch_gap
from physics.kernel.piston import halt, is_crushing
from physics.kernel.state import (
    GLUED,
    HIT,
    LASTING,
    NO_FACE,
    NOBODY,
    NOTHING,
    PISTON,
    PRESS,
    ROUND,
    SPHERE,
    Engine,
    Vector,
)
from physics.kernel.ties import Ties
from physics.kernel.tolerances import CLEARLY_PARTING, WEDGED
from physics.kernel.vectors import ZERO, along, dot, length, load, minus, times, unit
from physics.support.compiling import inline, kernel


@kernel
def _predict_afresh(engine: Engine, sphere: int, partner: int) -> None:
    invalidate(engine.queue, engine.bodies, sphere)
    if not is_fixed(engine.bodies[partner]):
        invalidate(engine.queue, engine.bodies, partner)


@kernel
def _press(engine: Engine, sphere: int, partner: int, normal: Vector, closing: float, pressed: bool) -> int:
    common, first, second = engine.common[0], engine.bodies[sphere], engine.bodies[partner]
    _predict_afresh(engine, sphere, partner)
    tied = first.heaped or second.heaped or first.kind == GLUED or second.kind == GLUED
    tied = tied or (is_fixed(second) and not is_still_wall(second))
    if closing <= 0.0 and not (pressed or tied):
        return NOTHING  # a graze that rounding turned into a miss
    if sticks_to(common, second):
        return ROUND
    if tied or not is_fixed(second):
        return PRESS
    before = load(first.velocity)
    impulse, lost = rest_on_wall(common, first, normal, closing)
    common.counts.lasting_contacts += 1
    if common.recording:
        describe_bodies(new_entry(engine, LASTING, 0.0, impulse, lost), first, second, normal, before, ZERO)
    return NOTHING


@inline
def _catch_up(engine: Engine, ties: Ties | None, sphere: int) -> None:
    body = engine.bodies[sphere]
    if ties is not None and body.kind == GLUED:
        catch_up_body(engine.common[0], engine.bodies, ties.glue, rigid_of(ties.glue, sphere))
    if body.kind == SPHERE:
        catch_up(engine.common[0], body)


@inline
def meet(engine: Engine, ties: Ties | None, sphere: int, partner: int) -> int:
    """Resolve a predicted contact of a sphere with a later body, or return the task that must do so."""
    common, bodies = engine.common[0], engine.bodies
    first, second = bodies[sphere], bodies[partner]
    fixed, size = is_fixed(second), min(first.radius, second.radius)
    _catch_up(engine, ties, sphere)
    _catch_up(engine, ties, partner)
    x1, v1, pull1 = motion_now(common, first)
    x2, v2, pull2 = motion_now(common, second)
    if fixed:
        gap, normal = gap_and_normal(fixture_of(engine, partner), x1, first.radius, common.now)
    else:
        gap, normal = length(minus(x2, x1)) - first.radius - second.radius, unit(minus(x2, x1))
    v1n, v2n = dot(v1, normal), dot(v2, normal)
    closing, calm, e = v1n - v2n, calm_speed(first, second, v1, v2), restitution_of(engine, sphere, partner)
    strain = added_strain(common, first, second, closing, e)
    press = pressing(minus(pull2, pull1), normal) if common.accelerating else 0.0
    lasting = closing <= calm or is_spent(first, second, strain) or cannot_hop(closing, press, size)
    if ties is not None and (first.heaped or second.heaped or common.has_glue or second.kind > PISTON):
        if fixed:
            gap = max(gap, 0.5 * beyond_ends(fixture_of(engine, partner), x1)[0])
        if gap > WEDGED * size + touch_gap(common, x1, v1, v2, size):
            _predict_afresh(engine, sphere, partner)  # the search for the contact is not finished
            return NOTHING
        if first.heaped or second.heaped:
            lasting |= is_absorbed(closing, e, ties.rests[sphere if first.heaped else partner], size)
    if fixed and v2n < 0.0 and is_crushing(common, first, closing, v2n):
        halt(engine)
        _predict_afresh(engine, sphere, partner)
        return NOTHING
    if lasting:
        return _press(engine, sphere, partner, normal, closing, press > 0.0)

    v1n_after, v2n_after, impulse, lost = rebound(first.mass, second.mass, v1n, v2n, e)
    v1_after, v2_after = along(v1, normal, v1n_after - v1n), along(v2, normal, v2n_after - v2n)
    # One search around each sphere serves twice: for a third body now, and for its next event.
    parts = not (fixed or common.accelerating) and e * closing > CLEARLY_PARTING * calm
    middle, any_close = shortlist(engine, sphere, v1_after, NO_FACE, partner if parts else NOBODY, 0)
    end, hemmed = middle, crowding(engine, sphere, partner, 0, middle * any_close)
    if not fixed:
        end, any_close = shortlist(engine, partner, v2_after, NO_FACE, sphere if parts else NOBODY, middle)
        hemmed += crowding(engine, partner, sphere, middle, end * any_close)
    if ties is not None and common.has_obstacles:
        touches = touches_obstacle(engine, sphere, partner) or (not fixed and touches_obstacle(engine, partner, sphere))
        hemmed += CROWDED * touches
    if hemmed >= CROWDED or sticks_to(common, second) or first.kind == GLUED or second.kind == GLUED:
        _predict_afresh(engine, sphere, partner)
        return ROUND

    turn(common, first, v1_after, strain, speeds_of(v1, v2))
    turn(common, second, v2_after, strain, speeds_of(v1, v2))
    if ties is not None:
        if first.heaped:
            shake(common, ties.rests, first, sphere, times(normal, v1n_after - v1n), 0.5 * lost)
        if second.heaped:
            shake(common, ties.rests, second, partner, times(normal, v2n_after - v2n), 0.5 * lost)
    predict_among(engine, ties, sphere, NO_FACE, 0, middle)
    if not fixed:
        predict_among(engine, ties, partner, NO_FACE, middle, end)

    count_hit(common, first, second, normal, impulse, lost)
    if common.recording:
        describe_bodies(new_entry(engine, HIT, e, impulse, lost), first, second, normal, v1, v2)
    return NOTHING
