"""One tick of one heap: collect it, solve it, and send its bodies on their way, or to sleep.

Each heap ticks by itself, when the `until` of one of its spheres comes. Predictions still guard
every pair, so a poor solution costs time, never an overlap. docs/contact.md follows a tick through.
"""

import math

from physics.kernel import piston
from physics.kernel.contact.dragging import keep_friction, send_spin_off, spins_have_settled
from physics.kernel.contact.gathering import collect_heap
from physics.kernel.contact.loads import find_loads
from physics.kernel.contact.memory import (
    choose_who_stays,
    forget_self_stress,
    leave_old_heaps,
    note_loads,
    recall,
    remember,
    warm_start,
)
from physics.kernel.contact.records import Heap
from physics.kernel.contact.skin import adjust_skin
from physics.kernel.contact.sleep import is_balanced, move_as_one
from physics.kernel.fixtures import fixture_of
from physics.kernel.glue.bodies import launch, rigid_of
from physics.kernel.glue.turning import momentum_of
from physics.kernel.hits.rolling import roll_on
from physics.kernel.hits.sliding import time_to_end
from physics.kernel.motion import book, book_twist, catch_up, motion_now, next_instant
from physics.kernel.queue import invalidate
from physics.kernel.solving.islands import NO_ROOM, dismiss, free_pull, part_of
from physics.kernel.solving.records import LONE, PART, Member
from physics.kernel.state import BY_LASTING, BY_PISTON, BY_SOLVER, Body, Common, Engine
from physics.kernel.ties import Glue, Island, Ties
from physics.kernel.tolerances import MOST_FAILURES, MOST_HURRY, REACH, SLOP, SLOP_NOISE, SPEED_NOISE
from physics.kernel.vectors import ZERO, along, dot, length, load, minus, store, times
from physics.support.arrays import Array
from physics.support.compiling import inline, kernel

_WORK_PER_SLOT = 20


@inline
def _send_off(common: Common, body: Body, member: Member) -> float:
    """Give a lone sphere or a centre its velocity and acceleration. Return the energy (J) that it gains."""
    catch_up(common, body)
    before, after = load(body.velocity), load(member.after)
    change = minus(after, before)
    book(common, BY_LASTING, 0.0, load(body.position), times(change, body.mass))
    store(body.velocity, after)
    store(body.acceleration, load(member.pull) if member.heaped else load(common.settings.gravity))
    common.accelerating |= load(body.acceleration) != ZERO
    return body.mass * dot(change, along(before, change, 0.5))


@inline
def _send_off_glued(engine: Engine, glue: Glue, centre: Member, spin: Member, until: float) -> float:
    """The same for a whole glued body."""
    common, rigid = engine.common[0], rigid_of(glue, centre.sphere)
    before, change = load(spin.before), minus(load(spin.after), load(spin.before))
    gained = _send_off(common, rigid.centre, centre) + dot(change, along(before, change, 0.5))
    momentum = momentum_of(rigid, load(spin.after))
    book_twist(common, BY_LASTING, minus(momentum, load(rigid.momentum)))
    store(rigid.momentum, momentum)
    driven = minus(load(spin.pull), free_pull(common, glue, spin))
    store(rigid.torque, momentum_of(rigid, driven) if centre.heaped and centre.carried else ZERO)
    launch(engine, glue, rigid, until)
    return gained


@kernel
def _send_all_off(engine: Engine, ties: Ties, members: Array, wait: float, asleep: bool, solved: bool) -> None:
    common, bodies, glue, heap = engine.common[0], engine.bodies, ties.glue, ties.heap[0]
    due, gained = max(common.now + wait, next_instant(common.now)), -heap.work
    for slot in range(1, len(members)):
        member = members[slot]
        mover, body = members[member.mover], bodies[member.sphere]
        if member.role > PART or not mover.taken:
            continue
        until = math.inf if mover.heaped == 0 or (asleep and mover.carried) else due
        if member.role == LONE:
            if common.rough:
                is_one = member.carried and (asleep or not solved)  # with the rest of its heap
                send_spin_off(engine, ties, slot, member.heaped > 0 and not is_one, is_one)
            gained += _send_off(common, body, member)
            body.until = until
            invalidate(engine.queue, bodies, member.sphere)
        elif member.sphere == mover.sphere:
            gained += _send_off_glued(engine, glue, mover, members[member.spin], until)
        body.heaped = mover.heaped
        body.speed_noise = SLOP_NOISE * SLOP * body.radius / heap.pace + SPEED_NOISE * length(load(mover.before))
        if common.settings.grounded and member.role == LONE:
            roll_on(engine, member.sphere)
    common.books.energy[BY_PISTON] += heap.work
    common.books.energy[BY_LASTING if gained < 0.0 else BY_SOLVER] += gained


