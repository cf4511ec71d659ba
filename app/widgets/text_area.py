"""A field of several lines, which wraps its text."""

import re
from collections.abc import Callable

from pygame import FRect

from app.drawing.painter import BODY, LINE_HEIGHT, Painter
from app.widgets.control import Control, Pointer
from app.widgets.line_editor import LineEditor
from app.widgets.ui import Ui

_PAD, _LINE = 9.0, BODY * LINE_HEIGHT


def _line_spans(painter: Painter, text: str, width: float) -> list[tuple[int, int]]:
    """Where each line starts and ends in the text. A line keeps the space after it."""
    starts = [0]
    for word in re.finditer(r"[^ ]{1,24}", text):
        if word.start() > starts[-1] and painter.width(text[starts[-1] : word.end()]) > width:
            starts.append(word.start())
    return list(zip(starts, [*starts[1:], len(text)], strict=True))


def text_area(ui: Ui, name: str, rect: FRect, text: str, commit: Callable[[str], object], hint: str = "") -> Control:
    painter, theme, inner = ui.painter, ui.painter.theme, rect.inflate(-2 * _PAD, -_PAD)
    editor = ui.editor if ui.editor and ui.editor.name == name else None
    shown = editor.text if editor else " ".join(text.splitlines())
    spans = _line_spans(painter, shown, inner.width)
    caret_line = sum(start <= editor.caret for start, _end in spans[1:]) if editor else 0
    top = inner.y - max(caret_line + 1 - int(inner.height // _LINE), 0) * _LINE

    def begin() -> None:
        ui.editor = ui.editor or LineEditor(name, shown, commit)
        ui.editor.is_prose = True

    def place_caret(pointer: Pointer, selecting: bool) -> None:
        start, end = spans[min(max(int((pointer.at[1] - top) // _LINE), 0), len(spans) - 1)]
        places = range(start, end + (end == len(shown)))
        if ui.editor:
            ui.editor.move(
                min(places, key=lambda k: abs(inner.x + painter.width(shown[start:k]) - pointer.at[0])), selecting
            )

    def press(pointer: Pointer) -> None:
        begin()
        if pointer.double and ui.editor:
            ui.editor.anchor, ui.editor.caret = 0, len(shown)
        else:
            place_caret(pointer, pointer.shift)
            control.drag = lambda moved: place_caret(moved, True)

    control = ui.add(Control(name, rect, press=press, focus=begin))
    painter.box(rect, theme.surface if editor else theme.hover if ui.is_hot(name) else theme.well, 6)
    if editor:
        painter.box(rect, theme.accent, 6, outline=2)
    with painter.clipped(inner.inflate(4, 0)):
        if not shown:
            painter.paragraph(hint, inner.x + 3, top, inner.width, BODY, theme.muted)
        for line, (start, end) in enumerate(spans):
            y = top + line * _LINE
            if editor:
                places = (editor.selection.start, editor.selection.stop, editor.caret)
                left, right, caret = (inner.x + painter.width(shown[start : min(max(k, start), end)]) for k in places)
                if right > left:
                    painter.box(FRect(left, y, right - left, _LINE), theme.accent_soft)
                if line == caret_line:
                    painter.box(FRect(caret, y + 1, 1.5, _LINE - 2), theme.accent)
            painter.text(shown[start:end], (inner.x, y + _LINE / 2))
    return control
