import os

import pygame
import pytest

from app.panels.graphs_tab import graph_choices
from app.panels.layout import LEAST_SIZE
from app.state.view import View
from tests.support.monkey import EDGE_SCENES, Monkey


def tour(window):
    """Visit every page of the panel, yielding at each."""
    for name in (
        "tab.spheres",
        "tab.view",
        "tab.collision",
        "card.close",
        "page.ledger",
        "page.grid",
        "page.hits",
        "tab.graphs",
    ):
        if window.ui.find(name):
            window.click(name)
            yield
    for graph in graph_choices(window.lab):
        window.click("graph", f"graph.{graph}")
        yield


@pytest.mark.parametrize("seed", [1, 2])
def test_random_input(seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkey = Monkey(seed, tmp_path)
    try:
        monkey.run(1500)
    finally:
        monkey.driver.close()
    assert monkey.sent >= 1500 and len(monkey.visited) >= 2


@pytest.mark.parametrize("path", EDGE_SCENES, ids=lambda path: path.stem)
def test_edge_scenes_work_in_every_tab_and_export_in_the_least_window(open_window, path):
    window = open_window(path, LEAST_SIZE)
    for name, default in vars(View()).items():
        if default is False and name != "predict":
            setattr(window.lab.view, name, True)
    window.key(pygame.K_RIGHTBRACKET)
    window.key(pygame.K_n)
    assert (window.lab.player.picked is not None) == (path.stem in ("protons", "planets", "tumbling"))
    assert len(list(tour(window))) >= 15
    for kind in ("png", "gif", "mp4", "collisions", "trajectory", "scene"):
        window.click("export", f"export.{kind}")
        if window.ui.find("files.until"):
            window.type("files.until", str(0.1 * window.lab.player.time_unit))
        window.type("files.name", os.path.abspath(kind))
    assert sorted(name.split(".")[0] for name in os.listdir() if "." in name) == [
        "collisions", "gif", "mp4", "png", "scene", "trajectory",
    ]  # fmt: skip


@pytest.mark.parametrize("language", ["en", "ru"])
@pytest.mark.parametrize(
    "name", ["glancing-3d", "truck-and-car", "mixing", "swapped-masses", "ballistic-pendulum", "gas"]
)
def test_no_text_is_cut_short_on_a_small_projector(open_window, name, language):
    window = open_window(name, (1024, 768), language=language)
    window.key(pygame.K_n)
    assert [text for _ in tour(window) for text in window.ui.painter.cut_short] == []
