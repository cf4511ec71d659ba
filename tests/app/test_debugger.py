import math
from pathlib import Path

import numpy as np
import pygame
import pytest
from numpy.testing import assert_allclose

from app.text import balance, working
from physics import World, load_scene
from physics.checking.expectations import Expectations
from physics.support.units import amount
from physics.timeline.inspection import forecast
from tests.support.cases import TEXTBOOK


def text_of(step):
    return " | ".join("".join(map(working.plain, line)) for line in step.lines) + step.remark


@pytest.mark.parametrize("case", TEXTBOOK, ids=lambda case: case["source"].rpartition("#")[2])
def test_the_cards_numbers_are_the_textbooks(case):
    normal = np.array(case["normal"])
    world = World([0 * normal, normal], [case["v1"], case["v2"]], [case["m1"], case["m2"]], 0.5, case["e"])
    hits = world.record()
    world.advance(1e-9)
    steps = working.steps(hits[0])
    middle = ["Direction", "Closing speed"] if len(normal) == 1 else ["Normal", "Projections"]
    assert [step.title for step in steps] == ["Given", *middle, "Momentum", "Restitution", "Solution", "Velocities"]
    for line, row, key in zip(
        steps[6].lines, balance.before_and_after(hits[0])[0][1], ("v1_after", "v2_after"), strict=True
    ):
        for shown in (line[-1][-1].text.partition("\xa0")[0], row[2]):
            values = [amount(part) for part in shown.strip("()").split(", ")]
            assert_allclose(values, case[key], rtol=5e-4, atol=case["tolerance"])


@pytest.mark.parametrize(
    ("name", "kind", "says"),
    [("three-spheres", "simultaneous", "2 contacts close"), ("crossroads", "stuck", "stick"),
     ("bouncing-ball", "hit", "mass is infinite"), ("bouncing-ball", "lasting", "not a hit")],
)  # fmt: skip
def test_other_contacts_get_a_card_of_their_own(name, kind, says):
    world = load_scene(name).world()
    hits = world.record()
    world.advance(10)
    card = " ".join(map(text_of, working.steps(next(hit for hit in hits if hit.kind == kind))))
    assert says in card and "(1 + e) m₂" not in card


def test_going_from_hit_to_hit(open_window):
    window = open_window("cradle")
    picked = []
    for key in [pygame.K_n] * 5 + [pygame.K_b] * 2:
        window.key(key)
        hit = window.lab.source.hit(window.lab.player.picked)
        picked.append((hit.first, hit.second))
        assert window.lab.source.time == hit.time
    assert picked == [(1, 2), (2, 3), (3, 4), (4, 5), (5, None), (4, 5), (3, 4)]


def test_a_hit_is_picked_from_the_stage_the_list_and_the_timeline(open_window):
    window = open_window()
    window.play(2)
    window.click(tuple(window.shell.stage.marks[0][1]))
    assert window.ui.find("step.7") and window.lab.source.time == pytest.approx(1.5 - math.sqrt(3) / 4)
    window.click("card.close", "hit.0", "step.3")
    assert (window.lab.player.picked, window.lab.player.lit_step) == (0, 2)
    window.click("card.close", "step")
    line = window.ui.find("timeline").rect.inflate(-16, 0)
    window.click((line.x + line.width * 1.07 / 4, line.y + 10))
    assert window.lab.player.at_picked


def test_pausing_at_a_chosen_spheres_hits(open_window):
    window = open_window("cradle")
    window.click("tab.collision", "filter", "filter.5", "pauses")
    times = []
    for _ in range(3):
        window.play(9)
        times.append(window.lab.source.time)
    assert times == pytest.approx([1, 2.5, 4])


def test_the_table_of_trials_takes_a_burst_of_many_pieces(open_window):
    window = open_window("shell-3d")
    window.click("next_hit")
    window.play(0.1)
    window.lab.view.tab, window.lab.view.graph = "graphs", "trials"
    window.window.draw()
    (trial,) = window.lab.experiments.trials
    assert len(trial.masses) == 13 and window.ui.find("trials.export")


def test_what_if_leaves_a_ghost_and_a_second_trial(open_window):
    window = open_window("head-on")
    window.play(2)
    window.key(pygame.K_b)
    window.type("e", "0")
    window.play(1)
    assert_allclose(window.lab.world.velocities, [[0.5], [0.5]])
    assert_allclose(window.lab.player.ghost.spheres.velocities, [[0], [1]])
    assert [trial.hit.e for trial in window.lab.experiments.trials] == [1, 0]


