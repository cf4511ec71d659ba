"""A heap whose loads balance keeps its shape. It then moves as one body, and needs no ticks."""

import math

from physics.kernel.contact.pace import pace_of
from physics.kernel.contact.records import Heap
from physics.kernel.motion import motion_now, resting_on
from physics.kernel.solving.records import PART, SPIN
from physics.kernel.state import Common, Vector
from physics.kernel.ties import Island
from physics.kernel.tolerances import QUIET_TICKS, ROUND_OFF, STILL
from physics.kernel.vectors import ZERO, along, dot, length, load, minus, store, times
from physics.support.arrays import Array
from physics.support.compiling import inline, kernel

_PLACE_NOISE = 10.0 * ROUND_OFF  # share of a coordinate by which a still sphere may seem to shift


@kernel
def _mean_skin(heap: Heap, contacts: Array, loads: Array) -> float:
    """In radii, over the loaded contacts. NaN if there are none."""
    skin, loaded = 0.0, 0.0
    for index in range(len(contacts)):
        contact = contacts[index]
        if loads[index].force > 0.0:
            skin, loaded = skin + min(max(contact.gap / contact.radius, 0.0), heap.skin), loaded + 1.0
    return skin / loaded if loaded else math.nan


@kernel
def _is_pinned(common: Common, island: Island, loads: Array, within: float) -> bool:
    """Whether it leans on a part, or is within so many radii of one. Unlike a wall, that leaves it no way to slide."""
    pinned = common.settings.grounded
    for index in range(len(island.contacts)):
        contact = island.contacts[index]
        near = loads[index].force > 0.0 or contact.gap <= within * contact.radius
        pinned |= contact.on_part and island.members[contact.first].carried and near
    return pinned


@inline
def _is_carried_sphere(members: Array, slot: int) -> bool:
    return bool(members[slot].role <= PART and members[members[slot].mover].carried)


@inline
def _common_shift(common: Common, bodies: Array, rests: Array, island: Island, loads: Array) -> Vector:
    """How far the carried spheres have moved together since the wait began, in a way that nothing opposes."""
    if _is_pinned(common, island, loads, -math.inf):
        return ZERO
    members, shift, mass = island.members, ZERO, 0.0
    for slot in range(1, len(members)):
        if _is_carried_sphere(members, slot):
            body, rest = bodies[members[slot].sphere], rests[members[slot].sphere]
            shift, mass = (
                along(shift, minus(motion_now(common, body)[0], load(rest.anchor)), body.mass),
                mass + body.mass,
            )
    shift = times(shift, 1.0 / mass)
    for index in range(len(island.contacts)):  # it may slide along a wall, but not leave it
        if island.contacts[index].second == 0 and loads[index].force > 0.0:
            normal = load(island.contacts[index].line)
            shift = along(shift, normal, -dot(shift, normal))
    return shift


@inline
def _waiting_since(bodies: Array, rests: Array, members: Array) -> float:
    """When (s) the carried spheres began to wait for sleep. NaN unless all began together."""
    since, is_first = math.nan, True
    for slot in range(1, len(members)):
        if _is_carried_sphere(members, slot):
            sphere = members[slot].sphere
            if not (bodies[sphere].heaped > 0 and (is_first or rests[sphere].anchored == since)):
                return math.nan
            since, is_first = rests[sphere].anchored, False
    return since


@kernel
def is_balanced(common: Common, bodies: Array, rests: Array, heap: Heap, island: Island, loads: Array) -> bool:
    """Whether the carried spheres have kept their places in the heap for long enough. If not, the wait starts anew."""
    members, leeway = island.members, STILL + _mean_skin(heap, island.contacts, loads)
    if math.isnan(leeway) or common.settings.weight == 0.0:
        return False
    window, since = QUIET_TICKS * pace_of(common, heap.smallest, 0.0), _waiting_since(bodies, rests, members)
    shift, kept = _common_shift(common, bodies, rests, island, loads), not math.isnan(since)
    for slot in range(1, len(members)):
        if _is_carried_sphere(members, slot):
            member = members[slot]
            place = motion_now(common, bodies[member.sphere])[0]
            limit = leeway * bodies[member.sphere].radius + _PLACE_NOISE * length(place)
            kept &= length(minus(minus(place, load(rests[member.sphere].anchor)), shift)) <= limit
    asleep = kept and common.now - since >= window
    if kept and not asleep:
        return False
    for slot in range(1, len(members)):
        rest = rests[members[slot].sphere]
        rest.anchored = math.nan if asleep else common.now  # whatever wakes it starts a new wait
        store(rest.anchor, motion_now(common, bodies[members[slot].sphere])[0])
    return asleep


@kernel
def move_as_one(common: Common, island: Island, loads: Array, within: float, failed: bool) -> None:
    """Give the carried members the velocity of their centre of mass, but none into a wall `within` so many radii."""
    members, mass, momentum, pull = island.members, 0.0, ZERO, load(common.settings.gravity)
    for slot in range(1, len(members)):
        member = members[slot]
        if member.carried and member.role != SPIN and member.role != PART:
            mass += 1.0 / member.inverse_mass
            momentum = along(momentum, load(member.before), 1.0 / member.inverse_mass)
    velocity = times(momentum, 1.0 / mass)
    if _is_pinned(common, island, loads, within if failed else -math.inf):
        velocity = pull = ZERO
    for index in range(len(island.contacts)):
        contact, is_loaded = island.contacts[index], loads[index].force > 0.0
        near = is_loaded or contact.gap <= contact.gap_noise + within * contact.radius
        if contact.second == 0 and not contact.on_part and members[contact.first].carried and near:
            normal = load(contact.line)
            if is_loaded or dot(pull, normal) > 0.0 or dot(velocity, normal) > 0.0:
                velocity = along(velocity, normal, -dot(velocity, normal))
            pull = resting_on(pull, normal)
    for slot in range(1, len(members)):
        member = members[slot]
        if members[member.mover].carried:
            store(member.after, ZERO if member.role == SPIN else velocity)
            store(member.pull, ZERO if member.role == SPIN else pull)
