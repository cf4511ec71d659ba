"""The panel for a real experiment: the ideal hit's e, the measured card, and the table of all hits."""

from functools import partial

from pygame import FRect

from app.dialogs import exporting
from app.drawing.painter import BODY, SMALL, TITLE
from app.figures.badges import badge, badge_width
from app.panels.graphs.fits import draw_fits
from app.panels.sources.measured_bodies import draw_bodies
from app.panels.sources.panel import Choice, Panel
from app.shell import Shell
from app.state.commands import measuring
from app.state.sources.measured import Measured
from app.text import measured, numbers, words
from app.widgets.buttons import HEIGHT, button, button_row, button_width, dropdown
from app.widgets.control import Control
from app.widgets.inputs import FIELD_HEIGHT, Scale, number_field, slider
from app.widgets.labels import cells, heading, note
from app.widgets.rows import FILL, Rows, across
from app.widgets.ui import Ui
from physics import InputError
from physics.measuring import Estimate, MeasuredHit
from physics.support import _, validation
from physics.wording import shown_in

_GRAPH, _ROW, _MASS = 208.0, 30.0, 88.0
_LEAST_NAME, _NAME = 28.0, 96.0
_WITH_TIMES = 430.0  # the least width of a table that has them
_MOST_RUNS_OFFERED = 20


class MeasuredPanel(Panel[Measured]):
    width = 500.0
    has_table = False

    def draw_header(self, ui: Ui, column: FRect) -> float:
        return _draw_ideal(ui, self.shell, self.source, column)

    def tab_labels(self) -> dict[str, str]:
        return {"collision": _("Measured hit"), "spheres": _("Bodies"), "graphs": _("All hits")}

    def draw_page(self, ui: Ui, area: FRect, column: FRect, y: float) -> None:
        tab = self.shell.lab.view.tab
        with ui.scrolling(f"measured.{tab}", FRect(area.x + 1, y, area.width - 1, area.bottom - y)) as scroll:
            draw = {"graphs": _draw_all_hits, "spheres": _draw_bodies}.get(tab, _draw_card)
            scroll.bottom = draw(ui, self.shell, self.source, column, scroll.top + 10)

    def presented_pages(self) -> list[Choice]:
        return [(_("Measured hit"), "collision", {"page": "hits"}), (_("All hits"), "graphs", {"graph": "trials"})]

    def draw_card_slide(self, ui: Ui, area: FRect) -> None:
        hit = self.source.replay.hits[self._begin_slide(ui, area)]
        _draw_values(ui, self.shell, self.source, hit, area, area.y + 40)

    def draw_graph_slide(self, ui: Ui, area: FRect) -> None:
        serial = self._begin_slide(ui, area)
        draw_fits(ui, self.shell, self.source, serial, FRect(area.x, area.y + 34, area.width, area.height - 34))

    def _begin_slide(self, ui: Ui, area: FRect) -> int:
        """Draw its title, and return the serial of its hit."""
        replay = self.source.replay
        if (serial := self.source.in_view(self.shell.lab.player.picked)) is None:
            raise InputError(replay.measurement.remarks[replay.run])
        title = "e = " + measured.e_with_doubt(replay.hits[serial])
        ui.painter.text(title, (area.x, area.y + 12), TITLE, bold=True)
        return serial


def _draw_ideal(ui: Ui, shell: Shell, source: Measured, column: FRect) -> float:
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


