"""Solving one tick of a heap: first blows that stop its contacts closing, then the loads that it carries.

The loads are constant until the next tick, so each sphere flies a parabola. A load acts along the
line of centres of the middle of the tick. If the pair ends the tick as far apart as it began, its
way is at right angles to that line. So the load does no work, and the motion is second-order.
"""

import math

from physics.kernel.contact.direct import solve_directly
from physics.kernel.contact.groups import aim, arm_of, face, set_levers
from physics.kernel.contact.solver import solve
from physics.kernel.contact.sweeps import sweep
from physics.kernel.glue.bodies import rigid_of
from physics.kernel.glue.turning import angular_velocity, momentum_of, scaled_spin
from physics.kernel.state import Common, Vector
from physics.kernel.ties import PART, SPIN, Contact, Glue, Heap, Member, Packed
from physics.kernel.tolerances import (
    CALM,
    CREDIT,
    LEAST_PLAY,
    MOST_EFFORT,
    MOST_HURRY,
    MOST_SWEEPS,
    PLAY,
    ROUND_ERROR,
    SINK,
    SINK_PLAY,
    SKIN,
    SKIN_RATE,
    STIR_PLAY,
    STRAGGLERS,
    TICK_FALL,
    TICK_TRAVEL,
)
from physics.kernel.vectors import ZERO, along, cross, dot, length, load, minus, plus, store, times, unit
from physics.support.arrays import Array
from physics.support.compiling import inline, kernel

_LONGEST_TICK = 1e100  # s
_ATTEMPTS = 8
_ROOMY = 0.1  # share of the full skin from which an unfinished solution will do
_MOST_WORK = 1_000_000  # steps times contacts for one thorough solve; about 30 ms
_WORST_FEW = 10.0  # times the mean
_FASTEST_COUNTS = 0.2  # share of the fastest contact's speed that counts as typical, at the least


@inline
def pace_of(common: Common, radius: float, speed: float) -> float:
    """The tick (s) that suits spheres of this radius and relative speed."""
    falling = math.sqrt(TICK_FALL * radius / length(load(common.settings.gravity)))
    return min(falling, TICK_TRAVEL * radius / speed, _LONGEST_TICK)


@kernel
def _find_pace(common: Common, heap: Heap, members: Array, contacts: Array, smallest: float) -> float:
    squares, fastest = 0.0, 0.0  # of speeds in radii a second
    for index in range(len(contacts)):
        contact = contacts[index]
        turning = length(minus(load(contact.velocity), load(members[contact.first].before)))
        slides = contact.second > 0 or contact.on_part
        speed = (length(load(contact.drift)) if slides else abs(contact.closing) + turning) / contact.radius
        squares, fastest = squares + speed * speed, max(fastest, speed)
    heap.stir = math.sqrt(squares / max(len(contacts), 1))
    typical = max(heap.stir, _FASTEST_COUNTS * fastest)
    return pace_of(common, smallest, typical * smallest)


@kernel
def _set_limits(common: Common, heap: Heap, contacts: Array, lifting: bool) -> None:
    """Allow each contact its closing speed, and its error.

    A gap is kept as it is up to the skin. What it lacks of half the skin is made up slowly, as far as
    the heap's credit pays for it. An overlap, which is only ever rounding, is undone in any case.
    """
    cost = 0.0
    for index in range(len(contacts)):
        contact = contacts[index]
        cost += contact.force * max(0.5 * heap.skin * contact.radius - contact.gap, 0.0)
    rate = min(SKIN_RATE, 0.5 * heap.credit / cost) if heap.credit > 0.0 and lifting else 0.0
    for index in range(len(contacts)):
        contact = contacts[index]
        skin, sink = heap.skin * contact.radius, SINK * contact.radius
        # One small fast sphere can shorten the tick a thousandfold, and must not make the large ones spring apart.
        share = heap.tick / (pace_of(common, contact.radius, 0.0) if common.settings.falling else heap.pace)
        lift = rate * share * max(0.5 * skin - contact.gap, 0.0)
        if lifting and contact.gap < 0.0:
            lift = max(lift, min(-contact.gap, sink) * min(max(5.0 * share, SKIN_RATE), 0.5))
        contact.allowed = (max(contact.gap - skin, 0.0) - lift) / heap.tick
        # The calmer the heap, the less it may be out, so that its errors die away with its motion.
        calm = max(STIR_PLAY * heap.stir * heap.tick * contact.radius, LEAST_PLAY * skin)
        play = PLAY * min(min(max(contact.gap, 0.0), skin) + lift, calm) * lifting
        rounding = 10.0 * ROUND_ERROR * (length(load(contact.velocity)) + length(load(contact.drift)))
        contact.tolerance = play / heap.tick + SINK_PLAY * sink / heap.pace + rounding


