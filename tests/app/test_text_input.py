"""An input method takes the letter keys while text input is on, so it is on only in a field."""

import pygame
import pytest


@pytest.fixture
def calls(monkeypatch):
    made = []
    monkeypatch.setattr(pygame.key, "start_text_input", lambda: made.append("start"))
    monkeypatch.setattr(pygame.key, "stop_text_input", lambda: made.append("stop"))
    monkeypatch.setattr(pygame.key, "set_text_input_rect", made.append)
    return made


def test_text_input_follows_the_field_that_has_the_keyboard(open_window, calls):
    window = open_window("head-on", size=(1920, 1080))
    assert calls == ["stop"]
    window.click("mass.1")
    assert calls[2:] == ["start"] and calls[1].center == pytest.approx(window.pixel(window.place("mass.1")), abs=1.5)
    window.click("mass.2")
    assert calls[3].center == pytest.approx(window.pixel(window.place("mass.2")), abs=1.5)
    window.key(pygame.K_ESCAPE)
    assert calls[4:] == ["stop"]


def test_a_dialog_that_opens_in_a_field_starts_it_and_closing_stops_it(open_window, calls):
    window = open_window()
    window.click("save")
    assert calls[-1] == "start"
    window.click("dialog.cancel")
    assert calls[-1] == "stop"


def test_a_key_in_the_same_frame_as_the_click_is_typed_once(open_window):
    window = open_window("head-on")
    at = window.pixel(window.place("mass.1"))
    click = [pygame.Event(kind, pos=at, button=1) for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)]
    four = pygame.Event(pygame.KEYDOWN, key=pygame.K_4, unicode="4")
    star = pygame.Event(pygame.KEYDOWN, key=pygame.K_8, unicode="8", mod=pygame.KMOD_LSHIFT)  # as pygame reports it
    window.window.frame([*click, four, star], 0)
    later = [pygame.Event(pygame.KEYDOWN, key=pygame.K_2, unicode="2"), pygame.Event(pygame.TEXTINPUT, text="2")]
    window.window.frame(later, 0)
    assert window.ui.editor.text == "42"
