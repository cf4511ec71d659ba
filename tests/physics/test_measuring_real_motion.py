"""What real instruments and real set-ups add to a simulated hit."""

import numpy as np
import pytest

from physics import InputError
from physics.measuring import Choices
from tests.support.filming import bouncing, measured, two_bodies


def wobble(generator, times, shape, _when, memory=0.05):
    kept = np.exp(-times[1] / memory)
    kernel = 5e-4 * np.sqrt(1 - kept**2) * kept ** np.arange(len(times))
    return np.apply_along_axis(np.convolve, 0, generator.normal(size=(2 * len(times) - 1, *shape)), kernel, "valid")


def drift(generator, times, shape, _when):
    return np.cumsum(generator.normal(0, 1e-3 * np.sqrt(times[1]), (len(times), *shape)), axis=0)


def ringing(generator, times, shape, when):
    since = np.maximum(times - when, 0)[:, None, None]
    return 4e-4 * np.exp(-since / generator.uniform(0.05, 0.4)) * np.sin(generator.uniform(50, 280, shape) * since)


def swaying(generator, times, shape, _when):
    """With a period near the length of a flight."""
    return 1e-3 * np.sin(generator.uniform(3, 12, shape) * times[:, None, None] + generator.uniform(0, 7, shape))


@pytest.mark.parametrize("disturbance", [wobble, drift, ringing, swaying])
def test_errors_hold_under_correlated_noise(disturbance):
    offs, of_velocities = [], []
    for seed in range(100):
        times, places, truth = two_bodies(seed, rate=200, noise=3e-5, dimensions=1)
        places += disturbance(np.random.default_rng([seed, 1]), times, places.shape[1:], truth["time"])
        (hit,) = measured(times, places).hits
        offs.append(abs(hit.restitution - 0.8) / hit.restitution_error)
        of_velocities += [abs(hit[side].value - truth[side]) / hit[side].error for side in ("before", "after")]
    for each in (offs, of_velocities):
        assert np.mean(np.less(each, 2)) >= 0.92 and np.median(each) > 0.3


def test_a_range_is_not_cut_down_to_one_swing_of_ringing():
    for seed, frequency in enumerate(range(90, 200, 10)):
        times, places, truth = two_bodies(seed, rate=200, noise=3e-5, dimensions=1)
        since = np.maximum(times - truth["time"], 0)[:, None, None]
        places += 4e-4 * np.exp(-since / 0.2) * np.sin(frequency * since) * [[1], [-1]]
        assert measured(times, places).hits[0].restitution == pytest.approx(0.8, abs=0.003)


def test_more_samples_give_a_better_e():
    misses = []
    for rate in (30, 120, 1000):
        found = [measured(*two_bodies(seed, rate=rate, dimensions=1)[:2]).hits for seed in range(15)]
        misses.append(np.linalg.norm([hit.restitution - 0.8 for (hit,) in found]))
    assert misses[0] > misses[1] > 2 * misses[2]


@pytest.mark.parametrize("disturbance", [wobble, drift, ringing])
def test_a_disturbance_alone_is_no_hit(disturbance):
    times = np.arange(0, 3, 0.005)
    for seed in range(20):
        places = disturbance(np.random.default_rng(seed), times, (2, 1), 1.0)
        places[:, 0, 0] += 0.1 * (seed % 2) * times
        assert not measured(times, places).hits and not measured(times, places[:, :1]).hits


@pytest.mark.parametrize("offsets", [[0, 0.02], [0.02, 0.01j], [0.02, 0.015 + 0.012j, -0.01j]])
def test_markers_on_a_spinning_puck_are_one_body_wherever_they_are(offsets):
    times, places, truth = two_bodies(4, rate=200, noise=0)
    since = times[:, None] - truth["time"]
    turns = np.exp(1j * since * np.where(since < 0, [7, -3], [-9, 11]))
    markers = (places @ [1, 1j])[..., None] + turns[..., None] * offsets
    seen = np.stack([markers.real, markers.imag], axis=-1).reshape(len(times), -1, 2)
    result = measured(times, seen + np.random.default_rng(0).normal(0, 5e-5, seen.shape))
    (hit,) = result.hits
    assert hit.restitution == pytest.approx(0.8, abs=0.005) and "one body" in result.remarks[1]
    assert hit["after"].value == pytest.approx(truth["after"], abs=0.003)


def test_pucks_that_stick_off_centre_and_go_round_each_other():
    times = np.arange(-0.4, 1.5, 0.01)
    apart = np.where(times < 0, 0.06 + (-0.4 + 0.3j) * times, 0.06 * np.exp(4j * times))
    places = (0.2 * times)[:, None] + apart[:, None] * [-0.5, 0.5]
    seen = np.stack([places.real, places.imag], axis=-1) + np.random.default_rng(0).normal(0, 5e-5, (len(times), 2, 2))
    (hit,) = measured(times, seen).hits
    assert (hit.time, hit.restitution) == pytest.approx((0, 0), abs=0.005)


