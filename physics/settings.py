"""A world's settings. The kernel, scenes, files and edits all take their list from here."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Self

from physics.support import validation
from physics.support.messages import InputError, _

MOST_FRICTION = 100.0


def checked_friction(value: Any, name: str = "friction") -> float:
    if (friction := validation.not_negative(value, name)) > MOST_FRICTION:
        raise InputError(_("{field} must be at most {limit}").format(field=name, limit=f"{MOST_FRICTION:g}"))
    return friction


@dataclass(frozen=True)
class Ground:
    """A level road, ice or cloth: under a 1D track, or behind a 2D stage."""

    friction: float
    gravity: float = 9.81  # m/s² that press the spheres on it

    @staticmethod
    def down(dimensions: int) -> tuple[float, float, float]:
        return (0.0, -1.0, 0.0) if dimensions == 1 else (0.0, 0.0, -1.0)


@dataclass(frozen=True, eq=False, kw_only=True)
class Settings:
    restitution: float = 1.0
    wall_restitution: float = 1.0
    box: tuple[float, ...] | None = None  # m; the full size, centred on the origin. None is open space
    gravity: tuple[float, ...] | None = None  # m/s²
    stick: bool = False
    friction: float = 0.0  # μ between spheres
    wall_friction: float = 0.0  # μ at walls, pegs, barriers and the piston
    rolling_friction: float = 0.0
    tangential_restitution: float = 0.0
    ground: Ground | None = None

    @property
    def settings(self) -> dict[str, Any]:
        """As keywords, for a World or a Scene."""
        return {field.name: getattr(self, field.name) for field in fields(Settings)}

    @property
    def has_friction(self) -> bool:
        """But for what spheres have of their own."""
        return bool(self.friction or self.wall_friction or self.ground)

    @property
    def has_rough_floor(self) -> bool:
        """Whether things lie on the ground, or fall to the floor of a 3D box with friction."""
        return bool(self.ground or (self.wall_friction and self.gravity and len(self.box or ()) == 3))

    def can_lie_on_ground(self, dimensions: int) -> bool:
        return dimensions < 3 and not any(self.gravity or ())

    def under(self, gravity: tuple[float, ...] | None, dimensions: int) -> Self:
        """With another gravity, or in other dimensions. The ground and a rough floor stand in for each other."""
        new = replace(self, gravity=gravity)
        if self.ground and not new.can_lie_on_ground(dimensions):
            return replace(new, ground=None, wall_friction=self.ground.friction)
        if self.gravity and any(self.gravity) and self.wall_friction and new.can_lie_on_ground(dimensions):
            return replace(new, ground=Ground(self.wall_friction, math.hypot(*self.gravity)), wall_friction=0.0)
        return new

    def checked(self, dimensions: int) -> "Settings":
        """From loose input, in plain numbers. Gravity of zero is None."""
        gravity = None if self.gravity is None else validation.vector(self.gravity, "gravity", dimensions)
        gravity = gravity if gravity and any(gravity) else None
        return Settings(
            restitution=validation.fraction(self.restitution, "restitution"),
            wall_restitution=validation.fraction(self.wall_restitution, "wall_restitution"),
            box=None if self.box is None else validation.vector(self.box, "box", dimensions, validation.positive),
            gravity=gravity,
            stick=bool(self.stick),
            friction=checked_friction(self.friction),
            wall_friction=checked_friction(self.wall_friction, "wall_friction"),
            rolling_friction=checked_friction(self.rolling_friction, "rolling_friction"),
            tangential_restitution=validation.fraction(self.tangential_restitution, "tangential_restitution"),
            ground=None if self.ground is None else _checked_ground(self.ground, dimensions, gravity is not None),
        )


def _checked_ground(ground: Any, dimensions: int, has_gravity: bool) -> Ground:
    if dimensions == 3 or has_gravity:
        raise InputError(_("only a 1D or 2D scene with no gravity can lie on the ground; give a floor wall_friction"))
    if isinstance(ground, Mapping) and "friction" in ground and set(ground) <= {"friction", "gravity"}:
        ground = Ground(**ground)
    if not isinstance(ground, Ground):
        raise InputError(_("the ground must have a friction, and may have a gravity"))
    return Ground(checked_friction(ground.friction), validation.positive(ground.gravity, "gravity"))


SETTING_NAMES = tuple(Settings().settings)
