"""Placing controls: rows down a column, and cells across a row."""

from pygame import FRect

FILL = -1.0  # a width that takes an equal share of what the others leave


class Rows:
    """Hands out rows of a column's width, each below the last."""

    def __init__(self, column: FRect, y: float, gap: float = 5.0) -> None:
        self.column, self.y, self.gap = column, y, gap

    def take(self, height: float, indent: float = 0.0) -> FRect:
        row = FRect(self.column.x + indent, self.y, self.column.width - indent, height)
        self.y += height + self.gap
        return row


def across(row: FRect, *widths: float, gap: float = 4.0) -> list[FRect]:
    """Cut a row into cells, from the left. A cell of no width takes no gap either."""
    spare = row.width - sum(max(width, 0) for width in widths) - gap * (sum(width != 0 for width in widths) - 1)
    cells, x = [], row.x
    for width in widths:
        width = max(spare, 0) / widths.count(FILL) if width == FILL else width
        cells.append(FRect(x, row.y, width, row.height))
        if width:
            x += width + gap
    return cells
