"""What is worked out from the record of a hit with friction, against what the engine then did."""

import math
from functools import reduce

import numpy as np
import pytest
from numpy.testing import assert_allclose

from physics import InputError, Ledger, Scene, collide
from physics.problems.stretching import can_be_stretched, inside
from tests.support.rough_hits import around_the_hit, glued_pair, rough_pair, three_at_once

PAIRS = [(size, seed) for size in (1, 2, 3) for seed in range(8)]


def test_the_known_hits_that_slide_and_grip():
    sliding = collide(1, 2, (0, 0), (1, 1), (2, 0), (0, 0), 0.9, friction=0.05, r1=0.1, r2=0.2)
    assert_allclose([sliding.v1_after, sliding.v2_after], [[0.67, -1.203333333333], [0.665, 0.601666666667]])
    superball = collide(
        1, 1e15, (0, 0), (0, -1), (7, -7), (0, 0), friction=1, tangential_restitution=1, r1=0.1, r2=1, rolls2=False
    )
    assert_allclose([*superball.v1_after, superball.spin1_after[2], superball.heat], [3, 7, -100, 0], atol=1e-9)


@pytest.mark.parametrize(("size", "seed"), PAIRS)
def test_collide_gives_the_engines_record(size, seed):
    world = rough_pair(size, seed)
    _, (hit,), _ = around_the_hit(world)
    names = ("friction", "tangential_restitution", "r1", "r2", "spin1", "spin2")
    keywords = {name: getattr(hit, name) for name in names}
    for owner, k in (("1", hit.k1), ("2", hit.k2)):
        keywords |= {"inertia" + owner: k} if k < math.inf else {"rolls" + owner: False}
    worked = collide(hit.m1, hit.m2, hit.x1, hit.x2, hit.v1, hit.v2, hit.e, **keywords)
    assert hit.rubs
    for name, value in vars(worked).items():
        assert_allclose(value, getattr(hit, name), atol=1e-10, err_msg=name)
    assert_allclose(hit.whole_impulse, hit.m2 * np.subtract(hit.v2_after, hit.v2), atol=1e-10)


@pytest.mark.parametrize("wall", [False, True])
@pytest.mark.parametrize(("size", "seed"), PAIRS)
def test_the_moment_after_a_hit_and_its_scene_are_what_the_engine_gives(size, seed, wall):
    before, (hit,), after = around_the_hit(rough_pair(size, seed, wall))
    shown, true = before.moment().around([hit], after=True), after.moment()
    assert_allclose(shown.spheres.column("spins"), after.spins, atol=1e-10)
    assert (shown.kinetic_energy, shown.lost, shown.heat) == pytest.approx((true.kinetic_energy, true.lost, true.heat))
    assert_allclose(shown.around([hit], after=False).spheres.column("spins"), before.spins, atol=1e-10)
    again = Scene.of_hit(hit, before.box).world()
    contacts = again.record()
    again.advance(100)
    for name in ("v1_after", "v2_after", "spin1_after", "spin2_after", "heat"):
        assert_allclose(getattr(contacts[0], name), getattr(hit, name), atol=1e-9)
    model, sign = inside(hit, 0.01), hit.normal[0] if size == 1 else 1
    assert (sign * model.v1[-1], model.lost[-1] + hit.heat) == pytest.approx((hit.v1n_after, hit.energy_lost))


@pytest.mark.parametrize(
    "make",
    [glued_pair, three_at_once]
    + [lambda pair=pair, wall=wall: rough_pair(*pair, wall) for pair in PAIRS[::2] for wall in (False, True)],
)
def test_the_ledger_after_a_hit_is_the_engines(make):
    before, hits, after = around_the_hit(make())
    assert all(hit.rubs for hit in hits)
    shown, true = reduce(Ledger.after, hits, before.ledger()), after.ledger()
    for cause in true.causes:
        one, other = (vars(each.causes[cause]).values() for each in (shown, true))
        assert_allclose(np.hstack(list(one)), np.hstack(list(other)), atol=1e-8, err_msg=cause)
    assert_allclose(*(np.hstack(list(vars(each.now).values())) for each in (shown, true)), atol=1e-8)


def test_friction_on_a_glued_body_is_not_stretched():
    assert not can_be_stretched(around_the_hit(glued_pair())[1][0])


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"r2": None}, "both radii"),
        ({"friction": -1}, "friction"),
        ({"tangential_restitution": 2}, "tangential_restitution"),
        ({"spin1": (1, 2)}, "spin1"),
        ({"inertia2": 3}, "inertia2"),
        ({"spin2": 1, "rolls2": False}, "does not roll"),
        ({"rolls1": "false"}, "true or false"),
    ],
)
def test_bad_input_is_named(keywords, words):
    with pytest.raises(InputError, match=words):
        collide(1, 1, [0], [1], [1], [0], **{"friction": 0.1, "r1": 0.5, "r2": 0.5} | keywords)
