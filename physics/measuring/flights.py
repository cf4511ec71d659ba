"""The least-squares parabola through a stretch of free flight."""

import functools
import math
from typing import NamedTuple

import numpy as np

from physics.measuring.noise import TERMS
from physics.measuring.numerics import differences, lengths, median
from physics.support.arrays import Array

_MOST_POINTS = 128  # more samples are averaged in blocks, which leaves the lower terms as they are
_EVEN = 1e-6  # share of a flight's time by which even steps may differ
_STRAY = 6.0  # times the usual misfit
_LEAST_TO_TELL = 12  # samples among which a stray one can be told
_CHANCE = 3.5  # standard deviations that white noise stays within


class _Series(NamedTuple):
    """Orthonormal polynomials at places from -1 to 1."""

    polynomials: Array  # (places, TERMS)
    seen: Array  # (TERMS,); 0 for the terms that there are too few places for
    cubic: Array  # (TERMS,); the terms of a cube
    to_powers: Array  # (3, 3); from the first three terms to the coefficients of 1, t and t²


def _series(places: Array) -> _Series:
    polynomials, count = np.zeros((len(places), TERMS)), min(len(places), TERMS)
    chebyshev = np.cos(np.arccos(places.clip(-1, 1))[:, None] * np.arange(count))
    polynomials[:, :count] = np.linalg.qr(chebyshev)[0]
    powers = polynomials.T @ places[:, None] ** np.arange(4)
    return _Series(polynomials, (np.arange(TERMS) < count) * 1.0, powers[:, 3], np.linalg.inv(powers[:3, :3]))


@functools.cache
def _even_series(count: int) -> _Series:
    return _series(np.linspace(-1, 1, count))


class Flight(NamedTuple):
    """Samples as a series of orthonormal polynomials. Three terms are the parabola, and the rest are its misfit."""

    middle: float  # the time from which its powers count
    length: float
    terms: Array  # (TERMS, axes); white noise gives each the variance of one sample
    seen: Array  # (TERMS,); 0 for the terms that there are too few samples for
    cubic: Array  # (TERMS,); the terms of (t - middle)³
    to_powers: Array  # (3, 3); from terms to the coefficients of 1, t and t²
    is_plain: bool  # whether white noise explains all of its misfit

    def about(self, origin: float) -> Array:
        """From terms to coefficients, with t counted from another time."""
        shift = origin - self.middle
        return np.array(((1.0, shift, shift**2), (0.0, 1.0, 2 * shift), (0.0, 0.0, 1.0))) @ self.to_powers

    def parabola(self, origin: float) -> Array:
        return self.about(origin) @ self.terms[:3]

    def velocity(self, time: float) -> Array:
        return self.parabola(time)[1]


def _averaged(times: Array, places: Array, block: int) -> tuple[Array, Array]:
    """In whole blocks, so that even times stay even. The few samples that are left over lie at the two ends."""
    count, left_over = divmod(len(times), block)
    rows, starts = slice(left_over // 2, left_over // 2 + count * block), np.arange(count) * block
    since = np.add.reduceat(times[rows] - times[0], starts) / block
    return times[0] + since, np.add.reduceat(places[rows], starts) / block


def _stray_row(off: Array) -> int | None:
    """Of a sample that lies far off a parabola alone, from how far each does in units of the scatter."""
    worst = int(off.argmax())
    beside = max(off[row] for row in (worst - 2, worst + 2) if 0 <= row < len(off))
    return worst if off[worst] > _STRAY * max(median(off), beside / 2, 1) else None


def _is_white(misfits: Array, freedom: int) -> bool:
    """Neither one term, in units of the scatter, nor all of them together are larger than chance allows."""
    squares = (misfits * misfits).ravel().tolist()
    return max(squares) < _CHANCE**2 and sum(squares) <= freedom + _CHANCE * math.sqrt(2 * freedom)


def fitted_flight(times: Array, places: Array, scatter: Array) -> Flight:
    if (block := math.ceil(len(times) / _MOST_POINTS)) > 1:
        times, places = _averaged(times, places, block)
    half, steps = float(times[-1] - times[0]) / 2, differences(times).tolist()
    middle, root = float(times[0]) + half, math.sqrt(block)
    is_even = max(steps) - min(steps) < _EVEN * half
    series = _even_series(len(times)) if is_even else _series((times - middle) / half)
    terms = series.polynomials.T @ places
    is_plain = _is_white(terms[3:] * (root / scatter), (min(len(times), TERMS) - 3) * len(scatter))
    if not is_plain and block == 1 and len(times) >= _LEAST_TO_TELL:
        row = _stray_row(lengths((places - series.polynomials[:, :3] @ terms[:3]) / scatter))
        if row is not None:
            return fitted_flight(np.delete(times, row), np.delete(places, row, axis=0), scatter)
    to_powers = series.to_powers / np.array(((root,), (root * half,), (root * half**2,)))
    return Flight(middle, 2 * half, terms * root, series.seen, series.cubic * (half**3 * root), to_powers, is_plain)
