import itertools
import math

import numpy as np
import pytest

from physics import World
from physics.timeline import inspection
from tests.support.worlds import gas, lattice, worst_overlap


def all_pairs_hits(positions, velocities, masses, radii, e, box, gravity, count):
    """The plain way: move everything to the next contact, found among all pairs and walls."""
    x, v, time, hits = positions.copy(), velocities.copy(), 0.0, []
    while len(hits) < count:
        options = []
        for i, j in itertools.combinations(range(len(x)), 2):
            d, u = x[j] - x[i], v[j] - v[i]
            root = (d @ u) ** 2 - (u @ u) * (d @ d - (radii[i] + radii[j]) ** 2)
            if d @ u < 0 and root > 0:
                options.append(((-(d @ u) - math.sqrt(root)) / (u @ u), i, j, 0))
        for i, axis, side in itertools.product(range(len(x)), range(len(box or ())), (-1, 1)):
            gap = x[i, axis] - side * (box[axis] / 2 - radii[i])
            for wait in np.roots([gravity[axis] / 2, v[i, axis], gap]):
                if wait.imag == 0 and wait > 0 and side * (v[i, axis] + gravity[axis] * wait) > 0:
                    options.append((wait.real, i, None, axis))
        if not options:
            break
        wait, i, j, axis = min(options, key=lambda option: option[0])
        x, v, time = x + v * wait + gravity * wait**2 / 2, v + gravity * wait, time + wait
        if j is None:
            v[i, axis] *= -1
        else:
            normal = (x[j] - x[i]) / np.linalg.norm(x[j] - x[i])
            impulse = (1 + e) * ((v[i] - v[j]) @ normal) / (1 / masses[i] + 1 / masses[j]) * normal
            v[i], v[j] = v[i] - impulse / masses[i], v[j] + impulse / masses[j]
        hits.append((time, i + 1, None if j is None else j + 1))
    return hits


@pytest.mark.parametrize("dimensions", [1, 2, 3])
@pytest.mark.parametrize(("walls", "pull", "spread"), [(1, 0, 1), (1, 3, 1), (0, 0, 1), (1, 0, 30)])
def test_the_grid_finds_the_hits_that_all_pairs_finds(dimensions, walls, pull, spread):
    generator = np.random.default_rng(dimensions)
    count, box = 27, [{1: 40, 2: 8, 3: 4}[dimensions]] * dimensions
    positions = lattice(count, box, 0.5, generator)
    velocities = generator.normal(size=positions.shape) - (0 if walls else positions / 3)
    masses, radii = generator.uniform(1, 3, count), 0.5 / spread ** generator.random(count) ** 2
    box, gravity = box if walls else None, -pull * np.eye(dimensions)[-1]
    expected = all_pairs_hits(positions, velocities, masses, radii, 0.95, box, gravity, 60)
    assert len(expected) >= 15
    world = World(positions, velocities, masses, radii, 0.95, box, 1, gravity)
    found = world.record()
    world.advance(expected[-1][0] * (1 + 1e-6))
    assert [(hit.first, hit.second) for hit in found] == [hit[1:] for hit in expected]
    assert [hit.time for hit in found] == pytest.approx([hit[0] for hit in expected], rel=1e-7)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_an_elastic_gas_keeps_its_energy_and_never_overlaps(dimensions):
    world = World(**gas(5000, dimensions))
    energy = world.kinetic_energy
    for _ in range(8):
        world.advance(1)
        assert worst_overlap(world) < 1e-9
    assert world.sphere_hits > 100_000
    assert world.kinetic_energy == pytest.approx(energy, rel=1e-12)


@pytest.mark.parametrize("settings", [{}, {"restitution": 0.3, "gravity": [0, -30]}, {"box": None}])
def test_one_long_advance_equals_many_short_ones(settings):
    long, short, hurried = (World(**gas(200, **settings)) for _ in range(3))
    long.advance(12)
    for _ in range(720):
        short.advance(1 / 60)
        assert short.positions.shape == (200, 2)  # reading must not disturb anything
    while not hurried.advance_to(12, budget=0):
        assert hurried.time <= 12
    for other in (short, hurried):
        assert (other.time, other.sphere_hits) == (12, long.sphere_hits)
        assert other.positions.tobytes() == long.positions.tobytes()
        assert other.velocities.tobytes() == long.velocities.tobytes()


def test_a_budget_stops_early_and_drops_nothing():
    world = World(**gas(2000))
    assert not world.advance(1000, budget=0)
    reference = World(**gas(2000))
    reference.advance_to(world.time, events=world.events)
    assert 0 < world.time < 1000
    assert world.velocities.tobytes() == reference.velocities.tobytes()


def test_a_budget_also_holds_while_cheap_hits_are_recorded():
    world = World([[0]], [[1]], radii=0.25, box=[1])
    world.listen(lambda entries: None)
    assert not world.advance(1e6, budget=0) and world.wall_hits < 10_000


def test_coasting_in_open_space_takes_few_events():
    world = World([[0, 0], [0, 3]], [[1, 0], [1, 0]], gravity=[0, -9.81])
    world.advance(1e6)
    assert world.positions[0] == pytest.approx([1e6, -4.905e12])
    assert world.events < 1e6


def test_the_next_event_is_placed_rightly_under_tilted_gravity():
    world = World([[0, -0.9]], radii=0.1, box=[2, 2], gravity=[2, -9.81])
    world.advance(0.1)
    near = inspection.neighbourhood(world, 1)
    assert near.event_place == pytest.approx([near.event_time**2, -0.9]) and near.event_time > 0.1


@pytest.mark.parametrize(("giant_mass", "pull"), [(100, 0), (8000, 0), (300, 400)])
def test_a_large_sphere_meets_the_same_spheres_from_its_watch_as_from_its_cells(monkeypatch, giant_mass, pull):
    crowd = gas(8000, 3, packing=0.15)
    outside = np.linalg.norm(crowd["positions"], axis=1) > 10.5
    positions, velocities = (np.vstack([np.zeros(3), crowd[key][outside]]) for key in ("positions", "velocities"))
    radii, masses = np.r_[10, np.full(outside.sum(), 0.5)], np.r_[giant_mass, np.ones(outside.sum())]

    def run():
        world = World(positions, velocities, masses, radii, box=crowd["box"], gravity=[0, -pull, 0])
        found = world.record()
        world.advance(0.05)
        world.restore(world.snapshot())
        world.advance(0.05)
        return [(hit.second, hit.time) for hit in found if hit.first == 1], inspection.pair_tests(world)[0]

    watched, tests = run()
    monkeypatch.setattr("physics.kernel.broadphase.sizing._MOST_WATCHES", 0)
    searched, all_tests = run()
    assert len(searched) > 50 and tests < 0.9 * all_tests
    np.testing.assert_allclose(np.array(watched, float), np.array(searched, float), rtol=1e-6)
