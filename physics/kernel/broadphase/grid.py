"""The broadphase: which spheres are near enough to be worth testing."""

import math

from numpy import uint64 as unsigned  # an unsigned index needs no test for wrapping around

from physics.kernel.broadphase.contact_times import time_to_plane
from physics.kernel.state import NO_FACE, NOBODY, Body, Common, Engine, Grid, Level, Vector
from physics.kernel.tolerances import CELL_MARGIN
from physics.support.arrays import Array
from physics.support.compiling import inline, kernel
from physics.support.instructions import prefetch


@inline
def home_of(level: Level, body: Body) -> int:
    coarser = level.shift - level.step
    x = (body.cell[0] >> coarser) & level.wrap[0]
    y = (body.cell[1] >> coarser) & level.wrap[1]
    z = (body.cell[2] >> coarser) & level.wrap[2]
    return int(level.start + (z * (level.wrap[1] + 1) + y) * (level.wrap[0] + 1) + x)


@inline
def link(grid: Grid, body: Body, sphere: int) -> None:
    home = home_of(grid.levels[body.level], body)
    grid.links[sphere] = grid.heads[home]
    grid.heads[home] = sphere


@inline
def unlink(grid: Grid, body: Body, sphere: int) -> None:
    home = home_of(grid.levels[body.level], body)
    before = grid.heads[home]
    if before == sphere:
        grid.heads[home] = grid.links[sphere]
        return
    while grid.links[before] != sphere:
        before = grid.links[before]
    grid.links[before] = grid.links[sphere]


@inline
def step_width(common: Common, levels: Array, body: Body) -> float:
    """How far (m) a sphere can move along an axis between two crossings."""
    return float(common.cells.base_cell * (1 << levels[body.level].step))


@inline
def _wait_along(half: float, centre: float, speed: float, pull: float) -> tuple[float, int]:
    """Until a cell's wall is reached along one axis, and 1 if it is the upper one. `centre` is from the sphere."""
    if pull == 0.0:  # with no branch on the direction, which is as good as random
        return max(half + math.copysign(1.0, speed) * centre, 1e-300) / abs(speed), int(speed > 0.0)
    up, down = time_to_plane(half + centre, speed, pull), time_to_plane(half - centre, -speed, -pull)
    return min(up, down), int(up < down)


@inline
def predict_crossing(
    common: Common, body: Body, width: float, position: Vector, velocity: Vector, pull: Vector
) -> None:
    half = 0.5 * width + CELL_MARGIN * common.cells.base_cell
    soonest, face = _wait_along(half, (body.cell[0] + 0.5) * width - position[0], velocity[0], pull[0])
    wait, side = _wait_along(half, (body.cell[1] + 0.5) * width - position[1], velocity[1], pull[1])
    soonest, face = min(soonest, wait), 2 + side if wait < soonest else face
    if common.settings.dimensions == 3:
        wait, side = _wait_along(half, (body.cell[2] + 0.5) * width - position[2], velocity[2], pull[2])
        soonest, face = min(soonest, wait), 4 + side if wait < soonest else face
    body.crossing_time = common.now + soonest
    body.face = face


@inline
def cells_in_reach(common: Common, body: Body, level: Level) -> int:
    """How many base cells away a sphere of this level can be, and still touch."""
    return int((body.radius + level.radius) / common.cells.base_cell + 3 * CELL_MARGIN) + 1


@inline
def search_span(body: Body, step: int, level: Level, cells: int, axis: int, face: int) -> tuple[int, int]:
    """The first and last cell of a level, along one axis, within so many base cells of a sphere."""
    low = ((body.cell[axis] << step) - cells) >> level.shift
    high = (((body.cell[axis] + 1) << step) - 1 + cells) >> level.shift
    low = high if face == 2 * axis + 1 else low
    high = low if face == 2 * axis else high
    return low, min(high, low + level.wrap[axis])


@inline
def _take_head(grid: Grid, cell: int, count: int) -> int:
    head = grid.heads[unsigned(cell)]
    grid.nearby[unsigned(count)] = head  # write always and count sometimes: a branch here would be unpredictable
    return int(count + (head >= 0))


@inline
def cell_in_a_plane(level: Level, x: int, y: int, entered: int, index: int) -> int:
    """In a plain grid, one of the nine cells around a cell, or after a crossing one of the three ahead of it."""
    if entered == NO_FACE:
        right, up = index % 3 - 1, index // 3 - 1
    else:
        ahead, upward = 2 * (entered & 1) - 1, entered >> 1
        right, up = index - 1 if upward else ahead, ahead if upward else index - 1
    return int(((y + up) & level.wrap[1]) * (level.wrap[0] + 1) + ((x + right) & level.wrap[0]))


