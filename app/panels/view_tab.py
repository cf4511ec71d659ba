"""The View tab: what the stage shows, and from which frame of reference."""

from functools import partial

from pygame import FRect

from app.drawing.painter import BODY
from app.panels.parts import action_button, heading
from app.stage.captions import frame_name
from app.widgets.buttons import HEIGHT, button, checkbox, dropdown
from app.widgets.ui import Ui
from app.window.actions import ACTIONS
from app.window.shell import Shell
from physics.support.messages import N_, _

_ROW = 30.0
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
    "grid": N_("Grid"),
    "snap": N_("Snap to the grid"),
}


def draw_view_tab(ui: Ui, shell: Shell, column: FRect, y: float) -> float:
    lab, view, half = shell.lab, shell.lab.view, column.width / 2
    spheres = (
        lab.moment.ids[:_MOST_FRAMES].tolist() + lab.selected + [view.frame] * (lab.moment.row(view.frame) is not None)
    )
    frames = {frame: frame_name(lab, frame) for frame in ("lab", "centre", *spheres)}
    label = ui.painter.text(_("Seen from"), (column.x, y + HEIGHT / 2), BODY, bold=True)
    rect = FRect(label.right + 12, y, column.right - label.right - 12, HEIGHT)
    dropdown(ui, "frame", rect, frames, view.frame, partial(setattr, view, "frame"), frame_name(lab, view.frame))

    y = heading(ui, _("On the stage"), column, y + HEIGHT + 6)
    switches = [name for name in _SWITCHES if lab.live or name not in ("preview", "angle", "broadphase", "snap")]
    for index, name in enumerate(switches):
        rect = FRect(column.x + index % 2 * half, y + index // 2 * _ROW, half, _ROW - 2)
        checkbox(ui, f"view.{name}", rect, _(_SWITCHES[name]), getattr(view, name), partial(setattr, view, name))
    y = rect.bottom + 10
    action_button(ui, shell, "fit", FRect(column.x, y, column.width - 108, HEIGHT), "fit", _("Fit the view"), "quiet")
    for place, (name, icon) in enumerate((("zoom_out", "minus"), ("zoom_in", "plus"))):
        action_button(ui, shell, name, FRect(column.right - 102 + 54 * place, y, 48, HEIGHT), icon, style="quiet")
    if lab.live:
        y += HEIGHT + 6
        rect = FRect(column.x, y, column.width, HEIGHT)
        tooltip = _("Move the spheres that have flown out of sight back into view")
        button(
            ui,
            "bring_back",
            rect,
            None if lab.world.box else shell.stage.bring_back,
            _("Bring spheres back"),
            tooltip=tooltip,
        )

    y = heading(ui, _("For the room"), column, y + HEIGHT + 6)
    checkbox(
        ui,
        "sound",
        FRect(column.x, y, column.width, _ROW - 2),
        _("Click on impact"),
        shell.settings.sound,
        partial(setattr, shell.settings, "sound"),
    )
    y += _ROW + 4
    action_button(ui, shell, "smaller", FRect(column.x, y, 48, HEIGHT), label="A−", style="quiet")
    action_button(ui, shell, "larger", FRect(column.x + 54, y, 48, HEIGHT), label="A+", style="quiet")
    present = FRect(column.x + 108, y, column.width - 108, HEIGHT)
    button(ui, "view.present", present, ACTIONS["present"].bound(shell), _("Presentation mode"), "present")
    return y + HEIGHT + 8
