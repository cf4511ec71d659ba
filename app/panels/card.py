"""The collision card: the working of one hit, straight from its record."""

from functools import partial

import numpy as np
from pygame import FRect

from app.dialogs import exporting
from app.drawing import formulas
from app.drawing.painter import BODY, SMALL
from app.panels.parts import badge, cells, facts, heading, note
from app.stage.past import contact_point
from app.stage.sketch import color_of
from app.text import findings, numbers, words, working
from app.widgets.buttons import HEIGHT, button, button_row
from app.widgets.control import Control
from app.widgets.ui import Ui
from app.window.shell import Shell
from physics import Collision
from physics.recordings.checking.report import Finding
from physics.support.messages import _


def draw_card(ui: Ui, shell: Shell, serial: int, column: FRect, y: float) -> float:
    lab, painter, player = shell.lab, ui.painter, shell.lab.player
    hit, finding = lab.source.hit(serial), lab.source.finding(serial)
    button(
        ui,
        "card.close",
        FRect(column.x - 6, y - 4, HEIGHT, HEIGHT),
        player.close_card,
        icon="left",
        style="flat",
        tooltip=_("Back to the list"),
    )
    time = finding.time if finding else hit.time if hit else 0.0
    clock = painter.text(
        "t = " + words.with_unit(numbers.short(time, 5), "time"),
        (column.right, y + 13),
        BODY - 1,
        painter.theme.muted,
        "right",
    )
    names = words.parties(hit, lab.source.name) if hit else ""
    names = findings.headline(finding, lab.source.name) if finding else names
    title = (
        _("Contact: {names}") if hit and hit.kind == "lasting" else _("Hit: {names}") if hit else _("Spheres: {names}")
    ).format(names=names)
    title = words.sentence(names) if finding and not finding.spheres else title
    painter.text(title, (column.x + 32, y + 13), BODY + 1, bold=True, room=clock.x - column.x - 40)
    y += HEIGHT + 2
    if finding:
        y = _draw_finding(ui, shell, finding, column, y)
    if hit is None:
        return y
    y = _draw_buttons(ui, shell, serial, hit, column, y)
    y = note(ui, _("Click a step, or press ↓, to light it on the stage."), column, y) - 6
    if lab.view.frame != "lab":
        y = note(ui, _("The card and its arrows are in the lab frame."), column, y)
    colors = (painter.theme.ink, *(painter.theme.legible(color_of(lab, sphere)) for sphere in (hit.first, hit.second)))
    steps, table = shell.cached(
        "card", (hit, _("Given")), lambda: (working.steps(hit, lab.source.name), working.balance(hit))
    )
    for index, step in enumerate(steps):
        y = _draw_step(ui, shell, serial, index, step, colors, column, y)
    if hit.kind == "lasting":
        return y
    y = heading(ui, _("Before and after"), column, y)
    # Three vectors of three parts do not fit on a line, so the change then goes on a second one.
    titles = [_("Before"), _("After"), _("Change")]
    widest = max(
        sum(painter.width(text, SMALL, True) + 8 for text in row[1:]) for _title, rows in table for row in rows
    )
    across = 3 if 0.85 * widest <= column.width - 44 else 2
    cells(ui, titles[:across], column.x + 44, column.right, y + 2, painter.theme.muted)
    for title, rows in table:
        painter.text(title, (column.x, y + 24), SMALL, bold=True)
        y += 24
        for owner, *texts in rows:
            y += 22
            if owner:
                badge(ui, shell, hit.first if owner == 1 else hit.second or 0, (column.x + 10, y), 9)
            else:
                painter.rule(column.x, y - 11, column.width)
                painter.text(_("Total"), (column.x, y), SMALL, room=46)
            cells(ui, texts[:across], column.x + 44, column.right, y, colors[owner], bold=not owner)
            if across == 2:
                y += 19
                painter.text(f"{titles[2]}  {texts[2]}", (column.right, y), SMALL, painter.theme.muted, "right")
        y += 4
    y = facts(ui, working.summary(hit), column, y + 18)
    if split := working.energy_split(hit):
        y = heading(ui, words.heading(_("Where the energy is"), "energy"), column, y - 6)
        for index, (label, *texts) in enumerate(split):
            color, last = None if index else painter.theme.muted, index == len(split) - 1
            if last:
                painter.rule(column.x, y - 2, column.width)
            painter.text(label, (column.x, y + 9), SMALL, bold=last, room=90)
            cells(ui, texts, column.x + 90, column.right, y + 9, color, bold=last)
            y += 22
        if hit.kind == "stuck":
            y = note(ui, _("Textbooks take the bodies as points, which cannot turn."), column, y + 6)
    return y


