"""The piston's rules: booking its work, and stopping it before it crushes the spheres.

Elsewhere it is only a wall that has a speed, so that an impulse from it does work.
"""

from physics.kernel.motion import row_for_forces
from physics.kernel.solving.islands import NO_ROOM, collect_touching, dismiss, part_of
from physics.kernel.solving.records import CENTRE, LONE
from physics.kernel.solving.rows import face
from physics.kernel.solving.wedges import mark_wedges
from physics.kernel.state import BY_PISTON, NOBODY, Body, Common, Engine
from physics.kernel.ties import Island, Ties
from physics.kernel.tolerances import JAM_SOFTNESS, LOCKED, MOST_SQUEEZES, MOST_SWEEPS, REACH, SQUEEZED
from physics.kernel.vectors import length, load
from physics.support.arrays import Array
from physics.support.compiling import inline, kernel

_ROW = 1  # among the fixed things: the right wall's


@inline
def book_work(common: Common, impulse: float, wall_speed: float) -> None:
    """For an impulse (N·s) from a wall that moves at this speed, away from the sphere."""
    common.books.energy[BY_PISTON] -= impulse * wall_speed


@kernel
def book_past_forces(common: Common, bodies: Array, rests: Array, members: Array) -> None:
    """All work of a heap's forces is booked in one row. The piston's share moves once a tick has ended."""
    for slot in range(1, len(members)):
        rest = rests[members[slot].sphere]
        if rest.power != 0.0:
            common.books.energy[BY_PISTON] += rest.power * (common.now - rest.ticked)
            common.books.energy[row_for_forces(common, bodies[members[slot].sphere])] -= rest.power * (
                common.now - rest.ticked
            )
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
def feels_squeezed(common: Common, body: Body, closing: float) -> bool:
    """Note a hit on the advancing piston, and tell whether it is time for `stop_if_jammed`.

    Spheres with no room left hit it after ever shorter flights. But so does a light one among heavy ones.
    """
    cramped = closing * (common.now - body.last_hit) < SQUEEZED * body.radius
    common.squeezes = common.squeezes + 1 if cramped else 0
    return common.squeezes >= MOST_SQUEEZES and common.counts.work >= common.next_jam_test


@kernel
def is_wedged(contacts: Array) -> bool:
    """After `mark_wedges`: whether the piston advances on a wedge."""
    found = False
    for index in range(len(contacts)):
        found |= contacts[index].wedged and contacts[index].wall_speed < 0.0
    return found


@kernel
def _is_jammed(common: Common, ties: Ties, island: Island) -> bool:
    """Whether it advances on a chain that cannot give way, if the chain's small gaps and bends are ignored."""
    face(ties.glue, island)
    work = mark_wedges(ties.glue, island, ties.scratch, JAM_SOFTNESS)
    common.counts.work += work
    common.next_jam_test = common.counts.work + work  # so that these tests take at most half of the time
    return is_wedged(island.contacts)


@kernel
def stop_if_jammed(engine: Engine, ties: Ties, sphere: int) -> bool:
    """Test the spheres that nearly touch this one, and each other. False if that needs more room."""
    slots, count = collect_touching(engine, ties.glue, ties.island, sphere, NOBODY, REACH)
    dismiss(engine.bodies, ties.island.members, slots)
    if count == NO_ROOM:
        return False
    engine.common[0].squeezes = 0
    if _is_jammed(engine.common[0], ties, part_of(ties.island, slots, 0, count)):
        halt(engine)
    return True


@kernel
def _is_locked(common: Common, ties: Ties, island: Island) -> bool:
    """Whether friction keeps a chain from giving way. Its push then grows without limit, and moves nothing."""
    pushed, speed, moved = 0.0, 0.0, 0.0
    for index in range(len(island.contacts)):
        if island.contacts[index].wall_speed < 0.0:
            pushed, speed = pushed + ties.loads[index].force, -island.contacts[index].wall_speed
    least = common.settings.weight + speed / (LOCKED * ties.heap[0].tick)
    for slot in range(1, len(island.members)):
        member = island.members[slot]
        if member.role == LONE or member.role == CENTRE:
            moved += (length(load(member.pull)) + least) / member.inverse_mass
    return pushed > LOCKED * moved


@kernel
def stops_at_a_tick(engine: Engine, ties: Ties, island: Island, solved: bool) -> bool:
    """Stop if it advances on a heap that is jammed, or that no velocities let give way."""
    common, heap, advances = engine.common[0], ties.heap[0], False
    for index in range(len(island.contacts)):
        advances |= island.contacts[index].wall_speed < 0.0
    is_hard = heap.skin > 0.0 or heap.sweeps > MOST_SWEEPS
    is_due = heap.failures > 0 or (is_hard and common.counts.work >= common.next_jam_test)
    is_stuck = not solved or (advances and common.rough and _is_locked(common, ties, island))
    if advances and (is_stuck or (is_due and _is_jammed(common, ties, island))):
        halt(engine)
        return True
    return False
