"""The tables of a scene file that describe its apparatus. Their keys and units are the parts' `fields`."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from physics.parts import KINDS, Form, Part, String, of_kind, part_name
from physics.scenes.toml_table import Table
from physics.support import validation
from physics.support.files import naming

_WITH_TABLES = [kind for kind in KINDS if kind is not String]  # a string is written with its sphere
PART_KEYS = tuple(kind.kind for kind in _WITH_TABLES)
SINGLE_KEYS = tuple(kind.kind for kind in _WITH_TABLES if kind.is_single)
Entry = dict[str, Any]


def _values(kind: type[Part], entry: Any, defaults: Mapping[str, Any]) -> dict[str, Any]:
    """By the fields' names, in SI units."""
    table, values = Table(entry, [field.key for field in kind.fields]), {}
    for field in kind.fields:
        if field.key not in table and (field.optional or field.name in defaults):
            values[field.name] = defaults.get(field.name)
        elif field.form is Form.SPHERES:
            values[field.name] = table.need(field.key)
        else:
            values[field.name] = table.amount(field.key, field.quantity)
    return values


def read_parts(scene: Table, box: tuple[float, ...] | None) -> list[Part]:
    """Their values are not checked yet."""
    parts = []
    for kind in _WITH_TABLES:
        for number, entry in enumerate(scene.entries(kind.kind), 1):
            with naming(part_name(kind.kind, number)):
                parts.append(kind(**_values(kind, entry, kind.defaults(box))))
    return parts


def read_string(entry: Any, sphere: int, position: tuple[float, ...]) -> String:
    """With no length, it is just taut."""
    with naming(String.kind):
        values = _values(String, entry, {"length": None})
        values["anchor"] = validation.vector(values["anchor"], "anchor", len(position))
        if values["length"] is None:
            values["length"] = math.dist(values["anchor"], position)
        return String(sphere, **values)


def _as_lists(value: Any) -> Any:
    return [_as_lists(each) for each in value] if isinstance(value, tuple) else value


def _entry(part: Part) -> Entry:
    values = {field.key: getattr(part, field.name) for field in part.fields}
    return {key: _as_lists(value) for key, value in values.items() if value is not None}


def part_entries(parts: Iterable[Part], kind: str) -> list[Entry]:
    """The keys and values of each table of a kind."""
    return [_entry(part) for part in parts if part.kind == kind]


def string_entries(parts: Iterable[Part]) -> dict[int, Entry]:
    """By the row of the sphere."""
    return {string.sphere - 1: _entry(string) for string in of_kind(String, parts)}
