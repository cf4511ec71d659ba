"""The bar along the top: the scene, its dimensions, files and preferences."""

from functools import partial

from pygame import FRect

from app.dialogs import exporting
from app.drawing.painter import BODY
from app.panels.parts import action_button
from app.state import operations
from app.text import language
from app.widgets.buttons import HEIGHT, Item, button_width, dropdown, menu_button, segments
from app.widgets.ui import Ui
from app.window.actions import ACTIONS, key_name
from app.window.shell import Shell
from physics.support.messages import _

_GAP = 4.0
_LEAST_TITLE = 210.0


def _exports(shell: Shell) -> list[Item]:
    live, save_as = shell.lab.live, ACTIONS["save_as"]
    return [
        Item("export.scene", _(save_as.label), save_as.bound(shell), hint=key_name(save_as.keys[0])),
        Item("export.png", _("Picture…"), partial(exporting.picture, shell), hint="PNG"),
        Item("export.gif", _("Animation…"), partial(exporting.clip, shell, ".gif"), hint="GIF"),
        Item("export.mp4", _("Video…"), partial(exporting.clip, shell, ".mp4"), hint="MP4"),
        Item(
            "export.collisions",
            _("Collisions…"),
            partial(exporting.run_table, shell, "collisions") if live else None,
            hint="CSV",
        ),
        Item(
            "export.trajectory",
            _("Trajectories…"),
            partial(exporting.run_table, shell, "trajectory") if live else None,
            hint="CSV",
        ),
        Item(
            "export.trials",
            _("Trials…"),
            partial(exporting.trials, shell) if shell.lab.experiments.trials else None,
            hint="CSV",
        ),
    ]


def _set_dimensions(shell: Shell, dimensions: int) -> None:
    if shell.lab.source.time > 0 and dimensions != shell.lab.moment.dimensions:
        shell.tell(_("The run starts again in the new dimensions."))
    operations.set_dimensions(shell.lab, dimensions)


def draw_top_bar(ui: Ui, shell: Shell, bar: FRect) -> None:
    painter, lab, y = ui.painter, shell.lab, bar.centery - HEIGHT / 2
    painter.box(bar, painter.theme.surface)
    painter.rule(bar.x, bar.bottom - 1, bar.width)
    files = {"open": ("folder", _("Open")), "save": ("save", _("Save")), "export": ("export", _("Export"))}
    add_width, predict_width = button_width(ui, _("Sphere"), "plus"), button_width(ui, _("Predict"))
    fixed = 140 + add_width + predict_width + 6 * (HEIGHT + _GAP) + 62 + 64
    worded = bar.width - fixed - sum(button_width(ui, label, icon) for icon, label in files.values()) >= _LEAST_TITLE
    widths = [button_width(ui, label * worded, icon) for icon, label in files.values()]

    title = lab.document.title + " •" * lab.unsaved
    rect = FRect(bar.x + 10, y, min(bar.width - fixed - sum(widths) - 3 * _GAP, 290), HEIGHT)
    action_button(ui, shell, "gallery", rect, style="quiet")
    painter.text(title, (rect.x + 12, rect.centery), BODY + 1, bold=True, room=rect.width - 40)
    painter.icon("down", (rect.right - 17, rect.centery), painter.theme.muted)

    def after(width: float, gap: float = _GAP) -> FRect:
        nonlocal rect
        rect = FRect(rect.right + gap, y, width, HEIGHT)
        return rect

    if lab.live:
        choices = {1: _("1D"), 2: _("2D"), 3: _("3D")}
        segments(ui, "dimensions", after(132, 10), choices, lab.moment.dimensions, partial(_set_dimensions, shell))
        action_button(ui, shell, "add", after(add_width, 8), "plus", _("Sphere"))
        action_button(
            ui, shell, "predict", after(predict_width), label=_("Predict"), style="on" if lab.view.predict else "flat"
        )
    for name in ("undo", "redo"):
        action_button(ui, shell, name, after(HEIGHT), name)

    rect = FRect(bar.right - 8 - sum(widths) - 62 - 4 * HEIGHT - 9 * _GAP, y, 0, 0)
    for (name, (icon, label)), width in zip(files.items(), widths, strict=True):
        if name == "export":
            menu_button(ui, name, after(width), label * worded, partial(_exports, shell), icon, "flat", label)
        else:
            action_button(ui, shell, name, after(width), icon, label * worded)
    languages = {code: language.own_name(code) if ui.menu == "language" else code for code in language.available()}
    choose = partial(setattr, shell.settings, "language")
    dropdown(
        ui,
        "language",
        after(62, 2 * _GAP),
        languages,
        language.current(),
        choose,
        language.current().upper(),
        _("Language"),
    )
    for name in ("theme", "present", "panel", "help"):
        action_button(ui, shell, name, after(HEIGHT), name)
