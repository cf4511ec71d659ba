"""Measuring the hits of a real experiment."""

from physics.measuring.fitting import Estimate, Windows
from physics.measuring.measurement import MeasuredHit, Measurement, measure, measure_runs
from physics.measuring.replay import Replay
from physics.measuring.tracks import Run, Track
from physics.recordings.table_header import UnclearColumns

__all__ = [
    "Estimate", "MeasuredHit", "Measurement", "Replay", "Run", "Track", "UnclearColumns", "Windows", "measure",
    "measure_runs",
]  # fmt: skip
