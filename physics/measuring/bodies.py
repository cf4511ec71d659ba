"""A measured body: its track, and the turns, flights and stops into which that falls."""

import bisect
import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from physics.measuring.cleaning import cleaned
from physics.measuring.flights import Flight, fitted_flight
from physics.measuring.resting import LEAST_STILL, samples_in_motion, short_slide
from physics.measuring.scatter import extent_of
from physics.measuring.tracks import Track
from physics.measuring.turns import Turn, turns_so_far
from physics.support.arrays import Array
from physics.support.messages import InputError, _

LEAST_SAMPLES = 3  # on each side of a hit
HAIR = 1e-3  # steps; an edge at a sample is moved by this, so that rounding cannot shut the sample out
_LEAST_WAY = 0.015  # share of a body's travel; a change of velocity that makes less difference than this is a shake
_BORNE_OUT = 0.35  # share of a turn's change that the flights on its two sides must show
_SURROUNDINGS = 4.0  # times a turn's width
_SETTLING = 2.0  # steps after a turn within which a body that it stops lies still
_AT_ONCE = 1.1  # steps within which two turns are at once
_NEAR_STEPS, _NEAR_SHARE = (6, 200), 0.02  # a velocity comes from this share of a track, within so many steps


@dataclass(frozen=True, eq=False)
class Body:
    track: Track
    scatter: Array  # by axis
    markers: tuple[str, ...]  # the names of the file's tracks that it is made from
    recorded: Track  # before its slips were taken out
    is_centred: bool = True  # false if its markers turn too little to show where its centre is
    centre_shifts: tuple["Body", ...] = ()  # how its track would differ if that centre were one standard error off
    may_stop: bool = True  # false if it is no body, but the distance between two
    _flights: dict[tuple[int, int], Flight] = field(default_factory=dict, repr=False)
    _rests: dict[int, float] = field(default_factory=dict, repr=False)  # by the number of turns before the flight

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

    def places(self, start: float, end: float) -> Array:
        return self.track.positions[slice(*self.rows(start, end))]

    def _fitted(self, rows: slice) -> Flight:
        return fitted_flight(self.track.times[rows], self.track.positions[rows], self.scatter)

    def flight(self, start: float, end: float) -> Flight:
        first, stop = rows = self.rows(start, end)
        if stop - first < LEAST_SAMPLES:
            message = _("a fit needs at least {count} samples of each body on each side")
            raise InputError(message.format(count=LEAST_SAMPLES))
        if rows not in self._flights:
            self._flights[rows] = self._fitted(slice(*rows))
        return self._flights[rows]

    def flight_from(self, near: float, far: float) -> Flight:
        """From a time near a hit to one far from it, on either side. After the hit, it ends where the body stops."""
        return self.flight(far, near) if far < near else self.flight(near, self.moves_until(near, far))

    def moves_until(self, start: float, end: float) -> float:
        """The end, or sooner if the body stops. A sample at rest is kept if a parabola would be one short."""
        rest = self._rest_after(start)
        if rest > end or self.count(start, rest) < LEAST_SAMPLES - 1:
            return end
        first, _stop = self.rows(start, end)
        return min(max(rest, *self._times[first : first + LEAST_SAMPLES]), end)

    def _stop(self, start: float, end: float) -> float:
        """The time from which it lies still, if it moves at the start and not at the end, or else infinity."""
        first, stop = self.rows(start, end)
        moving = samples_in_motion(self.track.positions[first:stop], self.scatter) if self.may_stop else None
        return math.inf if moving is None else sum(self._times[first + moving - 1 : first + moving + 1]) / 2

    def _rest_after(self, time: float) -> float:
        """When it stops in the flight at or after this time, or at the turn that ends the flight. Or else infinity."""
        if (index := self.turns_within(time, time).stop) not in self._rests:
            start, end = self._free_times[index]
            self._rests[index] = min(self._stop(start, end), end if self._is_stopped_by(index) else math.inf)
        return self._rests[index]

    def _is_stopped_by(self, index: int) -> bool:
        """Whether it has a turn of this number, and lies still after that."""
        if index == len(self.turns):
            return False
        ((start, end), (after, last)), step = self._free_times[index : index + 2], self.track.step
        soon = min(last, after + max(end - start, 2 * LEAST_STILL * step))
        return self._stop(start, soon) < after + _SETTLING * step

    @cached_property
    def turns(self) -> list[Turn]:
        """In order of time, less those that the flights on their two sides do not bear out."""
        found: list[Turn] = []
        is_complete = False
        for found in turns_so_far(self.track, self.scatter, self.least_way):
            if is_complete := all(self._is_plain(*each) for each in self._between(found)):
                break  # longer blocks have nothing left to show
        flights = self._between(found)
        kept = [turn for at, turn in enumerate(found) if self._lasts(turn, flights[at], flights[at + 1], is_complete)]
        return self._with_push(kept)

    def _with_push(self, turns: list[Turn]) -> list[Turn]:
        """If all that it does is one short slide, its only turn is the push, and not the friction that stops it."""
        places = self.track.positions
        if len(turns) > 1 or not self.may_stop or not (rows := short_slide(places, self.scatter)):
            return turns
        (last, still), way = rows, places[rows[1]] - places[rows[0]]
        if turns and turns[0].change @ way > 0:
            return turns
        velocity = 2 * way / (self._times[still] - self._times[last])
        return [Turn(self._times[last], self._times[last + 1], velocity, 1.0)]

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
        if self.count(start, end) < LEAST_SAMPLES:
            return False
        if self.flight(start, end).is_plain:
            return True
        rest = self._stop(start, end)
        return rest < end and (self.count(start, rest) < LEAST_SAMPLES or self.flight(start, rest).is_plain)

    def _lasts(self, turn: Turn, before: tuple[float, float], after: tuple[float, float], are_plain: bool) -> bool:
        if (rest := self._stop(*before)) < before[1]:
            before = rest, before[1]
        after = after[0], min(after[1], self._stop(*after))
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

    @cached_property
    def _free_times(self) -> list[tuple[float, float]]:
        return self._between(self.turns)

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
        return self._free_times[within.start][0], self._free_times[within.stop][1]

    def fitted_around(self, start: float, end: float) -> tuple[float, float]:
        """The free times, and any rest after a turn that only stops it. Its partner may be fitted all that while."""
        (first, last), index = self.free_around(start, end), self.turns_within(start, end).stop
        return first, self._free_times[index + 1][1] if self._rest_after(end) == last else last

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
        return self._fitted(slice(first, stop)).velocity(time)
