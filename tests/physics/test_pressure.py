"""Pressure, volume and temperature in the compartments that walls, barriers, pegs and the piston make."""

import math
from itertools import pairwise

import numpy as np
import pytest

from physics import History, World, edits
from physics.observables import Compartments, volume_and_walls
from physics.parts import Barrier, Peg, Piston, String
from physics.timeline import GasLog


def chain(*points):
    return [Barrier(*ends) for ends in pairwise(points)]


def held(parts, places, box=(4, 2), radius=0.01):
    return Compartments(World(places, radii=radius, box=box, parts=parts).moment())


MIDDLE = chain((0, -1), (0, 1))
BOTH = [[-1.5, 0.1], [1.5, 0.1]]
TRIANGLE = chain((-1, -0.5), (1, -0.5), (-1, 0.5), (-1, -0.5))
BOWL = chain(*[(math.cos(a), -math.sin(a)) for a in np.linspace(0, math.pi, 301)])
ROOT5 = math.sqrt(5)


@pytest.mark.parametrize(
    ("parts", "places", "volumes", "areas"),
    [
        (MIDDLE, BOTH[:1], [4], [8]),
        (chain((0.5, -7), (0.5, 7)), BOTH, [5, 3], [9, 7]),
        (chain((-2, -1), (2, 1)), BOTH, [4, 4], [6 + 2 * ROOT5] * 2),
        (chain((-2, 0.5), (2, 0.5)), [[0, 0], [0, 0.8]], [2, 6], [9, 11]),
        (chain((0, -1), (0, 0), (1, 0), (1, 1)), BOTH, [5, 3], [10, 8]),
        (chain((0, -1), (0, 0.97)), BOTH, [8], [12 + 2 * 1.97]),
        (chain((0, -1), (0, 0.99)), BOTH, [4, 4], [8, 8]),
        (chain((0, -1), (0, -0.009)) + chain((0, 0.009), (0, 1)), BOTH, [4, 4], [8, 8]),
        (chain((0, -1), (0, 0.3)) + chain((0, -0.3), (0, 1)) + chain((-2, -1), (2, -1)), BOTH, [4, 4], [8, 8]),
        (MIDDLE + chain((-2, 0), (2, 0)), [[1, -0.5], [-1, 0.5]], [2, 2], [6, 6]),
        (TRIANGLE, [[-0.8, 0], [1.5, 0]], [7, 1], [15 + ROOT5, 3 + ROOT5]),
        (MIDDLE + [Piston(1.5)], [[-1, 0], [1, 0]], [4, 3], [8, 7]),
        (chain((-2, 0), (1, 0)) + [Piston(1)], [[0, 0.5], [0, -0.5]], [3, 3], [8, 8]),
        (chain((-2, 0), (1, 0)) + [Piston(1.5)], [[0, 0.5], [0, -0.5]], [7], [17]),
        (BOWL + chain((-1, 0), (1, 0)), [[0, -0.5]], [math.pi / 2], [math.pi + 2]),
        ([Peg((0, 0), 0.5)], BOTH, [8 - math.pi / 4], [12 + 2 * math.pi * 0.51]),
    ],
)
def test_volumes_and_areas_are_those_of_plane_geometry(parts, places, volumes, areas):
    found = held(parts, places)
    assert found.volumes == pytest.approx(volumes, rel=1e-4) and found.areas == pytest.approx(areas, rel=1e-4)


