"""Position, velocity, momentum and kinetic energy against time. The cursor is the timeline's."""

import numpy as np
from pygame import FRect

from app.drawing.painter import SMALL
from app.panels.parts import badge, note
from app.stage.sketch import color_of
from app.state.trace import Excerpt
from app.text import words
from app.widgets.control import Control, Pointer
from app.widgets.plot import Plot, round_range
from app.widgets.ui import Ui
from app.window.shell import Shell
from physics.observables import Series
from physics.support.arrays import Array
from physics.support.messages import _

_LEAST_SPAN, _MOST_SPAN = 4.0, 20.0  # time units
_MOST_LINES = 8
_LEAST_HEIGHT = 118.0


def _values(graph: str, series: Series) -> Array:
    if graph == "kinetic":
        return series.energies[:, None]
    return series.momenta if graph == "momenta" else series.positions if graph == "position" else series.velocities


def _overall(shell: Shell, excerpt: Excerpt) -> tuple[str, Array] | None:
    """The line for all spheres together."""
    graph = shell.lab.view.graph
    if graph in ("kinetic", "momenta"):
        return _("total"), excerpt.kinetic[:, None] if graph == "kinetic" else excerpt.centre.momenta
    wanted = shell.lab.view.centre_of_mass or not excerpt.spheres
    return (_("centre of mass"), _values(graph, excerpt.centre)) if wanted else None


def draw_graph(ui: Ui, shell: Shell, rect: FRect) -> float:
    lab, painter, graph = shell.lab, ui.painter, shell.lab.view.graph
    now, unit, scales = lab.source.time, lab.player.time_unit, lab.scales
    end = max(min(lab.source.latest, now + _MOST_SPAN * unit / 2), lab.source.earliest + _LEAST_SPAN * unit)
    start = max(lab.source.earliest, end - _MOST_SPAN * unit)
    spheres = list(dict.fromkeys(lab.selection.spheres + lab.selection.followed))[:_MOST_LINES]
    excerpt = lab.player.trace.excerpt(start, end, spheres, lab.view.frame, lab.moment.dimensions)
    lines = {sphere: _values(graph, series) for sphere, series in excerpt.spheres.items()}
    overall = _overall(shell, excerpt)
    title, quantity, scale = {
        "position": (_("Position"), "length", scales.length),
        "velocity": (_("Velocity"), "speed", scales.speed),
        "momenta": (_("Momentum"), "momentum", scales.momentum),
        "kinetic": (_("Kinetic energy"), "energy", scales.energy),
    }[graph]
    axes = 1 if graph == "kinetic" else lab.moment.dimensions
    height = max((rect.height - 18) / axes, _LEAST_HEIGHT)
    for axis in range(axes):
        last = axis == axes - 1
        everything = [values[:, axis] for values in (*lines.values(), *(overall or ())[1:])]
        y_range = round_range(np.concatenate([*everything, [0]]), scale / 2)
        name = words.heading(title if axes == 1 else f"{title} {'xyz'[axis]}", quantity)
        area = FRect(rect.x, rect.y + axis * height, rect.width - 10, height + 18 * last)
        plot = Plot(
            painter,
            area,
            (start, max(end, np.nextafter(start, np.inf))),
            y_range,
            words.heading(_("Time"), "time") * last,
            name,
        )
        if overall:
            plot.line(excerpt.times, overall[1][:, axis], painter.theme.ink, 3.4)
        for sphere, values in lines.items():
            plot.line(excerpt.times, values[:, axis], painter.theme.legible(color_of(lab, sphere)))
        plot.cursor(now)
        _name_lines(ui, shell, plot, excerpt.times, {sphere: values[:, axis] for sphere, values in lines.items()})

        def scrub(pointer: Pointer, plot: Plot = plot) -> None:
            lab.player.go_to(plot.x_at(pointer.at[0]))

        ui.add(Control(f"plot.{axis}", plot.area, press=scrub, drag=scrub))
    if overall:
        label = painter.text(overall[0], (rect.x + 26, area.bottom - 10), SMALL)
        painter.box(FRect(rect.x, label.centery - 1.7, 20, 3.4), painter.theme.ink)
    if graph == "kinetic" and lab.player.has_turned:
        text = _("Each line is a centre’s own motion. The total also has the spheres’ spin about their centres.")
        return note(ui, text, rect, area.bottom + 4)
    return area.bottom if lines else note(ui, _("Select a sphere to follow it too."), rect, area.bottom + 4)


def _name_lines(ui: Ui, shell: Shell, plot: Plot, times: Array, lines: dict[int, Array]) -> None:
    """Each line ends in its sphere's number, so that colour is not the only clue."""
    taken: list[Array] = []
    for sphere, values in lines.items():
        if len(values) and np.isfinite(values[-1]):
            place = plot.place(max(times[-1], plot.x[0]), values[-1])[0] + [10, 0]
            shift = 16 if place[0] < plot.area.centerx else -16
            while any(abs(place - other).max() < 15 for other in taken):
                place[0] += shift
            taken.append(place)
            badge(ui, shell, sphere, place, 8)
