"""Changing the bodies of a contact that has been decided."""

import math

from physics.kernel.fixtures import is_fixed
from physics.kernel.motion import book, resting_on
from physics.kernel.state import BY_LASTING, Body, Common, Vector
from physics.kernel.tolerances import CALM, EXACT_CONTACTS, HEAPED_TICKS
from physics.kernel.vectors import along, dot, length, load, store
from physics.support.compiling import inline, kernel


@inline
def speeds_of(v1: Vector, v2: Vector) -> float:
    return length(v1) + length(v2)


@inline
def turn(common: Common, body: Body, velocity: Vector, strain: float, speeds: float) -> None:
    """Give a sphere its velocity after a hit. `speeds` (m/s) sizes the hit's rounding."""
    if is_fixed(body):
        return
    store(body.velocity, velocity)
    body.version += 1
    body.strain = body.strain + strain if strain >= 0.0 else 0.0
    body.last_hit = common.now
    body.calm = max(CALM * speeds, body.calm if strain >= 0.0 else 0.0)
    if body.heaped:
        store(body.acceleration, load(common.settings.gravity))
        common.heaps.quiet_ticks = 0
        common.heaps.next_tick = min(common.heaps.next_tick, common.now + common.heaps.tick)
    elif common.settings.falling:
        for axis in range(3):
            if body.acceleration[axis] != common.settings.gravity[axis]:
                if abs(body.velocity[axis]) <= body.calm:
                    body.velocity[axis] = 0.0  # it only slides on
                else:
                    body.acceleration[axis] = common.settings.gravity[axis]


@kernel
def stuck_together(first: Body, second: Body, v1: Vector, v2: Vector) -> tuple[Vector, float]:
    """The velocity of two spheres' centre of mass, and the energy (J) that taking it on loses."""
    share = second.mass / (first.mass + second.mass)
    drift = along(v2, v1, -1.0)
    return along(v1, drift, share), 0.5 * first.mass * share * dot(drift, drift)


@kernel
def hold_apart(common: Common, first: Body, second: Body, normal: Vector, closing: float) -> tuple[float, float]:
    """Stop a lasting contact from closing. Return the impulse and the energy that it takes."""
    heaps, fixed = common.heaps, is_fixed(second)
    in_heap = not fixed or first.heaped > 0
    parting = min(first.parting, second.parting) if first.heaped else 0.0
    reduced_mass = 1.0 / (1.0 / first.mass + 1.0 / second.mass)
    # A small heap is solved whole, at once. A nudge first would spoil its symmetry.
    waits = in_heap and heaps.heaped_count <= EXACT_CONTACTS
    impulse = 0.0 if waits else reduced_mass * (closing + parting)
    lost = 0.5 * impulse * (closing - parting)
    v1, v2 = load(first.velocity), load(second.velocity)
    store(first.velocity, along(v1, normal, -impulse / first.mass))
    store(second.velocity, along(v2, normal, impulse / second.mass))
    book(common, BY_LASTING, -lost, normal, -impulse if fixed else 0.0)
    first.calm = max(first.calm, CALM * speeds_of(v1, v2))
    if fixed:
        if not waits:
            store(first.velocity, along(along(v1, normal, -closing), normal, -parting))
        store(first.acceleration, resting_on(load(first.acceleration), normal))
    else:
        for axis in range(3):  # what carries one now carries both
            if first.acceleration[axis] != second.acceleration[axis]:
                first.acceleration[axis] = second.acceleration[axis] = 0.0
        heaps.heaped_count += (first.heaped == 0) + (second.heaped == 0)
        first.heaped = second.heaped = HEAPED_TICKS
    if in_heap:
        # Nudging pair by pair is cheap but never ends; a tick solves the whole heap.
        heaps.nudges += 1
        if waits or heaps.nudges > heaps.heaped_count or heaps.next_tick == math.inf:
            heaps.next_tick = common.now
    return impulse, lost
