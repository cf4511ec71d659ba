"""The [[glue]] tables of a scene file."""

from dataclasses import replace
from typing import Any

import numpy as np

from physics.rigid import about_axes, moving_rigidly
from physics.scenes.toml_table import Table
from physics.spheres import Spheres
from physics.support import validation
from physics.support.arrays import Array
from physics.support.files import naming
from physics.support.messages import InputError, _


def read_glue(entries: list[Any], spheres: Spheres) -> Spheres:
    """Tables that share a sphere make one body, so that a train can be written coupling by coupling."""
    glue, spins = np.zeros(len(spheres), np.int64), np.full((len(spheres), 3), np.nan)
    for number, entry in enumerate(entries, 1):
        with naming(f"glue {number}"):
            table = Table(entry, ("spheres", "spin"))
            rows = _read_rows(table.need("spheres"), len(spheres))
            if len(joined := np.setdiff1d(glue[rows], [0])):
                rows = np.union1d(rows, np.flatnonzero(np.isin(glue, joined)))
            given = spins[rows][~np.isnan(spins[rows, 0])]
            if "spin" in table:
                given = np.vstack([given, _read_spin(table.amount("spin", "spin"), spheres.positions.shape[1])])
            if (given != given[:1]).any():
                raise InputError(_("this body has been given two different spins"))
            glue[rows], spins[rows] = number, given[0] if len(given) else np.nan
    for row in np.flatnonzero((glue > 0) & spheres.column("spins").any(axis=1))[:1]:
        raise validation.about(validation.sphere_name(row), _("it is glued, so give the spin in its [[glue]] table"))
    return replace(spheres, glue=glue, spins=np.where(glue[:, None] > 0, spins, spheres.column("spins")))


def _read_rows(value: Any, count: int) -> Array:
    if len(set(numbers := validation.sphere_numbers(value))) < 2:
        raise InputError(_("spheres must be a list of two or more spheres’ numbers, such as [1, 2]"))
    for number in numbers:
        if not 1 <= number <= count:
            raise validation.no_such_sphere(number)
    return np.unique(value).astype(np.int64) - 1


def _read_spin(value: Any, dimensions: int) -> tuple[float, ...]:
    if dimensions == 1:
        raise InputError(_("nothing turns in 1D, so leave out spin"))
    return validation.vector(value, "spin", 3) if dimensions == 3 else (0.0, 0.0, validation.number(value, "spin"))


def glue_entries(spheres: Spheres) -> list[dict[str, Any]]:
    """Each body as the keys and values of its [[glue]]."""
    spheres, entries = moving_rigidly(spheres), []
    for rows in spheres.bodies:
        entries.append(entry := dict[str, Any](spheres=(rows + 1).tolist()))
        if spheres.spins is not None and any(spin := about_axes(spheres.spins[rows[0]], spheres.positions.shape[1])):
            entry["spin"] = spin[0] if len(spin) == 1 else list(spin)
    return entries
