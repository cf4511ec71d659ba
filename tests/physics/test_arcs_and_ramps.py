"""The geometry of arcs and ramps, and what spheres do on them."""

import math
import tomllib

import numpy as np
import pytest

from physics import Barrier, InputError, Peg, Ramp, World, edits, load_scene
from physics.scenes import Surfaces, parse_scene, scatter, scene_text

G, DOWN = 9.81, (0, -9.81)
ARCS = [(0.3, 0.4), (2.5, 1.5), (-1, math.pi), (1, -4.5), (4, 6)]  # the first angle and the turn, in radians


def on_circle(angles):
    return np.stack([0.2 + np.cos(angles), -0.1 + np.sin(angles)], axis=-1)


def arc(first, turn):
    start, through, end = map(tuple, on_circle(first + turn * np.array([0, 0.3, 1])))
    return Barrier(start, end, through)


def distances_by_sampling(first, turn, points):
    samples = on_circle(first + turn * np.linspace(0, 1, 4001))
    return np.linalg.norm(points[:, None, :2] - samples, axis=2).min(axis=1)


def on_slope(angle, height, drop, radius):
    """The centre of a sphere that touches the straight part so far below the top, for a foot at the origin."""
    sin, cos = math.sin(math.radians(angle)), math.cos(math.radians(angle))
    return [-height / sin + drop * cos / sin + radius * sin, height - drop + radius * cos]


@pytest.mark.parametrize(("first", "turn"), ARCS)
def test_an_arcs_distances_and_span_are_those_of_its_points(first, turn):
    points, part = np.random.default_rng(1).uniform(-2, 2, (200, 3)), arc(first, turn)
    assert part.distances(points) == pytest.approx(distances_by_sampling(first, turn, points), abs=8e-4)
    assert (part.nearest(points)[:, 2] == points[:, 2]).all()
    xs = on_circle(first + turn * np.linspace(0, 1, 4001))[:, 0]
    assert part.span == pytest.approx((xs.min(), xs.max()), abs=1e-6)


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize(("first", "turn"), ARCS)
def test_a_crowd_is_placed_clear_of_an_arc_and_never_enters_it(first, turn, dimensions):
    generator, box, parts = np.random.default_rng(2), [3, 3, 0.5][:dimensions], [arc(first, turn)]
    places = scatter(
        World([[-1.4, -1.4, 0][:dimensions]], radii=0.01, box=box, parts=parts).room(), 150, 0.04, generator, None
    )
    world = World(places, generator.normal(size=places.shape), radii=0.04, box=box, parts=parts)
    least = math.inf
    for time in np.linspace(0, 2, 25):
        world.advance_to(time)
        least = min(least, distances_by_sampling(first, turn, world.positions).min())
    assert 0.04 - 1e-9 < least < 0.045


@pytest.mark.parametrize("e", [0, 1])
@pytest.mark.parametrize("angle", [1, 10, 30, -45, 75, 89.99, 90])
def test_a_ramp_gives_the_root_of_2gh_from_its_very_top(angle, e):
    start = on_slope(angle, 1.5, 0, 0.1)
    table = Barrier((0, 0), (math.copysign(900, angle), 0))
    world = World([start], radii=0.1, gravity=DOWN, wall_restitution=e, parts=[Ramp((0, 0), 1.5, angle), table])
    world.advance_to(1 + 0.7 / abs(math.sin(math.radians(angle))))
    speed = math.copysign(math.sqrt(2 * G * (start[1] - 0.1)), angle)
    assert world.velocities[0] == pytest.approx([speed, 0], abs=5e-4)


def test_hits_name_ramps_and_barriers_apart():
    parts = [Barrier((5, 0), (7, 0)), Ramp((0, 0), 1, 30)]
    world = World([[-1.5, 2], [6, 3]], [[0, -1], [0, -1]], radii=0.1, parts=parts)
    contacts = world.record()
    world.advance_to(3)
    assert [contact.wall for contact in contacts] == ["ramp 1", "barrier 1"]


@pytest.mark.parametrize(
    ("values", "says"),
    [("angle = 0\nheight = 1", "angle"), ("angle = 91\nheight = 1", "angle"), ("angle = 9\nheight = -1", "height")],
)
def test_an_impossible_ramp_is_named(values, says):
    with pytest.raises(InputError, match=f"ramp 1.*{says}"):
        parse_scene(tomllib.loads(f"dimensions = 2\n[[ramp]]\nfoot = [0, 0]\n{values}")).world()


