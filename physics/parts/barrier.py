"""A wall with no thickness, for a ramp or a partition."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from physics.kernel import state
from physics.parts.part import Field, Form, Part, Point, Row, Surroundings, with_axes
from physics.support import validation
from physics.support.arrays import Array
from physics.support.messages import N_, InputError, _


def _checked_point(point: Any, key: str, dimensions: int) -> Point:
    """In 3D it may be given a z, which means nothing."""
    has_z = dimensions == 3 and np.shape(np.asarray(point, object)) == (3,)
    return validation.vector(point, key, 3 if has_z else 2)[:2]


@dataclass(frozen=True)
class Barrier(Part):
    """A straight wall with no thickness. Its ends have an x and a y, and in 3D it runs through all z."""

    start: Point
    end: Point

    kind = "barrier"
    title = N_("barrier {number}")
    fields = (
        Field("start", Form.POINT, "length", N_("from"), file_key="from"),
        Field("end", Form.POINT, "length", N_("to"), file_key="to"),
    )
    body_kind = state.BARRIER
    needs_ties = True
    is_sheet = True

    def checked(self, dimensions: int) -> Self:
        if dimensions == 1:
            raise InputError(_("1D has no barriers; a peg stops a sphere there"))
        start, end = _checked_point(self.start, "from", dimensions), _checked_point(self.end, "to", dimensions)
        if math.dist(start, end) < validation.SMALLEST:
            raise InputError(_("it has no length, because its two ends are the same point"))
        return replace(self, start=start, end=end)

    def in_dimensions(self, dimensions: int) -> Self | None:
        return self if dimensions > 1 else None

    @property
    def curve(self) -> list[Point]:
        """Points along it, from its start to its end, with straight pieces between them."""
        return [self.start, self.end]

    def extent(self, dimensions: int) -> list[Point]:
        return [with_axes(point, dimensions) for point in self.curve]

    @property
    def span(self) -> tuple[float, float]:
        return min(self.start[0], self.end[0]), max(self.start[0], self.end[0])

    def distances(self, points: Array) -> Array:
        return np.linalg.norm(points - self.nearest(points), axis=1)

    def nearest(self, points: Array) -> Array:
        run = np.subtract(self.end, self.start)
        shares = np.clip((points[..., :2] - self.start) @ run / (run @ run), 0, 1)
        return np.concatenate([self.start + shares[..., None] * run, points[..., 2:]], axis=-1)

    def _strip(self) -> dict[str, Any]:
        (x, y), length = np.subtract(self.end, self.start), math.dist(self.start, self.end)
        centre = with_axes(np.add(self.start, self.end) / 2, 3)
        return {"form": state.STRIP, "centre": centre, "normal": (-y / length, x / length, 0.0), "extent": length / 2}

    @classmethod
    def rows(cls, own: Sequence[Self], around: Surroundings) -> Iterator[Row]:
        posts = set()  # two barriers share the post at their joint
        for number, barrier in enumerate(own, 1):
            yield Row(state.BARRIER, number, barrier._strip())
            for end in (barrier.start, barrier.end):
                if end not in posts:
                    posts.add(end)
                    yield Row(state.BARRIER, number, {"form": state.POST, "centre": with_axes(end, 3)})
