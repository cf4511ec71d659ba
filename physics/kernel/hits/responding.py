"""Changing the bodies of a contact that has been decided."""

from physics.kernel.fixtures import is_fixed
from physics.kernel.motion import carried
from physics.kernel.state import GLUED, Body, Common, Vector
from physics.kernel.tolerances import RESERVE_SHARE, SPEED_NOISE
from physics.kernel.vectors import dot, length, store
from physics.support.arrays import Array
from physics.support.compiling import inline, kernel


@inline
def speeds_of(v1: Vector, v2: Vector) -> float:
    return length(v1) + length(v2)


@inline
def note_hit(common: Common, body: Body, collapse: float, speeds: float) -> None:
    """`speeds` (m/s) sizes the hit's rounding."""
    body.collapse = body.collapse + collapse if collapse >= 0.0 else 0.0
    body.last_hit = common.now
    body.speed_noise = max(SPEED_NOISE * speeds, body.speed_noise if collapse >= 0.0 else 0.0)


@inline
def turn(common: Common, body: Body, velocity: Vector, collapse: float, speeds: float) -> None:
    """Give a lone sphere its velocity after a hit."""
    if is_fixed(body):
        return
    store(body.velocity, velocity)
    body.version += 1
    note_hit(common, body, collapse, speeds)
    if common.settings.falling and not body.heaped:
        for axis in range(3):
            if body.acceleration[axis] != common.settings.gravity[axis]:
                if abs(body.velocity[axis]) <= body.speed_noise:
                    body.velocity[axis] = 0.0  # it only slides on
                else:
                    body.acceleration[axis] = common.settings.gravity[axis]


@kernel
def shake(common: Common, rests: Array, body: Body, sphere: int, change: Vector, lost: float) -> None:
    """Tell a heap that one of its spheres was hit, with this change of velocity and share of the loss (J).

    The heap's loads are now out of date, and do work. If its reserve pays for that, it ticks
    when it was going to. Otherwise it ticks at once.
    """
    rest = rests[sphere]
    leader = rests[rest.leader]
    until = min(body.until, common.now + rest.pace)
    cost = max(-body.mass * dot(carried(common, body), change), 0.0) * (until - common.now)
    rest.reserve += RESERVE_SHARE * max(lost, 0.0)
    leader.deferrals, leader.shaken = leader.deferrals - 1, True
    if rest.skin > 0.0 and leader.deferrals > 0 and cost <= rest.reserve and body.kind != GLUED:
        body.until, rest.reserve = until, rest.reserve - cost
    else:
        body.until = common.now
