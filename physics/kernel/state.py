"""What the engine knows, as arrays of records. Each class below describes one record."""

from typing import Annotated, Any, NamedTuple, TypeAlias, get_type_hints

import numpy as np

from physics.support.arrays import Array

Vector: TypeAlias = tuple[float, float, float]

Real = Annotated[float, "f8"]
Long = Annotated[int, "i8"]
Short = Annotated[int, "i2"]
Int = Annotated[int, "i4"]
Byte = Annotated[int, "i1"]
Flag = Annotated[bool, "?"]
Reals3 = Annotated[Array, ("f8", 3)]
Longs3 = Annotated[Array, ("i8", 3)]

NOBODY = -1  # in place of a row of the bodies
NO_FACE = -1  # in place of the face through which a sphere has entered a cell
MOST_WATCHED, MOST_IN_A_SHELL = 2048, 24
UNPREDICTED = -np.inf  # a queue time that sends a sphere to the front, to be predicted again

# Kinds of body: a lone sphere, a sphere of a glued body, and then the fixed things, whose shapes are in a table.
# Their order is relied on: the planes come first, and what follows the piston is an obstacle or a string.
SPHERE, GLUED, WALL, PISTON, PEG, BARRIER, STRING, RAMP = range(8)

# Shapes of fixed things. A barrier is a strip or an arc, with a post at each end; these run through all z.
PLANE, BALL, TETHER, POST, STRIP, ARC = range(6)

# Kinds of record
HIT, SIMULTANEOUS, STUCK, LASTING, BURST, KICK = range(6)

# Rows of the ledger that the kernels book to
BY_SPHERES, BY_WALLS, BY_LASTING, BY_SOLVER, BY_GRAVITY, BY_FRICTION, BY_PISTON = range(BOOKED_ROWS := 7)

# What is left to do for an event that concerns more than a lone pair
NOTHING, ROUND, PRESS, TICK, SQUEEZE = range(5)


class Body:
    """A sphere, or a fixed thing of infinite mass, in three cache lines.

    A neighbour reads only the first. Without gravity, only a hit needs the third.
    """

    position: Reals3  # m, at `clock`
    velocity: Reals3  # m/s, at `clock`
    clock: Real  # s
    radius: Real  # m

    hit_time: Real  # s; the earliest predicted contact
    crossing_time: Real  # s; when it leaves its cell
    until: Real  # s; its heap's next tick, the end of the barrier or of the phase that it slides in, or of its series
    cell: Longs3  # in steps of its level
    partner: Int  # the body of that contact
    partner_version: Int
    version: Int  # rises with every change of course, which makes predictions against it stale
    face: Byte  # 2 × axis + side of the cell boundary that it crosses next
    level: Byte
    kind: Byte
    heaped: Byte  # ticks for which it stays in a heap without carrying a load

    mass: Real  # kg
    last_hit: Real  # s
    collapse: Real  # how far an inelastic collapse has come: the sum of (1 − e) over its present run of tight hits
    speed_noise: Real  # m/s; closing speeds below this are rounding left by its last change
    acceleration: Reals3  # m/s²; gravity, less what lasting contact carries
    id: Int  # as people know it; for a fixed thing, its number among its kind
    slot: Int  # place in the present island, or 0


class Spin:
    """A lone sphere's turning, and the friction that acts on it."""

    velocity: Reals3  # rad/s, at `clock`
    rate: Reals3  # rad/s²
    clock: Real  # s
    force: Reals3  # N
    origin: Reals3  # m; where the sphere was at `clock`
    support: Int  # the flat surface on which it slides or rolls exactly, or NOBODY
    slips: Flag  # on that, or on the ground


class Trait:
    """What few spheres have of their own. A world in which none has any holds no such rows."""

    restitution: Real  # infinite if it has none
    friction: Real  # infinite if it has none
    inertia: Real  # k, its moment of inertia over m r²
    string: Int  # a row of the bodies, or NOBODY
    rolls: Flag  # it can spin when it is alone
    spin: Spin


