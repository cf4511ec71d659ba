"""Sifting a sphere's neighbours for those that it may hit, and those that hem it in."""

from numpy import uint64 as unsigned

from physics.kernel.broadphase.grid import find_nearby, heads_in_a_plane, take_next
from physics.kernel.broadphase.shells import has_list
from physics.kernel.broadphase.watching import find_watched, keeps_watch
from physics.kernel.fixtures import fixture_of, gap_and_normal, may_be_near
from physics.kernel.motion import is_carried, motion_now, touch_gap
from physics.kernel.state import NO_FACE, Common, Engine, Vector
from physics.kernel.tolerances import ALMOST_TOUCHING, WEDGED
from physics.kernel.vectors import ZERO, dot, length, load, minus
from physics.support.compiling import inline, kernel
from physics.support.instructions import LANES, first_lines, multiply_add, prefetch, sign_bits

CROWDED = 2


@inline
def _count_search(common: Common, tests: int) -> None:
    common.counts.pair_tests += tests
    common.counts.work += tests + 9


@inline
def _shortlist_in_a_plane(
    engine: Engine, sphere: int, velocity: Vector, entered: int, parted: int, start: int
) -> tuple[int, bool]:
    """The same as `shortlist` for straight paths in a plain grid, in one loop and without the third axis."""
    common, grid, body = engine.common[0], engine.grid, engine.bodies[unsigned(sphere)]
    position, now, radius = motion_now(common, body)[0], common.now, body.radius
    visited, end, kept, tests, any_close = start, heads_in_a_plane(grid, body, entered, start), start, 0, False
    while visited < end:
        candidate = grid.nearby[unsigned(visited)]
        visited, end = visited + 1, take_next(grid, candidate, end)
        other = engine.bodies[unsigned(candidate)]
        x = other.position[0] + other.velocity[0] * (now - other.clock) - position[0]
        y = other.position[1] + other.velocity[1] * (now - other.clock) - position[1]
        drift_x, drift_y = other.velocity[0] - velocity[0], other.velocity[1] - velocity[1]
        reach = radius + other.radius
        approach = min(x * drift_x + y * drift_y, 0.0)
        clearance = x * x + y * y - reach * reach * (1.0 + ALMOST_TOUCHING)
        counts = (candidate != sphere) & (candidate != parted)
        grid.nearby[unsigned(kept)] = candidate
        kept += counts & (approach * approach >= (drift_x * drift_x + drift_y * drift_y) * clearance)
        any_close |= counts & (clearance <= 0.0)
        tests += counts
    _count_search(common, tests)
    return kept, any_close


@inline
def _rough_dot(one: Vector, other: Vector) -> float:
    return multiply_add(one[0], other[0], multiply_add(one[1], other[1], one[2] * other[2]))


@inline
def _may_hit(offset: Vector, drift: Vector, reach: float) -> tuple[int, int]:
    """Whether two spheres on straight paths will come within a distance (m), and whether they are. A bit for a lane."""
    approach = min(_rough_dot(offset, drift), 0.0)
    clearance = multiply_add(reach * -1.0, reach, _rough_dot(offset, offset))
    miss = multiply_add(approach * -1.0, approach, _rough_dot(drift, drift) * clearance)
    return sign_bits(miss), sign_bits(clearance)


@inline
def _roughly_along(start: Vector, direction: Vector, amount: float) -> Vector:
    x, y = multiply_add(direction[0], amount, start[0]), multiply_add(direction[1], amount, start[1])
    return x, y, multiply_add(direction[2], amount, start[2])


@inline
def _shortlist_in_a_shell(engine: Engine, sphere: int, velocity: Vector, parted: int, start: int) -> tuple[int, bool]:
    """The same as `shortlist` for straight paths, from the sphere's list and with a neighbour in each lane."""
    common, body, shell = engine.common[0], engine.bodies[unsigned(sphere)], engine.grid.shells[unsigned(sphere)]
    position, now, count = motion_now(common, body)[0], common.now, shell.count
    padded, kept, close = body.radius + ALMOST_TOUCHING * common.cells.base_cell, start, 0  # no reach is over a cell
    for first in range(0, count, LANES):
        x, y, z, vx, vy, vz, clock, other_radius = first_lines(engine.bodies, shell.spheres, first)
        offset = _roughly_along(minus((x, y, z), position), (vx, vy, vz), now - clock)
        on_course, is_close = _may_hit(offset, minus((vx, vy, vz), velocity), padded + other_radius)
        for lane in range(LANES):
            candidate = shell.spheres[unsigned(first + lane)]
            counts = (candidate != parted) & (first + lane < count)
            engine.grid.nearby[unsigned(kept)] = candidate
            kept += counts & (on_course >> lane)
            close |= counts & (is_close >> lane)
    for index in range(start, start + 2):  # their versions, since one of them is likely to become the partner
        prefetch(engine.bodies, engine.grid.nearby[unsigned(index)], 64)
        prefetch(engine.queue.times, engine.grid.nearby[unsigned(index)], 0)
    _count_search(common, count)
    return kept, close > 0