def test_the_card_follows_an_edit_at_its_instant(open_window):
    window = open_window("head-on")
    window.click("next_hit", "tab.collision")
    for e in (0.5, 0.2):
        window.type("e", str(e))
        assert window.lab.player.at_picked and window.lab.source.hit(window.lab.player.picked).e == e
    window.key(pygame.K_DOWN)
    assert window.lab.player.lit_step == 0
    window.play(0.5)
    assert [trial.hit.e for trial in window.lab.experiments.trials] == [1, 0.2]


def test_the_preview_includes_the_edits_that_lie_ahead(open_window):
    window = open_window("head-on")
    window.play(0.5)
    window.type("e", "0")
    window.click("step_back")
    (hit,) = forecast(window.lab.live, [1, 2], 2, budget=9).first_contacts
    assert window.lab.world.restitution == 1 and hit.v1_after == (0.5,)


def test_undo_and_redo_keep_the_timeline(open_window):
    window = open_window("head-on")
    window.play(2)
    window.type("e", "0")
    window.click("undo", "redo", "dimensions.2", "undo")
    source = window.lab.source
    assert (source.earliest, source.log.end, window.lab.world.restitution) == (0, 1, 0)
    window.key(pygame.K_b)
    window.type("mass.1", "2")
    window.click("undo")
    assert window.lab.source.latest == pytest.approx(2) and len(window.lab.experiments.trials) == 1


def test_scrubbing_back_through_a_drag_is_bit_identical(open_window):
    window = open_window()
    window.click("play")
    window.drag(window.on_stage([0, 0.25]), window.on_stage([-1.5, 0]), steps=40)
    window.play(0.5)
    end, state = window.lab.source.time, window.lab.world.positions.tobytes()
    line = window.ui.find("timeline").rect
    window.click((line.x + 40, line.centery + 4))
    assert window.lab.source.time < 0.4
    window.lab.player.go_to(end)
    window.settle()
    assert window.lab.world.sphere_hits and window.lab.world.positions.tobytes() == state


def test_the_camera_turns_to_face_the_plane(open_window):
    window = open_window("glancing-3d")
    window.key(pygame.K_n)
    window.click("tab.collision", "card.face")
    assert_allclose(abs(window.shell.stage.camera.axes[2]), [0, 0.6, 0.8], atol=1e-12)


def test_a_recording_plays_shows_its_fault_and_continues_exactly(open_window):
    window = open_window()
    window.drop("swapped-masses")
    window.click("hit.1")
    finding = window.lab.source.finding(window.lab.player.picked)
    assert "momentum_not_kept" in finding.faults and window.ui.find("step.7")
    window.click("continue")
    window.play(0.2)
    normal = np.array([math.sqrt(0.91), -0.3])  # 1 kg at 1 m/s meets 4 kg, 0.15 m aside, at e = 0.8
    assert_allclose(window.lab.world.velocities[3], 0.36 * normal[0] * normal, atol=1e-3)


def test_a_dropped_recording_gets_the_summary_and_is_checked_again_with_the_estimates(open_window):
    window = open_window()
    window.drop(Path(__file__).parents[1] / "physics" / "cases" / "recordings" / "drag.csv")
    shown = " ".join(window.texts())
    assert all(part in shown for part in ("Faulty. ", "Energy: ", "nothing near", "drag of 0.603"))
    window.place("plot.energy")
    window.frames(2)
    area = window.ui.painter.to_pixels(window.ui.find("plot.energy").reach)
    marked = window.pixels[area.top : area.bottom, area.left : area.right] & 0xFFFFFF
    assert (marked == window.ui.painter.theme.danger).any()
    window.click("options")
    assert window.reads("options.drag.0") == "0.603"
    for index, value in enumerate(("-2", "-2", "2", "2")):
        window.type(f"options.box_corners.{index}", value)
    window.click("dialog.ok")
    assert window.lab.source.checked.report.counts == {"sound": 11, "faulty": 0, "unjudged": 0}
    window.click("options")
    assert {control.name.split(".")[1] for control in window.ui.controls if control.name.startswith("options.")} == (
        vars(Expectations()).keys() - {"box", "box_from_origin", "obstacles", "inertia"} | {"y_down"}
    )
    window.type("options.restitution.0", "0.5")
    window.click("dialog.ok")
    assert "wrong_restitution" in window.lab.source.checked.report.fault_counts


def test_a_fault_of_the_whole_recording_has_a_card(open_window):
    window = open_window(Path(__file__).parents[1] / "physics" / "cases" / "recordings" / "frozen.csv")
    window.click("hit.0")
    assert "The whole recording" in window.texts()
