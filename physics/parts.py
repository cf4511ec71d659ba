"""Apparatus: what a scene can hold besides its spheres. In a world, a part names spheres by their ids."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar, Self

from physics.support import validation
from physics.support.messages import InputError, _

MOST_PARTS = 5000


class Part:
    kind: ClassVar[str]  # its table's name in a file

    @property
    def involved(self) -> tuple[int, ...]:
        """The spheres that it cannot do without."""
        return ()

    def renumbered(self, number: Callable[[int], int]) -> Self:
        return self

    def later_by(self, time: float) -> Self:
        """As a clock sees it that starts so much later (s)."""
        return self

    def checked(self, dimensions: int) -> Self:
        """From loose input, in plain numbers."""
        raise NotImplementedError


@dataclass(frozen=True)
class Burst(Part):
    """A spring or a charge, which drives two spheres apart along their line of centres."""

    kind = "burst"
    spheres: tuple[int, int]
    energy: float  # J
    time: float | None = None  # s; None waits for `edits.Fire`

    @property
    def involved(self) -> tuple[int, ...]:
        return self.spheres

    def renumbered(self, number: Callable[[int], int]) -> Self:
        return replace(self, spheres=(number(self.spheres[0]), number(self.spheres[1])))

    def later_by(self, time: float) -> Self:
        return self if self.time is None else replace(self, time=max(self.time - time, 0.0))

    def checked(self, dimensions: int) -> Self:
        pair = validation.sphere_numbers(self.spheres)
        if len(pair) != 2 or pair[0] == pair[1]:
            raise InputError(_("spheres must be two different spheres’ numbers, such as [1, 2]"))
        time = None if self.time is None else validation.not_negative(self.time, "time")
        return replace(self, spheres=(pair[0], pair[1]), energy=validation.positive(self.energy, "energy"), time=time)


def part_names(parts: dict[int, Part]) -> dict[int, str]:
    """Each counts from 1 among its own kind."""
    titles, counts, names = {"burst": _("burst {number}")}, dict[str, int](), {}
    for number, part in parts.items():
        counts[part.kind] = counts.get(part.kind, 0) + 1
        names[number] = titles[part.kind].format(number=counts[part.kind])
    return names
