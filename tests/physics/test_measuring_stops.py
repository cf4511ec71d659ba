"""Bodies that come to rest soon after a hit."""

import numpy as np
import pytest

from physics.measuring import Replay, Run, Track, measure_runs
from tests.support.filming import measured, sliding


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
    assert hit.restitution > 0.3 and hit.doubts[0].endswith("the motion of 2 alone gives e = 0.")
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


@pytest.mark.parametrize("unseen", [0, 1])
def test_a_body_that_is_marked_once_while_it_waits_was_at_rest(unseen):
    times, places, truth = sliding(1, rate=60, friction=0.3)
    kept = (times == 0) | (times > truth["time"] + unseen / 60)
    (hit,) = with_second_body_at(kept, times, places).hits
    assert hit.restitution == pytest.approx(truth["e"], abs=0.02)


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
