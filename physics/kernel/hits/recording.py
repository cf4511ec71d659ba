"""What every kind of hit shares: the strain it leaves, its count, its booking and its record."""

import math

from physics.kernel.motion import book
from physics.kernel.state import BY_SPHERES, BY_WALLS, Body, Entry, Rules, Vector
from physics.kernel.tolerances import CALM, STRAIN_LIMIT, TIGHT, WEDGED, WEDGED_HITS
from physics.kernel.vectors import ZERO, along, dot, length, load, store
from physics.support.compiling import inline, kernel


@inline
def restitution_with(rules: Rules, partner: int) -> float:
    if partner < 0:
        return rules.wall_restitution
    return 0.0 if rules.stick else rules.restitution


@inline
def added_strain(rules: Rules, first: Body, second: Body, closing: float, e: float) -> float:
    """What a hit adds to its spheres' run of tight hits, or -1 if it ends the run."""
    since = rules.now - min(first.last_hit, second.last_hit)
    travel = closing * since / min(first.radius, second.radius)
    if travel > TIGHT:
        return -1.0
    if second.mass < math.inf and max(first.strain, second.strain) >= STRAIN_LIMIT:
        return 1.0  # it is hitting something that no longer rebounds
    return 1.0 - e + (STRAIN_LIMIT / (WEDGED_HITS + 10 * rules.count) if travel < WEDGED else 0.0)


@inline
def note_hit(rules: Rules, body: Body, strain: float, speeds: float) -> None:
    """Update a sphere that a hit has just turned. `speeds` (m/s) sizes the hit's rounding."""
    if body.mass == math.inf:
        return
    body.strain = body.strain + strain if strain >= 0.0 else 0.0
    body.last_hit = rules.now
    body.calm = max(CALM * speeds, body.calm if strain >= 0.0 else 0.0)
    if body.heaped:
        body.supported = 0
        rules.quiet_ticks = 0
        rules.next_tick = min(rules.next_tick, rules.now + rules.tick)
    elif body.supported:
        for axis in range(3):
            if body.supported & (1 << axis):
                if abs(body.velocity[axis]) <= body.calm:
                    body.velocity[axis] = 0.0  # it only slides on
                else:
                    body.supported -= 1 << axis


@inline
def count_hit(rules: Rules, partner: int, normal: Vector, impulse: float, lost: float) -> None:
    if partner >= 0:
        rules.sphere_hits += 1
        rules.booked_energy[BY_SPHERES] -= lost
    else:
        rules.wall_hits += 1
        book(rules, BY_WALLS, -lost, normal, -impulse)


@kernel
def stick_together(first: Body, second: Body, v1: Vector, v2: Vector) -> float:
    """Give both spheres their centre of mass's velocity, and return the energy lost (J)."""
    share = second.mass / (first.mass + second.mass)
    drift = along(v2, v1, -1.0)
    common = along(v1, drift, share)
    store(first.velocity, common)
    store(second.velocity, common)
    return 0.5 * first.mass * share * dot(drift, drift)


@inline
def speeds_of(v1: Vector, v2: Vector) -> float:
    return length(v1) + length(v2)


@kernel
def write_entry(entry: Entry, first: Body, second: Body, normal: Vector, v1: Vector, v2: Vector) -> None:
    """Record the bodies of a contact that has just been resolved; v1 and v2 are from before."""
    wall = second.mass == math.inf
    entry.time, entry.first, entry.second = first.clock, first.id, second.id
    entry.m1, entry.m2 = first.mass, second.mass
    entry.r1, entry.r2 = first.radius, 0.0 if wall else second.radius
    centre = load(first.position)
    store(entry.x1, centre)
    store(entry.x2, along(centre, normal, first.radius) if wall else load(second.position))
    store(entry.v1, v1)
    store(entry.v2, v2)
    store(entry.normal, along(ZERO, normal, 1.0))  # adding zero turns −0 into 0
    v1_after, v2_after = load(first.velocity), load(second.velocity)
    store(entry.v1_after, v1_after)
    store(entry.v2_after, v2_after)
    entry.v1n, entry.v2n = dot(v1, normal), dot(v2, normal)
    entry.v1n_after, entry.v2n_after = dot(v1_after, normal), dot(v2_after, normal)


@inline
def label_entry(entry: Entry, partner: int, kind: int, e: float, impulse: float, lost: float) -> None:
    if partner < 0:
        entry.second = partner
    entry.kind, entry.shared = kind, 1
    entry.e, entry.impulse, entry.energy_lost = e, impulse, lost
