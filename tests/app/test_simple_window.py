"""What the window offers first, what it calls things, and what stays put."""

import re

import numpy as np
import pygame
import pytest

from app.panels.totals import totals_height
from app.state.view import CHOICES
from tests.support import catalogue

FEW = {"velocity_arrows", "labels", "preview", "marks", "grid"}
PAIR = FEW | {"momentum_arrows", "centre_of_mass", "table"}


def offered(window, kind):
    names = {control.name.partition(".")[2] for control in window.ui.controls if control.name.startswith(f"{kind}.")}
    return names - {"more", "present"}


def places(window):
    return {control.name: tuple(control.rect) for control in window.ui.controls}


def tab_to(window, name):
    for _press in range(120):
        if window.ui.focused == name:
            return
        window.key(pygame.K_TAB)
    raise AssertionError(f"Tab does not reach {name}")


@pytest.mark.parametrize(
    ("scene", "graphs", "switches"),
    [
        ("glancing", "momentum energy velocity trials sweep", PAIR | {"trails", "angle"}),
        ("light-and-heavy", "momentum energy position velocity momenta trials sweep", PAIR | {"impulses"}),
        ("bouncing-ball", "momentum energy position velocity kinetic", FEW | {"trails", "heights"}),
        ("bowling", "energy position velocity kinetic spin", FEW | {"skids"}),
        ("gas", "energy kinetic speeds pressure sides", {"trails", "counter", "speed_colors", "grid"}),
    ],
)
def test_a_scene_is_offered_what_suits_it_and_what_is_on(open_window, scene, graphs, switches):
    window = open_window(scene)
    window.click("tab.graphs", "graph")
    assert offered(window, "graph") == set(graphs.split())
    window.click("graph.more")
    assert offered(window, "graph") | {"spin"} == set(CHOICES["graph"])
    window.key(pygame.K_ESCAPE)
    window.click("tab.view")
    on = {name for name, value in vars(window.lab.view).items() if value is True} - {"problem"}
    assert offered(window, "view") == switches | on


def test_a_recording_is_offered_nothing_that_needs_the_engine(open_window):
    window = open_window("swapped-masses")
    window.click("tab.graphs", "graph")
    assert {"momenta", "kinetic"} <= offered(window, "graph") and not offered(window, "graph") & {"trials", "pressure"}
    window.key(pygame.K_ESCAPE)
    window.click("tab.view", "view.more")
    assert "ruler" in offered(window, "view") and not offered(window, "view") & {"preview", "snap", "broadphase"}


def test_the_keyboard_reaches_what_is_folded_and_it_then_stays_in_sight(open_window):
    window = open_window()
    window.click("tab.graphs", "graph")
    for name in ("graph.more", "graph.speeds"):
        tab_to(window, name)
        window.key(pygame.K_RETURN)
    window.key(pygame.K_RETURN)
    assert window.lab.view.graph == "speeds" and offered(window, "graph") & {"speeds", "sides"} == {"speeds"}
    window.key(pygame.K_ESCAPE)
    window.click("tab.view")
    window.ui.focused = "tab.view"
    for name in ("view.more", "view.ruler"):
        tab_to(window, name)
        before = places(window)
        window.key(pygame.K_RETURN)
    assert window.lab.view.ruler and window.ui.find("view.ruler").rect == before["view.ruler"]
    window.click("view.more")
    assert offered(window, "view") & {"ruler", "snap"} == {"ruler"}
    before = places(window)
    window.click("view.ruler")
    assert not window.lab.view.ruler and window.ui.find("view.ruler").rect == before["view.ruler"]


def test_presenting_folds_the_same_graphs(open_window):
    window = open_window()
    window.shell.presenting = True
    window.click((0, 0), "show")
    assert offered(window, "show") & {"energy", "speeds"} == {"energy"}
    window.click("show.more", "show.speeds")
    assert (window.lab.view.tab, window.lab.view.graph) == ("graphs", "speeds")


@pytest.mark.parametrize("tab", ["spheres", "collision"])
def test_picking_two_spheres_opens_no_other_page(open_window, tab):
    window = open_window("cradle")
    first, second = map(window.on_stage, window.lab.world.positions[[0, 2]])
    window.click(f"tab.{tab}", first)
    window.hold(pygame.KMOD_LSHIFT)
    window.click(second)
    view = window.lab.view
    assert window.lab.selection.spheres == [1, 3] and (view.tab, view.page, view.broadphase) == (tab, "hits", False)


