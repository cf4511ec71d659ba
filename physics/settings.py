"""A world's settings. The kernel, scenes, files and edits all take their list from here."""

from dataclasses import dataclass, fields
from typing import Any

from physics.support import validation


@dataclass(frozen=True, eq=False, kw_only=True)
class Settings:
    restitution: float = 1.0
    wall_restitution: float = 1.0
    box: tuple[float, ...] | None = None  # m; the full size, centred on the origin. None is open space
    gravity: tuple[float, ...] | None = None  # m/s²
    stick: bool = False

    @property
    def settings(self) -> dict[str, Any]:
        """As keywords, for a World or a Scene."""
        return {field.name: getattr(self, field.name) for field in fields(Settings)}

    def checked(self, dimensions: int) -> "Settings":
        """From loose input, in plain numbers. Gravity of zero is None."""
        gravity = None if self.gravity is None else validation.vector(self.gravity, "gravity", dimensions)
        return Settings(
            restitution=validation.fraction(self.restitution, "restitution"),
            wall_restitution=validation.fraction(self.wall_restitution, "wall_restitution"),
            box=None if self.box is None else validation.vector(self.box, "box", dimensions, validation.positive),
            gravity=gravity if gravity and any(gravity) else None,
            stick=bool(self.stick),
        )


SETTING_NAMES = tuple(Settings().settings)
