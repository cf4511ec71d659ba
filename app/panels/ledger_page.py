"""The ledger: every change of energy and momentum, by its cause."""

from pygame import FRect

from app import numbers, words
from app.drawing.painter import BODY, SMALL
from app.panels.parts import note
from app.shell import Shell
from app.widgets.ui import Ui
from physics.messages import _


def draw_ledger_page(ui: Ui, shell: Shell, column: FRect, y: float) -> float:
    painter, lab = ui.painter, shell.lab
    ledger = shell.cached("ledger", lab.source.stamp, lab.world.ledger)
    split = column.right - (120, 140, 186)[lab.moment.dimensions - 1]
    painter.text(words.heading(_("Energy"), "energy"), (split, y + 10), SMALL, painter.theme.muted, "right")
    painter.text(
        words.heading(_("Momentum"), "momentum"),
        (column.right, y + 10),
        SMALL,
        painter.theme.muted,
        "right",
        room=column.right - split - 4,
    )
    y += 22
    for label, amount in words.ledger_rows(ledger):
        measured, error = amount is ledger.start or amount is ledger.now, amount is ledger.error
        if measured or error:
            painter.rule(column.x, y + 28 * (amount is ledger.start), column.width)
        digits, shown = (
            (2, 0) if error else (4 - (lab.moment.dimensions == 3), 1)
        )  # the error is shown however small it is
        energy = numbers.short(amount.energy, 5 if shown else 2, shown * lab.scales.energy)
        momentum = numbers.vector(amount.momentum, digits, shown * lab.scales.total_momentum)
        taken = painter.text(energy, (split, y + 14), BODY - 1, None, "right", measured)
        painter.text(label, (column.x, y + 14), BODY - 1, bold=measured, room=taken.x - column.x - 6)
        painter.text(momentum, (column.right, y + 14), BODY - 1, None, "right", measured, column.right - split - 8)
        y += 28
    text = _(
        "The start and now are measured from the spheres, in the lab frame. Each cause is booked "
        "as it acts, "
        "and the error is what none explains. Energy is kinetic and potential together, so "
        "gravity changes only momentum."
    )
    return note(ui, text, column, y + 10)
