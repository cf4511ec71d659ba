"""A lab file's lines as rows of cells. Its numbers tell the delimiter, since its header may have another."""

import csv
import re
from collections import Counter

from physics.recordings.cells import filled, is_a_comment, is_a_number, is_a_word
from physics.recordings.table_header import NoPositions, Row, opening_of
from physics.support.messages import InputError, _

# Ways to part names that are not parted as the numbers are. The last is the most eager.
_BETWEEN_NAMES = (r"\t", ";", ",", r"\s{2,}", r"(?<=[)\]])\s+", r"\s+(?![\s(\[])")
_WITH_TWO_USES_OF_A_COMMA = re.compile(r"([-−]?\d,\d+E[-+−]?\d+(,+|\b)){2,}\s*")  # Tracker's, as in 1,5E0,2,5E-1
_FLAG = re.compile(r"Flag\d+")  # MTrack2's columns, which hold a star or a space


def _delimiter_of(line: str) -> str | None:
    """A comma may be a decimal mark, so it comes last."""
    for mark in ";\t ,":
        cells = [cell.strip('" \r\n') for cell in line.split(mark)]
        numbers = sum(map(is_a_number, cells))
        if (numbers >= 2 and ", " not in line) if mark == " " else (numbers and len(cells) >= 2):
            return mark
    return None


def split_rows(lines: list[str]) -> tuple[list[Row], str]:
    """And the delimiter."""
    opening = opening_of(lines)
    votes = Counter(filter(None, map(_delimiter_of, opening)))
    if not votes:
        raise NoPositions(_("there are no rows of numbers in it"))
    mark = votes.most_common(1)[0][0]
    if mark == " ":
        return _split_at_spaces(lines, opening), mark
    if mark == "," and any(_WITH_TWO_USES_OF_A_COMMA.fullmatch(line) for line in opening):
        lines = [re.sub(r"(\d),(\d+E)", r"\1.\2", line) for line in lines]
    reader = csv.reader(lines, delimiter=mark, skipinitialspace=True)
    try:
        return list(reader), mark
    except csv.Error as error:
        raise InputError(_("row {row}: {problem}").format(row=reader.line_num, problem=error)) from None


def _split_at_spaces(lines: list[str], opening: list[str]) -> list[Row]:
    """Several spaces are one gap, unless they stand for empty cells. A line of words stays whole."""
    values = [line.rstrip("\r\n") for line in opening if _delimiter_of(line) == " "]
    has_empty_cells = len({line.count(" ") for line in values}) == 1 and len({len(line.split()) for line in values}) > 1
    if has_empty_cells and not _FLAG.search("".join(opening)):
        return [line.rstrip("\r\n").split(" ") for line in lines]
    rows = (line.replace("*", "").split() for line in lines)
    return [
        row if not row or row[0][0] in "0123456789-" or 2 * sum(map(is_a_number, row)) > len(row) else [line.strip()]
        for row, line in zip(rows, lines, strict=True)
    ]


def as_names(row: Row, width: int, mark: str) -> Row:
    """A row of the header, above rows of this width. Its names may all have landed in its first cell."""
    cells = [" ".join(cell.split()) for cell in row]
    if cells and cells[0] != "#":
        cells[0] = cells[0].lstrip("#% ")
    if len(filled(row)) != 1 or not row[0].strip():
        return cells
    splits = [re.split(gap, row[0].strip().lstrip("#% ")) for gap in _BETWEEN_NAMES]
    names = [name.strip('" ') for name in next((each for each in splits if len(each) == width), splits[-1])]
    return [name for name in names if not (mark == " " and _FLAG.fullmatch(name))]


def is_of_numbers(row: Row) -> bool:
    """Mostly; it may also hold a name or a note."""
    numbers = sum(map(is_a_number, row))
    return numbers >= 2 and 2 * numbers > len(filled(row))


def values_below(rows: list[Row], line: int) -> list[Row]:
    """Up to the next table or summary."""
    below: list[Row] = []
    for row in rows[line + 1 :]:
        if any(map(is_a_number, row)):
            below += [] if is_a_comment(row) else [row]
        elif len(below) > 1 and sum(map(is_a_word, row)) > 1:
            break
    return below
