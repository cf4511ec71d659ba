"""Many line segments in a plane at once. An array of them has the shape (segments, 2 ends, 2 axes)."""

import numpy as np

from physics.support.arrays import Array

_ROWS_AT_ONCE = 512  # bounds the memory of a table of pairs


def lengths(vectors: Array) -> Array:
    return np.asarray(np.linalg.norm(vectors, axis=-1))


def as_segments(points: Array) -> Array:
    """Of no length."""
    return np.stack([points, points], axis=1)


def nearest(points: Array, segments: Array) -> Array:
    """On each segment, to its own point. The two arrays are broadcast."""
    start, run = segments[..., 0, :], segments[..., 1, :] - segments[..., 0, :]
    squares = (run * run).sum(axis=-1)
    shares = ((points - start) * run).sum(axis=-1) / np.where(squares > 0, squares, 1)
    return np.asarray(start + np.clip(shares, 0, 1)[..., None] * run)


def distances(points: Array, segments: Array) -> Array:
    return lengths(points - nearest(points, segments))


def near_pairs(some: Array, margins: Array | float, others: Array, other_margins: Array | float) -> Array:
    """Two rows of indices, of the pairs whose bounding boxes overlap when they are widened by their margins."""
    (left, low), (right, high) = some.min(axis=1).T - margins, some.max(axis=1).T + margins
    lows, highs = others.min(axis=1).T - other_margins, others.max(axis=1).T + other_margins
    pairs = [np.zeros((0, 2), int)]
    for first in range(0, len(some), _ROWS_AT_ONCE):
        rows = np.s_[first : first + _ROWS_AT_ONCE, None]
        meet = (left[rows] <= highs[0]) & (right[rows] >= lows[0]) & (low[rows] <= highs[1]) & (high[rows] >= lows[1])
        pairs.append(np.argwhere(meet) + [first, 0])
    return np.concatenate(pairs).T


def crossings(segments: Array) -> Array:
    """The points at which two of them cross."""
    pairs = near_pairs(segments, 0.0, segments, 0.0)
    one, other = segments[pairs[:, pairs[0] < pairs[1]]]
    run, other_run, apart = one[:, 1] - one[:, 0], other[:, 1] - other[:, 0], other[:, 0] - one[:, 0]
    turn = _cross(run, other_run)
    shares = np.array([_cross(apart, other_run), _cross(apart, run)]) / np.where(turn != 0, turn, np.nan)
    return np.asarray((one[:, 0] + shares[0, :, None] * run)[((shares > 0) & (shares < 1)).all(axis=0)])


def _cross(one: Array, other: Array) -> Array:
    return np.asarray(one[:, 0] * other[:, 1] - one[:, 1] * other[:, 0])


def seals(segments: Array, radii: Array, width: float) -> tuple[Array, Array]:
    """Segments across the gaps that are narrower than a width, and for each whether it joins two bare segments.

    A segment with a radius is a disc, and must have no length.
    Only a bottleneck is sealed, which is a gap whose circle nothing else enters. So a corner keeps its tip.
    """
    own, other = np.tile(near_pairs(segments, radii + width, segments, radii), 2)
    sides = np.repeat([0, 1], len(own) // 2)
    starts = segments[own, sides]
    ends = nearest(starts, segments[other])
    spans = lengths(ends - starts)
    gaps = spans - radii[own] - radii[other]
    middles = starts + (ends - starts) * ((radii[own] + gaps / 2) / np.where(spans > 0, spans, 1))[:, None]

    def is_entered(gap: Array, by: Array) -> Array:
        return (gaps[gap] > 0) & (distances(middles[gap], segments[by]) - radii[by] < gaps[gap] / 2 * (1 - 1e-6))

    # A disc has one end, and two discs have one gap.
    is_repeat = (radii[own] > 0) & ((sides == 1) | ((radii[other] > 0) & (own > other)))
    kept = np.flatnonzero((own != other) & (spans > 0) & (gaps < width) & ~is_repeat)
    for step in (-1, 0, 1):  # a finely divided curve has very many gaps, and its next pieces rule out nearly all
        kept = kept[~is_entered(kept, (own[kept] + step) % len(segments))]
    gap, by = near_pairs(as_segments(middles[kept]), gaps[kept] / 2, segments, radii)
    kept = np.delete(kept, gap[is_entered(kept[gap], by)])
    return np.stack([starts[kept], ends[kept]], axis=1), (radii[own] + radii[other] == 0)[kept]
