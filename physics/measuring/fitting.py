"""What follows from the curves on the two sides of a hit, with uncertainties."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from physics.measuring.bodies import Body
from physics.measuring.curves import Curves
from physics.measuring.numerics import lengths
from physics.measuring.parabolas import counted_from, crossing, error_of
from physics.measuring.tracks import Track
from physics.measuring.windows import Windows
from physics.support.arrays import Array

_ROCKING = 0.25  # share of a hit's change of velocity that rocking may give
_FLAT = 0.01  # share of the widest motion, under which that along another direction is only rocking


class Estimate(NamedTuple):
    value: Array
    error: Array  # one standard error


@dataclass(frozen=True, eq=False)
class Fit:
    """One body's meeting with something fixed, or two bodies' with each other."""

    curves: Curves
    masses: tuple[float, ...] | None = None
    against: str = "body"  # or "floor", or "stop" for a rail or an end stop
    across: Array | None = None  # the normal of what is fixed, if it is known from more than the impulse
    through_centres: bool = False  # whether the line of the hit joins them; otherwise it is that of the impulse
    line_doubt: float = 0.0  # the error of e that comes from not knowing which of those lines is right
    apart: Body | None = None  # the distance between two that stick and turn, which then gives the time and e

    @property
    def bodies(self) -> tuple[Body, ...]:
        return self.curves.bodies

    @property
    def windows(self) -> Windows:
        return self.curves.windows

    @property
    def tracks(self) -> tuple[Track, ...]:
        return tuple(body.track for body in self.bodies)

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        from_distance = {}
        if self.apart:
            along = Fit(Curves((self.apart,), self.windows._replace(end=math.inf)))
            from_distance = {key: along[key] for key in ("time", "closing", "restitution")}
        with np.errstate(all="ignore"):  # curves that do not cross give NaN, and are then refused
            found = self._quantities(from_distance.get("time"))
            estimates = {key: Estimate(trials[0], error_of(trials)) for key, trials in found.items()}
        e, error = estimates["restitution"]
        estimates["restitution"] = Estimate(e, np.hypot(error, self.line_doubt))
        since, error = estimates["time"]  # the origin is added last, since a Unix time would round the nudges away
        return estimates | {"time": Estimate(since + self.curves.origin, error)} | from_distance

    def __getitem__(self, quantity: str) -> Estimate:
        return self.estimates[quantity]

    def _onto_the_table(self, kick: Array) -> Array:
        """A projection onto the plane or the line in which bodies move in 3D, if they do.

        Rocking, and markers at different heights, would tilt the line of the hit and spoil the momentum.
        But a low, fast bounce is as flat, so a direction in which the hit clearly acts is kept.
        """
        if (axes := len(self.bodies[0].scatter)) < 3:
            return np.eye(axes)
        spreads, ways = np.linalg.eigh(sum(body.spread for body in self.bodies))
        ways = ways[:, (spreads >= _FLAT**2 * spreads[2]) | (abs(kick @ ways) > _ROCKING * lengths(kick))]
        return np.asarray(ways @ ways.T)

    def _quantities(self, known_time: Estimate | None) -> dict[str, Array]:
        """For all trials at once. The axes of each are, as far as it has them: trial, body, side, and x, y, z."""
        time, kick = crossing(self.curves.trials, self.across)
        if known_time is not None:
            time[:] = known_time.value - self.curves.origin
        place, velocity, half_pull = np.moveaxis(counted_from(self.curves.trials, time), -2, 0)
        places, velocities = place.sum(axis=2) / 2, velocity - self.curves.overrun(self.curves.origin + time[0])
        normal = places[:, 1] - places[:, 0] if self.through_centres else kick
        onto_the_table = self._onto_the_table(kick[0]) if self.across is None else np.eye(kick.shape[1])
        normal = normal @ onto_the_table
        normal = normal / lengths(normal)[:, None]
        along = (velocities @ normal[:, None, :, None])[..., 0]
        closing = along[:, 0] - along[:, 1] if len(self.bodies) == 2 else along[:, 0]
        turned = along[:, :, 1] - along[:, :, 0]
        found = {
            "time": time, "normal": normal, "positions": places,
            "before": velocities[:, :, 0], "after": velocities[:, :, 1], "turned": turned, "closing": closing[:, 0],
            "restitution": -closing[:, 1] / closing[:, 0], "accelerations": 2 * half_pull,
            "changes": velocities[:, :, 1] - velocities[:, :, 0],
        }  # fmt: skip
        if len(self.bodies) == 2:
            found["mass_ratio"] = -turned[:, 0] / turned[:, 1]
        if self.masses:
            momenta = np.einsum("b,tbsa->tsa", self.masses, velocities) @ onto_the_table
            energies = np.einsum("b,tbsa->ts", self.masses, velocities**2) / 2
            found |= {"momentum": momenta[:, 0], "momentum_change": momenta[:, 1] - momenta[:, 0]}
            found |= {"energy": energies[:, 0], "energy_change": energies[:, 1] - energies[:, 0]}
        return found
