"""The one transform between metres and the screen."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Literal

import numpy as np
from pygame import FRect

from app.drawing.painter import Point, Points
from app.drawing.raster.perspective import to_screen
from physics.support import Array

_EYE_DISTANCE = 4.0  # in radii of the scene; zooming narrows the lens, so the eye stays outside
MARGIN = 18.0  # layout units
_GRAZING = 0.12  # sine of the pitch under which the floor is too edge-on to drag along
_STEEP = 0.87  # and that over which an upright plane is
_GLIDE = 0.45  # s
_LEAST_ZOOM, _MOST_ZOOM = 1e-3, 1e5
VIEWS = {"slant": (22, 24), "top": (0, 90), "front": (0, 0), "side": (90, 0)}  # yaw and pitch, in degrees
UP = np.array([0.0, 1.0, 0.0])
_FROM_BEHIND = np.diag([1.0, -1.0, -1.0])  # the axes with which x runs to the right, and y down
_CORNERS = (np.arange(8)[:, None] >> np.arange(3)) & 1
Way = Literal["upright", "level"] | int  # of a drag in 3D: in the plane that faces the eye, along the floor, or an axis


def padded(vectors: Points) -> Array:
    """Rows of three parts."""
    rows = np.array(vectors, float, copy=None, ndmin=2)
    if rows.shape[1] == 3:
        return rows
    full = np.zeros((len(rows), 3))
    full[:, : rows.shape[1]] = rows
    return full


def corners_of(lows: Array, highs: Array) -> Array:
    """The eight of one box, or of each of several. A corner's number has a bit for each axis on which it is high."""
    return np.where(_CORNERS, highs[..., None, :], lows[..., None, :])


@lru_cache(4)
def _axes(yaw: float, pitch: float) -> Array:
    sy, cy, sp, cp = math.sin(yaw), math.cos(yaw), math.sin(pitch), math.cos(pitch)
    return np.array([[cy, 0, -sy], [-sy * sp, cp, -cy * sp], [sy * cp, sp, cy * cp]])


