"""Textbook problems, set up from the blank scene with real events, and answered from the screen."""

import csv
import os
from unittest import mock

import numpy as np
import pygame
import pytest
from PIL import Image

from app.drawing.theme import Theme, rgb
from app.stage.arrow_tips import arrow_tips
from app.state.documents.document import open_document
from physics import load_scene


def blank(open_window, dimensions, *masses, **settings):
    window = open_window(**settings)
    window.key(pygame.K_n, pygame.KMOD_CTRL)
    window.click(f"dimensions.{dimensions}")
    for number, mass in enumerate(masses, 1):
        window.click("add", "add.sphere")
        window.type(f"mass.{number}", mass)
    return window


def watch_the_hit(window):
    """Play, and return the seconds on the screen before the first hit."""
    window.click("play")
    for frame in range(600):
        window.frames()
        if window.lab.source.log.end:
            window.frames(10)
            window.click("play")
            return frame / 60
    raise AssertionError("no hit")


def test_a_car_and_a_truck_lock_together(open_window):
    window = blank(open_window, 2, "1200", "3 t")
    window.type("velocity.1.speed", "72 km/h")
    window.type("velocity.2.angle", "90")
    window.type("velocity.2.speed", "10")
    window.click("stick", "meet")
    window.key(pygame.K_t)
    assert 0.5 < watch_the_hit(window) < 2.6
    assert window.texts().count("9.147 at 51.34°") == 2 and not window.lab.moment.turns


def test_a_bullet_stays_in_a_block(open_window):
    window = blank(open_window, 1, "10 g", "2")
    window.type("velocity.1.x", "400 m/s")
    window.click("stick", "meet")
    assert 0.5 < watch_the_hit(window) < 2.6
    assert window.texts().count("1.990") >= 2 and any("Energy lost: 796.0 J" in text for text in window.texts())


def test_a_spring_parts_two_carts(open_window):
    window = blank(open_window, 1, "1", "3")
    window.click("add", "add.burst")
    window.type("part.energy", "6 J")
    watch_the_hit(window)
    assert [window.reads("velocity.1.x"), window.reads("velocity.2.x")] == ["−3", "1"]
    window.click("tab.collision", "page.ledger")
    assert window.texts()[window.texts().index("Bursts") - 1] == "6"
    window.click("page.hits", "hit.0")
    assert "Burst: 1 and 2" in window.texts()
    window.click("restart", "tab.spheres", "part", "part.1", "part.has_time")
    window.play(3)
    assert not window.lab.world.velocities.any()
    window.key(pygame.K_x)
    window.play(0.1)
    assert window.lab.world.velocities.ravel() == pytest.approx([-3, 1])


@pytest.mark.parametrize(("height", "peaks"), [("2", {"1.28 m", "0.8192 m"}), ("20 m", {"12.8 m", "8.192 m"})])
def test_a_ball_bounces_by_the_main_e_control(open_window, height, peaks):
    window = blank(open_window, 2, "1")
    window.click("walls", "gravity")
    window.type("height.1", height)
    window.type("e", "0.8")
    window.play(8)
    assert peaks <= set(window.texts())


@pytest.mark.parametrize(
    ("language", "typed", "answer"),
    [
        ("en", ("4 u", "197 u", "1.5 × 10⁷ m/s"), "−1.440 × 10⁷"),
        ("ru", ("4 а.е.м.", "197 а.е.м.", "1,5·10^7"), "−1,440·10⁷"),
    ],
)
def test_an_alpha_particle_meets_gold(open_window, language, typed, answer):
    window = blank(open_window, 1, *typed[:2], language=language)
    window.type("velocity.1.x", typed[2])
    window.key(pygame.K_m)
    assert 0.5 < watch_the_hit(window) < 2.6
    assert answer in window.texts() and not window.ui.painter.cut_short


def test_a_wrong_unit_changes_nothing(open_window):
    window = open_window()
    window.type("mass.1", "3 km/h")
    assert "“km/h” is a unit for a speed, but this is a mass" in window.texts() and not window.lab.unsaved


def test_guesses_are_typed_and_the_table_keeps_the_answer_back(open_window):
    window = open_window()
    window.click("predict")
    window.key(pygame.K_t)
    window.type("guess.2.speed", "1")
    window.type("guess.2.angle", "45")
    assert "1 at 45° ?" in window.texts() and not any("30°" in text for text in window.texts())
    window.play(1.5)
    assert {"Sphere 2: guess 1 m/s at 45°, result 0.8660 m/s at 30°", "0.8660 at 30°"} <= set(window.texts())


def test_a_cradles_hits_are_one_table(open_window):
    window = open_window("cradle")
    window.play(1.5)
    table = window.shell.stage.compare(window.lab)
    assert np.hstack([table.before.velocities, table.after.velocities]).T.tolist() == [[1, 0, 0, 0, 0], [0, 0, 0, 0, 1]]


