"""The panel for a checked recording: the verdict, the likely causes, and the energy with the faults marked."""

from functools import partial

import numpy as np
from pygame import FRect

from app.dialogs.check_options import CheckOptions
from app.drawing.painter import BODY, SMALL
from app.figures.scrubbing import scrubber
from app.panels.sources.tabbed import TabbedPanel
from app.shell import Shell
from app.state.commands import operations
from app.state.sources.recorded import Recorded
from app.text import findings, numbers, words
from app.widgets.buttons import HEIGHT, button, button_width
from app.widgets.labels import heading, note
from app.widgets.plot import Plot, close_range
from app.widgets.ui import Ui
from physics.support import _

_GRAPH_HEIGHT = 180.0
_MOST_POINTS = 1500


class RecordedPanel(TabbedPanel[Recorded]):
    def draw_header(self, ui: Ui, column: FRect) -> float:
        return _draw_verdict(ui, self.shell, self.source, column)

    def draw_hits(self, ui: Ui, column: FRect, y: float) -> float:
        return super().draw_hits(ui, column, _draw_summary(ui, self.shell, self.source, column, y))


def _draw_verdict(ui: Ui, shell: Shell, source: Recorded, column: FRect) -> float:
    report = source.checked.report
    text = shell.cached("verdict line", (source, _("Sphere")), lambda: findings.verdict(report))
    color = ui.painter.theme.danger if len(source.faults) else None
    y = ui.painter.paragraph(text, column.x, column.y + 12, column.width, color=color, bold=True) + 8
    width = button_width(ui, _("Check again…"))
    ask = partial(setattr, shell, "dialog")
    button(
        ui,
        "options",
        FRect(column.x, y, width, HEIGHT),
        lambda: ask(CheckOptions(shell, source.checked)),
        _("Check again…"),
    )
    go_on = partial(operations.continue_recording, shell.lab, source)
    rest = FRect(column.x + width + 6, y, column.width - width - 6, HEIGHT)
    button(ui, "continue", rest, go_on, _("Continue in Carom"), tooltip=_("Continue from here in Carom"))
    return y + HEIGHT + 4


def _draw_summary(ui: Ui, shell: Shell, source: Recorded, column: FRect, y: float) -> float:
    painter, checked, report = ui.painter, source.checked, source.checked.report
    energy, counts, notes = shell.cached(
        "summary",
        (source, _("Sphere")),
        lambda: (
            findings.energy(report, checked.known),
            findings.fault_counts(report),
            findings.advice(report, with_options=False) + findings.estimates(report, checked.known),
        ),
    )
    y = painter.paragraph(energy, column.x, y, column.width, BODY - 1) + 4
    for kind, count in counts:
        painter.text(count, (column.x + 38, y + 9.5), BODY - 1, painter.theme.danger, "right", True, 44)
        y = painter.paragraph(kind, column.x + 48, y, column.width - 48, BODY - 1) + 2
    if report.causes:
        y = heading(ui, (_("Likely causes:") if counts else _("Worth knowing:")).rstrip(":"), column, y) - 4
    for cause in report.causes:
        y = painter.paragraph(cause.text, column.x, y, column.width, BODY - 1) + 3
        labels = ((_("The engine:"), painter.theme.danger), (_("The law:"), painter.theme.ink))
        for (label, color), formula in zip(labels, cause.formulas or (), strict=False):
            taken = painter.text(formula, (column.right, y + 10), SMALL, color, "right", True, 0.78 * column.width)
            painter.text(label, (column.x, y + 10), SMALL, painter.theme.muted, room=taken.x - column.x - 4)
            y += 20
        if cause.option:
            y = note(ui, _("“Check again” offers to allow for it."), column, y) - 4
        y += 4
    y = note(ui, " ".join(notes), column, y + 2) if notes else y
    return _draw_energy(ui, shell, source, FRect(column.x, y, column.width, _GRAPH_HEIGHT)) + 6


def _draw_energy(ui: Ui, shell: Shell, source: Recorded, rect: FRect) -> float:
    painter = ui.painter
    times, energy = source.checked.recording.times, source.checked.report.energy
    span = (source.earliest, max(source.end, np.nextafter(source.earliest, np.inf)))
    area = FRect(rect.x, rect.y, rect.width - 10, rect.height)
    plot = Plot(
        painter,
        area,
        span,
        close_range(energy),
        words.heading(_("Time"), "time"),
        words.heading(_("Total energy"), "energy"),
    )
    every = 1 + len(times) // _MOST_POINTS
    plot.line(times[::every], energy[::every], painter.theme.ink)
    faults = source.log.time_of(source.faults)
    faults = faults[:: 1 + len(faults) // _MOST_POINTS]
    if len(faults):
        painter.discs(
            plot.place(faults, np.interp(faults, times, energy)), 4.0 if len(faults) < 50 else 2.5, painter.theme.danger
        )
        label = painter.text(_("fault"), (rect.x + 14, area.bottom - 10), SMALL)
        painter.discs((rect.x + 5, label.centery), 4.0, painter.theme.danger)
    plot.cursor(source.time)
    if (index := plot.pointed(ui, scrubber(shell, plot, "plot.energy"), times)) is not None:
        value = (float(energy[index]), words.with_unit(numbers.short(energy[index]), "energy"), painter.theme.ink)
        plot.show_values(times[index], "t = " + words.with_unit(numbers.short(times[index]), "time"), [value])
    return area.bottom
