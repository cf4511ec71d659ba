"""The card and `carom solve`, for hits with friction."""

import json
import re

import numpy as np
import pygame
import pytest
from numpy.testing import assert_allclose

from app.cli.main import main
from app.text import balance, working
from physics import collide
from tests.support.rough_hits import around_the_hit, glued_pair, rough_pair, three_at_once

GLANCING = "solve --m1 1 --m2 2 --x1 0,0 --x2 1,1 --v1 2,0 --v2 0 -e 0.9"
ROUGH = GLANCING + " --friction 0.05 --r1 0.1 --r2 0.2"


def value_of(text):
    """Of numbers, vectors and arithmetic, as the card prints them."""
    text = re.sub(
        r" × 10([⁻⁰¹²³⁴-⁹]+)", lambda m: "e" + m[1].translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")), text
    )
    text = re.sub(r" (m/s|N·s|kg|J|rad/s)$", "", text).replace("−", "-")
    text = re.sub(r"\((-?[\d.e-]+(, -?[\d.e-]+)+)\)", r"np.array([\1])", text)
    return eval(text.replace("]) · np", "]) @ np").replace("·", "*"), {"np": np})


@pytest.mark.parametrize("wall", [False, True])
@pytest.mark.parametrize("size", [1, 2, 3])
@pytest.mark.parametrize("seed", range(5))
def test_the_arithmetic_of_every_step_gives_its_result(size, seed, wall):
    _, (hit,), _ = around_the_hit(rough_pair(size, seed, wall))
    steps = working.steps(hit)
    sums = [line for step in steps for line in step.lines if len(line) == 3 and working.plain(line[1]).startswith(" =")]
    assert len(steps) == 11 and len(sums) >= 6
    for _formula, filled, result in sums:
        worked, stated = (value_of(working.plain(row).removeprefix(" = ")) for row in (filled, result))
        assert_allclose(worked, stated, rtol=3e-3, atol=3e-3, err_msg=working.plain(filled))
    slides = np.linalg.norm(hit.sideways) == pytest.approx(hit.friction * hit.impulse)
    assert steps[8].remark.endswith("slide." if slides else "grip.")
    assert not any("never change" in step.remark for step in steps)
    _total, before, after = balance.energy_split(hit)[-1]
    assert before.lstrip("≈\u202f") == after.lstrip("≈\u202f")


@pytest.mark.parametrize("make", [glued_pair, three_at_once])
def test_a_hit_with_no_short_formula_states_its_friction(make):
    steps = working.steps(around_the_hit(make())[1][0])
    assert len(steps) == 8 and steps[-1].title == "Friction"


def test_with_no_slip_friction_does_nothing():
    steps = working.steps(collide(1, 1, (0, 0), (1, 0), (1, 0), (0, 0), friction=0.5, r1=0.5, r2=0.5))
    assert [step.title for step in steps[6:]] == ["Velocities", "Slip"] and "does nothing" in steps[-1].remark


def test_solve_takes_friction(capsys):
    assert main(ROUGH.split()) == 0
    assert "ω′₁ = ω₁ + (S × n̂) / (k₁ m₁ r₁) = (0, 0, 2.239) rad/s" in capsys.readouterr().out
    main([*ROUGH.split(), "--rolls2", "false", "--inertia1", "0.8", "--spin1", "-60 rpm", "--json"])
    result = json.loads(capsys.readouterr().out)
    assert result["k2"] is None and result["spin1_after"][2] == pytest.approx(-2 * np.pi + 2.239171473757 / 2)
    main([*GLANCING.split(), "--json"])
    assert not {"friction", "r1", "spin1", "heat"} & set(json.loads(capsys.readouterr().out))


@pytest.mark.parametrize(
    ("line", "words"),
    [(GLANCING + " --friction 0.1", "both radii"), ("solve --m1 1 --m2 1 --v1 1 --v2 0 --stick --spin1 3", "--stick")],
)
def test_solve_names_what_is_wrong(capsys, line, words):
    assert main(line.split()) == 2 and words in capsys.readouterr().err


def test_the_arrow_key_lights_each_of_the_eleven_steps(open_window):
    window = open_window("superball")
    window.key(pygame.K_n)
    for _step in range(11):
        window.key(pygame.K_DOWN)
    assert window.lab.player.lit_step == 10 and "Heat" in window.texts()
