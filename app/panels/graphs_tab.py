"""The Graphs tab: choosing a graph."""

from functools import partial

from pygame import FRect

from app.panels.graphs import against_time, gas, snapshots, sweep, trials
from app.panels.lab_widgets import note
from app.shell import Shell
from app.state.lab import Lab
from app.widgets.buttons import HEIGHT, dropdown
from app.widgets.ui import Ui
from physics.support import N_, _

_LEAST_HEIGHT = 230.0
_GRAPHS = {
    "momentum": (N_("Momenta, tip to tail"), snapshots.draw_momentum_diagram),
    "energy": (N_("Energy bars"), snapshots.draw_energy_bars),
    "position": (N_("Position against time"), against_time.draw_graph),
    "velocity": (N_("Velocity against time"), against_time.draw_graph),
    "momenta": (N_("Momentum against time"), against_time.draw_graph),
    "kinetic": (N_("Kinetic energy against time"), against_time.draw_graph),
    "speeds": (N_("Speeds and Maxwell’s curve"), snapshots.draw_speeds),
    "pressure": (N_("Pressure, volume and temperature"), gas.draw_pressure),
    "sides": (N_("Spheres right of the middle"), gas.draw_sides),
    "trials": (N_("Table of trials"), trials.draw_trials),
    "sweep": (N_("Sweep: simulation and theory"), sweep.draw_sweep),
}


def graph_choices(lab: Lab) -> dict[str, str]:
    return {name: _(label) for name, (label, _draw) in _GRAPHS.items() if lab.editable or name != "sweep"}


def draw_graphs_tab(ui: Ui, shell: Shell, column: FRect, y: float) -> float:
    lab, view = shell.lab, shell.lab.view
    choices, bare = graph_choices(lab), shell.presenting or ui.exporting
    chosen = view.graph if view.graph in choices else "momentum"
    if not bare:
        dropdown(
            ui, "graph", FRect(column.x, y, column.width, HEIGHT), choices, chosen, partial(setattr, view, "graph")
        )
        y += HEIGHT + 10
    if lab.guessing and chosen in ("trials", "sweep"):
        return note(ui, _("Hidden until the reveal."), column, y)
    if not len(lab.moment.ids) and chosen != "trials":
        return note(ui, _("There are no spheres. Double-click the stage to add one."), column, y)
    rect = FRect(column.x, y, column.width, max(column.height - 20 - (HEIGHT + 10) * (not bare), _LEAST_HEIGHT))
    return _GRAPHS[chosen][1](ui, shell, rect)
