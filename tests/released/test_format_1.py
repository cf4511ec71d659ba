"""Files that release 0.1 wrote open whole. They must never be written again by a later one."""

import shutil
from pathlib import Path

import pytest

from app.cli.main import main
from app.dialogs.opening import offer_recovery
from app.state.documents.document import open_document
from app.state.storage.preferences import Preferences
from physics import load_scene
from physics.support.folders import home
from tests.support.driver import Driver

FILES = Path(__file__).parent / "format-1"


def test_scenes():
    scene = load_scene(FILES / "scene.toml")
    assert (scene.restitution, scene.box, scene.gravity) == (0.7, (4.8, 3, 3), (0, -9.81, 0))
    assert scene.spheres.masses.tolist() == [1, 2.5] and scene.spheres.positions[1].tolist() == [0, 0.2, -0.15]
    assert open_document(FILES / "scene.toml").scene.view == {"labels": True, "trails": True, "tab": "view", "frame": 2}
    assert load_scene(FILES / "sticking.toml").stick


def test_a_lesson():
    steps = open_document(FILES / "lesson.toml").content.steps
    assert [step.scene.restitution for step in steps] == [1, 0.5, 0, 0.5] and "1.125 J" in steps[1].question


@pytest.mark.parametrize("name", ["trajectory.csv", "head-on-trajectory.csv"])
def test_trajectories(name):
    assert main(["check", str(FILES / name), "-e", "1"]) == 0


def test_settings_and_a_recovery_copy():
    shutil.copytree(FILES, home())
    assert (Preferences.load().language, Preferences.load().theme) == ("ru", "dark")
    window = Driver()
    offer_recovery(window.shell)
    window.settle()
    window.click("dialog.restore")
    assert window.lab.world.masses.tolist() == [1, 7] and window.lab.unsaved
    window.close()


@pytest.mark.parametrize(("head", "masses"), [("", [10, 1]), ("format = 1", [10, 1]), ("format = 2", [3000, 1200])])
def test_a_lesson_keeps_the_numbers_of_the_scenes_that_it_was_written_for(tmp_path, head, masses):
    (path := tmp_path / "lesson.toml").write_text(head + '\n[[step]]\nscene = "truck-and-car"')
    assert open_document(path).scene.spheres.masses.tolist() == masses