def test_a_file_keeps_arcs_and_ramps():
    scene = load_scene("loop")
    assert parse_scene(tomllib.loads(scene_text(scene))).parts == scene.parts and len(scene.parts) == 2


@pytest.mark.parametrize(
    ("part", "point", "expected"),
    [(Barrier((-4, -3), (4, 3)), (-0.33, 0.44), (-0.3, 0.4)),  # from a little above
     (Barrier((-4, -3), (4, 3)), (0.06, -0.08), (-0.3, 0.4)),  # from just beneath its line
     (Barrier((-4, -3), (4, 3)), (0.24, -0.32), (0.3, -0.4)),  # into its underside
     (Barrier((-4, -3), (4, 3)), (-0.6, 0.8), (-0.6, 0.8)),  # out of reach
     (Barrier((-2, 0), (2, 0), (0, -2)), (1.08, -1.44), (0.9, -1.2)),
     (Barrier((-2, 0), (2, 0), (0, 2)), (1.26, 1.68), (1.5, 2)),
     (Barrier((-4, -3), (4, 3)), (4.1, 3.4), (3.7, 3.4)),  # beyond its end
     (Peg((0, 0), 1), (0.3, 0.4), (0.9, 1.2)),
     (Peg((0, 0), 1), (3, -4.45), (3, -4.5))],
)  # fmt: skip
def test_a_sphere_is_laid_exactly(part, point, expected):
    assert Surfaces([part], (10, 10), DOWN).laid(np.array(point), 0.5, 0.1) == pytest.approx(expected, abs=1e-12)


def test_a_sphere_in_a_notch_touches_both_sides():
    notch = Surfaces([Barrier((-4, 3), (0, 0)), Barrier((0, 0), (4, 3))], None, DOWN)
    assert notch.laid(np.array([0.05, 0.4]), 0.5, 0.1) == pytest.approx([0, 0.5 / 0.8], abs=1e-12)


@pytest.mark.parametrize("time", [0, 2])
def test_a_sphere_stays_on_a_changed_ramp_and_at_another_size(time):
    start = on_slope(30, 2, 0.5, 0.1)
    world = World([start], radii=0.1, gravity=DOWN, parts=[Ramp((0, 0), 2, 30)])
    world.advance_to(time)
    world.apply(edits.SetPart(1, Ramp((0, 0), 2, -60), carry=True))
    drop = 2 + 0.1 * 0.5 - start[1]
    assert world.restarted().positions[0] == pytest.approx(on_slope(-60, 2, drop, 0.1), abs=1e-12)
    for radius in (0.3, 0.05):
        world.apply(edits.SetRadius(1, radius))
        assert world.restarted().positions[0] == pytest.approx(on_slope(-60, 2, drop, radius), abs=1e-12)


def test_the_half_pipe_returns_its_ball_to_its_height():
    world, heights, speeds = load_scene("half-pipe").world(), [], []
    for time in np.arange(4, 6, 0.002):
        world.advance_to(time)
        heights.append(world.positions[0, 1] + 1 - 0.12)
        speeds.append(math.hypot(*world.velocities[0]))
    assert max(heights) == pytest.approx(1.2, rel=1e-3) and max(speeds) == pytest.approx(
        math.sqrt(2 * G * 1.2), rel=1e-4
    )


@pytest.mark.parametrize(("height", "gets_round"), [(None, True), (2.02, True), (1.98, False)])
def test_the_loop_needs_two_and_a_half_radii(height, gets_round):
    world = load_scene("loop").world()
    if height:
        drop = 2.3 + 0.1 * math.cos(math.radians(55)) - 0.1 - height
        world.apply(edits.SetPosition(1, np.add(on_slope(55, 2.3, drop, 0.1), (-0.1, -1.4))))
    gaps = []
    for time in np.arange(1, 2.2, 0.005):
        world.advance_to(time)
        if world.positions[0, 1] > -0.5:
            gaps.append(0.8 - math.dist(world.positions[0], (1.5, -0.5)))
    assert (max(gaps) < 1e-5) == gets_round
