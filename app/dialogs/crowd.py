"""Asking how many spheres to add, and how large."""

from app.dialogs.basics import answers, plate
from app.shell import Shell
from app.state.commands import operations
from app.state.documents.document import MOST_SPHERES_SHOWN
from app.text import numbers
from app.widgets.inputs import FIELD_HEIGHT, number_field, text_field
from app.widgets.rows import FILL, Rows, across
from app.widgets.ui import Ui
from physics.support import _, validation


def draw_crowd_dialog(shell: Shell, ui: Ui) -> None:
    crowd, lab = shell.crowd, shell.lab
    key = (lab.framing.scene, lab.world.box, len(lab.world), crowd.count, crowd.radius)
    radius = shell.cached("crowd", key, lambda: crowd.radius_in(lab))

    def set_count(text: str) -> None:
        crowd.count = numbers.parse_whole(text, 1, MOST_SPHERES_SHOWN)

    def set_radius(value: float) -> None:
        crowd.radius = validation.positive(value, "radius")

    def add() -> None:
        operations.add_crowd(lab, crowd)
        shell.close_dialog()

    room = plate(ui, _("Add a crowd"), 380, 204, shell.close_dialog)
    rows = Rows(room, room.y, gap=8)
    (count_label, count), (radius_label, size) = (across(rows.take(FIELD_HEIGHT), FILL, 130) for _row in range(2))
    ui.painter.text(_("How many"), count_label.midleft)
    text_field(ui, "crowd.count", count, str(crowd.count), set_count, str(crowd.count))
    ui.painter.text(_("Radius"), radius_label.midleft)
    number_field(ui, "crowd.radius", size, radius, set_radius, "length")
    answers(ui, room, [("ok", _("Add"), add), ("cancel", _("Cancel"), shell.close_dialog)])