class Camera:
    def __init__(self, bounds: Array) -> None:
        self.is_3d = bounds.shape[1] == 3
        self.yaw, self.pitch = map(math.radians, VIEWS["slant" if self.is_3d else "front"])
        self.y_down = False  # only in 2D
        self.viewport = FRect(0, 0, 1, 1)
        self.lanes = 0.0  # layout units kept free above and below
        self.lift = 0.0  # layout units by which the centre is above the viewport's
        self.origin = np.zeros(3)  # of the frame of reference, which the camera rides
        self.side = "slant"  # one of VIEWS, "hit", or nothing once it has been turned by hand
        self._glide: Array | None = None  # its first pose and its last
        self._glided = 0.0  # s
        self.fit(bounds)

    def fit(self, bounds: Array) -> None:
        """Frame a region, given relative to the frame of reference."""
        self.glide_on()
        self._bounds, (low, high) = bounds, padded(bounds)
        self.centre, self.zoom = (low + high) / 2, 1.0
        self.half = (high - low) / 2
        self.floor = np.array([low, high])  # in open space, the corners of the room that has the floor
        self.distance = _EYE_DISTANCE * math.hypot(*self.half)
        corners = corners_of(-self.half, self.half) @ self.axes.T
        if self.is_3d:
            corners[:, :2] *= (self.distance / (self.distance - corners[:, 2]))[:, None]
        lowest, highest = corners[:, :2].min(axis=0), corners[:, :2].max(axis=0)
        self.centre += (lowest + highest) / 2 @ self.axes[:2]
        self._seen = np.maximum((highest - lowest) / 2, 1e-3 * self.half.max()) * (1.04 if self.is_3d else 1)

    @property
    def axes(self) -> Array:
        """Rows: right, up, and towards the eye."""
        return _FROM_BEHIND if self.y_down else _axes(self.yaw, self.pitch)

    @property
    def scale(self) -> float:
        """Layout units to a metre, at the centre."""
        room = (
            max(self.viewport.width / 2 - MARGIN, 1),
            max(self.viewport.height / 2 - MARGIN - self.lanes, self.viewport.height / 8),
        )
        return float(self.zoom * min(room[0] / self._seen[0], room[1] / self._seen[1]))

    @property
    def middle(self) -> tuple[float, float]:
        """Where the centre is on the screen."""
        return self.viewport.centerx, self.viewport.centery - self.lift

    @property
    def eye(self) -> Array:
        return self.origin + self.centre + self.axes[2] * self.distance

    def project(self, points: Points) -> Array:
        """Rows of x, y and nearness, which is 1 at the centre. NaN behind the eye."""
        seen, scale, (x, y) = np.subtract(padded(points), self.origin + self.centre, order="C"), self.scale, self.middle
        if self.is_3d:
            to_screen(seen, self.axes, float(self.distance), scale, x, y)
            return seen
        seen[:, 0] = x + scale * seen[:, 0]
        seen[:, 1] = y + (scale if self.y_down else -scale) * seen[:, 1]
        seen[:, 2] = 1.0
        return seen

    def facing_point(self, at: Point) -> Array:
        """The point under the pointer, in the plane through the centre that faces the eye."""
        across = np.array([at[0] - self.viewport.centerx, self.middle[1] - at[1]]) / self.scale
        return self.origin + self.centre + across @ self.axes[:2]

    def rays(self, density: float) -> Array:
        """The matrix that turns a pixel's (x, y, 1) into a direction from the eye, at so many pixels to a unit."""
        (right, up, back), (x, y) = self.axes, self.middle
        return np.column_stack([right / density, -up / density, y * up - x * right - self.scale * self.distance * back])

    def _normal(self, way: Way) -> Array:
        """Of the plane in which a drag is followed. One that is seen edge-on gives way to the other."""
        if isinstance(way, int):  # the plane through that axis which faces the eye best
            return np.asarray(self.axes[2] * (np.arange(3) != way))
        if abs(math.sin(self.pitch)) > (_GRAZING if way == "level" else _STEEP):
            return UP
        return np.array([math.sin(self.yaw), 0, math.cos(self.yaw)])

    def moves_along(self, way: Way) -> Array:
        """For each axis, whether a drag changes it."""
        if isinstance(way, int):
            return np.asarray(np.arange(3) == way)
        return np.asarray((abs(self._normal(way)) < 1 - 1e-9) & ((UP == 0) | (way == "upright")))

    def point_under(self, at: Point, through: Array, way: Way = "upright") -> Array:
        """In 3D, the point under the pointer that a drag from `through` can reach."""
        target = self.facing_point(at)
        if not self.is_3d:
            return target
        ray, normal = (target - self.eye) / self.distance, self._normal(way)
        height, slope = (through - self.eye) @ normal, ray @ normal
        reach = min(height / slope, 3 * self.distance) if height * slope > 0 else 3 * self.distance
        return np.where(self.moves_along(way), self.eye + ray * reach, through)

    def pan(self, right: float, down: float) -> None:
        self._stop_gliding()
        self.centre = self.centre - np.array([right, -down]) @ self.axes[:2] / self.scale

    def orbit(self, right: float, down: float, pivot: Array | None = None) -> None:
        """The pivot keeps its place on the screen. With none, the middle of the view does."""
        pivot = self.centre if pivot is None else pivot - self.origin
        seen = self.axes @ (pivot - self.centre)
        self.yaw -= right * 0.008
        self.pitch = min(max(self.pitch + down * 0.008, -math.pi / 2), math.pi / 2)
        self.centre, self.side, self._glide = pivot - seen @ self.axes, "", None

    def look_from(self, side: str) -> None:
        """One of VIEWS. The view is fitted again, since its outline changes."""
        with self.gliding():
            self.yaw, self.pitch = map(math.radians, VIEWS[side])
            self.side = side
            self.fit(self._bounds)

    def carry(self, shift: Array) -> None:
        """Move along with a body. An open floor comes too, at its own height."""
        self.centre, self.floor = self.centre + shift, self.floor + shift * (1 - UP)
        if self._glide is not None:
            self._glide[:, 2:5] += shift

    def leave_frame(self, bounds: Array) -> None:
        """Go on looking at the same place, from the lab frame. Later views are fitted to these bounds."""
        self.glide_on()
        self.centre, self.floor = self.centre + self.origin, self.floor + self.origin
        self.origin, self._bounds = np.zeros(3), bounds

    @property
    def _pose(self) -> Array:
        """As numbers that change evenly in a glide."""
        return np.r_[self.yaw, self.pitch, self.centre, np.log([self.zoom, self.distance, *self._seen])]

    @_pose.setter
    def _pose(self, pose: Array) -> None:
        (self.yaw, self.pitch), self.centre = pose[:2].tolist(), pose[2:5].copy()
        (self.zoom, self.distance), self._seen = np.exp(pose[5:7]).tolist(), np.exp(pose[7:])

    @contextmanager
    def gliding(self) -> Iterator[None]:
        """In 3D, where a jump would lose the viewer, the camera takes a moment over what is done to it here."""
        start = self._pose
        self.glide_on()
        yield
        if self.is_3d:
            start[0] += round((self.yaw - start[0]) / math.tau) * math.tau  # the short way round
            self._glide, self._glided, self._pose = np.array([start, self._pose]), 0.0, start

    @property
    def is_gliding(self) -> bool:
        return self._glide is not None

    def glide_on(self, seconds: float = _GLIDE) -> None:
        if self._glide is None:
            return
        self._glided += seconds
        share, (start, end) = self._glided / _GLIDE, self._glide
        self._pose = start + share * share * (3 - 2 * share) * (end - start) if share < 1 else end
        self._glide = self._glide if share < 1 else None

    def _stop_gliding(self) -> None:
        """Where it has got to. If it was turning, that is none of the named sides."""
        if self._glide is not None and not np.allclose(*self._glide[:, :2]):
            self.side = ""
        self._glide = None

    def zoom_at(self, at: Point, factor: float) -> None:
        self._stop_gliding()
        before = self.facing_point(at)
        self.zoom = min(max(self.zoom * factor, _LEAST_ZOOM), _MOST_ZOOM)
        self.centre = self.centre + before - self.facing_point(at)

    def look_at(self, point: Point, radius: float) -> None:
        """Centre on a point, and come near enough for something of this radius to be seen well."""
        self.centre = padded(point)[0] - self.origin
        self.zoom = min(max(self.zoom, self.zoom * 45 / (radius * self.scale)), _MOST_ZOOM)

    def face(self, one: Point, other: Point) -> None:
        """Look square on at the plane of two directions, from above if it lies, or else from the nearer side."""
        one, other = padded(one)[0], padded(other)[0]
        normal = np.cross(one, other)
        if math.hypot(*normal) <= 1e-9 * math.hypot(*other):  # head-on: any plane through the line
            normal = self.axes[2] - (self.axes[2] @ one) * one
            normal = normal if math.hypot(*normal) > 1e-6 else self.axes[0]
        normal = normal / math.hypot(*normal)
        normal *= math.copysign(1, normal[1] if abs(normal[1]) > 0.3 else normal @ self.axes[2])
        self.pitch = math.asin(min(max(normal[1], -1), 1))
        if abs(normal[1]) < 1 - 1e-9:
            self.yaw = math.atan2(normal[0], normal[2])
        self.side = "hit"
        self.fit(self._bounds)

    def visible(self) -> Array:
        """The lowest and highest corner of about what is in view."""
        half = self.half / self.zoom
        if not self.is_3d:
            half = np.array([self.viewport.width, self.viewport.height, 0]) / (2 * self.scale)
        return self.origin + self.centre - UP * self.lift / self.scale + np.stack([-half, half])
