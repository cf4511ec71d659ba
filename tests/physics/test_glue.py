"""Glued bodies: how they move, how they are edited, and how they are saved."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

from physics import InputError, Scene, World, edits, load_scene, save_scene
from physics.scenes.scene_file import parse_scene
from physics.scenes.toml_table import parse_toml
from physics.scenes.typed_file import TypedScene, updated
from physics.timeline.inspection import will_they_meet
from tests.support.torture import torture
from tests.support.worlds import gas, pile, worst_overlap

PAIR = """dimensions = 2
[[sphere]]  # the cart
mass = 1
radius = 0.5
position = [0, 0]
velocity = [0, 2]

[[sphere]]
mass = 1
radius = 0.5
position = [1, 0]

"""


def scene_of(text):
    return parse_scene(parse_toml(text))


def dumbbell(**settings):
    return World([[0, 0], [1, 0]], [[0, -1], [0, 1]], 1, 0.5, glue=[1, 1], **settings)


def test_a_dumbbell_turns_steadily_for_a_long_time():
    world = dumbbell()
    world.advance(1000)
    assert_allclose(world.positions[1], [0.5 + 0.5 * math.cos(2000), 0.5 * math.sin(2000)], atol=1e-9)
    assert (world.kinetic_energy, world.angular_momentum) == pytest.approx((1.4, 1.4), rel=1e-12)  # I = 0.7, ω = 2


def test_a_tumbling_body_follows_eulers_equations():
    """Against Runge–Kutta on the arms, with the spin found from the kept angular momentum."""
    masses, places = np.array([1, 2, 3.0]), np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0.0]])
    arms = places - masses @ places / 6

    def inertia(arms):
        spread = (arms.T * masses) @ arms
        return (np.trace(spread) + 0.4 * 6 * 0.25) * np.eye(3) - spread

    def rate(arms):
        return np.cross(np.linalg.solve(inertia(arms), momentum), arms)

    momentum = inertia(arms) @ [1, 2, 3]
    world = World(arms, None, masses, 0.5, glue=[1, 1, 1], spins=[1, 2, 3])
    world.advance(2)
    for _ in range(1000):
        a = rate(arms)
        b = rate(arms + 0.001 * a)
        c = rate(arms + 0.001 * b)
        arms = arms + 0.002 * (a + 2 * b + 2 * c + rate(arms + 0.002 * c)) / 6
    assert_allclose(world.positions, arms, atol=1e-8)


@pytest.mark.parametrize("e", [0, 0.5, 1])
def test_a_hit_on_a_body_uses_its_effective_mass(e):
    world = World([[0, 0], [1, 0], [1, -2]], [[0, 0], [0, 0], [0, 1]], 1, 0.5, e, glue=[1, 1, 0])
    hits = world.record()
    world.advance(1.001)
    effective = 1 / (1 / 2 + 0.25 / 0.7)
    impulse = (1 + e) / (1 / effective + 1)
    assert (hits[0].m1, hits[0].size1, hits[0].effective_m1, hits[0].impulse) == pytest.approx(
        (2, 2, effective, impulse)
    )
    assert hits[0].v1_after == pytest.approx((0, impulse / 2))
    assert hits[0].turning_after == pytest.approx((impulse / 2) ** 2 / 1.4)


@pytest.mark.parametrize("dimensions", [1, 2, 3])
def test_a_sticky_cloud_keeps_both_momenta(dimensions):
    settings = gas(150, dimensions, 0.3, stick=True, box=None)
    world = World(**settings | {"velocities": settings["velocities"] / 3 - settings["positions"]})
    momentum, angular, energy = world.momentum, world.angular_momentum, world.kinetic_energy
    world.advance(5)
    assert world.sphere_hits == sum(len(body) - 1 for body in world.bodies) > 100
    assert_allclose(world.momentum, momentum, atol=1e-9)
    assert_allclose(world.angular_momentum, angular, atol=1e-8)
    assert world.kinetic_energy + world.energy_lost == pytest.approx(energy, rel=1e-12) and worst_overlap(world) < 1e-9


def test_the_ledger_of_angular_momentum_closes():
    world = World(**pile(40, 3), stick=True)
    world.advance(0.3)
    world.apply(edits.Hold(3, [0, 0, 0]))
    world.advance(1)
    ledger = world.ledger()
    assert all(any(ledger.causes[cause].angular_momentum) for cause in ("walls", "gravity", "edits"))
    assert_allclose(ledger.error.angular_momentum, 0, atol=1e-9)
    assert_allclose(ledger.now.angular_momentum, world.angular_momentum, atol=1e-12)


def test_a_body_falls_over_as_its_energy_says_and_comes_to_rest():
    """A dumbbell that leans on a smooth floor. Its centre goes straight down."""
    lean = 0.3
    places = [[0, -1.5], [math.sin(lean), -1.5 + math.cos(lean)]]
    world = World(places, None, 1, 0.5, box=[9, 4], wall_restitution=0.3, gravity=[0, -9.81], glue=[1, 1])
    world.advance(0.3)
    angle = math.atan2(*(world.positions[1] - world.positions[0]))
    spin = math.sqrt(2 * 9.81 * (math.cos(lean) - math.cos(angle)) / (0.7 + 0.5 * math.sin(angle) ** 2))
    assert angle > 0.45 and -world.spheres.spins[0, 2] == pytest.approx(spin, rel=1e-5)
    world.advance(4)
    middle = math.sin(lean) / 2
    assert_allclose(world.positions, [[middle - 0.5, -1.5], [middle + 0.5, -1.5]], atol=1e-6)
    assert world.kinetic_energy < 1e-20


def test_edits_act_on_the_whole_body():
    world = dumbbell(box=[9, 9])
    world.apply(edits.SetPosition(2, [2, 1]))
    world.apply(edits.SetVelocity(1, [1, 0]))
    assert world.positions.tolist() == [[1, 1], [2, 1]] and world.velocities.tolist() == [[1, 0]] * 2
    assert np.array_equal(world.restarted().positions, world.positions) and world.restarted().bodies == [[1, 2]]
    for refused in (edits.SetPosition(2, [-3.9, 0]), edits.SetRadius(1, 0.2), edits.SetBox([1.5, 9])):
        with pytest.raises(InputError):
            world.apply(refused)
    world.apply(edits.SetBox([3, 3]))
    assert world.positions.tolist() == [[0, 1], [1, 1]]
    world.apply(edits.Hold(1, [-1, -1]))
    world.advance(1)
    assert_allclose(world.positions, [[-1, -1], [0, -1]], atol=1e-3)


def test_ungluing_and_removing_take_a_body_apart():
    world = dumbbell()
    world.advance(math.pi / 4)
    world.apply(edits.Unglue(1))
    world.advance(1)
    assert_allclose(world.positions, [[1.5, -0.5], [-0.5, 0.5]], atol=1e-12)
    assert world.bodies == [] and world.ledger().causes["edits"].energy == pytest.approx(-0.4)  # their own spin
    train = World([[index] for index in range(5)], glue=[1] * 5)
    train.apply(edits.Remove(3))
    assert train.bodies == train.restarted().bodies == [[1, 2], [4, 5]]


@pytest.mark.parametrize("dimensions", [1, 2, 3])
def test_a_moment_with_glue_saves_and_reopens_exactly(tmp_path, dimensions):
    world = World(**gas(40, dimensions, stick=True))
    world.advance(0.3)
    save_scene(Scene.of(world), tmp_path / "glued.toml")
    again = load_scene(tmp_path / "glued.toml").world()
    assert again.bodies == world.bodies != []
    for column in ("positions", "velocities", "spins"):
        assert np.array_equal(getattr(again.spheres, column), getattr(world.spheres, column))
    for each in (world, again):
        each.advance(0.2)
    assert_allclose(again.positions, world.positions, atol=1e-9)


def test_typed_glue_shares_the_momentum_and_takes_a_spin():
    assert_allclose(scene_of(PAIR + "[[glue]]\nspheres = [2, 1]").spheres.velocities, [[0, 2], [0, 0]])
    assert_allclose(scene_of(PAIR + "[GLUE]\nSpheres = [1, 2]\nspin = 0").spheres.velocities, [[0, 1]] * 2)
    train = PAIR + "[[sphere]]\nmass = 1\nradius = 0.5\nposition = [2, 0]\n"
    assert scene_of(train + "[[glue]]\nspheres = [1, 2]\n[[glue]]\nspheres = [3, 2]").world().bodies == [[1, 2, 3]]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (PAIR + "[[glue]]\nspheres = [1, 3]", "glue 1: there is no sphere 3"),
        (PAIR + "[[glue]]\nspheres = [1, 1]", "two or more"),
        (PAIR + "[[glue]]\nspheres = [1, nan]", "two or more"),
        (PAIR + "[[glue]]\nspheres = [1, 2]\nspin = [1, 2]", "spin"),
        (PAIR.replace("[1, 0]", "[2, 0]") + "[[glue]]\nspheres = [1, 2]", "sphere 2 is glued to sphere 1, but"),
    ],
)
def test_bad_glue_is_named(text, words):
    with pytest.raises(InputError, match=words):
        scene_of(text)


@pytest.mark.parametrize("glue", ["[[glue]]  # welded\nspheres = [2, 1]\nspin = 0\n", ""])
@pytest.mark.parametrize("edit", [edits.SetMass(1, 3), edits.Unglue(1), edits.Remove(1), edits.SetStick(True)])
def test_saving_into_a_typed_file_keeps_its_comments_and_its_meaning(glue, edit):
    typed = TypedScene("format = 1\n" + PAIR.replace("[0, 2]", "[1, 2]") + glue, np.array([1, 2]))
    world = scene_of(typed.text).world()
    assert updated(typed, Scene.of(world), world.ids).text == typed.text
    world.apply(edit)
    world.advance(0.3 * isinstance(edit, edits.SetStick))
    text = updated(typed, Scene.of(world), world.ids).text
    again = scene_of(text).world()
    assert np.array_equal(again.velocities, world.velocities) and again.bodies == world.bodies
    assert again.kinetic_energy == world.kinetic_energy and ("format = 3" in text) == (text != typed.text)
    assert ("# welded" in text) == bool(glue and world.bodies)


def test_whether_a_turning_bodys_sphere_will_meet_another():
    world = World([[0, 0], [1, 0], [0.5, 1.5 - 1e-9]], [[0, -1], [0, 1], [0, 0]], 1, 0.5, glue=[1, 1, 0])
    assert [will_they_meet(world, *pair).outcome for pair in ((1, 2), (1, 3))] == ["glued", "turning"]
    assert will_they_meet(world, 2, 3).time == pytest.approx(math.pi / 4, abs=1e-4)  # a quarter turn at 2 rad/s


@pytest.mark.parametrize("speed", [0.5, 0.02])
def test_glued_carts_on_the_floor_follow_the_law(speed):
    places = [[-1, -4.5], [0, -4.5], [1 + speed, -4.5]]
    world = World(places, [[0, 0], [0, 0], [-speed, 0]], 1, 0.5, 0.8, [30, 10], gravity=[0, -9.81], glue=[1, 1, 0])
    world.advance(3)
    assert_allclose(world.velocities[:, 0] / speed, [-0.6, -0.6, 0.2], atol=1e-9)


def test_walls_push_a_body_whole_and_a_restart_keeps_it():
    world = World([[4.5, 0], [3.5, 0], [2.4, 0.1]], [[-1, 0]] * 3, glue=[1, 1, 0], box=[10, 10])
    world.apply(edits.SetBox([9.6, 10]))
    world.advance(3)
    world.apply(edits.SetBox([7, 10]))
    for each in (world, world.restarted()):
        assert each.bodies == [[1, 2]] and each.positions[0] - each.positions[1] == pytest.approx([1, 0], abs=1e-7)


def test_turning_sticking_on_glues_a_sleeping_stack():
    world = World([[0, -0.45], [0, -0.35]], radii=0.05, box=[1, 1], gravity=[0, -9.81])
    world.advance(1)
    world.apply(edits.SetStick(True))
    world.advance(0.1)
    assert world.bodies == [[1, 2]]


def test_the_impulse_of_sticking_is_what_the_second_sphere_gains_along_the_normal():
    world = World([[0, 0], [1, 0], [1.6, -2]], [[0, 0], [0, 0], [0, 1]], [1, 2, 3], 0.5, stick=True, glue=[1, 1, 0])
    hits = world.record()
    world.advance(1.2 + 1e-9)
    assert hits[0].impulse == pytest.approx(3 * (world.velocities[2] - [0, 1]) @ hits[0].normal)


def test_a_body_that_pivots_on_a_wall_by_rounding_does_not_stop_the_clock():
    assert torture(3233, apparatus=True).time > 1.48
