"""A velocity as a speed and angles. The angle runs from +x toward +y, and the elevation toward +z, in degrees."""

import math
from collections.abc import Iterable

from physics.support import validation
from physics.support.messages import InputError, _


def _cos_and_sin(degrees: float) -> tuple[float, float]:
    """Exact at every quarter turn, so that "north" has no part toward the east."""
    quarters, rest = divmod(degrees, 90)
    cos, sin = math.cos(math.radians(rest)), math.sin(math.radians(rest))
    return ((cos, sin), (-sin, cos), (-cos, -sin), (sin, -cos))[int(quarters % 4)]


def from_angles(dimensions: int, speed: float, angle: float = 0.0, elevation: float = 0.0) -> tuple[float, ...]:
    speed = validation.not_negative(speed, "speed")
    cos, sin = _cos_and_sin(validation.number(angle, "angle"))
    level, rise = _cos_and_sin(validation.number(elevation, "elevation"))
    if dimensions < 3 and rise:
        raise InputError(_("only 3D has an elevation"))
    if dimensions == 1 and sin:
        raise InputError(_("in 1D the angle is 0° or 180°"))
    return tuple(speed * part + 0.0 for part in (level * cos, level * sin, rise)[:dimensions])


def to_angles(velocity: Iterable[float]) -> tuple[float, float, float]:
    """The speed, an angle above −180° and up to 180°, and the elevation."""
    x, y, z, *_rest = (*(float(part) + 0.0 for part in velocity), 0.0, 0.0)
    return math.hypot(x, y, z), math.degrees(math.atan2(y, x)), math.degrees(math.atan2(z, math.hypot(x, y)))