def test_answer_and_reveal_take_turns(open_window):
    window = open_window("impulse")
    assert {"Answer", "Reveal"} & set(window.texts()) == {"Answer"}
    window.click("answer", "answer")
    assert not {"Answer", "Reveal"} & set(window.texts())
    window.click("restart")
    assert {"Answer", "Reveal"} & set(window.texts()) == {"Reveal"}


def test_a_burst_has_one_name_in_each_language():
    for message in catalogue.read("ru"):
        english, russian = str(message.id), str(message.string)
        is_real_spring = "buffers" in english or "stored" in english or "A model" in english
        assert is_real_spring or not re.search(
            r"(?i)\b(springs?|charges?)\b|пружин|заряд|взрыв|разрыв", english + russian
        )


@pytest.mark.parametrize("sentences", [1, 4, 40])
@pytest.mark.parametrize("presenting", [False, True])
def test_a_notice_covers_no_body_and_no_total(open_window, presenting, sentences):
    window = open_window("railcars", (1024, 768), language="ru")
    window.shell.presenting, window.lab.view.table = presenting, True
    window.shell.tell("Это сообщение занимает около строки. " * sentences, is_error=True)
    window.window.draw()
    painter, side = window.ui.painter, window.ui.find("side").rect
    red = painter.theme.danger == (window.pixels.T & 0xFFFFFF)
    low, high = (
        np.array(ends) / painter.scale for ends in zip(*((at.min(), at.max()) for at in red.nonzero()), strict=True)
    )
    plate, stage = pygame.FRect(*low, *(high - low)), window.ui.find("stage").rect
    assert plate.width > 200 and plate.bottom < painter.area.bottom - 1
    assert plate.top >= stage.bottom - 38  # the stage's foot, which is below its table
    assert not plate.colliderect(side.x, side.bottom - totals_height(window.lab), side.width, side.height)


@pytest.mark.parametrize(
    ("scene", "language"), [("glancing", "ru"), ("pool", "en"), ("billiards", "en"), ("cradle-on-strings", "en")]
)
def test_no_field_moves_with_the_selection_or_with_sticking(open_window, scene, language):
    window = open_window(scene, (1024, 768), language=language)
    window.click("tab.spheres", "more.1", "world")
    window.place("stick")  # which scrolls the page

    def fields():
        """The open sphere's are known by their kind alone."""
        kinds = ("mass", "velocity", "position", "radius", "walls", "stick", "tab")
        found = [(name, rect) for name, rect in places(window).items() if name.startswith(kinds)]
        return {(re.sub(r"\d+", "", name), rect) for name, rect in found}

    before, selection = fields(), window.lab.selection
    for change in (
        lambda: selection.choose(2),
        lambda: selection.choose(1, 2),
        lambda: selection.choose_part(next(iter(window.lab.world.parts), None)),
        selection.choose,
        lambda: window.click("stick"),
        lambda: window.key(pygame.K_n),
    ):
        change()
        window.lab.view.tab = "spheres"
        window.lab.player.close_card()
        for _frame in range(2):  # the apparatus takes its height from the frame before
            window.window.draw()
        assert before <= fields()
    assert window.lab.world.bodies


@pytest.mark.parametrize(("size", "language"), [((1280, 720), "en"), ((1024, 768), "ru")])
@pytest.mark.parametrize("name", ["impulse", "energy", "truck-and-car", "crossroads"])
def test_vehicles_are_presented_large_and_whole(open_window, name, size, language):
    window = open_window(name, size, language=language)
    window.shell.presenting = True

    def check():
        window.window.draw()
        world, (low, high) = window.lab.world, window.shell.stage.seen()[:, 0]
        assert high - low < 50
        assert low < (world.positions[:, 0] - world.radii).min() and (world.positions[:, 0] + world.radii).max() < high

    check()
    while window.lab.asking:
        window.click("answer", "answer")
        check()
        window.click("skip_step")
        window.shell.toast = None
        check()


def test_the_gallery_starts_with_the_blank_scene(open_window):
    window = open_window()
    window.click("gallery")
    cards = [control for control in window.ui.controls if control.name.startswith("gallery.") and control.click]
    assert min(cards, key=lambda card: (card.rect.y, card.rect.x)).name == "gallery.blank"
    assert len({card.name for card in cards}) == len(cards)
    window.key(pygame.K_TAB)
    window.key(pygame.K_RETURN)
    assert window.lab.document.title == "Blank scene" and not len(window.lab.world)
