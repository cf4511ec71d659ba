"""Strings, pegs, barriers and the piston, against answers from outside the engine."""

import math
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from physics import Barrier, History, InputError, Peg, Piston, Scene, String, World, edits, load_scene
from physics.observables.gas import volume_and_walls
from physics.scenes.scene_file import built_in, parse_scene, scene_text
from physics.scenes.toml_table import parse_toml
from physics.scenes.typed_file import TypedScene, updated
from physics.timeline import inspection
from tests.support.torture import torture
from tests.support.worlds import gas, pile, worst_overlap

G = 9.81


@pytest.mark.parametrize("lifted", [1, 2, 3])
def test_the_cradle_sends_out_as_many_as_came_in_and_keeps_its_energy(lifted):
    scene = load_scene("cradle-on-strings")
    places = np.array([[x - 0.6 * (k < lifted), -1 + 0.2 * (k < lifted)] for k, x in enumerate(np.arange(-2, 3) / 4)])
    world = replace(scene, spheres=scene.spheres.moved(places)).world()
    energy = world.ledger().now.energy
    world.advance(0.5 * math.tau / math.sqrt(G) * 1.0264)  # half a period at 36.87°
    assert_allclose(world.positions[:, 1] + 1, [0] * (5 - lifted) + [0.2] * lifted, atol=1e-4)
    world.advance(59)
    assert abs(world.ledger().now.energy - energy) < 1e-3 * lifted * 0.5 * G * 0.2


def test_the_ballistic_pendulum_gives_back_the_bullets_speed():
    world, highest = load_scene("ballistic-pendulum").world(), 0.0
    for _ in range(400):
        world.advance(0.002)
        highest = max(highest, world.positions[1, 1])
    assert 201 * math.sqrt(2 * G * highest) == pytest.approx(400, rel=0.005)


def test_the_ball_leaves_the_ramp_at_the_root_of_2gh():
    world = load_scene("ramp").world()
    drop, hits = world.positions[0, 1] + 0.88, world.record()
    world.advance(1.5)
    hit = next(each for each in hits if each.second)
    assert [math.hypot(*hit.v1), math.hypot(*hit.v2_after)] == pytest.approx([math.sqrt(2 * G * drop)] * 2, rel=0.005)


def test_the_galton_board_makes_a_bell():
    world = load_scene("galton").world()
    world.advance(22)
    places = world.positions[:, 0] / world.positions[:, 0].std()
    assert len(places) == 500 and world.positions[:, 1].max() < -1.6 and worst_overlap(world) < 1e-8
    shares = np.histogram(places, [-9, -1.5, -0.5, 0.5, 1.5, 9])[0] / 500
    assert_allclose(shares, [0.067, 0.242, 0.383, 0.242, 0.067], atol=0.075)  # of the normal distribution


def test_the_light_gas_leaks_faster_by_the_root_of_the_mass_ratio():
    content, left = parse_toml(built_in("scenes")["effusion"].read_text("utf-8")), np.zeros(2)
    for seed in range(150):
        world = parse_scene(
            content | {"fill": [each | {"seed": 2 * seed + k} for k, each in enumerate(content["fill"])]}
        ).world()
        world.advance(20)
        left += (world.positions[:, 0] < 0).reshape(2, -1).mean(axis=1) / 150
    light, heavy = -np.log(2 * left - 1)  # with equal chambers, the excess on the left decays exponentially
    assert light / heavy == pytest.approx(2, rel=0.12)


