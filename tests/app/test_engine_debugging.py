"""Edit, run, look: another engine's recordings at the command line and in the window."""

import io
import json
import re
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from app.cli.main import main
from app.drawing.theme import mix
from app.stage.sketch import color_of
from app.state.documents.document import RecordingOptions, open_document
from physics import Barrier, Peg, Ramp, load_scene
from physics.checking import Expectations
from physics.checking.statements import Statement
from tests.support import slips
from tests.support.own_engine import bouncing_on_a_screen, recorded

STATES = Path("states.csv")
SCREEN = Expectations(box_corners=[0, 0, 800, 600])


@pytest.fixture
def check(capsys, monkeypatch):
    def check(line, piped=b""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(piped)))
        status = main(["check", *line.split()])
        output = capsys.readouterr()
        return status, json.loads(output.out) if "--json" in line else output.out + output.err

    return check


def test_standard_input_is_read_as_a_file_is(check):
    recorded(1).save(STATES)
    assert check("- -e 0.6", STATES.read_bytes()) == check("states.csv -e 0.6")
    status, text = check("-", STATES.read_bytes() + b"9,0,oops,0,0,0,1,1\n")
    assert status == 2 and text.startswith("carom: standard input: row 802, column x")


def test_a_fault_is_reproduced_by_its_number(check):
    recorded(0).save(STATES)
    assert "Fault 2. t = 1.5005 s, 6 and 11: " in check("states.csv -e 0.6")[1]
    status, text = check("states.csv -e 0.6 --reproduce 2")
    exec(text, scope := {})
    assert status == 1 and [state["id"] for state in scope["case"]["before"]] == [6, 11]
    assert scope["case"] == check("states.csv -e 0.6 --json")[1]["faults"][1]["case"]
    assert scope["case"] == check("states.csv -e 0.6 --reproduce 2 --json")[1]


def test_two_runs_are_compared(check):
    recorded(0).save("old.csv")
    recorded(1).save("new.csv")
    recorded().save("mended.csv")
    status, text = check("old.csv -e 0.6 new.csv")
    assert status == 1 and "1 went, 0 came, 1 stayed" in text and "Went:\n  t = 0.5005 s, 0 and 3" in text
    status, data = check("old.csv mended.csv -e 0.6 --json")
    assert status == 0 and [fault["spheres"] for fault in data["changes"]["went"]] == [["0", "3"], ["6", "11"]]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("- -", "only one of the two"),
        ("-", "standard input: "),
        ("swapped-masses swapped-masses --reproduce 1", "takes one recording"),
        ("swapped-masses --reproduce 7", "--reproduce: there is no fault 7"),
        ("swapped-masses --obstacles none.toml", "--obstacles: none.toml: there is no such file"),
        ("swapped-masses --inertia disc", "needs the spins"),
    ],
)
def test_bad_options_are_named(check, line, message):
    status, text = check(line)
    assert status == 2 and message in text


@pytest.fixture
def watched(open_window, monkeypatch):
    """A window on a run with two faults, which notices a change at once."""

    def at_once(work):
        future = Future()
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)
        return future

    monkeypatch.setattr("app.window.reloading.in_background", at_once)
    for name in ("_LOOK_EVERY", "_STILL_FOR", "_STILL_IF_SHORTER"):
        monkeypatch.setattr(f"app.window.reloading.{name}", 0)
    recorded(0).save(STATES)
    window = open_window(STATES)
    window.lab.player.go_to(1.8)
    window.settle()
    return window


def notice(window):
    window.frames(3)
    window.settle()


def test_a_changed_file_is_reloaded_with_the_view_the_time_and_a_ghost(watched):
    lab, before = watched.lab, watched.lab.moment.spheres.positions
    lab.selection.choose(lab.source.id_of("6"))
    lab.view.labels = True
    watched.wheel(watched.on_stage([0, 1]), 2)
    place = watched.on_stage([1, 1])
    recorded(1, ids=[0, 3, 6, 1]).save(STATES)  # which also puts the spheres in another order
    notice(watched)
    assert len(lab.source.faults) == 1 and (lab.source.time, watched.on_stage([1, 1])) == (1.8, place)
    assert lab.view.labels and list(map(lab.name, lab.selection.spheres)) == ["6"]
    assert_allclose(lab.player.ghost.spheres.positions, before)
    assert list(map(lab.name, lab.player.ghost.ids[:3].tolist())) == ["0", "3", "6"]
    assert "2 went, 1 came, 0 stayed" in " ".join(watched.texts()) and "earlier run" in watched.texts()
    watched.click("ghost")
    assert lab.player.ghost is None


