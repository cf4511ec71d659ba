import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from physics import InputError, World, collide
from tests.support.cases import TEXTBOOK
from tests.support.worlds import random_rotation


@pytest.mark.parametrize("case", TEXTBOOK, ids=lambda case: case["source"].rpartition("#")[2])
@pytest.mark.parametrize("seed", [None, 1, 2, 3])
def test_textbook_answers_in_any_orientation(case, seed):
    size = len(case["v1"])
    turn = np.eye(size) if seed is None else random_rotation(3, np.random.default_rng(seed))[:size]
    normal, v1, v2 = (np.array(case[key]) @ turn for key in ("normal", "v1", "v2"))
    hit = collide(case["m1"], case["m2"], 0 * normal, normal, v1, v2, case["e"])
    world = World([-v1 * 1e-3, normal - v2 * 1e-3], [v1, v2], [case["m1"], case["m2"]], 0.5, case["e"])
    world.advance(2e-3)
    assert world.sphere_hits == 1
    expected = [case["v1_after"], case["v2_after"]]
    for result in ([hit.v1_after, hit.v2_after], world.velocities):
        assert_allclose(np.array(result) @ turn.T, expected, rtol=0, atol=case["tolerance"])


@st.composite
def hits(draw):
    size = draw(st.integers(1, 3))
    vector = st.lists(st.integers(-5000, 5000), min_size=size, max_size=size)
    x1, x2, v1, v2 = (np.array(draw(vector)) / 100 for _ in range(4))
    assume((v1 - v2) @ (x2 - x1) > 1e-6)
    m1, m2 = (10 ** draw(st.floats(-3, 3)) for _ in range(2))
    return dict(m1=m1, m2=m2, x1=x1, x2=x2, v1=v1, v2=v2, e=draw(st.floats(0, 1)))


@given(hits())
def test_the_defining_properties(given):
    hit = collide(**given)
    m1, m2, x1, x2, v1, v2, e = given.values()
    after1, after2 = np.array(hit.v1_after), np.array(hit.v2_after)
    normal = (x2 - x1) / np.linalg.norm(x2 - x1)
    closing, reduced = (v1 - v2) @ normal, m1 * m2 / (m1 + m2)
    rounding = 1e-12 * (m1 + m2)
    assert_allclose(m1 * after1 + m2 * after2, m1 * v1 + m2 * v2, rtol=0, atol=rounding)
    assert (after2 - after1) @ normal == pytest.approx(e * closing, abs=1e-11)
    for change in (after1 - v1, after2 - v2):
        assert_allclose(change, (change @ normal) * normal, rtol=0, atol=1e-12)
    lost = (m1 * (v1 @ v1 - after1 @ after1) + m2 * (v2 @ v2 - after2 @ after2)) / 2
    assert hit.energy_lost == pytest.approx(lost, abs=100 * rounding)
    assert hit.energy_lost == pytest.approx((1 - e * e) * reduced * closing**2 / 2, rel=1e-7)
    assert hit.impulse == pytest.approx((1 + e) * reduced * closing, rel=1e-7)


@given(hits(), st.floats(-100, 100))
def test_same_result_in_a_moving_frame_and_swapped(given, drift):
    hit = collide(**given)
    m1, m2, x1, x2, v1, v2, e = given.values()
    moving = collide(m1, m2, x1, x2, v1 + drift, v2 + drift, e)
    swapped = collide(m2, m1, x2, x1, v2, v1, e)
    expected = [hit.v1_after, hit.v2_after]
    assert_allclose(np.array([moving.v1_after, moving.v2_after]) - drift, expected, atol=1e-11)
    assert_allclose([swapped.v2_after, swapped.v1_after], expected, atol=1e-11)


def test_spheres_that_part_are_left_alone():
    hit = collide(1, 2, [0], [1], [-1], [3], 0.5)
    assert (hit.approaching, hit.v1_after, hit.v2_after, hit.impulse) == (False, (-1,), (3,), 0)


@pytest.mark.parametrize(
    ("change", "named"),
    [({"m1": 0}, "m1"), ({"m2": float("nan")}, "m2"), ({"e": 1.1}, "e must"), ({"v2": [1]}, "v2"),
     ({"x2": [0, 0]}, "same point"), ({"x1": "12"}, "x1")],
)  # fmt: skip
def test_bad_input_is_named(change, named):
    good = dict(m1=1, m2=1, x1=[0, 0], x2=[1, 0], v1=[1, 0], v2=[0, 0], e=1)
    with pytest.raises(InputError, match=named):
        collide(**good | change)
