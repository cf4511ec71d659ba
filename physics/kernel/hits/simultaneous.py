"""Hits that share a body and an instant, after Smith et al. (2012), and all hits on glued bodies.

One call is one round: the contacts that are closing now are solved together, with impulses that
only push. Contacts that this sets closing are predicted as usual, and make the next round.
Wedged contacts take part in every round, which holds them shut (Vouga et al. 2017).
"""

import math

from physics.kernel.broadphase.queue import invalidate
from physics.kernel.contact.groups import NO_ROOM, collect, dismiss, face
from physics.kernel.contact.solver import refresh, respond, solve
from physics.kernel.contact.wedges import mark_wedges, momentum_in, wedges_the_piston
from physics.kernel.fixtures import is_fixed
from physics.kernel.glue.bodies import are_one, launch, rigid_of
from physics.kernel.glue.joining import effective_mass, free_rows, join
from physics.kernel.glue.turning import momentum_of
from physics.kernel.hits.deciding import added_strain, is_absorbed
from physics.kernel.hits.recording import count_hit, describe_bodies, describe_side, new_entry
from physics.kernel.hits.responding import note_hit, shake, turn
from physics.kernel.motion import book, catch_up
from physics.kernel.piston import book_work, halt
from physics.kernel.state import BY_LASTING, HIT, LASTING, NOBODY, SIMULTANEOUS, STRING, Common, Engine, Entry
from physics.kernel.ties import Contact, Glue, Ties
from physics.kernel.tolerances import MOST_LEVERAGE, ROUND_ERROR
from physics.kernel.vectors import ZERO, length, load, plus, store, times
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
    """Move one group's contacts to the front, in their order, and return their number."""
    count = 0
    for index in range(len(contacts)):
        if contacts[index].group == group:
            if index != count:
                spare[0] = contacts[count]
                contacts[count] = contacts[index]
                contacts[index] = spare[0]
            count += 1
    return count


@kernel
def _find_impulses(common: Common, members: Array, contacts: Array, rebounds: bool) -> None:
    """Stop the closing, then give back e times each impulse (Poisson's form of the law)."""
    fastest, wedged, most_steps = 0.0, False, 50 + 4 * len(contacts)
    for index in range(len(contacts)):
        fastest, wedged = max(fastest, contacts[index].closing), wedged or contacts[index].wedged
    for index in range(len(contacts)):
        contact = contacts[index]
        contact.excess = min(contact.closing, 0.0) if contact.wedged and rebounds else contact.closing
        contact.impulse, contact.tolerance = 0.0, ROUND_ERROR * fastest + (1e-3 * contact.calm if wedged else 0.0)
    common.counts.work += len(contacts) * solve(members, contacts, most_steps, 0.0)
    stored, absorbed, least_e = 0.0, 0.0, 1.0
    for index in range(len(contacts)):
        contact = contacts[index]
        stored += contact.impulse * contact.response
        absorbed += contact.impulse * contact.closing
        least_e = least_e if contact.wedged else min(least_e, contact.e)
    for index in range(len(contacts)):
        contact = contacts[index]
        # Only impulses in the same proportions keep a wedge shut.
        e = least_e if wedged else contact.e
        contact.direction = e * contact.impulse if rebounds else 0.0
    # `exact` keeps an elastic round's energy whatever error the solver left. `most` matters only
    # when the contacts differ in e, where the plain rebound could gain energy.
    exact = max(absorbed / stored, 0.0) if stored > 0.0 else 0.0
    most = min(1.0, math.sqrt(max(stored, 0.0) / max(respond(members, contacts, 0.0), 1e-300)))
    for index in range(len(contacts)):
        contact = contacts[index]
        contact.impulse = exact * (contact.impulse + most * contact.direction)
    refresh(members, contacts, 0.0)


