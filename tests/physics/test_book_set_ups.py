"""Set-ups of the kind that mechanics books ask about, against their closed forms. The ball's radius is R."""

import math

import numpy as np
import pytest
from pytest import approx

from physics import Barrier, Peg, Piston, String, World

G, R = 9.81, 0.05
DOWN = (0, -G)


def world(positions, velocities=None, masses=1, parts=(), **settings):
    return World(positions, velocities, masses, R, parts=parts, **{"gravity": DOWN} | settings)


def towards(degrees):
    return np.array([math.cos(math.radians(degrees)), math.sin(math.radians(degrees))])


def arc(centre, radius, start, end):
    """Through the angles from `start` to `end`, in degrees."""
    first, middle, last = (centre + radius * towards(angle) for angle in (start, (start + end) / 2, end))
    return Barrier(first.round(12), last.round(12), middle)


def speed(lab, row=0):
    return float(np.linalg.norm(lab.velocities[row]))


def run_until(lab, has_happened, step=1e-3):
    while not has_happened():
        assert lab.time < 20
        lab.advance(step)


def highest(lab, row, duration, step=1e-3):
    return max(lab.advance(step) and lab.positions[row, 1] for _ in range(round(duration / step)))


def period_of_a_pendulum(length, degrees):
    one, other = 1.0, math.cos(math.radians(degrees) / 2)
    for _ in range(9):
        one, other = (one + other) / 2, math.sqrt(one * other)
    return 2 * math.pi * math.sqrt(length / G) / one


@pytest.mark.parametrize("degrees", [3, 37, 80])
def test_a_ball_goes_up_a_slope_and_comes_back_on_time(degrees):
    lab = world(
        [R * towards(90 + degrees)], [2 * towards(degrees)], parts=[Barrier(-towards(degrees), 9 * towards(degrees))]
    )
    lab.advance(4 / (G * math.sin(math.radians(degrees))))
    assert lab.velocities[0] == approx(-2 * towards(degrees), abs=1e-9)
    assert lab.positions[0] == approx(R * towards(90 + degrees), abs=1e-9)


def test_galileos_chords_take_the_same_time():
    for degrees in (20, 45, 70):
        top, lift = 2 * math.sin(math.radians(degrees)) * towards(degrees), R * towards(90 + degrees)
        lab = world([top + lift], parts=[Barrier(-0.1 * top, 1.1 * top)])
        lab.advance(2 / math.sqrt(G))
        assert lab.positions[0] == approx(lift, abs=1e-9)


def test_snow_slides_off_a_roof_and_flies_on():
    way = towards(-30)
    lab = world([-3 * way + R * towards(60)], parts=[Barrier(-4 * way, (0, 0))])
    sliding = math.sqrt(2 * 3 / (G / 2))
    lab.advance(sliding + 0.5)
    assert lab.positions[0] == approx(R * towards(60) + 0.5 * G / 2 * sliding * way + [0, -G / 8], abs=1e-6)


def test_a_ball_bounces_down_a_slope_at_distances_of_1_2_3():
    lab = world([R * towards(65) + [0, 0.2]], parts=[Barrier(-towards(-25), 30 * towards(-25))])
    hits = lab.record()
    lab.advance(1.5)
    distances = np.diff([np.dot(hit.x1, towards(-25)) for hit in hits[:4]])
    assert distances == approx(8 * 0.2 * math.sin(math.radians(25)) * np.array([1, 2, 3]))


@pytest.mark.parametrize("dome", [Peg((0, 0), 1 - R), arc(0, 1 - R, 0, 180)], ids=["peg", "arc"])
def test_a_ball_leaves_a_dome_at_two_thirds_of_its_height(dome):
    lab = world([[0, 1]], [[0.1, 0]], parts=[dome])
    run_until(lab, lambda: lab.positions[0, 1] < 0.3)
    cosine = (2 + 0.1**2 / G) / 3
    assert lab.velocities[0, 0] == approx(math.sqrt(G * cosine) * cosine, rel=1e-3)


