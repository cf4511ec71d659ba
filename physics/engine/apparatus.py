"""A world's parts, with what time and edits have done to them. Never changed in place."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from physics.parts import KINDS, MOST_PARTS, Burst, Part, Piston, part_names
from physics.support import validation
from physics.support.arrays import Array
from physics.support.files import naming
from physics.support.messages import InputError, _


def checked_parts(parts: dict[int, Part], ids: Array, dimensions: int, only: int | None = None) -> dict[int, Part]:
    if len(parts) > MOST_PARTS:
        raise InputError(_("a scene holds at most {limit} parts").format(limit=MOST_PARTS))
    for part in parts.values():
        if not isinstance(part, KINDS):  # the kernel and a file would leave it out in silence
            raise TypeError(f"{type(part).__name__} is not in physics.parts.KINDS")
    clean, names = dict(parts), part_names(parts)
    for number in parts if only is None else [only]:
        with naming(names[number]):
            clean[number] = parts[number].checked(dimensions)
            for sphere in clean[number].involved:
                if not np.isin(sphere, ids):
                    raise validation.no_such_sphere(sphere)
    return clean


def numbered(parts: Iterable[Part] | Mapping[int, Part]) -> dict[int, Part]:
    return dict(parts) if isinstance(parts, Mapping) else dict(enumerate(parts, 1))


@dataclass(frozen=True)
class Apparatus:
    parts: dict[int, Part]  # by a number that never changes
    start: dict[int, Part]  # as a restart finds them
    next_number: int
    spent: frozenset[int] = frozenset()  # bursts that have fired
    lit: dict[int, float] = field(default_factory=dict)  # s; when bursts were told to fire

    @classmethod
    def of(cls, parts: dict[int, Part]) -> "Apparatus":
        return cls(parts, parts, max(parts, default=0) + 1)

    def part(self, number: int) -> Part:
        if number not in self.parts:
            raise InputError(_("there is no part {number}").format(number=number))
        return self.parts[number]

    @cached_property
    def unspent(self) -> dict[int, Part]:
        return {number: part for number, part in self.parts.items() if number not in self.spent}

    def seen_from(self, time: float) -> dict[int, Part]:
        """For a scene that starts at this time."""
        return {number: part.later_by(time) for number, part in self.unspent.items()}

    @cached_property
    def burst_times(self) -> dict[int, float]:
        """When (s) each burst that has not fired is due. It is infinite for one that waits."""
        return {
            number: self.lit.get(number, math.inf if part.time is None else part.time)
            for number, part in self.unspent.items()
            if isinstance(part, Burst)
        }

    @cached_property
    def next_burst(self) -> tuple[float, int]:
        """Its time and its number. The time is infinite if none is due."""
        return min(((time, number) for number, time in self.burst_times.items()), default=(math.inf, 0))

    def with_part(self, number: int, part: Part, start_time: float) -> "Apparatus":
        """A restart finds it too, with what was changed in it, unless it was spent before the set-up."""
        start, old, new = dict(self.start), self.parts.get(number), part.later_by(max(start_time, 0.0))
        if type(old) is not type(part):
            start[number] = new
        elif number in start:
            changes = {key: getattr(new, key) for key, value in vars(part).items() if value != getattr(old, key)}
            start[number] = start[number].with_values(**changes).consistent()
        return replace(
            self, parts=self.parts | {number: part}, start=start, next_number=max(self.next_number, number + 1)
        )

    def with_piston_at(self, motion: tuple[float, float] | None) -> "Apparatus":
        """The kernel moves the piston, and may stop it."""
        if motion is None:
            return self
        number, piston = next((n, part) for n, part in self.parts.items() if isinstance(part, Piston))
        return replace(self, parts=self.parts | {number: replace(piston, position=motion[0], velocity=motion[1])})

    def within(self, box: tuple[float, ...] | None) -> "Apparatus":
        """In a box of another size."""
        parts, start = ({n: part.within(box) for n, part in each.items()} for each in (self.parts, self.start))
        return replace(self, parts=parts, start=start)

    def without(self, numbers: Iterable[int]) -> "Apparatus":
        gone = set(numbers)
        parts, start = ({n: part for n, part in each.items() if n not in gone} for each in (self.parts, self.start))
        return replace(self, parts=parts, start=start)

    def without_sphere(self, sphere: int) -> "Apparatus":
        parts, start = (
            {number: left for number, part in each.items() if (left := part.without_sphere(sphere))}
            for each in (self.parts, self.start)
        )
        return replace(self, parts=parts, start=start).without(self.parts.keys() - parts.keys())
