"""The tables of a lab's sheet, which may stand one under another, with titles, notes and summaries between."""

import itertools
from contextlib import suppress
from dataclasses import replace

from physics.recordings.cells import Cells, as_number, cell_at, filled, is_a_comment, is_a_number, is_a_word
from physics.recordings.engine_header import refuse_other_formats
from physics.recordings.lab_header import header_as_named, lab_header
from physics.recordings.rows import as_names, split_rows
from physics.recordings.sheets import Sheet
from physics.recordings.table_header import HEADER_WITHIN, Header, NoPositions, Row, UnclearColumns, opening_of
from physics.recordings.times_of_day import with_times_in_seconds
from physics.recordings.vocabulary import SUMMARY, folded, is_a_run
from physics.support.messages import InputError, _

_MOST_ROWS = 1_000_000
_RECENT = 8  # rows that show the usual step of the clock
_LONGEST_PAUSE = 20  # usual steps of the clock across a note


class LabTable(Cells):
    def __init__(self, header: Header) -> None:
        super().__init__(header, has_gaps=True)
        self.numbers: list[int] = []  # of the rows, from 1
        self.rows: list[Row] = []
        self.clocks = header.places("t", "dt") or header.places("frame")
        self._motion = self.clocks + header.places("x", "y", "z")

    def take(self, rows: list[Row], start: int) -> int:
        """Rows of values, up to one with words in their place. Returns its index."""
        first, needed = self._motion[0], 1 + self.header.places()[-1]
        for index in range(start, len(rows)):
            row = rows[index]
            if len(row) < needed or not (row[first][:1].isdigit() and row[first][-1].isdigit()):
                if not filled(row):
                    continue
                if not self.has_values(row):
                    return index
            self.numbers.append(index + 1)
            self.rows.append(row)
        return len(rows)

    def has_values(self, row: Row) -> bool:
        if is_a_comment(row):
            return False
        if any(is_a_number(cell_at(row, place)) for place in self.clocks):
            return True
        cells = [cell_at(row, place) for place in self._motion]
        is_a_gap = not self.clocks and len(row) > self._motion[-1] and any(cells)  # each row is a frame, so it counts
        return (is_a_gap or any(map(is_a_number, cells))) and not any(map(is_a_word, cells))

    def is_mistyped(self, row: Row) -> bool:
        """Whether a row that has no time would otherwise be one of values."""
        cells = [cell_at(row, place) for place in self._motion]
        is_named = is_a_comment(row) or _is_a_summary(row) or is_a_run(cells[0])
        return not is_named and sum(map(is_a_word, cells)) == 1 and any(map(is_a_number, cells))

    def goes_on_with(self, row: Row) -> bool:
        """Whether the clock runs on into this row."""
        if not self.header.places("t", "frame"):
            return True
        cells = [cell_at(each, self.clocks[0]) for each in (*self.rows[-_RECENT:], row)]
        times = [as_number(cell) for cell in cells if is_a_number(cell)]
        if len(times) < 3:
            return True
        return 0 <= times[-1] - times[-2] <= _LONGEST_PAUSE * (times[-2] - times[0]) / (len(times) - 2)

    def finish(self) -> None:
        """Drop a summary that is numbered like the rows above it, and give the rest one width."""
        while len(self.clocks) <= 1 and _is_a_summary(self.rows[-1]) and not _is_a_summary(self.rows[0]):
            del self.rows[-1], self.numbers[-1]
        header, needed = self.header, 1 + self.header.places()[-1]
        width, widths = len(header.cells), set(map(len, self.rows))
        if max(widths) > width and header.instrument != "qualisys":
            for number, row in zip(self.numbers, self.rows, strict=True):
                if any(map(is_a_number, row[width:])):  # as when a comma is both the delimiter and the decimal mark
                    raise self.wrong_width(number, row, needed)
        if self.clocks and max(widths) <= self.clocks[0]:
            raise self.wrong_width(self.numbers[0], self.rows[0], needed)
        if min(widths) < needed:
            usual = max(widths)
            for number, row in zip(self.numbers, self.rows, strict=True):
                # Between spaces, nothing shows which cells are missing.
                if header.delimiter == " " and 1 < len(row) < min(usual, needed) and number != self.numbers[-1]:
                    message = _(
                        "row {row} has fewer values than others, and spaces do not show which are missing; "
                        "export it with commas or tabs"
                    )
                    raise InputError(message.format(row=number))
                row += [""] * (needed - len(row))


