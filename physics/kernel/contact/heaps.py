"""Lasting contact among spheres. At each tick, every heap gets velocities that last to the next.

Between ticks a heap that stands on a wall moves in straight lines, and gets gravity's impulse at
the tick. Spheres are convex, so a contact that does not close along its present normal cannot
overlap. Predictions still guard every pair: a poor solution costs time, never an overlap.
"""

import math

from physics.kernel.broadphase.queue import invalidate
from physics.kernel.contact.groups import NO_ROOM, collect, dismiss
from physics.kernel.contact.solver import solve
from physics.kernel.motion import book, carried, catch_up, is_carried, motion_now, resting_on
from physics.kernel.state import BY_LASTING, Body, Common, Engine, Workspace
from physics.kernel.tolerances import (
    CREEP,
    EXACT_CONTACTS,
    GAP_SHARE,
    HEAPED_TICKS,
    PREPAID,
    QUIET_TICKS,
    SKIN,
    SKIN_RATE,
    STUCK_TICKS,
    TICK_FALL,
    TICK_TRAVEL,
    TOUCH,
)
from physics.kernel.vectors import ZERO, along, dot, length, load, minus, store
from physics.support.arrays import Array
from physics.support.compiling import inline, kernel

_SOLVER_STEPS = 200
_LONGEST_TICK = 1e100  # s


@kernel
def _tick_length(common: Common, bodies: Array) -> float:
    tick, frame, framed = _LONGEST_TICK, ZERO, common.settings.half_box[0] < math.inf
    for sphere in range(common.count):
        body = bodies[sphere]
        if body.heaped:
            velocity = motion_now(common, body)[1]
            if not framed:
                frame, framed = velocity, True
            tick = min(tick, _own_tick(common, body.radius, length(minus(velocity, frame))))
    return tick


@inline
def _last_force(bonds: Array, body: Body, partner: int) -> float:
    for index in range(body.first_bond, body.first_bond + body.bond_count):
        if bonds[index].partner == partner:
            return float(bonds[index].force)
    return 0.0


@kernel
def _pace(heap: Array) -> float:
    """A heap's root-mean-square speed (m/s), weighted by mass."""
    mass, energy = 0.0, 0.0
    for slot in range(len(heap)):
        velocity = load(heap[slot].velocity)
        mass += 1.0 / heap[slot].inverse_mass
        energy += dot(velocity, velocity) / heap[slot].inverse_mass
    return math.sqrt(energy / mass)


@kernel
def _own_tick(common: Common, radius: float, speed: float) -> float:
    """The tick (s) that suits a sphere of this radius and speed."""
    falling = math.sqrt(TICK_FALL * radius / length(load(common.settings.gravity)))
    return min(falling, TICK_TRAVEL * radius / speed, _LONGEST_TICK)


@kernel
def _set_limits(common: Common, contacts: Array, tick: float, pace: float, skin: float, restore: float) -> None:
    """Allow each contact its closing speed. `restore` is the share of a lack to undo in a tick.

    A lack is undone at the contact's own pace: one small fast sphere can shorten the tick
    a thousandfold, and must not make the large ones spring apart.
    """
    for index in range(len(contacts)):
        contact = contacts[index]
        room = contact.gap - skin * contact.radius
        contact.patience = max(tick, _own_tick(common, contact.radius, pace))
        contact.allowed = GAP_SHARE * room / tick if room > 0.0 else restore * room / contact.patience
        margin = min(
            max(contact.gap, 0.0) / tick - contact.allowed, SKIN_RATE * skin * contact.radius / contact.patience
        )
        contact.tolerance = max(0.01 * TOUCH * contact.radius / contact.patience, 0.5 * margin)


@kernel
def _gains_energy(members: Array, contacts: Array) -> bool:
    """Whether restoring the skin would throw a heap about, as it does when one is wedged."""
    gain, allowance = 0.0, 0.0
    for index in range(len(contacts)):
        contact = contacts[index]
        gain += contact.impulse * (0.5 * contact.response - contact.closing)
        speed = SKIN * contact.radius / contact.patience
        allowance += 0.5 * speed * speed / members[contact.first].inverse_mass
    return not gain <= allowance


