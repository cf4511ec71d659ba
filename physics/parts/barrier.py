"""A wall with no thickness, for a ramp or a partition."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any, Self

import numpy as np

from physics.kernel import state
from physics.kernel.tolerances import TOUCH
from physics.parts.curves import Arc, Segment, bounded, curve_through, vector
from physics.parts.part import Field, Form, Part, Point, Row, Surroundings, with_axes
from physics.support import validation
from physics.support.arrays import Array
from physics.support.messages import N_, InputError, _

_FLATTEST = 1e6  # an arc that goes the long way round has a radius of at most so many times its chord
_MOST_COMPARED = 8  # barriers at one joint, of which two might run smoothly into each other


def _checked_point(point: Any, key: str, dimensions: int) -> Point:
    """In 3D it may be given a z, which means nothing."""
    has_z = dimensions == 3 and np.shape(np.asarray(point, object)) == (3,)
    return validation.vector(point, key, 3 if has_z else 2)[:2]


@dataclass(frozen=True)
class Barrier(Part):
    """A wall with no thickness. Its points have an x and a y, and in 3D it runs through all z."""

    start: Point
    end: Point
    through: Point | None = None  # a third point, which makes it an arc of a circle

    kind = "barrier"
    title = N_("barrier {number}")
    fields = (
        Field("start", Form.POINT, "length", N_("from"), file_key="from"),
        Field("through", Form.POINT, "length", N_("Bends through a point"), optional=True),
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
        through = None if self.through is None else _checked_point(self.through, "through", dimensions)
        if through is not None and min(math.dist(through, start), math.dist(through, end)) < validation.SMALLEST:
            raise InputError(_("through must be a third point, and not one of its ends"))
        checked = replace(self, start=start, end=end, through=through)
        if (
            isinstance(arc := checked.shape, Arc)
            and arc.radius > _FLATTEST * math.dist(start, end)
            and abs(arc.turn) > 1
        ):
            raise InputError(_("through is in line with its ends but not between them, so no arc goes through it"))
        return checked

    def in_dimensions(self, dimensions: int) -> Self | None:
        return self if dimensions > 1 else None

    @property
    def shape(self) -> Segment | Arc:
        through = None if self.through is None else complex(*self.through)
        return curve_through(complex(*self.start), through, complex(*self.end))

    @property
    def curve(self) -> list[Point]:
        """Points along it, from its start to its end, close enough to draw straight pieces between them."""
        return [(point.real, point.imag) for point in self.shape.points]

    def extent(self, dimensions: int) -> list[Point]:
        return [with_axes(point, dimensions) for point in self.curve]

    @property
    def span(self) -> tuple[float, float]:
        return self.shape.span

    def distances(self, points: Array) -> Array:
        return np.linalg.norm(points - self.nearest(points), axis=1)

    def nearest(self, points: Array) -> Array:
        found = self.shape.nearest(points[..., 0] + 1j * points[..., 1])
        return np.concatenate([np.stack([found.real, found.imag], axis=-1), points[..., 2:]], axis=-1)

    @classmethod
    def rows(cls, own: Sequence[Self], around: Surroundings) -> Iterator[Row]:
        """Barriers share the post at their joint, and need none where one runs smoothly into the other."""
        joints: dict[complex, list[tuple[int, complex]]] = {}
        for number, barrier in enumerate(own, 1):
            curve = barrier.shape
            yield from (Row(state.BARRIER, number, shape) for shape in curve.shapes())
            for point, way in zip((curve.start, curve.end), curve.inward, strict=True):
                joints.setdefault(point, []).append((number, way))
        for point, joined in joints.items():
            ways = [way for _number, way in joined]
            if not any(abs(one + other) <= TOUCH for one, other in combinations(ways[:_MOST_COMPARED], 2)):
                post = {"form": state.POST, "centre": vector(point)}
                yield Row(state.BARRIER, joined[0][0], bounded(post, *((point, way) for way in ways[:2])))
