"""In the first minute of the first launch: waiting for kernels that a person's action needs."""

import time
from collections.abc import Callable
from typing import NoReturn

import pygame

from app.dialogs.basics import progress_plate
from app.drawing.painter import Painter
from app.widgets.control import Key, Pointer
from app.widgets.ui import Ui
from physics.support import _

_PAUSE = 0.03  # s between frames, which leaves the cores to the compiler


class Cancelled(Exception):
    """The person chose not to wait, so the action is left undone."""


def _cancel() -> NoReturn:
    raise Cancelled


def _handle(ui: Ui, event: pygame.Event, density: float) -> None:
    routes = {pygame.MOUSEMOTION: ui.move, pygame.MOUSEBUTTONDOWN: ui.press, pygame.MOUSEBUTTONUP: ui.release}
    if event.type in routes:
        routes[event.type](Pointer((event.pos[0] * density, event.pos[1] * density)))
    elif event.type == pygame.KEYDOWN:
        ui.key(Key.of(event))
    elif event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
        pygame.event.post(event)
        _cancel()


def wait_until(is_done: Callable[[], bool], share: Callable[[], float], screen: pygame.Window, like: Ui) -> None:
    """Show a dialog over the last frame. The action waits on the stack, so the lab itself cannot be drawn."""
    if is_done():
        return
    try:
        _show_until(is_done, share, screen, like)
    finally:
        pygame.event.post(pygame.Event(pygame.WINDOWFOCUSLOST))  # it has missed the releases of keys and buttons


def _show_until(is_done: Callable[[], bool], share: Callable[[], float], screen: pygame.Window, like: Ui) -> None:
    ui, last_frame = Ui(Painter((1, 1), 1, like.painter.theme)), screen.get_surface().copy()
    while not is_done():
        surface = screen.get_surface()
        if ui.painter.surface.size != surface.size:
            ui.painter = Painter(surface.size, like.painter.scale, like.painter.theme)
        ui.painter.surface.blit(pygame.transform.smoothscale(last_frame, surface.size))
        ui.begin_frame()
        progress_plate(ui, _("Compiling. This happens only once."), share(), _cancel)
        ui.end_frame()
        ui.painter.copy_to(surface)
        screen.flip()
        for event in pygame.event.get():
            _handle(ui, event, surface.width / screen.size[0] / ui.painter.scale)
        time.sleep(_PAUSE)
