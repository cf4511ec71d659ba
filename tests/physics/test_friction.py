"""Friction and spin, against closed forms and integration. The given cases are in test_lasting_contact.py."""

import math

import numpy as np
import pytest
from pytest import approx

from physics import Barrier, Ground, History, InputError, Scene, World, edits
from physics.scenes import parse_scene, parse_toml, scene_text
from tests.support.torture import torture
from tests.support.worlds import gas, pile, pool_break, worst_overlap

G, R = 9.81, 0.05
STALL = 60


def on_slope(degrees, velocity=(0, 0), **settings):
    """A sphere on a slope that falls towards +x, and the unit vector down it. `velocity` is down it and along z."""
    down = np.array([math.cos(math.radians(degrees)), -math.sin(math.radians(degrees)), 0])
    start, moving = R * np.array([-down[1], down[0], 0]), velocity[0] * down + [0, 0, velocity[1]]
    slope = Barrier(-50 * down[:2], 50 * down[:2])
    return World([start], [moving], 2, R, gravity=(0, -G, 0), parts=[slope], **settings), down


@pytest.mark.parametrize(("degrees", "comes_back"), [(10, False), (40, True)])
def test_a_block_slides_up_a_slope_and_stays_or_comes_back(degrees, comes_back):
    world, down = on_slope(degrees, (-3, 0), wall_friction=0.3, rolls=False)
    sine, friction = math.sin(math.radians(degrees)), 0.3 * math.cos(math.radians(degrees))
    world.advance(3 / (G * (sine + friction)) + 1)
    back = G * (sine - friction) / 2 if comes_back else 0
    assert world.positions[0] @ down == approx(back - 9 / (2 * G * (sine + friction)), abs=1e-9)


def test_a_block_that_crosses_a_slope_at_its_angle_of_friction_ends_at_half_its_speed():
    world, down = on_slope(20, (0, 2), wall_friction=math.tan(math.radians(20)), rolls=False)
    world.advance(12)
    assert world.velocities[0] == approx(down, abs=1e-4)


def test_rolling_friction_holds_a_ball_on_a_gentle_slope_and_slows_it_on_a_steeper_one():
    for degrees in (1, 10):
        world, down = on_slope(degrees, wall_friction=1, rolling_friction=0.02)
        world.advance(1)
        pull = G * (math.sin(math.radians(degrees)) / 1.4 - 0.02 * math.cos(math.radians(degrees)))
        assert world.velocities[0] == approx(max(pull, 0) * down, abs=1e-12)


@pytest.mark.parametrize("inertia", [0.4, 1.0])
def test_a_ball_rolls_down_a_curve_and_over_a_table_edge_with_its_energy(inertia):
    bowl = Barrier((-1.05, 1.05), (0, 0), 1.05 * np.array([-math.sqrt(0.5), 1 - math.sqrt(0.5)]))
    world = World(
        [[-0.6, 0.25]],
        None,
        1,
        R,
        gravity=(0, -G),
        wall_friction=2,
        inertias=inertia,
        parts=[bowl, Barrier((0, 0), (1, 0))],
    )
    world.advance(2)
    speed = math.sqrt(2 * G * 0.2 / (1 + inertia))
    assert (world.velocities[0, 0], -R * world.spins[0, 2]) == approx((speed, speed), rel=1e-4)
    assert world.positions[0, 1] < -1 and abs(world.moment().heat) < 1e-4


def test_a_block_pushes_another_until_both_stop():
    world = World([[0], [2 * R]], [[2], [2]], [3, 1], R, 0, ground=Ground(0.1), frictions=[None, 0.5], rolls=False)
    world.advance(5)
    assert world.positions[0, 0] == approx(4 / (2 * G * 0.2), rel=1e-3) and not world.velocities.any()
    assert world.moment().heat == approx(8, rel=1e-6)


def test_a_block_on_a_rough_floor_does_not_roll_when_a_bullet_sticks_in_it():
    world = World(
        [[-0.056, R - 1], [0, R - 1]],
        [[400, 0], [0, 0]],
        [0.01, 1.99],
        [0.005, R],
        looks=["bullet", "block"],
        stick=True,
        wall_friction=0.4,
        gravity=(0, -G),
        box=[40, 2],
    )
    world.advance(2)
    assert world.positions[1, 0] == approx(2**2 / (2 * 0.4 * G), rel=2e-3)


