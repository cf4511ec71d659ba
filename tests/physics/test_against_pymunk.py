"""pymunk sees a contact up to one step late, which turns its normal by a known small angle."""

import math
from functools import cache

import numpy as np

from physics import World, collide
from tests.support.peer import pymunk_space
from tests.support.worlds import random_rotation

STEP, STEPS = 2e-5, 60  # s; the contact comes about half-way


@cache
def trials():
    generator, made = np.random.default_rng(7), []
    for _ in range(400):
        masses, radii = 10 ** generator.uniform(-1.5, 1.5, 2), generator.uniform(0.2, 0.6, 2)
        e, offset = generator.choice([0, 1, *generator.random(3)]), generator.uniform(-0.95, 0.95)
        turn, speed = random_rotation(2, generator), generator.uniform(1, 5)
        velocities = np.array([[speed, 0], [0, 0]]) @ turn + generator.normal(size=2)
        contact = np.array([[0, 0], [math.sqrt(1 - offset**2), offset]]) @ turn * radii.sum()
        positions = contact - velocities * STEP * generator.uniform(20, 40)
        space, bodies = pymunk_space(positions, velocities, masses, radii, e)
        for _ in range(STEPS):
            space.step(STEP)
        # The normal turns by at most speed × step / distance; the change is 2 × speed at most.
        tolerance = 2 * speed * (speed * STEP / radii.sum()) * 1.1
        outcome = np.array([body.velocity for body in bodies])
        made.append((positions, velocities, masses, radii, e, outcome, tolerance))
    return made


def disagreements(in_3d=False, e_error=0.0, mass_error=0.0):
    generator, count = np.random.default_rng(8), 0
    for positions, velocities, masses, radii, e, outcome, tolerance in trials():
        plane = random_rotation(3, generator)[:2] if in_3d else np.eye(2)
        drift = generator.normal(size=3) if in_3d else 0
        world = World(
            positions @ plane, velocities @ plane + drift, masses * [1, 1 + mass_error], radii,
            abs(e - e_error),
        )  # fmt: skip
        world.advance(STEP * STEPS)
        count += np.linalg.norm(world.velocities - drift - outcome @ plane, axis=1).max() > tolerance
    return count


def test_two_sphere_hits_agree():
    assert disagreements() == 0


def test_3d_hits_agree_in_their_plane():
    assert disagreements(in_3d=True) == 0


def test_a_slightly_wrong_law_disagrees():
    assert disagreements(e_error=0.001) > 300
    assert disagreements(mass_error=0.005) > 200


@cache
def rough_trials():
    """They start in contact, so that pymunk's normal is exact. Its friction has no tangential restitution."""
    generator, made = np.random.default_rng(9), []
    for _ in range(200):
        masses, radii = 10 ** generator.uniform(-1, 1, 2), generator.uniform(0.2, 0.6, 2)
        factors, spins = generator.uniform(0.3, 1, 2), generator.normal(0, 5, 2)
        e, friction, turn = generator.random(), generator.uniform(0.02, 0.6), random_rotation(2, generator)
        velocities = np.array([[generator.uniform(1, 5), generator.normal()], [0, 0]]) @ turn + generator.normal(size=2)
        positions = np.array([[0, 0], [radii.sum(), 0]]) @ turn
        space, bodies = pymunk_space(positions * (1 - 1e-9), velocities, masses, radii, e)
        for body, moment, spin in zip(bodies, factors * masses * radii**2, spins, strict=True):
            body.moment, body.angular_velocity = moment, spin
        for shape in space.shapes:
            shape.friction = math.sqrt(friction)
        space.step(1e-12)
        outcome = np.array([[*body.velocity, body.angular_velocity] for body in bodies])
        made.append((positions, velocities, masses, radii, e, friction, factors, spins, outcome))
    return made


def rough_disagreements(friction_error=0.0, inertia_error=0.0):
    count = 0
    for positions, velocities, masses, radii, e, friction, factors, spins, outcome in rough_trials():
        friction, factors = friction * (1 - friction_error), factors * (1 - inertia_error)
        world = World(
            positions - 1e-3 * velocities, velocities, masses, radii, e,
            friction=friction, inertias=factors, spins=np.outer(spins, [0, 0, 1]),
        )  # fmt: skip
        world.advance(2e-3)
        hit = collide(
            *masses, *positions, *velocities, e, friction=friction, r1=radii[0], r2=radii[1],
            spin1=spins[0], spin2=spins[1], inertia1=factors[0], inertia2=factors[1],
        )  # fmt: skip
        by_engine = np.column_stack([world.velocities, world.spins[:, 2]])
        by_hand = [[*hit.v1_after, hit.spin1_after[2]], [*hit.v2_after, hit.spin2_after[2]]]
        count += abs(np.array([by_engine, by_hand]) - outcome).max() > 1e-6
    return count


def test_rough_hits_agree_whether_they_slide_or_grip():
    assert rough_disagreements() == 0
    sliding = rough_disagreements(friction_error=0.001)  # only these depend on μ
    assert 40 < sliding < 160 and rough_disagreements(inertia_error=0.001) == 200