@pytest.mark.parametrize(("name", "size"), [("piston", 2), ("piston-3d", 3)])
def test_a_slow_piston_heats_along_the_adiabat_to_the_hard_sphere_pressure(name, size):
    """Henderson's equation of state in 2D, and Carnahan and Starling's in 3D, in the room that the centres have."""
    world = load_scene(name).world()
    count, radius, energy, sides = len(world), world.radii[0], world.kinetic_energy, np.array(world.box)

    def packing(width):
        return (
            count * (math.pi, 4 * math.pi / 3)[size - 2] * radius**size / np.prod(np.r_[width, sides[1:]] - 2 * radius)
        )

    def compressibility(f):
        return (1 + f * f / 8) / (1 - f) ** 2 if size == 2 else (1 + f + f * f - f**3) / (1 - f) ** 3

    world.advance(21)
    widths = np.linspace(5, 2.5, 999)
    heating = -2 / size * np.trapezoid([compressibility(packing(w)) / (w - 2 * radius) for w in widths], widths)
    assert world.kinetic_energy / energy == pytest.approx(math.exp(heating), rel=0.02)
    assert world.kinetic_energy / energy == pytest.approx(2 ** (2 / size), rel=0.08)
    assert world.ledger().causes["piston"].energy == pytest.approx(world.kinetic_energy - energy)
    before, inner = world.moment(), np.r_[2.5, sides[1:]] - 2 * radius
    world.advance(60)
    pressure = (world.moment().wall_impulse - before.wall_impulse) / 60 / (2 * (inner.prod() / inner).sum())
    ideal = 2 * world.kinetic_energy / size / inner.prod()
    assert pressure / ideal == pytest.approx(compressibility(packing(2.5)), rel=0.012)
    assert volume_and_walls(before) == ((7.5, 11), (22.5, 48))[size - 2]


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize(("speed", "e", "pull"), [(1, 1, 0), (1e4, 1, 0), (3e8, 0.9, 0), (5, 0.3, G), (5, 0, G)])
def test_nothing_leaves_a_star_of_barriers(dimensions, speed, e, pull):
    corners = [(1, 2.5)[k % 2] * np.exp(1j * math.tau * k / 14) for k in range(14)]
    star = [Barrier((a.real, a.imag), (b.real, b.imag)) for a, b in zip(corners, np.roll(corners, 1), strict=True)]
    places = np.pad(0.6 * np.array([[each.real, each.imag] for each in corners[::2]]), [(0, 0), (0, dimensions - 2)])
    radii = np.geomspace(0.2, 0.002, 7)  # each is aimed straight at a joint
    world = World(places, places * speed, 1, radii, e, None, e, np.eye(dimensions)[1] * -pull, parts=star)
    for _ in range(40):
        world.advance(2 / speed)
        offsets = np.array(corners) - (world.positions[:, :2] @ [1, 1j])[:, None]
        assert_allclose(abs(np.angle(offsets / np.roll(offsets, 1, axis=1)).sum(axis=1)), math.tau)  # it winds once
        assert worst_overlap(world) < 1e-8
    assert world.wall_hits > 7


@pytest.mark.parametrize("dimensions", [1, 2, 3])
def test_a_peg_is_a_sphere_of_endless_mass(dimensions):
    crowd = gas(120, dimensions, packing=0.15)
    pegs = [Peg(tuple(place), 0.5) for place in crowd["positions"][80:]]
    crowd["velocities"][80:] = 0
    heavy = World(**crowd | {"masses": [1] * 80 + [1e30] * 40})
    pegged = World(**crowd | {key: crowd[key][:80] for key in ("positions", "velocities")}, parts=pegs)
    wanted, found = heavy.record(), pegged.record()
    for world in (heavy, pegged):
        world.advance(0.5)
    names = [(hit.first, f"peg {hit.second - 80}" if hit.second and hit.second > 80 else hit.wall) for hit in wanted]
    assert [(hit.first, hit.wall) for hit in found] == names and sum("peg" in (hit.wall or "") for hit in found) > 5
    assert_allclose(pegged.velocities, heavy.velocities[:80], atol=1e-7)


def test_a_sphere_meets_only_the_pegs_near_it():
    pegs = [Peg((x, y), 0.1) for x in range(-15, 16) for y in range(-15, 16)]
    world = World([[0.5, 0.4]], [[1, 0.3]], radii=0.1, box=[32, 32], parts=pegs)
    assert 1 <= len(inspection.neighbourhood(world, 1).obstacles) <= 25


def test_a_sphere_leaves_a_round_peg_at_two_thirds_of_its_height():
    world = World([[1e-3, math.sqrt(1 - 1e-6)]], radii=0.1, gravity=[0, -G], parts=[Peg((0, 0), 0.9)])
    world.advance(4)
    assert world.velocities[0, 0] == pytest.approx(2 / 3 * math.sqrt(2 * G / 3), rel=1e-3)