def test_with_friction_e_is_taken_along_the_line_of_centres():
    times = np.arange(-0.5, 0.5, 0.01)[:, None]
    apart = [0.06, 0] + times * np.where(times < 0, [-0.5, 0.4], [0.35, 0.25])
    places = np.stack([-apart / 2, apart / 2], axis=1) + np.random.default_rng(0).normal(0, 1e-4, (100, 2, 2))
    assert measured(times[:, 0], places).hits[0].restitution == pytest.approx(0.7, abs=0.01)


def test_friction_that_the_centres_can_only_hint_at_is_in_the_error():
    times, within = np.arange(-0.2, 0.2, 0.02)[:, None], 0
    apart = [0.06, 0] + times * np.where(times < 0, [-2, 2], [1.9, 1.85])  # the impulse is 2° off the centres' line
    for seed in range(40):
        places = np.stack([-apart / 2, apart / 2], axis=1) + np.random.default_rng(seed).normal(0, 1e-3, (20, 2, 2))
        (hit,) = measured(times[:, 0], places).hits
        within += abs(hit.restitution - 0.95) < 2 * hit.restitution_error
    assert within >= 35


def test_a_rough_rail_is_taken_to_lie_along_an_axis_and_this_is_said():
    times = np.arange(-0.5, 0.5, 0.02)[:, None]
    places = times * np.where(times < 0, [1.0, -1.0], [0.7, 0.7]) + np.random.default_rng(0).normal(0, 3e-4, (50, 2))
    (hit,) = measured(times[:, 0], places[:, None]).hits
    assert hit.restitution == pytest.approx(0.7, abs=0.01) and "square to the y axis" in hit.doubts[0]


def test_facing_sensors_are_flipped_unless_one_says_otherwise():
    times, places, _truth = two_bodies(0, dimensions=1)
    facing = places * [[1], [-1]] + [[0], [2]]
    result = measured(times, facing)
    assert result.hits[0].restitution == pytest.approx(0.8, abs=0.02) and "2 was flipped" in result.remarks[1]
    assert "needs flipping" in measured(times, facing, choices=Choices(flipped=())).remarks[1]
    assert not measured(times, places).remarks


def carts(knots, first, second):
    times = np.arange(0, knots[-1], 0.02)
    velocities = np.stack([np.interp(times, knots, each) for each in (first, second)], axis=1)
    return times, np.cumsum(velocities * 0.02, axis=0)[..., None] + np.random.default_rng(0).normal(
        0, 2e-4, (len(times), 2, 1)
    )


def test_a_burst_is_told_from_two_hands_and_two_catches_from_a_hit():
    burst = measured(*carts([0, 0.5, 0.51, 1.2, 1.21, 2], [0, 0, -0.6, -0.6, 0, 0], [0, 0, 0.3, 0.3, 0, 0]))
    assert not burst.hits and burst.results[0].bursts[0]["mass_ratio"].value == pytest.approx(2, abs=0.05)
    assert "burst apart" in burst.remarks[1]
    pushed = measured(*carts([0, 0.4, 0.8, 1.5, 1.51, 2.3], [0, 0, 0.5, 0.5, 0, 0], [0, 0, -0.5, -0.5, 0, 0]))
    assert [(round(hit.time, 1), round(hit.restitution, 2)) for hit in pushed.hits] == [(1.5, 0)] and not pushed.remarks


def test_carts_that_stuck_and_are_parted_by_hand_do_not_burst():
    knots = [0, 0.8, 0.81, 2, 2.01, 3]
    by_hand = measured(*carts(knots, [0.8, 0.8, 0.4, 0.4, 0, 0], [0, 0, 0.4, 0.4, 0.52, 0.52]))
    by_a_spring = measured(*carts(knots, [0.8, 0.8, 0.4, 0.4, 0.1, 0.1], [0, 0, 0.4, 0.4, 0.7, 0.7]))
    assert [(len(each.hits), len(each.results[0].bursts)) for each in (by_hand, by_a_spring)] == [(1, 0), (1, 1)]
    assert by_hand.results[0].findings.bursts


def test_an_e_over_one_and_a_lost_cart_are_questioned():
    (hit,) = measured(*two_bodies(0, e=1.2)[:2]).hits
    assert "over 1" in hit.doubts[0] and not measured(*two_bodies(0)[:2]).hits[0].doubts
    (hit,) = measured(*carts([0, 1, 1.01, 1.15, 1.16, 2], [0.6, 0.6, 0.3, 0.3, 0, 0], [0, 0, 0.3, 0.3, 0.3, 0.3])).hits
    assert "If its sensor lost it" in hit.doubts[0]


