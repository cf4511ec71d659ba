"""The pale spheres that show where moving ones will be, at a coming hit or at a miss."""

from dataclasses import dataclass
from typing import Literal

from app.drawing.painter import Point
from app.stage.camera import Camera
from physics.support import Array

Course = Literal["miss", "head-on", "glancing", "wall"]


@dataclass(frozen=True, eq=False)
class Phantom:
    """In 3D, a drag of it steers its sphere."""

    sphere: int
    place: Array
    radius: float
    velocity: Array  # of the sphere, now
    wait: float  # s until the sphere is there
    course: Course
    shown_for: int  # the sphere whose hit or miss it belongs to, which may be the other one

    def disc(self, camera: Camera) -> tuple[Point, float]:
        """Its centre and its radius on the screen."""
        x, y, nearness = camera.project(self.place)[0]
        return (x, y), self.radius * camera.scale * nearness