@pytest.mark.parametrize(("share", "goes_round"), [(1.01, True), (0.97, False)])
def test_a_loop_needs_the_root_of_5gr(share, goes_round):
    lab = world([[0, -1]], [[share * math.sqrt(5 * G), 0]], parts=[arc(0, 1 + R, -100, 250)], wall_restitution=0)
    distances = [lab.advance(0.01) and np.linalg.norm(lab.positions[0]) for _ in range(95)]
    assert (min(distances) > 1 - 1e-6) == goes_round


def test_a_ski_jump_gives_the_range_of_a_projectile():
    lab = world([2 * towards(180)], parts=[arc(0, 2 + R, 170, 300)])
    run_until(lab, lambda: lab.positions[0, 0] > 1.5)
    launch = math.sqrt(2 * G * 2 * math.cos(math.radians(30)))
    lab.advance(launch / G - (lab.positions[0, 0] - 1) / lab.velocities[0, 0])
    assert lab.positions[0] == approx(2 * towards(300) + [launch**2 / G * math.sin(math.radians(60)), 0], abs=1e-3)


@pytest.mark.parametrize(("masses", "rises"), [((1, 1), (0, 1)), ((1, 3), (1 / 4, 1 / 4)), ((1, 2), (1 / 9, 4 / 9))])
def test_an_elastic_hit_at_the_bottom_of_a_bowl(masses, rises):
    for row, rise in enumerate(rises):
        lab = World([4 * towards(210), [0, -4]], None, masses, 0.004, gravity=DOWN, parts=[arc(0, 4.004, 180, 360)])
        run_until(lab, lambda lab=lab: lab.sphere_hits)
        assert highest(lab, row, 1.3) + 4 == approx(2 * rise, abs=2e-3)


def test_two_balls_stick_at_the_foot_of_a_ramp_and_fly_off_a_table():
    table = [arc((0, 1 + R), 1 + R, 180, 270), Barrier((0, 0), (2, 0))]
    lab = world([[-1, 1 + R], [1, R]], masses=[2, 3], parts=table, restitution=0)
    run_until(lab, lambda: lab.positions[:, 1].max() < -0.5)
    assert lab.velocities[:, 0] == approx(2 / 5 * math.sqrt(2 * G), rel=1e-4)


def test_an_elastic_hit_on_a_slope_swaps_the_speeds():
    way, lift = towards(20), R * towards(110)
    lab = world([lift, lift + 1.1 * way], [3 * way, -way], parts=[Barrier(-9 * way, 9 * way)])
    lab.advance(0.6)
    fallen = 0.6 * G * way[1]
    assert lab.velocities == approx(np.outer([-1 - fallen, 3 - fallen], way), abs=1e-9)


def test_a_ball_in_a_v_keeps_cos_2a_of_its_speed_at_each_crossing():
    parts = [Barrier(5 * towards(165), (0, 0)), Barrier((0, 0), 5 * towards(15))]
    lowest = R / math.cos(math.radians(15))
    lab = world([[0, lowest] + 2 * towards(165)], parts=parts, wall_restitution=0)
    run_until(lab, lambda: lab.positions[0, 0] > 0.01)
    assert highest(lab, 0, 1.6) - lowest == approx(2 * towards(15)[1] * 0.75, abs=1e-5)


def test_a_bend_turns_a_puck_at_one_speed():
    lab = world([[-1, -1]], [[2, 0]], parts=[arc(0, 1 + R, -90, 90)], gravity=None)
    lab.advance((2 + math.pi) / 2)
    assert lab.positions[0] == approx([-1, 1], abs=1e-3) and lab.velocities[0] == approx([-2, 0], abs=1e-3)


@pytest.mark.parametrize("degrees", [5, 60, 90])
def test_a_pendulum_has_its_period(degrees):
    start = 1.5 * towards(270 + degrees)
    lab = world([start], parts=[String(1, (0, 0), 1.5)])
    lab.advance(3 * period_of_a_pendulum(1.5, degrees))
    assert lab.positions[0] == approx(start, abs=1e-4) and speed(lab) < 2e-3


