"""Finding a trajectory file's header, and what its columns and units are."""

import csv
import re
from dataclasses import dataclass

from physics.support.messages import InputError, _

_DELIMITERS = ",;\t"
_ALIASES = {
    "time": "t", "sphere": "id", "ball": "id", "body": "id", "name": "id", "m": "mass",
    "r": "radius", "posx": "x", "posy": "y", "posz": "z", "velx": "vx", "vely": "vy", "velz": "vz",
}  # fmt: skip
_EXAMPLE = "t,id,x,y,vx,vy,mass,radius"
_OTHER_FORMATS = {
    "LAMMPS": r"^(ITEM: (TIMESTEP|TIME|UNITS)\s*$|LAMMPS (data file|\())",
    "XYZ": r"\A\s*\d+[ \t]*\r?\n.*\n[ \t]*\w+([ \t]+[-+.\deE]+){3}",
}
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
    line: int  # the last one of the header, counted from 0
    delimiter: str
    cells: list[str]
    # Each known column's place in a row, for each sphere of a wide table. Any other table has only the name "".
    spheres: dict[str, dict[str, int]]
    factors: dict[int, float]  # to SI, by place

    @property
    def axes(self) -> list[str]:
        return [axis for axis in "xyz" if axis in next(iter(self.spheres.values()))]

    def has(self, column: str) -> bool:
        return all(column in places for places in self.spheres.values())


def _name_and_unit(cell: str) -> tuple[str, str]:
    name, *unit = re.split(r"[(\[,]", cell.lower(), maxsplit=1)
    return re.sub(r"[\s_.#\"-]", "", name), re.sub(r"[\s)\]]", "", "".join(unit))


def _column(name: str) -> str:
    return _ALIASES.get(name, name)


def _owner_and_column(cell: str) -> tuple[str, str] | None:
    """For a wide table's names, such as x1, v2x, vx_a or "cue.x"."""
    words = re.findall(r"[^\W\d_]+|\d+", re.split(r"[(\[,]", cell, maxsplit=1)[0])
    splits = [(words[cut:], words[:cut]) for cut in (2, 1)] + [(words[:-cut], words[-cut:]) for cut in (2, 1)]
    for owner, parts in [(words[1:2], words[::2])] * (len(words) == 3) + splits:
        if owner and (column := _column("".join(parts).lower())) in _COLUMNS[2:]:
            return "".join(owner), column
    return None


def _known(cells: list[str]) -> set[object]:
    plain = {_column(_name_and_unit(cell)[0]) for cell in cells} & set(_COLUMNS)
    return {*plain, *(filter(None, map(_owner_and_column, cells)) if "t" in plain and "x" not in plain else ())}


def _split(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def _refuse_other_formats(lines: list[str]) -> None:
    text = "".join(lines[:12])
    for name, pattern in _OTHER_FORMATS.items():
        if re.search(pattern, text, re.M):
            message = _(
                "this is in the {name} format, which Carom does not read; write it as CSV, with the columns {example}"
            )
            raise InputError(message.format(name=name, example=_EXAMPLE))


def find_header(lines: list[str]) -> Header:
    """The header is the first line, and its delimiter the one, that shows the most known names."""
    _refuse_other_formats(lines)
    splits = [(number, mark, _split(line, mark)) for number, line in enumerate(lines) for mark in _DELIMITERS]
    line, delimiter, cells = max(splits, key=lambda split: len(_known(split[2])), default=(0, "", []))
    if len(_known(cells)) < 2:
        message = _("no header was found; one of the first rows must name the columns, like {example}")
        raise InputError(message.format(example=_EXAMPLE))
    units, last = [_name_and_unit(cell)[1] for cell in cells], line
    below = next((number for number in range(line + 1, len(lines)) if lines[number].strip(delimiter + " \r\n")), None)
    if below is not None and (given := _row_of_units(_split(lines[below], delimiter))):
        units, last = [own or other for own, other in zip(units, given + [""] * len(units), strict=False)], below
    try:
        spheres = _spheres(cells)
        factors = {place: size for each in spheres.values() for place, size in _factors(cells, units, each).items()}
        return Header(last, delimiter, cells, spheres, factors)
    except InputError as error:
        raise InputError(_("row {row}: {problem}").format(row=line + 1, problem=error)) from None


def _row_of_units(cells: list[str]) -> list[str]:
    """The units that a row gives, or nothing if it is a row of values."""
    units = [re.sub(r"[\s()\[\]#]", "", cell.lower()).strip("-–—") for cell in cells]
    some_known = any(unit in _LENGTHS or unit in _TIMES for unit in units) or not any(units)
    return units if some_known and not any(re.match(r"[+.,]?\d", unit) for unit in units if unit != "1") else []


def _spheres(cells: list[str]) -> dict[str, dict[str, int]]:
    names = [_name_and_unit(cell)[0] for cell in cells]
    shared: dict[str, int] = {}
    own: dict[str, dict[str, int]] = {}
    for place, name in enumerate(names):
        column, places = _column(name), shared
        if column not in _COLUMNS and "x" not in map(_column, names) and (found := _owner_and_column(cells[place])):
            column, places = found[1], own.setdefault(found[0], {})
        elif column not in _COLUMNS or (column != name and column in names):
            continue  # an extra column
        if column in places:
            message = _("the columns “{one}” and “{other}” both mean {column}; remove or rename one")
            raise InputError(message.format(one=cells[places[column]], other=cells[place], column=column))
        places[column] = place
    # Extra columns such as total_mass or force_x belong to no sphere.
    moving = {name: places for name, places in own.items() if "x" in places and "vx" in places}
    own = moving or {name: places for name, places in own.items() if "x" in places}
    spheres = {name: {k: v for k, v in shared.items() if k != "id"} | places for name, places in own.items()} or {
        "": shared
    }
    columns = {column for places in spheres.values() for column in places}
    if {"t", "x"} <= columns and not any(column.startswith("v") for column in columns):
        raise InputError(
            _("this file has positions only, and checking a hit needs the velocities too; add vx, vy or vz")
        )
    dimensions = max((rank for rank, a in enumerate("xyz", 1) if {a, "v" + a} & columns), default=1)
    for name, places in spheres.items():
        for column in ("t", *(prefix + axis for axis in "xyz"[:dimensions] for prefix in ("", "v"))):
            if column not in places:
                raise InputError(_("the column {column} is missing").format(column=column + name * (column != "t")))
    return spheres


def _factors(cells: list[str], all_units: list[str], places: dict[str, int]) -> dict[int, float]:
    units = {column: all_units[place] for column, place in places.items()}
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
    return {places[column]: factor for column, factor in factors.items()}
