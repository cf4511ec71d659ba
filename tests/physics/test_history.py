import contextlib

import numpy as np
import pytest
from numpy.testing import assert_allclose

from physics import History, InputError, Scene, World, edits, load_scene, save_scene
from physics.kernel.state import ENTRY
from physics.timeline import inspection
from physics.timeline.hit_log import HitLog
from tests.support.cases import WORLDS
from tests.support.torture import energy_scale, random_edit, random_world
from tests.support.worlds import gas


def bits(world):
    return world.time, world.sphere_hits, world.positions.tobytes(), world.velocities.tobytes()


def head_on(e=1.0):
    return World([[-1], [0]], [[1], [0]], 1, 0.1, e)


def test_rewinding_through_an_e_0_hit():
    history = History(head_on(0))
    history.seek(2)
    later = bits(history.world)
    assert history.world.velocities.tolist() == [[0.5], [0.5]]
    history.seek(0.5)
    assert history.world.velocities.tolist() == [[1], [0]] and history.world.sphere_hits == 0
    history.seek(2)
    assert bits(history.world) == later and history.log.end == 1


@pytest.mark.parametrize("seed", range(25))
def test_any_moment_comes_back_bit_for_bit_across_edits_and_drags(seed):
    generator = np.random.default_rng(seed)
    history, seen = History(random_world(generator)), []
    for _ in range(12):
        goal = history.world.time + generator.uniform(0, 0.2)
        arrived = history.seek(goal, budget=generator.choice([0, 10]))  # 0 stops within an instant
        with contextlib.suppress(InputError):
            history.apply(random_edit(history.world, generator))
        if arrived:
            history.seek(goal + 0.01)
            seen.append((bits(history.world), history.serial))
    for index in generator.permutation(len(seen)):
        history.seek(seen[index][0][0])
        assert (bits(history.world), history.serial) == seen[index]


def test_an_edit_in_the_past_keeps_the_old_run_as_a_ghost():
    history = History(head_on())
    history.seek(1.5)
    history.apply(edits.SetVelocity(1, [-3]))
    history.seek(2)
    old = bits(history.world)
    history.seek(history.log[0].time)  # the hit is still to come
    history.apply(edits.SetRestitution(0.5))
    history.seek(2)
    history.ghost.seek(2)
    assert_allclose(history.world.velocities, [[0.25], [0.75]])
    assert bits(history.ghost.world) == old
    assert (history.log.end, history.log[0].e) == (1, 0.5)


def test_an_edit_in_the_middle_of_a_past_drag_ends_that_drag():
    history = History(head_on())
    history.apply(edits.Hold(1, [-5]))
    history.seek(1)
    history.apply(edits.Release())
    history.seek(0.02)
    history.apply(edits.SetMass(2, 3))
    assert history.world.hand is None


def test_history_keeps_to_its_memory_and_still_reaches_every_moment():
    history, reference = History(World(**gas(1000)), megabytes=4), World(**gas(1000))
    contacts, states = reference.record(), {}
    for time in (0.0, 0.3, 2.0, 7.0, 7.5, 14.0, 19.5, 20.0):
        history.seek(time)
        reference.advance_to(time)
        if time == 2:
            history.apply(edits.SetMass(5, 3.0))
            reference.apply(edits.SetMass(5, 3.0))
        states[time] = bits(reference)
    assert history.earliest == 0 and history.log.time_of(history.log.start) > 15
    for time in (7.5, 7.0, 19.5, 0.0, 14.0, 0.3, 20.0, 2.0):
        while not history.seek(time, budget=0.002):
            assert history.nbytes <= 4 * 2**20
        assert history.world.time == time and bits(history.world) == states[time]
        assert history.serial == sum(hit.time < time for hit in contacts)
        held = range(history.log.start, history.log.end, 97)
        assert [history.log[serial] for serial in held] == [contacts[serial] for serial in held]
        assert history.log.start <= history.serial <= history.log.end


def test_checkpoints_are_thinned_so_that_a_short_rewind_stays_short():
    history = History(World(**gas(1000)), megabytes=6)
    for end in (60, 20):  # the second time round it is a replay
        for time in range(end + 1):
            history.seek(time)
        history.seek(end - 0.5, budget=0)  # which gets hardly further than its checkpoint
        assert end - 4 < history.world.time


def test_every_one_of_314159_hits_is_counted_and_recorded():
    case = next(case for case in WORLDS if "Galperin" in case["name"])
    history = History(World(**case["world"]))
    history.seek(16)
    assert (history.log.start, history.log.end, history.earliest) == (0, 314_159, 0)
    assert (history.log.entries(np.arange(314_159))["time"] == history.log.column("time")).all()
    history.seek(history.log[150_000].time)
    assert history.world.sphere_hits + history.world.wall_hits == history.serial == 150_000


@pytest.mark.parametrize("seed", range(10))
def test_the_hit_log_keeps_its_contacts_as_it_grows(seed):
    generator, log, held = np.random.default_rng(seed), HitLog(3000, 1), []
    log.begin_at(int(generator.integers(1000)))
    for _ in range(40):
        entries = np.zeros(generator.integers(10 ** generator.uniform(0, 3.6)), ENTRY)
        entries["time"] = generator.random(len(entries))
        log.extend(entries)
        held = (held + entries["time"].tolist())[-3000:]
        assert log.column("time").tolist() == log.entries(np.arange(log.start, log.end))["time"].tolist() == held
        kept = max(len(held) - int(generator.integers(50)), 0)
        log.cut(log.start + kept)
        del held[kept:]


