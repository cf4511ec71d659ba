"""Two bodies meet: a hit by the law, or the start of lasting contact."""

import math

from physics.kernel.broadphase.predict import predict, pressing
from physics.kernel.broadphase.queue import invalidate
from physics.kernel.hits.recording import (
    added_strain,
    count_hit,
    label_entry,
    note_hit,
    restitution_with,
    speeds_of,
    stick_together,
    write_entry,
)
from physics.kernel.law import rebound
from physics.kernel.motion import book, calm_speed, catch_up, motion_now, wall_normal
from physics.kernel.state import BY_LASTING, HIT, LASTING, NO_FACE, NOBODY, STUCK, Body, Engine, Rules, Vector
from physics.kernel.tolerances import CALM, EXACT_CONTACTS, STRAIN_LIMIT, TIGHT, WEDGED
from physics.kernel.vectors import along, dot, load, minus, store, unit
from physics.support.compiling import inline, kernel

HEAPED_TICKS = 2


@inline
def _is_lasting(rules: Rules, first: Body, second: Body, partner: int, closing: float, strain: float) -> bool:
    if strain >= 0.0 and min(first.strain, second.strain) >= STRAIN_LIMIT:
        return True
    if first.heaped or second.heaped:
        return closing * rules.tick < TIGHT * min(first.radius, second.radius)
    return partner < 0 and rules.half_box[(-1 - partner) >> 1] < first.radius * (1.0 + WEDGED)


@kernel
def _hold_apart(
    rules: Rules, first: Body, second: Body, partner: int, normal: Vector, closing: float
) -> tuple[float, float]:
    """Stop a lasting contact from closing. Return the impulse and the energy that it takes."""
    small = rules.heaped_count <= EXACT_CONTACTS
    in_heap = partner >= 0 or first.heaped > 0
    parting = min(first.parting, second.parting) if first.heaped else 0.0
    reduced_mass = 1.0 / (1.0 / first.mass + 1.0 / second.mass)
    # A small heap is solved whole, at once. A nudge first would spoil its symmetry.
    waits = in_heap and small
    impulse = 0.0 if waits else reduced_mass * (closing + parting)
    lost = 0.5 * impulse * (closing - parting)
    v1, v2 = load(first.velocity), load(second.velocity)
    store(first.velocity, along(v1, normal, -impulse / first.mass))
    store(second.velocity, along(v2, normal, impulse / second.mass))
    book(rules, BY_LASTING, -lost, normal, 0.0 if partner >= 0 else -impulse)
    first.calm = max(first.calm, CALM * speeds_of(v1, v2))
    if partner >= 0:
        first.supported = second.supported = first.supported | second.supported
        rules.heaped_count += (first.heaped == 0) + (second.heaped == 0)
        first.heaped = second.heaped = HEAPED_TICKS
    else:
        axis = (-1 - partner) >> 1
        if not waits:
            first.velocity[axis] = -parting * normal[axis]
        if rules.gravity[axis] * normal[axis] > 0.0:
            first.supported |= 1 << axis
    if in_heap:
        # Nudging pair by pair is cheap but never ends; a tick solves the whole heap.
        rules.nudges += 1
        if waits or rules.nudges > rules.heaped_count or rules.next_tick == math.inf:
            rules.next_tick = rules.now
    return impulse, lost


@kernel
def meet(engine: Engine, sphere: int, partner: int) -> bool:
    """Resolve a predicted contact. If other bodies touch the pair, return False and do nothing."""
    rules, bodies = engine.rules[0], engine.bodies
    if 0 <= partner < sphere:
        sphere, partner = partner, sphere
    first, second = bodies[sphere], bodies[partner if partner >= 0 else rules.count]
    catch_up(rules, first)
    if partner >= 0:
        catch_up(rules, second)
    x1, v1, pull1 = motion_now(rules, first)
    x2, v2, pull2 = motion_now(rules, second)
    normal = unit(minus(x2, x1)) if partner >= 0 else wall_normal(partner)
    v1n, v2n = dot(v1, normal), dot(v2, normal)
    closing = v1n - v2n
    e = restitution_with(rules, partner)
    strain = added_strain(rules, first, second, closing, e)
    calm = calm_speed(first, second, v1, v2)

    if closing <= calm or _is_lasting(rules, first, second, partner, closing, strain):
        invalidate(engine.queue, bodies, sphere)
        if partner >= 0:
            invalidate(engine.queue, bodies, partner)
        pressed = pressing(minus(pull2, pull1), normal) > 0.0
        if closing <= 0.0 and not pressed:
            return True  # a graze that rounding turned into a miss
        old_news = first.heaped > 0 and (partner < 0 or second.heaped > 0)
        impulse, lost = _hold_apart(rules, first, second, partner, normal, closing)
        if old_news:
            return True
        rules.lasting_contacts += 1
        kind, e = LASTING, 0.0
    else:
        kind = STUCK if rules.stick and partner >= 0 else HIT
        v1n_after, v2n_after, impulse, lost = rebound(first.mass, second.mass, v1n, v2n, e)
        store(first.velocity, along(v1, normal, v1n_after - v1n))
        store(second.velocity, along(v2, normal, v2n_after - v2n))
        if kind == STUCK:
            lost = stick_together(first, second, v1, v2)
        # Predicting looks at every neighbour anyway, so it doubles as the test for a third body.
        before = (first.strain, first.last_hit, first.calm, first.supported)
        second_before = (second.strain, second.last_hit, second.calm, second.supported)
        note_hit(rules, first, strain, speeds_of(v1, v2))
        note_hit(rules, second, strain, speeds_of(v1, v2))
        first.version += 1
        second.version += 1
        parts = partner >= 0 and not rules.falling and e * closing > 1e3 * calm
        touches = predict(engine, sphere, NO_FACE, partner if parts else NOBODY)
        if partner >= 0:
            touches = max(touches, predict(engine, partner, NO_FACE, sphere if parts else NOBODY))
        if touches > 1:
            first.strain, first.last_hit, first.calm, first.supported = before
            second.strain, second.last_hit, second.calm, second.supported = second_before
            store(first.velocity, v1)
            store(second.velocity, v2)
            invalidate(engine.queue, bodies, sphere)
            if partner >= 0:
                invalidate(engine.queue, bodies, partner)
            return False
        count_hit(rules, partner, normal, impulse, lost)

    if rules.recording:
        entry = engine.log[rules.logged]
        write_entry(entry, first, second, normal, v1, v2)
        label_entry(entry, partner, kind, e, impulse, lost)
        rules.logged += 1
    return True
