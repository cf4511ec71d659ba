import math
from unittest import mock

import numpy as np
import pygame
import pytest

from app.drawing import looks
from app.drawing.painter import Painter
from app.drawing.theme import Theme, contrast
from app.stage.sketch import Sketch
from physics.scenes.scene_file import COLORS


def blank():
    painter = Painter((200, 150), 1, Theme.named("light"))
    painter.box(painter.area, 0)
    return painter


def test_skipping_hidden_rows_changes_no_pixel():
    generator = np.random.default_rng(0)
    discs = generator.uniform([-20, -20, 0.3, 1, 2], [220, 170, 16, 2, 3], (3000, 5))
    colors, skipping, plain = generator.integers(0, 2**24, 3000), blank(), blank()
    skipping.spheres(discs, colors, is_3d=True)
    plain.spheres(discs, colors)
    assert (skipping.pixels == plain.pixels).all() and len(np.unique(plain.pixels)) > 1000


def test_smooth_edges_add_up_to_the_true_area():
    disc, stroke = blank(), blank()
    disc.discs((100.3, 70.8), 20.0, 0xFF)
    stroke.strokes((20, 20), (140, 110), 0xFF, 3)
    areas = [(painter.pixels & 0xFF).sum() / 255 for painter in (disc, stroke)]
    assert areas == pytest.approx([400 * math.pi, 450], rel=0.01)


def test_a_sphere_hides_a_line_behind_it_but_not_one_in_front():
    painter = blank()
    painter.spheres(np.array([[100, 75, 30, 1.0, 1.1]]), np.array([0x00FF00]), is_3d=True)
    for y, nearness in ((70, 0.9), (80, 1.2)):
        painter.strokes((0, y, nearness), (200, y, nearness), 0xFF0000, 4)
    red = painter.pixels == 0xFFFF0000
    assert red[70, 20] and not red[70, 100] and red[80, 100]


@pytest.mark.parametrize("name", ["light", "dark"])
def test_text_has_the_contrast_that_wcag_asks(name):
    theme = Theme.named(name)
    assert contrast(0x000000, 0xFFFFFF) == pytest.approx(21)
    for ink in (theme.ink, theme.muted, theme.accent, theme.danger, *map(theme.legible, COLORS.values())):
        assert contrast(ink, theme.surface) >= 4.5


def test_a_pale_picture_over_another_leaves_its_corners_clear():
    painter, puck = Painter((40, 40), 1, Theme.named("dark")), looks.from_above("puck", 20, 0xE69F00, 0)
    painter.box(painter.area, 0x101010)
    for alpha in (1.0, 0.35):
        painter.picture(puck, (20, 20), alpha)
    assert painter.pixels[1, 1] & 0xFFFFFF == 0x101010 != painter.pixels[20, 20] & 0xFFFFFF


def test_two_cores_paint_what_one_does(open_window, monkeypatch):
    for name in ("gas-3d", "crowd"):
        window, pictures = open_window(name), []
        for least in (10**9, 1000):
            monkeypatch.setattr("app.drawing.bands._WORTH_SHARING", least)
            window.pixels[:] = 0
            window.send(pygame.WINDOWEXPOSED)
            pictures.append(pygame.image.tobytes(window.screen.get_surface(), "RGB"))
        assert pictures[0] == pictures[1]


def test_equal_boxes_and_lines_of_text_are_equal_wherever_they_lie():
    painter = blank()
    assert {painter.to_pixels(pygame.FRect(x + 0.5, x + 0.5, 5, 5)).size for x in range(4)} == {(5, 5)}
    tops = {painter.text(words, (9, y), 14).y - y for words in ("Hits", "gypsy") for y in (20, 21)}
    assert len(tops) == 1


def test_no_depth_is_left_behind():
    painter = blank()
    for disc in ([30.2, 40.7, 12.4, 1, 2], [195, 140, 30, 1, 2], [np.nan] * 5):
        painter.spheres(np.array([disc, [100, 70, 5, 1, 2]]), np.array([0xFF0000] * 2), is_3d=True)
    assert painter.nearness[40, 30] and painter.nearness[140, 195]
    painter.forget_depth()
    assert not painter.nearness.any()


def test_a_black_ball_shows_on_the_dark_floor(open_window):
    window = open_window("billiards", theme="dark")
    (x, y), painter = map(round, window.on_stage(window.lab.world.positions[5])), window.ui.painter
    pixels = (window.pixels[y - 7 : y + 7, x - 7 : x + 7] & 0xFFFFFF).ravel().tolist()
    assert np.median([contrast(pixel, painter.theme.floor) for pixel in pixels]) > 2


@pytest.mark.parametrize("language", ["en", "ru"])
def test_a_faults_legend_names_the_recorded_arrows(open_window, language):
    window = open_window("swapped-masses", language=language)
    window.click("hit.1")
    assert {"en": "recorded", "ru": "в записи"}[language] in window.texts(pygame.FRect(0, 625, 800, 30))


def test_hops_too_low_to_see_get_no_peaks(open_window):
    window = open_window("ramp")
    window.window.budget = 1
    window.play(1.66)
    assert window.lab.world.wall_hits > 50
    assert not [text for text in window.texts(pygame.FRect(0, 110, 860, 500)) if "10⁻" in text]
    assert window.ui.painter.cut_short == []


def test_a_label_keeps_off_the_arrows(open_window):
    window = open_window("pressure", (1024, 768), language="ru")
    window.shell.presenting = True
    window.key(pygame.K_PAGEDOWN)
    window.key(pygame.K_PAGEDOWN)
    (x, y), ink = window.on_stage(window.lab.world.positions[0] + 0.05), window.ui.painter.theme.ink

    def arrow_pixels():
        window.window.draw()
        left, row = map(round, window.pixel((x, y)))
        return (window.pixels[row - 6 : row + 6, left : left + 200] & 0xFFFFFF == ink).sum()

    with_labels = arrow_pixels()
    with mock.patch.object(Sketch, "place_labels"):
        assert arrow_pixels() == with_labels > 100
