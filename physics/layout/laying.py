"""Laying a sphere exactly on a surface, and keeping it there when the surface changes.

Exactly matters: a sphere that starts a hair above a slope bounces all the way down it.
"""

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from physics.layout.placement import Room
from physics.parts import Part, of_kind
from physics.parts.part import Box, Point
from physics.parts.thin_wall import Seat, ThinWall
from physics.spheres import Spheres
from physics.support.arrays import Array

_LYING = 1e-6  # radii of gap within which a sphere lies on a surface
_EXACT = 1e-13  # share of the sizes involved that is left to rounding
_SHEER = 1e-9  # the cosine within which a surface counts as upright
_UNDERSIDE = 0.5  # radii by which a centre must be beneath a thin wall, for its underside to be meant
_FARTHEST = 2.0  # radii that a sphere moves on from where it is laid, to fit into a corner
_MOST_STEPS = 12


class Touch(NamedTuple):
    gap: float  # m, between the sphere and the surface
    place: Array  # of its centre, once it touches
    normal: Array  # from the surface to the sphere


def _flat(point: Array) -> complex:
    return complex(point[0], point[1])


def _spatial(point: complex, like: Array) -> Array:
    """With the z of another point, if that has one."""
    return np.r_[point.real, point.imag, like[2:]]


def _touch_of_ball(centre: Array, size: float, point: Array, radius: float) -> Touch:
    distance = math.dist(point, centre)
    normal = (point - centre) / distance if distance else np.eye(len(point))[min(1, len(point) - 1)]
    return Touch(distance - size - radius, centre + (size + radius) * normal, normal)


def _touches_of_box(room: Room, point: Array, radius: float) -> Iterator[Touch]:
    for axis, size in enumerate(room.box or ()):
        for sign, wall in ((1, -size / 2), (-1, size / 2 if axis else min(size / 2, room.right))):
            place = point.copy()
            place[axis] = wall + sign * radius
            yield Touch(sign * (point[axis] - place[axis]), place, sign * np.eye(len(point))[axis])


def _walls_near(parts: Collection[Part], point: Array, distance: float) -> list[ThinWall]:
    spans = ((wall, wall.span) for wall in of_kind(ThinWall, parts))
    return [wall for wall, (low, high) in spans if low - distance <= point[0] <= high + distance]


def _fitted(room: Room, start: Array, radius: float) -> Array | None:
    """The place near by at which a sphere touches all that it touched or overlapped. Found by Newton's method."""
    scope = (1 + _FARTHEST) * radius
    balls = np.flatnonzero(room.clearances(start) <= scope)
    curves = [curve for wall in _walls_near(room.sheets, start, scope) for curve in wall.curves]
    point, noise, held = start, _EXACT * (radius + abs(start).max()), set[int]()
    for _step in range(_MOST_STEPS):
        nearest = [_spatial(curve.at(curve.share_of(_flat(point))), point) for curve in curves]
        touches = [
            *_touches_of_box(room, point, radius),
            *(_touch_of_ball(room.positions[ball], room.radii[ball], point, radius) for ball in balls),
            *(_touch_of_ball(each, 0.0, point, radius) for each in nearest),
        ]
        held |= {index for index, touch in enumerate(touches) if touch.gap <= noise}
        gaps = np.array([touches[index].gap for index in held])
        if (abs(gaps) <= noise).all():
            return point
        point = point - np.linalg.lstsq(np.array([touches[index].normal for index in held]), gaps, rcond=None)[0]
        if math.dist(point, start) > _FARTHEST * radius:
            break
    return None