def test_friction_that_soon_ends_does_not_mislead():
    times, places, truth = two_bodies(3, dimensions=1, rate=500, noise=3e-5)
    since = np.maximum(times - truth["time"], 0)
    places[:, 1, 0] -= 0.7 * truth["after"][1, 0] * (since + 0.3 * np.expm1(-since / 0.3))
    assert measured(times, places).hits[0].restitution == pytest.approx(0.8, abs=0.02)


def test_a_film_with_repeated_frames_and_a_tracker_that_strays():
    frames = np.arange(75)
    filmed = (frames - frames // 6) / 25  # converted from 25 frames a second to 30
    places = np.column_stack([0.1 * filmed, bouncing(filmed, 0.8)[0]]) + np.random.default_rng(0).normal(
        0, 1e-3, (75, 2)
    )
    places[27:31] = [2, 2]
    hits = measured(frames / 30, places[:, None]).hits
    assert [hit.restitution for hit in hits[:3]] == pytest.approx([0.8] * 3, abs=0.01)


def test_a_shift_of_a_ranger_changes_no_velocity():
    times, places, _truth = two_bodies(2, dimensions=1, rate=50, noise=1e-4)
    places[55:, 1] += 0.004
    assert measured(times, places).hits[0].restitution == pytest.approx(0.8, abs=0.003)


def test_a_hit_that_is_pointed_out_is_the_only_one():
    times = np.arange(0, 3, 0.01)
    heights, bounces = bouncing(times, 0.8)
    (hit,) = measured(times, heights[:, None, None], choices=Choices(at=(bounces[1] + 0.05,))).hits
    assert (hit.time, hit.restitution, hit.against) == (pytest.approx(bounces[1]), pytest.approx(0.8), "floor")
    with pytest.raises(InputError, match="at least 3 samples"):
        measured(times, heights[:, None, None], choices=Choices(at=(7.0,)))


def test_gliders_that_scrape_just_after_the_hit_are_questioned_with_the_later_e():
    knots, times = [0, 1, 1.002, 1.08, 1.09, 2], np.arange(0, 2, 0.002)
    velocities = [
        np.interp(times, knots, each)
        for each in ([0.5, 0.5, -0.35, -0.35, -0.15, -0.15], [-0.5, -0.5, 0.35, 0.35, 0.15, 0.15])
    ]
    places = np.cumsum(np.transpose(velocities) * 0.002, axis=0)[..., None]
    hit = measured(times, places + np.random.default_rng(0).normal(0, 2e-5, places.shape)).hits[0]
    assert hit.restitution == pytest.approx(0.7, abs=0.02) and hit.doubts[0].endswith("e = 0.3.")


@pytest.mark.parametrize(("offsets", "is_known"), [([0.02, 0, 0.02j], True), ([0.02, 0.01j], False)])
def test_the_centre_of_a_puck_that_does_not_spin_is_its_hub_or_is_in_doubt(offsets, is_known):
    times = np.arange(-0.5, 0.5, 0.01)[:, None]
    apart = 0.06 + times * np.where(times < 0, -0.5 + 0.4j, 0.35 + 0.25j)
    markers = np.hstack([-apart / 2 + offsets, apart / 2 - offsets])
    seen = np.stack([markers.real, markers.imag], axis=-1)
    (hit,) = measured(times[:, 0], seen + np.random.default_rng(0).normal(0, 5e-5, seen.shape)).hits
    assert (abs(hit.restitution - 0.7) < 0.01 and not hit.doubts) if is_known else "centre" in hit.doubts[0]


def stepped(accelerations, places, velocities, until, rate, noise):
    """Two carts, moved in small steps by what a function of time, places and velocities says."""
    places, velocities, step, seen = np.array(places, float), np.array(velocities, float), 1e-4, []
    for count in range(round(until / step)):
        if count % round(1 / rate / step) == 0:
            seen.append(places.copy())
        velocities += step * accelerations(count * step, places, velocities)
        places += step * velocities
    return np.arange(len(seen)) / rate, np.random.default_rng(0).normal(seen, noise)[..., None]


def test_a_long_elastic_contact_with_a_resting_cart_gains_nothing_from_friction():
    def pulls(_time, places, velocities):
        return 40 * max(places[0] - places[1], 0) * np.array([-1, 2]) - 0.06 * np.tanh(velocities / 1e-4)

    (hit,) = measured(*stepped(pulls, [-0.3, 0], [0.3, 0], 2.6, rate=50, noise=1e-4)).hits
    assert hit.restitution == pytest.approx(1, abs=0.015)


def test_a_scrape_after_a_soft_hit_is_not_carried_back_into_it():
    def pulls(time, places, _velocities):
        since = time - 1 - np.pi / 80  # the spring lets go after half a swing
        scrape = 4 * np.exp(-since / 0.05) if since > 0 else 0
        return (3200 * max(places[0] - places[1], 0) - scrape) * np.array([-1, 1])

    (hit,) = measured(*stepped(pulls, [-0.7, 0.7], [0.7, -0.7], 2, rate=500, noise=1e-5)).hits
    assert hit.restitution == pytest.approx(1, abs=0.04)
    (later,) = [float(doubt.split("e = ")[1][:-1]) for doubt in hit.doubts if "scrapes" in doubt]
    assert later == pytest.approx(1 - 2 * 4 * 0.05 / 1.4, abs=0.08)


def test_the_soft_end_of_a_contact_is_no_flight():
    def pulls(time, _places, _velocities):
        since = time - 0.3
        push = 1.5 / 0.004 * (0 < since < 0.004) + 0.6 / 0.02 * (0.004 < since < 0.024)
        return (push - 5 * np.exp(-since / 0.15) * (since > 0.024)) * np.array([-1, 1])

    (hit,) = measured(*stepped(pulls, [-0.42, 0.42], [1.4, -1.4], 0.8, rate=500, noise=1e-5)).hits
    assert hit.restitution == pytest.approx(2.1 / 1.4 - 1, abs=0.05)


def test_a_ball_that_bounces_beside_a_speck_has_not_stuck_to_it():
    times = np.arange(0, 1.2, 0.005)
    heights, bounces = bouncing(times, 0.45)
    places = np.stack([np.column_stack([0 * times, heights]), np.full((len(times), 2), [0.45, 0.1])], axis=1)
    hits = measured(times, np.random.default_rng(0).normal(places, [[2e-4], [2e-3]])).hits
    assert [(hit.against, round(hit.restitution, 2)) for hit in hits[:2]] == [("floor", 0.45)] * 2
    assert hits[0].time == pytest.approx(bounces[0], abs=0.002)


def test_markers_at_two_heights_do_not_tilt_the_line_of_a_hit_on_a_table():
    times = np.arange(-0.5, 0.5, 0.01)[:, None]
    apart = [0.06, 0, 0.012] + times * np.where(times < 0, [-0.5, 0.4, 0], [0.35, 0.25, 0])
    places = np.stack([-apart / 2, apart / 2], axis=1) + np.random.default_rng(0).normal(0, 1e-4, (100, 2, 3))
    assert measured(times[:, 0], places).hits[0]["normal"].value == pytest.approx([1, 0, 0], abs=0.01)


def test_friction_at_a_rail_does_not_make_it_a_floor():
    for seed in range(10):
        times = np.arange(-1, 1.4, 0.004)[:, None]
        before, after = [-0.26, -0.23] + times * [-0.004, 0.005], [0.21, -0.15] + times * [-0.015, 0]
        places = times * np.where(times < 0, before, after)
        places += 100 * drift(np.random.default_rng(seed), np.array([0, 4e-7] * 300), (2,), 0)
        assert [hit.against for hit in measured(times[:, 0], places[:, None]).hits] == ["stop"]


def test_an_e_that_its_error_swamps_is_questioned():
    times = np.arange(-0.5, 0.5, 0.01)
    places = np.random.default_rng(0).normal(0.3 * np.maximum(times, 0), 1e-4)
    (hit,) = measured(times, places[:, None, None], choices=Choices(at=(0.0,))).hits
    assert "measures nothing" in hit.doubts[0]


def test_a_low_fast_bounce_in_3d_is_not_taken_for_rocking():
    times = np.arange(0, 0.8, 0.002)
    places = np.column_stack([6 * times, bouncing(times, 0.85, height=0.05)[0], 0 * times])
    hits = measured(times, np.random.default_rng(0).normal(places, 1e-5)[:, None]).hits
    assert [hit.restitution for hit in hits[:2]] == pytest.approx([0.85] * 2, abs=0.01)


def test_gliders_that_rock_at_the_hit_keep_the_momentum_along_their_track():
    times, along, _truth = two_bodies(0, dimensions=1, rate=200, noise=1e-5)
    places = np.concatenate([along, np.random.default_rng(1).normal(0, 1e-5, (len(times), 2, 2))], axis=2)
    places[..., 2] += 2e-3 * np.maximum(times - 0.8, 0)[:, None]
    (hit,) = measured(times, places, masses=(0.05, 0.08)).hits
    assert np.linalg.norm(hit["momentum_change"].value) < 2e-5  # the rocking alone is 2.6e-4 kg m/s
