"""Saving, closing, restarting and crashing never destroy what a person made."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pygame
import pytest
from numpy.testing import assert_array_equal

from app.cli.main import main
from app.dialogs.opening import offer_recovery
from physics import load_scene
from physics.support.claims import claim
from physics.support.folders import home

TYPED = """\
# Monday, class 9B
Title = 'Two carts'   # my title
note = "Watch the blue one."
dimensions = 2
restitution = 0.8  # measured
box = [6, 4]
gravity = [0, 0]

[view]
Trails = false  # a default, spelt out
frame = "Lab"

# the blue one
[[sphere]]
mass = 1          # kg
radius = 0.25
position = [-2, 0]
velocity = [1, 0]

# the heavy one
[[sphere]]
mass = 3
radius = 0.25
position = [-1, 0]   # at rest
"""
FILL = """
[[fill]]   # the gas
count = 60
mass = 0.01
radius = 0.05
speed = 1
"""
LESSON = '# mine\ntitle = "Monday"\n' + '[[step]]\nscene = "head-on"\n' * 3
ROOT = Path(__file__).parents[2]


@pytest.fixture
def typed(open_window):
    def typed(text=TYPED, name="mine.toml"):
        Path(name).write_bytes(text.encode())
        return open_window(name)

    return typed


def save(window):
    window.key(pygame.K_s, pygame.KMOD_CTRL)


def on_disk(name="mine.toml"):
    return Path(name).read_bytes().decode()


def after_a_crash(open_window, crashed):
    crashed.shell.recovery.keep(crashed.lab, at_once=True)
    crashed.shell.recovery.abandon()
    window = open_window("cradle")
    offer_recovery(window.shell)
    window.settle()
    window.click("dialog.restore")
    return window


def test_an_untouched_file_is_not_written(typed):
    window = typed(TYPED + FILL)
    os.utime("mine.toml", (1, 1))
    save(window)
    window.play(0.2)
    window.click("save", "dialog.ok")
    assert on_disk() == TYPED + FILL and os.stat("mine.toml").st_mtime == 1 and not window.shell.dialog


@pytest.mark.parametrize("saved_as", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_saving_changes_only_what_was_changed(typed, saved_as):
    window = typed(saved_as(TYPED + FILL))
    window.type("e", "0.5")
    window.type("velocity.1.y", "2")
    window.type("mass.1", "1.5")
    save(window)
    changed = TYPED.replace("0.8 ", "0.5 ").replace("[1, 0]", "[1, 2.0]").replace("mass = 1 ", "mass = 1.5 ")
    assert on_disk() == saved_as(changed + FILL) and not window.lab.unsaved


def test_adding_and_removing_spheres_keeps_the_note_and_the_others_comments(typed):
    window = typed()
    window.double_click(window.on_stage([2, 1]))
    save(window)
    assert on_disk().startswith(TYPED) and len(load_scene("mine.toml").spheres) == 3
    assert "Watch the blue one." in window.texts()
    window.click("sphere.1")
    window.key(pygame.K_DELETE)
    save(window)
    window.click("reset")
    window.type("mass.2", "4")
    save(window)
    assert "# the heavy one\n[[sphere]]\nmass = 4.0\n" in on_disk() and "# the blue one" not in on_disk()
    assert load_scene("mine.toml").spheres.masses.tolist() == [4, 1]


def test_a_fill_is_written_out_only_on_request(typed):
    window = typed(TYPED + FILL)
    window.play(0.3)
    window.click("save", "files.start.False", "dialog.ok", "dialog.cancel")
    assert on_disk() == TYPED + FILL
    window.click("save", "files.start.False", "dialog.ok", "dialog.write_out")
    assert "# [[fill]]   # the gas\n# count = 60" in on_disk() and "# the heavy one" in on_disk()
    assert_array_equal(load_scene("mine.toml").spheres.positions, window.lab.world.positions)


def test_a_fill_that_would_only_be_placed_afresh_can_be_kept(typed):
    window = typed(TYPED + FILL)
    window.type("box.x", "7")
    save(window)
    window.click("dialog.keep")
    assert on_disk() == (TYPED + FILL).replace("[6, 4]", "[7.0, 4]") and not window.lab.unsaved
    assert_array_equal(load_scene("mine.toml").spheres.positions, window.lab.world.positions)


def test_a_file_that_changed_meanwhile_is_replaced_only_on_request(typed):
    window = typed()
    window.type("e", "0.5")
    Path("mine.toml").write_text(TYPED + "# a later thought\n")
    save(window)
    window.click("dialog.cancel")
    assert "a later thought" in on_disk() and window.lab.unsaved
    save(window)
    window.click("dialog.replace")
    assert load_scene("mine.toml").restitution == 0.5


def test_a_lesson_is_never_replaced_by_a_scene(typed):
    window = typed(LESSON, "monday.toml")
    window.type("e", "0.5")
    window.click("export", "export.scene")
    assert window.ui.editor.text == "monday-1.toml"
    window.type("files.name", "monday.toml")
    assert not window.ui.find("dialog.replace") and "is a lesson" in " ".join(window.texts())
    window.click("dialog.ok")
    window.type("files.name", "step")
    assert on_disk("monday.toml") == LESSON and load_scene("step.toml").restitution == 0.5
    assert window.ui.find("skip_step") and not window.lab.unsaved


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [
        ("other.toml", TYPED, "run head-on --until 1 --collisions"),
        ("other.csv", LESSON, "run head-on --until 1 --trajectory"),
        ("states.csv", "t,id,x,vx\n0,1,0,0\n", "run head-on --until 1 --collisions"),
        ("essay.docx", "PK", "run head-on --until 1 --collisions"),
        ("scene.png", TYPED, "render head-on -o"),
    ],
)
def test_no_command_writes_one_kind_of_file_over_another(tmp_path, capsys, name, content, line):
    (path := tmp_path / name).write_text(content)
    assert main([*line.split(), str(path)]) == 2 and path.read_text() == content
    assert "choose another name" in capsys.readouterr().err


@pytest.mark.parametrize("option", ["--collisions", "--trajectory"])
def test_a_command_may_replace_its_own_output(tmp_path, option):
    assert [main(["run", "head-on", "--until", "2", option, str(tmp_path / "out.dat")]) for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("option", ["--collisions", "--trajectory"])
@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", ",mark\n"),
        lambda text: text.replace("\n", ",mark\n").replace(",", ";"),
        lambda text: text.rstrip() + ",a note\n",
        lambda text: text + "mean" + "," * text.partition("\n")[0].count(",") + "\n",
        lambda text: "name,mark\nAnn,5\n",
    ],
)
def test_a_table_that_was_added_to_is_not_replaced(capsys, option, change):
    line, path = ["run", "head-on", "--until", "2", option, "out.csv"], Path("out.csv")
    assert main(line) == 0
    path.write_text(changed := change(path.read_text()))
    assert main(line) == 2 and path.read_text() == changed and "would be lost" in capsys.readouterr().err


def test_a_note_below_a_long_table_is_seen():
    line, path = ["run", "gas", "--until", "2", "--trajectory", "out.csv"], Path("out.csv")
    assert main(line) == main(line) == 0 and path.stat().st_size > 3e6
    path.write_text(path.read_text() + "checked by Ann\n")
    assert main(line) == 2


@pytest.mark.parametrize("option", ["--collisions", "--trajectory"])
def test_an_untouched_table_gives_way_to_that_of_another_scene(option):
    for scene in ("glancing-3d", "truck-and-car", "bouncing-ball", "spring", "glancing-3d"):
        assert main(["run", scene, "--until", "2", option, "out.csv"]) == 0


@pytest.mark.parametrize(("scene", "table"), [("head-on", "trials"), ("simulated-pucks", "measured")])
def test_the_window_replaces_a_table_only_until_it_is_added_to(open_window, monkeypatch, scene, table):
    monkeypatch.setenv("TEST_REGION", "de_DE")
    window = open_window(scene)
    window.play(1.5)
    window.click("export", f"export.{table}", "dialog.ok")
    window.click("export", f"export.{table}", "dialog.ok", "dialog.replace")
    assert window.shell.dialog is None
    (path,) = Path().glob("*.csv")
    path.write_bytes(marked := path.read_bytes().replace(b"\n", b";mark\n"))
    window.click("export", f"export.{table}", "dialog.ok", "dialog.replace")
    assert path.read_bytes() == marked and "“mark”" in " ".join(window.texts())


def test_closing_asks_about_the_trials_and_every_changed_step(open_window):
    window = open_window("momentum")
    window.type("e", "0.25")
    window.play(2)
    window.click("skip_step", "tab.spheres")
    window.type("mass.1", "9")
    window.click("skip_step")
    window.send(pygame.QUIT)
    assert "steps 1, 2" in (asked := " ".join(window.texts())) and "trials, with 1 row" in asked
    window.click("dialog.save", "dialog.ok", "dialog.ok")
    assert not window.shell.closing
    window.click("dialog.ok")
    assert window.shell.closing and len(on_disk("momentum-2-trials.csv").splitlines()) == 2
    assert (load_scene("momentum-1.toml").restitution, load_scene("momentum-2.toml").spheres.masses[0]) == (0.25, 9)


def test_a_crash_keeps_the_trials_and_every_changed_step(open_window):
    crashed = open_window("momentum")
    crashed.type("e", "0.25")
    crashed.play(2)
    crashed.click("skip_step")
    window = after_a_crash(open_window, crashed)
    assert window.lab.experiments.trials == crashed.lab.experiments.trials != []
    assert window.lab.document.step == 1
    window.key(pygame.K_PAGEUP)
    assert window.lab.world.restitution == 0.25 and window.lab.unsaved


def test_restored_work_still_saves_into_its_typed_file(typed, open_window):
    crashed = typed()
    crashed.click("sphere.1")
    crashed.key(pygame.K_DELETE)
    save(crashed)
    crashed.type("mass.2", "5")
    save(after_a_crash(open_window, crashed))
    assert "# the heavy one\n[[sphere]]\nmass = 5.0\n" in on_disk()


def test_a_second_window_leaves_the_first_ones_copy_alone(open_window):
    first = open_window()
    first.type("mass.2", "7")
    assert first.shell.recovery.wait()
    second = open_window()
    offer_recovery(second.shell)
    assert second.shell.dialog is None


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_a_draft_left_by_a_kill_is_cleared_but_a_live_one_is_not(open_window, tmp_path):
    command = [sys.executable, "-m", "app", "run", "gas", "--until", "1e6", "--collisions", tmp_path / "hits.csv"]
    with subprocess.Popen(command, cwd=ROOT) as process:
        while process.poll() is None and not list(tmp_path.glob(".carom-*")):
            time.sleep(0.02)
        process.send_signal(signal.SIGKILL)
    home().mkdir()
    (home() / ".carom-0.part").touch()
    with claim(live := tmp_path / ".carom-live.part"):
        for draft in tmp_path.rglob(".carom-*"):
            os.utime(draft, (1, 1))
        window = open_window()
        offer_recovery(window.shell)
        window.click("save", "dialog.ok")
        assert list(tmp_path.rglob(".carom-*")) == [live]


def test_a_problem_typed_while_paused_is_what_restart_returns_to(open_window):
    window = open_window("head-on")
    window.play(1.5)
    for name, value in (("position.1.x", "-2"), ("velocity.1.x", "3"), ("position.2.x", "1"), ("velocity.2.x", "-1")):
        window.type(name, value)
    window.play(1)
    window.type("e", "0.5")
    window.key(pygame.K_r)

    def problem():
        return [window.reads(name) for name in ("position.1.x", "velocity.1.x", "position.2.x", "velocity.2.x", "e")]

    assert problem() == ["−2", "3", "1", "−1", "0.5"] and window.lab.source.time == 0
    assert [trial.hit.v1 for trial in window.lab.experiments.trials] == [(1,), (3,)]
    window.click("undo")
    assert window.lab.source.time == pytest.approx(2.5)
    window.lab.player.go_to(0.5)  # to before it was typed
    window.settle()
    window.key(pygame.K_r)
    assert problem()[:4] == ["−2", "3", "1", "−1"]
    window.click("reset")
    assert problem() == ["−1.5", "1", "0", "0", "1"]
    window.click("undo")
    assert problem()[:4] == ["−2", "3", "1", "−1"]


@pytest.mark.parametrize("way", ["12", "132", "312"])
def test_switching_dimensions_and_back_loses_nothing(open_window, way):
    window = open_window("billiards")
    window.click(*(f"dimensions.{each}" for each in way))
    rack = load_scene("billiards")
    assert_array_equal(window.lab.world.positions, rack.spheres.positions)
    assert window.lab.world.box == rack.box and not window.lab.unsaved


def test_an_edit_made_in_other_dimensions_is_kept(open_window):
    window = open_window()
    window.click("dimensions.1")
    window.type("mass.2", "4")
    window.click("dimensions.2")
    assert (window.lab.world.masses[1], window.lab.world.positions[1, 1], window.lab.unsaved) == (4, 0.25, True)
    window.click("dimensions.1")
    window.type("position.2.x", "1")
    window.click("dimensions.2")
    assert window.lab.world.positions[1].tolist() == [1, 0]


def test_an_edit_before_the_typed_problem_does_not_drop_it(open_window):
    window = open_window("head-on")
    window.play(1)
    window.type("velocity.1.x", "3")
    window.click("step_back")
    window.type("e", "0.5")
    window.key(pygame.K_r)
    assert [window.reads(name) for name in ("position.1.x", "velocity.1.x", "e")] == ["−0.5", "3", "0.5"]


def test_a_flattened_rack_comes_back_after_a_reset_is_undone(open_window):
    window = open_window("billiards")
    window.click("dimensions.1", "reset", "undo", "dimensions.2")
    assert_array_equal(window.lab.world.positions, load_scene("billiards").spheres.positions)


def test_looking_at_another_tab_is_no_change_to_a_file(typed):
    window = typed()
    window.click("tab.graphs", "save")
    assert on_disk() == TYPED
