"""Hits that share a sphere and an instant, after Smith et al. (2012).

One call is one round: the contacts that are closing now are solved together, with impulses that
only push. Contacts that this sets closing are predicted as usual, and make the next round.
"""

import math

from physics.kernel.broadphase.queue import invalidate
from physics.kernel.contact.groups import NO_ROOM, collect, dismiss
from physics.kernel.contact.solver import refresh, respond, solve
from physics.kernel.hits.deciding import added_strain, restitution_with
from physics.kernel.hits.recording import count_hit, describe_bodies, new_entry
from physics.kernel.hits.responding import turn
from physics.kernel.motion import catch_up
from physics.kernel.state import HIT, NOBODY, SIMULTANEOUS, STUCK, Common, Engine, Workspace
from physics.kernel.tolerances import ROUND_ERROR
from physics.kernel.vectors import ZERO, along, length, load, minus, store
from physics.support.arrays import Array
from physics.support.compiling import inline, kernel


@inline
def _group_of(members: Array, slot: int) -> int:
    while members[slot].leader != slot:
        members[slot].leader = members[members[slot].leader].leader
        slot = members[slot].leader
    return slot


@kernel
def _bring_forward(contacts: Array, spare: Array, group: int) -> int:
    """Move one group's contacts to the front, and return their number."""
    count = 0
    for index in range(len(contacts)):
        if contacts[index].group == group:
            spare[0] = contacts[count]
            contacts[count] = contacts[index]
            contacts[index] = spare[0]
            count += 1
    return count


@kernel
def _find_impulses(common: Common, bodies: Array, members: Array, contacts: Array) -> None:
    """Stop the closing, then give back e times each impulse (Poisson's form of the law)."""
    fastest = 0.0
    for index in range(len(contacts)):
        fastest = max(fastest, contacts[index].closing)
    for index in range(len(contacts)):
        contacts[index].tolerance = ROUND_ERROR * fastest
    common.counts.work += len(contacts) * solve(members, contacts, 50 + 4 * len(contacts))
    stored, absorbed = 0.0, 0.0
    for index in range(len(contacts)):
        contact = contacts[index]
        stored += contact.impulse * contact.response
        absorbed += contact.impulse * contact.closing
        contact.direction = restitution_with(common, bodies[contact.partner]) * contact.impulse
    # `exact` keeps an elastic round's energy whatever error the solver left. `most` matters only
    # when walls and spheres differ in e, where the plain rebound could gain energy.
    exact = absorbed / stored
    most = min(1.0, math.sqrt(stored / max(respond(members, contacts), 1e-300)))
    for index in range(len(contacts)):
        contact = contacts[index]
        contact.impulse = exact * (contact.impulse + most * contact.direction)
    refresh(members, contacts)


@kernel
def _stick(members: Array, contacts: Array) -> float:
    """Bring a group to its centre of mass's velocity. Return the further energy lost (J)."""
    mass, momentum, lost = 0.0, ZERO, 0.0
    for sweep in range(2):
        for index in range(2 * len(contacts)):
            contact = contacts[index >> 1]
            member = members[contact.second if index & 1 else contact.first]
            if member.counted == (sweep == 0):
                continue
            member.counted = sweep == 0
            after = along(load(member.velocity), load(member.change), 1.0)
            if sweep == 0:
                mass += 1.0 / member.inverse_mass
                momentum = along(momentum, after, 1.0 / member.inverse_mass)
            else:
                common = along(ZERO, momentum, 1.0 / mass)
                lost += 0.5 * length(minus(after, common)) ** 2 / member.inverse_mass
                store(member.change, minus(common, load(member.velocity)))
    return lost


@kernel
def _resolve(engine: Engine, members: Array, contacts: Array) -> None:
    common, bodies = engine.common[0], engine.bodies
    _find_impulses(common, bodies, members, contacts)
    shared, sticks, speeds = 0, common.settings.stick, 0.0
    for index in range(len(contacts)):
        contact = contacts[index]
        shared += contact.impulse > 0.0
        sticks &= contact.second > 0
        first, second = members[contact.first], members[contact.second]
        speeds = max(speeds, length(load(first.velocity)) + length(load(second.velocity)))
        e = restitution_with(common, bodies[contact.partner])
        contact.strain = added_strain(common, bodies[first.sphere], bodies[contact.partner], contact.closing, e)
    sliding_loss = _stick(members, contacts) / shared if sticks else 0.0
    for index in range(2 * len(contacts)):
        contact = contacts[index >> 1]
        slot = contact.second if index & 1 else contact.first
        if slot > 0:
            member = members[slot]
            body = bodies[member.sphere]
            catch_up(common, body)
            turn(common, body, along(load(member.velocity), load(member.change), 1.0), contact.strain, speeds)
            invalidate(engine.queue, bodies, member.sphere)
    for index in range(len(contacts)):
        contact = contacts[index]
        if contact.impulse == 0.0 and not sticks:
            continue
        first, second = members[contact.first], members[contact.second]
        normal, partner = load(contact.normal), contact.partner
        # An impulse's work is its size times the mean of the closing speeds before and after.
        lost = contact.impulse * (contact.closing - 0.5 * contact.response)
        lost += sliding_loss if contact.impulse > 0.0 else 0.0
        count_hit(common, bodies[partner], normal, contact.impulse, lost)
        if common.recording:
            kind = SIMULTANEOUS if shared > 1 else STUCK if sticks else HIT
            entry = new_entry(engine, kind, restitution_with(common, bodies[partner]), contact.impulse, lost)
            describe_bodies(
                entry, bodies[first.sphere], bodies[partner], normal, load(first.velocity), load(second.velocity)
            )
            entry.shared = shared


@kernel
def hit_together(engine: Engine, work: Workspace, sphere: int) -> bool:
    """Run one round among all that touch a sphere. False if the workspace is too small."""
    members, contacts = work.members, work.contacts
    slots, count = collect(engine, work, sphere, 1, 0, 0.0)
    dismiss(engine.bodies, members, slots)
    if count == NO_ROOM or count == len(contacts):
        return False
    spare = contacts[count:]
    for index in range(count):
        contacts[index].group = 0 if contacts[index].closing > contacts[index].tolerance else NOBODY
    count = _bring_forward(contacts[:count], spare, 0)
    for index in range(count):
        contact = contacts[index]
        if contact.second > 0:
            members[_group_of(members, contact.first)].leader = _group_of(members, contact.second)
    for index in range(count):
        contacts[index].group = _group_of(members, contacts[index].first)
    start = 0
    while start < count:
        end = start + _bring_forward(contacts[start:count], spare, contacts[start].group)
        _resolve(engine, members, contacts[start:end])
        start = end
    return True
