import csv
import random
from pathlib import Path

import av
import pygame
import pytest
from PIL import Image

from app.dialogs.opening import offer_recovery
from app.state.documents.document import open_document
from app.state.storage.preferences import Preferences
from physics import InputError, load_scene
from physics.checking.reading import read_recording
from physics.scenes.scene_file import built_in
from physics.support.folders import home
from tests.support.mangling import mangled


def test_saving_and_opening(open_window):
    window = open_window()
    window.type("mass.1", "2.5")
    window.key(pygame.K_s, pygame.KMOD_CTRL)
    window.type("files.name", "мой опыт")
    assert load_scene("мой опыт.toml").spheres.masses.tolist() == [2.5, 1] and not window.lab.unsaved
    window.click("gallery", "gallery.cradle", "open", "files.entry.мой опыт.toml", "dialog.ok")
    assert window.lab.world.masses.tolist() == [2.5, 1] and window.lab.document.title == "мой опыт"


def test_a_run_is_saved_from_its_start_or_from_this_moment(open_window):
    window = open_window("head-on")
    window.play(0.5)
    window.click("save")
    window.type("files.name", "start")
    window.click("save", "files.start.False")
    window.type("files.name", "moment")
    assert [load_scene(f"{n}.toml").spheres.positions[0, 0] for n in ("start", "moment")] == pytest.approx([-1.5, -1])


def test_undo_does_not_undo_which_file_is_open_or_what_it_holds(open_window):
    window = open_window()
    for name, e in (("a", "0.1"), ("b", "0.2")):
        window.type("e", e)
        window.key(pygame.K_s, pygame.KMOD_CTRL | pygame.KMOD_SHIFT)
        window.type("files.name", name)
    window.click("undo")
    assert window.lab.unsaved
    window.click("undo", "save")
    assert [load_scene(f"{name}.toml").restitution for name in "ab"] == [0.1, 1]


def test_a_save_that_would_leave_edits_out_does_not_count_as_saved(open_window):
    window = open_window("head-on")
    window.click("play")
    window.frames(6)
    window.type("velocity.2.x", "3")
    window.click("save", "dialog.ok")
    assert load_scene("head-on.toml").spheres.velocities[1, 0] == 3 and not window.lab.unsaved
    window.click("save", "files.start.True", "dialog.ok")
    assert load_scene("head-on.toml").spheres.velocities[1, 0] == 0 and window.lab.unsaved


def test_overwriting_asks_first(open_window):
    window = open_window()
    Path("glancing.toml").write_text("precious")
    window.click("save", "dialog.ok", "dialog.cancel")
    assert Path("glancing.toml").read_text() == "precious"
    window.click("dialog.ok", "dialog.replace")
    assert len(load_scene("glancing.toml").spheres) == 2


def test_unsaved_work_is_never_dropped_silently(open_window):
    window = open_window()
    window.type("e", "0.3")
    window.drop("cradle")
    window.click("dialog.cancel")
    window.send(pygame.QUIT)
    assert not window.shell.closing and window.lab.world.restitution == 0.3
    window.click("dialog.save", "dialog.ok")
    assert window.shell.closing and load_scene("glancing.toml").restitution == 0.3


def test_a_bad_file_gets_a_message_and_the_scene_stays(open_window):
    window = open_window()
    Path("bad.toml").write_text("dimensions = 1\n[[sphere]]\nmass = 0\nradius = 1\nposition = [0]")
    window.drop("bad.toml")
    assert window.ui.find("dialog.ok") and len(window.lab.world) == 2


def test_a_dropped_recording_without_sizes_asks_for_them(open_window):
    window = open_window()
    Path("bare.csv").write_text("t,id,x,vx\n0,a,0,1\n1,a,1,1\n")
    window.drop("bare.csv")
    window.type("sizes.radius", "0.3")
    window.click("dialog.ok")
    assert window.lab.moment.spheres.radii.tolist() == [0.3] and not window.shell.dialog