def test_a_slack_string_snaps_taut_and_then_whirls_without_loss():
    world = World([[0, 0.6]], [[1, 0]], radii=0.05, parts=[String(1, (0, 0), 1)])
    hits = world.record()
    world.advance(20)
    assert (hits[0].wall, hits[0].time, hits[0].e) == ("string", pytest.approx(0.8), 0)
    assert np.hypot(*world.velocities[0]) == pytest.approx(0.6, rel=1e-5) and world.wall_hits == 1


def test_a_conical_pendulum_keeps_its_height():
    speed = math.sqrt(G * 0.6 * 0.75)
    world = World([[0.6, -0.8, 0]], [[0, 0, speed]], radii=0.05, gravity=[0, -G, 0], parts=[String(1, (0, 0, 0), 1)])
    world.advance(5)
    assert_allclose(
        world.positions[0], [0.6 * math.cos(5 * speed / 0.6), -0.8, 0.6 * math.sin(5 * speed / 0.6)], atol=1e-4
    )


@pytest.mark.parametrize("e", [0, 0.5, 1])
@pytest.mark.parametrize("count", [1, 5])
def test_the_piston_stops_rather_than_crush_a_row(count, e):
    places = np.linspace(-1.5, 1.5, count)[:, None]
    world = World(places, places / 3, 1, 0.1, e, [4], e, parts=[Piston(2, -1)])
    assert world.advance(5, budget=60) and worst_overlap(world) < 1e-8
    assert world.parts[1].velocity == 0 and world.parts[1].position == pytest.approx(0.2 * count - 2, abs=0.01 * count)
    assert abs(world.ledger().error.energy) < 1e-9 * (1 + abs(world.ledger().causes["piston"].energy))


@pytest.mark.parametrize(("dimensions", "e"), [(2, 0.3), (2, 1), (3, 0.3)])
def test_the_piston_stops_only_when_a_chain_of_spheres_spans_the_box(dimensions, e):
    settings = pile(60, dimensions, e)
    world = World(**settings, parts=[Piston(settings["box"][0] / 2, -0.2)])
    while world.parts[1].velocity:
        assert world.advance(0.002, budget=90) and world.time < 8
    assert worst_overlap(world) < 1e-8
    places = world.positions
    near = np.linalg.norm(places[:, None] - places, axis=2) < 0.105
    reached = places[:, 0] > world.parts[1].position - 0.055
    for _ in range(60):
        reached = near[reached].any(axis=0)
    assert places[reached, 0].min() < 0.055 - settings["box"][0] / 2


def test_the_piston_pays_for_lifting_what_it_pushes():
    world = World([[1.9]], radii=0.1, box=[4], gravity=[G], wall_restitution=0, parts=[Piston(2, -0.5, 0)])
    world.advance(3)
    ledger = world.ledger()
    assert (
        ledger.causes["piston"].energy == pytest.approx(G * 1.5 + 0.25) and abs(ledger.causes["solver"].energy) < 1e-6
    )


def test_parts_are_changed_while_it_runs_and_time_goes_back_over_them():
    history = History(World(**gas(60), parts=[Piston(gas(60)["box"][0] / 2, -1, 0)]))
    for time, edit in enumerate(
        [edits.AddPart(Barrier((-5, 0), (2, 1)), True), edits.AddPart(Peg((0, 4), 1), True),
         edits.SetPart(2, Barrier((-5, -3), (0, 1)), True), edits.RemovePart(3)], 1,
    ):  # fmt: skip
        history.seek(time)
        history.apply(edit)
    history.seek(9)
    end = history.world.positions.tobytes()
    assert history.world.parts[1] == Piston(0, 0, 0)
    history.seek(2.5)
    assert list(history.world.parts) == [1, 2, 3] and history.world.parts[2].end == (2, 1)
    history.seek(9)
    assert history.world.positions.tobytes() == end
    restarted = history.world.restarted()
    assert (
        restarted.parts[1].velocity == -1 and restarted.parts[2].start == (-5, -3) and worst_overlap(restarted) < 1e-9
    )


