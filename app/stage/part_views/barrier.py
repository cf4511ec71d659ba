"""A barrier on the stage."""

from functools import partial

import numpy as np

from app.stage.camera import padded
from app.stage.part_views.view import Addition, GripPoint, PartView
from app.stage.shapes import Shape, Sheet
from app.state.commands import furnishing
from app.state.lab import Lab
from physics.observables import Moment
from physics.parts import Barrier, Form
from physics.support import N_, Array


def _add(lab: Lab, seen: Array) -> None:
    places, size = furnishing.places_in_view(lab, seen)
    half = np.array([3 * size, -size])

    def end(middle: Array, side: int) -> tuple[float, ...]:
        return tuple(np.round(middle[:2] / size + side * half / size) * size)

    furnishing.add(lab, *(Barrier(end(place, -1), end(place, 1)) for place in places))


def _with_point(barrier: Barrier, name: str, point: Array) -> Barrier:
    return barrier.with_values(**{name: tuple(point[:2])})


class BarrierView(PartView[Barrier]):
    kind = Barrier
    additions = (Addition("barrier", N_("Barrier or ramp"), _add, lambda lab: lab.moment.dimensions > 1),)

    def shapes(self, part: Barrier, moment: Moment, room: Array) -> list[Shape]:
        return [Sheet.through(room, moment.dimensions, part.curve)]

    def outline(self, part: Barrier, moment: Moment, room: Array) -> Array:
        return Sheet.through(room, moment.dimensions, part.curve).outline

    def grips(self, part: Barrier, moment: Moment, room: Array) -> list[GripPoint]:
        points = {field.name: getattr(part, field.name) for field in part.fields if field.form is Form.POINT}
        return [(padded(point)[0], partial(_with_point, part, name)) for name, point in points.items() if point]
