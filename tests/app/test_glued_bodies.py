"""Glue in the window."""

import pygame
import pytest

from app.stage.arrow_tips import arrow_tips
from app.text import balance, working
from physics import World


def test_the_card_of_a_pair_that_sticks_splits_the_energy(open_window):
    window = open_window("turning-pair")
    assert "Sticking overrides e" in " ".join(window.texts()) and "Angular" not in " ".join(window.texts())
    window.key(pygame.K_n)
    window.settle()
    # μ = ½, b = 0.4, so L = 0.2; I = ½ × 0.5² + ⅖ × 2 × 0.25² = 0.175
    assert balance.energy_split(window.lab.player.examined)[1:] == [
        ["Moving", "0.5", "0.25", "0.25"],
        ["Turning", "0", "0.1143", "0"],
        ["Lost", "0", "0.1357", "0.25"],
        ["Total", "0.5", "0.5", "0.5"],
    ]
    assert window.lab.moment.kinetic_energy == pytest.approx(0.25 + 0.04 / 0.35)
    assert {"0.3643 J", "−0.2000 kg·m²/s"} <= set(window.texts())
    window.key(pygame.K_j)
    assert window.lab.moment.kinetic_energy == 0.5 and window.lab.moment.spheres.glue is None


def test_the_working_of_a_turning_bodys_hit_adds_up():
    world = World([[0, 0], [1, 0], [1, -2]], [[0, 0], [0, 0], [0, 1]], 1, 0.5, 0.5, glue=[1, 1, 0])
    hits = world.record()
    world.advance(1.001)
    lines = ["".join(map(working.plain, line)) for step in working.steps(hits[0]) for line in step.lines]
    assert "M₂ = 1.167 kg" in lines and any(line.startswith("J = ") and line.endswith("0.8077 N·s") for line in lines)


def test_a_body_is_unglued_and_that_is_undone(open_window):
    window = open_window("railcars")
    window.play(6)
    window.click("tab.spheres")
    assert window.lab.world.bodies == [[1, 2, 3]] and "One body of 3 spheres, 60000 kg" in window.texts()
    assert len(arrow_tips(window.lab, window.window.shell.stage.camera)) == 1
    window.click("unglue.3")
    assert window.lab.world.bodies == [] and not window.lab.world.stick
    window.key(pygame.K_z, pygame.KMOD_CTRL)
    assert window.lab.world.bodies == [[1, 2, 3]]


def test_closing_the_card_stays_after_the_hit_and_a_typed_part_keeps_the_bodys_other_part(open_window):
    window = open_window("turning-pair")
    window.key(pygame.K_n)
    window.settle()
    window.click("tab.collision", "card.close", "tab.spheres")
    assert window.lab.world.bodies == [[1, 2]] and "−1.143 rad/s" in window.texts()  # L / I = −0.2 / 0.175
    window.type("velocity.1.x", "0.5")  # what it shows already
    assert window.lab.moment.turns
    window.type("velocity.1.x", "0.7")
    assert window.lab.world.momentum == pytest.approx([1.4, 0]) and not window.lab.moment.turns
