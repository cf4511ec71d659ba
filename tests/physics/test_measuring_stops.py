"""Bodies that come to rest soon after a hit."""

import re

import numpy as np
import pytest

from physics.measuring import Replay, Run, Track, measure_runs
from tests.support.filming import bouncing, glide, measured, sliding


def errors_and_hits(seeds, **conditions):
    found = []
    for seed in seeds:
        times, places, truth = sliding(seed, **conditions)
        (hit,) = measured(times, places).hits
        found.append((abs(hit.restitution - truth["e"]), hit))
    return found


def with_second_body_at(kept, times, places):
    return measure_runs([Run("1", [Track("1", times, places[:, 0]), Track("2", times[kept], places[kept, 1])])])


@pytest.mark.parametrize(
    "conditions",
    [
        {"rate": 30, "friction": 2.0},
        {"rate": 60, "friction": 2.5},
        {"rate": 240, "friction": 2.5},
        {"rate": 20, "friction": 0.8, "dimensions": 1},
    ],
)
def test_bodies_that_friction_stops_give_their_e_and_no_doubt(conditions):
    found = errors_and_hits(range(40), **conditions)
    assert sum(off < 0.05 for off, _hit in found) >= 37
    assert sum(off < 2 * hit.restitution_error for off, hit in found) >= 36
    assert sum(any("over 1" not in doubt for doubt in hit.doubts) for _off, hit in found) <= 2


@pytest.mark.parametrize("seed", range(0, 8, 2))
def test_a_slide_that_no_frame_shows_has_its_speed_from_its_length(seed):
    times, places, truth = sliding(seed, rate=30, friction=2.5, noise=5e-5, e=0.84, masses=(1, 1))
    (hit,) = measured(times, places).hits
    assert truth["after"][0, 0] / 2.5 < 1.2 / 30
    assert hit["after"].value[0, 0] == pytest.approx(truth["after"][0, 0], rel=0.25)


@pytest.mark.parametrize("seed", range(6))
def test_a_slow_cart_that_is_caught_at_once_is_fitted_only_while_it_moves(seed):
    times, places, _truth = sliding(seed, 20, 0.03, dimensions=1, noise=1e-4, caught_after=0.25, e=0.7, masses=(1, 1))
    (hit,) = measured(times, places).hits
    assert hit.restitution == pytest.approx(0.7, abs=0.01)
    assert hit.fit.windows.end > 1.4  # the other cart's whole flight counts
    assert "If its sensor lost it" in hit.doubts[0]


def test_the_masses_give_the_e_of_carts_that_stick_although_a_sensor_loses_one():
    times, places, truth = sliding(0, 20, 0.03, dimensions=1, noise=1e-4, caught_after=0.25, e=0.0, masses=(0.6, 0.4))
    places[times > truth["time"], 0] *= 0.4  # the echo fades into that of something fixed
    (hit,) = measured(times, places, [0.6, 0.4]).hits
    e = re.search(r"the motion of 2 alone gives e = (\S+)\s±", hit.doubts[0])[1]
    assert hit.restitution > 0.3 and float(e.replace("−", "-")) == pytest.approx(0, abs=0.005)
    assert "momentum" not in measured(times, places).hits[0].doubts[0]


@pytest.mark.parametrize("width", [0.03, 0.05, 0.08])
def test_a_cart_that_a_magnet_brings_to_rest_has_not_slid_there(width):
    times = np.arange(0, 3, 1 / 50)
    passed = 0.5 * width * np.logaddexp(0, (times - 1.207) / width)
    places = np.c_[0.5 * (times - 1.207) - passed, 0.1 + passed][..., None]
    (hit,) = measured(times, places + np.random.default_rng(0).normal(0, 2e-5, places.shape)).hits
    assert hit["after"].value[0, 0] == pytest.approx(0, abs=0.005) and not hit.doubts


def test_a_body_that_has_stopped_is_drawn_and_played_at_rest():
    times, places, truth = sliding(0, rate=60, friction=2.5, e=0.5, masses=(1, 1))
    measurement = measured(times, places)
    (hit,) = measurement.hits
    late = hit.fit.windows.end
    assert truth["time"] + truth["after"][1, 0] / 2.5 < late < 1.2
    for body in range(2):
        assert hit.fit.curves.position(body, 1, np.array([late]))[0] == pytest.approx(places[-1, body], abs=2e-3)
    assert not Replay(measurement, 1).moment(late).spheres.velocities.any()


@pytest.mark.parametrize("seed", [6, 9, 22, 85, 219])
def test_a_coins_whole_slide_is_not_taken_for_a_soft_contact(seed):
    ((off, hit),) = errors_and_hits([seed], rate=60, friction=2.5)
    assert off < 0.04 and hit.fit.curves.contact is None


@pytest.mark.parametrize(("rate", "seed"), [(120, 7118), (240, 7091), (240, 7164), (1000, 7081)])
def test_a_faster_film_of_coins_does_not_lose_the_hit_in_the_slide(rate, seed):
    ((off, _hit),) = errors_and_hits([seed], rate=rate, friction=2.5)
    assert off < 0.05


@pytest.mark.parametrize("unseen", [0, 1])
def test_a_body_that_is_marked_once_while_it_waits_was_at_rest(unseen):
    times, places, truth = sliding(1, rate=60, friction=0.3)
    kept = (times == 0) | (times > truth["time"] + unseen / 60)
    measurement = with_second_body_at(kept, times, places)
    assert measurement.hits[0].restitution == pytest.approx(truth["e"], abs=0.02)
    assert "2 is marked only once before" in measurement.remarks[1]