def _is_a_summary(row: Row) -> bool:
    return any(folded(cell).strip(" :.").lower() in SUMMARY for cell in row[:2])


def lab_tables(sheet: Sheet, columns: str | None) -> list[LabTable]:
    """`columns` names the columns, whatever the sheet calls them."""
    lines = list(itertools.islice(sheet.lines, _MOST_ROWS + 1))
    refuse_other_formats(lines)
    rows, mark = split_rows(lines)
    within = len(opening_of(lines))
    rows = with_times_in_seconds(rows, within)
    opening = rows[:within]
    header = header_as_named(opening, mark, columns) if columns else lab_header(opening, mark)
    if len(lines) > _MOST_ROWS:
        raise InputError(_("there are more rows than the limit of {limit}").format(limit=_MOST_ROWS))
    tables = [table for table in _tables(rows, header, bool(columns)) if table.rows]
    for table in tables:
        table.finish()
    return tables


def _tables(rows: list[Row], header: Header, is_named: bool) -> list[LabTable]:
    """At each stretch of words the table goes on, or another starts, or a summary does, whose rows are dropped."""
    table, start, opening = LabTable(header), header.line + 1, rows[: header.line + 1]
    tables = [table]
    while (stop := table.take(rows, start)) < len(rows):
        start = next((index for index in range(stop, len(rows)) if table.has_values(rows[index])), len(rows))
        words, in_a_summary = [row for row in rows[stop:start] if filled(row)], table is not tables[-1]
        title = " ".join(filled(words[-1])).lstrip("# ")
        if table.rows and not is_named and (found := _next_header(rows, stop, start, header)):
            if in_a_summary or found.title or (found.cells, found.runs) != (header.cells, header.runs):
                tables.append(table := LabTable(found))
            header, start = found, found.line + 1
        elif start == len(rows):
            break
        elif len(words) == start - stop and all(map(table.is_mistyped, words)):
            table.numbers += range(stop + 1, start + 1)  # they are refused where their values are read
            table.rows += words
        elif is_a_run(title):
            tables.append(table := LabTable(_retitled(header, title)))
        elif not (table.goes_on_with(rows[start]) or is_a_comment(words[-1]) or words[-1] in opening):
            table = LabTable(_retitled(header, title))
            if not (in_a_summary or _heads_other_columns(words[-1], rows[start], header)):
                tables.append(table)
    return tables


def _retitled(header: Header, title: str) -> Header:
    return replace(header, title=title, runs=header.runs if len(header.runs) > 1 else {"": header.spheres})


def _heads_other_columns(words: Row, values: Row, header: Header) -> bool:
    names = filled(as_names(words, len(values), header.delimiter) if header.delimiter == " " else words)
    return len(names) > 1 and (header.delimiter != " " or len(names) >= len(values))


def _next_header(rows: list[Row], stop: int, start: int, header: Header) -> Header | None:
    """Among the rows of words from `stop` up to `start`."""
    if any(sum(map(is_a_word, as_names(row, len(header.cells), header.delimiter))) > 1 for row in rows[stop:start]):
        first = max(stop, start - HEADER_WITHIN // 2)
        with suppress(NoPositions, UnclearColumns):
            found = lab_header(rows[first : start + HEADER_WITHIN // 2], header.delimiter)
            is_of_tracks = found.places("t", "dt", "y") or found.cells == header.cells  # not MTrack2's distances
            if first + found.line < start and is_of_tracks:
                return replace(found, line=first + found.line)
    return None
