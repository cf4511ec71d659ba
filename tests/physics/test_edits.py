import numpy as np
import pytest
from numpy.testing import assert_allclose

from physics import InputError, Scene, Spheres, World, edits, load_scene
from physics.scenes.scene_file import built_in
from tests.support.worlds import gas, worst_overlap


def pair(**settings):
    return World([[-1, 0], [0, 0]], [[1, 0], [0, 0]], 1, 0.25, **{"box": [4, 2]} | settings)


def test_e_and_mass_take_effect_in_mid_flight():
    world = pair()
    world.advance(0.2)
    world.restitution = 0.5
    world.apply(edits.SetMass(2, 3))
    world.advance(0.8)
    assert_allclose(world.velocities, [[-0.125, 0], [0.375, 0]])


def test_a_growing_sphere_moves_to_the_nearest_free_place_or_stops():
    world = pair()
    world.apply(edits.SetRadius(1, 0.8))
    assert_allclose(world.positions, [[-1.05, 0], [0, 0]])
    assert world.velocities[0].tolist() == [1, 0]
    world.apply(edits.SetRadius(1, 50))
    assert 0.85 < world.radii[0] <= 1 and worst_overlap(world) < 1e-9


def test_a_drag_stops_against_spheres_and_walls():
    room = pair().room(without=1)
    assert_allclose(room.slide(np.array([-1.0, 0]), np.array([1.0, 0]), 0.25), [-0.5, 0])
    assert_allclose(room.slide(np.array([-1.0, 0]), np.array([-9.0, 9]), 0.25), [-1.75, 0.75])


def test_the_hand_carries_a_sphere_against_gravity():
    world = pair(gravity=[0, -9.81])
    world.apply(edits.Hold(1, [-1.5, 0.5]))
    world.advance(2)
    assert_allclose(world.positions[0], [-1.5, 0.5], atol=1e-3)


def test_ids_outlast_removal_and_restart():
    world = pair()
    world.apply(edits.Add(Spheres.checked([[1, 0]], [[-1, 0]], 1, 0.25)))
    world.apply(edits.Remove(1))
    world.advance(0.1)
    world = world.restarted()
    hits = world.record()
    world.advance(1)
    assert world.ids.tolist() == [2, 3] and (hits[0].first, hits[0].second, hits[0].time) == (2, 3, 0.5)


def test_a_smaller_box_takes_the_spheres_in():
    world = pair()
    world.apply(edits.SetBox([1.2, 1.2]))
    assert world.box == (1.2, 1.2) and worst_overlap(world) < 1e-9


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (edits.SetMass(2, 0), "sphere 2: mass must be greater than zero"),
        (edits.SetMass(0, 1), "no sphere 0"),
        (edits.SetVelocity(1, [np.nan, 0]), "sphere 1: velocity must be a number"),
        (edits.SetPosition(1, [0.1, 0]), "sphere 1: position overlaps sphere 2"),
        (edits.SetPosition(1, [9, 0]), "sphere 1: .* outside the box"),
        (edits.SetRestitution(2), "restitution must be from 0 to 1"),
        (edits.SetBox([0.6, 0.6]), "no room"),
        (edits.SetGravity([1]), "gravity needs one number for each dimension"),
        (edits.Add(Spheres.checked([[0, 0]], None, 1, 1e-3)), "sphere 3: position is the same as"),
    ],
)
def test_a_bad_edit_is_named_and_changes_nothing(edit, message):
    world = pair()
    before = world.snapshot().frozen.bodies.tobytes(), world.box, world.restitution
    with pytest.raises(InputError, match=message):
        world.apply(edit)
    assert (world.snapshot().frozen.bodies.tobytes(), world.box, world.restitution) == before


def test_readings_cannot_be_written_to():
    with pytest.raises(ValueError, match="read-only"):
        pair().velocities[0] = 5


@pytest.mark.parametrize("name", built_in("scenes"))
@pytest.mark.parametrize("dimensions", [1, 2, 3])
def test_every_scene_fits_into_every_dimension(name, dimensions):
    scene = load_scene(name)
    world = scene.in_dimensions(dimensions).world()
    assert (world.dimensions, len(world)) == (dimensions, len(scene.spheres))
    assert world.velocities[:, 0].tolist() == scene.spheres.velocities[:, 0].tolist()
    if dimensions >= scene.dimensions:
        back = Scene.of(world).in_dimensions(scene.dimensions)
        assert back.spheres.positions.tolist() == scene.spheres.positions.tolist()


@pytest.mark.parametrize("dimensions", [1, 2, 3])
def test_a_wall_pushes_a_row_along_as_little_as_needed(dimensions):
    along = np.eye(dimensions)[:1]
    world = World([[-0.15], [0.6], [-0.65]] @ along, radii=0.25, box=[1.8] * dimensions)
    world.apply(edits.SetBox([1.79] * dimensions))
    assert_allclose(world.positions, [[-0.145], [0.6], [-0.645]] @ along, atol=1e-9)


@pytest.mark.parametrize(("dimensions", "packing"), [(1, 0.999), (2, 0.66), (2, 0.76), (3, 0.5)])
def test_a_crowd_is_pushed_together_with_its_neighbours_kept(dimensions, packing):
    world = World(**gas(100, dimensions, 0.3))
    before = world.positions
    world.apply(edits.SetBox(np.multiply(world.box, (0.3 / packing) ** (1 / dimensions))))
    assert worst_overlap(world) < 1e-9 and np.corrcoef(before[:, 0], world.positions[:, 0])[0, 1] > 0.98
    assert dimensions > 1 or (np.argsort(before[:, 0]) == np.argsort(world.positions[:, 0])).all()


def test_on_a_line_a_growing_sphere_does_not_leap_over_its_neighbour():
    world = World([[-1], [0], [1]], radii=0.25)
    world.apply(edits.SetRadius(2, 2.0))
    assert (world.positions[1, 0], world.radii[1]) == (0, 0.75)
