"""One tick of one heap: collect it, solve it, and send its bodies on their way, or to sleep.

Each heap ticks by itself, when the `until` of one of its spheres comes. Predictions still guard
every pair, so a poor solution costs time, never an overlap.
"""

import math

from physics.kernel.broadphase.queue import invalidate
from physics.kernel.contact.groups import NO_ROOM, collect, dismiss, face
from physics.kernel.contact.loads import find_loads, free_pull
from physics.kernel.contact.sleep import is_balanced, move_as_one
from physics.kernel.contact.wedges import mark_wedges, momentum_in, wedges_the_piston
from physics.kernel.glue.bodies import launch, rigid_of
from physics.kernel.glue.turning import momentum_of
from physics.kernel.motion import book, book_twist, catch_up, next_instant
from physics.kernel.piston import halt
from physics.kernel.state import BY_LASTING, BY_PISTON, BY_SOLVER, NOBODY, Body, Common, Engine
from physics.kernel.ties import CENTRE, LONE, MOST_BONDS, PART, Glue, Heap, Member, Rest, Ties
from physics.kernel.tolerances import (
    CALM,
    CREDIT,
    EASY_SWEEPS,
    HEAPED_TICKS,
    LEAST_PUSH,
    LEAST_SKIN,
    MOST_EFFORT,
    MOST_HURRY,
    MOST_LEVERAGE,
    MOST_STALLS,
    MOST_SWEEPS,
    REACH,
    SINK,
    SKIN,
    STALLED,
)
from physics.kernel.vectors import ZERO, along, dot, length, load, minus, store, times
from physics.support.arrays import Array
from physics.support.compiling import inline, kernel

_WORK_PER_SLOT = 20
_QUICKER, _SLOWER = 0.7, 1.2  # the most that the pace changes in one tick
_THINNER, _THICKER = 0.8, 4.0  # the same for the skin


@kernel
def _leave_old_heaps(engine: Engine, rests: Array, members: Array) -> None:
    """A sphere that is left behind has lost its loads' counterparts, so it must tick now too."""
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
def _recall(bodies: Array, rests: Array, heap: Heap, members: Array, contacts: Array) -> float:
    """Pool what the spheres remember. Return the smallest radius."""
    heap.credit, heap.skin, heap.stalls, smallest = 0.0, 0.0, 0, math.inf
    for slot in range(1, len(members)):
        body, rest = bodies[members[slot].sphere], rests[members[slot].sphere]
        if members[slot].role <= PART:
            smallest = min(smallest, body.radius)
            if body.heaped:
                mover = members[members[slot].mover]
                mover.heaped = max(mover.heaped, body.heaped)
                heap.credit += rest.credit
                heap.skin, heap.stalls = max(heap.skin, rest.skin), max(heap.stalls, rest.stalls)
    for index in range(len(contacts)):
        contact = contacts[index]
        rest, contact.force = rests[min(contact.sphere, contact.partner)], 0.0
        for bond in range(rest.bonds):
            if rest.partners[bond] == max(contact.sphere, contact.partner):
                contact.force = rest.forces[bond]
        contact.last_force, contact.blow = contact.force, 0.0
    return smallest


@kernel
def _note_loads(rests: Array, members: Array, contacts: Array) -> None:
    for slot in range(1, len(members)):
        rests[members[slot].sphere].bonds = 0
    for index in range(len(contacts)):
        contact = contacts[index]
        for slot in (contact.first, contact.second):
            members[slot].loaded |= (contact.second > 0 or contact.on_part) and (
                contact.force > 0.0 or contact.blow > 0.0
            )
            members[slot].carried |= contact.force > 0.0 or members[slot].loaded
        rest = rests[min(contact.sphere, contact.partner)]
        if contact.force > 0.0 and rest.bonds < MOST_BONDS:
            rest.partners[rest.bonds], rest.forces[rest.bonds] = max(contact.sphere, contact.partner), contact.force
            rest.bonds += 1


@kernel
def _choose_who_stays(now: float, rests: Array, heap: Heap, members: Array) -> None:
    """A lone sphere that only a wall carries needs no ticks, since it slides exactly. Beside a heap it stays in."""
    any_loaded = False
    for slot in range(1, len(members)):
        any_loaded |= members[slot].loaded or (members[slot].role == CENTRE and members[slot].carried)
    if not any_loaded and heap.stalls == 0:
        heap.skin = 0.0  # so that it lies right on the wall when it leaves
    for slot in range(1, len(members)):
        member = members[slot]
        stays = member.loaded or (member.carried and (member.role == CENTRE or (member.heaped > 0 and any_loaded)))
        member.taken = stays or member.heaped > 0
        member.heaped = HEAPED_TICKS if stays else max(member.heaped - (rests[member.sphere].ticked < now), 0)


