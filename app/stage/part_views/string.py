"""A string on the stage."""

import math
from dataclasses import replace

import numpy as np

from app.stage.camera import padded
from app.stage.part_views.view import Addition, GripPoint, PartView, moving_whole
from app.stage.shapes import Cord, Shape
from app.state.commands import furnishing, operations
from app.state.lab import Lab
from physics.observables import Moment
from physics.parts import String, of_kind
from physics.support import N_, Array


def _add(lab: Lab, seen: Array) -> None:
    """For the selected sphere, or the first without one. Its anchor is level with the other strings', or else above."""
    strings = of_kind(String, lab.world.parts.values())
    free = np.setdiff1d(lab.world.ids, [string.sphere for string in strings]).tolist()
    with lab.undo.step():
        if not free:
            operations.add_sphere(lab, lab.moment.bounds().mean(axis=0))
        sphere = (lab.selection.spheres or free)[-1]
        place, up = lab.world.positions[lab.world.index_of(sphere)], min(1, lab.moment.dimensions - 1)
        length = float(f"{min(lab.scales.length / 3, 0.9 * (lab.moment.bounds()[1, up] - place[up])):.2g}")
        anchor = place + length * np.eye(len(place))[up]
        if strings and strings[-1].anchor[up] > place[up]:
            anchor[up] = strings[-1].anchor[up]
        furnishing.add(lab, String(sphere, tuple(anchor.tolist()), float(f"{math.dist(anchor, place):.14g}")))


class StringView(PartView[String]):
    kind = String
    additions = (Addition("string", N_("String"), _add),)
    highlight_width = 2.5

    def shapes(self, part: String, moment: Moment, room: Array) -> list[Shape]:
        gravity = padded(moment.gravity)[0]
        down = gravity / np.linalg.norm(gravity) if gravity[1:].any() else np.array([0.0, -1.0, 0.0])
        return [Cord(self.outline(part, moment, room), part.sphere, part.length, down)]

    def outline(self, part: String, moment: Moment, room: Array) -> Array:
        return padded(np.array([part.anchor, moment.spheres.positions[moment.row(part.sphere)]]))

    def grips(self, part: String, moment: Moment, room: Array) -> list[GripPoint]:
        def lengthened(point: Array) -> String:
            return replace(part, length=float(f"{math.dist(point[: moment.dimensions], part.anchor):.3g}"))

        anchor, centre = self.outline(part, moment, room)
        way = centre - anchor if math.dist(anchor, centre) else np.array([1.0, 0, 0])
        return [moving_whole(part, anchor), (anchor + way * part.length / np.linalg.norm(way), lengthened)]
