"""Fitting a parabola to each body on each side of a hit, and what follows from them, with uncertainties."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from physics.measuring.flights import LEAST_SAMPLES, least_noise
from physics.measuring.tracks import Track
from physics.support.arrays import Array
from physics.support.messages import InputError, _

_NUDGE = 0.05  # standard errors by which a coefficient is moved, to see what depends on it
_SHORTER = (0.75, 0.55)  # shares of the windows that are tried too
_BY_CHANCE = 2.0  # standard errors of a difference between two windows that noise can explain
_BENT = 3.0  # standard errors of a cubic term at which a window is too long for a parabola
_LEAST_KEPT = 7  # samples under which a window is not shortened


class Windows(NamedTuple):
    """The times (s) between which samples are fitted, before the hit and after it."""

    start: float
    last_before: float
    first_after: float
    end: float


class Estimate(NamedTuple):
    value: Array
    error: Array  # one standard error


@dataclass(frozen=True, eq=False)
class Parabola:
    coefficients: Array  # (3, axes), of 1, t and t², with t from the middle of the gap
    spread: Array  # (3, 3); times its transpose, their covariance for a noise of 1
    misfits: Array  # (samples, axes)


def _samples(track: Track, start: float, end: float) -> tuple[Array, Array]:
    chosen = slice(np.searchsorted(track.times, start), np.searchsorted(track.times, end, "right"))
    return track.times[chosen], track.positions[chosen]


def _polynomial(times: Array, places: Array, origin: float, degree: int = 2) -> Parabola:
    if len(times) < LEAST_SAMPLES:
        raise InputError(
            _("a fit needs at least {count} samples of each body on each side").format(count=LEAST_SAMPLES)
        )
    span, powers = abs(times - origin).max(), np.arange(degree + 1)
    basis, triangle = np.linalg.qr(((times - origin) / span)[:, None] ** powers)
    spread = np.linalg.inv(triangle) / span ** powers[:, None]
    return Parabola(spread @ basis.T @ places, spread, places - basis @ (basis.T @ places))


def _noise(track: Track, sides: list[Parabola]) -> Array:
    """For each axis, from both sides' misfits. It is widened where they are few, or wander together."""
    misfits = np.vstack([side.misfits for side in sides])
    freedom, squares = len(misfits) - 3 * len(sides), (misfits**2).sum(axis=0)
    alike = (misfits[1:] * misfits[:-1]).sum(axis=0) / np.maximum(squares, 1e-300)
    alike = np.where(alike > 2 / math.sqrt(len(misfits)), np.minimum(alike, 0.9), 0)
    return np.maximum(np.sqrt(squares / freedom * (1 + alike) / (1 - alike)), least_noise(track)) * (1 + 1.25 / freedom)


