"""What lies under a place on the stage."""

import math

import numpy as np

from app.drawing.painter import Point
from app.stage import handles, reshaping
from app.stage.arrow_tips import ArrowTip, arrow_tips
from app.stage.hints import Pointed
from app.stage.lodging import as_drawn
from app.stage.phantoms import Phantom
from app.stage.stage import Stage

GRAB = 13.0  # layout units around a handle or a mark, and the least radius of a sphere to the pointer
_SHAFT = 7.0  # the same beside an arrow's shaft
_CROWD = 2000  # spheres, among which the pointer is nearly always on one
_FINGER = [(reach * math.cos(turn), reach * math.sin(turn)) for reach in (6, 12) for turn in np.arange(8) * math.pi / 4]


class Picker:
    def __init__(self, stage: Stage) -> None:
        self.stage, self.lab = stage, stage.lab
        self.is_finger = False

    def sphere_at(self, at: Point) -> int | None:
        camera, spheres = self.stage.camera, as_drawn(self.lab.moment)
        seen = camera.project(spheres.positions)
        beyond = np.hypot(seen[:, 0] - at[0], seen[:, 1] - at[1]) - spheres.radii * camera.scale * seen[:, 2]
        if len(under := np.flatnonzero(beyond <= 0)):
            foremost = np.lexsort((spheres.radii[under], -seen[under, 2]))[0]  # a bullet lies over its block
            return int(self.lab.moment.ids[under[foremost]])
        near = np.flatnonzero(beyond <= (GRAB / 2 if len(spheres) < _CROWD else 1))
        return int(self.lab.moment.ids[near[beyond[near].argmin()]]) if len(near) else None

    def tip_at(self, at: Point) -> ArrowTip | None:
        camera = self.stage.camera
        found = [(math.dist(camera.project(h.tip)[0, :2], at), h) for h in arrow_tips(self.lab, camera)]
        near = (each for each in found if each[0] <= GRAB and not self._gives_way(each[1], at))
        return min(near, key=lambda each: each[0], default=(0, None))[1]

    def _gives_way(self, arrow: ArrowTip, at: Point) -> bool:
        """In 3D, the unseen tip of a resting sphere gives way to what is seen there. A finger never takes it."""
        is_seen = arrow.velocity.any() or arrow.is_guess or arrow.sphere in self.lab.selection.spheres
        if is_seen or not self.stage.camera.is_3d:
            return False
        return self.is_finger or bool(self.phantom_at(at) or self.sphere_at(at))

    def shaft_at(self, at: Point) -> ArrowTip | None:
        camera = self.stage.camera
        for arrow in (each for each in arrow_tips(self.lab, camera) if each.velocity.any()):
            if reshaping.distance_to_segment(at, *camera.project([arrow.anchor, arrow.tip])[:, :2]) <= _SHAFT:
                return arrow
        return None

    def handle_at(self, at: Point) -> handles.AxisHandle | None:
        every = handles.axis_handles(self.lab, self.stage.camera, self.stage.phantoms)
        near = (each for each in every if math.dist(each.knob, at) <= GRAB)
        return min(near, key=lambda each: math.dist(each.knob, at), default=None)

    def shadow_at(self, at: Point) -> int | None:
        return handles.shadow_at(self.lab, self.stage.camera, self.stage.room, at)

    def phantom_at(self, at: Point) -> Phantom | None:
        """Unless a sphere is there too, and is nearer to the pointer."""
        camera, found = self.stage.camera, []
        for phantom in self.stage.phantoms:
            centre, radius = phantom.disc(camera)
            if (distance := math.dist(centre, at)) <= max(radius, GRAB):
                found.append((distance, phantom))
        if found and (row := self.lab.moment.row(self.sphere_at(at))) is not None:
            rival = math.dist(camera.project(self.lab.moment.spheres.positions[row])[0, :2], at)
            found = [each for each in found if each[0] < rival]
        return min(found, key=lambda each: each[0], default=(0, None))[1]

    def mark_at(self, at: Point) -> int | None:
        return next((serial for serial, place in self.stage.marks[::-1] if math.dist(place, at) <= 9), None)

    def part_at(self, at: Point) -> int | None:
        stage = self.stage
        return reshaping.part_at(self.lab, stage.camera, stage.room, at, GRAB - 3) if self.lab.editable else None

    def owner_at(self, at: Point) -> tuple[int, Pointed] | None:
        """The sphere that a thing there belongs to, and what kind of thing it is."""
        if handle := self.handle_at(at):
            return handle.sphere, "arrow’s handle" if handle.arrow else "handle"
        if arrow := self.tip_at(at):
            return arrow.sphere, "arrow"
        if phantom := self.phantom_at(at):
            return phantom.shown_for, "phantom"
        if len(self.lab.moment.ids) < _CROWD and (sphere := self.sphere_at(at)):
            return sphere, "sphere"
        if arrow := self.shaft_at(at):
            return arrow.sphere, "arrow"
        return (sphere, "sphere") if (sphere := self.shadow_at(at)) else None

    def is_over_something(self, at: Point) -> bool:
        return self.owner_at(at) is not None or self.mark_at(at) is not None

    def meant_by_finger(self, at: Point) -> Point:
        """A finger is wide, and hides what it touches. So it takes the nearest thing that it only just missed."""
        if self.part_at(at) is not None:
            return at
        places = ((at[0] + right, at[1] + down) for right, down in [(0, 0), *_FINGER])
        return next((place for place in places if self.is_over_something(place)), at)
