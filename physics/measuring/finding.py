"""Finding the hits of a run from its motion alone. Neither radii nor a common zero are needed."""

import itertools
import math
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from physics.measuring.fitting import Estimate, Fit, Windows
from physics.measuring.flights import Flight, flights_of, usual_acceleration
from physics.measuring.tracks import Track
from physics.support.arrays import Array
from physics.support.messages import InputError

_CLEAR = 4.0  # standard errors
_LEAST_TURN = 0.03  # share of a body's top speed
_MOST_MASS_RATIO = 100.0
_OPPOSITE = -0.7  # the cosine between two bodies' changes of velocity, at the most
_MOST_OVERRUN = 0.25  # how far e may lie under zero
_PLENTY = 30  # samples on each side
_LONGEST_GAP = 1.0  # times the longer of the windows; more than that unseen may hide anything


@dataclass(frozen=True, eq=False)
class Body:
    track: Track
    flights: list[Flight]

    @classmethod
    def of(cls, track: Track) -> "Body":
        return cls(track, flights_of(track))

    @property
    def step(self) -> float:
        return float(np.median(np.diff(self.track.times)))

    def turns(self) -> list[tuple[float, float]]:
        """The gaps between flights over which its velocity jumps."""
        top = max(
            (np.linalg.norm(f.velocity(np.array([f.start, f.end])), axis=1).max() for f in self.flights), default=0
        )
        return [
            (one.end, other.start)
            for one, other in itertools.pairwise(self.flights)
            if math.dist(*(each.velocity((one.end + other.start) / 2) for each in (one, other))) > _LEAST_TURN * top
        ]

    def around(self, start: float, end: float) -> Windows | None:
        """The flights on the two sides of a gap. An end that is only the end of the track is infinite."""
        slack = 2.5 * self.step  # a cut may be out by a sample or two
        before = [each for each in self.flights if each.start < start - slack]
        after = [each for each in self.flights if each.end > end + slack]
        if not (before and after):
            return None
        first = -math.inf if before[-1].start == self.track.times[0] else before[-1].start
        last = math.inf if after[0].end == self.track.times[-1] else after[0].end
        return Windows(first, min(before[-1].end, start), max(after[0].start, end), last)


def _is_clear(estimate: Estimate) -> bool:
    return bool((abs(estimate.value) > _CLEAR * estimate.error).all())


def _fit(bodies: list[Body], gap: tuple[float, float], down: Array | None = None) -> Fit | None:
    """None unless the parabolas of the two sides cross in the gap between them."""
    sides = [windows for body in bodies if (windows := body.around(*gap))]
    if len(sides) < len(bodies):
        return None
    tracks, step = tuple(body.track for body in bodies), max(body.step for body in bodies)
    starts, lasts, firsts, ends = zip(*sides, strict=True)
    start, end = max(*starts, min(each.times[0] for each in tracks)), min(*ends, max(each.times[-1] for each in tracks))
    windows = Windows(float(start), min(lasts), max(firsts), float(end))
    if windows.first_after - windows.last_before > _LONGEST_GAP * max(
        windows.last_before - start, end - windows.first_after
    ):
        return None
    with suppress(InputError):
        time = float(Fit(tracks, windows, down=down).straightened().for_noise["time"].value)
        if windows.last_before - 2 * step <= time <= windows.first_after + 2 * step:
            # A sample within a third of a step of the hit may have been taken during it.
            # With samples to spare, more are left out, since noise can hide the edges of a soft contact.
            clear = step * (1.4 if min(time - windows.start, windows.end - time) > _PLENTY * step else 1 / 3)
            last, first = min(windows.last_before, time - clear), max(windows.first_after, time + clear)
            fit = Fit(tracks, windows._replace(last_before=last, first_after=first), down=down).straightened()
            return fit if math.isfinite(fit.for_noise["restitution"].error) else None
    return None


def _alignment(fit: Fit) -> float:
    """The cosine between the two bodies' changes of velocity, or NaN unless both clearly turn."""
    found = fit.for_noise
    changes = found["after"].value - found["before"].value
    sizes, errors = np.linalg.norm(changes, axis=1), np.hypot(found["after"].error, found["before"].error).max(axis=1)
    if (sizes > _CLEAR * errors).all() and sizes.max() < _MOST_MASS_RATIO * sizes.min():
        return float(changes[0] @ changes[1] / sizes.prod())
    return math.nan


def _is_a_hit(fit: Fit) -> bool:
    closing, e = fit.for_noise["closing"], fit.for_noise["restitution"]
    closes = closing.value > 0.1 * abs(fit.for_noise["turned"].value).sum() and _is_clear(closing)
    return bool(closes and e.value > -_MOST_OVERRUN - 2 * e.error)


def _bounce(body: Body, gap: tuple[float, float]) -> Fit | None:
    """A floor turns back a body that one steady pull brings down to it, both before and after."""
    gravity = usual_acceleration(body.flights)
    if not gravity.any() or not (fit := _fit([body], gap, gravity / np.linalg.norm(gravity))) or not _is_a_hit(fit):
        return None
    pulls, errors = (
        each[0] @ part
        for each, part in zip(
            fit.for_noise["accelerations"], (fit.down, abs(gravity) / np.linalg.norm(gravity)), strict=True
        )
    )
    alike = abs(pulls - np.linalg.norm(gravity)) < 0.35 * np.linalg.norm(gravity) + 3 * errors
    e = fit.for_noise["restitution"]
    return fit if alike.all() and (pulls > _CLEAR * errors).all() and e.value > 0 and _is_clear(e) else None


def find_hits(bodies: list[Body]) -> tuple[list[tuple[tuple[int, ...], Fit]], list[float]]:
    """The hits in order, each with the indexes of its bodies. Then the times at which two turned in the same sense."""
    candidates, alike = [], []
    for index, body in enumerate(bodies):
        for gap in body.turns():
            for pair in (tuple(sorted((index, other))) for other in range(len(bodies)) if other != index):
                if not (fit := _fit([bodies[each] for each in pair], gap)):
                    continue
                if (cosine := _alignment(fit)) < _OPPOSITE and _is_a_hit(fit):
                    turned = fit.for_noise["turned"]
                    candidates.append((float(abs(turned.value / turned.error).min()) * -cosine, pair, fit))
                elif cosine > -_OPPOSITE:
                    alike.append(sum(gap) / 2)
            if fit := _bounce(body, gap):
                candidates.append((0.0, (index,), fit))
    hits: list[tuple[tuple[int, ...], Fit]] = []
    for _clearness, members, fit in sorted(candidates, key=lambda each: -each[0]):
        step = max(bodies[each].step for each in members)
        if not any(
            set(members) & set(others)
            and fit.windows.last_before - step <= known.windows.first_after
            and known.windows.last_before - step <= fit.windows.first_after
            for others, known in hits
        ):
            hits.append((members, fit))
    return sorted(hits, key=lambda hit: hit[1].origin), alike
