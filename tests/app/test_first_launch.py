"""The first launch, while another process still compiles the kernels for heaps, glue and obstacles."""

from concurrent.futures import Future
from threading import Timer
from unittest import mock

import pygame
import pytest

from app.dialogs.opening import offer_recovery
from app.panels.graphs_tab import graph_choices
from physics import History, Peg, Spheres, edits, load_scene
from physics.engine.simulation import Simulation
from physics.warming import expect_ties

COMPILING = "Compiling. This happens only once."


@pytest.fixture
def compiler():
    """It is at work until `finish`."""
    expect_ties(compiled := Future())
    yield compiled
    compiled.cancel()


def finish(compiler, window):
    compiler.set_result(None)
    window.settle()


def tap(window, *names):
    """Unlike the driver's click, this does not wait for a dialog to end."""
    for name in names:
        window.window.draw()
        window.press(at := window.place(name))
        window.release(at)


def cancel(window):
    tap(window, "dialog.cancel")


def escape(window):
    window.key(pygame.K_ESCAPE)


def close(window):
    window.send(pygame.QUIT)


def play_into_the_hit(window):
    window.window.budget = 0.001
    window.lab.player.play(True)
    window.frames(120)
    assert window.lab.world.sphere_hits == 0


def press_the_slider(window):
    """With no move before it, since a frame in which no time passes takes the run back to before the hit."""
    window.send(pygame.MOUSEBUTTONDOWN, pos=window.place("e.slider"), button=1)


def test_a_peg_is_added_when_the_compiler_has_finished(open_window, compiler):
    window = open_window()
    window.lab.player.play(True)
    tap(window, "add", "add.peg")
    window.frames(2)
    assert COMPILING in window.texts() and not window.lab.world.parts and window.lab.source.time == 0
    finish(compiler, window)
    assert [type(part) for part in window.lab.world.parts.values()] == [Peg]
    assert window.lab.selection.part == 1 and window.lab.player.playing


@pytest.mark.parametrize("give_up", [escape, cancel, close])
def test_a_cancelled_wait_changes_nothing(open_window, compiler, give_up):
    window = open_window()
    before, undoable = window.lab.world.snapshot(), len(window.lab.undo.past)
    tap(window, "add", "add.peg")
    give_up(window)
    finish(compiler, window)
    after = window.lab.world.snapshot()
    assert after.notes is before.notes and after.frozen.bodies.tobytes() == before.frozen.bodies.tobytes()
    assert len(window.lab.undo.past) == undoable and "still being compiled" in window.shell.toast.text
    assert window.shell.closing == (give_up is close)


@pytest.mark.parametrize("cancels, stem", [(True, "glancing"), (False, "pendulum")])
def test_a_scene_with_a_string_waits(open_window, compiler, cancels, stem):
    window = open_window()
    window.send(pygame.DROPFILE, file="pendulum")
    while "Opening…" in window.texts():
        window.frames()
    assert COMPILING in window.texts()
    if cancels:
        cancel(window)
    finish(compiler, window)
    assert window.lab.document.whole_stem == stem and window.shell.dialog is None


@pytest.mark.parametrize("export, title", [("page", "Save a page for students"), ("worksheets", "What varies")])
def test_an_export_that_runs_ahead_waits(open_window, compiler, export, title):
    window = open_window()
    tap(window, "export", f"export.{export}")
    assert COMPILING in window.texts()
    finish(compiler, window)
    assert title in window.texts()


def test_a_run_waits_at_the_hit_that_needs_them(open_window, compiler):
    window = open_window("three-spheres")
    play_into_the_hit(window)
    assert COMPILING in window.texts() and window.shell.dialog is None
    press_the_slider(window)  # an edit waits for the hit to be finished
    assert window.shell.dialog and window.lab.world.restitution == 1
    finish(compiler, window)
    assert window.lab.world.sphere_hits == 2 and window.lab.world.restitution == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("stick", [False, True])
def test_no_view_waits_for_them(open_window, compiler, stick):
    window = open_window()
    view = window.lab.view
    window.lab.edit(edits.SetRestitution(0.0), edits.SetStick(stick))
    view.preview, view.tab, view.sweep = True, "graphs", "offset"
    for view.graph in graph_choices(window.lab):
        window.window.draw()
    view.graph = "sweep"
    assert (COMPILING in window.texts()) == stick
    compiler.set_result(None)
    assert "Points: simulated. Line: theory." in window.texts()


def test_letting_go_of_a_sphere_never_waits(open_window, compiler):
    window = open_window("three-spheres")
    window.lab.edit(edits.Add(Spheres.checked([[-2, 1.3]], None, 1, 0.2)))
    window.lab.edit(edits.Hold(4, [-2, 1.2]))
    play_into_the_hit(window)
    assert window.lab.world.hand
    window.lab.source.let_go()
    assert window.lab.world.hand is None
    compiler.set_result(None)
    window.play(0.5)
    end, live = window.lab.world.positions, window.lab.live
    assert live.seek(0) and live.seek(live.latest) and (live.world.positions == end).all()
    assert window.lab.world.sphere_hits == 2


def test_a_cancelled_wait_ends_the_drag_that_it_interrupted(open_window, compiler):
    window = open_window("three-spheres")
    play_into_the_hit(window)
    press_the_slider(window)
    escape(window)
    assert window.ui.held is None and window.lab.world.restitution == 1


def test_a_drag_that_had_to_wait_leaves_no_sphere_held(open_window, compiler):
    window = open_window("three-spheres")
    play_into_the_hit(window)
    x, y = window.on_stage(window.lab.world.positions[2])
    window.drag((x, y), (x, y - 40), steps=2)
    assert window.shell.dialog
    finish(compiler, window)
    assert window.lab.world.hand is None


def test_a_cancelled_restoring_is_offered_again(open_window):
    window = open_window()
    window.play(1.5)
    window.click("add", "add.peg")
    window.shell.recovery.keep(window.lab, at_once=True)
    window.shell.recovery.abandon()
    later = open_window()
    offer_recovery(later.shell)
    expect_ties(compiler := Future())
    try:
        tap(later, "dialog.restore", "dialog.cancel")
        assert not later.lab.experiments.trials and not later.lab.world.parts
        tap(later, "dialog.restore")
    finally:
        finish(compiler, later)
    assert len(later.lab.experiments.trials) == len(later.lab.world.parts) == 1


def test_a_run_with_no_budget_waits_for_the_compiler(compiler):
    world = load_scene("three-spheres").world()
    Timer(0.2, compiler.set_result, [None]).start()
    assert world.advance_to(2) and compiler.done()


def test_a_seek_that_is_interrupted_remembers_how_far_it_got(monkeypatch):
    history = History(load_scene("three-spheres").world())
    monkeypatch.setattr(Simulation, "take_ties", mock.Mock(side_effect=KeyboardInterrupt))
    with pytest.raises(KeyboardInterrupt):
        history.seek(2)
    assert history.latest == history.world.time > 0
