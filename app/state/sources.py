"""Where moments come from: Carom's own engine, or another engine's recording."""

import math
from dataclasses import replace

import numpy as np

from app.state.documents import Checked, Document
from app.state.moment import Moment
from physics import Collision, History, Spheres, World, edits
from physics.kernel.state import ENTRY
from physics.recordings.checking.report import Finding
from physics.spheres import NO_COLOR
from physics.support.arrays import Array
from physics.timeline.history import Script, just_after
from physics.timeline.hit_log import HitLog


class Live(History):
    end = math.inf

    @classmethod
    def repeating(cls, script: Script) -> "Live":
        live = cls(World.from_snapshot(script.start))
        live.follow(script)
        return live

    def name(self, sphere: int) -> str:
        return str(sphere)

    @property
    def time(self) -> float:
        return self.world.time

    @property
    def stamp(self) -> object:
        """Differs whenever the present moment does."""
        return self.world.time, self.world.events, self.last_edit

    def hit(self, serial: int) -> Collision | None:
        return self.log[serial]

    def finding(self, serial: int) -> Finding | None:
        return None

    def contacts_up_to(self, serial: int) -> tuple[list[Collision], list[Collision]]:
        """At the instant of a contact: those that come first, and those that are solved together with it."""
        earlier: list[Collision] = []
        start = min(self.serial, serial)
        while True:
            end = min(start + max(self.log[start].shared, 1), self.log.end)
            together = [self.log[each] for each in range(start, end)]
            if end > serial:
                return earlier, together
            earlier, start = earlier + together, end

    def set_up(self) -> World:
        """A new world from the latest set-up, even if time has been taken back to before it."""
        marks = [each.time for each in self.edits_ahead if isinstance(each.edit, edits.MarkStart)]
        if not marks:
            return self.world.restarted()
        later = self.future()
        later.seek(marks[-1])
        return later.world.restarted()

    def redo_hit(self, old: Collision) -> int | None:
        """After an edit at the instant of a hit: the serial of the same bodies' new hit, if they still meet."""
        now, start = self.time, self.serial
        self.seek(just_after(now), budget=0.05)
        serials = self.log.select(start, self.log.end, old.first)[:100].tolist()
        serial = next((s for s in serials if (self.log[s].second, self.log[s].wall) == (old.second, old.wall)), None)
        self.seek(now if serial is None else self.log[serial].time)
        return serial

    def next_contact(self) -> float:
        return float(self.world.simulation.spheres["hit_time"].min(initial=math.inf))

    def moment(self) -> Moment:
        return moment_of(self.world)


def moment_of(world: World, spheres: Spheres | None = None) -> Moment:
    """Of the present, or of other spheres in the same surroundings."""
    corners = np.outer([-0.5, 0.5], world.box) if world.box else None
    gravity = np.array(world.gravity or [0.0] * world.dimensions)
    hits = (world.sphere_hits, world.wall_hits)
    return Moment(
        world.time, world.ids, world.spheres if spheres is None else spheres, corners, gravity, world.energy_lost, hits
    )


class Recorded:
    """Plays a checked recording. Its log lists the findings."""

    ghost = None

    def __init__(self, checked: Checked) -> None:
        self.checked, self.findings = checked, checked.report.findings
        recording = checked.recording
        self.time = self.earliest = float(recording.times[0])
        self.latest = self.end = float(recording.times[-1])
        self._starts = np.searchsorted(recording.frame, np.arange(len(recording.times) + 1))
        self._finite = recording.finite
        self.faulty = np.array([bool(finding.faults) for finding in self.findings], bool)
        entries = np.zeros(len(self.findings), ENTRY)
        entries["time"] = np.clip([finding.time for finding in self.findings], self.earliest, self.end)
        entries["first"] = [(*finding.spheres, 0)[0] for finding in self.findings]
        entries["second"] = [(*finding.spheres, -1, -1)[1] for finding in self.findings]
        self.log = HitLog(len(entries), recording.dimensions)
        self.log.extend(entries)
        self._lost = -np.cumsum(
            [0, *((finding.energy_change or 0) * bool(finding.spheres) for finding in self.findings)]
        )
        self._pair_hits = np.cumsum(np.r_[0, entries["second"] > 0])

    @property
    def stamp(self) -> object:
        return self.time

    @property
    def serial(self) -> int:
        return self.log.serial_at(self.time)

    def name(self, sphere: int) -> str:
        return self.checked.report.name(sphere)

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

    def next_contact(self) -> float:
        return math.inf

    def seek(self, time: float, budget: float | None = None) -> bool:
        self.time = min(max(time, self.earliest), self.end)
        return True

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


Source = Live | Recorded


def open_source(document: Document) -> Source:
    if isinstance(document.content, Checked):
        return Recorded(document.content)
    assert document.scene
    return Live(document.scene.world(document.ids))
