"""Position, velocity, momentum, kinetic energy and spin against time. The cursor is the timeline's."""

from functools import partial

import numpy as np
import pygame
from pygame import FRect

from app.figures.badges import badge, badge_width
from app.figures.scrubbing import scrubber
from app.shell import Shell
from app.stage.sketch import color_of
from app.state.trace import Excerpt
from app.text import numbers, words
from app.widgets.control import Key
from app.widgets.labels import note
from app.widgets.plot import Plot, round_range
from app.widgets.ui import Ui
from physics.observables import Series
from physics.support import Array, _

_LEAST_SPAN, _MOST_SPAN = 4.0, 20.0  # time units
_MOST_LINES = 8
_LEAST_HEIGHT = 118.0


def _values(graph: str, series: Series) -> Array:
    if graph == "spin":
        return series.spins
    if graph == "kinetic":
        return series.energies[:, None]
    return series.momenta if graph == "momenta" else series.positions if graph == "position" else series.velocities


def _overall(shell: Shell, excerpt: Excerpt) -> tuple[str, Array] | None:
    """The line for all spheres together."""
    graph = shell.lab.view.graph
    if graph in ("kinetic", "momenta"):
        return _("total"), excerpt.kinetic[:, None] if graph == "kinetic" else excerpt.centre.momenta
    wanted = graph != "spin" and (shell.lab.view.centre_of_mass or not excerpt.spheres)
    return (_("centre of mass"), _values(graph, excerpt.centre)) if wanted else None


def draw_graph(ui: Ui, shell: Shell, rect: FRect) -> float:
    lab, painter, graph = shell.lab, ui.painter, shell.lab.view.graph
    now, unit, scales = lab.source.time, lab.watched_time, lab.scales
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
        "spin": (_("Spin"), "spin", scales.speed / float(lab.moment.spheres.radii.max()) / 4),
    }[graph]
    axes = [0] if graph == "kinetic" else lab.moment.spin_axes if graph == "spin" else range(lab.moment.dimensions)
    height = max((rect.height - 18) / len(axes), _LEAST_HEIGHT)
    for place, axis in enumerate(axes):
        last = axis == axes[-1]
        everything = [values[:, axis] for values in (*lines.values(), *(overall or ())[1:])]
        y_range = round_range(np.concatenate([*everything, [0]]), scale / 2)
        name = words.heading(title if len(axes) == 1 else f"{title} {'xyz'[axis]}", quantity)
        area = FRect(rect.x, rect.y + place * height, rect.width - 10, height + 18 if last else height)
        plot = Plot(
            painter,
            area,
            (start, max(end, np.nextafter(start, np.inf))),
            y_range,
            words.heading(_("Time"), "time") if last else "",
            name,
        )
        if overall:
            plot.line(excerpt.times, overall[1][:, axis], painter.theme.ink, 3.4)
        for sphere, values in lines.items():
            plot.line(excerpt.times, values[:, axis], painter.theme.legible(color_of(lab, sphere)))
        plot.cursor(now)
        _name_lines(ui, shell, plot, excerpt.times, {sphere: values[:, axis] for sphere, values in lines.items()})
        control = scrubber(shell, plot, f"plot.{axis}", partial(_step, shell))
        if (index := plot.pointed(ui, control, excerpt.times, now)) is not None:
            named = [
                (lab.name(sphere), values, painter.theme.legible(color_of(lab, sphere)))
                for sphere, values in lines.items()
            ]
            named += [(*overall, painter.theme.ink)] if overall else []
            read = [(float(values[index, axis]), name, color) for name, values, color in named]
            texts = [
                (y, f"{name}: {words.with_unit(numbers.short(y, scale=scale), quantity)}", color)
                for y, name, color in read
            ]
            plot.show_values(
                excerpt.times[index], "t = " + words.with_unit(numbers.short(excerpt.times[index]), "time"), texts
            )
    if overall:
        label = painter.text(overall[0], (rect.x + 26, area.bottom - 0.8 * painter.chart_size), painter.chart_size + 1)
        painter.box(FRect(rect.x, label.centery - 1.7, 20, 3.4), painter.theme.ink)
    if graph == "kinetic" and lab.player.has_turned:
        text = _("Each line is a centre’s own motion. The total also has the spheres’ spin about their centres.")
        return note(ui, text, rect, area.bottom + 4)
    return (
        area.bottom
        if lines or ui.exporting
        else note(ui, _("Select a sphere to follow it too."), rect, area.bottom + 4)
    )


def _step(shell: Shell, key: Key) -> bool:
    if direction := {pygame.K_LEFT: -1, pygame.K_RIGHT: 1}.get(key.code, 0):
        shell.lab.player.step(direction, shell.lab.view.speed)
    return bool(direction)


def _name_lines(ui: Ui, shell: Shell, plot: Plot, times: Array, lines: dict[int, Array]) -> None:
    """Each line ends in its sphere's name, so that colour is not the only clue."""
    taken: list[FRect] = []
    radius = 0.7 * ui.painter.chart_size
    for sphere, values in lines.items():
        if len(values) and np.isfinite(values[-1]):
            x, y = plot.place(max(times[-1], plot.x[0]), values[-1])[0]
            rect = FRect(x + 2, y - radius, badge_width(ui, shell, sphere, radius, 110), 2 * radius)
            rect.right = min(rect.right, plot.area.right + 20)
            while rect.collidelist(taken) >= 0:
                rect.x += 4 if x < plot.area.centerx else -4
            taken.append(rect)
            badge(ui, shell, sphere, rect.center, radius, 110)
