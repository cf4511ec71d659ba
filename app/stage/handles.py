"""What a sphere is moved by in 3D, beside itself: its shadow, and a handle for each axis."""

import math
from dataclasses import dataclass

import numpy as np

from app.drawing.painter import Point
from app.stage.arrow_tips import ArrowTip, arrow_tips
from app.stage.camera import UP, Camera
from app.stage.phantoms import Phantom
from app.stage.sketch import Sketch
from app.state.lab import Lab
from app.state.trace import MOST_FOLLOWED
from physics.support import Array

_FOOTPRINT, _LEAST_FOOTPRINT = 1.5, 18.0  # in radii, and in layout units
_STALKS, _KNOB = np.array([30.0, 55.0, 80.0, 105.0]), 9.5  # layout units; a long stalk takes its knob clear of a sphere
_APART = 15.0  # layout units from a knob's centre to other things, at which it is content with its place
_END_ON = 0.2  # the share of its length that an axis must show, to be dragged along


@dataclass(frozen=True, eq=False)
class AxisHandle:
    sphere: int
    axis: int
    arrow: ArrowTip | None  # if it moves the arrow's tip, and not the sphere
    root: Array  # on the screen
    knob: Array


def axis_handles(lab: Lab, camera: Camera, phantoms: list[Phantom]) -> list[AxisHandle]:
    """Those of the selected sphere and of its arrow, while it is paused. Each lies where it has room."""
    is_offered = camera.is_3d and lab.editable and not (lab.player.playing or lab.player.at_picked or lab.guessing)
    if not (is_offered and len(lab.selection.spheres) == 1):
        return []
    sphere, tips = lab.selection.spheres[0], arrow_tips(lab, camera)
    spheres = lab.moment.spheres[[lab.world.index_of(sphere)]]
    owners: list[tuple[ArrowTip | None, Array, float]] = [(None, spheres.positions[0], spheres.radii[0] * camera.scale)]
    owners += [(tip, tip.tip, 3.0) for tip in tips if tip.sphere == sphere and tip.velocity.any()]
    taken, found = _taken(lab, camera, tips, phantoms), []
    for arrow, point, radius in owners:
        centre, *ends = camera.project(point + np.vstack([np.zeros(3), np.eye(3) / camera.scale]))
        for axis in (1, 2, 0):
            way = (ends[axis] - centre)[:2]
            if not math.hypot(*way) > _END_ON:
                continue
            ways = np.tile(np.outer([1, -1], way / math.hypot(*way)), (len(_STALKS), 1))
            roots = centre[:2] + ways * (radius * centre[2] + 6)
            knobs = roots + ways * _STALKS.repeat(2)[:, None]
            gaps = np.linalg.norm(knobs[:, None] - taken[:, :2], axis=2) - taken[:, 2]
            in_view = [camera.viewport.collidepoint(*knob.clip(-1e6, 1e6)) for knob in knobs]
            best = int(np.where(in_view, np.minimum(np.nanmin(gaps, axis=1), _APART), -np.inf).argmax())
            if arrow and np.nanmin(gaps[best]) < _KNOB / 2:  # it would steal drags; the arrow does its work too
                continue
            taken = np.vstack([taken, [*knobs[best], _KNOB]])
            found.append(AxisHandle(sphere, axis, arrow, roots[best], knobs[best]))
    return found


def _taken(lab: Lab, camera: Camera, tips: list[ArrowTip], phantoms: list[Phantom]) -> Array:
    """What else can be dragged, as rows of x, y and a radius on the screen."""
    spheres = lab.moment.spheres[np.searchsorted(lab.moment.ids, lab.selection.prominent)]
    balls = camera.project([*spheres.positions, *(each.place for each in phantoms)])
    balls[:, 2] *= camera.scale * np.array([*spheres.radii, *(each.radius for each in phantoms)])
    along = [tip.anchor + share * (tip.tip - tip.anchor) for tip in tips for share in (0.33, 0.67, 1)]
    arrows = camera.project(np.reshape(along, (-1, 3)))
    arrows[:, 2] = _KNOB
    return np.vstack([balls, arrows])


def draw_axis_handles(sketch: Sketch) -> None:
    """A sphere's are filled, and an arrow's are hollow, as its tip is."""
    painter, colors = sketch.painter, sketch.theme
    for handle in axis_handles(sketch.lab, sketch.camera, sketch.phantoms) if sketch.interactive else ():
        painter.strokes(handle.root, handle.knob, colors.accent, 1.5 if handle.arrow else 2.5)
        painter.discs(handle.knob, _KNOB, colors.surface if handle.arrow else colors.accent)
        painter.discs(handle.knob, _KNOB, colors.accent, rim=1.5)
        ink = colors.accent if handle.arrow else colors.on_accent
        painter.text("xyz"[handle.axis], handle.knob - [0, 1.5], 13, ink, "center", True)
        sketch.keep_clear(handle.knob, _KNOB)


def _footprint(camera: Camera, radii: Array) -> Array:
    return np.maximum(_FOOTPRINT * radii, _LEAST_FOOTPRINT / camera.scale)


def can_drag_shadows(camera: Camera, room: Array) -> bool:
    """The floor must be seen from above, and not edge-on."""
    return bool(camera.is_3d and camera.eye[1] > room[0, 1] and camera.moves_along("level")[::2].all())


def shadow_at(lab: Lab, camera: Camera, room: Array, at: Point) -> int | None:
    """The sphere whose shadow is under the pointer. Of a crowd, only the selected ones count."""
    floor = room[0, 1]
    if not (lab.editable and can_drag_shadows(camera, room)):
        return None
    moment = lab.moment
    ids = moment.ids if len(moment.ids) <= MOST_FOLLOWED else np.array(lab.selection.spheres, int)
    rows, point = np.searchsorted(moment.ids, ids), camera.point_under(at, floor * UP, "level")
    shares = np.hypot(*(moment.spheres.positions[rows] - point).T[::2]) / _footprint(camera, moment.spheres.radii[rows])
    is_on_the_floor = ((room[0] <= point) & (point <= room[1]))[::2].all()
    return int(ids[shares.argmin()]) if is_on_the_floor and shares.min(initial=2) <= 1 else None


def draw_footprints(sketch: Sketch) -> None:
    """A ring round the shadow of each sphere that is selected or pointed at, and a plumb line down to it."""
    spheres = [*sketch.lab.selection.spheres, sketch.pointed] if sketch.interactive else []
    for row in {sketch.moment.row(sphere) for sphere in spheres}:
        if row is not None:
            place, color = sketch.spheres.positions[row], sketch.theme.accent
            foot = sketch.on_the_floor(place)[0]
            sketch.lines(foot, place, color, 1.6, dash=8)
            sketch.circle(foot, UP, float(_footprint(sketch.camera, sketch.spheres.radii[row])), color, 2, 0.85)


def draw_guide(sketch: Sketch, point: Array, axes: Array) -> None:
    """During a drag: a line through the point along its one axis, or else lines across the floor beneath it."""
    through = point if axes.sum() == 1 else sketch.on_the_floor(point)[0]
    for axis in np.flatnonzero(axes) if axes.sum() == 1 else (0, 2):
        ends = np.tile(through, (2, 1))
        ends[:, axis] = sketch.room[:, axis]
        sketch.lines(ends[0], ends[1], sketch.theme.accent, 1.5, alpha=0.8 if axes.sum() == 1 else 0.4)
    if axes.sum() > 1:
        sketch.lines(through, point, sketch.theme.accent, 1.6, dash=8)
