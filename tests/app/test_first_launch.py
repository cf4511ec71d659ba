"""The first launch, while another process still compiles the kernels for heaps, glue and obstacles."""

from types import SimpleNamespace
from unittest import mock

import pygame
import pytest

from app.dialogs.opening import offer_recovery, open_named
from app.panels.graphs_tab import graph_choices
from app.window.waiting import Cancelled, wait_until
from physics import History, Peg, Spheres, edits, load_scene
from physics.engine.simulation import Simulation


@pytest.fixture
def compiling(monkeypatch):
    """Make a window wait as the launch does. `steps` are called in the dialog's frames, one in each."""

    def begin(window, *steps):
        compiler = SimpleNamespace(done=False, steps=list(steps))

        def share():
            compiler.steps.pop(0)()
            return 0.5

        def wait():
            wait_until(lambda: compiler.done, share, window.screen, window.ui)

        monkeypatch.setattr(Simulation, "ties_are_ready", lambda: compiler.done)
        monkeypatch.setattr(Simulation, "before_ties", wait)
        window.lab.open(window.lab.document)
        return compiler

    return begin


def post(kind, **fields):
    return lambda: pygame.event.post(pygame.Event(kind, fields))


ESCAPE = post(pygame.KEYDOWN, key=pygame.K_ESCAPE, mod=0, scancode=pygame.KSCAN_ESCAPE, unicode="")
CANCEL = [post(kind, pos=(783, 400), button=1) for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)]


def add_peg(window):
    window.click("add")
    window.click("add.peg")


def test_a_peg_is_added_when_the_compiler_has_finished(open_window, compiling):
    window = open_window()
    compiler = compiling(window, lambda: None, lambda: setattr(compiler, "done", True))
    add_peg(window)
    assert [type(part) for part in window.lab.world.parts.values()] == [Peg] and not compiler.steps


@pytest.mark.parametrize("steps", [[ESCAPE], CANCEL, [post(pygame.QUIT)]])
def test_a_cancelled_wait_changes_nothing(open_window, compiling, steps):
    window = open_window()
    compiling(window, *steps)
    before, undoable = window.lab.world.snapshot(), len(window.lab.undo.past)
    add_peg(window)
    after = window.lab.world.snapshot()
    assert after.notes is before.notes and after.frozen.bodies.tobytes() == before.frozen.bodies.tobytes()
    assert len(window.lab.undo.past) == undoable and "still being compiled" in window.shell.toast.text
    window.frames()
    assert window.shell.closing == (steps not in ([ESCAPE], CANCEL))


def test_a_cancelled_opening_keeps_the_scene(open_window, compiling):
    window = open_window()
    compiling(window, ESCAPE)
    with window.window._telling_errors():
        open_named(window.shell, "pendulum")
    window.settle()
    assert window.lab.document.path.stem.endswith("glancing") and window.shell.dialog is None


def test_a_run_waits_at_the_hit_that_needs_them(open_window, compiling):
    window = open_window("three-spheres")
    compiler = compiling(window, lambda: setattr(compiler, "done", True))
    window.window.budget = 0.001
    window.lab.player.play(True)
    window.frames(120)
    assert window.lab.world.sphere_hits == 0 and "Compiling. This happens only once." in window.texts()
    window.lab.edit(edits.SetMass(1, 2.0))  # an edit waits for the hit to be finished
    assert window.lab.world.sphere_hits == 2


@pytest.mark.parametrize("stick", [False, True])
def test_no_view_waits_for_them(open_window, compiling, stick):
    window = open_window()
    compiler, view = compiling(window), window.lab.view
    window.lab.edit(edits.SetRestitution(0.0), edits.SetStick(stick))
    view.preview, view.tab, view.sweep = True, "graphs", "offset"
    for view.graph in graph_choices(window.lab):
        window.window.draw()
    view.graph = "sweep"
    assert ("Compiling. This happens only once." in window.texts()) == stick
    compiler.done = True
    assert "Points: simulated. Line: theory." in window.texts()


def test_letting_go_of_a_sphere_never_waits(open_window, compiling):
    window = open_window("three-spheres")
    compiler = compiling(window, ESCAPE)
    window.lab.edit(edits.Add(Spheres.checked([[-2, 1.3]], None, 1, 0.2)))
    window.window.budget = 0.001
    window.lab.player.play(True)
    window.lab.edit(edits.Hold(4, [-2, 1.2]))
    window.frames(120)
    assert window.lab.world.sphere_hits == 0 and window.lab.world.hand
    window.lab.source.let_go()
    assert window.lab.world.hand is None and compiler.steps
    compiler.done = True
    window.play(0.5)
    end, live = window.lab.world.positions, window.lab.live
    assert live.seek(0) and live.seek(live.latest) and (live.world.positions == end).all()
    assert window.lab.world.sphere_hits == 2


def test_a_cancelled_wait_ends_the_drag_that_it_interrupted(open_window, compiling):
    window = open_window("three-spheres")
    compiling(window, ESCAPE)
    window.window.budget = 0.001
    window.lab.player.play(True)
    window.frames(120)
    post(pygame.MOUSEBUTTONDOWN, pos=window.place("e.slider"), button=1)()
    window.frames(2)
    assert window.ui.held is None and window.lab.world.restitution == 1


def test_a_cancelled_restoring_is_offered_again(open_window, compiling):
    window = open_window()
    window.play(1.5)
    add_peg(window)
    window.shell.recovery.keep(window.lab, at_once=True)
    window.shell.recovery.abandon()
    later = open_window()
    compiler = compiling(later, ESCAPE)
    offer_recovery(later.shell)
    later.window.draw()
    later.click("dialog.restore")
    assert not later.lab.experiments.trials and not later.lab.world.parts
    compiler.done = True
    later.click("dialog.restore")
    assert len(later.lab.experiments.trials) == len(later.lab.world.parts) == 1


def test_a_seek_that_is_interrupted_remembers_how_far_it_got(monkeypatch):
    history = History(load_scene("three-spheres").world())
    monkeypatch.setattr(Simulation, "before_ties", mock.Mock(side_effect=Cancelled))
    with pytest.raises(Cancelled):
        history.seek(2)
    assert history.latest == history.world.time > 0
