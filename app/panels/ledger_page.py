"""The ledger: every change of energy and momentum, by its cause."""

from pygame import FRect

from app.drawing.painter import BODY, SMALL
from app.shell import Shell
from app.text import numbers, words
from app.widgets.labels import facts, heading, note
from app.widgets.ui import Ui
from physics.support import _


def draw_ledger_page(ui: Ui, shell: Shell, column: FRect, y: float) -> float:
    painter, lab, ledger = ui.painter, shell.lab, shell.ledger
    split = column.right - (120, 150, 200)[lab.moment.dimensions - 1]
    muted, room = painter.theme.muted, column.right - split - 8
    painter.text(words.heading(_("Energy"), "energy"), (split, y + 10), SMALL, muted, "right")
    painter.text(words.heading(_("Momentum"), "momentum"), (column.right, y + 10), SMALL, muted, "right", room=room + 4)
    y += 22
    rows = words.ledger_rows(ledger, numbers.DIGITS, lab.scales.energy, lab.scales.total_momentum)
    for index, (label, energy, momentum) in enumerate(rows):
        first, last = index == 0, index == len(rows) - 1
        if first or index >= len(rows) - 2:
            painter.rule(column.x, y + 28 if first else y, column.width)
        if last and lab.player.side is not None:
            label = _("After") if lab.player.side else _("Before")
        taken = painter.text(energy, (split, y + 14), BODY - 1, None, "right", first or last)
        painter.text(label, (column.x, y + 14), BODY - 1, bold=first or last, room=taken.x - column.x - 6)
        painter.text(momentum, (column.right, y + 14), BODY - 1, None, "right", first or last, room)
        y += 28
    if lab.player.has_angular_momentum:
        y = heading(ui, words.heading(_("Angular momentum about the origin"), "angular_momentum"), column, y)
        y = facts(
            ui, words.angular_rows(ledger, numbers.DIGITS, lab.scales.total_momentum * lab.scales.length), column, y
        )
    text = _(
        "The start and now are measured from the spheres, in the lab frame. Each cause is booked "
        "as it acts, "
        "and the error is what none explains. Energy is kinetic and potential together, so "
        "gravity changes only momentum. Heights are from the floor, or in open space from the origin."
    )
    return note(ui, text, column, y + 10)
