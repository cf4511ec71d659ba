"""Choosing the samples to fit on each side of a hit: none from the contact, and no more than a parabola suits."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from physics.measuring.bodies import HAIR, LEAST_SAMPLES, Body
from physics.measuring.curves import Curves, slope_error
from physics.measuring.numerics import TINY, lengths
from physics.measuring.resting import LEAST_STILL, is_at_rest
from physics.measuring.sliding import soon_at_rest
from physics.measuring.windows import Windows
from physics.support.arrays import Array
from physics.support.messages import InputError, _

_SHORTER = 0.7  # each range that is tried, as a share of the last
_WORTH = 1.25  # how many times smaller the error must be for each such step, so that chance alone takes none
# Errors, as shares of the change of velocity. A short range cannot tell slow wobble from motion, and would follow it
# with a small error. So a range is shortened only when its error is gross, and then no further than is of use.
_GROSS, _FINE = 0.025, 0.002
_CONTRADICTS = 3.0  # standard errors of the shorter range
_SHORTEST = 4.0  # blurs; a range shorter than this may see only a shake, and cannot speak against a longer one
_SHAKE = 0.25  # share of the least way by which a shake moves a fitted position
_LEAST_KEPT = 5  # samples under which a range is not shortened

_NEAR_STEPS, _NEAR_TURNS, _NEAR_BLURS = 20, 3, 10  # the longest of these is near a hit
_SOFT_TURN = 2.5  # steps; a longer turn has edges that reach further than they were seen to
_SOFT_TURN_EDGES = 1.3
_SOFT_EDGES = 1.7  # a spring's or a magnet's contact, over that of a steady force which rounds the corner as much
_USUAL_EDGES = 1.5  # the same with no margin; a linear spring has 1.33
_SEEN_CONTACT = 4.0  # steps; noise alone can round a corner over fewer
_LONGEST_TAIL = 2.0  # times the gap that was left for a contact; its soft end reaches no further
_STILL_PUSHED = 0.1  # share of its kick that a body gains in the range after it
_CONTACTS = np.linspace(0, 1, 24)[:, None]  # the lengths that are tried, on a log scale from the least to the most
_IN_HIT = 1 / 3  # steps; a sample so near a hit may have been taken during it
_HIDDEN_STEPS, _HIDDEN_SHARE = 1.4, 0.04  # a contact's edges that noise can hide, or this share of what is near
_PLENTY = 30  # samples on each side, from which those can be spared
_WHOLE_SLIDE = 15  # steps
_LONGEST_UNSEEN = 1.5  # times the longer range; more than that may hide anything


def not_crossing() -> InputError:
    return InputError(_("the two fits do not cross between these times"))


def _count(bodies: tuple[Body, ...], one: float, other: float) -> int:
    return min(body.count(min(one, other), max(one, other)) for body in bodies)


def _are_plain(bodies: tuple[Body, ...], near: float, far: float) -> bool:
    return all(body.flight_from(near, far).is_plain for body in bodies)


class _Corner(NamedTuple):
    """Where the parabolas from the two sides meet."""

    time: float
    kicks: Array  # each body's change of velocity
    blur: float  # the time in which the hit makes more difference to the positions than a shake does


def _corner(bodies: tuple[Body, ...], windows: Windows) -> _Corner:
    middle, flights = windows.middle, map(windows.flights, bodies)
    jumps = np.array([after.parabola(middle) - before.parabola(middle) for before, after in flights])
    apart, kicks = jumps[:, 0], jumps[:, 1]
    if not (square := float(np.vdot(kicks, kicks))):
        raise not_crossing()
    blurs = (body.least_way / max(size, TINY) for body, size in zip(bodies, lengths(kicks).tolist(), strict=True))
    return _Corner(middle - float(np.vdot(apart, kicks)) / square, kicks, min(blurs))


def _contact_time(bodies: tuple[Body, ...], windows: Windows, corner: _Corner) -> float:
    """How long a steady force would act, to round the corner between the parabolas as the samples do."""
    if all(_count(bodies, *side) <= LEAST_SAMPLES + 1 for side in windows.sides):
        return 0.0  # parabolas through so few samples say nothing of those between them
    time, step = corner.time, min(body.track.step for body in bodies)
    longest = 3 * (max(time - windows.last_before, windows.first_after - time, 0) + step)
    contacts = step / 4 * (4 * longest / step) ** _CONTACTS
    gains = np.zeros(len(contacts))  # by how much each lessens the squared misfits
    for body, kick in zip(bodies, corner.kicks, strict=True):
        last = min(time + longest / 2, body.moves_until(*windows.after))
        rows = slice(*body.rows(max(time - longest / 2, windows.start), last))
        since = body.track.times[rows] - time
        powers = since[:, None] ** np.arange(3)
        before, after = (powers @ (flight.parabola(time) @ kick) for flight in windows.flights(body))
        off = body.track.positions[rows] @ kick - np.where(since < 0, before, after)
        rounded = np.maximum(contacts / 2 - abs(since), 0) ** 2 / (2 * contacts)
        gains += 2 * rounded @ off - (rounded**2).sum(axis=1) * (kick @ kick)
    best = gains.argmax()
    return float(contacts[best, 0]) if gains[best] > 0 else 0.0


class _Side:
    """The ranges that may be fitted on one side of a hit. Each runs from an edge near the hit to one far from it."""

    def __init__(self, bodies: tuple[Body, ...], corner: _Corner) -> None:
        largest = corner.kicks[lengths(corner.kicks).argmax()]
        self.bodies, self.time, self.size = bodies, corner.time, math.hypot(*largest)
        self.direction, self.shortest = largest / self.size, _SHORTEST * corner.blur
        self.shake = _SHAKE * max(body.least_way for body in bodies)
        self._errors: dict[tuple[float, float], float] = {}

    def _error(self, near: float, far: float) -> float:
        """Of the velocities, as a share of their change."""
        if (near, far) not in self._errors:
            self._errors[near, far] = slope_error(self.bodies, near, far, self.time, self.direction) / self.size
        return self._errors[near, far]

    def _contradicts(self, near: float, less_far: float, far: float) -> bool:
        """Whether a shorter range gives velocities further from a longer one's than noise and wobble explain."""
        longer, shorter = ([body.flight_from(near, end) for body in self.bodies] for end in (far, less_far))

        def apart(time: float) -> Array:
            """Their positions, velocities and half accelerations, along the hit and for all bodies together."""
            gaps = [one.parabola(time) - other.parabola(time) for one, other in zip(longer, shorter, strict=True)]
            return lengths((np.array(gaps) @ self.direction).T)

        if apart(near)[0] <= self.shake:  # at a sample, since ringing that is carried on to the hit looks larger
            return False
        beyond = apart(self.time)[1] / self.size - _GROSS
        return bool(beyond > 0 and beyond > _CONTRADICTS * self._error(near, less_far))

    def far_edge(self, near: float, farthest: float) -> float:
        """Nearer if something else acts on the bodies, such as a hand or uneven friction."""
        if _are_plain(self.bodies, near, farthest):
            return farthest
        edges = [farthest]
        while _count(self.bodies, near, edge := near + _SHORTER * (edges[-1] - near)) >= _LEAST_KEPT:
            edges.append(edge)
        long_enough = sum(abs(edge - near) > self.shortest for edge in edges)
        first = 0
        while any(self._contradicts(near, edges[at], edges[first]) for at in range(long_enough - 1, first, -2)):
            first += 1
        if first == 0 and self._error(near, farthest) <= _GROSS:
            return farthest
        return self._most_exact(near, edges[first:])

    def _most_exact(self, near: float, edges: list[float]) -> float:
        best, least, price = edges[0], self._error(near, edges[0]), 1.0
        for edge in edges[1:]:
            price *= _WORTH
            if (error := self._error(near, edge)) * price < least:
                best, least, price = edge, error, 1.0
            if least < _FINE or (least < _GROSS and error * price > 2 * least):
                break
        return best


