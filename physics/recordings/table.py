"""Reading a trajectory CSV as people and spreadsheets really save it."""

import csv
import itertools
import math
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from physics.recordings.recording import Recording, RepeatedSample
from physics.recordings.table_header import Header, find_header
from physics.support import validation
from physics.support.arrays import Array
from physics.support.files import reading
from physics.support.messages import InputError, _

MOST_MEGABYTES = 2000
MOST_ROWS = 10_000_000
_HEADER_WITHIN = 100  # lines
_LONGEST_LINE = 100_000  # characters
_ROWS_AT_A_TIME = 20_000
_AS_TYPED = str.maketrans({",": ".", "−": "-", " ": "", "\xa0": "", "\u202f": ""})
_NOT_A_NUMBER = re.compile(r"[-+]?(nan(\(\w*\))?|1\.#(ind|qnan|inf)\d*|∞)|#(num|div/0)!", re.I)


class MissingSizes(InputError):
    """The file is usable once a mass and a radius are given."""


def read_recording(
    path: str | os.PathLike[str],
    mass: float | None = None,
    radius: float | None = None,
    progress: Callable[[float], None] = lambda share: None,
) -> Recording:
    """`mass` and `radius` serve a file that lacks those columns."""
    path = Path(path)
    with reading(path, MOST_MEGABYTES), path.open(encoding="utf-8-sig", newline="") as file:
        lines = iter(lambda: file.readline(_LONGEST_LINE), "")
        opening = list(itertools.islice(lines, _HEADER_WITHIN))
        header = find_header(opening)
        for column, value in (("mass", mass), ("radius", radius)):
            if not header.has(column) and value is None:
                message = _("there is no {column} column; add one, or give --{column}")
                raise MissingSizes(message.format(column=column))
        table = _Columns(header, {"mass": mass, "radius": radius})
        for numbers, rows in _batches(header, itertools.chain(opening[header.line + 1 :], lines)):
            table.add(numbers, rows)
            progress(os.lseek(file.fileno(), 0, os.SEEK_CUR) / path.stat().st_size)
        return table.recording()


def _batches(header: Header, lines: Iterator[str]) -> Iterator[tuple[list[int], list[list[str]]]]:
    """Data rows with their line numbers, less empty rows, comments and repeats of the header."""
    reader = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True)
    width, needed = len(header.cells), 1 + max(max(places.values()) for places in header.spheres.values())
    time_place = next(iter(header.spheres.values()))["t"]
    numbers: list[int] = []
    rows: list[list[str]] = []
    try:
        for row in reader:
            number = reader.line_num + header.line + 1
            if len(row) != width or not row[time_place][:1].isdigit():
                if not "".join(row).strip() or row[0].startswith("#") or row == header.cells:
                    continue
                if len(row) < needed or "".join(row[width:]).strip():
                    message = _("row {row} has {count} values, but the header has {width}")
                    message = message.format(row=number, count=len(row), width=width)
                    if len(row) < needed:
                        message += "; " + _("the column {column} is missing").format(column=header.cells[len(row)])
                    raise InputError(message)
            numbers.append(number)
            rows.append(row)
            if len(rows) == _ROWS_AT_A_TIME:
                yield numbers, rows
                numbers, rows = [], []
    except csv.Error as error:
        row_number = reader.line_num + header.line + 1
        raise InputError(_("row {row}: {problem}").format(row=row_number, problem=error)) from None
    if rows:
        yield numbers, rows


