"""Apparatus: what a scene can hold besides its spheres. In a world, a part names spheres by their ids."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import ClassVar, Self, TypeVar

import numpy as np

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

    def in_dimensions(self, dimensions: int) -> Self | None:
        """None if it cannot be there."""
        return self

    def extent(self, dimensions: int) -> list[tuple[float, ...]]:
        """Points that a view should take in."""
        return []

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


@dataclass(frozen=True)
class Peg(Part):
    """A fixed sphere."""

    kind = "peg"
    position: tuple[float, ...]
    radius: float

    def checked(self, dimensions: int) -> Self:
        position = validation.vector(self.position, "position", dimensions)
        return replace(self, position=position, radius=validation.positive(self.radius, "radius"))

    def in_dimensions(self, dimensions: int) -> Self | None:
        return replace(self, position=(*self.position, 0.0, 0.0)[:dimensions])

    def extent(self, dimensions: int) -> list[tuple[float, ...]]:
        return [tuple(part + side * self.radius for part in self.position) for side in (-1, 1)]


@dataclass(frozen=True)
class Barrier(Part):
    """A straight wall with no thickness. Its ends have an x and a y, and in 3D it runs through all z."""

    kind = "barrier"
    start: tuple[float, ...]
    end: tuple[float, ...]

    def checked(self, dimensions: int) -> Self:
        if dimensions == 1:
            raise InputError(_("1D has no barriers; a peg stops a sphere there"))
        start, end = (
            validation.vector(point, key, 3 if dimensions == 3 and np.shape(np.asarray(point, object)) == (3,) else 2)[
                :2
            ]
            for point, key in ((self.start, "from"), (self.end, "to"))
        )
        if math.dist(start, end) < validation.SMALLEST:
            raise InputError(_("it has no length, because its two ends are the same point"))
        return replace(self, start=start, end=end)

    def in_dimensions(self, dimensions: int) -> Self | None:
        return self if dimensions > 1 else None

    def extent(self, dimensions: int) -> list[tuple[float, ...]]:
        return [(*point, 0.0)[:dimensions] for point in (self.start, self.end)]


@dataclass(frozen=True)
class Piston(Part):
    """The box's right wall, moving steadily until `stop`, or until it would crush the spheres."""

    kind = "piston"
    position: float  # m; its x
    velocity: float = 0.0  # m/s
    stop: float | None = None  # m; None lets it go as far as it can

    def checked(self, dimensions: int) -> Self:
        position, velocity = validation.number(self.position, "position"), validation.number(self.velocity, "velocity")
        stop = None if self.stop is None else validation.number(self.stop, "stop")
        if stop is not None and (stop - position) * velocity < 0:
            raise InputError(_("its velocity takes it away from its stop"))
        return replace(self, position=position, velocity=velocity, stop=stop)


@dataclass(frozen=True)
class String(Part):
    """It keeps a sphere's centre within its length of the anchor. It can go slack, and nothing hits it."""

    kind = "string"
    sphere: int
    anchor: tuple[float, ...]
    length: float

    @property
    def involved(self) -> tuple[int, ...]:
        return (self.sphere,)

    def renumbered(self, number: Callable[[int], int]) -> Self:
        return replace(self, sphere=number(self.sphere))

    def checked(self, dimensions: int) -> Self:
        anchor = validation.vector(self.anchor, "anchor", dimensions)
        return replace(self, anchor=anchor, length=validation.positive(self.length, "length"))

    def in_dimensions(self, dimensions: int) -> Self | None:
        return replace(self, anchor=(*self.anchor, 0.0, 0.0)[:dimensions])

    def extent(self, dimensions: int) -> list[tuple[float, ...]]:
        """The anchor, and a swing of about 40° to either side."""
        swings = ((side * 0.65, -1.0, 0.0)[:dimensions] for side in (-1, 1))
        return [self.anchor, *(tuple(np.add(self.anchor, np.multiply(swing, self.length))) for swing in swings)]


OBSTACLES = Peg | Barrier | String  # the parts that need the kernels for ties
Kind = TypeVar("Kind", bound=Part)


def of_kind(kind: type[Kind], parts: Iterable[Part]) -> list[Kind]:
    return [part for part in parts if isinstance(part, kind)]


def part_name(kind: str, number: int) -> str:
    """`number` counts among its kind, and for a string is its sphere's."""
    titles = {"burst": _("burst {number}"), "peg": _("peg {number}"), "barrier": _("barrier {number}")}
    return (titles | {"piston": _("piston"), "string": _("string of sphere {number}")})[kind].format(number=number)


def part_names(parts: dict[int, Part]) -> dict[int, str]:
    counts, names = dict[str, int](), {}
    for number, part in parts.items():
        counts[part.kind] = counts.get(part.kind, 0) + 1
        names[number] = part_name(part.kind, part.sphere if isinstance(part, String) else counts[part.kind])
    return names