def _best_ranges(bodies: tuple[Body, ...], widest: Windows, corner: _Corner) -> Windows:
    if all(_are_plain(bodies, *side) for side in widest.outward):
        return widest
    side = _Side(bodies, corner)
    start, end = side.far_edge(widest.last_before, widest.start), side.far_edge(widest.first_after, widest.end)
    return widest._replace(start=start, end=end)


def _with_gap(bodies: tuple[Body, ...], free: tuple[float, float], time: float, *halves: float) -> Windows:
    """The free times, less the first of these gaps around a time that leaves enough samples, or else less none."""
    for half in (*halves, 0):
        windows = Windows(free[0], time - half, time + half, free[1])
        if all(body.count(*side) >= LEAST_SAMPLES for body in bodies for side in windows.sides):
            break
    return windows


def _near_ranges(bodies: tuple[Body, ...], widest: Windows, near: tuple[float, float], corner: _Corner) -> Windows:
    """The samples near a hit, which a parabola is sure to suit."""
    windows = widest._replace(start=max(widest.start, near[0]), end=min(widest.end, near[1]))
    is_enough = math.prod(_count(bodies, *side) for side in windows.sides) > (2 * LEAST_SAMPLES) ** 2
    return _best_ranges(bodies, windows if is_enough else widest, corner)


def _hides_too_much(body: Body, windows: Windows) -> bool:
    before, after = windows.flights(body)
    unseen = after.middle - before.middle - (before.length + after.length) / 2
    return unseen > _LONGEST_UNSEEN * max(before.length, after.length)


def _is_still_pushed(body: Body, kick: Array, windows: Windows) -> bool:
    """Whether the range after a hit lies in the soft end of its contact, so that the body gains more of its kick."""
    before, after = windows.flights(body)
    gain = 2 * (after.parabola(0)[2] - before.parabola(0)[2]) * after.length
    return bool(gain @ kick > _STILL_PUSHED * kick @ kick)


