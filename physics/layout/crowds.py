"""Placing many spheres at once, without overlap."""

import math

import numpy as np

from physics.layout.placement import Room
from physics.support.arrays import Array
from physics.support.messages import InputError, _

Region = tuple[Array, Array]  # lowest and highest corner
_OPEN_SPACE_SPACING = 5.0  # radii between the spheres of a crowd that nothing confines
# Lattice spacings, in diameters, at which every other site makes the densest packing
_DENSEST = ((0.5,), (0.5, math.sqrt(0.75)), (math.sqrt(0.5),) * 3)


def scatter(room: Room, count: int, radius: float, generator: np.random.Generator, region: Region | None) -> Array:
    """Positions for a crowd: a random choice of the free sites of a shaken lattice."""
    dimensions = room.positions.shape[1]
    low, high = region or _whole(room, count, radius)
    if room.box:
        low, high = (np.maximum(low, np.divide(room.box, -2)), np.minimum(high, np.divide(room.box, 2)))
    high = np.r_[min(high[0], room.right), high[1:]]
    extent, diameter = high - low, 2 * radius
    if count == 0:
        return np.zeros((0, dimensions))
    if (extent >= diameter * (1 - 1e-12)).all():
        # Twice as many sites as spheres hides the lattice.
        spacing = max(diameter, _spacing_for(extent, 2 * count))
        for _attempt in range(12):
            shape = np.maximum(extent / spacing + 1e-9, 1).astype(int)
            pitch = extent / shape
            sites = low + (_indices(shape) + 0.5) * pitch
            sites += (generator.random(sites.shape) - 0.5) * np.maximum(pitch - diameter, 0)
            free = sites[~_blocked(room, sites, radius, low, pitch, shape)]
            if len(free) >= count:
                return _choose(free, count, generator)
            if spacing == diameter or len(sites) > 8 * count + 100_000:
                break
            spacing = max(diameter, spacing * 2 ** (-1 / dimensions))
        if spacing == diameter:
            pitch = diameter * np.array(_DENSEST[dimensions - 1])
            shape = (np.maximum(extent - diameter, 0) / pitch + 1e-9).astype(int) + 1
            sites = low + radius + _indices(shape) * pitch
            usable = _indices(shape).sum(axis=1) % 2 == 0
            free = sites[usable & ~_blocked(room, sites, radius, low + radius - pitch / 2, pitch, shape)]
            if len(free) >= count:
                return _choose(free, count, generator)
    message = _("count: there is no room for {count} spheres of this radius")
    raise InputError(message.format(count=count))


def _whole(room: Room, count: int, radius: float) -> Region:
    dimensions = room.positions.shape[1]
    if room.box:
        half = np.divide(room.box, 2)
    else:
        volume = count * (_OPEN_SPACE_SPACING * radius) ** dimensions
        volume += ((2 * room.radii + 2 * radius) ** dimensions).sum()
        half = np.full(dimensions, volume ** (1 / dimensions) / 2 + radius)
    return -half, half


def _spacing_for(extent: Array, sites: int) -> float:
    """The spacing that gives about so many sites, also when the region is a thin slab."""
    sides = np.sort(extent)
    for thin in range(len(sides)):
        spacing = math.exp((np.log(sides[thin:]).sum() - math.log(sites)) / (len(sides) - thin))
        if spacing <= sides[thin]:
            break
    return spacing


def _indices(shape: Array) -> Array:
    return np.indices(tuple(shape)).reshape(len(shape), -1).T


def _choose(sites: Array, count: int, generator: np.random.Generator) -> Array:
    return sites[np.sort(np.argsort(generator.random(len(sites)))[:count])]


def _blocked(room: Room, sites: Array, radius: float, low: Array, pitch: Array, shape: Array) -> Array:
    """Which lattice sites a sphere or the apparatus is too near."""
    blocked = room.barred(sites, radius)
    reach = room.radii + radius
    corners = np.clip((room.positions - reach[:, None] - low) // pitch, 0, shape - 1).astype(int)
    size_class = np.ceil(np.log2(reach / radius) * 2)
    for chosen in (np.flatnonzero(size_class == each) for each in np.unique(size_class)):
        block = _indices(np.minimum(2 * reach[chosen].max() // pitch + 2, shape).astype(int))
        for batch in np.array_split(chosen, 1 + len(chosen) * len(block) // 1_000_000):
            cells = np.minimum(corners[batch, None] + block, shape - 1)
            flat = np.ravel_multi_index(tuple(np.moveaxis(cells, 2, 0)), tuple(shape))
            distances = np.linalg.norm(sites[flat] - room.positions[batch, None], axis=2)
            blocked[flat[distances < reach[batch, None]]] = True
    return blocked


def random_velocities(count: int, dimensions: int, speed: float, generator: np.random.Generator) -> Array:
    """One speed, in directions spread evenly at random."""
    turn, height = 2 * np.pi * generator.random(count), 2 * generator.random(count) - 1
    if dimensions == 1:
        return np.asarray(np.where(height < 0, -speed, speed)[:, None] + 0.0)
    across = np.sqrt(1 - height**2) if dimensions == 3 else 1.0
    directions = np.column_stack([across * np.cos(turn), across * np.sin(turn), height])
    return np.asarray(speed * directions[:, :dimensions] + 0.0)


def scatter_by_size(positions: Array, radii: Array, box: tuple[float, ...] | None, moving: Array) -> Array:
    """Place the chosen spheres afresh among the others, the largest first."""
    positions = positions.copy()
    while moving.any():
        largest = radii[moving].max()
        batch = moving & (radii > largest / 1.5)
        room = Room(positions[~moving], radii[~moving], box)
        positions[batch] = scatter(room, batch.sum(), largest, np.random.default_rng(0), None)
        moving = moving & ~batch
    return positions