def test_a_name_holds_for_the_whole_run_and_stays_text_in_exports(open_window):
    window = open_window()
    window.play(2)
    window.key(pygame.K_b)
    window.type("name.1", "=cmd|{x}")
    window.click("look.2", "look.2.truck")
    assert window.lab.source.latest > 1.9 and not window.lab.source.ghost
    window.click("tab.collision")
    assert "Hit: =cmd|{x} and truck" in window.texts()
    window.click("restart")
    window.play(2)
    for kind, column in (("collisions", "first_name"), ("trajectory", "label"), ("trials", "name1")):
        window.click("export", f"export.{kind}")
        window.type("files.name", os.path.abspath(kind))
        with open(kind + ".csv", encoding="utf-8-sig") as file:
            assert [*csv.DictReader(file)][-1 if kind == "trials" else 0][column] == "'=cmd|{x}"
    assert open_document("trajectory.csv").content.report.verdict == "sound"
    window.lab.player.go_to(0)
    window.click("tab.spheres")
    window.type("mass.1", "2")
    window.click("restart")
    assert window.lab.names == {1: "=cmd|{x}", 2: "truck"}


def test_a_teachers_caption_replaces_ours_and_is_saved(open_window):
    window = open_window()
    window.type("caption", "Problem 7")
    assert "Problem 7" in window.texts() and window.lab.unsaved
    window.click("save")
    window.type("files.name", os.path.abspath("seven"))
    assert load_scene("seven.toml").note == "Problem 7"
    window.click("undo")
    assert "Problem 7" not in window.texts()


def test_the_ruler_and_the_protractor_snap_to_centres_and_follow_the_keys(open_window):
    window = open_window()
    window.click("tab.view", "view.ruler", "view.protractor")
    first, second = (window.on_stage(place) for place in window.lab.world.positions)
    for grip, place in (("protractor.3", window.on_stage([2, 0])), ("protractor.2", first), ("protractor.1", second)):
        window.drag(window.place(f"grip.{grip}"), place)
    assert "9.462°" in window.texts()  # atan(0.25 / 1.5)
    window.click("view.protractor")
    for grip, place in (("ruler.1", first), ("ruler.2", second)):
        window.drag(window.place(f"grip.{grip}"), place)
    assert "1.521 m" in window.texts()
    window.ui.focused = "grip.ruler.2"
    for _ in range(5):
        window.key(pygame.K_DOWN)
    assert "1.5 m" in window.texts()


def test_a_graph_gives_its_values_under_the_pointer(open_window):
    window = open_window("truck-and-car")
    window.play(1)
    window.click("tab.graphs", "graph", "graph.velocity")
    area = window.ui.find("plot.0").rect
    for share, wanted in ((0.1, "truck: 10 m/s"), (0.4, "car: 12.14 m/s")):
        window.move((area.x + share * area.width, area.centery))
        assert wanted in window.texts()


def test_two_contact_times_give_one_impulse_and_two_forces(open_window):
    window = open_window("truck-and-car", (1280, 1000))
    window.key(pygame.K_n)
    window.click("tab.collision", "card.inside", "compare")
    window.type("contact_time", "100 ms")
    window.type("other_contact_time", "0.5")
    assert {"area = 38 571 N·s", "385 714", "77 143"} <= set(window.texts())


def test_aiming_in_3d_tells_the_miss_and_one_click_looks_from_the_top(open_window):
    window = open_window("glancing-3d")
    window.type("velocity.1.angle", "-20")
    window.click("sphere.1")
    offset = np.array([1.5, 0.2, -0.15])
    miss = np.linalg.norm(np.cross(offset, [np.cos(np.radians(20)), -np.sin(np.radians(20)), 0])) - 0.5
    assert f"misses by {miss:.4f} m" in window.texts()
    window.click("look.top")
    assert window.shell.stage.camera.axes[2] == pytest.approx([0, 1, 0])


def test_a_dragged_velocity_has_a_round_angle_and_its_handle_shows_only_when_wanted(open_window):
    window = open_window()
    tip = window.on_stage(arrow_tips(window.lab, window.shell.stage.camera)[0].tip)

    def has_ring():
        patch = window.pixels[int(tip[1]) - 12 : int(tip[1]) + 12, int(tip[0]) - 12 : int(tip[0]) + 12]
        return ((patch & 0xFFFFFF) == window.ui.painter.theme.accent).any()

    assert not has_ring()
    window.move(window.on_stage([-1.5, 0]))
    window.frames()
    assert has_ring()
    window.drag(tip, window.on_stage([-0.8, 0.41]))
    assert window.reads("velocity.1.angle") == "30"


def test_presenting_shows_the_card_a_step_at_a_time(open_window):
    window = open_window("truck-and-car", (1024, 768))
    window.key(pygame.K_F5)
    window.click("show", "show.steps")
    for _ in range(5):
        window.click("card.forward")
    assert "6. Solution" in window.texts() and "1. Given" not in window.texts() and "n" not in window.texts()
    assert not window.ui.painter.cut_short


