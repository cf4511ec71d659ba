"""All of the piston's rules: booking its work, and stopping it before it crushes the spheres.

Elsewhere it is only a wall that has a speed.
"""

import math

from physics.kernel.solving.islands import free_pull
from physics.kernel.solving.records import PART, SPIN
from physics.kernel.solving.rows import face
from physics.kernel.solving.wedges import mark_wedges
from physics.kernel.state import BY_PISTON, BY_SOLVER, Body, Common, Engine, Vector
from physics.kernel.ties import Island, Ties
from physics.kernel.tolerances import LEAST_PUSH, MOST_FAILURES, MOST_LEVERAGE, MOST_SQUEEZES, SQUEEZED, SQUEEZED_SPEED
from physics.kernel.vectors import length, load, minus
from physics.support.arrays import Array
from physics.support.compiling import inline, kernel

_ROW = 1  # among the fixed things: the right wall's


@inline
def book_work(common: Common, impulse: float, wall_speed: float) -> None:
    """For an impulse (N·s) from a wall that moves at this speed, away from the sphere."""
    common.books.energy[BY_PISTON] -= impulse * wall_speed


@kernel
def book_past_forces(common: Common, rests: Array, members: Array) -> None:
    """All work of a heap's forces is booked as the solver's error. The piston's share moves once a tick has ended."""
    for slot in range(1, len(members)):
        rest = rests[members[slot].sphere]
        if rest.power != 0.0:
            common.books.energy[BY_PISTON] += rest.power * (common.now - rest.ticked)
            common.books.energy[BY_SOLVER] -= rest.power * (common.now - rest.ticked)
            rest.power = 0.0


@kernel
def note_power(rests: Array, contacts: Array, loads: Array) -> None:
    """For `book_past_forces` at the next tick."""
    for index in range(len(contacts)):
        rests[contacts[index].sphere].power -= loads[index].force * contacts[index].wall_speed


@kernel
def halt(engine: Engine) -> None:
    """It was advancing, so every hit that was predicted on it now comes later, if at all."""
    common, fixture = engine.common[0], engine.fixtures[_ROW]
    fixture.offset, fixture.speed = fixture.offset + fixture.speed * (common.now - fixture.since), 0.0
    engine.bodies[common.count + _ROW].velocity[0] = 0.0
    engine.bodies[common.count + _ROW].version += 1


@kernel
def is_crushing(common: Common, body: Body, closing: float, wall_speed: float) -> bool:
    """Note a hit on the advancing piston. Spheres with no room left hit it ever faster, after ever shorter flights.

    Those that it only pushes along also have short flights, but they stay about as slow as it is.
    """
    cramped = closing * (common.now - body.last_hit) < SQUEEZED * body.radius
    common.squeezes = common.squeezes + 1 if cramped and closing > -SQUEEZED_SPEED * wall_speed else 0
    return common.squeezes >= MOST_SQUEEZES


@kernel
def is_wedged(contacts: Array) -> bool:
    """After `mark_wedges`: whether the piston advances on a wedge."""
    found = False
    for index in range(len(contacts)):
        found |= contacts[index].wedged and contacts[index].wall_speed < 0.0
    return found


@kernel
def _momentum_in(members: Array, slot: int, change: Vector) -> float:
    """The size of the impulse (N·s) that a member's change of velocity stands for."""
    member = members[slot]
    if member.role == PART:
        return 0.0
    lightness = math.sqrt(members[member.mover].inverse_mass) if member.role == SPIN else member.inverse_mass
    return length(change) / lightness


@kernel
def cracks_in_a_round(island: Island) -> bool:
    """Whether its push is far above the momentum that it gives. The walls then hold the rest, as in a nutcracker."""
    members, pushed, moved = island.members, 0.0, 0.0
    for index in range(len(island.rows)):
        row = island.rows[index]
        if island.contacts[index].wall_speed < 0.0:
            pushed += row.impulse
        for slot in (row.first, row.second, row.first_spin, row.second_spin):
            moved += _momentum_in(members, slot, load(members[slot].change)) if slot else 0.0
    return pushed > MOST_LEVERAGE * moved


@kernel
def jams_in_a_tick(common: Common, ties: Ties, island: Island, solved: bool) -> bool:
    """Whether a heap that the piston advances on cannot give way, or only by squirting a sphere out."""
    members, heap = island.members, ties.heap[0]
    advance, impact, force, moved, pulled = 0.0, 0.0, 0.0, 0.0, 0.0
    for index in range(len(island.contacts)):
        if island.contacts[index].wall_speed < 0.0:
            advance = -island.contacts[index].wall_speed
            impact, force = impact + ties.loads[index].impact, force + ties.loads[index].force
            moved += LEAST_PUSH * island.rows[index].mass * advance
    if advance == 0.0:
        return False
    for slot in range(1, len(members)):
        member = members[slot]
        moved += _momentum_in(members, slot, minus(load(member.after), load(member.before)))
        pulled += _momentum_in(members, slot, minus(load(member.pull), free_pull(common, ties.glue, member)))
    cracks = impact + force * heap.tick > MOST_LEVERAGE * (moved + pulled * heap.tick)
    if cracks or not solved or heap.failures >= MOST_FAILURES // 2:
        return True
    if heap.failures > 1:
        face(ties.glue, island)
        mark_wedges(ties.glue, island, ties.scratch.steps)
    return is_wedged(island.contacts)
