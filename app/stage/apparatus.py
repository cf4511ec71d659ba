"""How the apparatus looks on the stage."""

import math

import numpy as np

from app.drawing import theme
from app.stage.camera import padded
from app.stage.sketch import Sketch
from app.text import numbers, words
from physics import Barrier, Burst, Peg, Piston, String
from physics.observables import Moment
from physics.parts import Part, of_kind
from physics.support import Array

_COILS = 7
_LEAST_SPRING = 18.0  # layout units; a shorter one is drawn as a charge
_MOST_LABELLED = 4
_BARRIER, _PISTON = 3.5, 12.0  # widths


def burst_ends(moment: Moment, burst: Burst) -> Array:
    """Where it meets its two spheres' surfaces."""
    rows = np.searchsorted(moment.ids, burst.spheres)
    centres = padded(moment.spheres.positions[rows])
    return np.asarray(
        centres + np.outer([1, -1] * moment.spheres.radii[rows], (centres[1] - centres[0]) / math.dist(*centres))
    )


def draw_bursts(sketch: Sketch) -> None:
    painter, bursts = sketch.painter, sketch.moment.bursts
    for number, burst in bursts.items():
        start, end = sketch.camera.project(burst_ends(sketch.moment, burst))[:, :2]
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
            sketch.label(words.with_unit(numbers.spaced(burst.energy), "energy"), middle, 24, color)


def outline(part: Part, moment: Moment, room: Array) -> Array:
    """The ends of a part that is a line, or in 3D the corners of one that is a sheet. Of a peg, its centre twice."""
    (_left, bottom, back), (_right, top, front) = room
    if isinstance(part, Burst):
        return burst_ends(moment, part)
    if isinstance(part, String):
        return padded(np.array([part.anchor, moment.spheres.positions[moment.row(part.sphere)]]))
    if isinstance(part, Peg):
        return padded([part.position] * 2)
    assert isinstance(part, Barrier | Piston)
    start, end = (
        (part.start, part.end) if isinstance(part, Barrier) else ((part.position, bottom), (part.position, top))
    )
    if moment.dimensions < 3:
        return padded([start, end])
    return np.array([(*start, back), (*end, back), (*end, front), (*start, front)])


def _draw_string(sketch: Sketch, string: String) -> None:
    """A slack one sags, by about as much as its spare length allows."""
    (anchor, centre), gravity = outline(string, sketch.moment, sketch.room), padded(sketch.moment.gravity)[0]
    span = math.dist(anchor, centre)
    sag = min(math.sqrt(3 * span * max(string.length - span, 0) / 8), (string.length - span) / 2 + span / 4)
    down = gravity / np.linalg.norm(gravity) if gravity[1:].any() else np.array([0.0, -1.0, 0.0])
    shares = np.linspace(0, 1, 17)[:, None]
    bow = (centre - anchor) * shares + down * 4 * sag * shares * (1 - shares) * (sag > 1e-3 * string.length)
    sketch.path(anchor + bow, sketch.theme.wall, 1.6, shadowed=False)
    sketch.painter.discs(sketch.camera.project(anchor), 4.0, sketch.theme.wall)


def _draw_piston(sketch: Sketch, piston: Piston) -> None:
    (_left, bottom, _back), (right, top, _front) = sketch.room
    painter, color, middle = sketch.painter, sketch.theme.wall, (bottom + top) / 2
    if not sketch.camera.is_3d:
        (x, low), (end, high) = np.clip(
            sketch.camera.project([(piston.position, bottom), (right, top)])[:, :2], -1e4, 1e4
        )
        painter.strokes((x, (low + high) / 2), (end, (low + high) / 2), sketch.theme.backdrop, low - high)
        painter.strokes((x + _PISTON / 2, low), (x + _PISTON / 2, high), color, _PISTON)
    sketch.lines([piston.position, middle], [right, middle], color, 7)


def draw_fixed_parts(sketch: Sketch) -> None:
    """In 3D, where the pegs are drawn with the spheres, this comes after them."""
    if not (parts := list(sketch.moment.parts.values())):
        return
    painter, camera, room, color = sketch.painter, sketch.camera, sketch.room, sketch.theme.wall
    if (pegs := of_kind(Peg, parts)) and not camera.is_3d:
        radii = np.array([peg.radius for peg in pegs]) * camera.scale
        painter.discs(camera.project([peg.position for peg in pegs]), np.maximum(radii, 1.5), peg_color(sketch))
    sheets: list[Part] = [*of_kind(Barrier, parts), *of_kind(Piston, parts) * camera.is_3d]
    if sheets:
        corners = np.array([outline(part, sketch.moment, room) for part in sheets])
        for sheet in corners if camera.is_3d else ():
            painter.polygon(camera.project(sheet), color, 0.16)
        width = 1.4 if camera.is_3d else _BARRIER
        sketch.lines(corners.reshape(-1, 3), np.roll(corners, 1, axis=1).reshape(-1, 3), color, width)
        painter.discs(camera.project(corners.reshape(-1, 3)), width / 2, color)
    for piston in of_kind(Piston, parts):
        _draw_piston(sketch, piston)
    for string in of_kind(String, parts):
        _draw_string(sketch, string)


def peg_color(sketch: Sketch) -> int:
    return theme.mix(sketch.theme.wall, sketch.theme.floor, 0.4)


def highlight(sketch: Sketch, part: Part, color: int) -> None:
    if isinstance(part, Peg):
        sketch.rings(part.position, np.array(part.radius), color, 2.5, extra=4)
    else:
        corners = outline(part, sketch.moment, sketch.room)
        sketch.lines(
            corners, np.roll(corners, 1, axis=0), color, 2.5 if sketch.camera.is_3d or isinstance(part, String) else 5
        )


def draw_selected_part(sketch: Sketch) -> None:
    part = sketch.moment.parts.get(sketch.lab.selection.part or 0)
    if part and sketch.interactive and not isinstance(part, Burst):
        highlight(sketch, part, sketch.theme.accent)
        if isinstance(part, Piston) and part.stop is not None:
            corners = outline(Piston(part.stop), sketch.moment, sketch.room)
            sketch.lines(corners[:-1], corners[1:], sketch.theme.accent, 1.5, dash=8)
