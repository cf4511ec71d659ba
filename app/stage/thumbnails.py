"""Small pictures of scenes, a few of which are made in each frame."""

import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from pathlib import Path

import pygame
from pygame import FRect

from app.drawing.painter import Painter
from app.stage.stage import Stage
from app.state.documents.document import Document
from app.state.lab import Lab
from app.widgets.ui import Ui
from physics import Scene
from physics.warming import scene_must_wait

PER_FRAME = 0.03  # s spent on pictures not yet made
_MOST_KEPT = 120
_pictures: OrderedDict[Hashable, pygame.Surface | None] = OrderedDict()


def _picture(document: Document, size: tuple[int, int], like: Painter) -> pygame.Surface:
    lab = Lab(document)
    lab.view.grid, lab.view.predict, lab.view.labels = False, False, False
    lab.view.preview &= lab.moment.dimensions > 1
    painter = Painter(size, 0.5 * like.scale, like.theme)
    Stage(lab).draw(painter, painter.area, caption_size=0)
    return painter.surface


def of_scene(scene: Scene) -> Document:
    return Document(scene, Path())


def draw_thumbnail(ui: Ui, frame: FRect, key: Hashable, load: Callable[[], Document | None], deadline: float) -> None:
    painter, place = ui.painter, ui.painter.to_pixels(frame)
    key = (key, round(frame.width * painter.scale), painter.theme)
    if key not in _pictures:
        ui.unsettled = True
        if time.perf_counter() < deadline:
            document = load()
            if not (document and document.scene and scene_must_wait(document.scene)):
                _pictures[key] = _picture(document, place.size, painter) if document else None
            if len(_pictures) > _MOST_KEPT:
                _pictures.popitem(last=False)
    if picture := _pictures.get(key):
        painter.surface.blit(picture, place)
    else:
        painter.box(frame, painter.theme.backdrop)
