"""Below the bodies: making two of them meet, and the walls, gravity and sticking."""

from functools import partial

from app.drawing.painter import BODY, SMALL
from app.panels.fields import vector_fields
from app.panels.friction_rows import draw_friction_rows
from app.shell import Shell
from app.state.commands import operations, problems, ramps
from app.widgets.buttons import button, button_width, checkbox, fold
from app.widgets.inputs import FIELD_HEIGHT, NO_VALUE, Scale, number_field, slider
from app.widgets.labels import label
from app.widgets.rows import FILL, Rows, across
from app.widgets.ui import Ui
from physics import edits
from physics.support import _

_SWITCH = 126.0  # its width


def _offset_tooltip(axis: int) -> str:
    if axis == 0:
        return _(
            "How far the second sphere lies to one side of the first one’s path. For a path along x, it is along y."
        )
    return _("The same in the other direction across that path. For a path along x, it is along z.")


def draw_meeting_row(ui: Ui, shell: Shell, rows: Rows) -> None:
    lab, title = shell.lab, _("Make them meet")
    count = lab.moment.dimensions - 1
    key = (lab.source, lab.revision, *problems.pair_of(lab))
    offset = shell.cached("offset", key, partial(problems.offset_between, lab))
    action, caption, fields = across(
        rows.take(FIELD_HEIGHT + 2), button_width(ui, title), FILL, (0, 96, 152)[count], gap=6
    )
    tooltip = _("Place the two so that their velocities bring them together")
    button(ui, "meet", action, partial(problems.make_them_meet, lab), title, tooltip=tooltip)
    if count:
        ui.painter.text(_("offset"), caption.midright, SMALL + 0.5, ui.painter.theme.muted, "right", room=caption.width)
    for axis, cell in enumerate(across(fields.inflate(0, -2), *[FILL] * count) if count else []):

        def change(value: float, axis: int = axis) -> None:
            problems.make_them_meet(lab, {axis: value})

        value, shown = (0.0, NO_VALUE) if offset is None else (offset[axis], "")
        field = number_field(ui, f"offset.{axis + 1}", cell, value, change, "length", shown=shown)
        field.tooltip = _offset_tooltip(axis)
    rows.y += 10


def draw_world_rows(ui: Ui, shell: Shell, rows: Rows) -> None:
    lab, world = shell.lab, shell.lab.world

    def set_walls(wanted: bool) -> None:
        if wanted:
            operations.add_walls(lab, shell.stage.seen())
        else:
            lab.edit(edits.SetBox(None))

    def set_wall_e(value: float, gesture: object = None) -> None:
        lab.edit(edits.SetWallRestitution(value), gesture=gesture)

    ui.painter.rule(rows.column.x, rows.y - 4, rows.column.width)
    rows.y += 4
    row, title = rows.take(FIELD_HEIGHT), _("World")
    if not fold(ui, "world", row, title, shell.unfolded, bold=True):
        summary = across(row, ui.painter.width(title, BODY, True) + 22, FILL)[1]
        label(ui, _("walls · gravity · friction · sticking"), summary)
        return
    switch, fields = across(rows.take(FIELD_HEIGHT), _SWITCH, FILL)
    checkbox(ui, "walls", switch, _("Walls"), world.box is not None, set_walls)
    if world.box:
        vector_fields(ui, "box", fields, world.box, lambda size: ramps.set_box(lab, size), "length")
        caption, track, field = across(rows.take(FIELD_HEIGHT, indent=26), _SWITCH - 30, FILL, 66)
        label(ui, _("e of the walls"), caption.inflate(4, 0).move(2, 0))
        slider(ui, "wall_e.slider", track, world.wall_restitution, Scale(0, 1), set_wall_e)
        number_field(ui, "wall_e", field, world.wall_restitution, set_wall_e)
    switch, fields = across(rows.take(FIELD_HEIGHT), _SWITCH, FILL)
    checkbox(ui, "gravity", switch, _("Gravity"), world.gravity is not None, partial(operations.set_gravity, lab))
    if world.gravity:
        vector_fields(ui, "gravity", fields, world.gravity, lambda g: lab.edit(edits.SetGravity(g)), "acceleration")
    draw_friction_rows(ui, shell, rows)
    sticks = _("Spheres stick together")
    checkbox(ui, "stick", rows.take(FIELD_HEIGHT), sticks, world.stick, lambda on: lab.edit(edits.SetStick(on)))
    follows = partial(setattr, lab.view, "radius_follows_mass")
    checkbox(
        ui,
        "radius_follows_mass",
        rows.take(FIELD_HEIGHT),
        _("Radius follows mass"),
        lab.view.radius_follows_mass,
        follows,
    )
    rows.y += 6