def _draw_buttons(ui: Ui, shell: Shell, serial: int, hit: Collision, column: FRect, y: float) -> float:
    player, camera = shell.lab.player, shell.stage.camera

    def show(facing: bool) -> None:
        player.pick(serial)
        shell.stage.return_to_lab_frame()
        if facing:
            camera.face(hit.normal, np.subtract(hit.v1, hit.v2))
        camera.look_at(contact_point(hit), min(hit.r1, hit.r2 or hit.r1))

    buttons = [("card.zoom", _("Zoom to it"), partial(show, False))]
    if camera.deep:
        buttons.append(("card.face", _("Face its plane"), partial(show, True)))
    alone = hit.kind in ("hit", "stuck") and hit.approaching and (hit.second or shell.lab.source.box)
    alone = alone and hit.size1 == hit.size2 == 1
    if alone:  # the other kinds need their neighbours, so they are saved with the whole moment
        buttons.append(("card.save", _("Save as a scene…"), partial(exporting.hit_as_scene, shell, hit)))
    return button_row(ui, column.x, y, column.width, buttons) + 2


def _draw_step(
    ui: Ui, shell: Shell, serial: int, index: int, step: working.Step, colors: tuple[int, ...], column: FRect, y: float
) -> float:
    painter, theme, player, top = ui.painter, ui.painter.theme, shell.lab.player, y
    lit, name = player.lit_step == index, f"step.{index + 1}"

    def light(toggle: bool) -> None:
        player.lit_step = None if lit and toggle else index
        player.pick(serial)

    painter.box(FRect(column.x, y + 5, 22, 22), theme.accent if lit else theme.well, 11)
    painter.text(str(index + 1), (column.x + 11, y + 16), SMALL, theme.on_accent if lit else theme.ink, "center", True)
    painter.text(step.title, (column.x + 30, y + 16), BODY, theme.accent if lit else None, bold=True)
    y += 30
    for line in step.lines:
        y = formulas.draw_line(painter, line, column.x + 10, y, column.width - 14, BODY, colors)
    if step.remark:
        y = painter.paragraph(step.remark, column.x + 10, y + 2, column.width - 14, SMALL, theme.muted)
    rect = FRect(column.x - 7, top, column.width + 10, y - top + 6)
    control = ui.add(Control(name, rect, click=partial(light, True), focus=partial(light, False)))
    if lit:
        shell.cached("lit", (serial, index), partial(ui.bring_into_view, control))
    if lit or ui.is_hot(name):
        painter.box(rect, theme.accent if lit else theme.line, 8, outline=1.6)
    return rect.bottom + 3


def _draw_finding(ui: Ui, shell: Shell, finding: Finding, column: FRect, y: float) -> float:
    painter, theme = ui.painter, ui.painter.theme
    for remark in finding.remarks or [_("sound")]:
        color = theme.danger if finding.faults else theme.ink
        y = painter.paragraph(words.sentence(remark) + ".", column.x, y, column.width, color=color, bold=True)
    if rows := findings.comparison(finding):
        y += 16
        painter.text(words.heading(_("After"), "speed"), (column.x, y), SMALL, theme.muted)
        cells(ui, [_("Recorded"), _("Exact")], column.x + 60, column.right, y, theme.muted)
        for sphere, *texts in rows:
            y += 24
            badge(ui, shell, sphere, (column.x + 10, y), 10)
            cells(ui, texts, column.x + 60, column.right, y, theme.legible(color_of(shell.lab, sphere)), bold=True)
        y += 8
    return facts(ui, findings.facts(finding), column, y + 8) + 4
