"""A gas: its pressure, volume and temperature beside the ideal gas's, and how many have crossed the middle."""

import numpy as np
from pygame import FRect

from app.figures.scrubbing import scrubber
from app.shell import Shell
from app.stage.sketch import color_of
from app.text import numbers, words
from app.widgets.labels import note
from app.widgets.plot import Plot, round_range
from app.widgets.ui import Ui
from physics.support import N_, _, pgettext

NO_PRESSURE = N_("Pressure needs walls, and hits that Carom has worked out.")
_LEAST_SPAN, _WINDOW = 4.0, 1.5  # time units
_MOST_MASSES = 4
_LEAST_HEIGHT = 92.0


def draw_pressure(ui: Ui, shell: Shell, rect: FRect) -> float:
    lab, painter, theme, size = shell.lab, ui.painter, ui.painter.theme, shell.lab.moment.dimensions
    if lab.moment.corners is None:
        return note(ui, _(NO_PRESSURE), rect, rect.y)
    run, unit = lab.player.trace.gas(size), lab.watched_time
    span = (run.times[0], max(run.times[-1], run.times[0] + _LEAST_SPAN * unit))
    pressure_unit = (pgettext("unit", "N"), pgettext("unit", "N/m"), pgettext("unit", "Pa"))[size - 1]
    plots = [
        (
            _("Pressure"),
            pressure_unit,
            run.pressures(max(_WINDOW * unit, (span[1] - span[0]) / 30)),
            run.ideal_pressures,
        ),
        (_("Volume"), words.unit("length") + ("", "²", "³")[size - 1], run.volumes, None),
        (_("Temperature kT"), words.unit("energy"), run.temperatures, run.ideal_temperatures),
    ]
    height = max((rect.height - 18) / 3, _LEAST_HEIGHT)
    for index, (title, unit_name, found, ideal) in enumerate(plots):
        last = index == len(plots) - 1
        area = FRect(rect.x, rect.y + index * height, rect.width - 10, height + 18 if last else height)
        lines = [(_("measured"), found, theme.accent)]
        if ideal is not None:
            lines.insert(0, (_("ideal gas"), ideal, theme.muted))
        y_range = round_range([values for _name, values, _color in lines], 0)
        time_title = words.heading(_("Time"), "time") if last else ""
        plot = Plot(painter, area, span, y_range, time_title, f"{title}, {unit_name}")
        for _name, values, color in lines:
            plot.line(run.times, np.asarray(values), color, 2.4 if values is found else 1.6)
        plot.cursor(lab.source.time)
        if (row := plot.pointed(ui, scrubber(shell, plot, f"plot.{index}"), run.times)) is not None:
            read = [(float(np.asarray(values)[row]), name, color) for name, values, color in lines[::-1]]
            texts = [(y, f"{name}: {numbers.short(y)} {unit_name}", color) for y, name, color in read]
            plot.show_values(run.times[row], "t = " + words.with_unit(numbers.short(run.times[row]), "time"), texts)
    x = rect.x
    for name, color in ((_("measured"), theme.accent), (_("ideal gas"), theme.muted)):
        x = (
            painter.text(
                name, (x, area.bottom - 0.8 * painter.chart_size), painter.chart_size + 1, color, bold=True
            ).right
            + 14
        )
    return area.bottom


def draw_sides(ui: Ui, shell: Shell, rect: FRect) -> float:
    lab, painter, spheres = shell.lab, ui.painter, shell.lab.moment.spheres
    masses, counts = np.unique(spheres.masses, return_counts=True)
    kinds = np.sort(np.argsort(-counts, kind="stable")[:_MOST_MASSES])
    area, y_range = FRect(rect.x, rect.y, rect.width, rect.height - 8), round_range([0.1 * counts.max(), 4], 0)
    right = [int((spheres.positions[spheres.masses == masses[kind], 0] > 0).sum()) for kind in kinds]
    y_range = max(y_range, round_range([1.08 * max(right)], 0))
    plot = Plot(painter, area, (0, len(kinds)), y_range, "", _("Spheres right of the middle"), x_ticks={})
    for index, kind in enumerate(kinds):
        color = color_of(lab, int(lab.moment.ids[(spheres.masses == masses[kind]).argmax()]))
        bar, room = plot.bar(index + 0.2, index + 0.8, right[index], color), plot.area.width / len(kinds)
        text = _("{count} of {total}").format(count=right[index], total=counts[kind])
        painter.text(text, (bar.centerx, bar.y - 11), painter.chart_size + 2, None, "center", True, room)
        mass = words.with_unit(numbers.short(masses[kind]), "mass")
        painter.text(mass, (bar.centerx, plot.area.bottom + 15), painter.chart_size + 1, align="center", room=room)
    return rect.bottom
