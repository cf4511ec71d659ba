"""Text that takes no input: labels, headings, notes and rows of values."""

from collections.abc import Sequence

from pygame import FRect

from app.drawing.painter import BODY, SMALL
from app.widgets.ui import Ui


def label(ui: Ui, text: str, cell: FRect, color: int | None = None) -> None:
    ui.painter.text(text, cell.midleft, SMALL + 0.5, color or ui.painter.theme.muted, room=cell.width)


def heading(ui: Ui, title: str, column: FRect, y: float) -> float:
    ui.painter.rule(column.x, y + 6, column.width)
    ui.painter.text(title, (column.x, y + 26), BODY, bold=True, room=column.width)
    return y + 42


def note(ui: Ui, text: str, column: FRect, y: float) -> float:
    return ui.painter.paragraph(text, column.x, y, column.width, SMALL + 0.5, ui.painter.theme.muted) + 8


def facts(ui: Ui, rows: Sequence[tuple[str, str]], column: FRect, y: float) -> float:
    """Names on the left, and values on the right."""
    for name, value in rows:
        taken = ui.painter.text(
            value, (column.right, y + 11), BODY - 1, align="right", bold=True, room=0.65 * column.width
        )
        ui.painter.text(name, (column.x, y + 11), BODY - 1, ui.painter.theme.muted, room=column.width - taken.width - 8)
        y += 23
    return y + 4


def cells(
    ui: Ui, texts: Sequence[str], left: float, right: float, y: float, color: int | None = None, bold: bool = False
) -> None:
    """Texts aligned right in equal columns. If one is too long, the columns share by need."""
    needs = [ui.painter.width(text, SMALL, bold) + 8 for text in texts]
    equal = (right - left) / len(texts)
    x, all_fit = left, all(ui.painter.fits(text, equal - 5, SMALL, bold) for text in texts)
    for text, need in zip(texts, needs, strict=True):
        width = equal if all_fit else need * (right - left) / sum(needs)
        x += width
        ui.painter.text(text, (x, y), SMALL, color, "right", bold, width - 5)
