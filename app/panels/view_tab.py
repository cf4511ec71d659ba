"""The View tab: what the stage shows, and from which frame of reference."""

from functools import partial

from pygame import FRect

from app.drawing.painter import BODY
from app.panels.actions import ACTIONS
from app.panels.lab_widgets import action_button
from app.shell import Shell
from app.stage.captions import frame_name
from app.state.sources.source import Ability
from app.widgets.buttons import HEIGHT, button, checkbox, dropdown
from app.widgets.labels import heading
from app.widgets.rows import FILL, Rows, across
from app.widgets.ui import Ui
from physics.support import N_, _

_ROW = 28.0
_NEEDS = dict.fromkeys(("preview", "angle", "broadphase", "snap"), Ability.ENGINE)
_MOST_FRAMES = 8
_SWITCHES = {
    "velocity_arrows": N_("Velocity arrows"),
    "momentum_arrows": N_("Momentum arrows"),
    "impulses": N_("Impulse arrows"),
    "labels": N_("Values"),
    "trails": N_("Trails"),
    "centre_of_mass": N_("Centre of mass"),
    "preview": N_("Coming paths"),
    "marks": N_("Marks of hits"),
    "angle": N_("Parting angle"),
    "counter": N_("Hit counter"),
    "speed_colors": N_("Colour by speed"),
    "broadphase": N_("Engine’s cells"),
    "table": N_("Before and after"),
    "heights": N_("Heights and peaks"),
    "skids": N_("Lengths of skids"),
    "ruler": N_("Ruler"),
    "protractor": N_("Protractor"),
    "grid": N_("Grid"),
    "snap": N_("Snap to the grid"),
}


def draw_view_tab(ui: Ui, shell: Shell, column: FRect, y: float) -> float:
    lab, view = shell.lab, shell.lab.view
    spheres = lab.moment.ids[:_MOST_FRAMES].tolist() + lab.selection.spheres
    if lab.moment.row(view.frame) is not None:
        spheres.append(view.frame)
    frames = {frame: frame_name(lab, frame) for frame in ("lab", "centre", *spheres)}
    rows = Rows(column, y, gap=6)
    label, chooser = across(rows.take(HEIGHT), ui.painter.width(_("Seen from"), BODY, True), FILL, gap=12)
    ui.painter.text(_("Seen from"), label.midleft, BODY, bold=True)
    dropdown(ui, "frame", chooser, frames, view.frame, partial(setattr, view, "frame"), frame_name(lab, view.frame))

    grid = Rows(column, heading(ui, _("On the stage"), column, rows.y), gap=2)
    switches = [name for name in _SWITCHES if lab.source.offers(_NEEDS.get(name, Ability.NONE))]
    idle = {"heights": not lab.moment.gravity.any(), "protractor": lab.moment.dimensions == 1}
    idle["skids"] = lab.moment.slipping is None
    switches = [name for name in switches if not idle.get(name)]
    for pair in (switches[start : start + 2] for start in range(0, len(switches), 2)):
        for name, cell in zip(pair, across(grid.take(_ROW), FILL, FILL, gap=0), strict=False):
            checked = shell.stage.shows_table if name == "table" else getattr(view, name)
            checkbox(ui, f"view.{name}", cell, _(_SWITCHES[name]), checked, partial(setattr, view, name))
    rows.y = grid.y + 8
    fit, farther, nearer = across(rows.take(HEIGHT), FILL, 48, 48, gap=6)
    action_button(ui, shell, "fit", fit, "fit", _("Fit the view"), "quiet")
    action_button(ui, shell, "zoom_out", farther, "minus", style="quiet")
    action_button(ui, shell, "zoom_in", nearer, "plus", style="quiet")
    if run := ACTIONS["bring_back"].bound(shell):
        tooltip = _("Move the spheres that have flown out of sight back into view")
        button(ui, "bring_back", rows.take(HEIGHT), run, _("Bring spheres back"), tooltip=tooltip)

    rows.y, settings = heading(ui, _("For the room"), column, rows.y), shell.preferences
    checkbox(ui, "sound", rows.take(_ROW), _("Click on impact"), settings.sound, partial(setattr, settings, "sound"))
    smaller, larger, present = across(rows.take(HEIGHT), 48, 48, FILL, gap=6)
    action_button(ui, shell, "smaller", smaller, label="A−", style="quiet")
    action_button(ui, shell, "larger", larger, label="A+", style="quiet")
    button(ui, "view.present", present, ACTIONS["present"].bound(shell), _("Presentation mode"), "present")
    return rows.y + 2
