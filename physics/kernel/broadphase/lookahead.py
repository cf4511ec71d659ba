"""Fetching memory for the coming events. In a large world, waiting for it costs the most time.

Nothing here changes any result.
"""

from numpy import uint64 as unsigned

from physics.kernel.broadphase.grid import cell_in_a_plane, home_of
from physics.kernel.broadphase.queue import upcoming
from physics.kernel.state import NO_FACE, Body, Engine, Grid
from physics.support.arrays import Array
from physics.support.compiling import inline, prefetch

_CACHED = 20_000  # bodies that stay in the processor's nearer caches anyway


@inline
def _fetch_body(bodies: Array, sphere: int) -> None:
    for line in range(3):
        prefetch(bodies, sphere, 64 * line)


@inline
def _fetch_cells(grid: Grid, body: Body) -> None:
    level = grid.levels[unsigned(body.level)]
    home, row = home_of(level, body), level.wrap[0] + 1
    layer = row * (level.wrap[1] + 1)
    for y in range(-1, 2):
        prefetch(grid.heads, home + y * row, 0)
        if level.wrap[2]:
            prefetch(grid.heads, home + y * row - layer, 0)
            prefetch(grid.heads, home + y * row + layer, 0)


@inline
def _fetch_neighbours(grid: Grid, bodies: Array, body: Body, entered: int, cells: int) -> None:
    """The first sphere in each cell that its next search will look at."""
    x, y = body.cell[0], body.cell[1]
    if entered != NO_FACE:
        ahead = 2 * (entered & 1) - 1
        x, y = x + ahead * (1 - (entered >> 1)), y + ahead * (entered >> 1)
    for index in range(cells):
        head = grid.heads[unsigned(cell_in_a_plane(grid.levels[0], x, y, entered, index))]
        prefetch(bodies, head, 0)
        prefetch(grid.links, head, 0)


@inline
def fetch_ahead(engine: Engine) -> None:
    """In stages, since each needs what the one before it fetched."""
    bodies, grid, is_plain = engine.bodies, engine.grid, engine.common[0].cells.is_plain
    far = upcoming(engine.queue, 8)
    _fetch_body(bodies, far)
    body = bodies[unsigned(upcoming(engine.queue, 5))]
    _fetch_body(bodies, body.partner if body.hit_time <= body.crossing_time else far)
    if is_plain and len(bodies) <= _CACHED:
        return
    prefetch(engine.queue.times, far, 0)
    prefetch(grid.links, far, 0)
    _fetch_cells(grid, body)
    if is_plain:
        body = bodies[unsigned(upcoming(engine.queue, 3))]
        _fetch_cells(grid, bodies[unsigned(max(body.partner, 0))] if body.hit_time <= body.crossing_time else body)
        body = bodies[unsigned(upcoming(engine.queue, 1))]
        if body.crossing_time < body.hit_time:
            _fetch_neighbours(grid, bodies, body, body.face & 7, 3)
        else:
            _fetch_neighbours(grid, bodies, body, NO_FACE, 9)
            _fetch_neighbours(grid, bodies, bodies[unsigned(max(body.partner, 0))], NO_FACE, 9)
