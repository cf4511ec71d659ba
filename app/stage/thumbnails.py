"""Small pictures of scenes, a few of which are made in each frame."""

import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor, wait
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

PER_FRAME = 0.015  # s within which a frame may begin a picture
_MOST_KEPT = 120
_pictures: OrderedDict[Hashable, pygame.Surface | None] = OrderedDict()
_labs: dict[Hashable, Future[tuple[Lab | None, bool]]] = {}  # of pictures that have been begun
_HELPER = ThreadPoolExecutor(1)


def _picture(lab: Lab, size: tuple[int, int], like: Painter) -> pygame.Surface:
    lab.view.grid, lab.view.predict, lab.view.labels = False, False, False
    lab.view.preview &= lab.moment.dimensions > 1
    painter = Painter(size, 0.5 * like.scale, like.theme)
    Stage(lab).draw(painter, painter.area, caption_size=0)
    return painter.surface


def of_scene(scene: Scene) -> Document:
    return Document(scene, Path())


def _opened(load: Callable[[], Document | None]) -> tuple[Lab | None, bool]:
    """Its lab, if it has one, and whether that must wait for the compiler."""
    document = load()
    must_wait = bool(document and document.scene and scene_must_wait(document.scene))
    return Lab(document) if document and not must_wait else None, must_wait


def _opening(key: Hashable, load: Callable[[], Document | None]) -> Future[tuple[Lab | None, bool]]:
    if key not in _labs:
        _labs[key] = _HELPER.submit(_opened, load)
    return _labs[key]


def draw_thumbnail(ui: Ui, frame: FRect, key: Hashable, load: Callable[[], Document | None], deadline: float) -> None:
    """`load` is called on another thread."""
    painter, place = ui.painter, ui.painter.to_pixels(frame)
    key = (key, round(frame.width * painter.scale), painter.theme)
    if key not in _pictures:
        ui.unsettled = True
        if (spare := deadline - time.perf_counter()) > 0 and wait([_opening(key, load)], spare).done:
            lab, must_wait = _labs.pop(key).result()
            if not must_wait:
                _pictures[key] = _picture(lab, place.size, painter) if lab else None
            if len(_pictures) > _MOST_KEPT:
                _pictures.popitem(last=False)
    if picture := _pictures.get(key):
        painter.surface.blit(picture, place)
    else:
        painter.box(frame, painter.theme.backdrop)
