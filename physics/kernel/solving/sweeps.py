"""A quicker solver for the same impulses, for heaps in which many contacts open and close.

Each sweep settles one row after another (Gauss–Seidel), and then carries on in the direction
of the sweeps so far, after Silcowitz-Hansen et al. (2010). It is poor at large ratios of mass,
where the conjugate gradients take over.
"""

from numpy import uint64 as unsigned

from physics.kernel.solving.records import PackedRow
from physics.kernel.solving.rows import parting_of_centres, parting_with_spins, push_centres, push_spins
from physics.kernel.ties import Scratch
from physics.kernel.vectors import ZERO, load, minus, plus, store, times
from physics.support.arrays import Array
from physics.support.compiling import inline, kernel

_STRANDS = 4  # neighbours in the list wait for each other's results, so the sweep weaves this many parts of it


@inline
def _push(slots: Array, rows: Array, packed: PackedRow, impulse: float) -> None:
    push_centres(slots, packed, impulse)  # type: ignore[arg-type]
    if packed.turns:
        push_spins(slots, rows[packed.row], impulse)


@inline
def _parting(slots: Array, rows: Array, packed: PackedRow) -> float:
    speed = parting_of_centres(slots, packed)  # type: ignore[arg-type]
    return parting_with_spins(slots, rows[packed.row], speed) if packed.turns else speed


@inline
def _pack(slots: Array, packed_rows: Array, members: Array, rows: Array) -> None:
    for index in range(len(members)):
        slots[index].inverse_mass = members[index].inverse_mass
        store(slots[index].change, ZERO)
        store(slots[index].drift, ZERO)
    strand = len(rows) // _STRANDS
    for index in range(len(rows)):
        packed = packed_rows[index % strand * _STRANDS + index // strand if index < strand * _STRANDS else index]
        row = rows[index]
        store(packed.normal, load(row.normal))
        packed.excess, packed.mass, packed.impulse = row.excess, row.mass, row.impulse
        packed.tolerance, packed.direction, packed.stride = row.mass * row.tolerance, 0.0, 0.0
        packed.first, packed.second, packed.row = row.first, row.second, index
        packed.turns = row.first_spin > 0 or row.second_spin > 0
        _push(slots, rows, packed, packed.impulse)


@kernel
def sweep(scratch: Scratch, members: Array, rows: Array, most_sweeps: int, stragglers: int) -> int:
    """Improve the impulses until only a few `stragglers` are out. Return the sweeps: over the most if unfinished."""
    slots, packed_rows = scratch.packed_members[: len(members)], scratch.packed_rows[: len(rows)]
    _pack(slots, packed_rows, members, rows)
    previous, carry, sweeps, out = 0.0, 0.0, 0, len(rows) + 1
    while out > stragglers and sweeps < most_sweeps:
        for index in range(len(slots)):
            slot = slots[unsigned(index)]
            ahead = times(load(slot.drift), carry)
            store(slot.drift, plus(ahead, minus(load(slot.change), load(slot.swept))) if sweeps else ZERO)
            store(slot.change, plus(load(slot.change), ahead))
            store(slot.swept, load(slot.change))
        size, out, sweeps = 0.0, 0, sweeps + 1
        for index in range(len(packed_rows)):
            packed = packed_rows[unsigned(index)]
            impulse = packed.impulse + carry * packed.direction
            packed.direction = carry * packed.direction + packed.stride
            error = packed.excess - _parting(slots, rows, packed)
            stride = max(packed.mass * error, -impulse)
            _push(slots, rows, packed, stride)
            packed.impulse, packed.stride = impulse + stride, stride
            size += stride * error
            out += abs(stride) > packed.tolerance
        carry, previous = size / previous if size < previous else 0.0, size
    for index in range(len(packed_rows)):
        rows[packed_rows[index].row].impulse = packed_rows[index].impulse
    for index in range(len(members)):
        store(members[index].change, load(slots[index].change))
    return sweeps + 1 if out > stragglers else sweeps
