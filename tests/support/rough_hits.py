"""Worlds whose first hit has friction."""

import numpy as np

from physics import World
from physics.timeline import just_after
from tests.support.worlds import random_rotation


def rough_pair(size, seed, wall=False):
    """Two spheres, or one and a wall. In 2D an even seed keeps the spins about z. With seed 3 one never turns."""
    generator = np.random.default_rng([size, seed])
    turn = random_rotation(size, generator) if size > 1 else np.array([[(-1.0) ** seed]])
    positions = np.array([[-1.2, 0.3, 0.1], [0, 0, 0]])[:, :size] @ turn
    velocities = np.array([[3, 0.1, 0], [0, 0, 0]])[:, :size] @ turn + generator.normal(0, 0.2, size)
    spins, rolls = generator.normal(0, 4, (2, 3)), [True, seed != 3]
    spins[:, :2] = 0 if size == 2 and seed % 2 == 0 else spins[:, :2]
    spins[~np.array(rolls)] = 0
    count, friction = 1 if wall else 2, generator.choice([0.03, 0.9])
    return World(
        positions[:count], velocities[:count], generator.uniform(0.5, 3, count), generator.uniform(0.3, 0.5, count),
        restitution=0.7,
        wall_restitution=0.6, box=[6] * size if wall else None, friction=friction, wall_friction=friction,
        tangential_restitution=generator.random(), spins=spins[:count], inertias=generator.uniform(0.3, 1, count),
        rolls=rolls[:count],
    )  # fmt: skip


def around_the_hit(world):
    """The world at the instant of its first hit, that instant's contacts, and the world just after them."""
    ahead = world.copy()
    contacts = ahead.record()
    ahead.advance(5)
    world.advance_to(contacts[0].time)
    after = world.copy()
    hits = after.record()
    after.advance_to(just_after(world.time))
    return world, hits, after


def glued_pair():
    positions, velocities = [[0, 0], [0, 1], [-1.5, 0.3 + 1]], [[0, 0], [0, 0], [2, 0]]
    spins = [[0, 0, 0], [0, 0, 0], [0, 0, 9]]
    return World(positions, velocities, 1, 0.5, 0.8, friction=0.3, glue=[1, 1, 0], spins=spins)


def three_at_once():
    positions, spins = [[-1.5, 0], [0, 0.6], [0, -0.6]], [[0, 0, 7], [0, 0, 0], [0, 0, -2]]
    return World(positions, [[2, 0], [0, 0], [0, 0]], [1, 2, 3], 0.5, 0.8, friction=0.3, spins=spins)
