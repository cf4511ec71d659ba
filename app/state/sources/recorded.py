"""Another engine's recording, checked against the law."""

from dataclasses import replace

import numpy as np

from app.state.documents.document import Checked
from app.state.sources.played_back import PlayedBack
from app.state.sources.source import Ability
from physics import Collision, Spheres
from physics.checking import Finding
from physics.observables import Moment
from physics.scenes import NO_COLOR
from physics.support import Array
from physics.timeline import HitLog


class Recorded(PlayedBack):
    """Plays a checked recording. Its log lists the findings."""

    abilities = Ability.WORKING | Ability.MASSES

    def __init__(self, checked: Checked) -> None:
        self.checked, self.findings = checked, checked.report.findings
        recording = checked.recording
        super().__init__(float(recording.times[0]), float(recording.times[-1]))
        self._starts = np.searchsorted(recording.frame, np.arange(len(recording.times) + 1))
        self._finite = recording.finite
        self.faults = np.flatnonzero([bool(finding.faults) for finding in self.findings])
        times = np.clip([finding.time for finding in self.findings], self.earliest, self.end)
        self.log = HitLog.listing(times, [finding.spheres for finding in self.findings])
        changes = [(finding.energy_change or 0.0) if finding.spheres else 0.0 for finding in self.findings]
        self._lost = -np.cumsum([0, *changes])
        self._pair_hits = np.cumsum(np.r_[0, [len(finding.spheres) > 1 for finding in self.findings]])

    def name(self, sphere: int) -> str:
        return self.checked.report.name(sphere)

    def id_of(self, name: str) -> int:
        names = self.checked.report.names
        return names.index(name) + 1 if name in names else 0

    def hit(self, serial: int) -> Collision | None:
        return self.findings[serial].exact

    def finding(self, serial: int) -> Finding | None:
        return self.findings[serial]

    def outcome(self, serial: int) -> Collision | None:
        finding = self.findings[serial]
        if finding.exact is None:
            return None
        first, second = finding.recorded_after
        return replace(finding.exact, v1_after=first, v2_after=second, energy_lost=-(finding.energy_change or 0))

    def _rows(self, frame: int) -> Array:
        rows = np.arange(self._starts[frame], self._starts[frame + 1])
        return rows[self._finite[rows]]

    def moment(self) -> Moment:
        """Positions are drawn straight between samples. Velocities are those of the last sample."""
        recording, times = self.checked.recording, self.checked.recording.times
        frame = int(np.searchsorted(times, self.time, "right")) - 1
        rows = self._rows(frame)
        positions = recording.positions[rows]
        if self.time > times[frame]:
            later = self._rows(frame + 1)
            _, here, there = np.intersect1d(recording.sphere[rows], recording.sphere[later], True, True)
            share = (self.time - times[frame]) / (times[frame + 1] - times[frame])
            positions[here] += share * (recording.positions[later[there]] - positions[here])
        velocities = recording.velocities[rows] * self.checked.known.velocity_scale
        columns = (velocities, recording.masses[rows], recording.radii[rows])
        serial = self.serial
        return Moment(
            self.time,
            recording.sphere[rows] + 1,
            Spheres(positions, *columns, np.full(len(rows), NO_COLOR)),
            self.checked.known.corners(recording.dimensions),
            np.array(self.checked.report.gravity),
            float(self._lost[serial]),
            (int(self._pair_hits[serial]), int(serial - self._pair_hits[serial])),
        )

    def bounds(self) -> Array | None:
        """Where the spheres stay for nearly all of the recording."""
        recording = self.checked.recording
        if self.checked.known.corners(recording.dimensions) is not None or not self._finite.any():
            return None
        positions = recording.positions[self._finite]
        corners = np.quantile(positions[:: 1 + len(positions) // 20_000], [0.002, 0.998], axis=0)
        return corners + np.array([[-2], [2]]) * recording.radii[self._finite].max()
