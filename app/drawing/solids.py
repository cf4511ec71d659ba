"""The solid things of a 3D picture. They are collected in any order, and then drawn as depth says."""

import threading
from functools import lru_cache
from typing import Any

import numpy as np

from app.drawing.bands import in_bands
from app.drawing.painter import Painter
from app.drawing.raster.fragments import Fragments
from app.drawing.raster.lighting import shading
from app.drawing.raster.pixels import Clip
from app.drawing.raster.solids import CONE, FLAT, GLASS, OPACITY, RADIUS, ROUND, SOLID, TRIANGLE, Y, draw_solids
from physics.support import Array

_ROUND_FROM = 2.4  # layout units; a thinner line shows no shading
_SHAFT, _HEAD_WIDTH, _HEAD_LENGTH = 1.35, 0.8, 3.6  # in an arrow's widths, its head's length, and its widths again


@lru_cache(4)
def _fragments(width: int, thread: int) -> Fragments:
    """Each thread keeps its own, because fresh memory is slow at its first use."""
    return Fragments.for_width(width)


class Solids:
    """Points are x and y in layout units, and a nearness. Lines, arrows and discs are asked for as of a painter."""

    def __init__(self, painter: Painter, focal: float) -> None:
        """`focal` is the eye's distance, in layout units."""
        self._painter, self._focal = painter, focal
        self._batches: list[Array] = []

    def _add(
        self, form: int, color: Any, points: list[Any], radii: list[Any], opacities: list[Any], dash: float = 0.0,
        rim: float = 0.0,
    ) -> None:  # fmt: skip
        points, scale = [np.atleast_2d(each) for each in points], self._painter.scale
        if not all(map(len, points)):
            return
        batch = np.zeros(max(map(len, points)), SOLID)
        batch["form"], batch["color"], batch["group"] = form, color, len(self._batches) + 1
        batch["dash"], batch["rim"], filled = dash * scale, rim * scale, batch["points"]
        for index, (point, radius, opacity) in enumerate(zip(points, radii, opacities, strict=True)):
            filled[:, index, :RADIUS] = point * (scale, scale, 1)
            filled[:, index, RADIUS], filled[:, index, OPACITY] = radius * scale, opacity
        self._batches.append(batch)

    def strokes(
        self, starts: Any, ends: Any, color: Any, width: Any = 1.0, *,
        end_width: Any = None, alpha: Any = 1.0, end_alpha: Any = None, dash: float = 0.0,
    ) -> None:  # fmt: skip
        radii = [width / 2, (width if end_width is None else end_width) / 2]
        form = ROUND if np.any(width >= _ROUND_FROM) else FLAT
        self._add(form, color, [starts, ends], radii, [alpha, alpha if end_alpha is None else end_alpha], dash)

    def discs(self, centres: Any, radii: Any, color: Any, *, rim: float = 0.0, alpha: Any = 1.0) -> None:
        """They face the eye, and are not shaded."""
        self._add(FLAT, color, [centres] * 2, [radii] * 2, [alpha] * 2, rim=rim)

    def balls(self, centres: Any, radii: Any, color: Any, *, alpha: Any = 1.0, glassy: bool = False) -> None:
        self._add(GLASS if glassy else ROUND, color, [centres] * 2, [radii] * 2, [alpha] * 2)

    def outlines(self, centres: Array, radii: Array, colors: Array) -> None:
        """The last pixel of spheres that were drawn without it. It lets through some of whatever is behind."""
        self._add(ROUND, colors, [centres] * 2, [radii] * 2, [1.0] * 2, rim=1 / self._painter.scale)

    def cones(self, bases: Any, apexes: Any, radii: Any, color: Any, *, alpha: Any = 1.0) -> None:
        self._add(CONE, color, [bases, apexes], [radii, 0.0], [alpha] * 2)

    def arrows(
        self, starts: Any, tips: Any, color: Any, width: float = 2.5, *,
        alpha: float = 1.0, dash: float = 0.0, halo: int | None = None,
    ) -> None:  # fmt: skip
        """They need no halo, since their shading sets them off."""
        starts, tips = np.atleast_2d(starts, tips)
        runs, nearness = tips - starts, tips[:, 2]
        lengths = np.sqrt(runs[:, 0] ** 2 + runs[:, 1] ** 2 + (runs[:, 2] * self._focal / nearness) ** 2)
        heads = np.minimum((6 + _HEAD_LENGTH * width) * nearness, 0.7 * lengths)
        necks = tips - runs * (heads / np.maximum(lengths, 1e-9))[:, None]
        thickness = np.minimum(_SHAFT * width * nearness, 0.4 * heads)
        shown = lengths > 0.5
        color = np.broadcast_to(color, len(shown))[shown]
        self.strokes(necks[shown], starts[shown], color, thickness[shown], alpha=alpha, dash=dash)
        self.cones(necks[shown], tips[shown], _HEAD_WIDTH / 2 * heads[shown], color, alpha=alpha)

    def polygons(self, corners: Array, color: Any, alpha: Any = 1.0) -> None:
        """Convex ones, by polygon and corner. Each has one colour and one opacity."""
        fan = corners.shape[1] - 2
        triangles = [corners[:, :1].repeat(fan, axis=1), corners[:, 1:-1], corners[:, 2:]]
        colors, alpha = (np.broadcast_to(each, len(corners)).repeat(fan) for each in (color, alpha))
        self._add(TRIANGLE, colors, [each.reshape(-1, 3) for each in triangles], [0.0] * 3, [alpha] * 3)

    def draw(self) -> None:
        """Over the painter's opaque spheres, which hide what is behind them."""
        if not self._batches:
            return
        painter, solids = self._painter, np.concatenate([each.view(np.uint8) for each in self._batches]).view(SOLID)
        pictures, width = (painter.pixels.ravel(), painter.nearness.ravel()), painter.surface.width

        def paint(clip: Clip) -> None:
            room = _fragments(width, threading.get_ident()), np.empty((len(solids), 2), np.int64)
            draw_solids(*pictures, width, clip, solids, self._focal * painter.scale, shading(), *room)

        in_bands(painter.surface.get_clip(), paint, solids["points"][:, 0, Y])
