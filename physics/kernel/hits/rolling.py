"""A lone sphere on a rough, flat surface or on the ground. It slides, rolls or rests, each on an exact parabola.

Its `until` is when that phase ends, and `resume` then finds the next.
"""

import math

from physics.kernel.fixtures import beyond_ends, fixture_of, gap_and_normal, is_fixed, is_still_wall, is_strip
from physics.kernel.hits.sliding import are_parallel, time_to_end
from physics.kernel.law import friction_of, ground_friction_of
from physics.kernel.motion import catch_up, motion_now, next_instant, touch_gap
from physics.kernel.queue import invalidate
from physics.kernel.spinning import book_change, change_spin, release_spin, within_space
from physics.kernel.state import NOBODY, Body, Common, Engine, Trait, Vector
from physics.kernel.tolerances import PARALLEL, ROUND_OFF, SLIP_TURN, SPEED_NOISE, WEDGED
from physics.kernel.vectors import ZERO, along, cross, dot, flat, length, load, minus, plus, store, times, unit
from physics.support.compiling import inline, kernel


@kernel
def _drag(motion: Vector, drive: Vector, strength: float) -> tuple[Vector, float]:
    """The acceleration of a given strength that opposes a driven motion, and for how long (s) it stays the same."""
    speed = length(motion)
    if speed == 0.0 or strength == 0.0:
        return times(drive, -strength / length(drive) if length(drive) > strength else -1.0), math.inf
    way = unit(motion)
    across, total = length(flat(drive, way)), length(drive) + strength
    if across <= PARALLEL * total:
        slowing = strength - dot(drive, way)
        return times(way, -strength), speed / slowing if slowing > 0.0 else math.inf
    # Across a slope the motion turns, so it goes by short steps, each with the direction of its middle.
    wait = speed * min(SLIP_TURN / across, 0.25 / total)
    return times(unit(along(motion, along(drive, way, -strength), 0.5 * wait)), -strength), wait


@inline
def _slip_of(common: Common, body: Body, trait: Trait, normal: Vector) -> Vector:
    surface = along(load(body.velocity), cross(load(trait.spin.velocity), normal), body.radius)
    return within_space(common, flat(surface, normal))


@kernel
def _end_rounding(common: Common, body: Body, trait: Trait, normal: Vector, noise: float) -> bool:
    """Make a slip, a speed or a twist that is only rounding exactly zero. Return whether it still slips."""
    velocity, slips = load(body.velocity), length(_slip_of(common, body, trait, normal)) > noise
    after = flat(velocity, normal) if slips or length(velocity) > noise else ZERO
    book_change(common, body.mass, load(body.position), velocity, after)
    store(body.velocity, after)
    spin = load(trait.spin.velocity)
    if not slips and trait.rolls:
        spin = along(spin, cross(normal, _slip_of(common, body, trait, normal)), -1.0 / body.radius)
    if abs(dot(spin, normal)) * body.radius <= noise:
        spin = flat(spin, normal)
    change_spin(common, body, trait, spin if length(spin) * body.radius > noise else ZERO)
    return slips


