import shutil
from dataclasses import replace
from pathlib import Path

import pygame
import pytest

from app.dialogs.opening import offer_recovery
from app.state.documents.document import open_document
from app.state.documents.lessons import Lesson, LessonStep, lesson_text, parse_lesson, save_lesson
from app.state.storage.recovery import Work
from physics import load_scene
from physics.scenes.scene_file import built_in, scene_text
from physics.scenes.toml_table import parse_toml
from physics.support.folders import home

AWKWARD = 'Кто "первый"? [[step]] # \\ <b>'


def add_step(window, question, answer=""):
    window.key(pygame.K_l)
    window.send(pygame.TEXTINPUT, text=question)
    window.key(pygame.K_TAB)
    window.send(pygame.TEXTINPUT, text=answer)
    window.click("dialog.done")


def steps_of(path):
    return [(s.question, s.answer, s.scene.spheres.masses[0]) for s in open_document(path).content.steps]


def test_a_lesson_is_made_from_several_scenes_and_can_be_mailed(open_window, tmp_path):
    window = open_window("head-on")
    window.type("mass.1", "2")
    add_step(window, AWKWARD, "a")
    window.type("mass.1", "3")
    add_step(window, "second")
    window.click("gallery", "gallery.truck-and-car")  # with no question, since the lesson holds the changes
    add_step(window, "third", "c")
    window.key(pygame.K_l, pygame.KMOD_SHIFT)
    window.click("lesson.up", "lesson.copy", "lesson.predict", "lesson.step.4", "lesson.remove", "lesson.remove")
    window.click("lesson.undo")
    window.type("lesson.title", "Monday")
    window.click("dialog.save", "dialog.ok")
    (tmp_path / "inbox").mkdir()
    mailed = shutil.move("Monday.toml", tmp_path / "inbox")
    assert steps_of(mailed) == [(AWKWARD, "a", 2), ("third", "c", 3000), ("third", "c", 3000)]
    assert [bool(step.scene.view.get("predict")) for step in open_document(mailed).content.steps] == [
        False,
        False,
        True,
    ]


@pytest.mark.parametrize("name", built_in("lessons"))
def test_every_lesson_is_saved_whole(name):
    lesson = open_document(name).content
    save_lesson(lesson, path := Path("copy.toml"))
    again = open_document(path).content
    assert lesson_text(again) == path.read_text("utf-8")
    for old, new in zip(lesson.steps, again.steps, strict=True):
        assert (old.question, old.answer, old.until) == (new.question, new.answer, new.until)
        assert scene_text(old.scene).partition("dimensions")[2] == scene_text(new.scene).partition("dimensions")[2]


def test_saving_a_typed_lesson_asks_first_and_keeps_its_comments_and_every_steps_changes(open_window):
    text = '# for 9B\ntitle = "#1"\n[[step]]\nscene = "head-on" # easy\ncaption = "one"\n'
    text += '# harder\n[[step]]\nanswer = "two"'
    (path := Path("typed.toml")).write_text(text)
    window = open_window(path)
    window.type("mass.1", "5")
    window.click("skip_step")
    window.type("mass.1", "7")
    window.click("save", "dialog.ok")
    assert path.read_text() == text
    window.click("dialog.replace")
    assert steps_of(path) == [("one", "", 5), ("", "two", 7)] and not window.lab.unsaved
    lesson = open_document(path).content
    assert [lesson.comments, *(step.comments for step in lesson.steps)] == [("# for 9B",), ("# easy",), ("# harder",)]
    window.type("mass.1", "8")
    window.click("save")
    assert steps_of(path)[1][2] == 8 and not window.shell.dialog


def test_a_built_in_lesson_is_edited_as_a_copy_in_the_present_language(open_window):
    window = open_window("impulse", language="ru")
    window.click("language", "language.ru", "add", "edit_lesson", "lesson.remove", "dialog.done")
    assert len(window.lab.document.content.steps) == 2 and window.lab.caption.startswith("Импульс силы")
    window.send(pygame.QUIT)
    window.click("dialog.save", "dialog.ok")
    assert window.shell.closing and len(open_document("impulse").content.steps) == 3
    assert open_document(next(Path().glob("*.toml"))).scene.spheres.names[0] == "грузовик"


def test_a_draft_survives_a_crash(open_window):
    window = open_window()
    add_step(window, AWKWARD)
    window.shell.recovery.keep(window.lab, at_once=True)
    window.shell.recovery.abandon()
    later = open_window()
    offer_recovery(later.shell)
    later.settle()
    later.click("dialog.restore")
    assert later.lab.draft.unsaved and later.lab.draft.lesson.steps[0].question == AWKWARD


def test_the_gallery_shows_recent_files_that_still_exist(open_window):
    window = open_window()
    for name in ("first", "second"):
        window.key(pygame.K_s, pygame.KMOD_CTRL | pygame.KMOD_SHIFT)
        window.type("files.name", name)
    Path("second.toml").unlink()
    window.click("gallery")
    assert {"Yours", "first"} <= set(window.texts()) and not window.ui.find("gallery.recent.0")
    window.click("gallery.recent.1")
    assert window.lab.document.path.name == "first.toml"


def test_changes_on_the_stage_and_in_the_editor_are_both_saved(open_window):
    save_lesson(open_document("impulse").content, path := Path("own.toml"))
    window = open_window(path)
    window.click("add", "edit_lesson", "dialog.done")
    window.type("mass.1", "7")
    window.click("add", "edit_lesson", "lesson.answer")
    window.key(pygame.K_a, pygame.KMOD_CTRL)
    window.send(pygame.TEXTINPUT, text="new")
    window.click("dialog.done")
    window.type("mass.2", "9")
    window.shell.recovery.keep(window.lab, at_once=True)
    window.shell.recovery.wait()
    Work.read(next(home().glob("unsaved-*"))).restore(later := open_window().lab)
    assert (len(later.document.content.steps), later.world.masses.tolist()) == (3, [7, 9])
    window.send(pygame.QUIT)
    window.click("dialog.save")
    step = open_document(path).content.steps[0]
    assert window.shell.closing and (step.answer, step.scene.spheres.masses.tolist()) == ("new", [7, 9])


@pytest.mark.parametrize("view", [{"speed": 0.5, "grid": True, "table": True, "trails": True}, {}])
def test_a_lesson_reads_back_as_the_text_that_was_written(view):
    """Otherwise Save would take Carom's own file for a typed one, and ask before replacing it."""
    steps = [LessonStep("", replace(load_scene(name), view=view)) for name in ("shell", "ballistic-pendulum", "piston")]
    text = lesson_text(Lesson("Monday", "", steps))
    assert lesson_text(parse_lesson(parse_toml(text), text, Path(), 1000)) == text
