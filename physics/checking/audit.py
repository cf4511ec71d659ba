"""The audit: find every hit in a recording, and say which of them break the law."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from physics import checks
from physics.checking.encounters import find_encounters
from physics.checking.overlaps import judge_sphere_overlaps, judge_wall_overlaps
from physics.checking.rebounds import Rebounds
from physics.checking.recording import Recording
from physics.checking.report import Fault, Finding, Report
from physics.checking.steps import find_steps
from physics.checking.walls import find_walls
from physics.kernel.state import Array


@dataclass(frozen=True)
class Expectations:
    """What is known about the recorded world. Whatever is None is estimated from the recording."""

    restitution: float | None = None
    wall_restitution: float | None = None
    box: Sequence[float] | None = None  # full size
    box_from_origin: bool = False  # it spans 0..size, rather than being centred
    gravity: Sequence[float] | None = None
    tolerance: float = 0.01  # relative, on top of what the sampling and rounding explain

    def corners(self, dimensions: int) -> Array | None:
        if self.box is None:
            return None
        box = np.array(checks.vector(self.box, "box", dimensions, checks.positive))
        return np.stack([0 * box, box]) - (0 if self.box_from_origin else box / 2)


def audit(times: Any, ids: Any, positions: Any, velocities: Any, masses: Any, radii: Any, **known: Any) -> Report:
    """Check states given as arrays, with one row for each sphere in each sample.

    Masses and radii may be one number for all. `known` takes the fields of `Expectations`.
    """
    recording = Recording.from_rows(times, ids, positions, velocities, masses, radii)
    return audit_recording(recording, Expectations(**known))


def audit_recording(recording: Recording, known: Expectations) -> Report:
    for field in ("restitution", "wall_restitution"):
        if getattr(known, field) is not None:
            checks.fraction(getattr(known, field), field)
    tolerance = checks.not_negative(known.tolerance, "tolerance")
    corners, gravity = known.corners(recording.dimensions), None
    if known.gravity is not None:
        gravity = np.array(checks.vector(known.gravity, "gravity", recording.dimensions))

    steps = find_steps(recording, gravity)
    near = find_encounters(steps)
    alone = np.ones(len(steps.known), bool)
    alone[near.first[near.in_contact]] = alone[near.second[near.in_contact]] = False
    walls = find_walls(steps, corners, alone)
    rebounds = Rebounds(steps, near, walls, tolerance)
    e, findings = rebounds.judge_pairs(known.restitution)
    wall_e, wall_findings = rebounds.judge_walls(known.wall_restitution)
    findings += wall_findings + rebounds.judge_the_rest() + rebounds.judge_jumps() + _not_numbers(recording)
    findings += judge_sphere_overlaps(steps, near, 1.0 if e is None else e)
    findings += judge_wall_overlaps(steps, walls, 1.0 if wall_e is None else wall_e)
    findings = _without_echoes(findings, recording.times)
    return Report(recording.names, e, wall_e, tuple(steps.gravity.tolist()), findings)


def _not_numbers(recording: Recording) -> list[Finding]:
    """The first NaN of each sphere. The rest follow from it."""
    rows = np.flatnonzero(~recording.finite)
    rows = rows[np.unique(recording.sphere[rows], return_index=True)[1]]
    return [
        Finding(float(recording.times[recording.frame[row]]), (int(recording.sphere[row]) + 1,), ("not_a_number",))
        for row in rows
    ]


def _without_echoes(findings: list[Finding], times: Array) -> list[Finding]:
    """Report a fault that goes on from frame to frame only once."""
    findings.sort(key=lambda finding: (finding.time, finding.spheres))
    frames = np.searchsorted(times, [finding.time for finding in findings]).tolist()
    kept: list[Finding] = []
    ongoing: dict[object, tuple[set[Fault], int]] = {}
    for finding, frame in zip(findings, frames, strict=True):
        key = (finding.spheres, finding.exact and finding.exact.wall, finding.verdict)
        said, last_frame = ongoing.get(key, (set(), -3))
        echoed = frame - last_frame <= 2 and finding.faults and set(finding.faults) <= said
        if not echoed:
            kept.append(finding)
        ongoing[key] = (said | set(finding.faults) if frame - last_frame <= 2 else set(finding.faults), frame)
    return kept
