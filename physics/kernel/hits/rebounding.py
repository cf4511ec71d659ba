"""The impulses of one round, for contacts that hang together: finding them, giving them and recording them."""

import math

from physics.kernel.fixtures import fixture_of
from physics.kernel.glue.bodies import effective_mass, launch, rigid_of
from physics.kernel.glue.turning import momentum_of
from physics.kernel.hits.deciding import added_collapse
from physics.kernel.hits.recording import book_lasting, count_hit, describe_bodies, describe_side, new_entry
from physics.kernel.hits.responding import note_hit, shake, turn
from physics.kernel.hits.rolling import roll_on
from physics.kernel.hits.rubbing import describe_rubbing
from physics.kernel.hits.sliding import barrier_under, let_fall, rest_on
from physics.kernel.motion import carried, catch_up
from physics.kernel.queue import invalidate
from physics.kernel.solving.gradients import refresh, respond, solve
from physics.kernel.solving.records import Contact, Row, Step
from physics.kernel.spinning import catch_up_spin
from physics.kernel.state import HIT, LASTING, NOBODY, SIMULTANEOUS, Common, Engine, Entry, Vector
from physics.kernel.ties import Glue, Island, Ties
from physics.kernel.tolerances import FAINT, ROUND_ERROR, WEDGE_ERROR
from physics.kernel.vectors import ZERO, dot, length, load, plus, store, unit
from physics.support.arrays import Array
from physics.support.compiling import inline, kernel


@kernel
def fastest_closing(rows: Array) -> float:
    fastest = 0.0
    for index in range(len(rows)):
        fastest = max(fastest, rows[index].closing)
    return fastest


@kernel
def find_impulses(common: Common, island: Island, steps: Array, rebounds: bool) -> None:
    """Stop the closing, then give back e times each impulse (Poisson's form of the law)."""
    members, contacts, rows = island
    fastest, wedged, held, least_e = fastest_closing(rows), False, False, 1.0
    for index in range(len(rows)):
        contact = contacts[index]
        wedged, held = wedged or contact.wedged, held or contact.wedged or contact.taut
        least_e = least_e if contact.wedged or contact.taut else min(least_e, contact.e)
    for index in range(len(rows)):
        contact, row = contacts[index], rows[index]
        row.excess = min(row.closing, 0.0) if contact.wedged and rebounds else row.closing
        row.impulse = 0.0
        row.tolerance = ROUND_ERROR * fastest + (WEDGE_ERROR * contact.speed_noise if wedged else 0.0)
    common.counts.work += len(rows) * solve(members, rows, steps, 50 + 4 * len(rows), 0.0)
    stored, absorbed = 0.0, 0.0
    for index in range(len(rows)):
        stored += rows[index].impulse * steps[index].response
        absorbed += rows[index].impulse * rows[index].closing
        # Only impulses in the same proportions keep a wedge shut, or a string taut.
        e = least_e if held else contacts[index].e
        contacts[index].e = e if contacts[index].taut else contacts[index].e
        steps[index].direction = e * rows[index].impulse if rebounds else 0.0
    # `exact` keeps an elastic round's energy whatever error the solver left. `most` matters only
    # when the contacts differ in e, where the plain rebound could gain energy.
    exact = max(absorbed / stored, 0.0) if stored > 0.0 else 0.0
    most = min(1.0, math.sqrt(max(stored, 0.0) / max(respond(members, rows, steps, 0.0), 1e-300)))
    for index in range(len(rows)):
        rows[index].impulse = exact * (rows[index].impulse + most * steps[index].direction)
    refresh(members, rows, steps, 0.0)


@inline
def _energy_lost(row: Row, step: Step) -> float:
    """An impulse's work is its size times the mean of the closing speeds before and after."""
    return row.impulse * (row.closing - 0.5 * step.response)


@inline
def _turn_lone(engine: Engine, sphere: int, velocity: Vector, collapse: float, speeds: float) -> None:
    """One that a barrier carries slides on along it, unless its new velocity leads off it or into it."""
    common, body = engine.common[0], engine.bodies[sphere]
    if common.rough:
        catch_up_spin(common, body, engine.traits[sphere])
    barrier, weight = NOBODY if common.rough else barrier_under(engine, sphere), carried(common, body)
    if barrier != NOBODY:
        let_fall(engine, sphere)
    catch_up(common, body)
    turn(common, body, velocity, collapse, speeds)
    if barrier != NOBODY and abs(dot(velocity, unit(weight))) <= body.speed_noise:
        rest_on(common, body, fixture_of(engine, barrier))
    if common.rough:
        roll_on(engine, sphere)
    invalidate(engine.queue, engine.bodies, sphere)


