"""Bringing spheres together: to glue them, or as the pieces of a burst."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from physics.kernel.tolerances import SPEED_NOISE
from physics.rigid import RigidBody, moving_rigidly, padded, pieces
from physics.spheres import Spheres
from physics.support.arrays import Array


def glued(spheres: Spheres, rows: Array) -> Spheres:
    """Some whole bodies as one, which has their momentum and their angular momentum."""
    part, size = spheres[rows], spheres.positions.shape[1]
    body = RigidBody.of(part)
    orbits = part.masses @ np.cross(body.arms, padded(part.velocities) - body.velocity)
    spin = np.linalg.solve(body.inertia, orbits + part.own_spin[1])
    glue = np.zeros(len(spheres), np.int64) if spheres.glue is None else spheres.glue.copy()
    spins = np.zeros((len(spheres), 3)) if spheres.spins is None else spheres.spins.copy()
    velocities = spheres.velocities.copy()
    glue[rows], spins[rows] = glue.max() + 1, spin
    velocities[rows] = (body.velocity + np.cross(spin, body.arms))[:, :size]
    return moving_rigidly(replace(spheres, velocities=velocities, glue=glue, spins=spins))


def _last_touch(offsets: Array, reaches: Array, way: Array) -> float:
    """How far (m) along a unit vector a point last leaves some balls, whose centres are at these offsets from it."""
    along = offsets @ way
    chords = reaches**2 - ((offsets - along[..., None] * way) ** 2).sum(axis=-1)
    return float((along[chords >= 0] + np.sqrt(chords[chords >= 0])).max())


def side_by_side(spheres: Spheres, one: int, other: int) -> Iterator[Spheres]:
    """Ways for two spheres' bodies to touch: the second slides along the line of centres, or else the first."""
    both = np.union1d(spheres.body_of(one), spheres.body_of(other))
    if not pieces(spheres[both]).any():
        yield spheres
        return
    for staying, moving in ((one, other), (other, one)):
        still, moved, positions = spheres.body_of(staying), spheres.body_of(moving), spheres.positions.copy()
        way = (positions[moving] - positions[staying]) / math.dist(positions[moving], positions[staying])
        offsets = positions[still, None] - positions[moved]
        positions[moved] += way * _last_touch(offsets, spheres.radii[still, None] + spheres.radii[moved], way)
        yield spheres.moved(positions)


def fanned_out(radii: Array, velocities: Array) -> Array:
    """Places from which pieces fly apart without meeting. The velocities are seen from their centre of mass.

    Each lies in the direction of its flight, so the burst adds no angular momentum. The slowest is at the
    origin, and each next one as near as it can be while it closes on none that is placed.
    """
    speeds, places = np.linalg.norm(velocities, axis=1), np.zeros(velocities.shape)
    order = np.argsort(speeds, kind="stable")
    for count, piece in enumerate(order[1:], 1):
        placed = order[:count]
        way = velocities[piece] / speeds[piece] if speeds[piece] else np.eye(velocities.shape[1])[0]
        drifts = velocities[piece] - velocities[placed]
        gains, leads = drifts @ way, (drifts * places[placed]).sum(axis=1)
        is_faster = gains > SPEED_NOISE * speeds[piece]
        clear = _last_touch(places[placed], radii[placed] + radii[piece], way)
        places[piece] = way * (leads[is_faster] / gains[is_faster]).max(initial=clear)
    return places


def as_one_shell(spheres: Spheres, rows: Sequence[int], changes: Array) -> Spheres:
    """Fan out a burst's pieces around the first, given their changes of velocity. They are glued to nothing else.

    Pieces that move as one are glued together, if they touch.
    """
    chosen, part = np.array(rows), spheres[np.array(rows)]
    velocities, positions = spheres.velocities.copy(), spheres.positions.copy()
    if len(spheres.body_of(rows[0])) == len(rows):  # a turning shell would not stay aimed
        velocities[chosen] = RigidBody.of(part).velocity[: velocities.shape[1]]
    after = velocities[chosen] - velocities[rows[0]] + changes
    places = fanned_out(part.radii, after - part.masses @ after / part.masses.sum())
    positions[chosen] = positions[rows[0]] + (places - places[0])
    glue = None if spheres.glue is None else np.where(np.isin(np.arange(len(spheres)), chosen), 0, spheres.glue)
    placed = moving_rigidly(replace(spheres, positions=positions, velocities=velocities, glue=glue))
    is_one = not np.ptp(velocities[chosen], axis=0).any() and not pieces(placed[chosen]).any()
    return glued(placed, np.sort(chosen)) if is_one else placed