@kernel
def _smooth_tick(glue: Glue, heap: Heap, contacts: Array) -> float:
    """The longest tick (s) in which no loaded contact's parabola dips through its room."""
    third, fourth, all_third, all_fourth = 0.0, 0.0, 0.0, 0.0  # 1/s³ and 1/s⁴
    loads = 0.0
    for index in range(len(contacts)):
        loads += contacts[index].force
    for index in range(len(contacts)):
        contact = contacts[index]
        if contact.force > 0.0 or contact.gap <= contact.blur:
            room = max(contact.gap + 0.5 * SINK * contact.radius, 0.05 * SINK * contact.radius)
            if contact.gap > -0.5 * SINK * contact.radius:  # deeper down, the skin has not been keeping up
                room += min(SKIN_RATE * heap.skin * contact.radius, heap.credit / loads if loads else 0.0)
            pull, jerk, bend = length(load(contact.pull)), 0.0, abs(contact.distance)
            for side in range(2):
                sphere = contact.partner if side else contact.sphere
                if contact.second_spin if side else contact.first_spin:
                    arm = length(load(glue.links[sphere].arm))
                    jerk, bend = jerk + rigid_of(glue, sphere).jerk * arm, min(bend, max(arm, contact.radius))
            dip = (0.5 * length(load(contact.drift)) * pull / abs(contact.distance) + jerk / 6.0) * 0.2 / room
            bulge = pull * pull / (8.0 * bend * room)
            third, fourth = max(third, dip), max(fourth, bulge)
            all_third, all_fourth = all_third + dip, all_fourth + bulge
    if heap.skin > 0.0 and len(contacts):  # nudges can mend the worst few
        third = min(third, all_third * _WORST_FEW / len(contacts))
        fourth = min(fourth, all_fourth * _WORST_FEW / len(contacts))
    return float(min(third ** (-1 / 3) if third else math.inf, fourth**-0.25 if fourth else math.inf))


