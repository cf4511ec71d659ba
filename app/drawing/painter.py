"""Drawing in layout units, which are pixels in a 1280 × 720 window and scale with it."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from math import ceil, floor
from typing import Any, Literal

import numpy as np
import pygame
import pygame.gfxdraw
from pygame import FRect

from app.drawing import fonts, icons, spots
from app.drawing.bands import in_bands
from app.drawing.raster.lighting import shading
from app.drawing.raster.occlusion import WORD, find_hidden_rows
from app.drawing.raster.pixels import Clip
from app.drawing.raster.shapes import draw_box, draw_discs, draw_strokes
from app.drawing.raster.spheres import draw_spheres
from app.drawing.raster.spots import draw_spots
from app.drawing.theme import Theme, rgb
from physics.support import Array

Point = Sequence[float] | Array
Points = Point | Sequence[Point]
Align = Literal["left", "center", "right"]
BODY, SMALL, TITLE = 15.0, 13.0, 19.0  # text sizes
CHART, PRESENTED = 12.0, 16.0  # the same for a graph's ticks, and for them and the caption on a projector
LINE_HEIGHT = 1.35
IN_FRONT = np.inf  # a nearness that nothing hides
_ANCHOR = {"left": 0.0, "center": 0.5, "right": 1.0}
_MASKS = (0xFF0000, 0xFF00, 0xFF)
_MOST_SHRINK = 0.78
_MOST_KEPT = 60


class Painter:
    def __init__(self, size: tuple[int, int], scale: float, theme: Theme) -> None:
        self.scale, self.theme = scale, theme
        self.pixels = np.zeros(size[::-1], np.uint32)
        self.nearness = np.zeros(size[::-1], np.float32)
        self._deep = pygame.Rect(0, 0, 0, 0)  # px; the nearness is zero outside it
        self.surface = _surface_of(self.pixels)
        self.cut_short: list[str] = []  # texts that did not fit, since the caller last cleared it
        self.kept: dict[Hashable, tuple[pygame.Rect, Array, float, list[str]]] = {}  # by `draw_once`
        self.chart_size = CHART  # of the ticks and legends

    @property
    def area(self) -> FRect:
        return FRect(0, 0, self.surface.width / self.scale, self.surface.height / self.scale)

    def to_pixels(self, rect: FRect) -> pygame.Rect:
        scale = self.scale  # halves all round up, or equal boxes would differ in size
        left, top = floor(rect.x * scale + 0.5), floor(rect.y * scale + 0.5)
        return pygame.Rect(left, top, floor(rect.right * scale + 0.5) - left, floor(rect.bottom * scale + 0.5) - top)

    @property
    def clip(self) -> FRect:
        return FRect([part / self.scale for part in self.surface.get_clip()])

    @contextmanager
    def clipped(self, rect: FRect) -> Iterator[None]:
        before = self.surface.get_clip()
        self.surface.set_clip(before.clip(self.to_pixels(rect)))
        try:
            yield
        finally:
            self.surface.set_clip(before)

    @contextmanager
    def onto(self, screen: pygame.Surface) -> Iterator[None]:
        """What is drawn meanwhile ends up on a screen of its size. It is drawn there if their pixels are alike.

        No event may be fetched meanwhile, since a resized window frees its pixels.
        """
        if (screen.get_bitsize(), screen.get_pitch(), screen.get_masks()[:3]) != (32, 4 * screen.width, _MASKS):
            yield
            screen.blit(self.surface)
            return
        own = self.pixels, self.surface
        self.pixels = pygame.surfarray.pixels2d(screen).T
        self.surface = _surface_of(self.pixels)
        try:
            yield
        finally:
            self.pixels, self.surface = own

    def copy_of(self, area: pygame.Rect) -> Array:
        return self.pixels[area.top : area.bottom, area.left : area.right].copy()

    def restore(self, area: pygame.Rect, copy: Array) -> None:
        def paste(clip: Clip) -> None:
            self.pixels[clip[1] : clip[3], clip[0] : clip[2]] = copy[clip[1] - area.top : clip[3] - area.top]

        in_bands(area, paste)

    def draw_once(self, key: Hashable, column: FRect, y: float, draw: Callable[[], float]) -> float:
        """For costly text on a plain ground, which `draw` sets down a column from y. Both return the y below it.

        While the key and the place stay the same, its pixels are copied back.
        """
        key = key, column.x, column.width, y, self.scale, self.theme, tuple(self.surface.get_clip())
        if key in self.kept:
            area, pixels, bottom, cut_short = self.kept[key]
            self.restore(area, pixels)
            self.cut_short += cut_short
            return bottom
        if len(self.kept) > _MOST_KEPT:
            self.kept.clear()
        already, bottom = len(self.cut_short), draw()
        area = self.to_pixels(FRect(column.x - 2, y, column.width + 4, bottom - y)).clip(self.surface.get_clip())
        self.kept[key] = area, self.copy_of(area), bottom, self.cut_short[already:]
        return bottom

    def forget_depth(self) -> None:
        in_bands(self._deep, lambda clip: self.nearness[clip[1] : clip[3], clip[0] : clip[2]].fill(0))
        self._deep = pygame.Rect(0, 0, 0, 0)

    def box(self, rect: FRect, color: int, radius: float = 0, outline: float = 0) -> None:
        area = self.to_pixels(rect)
        area.size = max(area.width, 1), max(area.height, 1)
        corner = min(round(radius * self.scale), area.width // 2, area.height // 2)
        thick = max(1, round(outline * self.scale)) if outline else 0
        shape = (area.left, area.top, area.right, area.bottom), int(color), corner, thick
        in_bands(area.clip(self.surface.get_clip()), lambda clip: draw_box(self.pixels, clip, *shape))

    def card(self, rect: FRect, radius: float = 10) -> None:
        self.box(rect, self.theme.surface, radius)
        self.box(rect, self.theme.line, radius, outline=1)

    def rule(self, x: float, y: float, width: float) -> None:
        self.box(FRect(x, y, width, 1 / self.scale), self.theme.line)

    def dim(self) -> None:
        """Darken everything, behind a dialog."""
        self.pixels >>= 1
        self.pixels &= 0x7F7F7F
        self.pixels |= 0xFF000000

    def icon(self, name: str, centre: Point, color: int, side: float = 20) -> None:
        image = icons.icon(name, max(4, round(side * self.scale)), color)
        self.surface.blit(image, image.get_rect(center=(centre[0] * self.scale, centre[1] * self.scale)))

    def picture(self, image: pygame.Surface, centre: Point, alpha: float = 1.0) -> None:
        if alpha < 1:  # with `set_alpha`, pygame would paint its clear corners wherever another picture lies
            image = image.copy()
            image.fill((255, 255, 255, round(255 * alpha)), special_flags=pygame.BLEND_RGBA_MULT)
        self.surface.blit(image, image.get_rect(center=(round(centre[0] * self.scale), round(centre[1] * self.scale))))

    def width(self, words: str, size: float = BODY, bold: bool = False) -> float:
        return fonts.width(words, round(size * self.scale), bold) / self.scale

    def fits(self, words: str, room: float, size: float = BODY, bold: bool = False) -> bool:
        """Whether `text` can show the words whole, if it shrinks them as far as it may."""
        return fonts.width(words, self._least_pixels(size), bold) <= room * self.scale

    def _least_pixels(self, size: float) -> int:
        return ceil(_MOST_SHRINK * size * self.scale)

    def text(
        self, words: str, at: Point, size: float = BODY, color: int | None = None,
        align: Align = "left", bold: bool = False, room: float | None = None,
    ) -> FRect:  # fmt: skip
        """One line, centred on `at` in height. To fit `room` it shrinks a little, then is cut."""
        pixels = round(size * self.scale)
        if room is not None:
            room = round(room * self.scale) + 1
            while fonts.width(words, pixels, bold) > room and pixels > self._least_pixels(size):
                pixels -= 1
            if (fitted := fonts.shortened(words, pixels, bold, room)) != words:
                self.cut_short.append(words)
                words = fitted
        image = fonts.rendered(words, pixels, bold, self.theme.ink if color is None else color)
        x = round(at[0] * self.scale - _ANCHOR[align] * image.width)
        y = floor(at[1] * self.scale - fonts.height(pixels, bold) / 2 + 0.5)
        self.surface.blit(image, (x, y))
        return FRect([part / self.scale for part in (x, y, *image.size)])

    def lines(self, words: str, width: float, size: float = BODY, bold: bool = False) -> tuple[str, ...]:
        return fonts.wrapped(words, round(size * self.scale), bold, round(width * self.scale))

    def paragraph(
        self, words: str, x: float, y: float, width: float, size: float = BODY,
        color: int | None = None, bold: bool = False,
    ) -> float:  # fmt: skip
        """Wrapped text from its top left corner. Returns the y below it."""
        for line in self.lines(words, width, size, bold):
            self.text(line, (x, y + size * LINE_HEIGHT / 2), size, color, bold=bold)
            y += size * LINE_HEIGHT
        return y

    def _raster(self, draw: Callable[..., None], shapes: Array, heights: Array, *more: object) -> None:
        in_bands(self.surface.get_clip(), lambda clip: draw(self.pixels, self.nearness, clip, shapes, *more), heights)

    def strokes(
        self, starts: Any, ends: Any, color: Any, width: Any = 1.0, *,
        end_width: Any = None, alpha: float = 1.0, dash: float = 0.0,
    ) -> None:  # fmt: skip
        """Points are x and y, with a nearness too if spheres may hide them."""
        starts, ends = np.atleast_2d(starts, ends)
        rows = np.empty((max(len(starts), len(ends)) if len(starts) and len(ends) else 0, 2, 4))
        for end, (points, thick) in enumerate([(starts, width), (ends, width if end_width is None else end_width)]):
            rows[:, end, :2] = points[:, :2] * self.scale
            rows[:, end, 2] = points[:, 2] if points.shape[1] > 2 else 1e300
            rows[:, end, 3] = thick * self.scale / 2
        colors = np.full(len(rows), color, np.int64)
        self._raster(
            draw_strokes,
            rows.reshape(-1, 8),
            (rows[:, 0, 1] + rows[:, 1, 1]) / 2,
            colors,
            float(alpha),
            float(dash * self.scale),
        )

    def polyline(self, points: Array, color: int, width: float = 1.0, dash: float = 0.0) -> None:
        self.strokes(points[:-1], points[1:], color, width, dash=dash)

    def arrows(
        self, starts: Any, tips: Any, color: Any, width: float = 2.5, *,
        alpha: float = 1.0, dash: float = 0.0, halo: int | None = None,
    ) -> None:  # fmt: skip
        starts, tips = np.atleast_2d(starts, tips)
        lengths = np.maximum(np.hypot(*(tips - starts)[:, :2].T), 1e-9)
        heads = np.minimum(6 + 2.6 * width, 0.7 * lengths)
        necks = tips + (starts - tips) * (heads / lengths)[:, None]
        if halo is not None:
            self.strokes(starts, necks, halo, width + 2, alpha=0.8 * alpha)
            self.strokes(necks, tips, halo, 0.85 * heads + 2.5, end_width=2.0, alpha=0.8 * alpha)
        self.strokes(necks, starts, color, width, alpha=alpha, dash=dash)
        self.strokes(necks, tips, color, 0.85 * heads, end_width=0.0, alpha=alpha)

    def discs(self, centres: Any, radii: Any, color: Any, *, rim: float = 0.0, alpha: float = 1.0) -> None:
        centres = np.atleast_2d(centres)
        rows = np.empty((len(centres), 4))
        rows[:, :2] = centres[:, :2] * self.scale
        rows[:, 2] = centres[:, 2] if centres.shape[1] > 2 else IN_FRONT
        rows[:, 3] = radii * self.scale
        colors = np.full(len(rows), color, np.int64)
        self._raster(draw_discs, rows, rows[:, 1], colors, float(alpha), float(rim * self.scale))

    def spheres(self, discs: Array, colors: Array, is_3d: bool = False, has_outlines: bool = True) -> None:
        """Rows as `draw_spheres` takes them, in pixels. With `is_3d` they hide what lies behind."""
        colors, tables = np.asarray(colors, np.int64), shading()
        if is_3d and len(discs):
            x, y, radii = discs[:, 0], discs[:, 1], discs[:, 2] + 1
            edges = np.nan_to_num(
                [*np.fmin.reduce([x - radii, y - radii], axis=1), *np.fmax.reduce([x + radii, y + radii], axis=1)]
            )
            left, top, right, bottom = edges.clip(0, 1e6).astype(int).tolist()
            area = self.surface.get_clip().clip(left, top, right - left + 1, bottom - top + 1)
            self._deep = self._deep.union(area) if self._deep else area

        def paint(clip: Clip) -> None:
            hidden = np.zeros(len(discs) if is_3d else 0, np.int64)
            if is_3d:
                find_hidden_rows(clip, discs, np.zeros((clip[3], clip[2] // WORD + 2), np.int64), hidden)
            draw_spheres(self.pixels, self.nearness, clip, discs, hidden, colors, tables, is_3d, has_outlines)

        in_bands(self.surface.get_clip(), paint, discs[:, 1])

    def spots(self, discs: Array, rotations: Array, colors: Array) -> None:
        """On spheres of these colours, as `draw_spots` takes them. The rotations lead to the screen's axes."""
        ways = np.ascontiguousarray(spots.WAYS @ rotations.transpose(0, 2, 1) * [1, -1, 1])
        inks = np.array([spots.color_on(color) for color in colors.tolist()], np.int64)
        self._raster(draw_spots, discs, discs[:, 1], ways, inks, spots.SIZE, spots.ALPHA)

    def polygon(self, points: Array, color: int, alpha: float = 1.0) -> None:
        """A convex polygon."""
        corners, clip = points[:, :2] * self.scale, self.surface.get_clip()
        if not np.isfinite(corners).all():
            return
        for axis, sign, bound in ((0, -1, clip.left), (0, 1, clip.right), (1, -1, clip.top), (1, 1, clip.bottom)):
            corners = _cut(corners, sign * (corners[:, axis] - bound))
        if len(corners) > 2:
            pygame.gfxdraw.filled_polygon(self.surface, corners.round().tolist(), (*rgb(color), round(255 * alpha)))


def _surface_of(pixels: Array) -> pygame.Surface:
    """It shares their memory. With no alpha channel, it is copied to another surface, not blended."""
    surface = pygame.image.frombuffer(pixels.data, pixels.shape[::-1], "BGRA")
    surface.set_alpha(None)
    return surface


def _cut(corners: Array, beyond: Array) -> Array:
    """The part of a polygon where `beyond` is not positive. SDL fails on far-off corners."""
    if not (beyond > 0).any():
        return corners
    kept = []
    for index, corner in enumerate(corners):
        if (beyond[index] > 0) != (beyond[index - 1] > 0):
            share = beyond[index] / (beyond[index] - beyond[index - 1])
            kept.append(corner + share * (corners[index - 1] - corner))
        if beyond[index] <= 0:
            kept.append(corner)
    return np.array(kept).reshape(-1, 2)
