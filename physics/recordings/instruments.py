"""The headers that lab instruments write: Tracker, Vernier, PASCO Capstone and Qualisys."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from physics.support.messages import InputError, _

TIME = r"t|time|zeit|temps|tiempo|время"
POSITION = r"position|pos|distance|displacement|posición|положение|координата|позиция"
_RUN = re.compile(r"(run|data ?set|trial|latest|опыт|серия)\b", re.I)
_CELL = re.compile(r"(?:(?P<before>[^:(]*):)?(?P<name>[^(\[]*)(?:[(\[](?P<unit>[^)\]]*)[)\]](?P<after>.*))?", re.S)
_EDGE = " ,_-{}\t"


@dataclass(frozen=True)
class Column:
    name: str  # "t", or an axis with or without a "v" before it
    unit: str = ""
    owner: str = ""  # a body; empty for a time that all share
    run: str = ""


def is_a_run(title: str) -> bool:
    """Rather than a body's name."""
    return bool(_RUN.match(title))


def _meaning(name: str) -> tuple[str, str] | None:
    """A column's quantity and its body. "p" is a position whose label may yet turn out to be an axis."""
    patterns = {
        "t": rf"(?:{TIME})(?P<owner>\W*\d*)",
        "v": r"(?P<axis>[xyz])[ -]velocity(?P<owner>.*)",
        "V": r"v_?{?(?P<axis>[xyz])}?(?P<owner>[\W\d_].*|)",
        "": rf"(?P<axis>[xyz])(?:[ -](?:{POSITION}))?(?P<owner>(?![ -]*\d*[ -]*(?:vel|acc))[\W\d_].*|)",
        "p": rf"(?:{POSITION})(?P<owner>[\W\d_].*|)",
    }
    for quantity, pattern in patterns.items():
        if found := re.fullmatch(pattern, name.strip(), re.I):
            return quantity.lower() + found.groupdict().get("axis", "").lower(), found["owner"].strip(_EDGE)
    return None


def _column(cell: str, above: str) -> Column | None:
    parts = _CELL.fullmatch(cell.strip())
    if not parts or not (meaning := _meaning(parts["name"])):
        return None
    run_above, owner_above = (above, "") if is_a_run(above) else ("", above)
    run = (parts["before"] or parts["after"] or "").strip() or run_above
    owner = meaning[1] or owner_above
    return Column(meaning[0], (parts["unit"] or "").strip(), owner, run)


def _with_axes(columns: dict[int, Column]) -> dict[int, Column]:
    """In "Position Y 1" the Y is an axis only if there is a "Position X 1" too. Else it is a yellow cart's label."""
    labels = {(each.run, each.owner.lower()) for each in columns.values() if each.name == "p"}

    def resolved(column: Column) -> Column:
        axis = re.fullmatch(r"([xyz])\b(.*)", column.owner, re.I)
        if axis and (column.run, "x" + axis[2].lower()) in labels:
            return replace(column, name=axis[1].lower(), owner=axis[2].strip(_EDGE))
        return replace(column, name="x")

    return {place: resolved(each) if each.name == "p" else each for place, each in columns.items()}


def named_columns(cells: list[str], above: list[str]) -> dict[int, Column] | None:
    """By place. None if these are plain names, such as t,x1,x2. A name in the row `above` holds up to the next."""
    plain = [_column(cell, "") for cell in cells]
    repeated = max(Counter(each for each in plain if each and each.name != "t").values(), default=0) > 1
    if not any(each and each.name == "t" for each in plain) or "id" in map(str.lower, cells):
        return None
    if not (repeated or any(each and (each.run or each.name == "p") for each in plain)):
        return None
    columns, label, seen = {}, "", Counter[Column]()
    for place, cell in enumerate(cells):
        label = above[place].strip() or label if repeated and place < len(above) else label
        if column := _column(cell, label):
            seen[column] += 1
            columns[place] = (
                replace(column, owner=f"{column.owner} {seen[column]}".strip()) if seen[column] > 1 else column
            )
    return _with_axes(columns)


def _is_a_frame(row: list[str]) -> bool:
    """Even if a cell is missing. To take the first frame for a header would shift every time."""
    numbers = sum(bool(re.match(r"[-+−]?\d", cell)) for cell in row)
    return len(row) >= 3 and numbers >= 2 and not re.fullmatch(r"[A-Z_]{4,}", row[0].strip(), re.I)


def qualisys_columns(rows: list[list[str]]) -> tuple[int, dict[int, Column], float | None] | None:
    """The last line before the values, the columns, and without a column of times the seconds between rows."""
    keys = {row[0].strip().upper(): [cell for cell in row[1:] if cell.strip()] for row in rows if row}
    if "MARKER_NAMES" not in keys:
        return None
    first = next((n for n, row in enumerate(rows) if _is_a_frame(row)), len(rows))
    names, width = keys["MARKER_NAMES"], len(rows[first]) if first < len(rows) else 0
    timed = width >= 3 * len(names) + 2 and "".join(rows[first][3 * len(names) : 3 * len(names) + 2]).strip() != ""
    timed = timed or "FRAME" in keys
    columns, start = ({1: Column("t", "s")}, 2) if timed else ({}, 0)
    for index, name in enumerate(names):
        columns |= {start + 3 * index + axis: Column("xyz"[axis], "mm", name.strip()) for axis in range(3)}
    try:
        return first - 1, columns, None if timed else 1 / float(keys["FREQUENCY"][0].replace(",", "."))
    except (KeyError, IndexError, ValueError, ZeroDivisionError):
        raise InputError(_("this Qualisys file has neither times nor a FREQUENCY")) from None
