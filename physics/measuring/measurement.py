"""Measuring the hits in a file of positions."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from physics.measuring.finding import Body, find_hits
from physics.measuring.fitting import Estimate, Fit, Windows
from physics.measuring.flights import without_spikes
from physics.measuring.tracks import Run, read_runs
from physics.support import validation
from physics.support.files import naming
from physics.support.messages import InputError, _, figure

_NUMBERS = ("time", "restitution", "mass_ratio", "momentum", "momentum_change", "energy", "energy_change")


@dataclass(frozen=True, eq=False)
class MeasuredHit:
    run: int  # from 1
    bodies: tuple[int, ...]  # indexes of the run's tracks; one alone meets a floor
    fit: Fit

    def __getitem__(self, quantity: str) -> Estimate:
        return self.fit.estimates[quantity]

    def __contains__(self, quantity: str) -> bool:
        return quantity in self.fit.estimates

    @property
    def time(self) -> float:
        return float(self["time"].value)

    @property
    def restitution(self) -> float:
        return float(self["restitution"].value)

    @property
    def restitution_error(self) -> float:
        return float(self["restitution"].error)

    @property
    def names(self) -> list[str]:
        return [track.name for track in self.fit.tracks]

    def within(self, windows: Windows) -> "MeasuredHit":
        """Fitted over other times. Windows that hold too few samples, or no hit, are refused."""
        hit = replace(self, fit=replace(self.fit, windows=windows))
        if not (windows.start < hit.time < windows.end and np.isfinite(hit["restitution"]).all()):
            raise InputError(_("the two fits do not cross between these times"))
        return hit

    def as_data(self) -> dict[str, Any]:
        """Plain values. Each quantity has its standard error beside it, and is None if it needs masses."""
        data: dict[str, Any] = {"run": self.run, "first": self.names[0], "second": (*self.names, None)[1]}
        estimates = {key: self.fit.estimates.get(key) for key in _NUMBERS}
        for body in range(2):
            for side, ending in (("before", ""), ("after", "_after")):
                known = body < len(self.bodies)
                estimates[f"v{body + 1}{ending}"] = Estimate(*(each[body] for each in self[side])) if known else None
        for key, estimate in estimates.items():
            data[key], data[key + "_error"] = (each.tolist() for each in estimate) if estimate else (None, None)
        return data | {"normal": self["normal"].value.tolist(), "windows": list(self.fit.windows)}


@dataclass(frozen=True, eq=False)
class Measurement:
    runs: list[Run]
    bodies: list[list[Body]]  # by run
    hits: list[MeasuredHit]  # in order of run and time
    remarks: dict[int, str]  # by run, for those with no hit
    masses: dict[tuple[int, str], float]  # kg, by run and name, since a cart may be loaded between runs

    @property
    def names(self) -> list[str]:
        """Of the bodies of all runs, in the file's order."""
        return list(dict.fromkeys(track.name for run in self.runs for track in run.tracks))

    def has_the_samples_of(self, other: "Measurement") -> bool:
        def samples(measurement: Measurement) -> list[object]:
            return [
                [(t.name, t.mass, t.times.tobytes(), t.positions.tobytes()) for t in run.tracks]
                for run in measurement.runs
            ]

        return samples(self) == samples(other)

    def with_masses(self, masses: dict[tuple[int, str], float]) -> "Measurement":
        def weighed(hit: MeasuredHit) -> MeasuredHit:
            known = tuple(masses[hit.run, name] for name in hit.names if (hit.run, name) in masses)
            return replace(hit, fit=replace(hit.fit, masses=known if len(known) == len(hit.bodies) else None))

        return replace(self, hits=list(map(weighed, self.hits)), masses=masses)


def measure_runs(runs: list[Run], masses: Sequence[float] | None = None) -> Measurement:
    bodies, hits, remarks = [[Body.of(without_spikes(track)) for track in run.tracks] for run in runs], [], {}
    for number, own in enumerate(bodies, 1):
        found, alike = find_hits(own)
        hits += [MeasuredHit(number, members, fit) for members, fit in found]
        if not found:
            remarks[number] = _("No hit was found in run {run}.").format(run=number)
        if len(own) == 1 and own[0].turns() and not found:
            remarks[number] += " " + _(
                "One body alone is measured only if it bounces on a floor, since a push looks just like a hit."
            )
        if alike and not found:
            text = _(
                "Two bodies turn the same way at t = {time} s. If that is the hit, "
                "one sensor’s direction is reversed; reverse it in its program, and export again."
            )
            remarks[number] += " " + text.format(time=figure(alike[0], 3))
    result = Measurement(runs, bodies, hits, remarks, {})
    known = {
        (n, t.name): validation.positive(t.mass, "mass") for n, run in enumerate(runs, 1) for t in run.tracks if t.mass
    }
    if masses is not None:
        if len(masses) != len(result.names):
            message = _("give one mass for each body, in this order: {names}")
            raise InputError("masses: " + message.format(names=", ".join(result.names)))
        given = {name: validation.positive(mass, "mass") for name, mass in zip(result.names, masses, strict=True)}
        known = {(run, name): mass for run in range(1, len(runs) + 1) for name, mass in given.items()}
    return result.with_masses(known)


def measure(
    path: str | os.PathLike[str], masses: Sequence[float] | None = None, columns: str | None = None
) -> Measurement:
    """Find and measure the hits in a file of positions. `masses` (kg) are in the order of its bodies.

    `columns`, such as "t,x1,y1,x2,y2", is for a file whose header does not say which is which.
    """
    runs = read_runs(path, columns)
    with naming(Path(path)):
        return measure_runs(runs, masses)
