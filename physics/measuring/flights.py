"""A body, and the least-squares parabola through a stretch of its free flight."""

import bisect
import functools
import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from physics.measuring.cleaning import cleaned
from physics.measuring.noise import TERMS
from physics.measuring.numerics import differences, lengths, median
from physics.measuring.scatter import extent_of
from physics.measuring.tracks import Track
from physics.measuring.turns import Turn, turns_so_far
from physics.support.arrays import Array
from physics.support.messages import InputError, _

LEAST_SAMPLES = 3  # on each side of a hit
HAIR = 1e-3  # steps; an edge at a sample is moved by this, so that rounding cannot shut the sample out
_MOST_POINTS = 128  # more samples are averaged in blocks, which leaves the lower terms as they are
_EVEN = 1e-6  # share of a flight's time by which even steps may differ
_STRAY = 6.0  # times the usual misfit
_LEAST_TO_TELL = 12  # samples among which a stray one can be told
_CHANCE = 3.5  # standard deviations that white noise stays within
_LEAST_WAY = 0.015  # share of a body's travel; a change of velocity that makes less difference than this is a shake
_BORNE_OUT = 0.35  # share of a turn's change that the flights on its two sides must show
_SURROUNDINGS = 4.0  # times a turn's width
_AT_ONCE = 1.1  # steps within which two turns are at once
_NEAR_STEPS, _NEAR_SHARE = (6, 200), 0.02  # a velocity comes from this share of a track, within so many steps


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


def _flight(times: Array, places: Array, scatter: Array) -> Flight:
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
            return _flight(np.delete(times, row), np.delete(places, row, axis=0), scatter)
    to_powers = series.to_powers / np.array(((root,), (root * half,), (root * half**2,)))
    return Flight(middle, 2 * half, terms * root, series.seen, series.cubic * (half**3 * root), to_powers, is_plain)


@dataclass(frozen=True, eq=False)
class Body:
    track: Track
    scatter: Array  # by axis
    markers: tuple[str, ...]  # the names of the file's tracks that it is made from
    recorded: Track  # before its slips were taken out
    is_centred: bool = True  # false if its markers turn too little to show where its centre is
    centre_shifts: tuple["Body", ...] = ()  # how its track would differ if that centre were one standard error off
    _flights: dict[tuple[int, int], Flight] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, track: Track, markers: tuple[str, ...] = ()) -> "Body":
        return cls(*cleaned(track), markers or (track.name,), track)

    @cached_property
    def extent(self) -> float:
        return extent_of(self.track)

    @cached_property
    def spread(self) -> Array:
        """The sums of products of its positions about their mean, by axis and axis."""
        path = self.track.positions - self.track.positions.mean(axis=0)
        return np.asarray(path.T @ path)

    @property
    def least_way(self) -> float:
        return _LEAST_WAY * self.extent

    @cached_property
    def _times(self) -> list[float]:
        return self.track.times.tolist()

    def rows(self, start: float, end: float) -> tuple[int, int]:
        return bisect.bisect_left(self._times, start), bisect.bisect_right(self._times, end)

    def count(self, start: float, end: float) -> int:
        first, stop = self.rows(start, end)
        return stop - first

    def flight(self, start: float, end: float) -> Flight:
        first, stop = rows = self.rows(start, end)
        if stop - first < LEAST_SAMPLES:
            message = _("a fit needs at least {count} samples of each body on each side")
            raise InputError(message.format(count=LEAST_SAMPLES))
        if rows not in self._flights:
            self._flights[rows] = _flight(self.track.times[first:stop], self.track.positions[first:stop], self.scatter)
        return self._flights[rows]

    @cached_property
    def turns(self) -> list[Turn]:
        """In order of time, less those that the flights on their two sides do not bear out."""
        found: list[Turn] = []
        is_complete = False
        for found in turns_so_far(self.track, self.scatter, self.least_way):
            if is_complete := all(self._is_plain(*each) for each in self._between(found)):
                break  # longer blocks have nothing left to show
        flights = self._between(found)
        return [turn for at, turn in enumerate(found) if self._lasts(turn, flights[at], flights[at + 1], is_complete)]

    def _span(self, turn: Turn) -> tuple[float, float]:
        """Its start and its end, with room for its soft edges."""
        length, step = turn.end - turn.start, self.track.step
        room = (max(length - step, 0) / 4 if length else step / 2) - HAIR * step
        return turn.start - room, turn.end + room

    def _between(self, turns: list[Turn]) -> list[tuple[float, float]]:
        """The times of the flights before, between and after them."""
        edges = [self._times[0], *(time for turn in turns for time in self._span(turn)), self._times[-1]]
        return list(zip(edges[::2], edges[1::2], strict=True))

    def _is_plain(self, start: float, end: float) -> bool:
        return self.count(start, end) >= LEAST_SAMPLES and self.flight(start, end).is_plain

    def _lasts(self, turn: Turn, before: tuple[float, float], after: tuple[float, float], are_plain: bool) -> bool:
        if not are_plain:  # then only the samples near it are sure to suit a parabola
            width = turn.end - turn.start + 2 * self.track.step
            reach = max(_SURROUNDINGS * width, 2 * self.least_way / turn.size)
            before = max(before[0], turn.start - reach), turn.start
            after = turn.end, min(after[1], turn.end + reach)
        if min(self.count(*before), self.count(*after)) < 2 * LEAST_SAMPLES:
            return True
        change = self.flight(*after).velocity(turn.middle) - self.flight(*before).velocity(turn.middle)
        return bool(change @ turn.change > _BORNE_OUT * turn.size**2)

    @cached_property
    def _spans(self) -> list[tuple[float, float]]:
        return [self._span(turn) for turn in self.turns]

    def turns_within(self, start: float, end: float) -> range:
        """Their indexes."""
        first = bisect.bisect_left(self._spans, start, key=lambda span: span[1])
        return range(first, bisect.bisect_right(self._spans, end, key=lambda span: span[0]))

    def about(self, turn: Turn) -> tuple[float, float]:
        """The times between which another body's turn is at once with this one, for all that the positions tell."""
        slack = max(_AT_ONCE * self.track.step, self.least_way / 3 / turn.size)
        return turn.start - slack, turn.end + slack

    def free_around(self, start: float, end: float) -> tuple[float, float]:
        """From the last turn before these times to the first after them, or else to the ends of the track."""
        within = self.turns_within(start, end)
        first = self._spans[within.start - 1][1] if within.start else self._times[0]
        return first, self._spans[within.stop][0] if within.stop < len(self._spans) else self._times[-1]

    def velocity(self, time: float) -> Array:
        """From the samples near this time, with no turn among them."""
        least, most = (count * self.track.step for count in _NEAR_STEPS)
        reach = min(max(_NEAR_SHARE * (self._times[-1] - self._times[0]), least), most)
        start, end = self.free_around(time, time)
        for turn in (self.turns[index] for index in self.turns_within(time, time)):
            start, end = (start, turn.start) if time < turn.middle else (turn.end, end)
        first, stop = self.rows(max(start, min(time, end) - reach), min(end, max(time, start) + reach))
        if stop - first < LEAST_SAMPLES:
            return 0 * self.scatter
        return _flight(self.track.times[first:stop], self.track.positions[first:stop], self.scatter).velocity(time)