@kernel
def _move_as_one(members: Array, contacts: Array) -> None:
    """The last resort, which no contact can object to: one velocity, and none into a wall."""
    mass, momentum = 0.0, ZERO
    for slot in range(len(members)):
        mass += 1.0 / members[slot].inverse_mass
        momentum = along(momentum, load(members[slot].velocity), 1.0 / members[slot].inverse_mass)
    common = along(ZERO, momentum, 1.0 / mass)
    for index in range(len(contacts)):
        if contacts[index].second == 0:
            normal = load(contacts[index].normal)
            common = along(common, normal, -max(0.0, dot(common, normal)))
    for slot in range(len(members)):
        store(members[slot].velocity, common)
        store(members[slot].change, ZERO)
        members[slot].loaded = True


@kernel
def _solve_heap(engine: Engine, work: Workspace, heap: Array, contacts: Array, tick: float, elapsed: float) -> float:
    """Find a heap's changes of velocity, and return the skin (radii) that it keeps."""
    common, bodies, members = engine.common[0], engine.bodies, work.members
    for slot in range(len(heap)):
        member = heap[slot]
        body = bodies[member.sphere]
        credit = max(body.prepaid - (common.now - body.clock), -elapsed)
        owed = max(PREPAID * tick - credit, 0.0)
        pull = carried(common, body)
        store(member.velocity, along(load(member.velocity), pull, owed))
    for index in range(len(contacts)):
        contact = contacts[index]
        first, second = members[contact.first], members[contact.second]
        drift = minus(load(first.velocity), load(second.velocity))
        contact.closing = dot(drift, load(contact.normal))
        contact.force = _last_force(work.bonds, bodies[first.sphere], contact.partner) + _last_force(
            work.bonds, bodies[contact.partner], first.sphere
        )
        contact.impulse = contact.force * elapsed
    skin = SKIN if len(contacts) > EXACT_CONTACTS else 0.0
    restore, steps, pace = SKIN_RATE, 0, _pace(heap)
    for _ in range(2):
        _set_limits(common, contacts, tick, pace, skin, restore)
        steps = solve(members, contacts, _SOLVER_STEPS)
        common.counts.work += len(contacts) * (steps + 4)
        if not _gains_energy(members, contacts):
            break
        restore = 0.0
        for index in range(len(contacts)):
            contacts[index].impulse = 0.0
    for index in range(len(contacts)):
        contact = contacts[index]
        if contact.impulse > 0.0 and contact.second > 0:
            members[contact.first].loaded = members[contact.second].loaded = True
    solved = steps < _SOLVER_STEPS
    if common.heaps.stuck_ticks >= (STUCK_TICKS if not solved else 8 * STUCK_TICKS):
        _move_as_one(heap, contacts)
    return skin


@kernel
def _only_creeps(engine: Engine, heap: Array, creep: float) -> bool:
    """Whether the speeds, in radii a second, are under `creep` on average and never far over."""
    squares, fastest = 0.0, 0.0
    for slot in range(len(heap)):
        member = heap[slot]
        speed = length(along(load(member.velocity), load(member.change), 1.0))
        speed /= engine.bodies[member.sphere].radius
        squares, fastest = squares + speed * speed, max(fastest, speed)
    return squares <= len(heap) * creep * creep and fastest <= 4.0 * creep


