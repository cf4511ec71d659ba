"""Friction in a tick. It is found first, with rough pushes. The exact solvers then take it as given.

Like a force, friction is solved as an impulse over half of the tick. It aims at no slip at the tick's end.
"""

import math

from physics.kernel.glue.bodies import rigid_of
from physics.kernel.glue.turning import scaled_spin
from physics.kernel.law import ground_friction_of
from physics.kernel.solving.friction import aim_grip, grip_contacts, seat_movers, solve_friction, turn_by
from physics.kernel.solving.records import CENTRE, LONE, PART, Grip
from physics.kernel.solving.rows import aim, arm_of
from physics.kernel.spinning import change_spin, inertia_of, release_spin, turning_within_space, within_space
from physics.kernel.state import Common, Engine, Vector
from physics.kernel.ties import MOST_WARM_STARTS, Island, Ties
from physics.kernel.tolerances import (
    FEW_ROUGH_SWEEPS,
    FRICTION_ERROR,
    MOST_ROUGH_SWEEPS,
    QUIET_TICKS,
    ROUGH_EFFORT,
    STILL,
)
from physics.kernel.vectors import ZERO, along, dot, flat, length, load, minus, plus, store, times
from physics.support.arrays import Array
from physics.support.compiling import inline, kernel

_GROUND = MOST_WARM_STARTS  # the place of the ground's friction among a sphere's warm starts
_STRAIGHT = 1e-3  # share of its speed under which a body's turning takes nothing from its skid
_LEAST_STOP = 1e-6  # ticks; a skid that is shorter is left to a whole tick


@inline
def _place_of(ties: Ties, sphere: int, partner: int) -> int:
    """Where the sphere of the lower row keeps a contact's warm start, or -1."""
    rest, found = ties.rests[min(sphere, partner)], -1
    for place in range(rest.remembered):
        found = place if rest.partners[place] == max(sphere, partner) else found
    return found


@inline
def _resist(engine: Engine, grip: Grip, sphere: int, radius: float) -> None:
    """Set the arms at which rolling friction acts. They slow a lone sphere as `hits/rolling.py` does."""
    if grip.roll_mass < math.inf:
        grip.twisting_arm = min(engine.common[0].settings.rolling_friction, grip.friction) * radius
        grip.rolling_arm = grip.twisting_arm * (1.0 + engine.traits[sphere].inertia)


@inline
def _warm(grip: Grip, start: Array, factor: float) -> None:
    store(grip.impulse, flat(times(load(start[0]), factor), load(grip.normal)))
    store(grip.twist, times(load(start[1]), factor) if grip.twisting_arm > 0.0 else ZERO)


@kernel
def _grip_ground(engine: Engine, ties: Ties, members: Array, count: int, half: float) -> int:
    """Add a grip for each sphere on the ground, after so many others. Return the number of all."""
    common, down = engine.common[0], load(engine.common[0].settings.down)
    for slot in range(1, len(members)):
        member, grip = members[slot], ties.scratch.grips[count]
        if member.role <= PART:
            body, count = engine.bodies[member.sphere], count + 1
            grip.first, grip.second, grip.friction = member.mover, 0, ground_friction_of(engine, member.sphere)
            store(grip.normal, down)
            store(grip.first_arm, arm_of(ties.glue, member.sphere, 1) if member.spin else times(down, body.radius))
            store(grip.second_arm, ZERO)
            aim_grip(members, ties.scratch.movers, grip, 0.5)
            store(grip.slip, within_space(common, load(grip.slip)))
            grip.push = body.mass * common.settings.weight * half
            if member.role == LONE:
                _resist(engine, grip, member.sphere, body.radius)
            _warm(grip, ties.holds[member.sphere, _GROUND], half)
    return count


@kernel
def _friction_change(common: Common, ties: Ties, members: Array, slot: int) -> Vector:
    """What friction adds to a member's mean velocity."""
    member = members[slot]
    mover = ties.scratch.movers[member.mover]
    if member.role == LONE or member.role == CENTRE:
        return within_space(common, times(load(mover.impulse), member.inverse_mass))
    twist = turning_within_space(common, load(mover.twist))
    return ZERO if member.role == PART else scaled_spin(rigid_of(ties.glue, member.sphere), twist)


