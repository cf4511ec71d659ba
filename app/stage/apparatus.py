"""The apparatus on the stage: how each part looks, and the points by which it is reshaped."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from app.drawing.painter import Point
from app.stage.camera import Camera, padded
from app.stage.grips import Grip
from app.stage.sketch import Sketch
from app.state.lab import Lab
from app.text import numbers, words
from physics import Burst, edits
from physics.observables import Moment
from physics.support.arrays import Array

_COILS = 7
_LEAST_SPRING = 18.0  # layout units; a shorter one is drawn as a charge
_MOST_LABELLED = 4


def _ends(moment: Moment, burst: Burst) -> Array:
    """Where it meets its two spheres' surfaces."""
    rows = np.searchsorted(moment.ids, burst.spheres)
    centres = padded(moment.spheres.positions[rows])
    return np.asarray(
        centres + np.outer([1, -1] * moment.spheres.radii[rows], (centres[1] - centres[0]) / math.dist(*centres))
    )


def draw_bursts(sketch: Sketch) -> None:
    painter, bursts = sketch.painter, sketch.moment.bursts
    for number, burst in bursts.items():
        start, end = sketch.camera.project(_ends(sketch.moment, burst))[:, :2]
        if not abs(start).sum() + abs(end).sum() < 1e6:
            continue
        selected = sketch.interactive and number == sketch.lab.selection.part
        color, middle = sketch.theme.accent if selected else sketch.theme.impulse, (start + end) / 2
        if (length := math.dist(start, end)) < _LEAST_SPRING:
            painter.icon("burst", middle, sketch.theme.floor, 30)
            painter.icon("burst", middle, color, 24)
        else:
            shares = np.r_[0, np.linspace(0.08, 0.92, 2 * _COILS + 1), 1]
            swings = np.r_[0, 0, (-1.0) ** np.arange(2 * _COILS - 1), 0, 0]
            aside = (end - start)[::-1] * [-1, 1] * 8 / length
            painter.polyline(start + np.outer(shares, end - start) + np.outer(swings, aside), color, 2.4)
        if selected or len(bursts) <= _MOST_LABELLED:
            sketch.label(words.with_unit(numbers.short(burst.energy), "energy"), middle, 14, color)


def part_at(lab: Lab, camera: Camera, at: Point, within: float) -> int | None:
    for number, burst in lab.moment.bursts.items():
        if distance_to_segment(at, *camera.project(_ends(lab.moment, burst))[:, :2]) <= within:
            return number
    return None


def distance_to_segment(point: Point, start: Array, end: Array) -> float:
    run = end - start
    share = min(max(np.subtract(point, start) @ run / max(run @ run, 1e-9), 0), 1)
    return math.dist(point, start + share * run)


def _attach(lab: Lab, number: int, end: int, point: Array, gesture: object) -> None:
    """A spring's end goes to the sphere nearest the point."""
    burst, moment = lab.world.parts[number], lab.moment
    assert isinstance(burst, Burst)
    distances = np.linalg.norm(padded(moment.spheres.positions) - point, axis=1) - moment.spheres.radii
    nearest, other = int(moment.ids[distances.argmin()]), burst.spheres[1 - end]
    if nearest not in burst.spheres:
        lab.edit(
            edits.SetPart(number, replace(burst, spheres=(other, nearest) if end else (nearest, other))),
            gesture=gesture,
        )


def part_grips(lab: Lab) -> list[Grip]:
    """Those of the selected part."""
    number = lab.selection.part
    if number is None or number not in lab.moment.bursts or len(lab.moment.ids) < 3:
        return []
    rows = np.searchsorted(lab.moment.ids, lab.moment.bursts[number].spheres)
    ends = padded(lab.moment.spheres.positions[rows])
    return [Grip(f"part.{end + 1}", ends[end], partial(_attach, lab, number, end)) for end in (0, 1)]
