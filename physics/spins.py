"""A lone sphere's spin: which parts it can have, and how it compares with rolling on the ground."""

from dataclasses import replace

import numpy as np

from physics.rigid import padded, rolling_spin
from physics.settings import Ground
from physics.spheres import Spheres
from physics.support.arrays import Array

_ROLLING = 1e-9  # share of a spin by which one that counts as rolling may differ


def spin_axes(dimensions: int, on_ground: bool) -> list[int]:
    """Those about which friction can spin a sphere."""
    return {1: [2] if on_ground else [], 2: [0, 1, 2] if on_ground else [2], 3: [0, 1, 2]}[dimensions]


def carried_spins(spheres: Spheres, old: tuple[int, bool], new: tuple[int, bool]) -> Spheres:
    """From one kind of scene to another, each given by its dimensions and whether it is on the ground.

    Up is z on a 2D ground and y elsewhere. Spins turn with it, so a ball that rolls along x still does.
    """
    if spheres.spins is None or old == new:
        return spheres
    x, y, z = spheres.spins.T
    turned = np.column_stack([x, z, -y] if old == (2, True) else [x, -z, y] if new == (2, True) else [x, y, z])
    spins = np.where(np.isin(range(3), spin_axes(*new)), turned + 0.0, 0.0)
    return replace(
        spheres, spins=spins if spheres.glue is None else np.where(spheres.glue[:, None], spheres.spins, spins)
    )


def _own_axes(velocity: Array) -> Array:
    """Of a ball that moves on the ground, as rows: ahead, to its left, and up."""
    ahead, up = padded(velocity) / np.linalg.norm(velocity), -np.array(Ground.down(len(velocity)))
    return np.array([ahead, np.cross(up, ahead), up])


def tip_of(spin: Array, velocity: Array, radius: float, inertia: float) -> Array:
    """Where a level cue gives a ball this motion: to the right of its centre and above it, in radii."""
    _ahead, top, side = _own_axes(velocity) @ spin * (inertia * radius / np.linalg.norm(velocity))
    return np.array([side, top])


def spin_from_tip(tip: Array, velocity: Array, radius: float, inertia: float) -> Array:
    """The reverse of `tip_of`."""
    own = np.array([0.0, tip[1], tip[0]]) * (np.linalg.norm(velocity) / (inertia * radius))
    return np.asarray(own @ _own_axes(velocity) + 0.0)


def spin_after_aiming(spin: Array, old: Array, new: Array, radius: float) -> Array:
    """For a ball on the ground that is given a new velocity. It still rolls if it did, and topspin stays topspin."""
    if not old.any():
        return spin
    down = np.array(Ground.down(len(old)))
    if np.linalg.norm(spin - rolling_spin(old, radius, down)) <= _ROLLING * np.linalg.norm(spin):
        return rolling_spin(new, radius, down)
    if not new.any() or np.array_equal(before := _own_axes(old), after := _own_axes(new)):
        return spin
    return np.asarray(before @ spin @ after + 0.0)
