"""The velocity of a body that friction stops too soon after a hit for a parabola to show it well, such as a coin's.

The bodies are fitted together, as slides under steady friction. They turn at the same time, neither jumps, and friction
is about what it was before the hit. So the place where a body stops gives its speed, even if no sample shows it moving.
"""

import math
from collections.abc import Callable
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from physics.measuring.bodies import Body
from physics.measuring.numerics import TINY, lengths, median
from physics.measuring.parabolas import NUDGE, counted_from, crossing, error_of
from physics.measuring.resting import is_at_rest
from physics.measuring.windows import Windows
from physics.support.arrays import Array

_CHANCE = 3.0  # standard errors
_BACKWARD = 0.9  # the least cosine between the pull before the hit and the way back
_LONGEST = 16  # samples; a parabola shows a longer slide well enough
_MOST_SAMPLES = 200  # on each side of the hit
_OWN, _OTHERS = 0.15, 0.3  # one standard error of the log of a body's friction, from its own before, or the other's
_WORSE = 1.5  # how many times larger than the parabolas' the slides' squared misfit may be
_AS_GOOD = 4.0  # by how much another fit's squared misfit may be larger, for it to be as likely
_MOST_STEPS = 12
_PROBE = 1e-6  # share of an unknown's size by which it is moved, for a slope


Curve = Callable[[int, Array], Array]  # a body's positions, from its index and the times


class WithSlides(NamedTuple):
    trials: Array  # coefficients by trial, body, side, power and axis
    stops: dict[int, float]  # the time at which each slide ends, by the index of its body


class _Unknowns(NamedTuple):
    """By trial. All but the time are then by body."""

    time: Array
    place: Array
    before: Array  # velocities
    after: Array
    frictions: Array  # by side; the logs of the decelerations

    @classmethod
    def of(cls, rows: Array, count: int) -> "_Unknowns":
        bodies = rows[:, 1:].reshape(len(rows), count, -1)
        place, before, after = np.split(bodies[..., :-2], 3, axis=2)
        return cls(rows[:, 0], place, before, after, bodies[..., -2:])


class _Slides:
    """The least-squares problem. Times count from the middle of the windows."""

    def __init__(self, bodies: tuple[Body, ...], windows: Windows, sliding: Array) -> None:
        """`sliding` is each body's velocity before the hit if it has friction then, or else zeros."""
        self.bodies, self.windows, self.speed = bodies, windows, float(lengths(sliding).max())
        self.ways = sliding / np.maximum(lengths(sliding), TINY)[:, None]
        self.samples: list[tuple[Array, Array]] = []
        for body in bodies:
            before, after = (np.arange(*body.rows(*side)) for side in windows.sides)
            rows = np.r_[before[-_MOST_SAMPLES:], after[:_MOST_SAMPLES]]
            self.samples.append((body.track.times[rows] - windows.middle, body.track.positions[rows]))

    def durations(self, unknowns: _Unknowns) -> Array:
        """By trial and body. Under the speed that the noise hides, they level off, so that its error stays finite."""
        frictions = np.exp(unknowns.frictions[..., 1])
        hidden = frictions * [math.hypot(*body.scatter) for body in self.bodies]
        return np.asarray(np.sqrt(lengths(unknowns.after) ** 2 + hidden) / frictions)

    def misfits(self, rows: Array) -> Array:
        """By trial, in standard errors: those of the samples, and last those of the frictions after the hit."""
        unknowns, found = _Unknowns.of(rows, len(self.bodies)), []
        durations, pulls = self.durations(unknowns), -np.exp(unknowns.frictions[..., :1]) * self.ways
        for index, (times, places) in enumerate(self.samples):
            since, duration = times[:, None] - unknowns.time[:, None, None], durations[:, index, None, None]
            place, before, after, pull = (each[:, index, None] for each in (*unknowns[1:4], pulls))
            early, late = np.minimum(since, 0), np.clip(since, 0, duration)
            curve = place + (before + pull * early / 2) * early + after * late * (1 - late / duration / 2)
            found.append(((curve - places) / self.bodies[index].scatter).reshape(len(rows), -1))
        slid = self.ways.any(axis=1)
        known = np.where(slid, unknowns.frictions[..., 0], unknowns.frictions[:, ::-1, 0])
        return np.hstack([*found, (unknowns.frictions[..., 1] - known) / np.where(slid, _OWN, _OTHERS)])

    def squared_misfit_of(self, curve: Curve) -> float:
        """The samples' from other curves."""
        return sum(
            float((((curve(index, times + self.windows.middle) - places) / self.bodies[index].scatter) ** 2).sum())
            for index, (times, places) in enumerate(self.samples)
        )

    def squares(self, rows: Array) -> Array:
        """By trial: the sum of the squared misfits, which is infinite where a step has gone wild."""
        return np.asarray(np.nan_to_num((self.misfits(rows) ** 2).sum(axis=1), nan=math.inf))

    def solved(self, row: Array) -> tuple[Array, Array]:
        """The best unknowns, by Gauss–Newton steps from a guess. Then a standard error along each principal axis."""
        span, count = self.windows.end - self.windows.start, self.ways.shape[1]
        of_a_body = np.repeat([self.speed * span, self.speed, 1], [count, 2 * count, 2])
        sizes = np.r_[span, np.tile(of_a_body, len(self.bodies))]  # roughly, of the unknowns
        probes, shares = np.vstack([0 * row, _PROBE * np.diag(sizes)]), 0.5 ** np.arange(6)[:, None]
        for _step in range(_MOST_STEPS):
            misfits = self.misfits(row + probes)
            slopes = (misfits[1:] - misfits[0]) / _PROBE
            if not np.isfinite(slopes).all():
                return row * math.nan, slopes
            weights, axes = np.linalg.eigh(slopes @ slopes.T + np.eye(len(row)))  # an idle unknown stays as it is
            tried = row - shares * sizes * (axes @ (axes.T @ slopes @ misfits[0] / weights))
            squares = self.squares(tried)
            if not squares.min() < misfits[0] @ misfits[0] - NUDGE**2:
                break
            row = tried[squares.argmin()]
        return row, (axes / np.sqrt(weights)).T * sizes


