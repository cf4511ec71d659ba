"""Counting a contact, booking it in the ledger, and writing its record."""

from physics.kernel.fixtures import is_fixed
from physics.kernel.motion import book
from physics.kernel.piston import book_work
from physics.kernel.state import BY_LASTING, BY_SPHERES, BY_WALLS, PISTON, Body, Common, Engine, Entry, Vector
from physics.kernel.vectors import ZERO, along, dot, load, store, times
from physics.support.compiling import inline, kernel


@inline
def count_hit(common: Common, first: Body, second: Body, normal: Vector, impulse: float, lost: float) -> None:
    if is_fixed(second):
        common.counts.wall_hits += 1
        book(common, BY_WALLS, -lost, load(first.position), times(normal, -impulse))
        if second.kind <= PISTON:
            common.books.wall_impulse += impulse
            book_work(common, impulse, second.velocity[0])
    else:
        common.counts.sphere_hits += 1
        common.books.energy[BY_SPHERES] -= lost


@kernel
def book_lasting(common: Common, first: Body, second: Body, normal: Vector, impulse: float, lost: float) -> None:
    """For an impulse that keeps a contact from closing, and is no hit."""
    if is_fixed(second):
        book(common, BY_LASTING, -lost, load(first.position), times(normal, -impulse))
        book_work(common, impulse, dot(load(second.velocity), normal))
    else:
        common.books.energy[BY_LASTING] -= lost


@kernel
def _clear_rubbing(entry: Entry) -> None:
    entry.friction, entry.tangential_restitution, entry.k1, entry.k2, entry.heat = 0.0, 0.0, 0.0, 0.0, 0.0
    for vector in (entry.spin1, entry.spin2, entry.spin1_after, entry.spin2_after, entry.sideways):
        store(vector, ZERO)


@inline
def new_entry(engine: Engine, kind: int, e: float, impulse: float, lost: float) -> Entry:
    common = engine.common[0]
    entry: Entry = engine.log[common.logged]
    common.logged += 1
    entry.kind, entry.shared = kind, 1
    entry.e, entry.impulse, entry.energy_lost = e, impulse, lost
    if common.rough:
        _clear_rubbing(entry)
    return entry


@kernel
def describe_bodies(entry: Entry, first: Body, second: Body, normal: Vector, v1: Vector, v2: Vector) -> None:
    """Record the bodies of a contact that has just been resolved; v1 and v2 are from before."""
    fixed = is_fixed(second)
    entry.time, entry.first, entry.second_kind = first.clock, first.id, second.kind
    entry.second, entry.fixture = 0 if fixed else second.id, second.id if fixed else 0
    entry.m1, entry.m2 = entry.effective_m1, entry.effective_m2 = first.mass, second.mass
    entry.size1, entry.size2, entry.turning, entry.turning_after = 1, 1, 0.0, 0.0
    entry.r1, entry.r2 = first.radius, 0.0 if fixed else second.radius
    centre = load(first.position)
    store(entry.x1, centre)
    store(entry.x2, along(centre, normal, first.radius) if fixed else load(second.position))
    store(entry.v1, v1)
    store(entry.v2, v2)
    store(entry.normal, along(ZERO, normal, 1.0))  # adding zero turns −0 into 0
    v1_after, v2_after = load(first.velocity), load(second.velocity)
    store(entry.v1_after, v1_after)
    store(entry.v2_after, v2_after)
    entry.v1n, entry.v2n = dot(v1, normal), dot(v2, normal)
    entry.v1n_after, entry.v2n_after = dot(v1_after, normal), dot(v2_after, normal)


@kernel
def describe_side(
    entry: Entry, side: int, mass: float, effective: float, size: int, before: Vector, after: Vector
) -> None:
    """Put a whole glued body in the place of a contact's first sphere (side 0) or its second."""
    if side == 0:
        entry.m1, entry.effective_m1, entry.size1 = mass, effective, size
    else:
        entry.m2, entry.effective_m2, entry.size2 = mass, effective, size
    store(entry.v2 if side else entry.v1, before)
    store(entry.v2_after if side else entry.v1_after, after)