def test_a_body_that_is_not_known_to_have_waited_is_asked_for_in_earlier_frames():
    times, places, truth = sliding(1, rate=60, friction=0.3)
    late = with_second_body_at(times > truth["time"], times, places)
    assert not late.hits and "2 is first seen at about the time that 1 turns" in late.remarks[1]
    places[0, 1] += [0.02, -0.05]  # it came from elsewhere
    assert not with_second_body_at((times == 0) | (times > truth["time"]), times, places).hits


def test_the_shake_that_one_carts_long_flight_shows_widens_the_error_of_the_others_short_one():
    within = []
    for seed in range(60):
        times, places, truth = sliding(seed, 20, 0.03, dimensions=1, noise=1e-4, caught_after=0.2, e=0.3, masses=(1, 1))
        since = (times - truth["time"])[:, None, None]
        places += np.random.default_rng([seed, 1]).normal(0, 8e-4, places.shape) * ((since > 0) & (since < 0.2))
        within += [abs(hit.restitution - 0.3) < 2 * hit.restitution_error for hit in measured(times, places).hits]
    assert len(within) >= 57 and np.mean(within) >= 0.8


@pytest.mark.parametrize("rate", [30, 120])
def test_a_heavy_coin_that_is_only_nudged_is_no_end_stop_and_its_stop_is_no_hit(rate):
    within = 0
    for seed in range(0, 60, 2):
        times, places, truth = sliding(seed, rate, friction=2.5, noise=5e-4, e=0.7, masses=(2.5, 11.3))
        hits = measured(times, places).hits
        assert all(hit.against == "body" and abs(hit.time - truth["time"]) < 0.02 for hit in hits)
        within += any(abs(hit.restitution - 0.7) < 2 * hit.restitution_error < 0.3 for hit in hits)
    assert within >= 26


def test_pucks_that_part_and_are_caught_together_have_not_stuck():
    since = np.arange(-1, 1, 1 / 120)[:, None, None]
    velocities = np.where(since < 0, [[0.8, 0], [-0.8, 0]], [[-0.3, 0], [0.3, 0]])
    places = velocities * np.minimum(since, 0.2) + [[0, 0], [0.05, 0]]
    (hit,) = measured(since.ravel(), places + np.random.default_rng(0).normal(0, 2e-4, places.shape)).hits
    assert hit.restitution == pytest.approx(0.375, abs=0.01)


def test_a_coin_eight_times_as_heavy_that_moves_a_few_millimetres_is_no_end_stop():
    runs = (sliding(seed, 30, friction=2.5, noise=5e-4, e=0.7, masses=(1, 8)) for seed in range(0, 60, 2))
    met = [hit.against for times, places, _truth in runs for hit in measured(times, places).hits]
    assert met.count("body") >= 12 and met.count("stop") <= 1


@pytest.mark.parametrize("rate", [30, 120])
def test_a_coin_that_rebounds_a_little_from_a_book(rate):
    times, found = np.arange(0, 1.2, 1 / rate), []
    for seed in range(20):
        since = times - 0.25 - seed / 20 / rate
        early = np.minimum(since, 0)[:, None]
        places = (0.75 - 2.5 * early / 2) * early + glide(np.array([-0.3 * 0.75]), 2.5, since)
        hits = measured(
            times, (places + np.random.default_rng(seed).normal(0, 4e-4, places.shape))[:, None], [0.005]
        ).hits
        found += [hit.restitution for hit in hits if not hit.doubts]
    assert len(found) >= 19 and found == pytest.approx([0.3] * len(found), abs=0.05)


def test_bodies_that_drag_stops_are_seldom_taken_for_slides_under_steady_friction():
    times, found = np.arange(0, 1.6, 1 / 30), []
    for seed in range(40):
        since = (times - 0.4 - seed / 40 / 30)[:, None]
        places = -np.expm1(-5 * since) / 5 * np.where(since < 0, [1.0, 0], [0.01, 0.65]) + [0, 0.025]
        found += measured(times, (places + np.random.default_rng(seed).normal(0, 3e-4, places.shape))[..., None]).hits
    assert sum(abs(hit.restitution - 0.64) < 0.15 for hit in found) >= 34


@pytest.mark.parametrize("rate", [15, 30])
def test_a_ball_that_falls_unmarked_from_its_first_frame_did_not_wait(rate):
    times = np.delete(np.arange(0, 1.5, 1 / rate), [1, 2, 3])
    heights = bouncing(times, 0.7, height=0.6)[0] + np.random.default_rng(1).normal(0, 3e-4, len(times))
    (ball,) = measured(times, heights[:, None, None]).results[0].bodies
    assert set(ball.track.times) <= set(times)


@pytest.mark.parametrize("seed", [1, 31, 278, 479])
def test_a_ball_that_soon_lies_still_has_no_partner_whose_sensor_may_have_lost_it(seed):
    generator = np.random.default_rng([seed, 77])
    e, times = generator.uniform(0.15, 0.7), np.arange(0, 3, 1 / generator.choice([30, 60, 240]))
    heights = bouncing(times, e)[0] + generator.normal(0, 5e-4, len(times))
    hits = measured(times, heights[:, None, None], [0.05]).hits
    assert hits and not any("sensor" in doubt for hit in hits for doubt in hit.doubts)
