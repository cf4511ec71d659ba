"""Files that Carom wrote in format 2 open whole. They must never be written again by a later release.

Most come from two carts: 0.5 kg at 2 m/s meets 1.5 kg at rest at t = 0.5 s, with e = 0.5.
"""

import shutil
from pathlib import Path

import numpy as np
import pytest

from app.cli.main import main
from app.dialogs.opening import offer_recovery
from app.exports.table_style import TableStyle
from app.exports.tables import export_measured, export_trials
from app.state.documents.document import open_document
from app.state.storage.preferences import Preferences
from app.state.storage.recovery import Work
from physics import Barrier, Burst, Peg, Piston, String, load_scene
from physics.checking.reading import read_recording
from physics.support import home
from tests.support.driver import Driver

FILES = Path(__file__).parent / "format-2"
(RECOVERY_COPY,) = FILES.glob("unsaved-*.json")


def assert_the_carts(scene, masses):
    spheres = scene.spheres
    assert spheres.masses.tolist() == masses and spheres.names.tolist() == ["red", "blue"]
    assert spheres.positions.tolist() == [[-1], [0.2]] and spheres.radii.tolist() == [0.1, 0.1]
    assert spheres.velocities[:, 0] == pytest.approx([2, 0])
    assert (scene.restitution, scene.box, scene.parts) == (0.5, None, (Burst((1, 2), 3, 4),))


def test_a_scene_with_every_kind_of_part():
    scene = open_document(FILES / "every-part.toml").scene
    assert (scene.title, scene.note, scene.view) == ("Every part", "Look at the bob.", {"trails": True, "frame": 3})
    assert (scene.restitution, scene.wall_restitution, scene.box, scene.gravity) == (0.8, 0.9, (8, 6), (0, -9.81))
    assert scene.parts == (
        String(3, (0, 2.5), 1.75), Burst((4, 5), 6, 0.5), Burst((1, 2), 2, None), Peg((-1, -2), 0.15),
        Barrier((-3.5, -1), (-2, -2)), Piston(3.5, -0.25, 3),
    )  # fmt: skip
    spheres = scene.spheres
    assert spheres.positions.tolist() == [[-3, 0], [-2.5, 0], [0, 1], [1, -1], [2, -1]]
    assert spheres.velocities.tolist() == [[1, 0], [1, 0], [0, 0], [0, 0.5], [0, 0]]
    assert spheres.masses.tolist() == [1, 3, 0.5, 2, 4] and spheres.radii.tolist() == [0.25, 0.25, 0.1, 0.2, 0.3]
    assert spheres.names.tolist() == ["", "", "bob", 'тележка "А"', ""] and spheres.colors[0] == 0x112233
    assert spheres.looks.tolist() == ["ball", "ball", "ball", "cart", "puck"]
    np.testing.assert_equal(spheres.restitutions, [np.nan, np.nan, 0.25, np.nan, 1])
    assert [rows.tolist() for rows in spheres.bodies] == [[0, 1]]


def test_a_typed_scene_that_was_saved_again():
    scene = load_scene(FILES / "typed.toml")
    assert scene.title == "Two carts"
    assert_the_carts(scene, [0.5, 1.5])


def test_a_lesson():
    lesson = open_document(FILES / "lesson.toml").content
    first, second = lesson.steps
    assert (lesson.title, first.question, first.answer) == ("Monday", "Which is faster afterwards?", "The blue one.")
    assert_the_carts(first.scene, [0.5, 1.5])
    assert (second.question, second.answer, second.scene.view) == ('Кто "первый"?', "", {"predict": True})
    assert second.scene.spheres.masses.tolist() == [2, 1] and second.scene.box == (5,)


def test_settings():
    shutil.copytree(FILES, home())
    saved = Preferences.load()
    assert (saved.language, saved.theme, saved.text_size, saved.sound, saved.panel) == ("ru", "dark", 1.3, True, False)
    assert [Path(each).name for each in (saved.folder, *saved.recent)] == ["Documents", "lesson.toml", "typed.toml"]


def test_a_recovery_copy_brings_back_the_scene_the_trials_the_draft_and_the_measurement():
    shutil.copytree(FILES, home())
    window = Driver()
    offer_recovery(window.shell)
    window.settle()
    window.click("dialog.restore")
    lab = window.lab
    window.close()
    assert lab.unsaved and lab.world.masses.tolist() == [0.75, 1.5] and lab.world.parts == {1: Burst((1, 2), 3, 4)}
    (trial,) = lab.experiments.trials
    assert (trial.scene, trial.names, trial.hit.e) == ("Two carts", ("red", "blue"), 0.5)
    assert (trial.hit.m1, trial.hit.m2, trial.hit.v1_after, trial.hit.v2_after) == (0.5, 1.5, (-0.25,), (0.75,))
    (step,) = lab.draft.lesson.steps
    assert (step.question, step.answer) == ("What if they were equal?", "They share it.")
    assert_the_carts(step.scene, [0.5, 1.5])
    ((path, hit),) = lab.experiments.measured_hits  # 0.5 m/s and rest became 0.125 and 0.375 m/s
    assert (path.name, hit.fit.masses) == ("film.csv", (0.25, 0.25))
    assert (hit.time, hit.restitution) == pytest.approx((1, 0.5))


@pytest.mark.parametrize(("name", "frames"), [("trajectory.csv", 11), ("typed-trajectory.csv", 61)])
def test_trajectories_for_a_program_and_for_a_german_spreadsheet(name, frames):
    recording = read_recording(FILES / name)
    assert recording.times == pytest.approx(np.linspace(0, 1, frames))
    assert recording.masses[-2:].tolist() == [0.5, 1.5] and recording.radii[-2:].tolist() == [0.1, 0.1]
    assert recording.positions[[0, 1, -2, -1], 0] == pytest.approx([-1, 0.2, -0.125, 0.575])
    assert recording.velocities[[0, 1, -2, -1], 0] == pytest.approx([2, 0, -0.25, 0.75])
    assert main(["check", str(FILES / name), "-e", "0.5"]) == 0


def test_its_tables_are_known_as_caroms_own_and_can_be_exported_over(tmp_path):
    """A table is read before it is replaced, and is refused if a person seems to have added to it."""
    tables = [Path(shutil.copy(FILES / f"typed-{kind}.csv", tmp_path)) for kind in ("collisions", "trials", "hits")]
    work = Work.read(RECOVERY_COPY)
    assert main(["run", str(FILES / "typed.toml"), "--until", "1", "--collisions", str(tables[0])]) == 0
    export_trials(work.trials, tables[1], TableStyle())
    export_measured([(path, each.hits[0]) for path, each in work.measured.items()], tables[2], TableStyle())
    assert [path.read_text("utf-8").split(",")[0] for path in tables] == ["t", "trial", "file"]
