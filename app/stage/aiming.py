"""Turning a drag of an arrow, or of a pale sphere that shows what will come, into a velocity."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from app.drawing.painter import Point
from app.stage.arrow_tips import ArrowTip, metres_per_speed
from app.stage.camera import Way, padded
from app.stage.phantoms import Phantom
from app.stage.sketch import Sketch
from app.stage.stage import Stage
from app.state.commands.aiming import velocity_toward
from app.state.trace import MOST_FOLLOWED
from app.text import numbers
from app.widgets.control import Pointer
from physics import edits
from physics.observables import from_angles, to_angles
from physics.support import Array, _

_HEAD_ON = 0.5  # share of a sphere's radius within which a tip aims at its centre
_LEAST_SIGHTS = 30.0  # layout units; a small sphere is aimed at as if it were this large
_GRAZING = 0.8  # share of its own radius by which a sphere may be aimed beside another, and so still hit it


def tidy(values: Array, step: float) -> Array:
    """Round to a step without leaving binary dust such as 0.30000000000000004."""
    return np.array([float(f"{round(value / step) * step:.12g}") for value in values]) + 0.0


@dataclass(frozen=True)
class Target:
    sphere: int
    is_under: bool  # the pointer is on it, and not just beside it


class Sights:
    """Aims one sphere at whichever other the pointer is on or beside. In 3D the pointer cannot tell the depth."""

    def __init__(self, stage: Stage, sphere: int, at: Point, under: int | None) -> None:
        """What the pointer is at when the drag begins is not aimed at, until the pointer has left it."""
        self.stage, self.lab, self.sphere = stage, stage.lab, sphere
        self._at_first = self._target(at, under)

    def velocity(self, at: Point, under: int | None, speed: float) -> Array | None:
        lab, target = self.lab, self._target(at, under)
        if target == self._at_first:
            return None
        self._at_first = None
        if target is None:
            return None
        velocity, sideways = velocity_toward(lab, self.sphere, target.sphere, speed), self._sideways(target.sphere, at)
        self.stage.gesture_overlay = partial(
            _draw_target, target.sphere, _news(sideways, math.hypot(*velocity) > 1.01 * speed)
        )
        return _turned(
            velocity, sideways * math.dist(velocity, lab.world.velocities[lab.world.index_of(target.sphere)])
        )

    def _target(self, at: Point, under: int | None) -> Target | None:
        camera, moment, row = self.stage.camera, self.lab.moment, self.lab.world.index_of(self.sphere)
        spheres, own = moment.spheres, moment.spheres.body_of(row)
        if not camera.is_3d:
            return None
        if under:
            return None if moment.row(under) in own else Target(under, is_under=True)
        if len(spheres) > MOST_FOLLOWED:
            return None
        seen = camera.project(spheres.positions)
        reach = np.maximum(self._grazing(spheres.radii) * camera.scale * seen[:, 2], _LEAST_SIGHTS)
        shares = np.nan_to_num(np.hypot(*(seen[:, :2] - at).T) / reach, nan=np.inf)
        shares[own] = np.inf
        return Target(int(moment.ids[shares.argmin()]), is_under=False) if shares.min() <= 1 else None

    def _grazing(self, radii: Array) -> Array:
        """How far (m) from the centres of such spheres an aim may pass."""
        return np.asarray(radii + _GRAZING * self.lab.world.radii[self.lab.world.index_of(self.sphere)])

    def _sideways(self, target: int, at: Point) -> Array:
        """How far beside the line of centres the pointer is, for each metre of that line. Near the centre it is 0."""
        camera, world = self.stage.camera, self.lab.world
        row = world.index_of(target)
        line = world.positions[row] - world.positions[world.index_of(self.sphere)]
        across = np.cross(line, camera.eye - world.positions[row])
        across /= math.hypot(*across) or 1
        x, y, nearness = camera.project(world.positions[row])[0]
        offset = np.array([at[0] - x, y - at[1]]) @ camera.axes[:2] @ across
        offset /= max(camera.scale * nearness, _LEAST_SIGHTS / self._grazing(world.radii[row]))
        return np.asarray(across * offset / math.hypot(*line) * (abs(offset) > _HEAD_ON * world.radii[row]))


class Steering:
    """One drag of a pale sphere. Its sphere keeps its speed, and heads for where the pale one is put."""

    def __init__(self, stage: Stage, phantom: Phantom, at: Point) -> None:
        self.lab, self.phantom, self._sights = stage.lab, phantom, Sights(stage, phantom.sphere, at, None)

    def move(self, place: Array, pointer: Pointer, under: int | None) -> None:
        """One that misses is aimed at a sphere that it is put on. One that hits has the right depth already."""
        phantom, speed = self.phantom, math.hypot(*self.phantom.velocity)
        velocity = self._sights.velocity(pointer.at, under, speed) if phantom.course == "miss" else None
        if velocity is None:
            velocity = _turned(phantom.velocity, (place - phantom.place) / phantom.wait)
        self.lab.edit(edits.SetVelocity(phantom.sphere, velocity.tolist()), gesture=self)


class Aiming:
    """One drag of one arrow. It begins at a place on the screen, which may be over a sphere."""

    def __init__(self, stage: Stage, arrow: ArrowTip, way: Way, at: Point, under: int | None) -> None:
        self.stage, self.lab, self.arrow, self.way = stage, stage.lab, arrow, way
        self.tip = arrow.tip if arrow.velocity.any() else arrow.anchor  # a resting arrow stands for the centre
        self._drift = stage.lab.frame.velocity.copy()
        self._sights = None if arrow.is_guess or isinstance(way, int) else Sights(stage, arrow.sphere, at, under)

    def move(self, tip: Array, pointer: Pointer, under: int | None) -> None:
        """A tip that is put on a sphere aims at it, at the same speed if that gets there."""
        lab, arrow, self.tip = self.lab, self.arrow, tip
        speed = math.hypot(*arrow.velocity[: len(self._drift)] + self._drift) or lab.scales.speed
        velocity = self._sights.velocity(pointer.at, under, speed) if self._sights else None
        if velocity is None:
            velocity = self._rounded(self._velocity(pointer), pointer.shift or lab.view.snap) + self._drift
        if arrow.is_guess:
            lab.experiments.guesses[arrow.sphere] = velocity
        else:
            lab.edit(edits.SetVelocity(arrow.sphere, velocity.tolist()), gesture=self)

    def _velocity(self, pointer: Pointer) -> Array:
        lab, camera, arrow = self.lab, self.stage.camera, self.arrow
        per_speed, anchor = metres_per_speed(lab, camera), arrow.anchor
        if isinstance(self.way, int):  # the other two parts stay as they are
            return np.asarray(arrow.velocity + (self.tip - arrow.tip) / per_speed)
        if lab.player.playing:  # the sphere has moved on since the press
            anchor = padded(lab.moment.spheres.positions[lab.world.index_of(arrow.sphere)])[0]
        reach = (self.tip - anchor)[: lab.moment.dimensions]
        length = math.hypot(*reach)
        at_centre = math.dist(pointer.at, camera.project(anchor)[0, :2]) < 0.6 * arrow.radius * camera.scale
        return np.asarray(
            reach * (0 if at_centre or length <= arrow.radius else (1 - arrow.radius / length) / per_speed)
        )

    def _rounded(self, velocity: Array, snapping: bool) -> Array:
        camera = self.stage.camera
        fine = 10 ** math.floor(math.log10(2 / (camera.scale * metres_per_speed(self.lab, camera))))
        step = numbers.round_step(self.lab.scales.speed / 10) if snapping else fine
        if isinstance(self.way, int):
            return np.where(camera.moves_along(self.way), tidy(velocity, step), velocity)
        if len(velocity) == 2:  # a round speed and a round angle, as a book would give them
            speed, angle = np.array(to_angles(velocity)[:2])[:, None]
            return np.array(from_angles(2, tidy(speed, step)[0], tidy(angle, 5 if snapping else 1)[0]))
        return tidy(velocity, step)


def _turned(velocity: Array, change: Array) -> Array:
    """In the direction that a change gives it, at the same speed."""
    way = velocity + change
    return np.asarray(way * (math.hypot(*velocity) / (math.hypot(*way) or 1)))


def _news(sideways: Array, is_faster: bool) -> str:
    if is_faster:
        return _("Aimed at {name}, and faster to get there.")
    return _("Aimed at the edge of {name}.") if sideways.any() else _("Aimed at {name}. To glance, aim at its edge.")


def _draw_target(sphere: int, news: str, sketch: Sketch) -> None:
    if (row := sketch.moment.row(sphere)) is not None:
        sketch.rings(sketch.spheres.positions[row], sketch.spheres.radii[row], sketch.theme.accent, 4, extra=9)
        sketch.hint = news.format(name=sketch.lab.name(sphere))
