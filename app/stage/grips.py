"""A point by which something on the stage is dragged, or moved with the arrow keys."""

from collections.abc import Callable
from dataclasses import dataclass

from physics.support import Array


@dataclass(frozen=True, eq=False)
class Grip:
    name: str
    point: Array  # m; three parts
    move: Callable[[Array, object], None]  # to a point; the token is the same throughout one gesture
    snaps: bool = False  # to the centre of a sphere that it is dragged over
