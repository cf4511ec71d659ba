"""A quicker solver for the same impulses, for heaps in which many contacts open and close.

Each sweep settles one contact after another (Gauss–Seidel), and then carries on in the direction
of the sweeps so far, after Silcowitz-Hansen et al. (2010). It is poor at large ratios of mass,
where `solve` takes over.
"""

from numpy import uint64 as unsigned

from physics.kernel.ties import Packed, Row
from physics.kernel.vectors import ZERO, along, dot, load, minus, plus, store, times
from physics.support.arrays import Array
from physics.support.compiling import inline, kernel

_STRANDS = 4  # neighbours in the list wait for each other's results, so the sweep weaves this many parts of it


@inline
def _push(slots: Array, contacts: Array, row: Row, impulse: float) -> None:
    first, second, normal = slots[unsigned(row.first)], slots[unsigned(row.second)], load(row.normal)
    store(first.change, along(load(first.change), normal, -impulse * first.inverse_mass))
    store(second.change, along(load(second.change), normal, impulse * second.inverse_mass))
    if row.turns:
        contact = contacts[row.contact]
        first, second = slots[contact.first_spin], slots[contact.second_spin]
        store(first.change, along(load(first.change), load(contact.first_lever), -impulse))
        store(second.change, along(load(second.change), load(contact.second_lever), impulse))


@inline
def _parting(slots: Array, contacts: Array, row: Row) -> float:
    change = minus(load(slots[unsigned(row.second)].change), load(slots[unsigned(row.first)].change))
    speed = dot(change, load(row.normal))
    if row.turns:
        contact = contacts[row.contact]
        speed += dot(load(slots[contact.second_spin].change), load(contact.second_lever))
        speed -= dot(load(slots[contact.first_spin].change), load(contact.first_lever))
    return speed


@inline
def _pack(slots: Array, rows: Array, members: Array, contacts: Array) -> None:
    for index in range(len(members)):
        slots[index].inverse_mass = members[index].inverse_mass
        store(slots[index].change, ZERO)
        store(slots[index].drift, ZERO)
    strand = len(contacts) // _STRANDS
    for index in range(len(contacts)):
        row = rows[index % strand * _STRANDS + index // strand if index < strand * _STRANDS else index]
        contact = contacts[index]
        store(row.normal, load(contact.normal))
        row.excess, row.mass, row.impulse = contact.excess, contact.mass, contact.impulse
        row.tolerance, row.direction, row.stride = contact.mass * contact.tolerance, 0.0, 0.0
        row.first, row.second, row.contact = contact.first, contact.second, index
        row.turns = contact.first_spin > 0 or contact.second_spin > 0
        _push(slots, contacts, row, row.impulse)


@kernel
def sweep(packed: Packed, members: Array, contacts: Array, most_sweeps: int, stragglers: int) -> int:
    """Improve the impulses until only a few `stragglers` are out. Return the sweeps: over the most if unfinished."""
    slots, rows = packed.slots[: len(members)], packed.rows[: len(contacts)]
    _pack(slots, rows, members, contacts)
    previous, carry, sweeps, out = 0.0, 0.0, 0, len(rows) + 1
    while out > stragglers and sweeps < most_sweeps:
        for index in range(len(slots)):
            slot = slots[unsigned(index)]
            ahead = times(load(slot.drift), carry)
            store(slot.drift, plus(ahead, minus(load(slot.change), load(slot.swept))) if sweeps else ZERO)
            store(slot.change, plus(load(slot.change), ahead))
            store(slot.swept, load(slot.change))
        size, out, sweeps = 0.0, 0, sweeps + 1
        for index in range(len(rows)):
            row = rows[unsigned(index)]
            impulse = row.impulse + carry * row.direction
            row.direction = carry * row.direction + row.stride
            error = row.excess - _parting(slots, contacts, row)
            stride = max(row.mass * error, -impulse)
            _push(slots, contacts, row, stride)
            row.impulse, row.stride = impulse + stride, stride
            size += stride * error
            out += abs(stride) > row.tolerance
        carry, previous = size / previous if size < previous else 0.0, size
    for index in range(len(rows)):
        contacts[rows[index].contact].impulse = rows[index].impulse
    for index in range(len(members)):
        store(members[index].change, load(slots[index].change))
    return sweeps + (out > stragglers)