@kernel
def _solve(common: Common, packed: Packed, heap: Heap, members: Array, contacts: Array, thorough: bool) -> None:
    for index in range(len(contacts)):
        contacts[index].excess = contacts[index].closing - contacts[index].allowed
    stragglers = 0 if thorough else int(len(contacts) * STRAGGLERS)
    sweeps = sweep(packed, members, contacts, MOST_SWEEPS, stragglers)
    heap.sweeps, steps = max(heap.sweeps, sweeps), 0
    if sweeps > MOST_SWEEPS and thorough:
        most_steps = min(20 + 2 * len(contacts), _MOST_WORK // len(contacts))
        steps = solve(members, contacts, most_steps, 0.0)
        if steps == most_steps:
            common.counts.work += solve_directly(packed, members, contacts)
    common.counts.work += len(contacts) * (sweeps + 3 * steps + 8) // 2


@kernel
def _spin_of(glue: Glue, members: Array, slot: int, tick: float) -> tuple[Vector, Vector]:
    """A body's angular velocity after the blows, and the angle through which it will turn."""
    if slot == 0:
        return ZERO, ZERO
    member = members[slot]
    rigid = rigid_of(glue, member.sphere)
    mean = along(load(member.after), load(member.pull), 0.5 * tick)
    return angular_velocity(rigid, load(member.after)), times(angular_velocity(rigid, mean), tick)


@kernel
def _arm_course(glue: Glue, members: Array, sphere: int, slot: int, tick: float) -> tuple[Vector, Vector, Vector]:
    """An arm's mean over the tick, and its tip's velocity and mean acceleration."""
    arm = arm_of(glue, sphere, slot)
    spin, angle = _spin_of(glue, members, slot, tick)
    swing = cross(angle, arm)
    mean = along(along(arm, swing, 0.5), cross(angle, swing), 1.0 / 6.0)
    velocity = cross(spin, arm)
    return mean, velocity, times(along(cross(angle, mean), velocity, -tick), 2.0 / (tick * tick))


@inline
def _follow(glue: Glue, members: Array, contact: Contact, tick: float) -> None:
    """Aim a contact at the middle of the tick, going by the members' `after` and `pull`."""
    first, second = members[contact.first], members[contact.second]
    drift, pull = minus(load(second.after), load(first.after)), minus(load(second.pull), load(first.pull))
    first_arm = second_arm = ZERO
    if contact.first_spin | contact.second_spin:
        first_arm, v1, a1 = _arm_course(glue, members, contact.sphere, contact.first_spin, tick)
        second_arm, v2, a2 = _arm_course(glue, members, contact.partner, contact.second_spin, tick)
        drift, pull = plus(drift, minus(v2, v1)), plus(pull, minus(a2, a1))
    store(contact.course, drift)
    store(contact.pull, pull)
    if contact.distance != math.inf:
        x, y, z = along(load(contact.line), along(drift, pull, 0.5 * tick), 0.5 * tick / contact.distance)
        store(contact.normal, unit((x, y, 0.0 if contact.on_post else z)))
    if contact.first_spin | contact.second_spin:
        set_levers(glue, contact, first_arm, second_arm)


@kernel
def free_pull(common: Common, glue: Glue, member: Member) -> Vector:
    """A member's acceleration with no load: gravity, or the tumbling of a spin."""
    if member.role != SPIN:
        return load(common.settings.gravity)
    rigid, scaled = rigid_of(glue, member.sphere), load(member.after)
    return scaled_spin(rigid, cross(momentum_of(rigid, scaled), angular_velocity(rigid, scaled)))


@kernel
def _find_blows(
    common: Common, glue: Glue, packed: Packed, heap: Heap, members: Array, contacts: Array, thorough: bool
) -> None:
    for slot in range(len(members)):
        store(members[slot].velocity, load(members[slot].before))
    face(glue, members, contacts)
    for index in range(len(contacts)):
        contacts[index].impulse = 0.0
    _solve(common, packed, heap, members, contacts, thorough)
    heap.work = 0.0
    for index in range(len(contacts)):
        contacts[index].blow = contacts[index].impulse
        heap.work -= contacts[index].blow * contacts[index].wall_speed
    heap.lost = heap.work
    for slot in range(1, len(members)):
        member = members[slot]
        before, change = load(member.before), load(member.change)
        store(member.after, plus(before, change))
        if member.role != PART:
            heap.lost -= dot(change, along(before, change, 0.5)) / member.inverse_mass


@kernel
def _find_forces(
    common: Common, glue: Glue, packed: Packed, heap: Heap, members: Array, contacts: Array, thorough: bool
) -> None:
    """A force changes the mean velocity over the tick as an impulse of force × tick / 2 would."""
    half = 0.5 * heap.tick
    for slot in range(1, len(members)):
        member = members[slot]
        store(member.velocity, along(load(member.after), free_pull(common, glue, member), half))
    for index in range(len(contacts)):
        contact = contacts[index]
        _follow(glue, members, contact, heap.tick)
        aim(members, contact)
        contact.impulse = contact.force * half
    _solve(common, packed, heap, members, contacts, thorough)
    work, hops = 0.0, 0.0
    for slot in range(1, len(members)):
        member = members[slot]
        change = load(member.change)
        store(member.pull, along(free_pull(common, glue, member), change, 1.0 / half))
        if member.role != PART:
            work += 2.0 * dot(change, plus(load(member.velocity), change)) / member.inverse_mass
    for index in range(len(contacts)):
        contact = contacts[index]
        contact.force = contact.impulse / half
        # A load that brings a parting contact back does work on the way out.
        parting = dot(load(contact.course), load(contact.line)) + contact.wall_speed
        hops += 0.5 * contact.impulse * max(parting + min(contact.allowed, 0.0), 0.0)
        work += 2.0 * contact.impulse * contact.wall_speed  # the piston's work is no error
    heap.gain += max(work, 0.0) + hops


@kernel
def find_loads(
    common: Common, glue: Glue, packed: Packed, heap: Heap, members: Array, contacts: Array, smallest: float
) -> bool:
    """Choose the tick, and find each member's `after` and `pull`. False if every attempt gained energy."""
    weight, kinetic, turns, largest, loads = 0.0, 0.0, False, 0.0, 0.0
    for slot in range(1, len(members)):
        member = members[slot]
        if member.role != PART:
            weight += length(load(common.settings.gravity)) / member.inverse_mass * (member.role != SPIN)
            kinetic += 0.5 * length(load(member.before)) ** 2 / member.inverse_mass
            turns |= member.role == SPIN
    for index in range(len(contacts)):
        largest = max(largest, SINK * contacts[index].radius + contacts[index].blur)
        loads += contacts[index].force
        turns |= contacts[index].distance < 0.0
    rounding = max(weight * math.sqrt(len(contacts)), loads) * largest + CALM * kinetic
    natural = _find_pace(common, heap, members, contacts, smallest)
    heap.pace = min(max(heap.pace, natural / MOST_HURRY), natural)
    heap.tick, heap.sweeps = min(heap.pace, _smooth_tick(glue, heap, contacts)) * 0.5**heap.stalls, 0
    lifting = True
    for attempt in range(_ATTEMPTS):
        roomy = lifting and heap.skin >= _ROOMY * SKIN and heap.credit >= weight * smallest * heap.skin
        thorough = not roomy or heap.stalls > 0 or len(contacts) ** 2 * 8 < MOST_EFFORT
        _set_limits(common, heap, contacts, lifting)
        _find_blows(common, glue, packed, heap, members, contacts, thorough)
        heap.gain = max(-heap.lost, 0.0)
        if common.settings.falling or turns:  # otherwise sliding only ever parts two bodies
            _find_forces(common, glue, packed, heap, members, contacts, thorough)
            if thorough:  # for `_smooth_tick`
                for index in range(len(contacts)):
                    _follow(glue, members, contacts[index], heap.tick)
        if not heap.gain <= heap.credit + CREDIT * max(heap.lost, 0.0) + rounding:
            heap.tick *= 1.0 if lifting and heap.skin > 0.0 else 0.25
            lifting = lifting and heap.skin == 0.0 and attempt < _ATTEMPTS // 2
            for index in range(len(contacts)):
                contacts[index].force = contacts[index].last_force
            continue
        smooth = _smooth_tick(glue, heap, contacts) if thorough else math.inf
        if smooth > 0.7 * heap.tick or attempt >= _ATTEMPTS - 2:
            return True
        heap.tick = smooth
    return False
