"""Dragging a sphere while paused, so that it can be laid on a surface."""

import numpy as np

from app.state.commands import furnishing
from app.state.lab import Lab
from physics import String, edits
from physics.parts import of_kind
from physics.scenes import Surfaces
from physics.support import Array


class Laying:
    """One drag of one sphere. It is at rest while it lies on something, and has its own velocity when lifted off."""

    def __init__(self, lab: Lab, sphere: int, gesture: object) -> None:
        world, row = lab.world, lab.world.index_of(sphere)
        self.lab, self.sphere, self.gesture = lab, sphere, gesture
        self.velocity, self.radius = world.velocities[row].copy(), float(world.radii[row])
        self.surfaces = Surfaces(world.parts.values(), world.box, world.gravity)
        # A velocity that was set up on a flat surface still suits any other place on that.
        is_set_up = world.time == world.start_time
        self.first_support = self.surfaces.support(world.positions[row], self.radius) if is_set_up else None

    def move(self, target: Array, reach: float) -> None:
        """A surface within `reach` (m) draws it on."""
        world, sphere = self.lab.world, self.sphere
        row = world.index_of(sphere)
        hangs = any(string.sphere == sphere for string in of_kind(String, world.parts.values()))
        if hangs or len(world.spheres.body_of(row)) > 1:
            furnishing.swing(self.lab, sphere, target, self.gesture)
            return
        room = world.room(without=sphere)
        place = room.slide(world.positions[row], self.surfaces.laid(target, self.radius, reach), self.radius)
        place = self.surfaces.laid(place, self.radius, reach, room)  # another sphere may have turned it aside
        changes = list[edits.Edit]([edits.SetPosition(sphere, place.tolist())])
        if ((velocity := self._velocity_at(place)) != world.velocities[row]).any():
            changes.append(edits.SetVelocity(sphere, velocity.tolist()))
        self.lab.edit(*changes, gesture=self.gesture)

    def _velocity_at(self, place: Array) -> Array:
        support = self.surfaces.support(place, self.radius)
        if support is None or (self.first_support is not None and np.allclose(support, self.first_support)):
            return self.velocity
        return np.zeros(len(place))
