"""Each lesson is walked through in the window, with PageDown, and every number in it is held to the engine."""

import math
import re

import numpy as np
import pygame
import pytest
from numpy.testing import assert_allclose

from app.stage.arrow_tips import arrow_tips
from app.state.documents.document import open_document
from physics import InputError
from physics.observables.moments import maxwell
from physics.problems.stretching import inside
from physics.problems.sweeping import Shot, sweep
from physics.scenes.scene_file import built_in
from tests.support import catalogue

# For each step: what each number in its question and its answer is, in order. The names are those of `facts`.
NUMBERS = {
    "momentum": [
        "m1, u1, m2, u2, m1*u1, m2*u2",
        "v1, v2, m2*v2, m1*v1 + m2*v2",
        "e, v1, v2, m1*v1 + m2*v2",
        "e, m1*v1 + m2*v2, m1 + m2, v1",
    ],
    "energy": [
        "m1/k, u1, m1*u1**2/2/k, m2/k, e, m1*v1**2/2/k, m2*v2**2/2/k",
        "e, energy/k, lost/k",
        "e, lost/k, v1, energy/k",
        "u1, u2, lost/k",
    ],
    "impulse": ["m1, u1, m2, u2, e, -v1, v2, m1*v1 + m2*v2", "J,", "70, u1 - v1, v2 - u2, 70*(u1 - v1), 70*(v2 - u2)"],
    "right-angle": ["u1, angle, speed2, speed1", "e, angle", "angle,", "angle,"],
    "centre-of-mass": [
        "m1, u1, m2, centre",
        "u1 - centre, u2 - centre, e, v1 - centre, v2 - centre",
        "e, v1 - centre, v2 - centre",
        "e, centre, v1, v2",
    ],
    "maxwell": ["u1, speed1, speed2", "count, start_speed", "m2/m1, start_speed, light_over_heavy", "e,"],
    "pushing-apart": [
        "m1, m2, v1, v2, m2*v2",
        "-lost, m1*v1**2/2, m2*v2**2/2",
        "m1, m2, v2, -v1, m1*v1**2/2/k, m2*v2**2/2/k",
        "",
    ],
    "force-and-time": [
        "m1, u1, contact, force/k, J",
        "contact, force/k, contact/other_contact",
        "e, contact, J, force/k",
    ],
    "pendulum": ["m1*k, u1, m2, v2, m1*u1, m1 + m2", "m1*u1**2/2, lost, m1*u1**2/2 - lost, peak", "peak,"],
    "pressure": [
        "m1, u1, box - 2*r1, right_wall, J",
        "right_wall/0.4, right_wall",
        "math.floor(compression), heating",
        "heating,",
    ],
    "skid-marks": [
        "first_speed, mu, skid",
        "skid,",
        "m1, m2, skid, 2, v1, u1",
        "braking, 80, 2, first_speed**2 - u1**2, u1, first_speed**2 - u1**2, first_speed, 3.6*first_speed",
    ],
    "follow": ["u1, speed2", "u1, speed1, 2, 2*u1/speed1", "speed1,", "angle, leaving, heading"],
}
# What the words claim, beside their numbers
CLAIMS = {
    ("momentum", 0): "v1 < 0 < v2 and abs(m1*v1 + m2*v2) < 1e-12",
    ("energy", 0): "abs(lost) < 1e-9",
    ("energy", 3): "energy < 1e-9",
    ("maxwell", 1): "abs(mean_speed/400 - math.sqrt(math.pi)/2) < 0.03 and abs(heating - 1) < 1e-9",
    ("maxwell", 3): "heating < 0.2",
    ("pushing-apart", 3): "abs(centre - 4.5) < 1e-9",
    ("skid-marks", 0): "energy == 0",
    ("skid-marks", 1): "energy == 0 and (m1, first_speed) == (3000, 10)",
    ("skid-marks", 2): "energy == 0",
    ("follow", 0): "speed1 < 1e-4",
    ("follow", 1): "abs(v1) < 1e-9 and heading == 0",
    ("follow", 2): "abs(heading) == 180 and abs(speed2 - 5/7) < 1e-4",
}


def numbers_in(text, mark="."):
    text = re.sub(r"(?<=\d) (?=\d{3})|²/2g?", "", text).replace("−", "-")
    return re.findall(r"-?\d+(?:\.\d+)?", re.sub(rf"(?<=\d)[{mark}](?=\d)", ".", text))


