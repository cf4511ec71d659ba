"""A ramp on the stage."""

import math
from dataclasses import replace

import numpy as np

from app.stage.camera import padded
from app.stage.part_views.joining import Neighbours
from app.stage.part_views.view import Addition, GripPoint, PartView, moving_whole
from app.stage.shapes import Shape, Sheet
from app.state.commands import ramps
from app.state.lab import Lab
from physics.observables import Moment
from physics.parts import LEAST_ANGLE, Ramp, tidy
from physics.support import N_, Array


def _with_top(ramp: Ramp, point: Array) -> Ramp:
    """At a whole number of degrees. Its top is its height over the sine of its angle behind its foot."""
    run, height = ramp.foot[0] - point[0], tidy(point[1] - ramp.foot[1])
    angle = math.degrees(math.asin(height / abs(run))) if abs(height) < abs(run) else 90.0
    return replace(ramp, height=height, angle=math.copysign(max(round(angle), LEAST_ANGLE), run))


class RampView(PartView[Ramp]):
    kind = Ramp
    additions = (Addition("ramp", N_("Ramp"), ramps.add_ramp, lambda lab: lab.moment.dimensions > 1),)

    def shapes(self, part: Ramp, moment: Moment, room: Array) -> list[Shape]:
        return [Sheet.through(room, moment.dimensions, part.curve)]

    def outline(self, part: Ramp, moment: Moment, room: Array) -> Array:
        return Sheet.through(room, moment.dimensions, part.curve).outline

    def grips(self, part: Ramp, moment: Moment, room: Array) -> list[GripPoint]:
        def reshaped(point: Array) -> Ramp:
            return _with_top(part, point if moment.corners is None else np.clip(point, *room))

        return [moving_whole(part, padded(part.foot)[0]), (padded(part.top)[0], reshaped)]

    def snapped(self, old: Ramp, new: Ramp, moment: Moment, number: int, reach: float) -> Ramp:
        """Its foot goes no lower than the floor."""
        if new.foot == old.foot:
            return new
        neighbours = Neighbours(moment, number, reach)
        foot = neighbours.caught(complex(new.foot[0], max(new.foot[1], neighbours.floor)))
        return replace(new, foot=(foot.real, foot.imag))

    def set_typed(self, lab: Lab, number: int, part: Ramp) -> None:
        ramps.reshape(lab, number, part)
