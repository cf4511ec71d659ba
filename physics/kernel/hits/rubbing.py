"""The sideways impulse of a hit between rough bodies: for a pair that is alone, and for a round."""

import math

from physics.kernel.fixtures import is_fixed
from physics.kernel.glue.bodies import rigid_of
from physics.kernel.glue.turning import scaled_spin
from physics.kernel.law import friction_of, sideways_impulse
from physics.kernel.motion import book_twist, motion_now
from physics.kernel.solving.friction import grip_contacts, seat_movers, slip_of, solve_friction
from physics.kernel.solving.records import CENTRE, LONE
from physics.kernel.spinning import (
    book_change,
    catch_up_spin,
    change_spin,
    inertia_of,
    spin_now,
    turning_within_space,
    within_space,
)
from physics.kernel.state import BY_FRICTION, GLUED, Engine, Entry, Vector
from physics.kernel.ties import Glue, Island, Ties
from physics.kernel.tolerances import MOST_ROUGH_SWEEPS, ROUND_ERROR
from physics.kernel.vectors import ZERO, along, cross, dot, flat, length, load, minus, plus, store, times
from physics.support.compiling import inline, kernel


@inline
def spin_of(engine: Engine, glue: Glue, row: int) -> Vector:
    """Of any body. A glued one must be caught up."""
    if engine.bodies[row].kind == GLUED:
        return load(rigid_of(glue, row).angular_velocity)
    return ZERO if is_fixed(engine.bodies[row]) else spin_now(engine.common[0], engine.traits[row].spin)


@inline
def _turning_inertia(engine: Engine, row: int) -> float:
    """Its k, which is infinite if it never turns."""
    return math.inf if is_fixed(engine.bodies[row]) or not engine.traits[row].rolls else engine.traits[row].inertia


@inline
def find_sideways(engine: Engine, glue: Glue, sphere: int, partner: int, normal: Vector, push: float) -> Vector:
    """On the second of two caught-up bodies (N·s), when they hit with the impulse `push`."""
    first, second = engine.bodies[sphere], engine.bodies[partner]
    spins = times(spin_of(engine, glue, sphere), first.radius)
    if not is_fixed(second):
        spins = along(spins, spin_of(engine, glue, partner), second.radius)
    slip = flat(plus(minus(load(first.velocity), load(second.velocity)), cross(spins, normal)), normal)
    speed, k1, k2 = length(slip), _turning_inertia(engine, sphere), _turning_inertia(engine, partner)
    friction, rebound = friction_of(engine, sphere, partner), engine.common[0].settings.tangential_restitution
    size = sideways_impulse(first.mass, second.mass, k1, k2, speed, push, friction, rebound)
    return times(slip, size / speed) if speed > 0.0 else ZERO


@inline
def rub(engine: Engine, row: int, twist: Vector, smooth: Vector, rough: Vector) -> float:
    """Spin a body by n̂ × its sideways impulse, and book that its velocity is `rough`. Return the heat (J)."""
    common, body = engine.common[0], engine.bodies[row]
    if is_fixed(body):
        return 0.0
    trait, gained = engine.traits[row], book_change(common, body.mass, load(body.position), smooth, rough)
    if common.accelerating:
        catch_up_spin(common, body, trait)
    if trait.rolls:
        after = along(load(trait.spin.velocity), twist, body.radius / inertia_of(body, trait))
        gained += change_spin(common, body, trait, after)
    return -gained


