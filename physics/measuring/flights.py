"""Cutting a noisy track into flights: stretches that one parabola fits, with no contact in them."""

import math
from dataclasses import dataclass

import numpy as np

from physics.measuring.tracks import Track
from physics.support.arrays import Array

LEAST_SAMPLES = 4  # in a flight: a parabola, and one to spare
_LONGEST = 600  # samples in one piece
_FINEST = 2e-5  # share of a track's extent; so fine a misfit is taken for noise, even in a simulated file
_CONTACT = 3.0  # 1/s; an acceleration beyond the usual one, over the top speed, that only a contact can cause
_SPIKE = 12.0  # times the noise


@dataclass(frozen=True, eq=False)
class Flight:
    start: float  # s; its first and last sample
    end: float
    coefficients: Array  # (3, axes), of 1, t and t², with t from `start`

    def velocity(self, time: float | Array) -> Array:
        return np.asarray(self.coefficients[1] + 2 * np.multiply.outer(time - self.start, self.coefficients[2]))

    @property
    def acceleration(self) -> Array:
        return np.asarray(2 * self.coefficients[2])


def least_noise(track: Track) -> Array:
    """For each axis (m): what the file's rounding leaves in any case."""
    extent = max(float(np.ptp(track.positions, axis=0).max()), 1e-9 * float(abs(track.positions).max()), 1e-30)
    steps = [np.diff(np.unique(part)).min(initial=math.inf) for part in track.positions.T]
    rounded = [
        len(np.unique(part)) < len(part) and step < 0.02 * extent
        for part, step in zip(track.positions.T, steps, strict=True)
    ]
    return np.maximum(np.where(rounded, steps, 0) / math.sqrt(12), _FINEST * extent)


def noise_of(track: Track) -> Array:
    """For each axis (m), from how far each sample lies off the parabola through its three neighbours."""
    times = np.lib.stride_tricks.sliding_window_view(track.times, 4)
    gaps = times[:, :, None] - times[:, None, :] + np.eye(4)
    weights = 1 / (gaps / np.median(np.diff(track.times))).prod(axis=2)
    weights /= np.linalg.norm(weights, axis=1, keepdims=True)
    windows = np.lib.stride_tricks.sliding_window_view(track.positions, 4, axis=0)
    moving = np.ptp(windows, axis=2).any(axis=1)  # an encoder at rest has no noise at all
    misfits = abs(np.einsum("ik,ijk->ij", weights, windows - windows[:, :, :1]))[
        moving if moving.any() else slice(None)
    ]
    rough = 1.4826 * np.median(misfits, axis=0)
    kept = misfits <= 3.5 * rough
    return np.maximum(np.sqrt((misfits**2 * kept).sum(axis=0) / kept.sum(axis=0)), least_noise(track))


def without_spikes(track: Track) -> Track:
    """Less each sample that is far off, where the lines from both sides agree, as after a slip of the tracker."""
    times, places = track.times[:, None], track.positions
    if len(times) < 2 * LEAST_SAMPLES:
        return track
    velocities = np.diff(places, axis=0) / np.diff(times, axis=0)
    from_left = places[1:-3] + velocities[:-3] * (times[2:-2] - times[1:-3])
    from_right = places[3:-1] - velocities[3:] * (times[3:-1] - times[2:-2])
    off = np.linalg.norm(places[2:-2] - (from_left + from_right) / 2, axis=1)
    spikes = (off > _SPIKE * np.linalg.norm(noise_of(track))) & (
        np.linalg.norm(from_left - from_right, axis=1) < off / 3
    )
    spikes &= off >= np.maximum(np.r_[0, off[:-1]], np.r_[off[1:], 0])
    kept = ~np.r_[False, False, spikes, False, False]
    return Track(track.name, track.times[kept], places[kept], track.mass)


def _misfits(times: Array, places: Array) -> Array:
    """The least sum of squares that a parabola leaves, over the last 1, 2, 3 … of some samples."""
    back, places = (times[-1] - times[::-1]) / (times[-1] - times[0] or 1), places[::-1] - places[-1]
    s0, s1, s2, s3, s4 = np.cumsum(back ** np.arange(5)[:, None], axis=1)[:, 3:, None]
    y0, y1, y2 = np.cumsum(back[:, None] ** np.arange(3)[:, None, None] * places, axis=1)[:, 3:]
    # One step of Gram and Schmidt for each power
    linear, mixed, rise = s2 - s1 * s1 / s0, s3 - s1 * s2 / s0, y1 - s1 * y0 / s0
    square, bend = s4 - s2 * s2 / s0 - mixed * mixed / linear, y2 - s2 * y0 / s0 - mixed * rise / linear
    left = (
        np.cumsum(places**2, axis=0)[3:]
        - y0 * y0 / s0
        - rise * rise / linear
        - bend * bend / np.maximum(square, 1e-300)
    )
    return np.r_[np.zeros(min(3, len(times))), np.maximum(left, 0).sum(axis=1)]


def _pieces(track: Track) -> list[slice]:
    """The cuts that leave the least misfit, with a price for each, by dynamic programming."""
    places, count = track.positions / noise_of(track), len(track.times)
    price = (2 * places.shape[1] + 3) * max(math.log(count), 4.0)
    costs, starts, earliest = np.zeros(count + 1), np.zeros(count + 1, int), 0
    for end in range(1, count + 1):
        earliest = max(earliest, end - _LONGEST)
        totals = costs[earliest:end] + _misfits(track.times[earliest:end], places[earliest:end])[::-1]
        starts[end], costs[end] = earliest + totals.argmin(), totals.min() + price
        earliest += int((totals <= costs[end]).argmax())  # a start that is this far behind can never win again
    cuts = [count]
    while cuts[-1]:
        cuts.append(int(starts[cuts[-1]]))
    return [slice(start, end) for start, end in zip(cuts[::-1], cuts[-2::-1], strict=False)]


def flights_of(track: Track) -> list[Flight]:
    if len(track.times) < LEAST_SAMPLES:
        return []
    pieces = []
    for piece in _pieces(track):
        if len(times := track.times[piece]) >= LEAST_SAMPLES:
            coefficients = np.polynomial.polynomial.polyfit(times - times[0], track.positions[piece], 2)
            pieces.append(Flight(float(times[0]), float(times[-1]), coefficients))
    if not pieces:
        return []
    speeds = np.array(
        [np.linalg.norm(each.velocity(np.array([each.start, each.end])), axis=1).max() for each in pieces]
    )
    usual = usual_acceleration(pieces)
    return [each for each in pieces if np.linalg.norm(each.acceleration - usual) <= _CONTACT * speeds.max()]


def usual_acceleration(flights: list[Flight]) -> Array:
    """The median over the way travelled: gravity for a ball, and next to nothing for a cart."""
    ways = np.array(
        [np.linalg.norm(f.velocity(np.array([f.start, f.end])), axis=1).sum() * (f.end - f.start) for f in flights]
    )
    parts = np.array([flight.acceleration for flight in flights])
    return np.array([np.quantile(part, 0.5, weights=ways + 1e-300, method="inverted_cdf") for part in parts.T])
