"""Rewinding a long run, physics on a second thread, and kernels that are still being compiled."""

import threading
from pathlib import Path

import pygame
import pytest

from app.cli.main import main
from app.state.documents.document import Document
from app.state.sources.live import Live
from app.state.view import CHOICES
from physics import Scene, World
from physics.engine.simulation import Simulation
from tests.support.worlds import gas


def with_a_gas(window, count):
    window.lab.open(Document(scene := Scene.of(World(**gas(count))), Path("gas.toml")))
    return scene.world()


def test_the_timeline_and_previous_hit_reach_what_the_log_has_dropped(open_window):
    window = open_window()
    reference = with_a_gas(window, 1000)
    window.lab.stage(Live(reference.copy(), megabytes=3))
    contacts = reference.record()
    reference.advance(12)
    window.lab.player.go_to(12)
    window.settle()
    oldest = window.lab.source.log.start
    window.lab.player.pick(oldest)
    window.settle()
    window.key(pygame.K_b)
    assert oldest > 10_000 and window.lab.player.examined == contacts[oldest - 1]
    window.ui.focused = "timeline"
    window.key(pygame.K_HOME)
    window.key(pygame.K_n)
    assert window.lab.player.examined == contacts[0]


def test_a_long_seek_shows_its_progress_and_can_be_stopped(open_window, monkeypatch):
    monkeypatch.setattr("app.state.player._NOTICED", 0)
    window = open_window()
    with_a_gas(window, 1000)
    window.window.budget = 0.002
    window.lab.player.go_to(1e4)
    window.frames(3)
    assert "Working the run out: 0%" in window.texts()
    window.press(at := window.place("stop"))
    window.release(at)
    assert not window.lab.player.busy and 0 < window.lab.source.time < 1e4


def test_physics_on_the_second_thread_gives_the_same_run_and_nothing_reads_it_meanwhile(open_window, monkeypatch):
    monkeypatch.setattr("app.state.lab._LEAST_ASIDE", 500)
    window, read, threads = open_window(), Simulation.read, set()
    reference = with_a_gas(window, 500)

    def watched(*arguments, **options):
        threads.add(threading.current_thread())
        assert threading.current_thread() is not threading.main_thread() or not window.lab.live._held
        return read(*arguments, **options)

    monkeypatch.setattr(Simulation, "read", watched)
    window.lab.selection.choose(3)
    window.shell.unfolded |= {"world", "more.3"}
    window.lab.player.play(True)
    view = window.lab.view
    changes = [{"tab": "collision", "page": page} for page in CHOICES["page"]] + [{"tab": "spheres"}, {"tab": "view"}]
    changes += [{"tab": "graphs", "graph": graph} for graph in CHOICES["graph"][::-1]]
    for change in changes + [{key: True} for key, value in vars(view).items() if value is False and key != "predict"]:
        vars(view).update(broadphase=False, heights=False)
        vars(view).update(change)
        window.frames(2)
    contacts = reference.record()
    reference.advance_to(window.lab.source.time)
    assert len(threads) == 2 and (reference.positions == window.lab.moment.spheres.positions).all()
    assert [window.lab.source.log[serial] for serial in range(window.lab.source.serial)] == contacts


def test_undoing_back_to_a_long_run_keeps_its_whole_past(open_window, monkeypatch):
    monkeypatch.setattr("app.state.undo._MOST_REPLAYED_WORK", 0)
    window = open_window("head-on")
    window.play(0.5)
    window.type("mass.2", "3")
    window.play(1)
    window.key(pygame.K_r)
    window.key(pygame.K_z, pygame.KMOD_CTRL)
    assert window.lab.world.velocities[:, 0] == pytest.approx([-0.5, 0.5])
    window.lab.player.go_to(0.25)
    window.settle()
    assert (window.lab.world.positions[0, 0], window.lab.world.masses[1]) == (-1.25, 1)


def test_a_program_with_no_standard_output_ends_well(monkeypatch):
    monkeypatch.setattr("sys.stdout", None)
    assert main(["list"]) == 0