@kernel
def _change_course(
    engine: Engine, ties: Ties, sphere: int, slot: int, strain: float, speeds: float, lost: float
) -> None:
    """Give the body of a contact's sphere its share of the round."""
    common, body, member = engine.common[0], engine.bodies[sphere], ties.members[slot]
    after = plus(load(member.before), load(member.change))
    if member.spin:
        note_hit(common, body, strain, speeds)
        if not member.taken:
            rigid, spin = rigid_of(ties.glue, sphere), ties.members[member.spin]
            store(rigid.centre.velocity, after)
            store(rigid.momentum, plus(load(rigid.momentum), momentum_of(rigid, load(spin.change))))
            launch(engine, ties.glue, rigid, common.now if body.heaped else math.inf)
    else:
        catch_up(common, body)
        turn(common, body, after, strain, speeds)
        invalidate(engine.queue, engine.bodies, sphere)
    if body.heaped:
        shake(common, ties.rests, body, sphere, ZERO if member.taken else load(member.change), lost)
    member.taken = True


@kernel
def describe_glued(entry: Entry, glue: Glue, members: Array, contact: Contact) -> None:
    for side in range(2):
        sphere = contact.partner if side else contact.sphere
        centre = members[contact.second if side else contact.first]
        if centre.spin:
            rigid, spin = rigid_of(glue, sphere), members[centre.spin]
            effective, before = effective_mass(glue, sphere, load(contact.line)), load(centre.before)
            describe_side(entry, side, rigid.centre.mass, effective, rigid.count, before, load(rigid.centre.velocity))
            entry.turning += 0.5 * length(load(spin.before)) ** 2
            entry.turning_after += 0.5 * length(plus(load(spin.before), load(spin.change))) ** 2


@kernel
def _cracks(members: Array, contacts: Array) -> bool:
    """Whether the piston would work as a nutcracker in this round."""
    pushed, moved = 0.0, 0.0
    for index in range(len(contacts)):
        contact = contacts[index]
        pushed += contact.impulse * (contact.wall_speed < 0.0)
        for slot in (contact.first, contact.second, contact.first_spin, contact.second_spin):
            moved += momentum_in(members, slot, load(members[slot].change)) if slot else 0.0
    return pushed > MOST_LEVERAGE * moved


@kernel
def _resolve(engine: Engine, ties: Ties, contacts: Array, rebounds: bool) -> None:
    """Without `rebounds`, this only takes away the velocities that a wedge forbids."""
    common, bodies, members = engine.common[0], engine.bodies, ties.members
    _find_impulses(common, members, contacts, rebounds)
    if _cracks(members, contacts):
        halt(engine)
        return
    shared, speeds = 0, 0.0
    for index in range(len(contacts)):
        contact = contacts[index]
        first, second = bodies[contact.sphere], bodies[contact.partner]
        shared += contact.impulse > 0.0
        speeds = max(speeds, length(load(members[contact.first].before)) + length(load(contact.drift)))
        contact.strain = added_strain(common, first, second, contact.closing, contact.e)
        contact.strain = min(contact.strain, 0.0) if contact.wedged else contact.strain
    for index in range(len(contacts)):
        contact = contacts[index]
        # An impulse's work is its size times the mean of the closing speeds before and after.
        lost = 0.5 * contact.impulse * (contact.closing - 0.5 * contact.response)
        _change_course(engine, ties, contact.sphere, contact.first, contact.strain, speeds, lost)
        if contact.second > 0:
            _change_course(engine, ties, contact.partner, contact.second, contact.strain, speeds, lost)
    for index in range(len(contacts)):
        contact = contacts[index]
        if contact.impulse == 0.0:
            continue
        first, second, normal = bodies[contact.sphere], bodies[contact.partner], load(contact.line)
        lost = contact.impulse * (contact.closing - 0.5 * contact.response)
        if rebounds:
            count_hit(common, first, second, normal, contact.impulse, lost)
        else:
            common.counts.lasting_contacts += 1
            rest = ties.rests[contact.sphere]
            rest.stalls += first.heaped > 0 and rest.ticked == common.now  # the tick that gave that velocity has failed
            book(common, BY_LASTING, -lost, load(first.position), times(normal, -contact.impulse * is_fixed(second)))
            book_work(common, contact.impulse, contact.wall_speed)
        if common.recording:
            kind = LASTING if not rebounds else SIMULTANEOUS if shared > 1 else HIT
            entry = new_entry(engine, kind, contact.e * rebounds, contact.impulse, lost)
            v1 = load(contact.velocity)
            v2 = load(members[contact.second].before) if contact.second else load(second.velocity)
            v2 = plus(v1, load(contact.drift)) if contact.second_spin else v2
            describe_bodies(entry, first, second, normal, v1, v2)
            describe_glued(entry, ties.glue, members, contact)
            entry.shared = shared


