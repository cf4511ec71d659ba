"""The piston on the stage."""

import math
from dataclasses import replace

import numpy as np

from app.stage.part_views.view import Addition, GripPoint, PartView, moving_whole
from app.stage.shapes import Plate, Rod, Shape, Sheet
from app.stage.sketch import Sketch
from app.state.commands import furnishing, operations
from app.state.lab import Lab
from physics.observables import Moment
from physics.parts import Piston, of_kind
from physics.support import N_, Array


def _add(lab: Lab, seen: Array) -> None:
    with lab.undo.step():
        if lab.world.box is None:
            operations.add_walls(lab, seen)
        half = (lab.world.box or (0,))[0] / 2
        furnishing.add(lab, Piston(half, -float(f"{half / 12 / lab.player.time_unit:.1g}"), 0.0))


def _face(x: float, moment: Moment, room: Array) -> Sheet:
    return Sheet.through(room, moment.dimensions, [(x, room[0, 1]), (x, room[1, 1])], "piston")


class PistonView(PartView[Piston]):
    kind = Piston
    additions = (Addition("piston", N_("Piston"), _add, lambda lab: not of_kind(Piston, lab.moment.parts.values())),)

    def shapes(self, part: Piston, moment: Moment, room: Array) -> list[Shape]:
        (_left, bottom, _back), (right, top, _front) = room
        middle = (bottom + top) / 2
        rod = Rod((part.position, middle), (right, middle), ("piston", None))
        if moment.dimensions == 3:
            return [_face(part.position, moment, room), rod]
        return [Plate((part.position, bottom), (right, top), "piston"), rod]

    def outline(self, part: Piston, moment: Moment, room: Array) -> Array:
        return _face(part.position, moment, room).outline

    def grips(self, part: Piston, moment: Moment, room: Array) -> list[GripPoint]:
        middle = self.outline(part, moment, room).mean(axis=0)
        grips = [moving_whole(part, middle)]
        if part.stop is not None:
            stop = np.array([part.stop, (3 * room[1, 1] + room[0, 1]) / 4, middle[2]])
            grips.append((stop, lambda point: replace(part, stop=float(point[0])).heading_for_its_stop()))
        return grips

    def first_value(self, lab: Lab, part: Piston, name: str) -> float:
        """It stops halfway to the end of the box that it heads for."""
        end = math.copysign((lab.world.box or (0,))[0] / 2, part.velocity or -1)
        return (part.position + end) / 2

    def draw_selected(self, sketch: Sketch, part: Piston) -> None:
        super().draw_selected(sketch, part)
        if part.stop is not None:
            corners = _face(part.stop, sketch.moment, sketch.room).outline
            sketch.lines(corners[:-1], corners[1:], sketch.theme.accent, 1.5, dash=8)
