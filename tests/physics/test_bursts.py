"""Bursts that are braced, simultaneous or given by kicks, and gluing by hand. The answers are worked on paper."""

import itertools
import math
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from physics import Barrier, Burst, History, InputError, Peg, Piston, Scene, String, World, edits
from physics.scenes import parse_scene, parse_toml, scene_text
from tests.support.worlds import random_rotation


def fired(world, until=1e-9):
    records = world.record()
    world.advance(until)
    error, energy = world.ledger().error, abs(world.ledger().now.energy) or 1
    assert abs(error.energy) < 1e-11 * energy
    assert math.hypot(*error.momentum) < 1e-11 * math.sqrt(energy * world.masses.sum())
    return records


def row(masses, parts, velocities=None, **more):
    """Touching spheres of radius 0.5 at x = 0, 1, 2 and so on."""
    return World(np.arange(len(masses))[:, None], velocities, masses, 0.5, parts=parts, **more)


@pytest.mark.parametrize(("kg", "m", "s"), [(1, 1, 1), (1e-27, 1e-15, 1e-22), (1e22, 1e6, 1e3)])
@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("dimensions", [1, 3])
def test_three_bursts_in_a_row_in_any_order_and_at_any_scale(kg, m, s, side, dimensions):
    """Impulses of 3, 4 and 3 leave the speeds −3, −1, 1 and 3. Each pair parts at 2, so E = J × 1."""
    way = side * random_rotation(dimensions, np.random.default_rng(1))[0]
    bursts = [Burst((n, n + 1), energy * kg * (m / s) ** 2, 0) for n, energy in ((1, 3), (2, 4), (3, 3))]
    for order in itertools.permutations(bursts):
        world = World(np.outer(range(4), way) * m, None, kg, 0.5 * m, parts=order)
        records = fired(world, 1e-9 * s)
        assert_allclose(world.velocities * s / m, np.outer([-3, -1, 1, 3], way), atol=1e-12)
        assert [(each.kind, each.shared) for each in records] == [("burst", 3)] * 3


def test_bursts_that_touch_nothing_of_each_other_are_each_alone():
    world = World([[0], [1], [5], [6]], radii=0.5, parts=[Burst((1, 2), 1, 0), Burst((3, 4), 4, 0)])
    assert [each.shared for each in fired(world)] == [1, 1]
    assert_allclose(world.velocities.ravel(), [-1, 1, -2, 2])


BRACES = {
    "wall": {"box": [1, 9]},
    "peg": {"parts": [Peg((0, -5), 0.5)]},
    "barrier": {"parts": [Barrier((-1, -4.5), (1, -4.5))]},
    "string": {"parts": [String(1, (0, 1), 5)]},
}


@pytest.mark.parametrize("brace", BRACES)
@pytest.mark.parametrize("e", [0, 1])
def test_a_braced_gun_gives_all_its_energy_to_the_bullet(brace, e):
    more = BRACES[brace] | {"parts": [Burst((1, 2), 9, 0), *BRACES[brace].get("parts", ())]}
    world = World([[0, -4], [0, -3]], None, [30, 2], 0.5, wall_restitution=e, **more)
    burst, *contacts = fired(world)
    assert_allclose(world.velocities, [[0, 0], [0, 3]], atol=1e-13)
    assert {each.kind for each in contacts} == {"lasting"} and burst.impulse == pytest.approx(6)
    causes = world.ledger().causes
    assert causes["lasting_contact"].momentum == pytest.approx((0, 6)) and causes["bursts"].energy == pytest.approx(9)
    assert causes["bursts"].momentum == pytest.approx((0, 0), abs=1e-13)


@pytest.mark.parametrize("masses", [[2], [1e-6, 2], [1e24], [0.1] * 120])
def test_the_spheres_behind_a_gun_recoil_with_it(masses):
    world = row([*masses, 1, 1], [Burst((len(masses) + 1, len(masses) + 2), 2, 0)])
    fired(world)
    behind = sum(masses) + 1
    speed = math.sqrt(4 * behind / (behind + 1))
    assert_allclose(world.velocities.ravel(), [*[-speed / behind] * (len(masses) + 1), speed], rtol=1e-8, atol=1e-20)


def test_a_pendulum_that_fires_in_mid_swing_is_held_by_its_string():
    """At 0.4 s a second ball is put on the line of the string, moving as the first. All 8 J go to that one."""
    parts = [String(1, (0, 0), 2), Burst((1, 2), 8)]
    world = World([[-1.2, -1.6], [9, 9]], radii=0.1, gravity=[0, -9.81], parts=parts)
    world.advance(0.4)
    world.apply(edits.SetPosition(2, world.positions[0] * 0.8))
    world.apply(edits.SetVelocity(2, swing := world.velocities[0].copy()))
    world.apply(edits.Fire(2))
    world.advance(1e-9)
    assert_allclose(world.velocities, [swing, swing - 2 * world.positions[0]], atol=1e-3)


