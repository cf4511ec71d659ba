"""Checking another engine's recording against the law."""

from physics.checking.auditing import audit, audit_recording
from physics.checking.expectations import Expectations, as_options
from physics.checking.reading import MissingSizes, read_recording
from physics.checking.report import WORDS, Cause, Finding, Report
from physics.recordings.recording import Recording
from physics.recordings.table_header import NoHeader, PositionsOnly

__all__ = [
    "Cause", "Expectations", "Finding", "MissingSizes", "NoHeader", "PositionsOnly", "Recording", "Report", "WORDS",
    "as_options", "audit", "audit_recording", "read_recording",
]  # fmt: skip