@pytest.mark.parametrize("seed", range(20))
def test_a_pen_has_the_shoelace_area_at_any_place_and_scale(seed):
    random = np.random.default_rng(seed)
    scale, count = 10.0 ** random.integers(-6, 7), random.integers(5, 40)
    turns = (np.arange(count) + random.uniform(0, 0.8, count)) * 2 * math.pi / count
    x, y = random.uniform(0.5, 1, count) * scale * np.array([np.cos(turns), np.sin(turns)])
    centre = random.uniform(-100, 100, 2) * scale
    corners = np.column_stack([x, y]) + centre
    parts = [Barrier(tuple(corners[i]), tuple(corners[i - 1])) for i in random.permutation(count)]
    found = held(parts, [centre, centre + 3 * scale], None, 1e-3 * scale)
    assert found.volumes == pytest.approx([(x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2], rel=1e-6, abs=0)
    assert found.of_spheres.tolist() == [0, -1]
    assert not len(held(parts[1:], [centre], None, 1e-3 * scale))


def test_a_hole_is_open_if_the_smallest_sphere_passes():
    parts = chain((0, -1), (0, 0.9))
    assert [len(held(parts, BOTH, radius=radii)) for radii in ([0.06, 0.06], [0.06, 0.04])] == [2, 1]


def test_pegs_close_a_gap_in_a_plane_but_not_in_space():
    row = [Peg((0, y), 0.245) for y in (-0.75, -0.25, 0.25, 0.75)]
    assert held(row, BOTH).volumes == pytest.approx([4 - 2 * math.pi * 0.245**2] * 2, rel=2e-3)
    balls = [peg.in_dimensions(3) for peg in row]
    assert held(balls, [[-1, 0, 0]], (4, 2, 1)).volumes == pytest.approx([8 - 16 / 3 * math.pi * 0.245**3], rel=2e-3)


def test_a_peg_that_is_cut_counts_only_where_it_is():
    halves = held([*MIDDLE, Peg((0, 0), 0.5)], BOTH, radius=1e-4)
    assert halves.volumes == pytest.approx([4 - math.pi / 8] * 2, rel=1e-3)
    assert halves.areas == pytest.approx([7 + math.pi / 2] * 2, rel=1e-3)
    lens = 0.25 * (2 * math.pi / 3 - math.sqrt(3) / 2)
    assert held([Peg((0, 0), 0.5), Peg((0.5, 0), 0.5)], BOTH).volumes == pytest.approx([8 - math.pi / 2 + lens], 1e-3)
    dome = held([Peg((0, 0, 1), 0.5)], [[1, 0, 0]], (4, 2, 2), 1e-4)
    assert (*dome.volumes, *dome.areas) == pytest.approx((16 - math.pi / 12, 40 + math.pi / 4), rel=1e-3)


def test_pegs_divide_a_track():
    pegs = [Peg((-1,), 0.1), Peg((1,), 0.2), Peg((1.1,), 0.2)]
    assert held(pegs, [[-1.5], [0], [1.5]], (4,)).volumes == pytest.approx([0.9, 1.7, 0.7])
    assert held(pegs, [[-1.5], [0], [1.5]], None).of_spheres.tolist() == [-1, 0, -1]


def test_open_space_has_no_volume():
    assert not len(held([Peg((0, 0), 0.1)], BOTH, None)) and not len(held(TRIANGLE, [[-0.8, 0, 0]], None))
    assert np.isnan(volume_and_walls(World(BOTH).moment())).all()


@pytest.mark.parametrize("seed", range(8))
def test_no_sphere_leaves_its_compartment_among_random_parts(seed):
    random = np.random.default_rng(seed)
    parts = [
        Barrier(*map(tuple, ends))
        for ends in random.uniform(-1.2, 1.2, (12, 2, 2)).round(1)
        if np.ptp(ends, axis=0).any()
    ]
    parts += [Peg(tuple(place), 0.1) for place in random.uniform(-0.9, 0.9, (8, 2))]
    places = np.stack(np.meshgrid(*[np.linspace(-0.9, 0.9, 12)] * 2), -1).reshape(-1, 2)
    places = places[np.min([part.distances(places) for part in parts], axis=0) > 0.041]
    world = World(places, random.normal(0, 1, places.shape), radii=0.04, box=(2, 2), parts=parts)
    before = Compartments(world.moment())
    world.advance(10)
    assert len(before) > 1 and before.volumes.sum() < 4 and before.counts.sum() == len(world)
    assert Compartments(world.moment()).of_spheres.tolist() == before.of_spheres.tolist()


def gas(parts, box, fills, radius):
    """Each fill has a count, a speed, and the corners of a region that lies within one compartment."""
    random, places, velocities = np.random.default_rng(1), [], []
    for count, speed, low, high in fills:
        side = math.ceil(count ** (1 / len(low)))
        lattice = np.stack(np.meshgrid(*np.linspace(low, high, side).T), -1).reshape(-1, len(low))
        places.append(random.permutation(lattice)[:count])
        velocities.append(random.normal(0, speed, (count, len(low))))
    return World(np.vstack(places), np.vstack(velocities), 0.01, radius, box=box, parts=parts)


def sampled(world, times, **options):
    history = History(world, **options)
    log = GasLog(history.log)
    for time in times:
        history.seek(time)
        log.add(world.moment())
    return history, log


PINS = [Peg((x, y), 0.01) for x in np.linspace(0.3, 1.7, 8) for y in np.linspace(-0.8, 0.8, 8)]
LEFT, RIGHT = (200, 2, (-1.9, -0.9), (-0.8, 0.9)), (100, 1, (0.9, -0.9), (1.9, 0.9))
# The parts, the box, the fills, and by hand each compartment's spheres, volume and area.
GASES = {
    "slanted": (chain((-0.7, -1), (0.3, 1)), (4, 2), [LEFT, RIGHT], [(200, 3.6, 5.6 + ROOT5), (100, 4.4, 6.4 + ROOT5)]),
    "hole": (chain((0, -1), (0, 0.5)), (4, 2), [LEFT], [(200, 8, 15)]),
    "slit": (chain((0, -1), (0, 0.985)), (4, 2), [LEFT], [(200, 4, 8)]),
    "pen": (TRIANGLE, None, [(49, 2, (-0.9, -0.4), (-0.3, 0.1))], [(49, 1, 3 + ROOT5)]),
    "pins": (PINS, (4, 2), [LEFT], [(200, 8 - 64 * math.pi * 0.02**2, 12)]),
    "3D": (
        [*chain((0.5, -1), (0.5, 1)), Peg((0, 0, 0), 0.4)],
        (4, 2, 1),
        [(300, 2, (-1.9, -0.9, -0.4), (-0.8, 0.9, 0.4)), (200, 3, (0.9, -0.9, -0.4), (1.9, 0.9, 0.4))],
        [(300, 5 - 0.268, 19 + 2.01), (200, 3, 13)],
    ),
}


@pytest.mark.parametrize("name", GASES)
def test_each_compartment_has_the_hard_sphere_pressure(name):
    """To the second virial coefficient, in the room that the centres have."""
    parts, box, fills, expected = GASES[name]
    world, radius = gas(parts, box, fills, 0.01), 0.01
    size, start = world.dimensions, world.velocities
    runs = sampled(world, np.arange(20, 221, 2.0))[1].runs(size)
    assert len(runs) == len(expected)
    for run, (count, volume, area) in zip(runs, expected, strict=True):
        own, start = start[:count], start[count:]
        temperature, room = 0.01 * (own**2).mean(), volume - radius * area
        packing = count * (math.pi, 4 * math.pi / 3)[size - 2] * radius**size / room
        pressure = count * temperature / room * (1 + 2 ** (size - 1) * packing)
        assert run.temperatures[-1] == pytest.approx(temperature) and run.counts[-1] == count
        assert run.pressures(200)[50] == pytest.approx(pressure, rel=0.035)


def test_a_sphere_on_a_track_presses_with_twice_its_energy_over_its_free_length():
    world = World([[-1], [1]], [[3], [1]], 2, 0.1, box=[4], parts=[Peg((0.5,), 0.1)])
    left, right = sampled(world, [0, 500, 1000])[1].runs(1)
    assert (left.pressures(1000)[1], right.pressures(1000)[1]) == pytest.approx((18 / 2.2, 2 / 1.2), rel=2e-3)


def test_the_piston_squeezes_only_its_own_compartment():
    world = gas([*MIDDLE, Piston(2, -0.01, 1)], (4, 2), [LEFT, RIGHT], 0.01)
    left, right = sampled(world, np.arange(0, 101.0))[1].runs(2)
    assert left.volumes == pytest.approx(4) and right.volumes == pytest.approx(np.linspace(4, 2, 101))
    assert left.temperatures == pytest.approx(left.temperatures[0])
    assert right.temperatures[-1] / right.temperatures[0] == pytest.approx(2, rel=0.08)
    assert right.pressures(40)[60] == pytest.approx(right.ideal_pressures[60], rel=0.1)


def test_a_string_does_not_press_on_the_walls():
    world = World([[-1, 0]], [[1, 0]], radii=0.1, box=(4, 2), parts=[*MIDDLE, String(1, (-1, 0.1), 0.5)])
    history, log = sampled(world, [0, 1, 2])
    assert history.log[0].wall.startswith("string") and log.runs(2)[0].pressures(2)[1] == 0


def test_no_average_spans_a_new_partition():
    world = gas([], (4, 2), [(4, 0.1, (-1.5, -0.5), (-1, 0.5)), (4, 0.1, (1, -0.5), (1.5, 0.5))], 0.01)
    history, log = sampled(world, range(3))
    history.apply(edits.AddPart(MIDDLE[0]))
    for time in range(2, 6):
        history.seek(time)
        log.add(world.moment())
    left, right = log.runs(2)
    assert left.volumes == pytest.approx([8, 8, 4, 4, 4, 4]) and np.isnan(right.volumes[:2]).all()
    assert np.isfinite(left.pressures(2)).tolist() == [False, False, False, True, True, False]
    assert left.ideal_temperatures == pytest.approx(left.temperatures)


def test_hits_that_the_log_has_forgotten_give_no_pressure():
    log = sampled(gas(MIDDLE, (4, 2), [LEFT], 0.01), [0, 10, 20], megabytes=0.1)[1]
    assert np.isnan(log.runs(2)[0].pressures(20)).all()
