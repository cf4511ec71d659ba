"""A sphere among pegs and barriers, or on a string. Only the loop that has ties knows these."""

import math

from physics.kernel.broadphase.grid import find_obstacles
from physics.kernel.broadphase.stepping import stays_clear, stepped_wait
from physics.kernel.fixtures import across, beyond_ends, fixture_of, gap_and_normal
from physics.kernel.motion import motion_now, touch_gap
from physics.kernel.state import BALL, GLUED, POST, Engine
from physics.kernel.ties import Glue
from physics.kernel.tolerances import ALMOST_TOUCHING, WEDGED
from physics.kernel.vectors import ZERO, load, minus
from physics.support.compiling import inline, kernel


@inline
def list_start(engine: Engine) -> int:
    """The place in `grid.nearby` beyond two lists of spheres."""
    return int(2 * engine.common[0].count + 2)


@inline
def predict_obstacles(engine: Engine, glue: Glue, sphere: int) -> None:
    """Replace a sphere's predicted contact if an obstacle comes before its next event."""
    end = find_obstacles(engine, sphere, list_start(engine))
    if end > list_start(engine):  # mostly none is near, and a call costs more than the search
        _predict_listed(engine, glue, sphere, end)


@kernel
def _predict_listed(engine: Engine, glue: Glue, sphere: int, end: int) -> None:
    common, body = engine.common[0], engine.bodies[sphere]
    position, velocity, pull = motion_now(common, body)
    for index in range(list_start(engine), end):
        partner = engine.grid.nearby[index]
        fixture, horizon = fixture_of(engine, partner), min(body.hit_time, body.crossing_time, body.until) - common.now
        if (fixture.form == BALL or fixture.form == POST) and body.kind != GLUED:
            offset = across(fixture, minus(position, load(fixture.centre)))
            reach = (fixture.extent + body.radius) * (1.0 + ALMOST_TOUCHING)
            if stays_clear(offset, across(fixture, velocity), across(fixture, pull), reach, horizon):
                continue
        wait = stepped_wait(common, glue, engine.bodies, engine.fixtures, sphere, partner, horizon)
        if wait < math.inf and common.now + wait < body.hit_time:
            body.hit_time, body.partner, body.partner_version = common.now + wait, partner, 0


@inline
def touches_obstacle(engine: Engine, sphere: int, partner: int) -> bool:
    """But for its partner. Its string counts if it is at full length."""
    end = find_obstacles(engine, sphere, list_start(engine))
    return end > list_start(engine) and _touches_listed(engine, sphere, partner, end)


@kernel
def _touches_listed(engine: Engine, sphere: int, partner: int, end: int) -> bool:
    common, body = engine.common[0], engine.bodies[sphere]
    position, velocity, _ = motion_now(common, body)
    for index in range(list_start(engine), end):
        fixed = engine.grid.nearby[index]
        if fixed != partner:
            gap = gap_and_normal(fixture_of(engine, fixed), position, body.radius, common.now)[0]
            if gap < ALMOST_TOUCHING * body.radius:
                gap_noise = touch_gap(common, position, velocity, ZERO, body.radius)
                if (
                    gap <= WEDGED * body.radius + gap_noise
                    and beyond_ends(fixture_of(engine, fixed), position)[0] <= gap_noise
                ):
                    return True
    return False