def facts(lab):
    world, start, view = lab.world, lab.world.start, lab.view
    speeds, hits = np.linalg.norm(world.velocities, axis=1), [lab.live.hit(n) for n in lab.player.listed(True)[:20]]
    heating = world.kinetic_energy / (start.masses @ (start.velocities**2).sum(axis=1) / 2 or 1)
    found = {"k": 1000, "math": math, "e": world.restitution, "m1": world.masses[0], "m2": world.masses[-1]}
    found |= {"heating": heating, "energy": world.kinetic_energy, "centre": lab.moment.centre.velocity[0]}
    if len(world) > 2:
        light, before, now = (
            world.masses == world.masses[0],
            lab.live.looking_back(world.time - 4).world.moment(),
            lab.moment,
        )
        found |= {"count": len(world), "start_speed": np.linalg.norm(start.velocities[0]), "mean_speed": speeds.mean()}
        found["light_over_heavy"] = speeds[light].mean() / speeds[~light].mean() if not light.all() else None
        if world.parts:  # the piston has stopped by then
            ideal = start.masses @ (start.velocities**2).sum(axis=1) / world.dimensions / math.prod(world.box)
            walls = 2 * np.ptp(now.chamber, axis=0).sum()
            found["compression"] = (now.wall_impulse - before.wall_impulse) / 4 / walls / ideal
        return found
    if world.ground:
        crash, (x, *y) = hits[0].x1[0] if hits else start.positions[0, 0], world.velocities[0]
        found |= {"mu": world.ground.friction, "first_speed": start.velocities[0, 0]}
        found |= {"braking": crash - start.positions[0, 0], "skid": world.positions[0, 0] - crash}
        found["heading"] = math.degrees(math.atan2(sum(y), x))
        if not hits:
            return found
        found["leaving"] = math.degrees(math.atan2(sum(hits[0].v1_after[1:]), hits[0].v1_after[0]))
    hit = hits[0]
    found |= {"u1": hit.v1[0], "u2": hit.v2[0], "v1": hit.v1_after[0], "v2": hit.v2_after[0], "e": hit.e, "r1": hit.r1}
    found |= {"speed1": speeds[0], "speed2": speeds[-1], "angle": hit.parting_angle, "J": hit.impulse}
    found |= {"lost": hit.energy_lost, "box": (world.box or [0])[0]}
    found["right_wall"] = sum(each.impulse for each in hits if each.wall == "right") / world.time
    for name, time in (("", view.contact_time), ("other_", view.other_contact_time)):
        found |= {name + "contact": time, name + "force": inside(hit, time).mean_force} if time else {}
    swinging, found["peak"] = lab.live.set_up(), 0.0
    for _look in range(600 * bool(world.parts and world.stick)):
        swinging.advance(0.001)
        found["peak"] = max(found["peak"], swinging.positions[1, 1])
    return found


@pytest.mark.parametrize("name", built_in("lessons"))
def test_a_lesson_asks_first_and_its_numbers_are_the_engines(open_window, name):
    window = open_window(name)
    window.window.budget, steps = 5, window.lab.document.content.steps
    assert steps[-1].question.startswith("For the class")
    for index, (step, expected) in enumerate(zip(steps, NUMBERS[name], strict=True)):
        first_words = " ".join(step.answer.split()[:3])
        assert window.lab.document.step == index and not any(t.startswith(first_words) for t in window.texts())
        for _press in range(2):  # the second goes straight to the pause
            window.key(pygame.K_PAGEDOWN)
        window.settle()
        assert any(text.startswith(first_words) for text in window.texts()) and not window.shell.stage.has_strays
        known = facts(window.lab)
        for text, value in zip(numbers_in(f"{step.question} {step.answer}"), eval(f"[{expected}]", known), strict=True):
            assert round(value, len(text.partition(".")[2])) == float(text), (index, text, value)
        assert eval(CLAIMS.get((name, index), "True"), known)
        window.key(pygame.K_PAGEDOWN)


def test_the_russian_lessons_have_the_same_numbers():
    russian = catalogue.read("ru")
    for path in built_in("lessons").values():
        for text in (text for step in open_document(path).content.steps for text in (step.question, step.answer)):
            assert sorted(numbers_in(russian[text].string, ",")) == sorted(numbers_in(text))


def test_revealing_plays_the_run_and_pauses_with_the_bodies_in_view(open_window):
    window = open_window("impulse")
    window.click("answer")
    while window.lab.player.playing:
        assert window.lab.asking
        window.frames()
    assert not window.lab.asking and window.lab.experiments.first_hit.time < window.lab.source.time
    assert all(window.shell.stage.camera.viewport.collidepoint(window.on_stage(x)) for x in window.lab.world.positions)
    window.type("mass.1", "2000")
    assert any(text.startswith("Before your changes:") for text in window.texts())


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
    window = open_window("glancing")
    window.click("predict", "tab.collision")
    assert window.lab.guessing and not window.ui.find("page.hits")
    tip = window.on_stage(arrow_tips(window.lab, window.shell.stage.camera)[1].tip)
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
    assert not window.ui.find("plot.0") and window.shell.preferences.panel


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


def test_two_contact_times_fit_a_small_projector_in_russian(open_window):
    window = open_window("force-and-time", (1024, 768), language="ru")
    window.key(pygame.K_F5)
    window.click("skip_step", "answer", "answer")
    window.settle()
    assert "Наибольшая сила, Н" in window.texts() and window.ui.painter.cut_short == []


@pytest.mark.parametrize("name", ["energy", "maxwell", "pushing-apart"])
def test_the_graphs_of_a_lesson_fit_a_small_projector_in_russian(open_window, name):
    window = open_window(name, (1024, 768), language="ru")
    window.shell.presenting = True
    for _step in window.lab.document.content.steps:
        window.window.draw()
        assert window.ui.painter.cut_short == []
        window.click("skip_step")
