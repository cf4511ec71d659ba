"""Finding the part under the pointer, and the grips by which a part is moved and reshaped."""

import math
from contextlib import suppress
from functools import partial

import numpy as np

from app.drawing.painter import Point
from app.stage.camera import Camera
from app.stage.grips import Grip
from app.stage.part_views import view_of
from app.stage.part_views.view import Reshape, moving_whole
from app.state.lab import Lab
from physics import InputError, edits
from physics.parts import Part
from physics.support import Array


def distance_to_segment(point: Point, start: Array, end: Array) -> float:
    run = end - start
    share = min(max(np.subtract(point, start) @ run / max(run @ run, 1e-9), 0), 1)
    return math.dist(point, start + share * run)


def part_at(lab: Lab, camera: Camera, room: Array, at: Point, within: float) -> int | None:
    """The nearest on the screen, if it is near enough."""
    found = []
    for number, part in lab.moment.parts.items():
        view = view_of(part)
        seen = camera.project(view.outline(part, lab.moment, room))
        distance = min(
            distance_to_segment(at, *ends) for ends in zip(seen[:, :2], np.roll(seen[:, :2], 1, axis=0), strict=True)
        )
        found.append((distance - view.thickness(part) * camera.scale * seen[0, 2], number))
    return min((each for each in found if each[0] <= within), default=(0, None))[1]


def _move(lab: Lab, number: int, old: Part, reshape: Reshape, point: Array, gesture: object, reach: float) -> None:
    """Spheres give way to it. Where they cannot, it stays as it was."""
    with suppress(InputError):
        part = view_of(old).snapped(old, reshape(point), lab.moment, number, reach)
        if part != lab.world.parts.get(number):
            lab.edit(edits.SetPart(number, part, make_room=True, carry=True), gesture=gesture)


def whole_grip(lab: Lab, number: int, room: Array) -> Grip:
    """For dragging a part by any of its points."""
    part = lab.moment.parts[number]
    point, shift = moving_whole(part, view_of(part).outline(part, lab.moment, room)[0])
    return Grip("part", point, partial(_move, lab, number, part, shift))


def part_grips(lab: Lab, room: Array) -> list[Grip]:
    """Those of the selected part."""
    if (number := lab.selection.part) is None or number not in lab.moment.parts:
        return []
    part = lab.moment.parts[number]
    points = enumerate(view_of(part).grips(part, lab.moment, room), 1)
    return [
        Grip(f"part.{index}", point, partial(_move, lab, number, part, reshape)) for index, (point, reshape) in points
    ]
