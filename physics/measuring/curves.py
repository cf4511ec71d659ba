"""A parabola for each body on each side of a hit, and the ways in which they may be wrong."""

import itertools
import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from physics.measuring import noise
from physics.measuring.bodies import Body
from physics.measuring.flights import Flight
from physics.measuring.numerics import TINY, lengths, median
from physics.measuring.parabolas import NUDGE
from physics.measuring.pulls import with_likely_pulls
from physics.measuring.sliding import WithSlides, with_slides
from physics.measuring.windows import Windows
from physics.support.arrays import Array

_BACKWARD = 0.8  # the least cosine between an acceleration and the way back, for drag to be its cause
_NEGLIGIBLE = 0.1  # times the scatter; the samples say nothing for or against so small a term
_SURE_DRAG = 0.99  # the chance of drag over which no slide under steady friction is tried
_LONGER, _MUCH_LONGER = 8.0, 1.3  # times a range: the one that it is checked against, at the most and at the least
_MOST_WOBBLE = 0.02  # share of a change of velocity; a longer range that differs by more met something else
_CARRIED = 0.5  # share of what a wobble adds on one side of a hit that it also adds on the other
_CUT_SHORT = 3.0  # how many times longer a flight is than a range that is checked against its own first half
_FEWEST = 4  # samples in that half
_ROUGHER = 2.5  # how many times more friction one flight may have than the others of its hit
_UNSEEN = 0.5  # share of the slowing across a long contact that is in doubt


def slope_error(bodies: tuple[Body, ...], near: float, far: float, time: float, direction: Array) -> float:
    """The error that the samples of one range leave in the bodies' velocities at a time, along a direction."""
    flights = [body.flight_from(near, far) for body in bodies]
    scatters = np.array([math.hypot(*body.scatter * direction) for body in bodies])[:, None]
    misfits, seen = np.array([(flight.terms[3:] @ direction, flight.seen[3:]) for flight in flights]).swapaxes(0, 1)
    hidden = noise.hidden_noise(noise.likelihoods(misfits / scatters, seen)) * scatters
    return math.hypot(*(hidden * [flight.about(time)[1] for flight in flights]).flat)


def _independent_shifts(covariances: Array) -> Array:
    """By trial, row and coefficient. Each trial moves one row by a standard error, along one of its principal axes."""
    count, width, _width = covariances.shape
    sizes = np.sqrt(np.maximum(covariances.diagonal(axis1=1, axis2=2), TINY))[..., None]
    variances, directions = np.linalg.eigh(covariances / sizes / sizes.swapaxes(1, 2))
    shifts, rows = np.zeros((count, width, count, width)), np.arange(count)
    shifts[rows, :, rows] = (sizes * directions * np.sqrt(abs(variances))[:, None]).swapaxes(1, 2)
    return shifts.reshape(-1, count, width)


def _less_gravity(pulls: Array) -> Array:
    """By body, side and axis. Gravity is what all flights share."""
    return np.asarray(pulls - np.clip(0, pulls.min(axis=(0, 1)), pulls.max(axis=(0, 1))))


class _Drag(NamedTuple):
    """If all slowing is drag rather than steady friction, each flight has a term in t³."""

    cubes: Array  # that term, by body, side and axis
    terms: Array  # its share of the series, by body, side, term and axis
    chance: float  # how likely the samples make it


