"""What a pendulum hangs by."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from physics.kernel import state
from physics.kernel.tolerances import ACCEPTED_OVERLAP, ROUND_OFF
from physics.parts.part import Field, Form, Part, Point, Row, Surroundings, with_axes
from physics.spheres import Spheres
from physics.support import validation
from physics.support.arrays import Array
from physics.support.messages import N_, _, figure


@dataclass(frozen=True)
class String(Part):
    """It keeps a sphere's centre within its length of the anchor. It can go slack, and nothing hits it."""

    sphere: int  # no field, since a file has the string in its sphere's table
    anchor: Point
    length: float

    kind = "string"
    title = N_("string of sphere {number}")
    fields = (Field("anchor", Form.POINT, "length", N_("anchor")), Field("length", Form.NUMBER, "length", N_("length")))
    body_kind = state.STRING
    needs_ties = True
    priority = 1

    def name(self, count: int = 0) -> str:
        return _(self.title).format(number=self.sphere)

    def checked(self, dimensions: int) -> Self:
        anchor = validation.vector(self.anchor, "anchor", dimensions)
        return replace(self, anchor=anchor, length=validation.positive(self.length, "length"))

    @property
    def involved(self) -> tuple[int, ...]:
        return (self.sphere,)

    def renumbered(self, number: Callable[[int], int]) -> Self:
        return replace(self, sphere=number(self.sphere))

    def in_dimensions(self, dimensions: int) -> Self | None:
        return replace(self, anchor=with_axes(self.anchor, dimensions))

    def extent(self, dimensions: int) -> list[Point]:
        """The anchor, and a swing of about 40° to either side."""
        swings = ((side * 0.65, -1.0, 0.0)[:dimensions] for side in (-1, 1))
        return [self.anchor, *(tuple(np.add(self.anchor, np.multiply(swing, self.length))) for swing in swings)]

    def _is_too_short(self, spheres: Spheres, row: int) -> bool:
        position = spheres.positions[row]
        allowance = ACCEPTED_OVERLAP * spheres.radii[row] + ROUND_OFF * (self.length + abs(position).max())
        return bool(math.dist(position, self.anchor) > self.length + allowance)

    def pull_in(self, spheres: Spheres, ids: Array, positions: Array) -> list[int]:
        row = int(np.searchsorted(ids, self.sphere))
        if not self._is_too_short(spheres, row):
            return []
        offset = positions[row] - self.anchor
        positions[spheres.body_of(row)] += offset * (self.length / math.hypot(*offset) - 1)
        return [row]

    @classmethod
    def check_spheres(cls, own: Sequence[Self], spheres: Spheres, ids: Array) -> None:
        for string in own:
            row = int(np.searchsorted(ids, string.sphere))
            if string._is_too_short(spheres, row):
                message = _(
                    "it is too short: its length is {length} m, but the sphere’s centre is {distance} m from the anchor"
                )
                distance = math.dist(spheres.positions[row], string.anchor)
                figures = {"length": figure(string.length, 8), "distance": figure(distance, 8)}
                raise validation.about(string.name(), message.format(**figures))
        tethered = [string.sphere for string in own]
        if len(set(tethered)) < len(tethered):
            twice = next(sphere for sphere in tethered if tethered.count(sphere) > 1)
            raise validation.about(validation.sphere_name(twice - 1), _("it has a string already"))

    @classmethod
    def rows(cls, own: Sequence[Self], around: Surroundings) -> Iterator[Row]:
        for string in own:
            tether = {"form": state.TETHER, "centre": with_axes(string.anchor, 3), "extent": string.length}
            yield Row(state.STRING, 0, tether)
