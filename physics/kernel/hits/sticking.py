"""Two bodies become one, which keeps their momentum and their angular momentum."""

import math

from physics.kernel.glue.bodies import effective_mass, launch, rigid_of, turning_energy, weigh
from physics.kernel.glue.turning import angular_velocity, scaled_spin
from physics.kernel.hits.recording import count_hit, describe_bodies, describe_side, new_entry
from physics.kernel.motion import catch_up
from physics.kernel.spinning import change_spin, inertia_of, release_spin, turning_within_space
from physics.kernel.state import GLUED, NOBODY, STUCK, Engine, Vector
from physics.kernel.ties import Glue, Rigid
from physics.kernel.tolerances import SPEED_NOISE
from physics.kernel.vectors import ZERO, along, cross, dot, length, load, minus, plus, store, times, unit
from physics.support.compiling import inline, kernel


@kernel
def free_rows(glue: Glue, wanted: int) -> bool:
    """Whether the table of glued bodies has room for so many more."""
    for row in range(len(glue.rigids) - 1, -1, -1):
        wanted -= glue.rigids[row].count == 0
        if wanted <= 0:
            return True
    return False


@kernel
def _take_spin(engine: Engine, sphere: int) -> Vector:
    """A lone sphere's angular momentum, for its body. That cannot roll off a stage, so friction takes that part."""
    common, body, trait = engine.common[0], engine.bodies[sphere], engine.traits[sphere]
    release_spin(common, body, trait)
    kept = turning_within_space(common, load(trait.spin.velocity))
    change_spin(common, body, trait, kept)
    store(trait.spin.velocity, ZERO)
    return times(kept, inertia_of(body, trait))


@kernel
def _as_rigid(engine: Engine, glue: Glue, sphere: int) -> Rigid:
    """A sphere's body. A lone sphere becomes a body of one."""
    body, link = engine.bodies[sphere], glue.links[sphere]
    if body.kind != GLUED:
        catch_up(engine.common[0], body)
        body.kind, link.rigid, link.next = GLUED, 0, NOBODY
        while glue.rigids[link.rigid].count:
            link.rigid += 1
        rigid = rigid_of(glue, sphere)
        rigid.first, rigid.count, rigid.centre.mass, rigid.centre.clock = sphere, 1, body.mass, body.clock
        store(rigid.centre.position, load(body.position))
        store(rigid.centre.velocity, load(body.velocity))
        store(rigid.momentum, _take_spin(engine, sphere) if engine.common[0].has_spin else ZERO)
        store(link.arm, ZERO)
        weigh(engine.bodies, glue, rigid)
    return rigid_of(glue, sphere)


@inline
def _hand_over(glue: Glue, first: int, shift: Vector, row: int) -> int:
    """Give a chain of spheres to a body whose centre is elsewhere. Return the last of them."""
    sphere = last = first
    while sphere != NOBODY:
        link = glue.links[sphere]
        store(link.arm, plus(load(link.arm), shift))
        link.rigid, last, sphere = row, sphere, link.next
    return last


@kernel
def join(engine: Engine, glue: Glue, sphere: int, partner: int) -> None:
    """Glue the bodies of two touching spheres. Glued ones must be caught up."""
    common, bodies = engine.common[0], engine.bodies
    one, other, first, second = (
        _as_rigid(engine, glue, sphere),
        _as_rigid(engine, glue, partner),
        bodies[sphere],
        bodies[partner],
    )
    normal, touch1, touch2 = (
        unit(minus(load(second.position), load(first.position))),
        load(first.velocity),
        load(second.velocity),
    )
    m1, m2, v1, v2 = one.centre.mass, other.centre.mass, load(one.centre.velocity), load(other.centre.velocity)
    size1, size2, turning = one.count, other.count, turning_energy(one) + turning_energy(other)
    effective1, effective2 = effective_mass(glue, sphere, normal), effective_mass(glue, partner, normal)

    share1, share2 = m1 / (m1 + m2), m2 / (m1 + m2)
    offset, drift = minus(load(other.centre.position), load(one.centre.position)), minus(v2, v1)
    orbit = times(cross(offset, drift), m1 * share2)
    # A central hit leaves a twist that is only rounding.
    orbit = orbit if length(orbit) > SPEED_NOISE * m1 * share2 * length(offset) * length(drift) else ZERO
    row, after = glue.links[sphere].rigid, along(v1, drift, share2)
    glue.links[_hand_over(glue, one.first, times(offset, -share2), row)].next = other.first
    _hand_over(glue, other.first, times(offset, share1), row)
    store(one.centre.position, along(load(one.centre.position), offset, share2))
    store(one.centre.velocity, after)
    store(one.centre.acceleration, load(common.settings.gravity))
    store(one.momentum, plus(plus(load(one.momentum), load(other.momentum)), orbit))
    store(one.torque, ZERO)
    one.centre.mass, one.count, other.count, common.has_glue = m1 + m2, size1 + size2, 0, True
    weigh(bodies, glue, one)
    heaped, member = max(first.heaped, second.heaped), one.first
    speed_noise = max(first.speed_noise, second.speed_noise, SPEED_NOISE * (length(touch1) + length(touch2)))
    while member != NOBODY:
        bodies[member].heaped, bodies[member].speed_noise = heaped, max(speed_noise, bodies[member].speed_noise)
        member = glue.links[member].next
    launch(engine, glue, one, common.now if heaped else math.inf)

    spin = angular_velocity(one, scaled_spin(one, load(one.momentum)))
    impulse = m2 * dot(minus(plus(after, cross(spin, times(offset, share1))), v2), normal)
    lost = 0.5 * m1 * share2 * dot(drift, drift) + turning - turning_energy(one)
    count_hit(common, first, second, normal, impulse, lost)
    if common.recording:
        entry = new_entry(engine, STUCK, 0.0, impulse, lost)
        describe_bodies(entry, first, second, normal, touch1, touch2)
        describe_side(entry, 0, m1, effective1, size1, v1, after)
        describe_side(entry, 1, m2, effective2, size2, v2, after)
        entry.turning, entry.turning_after = turning, turning_energy(one)
