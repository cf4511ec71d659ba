"""A heap whose loads balance keeps its shape. It then moves as one body, and needs no ticks."""

import math

from physics.kernel.contact.loads import pace_of
from physics.kernel.motion import motion_now, resting_on
from physics.kernel.state import Common
from physics.kernel.ties import PART, SPIN, Heap
from physics.kernel.tolerances import QUIET_TICKS, ROUND_OFF, STILL
from physics.kernel.vectors import ZERO, along, dot, length, load, minus, store, times
from physics.support.arrays import Array
from physics.support.compiling import kernel


@kernel
def _mean_skin(heap: Heap, contacts: Array) -> float:
    """In radii, over the loaded contacts. NaN if there are none."""
    skin, loaded = 0.0, 0.0
    for index in range(len(contacts)):
        contact = contacts[index]
        if contact.force > 0.0:
            skin, loaded = skin + min(max(contact.gap / contact.radius, 0.0), heap.skin), loaded + 1.0
    return skin / loaded if loaded else math.nan


@kernel
def _is_pinned(members: Array, contacts: Array, within: float) -> bool:
    """Whether it leans on a part, or is within so many radii of one. Unlike a wall, that leaves it no way to slide."""
    pinned = False
    for index in range(len(contacts)):
        contact = contacts[index]
        near = contact.force > 0.0 or contact.gap <= within * contact.radius
        pinned |= contact.on_part and members[contact.first].carried and near
    return pinned


@kernel
def is_balanced(
    common: Common, bodies: Array, rests: Array, heap: Heap, members: Array, contacts: Array, smallest: float
) -> bool:
    """Whether the carried spheres have kept their places in the heap for long enough. If not, the wait starts anew."""
    play, window = STILL + _mean_skin(heap, contacts), QUIET_TICKS * pace_of(common, smallest, 0.0)
    if math.isnan(play) or not common.settings.falling:
        return False
    shift, velocity, mass, since, kept = ZERO, ZERO, 0.0, math.nan, True
    for slot in range(1, len(members)):
        member, mover = members[slot], members[members[slot].mover]
        if member.role <= PART and mover.carried:
            body, rest = bodies[member.sphere], rests[member.sphere]
            shift = along(shift, minus(motion_now(common, body)[0], load(rest.anchor)), body.mass)
            velocity = along(velocity, load(mover.after), body.mass)
            kept &= body.heaped > 0 and rest.anchored == (since if mass else rest.anchored)
            mass, since = mass + body.mass, rest.anchored
    shift, velocity = times(shift, 1.0 / mass), times(velocity, 1.0 / mass)
    if _is_pinned(members, contacts, -math.inf):
        shift = velocity = ZERO
    for index in range(len(contacts)):  # it may slide along a wall, but not leave it
        if contacts[index].second == 0 and contacts[index].force > 0.0:
            normal = load(contacts[index].line)
            shift, velocity = along(shift, normal, -dot(shift, normal)), along(velocity, normal, -dot(velocity, normal))
    for slot in range(1, len(members)):
        member, mover = members[slot], members[members[slot].mover]
        body, rest = bodies[member.sphere], rests[member.sphere]
        if member.role <= PART and mover.carried:
            place = motion_now(common, body)[0]
            limit = play * body.radius + 10.0 * ROUND_OFF * length(place)
            speed = length(minus(load(mover.after), velocity))
            speed += length(load(members[member.spin].after)) * math.sqrt(mover.inverse_mass)
            kept &= length(minus(minus(place, load(rest.anchor)), shift)) <= limit
            kept &= speed * window <= QUIET_TICKS * limit
    asleep = kept and common.now - since >= window
    if kept and not asleep:
        return False
    for slot in range(1, len(members)):
        rest = rests[members[slot].sphere]
        rest.anchored = math.nan if asleep else common.now  # whatever wakes it starts a new wait
        store(rest.anchor, motion_now(common, bodies[members[slot].sphere])[0])
    return asleep


@kernel
def move_as_one(common: Common, members: Array, contacts: Array, within: float, failed: bool) -> None:
    """Give the carried members the velocity of their centre of mass, but none into a wall `within` so many radii."""
    mass, momentum, pull = 0.0, ZERO, load(common.settings.gravity)
    for slot in range(1, len(members)):
        member = members[slot]
        if member.carried and member.role != SPIN and member.role != PART:
            mass += 1.0 / member.inverse_mass
            momentum = along(momentum, load(member.before), 1.0 / member.inverse_mass)
    velocity = times(momentum, 1.0 / mass)
    if _is_pinned(members, contacts, within if failed else -math.inf):
        velocity = pull = ZERO
    for index in range(len(contacts)):
        contact = contacts[index]
        near = contact.force > 0.0 or contact.gap <= contact.blur + within * contact.radius
        if contact.second == 0 and not contact.on_part and members[contact.first].carried and near:
            normal = load(contact.line)
            leans = contact.force > 0.0 or dot(pull, normal) > 0.0 or dot(velocity, normal) > 0.0
            velocity = along(velocity, normal, -dot(velocity, normal) * leans)
            pull = resting_on(pull, normal)
    for slot in range(1, len(members)):
        member = members[slot]
        if members[member.mover].carried:
            store(member.after, ZERO if member.role == SPIN else velocity)
            store(member.pull, ZERO if member.role == SPIN else pull)