@pytest.mark.parametrize(
    ("parts", "says"),
    [([Peg((3, 0), 0.1), Peg((0, 0.1), 0.1)], "peg 2: it overlaps sphere 1"),
     ([Barrier((-1, 0.4), (1, 0.4))], "barrier 1: it overlaps sphere 1"),
     ([Barrier((1, 1), (1, 1))], "barrier 1: it has no length"),
     ([String(1, (0, 2), 1.5)], "string of sphere 1: it is too short"),
     ([String(1, (0, 2), 2), String(1, (0, 1), 2)], "sphere 1: it has a string already"),
     ([Piston(0.2)], "piston: it overlaps sphere 1"), ([Piston(9)], "piston: .* inside the box"),
     ([Piston(2, 1, 0)], "piston: its velocity takes it away"), ([Piston(2), Piston(3)], "piston: .*only one")],
)  # fmt: skip
def test_a_bad_part_is_named_and_changes_nothing(parts, says):
    world = World([[0, 0]], box=[8, 8], parts=parts[:-1])
    with pytest.raises(InputError, match=says):
        world.apply(edits.AddPart(parts[-1]))
    assert list(world.parts.values()) == parts[:-1]
    with pytest.raises(InputError, match=says):
        World([[0, 0]], box=[8, 8], parts=parts)


TYPED = """dimensions = 2
box = [8, 8]
[Piston]  # slow
velocity = "-5 cm/s"
[[sphere]]
mass = 1
radius = 0.1
position = [0, 0]
{string}
# the first
[[peg]]
position = [1, 1]
radius = "5 cm"
# the second
[[peg]]
position = [2, 1]
radius = 0.1
[[barrier]]
from = [0, -1]
to = [1, -2]  # the foot
"""


@pytest.mark.parametrize("string", ['string = { anchor = [0, "1 m"] }', "[sphere.string]\nanchor = [0, 1]"])
def test_a_typed_file_takes_changes_to_its_parts(string):
    text, ids = TYPED.format(string=string), np.array([1])
    world = parse_scene(parse_toml(text)).world()
    assert updated(TypedScene(text, ids), Scene.of(world), ids).text == text
    for edit in (edits.SetPosition(1, [0, 0.5]), edits.RemovePart(2), edits.SetPart(4, Barrier((0, -1), (1, -3)))):
        world.apply(edit)
    world.advance(2)
    saved = updated(TypedScene(text, ids), Scene.of(world), ids).text
    assert scene_text(parse_scene(parse_toml(saved))) == scene_text(Scene.of(world))
    assert [word in saved for word in ("# slow", "cm/s", "the first", "the second", "# the foot")] == [1, 1, 0, 1, 1]


@pytest.mark.parametrize("seed", [5, 37, 55, 118, 188, 1008, 1031, 1046, 1072, 1152, 1163, 1248, *range(3000, 3030)])
def test_random_scenes_with_apparatus(seed):
    torture(seed, steps=6, apparatus=True)


def test_the_forces_in_a_wedge_do_not_grow_while_a_sphere_is_dragged_in_it():
    assert abs(torture(40319, apparatus=True).ledger().causes["solver"].energy) < 1e5  # the piston does 5e7 J


def test_a_sphere_that_slides_along_a_wedge_does_not_sink_into_it():
    assert torture(21297, apparatus=True, arcs=True).time > 1.6


def test_long_barriers_take_little_memory_and_still_stop_a_sphere():
    """The rightmost lies along y = x - 10, so a sphere that comes from the right along y = 0 leaves it downward."""
    barriers = [Barrier((-50 + 0.005 * number, -50), (50 + 0.005 * number, 50)) for number in range(2001)]
    world = World([[12.0, 0.0]], [[-1.0, 0.0]], radii=0.01, parts=barriers)
    world.advance_to(3)
    assert world.velocities[0] == pytest.approx([0, -1], abs=1e-9)
    assert world.simulation.engine.grid.obstacles.nbytes < 5e6
