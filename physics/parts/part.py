"""What a kind of part says about itself. The defaults are those of a part that nothing can touch."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

import numpy as np

from physics.spheres import Spheres
from physics.support.arrays import Array
from physics.support.messages import _

Point = tuple[float, ...]  # m
Box = tuple[float, ...] | None  # its full size (m); None is open space


class Form(Enum):
    NUMBER = auto()
    POINT = auto()  # a place, which moves with the part
    VECTORS = auto()  # a list of them, which do not move with the part
    SPHERES = auto()  # a list of spheres' numbers


@dataclass(frozen=True)
class Field:
    """One value of a part, as a file and the panel hold it."""

    name: str  # of the attribute
    form: Form
    quantity: str = ""  # such as "length", which decides the units that it takes
    label: str = ""  # in the panel, before translation
    optional: bool = False  # it may be None. A file then leaves it out, and the panel has a switch for it
    file_key: str = ""  # if that is not its name

    @property
    def key(self) -> str:
        return self.file_key or self.name


class Row(NamedTuple):
    """A row of the kernel's table of fixed things. `physics/kernel/fixtures.py` has their shapes."""

    body_kind: int
    number: int  # among its kind, for the record of a hit; 0 for a kind that is not counted
    shape: dict[str, Any]  # fields of `state.Fixture`
    wall: int | None = None  # the wall of the box whose place it takes


class Surroundings(NamedTuple):
    box: Box
    parts: Sequence["Part"]  # of all kinds
    now: float  # s


class Part:
    """Each kind is a frozen dataclass. In a world, a part names spheres by their ids."""

    kind: ClassVar[str]  # its table's name in a file, and its name in the record of a hit
    title: ClassVar[str]  # its name for people, before translation; it may hold {number}
    fields: ClassVar[tuple[Field, ...]]  # in the order of the file and the panel
    is_single: ClassVar[bool] = False  # a file has one [table] of it, and not a list of [[tables]]
    body_kind: ClassVar[int | None] = None  # of its rows in the kernel; no two kinds share one
    needs_ties: ClassVar[bool] = False  # the kernels for heaps and obstacles, which are slow to compile
    is_sheet: ClassVar[bool] = False  # it has no thickness, and gives its `nearest` points
    priority: ClassVar[int] = 0  # where other dimensions leave the spheres no room, the lowest are left out first

    # Its name and its values

    def name(self, count: int) -> str:
        """For people. `count` is its place among its kind."""
        return _(self.title).format(number=count)

    @classmethod
    def defaults(cls, box: Box) -> dict[str, Any]:
        """By name, the values of the fields that a file may leave out although they are not optional."""
        return {}

    def checked(self, dimensions: int) -> Self:
        """From loose input, in plain numbers."""
        raise NotImplementedError

    def with_values(self, **values: Any) -> Self:
        return type(self)(**vars(self) | values)

    def typed(self, name: str, value: Any) -> Self:
        """After a person has given one field a value, which the others may have to follow."""
        return self.with_values(**{name: value})

    def consistent(self) -> Self:
        """After some of its values were taken from a later moment, and may contradict the others."""
        return self

    @property
    def involved(self) -> tuple[int, ...]:
        """The spheres that it names."""
        return ()

    def without_sphere(self, sphere: int) -> Self | None:
        """Once that sphere is removed. None if the part goes with it."""
        return None if sphere in self.involved else self

    def renumbered(self, number: Callable[[int], int]) -> Self:
        return self

    # Movement

    @property
    def speed(self) -> float:
        """m/s, of a part that moves by itself."""
        return 0.0

    def later_by(self, time: float) -> Self:
        """As a clock sees it that starts so much later (s)."""
        return self

    def shifted(self, way: Array) -> Self:
        """Moved as a whole (m). Any axes of the way that it does not have are ignored."""
        moved = {}
        for field in self.fields:
            if field.form is Form.POINT and (point := getattr(self, field.name)) is not None:
                moved[field.name] = tuple(tidy(old + step) for old, step in zip(point, way, strict=False))
        return self.with_values(**moved)

    def in_dimensions(self, dimensions: int) -> Self | None:
        """None if it cannot be there."""
        return self

    def within(self, box: Box) -> Self:
        """In a box that was given another size."""
        return self

    def stretched(self, factor: float) -> Self:
        """In a box that had to grow along x by a factor, to hold the spheres in other dimensions."""
        return self

    # Clearance

    def extent(self, dimensions: int) -> list[Point]:
        """Points that a view should take in."""
        return []

    @property
    def span(self) -> tuple[float, float]:
        """The least and the greatest x that it keeps spheres out of."""
        return math.inf, -math.inf

    def distances(self, points: Array) -> Array:
        """From each point to its surface (m); negative inside it."""
        return np.full(len(points), math.inf)

    # A search for a free place knows three kinds of obstacle: balls, sheets and the right wall.

    @property
    def balls(self) -> list[tuple[Point, float]]:
        """The centres and radii of the fixed spheres that it is made of."""
        return []

    def nearest(self, points: Array) -> Array:
        """For each point, the nearest point of a sheet."""
        raise NotImplementedError

    @property
    def right_wall(self) -> float:
        """The x beyond which it lets no sphere be."""
        return math.inf

    def pull_in(self, spheres: Spheres, ids: Array, positions: Array) -> list[int]:
        """Change `positions` for the spheres that have gone farther than it lets them, and return their rows."""
        return []

    # All the parts of one kind together

    @classmethod
    def check_box(cls, own: Sequence[Self], box: Box) -> None:
        """Raise an InputError that names the part, if they cannot be in this box."""

    @classmethod
    def check_spheres(cls, own: Sequence[Self], spheres: Spheres, ids: Array) -> None:
        """The same if they do not suit the spheres. Overlaps are found from `distances`, and need no check here."""

    @classmethod
    def rows(cls, own: Sequence[Self], around: Surroundings) -> Iterator[Row]:
        return iter(())


Kind = TypeVar("Kind", bound=Part)


def of_kind(kind: type[Kind], parts: Iterable[Part]) -> list[Kind]:
    return [part for part in parts if isinstance(part, kind)]


def tidy(value: float) -> float:
    """Without binary dust such as that of 0.30000000000000004."""
    return float(f"{value:.12g}")


def with_axes(point: Iterable[float], count: int) -> Point:
    """Cut short, or filled up with zeros."""
    return (*point, 0.0, 0.0)[:count]