@kernel
def add_friction(engine: Engine, ties: Ties, island: Island, thorough: bool) -> None:
    """Find friction for rows that are aimed and warm-started, add it to the members' `velocity`, and aim them again."""
    common, (members, contacts, rows), heap = engine.common[0], island, ties.heap[0]
    movers, grips, half, count = ties.scratch.movers, ties.scratch.grips, 0.5 * ties.heap[0].tick, len(contacts)
    seat_movers(engine, ties.glue, members, movers, True)
    grip_contacts(engine, ties.glue, island, movers, grips, 0.5)
    for index in range(count):
        contact, row, grip, own = contacts[index], rows[index], grips[index], ties.loads[index]
        grip.mass, grip.excess, grip.push = row.mass, row.closing - own.allowed, row.impulse
        grip.extra_push = 0.5 * own.impact  # an impact's friction acts during the tick
        if contact.second == 0:
            store(grip.slip, along(load(grip.slip), flat(load(common.settings.gravity), load(grip.normal)), half))
        _resist(engine, grip, contact.sphere, contact.radius)
        place = _place_of(ties, contact.sphere, contact.partner)
        if place >= 0:
            start = ties.holds[min(contact.sphere, contact.partner), place]
            _warm(grip, start, half if contact.sphere < contact.partner else -half)
    if common.settings.grounded:
        count = _grip_ground(engine, ties, members, count, half)
    tolerance = FRICTION_ERROR * (common.settings.weight * heap.tick + heap.sliding * heap.smallest)
    most = min(max(ROUGH_EFFORT // max(count, 1) if thorough else 0, FEW_ROUGH_SWEEPS), MOST_ROUGH_SWEEPS)
    common.counts.work += solve_friction(movers[: len(members)], grips[:count], tolerance, most)
    for slot in range(1, len(members)):
        store(members[slot].velocity, plus(load(members[slot].velocity), _friction_change(common, ties, members, slot)))
    for index in range(len(rows)):
        aim(members, rows[index], contacts[index].wall_speed)
        rows[index].impulse = grips[index].push


@kernel
def count_friction_in(common: Common, ties: Ties, members: Array) -> float:
    """Move friction from the members' `velocity` into their `change`. Return its work (J) on lone spins."""
    work = 0.0
    for slot in range(1, len(members)):
        member, mover, change = members[slot], ties.scratch.movers[slot], _friction_change(common, ties, members, slot)
        store(member.velocity, minus(load(member.velocity), change))
        store(member.change, plus(load(member.change), change))
        if member.role == LONE and mover.turning[0, 0] > 0.0:
            work += 2.0 * dot(load(mover.twist), plus(load(mover.spin), turn_by(mover, load(mover.twist))))
    return work


@kernel
def keep_friction(engine: Engine, ties: Ties, island: Island) -> None:
    """After `note_loads`, for the next warm start. A glued body that moves on the ground stays a heap."""
    grips, per_time, count = ties.scratch.grips, 2.0 / ties.heap[0].tick, len(island.contacts)
    for index in range(count):
        contact = island.contacts[index]
        place = _place_of(ties, contact.sphere, contact.partner)
        if place >= 0:
            start = ties.holds[min(contact.sphere, contact.partner), place]
            factor = per_time if contact.sphere < contact.partner else -per_time
            store(start[0], times(load(grips[index].impulse), factor))
            store(start[1], times(load(grips[index].twist), factor))
    for slot in range(1, len(island.members) if engine.common[0].settings.grounded else 0):
        member = island.members[slot]
        if member.role <= PART:
            store(ties.holds[member.sphere, _GROUND, 0], times(load(grips[count].impulse), per_time))
            store(ties.holds[member.sphere, _GROUND, 1], times(load(grips[count].twist), per_time))
            count += 1
        elif member.role == CENTRE:
            spin = island.members[member.spin]
            speed = length(load(member.after)) + length(load(spin.after)) * math.sqrt(member.inverse_mass)
            member.carried |= speed > engine.bodies[member.sphere].speed_noise
            for each in range(slot, slot if member.carried else slot + 2):
                store(island.members[each].after, ZERO)
                store(island.members[each].pull, ZERO)


@kernel
def time_to_stop(engine: Engine, island: Island, pace: float) -> float:
    """When (s) a glued body that skids alone and does not turn comes to rest. A tick that ends there is exact."""
    common, members = engine.common[0], island.members
    if len(island.contacts) or members[1].role != CENTRE:
        return math.inf
    speed, turning = (
        length(load(members[1].before)),
        length(load(members[2].before)) * math.sqrt(members[1].inverse_mass),
    )
    if turning > _STRAIGHT * speed:
        return math.inf
    wait = speed / (ground_friction_of(engine, members[1].sphere) * common.settings.weight)
    return wait if wait > _LEAST_STOP * pace else math.inf


@inline
def _is_faint(ties: Ties, spin: Vector) -> bool:
    return length(spin) * QUIET_TICKS * ties.heap[0].pace <= STILL + ties.heap[0].skin


@kernel
def spins_have_settled(ties: Ties, members: Array) -> bool:
    """Whether no carried sphere has a spin that friction still works on."""
    settled = True
    for slot in range(1, len(members)):
        mover = ties.scratch.movers[slot]
        if members[slot].role == LONE and members[slot].carried:
            spin, change = load(mover.spin), turn_by(mover, load(mover.twist))
            settled &= _is_faint(ties, spin) or length(change) <= FRICTION_ERROR * length(spin)
    return settled


@kernel
def send_spin_off(engine: Engine, ties: Ties, slot: int, acts: bool, asleep: bool) -> None:
    """Before a lone member gets its new course: give it this tick's friction, if that `acts`."""
    common, sphere, mover = engine.common[0], ties.island.members[slot].sphere, ties.scratch.movers[slot]
    body, trait, per_time = engine.bodies[sphere], engine.traits[sphere], 2.0 / ties.heap[0].tick
    release_spin(common, body, trait)
    if acts:
        store(trait.spin.force, within_space(common, times(load(mover.impulse), per_time)))
        store(trait.spin.rate, times(load(mover.twist), per_time / inertia_of(body, trait) if trait.rolls else 0.0))
    elif asleep and _is_faint(ties, load(trait.spin.velocity)):
        change_spin(common, body, trait, ZERO)
