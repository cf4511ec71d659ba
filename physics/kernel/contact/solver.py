"""Impulses for many contacts at once: they only push, and no contact closes faster than allowed.

The impulses minimise a convex quadratic over non-negative values. Projected conjugate gradients
treat all contacts alike, which keeps symmetry, and a mass ratio of a million barely slows them.
"""

import math

from physics.kernel.state import Contact
from physics.kernel.tolerances import VANISHED
from physics.kernel.vectors import ZERO, along, dot, load, minus, store
from physics.support.arrays import Array
from physics.support.compiling import inline, kernel


@inline
def _push(members: Array, contact: Contact, impulse: float) -> None:
    first, second = members[contact.first], members[contact.second]
    normal = load(contact.normal)
    store(first.change, along(load(first.change), normal, -impulse * first.inverse_mass))
    store(second.change, along(load(second.change), normal, impulse * second.inverse_mass))


@kernel
def respond(members: Array, contacts: Array) -> float:
    """Apply each contact's `direction` as an impulse, and find the parting speeds it causes.

    Leaves each member's `change` and each contact's `response`. Returns Σ direction × response.
    """
    for index in range(len(contacts)):
        store(members[contacts[index].first].change, ZERO)
        store(members[contacts[index].second].change, ZERO)
    for index in range(len(contacts)):
        _push(members, contacts[index], contacts[index].direction)
    total = 0.0
    for index in range(len(contacts)):
        contact = contacts[index]
        parting = minus(load(members[contact.second].change), load(members[contact.first].change))
        contact.response = dot(parting, load(contact.normal))
        total += contact.direction * contact.response
    return total


@kernel
def refresh(members: Array, contacts: Array) -> float:
    """Recompute `spare` and the members' `change` from the impulses. Return the objective (J)."""
    for index in range(len(contacts)):
        contacts[index].direction = contacts[index].impulse
    objective = 0.5 * respond(members, contacts)
    for index in range(len(contacts)):
        contact = contacts[index]
        contact.spare = contact.allowed - contact.closing + contact.response
        objective += contact.impulse * (contact.allowed - contact.closing)
    return objective


@kernel
def solve(members: Array, contacts: Array, most_steps: int) -> int:
    """Improve the contacts' impulses. Return the steps taken: `most_steps` means unfinished."""
    objective = refresh(members, contacts)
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
        curvature = respond(members, contacts)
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
            objective = _step_past_bound(members, contacts, stride, farthest, at_bound)
            previous = math.inf
    refresh(members, contacts)
    return steps


@inline
def _step_past_bound(members: Array, contacts: Array, stride: float, farthest: float, at_bound: float) -> float:
    """Take the whole stride, clipping impulses at zero, unless stopping at the first is better."""
    stride = min(stride, 1e6 * farthest)
    for index in range(len(contacts)):
        contact = contacts[index]
        cautious = contact.impulse + farthest * contact.direction
        contact.cautious = cautious if cautious > VANISHED * contact.impulse else 0.0
        contact.impulse = max(0.0, contact.impulse + stride * contact.direction)
    objective = refresh(members, contacts)
    if objective < at_bound:
        return objective
    for index in range(len(contacts)):
        contacts[index].impulse = contacts[index].cautious
    return refresh(members, contacts)
