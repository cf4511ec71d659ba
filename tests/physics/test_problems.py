"""Bursts, a sphere's own e, making two meet, and the model of the inside of a hit."""

import math
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from physics import Burst, History, InputError, Scene, Spheres, World, edits
from physics.problems.meeting import made_to_meet
from physics.problems.stretching import inside
from physics.scenes.scene_file import parse_scene, scene_text
from physics.scenes.toml_table import parse_toml
from physics.scenes.typed_file import TypedScene, updated
from tests.support.worlds import random_rotation


def carts(time=0.5, **more):
    return World([[-0.1], [0.1]], None, [1, 3], 0.1, parts=[Burst((2, 1), 6, time)], **more)


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("seed", range(4))
def test_a_burst_in_a_turning_body_adds_its_energy_and_keeps_the_momenta(dimensions, seed):
    generator = np.random.default_rng(seed)
    chain = np.pad([[0, 0], [1, 0], [1, 1], [2, 1], [2, 2]], [(0, 0), (0, dimensions - 2)])
    places = chain @ random_rotation(dimensions, generator)
    masses, velocities = generator.uniform(1, 9, 5), generator.normal(size=places.shape)
    world = World(places, velocities, masses, 0.5, glue=[1] * 5, parts=[Burst((2, 3), 7, 0.3)])
    before, records = (world.kinetic_energy + 7, world.momentum, world.angular_momentum), world.record()
    world.advance(0.301)
    assert world.bodies == [[1, 2], [3, 4, 5]] and [each.kind for each in records] == ["burst"]
    for found, wanted in zip((world.kinetic_energy, world.momentum, world.angular_momentum), before, strict=True):
        assert_allclose(found, wanted, atol=1e-11)
    assert world.ledger().causes["bursts"].energy == pytest.approx(7) and abs(world.ledger().error.energy) < 1e-11


@pytest.mark.parametrize("closing", [-2, 0, 2])
def test_a_burst_only_pushes_whatever_the_bodies_were_doing(closing):
    world = World([[0], [5]], [[closing], [0]], [1, 1], 0.1, parts=[Burst((1, 2), 8, 0)])
    world.advance(0.1)
    parting = math.sqrt(closing**2 + 32)
    assert_allclose(world.velocities.ravel(), [(closing - parting) / 2, (closing + parting) / 2])


def test_a_burst_is_still_to_come_at_its_own_time_and_comes_again_after_going_back():
    history = History(carts(stick=True))
    for time, speed in ((0.5, 0), (1, -3), (0.2, 0), (0.5, 0), (2, -3)):
        history.seek(time)
        assert history.world.velocities[0, 0] == pytest.approx(speed)
    assert history.log.end == 1 and (history.log[0].impulse, history.log[0].energy_lost) == pytest.approx((3, -6))


def test_a_burst_on_a_key_fires_once_and_a_restart_sets_it_again():
    world = carts(None)
    world.advance(1)
    world.apply(edits.Fire(1))
    world.advance(1)
    assert_allclose(world.positions.ravel(), [-3.1, 1.1])
    with pytest.raises(InputError, match="has not fired"):
        world.apply(edits.Fire(1))
    assert Scene.of(world).parts == () and Scene.of(world.restarted()).parts == (Burst((2, 1), 6),)


def test_a_saved_moment_counts_a_burst_from_then_and_renumbers_its_spheres():
    world = World([[-5], [0], [2]], parts=[Burst((2, 3), 1, 3)], names=["", 'the "cart" \\ 🙂', ""], looks="cart")
    world.advance(1)
    world.apply(edits.Remove(1))
    scene = parse_scene(parse_toml(scene_text(Scene.of(world))))
    assert scene.parts == (Burst((1, 2), 1, 2),) and scene.spheres.names.tolist() == ['the "cart" \\ 🙂', ""]
    world.apply(edits.Remove(2))
    assert world.parts == {}


