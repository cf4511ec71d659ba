"""The panel for a real experiment: the ideal hit's e, the measured card, and the table of all hits."""

from functools import partial
from pathlib import Path

from pygame import FRect

from app.dialogs import exporting
from app.drawing.painter import BODY, SMALL
from app.panels.graphs.fits import draw_fits
from app.panels.lab_widgets import badge, badge_width, cells, heading, note
from app.shell import Shell
from app.state.commands import measuring
from app.state.sources.played_back import Filmed
from app.text import measured, numbers, words
from app.widgets.buttons import HEIGHT, button, button_row, button_width, dropdown, tabs
from app.widgets.control import Control
from app.widgets.inputs import FIELD_HEIGHT, Scale, number_field, slider
from app.widgets.rows import FILL, Rows, across
from app.widgets.ui import Ui
from physics.measuring import Estimate, MeasuredHit
from physics.support import _, validation

_GRAPH, _ROW, _NAME = 208.0, 30.0, 96.0
_MOST_RUNS_OFFERED = 20


def draw_measured_panel(ui: Ui, shell: Shell, source: Filmed, panel: FRect, column: FRect) -> None:
    view, y = shell.lab.view, panel.y
    if not shell.presenting:
        y = _draw_ideal(ui, shell, source, column)
        names = {"collision": _("Measured hit"), "graphs": _("All hits")}
        tabs(ui, "tab", FRect(panel.x, y, panel.width, 38), names, view.tab, view.show_tab)
        y += 38
    with ui.scrolling(f"measured.{view.tab}", FRect(panel.x + 1, y, panel.width - 1, panel.bottom - y)) as scroll:
        draw = _draw_all_hits if view.tab == "graphs" else _draw_card
        scroll.bottom = draw(ui, shell, source, column, scroll.top + 10)


def _draw_ideal(ui: Ui, shell: Shell, source: Filmed, column: FRect) -> float:
    if (serial := source.in_view(shell.lab.player.picked)) is None:
        return column.y

    def change(e: float, gesture: object = None) -> None:
        source.ideal_e = validation.fraction(e, "e")

    title, label = _("Ideal hit, e"), _("Make a scene")
    row = FRect(column.x, column.y + 14, column.width, FIELD_HEIGHT)
    name, track, field, action = across(
        row, ui.painter.width(title, BODY, True), FILL, 62, button_width(ui, label), gap=8
    )
    ui.painter.text(title, name.midleft, BODY, bold=True)
    slider(ui, "e.slider", track, source.e_for(serial), Scale(0, 1), change)
    number_field(ui, "e", field, source.e_for(serial), change)
    make = partial(measuring.make_scene, shell.lab, source, serial)
    button(ui, "measured.scene", action, make, label, tooltip=_("Turn the ideal hit into a scene that you can change"))
    return row.bottom + 6


