"""Inside the hit: force, velocities and energy over a chosen contact time."""

from functools import partial

import numpy as np
from pygame import FRect

from app.drawing.theme import mix
from app.shell import Shell
from app.stage.sketch import color_of
from app.text import numbers, words
from app.widgets.buttons import checkbox
from app.widgets.control import Control
from app.widgets.inputs import FIELD_HEIGHT, number_field
from app.widgets.labels import label
from app.widgets.plot import Plot, round_range
from app.widgets.rows import FILL, Rows, across
from app.widgets.ui import Ui
from physics import Collision
from physics.problems import Inside, inside, stopping_speed
from physics.support import _, validation

_USUAL_SQUEEZE = 0.3  # radii
_LEAST_PLOT = 88.0
Curve = tuple[str, str, int]  # its field, its name and its colour


def _contact_times(shell: Shell, hit: Collision) -> list[float]:
    view, radius = shell.lab.view, min(hit.r1, hit.r2 or hit.r1)
    first = view.contact_time or numbers.round_step(_USUAL_SQUEEZE * radius / abs(hit.v1n - hit.v2n or 1))
    return [first, view.other_contact_time] if view.other_contact_time else [first]


def _draw_fields(ui: Ui, shell: Shell, hit: Collision, times: list[float], rows: Rows) -> None:
    view, speed = shell.lab.view, stopping_speed(hit)

    def change(key: str, value: float) -> None:
        setattr(view, key, validation.positive(value, _("Contact time")))

    def change_distance(key: str, value: float) -> None:
        change(key, validation.positive(value, _("Stopping distance")) / speed)

    def compare(on: bool) -> None:
        view.other_contact_time = float(f"{5 * times[0]:.6g}") if on else 0.0

    caption, first, switch, second = across(
        rows.take(FIELD_HEIGHT), FILL, 100, 112, 100 if len(times) > 1 else 0, gap=6
    )
    label(ui, _("Contact time"), caption)
    number_field(ui, "contact_time", first, times[0], partial(change, "contact_time"), "time")
    checkbox(ui, "compare", switch, _("Compare"), len(times) > 1, compare)
    if len(times) > 1:
        number_field(ui, "other_contact_time", second, times[1], partial(change, "other_contact_time"), "time")
    row = rows.take(FIELD_HEIGHT)
    label(ui, _("Stopping distance"), FRect(caption.x, row.y, caption.width, row.height))
    for side, cell, time in zip(("", "other_"), (first, second), times, strict=False):
        field, typing = cell.move(0, row.y - cell.y), partial(change_distance, side + "contact_time")
        number_field(ui, side + "stopping_distance", field, float(f"{time * speed:.12g}"), typing, "length")


def _draw_plot(
    ui: Ui, area: FRect, models: list[Inside], title: str, quantity: str, curves: list[Curve], last: bool
) -> None:
    painter, end = ui.painter, max(float(model.times[-1]) for model in models)
    values = np.concatenate([getattr(model, field) for model in models for field, _name, _color in curves])
    time_title = words.heading(_("Time from the first touch"), "time") if last else ""
    margin = 5.4 * painter.chart_size  # the same for all three, so that they line up
    plot = Plot(painter, area, (0, 1.04 * end), round_range(values, 0), time_title, "", least_margin=margin)
    for number, model in reversed(list(enumerate(models))):
        for field, _name, color in curves:
            ys, ink = getattr(model, field), mix(color, painter.theme.surface, 0.45 * number)
            if field == "forces":
                painter.polygon(plot.place([0, *model.times, model.times[-1]], [0, *ys, 0]), ink, 0.2)
            plot.line(np.r_[model.times, 1.04 * end], np.r_[ys, ys[-1]], ink, 2.6)
    size, right, y = painter.chart_size + 1, area.right, area.y + 0.75 * painter.chart_size
    labels = [(name, color) for _field, name, color in curves if len(curves) > 1]
    if quantity == "force":
        impulse = words.with_unit(numbers.spaced(models[0].impulse), "impulse")
        labels = [(_("area = {impulse}").format(impulse=impulse), curves[0][2])]
    for text, color in labels[::-1]:
        right = painter.text(text, (right, y), size, color, "right", True, 0.66 * area.width / len(labels)).x - 10
    painter.text(words.heading(title, quantity), (area.x, y), size, bold=True, room=right - area.x)
    times = np.unique(np.concatenate([model.times for model in models]))
    if (index := plot.pointed(ui, Control(f"inside.{quantity}", plot.area), times)) is not None:
        read = [
            (float(np.interp(times[index], m.times, getattr(m, field))), name, color)
            for m in models
            for field, name, color in curves
        ]
        texts = [
            (y, f"{name}: {words.with_unit(numbers.short(y, scale=abs(values).max()), quantity)}", color)
            for y, name, color in read
        ]
        plot.show_values(times[index], "t = " + words.with_unit(numbers.short(times[index]), "time"), texts)


def draw_inside(ui: Ui, shell: Shell, hit: Collision, rect: FRect) -> float:
    lab, painter, theme, rows = shell.lab, ui.painter, ui.painter.theme, Rows(rect, rect.y)
    models = [inside(hit, time) for time in _contact_times(shell, hit)]
    if not (ui.exporting or shell.presenting):
        _draw_fields(ui, shell, hit, [float(model.times[-1]) for model in models], rows)
    bodies = [
        (f"v{k}", lab.name(s), theme.legible(color_of(lab, s))) for k, s in ((1, hit.first), (2, hit.second)) if s
    ]
    plots: list[tuple[str, str, list[Curve]]] = [
        (_("Force"), "force", [("forces", _("Force"), theme.impulse)]),
        ("v" if len(hit.v1) == 1 else _("v along F"), "speed", bodies),
        (_("Energy"), "energy", [("stored", _("stored"), theme.accent), ("lost", _("lost"), theme.danger)]),
    ]
    facts = [
        (words.heading(_("Greatest force"), "force"), [model.peak_force for model in models]),
        (words.heading(_("Mean force"), "force"), [model.mean_force for model in models]),
    ]
    if ui.exporting or shell.presenting:
        facts.insert(0, (words.heading(_("Contact time"), "time"), [float(model.times[-1]) for model in models]))
    text = _("A model: a spring that gives e = {e} and never pulls.").format(e=numbers.short(hit.e))
    if hit.rubs:
        heat = words.with_unit(numbers.short(hit.heat, scale=hit.impulse * (hit.v1n - hit.v2n)), "energy")
        text += " " + _("It shows the push alone, without friction and its {heat} of heat.").format(heat=heat)
    size = painter.chart_size + 1
    rows.y = painter.paragraph(text, rect.x, rows.y, rect.width, min(size, 14), theme.muted) + 2
    height = max((rect.bottom - rows.y - 1.5 * size - 10 - len(facts) * (size + 5)) / 3 - 5, _LEAST_PLOT)
    column = 10 + max(painter.width(numbers.spaced(value), size, True) for _title, values in facts for value in values)
    for title, values in facts:
        row = rows.take(size)
        painter.text(title, row.midleft, size, theme.muted, room=row.width - column * len(values))
        for place, value in enumerate(values[::-1]):
            painter.text(
                numbers.spaced(value), (row.right - column * place, row.centery), size, align="right", bold=True
            )
    for index, plot in enumerate(plots):
        last = index == len(plots) - 1
        _draw_plot(ui, rows.take(height + 1.5 * size if last else height).inflate(-4, 4), models, *plot, last=last)
    return rows.y - 8
