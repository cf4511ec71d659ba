"""What the app needs to know about a kind of part."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np

from app.stage.shapes import Shape
from app.stage.sketch import Sketch
from app.state.lab import Lab
from physics import edits
from physics.observables import Moment
from physics.parts import Part
from physics.support import Array

Kind = TypeVar("Kind", bound=Part)
Reshape = Callable[[Array], Part]  # from where a grip is dragged to
GripPoint = tuple[Array, Reshape]


@dataclass(frozen=True)
class Addition:
    """An entry of the Add menu."""

    name: str
    label: str  # before translation
    add: Callable[[Lab, Array], None]  # it is given the lowest and the highest corner of what is in view
    is_possible: Callable[[Lab], bool] = lambda lab: True


class PartView(Generic[Kind]):
    """Points are in metres, and have three parts. `room` is the two corners of the box, or of what is in view."""

    kind: type[Kind]
    additions: tuple[Addition, ...]
    lies_on_top = False  # of the spheres, for the eye and the pointer. The window then draws it by `draw_on_top`
    highlight_width = 5.0

    def shapes(self, part: Kind, moment: Moment, room: Array) -> list[Shape]:
        """What the window and the students' page draw."""
        raise NotImplementedError

    def outline(self, part: Kind, moment: Moment, room: Array) -> Array:
        """A loop of points, by which it is picked and highlighted. Of a line, its two ends."""
        raise NotImplementedError

    def thickness(self, part: Kind) -> float:
        """How far it reaches beyond its outline."""
        return 0.0

    def grips(self, part: Kind, moment: Moment, room: Array) -> list[GripPoint]:
        return [moving_whole(part, self.outline(part, moment, room)[0])]

    def snapped(self, old: Kind, new: Kind, moment: Moment, number: int, reach: float) -> Kind:
        """While a grip changes the part of this number: joined to what is within a reach (m) of it."""
        return new

    def set_typed(self, lab: Lab, number: int, part: Kind) -> None:
        """After one of its values was typed in the panel."""
        lab.edit(edits.SetPart(number, part, carry=True))

    def first_value(self, lab: Lab, part: Kind, name: str) -> Any:
        """For an optional field that is switched on in the panel."""
        raise NotImplementedError

    def draw_on_top(self, sketch: Sketch) -> None:
        """All the parts of its kind."""
        raise NotImplementedError

    def highlight(self, sketch: Sketch, part: Kind, color: int) -> None:
        corners = self.outline(part, sketch.moment, sketch.room)
        sketch.lines(corners, np.roll(corners, 1, axis=0), color, 2.5 if sketch.camera.is_3d else self.highlight_width)

    def draw_selected(self, sketch: Sketch, part: Kind) -> None:
        self.highlight(sketch, part, sketch.theme.accent)


def moving_whole(part: Part, start: Array) -> GripPoint:
    return start, lambda point: part.shifted(point - start)
