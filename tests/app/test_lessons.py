"""Each lesson is walked through in the window, with PageDown, and held to its numbers."""

import math

import numpy as np
import pygame
import pytest
from numpy.testing import assert_allclose

from app.stage.handles import handles
from app.state.documents import open_document
from physics import InputError
from physics.observables import maxwell
from physics.scenes.scene_file import built_in
from physics.scenes.sweep import Shot, sweep


def walk(window, seconds=2.0):
    """Yield the lab after each step of a lesson has run."""
    for _ in window.lab.document.content.steps:
        window.lab.player.go_to(seconds)
        window.settle()
        yield window.lab
        window.key(pygame.K_PAGEDOWN)


def test_momentum_in_1d(open_window):
    outcomes = [lab.world.velocities.ravel() for lab in walk(open_window("momentum"))]
    assert_allclose(outcomes, [[-1.25, 0.25], [-1.25, 0.25], [-0.125, -0.125]])


def test_where_energy_goes(open_window):
    window = open_window("energy")
    assert [lab.moment.lost for lab in walk(window)] == pytest.approx([0, 1.125, 1.5, 1.125])
    result = sweep(Shot.between(window.lab.world.start, 0.5, False), "e")
    for rows in (result.simulated, result.theory):
        assert_allclose(rows[:, 3], 1.5 * (1 - rows[:, 0] ** 2), atol=1e-12)


def test_truck_and_car(open_window):
    for lab in walk(open_window("impulse")):
        assert lab.experiments.first_hit.impulse == pytest.approx(38571, abs=0.5)
        assert_allclose(lab.world.velocities.ravel() - [10, -20], [-12.86, 32.14], atol=5e-3)


def test_the_glancing_hit(open_window):
    found = [
        (lab.moment.dimensions, round(lab.experiments.first_hit.parting_angle, 1))
        for lab in walk(open_window("right-angle"))
    ]
    assert found == [(2, 90), (2, 90), (2, 66.6), (3, 90), (3, 66.6)]


def test_the_centre_of_mass_frame(open_window):
    seen = []
    for lab in walk(open_window("centre-of-mass")):
        excerpt = lab.player.trace.excerpt(0, 2, [1], lab.view.frame, lab.moment.dimensions)
        seen.append(excerpt.spheres[1].velocities[[0, -1], 0])
        assert_allclose(lab.moment.momentum_in(lab.frame), -0.25 * (lab.view.frame == "lab"), atol=1e-12)
    assert_allclose(seen[:3], [[1, -1.25], [1.125, -1.125], [1.125, -0.5625]])


def test_from_two_spheres_to_a_gas(open_window):
    steps = walk(open_window("maxwell"), 25)
    next(steps)
    speeds = np.linalg.norm(next(steps).world.velocities, axis=1)
    assert speeds.mean() == pytest.approx(math.sqrt(math.pi) / 2, rel=0.03)  # from 1
    squares = (next(steps).world.velocities ** 2).sum(axis=1)
    assert math.sqrt(squares[:400].mean() / squares[400:].mean()) == pytest.approx(2, rel=0.1)
    assert next(steps).world.kinetic_energy < 0.2 * 2.5


@pytest.mark.parametrize(
    ("dimensions", "mean"), [(1, (2 / math.pi) ** 0.5), (2, (math.pi / 2) ** 0.5), (3, (8 / math.pi) ** 0.5)]
)
def test_maxwells_curve_has_the_known_mean_speed(dimensions, mean):
    speeds = np.linspace(0, 40, 4001)
    density = maxwell(speeds, dimensions, 18.0, 2.0)
    assert np.trapezoid([density, speeds * density], speeds) == pytest.approx([1, 3 * mean], rel=1e-5)


@pytest.mark.parametrize("variable", ["e", "mass_ratio", "offset"])
@pytest.mark.parametrize("stick", [False, True])
def test_simulated_sweeps_lie_on_the_theory(variable, stick):
    result = sweep(Shot(0.7, 2, 0.5, 0.4, (3, 1), (-1, 1), stick), variable)
    assert_allclose(result.simulated, result.theory[::10], atol=1e-9)


def test_predicting_hides_the_outcome_until_the_reveal(open_window):
    window = open_window("right-angle")
    window.click("tab.collision")
    assert window.lab.guessing and not window.ui.find("page.hits")
    tip = window.on_stage(handles(window.lab, window.shell.stage.camera)[1].tip)
    window.drag(tip, window.on_stage([0.85, 0.25]))
    assert_allclose(window.lab.experiments.guesses[2], [1, 0], atol=0.02)
    assert not window.lab.world.velocities[1].any()
    window.play(2)
    assert not window.lab.guessing and window.ui.find("hit.0")


def test_presenting_shows_the_graph_that_a_step_speaks_of(open_window):
    window = open_window("centre-of-mass", (1024, 768))
    window.key(pygame.K_F5)
    assert window.ui.find("plot.0") and not window.ui.find("e") and window.ui.painter.scale > 1.25
    window.key(pygame.K_h)
    assert not window.ui.find("plot.0") and window.shell.settings.panel


def test_spheres_that_have_flown_away_can_be_brought_back(open_window):
    window = open_window("light-and-heavy")
    window.play(4)
    window.click("strays")
    assert not window.ui.find("strays") and window.lab.world.velocities[:, 0].tolist() == [-1.25, 0.25]


def test_a_teachers_own_lesson(tmp_path):
    (tmp_path / "mine.toml").write_text("dimensions = 1\n[[fill]]\ncount = 3\nmass = 1\nradius = 1")
    lines = ['\ufeffTitle = "Урок"', "[[Step]]", 'Scene = "mine.toml"', "Restitution = 0"]
    text = "\r\n".join([*lines, "[Step.View]", 'Frame = "Center"', ""])
    (path := tmp_path / "lesson.toml").write_bytes((text + '[[Step]]\r\nscene = "cradle"').encode())
    document = open_document(path)
    assert (document.title, len(document.scene.spheres), document.scene.restitution) == ("Урок", 3, 0)
    assert document.scene.view == {"frame": "centre"} and len(document.content.steps) == 2
    path.write_bytes(text.replace("Frame", "trials").encode())
    with pytest.raises(InputError, match="lesson.toml: step 1: view: .*did you mean “trails”"):
        open_document(path)


def test_galperins_counter_and_the_cannon_do_what_their_notes_say():
    assert len(built_in("scenes")) >= 15
    world = open_document("galperin").scene.world()
    world.advance(15)
    assert world.sphere_hits + world.wall_hits == 314
    world, heights = open_document("cannon").scene.world(), []
    for _ in range(200):
        world.advance(0.01)
        heights.append(world.positions[1, 1])
    assert (max(heights) + 2.3) / 0.51 == pytest.approx(8, abs=0.6)
