"""The Export menu."""

from functools import partial

from app.dialogs import exporting, slides
from app.dialogs.pages import ask_for_page
from app.dialogs.worksheet import ask_for_worksheets
from app.panels.actions import ACTIONS, Action, key_name, needing
from app.panels.slide import draw_slide
from app.shell import Shell
from app.state.sources.source import Ability
from app.widgets.buttons import Item
from physics.support import N_, _

_is_live = needing(Ability.ENGINE)
_EXPORTS = {  # each with the hint beside its label
    "scene": (ACTIONS["save_as"], ""),
    "worksheets": (Action(N_("Worksheets for a class…"), ask_for_worksheets, enabled=_is_live, runs_ahead=True), ""),
    "page": (Action(N_("Page for students…"), ask_for_page, enabled=_is_live, runs_ahead=True), "HTML"),
    "png": (Action(N_("Picture for slides…"), partial(slides.export_slide, draw=draw_slide)), "PNG"),
    "gif": (Action(N_("Animation…"), partial(exporting.clip, suffix=".gif")), "GIF"),
    "mp4": (Action(N_("Video…"), partial(exporting.clip, suffix=".mp4")), "MP4"),
    "collisions": (Action(N_("Collisions…"), partial(exporting.run_table, kind="collisions"), enabled=_is_live), "CSV"),
    "trajectory": (
        Action(N_("Trajectories…"), partial(exporting.run_table, kind="trajectory"), enabled=_is_live),
        "CSV",
    ),
    "trials": (Action(N_("Trials…"), exporting.trials, enabled=lambda shell: shell.lab.experiments.trials), "CSV"),
}


def export_items(shell: Shell) -> list[Item]:
    items = [
        Item(f"export.{name}", _(action.label), action.bound(shell), hint=hint or "".join(map(key_name, action.keys)))
        for name, (action, hint) in _EXPORTS.items()
    ]
    if shell.lab.experiments.measured_hits:
        items.append(Item("export.measured", _("Measured hits…"), partial(exporting.measured_hits, shell), hint="CSV"))
    return items