def _end_of_contact(bodies: tuple[Body, ...], windows: Windows, corner: _Corner) -> float | None:
    """If what looks like one body's slide to rest is the soft end of the contact. Then the other body shows it too."""
    stops = [body.moves_until(*windows.after) for body in bodies]
    stop, slider = min(stops), stops.index(min(stops))
    is_brief = stop - windows.first_after < _LONGEST_TAIL * (windows.first_after - windows.last_before)
    if not is_brief or _count(bodies, stop, max(stops)) < 2 * LEAST_SAMPLES:
        return None
    lags = []  # how far each is off its later flight, as a time
    for body, kick in zip(bodies, corner.kicks, strict=True):
        row = body.rows(*windows.after)[0]
        off = body.track.positions[row] - body.flight(stop, max(stops)).parabola(float(body.track.times[row]))[0]
        lags.append(float(off @ kick) / max(float(kick @ kick), TINY))
    return stop if lags[1 - slider] > lags[slider] / 2 > 0 else None


def _without_long_rest(bodies: tuple[Body, ...], windows: Windows) -> Windows:
    """Once all bodies lie still, a few samples are enough to show where."""
    ends = []
    for body in bodies:
        stop, places = body.moves_until(*windows.after), body.places(*windows.after)
        if stop == windows.end and not is_at_rest(places, body.scatter):
            return windows
        ends += [stop] if stop < windows.end else []
    last = max(ends, default=windows.end)
    spare = max(2 * LEAST_STILL * bodies[0].track.step, (last - windows.first_after) / 2)
    return windows._replace(end=min(last + spare, windows.end))


def _with_rest(curves: Curves, end: float) -> Curves:
    """A slide too small to be found may have cut the range short. If all bodies slide to rest, more of it is fitted."""
    bodies, windows = curves.bodies, curves.windows
    longer = windows._replace(end=min(end, windows.first_after + _WHOLE_SLIDE * bodies[0].track.step))
    if longer.end <= windows.end or not all(soon_at_rest(body, longer) is not None for body in bodies):
        return curves
    return tried if (tried := replace(curves, windows=longer)).slides == len(bodies) else curves


def curves_around(bodies: tuple[Body, ...], start: float, end: float) -> Curves:
    """For a hit that lies between these times. It is refused if the two sides do not meet there."""
    step, middle, length = max(body.track.step for body in bodies), (start + end) / 2, end - start
    firsts, lasts = zip(*(body.fitted_around(start, end) for body in bodies), strict=True)
    free = max(firsts), min(lasts)

    # First the time and the length of the contact, from ranges that leave out the whole turn.
    half = max(length / 2 - HAIR * step, _IN_HIT * step)
    widest = _SOFT_TURN_EDGES * half if length > _SOFT_TURN * step else half
    windows = _with_gap(bodies, free, middle, widest, half, half / 2)
    corner = _corner(bodies, windows)
    reach = max(_NEAR_STEPS * step, _NEAR_TURNS * length, _NEAR_BLURS * corner.blur)
    latitude = 2 * step + (length + corner.blur) / 2
    if not all(_are_plain(bodies, *side) for side in windows.outward):
        windows = _near_ranges(bodies, windows, (start - reach, end + reach), corner._replace(time=middle))
        corner = _corner(bodies, windows)
    if abs(corner.time - middle) > latitude:
        raise not_crossing()
    contact = min(_contact_time(bodies, windows, corner), 2 * length + step)

    # Then the ranges that leave out that contact.
    least, shorter = _IN_HIT * step, min(corner.time - free[0], free[1] - corner.time)
    if shorter > _PLENTY * step:
        least = max(_HIDDEN_STEPS * step, _HIDDEN_SHARE * min(shorter, reach))
    halves = max(_SOFT_EDGES * contact / 2, least), max(contact / 2, least), _IN_HIT * step
    windows = _best_ranges(bodies, _with_gap(bodies, free, corner.time, *halves), corner)
    touch, part = corner.time - _USUAL_EDGES * contact / 2, corner.time + _USUAL_EDGES * contact / 2
    if (parted := _end_of_contact(bodies, windows._replace(end=free[1]), corner)) is not None:
        windows = _best_ranges(bodies, windows._replace(first_after=parted, end=free[1]), corner)
    while _count(bodies, windows.end, free[1]) > _PLENTY and all(
        _is_still_pushed(body, kick, windows) for body, kick in zip(bodies, corner.kicks, strict=True)
    ):
        part = windows.end
        windows = _best_ranges(bodies, windows._replace(first_after=part, end=free[1]), corner)
    if any(_hides_too_much(body, windows) for body in bodies):
        raise not_crossing()
    is_seen = part - touch > _SEEN_CONTACT * step
    return _with_rest(Curves(bodies, _without_long_rest(bodies, windows), (touch, part) if is_seen else None), free[1])
