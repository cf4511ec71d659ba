"""Collecting the bodies and contacts that must be solved together."""

import math

from physics.kernel.broadphase.grid import find_all_nearby, find_obstacles
from physics.kernel.broadphase.predict import pressing
from physics.kernel.fixtures import bend_of, beyond_ends, fixture_of, gap_and_normal, is_fixed, is_still_wall
from physics.kernel.glue.bodies import are_one, catch_up_body, rigid_of, true_motion
from physics.kernel.glue.turning import scaled_spin
from physics.kernel.hits.deciding import cannot_hop, give, is_absorbed, restitution_of, sticks_to
from physics.kernel.motion import calm_speed, motion_now, touch_gap
from physics.kernel.state import GLUED, NOBODY, POST, Body, Common, Engine, Vector
from physics.kernel.ties import CENTRE, LONE, PART, SPIN, Contact, Glue, Member, Rest, Ties
from physics.kernel.tolerances import MOST_STALLS, REACH, STRAIN_LIMIT, WEDGED
from physics.kernel.vectors import ZERO, cross, dot, length, load, minus, store, times
from physics.support.arrays import Array
from physics.support.compiling import inline, kernel

NO_ROOM = -1
_MUCH_LARGER = 3


@kernel
def _seat(member: Member, role: int, sphere: int, inverse_mass: float, velocity: Vector, pull: Vector) -> None:
    member.role, member.sphere, member.inverse_mass = role, sphere, inverse_mass
    member.loaded, member.carried, member.taken, member.heaped = False, False, False, 0
    store(member.before, velocity)
    store(member.velocity, velocity)
    store(member.pull, pull)
    store(member.change, ZERO)


@kernel
def _enrol(common: Common, bodies: Array, glue: Glue, members: Array, sphere: int, slot: int) -> int:
    """Give slots to a sphere, or to its whole body. Return the next free one, or NO_ROOM."""
    body = bodies[sphere]
    if slot + (rigid_of(glue, sphere).count + 2 if body.kind == GLUED else 1) > len(members):
        return NO_ROOM
    if body.kind != GLUED:
        _, velocity, pull = motion_now(common, body)
        _seat(members[slot], LONE, sphere, 1.0 / body.mass, velocity, pull)
        body.slot, members[slot].mover, members[slot].spin = slot, slot, 0
        return slot + 1
    rigid = rigid_of(glue, sphere)
    catch_up_body(common, bodies, glue, rigid)
    centre, sphere, free = rigid.centre, rigid.first, slot + 2
    _seat(members[slot], CENTRE, sphere, 1.0 / centre.mass, load(centre.velocity), load(centre.acceleration))
    spin, driven = scaled_spin(rigid, load(rigid.momentum)), scaled_spin(rigid, load(rigid.torque))
    _seat(members[slot + 1], SPIN, sphere, 1.0, spin, driven)
    while sphere != NOBODY:
        _seat(members[free], PART, sphere, 0.0, ZERO, ZERO)
        bodies[sphere].slot, sphere, free = free, glue.links[sphere].next, free + 1
    for own in range(slot, free):
        members[own].mover, members[own].spin = slot, slot + 1
    return free


@kernel
def set_levers(glue: Glue, contact: Contact, first_arm: Vector, second_arm: Vector) -> None:
    normal = load(contact.normal)
    store(contact.first_lever, ZERO)
    store(contact.second_lever, ZERO)
    if contact.first_spin:
        store(contact.first_lever, scaled_spin(rigid_of(glue, contact.sphere), cross(first_arm, normal)))
    if contact.second_spin:
        store(contact.second_lever, scaled_spin(rigid_of(glue, contact.partner), cross(second_arm, normal)))


@inline
def arm_of(glue: Glue, sphere: int, spin: int) -> Vector:
    return load(glue.links[sphere].arm) if spin else ZERO


@inline
def aim(members: Array, contact: Contact) -> None:
    """Find a contact's mass and closing speed from its normal, its levers and the members' `velocity`."""
    first, second = members[contact.first], members[contact.second]
    closing = dot(minus(load(first.velocity), load(second.velocity)), load(contact.normal)) - contact.wall_speed
    lightness = first.inverse_mass + second.inverse_mass
    if contact.first_spin | contact.second_spin:
        one, other = load(contact.first_lever), load(contact.second_lever)
        closing += dot(load(members[contact.first_spin].velocity), one)
        closing -= dot(load(members[contact.second_spin].velocity), other)
        lightness += dot(one, one) + dot(other, other)
    contact.closing, contact.mass = closing, 1.0 / lightness