def test_a_conical_pendulum_keeps_its_height():
    rate, start = math.sqrt(G / 0.8), [0.6, -0.8, 0]
    lab = world([start], [[0, 0, 0.6 * rate]], parts=[String(1, (0, 0, 0), 1)], gravity=(0, -G, 0))
    lab.advance(4 * math.pi / rate)
    assert lab.positions[0] == approx(start, abs=1e-3)


def test_a_string_goes_slack_where_the_book_says():
    lab = world([[0, -1]], [[math.sqrt(3.5 * G), 0]], parts=[String(1, (0, 0), 1)])
    assert highest(lab, 0, 0.9) == approx(0.5 + 0.5 * 0.75 / 2, abs=1e-4)  # slack at 30° above the level


def test_a_slack_string_snaps_and_keeps_only_the_speed_across_it():
    lab = world([towards(30)], parts=[String(1, (0, 0), 1)])
    run_until(lab, lambda: lab.positions[0, 0] < 0, 1e-4)
    assert speed(lab) ** 2 == approx(2 * G * 0.75 + G, rel=1e-4)
    assert lab.ledger().causes["walls"].energy == approx(-G * 0.25)


@pytest.mark.parametrize("e", [1, 0.6])
def test_a_pendulum_strikes_a_ball_on_a_table(e):
    parts = [String(1, (0, 1 + R), 1), Barrier((R, 0), (9, 0))]
    lab = world([[-1, 1 + R], [2 * R, R]], masses=[0.5, 2.5], parts=parts, restitution=e)
    lab.advance(0.8)
    assert lab.velocities[1] == approx([(1 + e) / 6 * math.sqrt(2 * G), 0], abs=1e-4)


def test_a_pendulum_loses_e_squared_of_its_height_at_a_wall():
    lab = world([towards(210)], parts=[String(1, (0, 0), 1), Barrier((R, -2), (R, 0))], wall_restitution=0.8)
    run_until(lab, lambda: lab.wall_hits)
    assert highest(lab, 0, 0.7) + 1 == approx(0.5 * 0.64, abs=1e-4)


def test_a_ball_that_falls_on_the_shoulder_of_a_hanging_one():
    """Only the level part of the blow moves the hanging ball, so it resists with m / sin²."""
    sine, e = 0.5, 0.7
    lab = world(
        [[0, -1], [-R, -1 + 2 * R * math.sqrt(0.75) + 1e-7]],
        [[0, 0], [0, -3]],
        parts=[String(1, (0, 0), 1)],
        restitution=e,
    )
    lab.advance(1e-6)
    impulse = (1 + e) * 3 * math.sqrt(0.75) / (1 + sine**2)
    assert lab.velocities[0] == approx([impulse * sine, 0], abs=1e-4)


def test_a_ball_drops_between_two_on_the_floor():
    lab = world([[-R, R - 1], [R, R - 1], [0, R - 1 + R * math.sqrt(3) + 1e-7]], [[0, 0], [0, 0], [0, -2]], box=(4, 2))
    lab.advance(1e-3)
    assert lab.kinetic_energy + G * (lab.positions[:, 1].sum() - 3 * (R - 1) - R * math.sqrt(3)) == approx(2, abs=1e-5)
    assert lab.velocities[0] * [-1, 1] == approx(lab.velocities[1], abs=1e-12)


def test_a_slow_piston_keeps_speed_times_length():
    lab = World([[0]], [[20]], 1, R, box=[4], parts=[Piston(2, -0.01, 0)])
    lab.advance(250)
    assert speed(lab) * (2 - 2 * R) == approx(20 * (4 - 2 * R), rel=2e-3)


def test_a_piston_pushes_a_dead_row_until_it_fills_the_box():
    lab = World(
        [[-1], [0], [1]], None, [1, 500, 2], R, restitution=0, wall_restitution=0, box=[4], parts=[Piston(2, -1)]
    )
    lab.advance(6)
    assert lab.positions[:, 0] == approx([-2 + R, -2 + 3 * R, -2 + 5 * R], abs=1e-3)
