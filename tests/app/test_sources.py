"""What each source offers, and which views keep the engine to themselves."""

import pytest

from app.panels.graphs_tab import graph_choices
from app.panels.layout import reads_engine
from app.state.view import View


@pytest.mark.parametrize(
    "name, has_engine", [("glancing", True), ("swapped-masses", False), ("simulated-pucks", False)]
)
def test_only_the_engine_offers_sweeps_and_tables_of_the_run(open_window, name, has_engine):
    window = open_window(name)
    window.click("export")
    assert bool(window.ui.find("export.collisions").click) == has_engine and window.ui.find("export.png").click
    assert ("sweep" in graph_choices(window.lab)) == has_engine


def test_a_recording_says_why_it_has_no_pressure(open_window):
    window = open_window("swapped-masses")
    window.lab.view = View(tab="graphs", graph="pressure", broadphase=True)
    assert "hits that Carom has worked out" in " ".join(window.texts())


def test_views_that_read_the_engine_say_so(open_window):
    window = open_window()
    readers = [View(broadphase=True), View(heights=True), View(tab="graphs", graph="sweep")]
    readers += [View(tab="collision", page=page) for page in ("ledger", "grid")]
    others = [View(), View(tab="collision"), View(tab="graphs", page="ledger"), View(tab="view", graph="sweep")]
    for window.lab.view in readers + others:
        assert reads_engine(window.shell) == (window.lab.view in readers), window.lab.view