def test_a_glued_pair_that_turns_on_the_ground_is_braked_by_each_weight():
    world = World([[-R, 0], [R, 0]], None, 1, R, glue=[1, 1], spins=[0, 0, 30], ground=Ground(0.2))
    world.advance(0.1)
    assert world.spins[0, 2] == approx(30 - 0.1 * 0.2 * G / (1.4 * R), rel=1e-2)
    world.advance(5)
    ticks = world.simulation.common.counts.ticks
    assert world.advance(5) and not world.kinetic_energy and world.simulation.common.counts.ticks == ticks


@pytest.mark.parametrize("e", [0, 0.5, 0.9])
@pytest.mark.parametrize("dimensions", [2, 3])
def test_a_ball_with_topspin_comes_to_rest_at_a_cushion(e, dimensions):
    cloth = {"ground": Ground(0.2), "box": [2, 2]} if dimensions == 2 else {"gravity": [0, -G, 0], "box": [2, 2, 2]}
    start, spin = ([1 - R, 0], [0, 200, 0]) if dimensions == 2 else ([1 - R, R - 1, 0], [0, 0, -200])
    world = World(
        [start], None, 1, R, wall_restitution=e, wall_friction=0.2, rolling_friction=0.01, spins=spin, **cloth
    )
    energy = world.kinetic_energy
    assert world.advance(5, STALL)
    events = world.events
    assert world.advance(5, STALL) and world.events == events and world.kinetic_energy == 0
    assert world.positions[0] == approx(start, abs=1e-6) and world.moment().heat == approx(energy)


@pytest.mark.parametrize(
    ("friction", "floor", "stands"), [(0.275, 1, True), (0.26, 1, False), (1, 0.095, True), (1, 0.085, False)]
)
def test_a_pyramid_stands_from_the_right_frictions_on(friction, floor, stands):
    """It needs 2 − √3 between its balls, and a third of that at the floor."""
    places = [[-R, R - 1], [R, R - 1], [0, R - 1 + R * math.sqrt(3)]]
    world = World(places, None, 1, R, 0.3, [40, 2], 0.3, (0, -G), friction=friction, wall_friction=floor)
    world.advance(30)
    assert world.positions[2, 1] == approx(places[2][1] if stands else R - 1, abs=1e-7)


def test_a_rough_pile_falls_asleep():
    world = World(**pile(150), friction=0.36, wall_friction=0.36)
    ticks = [world.advance(2, STALL) and world.simulation.common.counts.ticks for _ in range(10)]
    # With no rolling friction, a loose ball may roll up to it later and wake it.
    assert (np.diff(ticks) == 0).sum() >= 3 and worst_overlap(world) < 1e-8
    assert world.kinetic_energy < 1e-4


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize(("e", "stick"), [(1, False), (0.3, False), (0, False), (0.5, True)])
def test_a_free_group_keeps_its_angular_momentum_and_no_contact_exceeds_its_friction(dimensions, e, stick):
    cloud = gas(40, dimensions, 0.3, sigma=1, box=None)
    cloud["velocities"] -= cloud["positions"]
    spins = np.random.default_rng(1).normal(0, 3, (40, 3)) * [dimensions == 3, dimensions == 3, 1]
    world = World(**cloud, restitution=e, stick=stick, friction=0.3, tangential_restitution=0.5, spins=spins)
    start, hits = world.moment(), world.record()
    assert world.advance(5, STALL) and len(hits) > 30 and world.kinetic_energy < start.kinetic_energy
    scale = np.linalg.norm(cloud["positions"]) * np.linalg.norm(cloud["velocities"])
    assert world.moment().angular_momentum_in(None) == approx(start.angular_momentum_in(None), abs=1e-5 * scale)
    assert world.momentum == approx(cloud["velocities"].sum(axis=0), abs=1e-9)
    assert all(np.linalg.norm(hit.sideways) <= 0.3 * hit.impulse * (1 + 1e-9) for hit in hits if hit.kind != "stuck")