@kernel
def _change_course(
    engine: Engine, glue: Glue, rests: Array, members: Array, sphere: int, slot: int, collapse: float, speeds: float,
    lost: float,
) -> None:  # fmt: skip
    """Give the body of a contact's sphere its share of the round."""
    common, body, member = engine.common[0], engine.bodies[sphere], members[slot]
    after = plus(load(member.before), load(member.change))
    if member.spin:
        note_hit(common, body, collapse, speeds)
        if not member.taken:
            rigid, spin = rigid_of(glue, sphere), members[member.spin]
            store(rigid.centre.velocity, after)
            store(rigid.momentum, plus(load(rigid.momentum), momentum_of(rigid, load(spin.change))))
            launch(engine, glue, rigid, common.now if body.heaped else math.inf)
    else:
        _turn_lone(engine, sphere, after, collapse, speeds)
    if body.heaped:
        shake(common, rests, body, sphere, ZERO if member.taken else load(member.change), lost)
    member.taken = True


@kernel
def give_impulses(engine: Engine, glue: Glue, rests: Array, island: Island, steps: Array) -> None:
    members, contacts, rows = island
    speeds = 0.0
    for index in range(len(contacts)):
        contact = contacts[index]
        first, second = engine.bodies[contact.sphere], engine.bodies[contact.partner]
        speeds = max(speeds, length(load(members[contact.first].before)) + length(load(contact.drift)))
        collapse = added_collapse(engine.common[0], first, second, rows[index].closing, contact.e)
        contact.collapse = min(collapse, 0.0) if contact.wedged or contact.taut else collapse
    for index in range(len(contacts)):
        contact, lost = contacts[index], 0.5 * _energy_lost(rows[index], steps[index])
        _change_course(engine, glue, rests, members, contact.sphere, contact.first, contact.collapse, speeds, lost)
        if contact.second > 0:
            _change_course(
                engine, glue, rests, members, contact.partner, contact.second, contact.collapse, speeds, lost
            )


@kernel
def _describe(entry: Entry, bodies: Array, glue: Glue, members: Array, contact: Contact) -> None:
    first, second, v1 = bodies[contact.sphere], bodies[contact.partner], load(contact.velocity)
    v2 = load(members[contact.second].before) if contact.second else load(second.velocity)
    v2 = plus(v1, load(contact.drift)) if contact.second_spin else v2
    describe_bodies(entry, first, second, load(contact.line), v1, v2)
    for side in range(2):
        sphere = contact.partner if side else contact.sphere
        centre = members[contact.second if side else contact.first]
        if centre.spin:
            rigid, spin = rigid_of(glue, sphere), members[centre.spin]
            effective, before = effective_mass(glue, sphere, load(contact.line)), load(centre.before)
            describe_side(entry, side, rigid.centre.mass, effective, rigid.count, before, load(rigid.centre.velocity))
            entry.turning += 0.5 * length(load(spin.before)) ** 2
            entry.turning_after += 0.5 * length(plus(load(spin.before), load(spin.change))) ** 2


@inline
def _is_worth_a_record(contact: Contact, impulse: float, greatest: float) -> bool:
    """A level hit on a hanging ball tugs at its string only by rounding, and is an ordinary hit."""
    return impulse > (FAINT * greatest if contact.taut else 0.0)


@kernel
def record_round(engine: Engine, ties: Ties, island: Island, rebounds: bool, rubs: bool) -> None:
    """Without `rebounds`, the round only took away velocities that a wedge forbids, which is no hit."""
    common, glue, rests, steps = engine.common[0], ties.glue, ties.rests, ties.scratch.steps
    shared, greatest = 0, 0.0
    for index in range(len(island.rows)):
        greatest = max(greatest, island.rows[index].impulse)
    for index in range(len(island.rows)):
        shared += _is_worth_a_record(island.contacts[index], island.rows[index].impulse, greatest)
    for index in range(len(island.rows)):
        contact, impulse = island.contacts[index], island.rows[index].impulse
        first, second = engine.bodies[contact.sphere], engine.bodies[contact.partner]
        lost = _energy_lost(island.rows[index], steps[index])
        if not _is_worth_a_record(contact, impulse, greatest):
            book_lasting(common, first, second, load(contact.line), impulse, lost)
            continue
        if rebounds:
            count_hit(common, first, second, load(contact.line), impulse, lost)
        else:
            common.counts.lasting_contacts += 1
            book_lasting(common, first, second, load(contact.line), impulse, lost)
            if first.heaped and rests[contact.sphere].ticked == common.now:
                rests[contact.sphere].failures += 1  # the tick that gave that velocity has failed
        if common.recording:
            kind = LASTING if not rebounds else SIMULTANEOUS if shared > 1 else HIT
            entry = new_entry(engine, kind, contact.e if rebounds else 0.0, impulse, lost)
            _describe(entry, engine.bodies, glue, island.members, contact)
            entry.shared = shared
            if rubs:
                grip = ties.scratch.grips[index]
                spins, sideways = (load(grip.first_spin), load(grip.second_spin)), load(grip.impulse)
                describe_rubbing(engine, glue, entry, contact.sphere, contact.partner, spins, sideways, grip.heat)
