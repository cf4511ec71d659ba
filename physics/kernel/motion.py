"""Where a sphere is between events, and how well that is known."""

from physics.kernel.state import BY_LASTING, Body, Common, Vector
from physics.kernel.tolerances import CALM, ROUND_OFF, TOUCH
from physics.kernel.vectors import ZERO, along, dot, length, load, minus, store
from physics.support.compiling import inline, kernel


@inline
def carried(common: Common, body: Body) -> Vector:
    """The part of gravity (m/s²) that lasting contact takes off a sphere."""
    return minus(load(common.settings.gravity), load(body.acceleration))


@inline
def is_carried(common: Common, body: Body) -> bool:
    part = carried(common, body)
    return dot(part, part) > 0.0


@inline
def resting_on(acceleration: Vector, normal: Vector) -> Vector:
    """An acceleration without the part that leads into a surface."""
    return along(acceleration, normal, -max(dot(acceleration, normal), 0.0))


@inline
def motion_now(common: Common, body: Body) -> tuple[Vector, Vector, Vector]:
    """Position, velocity and acceleration. Reading them changes nothing."""
    elapsed = common.now - body.clock
    velocity = load(body.velocity)
    position = along(load(body.position), velocity, elapsed)
    if not common.settings.falling:
        return position, velocity, ZERO
    pull = load(body.acceleration)
    return along(position, pull, 0.5 * elapsed * elapsed), along(velocity, pull, elapsed), pull


@kernel
def catch_up(common: Common, body: Body) -> None:
    """Bring a sphere's own clock to the present, booking what its support did meanwhile."""
    position, velocity, _ = motion_now(common, body)
    if common.settings.falling and is_carried(common, body):
        cancelled = carried(common, body)
        body.prepaid = max(body.prepaid - (common.now - body.clock), -common.heaps.tick)
        amount = -body.mass * (common.now - body.clock)
        book(common, BY_LASTING, amount * dot(cancelled, velocity), cancelled, amount)
    store(body.position, position)
    store(body.velocity, velocity)
    body.clock = common.now


@inline
def book(common: Common, cause: int, energy: float, direction: Vector, impulse: float) -> None:
    common.books.energy[cause] += energy
    for axis in range(3):
        common.books.momentum[cause, axis] += direction[axis] * impulse


@kernel
def touch_gap(common: Common, position: Vector, v1: Vector, v2: Vector, reach: float) -> float:
    """The gap (m) under which bodies at this place touch, given their contact distance."""
    blur = length(position) + length(minus(v1, v2)) * abs(common.now)
    return TOUCH * reach + ROUND_OFF * blur


@kernel
def calm_speed(first: Body, second: Body, v1: Vector, v2: Vector) -> float:
    """The closing speed (m/s) under which two bodies are not closing at all."""
    return first.calm + second.calm + CALM * (length(v1) + length(v2))