def test_a_typed_file_keeps_its_units_and_comments_around_a_change():
    text = """format = 1
dimensions = 2
[[sphere]]
mass = "10 g"  # a bullet
radius = "5 mm"
position = [0, "1 cm"]
velocity = { speed = "72 km/h", angle = 30 }
[[sphere]]
mass = 2
radius = 0.1
position = [1, 0]
# the charge
[burst]
spheres = [1, 2]
energy = "2 kJ"  # measured
"""
    scene, ids = parse_scene(parse_toml(text)), np.array([1, 2])
    spheres = replace(scene.spheres, velocities=np.array([[1.0, 2], [0, 0]])).with_value("names", 1, "block")
    changed = replace(scene, spheres=spheres, parts=(Burst((1, 2), 2000, 4), Burst((2, 1), 1)))
    saved = updated(TypedScene(text, ids), changed, ids).text
    assert scene_text(parse_scene(parse_toml(saved))) == scene_text(changed) and "format = 3" in saved
    for kept in ('"10 g"  # a bullet', '"1 cm"', "# the charge", '"2 kJ"  # measured'):
        assert kept in saved
    assert "burst" not in updated(TypedScene(saved, ids), replace(changed, parts=()), ids).text


@pytest.mark.parametrize(("own", "e"), [([0.9, None], 0.9), ([None, 0.2], 0.2), ([0.9, 0.3], 0.3), (None, 0.5)])
def test_a_spheres_own_e_replaces_the_scenes(own, e):
    world = World([[-2], [0]], [[1], [0]], restitution=0.5, restitutions=own)
    world.advance(2)
    assert np.diff(world.velocities.ravel()) == pytest.approx(e)


@pytest.mark.parametrize("dimensions", [1, 2, 3])
@pytest.mark.parametrize("seed", range(6))
def test_two_that_are_made_to_meet_do_so_at_the_chosen_offset(dimensions, seed):
    generator, size = np.random.default_rng(seed), 10.0 ** (3 * seed - 9)
    velocities, offset = generator.normal(size=(2, dimensions)) * 7**seed, (0.3 * size, -0.2 * size)[: dimensions - 1]
    spheres = Spheres.checked(np.outer([0, 1], [size] * dimensions), velocities, 1, [0.2 * size, 0.3 * size])
    gravity = tuple(np.ones(dimensions) * 7**seed / size) if seed % 2 else None
    scene, time = made_to_meet(Scene(spheres, box=(3 * size,) * dimensions, gravity=gravity), [0, 1], offset)
    hits = (world := scene.world()).record()
    world.advance(1.001 * time)
    assert (
        hits[0].second == 2 and hits[0].time == pytest.approx(time) and (scene.spheres.velocities == velocities).all()
    )
    cosine = np.dot(hits[0].normal, velocities[0] - velocities[1]) / math.dist(*velocities)
    assert cosine == pytest.approx(math.sqrt(1 - (math.hypot(*offset) / (0.5 * size)) ** 2))


@pytest.mark.parametrize(
    ("velocities", "offset", "says"),
    [([[1, 0], [1, 0]], (0,), "same velocity"), ([[1, 0], [0, 0]], (1,), "would miss")],
)
def test_two_that_cannot_meet_are_told_why(velocities, offset, says):
    with pytest.raises(InputError, match=says):
        made_to_meet(Scene(Spheres.checked([[0, 0], [3, 0]], velocities, 1, 0.5)), [0, 1], offset)


@pytest.mark.parametrize("e", [0, 0.3, 1])
@pytest.mark.parametrize("wall", [False, True])
def test_inside_a_hit_newtons_law_holds_and_ends_at_the_engines_answer(e, wall):
    world = World([[1], [-1.5]][: 2 - wall], [[-4], [1]][: 2 - wall], [2, 5][: 2 - wall], 0.5, e, [4], e)
    hits = world.record()
    world.advance(0.7)
    hit, model = hits[0], inside(hits[0], 0.02)
    given = np.r_[0, np.cumsum(np.diff(model.times) * (model.forces[1:] + model.forces[:-1]) / 2)]
    assert model.forces.min() >= 0 and model.times[-1] == pytest.approx(0.02)
    assert given[-1] == pytest.approx(hit.impulse, rel=1e-4)
    assert_allclose(model.v1, -4 + given / 2, atol=1e-3)
    assert (model.v1[-1], model.v2[-1]) == pytest.approx((*hit.v1_after, *hit.v2_after), abs=1e-12)
    kinetic = model.v1**2 + (0 if wall else 2.5 * model.v2**2)
    assert_allclose(kinetic + model.stored + model.lost, kinetic[0])
    assert inside(hit, 0.1).peak_force == pytest.approx(model.peak_force / 5)