@dataclass(frozen=True, eq=False)
class Curves:
    """Coefficients are by body, side, power and axis, with t counted from the origin."""

    bodies: tuple[Body, ...]
    windows: Windows
    contact: tuple[float, float] | None = None  # the times between which the hit was seen to act

    @property
    def origin(self) -> float:
        return self.windows.middle

    @cached_property
    def _flights(self) -> list[Flight]:
        return [flight for body in self.bodies for flight in self.windows.flights(body)]

    def _by_side(self, values: list[Array] | list[float]) -> Array:
        """From a value for each flight to an array by body and side."""
        stacked = np.array(values)
        return stacked.reshape(-1, 2, *stacked.shape[1:])

    @cached_property
    def _terms(self) -> Array:
        return self._by_side([flight.terms for flight in self._flights])

    @cached_property
    def _scatters(self) -> Array:
        return np.array([body.scatter for body in self.bodies])[:, None, None]

    def _shakes(self) -> Array:
        """By body, side and axis. A hit shakes both bodies, which one that stops at once has no samples to show."""
        shakes, start = np.zeros_like(self._terms[:, :, 0]), self.windows.first_after
        for (index, own), (other, others) in itertools.permutations(enumerate(self._flights[1::2]), 2):
            if others.length > 2 * own.length:
                body = self.bodies[other]
                rows = slice(*body.rows(start, own.middle + own.length / 2 + body.track.step))
                powers = (body.track.times[rows, None] - start) ** np.arange(3)
                off = body.track.positions[rows] - powers @ others.parabola(start)
                shakes[index, 1] = np.sqrt((off**2).sum(axis=0) / max(len(off) - 2, 1))  # Student's, for so few
        return shakes

    def _likelihoods(self, terms: Array) -> Array:
        """Of each kind of noise, with a row for each body, side and axis."""
        seen = np.array([flight.seen[3:] for flight in self._flights]).repeat(terms.shape[-1], axis=0)
        return noise.likelihoods((terms[:, :, 3:] / self._scatters).swapaxes(2, 3).reshape(seen.shape), seen)

    @cached_property
    def _drag(self) -> _Drag:
        parabolas = self._by_side([flight.to_powers for flight in self._flights]) @ self._terms[:, :, :3]
        velocities, pulls = parabolas[:, :, 1], 2 * parabolas[:, :, 2]
        speeds = lengths(velocities)
        rates = -(pulls * velocities).sum(axis=2) / np.maximum(speeds**2, TINY)
        is_slowed = rates * speeds > _BACKWARD * lengths(pulls)
        is_gentle = rates * self._by_side([flight.length for flight in self._flights]) < 1  # more than that is gravity
        cubes = (rates * (is_slowed & is_gentle))[..., None] ** 2 * velocities / 6
        terms = self._by_side([flight.cubic for flight in self._flights])[..., None] * cubes[:, :, None]
        if abs(terms[:, :, 3:] / self._scatters).max() < _NEGLIGIBLE:
            return _Drag(cubes, terms, 0.5)
        steady, dragged = (noise.evidence(self._likelihoods(each)) for each in (self._terms, self._terms - terms))
        return _Drag(cubes, terms, (1 + math.tanh((dragged - steady) / 2)) / 2)

    def _by_drag(self, about: Array) -> Array:
        """How the coefficients change if drag is certain."""
        leads = [self.origin - flight.middle for flight in self._flights]
        cube = self._by_side([np.array((lead**3, 3 * lead**2, 3 * lead)) for lead in leads])
        return cube[..., None] * self._drag.cubes[:, :, None] - about @ self._drag.terms[:, :, :3]

    def _covariances(self, about: Array) -> Array:
        """Of both sides' six coefficients, with a row for each body and axis."""
        count, axes = len(self.bodies), self._terms.shape[-1]
        hidden = noise.hidden_noise(self._likelihoods(self._terms - self._drag.chance * self._drag.terms))
        noises = hidden.reshape(count, 2, axes, 3) * self._scatters.reshape(count, 1, axes, 1)
        spreads = about[:, :, None] * np.maximum(noises, self._shakes()[..., None])[:, :, :, None]
        covariances = np.zeros((count, axes, 6, 6))
        covariances[..., :3, :3], covariances[..., 3:, 3:] = (spreads @ spreads.swapaxes(3, 4)).swapaxes(0, 1)
        return covariances.reshape(-1, 6, 6)

    def _from_rows(self, rows: Array) -> Array:
        """From a row for each body and axis back to coefficients, by trial."""
        return rows.reshape(-1, len(self.bodies), self._terms.shape[-1], 2, 3).transpose(0, 1, 3, 4, 2)

    def _parabolas(self) -> Array:
        """By trial."""
        about, chance = self._by_side([flight.about(self.origin) for flight in self._flights]), self._drag.chance
        by_drag = self._by_drag(about)
        fitted = about @ self._terms[:, :, :3] + chance * by_drag
        unit = float(lengths(fitted[:, :, 1]).max()) / max(flight.length for flight in self._flights)
        rows = fitted.transpose(0, 3, 1, 2).reshape(-1, 6)
        rows, covariances = with_likely_pulls(rows, self._covariances(about), unit, fitted.shape[-1])
        best, by_noise = self._from_rows(rows)[0], self._from_rows(_independent_shifts(covariances))
        doubts = [
            by_drag * math.sqrt(chance * (1 - chance)),
            *self._by_contact(best),
            *self._by_longer_ranges(best, by_noise),
            *self._by_shorter_ranges(best),
            *self._by_centres(best),
        ]
        return best + NUDGE * np.concatenate([0 * best[None], by_noise, doubts])

    @cached_property
    def _with_slides(self) -> WithSlides:
        parabolas = WithSlides(self._parabolas(), {})
        if self._drag.chance > _SURE_DRAG:
            return parabolas

        def curve(index: int, times: Array) -> Array:
            before, after = (self._position(parabolas, index, side, times) for side in (0, 1))
            return np.where(times[:, None] < self.origin, before, after)

        return with_slides(parabolas.trials, self.bodies, self.windows, curve)

    @property
    def trials(self) -> Array:
        """Coefficients by trial. The first is the best, and each other is nudged in one way that it may be wrong."""
        return self._with_slides.trials

    @property
    def slides(self) -> int:
        """How many bodies are fitted as slides."""
        return len(self._with_slides.stops)

    def _stop(self, fitted: WithSlides, index: int) -> float:
        stop = fitted.stops.get(index, self.bodies[index].moves_until(*self.windows.after))
        return stop if self.bodies[index].count(stop, self.windows.end) > 1 else math.inf

    def stop(self, index: int) -> float:
        """When a body comes to rest, if it does so within the range after the hit, or else infinity."""
        return self._stop(self._with_slides, index)

    def glides_to_rest(self, index: int) -> bool:
        """Whether a body stops about as soon as the friction in the hit's other flights would stop it."""
        if (stop := self.stop(index)) == math.inf:
            return False
        ends = np.array([self.origin, stop + self.bodies[index].track.step])
        half_pulls = lengths(self.trials[0, :, :, 2])
        half_pulls[index, 1] = 0
        return bool(math.dist(*self.position(index, 1, ends)) < _ROUGHER * half_pulls.max() * np.ptp(ends) ** 2)

    def _by_contact(self, best: Array) -> list[Array]:
        """Whether friction goes on as before while two bodies touch is not seen. This is the doubt, by body."""
        unseen = self.windows.first_after - self.windows.last_before - 2 * self.bodies[0].track.step
        if len(best) == 1 or unseen <= 0:
            return []
        own, shifts = _less_gravity(best[:, :, 2]), np.zeros((2, *best.shape))
        for body in range(2):
            shifts[body, body, :, 1] = _UNSEEN * own[body] * unseen * [[1], [-1]]
        return list(shifts)

    def overrun(self, time: float) -> Array:
        """By body, side and axis: the velocity that a curve gains wrongly if it is carried on into the contact.

        Only the friction that a body has on both sides lasts through that. A cart that was at rest had none, and a
        glider that scrapes afterwards did not do so before.
        """
        own = 2 * _less_gravity(self.trials[0, :, :, 2])
        if self.contact is None:
            return 0 * own
        edges = np.clip(self.contact, self.windows.last_before, self.windows.first_after)
        sizes, spans = lengths(own), np.array([max(time - edges[0], 0), min(time - edges[1], 0)])
        return own * ((1 - sizes.min(axis=1, keepdims=True) / np.maximum(sizes, TINY)) * spans)[..., None]

    def _wobble(self, index: int, side: int, best: Array, by_noise: Array) -> Array | None:
        """How much further than noise explains a longer range would move a body's velocity, if there is one."""
        body, (start, last, first, end) = self.bodies[index], self.windows
        free = body.free_around(last, first)
        before = max(free[0], last - _LONGER * (last - start)), last
        after = first, body.moves_until(first, min(free[1], first + _LONGER * (end - first)))
        low, high = (before, after)[side]
        if high - low <= _MUCH_LONGER * self._flights[2 * index + side].length + 2 * body.track.step:
            return None
        off = body.flight(low, high).velocity(self.origin) - best[index, side, 1]
        beyond_noise = math.sqrt(max(off @ off - (by_noise[:, index, side, 1] ** 2).sum(), 0))
        return off * min(beyond_noise, _MOST_WOBBLE * math.dist(*best[index, :, 1])) / max(math.hypot(*off), TINY)

    def _by_longer_ranges(self, best: Array, by_noise: Array) -> list[Array]:
        """A range shorter than its flight may have followed a slow wobble. This is the doubt, by body and side."""
        shifts = []
        for index in range(len(best)):
            wobbles = {side: off for side in (0, 1) if (off := self._wobble(index, side, best, by_noise)) is not None}
            for side, off in wobbles.items():
                shifts.append(np.zeros_like(best))
                shifts[-1][index, side, 1] = off
                if len(wobbles) == 2:  # a wobble on both sides goes on through the hit, and adds the same to both
                    shifts[-1][index, 1 - side, 1] = _CARRIED * off
        return shifts

    def _by_shorter_ranges(self, best: Array) -> list[Array]:
        """A range that was cut short after the hit may still be too long, as when balls slide and soon roll."""
        (_start, last, first, end), shift = self.windows, np.zeros_like(best)
        for index, body in enumerate(self.bodies):
            row, stop = body.rows(first, body.moves_until(first, end))
            free = body.free_around(last, first)[1]
            longest = free if len(best) == 2 else body.moves_until(first, free)  # a ball's last bounce ends at rest
            if stop - row > _FEWEST and longest - first > _CUT_SHORT * (end - first):
                sooner = float(body.track.times[row + max((stop - row) // 2, _FEWEST) - 1])
                off = body.flight(first, sooner).velocity(self.origin) - best[index, 1, 1]
                if size := math.hypot(*off):
                    error = slope_error((body,), first, sooner, self.origin, off / size)
                    shift[index, 1, 1] = off * math.sqrt(max(1 - (error / size) ** 2, 0))
        return [shift]

    def _by_centres(self, best: Array) -> list[Array]:
        """The doubt about where among its markers each body's centre is."""
        shifts = []
        for index, body in enumerate(self.bodies):
            sides = self.windows.before, (self.windows.first_after, body.moves_until(*self.windows.after))
            for shift in body.centre_shifts:
                shifts.append(np.zeros_like(best))
                shifts[-1][index] = [shift.flight(*side).parabola(self.origin) for side in sides]
        return shifts

    def _position(self, fitted: WithSlides, index: int, side: int, times: Array) -> Array:
        drag = 0 if side and index in fitted.stops else self._drag.chance
        coefficients = np.vstack([fitted.trials[0, index, side], drag * self._drag.cubes[index, side]])
        places = (times - self.origin)[:, None] ** np.arange(4) @ coefficients
        if side and (stop := self._stop(fitted, index)) < math.inf:
            places[times > stop] = median(self.bodies[index].places(stop, self.windows.end))
        return places

    def position(self, body: int, side: int, times: Array) -> Array:
        return self._position(self._with_slides, body, side, times)