@inline
def _send_off(common: Common, body: Body, member: Member, heaped: bool) -> float:
    """Give a lone sphere or a centre its velocity and acceleration. Return the energy (J) that it gains."""
    catch_up(common, body)
    before, after = load(body.velocity), load(member.after)
    change = minus(after, before)
    book(common, BY_LASTING, 0.0, load(body.position), times(change, body.mass))
    store(body.velocity, after)
    store(body.acceleration, load(member.pull) if heaped else load(common.settings.gravity))
    common.accelerating |= load(body.acceleration) != ZERO
    return body.mass * dot(change, along(before, change, 0.5))


@kernel
def _commit(engine: Engine, ties: Ties, members: Array, asleep: bool) -> None:
    common, bodies, heap = engine.common[0], engine.bodies, ties.heap[0]
    due, gained = max(common.now + heap.tick, next_instant(common.now)), -heap.work
    common.books.energy[BY_PISTON] += heap.work
    mass, size, leader, last = 0.0, 0, NOBODY, NOBODY
    for slot in range(1, len(members)):
        member = members[slot]
        mover, body = members[member.mover], bodies[member.sphere]
        if member.role > PART or not mover.taken:
            continue
        heaped = mover.heaped
        until = math.inf if heaped == 0 or (asleep and mover.carried) else due
        if member.role == LONE:
            gained += _send_off(common, body, member, heaped > 0)
            body.until = until
            invalidate(engine.queue, bodies, member.sphere)
        elif member.sphere == mover.sphere:
            rigid, spin = rigid_of(ties.glue, member.sphere), members[member.spin]
            before, change = load(spin.before), minus(load(spin.after), load(spin.before))
            gained += _send_off(common, rigid.centre, mover, heaped > 0) + dot(change, along(before, change, 0.5))
            momentum = momentum_of(rigid, load(spin.after))
            book_twist(common, BY_LASTING, minus(momentum, load(rigid.momentum)))
            store(rigid.momentum, momentum)
            driven = minus(load(spin.pull), free_pull(common, ties.glue, spin))
            store(rigid.torque, momentum_of(rigid, driven) if heaped and mover.carried else ZERO)
            launch(engine, ties.glue, rigid, until)
        rest, body.heaped = ties.rests[member.sphere], heaped
        body.calm = 0.05 * SINK * body.radius / heap.pace + CALM * length(load(mover.before))
        if heaped:
            leader = member.sphere if leader == NOBODY else leader
            rest.next, rest.leader, last = last, leader, member.sphere
            rest.skin, rest.pace, rest.ticked, rest.tick, rest.stalls = (
                heap.skin,
                heap.pace,
                common.now,
                heap.tick,
                heap.stalls,
            )
            mass, size = mass + body.mass, size + 1
    common.books.energy[BY_LASTING if gained < 0.0 else BY_SOLVER] += gained
    if leader != NOBODY:
        # One nudge for each of its spheres costs about as much as a tick.
        ties.rests[leader].next, ties.rests[leader].patience = last, size
        ties.rests[leader].shaken, ties.rests[leader].spheres = False, size
        credit = max(heap.credit + CREDIT * max(heap.lost, 0.0) - heap.gain, 0.0)
        for _ in range(size):
            ties.rests[last].credit, last = credit * bodies[last].mass / mass, ties.rests[last].next


@inline
def _review_last_tick(common: Common, heap: Heap, rest: Rest, leader: Rest) -> None:
    """Forgive stalls once time has moved on. A heap that is shaken faster than it ticks quickens its pace."""
    elapsed = common.now - rest.ticked
    if elapsed > STALLED * rest.tick:
        heap.stalls = max(heap.stalls - 1, 0) if heap.skin < SKIN else 0
    if heap.skin == 0.0:
        heap.pace = math.inf
    elif leader.patience > 0:
        heap.pace = _SLOWER * rest.pace
    else:
        heap.pace = min(max(elapsed / _QUICKER, _QUICKER * rest.pace), rest.pace)


@inline
def _adjust_skin(heap: Heap, work: float, haste: float) -> None:
    """A heap has only as much skin as it needs. `haste` is how many ticks it makes in the time of a usual one."""
    hard, effort = heap.sweeps > MOST_SWEEPS or haste > _THICKER, work * haste
    if (hard and effort > MOST_EFFORT) or heap.stalls > 1:
        heap.skin = min(max(_THICKER * heap.skin, LEAST_SKIN), SKIN)
    elif effort * _THICKER < MOST_EFFORT or (heap.sweeps <= EASY_SWEEPS and haste < _SLOWER):
        heap.skin = _THINNER * heap.skin if heap.skin > LEAST_SKIN else 0.0


