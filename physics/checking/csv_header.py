"""Finding a trajectory file's header, and what its columns and units are."""

import csv
import re
from dataclasses import dataclass

from physics.messages import InputError, _

_DELIMITERS = ",;\t"
_ALIASES = {
    "time": "t", "sphere": "id", "ball": "id", "body": "id", "name": "id", "m": "mass",
    "r": "radius", "posx": "x", "posy": "y", "posz": "z", "velx": "vx", "vely": "vy", "velz": "vz",
}  # fmt: skip
_COLUMNS = ("t", "id", "x", "y", "z", "vx", "vy", "vz", "mass", "radius")
# Each unit's size, and the system that it belongs to: pixels cannot be turned into metres.
_LENGTHS = {
    "m": (1.0, "m"), "cm": (1e-2, "m"), "mm": (1e-3, "m"), "km": (1e3, "m"), "м": (1.0, "m"),
    "px": (1.0, "px"), "pixel": (1.0, "px"), "pixels": (1.0, "px"),
}  # fmt: skip
_TIMES = {
    "s": (1.0, "s"), "sec": (1.0, "s"), "seconds": (1.0, "s"), "ms": (1e-3, "s"), "с": (1.0, "s"),
    "frame": (1.0, "frame"), "frames": (1.0, "frame"),
}  # fmt: skip
_MASSES = {"kg": (1.0, "kg"), "g": (1e-3, "kg"), "кг": (1.0, "kg")}


@dataclass(frozen=True)
class Header:
    line: int  # counted from 0
    delimiter: str
    cells: list[str]
    places: dict[str, int]  # each known column's place in a row
    factors: dict[str, float]  # to SI

    @property
    def axes(self) -> list[str]:
        return [axis for axis in "xyz" if axis in self.places]


def _name_and_unit(cell: str) -> tuple[str, str]:
    name, *unit = re.split(r"[(\[,]", cell.lower(), maxsplit=1)
    return re.sub(r"[\s_.#\"-]", "", name), re.sub(r"[\s)\]]", "", "".join(unit))


def _known(cells: list[str]) -> set[str]:
    names = (_name_and_unit(cell)[0] for cell in cells)
    return {_ALIASES.get(name, name) for name in names} & set(_COLUMNS)


def find_header(lines: list[str]) -> Header:
    """The header is the first line, and its delimiter the one, that shows the most known names."""
    splits = [
        (number, delimiter, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []))
        for number, line in enumerate(lines)
        for delimiter in _DELIMITERS
    ]
    line, delimiter, cells = max(splits, key=lambda split: len(_known(split[2])), default=(0, "", []))
    if len(_known(cells)) < 2:
        message = _("no header was found; one of the first rows must name the columns, like {example}")
        raise InputError(message.format(example="t,id,x,y,vx,vy,mass,radius"))
    try:
        places = _places(cells)
        return Header(line, delimiter, cells, places, _factors(cells, places))
    except InputError as error:
        raise InputError(_("row {row}: {problem}").format(row=line + 1, problem=error)) from None


def _places(cells: list[str]) -> dict[str, int]:
    names = [_name_and_unit(cell)[0] for cell in cells]
    places: dict[str, int] = {}
    for place, name in enumerate(names):
        column = _ALIASES.get(name, name)
        if column not in _COLUMNS or (column != name and column in names):
            continue  # an extra column
        if column in places:
            message = _("the columns “{one}” and “{other}” both mean {column}; remove or rename one")
            raise InputError(message.format(one=cells[places[column]], other=cells[place], column=column))
        places[column] = place
    dimensions = max((rank for rank, a in enumerate("xyz", 1) if {a, "v" + a} & set(places)), default=1)
    for column in ("t", "id", *(prefix + axis for axis in "xyz"[:dimensions] for prefix in ("", "v"))):
        if column not in places:
            raise InputError(_("the column {column} is missing").format(column=column))
    return places


def _factors(cells: list[str], places: dict[str, int]) -> dict[str, float]:
    units = {column: _name_and_unit(cells[place])[1] for column, place in places.items()}
    systems: dict[int, tuple[str, str]] = {}

    def size(column: str, unit: str, table: dict[str, tuple[float, str]]) -> float:
        cell = cells[places[column]]
        if unit not in table:
            message = _("the unit of the column “{column}” is not known; use one of {units}")
            raise InputError(message.format(column=cell, units=", ".join(filter(str.isascii, table))))
        factor, system = table[unit]
        first_system, first_cell = systems.setdefault(id(table), (system, cell))
        if system != first_system:
            message = _("the units of the columns “{one}” and “{other}” cannot be compared")
            raise InputError(message.format(one=first_cell, other=cell))
        return factor

    # A column with no unit is taken to be in those of x and t.
    length = size("x", units["x"], _LENGTHS) if units["x"] else 1.0
    time = size("t", units["t"], _TIMES) if units["t"] else 1.0
    factors = {"t": time}
    for column, unit in units.items():
        if column == "mass":
            factors[column] = size(column, unit, _MASSES) if unit else 1.0
        elif column.startswith("v"):
            over, _slash, under = unit.partition("/")
            if not unit and time != 1:
                message = _("the column “{column}” needs a unit, because t is not in seconds")
                raise InputError(message.format(column=cells[places[column]]))
            factors[column] = size(column, over, _LENGTHS) / size(column, under, _TIMES) if unit else length
        elif column not in ("t", "id"):
            factors[column] = size(column, unit, _LENGTHS) if unit else length
    return factors
