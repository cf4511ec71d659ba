"""One frame of the stage: what every overlay needs, and drawing in metres."""

import math
from functools import cached_property
from typing import Any

import numpy as np
from pygame import FRect

from app.drawing import theme
from app.drawing.painter import SMALL, Painter, Point, Points
from app.stage.camera import Camera, padded
from app.state.lab import Lab
from app.text import numbers
from physics import Collision
from physics.support.arrays import Array

_ARROW_SHARE = 0.12  # of the scene's width, for its fastest sphere
_EDGES = np.array([(a, a | bit) for bit in (1, 2, 4) for a in range(8) if not a & bit])
_CORNERS = (np.arange(8)[:, None] >> np.arange(3)) & 1


def color_of(lab: Lab, sphere: int | None) -> int:
    """A sphere's own colour, also after it has been removed. A wall is grey."""
    if sphere is None:
        return 0x7F8794
    row = lab.moment.row(sphere)
    chosen = -1 if row is None else lab.moment.spheres.colors[row]
    return int(theme.sphere_colors(np.array(sphere), np.array(chosen)))


def arrow_length(lab: Lab, camera: Camera) -> float:
    """Metres of arrow for a scene's usual speed or momentum. It keeps its size on the screen."""
    return _ARROW_SHARE * lab.scales.length / camera.zoom


def grid_step(camera: Camera) -> float:
    return numbers.round_step((48 if camera.deep else 36) / camera.scale)


