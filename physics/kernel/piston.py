"""The piston's work, and stopping it before it crushes the spheres."""

from physics.kernel.state import BY_PISTON, Body, Common, Engine
from physics.kernel.tolerances import MOST_SQUEEZES, SQUEEZED, SQUEEZED_SPEED
from physics.support.compiling import inline, kernel

_ROW = 1  # among the fixed things: the right wall's


@inline
def book_work(common: Common, impulse: float, wall_speed: float) -> None:
    """For an impulse (N·s) from a wall that moves at this speed, away from the sphere."""
    common.books.energy[BY_PISTON] -= impulse * wall_speed


@kernel
def halt(engine: Engine) -> None:
    """It was advancing, so every hit that was predicted on it now comes later, if at all."""
    common, fixture = engine.common[0], engine.fixtures[_ROW]
    fixture.offset, fixture.speed = fixture.offset + fixture.speed * (common.now - fixture.since), 0.0
    engine.bodies[common.count + _ROW].velocity[0] = 0.0
    engine.bodies[common.count + _ROW].version += 1


@kernel
def is_crushing(common: Common, body: Body, closing: float, wall_speed: float) -> bool:
    """Note a hit on the advancing piston. Spheres with no room left hit it ever faster, after ever shorter flights.

    Those that it only pushes along also have short flights, but they stay about as slow as it is.
    """
    cramped = closing * (common.now - body.last_hit) < SQUEEZED * body.radius
    common.squeezes = common.squeezes + 1 if cramped and closing > -SQUEEZED_SPEED * wall_speed else 0
    return common.squeezes >= MOST_SQUEEZES
