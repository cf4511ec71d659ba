"""Impulses for many contacts at once: they only push, and no contact closes faster than allowed.

The impulses minimise a convex quadratic over non-negative values. Projected conjugate gradients
treat all contacts alike, which keeps symmetry, and a mass ratio of a million barely slows them.
"""

import math

from numpy import uint64 as unsigned

from physics.kernel.ties import Contact
from physics.kernel.tolerances import VANISHED
from physics.kernel.vectors import ZERO, along, dot, load, minus, store
from physics.support.arrays import Array
from physics.support.compiling import inline, kernel


@inline
def _push(members: Array, contact: Contact, impulse: float) -> None:
    first, second = members[unsigned(contact.first)], members[unsigned(contact.second)]
    normal = load(contact.normal)
    store(first.change, along(load(first.change), normal, -impulse * first.inverse_mass))
    store(second.change, along(load(second.change), normal, impulse * second.inverse_mass))
    if contact.first_spin | contact.second_spin:
        first, second = members[contact.first_spin], members[contact.second_spin]
        store(first.change, along(load(first.change), load(contact.first_lever), -impulse))
        store(second.change, along(load(second.change), load(contact.second_lever), impulse))


@inline
def _parting(members: Array, contact: Contact) -> float:
    """The parting speed that the members' changes give a contact."""
    change = minus(load(members[unsigned(contact.second)].change), load(members[unsigned(contact.first)].change))
    speed = dot(change, load(contact.normal))
    if contact.first_spin | contact.second_spin:
        speed += dot(load(members[contact.second_spin].change), load(contact.second_lever))
        speed -= dot(load(members[contact.first_spin].change), load(contact.first_lever))
    return speed


@kernel
def respond(members: Array, contacts: Array, softness: float) -> float:
    """Apply each contact's `direction` as an impulse, and find the parting speeds it causes.

    Leaves each member's `change` and each contact's `response`. Returns Σ direction × response.
    A soft contact also yields, by `softness` times what its impulse would do to it alone.
    """
    for index in range(len(contacts)):
        contact = contacts[index]
        for slot in (contact.first, contact.second, contact.first_spin, contact.second_spin):
            store(members[unsigned(slot)].change, ZERO)
    for index in range(len(contacts)):
        _push(members, contacts[index], contacts[index].direction)
    total = 0.0
    for index in range(len(contacts)):
        contact = contacts[index]
        contact.response = _parting(members, contact) + (
            softness * contact.direction / contact.mass if softness else 0.0
        )
        total += contact.direction * contact.response
    return total


@kernel
def refresh(members: Array, contacts: Array, softness: float) -> float:
    """Recompute `spare` and the members' `change` from the impulses. Return the objective (J)."""
    for index in range(len(contacts)):
        contacts[index].direction = contacts[index].impulse
    objective = 0.5 * respond(members, contacts, softness)
    for index in range(len(contacts)):
        contact = contacts[index]
        contact.spare = contact.response - contact.excess
        objective -= contact.impulse * contact.excess
    return objective


@kernel
def solve(members: Array, contacts: Array, most_steps: int, softness: float) -> int:
    """Improve the contacts' impulses. Return the steps taken: `most_steps` means unfinished."""
    objective = refresh(members, contacts, softness)
    previous = math.inf  # the last gradient's squared size; infinite restarts the conjugation
    steps = 0
    while steps < most_steps:
        pushing, violated, done = 0.0, 0.0, True
        for index in range(len(contacts)):
            contact = contacts[index]
            loaded = contact.impulse > 0.0
            error = contact.spare if loaded else min(contact.spare, 0.0)
            done &= abs(error) <= contact.tolerance
            pushing += contact.mass * error * error if loaded else 0.0
            violated += 0.0 if loaded else contact.mass * error * error
        if done:
            break
        steps += 1
        widen = violated > pushing
        carry = 0.0 if widen else pushing / previous
        previous = pushing + violated if widen else pushing
        slope, farthest = 0.0, math.inf
        for index in range(len(contacts)):
            contact = contacts[index]
            free = contact.impulse > 0.0 or (widen and contact.spare < 0.0)
            direction = carry * contact.direction - contact.mass * contact.spare if free else 0.0
            contact.direction = direction
            slope += direction * contact.spare
            if contact.impulse < -direction * farthest:
                farthest = contact.impulse / -direction
        curvature = respond(members, contacts, softness)
        stride = -slope / curvature if curvature > 0.0 else math.inf
        if slope >= 0.0 or min(stride, farthest) == math.inf:
            steps = most_steps
        elif stride < farthest:
            objective += 0.5 * stride * slope
            for index in range(len(contacts)):
                contact = contacts[index]
                contact.impulse += stride * contact.direction
                contact.spare += stride * contact.response
        else:
            at_bound = objective + farthest * (slope + 0.5 * farthest * curvature)
            objective = _step_past_bound(members, contacts, stride, farthest, at_bound, softness)
            previous = math.inf
    refresh(members, contacts, softness)
    return steps


@inline
def _step_past_bound(
    members: Array, contacts: Array, stride: float, farthest: float, at_bound: float, softness: float
) -> float:
    """Take the whole stride, clipping impulses at zero, unless stopping at the first is better."""
    stride = min(stride, 1e6 * farthest)
    for index in range(len(contacts)):
        contact = contacts[index]
        cautious = contact.impulse + farthest * contact.direction
        contact.cautious = cautious if cautious > VANISHED * contact.impulse else 0.0
        contact.impulse = max(0.0, contact.impulse + stride * contact.direction)
    objective = refresh(members, contacts, softness)
    if objective < at_bound:
        return objective
    for index in range(len(contacts)):
        contacts[index].impulse = contacts[index].cautious
    return refresh(members, contacts, softness)