@kernel
def _begin_phase(common: Common, body: Body, trait: Trait, normal: Vector, weight: float, friction: float) -> float:
    """On a surface that carries a `weight` (m/s²), set a sphere's accelerations. Return how long (s) they hold."""
    spin, radius, drive = trait.spin, body.radius, flat(load(common.settings.gravity), normal)
    turning = 1.0 / trait.inertia if trait.rolls else 0.0
    strength = (1.0 + turning) * friction * weight  # on the slip, which both the centre and the spin change
    resistance = min(common.settings.rolling_friction, friction) * weight
    speeds = length(load(body.velocity)) + radius * length(load(spin.velocity))
    body.speed_noise = max(body.speed_noise, SPEED_NOISE * speeds)
    noise = body.speed_noise + 2.0 * ROUND_OFF * abs(common.now) * (strength + length(drive))
    slips = _end_rounding(common, body, trait, normal, noise)

    drag, wait = _drag(_slip_of(common, body, trait, normal) if slips else ZERO, drive, strength)
    pull = along(drive, drag, 1.0 / (1.0 + turning))
    rate = times(cross(normal, minus(pull, drive)), turning / radius)
    spin.slips = slips or length(drive) > strength
    if trait.rolls and not spin.slips:
        drag, wait = _drag(load(body.velocity), pull, resistance)
        pull = plus(pull, drag)
        rate = times(cross(normal, pull), -1.0 / radius)
    twist, braking = dot(load(spin.velocity), normal), resistance * turning / radius
    if braking > 0.0 and abs(twist) * radius > noise:
        rate, wait = along(rate, normal, -math.copysign(braking, twist)), min(wait, abs(twist) / braking)
    store(body.acceleration, pull)
    store(spin.rate, rate)
    store(spin.force, times(minus(pull, drive), body.mass))
    return wait


@inline
def _normal_to(engine: Engine, body: Body, surface: int) -> Vector:
    position = motion_now(engine.common[0], body)[0]
    return gap_and_normal(fixture_of(engine, surface), position, body.radius, engine.common[0].now)[1]


@kernel
def _is_carried_by(engine: Engine, body: Body, surface: int) -> bool:
    common, fixture, (position, velocity, _) = (
        engine.common[0],
        fixture_of(engine, surface),
        motion_now(engine.common[0], body),
    )
    gap, normal = gap_and_normal(fixture, position, body.radius, common.now)
    gap_noise, gravity = touch_gap(common, position, velocity, ZERO, body.radius), load(common.settings.gravity)
    stays = abs(dot(velocity, normal)) <= body.speed_noise + SPEED_NOISE * length(velocity)
    is_beside = gap <= WEDGED * body.radius + gap_noise and beyond_ends(fixture, position)[0] <= gap_noise
    return stays and is_beside and dot(gravity, normal) > PARALLEL * length(gravity)


@kernel
def resume(engine: Engine, sphere: int, surface: int) -> None:
    """Set a lone sphere on its way after any change: on a surface if that still carries it, or on the ground."""
    common, body, trait = engine.common[0], engine.bodies[sphere], engine.traits[sphere]
    catch_up(common, body)
    release_spin(common, body, trait)
    store(body.acceleration, load(common.settings.gravity))
    wait = math.inf
    if common.settings.grounded:
        down, friction = load(common.settings.down), ground_friction_of(engine, sphere)
        wait = _begin_phase(common, body, trait, down, common.settings.weight, friction)
    elif surface != NOBODY and _is_carried_by(engine, body, surface):
        trait.spin.support, normal = surface, _normal_to(engine, body, surface)
        weight = dot(load(common.settings.gravity), normal)
        wait = _begin_phase(common, body, trait, normal, weight, friction_of(engine, sphere, surface))
        wait = min(wait, time_to_end(common, fixture_of(engine, surface), motion_now(common, body), body.radius))
    body.until = max(common.now + wait, next_instant(common.now))
    invalidate(engine.queue, engine.bodies, sphere)


@kernel
def roll_on(engine: Engine, row: int) -> None:
    """After a hit on any lone body. In a heap, its friction stays as it is until the next tick."""
    body = engine.bodies[row]
    if not is_fixed(body):
        invalidate(engine.queue, engine.bodies, row)
        if not body.heaped:
            resume(engine, row, engine.traits[row].spin.support)


@kernel
def can_roll(engine: Engine, sphere: int, partner: int, normal: Vector) -> bool:
    """Whether a surface would be the only one to carry a lone sphere, and is flat and still."""
    if engine.common[0].settings.grounded or not (is_still_wall(engine.bodies[partner]) or is_strip(engine, partner)):
        return False
    support = engine.traits[sphere].spin.support
    return support == NOBODY or are_parallel(normal, _normal_to(engine, engine.bodies[sphere], support))
