"""The one transform between metres and the screen."""

import math
from functools import lru_cache

import numpy as np
from pygame import FRect

from app.drawing.painter import Point, Points
from physics.support import Array

_EYE_DISTANCE = 4.0  # in radii of the scene; zooming narrows the lens, so the eye stays outside
_MARGIN = 18.0
_GRAZING = 0.12  # sine of the angle under which a plane is too edge-on to drag along
VIEWS = {"slant": (22, 24), "top": (0, 90), "front": (0, 0), "side": (90, 0)}  # yaw and pitch, in degrees
UP = np.array([0.0, 1.0, 0.0])


def padded(vectors: Points) -> Array:
    """Rows of three parts."""
    rows = np.atleast_2d(np.asarray(vectors, float))
    if rows.shape[1] == 3:
        return rows
    full = np.zeros((len(rows), 3))
    full[:, : rows.shape[1]] = rows
    return full


@lru_cache(4)
def _axes(yaw: float, pitch: float) -> Array:
    sy, cy, sp, cp = math.sin(yaw), math.cos(yaw), math.sin(pitch), math.cos(pitch)
    return np.array([[cy, 0, -sy], [-sy * sp, cp, -cy * sp], [sy * cp, sp, cy * cp]])


class Camera:
    def __init__(self, bounds: Array) -> None:
        self.is_3d = bounds.shape[1] == 3
        self.yaw, self.pitch = map(math.radians, VIEWS["slant" if self.is_3d else "front"])
        self.viewport = FRect(0, 0, 1, 1)
        self.lanes = 0.0  # layout units kept free above and below
        self.lift = 0.0  # layout units by which the centre is above the viewport's
        self.origin = np.zeros(3)  # of the frame of reference, which the camera rides
        self.fit(bounds)

    def fit(self, bounds: Array) -> None:
        """Frame a region, given relative to the frame of reference."""
        self._bounds, (low, high) = bounds, padded(bounds)
        self.centre, self.zoom = (low + high) / 2, 1.0
        self.half = (high - low) / 2
        self.distance = _EYE_DISTANCE * math.hypot(*self.half)
        corners = (np.indices((2, 2, 2)).reshape(3, -1).T * 2 - 1) * self.half @ self.axes.T
        if self.is_3d:
            corners[:, :2] *= (self.distance / (self.distance - corners[:, 2]))[:, None]
        lowest, highest = corners[:, :2].min(axis=0), corners[:, :2].max(axis=0)
        self.centre += (lowest + highest) / 2 @ self.axes[:2]
        self._seen = np.maximum((highest - lowest) / 2, 1e-3 * self.half.max()) * (1.04 if self.is_3d else 1)

    @property
    def axes(self) -> Array:
        """Rows: right, up, and towards the eye."""
        return _axes(self.yaw, self.pitch)

    @property
    def scale(self) -> float:
        """Layout units to a metre, at the centre."""
        room = (
            max(self.viewport.width / 2 - _MARGIN, 1),
            max(self.viewport.height / 2 - _MARGIN - self.lanes, self.viewport.height / 8),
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
        offsets, scale = padded(points) - (self.origin + self.centre), self.scale
        seen = offsets
        nearness: Array | float = 1.0
        if self.is_3d:
            seen = np.einsum("ij,kj->ik", offsets, self.axes)
            depth = 1 - seen[:, 2] / self.distance
            nearness = 1 / np.where(depth > 0.05, depth, np.nan)
        seen[:, 0] = self.viewport.centerx + scale * nearness * seen[:, 0]
        seen[:, 1] = self.middle[1] - scale * nearness * seen[:, 1]
        seen[:, 2] = nearness
        return seen

    def facing_point(self, at: Point) -> Array:
        """The point under the pointer, in the plane through the centre that faces the eye."""
        across = np.array([at[0] - self.viewport.centerx, self.middle[1] - at[1]]) / self.scale
        return self.origin + self.centre + across @ self.axes[:2]

    def point_under(self, at: Point, through: Array, upright: bool = False) -> Array:
        """In 3D, the point on the level plane through a point, or straight above or below it."""
        target = self.facing_point(at)
        if not self.is_3d:
            return target
        ray = (target - self.eye) / self.distance
        level = not upright and abs(math.sin(self.pitch)) > _GRAZING
        normal = UP if level else np.array([math.sin(self.yaw), 0, math.cos(self.yaw)])
        height, slope = (through - self.eye) @ normal, ray @ normal
        reach = min(height / slope, 3 * self.distance) if height * slope > 0 else 3 * self.distance
        move = self.eye + ray * reach - through
        return through + (move * UP if upright else move * (1 - UP))

    def pan(self, right: float, down: float) -> None:
        self.centre = self.centre - np.array([right, -down]) @ self.axes[:2] / self.scale

    def orbit(self, right: float, down: float) -> None:
        self.yaw -= right * 0.008
        self.pitch = min(max(self.pitch + down * 0.008, -math.pi / 2), math.pi / 2)

    def look_from(self, side: str) -> None:
        """One of VIEWS. The view is fitted again, since its outline changes."""
        self.yaw, self.pitch = map(math.radians, VIEWS[side])
        self.fit(self._bounds)

    @property
    def side(self) -> str:
        return next(
            (name for name, angles in VIEWS.items() if (self.yaw, self.pitch) == tuple(map(math.radians, angles))), ""
        )

    def zoom_at(self, at: Point, factor: float) -> None:
        before = self.facing_point(at)
        self.zoom = min(max(self.zoom * factor, 1e-3), 1e5)
        self.centre = self.centre + before - self.facing_point(at)

    def look_at(self, point: Point, radius: float) -> None:
        """Centre on a point, and come near enough for something of this radius to be seen well."""
        self.centre = padded(point)[0] - self.origin
        self.zoom = min(max(self.zoom, self.zoom * 45 / (radius * self.scale)), 1e5)

    def face(self, one: Point, other: Point) -> None:
        """Look square on at the plane of two directions, from the nearer side."""
        one, other = padded(one)[0], padded(other)[0]
        normal = np.cross(one, other)
        if math.hypot(*normal) <= 1e-9 * math.hypot(*other):  # head-on: any plane through the line
            normal = self.axes[2] - (self.axes[2] @ one) * one
            normal = normal if math.hypot(*normal) > 1e-6 else self.axes[0]
        normal = normal / math.hypot(*normal) * (1 if normal @ self.axes[2] >= 0 else -1)
        self.pitch = math.asin(min(max(normal[1], -1), 1))
        if abs(normal[1]) < 1 - 1e-9:
            self.yaw = math.atan2(normal[0], normal[2])

    def visible(self) -> Array:
        """The lowest and highest corner of about what is in view."""
        half = self.half / self.zoom
        if not self.is_3d:
            half = np.array([self.viewport.width, self.viewport.height, 0]) / (2 * self.scale)
        return self.origin + self.centre - UP * self.lift / self.scale + np.stack([-half, half])
