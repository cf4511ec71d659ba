"""A spring or a charge. `physics/engine/bursting.py` fires it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from physics.parts.part import Field, Form, Part
from physics.support import validation
from physics.support.arrays import Array
from physics.support.messages import N_, InputError, _


@dataclass(frozen=True)
class Burst(Part):
    """A spring or a charge, which drives two spheres apart along their line of centres."""

    spheres: tuple[int, ...]
    energy: float  # J
    time: float | None = None  # s; None waits for `edits.Fire`

    kind = "burst"
    title = N_("burst {number}")
    fields = (
        Field("spheres", Form.SPHERES),
        Field("energy", Form.NUMBER, "energy", N_("energy")),
        Field("time", Form.NUMBER, "time", N_("Fires at the time"), optional=True),
    )
    priority = 2  # it takes up no room

    def checked(self, dimensions: int) -> Self:
        pair = validation.sphere_numbers(self.spheres)
        if len(pair) != 2 or pair[0] == pair[1]:
            raise InputError(_("spheres must be two different spheres’ numbers, such as [1, 2]"))
        time = None if self.time is None else validation.not_negative(self.time, "time")
        return replace(self, spheres=tuple(pair), energy=validation.positive(self.energy, "energy"), time=time)

    @property
    def involved(self) -> tuple[int, ...]:
        return self.spheres

    def renumbered(self, number: Callable[[int], int]) -> Self:
        return replace(self, spheres=tuple(map(number, self.spheres)))

    def later_by(self, time: float) -> Self:
        return self if self.time is None else replace(self, time=max(self.time - time, 0.0))

    def recoils(self, masses: Array) -> Array:
        """The speeds that it would give its spheres, which have these masses, if they were at rest."""
        return np.sqrt(2 * self.energy * masses[::-1] / masses.sum() / masses)
