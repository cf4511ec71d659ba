"""A point by which something on the stage is dragged, or moved with the arrow keys."""

from collections.abc import Callable
from dataclasses import dataclass

from physics.support import Array


@dataclass(frozen=True, eq=False)
class Grip:
    name: str
    point: Array  # m; three parts
    # To a point. The token is the same throughout one gesture, and it may join what is within the distance (m).
    move: Callable[[Array, object, float], None]
    snaps: bool = False  # to the centre of a sphere that it is dragged over
