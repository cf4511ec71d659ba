"""Typesetting: rows of symbols and fractions, with subscripts, primes and hats."""

from app.drawing.painter import Painter
from app.text.notation import Fraction, Line, Row, Symbol

_SUBSCRIPT = 0.7  # of the text size
_INDENT = 1.6


def row_width(painter: Painter, row: Row, size: float) -> float:
    total = 0.0
    for item in row:
        if isinstance(item, Fraction):
            total += max(row_width(painter, half, size) for half in (item.top, item.bottom)) + 0.4 * size
        else:
            marks = painter.width(item.subscript, _SUBSCRIPT * size)
            total += painter.width(item.text, size, item.strong) + max(marks, 0.3 * size if item.prime else 0)
    return total


def draw_row(painter: Painter, row: Row, x: float, y: float, size: float, colors: tuple[int, ...]) -> None:
    """`colors` are for plain symbols and those of spheres 1 and 2. y is the middle of the row."""
    for item in row:
        width = row_width(painter, (item,), size)
        if isinstance(item, Fraction):
            for half, side in ((item.top, -1), (item.bottom, 1)):
                start = x + (width - row_width(painter, half, size)) / 2
                draw_row(painter, half, start, y + (0.84 * side + 0.04) * size, size, colors)
            painter.strokes(
                (x + 0.1 * size, y + 0.08 * size), (x + width - 0.1 * size, y + 0.08 * size), colors[0], 1.1
            )
        else:
            _draw_symbol(painter, item, x, y, size, colors[item.sphere])
        x += width


def _draw_symbol(painter: Painter, symbol: Symbol, x: float, y: float, size: float, color: int) -> None:
    body = painter.text(symbol.text, (x, y), size, color, bold=symbol.strong)
    if symbol.subscript:
        painter.text(symbol.subscript, (body.right, y + 0.3 * size), _SUBSCRIPT * size, color)
    if symbol.prime:
        painter.text("′", (body.right, y), size, color)
    if symbol.hat:
        peak = (body.centerx, y - 0.52 * size)
        feet = [(body.centerx + side * 0.22 * size, y - 0.32 * size) for side in (-1, 1)]
        painter.strokes(feet, peak, color, size / 13)


def draw_line(
    painter: Painter, line: Line, x: float, y: float, width: float, size: float, colors: tuple[int, ...]
) -> float:
    """Flow a line's rows downward from y, shrinking any that is too wide. Returns the y below."""
    runs: list[Row] = []
    for row in line:
        indent = _INDENT * size if len(runs) > 1 else 0
        if runs and indent + row_width(painter, runs[-1] + row, size) <= width:
            runs[-1] += row
        else:
            runs.append(row)
    for index, run in enumerate(runs):
        indent, fitted = _INDENT * size if index > 0 else 0, size
        while indent + row_width(painter, run, fitted) > width and fitted > 0.5 * size:
            fitted *= 0.95
        height = size * (3.4 if any(isinstance(item, Fraction) for item in run) else 1.6)
        if y < painter.clip.bottom and y + height > painter.clip.top:
            draw_row(painter, run, x + indent, y + height / 2, fitted, colors)
        y += height
    return y
