"""Measuring on the stage: a ruler, a protractor, heights above the floor and the peak of each bounce."""

import math
from functools import partial

import numpy as np

from app.stage.camera import Camera, padded
from app.stage.grips import Grip
from app.stage.sketch import Sketch
from app.state.lab import Lab
from app.text import numbers, words
from physics.parts import String, of_kind
from physics.support import Array
from physics.timeline import Peak, heights, peaks, swing_peaks

_MOST_MEASURED, _MOST_PEAKS = 8, 6  # spheres, and peaks of each
_LEAST_HEIGHT, _LEVEL = 2.0, 34.0  # on the screen; the second is half a peak's mark
# Where each first lies, in shares of the view from its middle
_STARTS = {"ruler": [(-0.2, -0.27), (0.2, -0.27)], "protractor": [(0.3, 0.08), (0.08, 0.08), (0.23, 0.33)]}


class Instruments:
    """The ruler's two ends, and the protractor's corner between its two arms."""

    def __init__(self) -> None:
        self.points: dict[str, Array] = {}

    def _shown(self, lab: Lab, camera: Camera) -> dict[str, Array]:
        """One that is put away and taken out again comes back into view."""
        wanted = [
            name for name in _STARTS if getattr(lab.view, name) and (name == "ruler" or lab.moment.dimensions > 1)
        ]
        view, size = camera.viewport, min(camera.viewport.size)
        for name in set(wanted) - set(self.points):
            places = [(view.centerx + x * size, view.centery - y * size) for x, y in _STARTS[name]]
            self.points[name] = np.array([camera.facing_point(place) for place in places]) - camera.origin
        self.points = {name: self.points[name] for name in wanted}
        return {name: points + camera.origin for name, points in self.points.items()}

    def grips(self, lab: Lab, camera: Camera) -> list[Grip]:
        def move(name: str, index: int, point: Array, gesture: object, reach: float) -> None:
            self.points[name][index] = point - camera.origin
            if lab.moment.dimensions == 1:  # it stays in a lane of its own
                self.points[name][index, 1] = self.points[name][1 - index, 1]

        shown = self._shown(lab, camera).items()
        return [
            Grip(f"{n}.{i + 1}", point, partial(move, n, i), True) for n, each in shown for i, point in enumerate(each)
        ]

    def __call__(self, sketch: Sketch) -> None:
        for name, points in self._shown(sketch.lab, sketch.camera).items():
            for place in sketch.camera.project(points):
                sketch.keep_clear(place, 10)
            (_draw_ruler if name == "ruler" else _draw_protractor)(sketch, points)


def _draw_ruler(sketch: Sketch, ends: Array) -> None:
    length, (start, end), color = math.dist(*ends), sketch.camera.project(ends)[:, :2], sketch.theme.accent
    if not (length and 0 < (seen := math.dist(start, end)) < 1e6):
        return
    aside = (end - start)[::-1] * [-1, 1] / seen
    step = numbers.round_step(12 * length / seen)
    shares = np.arange(min(int(length / step) + 1, 400)) * step / length
    ticks = sketch.camera.project(ends[0] + np.outer(shares, ends[1] - ends[0]))[:, :2]
    sketch.painter.strokes(start + 7 * aside, end + 7 * aside, sketch.theme.accent_soft, 14, alpha=0.9)
    sketch.painter.strokes(ticks, ticks + np.outer(np.where(np.arange(len(ticks)) % 5, 6, 11), aside), color, 1.1)
    sketch.painter.strokes(start, end, color, 2)
    if sketch.moment.dimensions == 1:
        sketch.lines(ends, ends * [1, 0, 0], color, 1.2, dash=6)
    text = words.with_unit(numbers.short(length), "length")
    sketch.label(text, (start + end) / 2, 4, color, math.atan2(-aside[1], -aside[0]), always=True)


