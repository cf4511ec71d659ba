"""The impulse law. The engine, `collide` and the window all take it from here."""

import math
from collections.abc import Callable
from typing import Any

from physics.kernel.fixtures import is_fixed
from physics.kernel.state import STRING, Engine
from physics.support.compiling import inline, uncompiled


@inline
def rebound(m1: float, m2: float, v1n: float, v2n: float, e: float) -> tuple[float, float, float, float]:
    """The normal velocities after a hit, its impulse (N·s) and the energy it loses (J).

    Momentum and restitution together change the closing speed w by (1 + e) w, and each sphere
    takes the share of that change which the other has of the mass. Written with shares, the
    law also holds for a wall, whose mass is infinite.
    """
    closing = v1n - v2n
    share1 = 1.0 / (1.0 + m1 / m2)
    share2 = 1.0 / (1.0 + m2 / m1)
    change = (1.0 + e) * closing
    reduced_mass = m1 * share1
    return (
        v1n - share1 * change,
        v2n + share2 * change,
        reduced_mass * change,
        0.5 * (1.0 - e * e) * reduced_mass * closing * closing,
    )


@inline
def sideways_impulse(
    m1: float, m2: float, k1: float, k2: float, slip: float, push: float, friction: float, rebound: float
) -> float:
    """The size of the impulse (N·s) that opposes the slip of two surfaces, when they hit with the impulse `push`.

    A unit of it changes the slip by 1/m through a body's centre, and by 1/km through its spin. It ends
    the slip and gives the share `rebound` of it back, unless friction cannot give that much.
    """
    lightness = (1.0 + 1.0 / k1) / m1 + (1.0 + 1.0 / k2) / m2
    return min(friction * push, (1.0 + rebound) * slip / lightness)


@inline
def friction_of(engine: Engine, sphere: int, partner: int) -> float:
    """In a rough world. A sphere's own μ replaces the scene's. Of two, the smaller holds."""
    settings, fixed = engine.common[0].settings, is_fixed(engine.bodies[partner])
    if engine.bodies[partner].kind == STRING:
        return 0.0
    own = min(engine.traits[sphere].friction, engine.traits[sphere if fixed else partner].friction)
    return float(own if own < math.inf else settings.wall_friction if fixed else settings.friction)


@inline
def ground_friction_of(engine: Engine, sphere: int) -> float:
    own = engine.traits[sphere].friction
    return float(own if own < math.inf else engine.common[0].settings.ground_friction)


@inline
def restitution_of(engine: Engine, sphere: int, partner: int) -> float:
    """A sphere's own e replaces the scene's. Of two, the smaller holds."""
    settings, fixed = engine.common[0].settings, is_fixed(engine.bodies[partner])
    if (settings.stick and not fixed) or engine.bodies[partner].kind == STRING:
        return 0.0
    if len(engine.traits):
        own = min(engine.traits[sphere].restitution, engine.traits[sphere if fixed else partner].restitution)
        if own <= 1.0:
            return float(own)
    return float(settings.wall_restitution if fixed else settings.restitution)


# The same source, uncompiled: it needs no wait for the compiler, and also takes arrays.
rebound_in_python: Callable[..., tuple[Any, Any, Any, Any]] = uncompiled(rebound)
sideways_impulse_in_python: Callable[..., float] = uncompiled(sideways_impulse)