@kernel
def _jams_the_piston(common: Common, glue: Glue, heap: Heap, members: Array, contacts: Array, solved: bool) -> bool:
    """Whether a heap that the piston advances on cannot give way, or only by squirting a sphere out."""
    advance, blow, force, moved, pulled = 0.0, 0.0, 0.0, 0.0, 0.0
    for index in range(len(contacts)):
        contact = contacts[index]
        if contact.wall_speed < 0.0:
            advance, blow, force = -contact.wall_speed, blow + contact.blow, force + contact.force
            moved += LEAST_PUSH * contact.mass * advance
    if advance == 0.0:
        return False
    for slot in range(1, len(members)):
        member = members[slot]
        moved += momentum_in(members, slot, minus(load(member.after), load(member.before)))
        pulled += momentum_in(members, slot, minus(load(member.pull), free_pull(common, glue, member)))
    if (
        not solved
        or heap.stalls >= MOST_STALLS // 2
        or blow + force * heap.tick > MOST_LEVERAGE * (moved + pulled * heap.tick)
    ):
        return True
    if heap.stalls > 1:
        face(glue, members, contacts)
        mark_wedges(glue, members, contacts)
    return wedges_the_piston(contacts)


@kernel
def _tick_again(engine: Engine, members: Array) -> None:
    for slot in range(1, len(members)):
        if engine.bodies[members[slot].sphere].heaped:
            engine.bodies[members[slot].sphere].until = engine.common[0].now
            invalidate(engine.queue, engine.bodies, members[slot].sphere)


@kernel
def _book_pistons_loads(common: Common, rests: Array, members: Array, contacts: Array, asleep: bool) -> None:
    """All work of the loads is booked as the solver's error. The piston's share is moved once a tick has ended."""
    for slot in range(1, len(members)):
        rest = rests[members[slot].sphere]
        if rest.power != 0.0:
            common.books.energy[BY_PISTON] += rest.power * (common.now - rest.ticked)
            common.books.energy[BY_SOLVER] -= rest.power * (common.now - rest.ticked)
            rest.power = 0.0
    for index in range(0 if asleep else len(contacts)):
        rests[contacts[index].sphere].power -= contacts[index].force * contacts[index].wall_speed


@kernel
def settle(engine: Engine, ties: Ties, seed: int, pressed: int) -> bool:
    """Run a tick of the heap around a sphere. False, with nothing changed, if the workspace is too small."""
    common, bodies, heap = engine.common[0], engine.bodies, ties.heap[0]
    rest = ties.rests[seed]
    slots, count = collect(engine, ties, seed, pressed, True)
    members, contacts = ties.members[:slots], ties.contacts[: max(count, 0)]
    if count != NO_ROOM:
        _leave_old_heaps(engine, ties.rests, members)
    dismiss(bodies, members, slots)
    if count == NO_ROOM:
        return False
    smallest = _recall(bodies, ties.rests, heap, members, contacts)
    _review_last_tick(common, heap, rest, ties.rests[rest.leader])
    work = common.counts.work
    solved = find_loads(common, ties.glue, ties.packed, heap, members, contacts, smallest) and heap.stalls < MOST_STALLS
    if _jams_the_piston(common, ties.glue, heap, members, contacts, solved):
        halt(engine)
        _tick_again(engine, members)
        return True
    _note_loads(ties.rests, members, contacts)
    cut_short = max(common.now - rest.ticked, heap.pace / MOST_HURRY) if common.settings.falling else math.inf
    _adjust_skin(heap, common.counts.work - work + _WORK_PER_SLOT * slots, heap.pace / min(heap.tick, cut_short))
    asleep = solved and is_balanced(common, bodies, ties.rests, heap, members, contacts, smallest)
    if not solved:
        heap.tick, heap.stalls, heap.lost, heap.gain, heap.work = heap.pace, MOST_STALLS // 2, 0.0, 0.0, 0.0
        common.counts.failed_ticks += 1
        for slot in range(1, slots):
            members[slot].loaded = members[slot].carried = True
    if asleep or not solved:
        move_as_one(common, members, contacts, heap.skin if solved else REACH, not solved)
    _book_pistons_loads(common, ties.rests, members, contacts, asleep or not solved)
    _choose_who_stays(common.now, ties.rests, heap, members)
    _commit(engine, ties, members, asleep)
    common.counts.ticks += 1
    return True
