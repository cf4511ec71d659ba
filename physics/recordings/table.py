"""An engine's table of states, read a batch of rows at a time."""

import csv
import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from physics.recordings.cells import Cells, cell_at, is_a_comment
from physics.recordings.engine_header import engine_header
from physics.recordings.sheets import Sheet, opened_sheets
from physics.recordings.table_header import Header, NoHeader, NoPositions, PositionsOnly, Row, no_positions, opening_of
from physics.support.messages import InputError, _

_ROWS_AT_A_TIME = 20_000

Batch = tuple[list[int], list[Row]]  # line numbers, and rows


@contextmanager
def opened(path: Path, progress: Callable[[float], None] = lambda share: None) -> Iterator["Table"]:
    with opened_sheets(path) as sheets:
        header, sheet = _sheet_of_states(sheets)
        with sheet.named_in_complaints():
            yield Table(header, sheet.lines, lambda: progress(sheet.share_read()))


def _sheet_of_states(sheets: list[Sheet]) -> tuple[Header, Sheet]:
    """With the lines below its header. Other sheets may hold notes or calculations."""
    found, errors = [], []
    for sheet in sheets:
        opening = opening_of(sheet.lines)
        try:
            with sheet.named_in_complaints():
                header = engine_header(opening)
            found.append((header, replace(sheet, lines=itertools.chain(opening[header.line + 1 :], sheet.lines))))
        except InputError as error:
            errors.append(error)
    if len(found) > 1:
        message = _("the sheets {names} each hold a recording; save the one to check as a file of its own")
        raise PositionsOnly(message.format(names=", ".join(sheet.name for _header, sheet in found)))
    if not found:
        # A sheet that can be measured says the most, and one with no header the least.
        errors.sort(key=lambda error: (not isinstance(error, PositionsOnly), isinstance(error, NoHeader | NoPositions)))
        raise errors[0] if errors and not isinstance(errors[0], NoPositions) else no_positions()
    return found[0]


class Table(Cells):
    def __init__(self, header: Header, lines: Iterator[str], report: Callable[[], None]) -> None:
        super().__init__(header, has_gaps=False)
        self._lines, self._report = lines, report

    def batches(self) -> Iterator[Batch]:
        """The rows of values, less empty rows, comments and repeats of the header."""
        header, places = self.header, self.header.places()
        lines = (line.strip() for line in self._lines) if header.delimiter == " " else self._lines
        reader = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True)
        width, needed, time_place = len(header.cells), 1 + max(places), header.places("t")[0]
        numbers: list[int] = []
        rows: list[Row] = []
        try:
            for row in reader:
                number = reader.line_num + header.line + 1
                if len(row) != width or not row[time_place][:1].isdigit():
                    if not any(cell_at(row, place) for place in places) or is_a_comment(row) or row == header.cells:
                        continue
                    if len(row) < needed or ("".join(row[width:]).strip() and not header.instrument):
                        raise self.wrong_width(number, row, needed)
                numbers.append(number)
                rows.append(row)
                if len(rows) == _ROWS_AT_A_TIME:
                    yield numbers, rows
                    self._report()
                    numbers, rows = [], []
        except csv.Error as error:
            row_number = reader.line_num + header.line + 1
            raise InputError(_("row {row}: {problem}").format(row=row_number, problem=error)) from None
        if rows:
            yield numbers, rows
