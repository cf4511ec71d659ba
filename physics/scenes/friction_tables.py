"""The keys of a scene file for the ground, and for a sphere's spin and surface."""

from typing import Any

import numpy as np

from physics.rigid import rolling_spin
from physics.scenes.scene import Scene
from physics.scenes.toml_table import Table
from physics.settings import Ground, Settings
from physics.spheres import INERTIAS
from physics.support import validation
from physics.support.arrays import Array
from physics.support.files import naming
from physics.support.messages import InputError, _


def read_ground(scene: Table) -> Ground | None:
    if "ground" not in scene:
        return None
    with naming("ground"):
        table = Table(scene.get("ground"), ("friction", "gravity"))
        return Ground(table.amount("friction", ""), table.amount("gravity", "acceleration", Ground.gravity))


def ground_entries(scene: Scene) -> list[dict[str, Any]]:
    """One table, or none."""
    ground = scene.checked(scene.dimensions).ground
    return [dict(vars(ground))] if ground else []


def read_surface(table: Table) -> dict[str, Any]:
    """By the columns of `Spheres`. What a sphere or a fill leaves out is None."""
    return {
        "frictions": table.amount("friction", "") if "friction" in table else None,
        "inertias": table.get("inertia"),
        "rolls": table.flag("rolls") if "rolls" in table else None,
    }


def read_spin(table: Table, velocity: tuple[float, ...], radius: float, settings: Settings) -> Array:
    if str(table.get("spin")).strip().lower() == "rolling":
        if not (down := Ground.down(len(velocity)) if settings.ground else settings.gravity):
            raise InputError(_("a sphere needs the ground or gravity to be rolling; give its spin as a number"))
        return rolling_spin(np.array(velocity), radius, np.array(down))
    spin = table.amount("spin", "spin")
    return np.array(
        validation.vector(spin, "spin", 3) if isinstance(spin, list) else [0, 0, validation.number(spin, "spin")]
    )


def spin_entry(spin: Array) -> float | list[float]:
    x, y, z = (spin + 0.0).tolist()
    return [x, y, z] if x or y else z


def as_typed(key: str, value: float) -> float | str | bool:
    """A number from a column of `Spheres`, as a person would write it."""
    if key == "inertia":
        return next((name for name, inertia in INERTIAS.items() if inertia == value), float(value))
    return bool(value) if key == "rolls" else float(value)