@inline
def _is_pressing(common: Common, body: Body, other: Body, contact: Contact, rest: Rest) -> bool:
    """Whether two near bodies may press on each other within a heap's tick, and are not about to hit in earnest."""
    if sticks_to(common, other):
        return False
    closing, size, e = contact.closing, contact.radius, contact.e
    touching = contact.gap <= contact.blur + rest.skin * size
    if closing <= contact.calm or is_absorbed(closing, e, rest, size):
        reach = max(REACH * give(e) ** 2, 2.0 * rest.skin) * size + contact.blur
        return touching or contact.gap - min(closing + contact.calm, 0.0) * rest.pace <= reach
    spent = min(body.strain, other.strain) >= STRAIN_LIMIT or (rest.stalls > MOST_STALLS // 3 and e < 1.0)
    return touching and (spent or cannot_hop(closing, pressing(load(contact.pull), load(contact.line)), size))


@inline
def _can_wait(now: float, rests: Array, body: Body, own: Rest, other: Body, partner: int, slots: int) -> bool:
    """Whether a neighbour is in a much larger heap, which will take this body in at its own next tick.

    Nudges hold the contact until then. Otherwise every stray sphere would make a whole pile tick.
    """
    if not (other.heaped and other.slot == 0 and now < other.until < math.inf):
        return False
    theirs = rests[partner]
    same = body.heaped > 0 and own.leader == theirs.leader and own.ticked == theirs.ticked
    return bool(not same and theirs.skin > 0.0 and rests[theirs.leader].spheres > _MUCH_LARGER * (slots + 8))


@kernel
def collect(engine: Engine, ties: Ties, seed: int, pressed: int, lasting: bool) -> tuple[int, int]:
    """Gather everything connected to a sphere, and return the numbers of slots and contacts.

    For a hit, bodies are connected if they all but touch. For `lasting` contact they are if they
    may press on each other within a tick. The seed and `pressed` are in any case. The count is
    NO_ROOM if the workspace is too small.
    """
    common, bodies, members, glue = engine.common[0], engine.bodies, ties.members, ties.glue
    slots, slot, count, rest = _enrol(common, bodies, glue, members, seed, 1), 0, 0, ties.rests[seed]
    if slots == NO_ROOM:
        return 1, NO_ROOM
    while slot + 1 < slots:
        slot += 1
        member = members[slot]
        if member.role > PART:
            continue
        sphere, body = member.sphere, bodies[member.sphere]
        # A heap that has ticked at this very instant is taken whole. Two could else trade a sphere for ever.
        mate = ties.rests[sphere].next
        if (
            lasting
            and body.heaped
            and ties.rests[sphere].ticked == common.now
            and mate != NOBODY
            and bodies[mate].slot == 0
        ):
            free = _enrol(common, bodies, glue, members, mate, slots)
            if free == NO_ROOM:
                return slots, NO_ROOM
            slots = free
        x1, v1, a1 = motion_now(common, body)
        found = find_all_nearby(engine, body)
        if common.has_obstacles:
            found = find_obstacles(engine, sphere, found)
        common.counts.work += found + 8
        for index in range(-common.walls, found):
            partner = engine.grid.nearby[index] if index >= 0 else common.count - 1 - index
            other = bodies[partner]
            if 0 < other.slot <= slot:
                continue
            x2, v2, a2 = motion_now(common, other)
            if other.kind == GLUED:
                if are_one(glue, bodies, sphere, partner):
                    continue
                x2, v2, a2 = true_motion(common, glue, other, partner, 0.0)
            size, reach, distance = min(body.radius, other.radius), body.radius, math.inf
            if is_fixed(other):
                fixture = fixture_of(engine, partner)
                gap, normal = gap_and_normal(fixture, x1, reach, common.now)
                distance, met = bend_of(fixture, reach), min(seed, pressed) == sphere and max(seed, pressed) == partner
                if not met and beyond_ends(fixture, x1)[0] > touch_gap(common, x1, v1, v2, reach):
                    continue
            else:
                reach, distance = reach + other.radius, length(minus(x2, x1))
                gap, normal = distance - reach, times(minus(x2, x1), 1.0 / distance)
            if not gap <= REACH * size:
                continue
            if count + 1 == len(ties.contacts):  # the last is kept free, for swapping
                return slots, NO_ROOM
            contact = ties.contacts[count]
            store(contact.line, normal)
            store(contact.velocity, v1)
            store(contact.drift, minus(v2, v1))
            store(contact.pull, minus(a2, a1))
            contact.gap, contact.distance, contact.radius, contact.closing = (
                gap,
                distance,
                size,
                dot(minus(v1, v2), normal),
            )
            contact.blur, contact.calm = touch_gap(common, x1, v1, v2, reach), calm_speed(body, other, v1, v2)
            contact.wall_speed = dot(v2, normal) if is_fixed(other) else 0.0
            contact.on_part = is_fixed(other) and not is_still_wall(other)
            contact.on_post = contact.on_part and fixture_of(engine, partner).form == POST
            contact.e = restitution_of(engine, sphere, partner)
            if lasting:
                waits = rest.stalls == 0 and _can_wait(
                    common.now, ties.rests, body, ties.rests[sphere], other, partner, slots
                )
                connected = not waits and _is_pressing(common, body, other, contact, rest)
            else:
                connected = gap <= WEDGED * size + contact.blur
            if not (connected or (sphere == seed and partner == pressed) or (sphere == pressed and partner == seed)):
                continue
            if not is_fixed(other) and other.slot == 0:
                free = _enrol(common, bodies, glue, members, partner, slots)
                if free == NO_ROOM:
                    return slots, NO_ROOM
                slots = free
            count += 1
            contact.sphere, contact.partner, contact.wedged = sphere, partner, False
            contact.first, contact.first_spin = member.mover, member.spin
            contact.second, contact.second_spin = members[other.slot].mover, members[other.slot].spin
    return slots, count


@kernel
def face(glue: Glue, members: Array, contacts: Array) -> None:
    """Aim every contact along its present line of centres."""
    for index in range(len(contacts)):
        contact = contacts[index]
        store(contact.normal, load(contact.line))
        if contact.first_spin | contact.second_spin:
            first_arm = arm_of(glue, contact.sphere, contact.first_spin)
            set_levers(glue, contact, first_arm, arm_of(glue, contact.partner, contact.second_spin))
        aim(members, contact)


@kernel
def dismiss(bodies: Array, members: Array, slots: int) -> None:
    for slot in range(1, slots):
        bodies[members[slot].sphere].slot = 0
