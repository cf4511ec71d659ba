"""The regions into which line segments divide a plane, by slab decomposition.

An upright line through every end and every crossing cuts the plane into slabs. No segments cross within a slab, so
they cut it into a stack of trapezoids, the cells. Cells that share a stretch of an upright line are of one region.
The plane is first turned so that no segment is upright, and scaled to a size of 1.
"""

import numpy as np

from physics.observables.segments import crossings, lengths
from physics.support.arrays import Array

OUTSIDE = 0  # the region that has no bounds
_SAME_X = 1e-11  # upright lines closer than this are one
_LEAST_OPENING = 1e-7  # what that does to the height of a steep segment stays below this


class Regions:
    def __init__(self, segments: Array, counted: Array) -> None:
        """Only the `counted` segments add to the perimeters. One with a region on both sides adds twice."""
        points = segments.reshape(-1, 2)
        self._origin, size = (points.min(axis=0) + points.max(axis=0)) / 2, np.ptp(points, axis=0).max()
        self._turn = _turn_from_upright(segments) / size
        frame = [[[-1, -1], [1, -1]], [[-1, 1], [1, 1]]]
        segments, counted = np.concatenate([self._turned(segments), frame]), np.r_[counted, False, False]

        xs = np.sort(np.r_[segments[..., 0].ravel(), crossings(segments)[:, 0]])
        self._xs = xs = xs[np.r_[True, np.diff(xs) > _SAME_X]]
        first, last = np.searchsorted(xs, np.sort(segments[..., 0]).T, "right") - 1
        owners, slabs = _ranges(first, last)  # each segment, in each slab that it crosses
        start, run = segments[owners, 0], segments[owners, 1] - segments[owners, 0]
        slopes, widths = run[:, 1] / run[:, 0], np.diff(xs)[slabs]
        left = start[:, 1] + slopes * (xs[slabs] - start[:, 0])
        order = np.lexsort((left + slopes * widths / 2, slabs))
        owners, slabs, slopes, widths, left = (each[order] for each in (owners, slabs, slopes, widths, left))
        right = left + slopes * widths
        self._left, self._slopes, self._stacks = left, slopes, np.searchsorted(slabs, np.arange(len(xs)))

        # Cell i lies between the edges i and i + 1. The top edge of a stack has none, and is left outside.
        cells = np.flatnonzero(np.diff(slabs) == 0)
        roots = _roots(len(slabs), *_neighbours(cells, slabs, left, right))
        self._labels = np.full(len(slabs), OUTSIDE)
        self._labels[cells] = labels = np.unique(roots[cells], return_inverse=True)[1]
        self._cell_areas = cell_areas = (np.diff(left) + np.diff(right))[cells] / 2 * widths[cells]
        edges = np.where(counted[owners], np.hypot(widths, right - left), 0)
        self.areas = np.bincount(labels, cell_areas) * size**2
        self.perimeters = np.bincount(labels, edges[cells] + edges[cells + 1]) * size

        sides = [(xs[slabs[cells]], left), (xs[slabs[cells] + 1], right)]
        corners = np.array([np.column_stack([x, y[edge]]) for x, y in sides for edge in (cells, cells + 1)])
        corners = corners @ np.linalg.inv(self._turn)
        self._middles, self._cell_labels = corners.mean(axis=0) + self._origin, labels
        lefts = np.full(len(self.areas), np.inf)
        np.minimum.at(lefts, labels, corners[..., 0].min(axis=0))
        depths = -np.bincount(labels, self._middles[:, 1] * cell_areas) * size**2 / np.maximum(self.areas, 1e-300)
        self.order = np.lexsort((depths, np.round(lefts / size, 6)))  # by their left ends, and then from the top

    def _turned(self, points: Array) -> Array:
        return np.asarray((points - self._origin) @ self._turn)

    def at(self, points: Array) -> Array:
        """The region of each point."""
        x, y = np.clip(self._turned(points), -0.99, 0.99).T
        slabs = np.searchsorted(self._xs, x, "right") - 1
        below, above, along = self._stacks[slabs], self._stacks[slabs + 1] - 1, x - self._xs[slabs]
        for _ in range(int((above - below).max(initial=1) - 1).bit_length()):  # bisect every point's stack at once
            middle = (below + above) >> 1
            is_over = y >= self._left[middle] + self._slopes[middle] * along
            below, above = np.where(is_over, middle, below), np.where(is_over, above, middle)
        return np.asarray(self._labels[below])

    def points_in(self, region: int, most: int) -> Array:
        """The middles of its largest cells."""
        own = np.flatnonzero(self._cell_labels == region)
        return np.asarray(self._middles[own[np.argsort(-self._cell_areas[own])[:most]]])


def _turn_from_upright(segments: Array) -> Array:
    """The rotation that makes upright the middle of the widest range of directions that no segment has."""
    runs = segments[:, 1] - segments[:, 0]
    runs = runs[lengths(runs) > 0]
    angles = np.sort(np.arctan2(runs[:, 1], runs[:, 0]) % np.pi)
    ranges = np.diff(angles, append=angles[0] + np.pi)
    upright = (angles + ranges / 2)[ranges.argmax()]
    return np.array([[np.sin(upright), np.cos(upright)], [-np.cos(upright), np.sin(upright)]])


def _ranges(starts: Array, ends: Array) -> tuple[Array, Array]:
    """The numbers of many ranges in one array, after an array that says which range each is from."""
    counts = np.maximum(ends - starts, 0)
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) + (starts + counts - np.cumsum(counts))[owners]


def _neighbours(cells: Array, slabs: Array, left: Array, right: Array) -> tuple[Array, Array]:
    """The pairs of cells, in one slab and the next, that are open to each other."""

    def openings(lines: Array, heights: Array) -> tuple[Array, Array, Array]:
        """Complex numbers are ordered by their real parts first, so these sort by line and then by height."""
        wide = cells[np.diff(heights)[cells] > _LEAST_OPENING]
        lows, highs = heights[wide] + _LEAST_OPENING / 2, heights[wide + 1] - _LEAST_OPENING / 2
        return wide, lines[wide] + 1j * lows, lines[wide] + 1j * highs

    (before, lows, highs), (after, next_lows, next_highs) = openings(slabs + 1, right), openings(slabs, left)
    one, other = _ranges(np.searchsorted(next_highs, lows), np.searchsorted(next_lows, highs))
    return before[one], after[other]


def _roots(count: int, one: Array, other: Array) -> Array:
    """For each node of a graph with these edges, the lowest node that it is connected to."""
    roots = np.arange(count)
    while (roots[one] != roots[other]).any():
        np.minimum.at(roots, np.maximum(roots[one], roots[other]), np.minimum(roots[one], roots[other]))
        while (roots != roots[roots]).any():
            roots = roots[roots]
    return roots