def _draw_run_chooser(ui: Ui, shell: Shell, source: Measured, row: FRect) -> FRect:
    """At the right of the row, if the file has several runs. Returns what is left of the row."""
    lab, replay, runs = shell.lab, source.replay, source.replay.measurement.runs
    if len(runs) == 1:
        return row
    first = max(replay.run - _MOST_RUNS_OFFERED // 2, 1)
    offered = range(first, min(first + _MOST_RUNS_OFFERED, len(runs) + 1))
    choices = {run: _("Run {run}").format(run=runs[run - 1].name) for run in offered}
    rest, chooser = across(row, FILL, 110)
    dropdown(ui, "run", chooser, choices, replay.run, partial(measuring.show_run, lab, source, lab.document.path))
    return rest


def _draw_title(ui: Ui, source: Measured, serial: int | None, row: FRect) -> FRect:
    title = _("Burst") if source.replay.result.bursts else _("No hit")
    if serial is not None:
        title = "e = " + measured.e_with_doubt(source.replay.hits[serial])
    return ui.painter.text(title, row.midleft, 24, bold=True, room=0.75 * row.width)


def _draw_bodies(ui: Ui, shell: Shell, source: Measured, column: FRect, y: float) -> float:
    """Under e, so that one sees what each choice does to it."""
    rows = Rows(column, y, gap=6)
    title = _draw_run_chooser(ui, shell, source, rows.take(HEIGHT))
    _draw_title(ui, source, source.in_view(shell.lab.player.picked), title)
    return draw_bodies(ui, shell, source, column, rows.y)


def _draw_card(ui: Ui, shell: Shell, source: Measured, column: FRect, y: float) -> float:
    painter, replay, rows = ui.painter, source.replay, Rows(column, y, gap=6)
    if (serial := source.in_view(shell.lab.player.picked)) is None:
        return _draw_bodies(ui, shell, source, column, y)
    title = _draw_run_chooser(ui, shell, source, rows.take(HEIGHT))
    hit = replay.hits[serial]
    taken = _draw_title(ui, source, serial, title)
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
    for doubt in hit.doubts:  # below the graph, which must not jump while its handles make one come or go
        rows.y = painter.paragraph(doubt, column.x, rows.y, column.width, BODY - 1, painter.theme.danger) + 4
    y = _draw_values(ui, shell, source, hit, column, rows.y)
    return note(ui, " ".join(source.remarks), column, y) if source.remarks else y


def _velocity_texts(hit: MeasuredHit, own: int, dimensions: int) -> list[list[str]]:
    """For each axis, before and after."""
    sides = measured.velocities(hit, own)
    return [
        [measured.estimate(Estimate(each.value[axis], each.error[axis])) for each in sides]
        for axis in range(dimensions)
    ]


def _draw_values(ui: Ui, shell: Shell, source: Measured, hit: MeasuredHit, column: FRect, y: float) -> float:
    painter, dimensions = ui.painter, source.replay.dimensions
    velocities = [_velocity_texts(hit, own, dimensions) for own in range(len(hit.bodies))]
    widest = max(painter.width(text, SMALL, True) for body in velocities for axis in body for text in axis)
    beside = _MASS + (22 if dimensions > 1 else 4)  # with the letters of the axes
    named = min(max(column.width - beside - 2 * (widest + 6), _LEAST_NAME), _NAME)  # names give way to numbers
    left = column.x + named + beside
    painter.text(_("Mass"), (column.x + named + 8, y + 8), SMALL, painter.theme.muted)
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
        room = named - 6
        badge(ui, shell, body + 1, (column.x + badge_width(ui, shell, body + 1, 11, room) / 2, y + 15), 11, room)
        mass, weigh = (
            source.replay.measurement.masses.get((hit.run, name)),
            partial(measuring.set_mass, shell.lab, source, name),
        )
        field = FRect(column.x + named, y, _MASS, FIELD_HEIGHT)
        number_field(ui, f"mass.{body + 1}", field, mass or 0.0, weigh, "mass", shown="?" if mass is None else "")
        for axis in range(dimensions):
            line = y + (9 if dimensions > 1 else 15) + 19 * axis
            if dimensions > 1:
                painter.text("xyz"[axis], (left - 10, line), SMALL, painter.theme.muted)
            cells(ui, velocities[own][axis], left, column.right, line, bold=True)
        y += max(FIELD_HEIGHT + 6, 19 * dimensions + 6)
    for label, text in measured.results(hit, dimensions):
        taken = painter.text(text, (column.right, y + 11), SMALL, None, "right", True, 0.66 * column.width)
        y = painter.paragraph(label, column.x, y + 2, taken.x - column.x - 8, SMALL, painter.theme.muted) + 3
    if verdict := measured.verdict(hit):
        y = painter.paragraph(verdict, column.x, y + 4, column.width, BODY - 1)
    return note(ui, _("Each ± is one standard error."), column, y + 4)


def _draw_all_hits(ui: Ui, shell: Shell, source: Measured, column: FRect, y: float) -> float:
    experiments, shown = shell.lab.experiments, source.in_view(shell.lab.player.picked)
    save = partial(exporting.measured_hits, shell) if experiments.measured_hits else None
    y = button_row(ui, column.x, y, column.width, [("measured.export", _("Export the table…"), save)])
    for path, measurement in experiments.measured.items():
        y = heading(ui, path.name, FRect(column.x, 0, column.width - HEIGHT, 0), y - 4)
        if path != shell.lab.document.path:
            cross, forget = FRect(column.right - 28, y - 30, 28, 28), partial(measuring.forget, shell.lab, path)
            button(ui, f"forget.{path}", cross, forget, icon="close", style="flat", tooltip=_("Leave out of the table"))
        with shown_in(measurement.results[0].units):
            titles = [_("Run"), words.heading("t", "time"), "e", "|Δp|, %", words.heading("ΔE", "energy")]
        _draw_cells(ui, titles, column, y + 4, ui.painter.theme.muted)
        y += 16
        for number, hit in enumerate(measurement.hits):
            is_shown = shown is not None and hit is source.replay.hits[shown]
            show = partial(measuring.show_run, shell.lab, source, path, hit.run, hit)
            row = Control(f"measured.{path.stem}.{number}", FRect(column.x - 6, y, column.width + 10, _ROW), click=show)
            _draw_row(ui, ui.add(row), hit, is_shown)
            y += _ROW
        if not measurement.hits:
            y = note(ui, _("No hit"), column, y)
        y += 8
    return note(ui, _("Drop more files on the window, and their hits are added here."), column, y + 4)


def _draw_cells(ui: Ui, texts: list[str], row: FRect, y: float, color: int | None = None) -> None:
    """The time gives way to the results where room is short."""
    run, time, *results = texts
    shown, widths = ([run, time], [36, 56, 130, 76]) if row.width >= _WITH_TIMES else ([run], [34, 104, 60])
    for text, cell in zip(shown + results, across(row, *widths, FILL, gap=4), strict=True):
        ui.painter.text(text, (cell.right, y), SMALL + 0.5, color, "right", room=cell.width)


def _draw_row(ui: Ui, control: Control, hit: MeasuredHit, is_shown: bool) -> None:
    rect = control.rect
    if control.reach:
        if is_shown or ui.is_hot(control.name):
            ui.painter.box(rect, ui.painter.theme.accent_soft if is_shown else ui.painter.theme.well, 6)
        energy = measured.estimate(hit["energy_change"]) if "energy_change" in hit else "—"
        has_momentum = "momentum" in hit and len(hit.bodies) == 2
        momentum = numbers.with_error(*measured.momentum_change_in_percent(hit)) if has_momentum else "—"
        texts = [hit.run_name, numbers.short(round(hit.time, 3)), measured.e_with_doubt(hit), momentum, energy]
        _draw_cells(ui, texts, rect.inflate(-10, 0).move(1, 0), rect.centery)
