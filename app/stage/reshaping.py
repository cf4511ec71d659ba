"""Finding the part under the pointer, and the grips by which a part is moved and reshaped."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from app.drawing.painter import Point
from app.stage.apparatus import outline
from app.stage.camera import Camera, padded
from app.stage.grips import Grip
from app.state.lab import Lab
from physics import Barrier, Burst, InputError, Peg, Piston, String, edits
from physics.parts import Part
from physics.support import Array

Reshape = Callable[[Array], Part]  # from where a grip is dragged to


def distance_to_segment(point: Point, start: Array, end: Array) -> float:
    run = end - start
    share = min(max(np.subtract(point, start) @ run / max(run @ run, 1e-9), 0), 1)
    return math.dist(point, start + share * run)


def part_at(lab: Lab, camera: Camera, room: Array, at: Point, within: float) -> int | None:
    """The nearest on the screen, if it is near enough."""
    found = []
    for number, part in lab.moment.parts.items():
        seen = camera.project(outline(part, lab.moment, room))
        distance = min(
            distance_to_segment(at, *ends) for ends in zip(seen[:, :2], np.roll(seen[:, :2], 1, axis=0), strict=True)
        )
        found.append((distance - (part.radius * camera.scale * seen[0, 2] if isinstance(part, Peg) else 0), number))
    return min((each for each in found if each[0] <= within), default=(0, None))[1]


def _tidy(value: float) -> float:
    return float(f"{value:.12g}")


def _shifted(part: Part, start: Array, point: Array) -> Part:
    """The whole part, moved as a point is from `start`."""

    def moved(place: tuple[float, ...]) -> tuple[float, ...]:
        return tuple(_tidy(old + way) for old, way in zip(place, point - start, strict=False))

    if isinstance(part, Barrier):
        return replace(part, start=moved(part.start), end=moved(part.end))
    if isinstance(part, Piston):
        return _with_stop_ahead(replace(part, position=moved((part.position,))[0]))
    if isinstance(part, String):
        return replace(part, anchor=moved(part.anchor))
    return replace(part, position=moved(part.position)) if isinstance(part, Peg) else part


def _with_stop_ahead(piston: Piston) -> Piston:
    """It turns round to head for its stop."""
    if piston.stop is None:
        return piston
    return replace(piston, velocity=math.copysign(piston.velocity, piston.stop - piston.position))


def _attached(lab: Lab, burst: Burst, end: int, point: Array) -> Part:
    """A spring's end goes to the sphere nearest the point."""
    spheres, other = lab.moment.spheres, burst.spheres[1 - end]
    nearest = int(lab.moment.ids[(np.linalg.norm(padded(spheres.positions) - point, axis=1) - spheres.radii).argmin()])
    return burst if nearest == other else replace(burst, spheres=(other, nearest) if end else (nearest, other))


def _points(lab: Lab, part: Part, room: Array) -> list[tuple[Array, Reshape]]:
    moment, size, corners = lab.moment, lab.moment.dimensions, outline(part, lab.moment, room)
    if isinstance(part, Burst):
        ends = padded(moment.spheres.positions[np.searchsorted(moment.ids, part.spheres)])
        return [(ends[end], partial(_attached, lab, part, end)) for end in (0, 1) if len(moment.ids) > 2]
    if isinstance(part, Barrier):
        start, end = padded([part.start, part.end])
        return [(start, lambda p: replace(part, start=tuple(p[:2]))), (end, lambda p: replace(part, end=tuple(p[:2])))]
    whole = corners.mean(axis=0) if isinstance(part, Piston) else corners[0]
    points: list[tuple[Array, Reshape]] = [(whole, partial(_shifted, part, whole))]
    if isinstance(part, Peg):
        rim = whole + [part.radius, 0, 0]
        points.append((rim, lambda p: replace(part, radius=_tidy(math.dist(p[:size], part.position)))))
    elif isinstance(part, String):
        way = corners[1] - whole if math.dist(*corners) else np.array([1.0, 0, 0])
        taut = whole + way * part.length / np.linalg.norm(way)
        points.append((taut, lambda p: replace(part, length=float(f"{math.dist(p[:size], part.anchor):.3g}"))))
    elif isinstance(part, Piston) and part.stop is not None:
        stop = np.array([part.stop, (3 * room[1, 1] + room[0, 1]) / 4, whole[2]])
        points.append((stop, lambda p: _with_stop_ahead(replace(part, stop=float(p[0])))))
    return points


def _move(lab: Lab, number: int, reshape: Reshape, point: Array, gesture: object) -> None:
    """Spheres give way to it. Where they cannot, it stays as it was."""
    with suppress(InputError):
        if (part := reshape(point)) != lab.world.parts.get(number):
            lab.edit(edits.SetPart(number, part, make_room=True), gesture=gesture)


def whole_grip(lab: Lab, number: int, point: Array) -> Grip:
    """For dragging a part by any of its points."""
    shift = partial(_shifted, lab.moment.parts[number], point)
    return Grip("part", point, partial(_move, lab, number, shift))


def part_grips(lab: Lab, room: Array) -> list[Grip]:
    """Those of the selected part."""
    if (number := lab.selection.part) is None or number not in lab.moment.parts:
        return []
    points = enumerate(_points(lab, lab.moment.parts[number], room), 1)
    return [Grip(f"part.{index}", point, partial(_move, lab, number, reshape)) for index, (point, reshape) in points]
