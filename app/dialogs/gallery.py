"""The built-in lessons and scenes, each with a picture and a line on what to notice."""

import time
from functools import cache, partial
from pathlib import Path

import pygame
from pygame import FRect

from app.dialogs.basics import plate
from app.dialogs.opening import open_named
from app.drawing.painter import BODY, SMALL, Painter
from app.drawing.theme import Theme
from app.stage.stage import Stage
from app.state.documents import describe, open_document
from app.state.lab import Lab
from app.widgets.control import Control
from app.widgets.ui import Ui
from app.window.shell import Shell
from physics.scenes.scene_file import built_in
from physics.support.messages import _

_LEAST_WIDTH, _PICTURE_HEIGHT, _GAP = 225.0, 116.0, 12.0
_PICTURES_PER_FRAME = 0.03  # s spent on pictures not yet made
_described = cache(describe)
_pictures: dict[str, tuple[object, pygame.Surface]] = {}


def _picture(name: str, size: tuple[int, int], scale: float, theme: Theme) -> pygame.Surface:
    lab = Lab(open_document(name))
    lab.view.grid, lab.view.predict = False, False
    lab.view.preview = lab.moment.dimensions > 1
    painter = Painter(size, 0.5 * scale, theme)
    Stage(lab).draw(painter, painter.area, caption_size=0)
    return painter.surface


def _scene_card(ui: Ui, name: str, rect: FRect, deadline: float) -> None:
    painter = ui.painter
    frame = FRect(rect.x + 6, rect.y + 6, rect.width - 12, _PICTURE_HEIGHT)
    place = painter.to_pixels(frame)
    key = (round(frame.width * painter.scale), painter.theme)
    if _pictures.get(name, (None,))[0] != key:
        ui.unsettled = True
        if time.perf_counter() > deadline:
            painter.box(frame, painter.theme.backdrop)
            return
        _pictures[name] = (key, _picture(name, place.size, painter.scale, painter.theme))
    painter.surface.blit(_pictures[name][1], place)


def _section(ui: Ui, shell: Shell, title: str, paths: dict[str, Path], area: FRect, y: float, pictured: bool) -> float:
    painter, theme = ui.painter, ui.painter.theme
    columns = max(1, int((area.width - 14 + _GAP) // (_LEAST_WIDTH + _GAP))) if pictured else 3
    width = (area.width - 14 + _GAP) / columns - _GAP
    lines = max(len(painter.lines(_(_described(path)[1]), width - 24, SMALL)) for path in paths.values())
    top, deadline = (_PICTURE_HEIGHT + 4 if pictured else 0, time.perf_counter() + _PICTURES_PER_FRAME)
    height = top + 44 + lines * 17.6
    painter.text(title, (area.x, y + 12), BODY, theme.muted, bold=True)
    for index, (name, path) in enumerate(paths.items()):
        rect = FRect(
            area.x + index % columns * (width + _GAP), y + 30 + index // columns * (height + _GAP), width, height
        )
        control = ui.add(Control(f"gallery.{name}", rect, click=partial(open_named, shell, path)))
        if control.reach:
            lit = ui.is_hot(control.name)
            if path == shell.lab.document.path:
                painter.box(rect, theme.accent_soft, 10)
            painter.box(rect, theme.accent if lit else theme.line, 10, outline=2 if lit else 1)
            if pictured:
                _scene_card(ui, str(path), rect, deadline)
            heading, note = map(_, _described(path))
            heading = heading if pictured else f"{index + 1}. {heading}"
            painter.text(heading, (rect.x + 12, rect.y + top + 20), bold=True, room=width - 24)
            painter.paragraph(note, rect.x + 12, rect.y + top + 34, width - 24, SMALL, theme.muted)
    return rect.bottom + 16


def draw_gallery(shell: Shell, ui: Ui) -> None:
    room = plate(ui, _("Lessons and scenes"), 1060, 2000, shell.close_dialog)
    with ui.scrolling("gallery", room) as scroll:
        y = _section(ui, shell, _("Lessons"), built_in("lessons"), room, scroll.top, pictured=False)
        scroll.bottom = _section(
            ui, shell, _("Scenes"), built_in("scenes") | built_in("recordings"), room, y, pictured=True
        )
