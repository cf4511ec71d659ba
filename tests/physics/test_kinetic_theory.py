"""Results of kinetic theory, with m = d = 1 so that kT is the variance of a velocity part."""

import math

import numpy as np
import pytest

from physics import World
from tests.support.worlds import gas


def enskog_rate(dimensions, packing, temperature):
    """Hits a second for one sphere. Contact values: Henderson (2D), Carnahan and Starling (3D)."""
    if dimensions == 2:
        contact, density = (1 - 7 * packing / 16) / (1 - packing) ** 2, 4 * packing / math.pi
        return 2 * density * contact * math.sqrt(math.pi * temperature)
    contact, density = (1 - packing / 2) / (1 - packing) ** 3, 6 * packing / math.pi
    return 4 * density * contact * math.sqrt(math.pi * temperature)


def temperature(world):
    return 2 * world.kinetic_energy / (len(world) * world.dimensions)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_one_speed_spreads_into_maxwells_distribution(dimensions):
    settings = gas(5000, dimensions)
    settings["velocities"] *= 6 / np.linalg.norm(settings["velocities"], axis=1, keepdims=True)
    world = World(**settings)

    def kolmogorov_distance():
        x = np.sort(np.linalg.norm(world.velocities, axis=1)) / math.sqrt(temperature(world))
        below = 1 - np.exp(-(x**2) / 2)
        if dimensions == 3:
            below = np.vectorize(math.erf)(x / 2**0.5) - (2 / math.pi) ** 0.5 * x * np.exp(-(x**2) / 2)
        return abs(below - np.arange(0.5, len(x)) / len(x)).max()

    assert kolmogorov_distance() > 0.3
    world.advance(6)
    assert kolmogorov_distance() < 1.95 / math.sqrt(5000)  # the 0.1% level


def test_two_masses_come_to_share_energy_equally():
    masses = np.where(np.arange(4000) % 2, 10.0, 1.0)
    world = World(**gas(4000, masses=masses))
    world.advance(10)
    ratios = []
    for _ in range(20):
        world.advance(0.5)
        energies = masses * (world.velocities**2).sum(axis=1)
        ratios.append(energies[1::2].mean() / energies[::2].mean())
    assert np.mean(ratios) == pytest.approx(1, abs=0.03)  # from 10


@pytest.mark.parametrize(("dimensions", "tolerance"), [(2, 0.01), (3, 0.02)])
def test_enskogs_collision_rate_away_from_the_walls(dimensions, tolerance):
    """Walls gather spheres and shield them, so the count and the density come from the middle."""
    world = World(**gas(20_000, dimensions))
    world.advance(1)
    half, counts, hits = world.box[0] / 2 - 4, [], []
    world.listen(lambda b: hits.append((abs(b["x1"] + b["x2"]) < 2 * half).all(axis=1).sum()))
    for _ in range(40):
        world.advance(0.05)
        counts.append((abs(world.positions) < half).all(axis=1).sum())
    packing = 0.2 * np.mean(counts) / len(world) * (world.box[0] / (2 * half)) ** dimensions
    rate = 2 * sum(hits) / np.mean(counts) / 2.0
    assert rate == pytest.approx(enskog_rate(dimensions, packing, temperature(world)), rel=tolerance)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_haffs_cooling_law(dimensions):
    world = World(**gas(20_000, dimensions, packing=0.05))
    world.advance(2)
    world.restitution, start = 0.9, temperature(world)
    cooling_time = 2 * dimensions / ((1 - 0.9**2) * enskog_rate(dimensions, 0.05, start))
    for step in (1, 2, 3):
        world.advance(cooling_time / 3)
        assert temperature(world) / start == pytest.approx((1 + step / 3) ** -2, rel=0.03)