@pytest.mark.parametrize("angle", [10, 45, 90])
def test_a_cannon_on_the_floor_recoils_only_along_it(angle):
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    places, parts = [[0, -4.5], [cos, sin - 4.5]], [Burst((1, 2), 50, 0.25)]
    world = World(places, None, [8, 1], [0.5, 0.5], box=[10, 10], parts=parts)
    fired(world, 0.26)
    impulse = math.sqrt(100 / (1 + cos**2 / 8))
    assert_allclose(world.velocities, impulse * np.array([[-cos / 8, 0], [cos, sin]]), atol=1e-12)


def test_a_glued_gun_pivots_on_the_end_that_is_braced():
    """The dumbbell turns about its pegged end, where I = 1 + 2 × 0.1. So the free end resists with 1.2 kg."""
    parts = [Burst((2, 3), 11, 0), Peg((0, -1), 0.5)]
    world = World([[0, 0], [1, 0], [1, 1]], radii=0.5, glue=[1, 1, 0], parts=parts)
    fired(world, 1e-12)
    impulse = math.sqrt(22 / (1 + 1 / 1.2))
    assert_allclose(world.velocities, [[0, 0], [0, -impulse / 1.2], [0, impulse]], atol=1e-10)


@pytest.mark.parametrize("count", [2, 3, 6])
def test_a_burst_that_can_move_nothing_releases_nothing(count):
    places = np.arange(count)[:, None] - (count - 1) / 2
    bursts = [Burst((n, n + 1), 5 * n, 0) for n in range(1, min(count, 3))]
    world = World(places, None, 10.0 ** np.arange(count), 0.5, box=[count], parts=bursts)
    assert {(each.impulse, each.energy_lost) for each in fired(world, 1)} == {(0, 0)}
    assert not world.velocities.any()


def test_a_moving_piston_braces_at_its_own_speed():
    """Seen from the piston the bullet leaves at 2 m/s, so J = 2, and the piston does J × 1 of work."""
    world = World([[3.5], [4.5]], [[-1], [-1]], radii=0.5, box=[10], parts=[Burst((1, 2), 2, 0), Piston(5, -1)])
    fired(world)
    assert_allclose(world.velocities.ravel(), [-3, -1])
    assert [world.ledger().causes[cause].energy for cause in ("bursts", "piston")] == pytest.approx([2, 2])


def test_a_gun_that_is_leaving_the_wall_is_stopped_by_it_and_no_energy_appears():
    world = World([[-4.5], [-3.5]], [[1], [1]], radii=0.5, box=[10], parts=[Burst((1, 2), 7, 0)])
    fired(world)
    assert_allclose(world.velocities.ravel(), [0, 4], atol=1e-11)


def test_a_gun_that_creeps_into_the_wall_is_braced_and_no_energy_goes():
    world = World([[-4.5], [-3.5]], [[-1e-4]] * 2, radii=0.5, box=[10], parts=[Burst((1, 2), 8, 0)])
    fired(world)
    assert world.kinetic_energy == pytest.approx(8 + 1e-8, rel=1e-12) and abs(world.velocities[0, 0]) < 2e-4


def test_a_sphere_that_arrives_as_a_burst_fires_hits_afterwards():
    world = row([1, 1, 1], [Burst((2, 3), 1, 0)], [[3], [0], [0]])
    assert [each.kind for each in fired(world)][:2] == ["burst", "hit"]
    assert_allclose(world.velocities.ravel(), [-1, 1, 3])


def test_two_bursts_in_one_glued_train_leave_its_middle_whole():
    for order in itertools.permutations([Burst((1, 2), 2, 0), Burst((4, 3), 2, 0)]):
        fired(world := row([1] * 4, order, glue=[1] * 4))
        assert world.bodies == [[2, 3]]
        assert_allclose(world.velocities.ravel(), [-2, 0, 0, 2])


@pytest.mark.parametrize("seed", range(12))
def test_bursts_in_a_packed_box_release_their_energy_and_leave_nothing_closing(seed):
    generator = np.random.default_rng(seed)
    places = np.array([[x + y % 2 / 2 - 2.5, y * math.sqrt(0.75) - 3.5] for y in range(3) for x in range(5)])
    bursts = [Burst(tuple(generator.choice(15, 2, False) + 1), generator.uniform(1, 9), 0) for _each in range(3)]
    world = World(places, None, 10 ** generator.uniform(-2, 2, 15), 0.5, box=[6, 8], parts=bursts)
    records = fired(world, 1e-13)
    assert {each.kind for each in records} <= {"burst", "lasting"}
    assert world.kinetic_energy == pytest.approx(sum(burst.energy for burst in bursts), rel=1e-10)
    for each in records[:3]:
        mean = (each.v2n - each.v1n + each.v2n_after - each.v1n_after) / 2
        assert each.impulse * mean == pytest.approx(each.released, rel=1e-9)


SHELL = Burst((1, 2, 3), kicks=((5, 0), (0, 8)), time=0.5)


def shell(burst=SHELL, **more):
    return World([[0, 0], [1, 0], [0, 1]], [[1, 2]] * 3, [2, 4, 1], 0.5, parts=[burst], **more)


