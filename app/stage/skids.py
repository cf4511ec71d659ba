"""The mark and the length of each body's skid since its last contact."""

import math

import numpy as np

from app.stage.camera import padded
from app.stage.sketch import Sketch
from app.stage.track import RULER
from app.state.lab import Lab
from app.state.trace import MOST_FOLLOWED
from app.text import numbers, words
from physics.support import Array, _
from physics.timeline import Skid, just_after

_MOST_MEASURED, _ALWAYS_LABELLED = 8, 2  # bodies
_LEAST_LENGTH, _TICK, _LANE = 3.0, 7.0, 26.0  # on the screen


class Skids:
    """An overlay. It keeps each skid, so that a frame follows only the part that is new."""

    def __init__(self) -> None:
        self._kept: dict[int, tuple[object, Skid]] = {}

    def of(self, lab: Lab, row: int) -> Skid | None:
        live, ids = lab.live, lab.moment.ids
        sphere, body = int(ids[row]), ids[lab.moment.spheres.body_of(row)].tolist()
        serials = [serial for each in body for serial in live.log.select(0, live.serial, each)[-1:].tolist()]
        times = [float(live.log.time_of(serial)) for serial in serials]
        start = just_after(max(live.earliest, live.start_time, live.last_moved(body), *times))
        if start >= live.time:
            return None
        key, kept = (start, live.last_edit), self._kept.get(sphere)
        if kept is None or kept[0] != key or kept[1].time > live.time:
            self._kept[sphere] = kept = key, Skid(live.looking_back(start), sphere)
        kept[1].follow(live.time)
        return kept[1]

    def __call__(self, sketch: Sketch) -> None:
        lab, spheres = sketch.lab, sketch.spheres
        if sketch.moment.slipping is None or sketch.view.frame != "lab" or len(spheres) > MOST_FOLLOWED:
            return
        bodies = (spheres.body_of(row) for row in sketch.rows_for(_MOST_MEASURED).tolist())
        rows = dict.fromkeys(int(body[spheres.masses[body].argmax()]) for body in bodies)
        skids = [(row, skid) for row in rows if (skid := self.of(lab, row))]
        skids = [(row, skid) for row, skid in skids if skid.length * sketch.camera.scale > _LEAST_LENGTH]
        for lane, (row, skid) in enumerate(skids):
            running = lab.player.playing and not skid.has_ended
            length = numbers.running(skid.length, lab.scales.length) if running else numbers.short(skid.length)
            text = _("skid {length}").format(length=words.with_unit(length, "length"))
            _draw(sketch, skid.path, text, sketch.ink_of(int(sketch.moment.ids[row])), spheres.radii[row], lane)


def _draw(sketch: Sketch, path: Array, text: str, color: int, radius: float, lane: int) -> None:
    """A dimension line: under the ruler of a track, or else beside the path."""
    camera, painter = sketch.camera, sketch.painter
    seen = camera.project(path)[:, :2]
    if not abs(seen).max() < 1e6:
        return
    if sketch.moment.dimensions == 1:
        rail = camera.project([0.0, sketch.track[0]])[0, 1]
        seen[:, 1], aside = rail, np.array([0.0, 1.0])
        line = seen + aside * (RULER + 12 + _LANE * lane)
    else:
        chord = seen[np.hypot(*(seen - seen[0]).T).argmax()] - seen[0]
        aside = chord[::-1] * [-1, 1] / (math.hypot(*chord) or 1)
        above = camera.project(padded(path[0]) - padded(sketch.moment.gravity) * radius * 1e-3)[0, :2] - seen[0]
        aside *= math.copysign(1, aside @ above if sketch.moment.gravity.any() else aside[1])
        line = seen + aside * (radius * camera.scale + 14)
    ends = line[[0, -1]]
    painter.strokes(seen[[0, -1]], ends, color, 1.2, alpha=0.55, dash=6)
    painter.polyline(line, color, 2)
    painter.strokes(ends - _TICK * aside, ends + _TICK * aside, color, 2)
    middle = line[np.hypot(*(line - (line.min(axis=0) + line.max(axis=0)) / 2).T).argmin()]
    sketch.label(text, middle, 0, color, math.atan2(aside[1], aside[0]), always=lane < _ALWAYS_LABELLED)
