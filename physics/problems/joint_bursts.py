"""A problem like some bursts that were solved together, or with what braces them, but with numbers of its own."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from physics.engine.bracing import Touch
from physics.engine.bursting import fire
from physics.kernel.state import BODY
from physics.parts import Burst
from physics.records import Collision, Vector
from physics.rigid import padded
from physics.spheres import Spheres
from physics.support.arrays import Array

_DIGITS = 4


def _printed(vectors: Array) -> Array:
    """Rounded as a problem gives them, without the dust beside the largest."""
    clear = np.where(abs(vectors) > 1e-9 * abs(vectors).max(), vectors, 0.0)
    return np.array([float(f"{part:.{_DIGITS}g}") for part in clear.ravel()]).reshape(vectors.shape)


def solved_together(
    hit: Collision, masses: Sequence[float], velocities: Sequence[Vector], energies: Sequence[float]
) -> Collision:
    """The values are for the hit's `everyone`, who become spheres 1, 2 and so on, and for its bursts in order."""
    ids, _masses, _before, _after, given, radii = zip(*hit.everyone, strict=True)
    places, rows = _printed(np.subtract(given, given[0])), {sphere: row for row, sphere in enumerate(ids)}
    pairs = [(rows[each.first], rows[each.second]) for each in hit.together if each.is_burst and each.second]
    bursts = [Burst(pair, energy) for pair, energy in zip(pairs, energies, strict=True)]
    touches, walls = [], list[str | None]()
    for contact in hit.together[len(bursts) :]:
        row = rows[contact.first]
        if contact.second:
            partner, way = rows[contact.second], places[rows[contact.second]] - places[row]
        else:
            partner, way = len(ids) + len(walls), _printed(np.array(contact.normal))
            walls.append(contact.wall)
        touches.append(Touch(row, partner, padded(way / np.linalg.norm(way))))
    spheres = Spheres.checked(places, velocities, masses, radii)
    _spheres, entries = fire(spheres, np.zeros(len(walls), BODY), bursts, touches)
    records = []
    for entry in entries:
        wall = int(entry["second"]) - len(ids)
        second, name = (int(entry["second"]) + 1, None) if wall < 0 else (None, walls[wall])
        record = Collision.from_entry(entry, places.shape[1])
        records.append(replace(record, first=record.first + 1, second=second, wall=name))
    own = records[pairs.index((0, 1))]
    return replace(own, together=tuple(records)) if len(records) > 1 else own
