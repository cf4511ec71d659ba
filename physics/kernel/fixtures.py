"""The shapes of fixed things. A new shape needs its branch here, and its bound in broadphase/stepping.py."""

import math

from physics.kernel.state import ARC, PISTON, PLANE, POST, STRIP, TETHER, WALL, Body, Common, Engine, Fixture, Vector
from physics.kernel.tolerances import WEDGED
from physics.kernel.vectors import ZERO, dot, length, load, minus, times
from physics.support.compiling import inline, kernel


@inline
def is_fixed(body: Body) -> bool:
    return body.kind >= WALL


@inline
def is_still_wall(body: Body) -> bool:
    return bool(body.kind == WALL or (body.kind == PISTON and body.velocity[0] == 0.0))


@inline
def fixture_of(engine: Engine, partner: int) -> Fixture:
    fixture: Fixture = engine.fixtures[partner - engine.common[0].count]
    return fixture


@inline
def is_strip(engine: Engine, partner: int) -> bool:
    return is_fixed(engine.bodies[partner]) and fixture_of(engine, partner).form == STRIP


@inline
def is_round(fixture: Fixture) -> bool:
    return fixture.form != PLANE and fixture.form != STRIP


@inline
def is_upright(fixture: Fixture) -> bool:
    """Whether it is round in x and y, and runs through all z."""
    return fixture.form == POST or fixture.form == ARC


@inline
def across(fixture: Fixture, vector: Vector) -> Vector:
    """Without the part along an upright shape."""
    return vector[0], vector[1], 0.0 if is_upright(fixture) else vector[2]


@inline
def bend_of(fixture: Fixture, position: Vector, radius: float) -> float:
    """The radius (m) of the curve that a touching sphere's centre follows. It is negative on a hollow side."""
    if not is_round(fixture):
        return math.inf
    if fixture.form == TETHER:
        return -fixture.extent
    if fixture.form == ARC and length(across(fixture, minus(load(fixture.centre), position))) < fixture.extent:
        return -max(fixture.extent - radius, WEDGED * radius)
    return fixture.extent + radius


@kernel
def _gap_to_obstacle(fixture: Fixture, position: Vector, radius: float) -> tuple[float, Vector]:
    offset = across(fixture, minus(load(fixture.centre), position))
    if fixture.form == STRIP:
        height = dot(offset, load(fixture.normal))
        return abs(height) - radius, times(load(fixture.normal), math.copysign(1.0, height))
    distance, bend = length(offset), bend_of(fixture, position, radius)
    if bend < 0.0:
        return -bend - distance, times(offset, -1.0 / distance)
    return distance - fixture.extent - radius, times(offset, 1.0 / distance)


@inline
def gap_and_normal(fixture: Fixture, position: Vector, radius: float, time: float) -> tuple[float, Vector]:
    """How far (m) a sphere can go before a fixed thing stops it, and the unit vector that way.

    A strip counts as its whole plane, and an arc as its whole circle; `beyond_ends` tells if the sphere is beside it.
    """
    if fixture.form != PLANE:
        return _gap_to_obstacle(fixture, position, radius)
    normal = load(fixture.normal)
    return fixture.offset + fixture.speed * (time - fixture.since) - radius - dot(position, normal), normal


@inline
def past_end(fixture: Fixture, end: int, position: Vector) -> tuple[float, Vector]:
    """How far (m) a point is past one end of a shape, and the unit vector that leads farther out."""
    outward = (fixture.end[end, 0], fixture.end[end, 1], 0.0)
    return dot(position, outward) - fixture.end[end, 2], outward


@inline
def beyond_ends(fixture: Fixture, position: Vector) -> tuple[float, Vector]:
    """The same for the end that it is farthest past. A post's ends are where its barriers take over."""
    farthest, outward = -math.inf, ZERO
    for end in range(fixture.ends):
        past, direction = past_end(fixture, end, position)
        if past > farthest:
            farthest, outward = past, direction
    return farthest, outward


@kernel
def outward_pull(fixture: Fixture, position: Vector, velocity: Vector, radius: float) -> float:
    """How hard (m/s²) its own speed presses a sphere on a curve: into a hollow side, and off a bulging one."""
    sliding = across(fixture, velocity)
    return -dot(sliding, sliding) / bend_of(fixture, position, radius)


@inline
def may_be_near(common: Common, position: Vector, distance: float) -> bool:
    """A quick test that is true for every place within a distance (m) of where a wall ever is."""
    half = common.settings.clear_box
    return bool(
        (abs(position[0]) >= half[0] - distance)
        | (abs(position[1]) >= half[1] - distance)
        | (abs(position[2]) >= half[2] - distance)
    )
