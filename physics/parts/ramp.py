"""A straight slope whose foot is rounded, so that a sphere leaves it level and loses nothing."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from physics.kernel import state
from physics.parts.curves import Arc, Curve, Segment
from physics.parts.part import Field, Form, Point
from physics.parts.thin_wall import Seat, ThinWall, flat_point
from physics.support import validation
from physics.support.messages import N_, InputError, _

LEAST_ANGLE = 1.0  # degrees
_UPRIGHT = 1e-6  # the cosine under which the straight part is too short to have a direction


@dataclass(frozen=True)
class Ramp(ThinWall):
    """A slope that ends level at its `foot`, in an arc whose radius is its height. In 3D it runs through all z."""

    foot: Point
    height: float  # m, of its top above its foot
    angle: float  # degrees from the level. It falls toward +x, or with a negative angle toward -x

    kind = "ramp"
    title = N_("ramp {number}")
    fields = (
        Field("angle", Form.NUMBER, "angle", N_("angle")),
        Field("height", Form.NUMBER, "length", N_("height")),
        Field("foot", Form.POINT, "length", N_("foot")),
    )
    body_kind = state.RAMP  # the kernel treats it as a barrier, and only a hit's record tells them apart

    def checked(self, dimensions: int) -> Self:
        if dimensions == 1:
            raise InputError(_("1D has no ramps"))
        foot, height = flat_point(self.foot, "foot", dimensions), validation.positive(self.height, "height")
        angle = validation.number(self.angle, "angle")
        if not LEAST_ANGLE <= abs(angle) <= 90:
            raise InputError(_("its angle must be from 1° to 90°, or from −1° to −90° to face the other way"))
        if height < _UPRIGHT * math.hypot(*foot):
            raise InputError(_("its height is too small for a place so far from the origin"))
        return replace(self, foot=foot, height=height, angle=angle)

    @property
    def facing(self) -> int:
        """The sign of the x toward which it falls. This is also its upper side, as a `Seat` counts sides."""
        return 1 if self.angle > 0 else -1

    @property
    def top(self) -> Point:
        return self.curves[0].start.real, self.curves[0].start.imag

    @property
    def curves(self) -> Sequence[Curve]:
        angle, foot = math.radians(self.angle), complex(*self.foot)
        top = foot + self.height * complex(-1 / math.sin(angle), 1)
        if math.cos(angle) < _UPRIGHT:
            return [Arc(top, foot, self.facing * math.pi / 2)]
        joint = foot + self.height * complex(-math.sin(angle), 1 - math.cos(angle))
        return [Segment(top, joint), Arc(joint, foot, angle)]

    def covers(self, point: complex) -> bool:
        low, high = self.span
        return low < point.real < high and point.imag >= self.foot[1] and self.seat_near(point).side != self.facing

    def seat_after(self, old: Self, seat: Seat, radius: float) -> Seat:
        """A sphere keeps its share of the height, so that another angle gives it the same speed at the foot."""
        rise = (seat.centre(radius).imag - radius - old.foot[1]) * self.height / old.height
        seats = self.seats_at(self.foot[1] + rise + radius, self.facing, radius)
        return seats[0] if seats else Seat(self.curves[0], 0.0, self.facing)