class _Columns:
    def __init__(self, header: Header, sizes: dict[str, float | None]) -> None:
        self._header, self._sizes = header, sizes
        self._places: dict[str, int] = {}  # of the sphere that is being read
        self._parts: dict[str, list[Array]] = defaultdict(list)
        self._names: dict[str, int] = {}
        self._first_with_mark: dict[str, tuple[int, str, str]] = {}
        self._count = 0

    def _complaint(self, row: int, column: str, problem: str) -> InputError:
        cell = self._header.cells[self._places[column]].strip()
        message = _("row {row}, column {column}: {problem}")
        return InputError(message.format(row=row, column=cell, problem=problem))

    def add(self, numbers: list[int], rows: list[list[str]]) -> None:
        for name, places in self._header.spheres.items():
            self._places = places
            if name:  # in a wide table, a sphere that is not there has empty cells
                motion = [place for column, place in self._places.items() if column[-1] in "xyz"]
                there = [index for index, row in enumerate(rows) if any(row[place].strip() for place in motion)]
                self._add_sphere(name, [numbers[index] for index in there], [rows[index] for index in there])
            else:
                self._add_sphere("1", numbers, rows)

    def _add_sphere(self, name: str, numbers: list[int], rows: list[list[str]]) -> None:
        self._count += len(rows)
        if self._count > MOST_ROWS:
            raise InputError(_("there are more rows than the limit of {limit}").format(limit=MOST_ROWS))
        if not rows:
            return
        self._parts["row"].append(np.array(numbers))
        for column, place in self._places.items():
            read = self._ids if column == "id" else self._numbers
            self._parts[column].append(read(column, [row[place] for row in rows], numbers))
        if "id" not in self._places:
            self._parts["id"].append(np.full(len(rows), self._names.setdefault(name, len(self._names))))
        for column in self._sizes.keys() - self._places.keys():
            self._parts[column].append(np.full(len(rows), self._sizes[column]))

    def _ids(self, column: str, cells: list[str], numbers: list[int]) -> Array:
        codes = {}
        for cell in dict.fromkeys(cells):
            name = cell.strip()
            if re.fullmatch(r"\d+[.,](0+|\d+e\+\d\d)", name):  # arrays of floats write 3 as 3.0 or 3.000e+00
                name = f"{float(name.replace(',', '.')):.17g}"
            if not name:
                raise self._complaint(numbers[cells.index(cell)], column, _("the value is missing"))
            codes[cell] = self._names.setdefault(name, len(self._names))
        return np.array([codes[cell] for cell in cells])

    def _numbers(self, column: str, cells: list[str], numbers: list[int]) -> Array:
        text = "\0".join(cells)
        self._watch_marks(column, text, cells, numbers)
        try:
            plain = text.replace(",", ".").split("\0") if "," in text else cells
            values = np.fromiter(map(float, plain), float, len(cells))
        except ValueError:
            values = np.array([self._number(column, *each) for each in zip(cells, numbers, strict=True)])
        check = validation.number if column == "t" else validation.positive
        suspect = {"t": ~(abs(values) <= validation.LARGEST), "mass": values < validation.SMALLEST}
        for index in np.flatnonzero(suspect.get("mass" if column == "radius" else column, False))[:1]:
            try:
                check(values[index], column)
            except InputError as error:
                raise self._complaint(numbers[index], column, str(error)) from None
        with np.errstate(over="ignore"):
            return values * self._header.factors[self._places[column]]

    def _number(self, column: str, cell: str, row: int) -> float:
        try:
            return float(cell.translate(_AS_TYPED))
        except ValueError:
            if _NOT_A_NUMBER.fullmatch(cell.strip()):
                return math.nan
            problem = _("“{value}” is not a number") if cell.strip() else _("the value is missing")
            raise self._complaint(row, column, problem.format(value=cell[:40])) from None

    def _watch_marks(self, column: str, text: str, cells: list[str], numbers: list[int]) -> None:
        """With both marks in one file, 1,234 could be about one or about a thousand."""
        seen = self._first_with_mark
        for mark in ".,":
            if mark not in seen and mark in text:
                index = next(index for index, cell in enumerate(cells) if mark in cell)
                self._number(column, cells[index], numbers[index])
                seen[mark] = (numbers[index], column, cells[index])
        if len(seen) == 2:
            problem = _(
                "“{value}” has a comma, but “{other}” in row {row} has a point; "
                "use one decimal mark and no thousands separator"
            )
            problem = problem.format(value=seen[","][2][:40], other=seen["."][2][:40], row=seen["."][0])
            raise self._complaint(*seen[","][:2], problem)

    def recording(self) -> Recording:
        if not self._count:
            raise InputError(_("there are no rows below the header"))
        whole = {column: np.concatenate(self._parts.pop(column)) for column in list(self._parts)}
        axes = self._header.axes
        try:
            return Recording.from_rows(
                whole["t"],
                whole["id"],
                np.column_stack([whole.pop(axis) for axis in axes]),
                np.column_stack([whole.pop("v" + axis) for axis in axes]),
                whole["mass"],
                whole["radius"],
                list(self._names),
            )
        except RepeatedSample as error:
            first, second = sorted(whole["row"][list(error.rows)])
            problem = _("{problem}; the other is in row {row}").format(problem=error, row=first)
            if "" in self._header.spheres and not self._header.has("id"):
                problem += "; " + _("several spheres need an id column")
            raise self._complaint(second, "t", problem) from None
