"""The engine's grid made visible: its cells, and what the selected sphere looks at."""

import numpy as np

from app.stage.apparatus import highlight
from app.stage.camera import padded
from app.stage.sketch import Sketch
from physics.support import Array, _
from physics.timeline import grid_levels, neighbourhood

_MOST_CELLS_3D = 1500
_LEAST_CELL = 3.0  # layout units
_LEAST_COUNTED_CELL = 30.0


def _flat(sketch: Sketch, lows: Array, highs: Array) -> tuple[Array, Array]:
    """Corners with three parts; a 1D cell gets the height of the track."""
    lows, highs = padded(lows).copy(), padded(highs).copy()
    if sketch.moment.dimensions == 1:
        lows[:, 1], highs[:, 1] = sketch.room[:, 1]
    return lows, highs


def _shade(sketch: Sketch, lows: Array, highs: Array, color: int, alpha: float) -> None:
    if len(lows):
        middle, height = ((lows[:, 1] + highs[:, 1]) / 2, (highs[0, 1] - lows[0, 1]) * sketch.camera.scale)
        starts, ends = np.column_stack([lows[:, 0], middle]), np.column_stack([highs[:, 0], middle])
        sketch.lines(starts, ends, color, height, alpha=alpha)


def draw_cells(sketch: Sketch) -> None:
    lab, camera, accent = sketch.lab, sketch.camera, sketch.theme.accent
    seen = camera.visible()
    for level in grid_levels(lab.world):
        lows, highs = _flat(sketch, level.cells * level.width, (level.cells + 1) * level.width)
        size = level.width * camera.scale
        if camera.is_3d:  # all the cells of a crowd would hide each other
            focus = sketch.spheres.positions[sketch.selected_rows[0]] if lab.selection.spheres else camera.eye
            shown = np.argsort(np.linalg.norm(lows - focus, axis=1))[: 60 if lab.selection.spheres else _MOST_CELLS_3D]
            for count in (1, 2):
                chosen = shown[np.minimum(level.occupancy[shown], 2) == count]
                sketch.cuboids(lows[chosen], highs[chosen], accent, count * 0.9, alpha=0.3 * count)
        else:
            shown = np.flatnonzero(((highs >= seen[0]) & (lows <= seen[1])).all(axis=1))
            for count in (1, 2, 3):
                chosen = shown[np.minimum(level.occupancy[shown], 3) == count]
                _shade(sketch, lows[chosen], highs[chosen], accent, 0.11 * count)
            if size >= _LEAST_CELL:
                _draw_lattice(sketch, level.width, seen)
        if size >= _LEAST_COUNTED_CELL and len(shown) <= (40 if camera.is_3d else 400):
            corners = camera.project(np.column_stack([lows[shown, 0], highs[shown, 1], highs[shown, 2]]))
            for (x, y, _near), count in zip(corners, level.occupancy[shown], strict=True):
                if abs(x) + abs(y) < 1e6:
                    sketch.painter.text(str(count), (x + 4, y + 9), 12, accent, bold=True)
    sketch.legend[_("occupied cell")] = ("cell", accent)


def _draw_lattice(sketch: Sketch, width: float, seen: Array) -> None:
    low, high = (corner[0] for corner in _flat(sketch, seen[:1], seen[1:]))
    for axis in range(sketch.moment.dimensions):
        places = (np.ceil(low[axis] / width) + np.arange((high[axis] - low[axis]) // width + 1)) * width
        starts, ends = np.tile(low, (len(places), 1)), np.tile(high, (len(places), 1))
        starts[:, axis] = ends[:, axis] = places
        sketch.lines(starts, ends, sketch.theme.accent, 1, alpha=0.3)


def draw_neighbourhood(sketch: Sketch) -> None:
    lab, color = sketch.lab, sketch.theme.impulse
    if not lab.selection.spheres:
        return
    near, row = neighbourhood(lab.world, lab.selection.spheres[0]), sketch.selected_rows[0]
    sketch.cuboids(*_flat(sketch, near.low, near.high), color, 2.2)
    places, radii = sketch.spheres.positions, sketch.spheres.radii
    sketch.rings(places[near.candidates], radii[near.candidates], color, rim=2, extra=4)
    for name in near.obstacles:
        kind, _space, number = name.partition(" ")
        for part in [each for each in sketch.moment.parts.values() if each.kind == kind and number][
            int(number or 1) - 1 :
        ][:1]:
            highlight(sketch, part, color)
    sketch.legend[_("neighbourhood and candidates")] = ("frame", color)
    wait = near.event_time - sketch.moment.time
    if near.event != "none" and not lab.guessing and wait < 1e30:
        sketch.lines(places[row], near.event_place, sketch.theme.ink, 1.5, dash=6)
        sketch.rings(near.event_place, radii[row], sketch.theme.ink, rim=1.5)
        sketch.legend[_("next event")] = ("ring", sketch.theme.ink)
