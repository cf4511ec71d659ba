"""Collecting the spheres and contacts that must be solved together."""

from physics.kernel.broadphase.grid import find_all_nearby
from physics.kernel.fixtures import fixture_of, gap_and_normal, is_fixed
from physics.kernel.motion import calm_speed, motion_now, touch_gap
from physics.kernel.state import Engine, Workspace
from physics.kernel.tolerances import REACH, SKIN, STRAIN_LIMIT, TIGHT
from physics.kernel.vectors import ZERO, dot, length, minus, store, unit
from physics.support.arrays import Array
from physics.support.compiling import inline, kernel

NO_ROOM = -1


@inline
def _enrol(engine: Engine, members: Array, sphere: int, slot: int) -> None:
    body, member = engine.bodies[sphere], members[slot]
    body.slot = slot
    member.sphere, member.leader, member.loaded, member.counted = sphere, slot, False, False
    member.inverse_mass = 1.0 / body.mass
    store(member.velocity, motion_now(engine.common[0], body)[1])
    store(member.change, ZERO)


@kernel
def collect(engine: Engine, work: Workspace, seed: int, slots: int, count: int, tick: float) -> tuple[int, int]:
    """Add everything connected to a sphere, and return the new numbers of slots and contacts.

    With a zero `tick`, bodies are connected if they touch. Otherwise those that may press on
    each other within that time are, unless they are about to hit in earnest. The count is
    NO_ROOM if the workspace is too small.
    """
    common, bodies, members = engine.common[0], engine.bodies, work.members
    _enrol(engine, members, seed, slots)
    slot, slots = slots, slots + 1
    while slot < slots:
        body = bodies[members[slot].sphere]
        x1, v1, _ = motion_now(common, body)
        found = find_all_nearby(engine, body)
        common.counts.work += found + 8
        for index in range(-len(engine.fixtures), found):
            partner = engine.grid.nearby[index] if index >= 0 else common.count - 1 - index
            other = bodies[partner]
            if 0 < other.slot <= slot:
                continue
            x2, v2, _ = motion_now(common, other)
            size = min(body.radius, other.radius)
            if is_fixed(other):
                reach = body.radius
                gap, normal = gap_and_normal(fixture_of(engine, partner), x1, reach)
            else:
                reach = body.radius + other.radius
                gap, normal = length(minus(x2, x1)) - reach, unit(minus(x2, x1))
            if gap > REACH * size:
                continue
            closing = dot(minus(v1, v2), normal)
            touch = touch_gap(common, x1, v1, v2, reach)
            if tick == 0.0:
                connected = gap <= touch
            elif closing * tick < TIGHT * size:
                connected = gap - min(closing, 0.0) * tick <= REACH * size
            else:
                strained = min(body.strain, other.strain) >= STRAIN_LIMIT
                connected = strained and gap <= touch + SKIN * size
            if not connected:
                continue
            if count == len(work.contacts) or slots + 1 >= len(members):
                return slots, NO_ROOM
            if not is_fixed(other) and other.slot == 0:
                _enrol(engine, members, partner, slots)
                slots += 1
            contact = work.contacts[count]
            count += 1
            contact.first, contact.second, contact.partner = slot, other.slot, partner
            store(contact.normal, normal)
            contact.gap, contact.radius, contact.closing = gap, size, closing
            contact.mass = 1.0 / (1.0 / body.mass + 1.0 / other.mass)
            contact.tolerance = calm_speed(body, other, v1, v2)
            contact.allowed = contact.impulse = 0.0
        slot += 1
    return slots, count


@kernel
def dismiss(bodies: Array, members: Array, slots: int) -> None:
    for slot in range(1, slots):
        bodies[members[slot].sphere].slot = 0