@pytest.mark.parametrize("glue", [None, [1, 1, 1]])
def test_the_first_piece_takes_up_the_momentum_of_the_kicks(glue):
    history = History(shell(glue=glue))
    assert history.world.moment().stored_energy == pytest.approx(198)  # 116 + 50 + 32
    for time in (1, 0.2, 1):
        history.seek(time)
    assert_allclose(history.world.velocities, [[-9, -2], [6, 2], [1, 10]])
    assert history.world.ledger().causes["bursts"].energy == pytest.approx(198)
    for record in (history.log[0], history.log[1]):
        assert record.released == pytest.approx(198) and [each.sphere for each in record.bodies] == [1, 2, 3]
    fired(again := Scene.of_hit(history.log[1]).world())
    assert_allclose(again.velocities, history.world.velocities)


def test_a_wall_takes_the_recoil_of_a_kick():
    world = World([[-4.5], [-3.5]], None, [3, 2], 0.5, box=[10], parts=[Burst((1, 2), time=0, kicks=[[4]])])
    assert fired(world)[0].released == pytest.approx(16)
    assert_allclose(world.velocities.ravel(), [0, 4])


def test_kicks_survive_a_file_other_dimensions_and_the_removal_of_a_piece():
    scene = Scene.of(world := shell())
    assert parse_scene(parse_toml(scene_text(scene))).parts == (SHELL,)
    assert scene.in_dimensions(3).parts[0].kicks == ((5, 0, 0), (0, 8, 0))
    assert scene.in_dimensions(1).parts[0].kicks == ((5,), (0,))
    world.apply(edits.Remove(2))
    assert world.parts == world.restarted().parts == {1: Burst((1, 3), kicks=((0, 8),), time=0.5)}


def test_a_glued_shell_that_is_flattened_stays_where_it_was():
    flat = Scene.of(shell(glue=[1, 1, 1])).in_dimensions(1)
    assert abs(flat.spheres.positions).max() < 2.5


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"energy": 3}, "not both"),
        ({"kicks": None, "energy": 3}, "give kicks"),
        ({"kicks": None, "spheres": (1, 2)}, "needs either energy or kicks"),
        ({"kicks": [[1, 2]]}, r"after the first \(2 here\)"),
        ({"kicks": 5}, "one velocity for each"),
        ({"kicks": [1, 2]}, "each of the kicks must be a list"),
        ({"kicks": [[1], [2]]}, "one number for each dimension"),
        ({"kicks": [[1, math.nan], [2, 0]]}, "NaN"),
        ({"spheres": (1, 2, 2)}, "different spheres"),
    ],
)
def test_a_bad_burst_is_refused_with_its_cause(values, message):
    with pytest.raises(InputError, match="burst 1: .*" + message):
        shell(replace(SHELL, **values))


@pytest.mark.parametrize("dimensions", [1, 2, 3])
@pytest.mark.parametrize("seed", range(8))
def test_placed_pieces_fly_apart_without_meeting(dimensions, seed):
    generator, count = np.random.default_rng(seed), 2 + seed
    kicks = generator.normal(size=(count - 1, dimensions))
    kicks[-1] = kicks[0]  # even two that are alike
    masses, radii = 10 ** generator.uniform(-1, 1, count), generator.uniform(0.1, 1, count)
    places, burst = np.outer(range(count), [3] * dimensions), Burst(tuple(range(1, count + 1)), None, 0.5, kicks)
    world = World(places, np.ones(places.shape), masses, radii, parts=[burst])
    world.apply(edits.PlacePieces(1))
    angular = world.angular_momentum
    assert {each.kind for each in fired(world, 100)} == {"kick"}
    assert_allclose(world.velocities[1:], 1 + kicks, atol=1e-12)
    assert_allclose(world.angular_momentum, angular, atol=1e-9)


def test_pieces_are_placed_clear_of_the_floor():
    world = World([[0, -4.5], [3, 0]], radii=0.5, box=[10, 10], parts=[Burst((1, 2), kicks=[[0, -1]])])
    world.apply(edits.PlacePieces(1))
    assert_allclose(world.positions, [[0, -3.5], [0, -4.5]])


def test_gluing_brings_spheres_together_and_keeps_both_momenta():
    """About the centre of mass L = 0.75 × 4, and I = 0.75 + 0.4."""
    world = World([[0, 0], [5, 0]], [[0, 0], [0, 4]], [3, 1], 0.5)
    world.apply(edits.Glue([1, 2]))
    assert world.bodies == world.restarted().bodies == [[1, 2]]
    assert_allclose(world.positions, [[0, 0], [1, 0]])
    assert_allclose(world.velocities[:, 1], 1 + 3 / 1.15 * np.array([-0.25, 0.75]))


def test_gluing_leaves_spheres_that_touch_where_they_are_or_says_why_it_cannot():
    world = row([1] * 3, [])
    with pytest.raises(InputError, match="sphere 1 and sphere 3 do not touch"):
        world.apply(edits.Glue([1, 3]))
    with pytest.raises(InputError, match="two or more"):
        world.apply(edits.Glue([1, 1]))
    world.apply(edits.Glue([1, 3, 2]))
    assert world.bodies == [[1, 2, 3]] and world.positions.ravel().tolist() == [0, 1, 2]