@kernel
def describe_rubbing(
    engine: Engine, glue: Glue, entry: Entry, sphere: int, partner: int, spins: tuple[Vector, Vector], sideways: Vector,
    heat: float,
) -> None:  # fmt: skip
    """Add to the record of a hit that has just been resolved. `spins` are from before."""
    entry.friction = friction_of(engine, sphere, partner)
    entry.tangential_restitution = engine.common[0].settings.tangential_restitution
    entry.k1, entry.k2 = _turning_inertia(engine, sphere), _turning_inertia(engine, partner)
    store(entry.spin1, spins[0])
    store(entry.spin2, spins[1])
    store(entry.spin1_after, spin_of(engine, glue, sphere))
    store(entry.spin2_after, spin_of(engine, glue, partner))
    store(entry.sideways, plus(ZERO, sideways))  # adding zero turns −0 into 0
    entry.heat, entry.energy_lost = heat, entry.energy_lost + heat


@kernel
def _rub_member(engine: Engine, ties: Ties, island: Island, slot: int, factor: float) -> float:
    """Add so many times its friction to a member's `change`, or to its spin. Return the heat (J)."""
    common, member, mover = engine.common[0], island.members[slot], ties.scratch.movers[slot]
    smooth = plus(load(member.before), load(member.change))
    change = within_space(common, times(load(mover.impulse), factor * member.inverse_mass))
    store(member.change, plus(load(member.change), change))
    body = engine.bodies[member.sphere] if member.role == LONE else rigid_of(ties.glue, member.sphere).centre
    gained = book_change(common, body.mass, motion_now(common, body)[0], smooth, plus(smooth, change))
    twist = times(load(mover.twist), factor)
    if member.role == LONE:
        trait = engine.traits[member.sphere]
        catch_up_spin(common, body, trait)
        return -gained - change_spin(common, body, trait, along(load(trait.spin.velocity), twist, mover.turning[0, 0]))
    spin, twist = island.members[member.spin], turning_within_space(common, twist)
    change = scaled_spin(rigid_of(ties.glue, member.sphere), twist)
    turned = dot(change, along(plus(load(spin.before), load(spin.change)), change, 0.5))
    store(spin.change, plus(load(spin.change), change))
    common.books.energy[BY_FRICTION] += turned
    book_twist(common, BY_FRICTION, twist)
    return -gained - turned


@kernel
def rub_in_a_round(engine: Engine, ties: Ties, island: Island) -> None:
    """After the pushes: 1 + β times the sideways impulses that leave the least energy. For a pair that is the law."""
    common, (members, contacts, rows), movers = engine.common[0], island, ties.scratch.movers
    factor, grips = 1.0 + common.settings.tangential_restitution, ties.scratch.grips[: len(contacts)]
    for slot in range(1, len(members)):
        store(members[slot].after, plus(load(members[slot].before), load(members[slot].change)))
    seat_movers(engine, ties.glue, members, movers, False)
    grip_contacts(engine, ties.glue, island, movers, grips, 1.0)
    fastest = 0.0
    for index in range(len(grips)):
        grips[index].push = rows[index].impulse / factor
        fastest = max(fastest, length(load(grips[index].slip)))
        store(grips[index].first_spin, spin_of(engine, ties.glue, contacts[index].sphere))
        store(grips[index].second_spin, spin_of(engine, ties.glue, contacts[index].partner))
    common.counts.work += solve_friction(movers[: len(members)], grips, ROUND_ERROR * fastest, MOST_ROUGH_SWEEPS)
    heat, sizes = 0.0, 0.0
    for slot in range(1, len(members)):
        if (members[slot].role == LONE or members[slot].role == CENTRE) and movers[slot].is_gripped:
            heat += _rub_member(engine, ties, island, slot, factor)
    for index in range(len(grips)):
        grip = grips[index]
        mean_slip = along(load(grip.slip), minus(slip_of(movers, grip), load(grip.slip)), 0.5 * factor)
        store(grip.impulse, times(load(grip.impulse), factor))
        grip.heat = dot(load(grip.impulse), mean_slip)
        heat, sizes = heat - grip.heat, sizes + length(load(grip.impulse))
    for index in range(len(grips) if sizes > 0.0 else 0):  # what the ground took is shared out
        grips[index].heat += heat * length(load(grips[index].impulse)) / sizes
