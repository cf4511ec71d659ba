"""Owner of the kernel's arrays: builds them, runs the event loop and copies them."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from physics.engine import grid_sizing
from physics.engine.fixtures import fixtures_of
from physics.kernel import loop, probes, state
from physics.kernel.state import UNPREDICTED, Engine, Queue, Workspace
from physics.settings import Settings
from physics.support.arrays import Array

FOREVER = 2**62
_WORK_PER_CALL = 40_000  # about a millisecond: budgets and Ctrl-C are checked this often
_LOG_ENTRIES = 2048


def _aligned_bodies(count: int) -> Array:
    raw = np.zeros(count * state.BODY.itemsize + 64, np.uint8)
    start = -raw.ctypes.data % 64
    return raw[start : start + count * state.BODY.itemsize].view(state.BODY)


def _copy(records: Array) -> Array:
    """Copy as bytes: numpy copies records field by field, many times slower."""
    return records.view(np.uint8).copy().view(records.dtype)


@dataclass(frozen=True)
class Frozen:
    """Everything that decides a simulation's future."""

    settings: Settings
    common: Array
    bodies: Array
    fixtures: Array
    times: Array
    levels: Array
    heads: Array
    links: Array
    bonds: Array

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in vars(self).values() if array is not self.settings)


class Simulation:
    def __init__(self, dimensions: int) -> None:
        self.dimensions = dimensions
        self.on_entries: Callable[[Array], None] = lambda entries: None
        self.settings = Settings()
        common = np.zeros(1, state.COMMON)
        self.common: state.Common = common[0]
        self.common.settings.dimensions, self.common.crowded = dimensions, state.NOBODY
        self.common.heaps.next_tick = math.inf
        self.configure(self.settings)
        grid, fixtures = grid_sizing.empty_grid(np.zeros(0, state.LEVEL), 0, 0), np.zeros(0, state.FIXTURE)
        self.engine = Engine(common, _aligned_bodies(0), fixtures, _queue(np.zeros(0)), grid, _log(0))
        self._work = Workspace(*(np.zeros(0, d) for d in (state.MEMBER, state.CONTACT, state.BOND)))
        self._grow_workspace(64)

    @property
    def spheres(self) -> Array:
        return self.engine.bodies[: self.common.count]

    def configure(self, settings: Settings) -> None:
        """After a change of the box or of gravity, `populate` is due."""
        self.settings, copy, size = settings, self.common.settings, self.dimensions
        copy.restitution, copy.wall_restitution, copy.stick = (
            settings.restitution,
            settings.wall_restitution,
            settings.stick,
        )
        copy.half_box[:], copy.gravity[:], copy.falling = math.inf, 0.0, settings.gravity is not None
        copy.half_box[:size] = np.divide(settings.box, 2) if settings.box else math.inf
        copy.gravity[:size] = settings.gravity or 0.0

    def motion(self, first: int = 0, end: int | None = None) -> Array:
        """Present positions and velocities, padded to three parts: shape (2, spheres, 3)."""
        spheres = self.spheres[first:end]
        motion = np.empty((2, len(spheres), 3))
        probes.read_motion(self.engine.common, spheres, motion)
        return motion

    def catch_up(self, first: int = 0, end: int | None = None) -> None:
        loop.bring_up_to_date(self.engine.common, self.spheres[first:end])

    def populate(self, positions: Array, velocities: Array, masses: Array, radii: Array, ids: Array) -> None:
        """Replace all spheres. They are filed in the grid, but nothing is predicted yet."""
        fixtures, labels = fixtures_of(self.settings)
        bodies = _aligned_bodies(len(masses) + len(fixtures))
        spheres, fixed = bodies[: len(masses)], bodies[len(masses) :]
        spheres["position"][:, : self.dimensions] = positions
        spheres["velocity"][:, : self.dimensions] = velocities
        spheres["mass"], spheres["radius"], spheres["id"] = masses, radii, ids
        spheres["clock"], spheres["last_hit"] = self.common.now, -math.inf
        spheres["acceleration"] = self.common.settings.gravity
        fixed["kind"], fixed["id"] = np.reshape(labels, (-1, 2)).T
        for field in ("mass", "radius", "last_hit", "strain", "parting"):
            fixed[field] = math.inf
        heaps = self.common.heaps
        self.common.count, heaps.next_tick, heaps.tick = len(masses), math.inf, 0.0
        heaps.heaped_count = heaps.bond_count = heaps.nudges = heaps.quiet_ticks = heaps.stuck_ticks = 0
        self.engine = self.engine._replace(bodies=bodies, fixtures=fixtures)
        self.lay_out()

    def lay_out(self, least_cell: float = 0.0) -> None:
        """Build a grid that suits the spheres as they lie now."""
        positions, radii = self.motion()[0, :, : self.dimensions], self.spheres["radius"].copy()
        cell = max(least_cell, grid_sizing.choose_cell(positions, radii, self.settings.box))
        grid, self.spheres["level"] = grid_sizing.build_grid(positions, radii, self.settings.box, cell)
        queue = _queue(np.full(len(radii), math.inf))
        self.common.cells.base_cell = cell
        self.common.cells.next_review = self.common.counts.events + 100 * len(radii) + 20_000
        self.common.cells.hits_at_review = self.common.counts.sphere_hits
        self.common.counts.work += 100 * len(radii)
        self.engine = self.engine._replace(grid=grid, queue=queue)
        loop.enter_grid(self.engine, 0, len(radii), False)

    def overlaps(self, most: int) -> Array:
        """Right after `populate`: for each sphere, an earlier one that it overlaps, or -1."""
        culprits = np.full(len(self.spheres), -1)
        probes.find_overlaps(self.engine, culprits, most)
        return culprits

    def disturb(self, index: int) -> None:
        """Take in a change that was made to one sphere, after `catch_up`."""
        body = self.spheres[index]
        body.acceleration, body.strain, body.last_hit = self.common.settings.gravity, 0.0, -math.inf
        if self.common.heaps.heaped_count:
            self.common.heaps.quiet_ticks = 0
            due = self.common.now + self.common.heaps.tick
            self.common.heaps.next_tick = min(self.common.heaps.next_tick, due)
        loop.enter_grid(self.engine, index, index + 1, True)
        self.predict()

    def refit(self, index: int) -> None:
        """Make the grid hold a sphere whose radius has changed."""
        body = self.spheres[index]
        level = self.engine.grid.levels[body["level"]]
        if grid_sizing.FIT * body["radius"] > self.common.cells.base_cell * 2.0 ** level["shift"]:
            self.lay_out()
        else:
            level["radius"] = max(level["radius"], body["radius"])

    def predict(self) -> None:
        """Make the predictions that are owed, and no more."""
        loop.run(self.engine, self._work, UNPREDICTED, FOREVER, FOREVER)

    def run(self, until: float, last_event: int = FOREVER, deadline: float = math.inf) -> bool:
        """Handle the events before `until`. Return False if a limit came first."""
        common = self.common
        while True:
            limit = int(common.counts.work) + _WORK_PER_CALL
            reason = loop.run(self.engine, self._work, until, last_event, limit)
            self._drain()
            if reason == loop.ARRIVED:
                common.now = until
                return True
            if reason == loop.NEEDS_ROOM:  # an event is half done, so this is no place to stop
                self._grow_workspace(2 * len(self._work.contacts))
                continue
            if reason == loop.REVIEW_DUE:
                self._review()
            if (reason == loop.PAUSED and common.counts.events >= last_event) or time.perf_counter() >= deadline:
                return False

    def _review(self) -> None:
        """Fit the grid to spheres that have spread or gathered. This counts as an event."""
        self.common.counts.events += 1
        idle = self.common.counts.sphere_hits == self.common.cells.hits_at_review
        coasting = idle and len(self.spheres) <= 4 * grid_sizing.FEW and self.settings.box is None
        self.lay_out(64 * self.common.cells.base_cell if coasting else 0.0)

    def _drain(self) -> None:
        if logged := int(self.common.logged):
            self.common.logged = 0
            self.on_entries(self.engine.log[:logged])

    def _grow_workspace(self, contacts: int) -> None:
        bonds = np.zeros(contacts, state.BOND)
        bonds[: len(self._work.bonds)] = self._work.bonds
        members = np.zeros(contacts, state.MEMBER)
        self._work = Workspace(members, np.zeros(contacts, state.CONTACT), bonds)
        self.engine = self.engine._replace(log=_log(contacts))

    def freeze(self) -> Frozen:
        common, bodies, fixtures, queue, grid, _ = self.engine
        bonds = self._work.bonds[: self.common.heaps.bond_count]
        return Frozen(self.settings, *map(_copy, (common, bodies, fixtures, queue.times, *grid[:3], bonds)))

    def thaw(self, frozen: Frozen) -> None:
        recording = self.common.recording
        self.engine.common[:] = frozen.common
        self.common.recording, self.settings = recording, frozen.settings
        bodies = _aligned_bodies(len(frozen.bodies))
        bodies.view(np.uint8)[:] = frozen.bodies.view(np.uint8)
        grid = grid_sizing.empty_grid(_copy(frozen.levels), len(frozen.heads), len(frozen.links))
        grid.heads[:], grid.links[:] = frozen.heads, frozen.links
        self.engine = self.engine._replace(
            bodies=bodies, fixtures=frozen.fixtures, queue=_queue(frozen.times.copy()), grid=grid
        )
        if len(frozen.bonds) > len(self._work.bonds):
            self._grow_workspace(len(frozen.bonds))
        self._work.bonds[: len(frozen.bonds)] = frozen.bonds