def test_the_hit_log_wraps_round():
    log, entries = HitLog(10, 1), np.zeros(100, ENTRY)
    entries["time"], entries["first"], entries["second"] = range(100), 1, 2
    for start, end in [(0, 7), (7, 13), (13, 22), (22, 60), (60, 69), (69, 78)]:
        log.extend(entries[start:end])
        held = list(range(max(0, end - 10), end))
        assert log.column("time").tolist() == [log[serial].time for serial in held] == held


@pytest.mark.parametrize("seed", range(30))
def test_the_ledger_closes_over_random_edits(seed):
    generator = np.random.default_rng(1000 + seed)
    world, energy, mass = random_world(generator), 0, 0
    for _ in range(8):
        energy, mass = max(energy, energy_scale(world)), max(mass, world.masses.sum())
        world.advance(0.15)
        with contextlib.suppress(InputError):
            world.apply(random_edit(world, generator))
    energy = max(energy, energy_scale(world), abs(world.ledger().causes["edits"].energy))
    error = world.ledger().error
    assert abs(error.energy) <= 1e-10 * energy
    assert np.linalg.norm(error.momentum) <= 1e-10 * np.sqrt(2 * energy * max(mass, world.masses.sum()))


def test_the_ledger_books_each_cause_and_shows_an_injected_fault():
    world = World([[-1, 0], [0, 0]], [[2, 0], [0, 0]], [1, 3], 0.1, 0.5, [3, 100], 0.5, [0, -10])
    world.advance(2.5)  # sphere 1 leaves at -0.25 m/s, and sphere 2 meets the wall at 0.75 m/s
    world.apply(edits.SetMass(1, 2))
    causes = world.ledger().causes
    assert causes["sphere_hits"].energy == pytest.approx(-1.125)
    assert causes["walls"].energy == pytest.approx(-0.75 * 1.5 * 0.75**2)
    assert causes["walls"].momentum == pytest.approx((-3 * 0.75 * 1.5, 0))
    assert causes["gravity"].momentum == pytest.approx((0, -100))
    assert causes["edits"].momentum == pytest.approx((-0.25, -25))
    assert abs(world.ledger().error.energy) < 1e-11
    world.simulation.spheres["velocity"][1, 0] += 1e-6
    assert world.ledger().error.momentum[0] == pytest.approx(3e-6)
    assert abs(world.ledger().error.energy) > 1e-7


@pytest.mark.parametrize("dimensions", [1, 2, 3])
def test_a_saved_hit_reproduces_its_outcome(dimensions, tmp_path):
    settings = gas(30, dimensions, masses=np.arange(1, 31), restitution=0.7, wall_restitution=0.9)
    world = World(**settings)
    hits = world.record()
    world.advance(2)
    assert {hit.second is None for hit in hits[:40]} == {True, False}
    for hit in hits[:40]:
        save_scene(Scene.of_hit(hit, world.box), tmp_path / "hit.toml")
        again = load_scene(tmp_path / "hit.toml").world()
        found = again.record()
        while not found:
            again.advance(0.05)
        assert_allclose(found[0].v1_after + found[0].v2_after, hit.v1_after + hit.v2_after, atol=1e-9)


@pytest.mark.parametrize(
    ("velocity", "third", "outcome", "figure"),
    [
        ([1, 0], [9, 9], "contact", 3),
        ([-1, 0], [9, 9], "parting", None),
        ([0, 0], [9, 9], "abreast", None),
        ([0.8, 0.6], [9, 9], "miss", 1.4),
        ([1, 0], [2, 0.5], "preempted", 3),
    ],
)
def test_why_two_spheres_will_or_will_not_meet(velocity, third, outcome, figure):
    world = World([[0, 0], [4, 0], third], [velocity, [0, 0], [0, 0]])
    verdict = inspection.will_they_meet(world, 1, 2)
    assert verdict.outcome == outcome and world.time == 0
    if figure:
        assert (verdict.miss if outcome == "miss" else verdict.time) == pytest.approx(figure)
    assert (verdict.first and verdict.first.second) == (3 if outcome == "preempted" else None)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_the_grid_view_matches_where_the_spheres_are(dimensions):
    world = World(**gas(500, dimensions))
    world.advance(1)
    (level,) = inspection.grid_levels(world)
    cells, counts = np.unique(world.positions // level.width, axis=0, return_counts=True)
    expected = dict(zip(map(tuple, cells), counts, strict=True))
    agreeing = sum(expected.get(tuple(c)) == n for c, n in zip(level.cells, level.occupancy, strict=True))
    assert level.occupancy.sum() == 500 and agreeing >= 0.97 * len(cells)  # a few straddle a border
    near = inspection.neighbourhood(world, 250)
    inside = np.flatnonzero(((world.positions > near.low) & (world.positions < near.high)).all(axis=1))
    assert set(inside) - {249} == set(near.candidates) and near.event_time > 1
    made, needed = inspection.pair_tests(world)
    assert 0 < made < needed / 20
