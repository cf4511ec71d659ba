"""The same impulses again, by an interior-point method, for heaps that defeat the iterative solvers.

Each step solves a linear system outright, so no ratio of masses slows it. Contacts are listed in
the order in which they were found, which keeps the matrix near its diagonal. Only that part is
stored: for each row, from its `lowest` column on, starting at `start` in the matrix.
"""

import math

from physics.kernel.contact.solver import refresh
from physics.kernel.ties import Contact, Packed
from physics.kernel.tolerances import VANISHED
from physics.kernel.vectors import dot, load
from physics.support.arrays import Array
from physics.support.compiling import inline, kernel

_MOST_STEPS = 80
_MOST_PRODUCTS = 4_000_000  # in one factoring; about 3 ms


@inline
def _coupling(members: Array, one: Contact, other: Contact) -> float:
    """The parting speed that a unit impulse at one contact gives another."""
    first, second = members[one.first].inverse_mass, members[one.second].inverse_mass
    shared = first * ((one.first == other.first) - 1.0 * (one.first == other.second))
    shared += second * ((one.second == other.second) - 1.0 * (one.second == other.first))
    total = shared * dot(load(one.normal), load(other.normal))
    for own in range(2 if one.first_spin | one.second_spin else 0):
        slot, lever = (one.second_spin, load(one.second_lever)) if own else (one.first_spin, load(one.first_lever))
        if slot and slot == other.first_spin:
            total += (1 - 2 * own) * dot(lever, load(other.first_lever))
        if slot and slot == other.second_spin:
            total += (2 * own - 1) * dot(lever, load(other.second_lever))
    return total


@kernel
def _lay_out(members: Array, contacts: Array, room: int) -> int:
    """Return the products that one factoring takes, or 0 if it is too large."""
    for slot in range(len(members)):
        members[slot].earliest = len(contacts)
    start, products = 0, 0
    for index in range(len(contacts)):
        contact = contacts[index]
        first, second = members[contact.first], members[contact.second if contact.second else contact.first]
        first.earliest, second.earliest = min(first.earliest, index), min(second.earliest, index)
        contact.lowest = min(first.earliest, second.earliest)
        contact.start, width = start - contact.lowest, index - contact.lowest + 1
        start, products = start + width, products + width * width // 2 + 1
        if start > room or products > _MOST_PRODUCTS:
            return 0
    return products


@kernel
def _newton_step(matrix: Array, members: Array, contacts: Array, target: float) -> None:
    """Set each `direction` so that impulse × `room` moves to the target (J), by Cholesky's method."""
    for index in range(len(contacts)):
        contact = contacts[index]
        start, known = contact.start, target / contact.impulse - contact.spare
        for column in range(contact.lowest, index + 1):
            other = contacts[column]
            rest, other_start = _coupling(members, contact, other), other.start
            for earlier in range(max(contact.lowest, other.lowest), column):
                rest -= matrix[start + earlier] * matrix[other_start + earlier]
            if column < index:
                matrix[start + column] = rest / matrix[other_start + column]
                known -= matrix[start + column] * other.direction
            else:
                matrix[start + index] = math.sqrt(max(rest, VANISHED / contact.mass) + contact.room / contact.impulse)
        contact.direction = known / matrix[start + index]
    for index in range(len(contacts) - 1, -1, -1):
        contact = contacts[index]
        contact.direction /= matrix[contact.start + index]
        for column in range(contact.lowest, index):
            contacts[column].direction -= matrix[contact.start + column] * contact.direction


@kernel
def solve_directly(packed: Packed, members: Array, contacts: Array) -> int:
    """Replace the impulses, unless the heap is too large. Return the work done."""
    products = _lay_out(members, contacts, len(packed.matrix))
    if products == 0:
        return 0
    speed, mass = 0.0, 0.0
    for index in range(len(contacts)):
        speed = max(speed, contacts[index].excess, contacts[index].tolerance)
        mass += contacts[index].mass
    for slot in range(1, len(members)):
        mass = max(mass, 1.0 / members[slot].inverse_mass if members[slot].inverse_mass else 0.0)
    for index in range(len(contacts)):
        contact = contacts[index]
        contact.impulse, contact.room = 10.0 * mass * speed, max(10.0 * speed * mass / contact.mass, -contact.excess)
    centring, steps = 0.3, 0
    while steps < _MOST_STEPS:
        refresh(members, contacts, 0.0)
        mean, done = 0.0, True
        for index in range(len(contacts)):
            contact = contacts[index]
            mean += contact.impulse * contact.room / len(contacts)
            done &= abs(min(contact.spare, contact.impulse / contact.mass)) <= 0.1 * contact.tolerance
        if done:
            break
        steps, share = steps + 1, 1.0
        _newton_step(packed.matrix, members, contacts, centring * mean)
        for index in range(len(contacts)):
            contact = contacts[index]
            contact.response = (centring * mean - contact.room * contact.direction) / contact.impulse - contact.room
            for value, change in ((contact.impulse, contact.direction), (contact.room, contact.response)):
                share = min(share, -0.99 * value / change) if change < 0.0 else share
        for index in range(len(contacts)):
            contact = contacts[index]
            contact.impulse += share * contact.direction
            contact.room += share * contact.response
        centring = min(max((1.0 - share) ** 2, 0.02), 0.5)
    for index in range(len(contacts)):
        contact = contacts[index]
        if not contact.impulse > contact.mass * max(contact.spare, 0.0):
            contact.impulse = 0.0
    refresh(members, contacts, 0.0)
    return steps * (products // 16 + 8 * len(contacts))