class Fixture:
    """The shape of a fixed thing. Its body's row comes after the spheres', in the same order."""

    form: Long
    centre: Reals3  # m; of anything but a plane
    extent: Real  # m; a ball's or an arc's radius, a tether's length, or half of a strip's
    normal: Reals3  # a plane's, pointing out of the box, or a strip's; for an arc, from its centre to its middle
    ends: Long  # how many of the following are in use
    end: Annotated[Array, ("f8", (2, 3))]  # a, b and c: the shape counts only where a x + b y ≤ c
    offset: Real  # m; a plane's, from the origin along the normal, at the time `since`
    speed: Real  # m/s; the piston's, along the normal
    since: Real  # s
    limit: Real  # m; the offset at which the piston stops


class Level:
    """One layer of the grid, holding spheres of about one size. Its table wraps around."""

    wrap: Longs3  # table size per axis, a power of two, less one
    start: Long  # first entry in `heads`
    shift: Long  # a cell is 2**shift base cells wide
    step: Long  # its spheres report every 2**step base cells that they move
    radius: Real  # m; the largest
    map_start: Long  # its map of the obstacles: the first entry in `Grid.obstacles`,
    map_shift: Long  # the steps to a cell, as a power of two,
    map_origin: Longs3  # the lowest cell,
    map_shape: Longs3  # and the cells along each axis


class Watch:
    """The spheres that were near a large one's surface."""

    time: Real  # s
    sphere: Int  # the large one, or NOBODY
    count: Int
    relied_on: Flag  # its present prediction has seen only these
    spheres: Annotated[Array, ("i4", MOST_WATCHED)]


class Shell:
    """A sphere's list of neighbours, in two cache lines. See `broadphase/shells.py`."""

    anchor: Reals3  # m
    count: Int  # over the most if they did not fit
    spheres: Annotated[Array, ("i4", MOST_IN_A_SHELL)]
    is_anchored: Flag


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


class Parameters:
    """The kernel's copy of `physics.settings.Settings`."""

    dimensions: Long
    restitution: Real
    wall_restitution: Real
    friction: Real
    wall_friction: Real
    ground_friction: Real
    rolling_friction: Real
    tangential_restitution: Real
    gravity: Reals3  # m/s²
    weight: Real  # m/s²; the size of gravity, or of that which presses the spheres on the ground
    down: Reals3  # the unit vector to the ground
    half_box: Reals3  # m; infinite in open space
    clear_box: Reals3  # m; half of a box that no wall ever enters
    stick: Flag
    falling: Flag  # there is gravity
    grounded: Flag  # there is a ground


class Cells:
    """The grid's size, and when it is next fitted to the spheres."""

    base_cell: Real  # m
    leash: Real  # m that a sphere may stray from its shell's anchor; 0 if there are no shells
    laid_out: Real  # s; when that was last done
    next_review: Long  # an event's number
    hits_at_review: Long
    top_speed_squared: Real  # m²/s²; no sphere has been faster since the grid was laid out
    is_plain: Flag  # 2D, with one level of base cells whose table is at least four wide


class Counts:
    events: Long
    work: Long  # rough count of inner steps, for budgets
    pair_tests: Long
    sphere_hits: Long
    wall_hits: Long
    lasting_contacts: Long
    ticks: Long
    failed_ticks: Long


class Pending:
    """An event that is half done."""

    task: Long
    sphere: Long
    partner: Long  # or NOBODY


class Books:
    """The ledger's rows that the kernels keep."""

    energy: Annotated[Array, ("f8", BOOKED_ROWS)]  # J
    momentum: Annotated[Array, ("f8", (BOOKED_ROWS, 3))]  # kg·m/s
    angular_momentum: Annotated[Array, ("f8", (BOOKED_ROWS, 3))]  # kg·m²/s, about the origin
    wall_impulse: Real  # N·s; of all hits on the box's walls and the piston