def _queue(times: Array) -> Queue:
    calendar = np.zeros(1, state.CALENDAR)
    calendar["horizon"], calendar["window"] = math.nan, 1e-100
    return Queue(times, calendar, *np.zeros((2, len(times) + 256), state.NODE))


def _log(contacts: int) -> Array:
    """One event can log every contact that the workspace holds."""
    return np.zeros(contacts + _LOG_ENTRIES, state.ENTRY)


def _at_rest(positions: Array, radii: Array) -> Simulation:
    probe = Simulation(positions.shape[1])
    probe.populate(positions, np.zeros_like(positions), radii, radii, np.zeros(len(radii)))
    return probe


def find_overlaps(positions: Array, radii: Array, most: int = FOREVER) -> Array:
    """For each sphere, an earlier one that it overlaps, or -1. Stops after `most` are found."""
    return _at_rest(positions, radii).overlaps(most)


def overlapping_pairs(positions: Array, radii: Array) -> Array:
    """Rows of two indexes."""
    engine, pairs = _at_rest(positions, radii).engine, np.empty((4 * len(radii), 2), np.int64)
    if (count := probes.list_overlaps(engine, pairs)) > len(pairs):
        probes.list_overlaps(engine, pairs := np.empty((count, 2), np.int64))
    return pairs[:count]