@kernel
def _commit_heap(engine: Engine, heap: Array, contacts: Array, skin: float, tick: float, on_time: bool) -> bool:
    """Give a heap's spheres their new velocities. Return whether the heap is still."""
    common = engine.common[0]
    acceleration = gravity = load(common.settings.gravity)
    for index in range(len(contacts)):
        if contacts[index].second == 0:
            acceleration = resting_on(acceleration, load(contacts[index].normal))
    still = length(acceleration) == 0.0 and common.settings.falling
    still &= _only_creeps(engine, heap, (CREEP * skin + TOUCH) / tick)
    pace = _pace(heap)
    sleeps = still and common.heaps.quiet_ticks >= QUIET_TICKS
    for slot in range(len(heap)):
        member = heap[slot]
        body = engine.bodies[member.sphere]
        if not (member.loaded or body.heaped or sleeps):
            continue  # a passer-by
        catch_up(common, body)
        before = load(body.velocity)
        after = ZERO if sleeps else along(load(member.velocity), load(member.change), 1.0)
        body.heaped = HEAPED_TICKS if member.loaded else max(body.heaped - on_time, 0)
        if is_carried(common, body):
            body.prepaid = max(body.prepaid, PREPAID * tick)
        if is_carried(common, body) and not (body.heaped or sleeps) and length(load(member.change)) == 0.0:
            refund = carried(common, body)  # it falls freely from here on
            after = along(after, refund, -body.prepaid)
            body.prepaid = 0.0
        store(body.acceleration, acceleration if body.heaped else gravity)
        stride = body.radius / max(tick, _own_tick(common, body.radius, pace))
        body.parting, body.calm = SKIN_RATE * skin * stride, 0.1 * TOUCH * stride
        store(body.velocity, after)
        change = minus(after, before)
        energy = 0.5 * body.mass * dot(change, along(after, before, 1.0))
        book(common, BY_LASTING, energy, change, body.mass)
        invalidate(engine.queue, engine.bodies, member.sphere)
        common.heaps.heaped_count += body.heaped > 0
    return still


@kernel
def _keep_bonds(engine: Engine, work: Workspace, count: int, elapsed: float) -> None:
    common, bodies = engine.common[0], engine.bodies
    for sphere in range(common.count):
        bodies[sphere].bond_count = 0
    for index in range(count):
        contact, bond = work.contacts[index], work.bonds[index]
        # After a short wait the impulses are mostly blows, which say little about the load.
        steady = elapsed > 0.5 * common.heaps.tick
        bond.force = contact.impulse / elapsed if steady else contact.force
        bond.partner = contact.partner
        body = bodies[work.members[contact.first].sphere]
        if body.bond_count == 0:
            body.first_bond = index
        body.bond_count += 1
    common.heaps.bond_count = count


@kernel
def settle(engine: Engine, work: Workspace) -> bool:
    """Run one tick. False, with nothing changed, if the workspace is too small."""
    common, bodies, members = engine.common[0], engine.bodies, work.members
    tick = _tick_length(common, bodies)
    slots, count = 1, 0
    for sphere in range(common.count):
        if bodies[sphere].heaped and bodies[sphere].slot == 0:
            first_slot = slots
            slots, count = collect(engine, work, sphere, slots, count, tick)
            if count == NO_ROOM or slots + 1 >= len(members):
                dismiss(bodies, members, slots)
                return False
            members[first_slot].heap_end = slots  # where this heap ends
    dismiss(bodies, members, slots)

    on_time = common.now >= common.heaps.last_tick + common.heaps.tick
    elapsed = common.heaps.tick if on_time else common.now - common.heaps.last_tick
    common.heaps.stuck_ticks = common.heaps.stuck_ticks + 1 if elapsed < 0.1 * min(tick, common.heaps.tick) else 0
    common.heaps.heaped_count = common.heaps.nudges = 0
    still, first_slot, start = True, 1, 0
    while first_slot < slots:
        end_slot, end = members[first_slot].heap_end, start
        while end < count and work.contacts[end].first < end_slot:
            end += 1
        heap, contacts = members[first_slot:end_slot], work.contacts[start:end]
        skin = _solve_heap(engine, work, heap, contacts, tick, elapsed)
        still &= _commit_heap(engine, heap, contacts, skin, tick, on_time)
        first_slot, start = end_slot, end
    _keep_bonds(engine, work, count, elapsed)

    asleep = common.heaps.heaped_count == 0 or (still and common.heaps.quiet_ticks >= QUIET_TICKS)
    common.heaps.quiet_ticks = common.heaps.quiet_ticks + on_time if still and not asleep else 0
    common.heaps.last_tick, common.heaps.tick = common.now, tick
    common.heaps.next_tick = math.inf if asleep else common.now + tick
    common.counts.work += common.count // 4
    return True
