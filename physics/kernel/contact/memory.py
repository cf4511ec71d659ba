"""What a heap's spheres remember from one tick to the next, and which of them stay in it."""

import math

from physics.kernel.contact.pace import carried_over
from physics.kernel.contact.records import Heap
from physics.kernel.queue import invalidate
from physics.kernel.solving.records import CENTRE, LONE, PART
from physics.kernel.state import NOBODY, Common, Engine
from physics.kernel.ties import MOST_WARM_STARTS, Island, Rest
from physics.kernel.tolerances import FAILED_WITHIN, HEAPED_TICKS, MOST_RESERVE, RESERVE_PER_MEMBER, RESERVE_SHARE, SKIN
from physics.kernel.vectors import length, load, store
from physics.support.arrays import Array
from physics.support.compiling import inline, kernel

_SELF_STRESS = 1e4  # times a heap's weight and inertia, above which a force is not kept


@kernel
def leave_old_heaps(engine: Engine, rests: Array, members: Array) -> None:
    """A sphere that is left behind has lost its forces' counterparts, so it must tick now too."""
    for slot in range(1, len(members)):
        sphere = members[slot].sphere
        while rests[sphere].next != NOBODY:
            rest = rests[sphere]
            sphere, rest.next = rest.next, NOBODY
            body = engine.bodies[sphere]
            if body.slot == 0 and body.heaped and body.until > engine.common[0].now:
                body.until = engine.common[0].now
                invalidate(engine.queue, engine.bodies, sphere)


@kernel
def recall(common: Common, bodies: Array, rests: Array, heap: Heap, members: Array, seed: Rest) -> None:
    """Pool what the spheres remember. Failures are forgiven once time has moved on."""
    heap.reserve, heap.skin, heap.failures, heap.smallest = 0.0, 0.0, 0, math.inf
    for slot in range(1, len(members)):
        body, rest = bodies[members[slot].sphere], rests[members[slot].sphere]
        if members[slot].role <= PART:
            heap.smallest = min(heap.smallest, body.radius)
            if body.heaped:
                mover = members[members[slot].mover]
                mover.heaped = max(mover.heaped, body.heaped)
                heap.reserve += rest.reserve
                heap.skin, heap.failures = max(heap.skin, rest.skin), max(heap.failures, rest.failures)
    if common.now - seed.ticked > FAILED_WITHIN * seed.tick:
        heap.failures = max(heap.failures - 1, 0) if heap.skin < SKIN else 0
    heap.pace = carried_over(common, heap, seed, rests[seed.leader])


@kernel
def warm_start(rests: Array, contacts: Array, loads: Array) -> None:
    """Each contact's force starts from what it was at the last tick. Its sphere of the lower row remembers that."""
    for index in range(len(contacts)):
        contact, own = contacts[index], loads[index]
        rest, own.force = rests[min(contact.sphere, contact.partner)], 0.0
        for place in range(rest.remembered):
            if rest.partners[place] == max(contact.sphere, contact.partner):
                own.force = rest.forces[place]
        own.last_force, own.impact = own.force, 0.0
        store(own.pull, load(contact.pull))


@kernel
def note_loads(rests: Array, island: Island, loads: Array) -> None:
    """Mark the members that are loaded or carried, and keep the forces for the next warm start."""
    members, contacts = island.members, island.contacts
    for slot in range(1, len(members)):
        rests[members[slot].sphere].remembered, rests[members[slot].sphere].leans = 0, False
    for index in range(len(contacts)):
        if contacts[index].second == 0 and loads[index].force > 0.0:
            members[contacts[index].first].supports = min(members[contacts[index].first].supports + 1, 2)
    for index in range(len(contacts)):
        contact, force = contacts[index], loads[index].force
        is_like_a_wall = contact.on_strip and members[contact.first].supports < 2
        pushes = (contact.second > 0 or (contact.on_part and not is_like_a_wall)) and (
            force > 0.0 or loads[index].impact > 0.0
        )
        if pushes and contact.second > 0:
            rests[contact.sphere].leans = rests[contact.partner].leans = True
        for slot in (contact.first, contact.second):
            members[slot].loaded |= pushes
            members[slot].carried |= force > 0.0 or members[slot].loaded
        rest = rests[min(contact.sphere, contact.partner)]
        if force > 0.0 and rest.remembered < MOST_WARM_STARTS:
            rest.partners[rest.remembered], rest.forces[rest.remembered] = max(contact.sphere, contact.partner), force
            rest.remembered += 1


