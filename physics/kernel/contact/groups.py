"""Collecting the spheres and contacts that must be solved together."""

from physics.kernel.broadphase.grid import find_all_nearby
from physics.kernel.motion import calm_speed, motion_now, touch_gap, wall_normal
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
    member.sphere, member.group, member.loaded = sphere, slot, False
    member.inverse_mass = 1.0 / body.mass
    store(member.velocity, motion_now(engine.rules[0], body)[1])
    store(member.change, ZERO)


@kernel
def collect(engine: Engine, work: Workspace, seed: int, slots: int, count: int, tick: float) -> tuple[int, int]:
    """Add everything connected to a sphere, and return the new numbers of slots and contacts.

    With a zero `tick`, bodies are connected if they touch. Otherwise those that may press on
    each other within that time are, unless they are about to hit in earnest. The count is
    NO_ROOM if the workspace is too small.
    """
    rules, bodies, members = engine.rules[0], engine.bodies, work.members
    _enrol(engine, members, rules.count, 0)
    _enrol(engine, members, seed, slots)
    slot, slots = slots, slots + 1
    while slot < slots:
        body = bodies[members[slot].sphere]
        x1, v1, _ = motion_now(rules, body)
        found = find_all_nearby(engine, body)
        rules.work += found + 8
        for index in range(-2 * rules.dimensions, found):
            partner = engine.grid.nearby[index] if index >= 0 else index
            other = bodies[partner if partner >= 0 else rules.count]
            if 0 < other.slot <= slot:
                continue
            x2, v2, _ = motion_now(rules, other)
            size = min(body.radius, other.radius)
            if partner >= 0:
                reach = body.radius + other.radius
                gap = length(minus(x2, x1)) - reach
            else:
                reach = body.radius
                gap = rules.half_box[(-1 - partner) >> 1] - reach - dot(x1, wall_normal(partner))
            if gap > REACH * size:
                continue
            normal = unit(minus(x2, x1)) if partner >= 0 else wall_normal(partner)
            closing = dot(minus(v1, v2), normal)
            touch = touch_gap(rules, x1, v1, v2, reach)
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
            if partner >= 0 and other.slot == 0:
                _enrol(engine, members, partner, slots)
                slots += 1
            contact = work.contacts[count]
            count += 1
            contact.first, contact.second, contact.partner = slot, other.slot, partner
            store(contact.normal, normal)
            contact.gap, contact.size, contact.closing = gap, size, closing
            contact.mass = 1.0 / (1.0 / body.mass + 1.0 / other.mass)
            contact.tolerance = calm_speed(body, other, v1, v2)
            contact.allowed = contact.impulse = 0.0
        slot += 1
    return slots, count


@kernel
def dismiss(bodies: Array, members: Array, slots: int) -> None:
    for slot in range(1, slots):
        bodies[members[slot].sphere].slot = 0
