"""A wall with no thickness, straight or bent into an arc."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from physics.kernel import state
from physics.parts.curves import Arc, Curve, curve_through, middle_of
from physics.parts.part import Field, Form, Point
from physics.parts.thin_wall import Seat, ThinWall, flat_point
from physics.support import validation
from physics.support.messages import N_, InputError, _

MOST_TURN = math.radians(355)  # to which it can be bent
_FLATTEST = 1e6  # an arc that goes the long way round has a radius of at most so many times its chord


@dataclass(frozen=True)
class Barrier(ThinWall):
    """A wall with no thickness. Its points have an x and a y, and in 3D it runs through all z."""

    start: Point
    end: Point
    through: Point | None = None  # a third point, which makes it an arc of a circle

    kind = "barrier"
    title = N_("barrier {number}")
    fields = (
        Field("start", Form.POINT, "length", N_("from"), file_key="from"),
        Field("through", Form.POINT, "length", optional=True),
        Field("end", Form.POINT, "length", N_("to"), file_key="to"),
    )
    body_kind = state.BARRIER

    def checked(self, dimensions: int) -> Self:
        if dimensions == 1:
            raise InputError(_("1D has no barriers; a peg stops a sphere there"))
        start, end = flat_point(self.start, "from", dimensions), flat_point(self.end, "to", dimensions)
        if math.dist(start, end) < validation.SMALLEST:
            raise InputError(_("it has no length, because its two ends are the same point"))
        through = None if self.through is None else flat_point(self.through, "through", dimensions)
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

    @property
    def shape(self) -> Curve:
        through = None if self.through is None else complex(*self.through)
        return curve_through(complex(*self.start), through, complex(*self.end))

    @property
    def curves(self) -> Sequence[Curve]:
        return [self.shape]

    def bent(self, turn: float) -> Self:
        """Between the same ends, turning so far (radians) anticlockwise. With 0 it is straight."""
        if abs(turn) > MOST_TURN * (1 + 1e-9):
            raise InputError(_("A barrier bends by at most 355° either way."))
        middle = middle_of(complex(*self.start), complex(*self.end), turn)
        return replace(self, through=(middle.real, middle.imag) if turn else None)

    def with_radius(self, radius: float) -> Self:
        """An arc between the same ends, on the same side, and the same way round."""
        chord, turn = math.dist(self.start, self.end), self.shape.turn
        if 2 * validation.positive(radius, "radius") < chord * (1 - 1e-9):
            raise InputError(_("The radius must be at least half of the distance between the ends."))
        short = 2 * math.asin(min(chord / (2 * radius), 1))
        return self.bent(math.copysign(2 * math.pi - short if abs(turn) > math.pi * (1 + 1e-9) else short, turn))

    def typed(self, name: str, value: Any) -> Self:
        """An arc keeps its bend when an end moves."""
        changed = super().typed(name, value)
        return changed if name == "through" else changed.bent(min(max(self.shape.turn, -MOST_TURN), MOST_TURN))

    def seat_after(self, old: Self, seat: Seat, radius: float) -> Seat:
        return seat._replace(curve=self.shape)