@dataclass(frozen=True, eq=False)
class Fit:
    """One body's meeting with a floor, or two bodies' with each other."""

    tracks: tuple[Track, ...]
    windows: Windows
    masses: tuple[float, ...] | None = None
    down: Array | None = None  # the normal of a floor

    @property
    def origin(self) -> float:
        return (self.windows.last_before + self.windows.first_after) / 2

    @cached_property
    def _sides(self) -> list[list[tuple[Array, Array]]]:
        return [[_samples(track, *side) for side in (self.windows[:2], self.windows[2:])] for track in self.tracks]

    def _parabolas(self, bends: Array) -> list[list[Parabola]]:
        """By body and side, of what is left when these terms in t³ are taken off."""
        return [
            [
                _polynomial(times, places - np.outer((times - self.origin) ** 3, bend), self.origin)
                for (times, places), bend in zip(sides, own, strict=True)
            ]
            for sides, own in zip(self._sides, bends, strict=True)
        ]

    @cached_property
    def _drag(self) -> tuple[Array, float]:
        """The terms in t³ if all slowing is drag rather than steady friction, and how likely the samples make that."""
        bends = np.zeros((len(self.tracks), 2, self.tracks[0].positions.shape[1]))
        steady = self._parabolas(bends)
        for body, side in np.ndindex(len(self.tracks), 2):
            times, (_place, start, half) = self._sides[body][side][0], steady[body][side].coefficients
            velocity = start + 2 * half * (times.mean() - self.origin)
            rate = -2 * half @ velocity / max(velocity @ velocity, 1e-300)
            bends[body, side] = np.clip(rate, 0, 1 / np.ptp(times)) ** 2 * velocity / 6
        gain = 0.0
        for track, plain, dragged in zip(self.tracks, steady, self._parabolas(bends), strict=True):
            noise = np.minimum(_noise(track, plain), _noise(track, dragged))
            gain += sum(
                float(((a.misfits**2 - b.misfits**2) / noise**2).sum()) for a, b in zip(plain, dragged, strict=True)
            )
        return bends, (1 + math.tanh(gain / 4)) / 2

    @cached_property
    def parabolas(self) -> list[list[Parabola]]:
        return self._parabolas(self._drag[0] * self._drag[1])

    def position(self, body: int, side: int, times: Array) -> Array:
        coefficients = np.vstack([self.parabolas[body][side].coefficients, self._drag[0][body, side] * self._drag[1]])
        return np.asarray((times - self.origin)[:, None] ** np.arange(4) @ coefficients)

    @cached_property
    def for_noise(self) -> dict[str, Estimate]:
        """With the errors that the noise gives, and the doubt about the kind of slowing."""
        best = np.array([[side.coefficients for side in sides] for sides in self.parabolas])
        bends, likely = self._drag
        in_doubt = self._parabolas(bends * (likely + _NUDGE * math.sqrt(likely * (1 - likely))))
        trials = [best, np.array([[side.coefficients for side in sides] for sides in in_doubt])]
        for body, (track, sides) in enumerate(zip(self.tracks, self.parabolas, strict=True)):
            noise = _noise(track, sides)
            for side, axis, column in np.ndindex(2, len(noise), 3):
                trials.append(best.copy())
                trials[-1][body, side, :, axis] += _NUDGE * noise[axis] * sides[side].spread[:, column]
        with np.errstate(all="ignore"):
            found = self._quantities(np.array(trials))
            return {
                key: Estimate(each[0], np.linalg.norm(each[1:] - each[0], axis=0) / _NUDGE)
                for key, each in found.items()
            }

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        """Other windows are tried too. By as much as one's result differs beyond chance, the error grows."""
        others = []
        for windows in self._other_windows():
            try:
                others.append(replace(self, windows=windows).for_noise)
            except InputError:
                continue
        widened = {}
        for key, (value, error) in self.for_noise.items():
            beyond = [(o[key].value - value) ** 2 - _BY_CHANCE**2 * abs(o[key].error ** 2 - error**2) for o in others]
            widened[key] = Estimate(value, np.sqrt(error**2 + np.fmax.reduce([0 * error, *beyond])))
        return widened

    def _other_windows(self) -> list[Windows]:
        start, last, first, end = self.windows
        step = max(float(np.median(np.diff(track.times))) for track in self.tracks)
        shorter = [
            Windows(last - share * (last - start), last, first, first + share * (end - first)) for share in _SHORTER
        ]
        return [*shorter, Windows(start, last - 1.1 * step, first + 1.1 * step, end)]

    def _quantities(self, coefficients: Array) -> dict[str, Array]:
        """For many sets of coefficients at once, by trial, body, side, power and axis."""
        changes = coefficients[:, :, 1] - coefficients[:, :, 0]
        jump = changes[:, 1] - changes[:, 0] if len(self.tracks) == 2 else -changes[:, 0]
        time = np.zeros((len(jump), 1))
        for _step in range(4):  # Newton's steps to where the parabolas cross, which is the middle of the impulse
            kick = jump[:, 1] + 2 * jump[:, 2] * time
            normal = kick / np.linalg.norm(kick, axis=1, keepdims=True) if self.down is None else self.down + 0 * kick
            apart = jump[:, 0] + (jump[:, 1] + jump[:, 2] * time) * time
            time = time - ((apart * normal).sum(axis=1) / (kick * normal).sum(axis=1))[:, None]
        when = time[:, None, None]
        velocities = coefficients[:, :, :, 1] + 2 * coefficients[:, :, :, 2] * when
        places = coefficients[:, :, :, 0] + (coefficients[:, :, :, 1] + coefficients[:, :, :, 2] * when) * when
        along = np.einsum("tbsa,ta->tbs", velocities, normal)
        closing, turned = along[:, 0] - (along[:, 1] if len(self.tracks) == 2 else 0), along[:, :, 1] - along[:, :, 0]
        found = {
            "time": time[:, 0] + self.origin, "normal": normal, "positions": places.mean(axis=2),
            "before": velocities[:, :, 0], "after": velocities[:, :, 1], "turned": turned, "closing": closing[:, 0],
            "restitution": -closing[:, 1] / closing[:, 0], "accelerations": 2 * coefficients[:, :, :, 2],
        }  # fmt: skip
        if len(self.tracks) == 2:
            found["mass_ratio"] = -turned[:, 0] / turned[:, 1]
        if self.masses:
            momenta = np.einsum("b,tbsa->tsa", self.masses, velocities)
            energies = np.einsum("b,tbsa->ts", self.masses, velocities**2) / 2
            found |= {"momentum": momenta[:, 0], "momentum_change": momenta[:, 1] - momenta[:, 0]}
            found |= {"energy": energies[:, 0], "energy_change": energies[:, 1] - energies[:, 0]}
        return found

    def straightened(self) -> "Fit":
        """With each window shortened until a parabola is enough for it, as it is not for long under drag."""
        edges = list(self.windows)
        for outer, inner in ((0, 1), (3, 2)):
            while True:
                pieces = [_samples(track, *sorted([edges[outer], edges[inner]])) for track in self.tracks]
                if min(len(times) for times, _places in pieces) * _SHORTER[0] < _LEAST_KEPT:
                    break
                if not any(map(self._is_bent, self.tracks, pieces)):
                    break
                edges[outer] = edges[inner] + _SHORTER[0] * (edges[outer] - edges[inner])
        return replace(self, windows=Windows(*edges))

    def _is_bent(self, track: Track, samples: tuple[Array, Array]) -> bool:
        cubic = _polynomial(*samples, self.origin, degree=3)
        noise = np.maximum(np.sqrt((cubic.misfits**2).sum(axis=0) / (len(cubic.misfits) - 4)), least_noise(track))
        return bool((abs(cubic.coefficients[3]) > _BENT * noise * np.linalg.norm(cubic.spread[3])).any())
