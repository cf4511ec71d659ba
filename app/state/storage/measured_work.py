"""A measured experiment as plain data for the recovery copy: its samples, masses and fitted ranges."""

from dataclasses import replace
from typing import Any

import numpy as np

from physics.measuring import Measurement, Run, Track, Windows, measure_runs


def as_data(measurement: Measurement) -> dict[str, Any]:
    """With the samples, since their file may be on a memory stick that has gone."""
    runs = [
        [run.name, [[track.name, track.times.tolist(), track.positions.tolist(), track.mass] for track in run.tracks]]
        for run in measurement.runs
    ]
    masses = [[run, name, mass] for (run, name), mass in measurement.masses.items()]
    return {"runs": runs, "masses": masses, "windows": [list(hit.fit.windows) for hit in measurement.hits]}


def from_data(data: dict[str, Any]) -> Measurement:
    runs = [
        Run(title, [Track(name, np.array(times), np.array(places), mass) for name, times, places, mass in tracks])
        for title, tracks in data["runs"]
    ]
    found = measure_runs(runs).with_masses({(run, name): mass for run, name, mass in data["masses"]})
    ranges = zip(found.hits, data["windows"], strict=True)
    return replace(found, hits=[hit.within(Windows(*windows)) for hit, windows in ranges])
