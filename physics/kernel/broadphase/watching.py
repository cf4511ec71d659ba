"""A large sphere among many small ones is hit all the time, and cannot search all its cells after each hit.

It keeps a watch instead: a list of those that were near its surface at one time. No other can
touch it until two spheres at the world's top speed could have closed that margin.
"""

import math

from physics.kernel.broadphase.grid import find_nearby
from physics.kernel.motion import motion_now
from physics.kernel.state import MOST_WATCHED, NO_FACE, NOBODY, Body, Common, Engine, Vector, Watch
from physics.kernel.tolerances import CELL_REACH, WATCH_MARGIN
from physics.kernel.vectors import dot, minus
from physics.support.compiling import inline, kernel

_WORTH_A_WATCH = 1000  # spheres in a search


@inline
def note_speed(common: Common, velocity: Vector, pull: Vector, width: float) -> None:
    """Raise the top speed to the most that a sphere can reach before it leaves its cell of this width (m)."""
    gain = 2.0 * CELL_REACH * width * (abs(pull[0]) + abs(pull[1]) + abs(pull[2]))
    common.cells.top_speed_squared = max(common.cells.top_speed_squared, dot(velocity, velocity) + gain)


@inline
def _watch_of(engine: Engine, sphere: int) -> Watch:
    watch: Watch = engine.grid.watches[sphere % len(engine.grid.watches)]
    return watch


@inline
def _expiry(common: Common, watch: Watch) -> float:
    return watch.time + WATCH_MARGIN * common.cells.base_cell / (2.0 * math.sqrt(common.cells.top_speed_squared))


@inline
def keeps_watch(engine: Engine, body: Body) -> bool:
    return body.level > 0 and len(engine.grid.watches) > 0 and not engine.common[0].has_glue


@kernel
def find_watched(engine: Engine, sphere: int, start: int) -> int:
    """Like `find_nearby`, but from the sphere's watch while that holds."""
    common, bodies, nearby = engine.common[0], engine.bodies, engine.grid.nearby
    body, watch = bodies[sphere], _watch_of(engine, sphere)
    if watch.sphere == sphere and common.now < _expiry(common, watch):
        watch.relied_on = True
        for index in range(watch.count):
            nearby[start + index] = watch.spheres[index]
        return int(start + watch.count)
    end = find_nearby(common, engine.grid, bodies, body, NO_FACE, start, 1, (sphere, sphere))
    if watch.sphere == sphere:
        watch.sphere = NOBODY
    if end - start >= _WORTH_A_WATCH and (watch.sphere == NOBODY or not watch.relied_on):
        position, count = motion_now(common, body)[0], 0
        for index in range(start, end):
            other = bodies[nearby[index]]
            offset = minus(motion_now(common, other)[0], position)
            within = body.radius + other.radius + WATCH_MARGIN * common.cells.base_cell
            watch.spheres[min(count, MOST_WATCHED - 1)] = nearby[index]
            count += dot(offset, offset) <= within * within
        watch.sphere = sphere if count < MOST_WATCHED else NOBODY
        watch.time, watch.count, watch.relied_on = common.now, count, False
    return end


@kernel
def look_again_in_time(engine: Engine, sphere: int) -> None:
    """A prediction from a watch ends when that does. It is made stale, so that the loop predicts afresh."""
    common, body, watch = engine.common[0], engine.bodies[sphere], _watch_of(engine, sphere)
    if watch.sphere == sphere and watch.relied_on and _expiry(common, watch) < body.hit_time:
        body.hit_time = max(_expiry(common, watch), common.now)
        body.partner, body.partner_version = sphere, body.version - 1
