"""A scene moves in the same way in other units, in a mirror, and with its spheres in another order."""

import numpy as np
import pytest

from physics import Barrier, Peg, String, World

R = 0.1


def random_scene(generator):
    """A few spheres, many of which touch each other or the floor, since that is where rounding could decide."""
    places = [np.array([generator.uniform(-0.5, 0.5), generator.choice([R - 1, generator.uniform(-0.8, 0)])])]
    velocities = [generator.normal(0, 1.5, 2)]
    while len(places) < 4:
        angle = generator.choice([0, np.pi / 3, np.pi / 2, generator.uniform(0, 2 * np.pi)])
        touches = generator.random() < 0.7
        place = places[-1] + (2 if touches else 4) * R * np.array([np.cos(angle), np.sin(angle)])
        if (np.linalg.norm(places - place, axis=1) > 2 * R - 1e-14).all() and (abs(place) <= [1.9, 0.9 + 1e-14]).all():
            places.append(place)
            velocities.append(velocities[-1] if touches and generator.random() < 0.7 else generator.normal(0, 1.5, 2))
    return {
        "positions": np.array(places),
        "velocities": np.array(velocities),
        "masses": generator.choice([1.0, 2.0, 7.0], 4),
        "restitutions": generator.choice([0, 0.5, 1], 2),
        "gravity": generator.choice([0, -9.81]),
        "part": generator.integers(4),
    }


def run(scene, order, mirror, metre, second, kilogram):
    """Where the spheres are after half a second, in the scene's own units, sense and order."""
    scale = np.array([mirror, 1]) * metre
    anchor = scene["positions"][0] + [0, 0.7]
    parts = [
        [],
        [Peg(scale * [-1, -0.7], 0.2 * metre)],
        [Barrier(scale * [-0.7, -1], scale * [-1.9, 0.2], scale * [-1.6, -0.6])],
        [String(list(order).index(0) + 1, scale * anchor, 0.7 * metre)],
    ][scene["part"]]
    world = World(
        scene["positions"][order] * scale,
        scene["velocities"][order] * scale / second,
        scene["masses"][order] * kilogram,
        R * metre,
        restitution=scene["restitutions"][0],
        wall_restitution=scene["restitutions"][1],
        box=[4 * metre, 2 * metre],
        gravity=[0, scene["gravity"] * metre / second**2],
        parts=parts,
    )
    assert world.advance(0.5 * second, budget=60)
    return world.positions[np.argsort(order)] / scale


def difference(seed):
    generator = np.random.default_rng(seed)
    scene, units = random_scene(generator), 10 ** generator.uniform(-7, 7, 3)
    return abs(run(scene, np.arange(4), 1, 1, 1, 1) - run(scene, generator.permutation(4), -1, *units)).max()


@pytest.mark.parametrize("seed", range(60))
def test_scaling_mirroring_and_reordering_change_nothing(seed):
    assert difference(seed) < 0.01 * R
