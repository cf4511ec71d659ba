"""The spheres of a world, as a set of columns."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from physics.support import validation
from physics.support.arrays import Array
from physics.support.messages import InputError, _

NO_COLOR = -1


@dataclass(frozen=True, eq=False)
class Spheres:
    positions: Array  # (count, dimensions), m
    velocities: Array  # (count, dimensions), m/s
    masses: Array  # kg
    radii: Array  # m
    colors: Array  # 0xRRGGBB, or NO_COLOR; physics only carries them along

    @classmethod
    def checked(
        cls,
        positions: Any,
        velocities: Any,
        masses: Any,
        radii: Any,
        colors: Any = None,
        dimensions: int | None = None,
        name: validation.Namer = validation.sphere_name,
    ) -> "Spheres":
        """From loose input. Velocities may be None, and masses and radii one number for all."""
        positions = validation.vectors(positions, "position", dimensions, None, name)
        count, dimensions = positions.shape
        if velocities is None:
            velocities = np.zeros_like(positions)
        return cls(
            positions,
            validation.vectors(velocities, "velocity", dimensions, count, name),
            validation.sizes(masses, "mass", count, name),
            validation.sizes(radii, "radius", count, name),
            _checked_colors(NO_COLOR if colors is None else colors, count),
        )

    def __len__(self) -> int:
        return len(self.masses)

    def __getitem__(self, chosen: Any) -> "Spheres":
        return Spheres(*(column[chosen] for column in vars(self).values()))

    def __add__(self, other: "Spheres") -> "Spheres":
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return Spheres(*map(np.concatenate, pairs))

    def moved(self, positions: Array) -> "Spheres":
        return replace(self, positions=positions)

    @property
    def nbytes(self) -> int:
        return sum(column.nbytes for column in vars(self).values())


def _checked_colors(colors: Any, count: int) -> Array:
    try:
        return np.broadcast_to(colors, count).astype(np.int32)
    except (ValueError, TypeError):
        raise InputError(_("colors must be whole numbers such as 0x0072B2, one for all or one for each")) from None
