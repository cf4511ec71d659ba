"""What the engine knows, as arrays of records. Each class below describes one record."""

from typing import Annotated, Any, NamedTuple, TypeAlias, get_type_hints

import numpy as np

from physics.support.arrays import Array

Vector: TypeAlias = tuple[float, float, float]

Real = Annotated[float, "f8"]
Long = Annotated[int, "i8"]
Int = Annotated[int, "i4"]
Byte = Annotated[int, "i1"]
Flag = Annotated[bool, "?"]
Reals3 = Annotated[Array, ("f8", 3)]
Longs3 = Annotated[Array, ("i8", 3)]

# A partner is a sphere's index, or -1 - (2 × axis + side) for a wall; side 1 is the positive one.
NOBODY = -7
NO_FACE = -1
UNPREDICTED = -np.inf  # a queue time that sends a sphere to the front, to be predicted again

# Kinds of record
HIT, SIMULTANEOUS, STUCK, LASTING = range(4)

# Rows of the ledger that the kernels book to
BY_SPHERES, BY_WALLS, BY_LASTING = range(3)


class Body:
    """One sphere. The first 64 bytes are all that a neighbour reads: one cache line."""

    position: Reals3  # m, at `clock`
    velocity: Reals3  # m/s, at `clock`
    clock: Real  # s
    radius: Real  # m

    mass: Real  # kg
    hit_time: Real  # s; the earliest predicted contact
    crossing_time: Real  # s; when it leaves its cell
    last_hit: Real  # s
    strain: Real  # sum of (1 − e) over its present run of tight hits
    calm: Real  # m/s; closing speeds below this are rounding left by its last change
    partner: Int
    partner_version: Int
    version: Int  # rises with every change of course, which makes predictions against it stale
    face: Byte  # 2 × axis + side of the cell boundary that it crosses next
    level: Byte
    supported: Byte  # a bit for each axis on which lasting contact cancels gravity
    heaped: Byte  # ticks for which it stays in a heap without carrying a load

    cell: Longs3  # in steps of its level
    parting: Real  # m/s at which its heap restores the gaps that it keeps
    credit: Real  # s of gravity's impulse that ticks have given it ahead; negative if it is owed
    id: Int  # as people know it; a wall has none
    slot: Int  # place in the present group, or 0
    first_bond: Int
    bond_count: Int


class Level:
    """One layer of the grid, holding spheres of about one size. Its table wraps around."""

    wrap: Longs3  # table size per axis, a power of two, less one
    start: Long  # first entry in `heads`
    shift: Long  # a cell is 2**shift base cells wide
    step: Long  # its spheres report every 2**step base cells that they move
    radius: Real  # m; the largest


class Node:
    """An entry in the ordered part of the queue."""

    time: Real
    sphere: Long


class Calendar:
    horizon: Real  # s; events up to here are in the batch or the heap
    window: Real  # s; how far the next sweep looks
    heap_size: Long
    batch_size: Long
    next_in_batch: Long


class Rules:
    """The settings, clock, counters and books of a world."""

    now: Real  # s
    dimensions: Long
    count: Long
    restitution: Real
    wall_restitution: Real
    gravity: Reals3  # m/s²
    half_box: Reals3  # m; infinite in open space
    base_cell: Real  # m

    events: Long
    next_review: Long  # the event at which the grid is laid out anew
    hits_at_review: Long
    work: Long  # rough count of inner steps, for budgets
    pair_tests: Long
    sphere_hits: Long
    wall_hits: Long
    lasting_contacts: Long
    logged: Long  # records waiting in the log
    crowded: Long  # a sphere whose hit must be solved with its neighbours, or NOBODY

    next_tick: Real  # s; infinite while no heap is awake
    last_tick: Real  # s
    tick: Real  # s
    heaped_count: Long
    nudges: Long  # lasting contacts since the last tick
    quiet_ticks: Long
    stuck_ticks: Long
    bond_count: Long

    booked_energy: Reals3  # J, by cause
    booked_momentum: Annotated[Array, ("f8", (3, 3))]  # kg·m/s, by cause

    falling: Flag
    stick: Flag
    recording: Flag


class Entry:
    """One contact in the log, with the law's own figures. A wall has infinite mass."""

    time: Real
    first: Int  # an id
    second: Int  # an id, or a wall
    kind: Int
    shared: Int  # contacts solved together with this one, itself included
    e: Real
    m1: Real
    m2: Real
    r1: Real
    r2: Real
    x1: Reals3
    x2: Reals3
    v1: Reals3
    v2: Reals3
    normal: Reals3
    v1n: Real
    v2n: Real
    v1n_after: Real
    v2n_after: Real
    v1_after: Reals3
    v2_after: Reals3
    impulse: Real
    energy_lost: Real


class Member:
    """A sphere in a group that is solved together. Slot 0 stands for the walls."""

    velocity: Reals3  # m/s, before the impulses
    change: Reals3  # m/s, from the impulses
    inverse_mass: Real
    sphere: Int
    group: Int
    loaded: Flag


class Contact:
    """A contact in a group, with the solver's working."""

    normal: Reals3  # from `first` to `second`
    gap: Real  # m
    size: Real  # m; the smaller radius
    closing: Real  # m/s, before the impulses
    allowed: Real  # m/s; the greatest closing speed afterwards
    patience: Real  # s in which a gap that is too small is restored
    tolerance: Real  # m/s
    mass: Real  # kg, reduced
    impulse: Real  # N·s
    spare: Real  # m/s; allowed less the closing speed under the present impulses
    direction: Real
    response: Real
    fallback: Real
    force: Real  # N, at the last tick
    first: Int  # slots
    second: Int
    partner: Int
    group: Int


class Bond:
    """A load carried at the last tick: the next tick's first guess."""

    force: Real  # N
    partner: Long


def layout(record: type, multiple: int = 8) -> np.dtype[Any]:
    """The numpy dtype of a record class, padded to a multiple of so many bytes."""
    hints = get_type_hints(record, include_extras=True)
    packed = np.dtype([(name, hint.__metadata__[0]) for name, hint in hints.items()])
    formats = [packed[name] for name in hints]
    size = -(-packed.itemsize // multiple) * multiple
    return np.dtype({"names": list(hints), "formats": formats, "itemsize": size}, align=True)


BODY = layout(Body, 64)
LEVEL = layout(Level)
NODE = layout(Node)
CALENDAR = layout(Calendar)
RULES = layout(Rules)
ENTRY = layout(Entry)
MEMBER = layout(Member)
CONTACT = layout(Contact)
BOND = layout(Bond)


class Grid(NamedTuple):
    levels: Array
    heads: Array  # first sphere of each cell, or -1
    links: Array  # next sphere in the same cell, or -1
    nearby: Array  # scratch: the spheres that a search found


class Queue(NamedTuple):
    times: Array  # s; each sphere's next event
    calendar: Array  # one record
    batch: Array
    heap: Array  # the top is at 1


class Engine(NamedTuple):
    rules: Array  # one record
    bodies: Array  # the spheres, then one motionless body of infinite mass for the walls
    queue: Queue
    grid: Grid
    log: Array


class Workspace(NamedTuple):
    members: Array
    contacts: Array
    bonds: Array
