"""The sources that cannot be edited: another engine's recording, and a real experiment."""

import copy
import math
from dataclasses import replace
from typing import Self

import numpy as np

from app.state.documents.document import Checked
from app.state.scales import Framing
from physics import Collision, Spheres
from physics.checking import Finding
from physics.measuring import Measurement, Replay
from physics.observables import Moment
from physics.scenes import NO_COLOR
from physics.support import Array
from physics.timeline import HitLog


class _PlayedBack:
    ghost = box = None
    time: float
    earliest: float
    end: float
    log: HitLog

    @property
    def latest(self) -> float:
        return self.end

    @property
    def serial(self) -> int:
        return self.log.serial_at(self.time)

    def state(self) -> Self:
        return self

    def let_go(self) -> None:
        """Nothing can be held in a recording."""

    def first_edit_from(self, time: float) -> float:
        return math.inf

    def moment(self) -> Moment:
        raise NotImplementedError

    def moment_around(self, earlier: list[Collision], own: list[Collision], after: bool) -> Moment:
        return self.moment().around(own, after)

    def next_contact(self) -> float:
        return math.inf

    def seek(self, time: float, budget: float | None = None) -> bool:
        self.time = min(max(time, self.earliest), self.end)
        return True


class Recorded(_PlayedBack):
    """Plays a checked recording. Its log lists the findings."""

    def __init__(self, checked: Checked) -> None:
        self.checked, self.findings = checked, checked.report.findings
        recording = checked.recording
        self.time = self.earliest = float(recording.times[0])
        self.end = float(recording.times[-1])
        self._starts = np.searchsorted(recording.frame, np.arange(len(recording.times) + 1))
        self._finite = recording.finite
        self.faults = np.flatnonzero([bool(finding.faults) for finding in self.findings])  # their serials
        times = np.clip([finding.time for finding in self.findings], self.earliest, self.end)
        self.log = HitLog.listing(times, [finding.spheres for finding in self.findings])
        self._lost = -np.cumsum(
            [0, *((finding.energy_change or 0) * bool(finding.spheres) for finding in self.findings)]
        )
        self._pair_hits = np.cumsum(np.r_[0, [len(finding.spheres) > 1 for finding in self.findings]])

    @property
    def stamp(self) -> object:
        return self.time

    def name(self, sphere: int) -> str:
        return self.checked.report.name(sphere)

    def id_of(self, name: str) -> int:
        names = self.checked.report.names
        return names.index(name) + 1 if name in names else 0

    def repeated(self) -> "Recorded":
        return Recorded(self.checked)

    def hit(self, serial: int) -> Collision | None:
        return self.findings[serial].exact

    def finding(self, serial: int) -> Finding | None:
        return self.findings[serial]

    def contacts_up_to(self, serial: int) -> tuple[list[Collision], list[Collision]]:
        """A finding's hit, with the outcome that was recorded."""
        finding = self.findings[serial]
        if finding.exact is None:
            return [], []
        first, second = finding.recorded_after
        return [], [replace(finding.exact, v1_after=first, v2_after=second, energy_lost=-(finding.energy_change or 0))]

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


class Filmed(_PlayedBack):
    """Plays one run of a measured file."""

    faults = np.zeros(0, int)

    def __init__(self, measurement: Measurement, run: int) -> None:
        self.as_found = Replay(measurement, run)  # before any range is dragged
        self.earliest, self.end = self.as_found.span
        self.time = self.earliest
        self.ideal_e: float | None = None  # None follows the measured one
        self.show(measurement)

    def show(self, measurement: Measurement) -> None:
        """The same run, with other masses or other ranges."""
        self.replay = Replay(measurement, self.as_found.run)
        self._hits = [self.replay.as_measured(hit) for hit in self.replay.hits]
        times = np.maximum.accumulate([hit.time for hit in self._hits] or np.zeros(0))
        self.log = HitLog.listing(times, [tuple(body + 1 for body in hit.bodies) for hit in self.replay.hits])

    @property
    def stamp(self) -> object:
        return self.time, self.replay

    @property
    def has_masses(self) -> bool:
        return all(map(self.replay.mass_given, self.replay.bodies))

    def framing(self) -> Framing:
        """Arrows are sized for the first hit, since a run often starts at rest."""
        typical = self._hits[0].time if self._hits else (self.earliest + self.end) / 2
        return Framing.of_film(self.replay.moment(typical), self.as_found.bounds(), self.end - self.earliest)

    def in_view(self, picked: int | None) -> int | None:
        """The serial of the hit to show: the picked one, or else the latest, or else the first to come."""
        return picked if picked is not None else max(self.serial - 1, 0) if self._hits else None

    def e_for(self, serial: int) -> float:
        return round(min(max(self._hits[serial].e, 0.0), 1.0), 3) if self.ideal_e is None else self.ideal_e

    def ideal(self, serial: int) -> Collision:
        return self.replay.ideal(self.replay.hits[serial], self.e_for(serial))

    def name(self, sphere: int) -> str:
        return str(sphere)

    def id_of(self, name: str) -> int:
        return int(name) if name.isdecimal() and len(name) < 10 else 0

    def repeated(self) -> "Filmed":
        twin = copy.copy(self)
        twin.time = self.earliest
        return twin

    def hit(self, serial: int) -> Collision | None:
        return self._hits[serial]

    def finding(self, serial: int) -> Finding | None:
        return None

    def contacts_up_to(self, serial: int) -> tuple[list[Collision], list[Collision]]:
        return [], [self._hits[serial]]

    def moment(self) -> Moment:
        return self.replay.moment(self.time)

    def bounds(self) -> Array | None:
        return self.as_found.bounds()