@kernel
def _shortlist_anywhere(
    engine: Engine, sphere: int, velocity: Vector, entered: int, parted: int, start: int
) -> tuple[int, bool]:
    """The same as `shortlist`, from the grid or a watch, and for any path."""
    common, bodies, nearby = engine.common[0], engine.bodies, engine.grid.nearby
    body = bodies[unsigned(sphere)]
    if entered == NO_FACE and keeps_watch(engine, body):
        end = find_watched(engine, sphere, start)
    else:
        end = find_nearby(
            common, engine.grid, bodies, body, entered, start, 0, (sphere, sphere if common.has_glue else parted)
        )
    _count_search(common, end - start)
    if common.has_glue or (common.accelerating and is_carried(common, body)):
        return end, True  # a turning body leaves its parabola, and a hit may change how a carried sphere falls
    position, _, pull = motion_now(common, body)
    radius, kept, now, accelerating, any_close = body.radius, start, common.now, common.accelerating, False
    for index in range(start, end):  # with no branch that is hard to predict
        candidate = nearby[unsigned(index)]
        other = bodies[unsigned(candidate)]
        other_velocity, other_pull = load(other.velocity), ZERO
        offset = _roughly_along(minus(load(other.position), position), other_velocity, now - other.clock)
        if accelerating:
            other_position, other_velocity, other_pull = motion_now(common, other)
            offset = minus(other_position, position)
        reach = (radius + other.radius) * (1.0 + ALMOST_TOUCHING)  # so that it errs to yes
        on_course, is_close = _may_hit(offset, minus(other_velocity, velocity), reach)
        nearby[unsigned(kept)] = candidate
        kept += on_course | (accelerating and other_pull != pull)
        any_close |= is_close > 0
    return kept, any_close


@inline
def shortlist(engine: Engine, sphere: int, velocity: Vector, entered: int, parted: int, start: int) -> tuple[int, bool]:
    """List from `start` in `grid.nearby` the spheres that one with this velocity may hit.

    Return the list's end, and whether any of them may be all but touching it.
    After a crossing through the face `entered`, only new neighbours are listed. `parted` is a
    sphere that is known to be leaving it, or NOBODY.
    """
    common = engine.common[0]
    if common.cells.is_plain and not (common.accelerating or common.has_glue):
        return _shortlist_in_a_plane(engine, sphere, velocity, entered, parted, start)
    if has_list(engine, sphere) and not (common.accelerating or common.has_glue):
        return _shortlist_in_a_shell(engine, sphere, velocity, parted, start)
    return _shortlist_anywhere(engine, sphere, velocity, entered, parted, start)


@inline
def crowding(engine: Engine, sphere: int, partner: int, start: int, end: int) -> int:
    """How hemmed in a sphere is, but for its partner, by the listed spheres and the walls.

    A touch counts as CROWDED. A gap that is only snug counts as one, since a wedge needs two.
    """
    common, bodies, count = engine.common[0], engine.bodies, 0
    body = bodies[unsigned(sphere)]
    position, velocity, _ = motion_now(common, body)
    for index in range(start, end):
        candidate = engine.grid.nearby[unsigned(index)]
        other = bodies[unsigned(candidate)]
        other_position, other_velocity, _ = motion_now(common, other)
        offset, reach = minus(other_position, position), body.radius + other.radius
        close = dot(offset, offset) < reach * reach * (1.0 + ALMOST_TOUCHING)
        if close and candidate != sphere and candidate != partner:
            gap = length(offset) - reach - touch_gap(common, position, velocity, other_velocity, reach)
            count += CROWDED if gap <= 0.0 else gap <= WEDGED * min(body.radius, other.radius)
    if may_be_near(common, position, body.radius * (1.0 + ALMOST_TOUCHING)):
        for fixed in range(common.count, common.count + common.walls):
            gap = gap_and_normal(fixture_of(engine, fixed), position, body.radius, common.now)[0]
            if fixed != partner and gap < ALMOST_TOUCHING * body.radius:
                gap -= touch_gap(common, position, velocity, ZERO, body.radius)
                if gap <= WEDGED * body.radius:
                    count += CROWDED if gap <= 0.0 or partner >= common.count else 1
    return count