def _draw_protractor(sketch: Sketch, points: Array) -> None:
    corner, arms, color = points[1], points[::2] - points[1], sketch.theme.accent
    sketch.lines([corner, corner], points[::2], color, 2)
    if not (lengths := np.linalg.norm(arms, axis=1)).all():
        return
    one, other = arms / lengths[:, None]
    angle = 2 * math.atan2(math.dist(one, other), math.hypot(*(one + other)))
    across = other - (other @ one) * one if math.sin(angle) > 1e-9 else np.cross(sketch.camera.axes[2], one)
    turns, size = np.linspace(0, angle, 31)[:, None], min(0.6 * lengths.min(), 60 / sketch.camera.scale)
    arc = corner + size * (np.cos(turns) * one + np.sin(turns) * across / (math.hypot(*across) or 1))
    sketch.path(arc, color, 2, shadowed=False)
    start, middle = sketch.camera.project([corner, arc[15]])
    text = numbers.short(math.degrees(angle), scale=180) + "°"
    sketch.label(text, middle, 2, color, math.atan2(*(middle - start)[1::-1]), always=True)


def draw_heights(sketch: Sketch) -> None:
    lab, moment, spheres = sketch.lab, sketch.moment, sketch.spheres
    if not (sketch.view.heights and moment.gravity.any()):
        return
    down, log = padded(moment.gravity)[0] / np.linalg.norm(moment.gravity), lab.source.log
    tethered = [moment.row(string.sphere) for string in of_kind(String, moment.parts.values())]
    for row in sketch.rows_for(_MOST_MEASURED).tolist():
        if row != (body := spheres.body_of(row))[spheres.masses[body].argmax()]:
            continue
        sphere, radius = int(moment.ids[row]), 0.0 if moment.corners is None else spheres.radii[row]
        color, height = sketch.ink_of(sphere), float(heights(moment, spheres.positions[row], spheres.radii[row]))
        if lab.editable and sketch.view.frame == "lab":
            serials = log.select(log.serial_at(lab.world.start_time), lab.source.serial, sphere)[: 4 * _MOST_PEAKS]
            ended = len(serials) == 4 * _MOST_PEAKS
            found = peaks(moment, sphere, [log[serial] for serial in serials.tolist()], lab.live.edited_between)
            found = found[: -1 if ended else None][:_MOST_PEAKS]
            swings = bool(set(tethered) & set(body.tolist()))
            if swings or moment.slipping is not None:  # a ball may roll on up a slope, with no record of it
                samples = lab.player.trace.excerpt(
                    lab.world.start_time, moment.time, [sphere], "lab", moment.dimensions
                )
                found = swing_peaks(moment, samples.times, samples.spheres.get(sphere), spheres.radii[row])
                found = found[: 1 if swings else _MOST_PEAKS]
            _draw_peaks(sketch, found, spheres.radii[row], down * radius, color)
        lowest = padded(spheres.positions[row])[0] + down * radius
        if abs(height) * sketch.camera.scale > _LEAST_HEIGHT:
            sketch.lines(lowest, lowest + down * height, color, 1.3, dash=7)
            text = numbers.running(height, lab.scales.length) if lab.player.playing else numbers.short(height)
            middle = sketch.camera.project(lowest + down * height / 2)[0]
            sketch.label("h = " + words.with_unit(text, "length"), middle, 2, color, angle=math.pi)


def _draw_peaks(sketch: Sketch, found: list[Peak], radius: float, to_the_foot: Array, color: int) -> None:
    """A label stands level with its mark: on the right, or if that place is taken on the left, or else nowhere."""
    way, labelled = np.array([0, _LEVEL] if sketch.moment.dimensions == 1 else [_LEVEL, 0]), list[Array]()
    plate = np.array([78, sketch.text_size + 8])  # about a label's size
    for peak in found:
        if abs(peak.height) * sketch.camera.scale <= _LEAST_HEIGHT:
            continue
        sketch.rings(peak.position, radius, color, rim=1.2, alpha=0.5)
        place = sketch.camera.project(padded(peak.position)[0] + to_the_foot)[0, :2]
        sketch.painter.strokes(place - way, place + way, color, 2)
        for side in (way, -way):
            middle = place + side + np.sign(side) * plate / 2
            if not any((abs(middle - other) < plate).all() for other in labelled):
                labelled.append(middle)
                text = words.with_unit(numbers.short(peak.height), "length")
                sketch.label(text, place + side, 0, color, math.atan2(side[1], side[0]))
                break