class Common:
    """What belongs to the whole world rather than to one body."""

    now: Real  # s
    count: Long  # of spheres
    walls: Long  # the first fixed things, which are planes; the others are obstacles and strings
    squeezes: Long  # hits on the piston in a row by spheres that have next to no room
    next_jam_test: Long  # the count of work from which the piston may look for a jam again
    logged: Long  # records waiting in the log
    recording: Flag
    accelerating: Flag  # gravity or a heap's loads may bend a path
    has_glue: Flag
    has_spin: Flag  # lone spheres may spin
    rough: Flag  # some contact has friction
    has_obstacles: Flag  # or strings
    settings: Parameters
    cells: Cells
    counts: Counts
    pending: Pending
    books: Books


class Entry:
    """One contact in the log, with the law's own figures. A wall has infinite mass.

    For a glued body, the mass is the whole body's and the velocity vectors are its centre of
    mass's. The place and the normal speeds are those of the sphere that touches.
    """

    time: Real
    first: Int  # an id
    second: Int  # an id, or 0 for a fixed thing
    shared: Int  # contacts solved together with this one, itself included
    kind: Byte
    second_kind: Byte
    fixture: Short  # a fixed thing's number among its kind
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
    effective_m1: Real  # kg with which the body resists a push along the normal
    effective_m2: Real
    turning: Real  # J in the turning of both bodies
    turning_after: Real
    size1: Int  # spheres in the body
    size2: Int
    # The rest is zero unless there is friction.
    friction: Real
    tangential_restitution: Real
    k1: Real  # infinite for a body that never turns
    k2: Real
    spin1: Reals3  # rad/s
    spin2: Reals3
    spin1_after: Reals3
    spin2_after: Reals3
    sideways: Reals3  # N·s on the second
    heat: Real  # J; friction's part of `energy_lost`


def aligned(count: int, kind: np.dtype[Any]) -> Array:
    """Records of zeros that start on a cache line. NumPy's own memory asks for huge pages, which measured slower."""
    raw = np.frombuffer(bytearray(count * kind.itemsize + 64), np.uint8)
    start = -raw.ctypes.data % 64
    return raw[start : start + count * kind.itemsize].view(kind)


def layout(record: type, multiple: int = 8) -> np.dtype[Any]:
    """The numpy dtype of a record class, padded to a multiple of so many bytes."""
    hints = get_type_hints(record, include_extras=True)
    formats = [hint.__metadata__[0] if hasattr(hint, "__metadata__") else layout(hint) for hint in hints.values()]
    offsets, end = [], 0
    for each in map(np.dtype, formats):
        step = 8 if each.names else each.base.itemsize
        offsets.append(-(-end // step) * step)
        end = offsets[-1] + each.itemsize
    size = -(-end // multiple) * multiple
    fields: Any = {"names": list(hints), "formats": formats, "offsets": offsets, "itemsize": size}
    return np.dtype((np.record, np.dtype(fields, align=True)))  # fields are then attributes in plain Python too


BODY = layout(Body, 64)
LEVEL = layout(Level)
WATCH = layout(Watch)
SHELL = layout(Shell, 64)
NODE = layout(Node)
CALENDAR = layout(Calendar)
TRAIT = layout(Trait)
FIXTURE = layout(Fixture)
COMMON = layout(Common)
ENTRY = layout(Entry)


class Grid(NamedTuple):
    levels: Array
    heads: Array  # first sphere of each cell, or -1
    links: Array  # next sphere in the same cell, or -1
    watches: Array  # none unless a crowd has spheres of unlike sizes
    shells: Array  # by sphere in a dense 3D gas, and else none
    obstacles: Array  # for each cell of the maps, where its list starts; then the lists, as rows of the bodies
    nearby: Array  # scratch: the bodies that a search found, with room for two searches and for all fixed things


class Queue(NamedTuple):
    times: Array  # s; each sphere's next event
    calendar: Array  # one record
    batch: Array
    heap: Array  # the top is at 1
    buckets: Array  # scratch for sorting a batch


class Engine(NamedTuple):
    common: Array  # one record
    bodies: Array  # the spheres, then the fixed things
    traits: Array  # by sphere, or empty
    fixtures: Array
    queue: Queue
    grid: Grid
    log: Array