@pytest.mark.parametrize("with_stage", [True, False])
@pytest.mark.parametrize("content", ["card", "table", "graph"])
def test_slides_hold_their_content_and_no_handles_or_hints(open_window, monkeypatch, content, with_stage):
    window = open_window("unequal-glance")
    window.key(pygame.K_n)
    window.lab.view.graph, drawn, draw = "energy", [], type(window.ui.painter).text

    def noting(painter, words, *arguments, **style):
        rect = draw(painter, words, *arguments, **style)
        if painter.surface.size == (1920, 1080) and painter.clip.contains(rect):
            drawn.append(words)
        return rect

    window.click("export", "export.png", f"files.content.{content}", *["files.stage"] * (not with_stage))
    monkeypatch.setattr(type(window.ui.painter), "text", noting)
    window.type("files.name", os.path.abspath("slide"))
    wanted = {"card": {"Given", "Velocities", "Energy lost"}, "table": {"total", "mass"}, "graph": {"lost", "total"}}
    assert wanted[content] <= set(drawn) and ("tangent" in drawn) == with_stage
    assert not any("lick" in text for text in drawn) and Image.open("slide.png").size == (1920, 1080)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_quantities_differ_for_the_colour_blind(theme):
    """With the matrices of Machado, Oliveira and Fernandes (2009), for no red and for no green cones."""
    colors = Theme.named(theme)
    linear = (np.array([rgb(each) for each in (colors.ink, colors.momentum, colors.impulse)]) / 255) ** 2.2
    for eye in (
        [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
        [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    ):
        seen = np.clip(linear @ np.transpose(eye), 0, 1) ** (1 / 2.2)
        assert np.linalg.norm(seen - np.roll(seen, 1, axis=0), axis=1).min() > 0.4


@pytest.mark.parametrize("speeds", [("10", "-20"), ("3", "0"), ("90", "0"), ("400", "0"), ("0.01", "0")])
def test_the_hit_is_as_easy_to_watch_after_a_restart(open_window, speeds):
    window = blank(open_window, 1, "3 t", "1200")
    for number, speed in enumerate(speeds, 1):
        window.type(f"velocity.{number}.x", speed)
    window.click("meet")
    first = watch_the_hit(window)
    window.click("restart")
    assert 0.5 < first < 2.6 and watch_the_hit(window) == first


def test_a_rifles_recoil_is_entered_by_the_bullets_speed(open_window):
    window = blank(open_window, 1, "4", "10 g")
    window.click("add", "add.burst")
    window.type("part.kick", "600")
    assert watch_the_hit(window) < 1 and window.reads("velocity.1.x") == "−1.5"


def test_two_of_three_on_a_track_are_made_to_meet(open_window):
    window = blank(open_window, 1, "1", "2", "3")
    window.type("velocity.1.x", "6")
    window.click("sphere.1", "meet")
    assert 0.5 < watch_the_hit(window) < 2.6 and window.lab.source.log[0].second == 2


def test_a_typed_offset_and_angle_stay_with_their_scene(open_window):
    window = open_window("glancing")
    window.type("velocity.2.angle", "90")
    window.type("offset.1", "0.2")
    window.lab.open(open_document("glancing"))
    window.window.draw()
    assert (window.reads("velocity.2.angle"), window.reads("offset.1")) == ("0", "0.25")
    window.type("velocity.2.angle", "45")
    window.key(pygame.K_z, pygame.KMOD_CTRL)
    assert window.reads("velocity.2.angle") == "0"


def test_only_the_guesses_that_were_made_are_kept_and_shown(open_window):
    window = open_window("glancing")
    window.key(pygame.K_p)
    window.type("guess.1.speed", "0.5")
    window.key(pygame.K_p)
    window.key(pygame.K_p)
    assert window.reads("guess.1.speed") == "0.5"
    window.play(2)
    with mock.patch("app.stage.past.draw_phantoms") as phantoms:
        window.window.draw()
    assert phantoms.call_args.args[1] == [1]


def test_the_peaks_of_a_straight_bounce_are_labelled_in_order(open_window, tmp_path):
    (path := tmp_path / "drop.toml").write_text(
        "dimensions = 2\nbox = [4, 3]\ngravity = [0, -9.81]\nwall_restitution = 0.8\n[view]\nheights = true\n"
        "[[sphere]]\nmass = 1\nradius = 0.2\nposition = [0, 0.7]"
    )
    window = open_window(path)
    window.play(4.35)
    for bounce in range(1, 6):
        height = 2 * 0.64**bounce
        level = window.on_stage([0, height - 1.5])[1]
        assert f"{height:.4g} m" in window.texts(pygame.FRect(0, level - 1, 860, 2))
