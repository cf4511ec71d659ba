"""The sweep: simulated points over the theory curve."""

import math
from functools import partial

import numpy as np
from pygame import FRect

from app.dialogs import exporting
from app.figures.badges import badge
from app.shell import Shell
from app.stage.sketch import color_of
from app.text import numbers, words
from app.widgets.buttons import HEIGHT, button, button_width, segments
from app.widgets.control import Control
from app.widgets.labels import note
from app.widgets.plot import Plot, round_range
from app.widgets.rows import FILL, Rows, across
from app.widgets.ui import Ui
from physics import InputError
from physics.problems import Shot, sweep
from physics.support import _
from physics.warming import ties_are_ready

_ROW = HEIGHT - 4


def draw_sweep(ui: Ui, shell: Shell, rect: FRect) -> float:
    lab, view, painter, theme = shell.lab, shell.lab.view, ui.painter, ui.painter.theme
    try:
        shot = Shot.between(lab.world.start, lab.world.restitution, lab.world.stick, lab.world.settings["friction"])
    except InputError as error:
        return note(ui, str(error), rect, rect.y)
    variables = {"e": "e", "mass_ratio": _("Mass ratio"), "offset": _("Offset")}
    shown = {"velocities": _("Velocities"), "energy": _("Energy lost"), "angle": _("Angle")}
    rows = Rows(rect, rect.y)
    if not ui.exporting:
        segments(ui, "sweep", rows.take(_ROW), variables, view.sweep, partial(setattr, view, "sweep"))
        segments(ui, "sweep_shows", rows.take(_ROW), shown, view.sweep_shows, partial(setattr, view, "sweep_shows"))
    if shot.stick and (view.sweep == "e" or view.sweep_shows == "angle"):
        text = _(
            "Spheres that stick leave as one, whatever e is. "
            "Sweep their velocity or energy over the mass ratio or the offset."
        )
        return note(ui, text, rect, rows.y + 6)
    if shot.stick and not ties_are_ready():
        ui.unsettled = True
        return note(ui, _("Compiling. This happens only once."), rect, rows.y + 6)
    result = shell.cached("sweep", (shot, view.sweep), lambda: sweep(shot, view.sweep))

    columns, title, least = {
        "velocities": ([1, 2], words.heading(_("Velocity after, along the approach"), "speed"), lab.scales.speed / 10),
        "energy": ([3], words.heading(_("Energy lost"), "energy"), lab.scales.energy / 10),
        "angle": ([4], _("Angle between the outgoing paths") + ", °", 10.0),
    }[view.sweep_shows]
    ratio = view.sweep == "mass_ratio"
    on_axis = np.log10 if ratio else np.asarray
    x_title = {"e": _("Restitution e"), "mass_ratio": "m₂ / m₁", "offset": _("Offset") + " / (r₁ + r₂)"}[view.sweep]
    ticks = {math.log10(value) + 1e-12: numbers.short(value) for value in (0.1, 0.3, 1, 3, 10)} if ratio else None
    area = FRect(rect.x, rows.y + 4, rect.width - 10, max(rect.bottom - rows.y - 40, 170))
    plot = Plot(
        painter,
        area,
        (-1, 1) if ratio else (0, 1),
        round_range(result.theory[:, columns], least),
        x_title,
        title,
        ticks,
    )
    plot.cursor(float(on_axis(getattr(shot, view.sweep))))
    for column in columns:
        sphere = int(lab.moment.ids[column - 1]) if column < 3 else None
        color = theme.legible(color_of(lab, sphere)) if sphere else theme.ink
        plot.line(on_axis(result.theory[:, 0]), result.theory[:, column], color, 1.8)
        points = plot.place(on_axis(result.simulated[:, 0]), result.simulated[:, column])
        painter.discs(points, 4.5, color)
        if sphere:
            badge(ui, shell, sphere, points[-1] + [14, 0], 8)
    xs = on_axis(result.theory[:, 0])
    if (index := plot.pointed(ui, Control("plot.0", plot.area), xs)) is not None:
        values = [(float(y), numbers.short(y, scale=least), theme.ink) for y in result.theory[index, columns]]
        if len(columns) == 2:
            named = zip(lab.moment.ids[:2].tolist(), values, strict=True)
            values = [(y, f"{lab.name(s)}: {text}", theme.legible(color_of(lab, s))) for s, (y, text, _ink) in named]
        plot.show_values(xs[index], f"{x_title} = {numbers.short(result.theory[index, 0])}", values)
    label, export = across(Rows(rect, area.bottom + 2).take(_ROW), FILL, button_width(ui, _("Save as CSV…")), gap=6)
    painter.text(
        _("Points: simulated. Line: theory."), label.midleft, painter.chart_size + 1, theme.muted, room=label.width
    )
    if not ui.exporting:
        button(ui, "sweep.export", export, partial(exporting.sweep, shell, result), _("Save as CSV…"))
    return export.bottom
