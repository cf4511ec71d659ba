"""Barriers, strings, bursts and the piston, put together in ways that have known answers."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from physics import Barrier, String, World, load_scene
from tests.support.torture import torture

SCENES = Path(__file__).parent / "cases" / "scenes"


def world_of(name):
    return load_scene(SCENES / f"{name}.toml").world()


def test_a_half_pipe_of_straight_pieces_loses_only_what_its_kinks_take():
    corners = 1.05 * np.exp(1j * np.linspace(math.pi, 2 * math.pi, 301))
    pieces = [Barrier((a.real, a.imag), (b.real, b.imag)) for a, b in zip(corners, corners[1:], strict=False)]
    middle = (corners[30] + corners[31]) / 2
    start = middle * (1 - 0.05 / abs(middle))
    world = World([[start.real, start.imag]], None, 1, 0.05, gravity=(0, -9.81), wall_restitution=0, parts=pieces)
    while world.positions[0, 0] < 0:
        world.advance(1e-3)
    # Each kink takes the share sin²(π / 300) of the kinetic energy that the ball has there.
    due = math.sin(math.pi / 300) ** 2 * 9.81 * (start.imag - corners[31:151].imag / 1.05).sum()
    assert world.ledger().start.energy - world.ledger().now.energy == approx(due, rel=0.02)


def test_the_piston_goes_through_a_gas_of_mixed_masses():
    world = world_of("piston-stops-in-gas")
    world.advance(30)
    assert [part.position for part in world.parts.values()] == approx([0])


def test_only_the_snap_of_a_slack_string_takes_energy_from_an_elastic_cradle():
    world = world_of("gapped-cradle")
    records, most = world.record(), 0
    for _ in range(600):
        world.advance(0.1)
        most = max(most, world.kinetic_energy)
    ledger = world.ledger()
    snapped = sum(record.energy_lost for record in records if record.kind != "lasting")
    assert ledger.start.energy - ledger.now.energy == approx(snapped, abs=1e-3 * most)
    assert abs(ledger.causes["solver"].energy) + abs(ledger.causes["lasting_contact"].energy) < 1e-3 * most


@pytest.mark.parametrize("speed", [1e-1, 1e-2, 1e-3, 1e-4])
def test_a_slow_hit_between_hanging_balls_is_elastic(speed):
    strings = [String(1, (-0.05, 1), 1), String(2, (0.05 + speed / 100, 1), 1)]
    world = World(
        [[-0.05, 0], [0.05 + speed / 100, 0]], [[speed, 0], [0, 0]], 1, 0.05, gravity=(0, -9.81), parts=strings
    )
    world.advance(0.02)
    assert world.velocities[:, 0] == approx([0, speed], abs=0.01 * speed)


def test_one_scene_at_two_scales_moves_alike():
    small, large = world_of("scale-a"), world_of("scale-b")
    small.advance(1.5)
    large.advance(1500)
    assert small.positions == approx(large.positions / 1e7, abs=1e-4)


@pytest.mark.parametrize("seed", range(24))
def test_a_snug_elastic_rack_plays_to_its_end_with_its_energy(seed):
    generator = np.random.default_rng(seed)
    rows, room = generator.integers(2, 8), 1 + generator.choice([0, 0, 1e-12, 1e-8, 1e-6, 1e-5, 1e-4])
    rack = [
        [(2 * place - (rows - row - 1)) * 0.05 * room, -1.95 + row * 0.05 * math.sqrt(3) * room]
        for row in range(rows)
        for place in range(rows - row)
    ]
    masses = [*generator.uniform(1, 5 if seed % 3 == 0 else 1, len(rack)), 1]
    cue = [generator.uniform(-0.04, 0.04), 1]
    world = World([*rack, cue], [[0, 0]] * len(rack) + [[0, -2]], masses, 0.05, box=[0.1 * rows * room, 4])
    assert world.advance(4, budget=30) and world.sphere_hits
    assert world.kinetic_energy == approx(2, rel=1e-6)


@pytest.mark.parametrize("seed", range(1000, 1040))
def test_random_scenes_with_arcs(seed):
    assert torture(seed, arcs=True).time > 0


@pytest.mark.parametrize(("e", "factor"), [(0.3, 2), (0.3, 3), (0.4, 0.5)])
def test_two_heaps_do_not_trade_a_hanging_ball_for_ever(e, factor):
    scene = load_scene("cradle-on-strings")
    spheres = replace(scene.spheres, masses=scene.spheres.masses * [1, factor, 1, 1, 1])
    assert replace(scene, restitution=e, spheres=spheres).world().advance(3, budget=30)
