"""The tables of a scene file that describe its apparatus."""

import math
from collections.abc import Iterable
from typing import Any

from physics.parts import Barrier, Burst, Part, Peg, Piston, String, of_kind, part_name
from physics.scenes.toml_table import Table
from physics.support import validation
from physics.support.files import naming

PART_KEYS = ("burst", "peg", "barrier", "piston")  # a string is written with its sphere
_FILE_KEYS = {"start": "from", "end": "to"}
Entry = dict[str, Any]


def _read(kind: str, entry: Any, box: tuple[float, ...] | None) -> Part:
    if kind == "burst":
        table = Table(entry, ("spheres", "energy", "time"))
        time = table.amount("time", "time") if "time" in table else None
        return Burst(table.need("spheres"), table.amount("energy", "energy"), time)
    if kind == "peg":
        table = Table(entry, ("position", "radius"))
        return Peg(table.amount("position", "length"), table.amount("radius", "length"))
    if kind == "barrier":
        table = Table(entry, ("from", "to"))
        return Barrier(table.amount("from", "length"), table.amount("to", "length"))
    table = Table(entry, ("position", "velocity", "stop"))
    stop = table.amount("stop", "length") if "stop" in table else None
    return Piston(
        table.amount("position", "length", box[0] / 2 if box else 0), table.amount("velocity", "speed", 0), stop
    )


def read_parts(scene: Table, box: tuple[float, ...] | None) -> list[Part]:
    """Their values are not checked yet."""
    parts = []
    for kind in PART_KEYS:
        for number, entry in enumerate(scene.entries(kind), 1):
            with naming(part_name(kind, number)):
                parts.append(_read(kind, entry, box))
    return parts


def read_string(entry: Any, sphere: int, position: tuple[float, ...]) -> String:
    """With no length, it is just taut."""
    with naming("string"):
        table = Table(entry, ("anchor", "length"))
        anchor = validation.vector(table.amount("anchor", "length"), "anchor", len(position))
        return String(sphere, anchor, table.amount("length", "length", math.dist(anchor, position)))


def _entry(part: Part) -> Entry:
    given = {_FILE_KEYS.get(key, key): value for key, value in vars(part).items() if value is not None}
    return {key: list(value) if isinstance(value, tuple) else value for key, value in given.items() if key != "sphere"}


def part_entries(parts: Iterable[Part], kind: str) -> list[Entry]:
    """The keys and values of each table of a kind."""
    return [_entry(part) for part in parts if part.kind == kind]


def string_entries(parts: Iterable[Part]) -> dict[int, Entry]:
    """By the row of the sphere."""
    return {string.sphere - 1: _entry(string) for string in of_kind(String, parts)}
