"""Owner of the kernel's arrays: builds them, runs the event loop and copies them."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from physics.engine import grid_sizing
from physics.kernel import loop, probes, state
from physics.kernel.state import UNPREDICTED, Engine, Queue, Workspace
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

    rules: Array
    bodies: Array
    times: Array
    levels: Array
    heads: Array
    links: Array
    bonds: Array

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in vars(self).values())


class Simulation:
    def __init__(self, dimensions: int) -> None:
        self.dimensions = dimensions
        self.on_entries: Callable[[Array], None] = lambda entries: None
        rules = np.zeros(1, state.RULES)
        rules["dimensions"], rules["crowded"] = dimensions, state.NOBODY
        rules["next_tick"], rules["half_box"] = math.inf, math.inf
        self.rules = rules[0]
        grid = grid_sizing.empty_grid(np.zeros(0, state.LEVEL), 0, 0)
        self.engine = Engine(rules, _aligned_bodies(1), _queue(np.zeros(0)), grid, _log(0))
        self._work = Workspace(*(np.zeros(0, d) for d in (state.MEMBER, state.CONTACT, state.BOND)))
        self._grow_workspace(64)

    @property
    def spheres(self) -> Array:
        return self.engine.bodies[:-1]

    @property
    def box(self) -> tuple[float, ...] | None:
        half = self.rules["half_box"][: self.dimensions]
        return None if half[0] == math.inf else tuple((2 * half).tolist())

    def set_box(self, box: tuple[float, ...] | None) -> None:
        """Due before `populate`, as is `set_gravity`."""
        self.rules["half_box"][: self.dimensions] = np.divide(box, 2) if box else math.inf

    def set_gravity(self, gravity: tuple[float, ...]) -> None:
        self.rules["gravity"][: self.dimensions] = gravity or 0.0
        self.rules["falling"] = any(gravity)

    def motion(self, first: int = 0, end: int | None = None) -> Array:
        """Present positions and velocities, padded to three parts: shape (2, spheres, 3)."""
        spheres = self.spheres[first:end]
        motion = np.empty((2, len(spheres), 3))
        probes.read_motion(self.engine.rules, spheres, motion)
        return motion

    def catch_up(self, first: int = 0, end: int | None = None) -> None:
        loop.bring_up_to_date(self.engine.rules, self.spheres[first:end])

    def populate(self, positions: Array, velocities: Array, masses: Array, radii: Array, ids: Array) -> None:
        """Replace all spheres. They are filed in the grid, but nothing is predicted yet."""
        bodies = _aligned_bodies(len(masses) + 1)
        spheres = bodies[:-1]
        spheres["position"][:, : self.dimensions] = positions
        spheres["velocity"][:, : self.dimensions] = velocities
        spheres["mass"], spheres["radius"], spheres["id"] = masses, radii, ids
        spheres["clock"], spheres["last_hit"] = self.rules["now"], -math.inf
        for field in ("mass", "radius", "last_hit", "strain", "parting"):
            bodies[field][-1] = math.inf
        bodies["supported"][-1] = 0b111
        self.rules["count"], self.rules["next_tick"] = len(masses), math.inf
        for field in ("heaped_count", "bond_count", "nudges", "quiet_ticks", "stuck_ticks", "tick"):
            self.rules[field] = 0
        self.engine = self.engine._replace(bodies=bodies)
        self.lay_out()

    def lay_out(self, least_cell: float = 0.0) -> None:
        """Build a grid that suits the spheres as they lie now."""
        positions, radii = self.motion()[0, :, : self.dimensions], self.spheres["radius"].copy()
        cell = max(least_cell, grid_sizing.choose_cell(positions, radii, self.box))
        grid, self.spheres["level"] = grid_sizing.build_grid(positions, radii, self.box, cell)
        queue = _queue(np.full(len(radii), math.inf))
        self.rules["base_cell"] = cell
        self.rules["next_review"] = self.rules["events"] + 100 * len(radii) + 20_000
        self.rules["hits_at_review"] = self.rules["sphere_hits"]
        self.rules["work"] += 100 * len(radii)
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
        body["supported"], body["strain"], body["last_hit"] = 0, 0.0, -math.inf
        if self.rules["heaped_count"]:
            self.rules["quiet_ticks"] = 0
            due = self.rules["now"] + self.rules["tick"]
            self.rules["next_tick"] = min(self.rules["next_tick"], due)
        loop.enter_grid(self.engine, index, index + 1, True)
        self.predict()

    def refit(self, index: int) -> None:
        """Make the grid hold a sphere whose radius has changed."""
        body = self.spheres[index]
        level = self.engine.grid.levels[body["level"]]
        if grid_sizing.FIT * body["radius"] > self.rules["base_cell"] * 2.0 ** level["shift"]:
            self.lay_out()
        else:
            level["radius"] = max(level["radius"], body["radius"])

    def predict(self) -> None:
        """Make the predictions that are owed, and no more."""
        loop.run(self.engine, self._work, UNPREDICTED, FOREVER, FOREVER)

    def run(self, until: float, last_event: int = FOREVER, deadline: float = math.inf) -> bool:
        """Handle the events before `until`. Return False if a limit came first."""
        rules = self.rules
        while True:
            limit = int(rules["work"]) + _WORK_PER_CALL
            reason = loop.run(self.engine, self._work, until, last_event, limit)
            self._drain()
            if reason == loop.ARRIVED:
                rules["now"] = until
                return True
            if reason == loop.NEEDS_ROOM:  # an event is half done, so this is no place to stop
                self._grow_workspace(2 * len(self._work.contacts))
                continue
            if reason == loop.REVIEW_DUE:
                self._review()
            if (reason == loop.PAUSED and rules["events"] >= last_event) or time.perf_counter() >= deadline:
                return False

    def _review(self) -> None:
        """Fit the grid to spheres that have spread or gathered. This counts as an event."""
        self.rules["events"] += 1
        idle = self.rules["sphere_hits"] == self.rules["hits_at_review"]
        coasting = idle and len(self.spheres) <= 4 * grid_sizing.FEW and self.box is None
        self.lay_out(64 * self.rules["base_cell"] if coasting else 0.0)

    def _drain(self) -> None:
        if logged := int(self.rules["logged"]):
            self.rules["logged"] = 0
            self.on_entries(self.engine.log[:logged])

    def _grow_workspace(self, contacts: int) -> None:
        bonds = np.zeros(contacts, state.BOND)
        bonds[: len(self._work.bonds)] = self._work.bonds
        members = np.zeros(contacts, state.MEMBER)
        self._work = Workspace(members, np.zeros(contacts, state.CONTACT), bonds)
        self.engine = self.engine._replace(log=_log(contacts))

    def freeze(self) -> Frozen:
        rules, bodies, queue, grid, _ = self.engine
        bonds = self._work.bonds[: self.rules["bond_count"]]
        return Frozen(*map(_copy, (rules, bodies, queue.times, *grid[:3], bonds)))

    def thaw(self, frozen: Frozen) -> None:
        recording = self.rules["recording"]
        self.engine.rules[:] = frozen.rules
        self.rules["recording"] = recording
        bodies = _aligned_bodies(len(frozen.bodies))
        bodies.view(np.uint8)[:] = frozen.bodies.view(np.uint8)
        grid = grid_sizing.empty_grid(_copy(frozen.levels), len(frozen.heads), len(frozen.links))
        grid.heads[:], grid.links[:] = frozen.heads, frozen.links
        self.engine = self.engine._replace(bodies=bodies, queue=_queue(frozen.times.copy()), grid=grid)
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
