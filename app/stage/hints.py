"""In 3D, one line in the foot that says what can be dragged. A finger cannot hover, so it also offers the next step."""

from typing import Literal

from app.stage.handles import can_drag_shadows
from app.stage.sketch import Sketch
from physics.support import _

Pointed = Literal["sphere", "arrow", "phantom", "handle", "arrow’s handle"]  # a sphere's shadow counts as the sphere


class Hints:
    """An overlay. It comes after the preview, whose pale spheres it speaks of."""

    def __init__(self) -> None:
        self.pointed: Pointed = "sphere"  # which part of the sphere under the pointer
        self.knows_depth = False  # a sphere has been moved along the floor or along z

    def __call__(self, sketch: Sketch) -> None:
        lab = sketch.lab
        if sketch.interactive and lab.editable and not (sketch.hint or lab.player.at_picked or lab.guessing):
            sketch.hint = self._hint(sketch)

    def _hint(self, sketch: Sketch) -> str:
        part = self.pointed if sketch.pointed else None
        if sketch.lab.player.playing or not (part or sketch.lab.selection.spheres):
            return ""
        if part in (None, "sphere") and not self.knows_depth and can_drag_shadows(sketch.camera, sketch.room):
            return _("Drag its shadow along the floor.")
        if part == "handle":
            return _("This moves it along one axis.")
        if part == "arrow’s handle":
            return _("This sets its velocity along one axis.")
        own = [sketch.pointed] if part == "phantom" else [sketch.pointed, *sketch.lab.selection.spheres]
        courses = {each.course for each in sketch.phantoms if each.sphere in own or each.course == "miss"}
        if part == "phantom" and "miss" in courses:
            return _("To aim, drag it onto a sphere.")
        if part == "arrow" or courses & {"miss", "wall"}:
            return _("To aim, drag the arrow onto a sphere.") if len(sketch.spheres) > 1 else ""
        courses = courses or {each.course for each in sketch.phantoms}  # a resting target has none of its own
        if "head-on" in courses:
            return _("To make it glance, drag the pale sphere.")
        return _("Drag a pale sphere to steer the hit.") if "glancing" in courses else ""
