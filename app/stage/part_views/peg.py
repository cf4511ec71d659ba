"""A peg on the stage."""

import math
from dataclasses import replace

import numpy as np

from app.stage.camera import padded
from app.stage.part_views.view import Addition, GripPoint, PartView, moving_whole
from app.stage.shapes import Ball, Shape
from app.stage.sketch import Sketch
from app.state.commands import furnishing
from app.state.lab import Lab
from physics.observables import Moment
from physics.parts import Peg, tidy
from physics.support import N_, Array


def _add(lab: Lab, seen: Array) -> None:
    places, size = furnishing.places_in_view(lab, seen)
    furnishing.add(lab, *(Peg(tuple(place.tolist()), size / 2) for place in places))


class PegView(PartView[Peg]):
    kind = Peg
    additions = (Addition("peg", N_("Peg"), _add),)

    def shapes(self, part: Peg, moment: Moment, room: Array) -> list[Shape]:
        return [Ball(part.position, part.radius)]

    def outline(self, part: Peg, moment: Moment, room: Array) -> Array:
        return padded(part.position)

    def thickness(self, part: Peg) -> float:
        return part.radius

    def grips(self, part: Peg, moment: Moment, room: Array) -> list[GripPoint]:
        def resized(point: Array) -> Peg:
            return replace(part, radius=tidy(math.dist(point[: moment.dimensions], part.position)))

        centre = padded(part.position)[0]
        return [moving_whole(part, centre), (centre + [part.radius, 0, 0], resized)]

    def highlight(self, sketch: Sketch, part: Peg, color: int) -> None:
        sketch.rings(part.position, np.array(part.radius), color, 2.5, extra=4)
