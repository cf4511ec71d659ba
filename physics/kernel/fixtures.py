"""The shapes of fixed things. A new kind needs its branch in these functions, and nowhere else in the kernel."""

from physics.kernel.state import WALL, Body, Common, Engine, Fixture, Vector
from physics.kernel.vectors import dot, load
from physics.support.compiling import inline


@inline
def is_fixed(body: Body) -> bool:
    return body.kind >= WALL


@inline
def fixture_of(engine: Engine, partner: int) -> Fixture:
    fixture: Fixture = engine.fixtures[partner - engine.common[0].count]
    return fixture


@inline
def gap_and_normal(fixture: Fixture, position: Vector, radius: float) -> tuple[float, Vector]:
    """How far (m) a sphere's surface is from a fixed thing, and the unit vector towards it."""
    normal = load(fixture.normal)
    return fixture.offset - radius - dot(position, normal), normal


@inline
def may_be_near(common: Common, position: Vector, distance: float) -> bool:
    """A quick test that is true for every place within a distance (m) of a fixed thing."""
    half = common.settings.half_box
    return bool(
        (abs(position[0]) >= half[0] - distance)
        | (abs(position[1]) >= half[1] - distance)
        | (abs(position[2]) >= half[2] - distance)
    )