class Sketch:
    def __init__(self, painter: Painter, camera: Camera, lab: Lab) -> None:
        self.painter, self.camera, self.lab = painter, camera, lab
        self.theme, self.view, self.moment, self.frame = (painter.theme, lab.view, lab.moment, lab.frame)
        self.spheres = self.moment.spheres
        self.legend: dict[str, tuple[str, int]] = {}  # label: (style, colour)
        self.marks: list[tuple[int, Array]] = []  # serials of hits, and where they are drawn
        self.hint = ""  # on the gesture in progress
        self.strays: dict[int, Array] = {}  # rows of spheres out of sight, and where they are pointed to
        self.shafts: list[tuple[Array, Array]] = []  # ends of arrows that may cross a number
        self._taken: list[FRect] = []
        self._labels: list[tuple[str, Point, float, int, float]] = []

    @cached_property
    def centres(self) -> Array:
        """Of the spheres, on the screen."""
        return self.camera.project(self.spheres.positions)

    @cached_property
    def radii(self) -> Array:
        return self.spheres.radii * self.camera.scale * self.centres[:, 2]

    @property
    def top_speed(self) -> float:
        """Where colouring by speed ends: about twice the scene's first rms speed."""
        return float(f"{2 * math.sqrt(2 * self.lab.scales.energy / (self.moment.mass or 1)):.2g}")

    @cached_property
    def colors(self) -> Array:
        if not self.view.speed_colors:
            return theme.sphere_colors(self.moment.ids, self.spheres.colors)
        speeds = self.moment.speeds_in(self.frame)
        return theme.speed_ramp()[np.minimum(speeds * (255 / self.top_speed), 255).astype(int)]

    @cached_property
    def selected_rows(self) -> list[int]:
        return np.searchsorted(self.moment.ids, self.lab.selection.spheres).tolist()

    @cached_property
    def examined(self) -> Collision | None:
        """The picked hit, while the stage is at its instant."""
        return None if self.lab.guessing else self.lab.player.examined

    @cached_property
    def examined_rows(self) -> list[int]:
        bodies = (self.examined.first, self.examined.second) if self.examined else ()
        return [row for body in bodies if (row := self.moment.row(body)) is not None]

    def rows_for(self, most: int) -> Array:
        """All spheres if there are no more than so many, or else the selected ones."""
        return np.arange(len(self.spheres)) if len(self.spheres) <= most else np.array(self.selected_rows, int)

    def ink_of(self, sphere: int | None) -> int:
        return self.theme.legible(color_of(self.lab, sphere))

    def lines(self, starts: Points, ends: Points, color: Any, width: float = 1.0, **style: Any) -> None:
        self.painter.strokes(self.camera.project(starts), self.camera.project(ends), color, width, **style)

    def path(self, points: Array, color: int, width: float, dash: float = 0.0) -> None:
        seen = self.camera.project(points)
        if dash and len(seen) > 1:  # dots, evenly spaced along the whole path
            seen = seen[np.isfinite(seen).all(axis=1)]
            run = np.r_[0, np.cumsum(np.hypot(*np.diff(seen[:, :2], axis=0).T))][: len(seen)]
            if len(seen) > 1:
                marks = np.arange(0, min(run[-1], 400 * dash), dash)
                self.painter.discs(np.column_stack([np.interp(marks, run, part) for part in seen.T]), width, color)
        else:
            self.painter.polyline(seen, color, width)

    def cuboids(self, lows: Array, highs: Array, color: int, width: float = 1.0, **style: Any) -> None:
        lows, highs = padded(lows), padded(highs)
        corners = lows[:, None] + _CORNERS * (highs - lows)[:, None]
        edges = _EDGES if self.camera.deep else _EDGES[(_EDGES < 4).all(axis=1)]
        starts, ends = (corners[:, edges[:, end]].reshape(-1, 3) for end in (0, 1))
        self.lines(starts, ends, color, width, **style)

    def rings(
        self, positions: Points, radii: Any, color: Any, rim: float = 2.0, extra: float = 0.0, **style: Any
    ) -> None:
        seen = self.camera.project(positions)
        sizes = radii * self.camera.scale * seen[:, 2] + extra
        seen[:, 2] *= 1 + 0.2 * radii / self.camera.distance  # clear of the sphere's own rim
        self.painter.discs(seen, sizes, color, rim=rim, **style)

    def from_surface(self, centres: Array, radii: Array, lengths: Array) -> tuple[Array, Array]:
        """Screen ends of arrows that start where they leave their spheres."""
        sizes = np.sqrt((lengths**2).sum(axis=1))
        starts = centres + lengths * np.divide(radii, sizes, out=np.zeros(len(sizes)), where=sizes > 0)[:, None]
        return self.camera.project(starts), self.camera.project(starts + lengths)

    def keep_clear(self, centre: Point, radius: float) -> None:
        if math.isfinite(radius) and abs(centre[0]) + abs(centre[1]) + radius < 1e6:
            self._taken.append(FRect(centre[0] - radius, centre[1] - radius, 2 * radius, 2 * radius))

    def keep_clear_of(self, rect: FRect) -> None:
        self._taken.append(rect)

    def label(self, text: str, near: Point, distance: float, color: int, angle: float = -math.pi / 2) -> None:
        """Ask for a label beside a point. It goes where there is room, or gives way."""
        if self.camera.viewport.collidepoint(*np.clip(np.nan_to_num(near[:2], nan=-1), -1e6, 1e6)):
            self._labels.append((text, near, distance, color, angle))

    def place_labels(self) -> None:
        painter = self.painter
        for text, near, distance, color, angle in self._labels:
            lines = text.split("\n")
            plate = FRect(0, 0, max(painter.width(line, SMALL + 1, True) for line in lines) + 10, 18 * len(lines) + 3)
            for turn in (0, math.pi, 0.8, -0.8, 2.4, -2.4, 1.57, -1.57):
                x, y = math.cos(angle + turn), math.sin(angle + turn)
                push = min(distance, 1e6) + 4 + abs(x) * plate.width / 2 + abs(y) * plate.height / 2
                plate.center = near[0] + x * push, near[1] + y * push
                plate.clamp_ip(self.camera.viewport.inflate(-4, -4))
                if not plate.collidepoint(near[0], near[1]) and plate.collidelist(self._taken) < 0:
                    self._taken.append(plate)
                    painter.box(plate, self.theme.floor, 5)
                    for index, line in enumerate(lines):
                        painter.text(
                            line, (plate.centerx, plate.y + 10.5 + 18 * index), SMALL + 1, color, "center", True
                        )
                    break