def test_a_straight_rough_break_stays_symmetric():
    rack = [[row * math.sqrt(3) * R, (2 * place - row) * R] for row in range(3) for place in range(row + 1)]
    world = World([[-1, 0], *rack], [[3, 0]] + [[0, 0]] * 6, 1, R, 0.9, friction=0.2)
    world.advance(1)
    mirror = [0, 1, 3, 2, 6, 5, 4]
    assert world.velocities[mirror] * [1, -1] == approx(world.velocities, abs=1e-9)
    assert world.spins[mirror] == approx(-world.spins, abs=1e-7) and abs(world.spins).max() > 0.1


@pytest.mark.parametrize("seed", range(4))
def test_less_and_less_friction_tends_to_the_smooth_answer(seed):
    def places(friction):
        world = World(**pile(6, seed=seed), friction=friction, wall_friction=friction)
        world.advance(0.5)
        return world.positions

    errors = [abs(places(friction) - places(0)).max() for friction in (1e-1, 1e-7)]
    assert errors[1] < 0.02 * R and errors[1] < 0.1 * errors[0]  # a heap's own error is a skin or two


@pytest.mark.parametrize("seed", range(5))
def test_a_break_ends_at_rest_with_its_books_balanced(seed):
    world = World(**pool_break(seed))
    for _ in range(40):
        assert world.advance(0.5, STALL) and worst_overlap(world) < 1e-8
        ledger = world.ledger()
        assert abs(ledger.error.energy) < 1e-10 and abs(ledger.error.angular_momentum[0]) < 1e-10
        assert world.energy_lost == approx(ledger.start.energy - world.kinetic_energy, abs=1e-9)
    assert world.kinetic_energy == 0


def test_friction_changes_in_the_middle_of_a_skid_and_time_goes_back_over_that():
    history = History(World([[0]], [[10]], rolls=False, ground=Ground(0.2, 10)))
    history.seek(1)
    history.apply(edits.SetGround(Ground(0.8, 10)))
    for time, place in ((5, 9 + 4), (0.5, 4.75), (1.5, 9 + 3)):
        history.seek(time)
        assert history.world.positions[0, 0] == approx(place)


def test_the_log_keeps_smooth_hits_and_rough_ones():
    history = History(World([[0, 0]], [[1, -1]], 1, R, box=[90, 1]))
    history.seek(1)
    history.apply(edits.SetWallFriction(0.1))
    history.seek(2)
    assert [history.log[serial].sideways[0] for serial in (0, 1)] == approx([0, 0.2])


def test_a_rough_scene_is_saved_and_read_back():
    text = """dimensions = 2\nfriction = 0.1\n[ground]\nfriction = 0.2\ngravity = "162 cm/s2"
        [[sphere]]\nmass = 1\nradius = 0.5\nposition = [0, 0]\nvelocity = [2, 0]\nspin = "Rolling"\ninertia = "Ring"
        [[sphere]]\nmass = 1\nradius = 0.5\nposition = [3, 0]\nrolls = false\nfriction = 0.4"""
    scene = parse_scene(parse_toml(scene_text(Scene.of(parse_scene(parse_toml(text)).world()))))
    assert (scene.friction, scene.ground.friction, scene.ground.gravity) == approx((0.1, 0.2, 1.62))
    assert scene.spheres.spins.tolist() == [[0, 4, 0], [0, 0, 0]] and scene.spheres.frictions[1] == 0.4
    assert scene.spheres.inertia_factors.tolist() == [1, 0.4] and scene.spheres.can_roll.tolist() == [True, False]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"friction": -1}, "friction"),
        ({"ground": Ground(0.2), "gravity": [0, -G]}, "no gravity"),
        ({"inertias": "cube"}, "inertia"),
        ({"inertias": 2}, "between 0.001 and 1"),
        ({"looks": "block", "spins": [0, 0, 1]}, "does not roll"),
    ],
)
def test_bad_friction_is_refused(settings, words):
    with pytest.raises(InputError, match=words):
        World([[0, 0]], **settings)


@pytest.mark.parametrize("seed", [11, 75, 286, 2092, 2361, *range(2, 100, 2)])
def test_random_rough_scenes_under_random_edits(seed):
    assert torture(seed, apparatus=seed % 2, arcs=seed % 3 == 0, rough=True).time > 0