def _friction(parabolas: Array) -> float:
    """The size of the pull against the motion if there clearly is one, or else 0."""
    _place, velocity, half_pull = parabolas.swapaxes(0, 1)
    slowing = -2 * (half_pull * velocity).sum(axis=1) / np.maximum(lengths(velocity), TINY)
    is_moving = math.hypot(*velocity[0]) > _CHANCE * math.hypot(*error_of(velocity))
    least = max(_CHANCE * float(error_of(slowing)), _BACKWARD * 2 * math.hypot(*half_pull[0]))
    return float(slowing[0]) if is_moving and slowing[0] > least else 0.0


def soon_at_rest(body: Body, windows: Windows) -> Array | None:
    """Where it lies, if few samples after the hit show it moving, or none."""
    places = body.places(*windows.after)
    if (stop := body.moves_until(*windows.after)) < windows.end:
        moving = body.count(windows.first_after, stop)
        return median(places[moving - 1 :]) if moving <= _LONGEST else None
    return median(places[len(places) // 2 :]) if is_at_rest(places[len(places) // 3 :], body.scatter) else None


def _guess(parabolas: Array, time: Array, frictions: Array, rests: dict[int, Array], bodies: tuple[Body, ...]) -> Array:
    """The unknowns in a row, from the best parabolas, a time for the hit and the frictions before it."""
    places, before, _half_pulls = counted_from(parabolas[:, 0], time).swapaxes(0, 1)
    after, frictions = parabolas[:, 1, 1].copy(), np.where(frictions > 0, frictions, frictions.max())
    for index, rest in rests.items():
        way = rest - places[index]
        after[index] = way * math.sqrt(2 * frictions[index] / math.hypot(*way, *bodies[index].scatter))  # v² = 2 a d
    return np.r_[time, np.c_[places, before, after, np.log(frictions), np.log(frictions)].ravel()]


def _best_fit(slides: _Slides, guesses: list[Array]) -> tuple[Array, Array] | None:
    """The unknowns, and their errors. A slide that no sample shows may suit an earlier hit as well as a later one."""
    with np.errstate(all="ignore"):  # a step that goes wild gives NaN, and is not taken
        fits = [(slides.squares(row[None])[0], row, errors) for row, errors in map(slides.solved, guesses)]
    (least, row, errors), *others = sorted(fits, key=itemgetter(0))
    rivals = [(other - row) / 2 for squares, other, _errors in others if squares < least + _AS_GOOD]
    return (row, np.vstack([errors, *rivals])) if least < math.inf else None


def with_slides(trials: Array, bodies: tuple[Body, ...], windows: Windows, curve: Curve) -> WithSlides:
    """The bodies' coefficients, with each short slide in place of its parabola.

    Nothing changes unless friction was seen before the hit, and slides suit the samples about as well as `curve` does.
    """
    unchanged, best = WithSlides(trials, {}), trials[0]
    rests = {index: rest for index, body in enumerate(bodies) if (rest := soon_at_rest(body, windows)) is not None}
    if not rests or not (frictions := np.array([_friction(trials[:, index, 0]) for index in range(len(bodies))])).any():
        return unchanged
    slides = _Slides(bodies, windows, best[:, 0, 1] * (frictions > 0)[:, None])
    leeway = (windows.first_after - windows.last_before) / 4 + bodies[0].track.step / 2
    time, _direction = crossing(trials[:1])
    times = [time] if len(rests) < len(bodies) else [time, time - leeway, time + leeway]  # one that flies on shows it
    if not (fit := _best_fit(slides, [_guess(best, each, frictions, rests, bodies) for each in times])):
        return unchanged
    row, errors = fit
    of_samples, of_frictions = np.split(slides.misfits(row[None])[0], [-len(bodies)])
    squares, freedom = of_samples @ of_samples, len(of_samples) + len(bodies) - len(row)
    suits = freedom > 0 and squares < _WORSE * slides.squared_misfit_of(curve) + len(row)
    if not (suits and (abs(of_frictions[list(rests)]) < _CHANCE).all()):
        return unchanged

    errors = errors * math.sqrt(max(squares / freedom, 1))
    unknowns = _Unknowns.of(np.vstack([row, row + NUDGE * errors]), len(bodies))
    durations, count = slides.durations(unknowns), len(trials)
    trials = np.concatenate([trials, trials[:1].repeat(len(errors), axis=0)])
    for index in rests:
        place, after = unknowns.place[:, index], unknowns.after[:, index]
        slid = counted_from(np.stack([place, after, -after / durations[:, index, None] / 2], axis=1), -unknowns.time)
        trials[:count, index, 1], trials[count:, index, 1] = slid[0], slid[1:]
    ends = windows.middle + unknowns.time[0] + durations[0]
    return WithSlides(trials, {index: float(ends[index]) for index in rests})