def test_a_half_written_file_loses_nothing(watched):
    lab, first = watched.lab, watched.lab.source
    recorded().save("whole.csv")
    whole = Path("whole.csv").read_text()
    half = whole.index("\n", len(whole) // 2) + 1
    for text in ("", whole[: half - 2], whole[: half - 12] + "\n"):  # within a radius, and within a row
        STATES.write_text(text)
        notice(watched)
        assert lab.source is first and (not text or "the open run stays" in watched.shell.toast.text)
    STATES.unlink()
    notice(watched)
    assert lab.source is first
    STATES.write_text(whole[:half])  # this cannot be told from a shorter run
    notice(watched)
    assert lab.source.end < 1.5
    STATES.write_text(whole)
    notice(watched)
    assert lab.source.time == 1.8 and lab.source.changes.old is first.checked.report
    assert len(lab.source.changes.went) == 2


def test_a_reload_waits_for_a_dialog_and_goes_on_playing(watched):
    watched.click("options")
    recorded().save(STATES)
    notice(watched)
    assert len(watched.lab.source.faults) == 2
    watched.shell.close_dialog()
    watched.lab.player.play(True)
    watched.frames(3)
    assert not len(watched.lab.source.faults) and watched.lab.player.playing and watched.lab.source.time > 1.8


def opened(open_window, known, text=None, **options):
    STATES.write_text(text or bouncing_on_a_screen())
    window = open_window()
    window.lab.open(open_document(STATES, RecordingOptions(known, **options)))
    window.settle()
    return window


def drawn_at(window, sphere):
    """The middle of the pixels that have about its hue, on the stage."""
    area = window.ui.painter.to_pixels(window.shell.stage.camera.viewport)
    pixels = window.pixels[area.top : area.bottom, area.left : area.right].astype(int)
    wanted = color_of(window.lab, sphere)
    distance = sum(abs((pixels >> shift & 255) - (wanted >> shift & 255)) for shift in (0, 8, 16))
    rows, columns = np.nonzero(distance < 30)
    return np.median(columns) + area.left, np.median(rows) + area.top


def test_y_down_is_drawn_the_right_way_up_and_keeps_its_numbers(open_window):
    window = opened(open_window, SCREEN)
    window.lab.view.velocity_arrows = False
    window.settle()
    top, ball, bottom = (window.on_stage([100, y]) for y in (0, 100, 600))
    assert top[1] < ball[1] < bottom[1] and drawn_at(window, 1) == pytest.approx(ball, abs=12)
    window.click(ball)
    assert window.lab.selection.spheres == [1] and window.lab.moment.gravity[1] > 0
    window.click("options", "options.y_down", "dialog.ok")
    assert window.on_stage([100, 0])[1] > window.on_stage([100, 600])[1]


@pytest.mark.parametrize(("x", "bar"), [("x", r"\d+"), ("x (px)", r"\d+ px")])
def test_pixels_are_never_called_metres(open_window, x, bar):
    window = opened(open_window, SCREEN, bouncing_on_a_screen(f"t,id,{x},y,vx,vy,mass,radius"))
    texts = window.texts()
    assert any(re.fullmatch(bar, text) for text in texts)
    for control in ("hit.0", "tab.spheres", "tab.graphs", "continue", "tab.spheres"):
        window.click(control)
        texts += window.texts()
    assert not [text for text in texts if re.search(r"(\d|\)|,) (m|m/s|kg|J|N·s|kg·m/s)$|^(kg|m/s)$", text)]
    window.lab.open(open_document("glancing"))
    assert any(text.endswith("m/s") for text in window.texts())


def test_continuing_keeps_the_engines_ids_also_in_a_file(open_window):
    recorded().save(STATES)
    window = open_window(STATES)
    window.click("continue")
    assert [window.lab.subject(sphere) for sphere in window.lab.world.ids.tolist()] == [
        "Sphere 0", "Sphere 3", "Sphere 6", "Sphere 11",
    ]  # fmt: skip
    window.click("save")
    window.type("files.name", str(path := Path("own.toml").absolute()))
    assert load_scene(path).spheres.names.tolist() == ["0", "3", "6", "11"]


def test_obstacles_are_drawn_kept_and_handed_on_with_the_spins(open_window):
    obstacles = Peg((600, 100), 30), Ramp((700, 300), 50, 90)
    window = opened(open_window, replace(SCREEN, obstacles=obstacles, friction=0.3))
    x, y = map(round, window.pixel(window.on_stage([600, 100])))
    theme = window.ui.painter.theme
    assert window.pixels[y, x] & 0xFFFFFF == mix(theme.wall, theme.floor, 0.4)
    window.click(window.on_stage([600, 100]), "options", "dialog.ok")
    checked = window.lab.source.checked
    assert checked.report.obstacles == obstacles and window.lab.selection.part is None

    recording = replace(checked.recording, spins=np.tile([0.0, 0, 5], (len(checked.recording.frame), 1)))
    spinning = replace(checked, recording=recording, report=replace(checked.report, recording=recording, inertia=0.5))
    window.lab.open(replace(window.lab.document, content=spinning))
    window.settle()
    window.click("options")
    assert window.reads("options.inertia.0") == "0.5"
    window.click("dialog.cancel", "continue")
    world = window.lab.world  # the box is centred, and y is up
    assert list(world.parts.values())[0] == Peg((200, 200), 30) and isinstance(arc := world.parts[2], Barrier)
    assert_allclose([arc.start, arc.end], [(250, -50), (300, 0)])
    assert_allclose([world.positions[0], world.gravity], [(-299.76, 199.99), (0, -960)], atol=0.01)
    assert (world.spins.tolist(), world.start.inertias.tolist(), world.settings["friction"]) == (
        [[0, 0, -5]],
        [0.5],
        0.3,
    )


def test_the_window_shows_the_diagnosis_before_the_causes(open_window):
    window = open_window("swapped-masses")
    checked = window.lab.source.checked
    report = replace(checked.report, statements=[Statement("The size is off.")])
    window.lab.open(replace(window.lab.document, content=replace(checked, report=report)))
    texts = window.texts()
    assert texts[texts.index("In the faulty hits") + 1] == "The size is off."
    assert "Likely causes" not in texts[: texts.index("In the faulty hits")]


def test_the_card_of_a_wrong_spin_sets_the_spins_side_by_side(open_window):
    slips.recorded("torque", 0, 0.3).save("rough.csv")
    window = opened(open_window, slips.audited("torque", 0, 0.3).known, Path("rough.csv").read_text())
    source = window.lab.source
    serial = next(each for each in source.faults.tolist() if source.finding(each).exact)
    window.click(f"hit.{serial}")
    assert any(text.startswith("Spin") for text in window.texts()) and window.texts().count("Exact") == 2
    assert (
        source.outcome(serial).spin2_after == source.finding(serial).recorded_spins[1] != source.hit(serial).spin2_after
    )
