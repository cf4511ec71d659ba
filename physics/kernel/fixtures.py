"""The shapes of fixed things. A new shape needs its branch here, and its bound in broadphase/stepping.py."""

import math

from physics.kernel.state import BALL, PISTON, PLANE, POST, STRIP, TETHER, WALL, Body, Common, Engine, Fixture, Vector
from physics.kernel.vectors import dot, length, load, minus, times
from physics.support.compiling import inline, kernel


@inline
def is_fixed(body: Body) -> bool:
    return body.kind >= WALL


@inline
def is_still_wall(body: Body) -> bool:
    """A lone sphere slides along such a thing exactly. On any other it needs ticks."""
    return bool(body.kind == WALL or (body.kind == PISTON and body.velocity[0] == 0.0))


@inline
def fixture_of(engine: Engine, partner: int) -> Fixture:
    fixture: Fixture = engine.fixtures[partner - engine.common[0].count]
    return fixture


@inline
def is_round(fixture: Fixture) -> bool:
    return fixture.form == BALL or fixture.form == POST or fixture.form == TETHER


@inline
def across(fixture: Fixture, vector: Vector) -> Vector:
    """Without the part along a post."""
    return vector[0], vector[1], 0.0 if fixture.form == POST else vector[2]


@kernel
def _gap_to_obstacle(fixture: Fixture, position: Vector, radius: float) -> tuple[float, Vector]:
    offset = across(fixture, minus(load(fixture.centre), position))
    if fixture.form == STRIP:
        height = dot(offset, load(fixture.normal))
        return abs(height) - radius, times(load(fixture.normal), math.copysign(1.0, height))
    distance = length(offset)
    if fixture.form == TETHER:
        return fixture.extent - distance, times(offset, -1.0 / distance)
    return distance - fixture.extent - radius, times(offset, 1.0 / distance)


@inline
def gap_and_normal(fixture: Fixture, position: Vector, radius: float, time: float) -> tuple[float, Vector]:
    """How far (m) a sphere can go before a fixed thing stops it, and the unit vector that way.

    A strip counts as its whole plane; `beyond_ends` tells whether the sphere is beside it.
    """
    if fixture.form != PLANE:
        return _gap_to_obstacle(fixture, position, radius)
    normal = load(fixture.normal)
    return fixture.offset + fixture.speed * (time - fixture.since) - radius - dot(position, normal), normal


@inline
def beyond_ends(fixture: Fixture, position: Vector) -> tuple[float, Vector]:
    """How far (m) a point is past the nearer end of a strip, and the unit vector back along it."""
    lengthwise = (fixture.normal[1], -fixture.normal[0], 0.0)
    place = dot(minus(load(fixture.centre), position), lengthwise)
    beyond = abs(place) - fixture.extent if fixture.form == STRIP else -math.inf
    return beyond, times(lengthwise, math.copysign(1.0, place))


@inline
def bend_of(fixture: Fixture, radius: float) -> float:
    """The radius (m) of the curve that a touching sphere's centre follows. It is negative inside a tether."""
    if not is_round(fixture):
        return math.inf
    return -fixture.extent if fixture.form == TETHER else fixture.extent + radius


@inline
def may_be_near(common: Common, position: Vector, distance: float) -> bool:
    """A quick test that is true for every place within a distance (m) of where a wall ever is."""
    half = common.settings.clear_box
    return bool(
        (abs(position[0]) >= half[0] - distance)
        | (abs(position[1]) >= half[1] - distance)
        | (abs(position[2]) >= half[2] - distance)
    )
