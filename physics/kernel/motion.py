"""Where a sphere is between events, and how well that is known."""

from physics.kernel.state import BY_LASTING, Body, Rules, Vector
from physics.kernel.tolerances import CALM, ROUND_OFF, TOUCH
from physics.kernel.vectors import ZERO, along, dot, length, load, minus, store
from physics.support.compiling import inline, kernel


@inline
def gravity_on_axes(rules: Rules, axes: int) -> Vector:
    return (
        rules.gravity[0] if axes & 1 else 0.0,
        rules.gravity[1] if axes & 2 else 0.0,
        rules.gravity[2] if axes & 4 else 0.0,
    )


@inline
def motion_now(rules: Rules, body: Body) -> tuple[Vector, Vector, Vector]:
    """Position, velocity and acceleration. Reading them changes nothing."""
    elapsed = rules.now - body.clock
    velocity = load(body.velocity)
    position = along(load(body.position), velocity, elapsed)
    if not rules.falling:
        return position, velocity, ZERO
    pull = gravity_on_axes(rules, 7 - body.supported)
    return along(position, pull, 0.5 * elapsed * elapsed), along(velocity, pull, elapsed), pull


@kernel
def catch_up(rules: Rules, body: Body) -> None:
    """Bring a sphere's own clock to the present, booking what its support did meanwhile."""
    position, velocity, _ = motion_now(rules, body)
    if body.supported:
        cancelled = gravity_on_axes(rules, body.supported)
        body.credit = max(body.credit - (rules.now - body.clock), -rules.tick)
        amount = -body.mass * (rules.now - body.clock)
        book(rules, BY_LASTING, amount * dot(cancelled, velocity), cancelled, amount)
    store(body.position, position)
    store(body.velocity, velocity)
    body.clock = rules.now


@inline
def book(rules: Rules, cause: int, energy: float, direction: Vector, impulse: float) -> None:
    rules.booked_energy[cause] += energy
    for axis in range(3):
        rules.booked_momentum[cause, axis] += direction[axis] * impulse


@inline
def wall_normal(wall: int) -> Vector:
    """The unit vector that points out of the box through a wall."""
    face = -1 - wall
    sign = 1.0 if face & 1 else -1.0
    axis = face >> 1
    return sign if axis == 0 else 0.0, sign if axis == 1 else 0.0, sign if axis == 2 else 0.0


@kernel
def touch_gap(rules: Rules, position: Vector, v1: Vector, v2: Vector, reach: float) -> float:
    """The gap (m) under which bodies at this place touch, given their contact distance."""
    blur = length(position) + length(minus(v1, v2)) * abs(rules.now)
    return TOUCH * reach + ROUND_OFF * blur


@kernel
def calm_speed(first: Body, second: Body, v1: Vector, v2: Vector) -> float:
    """The closing speed (m/s) under which two bodies are not closing at all."""
    return first.calm + second.calm + CALM * (length(v1) + length(v2))