@kernel
def _stick(engine: Engine, glue: Glue, contacts: Array, sphere: int, partner: int) -> bool:
    """Glue the pair that has met, and all others that are closing. Return whether there were any."""
    any_stuck = False
    for index in range(len(contacts)):
        contact = contacts[index]
        one, other = min(contact.sphere, contact.partner), max(contact.sphere, contact.partner)
        hits = (contact.closing > contact.calm and contact.gap <= contact.blur) or (one == sphere and other == partner)
        if contact.second > 0 and hits and not are_one(glue, engine.bodies, one, other):
            join(engine, glue, one, other)
            any_stuck = True
    return any_stuck


@inline
def _is_forbidden(engine: Engine, ties: Ties, contact: Contact) -> bool:
    """Whether a wedged contact closes. What a heap absorbs is left to its tick, or the two would undo each other."""
    sphere = contact.sphere if engine.bodies[contact.sphere].heaped else contact.partner
    if engine.bodies[sphere].heaped and is_absorbed(contact.closing, contact.e, ties.rests[sphere], contact.radius):
        return False
    return contact.wedged and contact.closing > contact.calm


@kernel
def hit_together(engine: Engine, ties: Ties, sphere: int, partner: int) -> bool:
    """Run one round among all that touch a pair that has met. False if the workspace is too small."""
    common, members = engine.common[0], ties.members
    slots, count = collect(engine, ties, sphere, partner, False)
    dismiss(engine.bodies, members, slots)
    if count == NO_ROOM or (common.settings.stick and not free_rows(ties.glue, count + 1)):
        return False
    contacts, spare = ties.contacts[:count], ties.contacts[count:]
    if common.settings.stick and _stick(engine, ties.glue, contacts, sphere, partner):
        return True
    face(ties.glue, members, contacts)
    common.counts.work += mark_wedges(ties.glue, members[:slots], contacts)
    if wedges_the_piston(contacts):
        halt(engine)
        return True
    forbidden = False
    for index in range(count):
        forbidden |= _is_forbidden(engine, ties, contacts[index])
    for index in range(count):
        contact = contacts[index]
        met = min(contact.sphere, contact.partner) == sphere and max(contact.sphere, contact.partner) == partner
        hits = (contact.closing > contact.calm and contact.gap <= contact.blur) or (met and contact.closing > 0.0)
        if engine.bodies[contact.partner].kind == STRING and engine.bodies[contact.sphere].heaped and not met:
            hits = hits and not is_absorbed(contact.closing, 0.0, ties.rests[contact.sphere], contact.radius)
        contact.group = 0 if contact.wedged or (hits and not forbidden) else NOBODY
    count = _bring_forward(contacts, spare, 0)
    for slot in range(slots):
        members[slot].leader = slot
    for index in range(count):
        contact = contacts[index]
        if contact.second > 0:
            members[_group_of(members, contact.first)].leader = _group_of(members, contact.second)
    for index in range(count):
        contacts[index].group = _group_of(members, contacts[index].first)
    start = 0
    while start < count:
        end = start + _bring_forward(contacts[start:count], spare, contacts[start].group)
        _resolve(engine, ties, contacts[start:end], not forbidden)
        start = end
    return True