@kernel
def choose_who_stays(now: float, rests: Array, heap: Heap, members: Array) -> None:
    """A lone sphere that only walls or one strip carry slides exactly, so it leaves. Beside a heap it stays in."""
    any_loaded = False
    for slot in range(1, len(members)):
        any_loaded |= members[slot].loaded or (members[slot].role == CENTRE and members[slot].carried)
    if not any_loaded and heap.failures == 0:
        heap.skin = 0.0  # so that it lies right on the wall when it leaves
    for slot in range(1, len(members)):
        member = members[slot]
        stays = member.loaded or (member.carried and (member.role == CENTRE or (member.heaped > 0 and any_loaded)))
        member.taken = stays or member.heaped > 0
        if stays:
            member.heaped = HEAPED_TICKS
        elif rests[member.sphere].ticked < now:
            member.heaped = max(member.heaped - 1, 0)


@inline
def _stays(members: Array, slot: int) -> bool:
    mover = members[members[slot].mover]
    return bool(members[slot].role <= PART and mover.taken and mover.heaped > 0)


@kernel
def remember(now: float, gravity: float, bodies: Array, rests: Array, heap: Heap, members: Array) -> None:
    """Join the spheres that stay into a ring, and share the reserve out among them by mass."""
    mass, size, leader, last = 0.0, 0, NOBODY, NOBODY
    for slot in range(1, len(members)):
        if _stays(members, slot):
            sphere = members[slot].sphere
            rest, leader = rests[sphere], sphere if leader == NOBODY else leader
            rest.next, rest.leader, last = last, leader, sphere
            rest.skin, rest.pace, rest.failures = heap.skin, heap.pace, heap.failures
            rest.ticked, rest.tick = now, heap.tick
            mass, size = mass + bodies[sphere].mass, size + 1
    if leader == NOBODY:
        return
    rest = rests[leader]
    rest.next, rest.spheres, rest.shaken = last, size, False
    rest.deferrals = size  # one nudge for each of its spheres costs about as much as a tick
    reserve = max(heap.reserve + RESERVE_SHARE * max(heap.lost, 0.0) - heap.gain, 0.0)
    if gravity:
        lifts = max(MOST_RESERVE, RESERVE_PER_MEMBER * len(members))
        reserve = min(reserve, lifts * max(heap.skin, SKIN) * heap.smallest * mass * gravity)
    for _ in range(size):
        rests[last].reserve, last = reserve * bodies[last].mass / mass, rests[last].next


@kernel
def forget_self_stress(common: Common, island: Island, loads: Array) -> None:
    """A wedge can carry forces of any size that cancel, so warm starts drop them.

    If kept, friction would use them, and they would grow from tick to tick until their rounding threw spheres about.
    """
    most, pace = 0.0, math.inf
    for index in range(len(island.contacts)):
        contact = island.contacts[index]
        pace = min(pace, contact.radius / length(load(contact.drift)))
    for slot in range(1, len(island.members)):
        member = island.members[slot]
        if member.role == LONE or member.role == CENTRE:
            most += _SELF_STRESS * (common.settings.weight + length(load(member.before)) / pace) / member.inverse_mass
    for index in range(len(island.contacts)):
        if loads[index].force > most:
            loads[index].force = loads[index].last_force = 0.0
