"""The pale spheres that show where moving ones will be, at a coming hit or at a miss."""

import math
from dataclasses import dataclass
from typing import Literal

from app.drawing.painter import Point
from app.stage.camera import Camera
from physics.support import Array

Course = Literal["miss", "head-on", "other"]


@dataclass(frozen=True, eq=False)
class Phantom:
    """In 3D, a drag of it steers its sphere."""

    sphere: int
    place: Array
    radius: float
    velocity: Array  # of the sphere, now
    wait: float  # s until the sphere is there
    course: Course


def phantom_at(phantoms: list[Phantom], camera: Camera, at: Point) -> Phantom | None:
    for phantom in phantoms:
        x, y, nearness = camera.project(phantom.place)[0]
        if math.dist((x, y), at) <= phantom.radius * camera.scale * nearness:
            return phantom
    return None
