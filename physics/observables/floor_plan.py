"""The spaces that walls, barriers and pegs close off, each with its volume and the area that bears the hits.

Space 0 is the outside. Barriers run through all z, so the spaces of 3D are those of its x and y.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from physics.observables.regions import OUTSIDE, Regions
from physics.observables.segments import as_segments, distances, lengths, near_pairs, seals
from physics.parts import Barrier, Part, Peg, of_kind
from physics.support.arrays import Array

_SAMPLES = 1024  # points that measure a peg which is cut by something else
_UNIT_BALL = {1: 2.0, 2: math.pi, 3: 4 * math.pi / 3}  # its volume, by dimensions
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_SPOTS = 25  # along each axis, among which a space's middle is looked for


def _polyline(barrier: Barrier) -> Array:
    """Its points in order. A curve's chords must stay closer to it than the smallest sphere's radius."""
    return np.array(barrier.curve)


class TrackPlan:
    """In 1D, where each peg is a partition."""

    def __init__(self, parts: Sequence[Part], corners: Array | None) -> None:
        spans = np.array([peg.span for peg in of_kind(Peg, parts)])
        low, high = (-np.inf, np.inf) if corners is None else corners[:, 0]
        # Where pegs overlap, a space ends before it starts, and so has no room.
        self._starts = np.maximum(np.r_[low, np.sort(spans[:, 1])], low)
        self._ends = np.minimum(np.r_[np.sort(spans[:, 0]), high], high)
        self.volumes = np.r_[np.inf, np.maximum(self._ends - self._starts, 0)]
        self.areas = np.full(len(self.volumes), 2.0)
        self.order = np.arange(len(self.volumes))

    def at(self, points: Array) -> Array:
        spaces = np.searchsorted(self._starts, points[:, 0], "right")
        return np.where(np.isfinite(self.volumes[spaces]), spaces, OUTSIDE)

    def middle(self, space: int) -> Array:
        return np.array([self._starts[space - 1] + self._ends[space - 1]]) / 2


class FloorPlan:
    """In 2D, or in a box in 3D."""

    def __init__(self, parts: Sequence[Part], corners: Array | None, least_radius: float, mean_radius: float) -> None:
        """A gap is closed to spheres of the least radius. Pegs are met by spheres of the mean one."""
        self._corners, self._reach = corners, mean_radius
        self._size = size = 2 if corners is None else corners.shape[1]
        lines = [_polyline(barrier) for barrier in of_kind(Barrier, parts)]
        if corners is not None:
            lines.append(np.column_stack([corners[[0, 1, 1, 0, 0], 0], corners[[0, 0, 1, 1, 0], 1]]))
        self._walls = np.reshape([piece for line in lines for piece in pairwise(line)], (-1, 2, 2))
        pegs = of_kind(Peg, parts)
        self._centres = np.reshape([peg.position for peg in pegs], (-1, size))
        self._radii = np.array([peg.radius for peg in pegs])

        discs = slice(len(pegs) if size == 2 else 0)  # in 3D spheres pass around a peg, so it closes no gap
        self._pieces = np.concatenate([self._walls, as_segments(self._centres[discs, :2])])
        self._thickness = np.r_[np.zeros(len(self._walls)), self._radii[discs]]
        across, bearing = seals(self._pieces, self._thickness, 2 * least_radius)
        segments = np.concatenate([self._walls, across, self._lone_segment()])
        self._regions = Regions(segments, np.r_[np.ones(len(self._walls), bool), bearing, False])
        self.volumes, self.areas = self._regions.areas.copy(), self._regions.perimeters.copy()
        self.order = self._regions.order
        if corners is not None and size == 3:
            depth = corners[1, 2] - corners[0, 2]
            self.volumes, self.areas = self.volumes * depth, self.areas * depth + 2 * self.volumes
        self._add_pegs()
        self._middles: dict[int, Array] = {}

    def _lone_segment(self) -> Array:
        """It lies beyond all else, so that there is something to divide the plane even with only a peg."""
        corner = (self._pieces.max(axis=1) + self._thickness[:, None]).max(axis=0)
        return np.array([[corner + self._reach, corner + 2 * self._reach]])

    def at(self, points: Array) -> Array:
        """The space of each point."""
        spaces = self._regions.at(points[:, :2])
        if self._corners is not None and self._size == 3:
            spaces[(points[:, 2] < self._corners[0, 2]) | (points[:, 2] > self._corners[1, 2])] = OUTSIDE
        return spaces

    def middle(self, space: int) -> Array:
        """A point of it that is far from its bounds."""
        if space not in self._middles:
            spots = self._regions.points_in(space, _SPOTS**2)
            grid = np.stack(np.meshgrid(*np.linspace(spots.min(axis=0), spots.max(axis=0), _SPOTS).T), -1)
            spots = np.vstack([spots, grid[self._regions.at(grid.reshape(-1, 2)).reshape(_SPOTS, -1) == space]])
            clearances = (distances(spots[:, None], self._pieces) - self._thickness).min(axis=1)
            roomy = spots[clearances >= clearances.max() - 0.1 * abs(clearances.max())]
            self._middles[space] = np.r_[roomy[lengths(roomy - roomy.mean(axis=0)).argmin()], 0.0][: self._size]
        return self._middles[space]

    def _sum_by_space(self, points: Array, amounts: Array) -> Array:
        return np.bincount(self.at(points), amounts, len(self.volumes))

    def _add_pegs(self) -> None:
        """A peg takes its own volume. Its area is where the spheres' centres meet it, which for a thin peg is more."""
        size, centres, reaches = self._size, self._centres, self._radii + self._reach
        volumes, areas = _UNIT_BALL[size] * self._radii**size, size * _UNIT_BALL[size] * reaches ** (size - 1)
        spots = as_segments(centres[:, :2])
        pegs, others = near_pairs(spots, reaches, spots, reaches)
        close = (pegs != others) & (lengths(centres[pegs] - centres[others]) < reaches[pegs] + reaches[others])
        pegs, others = pegs[close], others[close]
        walled, walls = near_pairs(spots, reaches, self._walls, self._reach)
        is_cut = np.isin(np.arange(len(centres)), np.r_[pegs, walled]) | (self._depth_left(centres) < reaches)
        self.volumes -= self._sum_by_space(centres[~is_cut], volumes[~is_cut])
        self.areas += self._sum_by_space(centres[~is_cut], areas[~is_cut])
        for peg in np.flatnonzero(is_cut).tolist():
            self._add_cut_peg(peg, volumes[peg], areas[peg], others[pegs == peg], self._walls[walls[walled == peg]])

    def _depth_left(self, points: Array) -> Array:
        """How far a sphere's centre could go from each point before it met the front or the back."""
        if self._corners is None or self._size == 2:
            return np.full(len(points), np.inf)
        return np.asarray(self._corners[1, 2] - abs(points[:, 2]) - self._reach)

    def _add_cut_peg(self, peg: int, volume: float, area: float, others: Array, walls: Array) -> None:
        centre, radius = self._centres[peg], self._radii[peg]

        offsets, radii = self._centres[others] - centre, self._radii[others]
        overlapping = lengths(offsets) < radius + radii

        def are_within(points: Array, offsets: Array, radii: Array) -> Array:
            """A table, by ball and point. The squared distances are multiplied out, which is far quicker."""
            points = (points - centre).T
            return np.asarray(
                (points**2).sum(axis=0) - 2 * offsets @ points < (radii**2 - lengths(offsets) ** 2)[:, None]
            )

        def shared(points: Array, whole: float) -> Array:
            """What several pegs cover is taken away once."""
            sharers = are_within(points, offsets[overlapping], radii[overlapping]).sum(axis=0)
            return np.asarray(whole / _SAMPLES / (1 + sharers))

        inside = centre + radius * _in_ball(self._size)
        self.volumes -= self._sum_by_space(inside, shared(inside, volume))
        around = centre + (radius + self._reach) * _on_ball(self._size)
        around = around[~are_within(around, offsets, radii + self._reach).any(axis=0) & (self._depth_left(around) >= 0)]
        around = around[(distances(around[:, None, :2], walls) >= self._reach).all(axis=1)]
        self.areas += self._sum_by_space(around, np.full(len(around), area / _SAMPLES))
        for points, normal, covered in self._covered_by(centre, radius, walls):
            for side in (-1e-6, 1e-6):
                self.areas -= self._sum_by_space(points + side * radius * normal, shared(points, covered))

    def _covered_by(self, centre: Array, radius: float, walls: Array) -> Iterator[tuple[Array, Array, float]]:
        """For each wall that cuts a ball: points of the cut that are on the wall, its normal, and the cut's area."""
        size = self._size
        planes: list[tuple[Array, Array, Array | None]] = []  # a point, the normal and the axes along it, the wall
        for wall in walls:
            x, y = (wall[1] - wall[0]) / lengths(wall[1] - wall[0])
            axes = np.array([[-y, x, 0], [x, y, 0], [0, 0, 1]])[:size, :size]
            planes.append((np.r_[wall[0], 0][:size], axes, wall))
        if self._corners is not None and size == 3:
            planes += [(corner, np.eye(3)[::-1], None) for corner in self._corners]
        for point, axes, ends in planes:
            if abs(height := (centre - point) @ axes[0]) < radius:
                cut = math.sqrt(radius**2 - height**2)
                points = centre - height * axes[0] + cut * _in_ball(size - 1) @ axes[1:]
                if ends is not None:
                    points = points[distances(points[:, :2], ends) < 1e-6 * radius]
                yield points, axes[0], _UNIT_BALL[size - 1] * cut ** (size - 1)


def _shares() -> Array:
    return (np.arange(_SAMPLES) + 0.5) / _SAMPLES


@cache
def _on_ball(size: int) -> Array:
    """Points spread evenly over the unit circle or sphere, along a golden spiral."""
    turns = _GOLDEN_ANGLE * np.arange(_SAMPLES)
    circle, z = np.column_stack([np.cos(turns), np.sin(turns)]), 2 * _shares() - 1
    return circle if size == 2 else np.column_stack([circle * np.sqrt(1 - z * z)[:, None], z])


@cache
def _in_ball(size: int) -> Array:
    """Points spread evenly through the unit ball."""
    if size == 1:
        return 2 * _shares()[:, None] - 1
    depths = _shares() if size == 2 else (np.arange(_SAMPLES) * math.sqrt(2)) % 1  # unrelated to the spiral's z
    return np.asarray(_on_ball(size) * depths[:, None] ** (1 / size))
