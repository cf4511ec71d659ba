"""Fetching memory for the coming events. In a large world, waiting for it costs the most time.

Nothing here changes any result.
"""

from numpy import uint64 as unsigned

from physics.kernel.broadphase.grid import home_of
from physics.kernel.broadphase.queue import upcoming
from physics.kernel.state import Body, Engine, Grid
from physics.support.arrays import Array
from physics.support.compiling import inline, prefetch


@inline
def _fetch_body(bodies: Array, sphere: int) -> None:
    for line in range(3):
        prefetch(bodies, sphere, 64 * line)


@inline
def _fetch_cells(grid: Grid, body: Body) -> None:
    level = grid.levels[unsigned(body.level)]
    home, row = home_of(level, body), level.wrap[0] + 1
    layer = row * (level.wrap[1] + 1)
    for z in range(-1, 2):
        for y in range(-1, 2):
            prefetch(grid.heads, home + y * row + (z * layer if level.wrap[2] else 0), 0)


@inline
def fetch_ahead(engine: Engine) -> None:
    bodies = engine.bodies
    far = upcoming(engine.queue, 4)
    _fetch_body(bodies, far)
    prefetch(engine.queue.times, far, 0)
    prefetch(engine.grid.links, far, 0)
    near = bodies[unsigned(upcoming(engine.queue, 2))]
    _fetch_cells(engine.grid, near)
    if near.hit_time <= near.crossing_time:
        _fetch_body(bodies, near.partner)
