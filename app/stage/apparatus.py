"""Drawing the apparatus on the stage. Each kind's view says how it looks."""

from app.stage.part_views import VIEWS, view_of
from app.stage.shapes import Shape, draw_shapes
from app.stage.sketch import Sketch
from physics.parts import Part, of_kind


def draw_fixed_parts(sketch: Sketch) -> None:
    """In 3D, where their balls are drawn with the spheres, this comes after them."""
    moment, shapes = sketch.moment, list[Shape]()
    if not moment.parts:
        return
    room = sketch.room
    for view in VIEWS:
        if not view.lies_on_top:
            for part in of_kind(view.kind, moment.parts.values()):
                shapes += view.shapes(part, moment, room)
    draw_shapes(sketch, shapes)


def draw_parts_on_top(sketch: Sketch) -> None:
    for view in VIEWS:
        if view.lies_on_top:
            view.draw_on_top(sketch)


def highlight(sketch: Sketch, part: Part, color: int) -> None:
    view_of(part).highlight(sketch, part, color)


def draw_selected_part(sketch: Sketch) -> None:
    part = sketch.moment.parts.get(sketch.lab.selection.part or 0)
    if part and sketch.interactive:
        view_of(part).draw_selected(sketch, part)
