"""Hits that share a body and an instant, after Smith et al. (2012), and all hits on glued bodies.

One call is one round: the contacts that are closing now are solved together, with impulses that
only push. Contacts that this sets closing are predicted as usual, and make the next round.
Wedged contacts take part in every round, which holds them shut (Vouga et al. 2017). So do taut strings.
"""

from physics.kernel import piston
from physics.kernel.glue.bodies import are_one
from physics.kernel.hits.deciding import is_absorbed
from physics.kernel.hits.ending import end_at_once, is_endless, rattles
from physics.kernel.hits.rebounding import fastest_closing, find_impulses, give_impulses, record_round
from physics.kernel.hits.rubbing import rub_in_a_round
from physics.kernel.hits.sticking import free_rows, join
from physics.kernel.solving.islands import NO_ROOM, collect_touching, dismiss, is_pair, part_of
from physics.kernel.solving.records import Contact
from physics.kernel.solving.rows import face
from physics.kernel.solving.wedges import mark_wedges
from physics.kernel.state import NOBODY, STRING, Engine
from physics.kernel.ties import Glue, Island, Ties
from physics.kernel.tolerances import FAINT, WEDGE_SOFTNESS, WEDGED
from physics.support.arrays import Array
from physics.support.compiling import inline, kernel


@inline
def _is_hitting(contact: Contact, closing: float) -> bool:
    return closing > contact.speed_noise and contact.gap <= contact.gap_noise


@kernel
def _stick(engine: Engine, glue: Glue, contacts: Array, sphere: int, partner: int) -> bool:
    """Glue the pair that has met, and all others that are closing. Return whether there were any."""
    any_stuck = False
    for index in range(len(contacts)):
        contact = contacts[index]
        one, other = min(contact.sphere, contact.partner), max(contact.sphere, contact.partner)
        hits = _is_hitting(contact, contact.closing) or is_pair(one, other, sphere, partner)
        if contact.second > 0 and hits and not are_one(glue, engine.bodies, one, other):
            join(engine, glue, one, other)
            any_stuck = True
    return any_stuck


@kernel
def _closes_a_wedge(bodies: Array, rests: Array, island: Island) -> bool:
    """What a heap absorbs is left to its tick, or the two would undo each other."""
    for index in range(len(island.contacts)):
        contact, closing = island.contacts[index], island.rows[index].closing
        sphere = contact.sphere if bodies[contact.sphere].heaped else contact.partner
        absorbed = bodies[sphere].heaped > 0 and is_absorbed(closing, contact.e, rests[sphere], contact.radius)
        if contact.wedged and closing > contact.speed_noise and not absorbed:
            return True
    return False


@kernel
def _choose(bodies: Array, rests: Array, island: Island, sphere: int, partner: int, rebounds: bool) -> None:
    """Label the contacts that take part with 0, and the others with NOBODY.

    A contact that closes only faintly is one that lasts, and what is left of its tick's error must not decide a round.
    """
    faint = FAINT * fastest_closing(island.rows)
    for index in range(len(island.contacts)):
        contact, closing = island.contacts[index], island.rows[index].closing
        met = is_pair(contact.sphere, contact.partner, sphere, partner)
        hits = (closing > faint and _is_hitting(contact, closing)) or (met and closing > 0.0)
        if bodies[contact.partner].kind == STRING and not met:
            contact.taut = abs(closing) <= max(faint, contact.speed_noise)
            if bodies[contact.sphere].heaped:
                contact.taut |= is_absorbed(abs(closing), 1.0, rests[contact.sphere], contact.radius)
        contact.label = 0 if contact.wedged or ((hits or contact.taut) and rebounds) else NOBODY


@inline
def _are_all_taut(contacts: Array) -> bool:
    are_all = True
    for index in range(len(contacts)):
        are_all &= contacts[index].taut and not contacts[index].wedged
    return are_all


@inline
def _leader_of(members: Array, slot: int) -> int:
    while members[slot].leader != slot:
        members[slot].leader = members[members[slot].leader].leader
        slot = members[slot].leader
    return slot


@kernel
def _label_connected(members: Array, contacts: Array) -> None:
    """Give one label to the contacts that hang together through their bodies."""
    for slot in range(len(members)):
        members[slot].leader = slot
    for index in range(len(contacts)):
        contact = contacts[index]
        if contact.second > 0:
            members[_leader_of(members, contact.first)].leader = _leader_of(members, contact.second)
    for index in range(len(contacts)):
        contacts[index].label = _leader_of(members, contacts[index].first)


@kernel
def _bring_forward(contacts: Array, spare: Array, label: int) -> int:
    """Move the contacts with a label to the front, in their order, and return their number."""
    count = 0
    for index in range(len(contacts)):
        if contacts[index].label == label:
            if index != count:
                spare[0] = contacts[count]
                contacts[count] = contacts[index]
                contacts[index] = spare[0]
            count += 1
    return count


@kernel
def hit_together(engine: Engine, ties: Ties, sphere: int, partner: int) -> bool:
    """Run one round among all that touch a pair that has met. False if the workspace is too small."""
    common, glue, steps = engine.common[0], ties.glue, ties.scratch.steps
    work = common.counts.work
    slots, count = collect_touching(engine, glue, ties.island, sphere, partner, WEDGED)
    dismiss(engine.bodies, ties.island.members, slots)
    if count == NO_ROOM or (common.settings.stick and not free_rows(glue, count + 1)):
        return False
    island, spare = part_of(ties.island, slots, 0, count), ties.island.contacts[count:]
    if common.settings.stick and _stick(engine, glue, island.contacts, sphere, partner):
        return True
    face(glue, island)
    common.counts.work += mark_wedges(glue, island, ties.scratch, WEDGE_SOFTNESS)
    if piston.is_wedged(island.contacts):
        piston.halt(engine)
        return True
    rebounds = not _closes_a_wedge(engine.bodies, ties.rests, island)  # or else it only takes that closing away
    endless = is_endless(common, engine.bodies, ties.rests, island, common.counts.work - work)
    _choose(engine.bodies, ties.rests, island, sphere, partner, rebounds)
    start, count = 0, _bring_forward(island.contacts, spare, 0)
    if endless or not rebounds:
        face(glue, island)
        if endless or rattles(common, engine.bodies, island, part_of(island, slots, 0, count), steps):
            end_at_once(engine, ties, island)
            return True
    _label_connected(island.members, island.contacts[:count])
    while start < count:
        end = start + _bring_forward(island.contacts[start:count], spare, island.contacts[start].label)
        connected, start = part_of(island, slots, start, end), end
        if not _are_all_taut(connected.contacts):
            face(glue, connected)
            find_impulses(common, connected, steps, rebounds)
            if common.rough and rebounds:
                rub_in_a_round(engine, ties, connected)
            give_impulses(engine, glue, ties.rests, connected, steps)
            record_round(engine, ties, connected, rebounds, common.rough and rebounds)
    return True
