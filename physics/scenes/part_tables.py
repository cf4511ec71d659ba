"""The tables of a scene file that describe its apparatus."""

from collections.abc import Iterable
from typing import Any

from physics.parts import Burst, Part
from physics.scenes.toml_table import Table
from physics.support.files import naming

PART_KEYS = ("burst",)


def _read_burst(entry: Any) -> Burst:
    table = Table(entry, ("spheres", "energy", "time"))
    time = table.amount("time", "time") if "time" in table else None
    return Burst(table.need("spheres"), table.amount("energy", "energy"), time)


def read_parts(scene: Table) -> list[Part]:
    """Their values are not checked yet."""
    parts: list[Part] = []
    for kind, read in (("burst", _read_burst),):
        for number, entry in enumerate(scene.entries(kind), 1):
            with naming(f"{kind} {number}"):
                parts.append(read(entry))
    return parts


def part_entries(parts: Iterable[Part], kind: str) -> list[dict[str, Any]]:
    """The keys and values of each table of a kind."""
    return [
        {
            key: list(value) if isinstance(value, tuple) else value
            for key, value in vars(part).items()
            if value is not None
        }
        for part in parts
        if part.kind == kind
    ]