@inline
def heads_in_a_plane(grid: Grid, body: Body, entered: int, count: int) -> int:
    """In a plain grid, list from `count` in `grid.nearby` the first sphere of each cell to search. Return the end."""
    if entered == NO_FACE:  # loops of a fixed length are unrolled, and leave no branch to guess
        for index in range(9):
            count = _take_head(grid, cell_in_a_plane(grid.levels[0], body.cell[0], body.cell[1], NO_FACE, index), count)
    else:
        for index in range(3):
            count = _take_head(grid, cell_in_a_plane(grid.levels[0], body.cell[0], body.cell[1], entered, index), count)
    return count


@inline
def heads_in_a_cube(grid: Grid, body: Body) -> int:
    """List in `grid.nearby` the first sphere of the 27 cells around a sphere, in a grid of one level. Count them."""
    wrap, count = grid.levels[0].wrap, 0
    for z in range(body.cell[2] - 1, body.cell[2] + 2):
        for y in range(3):
            row = ((z & wrap[2]) * (wrap[1] + 1) + ((body.cell[1] + y - 1) & wrap[1])) * (wrap[0] + 1)
            for x in range(3):
                count = _take_head(grid, row + ((body.cell[0] + x - 1) & wrap[0]), count)
    return count


@inline
def take_next(grid: Grid, sphere: int, count: int) -> int:
    """List the sphere that follows this one in its cell, if there is one."""
    following = grid.links[unsigned(sphere)]
    grid.nearby[unsigned(count)] = following
    return int(count + (following >= 0))


@inline
def find_nearby(
    common: Common,
    grid: Grid,
    bodies: Array,
    body: Body,
    entered: int,
    first: int,
    extra: int,
    skipped: tuple[int, int],
) -> int:
    """List from `first` in `grid.nearby` every sphere that this one can touch before either crosses. Return the end.

    After a crossing through the face `entered`, cells that were in view before are left out.
    The search reaches `extra` base cells farther than it must, and leaves out the two `skipped` spheres.
    """
    nearby, step = grid.nearby, grid.levels[body.level].step
    count, is_plain = first, common.cells.is_plain and extra == 0
    if is_plain:
        count = heads_in_a_plane(grid, body, entered, count)
    for index in range(0 if is_plain else len(grid.levels)):
        level = grid.levels[index]
        cells = cells_in_reach(common, body, level) + extra
        # Only among the smallest spheres does each see the other, so only they may skip cells.
        face = entered if index == body.level and level.shift == 0 else NO_FACE
        x_low, x_high = search_span(body, step, level, cells, 0, face)
        y_low, y_high = search_span(body, step, level, cells, 1, face)
        z_low, z_high = search_span(body, step, level, cells, 2, face)
        x_wrap, y_wrap, z_wrap = level.wrap[0], level.wrap[1], level.wrap[2]
        start = level.start
        if (x_high - x_low == 2) & (y_high - y_low == 2):  # the usual case, in loops that can be unrolled
            for z in range(z_low, z_high + 1):
                for y in range(3):
                    row = start + ((z & z_wrap) * (y_wrap + 1) + ((y_low + y) & y_wrap)) * (x_wrap + 1)
                    for x in range(3):
                        count = _take_head(grid, row + ((x_low + x) & x_wrap), count)
            continue
        for z in range(z_low, z_high + 1):
            for y in range(y_low, y_high + 1):
                row = start + ((z & z_wrap) * (y_wrap + 1) + (y & y_wrap)) * (x_wrap + 1)
                for x in range(x_low, x_high + 1):
                    count = _take_head(grid, row + (x & x_wrap), count)
    visited = listed = first
    while visited < count:
        sphere = nearby[unsigned(visited)]
        prefetch(bodies, sphere, 0)
        count = take_next(grid, sphere, count)
        visited += 1
        nearby[unsigned(listed)] = sphere
        listed += (sphere != skipped[0]) & (sphere != skipped[1])
    return listed


@kernel
def find_all_nearby(engine: Engine, body: Body) -> int:
    return find_nearby(engine.common[0], engine.grid, engine.bodies, body, NO_FACE, 0, 0, (int(NOBODY), int(NOBODY)))


@inline
def find_obstacles(engine: Engine, sphere: int, first: int) -> int:
    """List from `first` in `grid.nearby` the obstacles that a sphere can touch before it crosses, and its string."""
    body, grid, count, place = engine.bodies[sphere], engine.grid, first, 0
    if len(grid.obstacles):
        level = grid.levels[body.level]
        for axis in range(3):  # the outermost cells stand for all that is beyond them
            cell = (body.cell[axis] >> level.map_shift) - level.map_origin[axis]
            place = place * level.map_shape[axis] + min(max(cell, 0), level.map_shape[axis] - 1)
        for index in range(grid.obstacles[level.map_start + place], grid.obstacles[level.map_start + place + 1]):
            grid.nearby[count] = grid.obstacles[index]
            count += 1
    if len(engine.traits) and engine.traits[sphere].string != NOBODY:
        grid.nearby[count] = engine.traits[sphere].string
        count += 1
    return count
