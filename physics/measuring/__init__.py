"""Measuring the hits of a real experiment."""

from physics.measuring.choices import Choices, joined
from physics.measuring.fitting import Estimate
from physics.measuring.hits import MeasuredHit
from physics.measuring.measurement import Measurement, measure, measure_runs
from physics.measuring.replay import Replay
from physics.measuring.runs import MeasuredRun
from physics.measuring.tracks import Run, Track, read_runs
from physics.measuring.windows import Windows
from physics.recordings.table_header import UnclearColumns

__all__ = [
    "Choices", "Estimate", "MeasuredHit", "MeasuredRun", "Measurement", "Replay", "Run", "Track", "UnclearColumns",
    "Windows", "joined", "measure", "measure_runs", "read_runs",
]  # fmt: skip