@kernel
def _time_to_an_end(engine: Engine, island: Island, loads: Array) -> float:
    """The wait (s) until a sphere leaves a barrier that carries it. The force must not outlast that."""
    common, wait = engine.common[0], math.inf
    for index in range(len(island.contacts)):
        contact, own = island.contacts[index], loads[index]
        if own.force > 0.0 and contact.on_part:
            body, mover = engine.bodies[contact.sphere], island.members[contact.first]
            velocity, pull = load(mover.after), load(mover.pull)
            if contact.first_spin:
                velocity, pull = minus(ZERO, load(own.drift)), minus(ZERO, load(own.pull))
            motion = motion_now(common, body)[0], velocity, pull
            wait = min(wait, time_to_end(common, fixture_of(engine, contact.partner), motion, body.radius))
    return wait


@kernel
def _tick_again(engine: Engine, members: Array) -> None:
    for slot in range(1, len(members)):
        if engine.bodies[members[slot].sphere].heaped:
            engine.bodies[members[slot].sphere].until = engine.common[0].now
            invalidate(engine.queue, engine.bodies, members[slot].sphere)


@inline
def _give_up(common: Common, heap: Heap, members: Array) -> None:
    """No solution holds, so all members will move as one body for a usual tick."""
    heap.tick, heap.failures, heap.lost, heap.gain, heap.work = heap.pace, MOST_FAILURES // 2, 0.0, 0.0, 0.0
    common.counts.failed_ticks += 1
    for slot in range(1, len(members)):
        members[slot].loaded = members[slot].carried = True


@kernel
def tick(engine: Engine, ties: Ties, seed: int, pressed: int) -> bool:
    """Run a tick of the heap around a sphere. False, with nothing changed, if the workspace is too small."""
    common, bodies, rests, loads, heap = engine.common[0], engine.bodies, ties.rests, ties.loads, ties.heap[0]
    slots, count = collect_heap(engine, ties.glue, rests, ties.island, seed, pressed)
    island = part_of(ties.island, slots, 0, max(count, 0))
    members, contacts = island.members, island.contacts
    if count != NO_ROOM:
        leave_old_heaps(engine, rests, members)
    dismiss(bodies, members, slots)
    if count == NO_ROOM:
        return False

    recall(common, bodies, rests, heap, members, rests[seed])
    warm_start(rests, contacts, loads)
    forget_self_stress(common, island, loads)
    work = common.counts.work
    solved = find_loads(engine, ties, island) and heap.failures < MOST_FAILURES
    if piston.stops_at_a_tick(engine, ties, island, solved):
        _tick_again(engine, members)
        return True
    note_loads(rests, island, loads)
    if common.rough:
        keep_friction(engine, ties, island)
    cut_short = max(common.now - rests[seed].ticked, heap.pace / MOST_HURRY) if common.settings.weight else math.inf
    work = common.counts.work - work + _WORK_PER_SLOT * slots
    adjust_skin(heap, work, heap.pace / min(heap.tick, cut_short), common.count)

    asleep = solved and (not common.rough or spins_have_settled(ties, members))
    asleep = asleep and is_balanced(common, bodies, rests, heap, island, loads)
    piston.book_past_forces(common, bodies, rests, members)
    if not solved:
        _give_up(common, heap, members)
    if asleep or not solved:
        move_as_one(common, island, loads, heap.skin if solved else REACH, not solved)
    else:
        piston.note_power(rests, contacts, loads)
    choose_who_stays(common.now, rests, heap, members)
    wait = min(heap.tick, _time_to_an_end(engine, island, loads)) if common.has_obstacles else heap.tick
    _send_all_off(engine, ties, members, wait, asleep, solved)
    remember(common.now, common.settings.weight, bodies, rests, heap, members)
    common.counts.ticks += 1
    return True
