"""What a burst does to its two bodies."""

import math
from dataclasses import replace

import numpy as np

from physics.kernel.state import BURST, ENTRY
from physics.rigid import RigidBody, joints, moving_rigidly, padded
from physics.spheres import Spheres
from physics.support.arrays import Array


def _broken(spheres: Spheres, one: int, other: int) -> Spheres:
    """If two spheres are in one body, it splits. Each sphere goes with the one that fewer joints lead to."""
    rows = spheres.body_of(one)
    if spheres.glue is None or other not in rows:
        return spheres
    pairs, glue = rows[joints(spheres[rows])], spheres.glue.copy()
    pairs, whole = np.vstack([pairs, pairs[:, ::-1]]), glue[one]
    glue[[one, other]] = glue.max() + np.array([1, 2])
    while len(edge := pairs[(glue[pairs[:, 0]] != whole) & (glue[pairs[:, 1]] == whole)]):
        glue[edge[:, 1]] = glue[edge[:, 0]]
    return moving_rigidly(replace(spheres, glue=glue))


def burst(spheres: Spheres, one: int, other: int, energy: float) -> tuple[Spheres, Array]:
    """The spheres just after it, and its record, without the time and the ids.

    An impulse J adds J u + J² / 2μ to the kinetic energy, where u is the speed of parting before
    it, and μ the reduced mass along the line of centres. A piece that is a lone sphere cannot
    spin, so the impulse also takes over the energy of that spin.
    """
    pieces, record = _broken(spheres, one, other), np.zeros(1, ENTRY)
    entry, spin_energy = record[0], spheres.own_spin[0] - pieces.own_spin[0]
    x1, x2 = padded(pieces.positions[[one, other]])
    normal = entry["normal"] = (x2 - x1) / math.dist(x1, x2) + 0.0
    sides = []
    for k, row in (("1", one), ("2", other)):
        body = RigidBody.of(pieces[rows := pieces.body_of(row)])
        lever = np.cross(body.arms[np.searchsorted(rows, row)], normal)
        turn = np.linalg.solve(body.inertia, lever)  # the change of spin by a unit impulse
        entry["m" + k], entry["r" + k], entry["size" + k] = body.mass, pieces.radii[row], len(rows)
        entry["x" + k], entry["v" + k] = padded(pieces.positions[row]), body.velocity
        entry[f"v{k}n"] = padded(pieces.velocities[row]) @ normal
        entry["effective_m" + k] = 1 / (1 / body.mass + lever @ turn) if lever.any() else body.mass
        sides.append((k, rows, body, turn))
    m1, m2, parting = entry["effective_m1"], entry["effective_m2"], entry["v2n"] - entry["v1n"]
    reduced, added = m1 * (m2 / (m1 + m2)), energy + spin_energy
    root = math.sqrt(parting**2 + 2 * added / reduced)
    impulse = 2 * added / (root + parting) if parting > 0 else reduced * (root - parting)
    velocities, spins = pieces.velocities.copy(), None if pieces.spins is None else pieces.spins.copy()
    for (k, rows, body, turn), push in zip(sides, (-impulse, impulse), strict=True):
        spin = body.spin + push * turn
        velocities[rows] += (push * (normal / body.mass + np.cross(turn, body.arms)))[:, : velocities.shape[1]]
        if spins is not None:
            spins[rows] = spin
        entry[f"v{k}_after"] = body.velocity + push * normal / body.mass
        entry[f"v{k}n_after"] = entry[f"v{k}n"] + push / entry["effective_m" + k]
        entry["turning"] += body.spin @ body.inertia @ body.spin / 2
        entry["turning_after"] += spin @ body.inertia @ spin / 2
    entry["turning"] += spin_energy
    entry["kind"], entry["shared"], entry["impulse"], entry["energy_lost"] = BURST, 1, impulse, -energy
    return replace(pieces, velocities=velocities, spins=spins), record
