"""What barriers and ramps share: they are curves in x and y with no thickness, which in 3D run through all z."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple, Self

import numpy as np

from physics.kernel import state
from physics.kernel.tolerances import TOUCH
from physics.parts.curves import Curve, bounded, vector
from physics.parts.part import Part, Point, Row, Surroundings, of_kind, with_axes
from physics.support import validation
from physics.support.arrays import Array

_MOST_COMPARED = 8  # curves at one joint, of which two might run smoothly into each other


def flat_point(point: Any, key: str, dimensions: int) -> Point:
    """In 3D it may be given a z, which means nothing."""
    has_z = dimensions == 3 and np.shape(np.asarray(point, object)) == (3,)
    return validation.vector(point, key, 3 if has_z else 2)[:2]


class Seat(NamedTuple):
    """A place where a sphere can lie on a curve."""

    curve: Curve
    share: float  # of the way along it
    side: int  # 1 to the left of its way, and -1 to the right

    @property
    def normal(self) -> complex:
        return 1j * self.side * self.curve.way_at(self.share)

    def centre(self, radius: float) -> complex:
        return complex(self.curve.at(self.share) + radius * self.normal)


class ThinWall(Part):
    needs_ties = True
    is_sheet = True

    @property
    def curves(self) -> Sequence[Curve]:
        """Each starts where the one before it ends."""
        raise NotImplementedError

    @property
    def curve(self) -> list[Point]:
        """Points along it, from its start to its end, close enough to draw straight pieces between them."""
        points = [self.curves[0].start, *(point for curve in self.curves for point in curve.points[1:])]
        return [(point.real, point.imag) for point in points]

    def in_dimensions(self, dimensions: int) -> Self | None:
        return self if dimensions > 1 else None

    def extent(self, dimensions: int) -> list[Point]:
        return [with_axes(point, dimensions) for point in self.curve]

    @property
    def span(self) -> tuple[float, float]:
        lows, highs = zip(*(curve.span for curve in self.curves), strict=True)
        return min(lows), max(highs)

    def distances(self, points: Array) -> Array:
        return np.linalg.norm(points - self.nearest(points), axis=1)

    def nearest(self, points: Array) -> Array:
        places = points[..., 0] + 1j * points[..., 1]
        found, *others = (curve.at(curve.share_of(places)) for curve in self.curves)
        for other in others:
            found = np.where(abs(other - places) < abs(found - places), other, found)
        return np.concatenate([np.stack([found.real, found.imag], axis=-1), points[..., 2:]], axis=-1)

    # Spheres that lie on it

    def seat_near(self, point: complex) -> Seat:
        """The nearest, on the point's own side."""
        seats = (Seat(curve, float(curve.share_of(point)), 1) for curve in self.curves)
        seat = min(seats, key=lambda seat: abs(seat.centre(0) - point))
        return seat if ((point - seat.centre(0)) / seat.normal).real >= 0 else seat._replace(side=-1)

    def seats_at(self, y: float, side: int, radius: float) -> list[Seat]:
        """Those on one side at which a sphere's centre has this y."""
        return [Seat(curve, share, side) for curve in self.curves for share in curve.shares_at(y, side * radius)]

    def covers(self, point: complex) -> bool:
        """Whether a point is in the hollow beneath it, where nobody means to put a sphere."""
        return False

    def seat_after(self, old: Self, seat: Seat, radius: float) -> Seat:
        """Where a sphere stays that lay on it before it was moved or reshaped."""
        raise NotImplementedError

    @classmethod
    def rows(cls, own: Sequence[Self], around: Surroundings) -> Iterator[Row]:
        """Curves share the post at their joint, and need none where one runs smoothly into the other."""
        assert cls.body_kind is not None
        posts: dict[complex, int] = {}
        for number, wall in enumerate(own, 1):
            for curve in wall.curves:
                yield from (Row(cls.body_kind, number, shape) for shape in curve.shapes())
                for point in (curve.start, curve.end):
                    posts.setdefault(point, number)
        joints = joints_of(around.parts) if own else {}
        for point, number in posts.items():
            ways = [way for _wall, way in joints[point]]
            is_smooth = any(abs(one + other) <= TOUCH for one, other in combinations(ways[:_MOST_COMPARED], 2))
            if isinstance(joints[point][0][0], cls) and not is_smooth:
                post = {"form": state.POST, "centre": vector(point)}
                yield Row(cls.body_kind, number, bounded(post, *((point, way) for way in ways[:2])))


def joints_of(parts: Sequence[Part]) -> dict[complex, list[tuple[ThinWall, complex]]]:
    """For each point where curves end: their walls, and the unit vectors that lead along them from there."""
    joints: dict[complex, list[tuple[ThinWall, complex]]] = {}
    for wall in of_kind(ThinWall, parts):
        for curve in wall.curves:
            for point, way in zip((curve.start, curve.end), curve.inward, strict=True):
                joints.setdefault(point, []).append((wall, way))
    return joints
