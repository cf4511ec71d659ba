"""Times that a logger wrote as a clock shows them, such as 10:15:02.350, as seconds."""

import re

from physics.recordings.cells import cell_at, filled, is_a_number
from physics.recordings.column_names import columns_of
from physics.recordings.table_header import Row

_TIME = re.compile(
    r"(?:[\d./-]{6,10},?[ T])?(?:(?P<hours>\d\d?):)?(?P<minutes>\d\d?):(?P<seconds>\d\d)"
    r"(?:(?:[.,]|:(?=\d{3}))(?P<fraction>\d+))?(?:\s?[AP]M|Z|[-+]\d\d:?\d\d)?",
    re.I,
)
_AS_A_UNIT = re.compile(r"([hч]+:)?[mм]+:[sс]+([.,:]\w+)?", re.I)  # as in "Time (hh:mm:ss.sss)"
_HOUR = 3600  # s


def with_times_in_seconds(rows: list[Row], within: int) -> list[Row]:
    """Counted from the minute in which the file starts, so that 10:15:02.350 is 2.35 s.

    Whole seconds cannot time a hit, so they stay words. So do times of day beside the instrument's own clock, since a
    computer stamps a row only when it arrives. The first of them must be `within` so many rows.
    """
    opening = rows[:within]
    timed = [
        (line, place, found)
        for line, row in enumerate(opening)
        if any(map(is_a_number, row))
        for place, cell in enumerate(row)
        if ":" in cell and (found := _TIME.fullmatch(cell.strip()))
    ]
    with_fractions = [place for _line, place, found in timed if found["fraction"]]
    places = {place for place in with_fractions if with_fractions.count(place) > 1}
    if not places:
        return rows
    first, start = next((line, found) for line, place, found in timed if place in places)
    names = [columns_of(row) for row in opening[:first] if len(filled(row)) > 1][-2:]
    if any(each.quantity == "t" and at not in places for row in names for at, each in enumerate(row)):
        return rows
    point = "," if any("," in cell and is_a_number(cell) for row in opening[first:] for cell in row) else "."
    rows = [list(row) for row in rows]
    for place in places:
        _convert(rows, place, _whole_seconds(start) - int(start["seconds"]), point)
    return rows


def _whole_seconds(time: re.Match[str]) -> int:
    return _HOUR * int(time["hours"] or 0) + 60 * int(time["minutes"]) + int(time["seconds"])


def _convert(rows: list[Row], place: int, origin: int, point: str) -> None:
    """Each time is taken to be within half a turn of the last, since the clock goes round at noon or midnight."""
    last = 0
    for row in (row for row in rows if ":" in cell_at(row, place)):
        if found := _TIME.fullmatch(cell_at(row, place)):
            turn = 12 * _HOUR if found["hours"] else _HOUR
            last += (_whole_seconds(found) - origin - last + turn // 2) % turn - turn // 2
            row[place] = f"{last + float('0.' + (found['fraction'] or '')):.6f}".replace(".", point)
        else:
            row[place] = _AS_A_UNIT.sub("s", row[place])