@dataclass(frozen=True)
class Surfaces:
    """The box and the parts, as things that a sphere can lie on."""

    parts: Collection[Part]
    box: Box
    gravity: Point | None

    def _upward(self, normal: Array) -> float:
        """1 for a level floor, 0 for an upright wall and -1 for a ceiling. With no gravity, nothing bears a sphere."""
        pull = math.hypot(*self.gravity or ())
        return -float(normal @ self.gravity) / pull if self.gravity and pull else -1.0

    def _bears(self, normal: Array) -> bool:
        """An upright face counts, since the rim of a half-pipe is one."""
        return self._upward(normal) >= -_SHEER

    def _room(self, dimensions: int) -> Room:
        return Room.among(np.zeros((0, dimensions)), np.zeros(0), self.box, self.parts)

    def _touch_of_wall(self, wall: ThinWall, point: Array, radius: float) -> Touch:
        """Its upper side is preferred. At an end a sphere goes on to its face, and does not perch on its edge."""
        seat = wall.seat_near(_flat(point))
        distance, normal = abs(seat.centre(0) - _flat(point)), _spatial(seat.normal, 0 * point)
        depth = ((_flat(point) - seat.centre(0)) / seat.normal).real
        is_covered = wall.covers(_flat(point))
        if (is_covered or depth < _UNDERSIDE * radius) and not self._bears(normal) and self._bears(-normal):
            gap = -distance - radius if is_covered else distance - radius
            return Touch(gap, _spatial(seat.centre(-radius), point), -normal)
        if self._bears(normal):
            return Touch(distance - radius, _spatial(seat.centre(radius), point), normal)
        return _touch_of_ball(wall.nearest(point), 0.0, point, radius)

    def _touches(self, point: Array, radius: float, reach: float) -> list[Touch]:
        """What a sphere overlaps, and what would bear it within a reach. The deepest comes first."""
        room = self._room(len(point))
        pegs = np.flatnonzero(room.clearances(point) <= radius + reach)
        touches = [
            *(touch for touch in _touches_of_box(room, point, radius) if self._upward(touch.normal) > _SHEER),
            *(_touch_of_ball(room.positions[peg], room.radii[peg], point, radius) for peg in pegs),
            *(self._touch_of_wall(wall, point, radius) for wall in _walls_near(self.parts, point, radius + reach)),
        ]
        near = (touch for touch in touches if touch.gap <= (reach if self._bears(touch.normal) else 0))
        return sorted(near, key=lambda touch: touch.gap)

    def laid(self, point: Array, radius: float, reach: float, room: Room | None = None) -> Array:
        """Where a sphere lies that is put in a surface, or within a reach (m) of one. Otherwise the point itself.

        With a `room`, it also keeps clear of the spheres in that.
        """
        room = room or self._room(len(point))
        places = (
            _fitted(room, touch.place, radius) for touch in self._touches(room.inside(point, radius), radius, reach)
        )
        return next((place for place in places if place is not None), point)

    def support(self, point: Array, radius: float) -> Array | None:
        """The normal of a surface that a sphere lies on."""
        touches = self._touches(point, radius, _LYING * radius)
        lying = (each for each in touches if self._bears(each.normal) and abs(each.gap) <= _LYING * radius)
        return next((touch.normal for touch in lying), None)

    def seat_on(self, wall: ThinWall, point: Array, radius: float) -> Seat | None:
        """None unless the sphere lies on it."""
        seat = wall.seat_near(_flat(point))
        touches = abs(seat.centre(radius) - _flat(point)) <= _LYING * radius
        return seat if touches and self._bears(_spatial(seat.normal, 0 * point)) else None

    def resized(self, point: Array, radius: float, wanted: float, room: Room) -> Array | None:
        """Where a sphere that lies on a thin wall does so with another radius. None if it does not, or cannot."""
        seats = (self.seat_on(wall, point, radius) for wall in _walls_near(self.parts, point, 2 * radius))
        seat = next(filter(None, seats), None)
        return _fitted(room, _spatial(seat.centre(wanted), point), wanted) if seat else None

    def slid_to(self, point: Array, radius: float, y: float) -> Array | None:
        """The nearest place with this y for a sphere that lies on a thin wall, on that wall or on those it joins."""
        walls = of_kind(ThinWall, self.parts)
        under = [wall for wall in _walls_near(walls, point, 2 * radius) if self.seat_on(wall, point, radius)]
        for wall in under:  # the list grows as it is gone through
            ends = {wall.curves[0].start, wall.curves[-1].end}
            under += [
                each for each in walls if {each.curves[0].start, each.curves[-1].end} & ends and each not in under
            ]
        seats = [seat for wall in under for side in (1, -1) for seat in wall.seats_at(y, side, radius)]
        places = [_spatial(s.centre(radius), point) for s in seats if self._bears(_spatial(s.normal, 0 * point))]
        return min(places, key=lambda place: math.dist(place, point), default=None)


def carried_along(
    old: Mapping[int, Part], new: Mapping[int, Part], number: int, spheres: Spheres, box: Box, gravity: Point | None
) -> Spheres:
    """With the lone spheres that lay on a thin wall still on it after it has changed, where there is room for them."""
    before, after, surfaces = old.get(number), new.get(number), Surfaces(new.values(), box, gravity)
    if not (isinstance(before, ThinWall) and isinstance(after, type(before))):
        return spheres
    positions, velocities, radii = spheres.positions.copy(), spheres.velocities.copy(), spheres.radii
    touching = abs(before.distances(positions) - radii) <= _LYING * radii
    seats = {
        row: seat
        for row in np.flatnonzero(touching).tolist()
        if len(spheres.body_of(row)) == 1 and (seat := surfaces.seat_on(before, positions[row], radii[row]))
    }
    waiting = np.isin(np.arange(len(spheres)), list(seats))
    for row, seat in seats.items():
        moved = after.seat_after(before, seat, radii[row])
        room = Room.among(positions[~waiting], radii[~waiting], box, new.values())
        wanted = _spatial(moved.centre(radii[row]), positions[row])
        place = _fitted(room, wanted, radii[row])
        place = room.nearest_free(wanted, radii[row]) if place is None else place
        if place is not None:
            positions[row] = place
            velocities[row] = _spatial(_flat(velocities[row]) * moved.normal / seat.normal + 0j, velocities[row])
        waiting[row] = False
    return replace(spheres, positions=positions, velocities=velocities)