def test_after_a_crash_the_unsaved_scene_is_offered(open_window):
    crashed = open_window()
    crashed.type("mass.2", "7")
    crashed.shell.recovery.abandon()
    window = open_window("cradle")
    offer_recovery(window.shell)
    window.settle()
    window.click("dialog.restore")
    assert window.lab.world.masses.tolist() == [1, 7] and window.lab.unsaved
    assert len(list(home().glob("unsaved-*"))) == 1


@pytest.mark.parametrize("damage", [b"", b"[1]", b"\xff\xfe", b'{"theme": 3, "text_size": 99.0, "language": "xx"}'])
def test_settings_are_remembered_and_damage_is_shrugged_off(open_window, damage):
    open_window().click("theme", "language", "language.ru")
    assert (Preferences.load().theme, Preferences.load().language) == ("dark", "ru")
    (home() / "settings.json").write_bytes(damage)
    assert Preferences.load() == Preferences()


def test_tables_cover_the_run_with_its_edits_and_suit_a_russian_spreadsheet(open_window, monkeypatch):
    monkeypatch.setenv("TEST_REGION", "ru_RU.UTF-8")
    window = open_window("head-on", language="ru")
    window.play(0.5)
    window.type("e", "0,5")
    window.play(1)
    for kind in ("collisions", "trajectory", "trials"):
        window.click("export", f"export.{kind}", "dialog.ok")
    assert Path("head-on-collisions.csv").read_bytes().startswith(b"\xef\xbb\xbft;kind;")
    for kind in ("collisions", "trials"):
        with open(f"head-on-{kind}.csv", encoding="utf-8-sig") as file:
            (row,) = csv.DictReader(file, delimiter=";")
        assert (row["e"], row["v1_after_x"], row["v2_after_x"]) == ("0,5", "0,25", "0,75")
    recording = read_recording("head-on-trajectory.csv")
    assert len(recording.times) == 91 and recording.velocities[-2:, 0].tolist() == [0.25, 0.75]


def test_a_title_stays_text_in_a_spreadsheet(open_window):
    Path("x.toml").write_text(built_in("scenes")["head-on"].read_text("utf-8").replace("Head-on hit", "=1+1"), "utf-8")
    window = open_window("x.toml")
    window.play(1.5)
    window.click("export", "export.trials", "dialog.ok")
    assert Path("x-trials.csv").read_text().splitlines()[1].startswith("1,'=1+1,")


def test_pictures_and_clips(open_window):
    window = open_window()
    window.play(0.4)
    for kind in ("png", "gif", "mp4"):
        window.click("export", f"export.{kind}", "dialog.ok")
    with Image.open("glancing.png") as picture, Image.open("glancing.gif") as clip, av.open("glancing.mp4") as video:
        assert picture.size == (1920, 1080) and (clip.n_frames, clip.info["duration"]) == (11, 40)
        first = clip.convert("RGB")
        clip.seek(10)
        assert clip.convert("RGB") != first and len(list(video.decode(video=0))) == 21
    assert window.lab.source.time == pytest.approx(0.4)


def test_a_cancelled_export_leaves_nothing(open_window, tmp_path):
    window = open_window("gas")
    window.click("export", "export.trajectory")
    window.type("files.until", "10000")
    place = window.place("dialog.ok")
    window.press(place)
    window.release(place)
    window.click("dialog.cancel")
    assert [path for path in tmp_path.iterdir() if path.is_file()] == []


def test_mangled_lessons_open_or_get_a_message(tmp_path):
    generator, text, opened = random.Random(3), built_in("lessons")["energy"].read_text("utf-8"), 0
    for _ in range(600):
        (tmp_path / "lesson.toml").write_bytes(mangled(text, generator).encode())
        try:
            opened += bool(open_document(tmp_path / "lesson.toml").content.steps)
        except InputError as error:
            assert "lesson.toml" in str(error)
    assert 50 < opened < 550
