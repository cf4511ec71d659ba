"""A fixed sphere."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from physics.kernel import state
from physics.parts.part import Field, Form, Part, Point, Row, Surroundings, with_axes
from physics.support import validation
from physics.support.arrays import Array
from physics.support.messages import N_


@dataclass(frozen=True)
class Peg(Part):
    """A fixed sphere."""

    position: Point
    radius: float

    kind = "peg"
    title = N_("peg {number}")
    fields = (
        Field("position", Form.POINT, "length", N_("position")),
        Field("radius", Form.NUMBER, "length", N_("radius")),
    )
    body_kind = state.PEG
    needs_ties = True

    def checked(self, dimensions: int) -> Self:
        position = validation.vector(self.position, "position", dimensions)
        return replace(self, position=position, radius=validation.positive(self.radius, "radius"))

    def in_dimensions(self, dimensions: int) -> Self | None:
        return replace(self, position=with_axes(self.position, dimensions))

    def extent(self, dimensions: int) -> list[Point]:
        return [tuple(part + side * self.radius for part in self.position) for side in (-1, 1)]

    @property
    def span(self) -> tuple[float, float]:
        return self.position[0] - self.radius, self.position[0] + self.radius

    def distances(self, points: Array) -> Array:
        return np.linalg.norm(points - self.position, axis=1) - self.radius

    @property
    def balls(self) -> list[tuple[Point, float]]:
        return [(self.position, self.radius)]

    @classmethod
    def rows(cls, own: Sequence[Self], around: Surroundings) -> Iterator[Row]:
        for number, peg in enumerate(own, 1):
            ball = {"form": state.BALL, "centre": with_axes(peg.position, 3), "extent": peg.radius}
            yield Row(state.PEG, number, ball)