def _draw_card(ui: Ui, shell: Shell, source: Filmed, column: FRect, y: float) -> float:
    lab, painter, replay, rows = shell.lab, ui.painter, source.replay, Rows(column, y, gap=6)
    serial, runs = source.in_view(lab.player.picked), replay.measurement.runs
    title, chooser = across(rows.take(HEIGHT), FILL, 110 * (len(runs) > 1))
    if len(runs) > 1:
        first = max(replay.run - _MOST_RUNS_OFFERED // 2, 1)
        offered = range(first, min(first + _MOST_RUNS_OFFERED, len(runs) + 1))
        choices = {run: _("Run {run}").format(run=run) for run in offered}
        dropdown(ui, "run", chooser, choices, replay.run, partial(measuring.show_run, lab, lab.document.path))
    if serial is None:
        painter.text(_("No hit"), title.midleft, 24, bold=True)
        draw_fits(ui, shell, source, None, rows.take(_GRAPH))
        return note(ui, replay.measurement.remarks[replay.run], column, rows.y)
    hit = replay.hits[serial]
    taken = painter.text(
        "e = " + measured.estimate(hit["restitution"]), title.midleft, 24, bold=True, room=0.7 * title.width
    )
    time = "t = " + words.with_unit(numbers.short(round(hit.time, 3)), "time")
    painter.text(
        time,
        (title.right - 6, title.centery),
        BODY - 1,
        painter.theme.muted,
        "right",
        room=title.right - taken.right - 12,
    )
    draw_fits(ui, shell, source, serial, rows.take(_GRAPH))
    return draw_measured_values(ui, shell, source, hit, column, rows.y)


def draw_measured_values(ui: Ui, shell: Shell, source: Filmed, hit: MeasuredHit, column: FRect, y: float) -> float:
    painter, dimensions, left = ui.painter, source.replay.dimensions, column.x + _NAME + 110
    painter.text(_("Mass"), (column.x + _NAME + 8, y + 8), SMALL, painter.theme.muted)
    cells(
        ui,
        [words.heading(side, "speed") for side in (_("Before"), _("After"))],
        left,
        column.right,
        y + 8,
        painter.theme.muted,
    )
    y += 20
    for own, (body, name) in enumerate(zip(hit.bodies, hit.names, strict=True)):
        badge(
            ui, shell, body + 1, (column.x + badge_width(ui, shell, body + 1, 11, _NAME - 6) / 2, y + 15), 11, _NAME - 6
        )
        mass, weigh = (
            source.replay.measurement.masses.get((hit.run, name)),
            partial(measuring.set_mass, shell.lab, source, name),
        )
        field = FRect(column.x + _NAME, y, 88, FIELD_HEIGHT)
        number_field(ui, f"mass.{body + 1}", field, mass or 0.0, weigh, "mass", shown="?" * (mass is None))
        for axis in range(dimensions):
            line = y + 15 + 19 * axis - 6 * (dimensions > 1)
            painter.text("xyz"[axis] * (dimensions > 1), (left - 10, line), SMALL, painter.theme.muted)
            parts = [Estimate(each.value[axis], each.error[axis]) for each in measured.velocities(hit, own)]
            cells(ui, [measured.estimate(part) for part in parts], left, column.right, line, bold=True)
        y += max(FIELD_HEIGHT + 6, 19 * dimensions + 6)
    for label, text in measured.results(hit, dimensions):
        taken = painter.text(text, (column.right, y + 11), SMALL, None, "right", True, 0.66 * column.width)
        y = painter.paragraph(label, column.x, y + 2, taken.x - column.x - 8, SMALL, painter.theme.muted) + 3
    if verdict := measured.verdict(hit):
        y = painter.paragraph(verdict, column.x, y + 4, column.width, BODY - 1)
    return note(ui, _("Each ± is one standard error."), column, y + 4)


def _draw_all_hits(ui: Ui, shell: Shell, source: Filmed, column: FRect, y: float) -> float:
    experiments, shown = shell.lab.experiments, source.in_view(shell.lab.player.picked)
    save = partial(exporting.measured_hits, shell) if experiments.measured_hits else None
    y = button_row(ui, column.x, y, column.width, [("measured.export", _("Export the table…"), save)])
    for path, measurement in experiments.measured.items():
        y = heading(ui, path.name, FRect(column.x, 0, column.width - HEIGHT, 0), y - 4)
        if path != shell.lab.document.path:
            cross, forget = FRect(column.right - 28, y - 30, 28, 28), partial(experiments.measured.pop, path)
            button(ui, f"forget.{path}", cross, forget, icon="close", style="flat", tooltip=_("Leave out of the table"))
        titles = [_("Run"), words.heading(_("Time"), "time"), "e", words.heading("ΔE", "energy")]
        _draw_cells(ui, titles, column, y + 4, ui.painter.theme.muted)
        y += 16
        for number, hit in enumerate(measurement.hits):
            is_shown = shown is not None and hit is source.replay.hits[shown]
            _draw_row(ui, shell, path, number, hit, is_shown, FRect(column.x - 6, y, column.width + 10, _ROW))
            y += _ROW
        y += 8
    return note(ui, _("Drop more files on the window, and their hits are added here."), column, y + 4)


def _draw_cells(ui: Ui, texts: list[str], row: FRect, y: float, color: int | None = None) -> None:
    for text, cell in zip(texts, across(row, 44, 70, FILL, FILL), strict=True):
        ui.painter.text(text, (cell.right, y), SMALL + 0.5, color, "right", room=cell.width)


def _draw_row(ui: Ui, shell: Shell, path: Path, number: int, hit: MeasuredHit, is_shown: bool, rect: FRect) -> None:
    show = partial(measuring.show_run, shell.lab, path, hit.run, hit)
    control = ui.add(Control(f"measured.{path.stem}.{number}", rect, click=show))
    if control.reach:
        if is_shown or ui.is_hot(control.name):
            ui.painter.box(rect, ui.painter.theme.accent_soft if is_shown else ui.painter.theme.well, 6)
        energy = measured.estimate(hit["energy_change"]) if "energy_change" in hit else "—"
        texts = [str(hit.run), numbers.short(round(hit.time, 3)), measured.estimate(hit["restitution"]), energy]
        _draw_cells(ui, texts, rect.inflate(-10, 0).move(1, 0), rect.centery)
