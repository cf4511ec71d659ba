"""Owner of the kernel's arrays: builds them and runs the event loop."""

import math
import time
from collections.abc import Callable, Sequence

import numpy as np

from physics.engine import tables
from physics.engine.fixtures import fixtures_of
from physics.engine.obstacle_maps import map_obstacles, places_of
from physics.engine.readiness import TIES_READY
from physics.kernel import loop, probes, state
from physics.kernel.arrays import aligned_bodies, empty_engine, new_queue
from physics.kernel.broadphase import sizing
from physics.kernel.glue import access
from physics.kernel.motion import row_for_forces
from physics.kernel.state import GLUED, UNPREDICTED
from physics.kernel.ties import SOLID, Glue, Ties
from physics.parts import Part, String, of_kind
from physics.settings import Ground, Settings
from physics.spheres import Spheres
from physics.support.arrays import Array
from physics.support.compiling import uncompiled, without_dispatch

FOREVER = 2**62
# About a millisecond. Budgets and Ctrl-C are checked this often, or in a crowd up to ten times less often.
_WORK_PER_CALL = 40_000
_LOG_ENTRIES = 2048
_SPHERES_PER_ENTRY = 16  # more of them for a crowd, whose thread must wait for Python's lock at each return
_run = without_dispatch(loop.run)


class Simulation:
    def __init__(self, dimensions: int) -> None:
        self.dimensions = dimensions
        self.on_entries: Callable[[Array], None] = lambda entries: None
        self.settings = Settings()
        self.engine = empty_engine(dimensions)._replace(log=_log(0))
        common = self.engine.common
        self.common: state.Common = common[0]
        # Views of single numbers, for every frame's use. A record's attribute takes fifty times as long to read.
        self.now, self.logged, self.events, self.work = (
            common["now"],
            common["logged"],
            common["counts"]["events"],
            common["counts"]["work"],
        )
        self.configure(self.settings)
        self.ties: Ties | None = None

    @property
    def spheres(self) -> Array:
        return self.engine.bodies[: len(self.engine.bodies) - len(self.engine.fixtures)]

    def configure(self, settings: Settings) -> None:
        """After a change of the box, of gravity, of the ground or of whether there is friction, `populate` is due."""
        self.settings, copy, size = settings, self.common.settings, self.dimensions
        copy.restitution, copy.wall_restitution, copy.stick = (
            settings.restitution,
            settings.wall_restitution,
            settings.stick,
        )
        copy.half_box[:], copy.gravity[:], copy.falling = math.inf, 0.0, settings.gravity is not None
        copy.half_box[:size] = np.divide(settings.box, 2) if settings.box else math.inf
        copy.gravity[:size] = settings.gravity or 0.0
        copy.friction, copy.wall_friction = settings.friction, settings.wall_friction
        copy.rolling_friction, copy.tangential_restitution = settings.rolling_friction, settings.tangential_restitution
        ground, copy.down[:] = settings.ground, Ground.down(size)
        copy.grounded, copy.ground_friction = ground is not None, ground.friction if ground else 0.0
        copy.weight = ground.gravity if ground else math.sqrt(sum(part * part for part in copy.gravity.tolist()))

    def read(self, first: int = 0, end: int | None = None) -> tuple[Array, Array | None]:
        """The `motion`, and each sphere's spin if any can have one."""
        spheres = self.spheres[first:end]
        motion, spins = np.empty((2, self.dimensions, len(spheres))), None  # by axis, which makes a crowd's sums quick
        probes.read_motion(self.engine.common, spheres, motion)
        if self.common.has_spin:
            own = self.engine.traits["spin"][first:end]
            spins = own["velocity"] + own["rate"] * (self.common.now - own["clock"])[:, None]
        if self.common.has_glue:
            spins = np.zeros((len(spheres), 3)) if spins is None else spins
            access.read_glued(self.engine.common, self.engine.bodies, self.glue, first, motion, spins)
        return motion.transpose(0, 2, 1), spins

    def motion(self, first: int = 0, end: int | None = None) -> Array:
        """Present positions and velocities: shape (2, spheres, dimensions)."""
        return self.read(first, end)[0]

    @property
    def glue(self) -> Glue:
        assert self.ties is not None
        return self.ties.glue

    def is_glued(self, index: int) -> bool:
        return bool(self.spheres["kind"][index] == GLUED)

    def catch_up(self, first: int = 0, end: int | None = None) -> None:
        if self.common.rough:
            loop.bring_spins_up_to_date(self.engine.common, self.spheres[first:end], self.engine.traits[first:end])
        loop.bring_up_to_date(self.engine.common, self.spheres[first:end])
        if self.common.has_glue:
            for row in set(self.glue.links["rigid"][first:end].tolist()) - {state.NOBODY}:
                access.bring_body_up_to_date(self.engine.common, self.engine.bodies, self.glue, row)

    def books_so_far(self) -> state.Books:
        """With what has acted on each body since its own clock last moved."""
        common = tables.copied(self.engine.common)
        probes.book_flights(common, self.spheres)
        if self.common.rough and self.common.accelerating:
            loop.bring_spins_up_to_date(common, self.spheres, tables.copied(self.engine.traits))
        if self.common.has_glue:
            access.book_bodies(common, self.glue)
        books: state.Books = common[0].books
        self._book_pistons_loads(books)
        return books

    def _book_pistons_loads(self, books: state.Books) -> None:
        """The kernel moves that work into the piston's row only when a tick has ended."""
        if self.ties is not None and self._piston is not None:
            for row in np.flatnonzero(self.ties.rests["power"]):
                rest, cause = self.ties.rests[row], uncompiled(row_for_forces)(self.common, self.spheres[row])
                books.energy[[state.BY_PISTON, cause]] += np.multiply(
                    [1, -1], rest.power * (self.common.now - rest.ticked)
                )

    def populate(self, given: Spheres, ids: Array, parts: Sequence[Part] = ()) -> None:
        """Replace all spheres and fixed things. They are filed in the grid, but nothing is predicted yet."""
        self._book_pistons_loads(self.common.books)
        fixtures, labels = fixtures_of(self.settings, parts, float(self.common.now))
        bodies = aligned_bodies(len(given) + len(fixtures))
        spheres, fixed = bodies[: len(given)], bodies[len(given) :]
        spheres["position"][:, : self.dimensions] = given.positions
        spheres["velocity"][:, : self.dimensions] = given.velocities
        spheres["mass"], spheres["radius"], spheres["id"], bodies["until"] = given.masses, given.radii, ids, math.inf
        if self.settings.ground:  # its first phase of sliding is due
            spheres["until"] = self.common.now
        spheres["clock"], spheres["last_hit"] = self.common.now, -math.inf
        spheres["acceleration"] = self.common.settings.gravity
        fixed["kind"], fixed["id"] = np.reshape(labels, (-1, 2)).T
        for field in ("mass", "radius", "last_hit", "collapse"):
            fixed[field] = math.inf
        self.common.count, self.common.accelerating = len(given), bool(self.common.settings.weight)
        self.common.has_glue, self.ties = False, None
        self.engine = self.engine._replace(bodies=bodies, fixtures=fixtures)
        fixed["velocity"][:, 0], self.common.squeezes = fixtures["speed"], 0
        self.common.walls = (fixtures["form"] == state.PLANE).sum()
        self.common.has_obstacles = len(fixtures) > self.common.walls
        self.common.settings.clear_box = self.common.settings.half_box
        for piston in fixtures[fixed["kind"] == state.PISTON]:
            self.common.settings.clear_box[0] = min(piston["offset"], piston["limit"])
        self._fit_log(len(given) // _SPHERES_PER_ENTRY)
        self._take_traits(given, ids, parts)
        self.lay_out()
        if self.common.has_obstacles or self.common.rough:
            self.take_ties(self._new_ties(0))
        if given.spins is not None and (groups := given.bodies):
            self.common.has_glue = True
            self.take_ties(self._new_ties(len(groups)))
            for row, rows in enumerate(groups):
                tables.enter_body(self.common, bodies, self.glue, row, given, rows)
                access.set_off(self.engine, self.glue, row)
                self.glue.rigids["angular_velocity"][row] = given.spins[rows[0]]
            spheres["velocity"][:, : self.dimensions] = given.velocities  # the same but for rounding

    def _take_traits(self, given: Spheres, ids: Array, parts: Sequence[Part]) -> None:
        rough = self.settings.has_friction or given.has_friction
        if self.common.rough and not rough:  # smooth hits leave the fields for friction as they are
            self.engine.log.view(np.uint8)[:] = 0
        self.common.rough, self.common.has_spin = (
            rough,
            rough or (given.spins is not None and bool(given.lone_spins.any())),
        )
        tethered = np.searchsorted(ids, [string.sphere for string in of_kind(String, parts)])
        is_needed = (
            self.common.has_spin or len(tethered) or given.restitutions is not None or given.inertias is not None
        )
        traits = tables.traits_of(given, self.common.now) if is_needed else np.zeros(0, state.TRAIT)
        traits["string"][tethered] = len(self.engine.bodies) - len(tethered) + np.arange(len(tethered))
        self.engine = self.engine._replace(traits=traits)

    def take_restitutions(self, given: Spheres) -> None:
        """Those that the spheres have of their own."""
        traits = self.engine.traits if len(self.engine.traits) else tables.traits_of(given, self.common.now)
        traits["restitution"] = np.nan_to_num(given.column("restitutions"), nan=math.inf)
        self.engine = self.engine._replace(traits=traits)

    def _new_ties(self, bodies: int) -> Ties:
        inertias = self.engine.traits["inertia"] if len(self.engine.traits) else SOLID
        return tables.new_ties(len(self.spheres), bodies, inertias, bool(self.common.rough))

    @property
    def _piston(self) -> Array | None:
        fixed = self.engine.bodies["kind"][len(self.engine.bodies) - len(self.engine.fixtures) :]
        return self.engine.fixtures[1] if len(fixed) > 1 and fixed[1] == state.PISTON else None

    def piston_motion(self) -> tuple[float, float] | None:
        """Its position and velocity now."""
        if (piston := self._piston) is None:
            return None
        position = piston["offset"] + piston["speed"] * (self.common.now - piston["since"])
        ended = self.common.now >= self.piston_arrives
        return float(piston["limit"] if ended else position), 0.0 if ended else float(piston["speed"])

    @property
    def piston_arrives(self) -> float:
        """When (s) it reaches its stop; infinite if it is not moving."""
        if (piston := self._piston) is None or not piston["speed"]:
            return math.inf
        return float(piston["since"] + (piston["limit"] - piston["offset"]) / piston["speed"])

    def lay_out(self, least_cell: float = 0.0) -> None:
        """Build a grid that suits the spheres as they lie now."""
        positions, radii = self.motion()[0], self.spheres["radius"].copy()
        fixtures, crowd = self.engine.fixtures, (positions, radii)
        if len(radii) and len(obstacles := places_of(fixtures)[:, : self.dimensions]):  # they crowd the cells too
            crowd = np.vstack([positions, obstacles]), np.r_[radii, np.full(len(obstacles), np.median(radii))]
        cell = max(least_cell, sizing.choose_cell(*crowd, self.settings.box))
        is_a_gas = not (
            self.common.has_obstacles or self.common.has_glue or self.settings.stick or self.settings.gravity
        )
        leash, cell = (is_a_gas and sizing.choose_shells(positions, radii)) or (0.0, cell)
        grid, self.spheres["level"] = sizing.build_grid(positions, radii, self.settings.box, cell)
        grid, self.common.cells.leash = sizing.with_shells(grid, len(radii) if leash else 0), leash
        obstacles = map_obstacles(grid.levels, fixtures, len(radii), cell, self.dimensions)
        grid, queue = sizing.with_obstacles(grid, obstacles, len(fixtures)), new_queue(np.full(len(radii), math.inf))
        self.common.cells.base_cell, self.common.cells.top_speed_squared = cell, 0.0
        self.common.cells.is_plain, self.common.cells.laid_out = sizing.is_plain(grid.levels), self.common.now
        self.common.cells.next_review = self.common.counts.events + 100 * len(radii) + 20_000
        self.common.cells.hits_at_review = self.common.counts.sphere_hits
        self.common.counts.work += 100 * len(radii)
        self.engine = self.engine._replace(grid=grid, queue=queue)
        if self.common.has_glue:  # how long a turning body may be left alone depends on the cells
            self.spheres["until"][(self.spheres["kind"] == GLUED) & (self.spheres["until"] < math.inf)] = (
                self.common.now
            )
        loop.enter_grid(self.engine, 0, len(radii), False)

    def disturb(self, index: int) -> None:
        """Take in a change that was made to one sphere, after `catch_up`."""
        body = self.spheres[index]
        body.acceleration, body.collapse, body.last_hit = self.common.settings.gravity, 0.0, -math.inf
        body.until = self.common.now if body.heaped or self.common.rough else math.inf
        if self.common.rough:  # it may have been moved
            self.engine.traits[index].spin.origin = body.position
        loop.enter_grid(self.engine, index, index + 1, True)
        self.predict()

    def wake(self) -> None:
        """Have every heap tick now, and every sphere that friction drags begin a new phase."""
        due = self.spheres["heaped"] > 0
        if self.common.rough:
            due |= (self.engine.traits["spin"]["support"] != state.NOBODY) | self.common.settings.grounded
        if due.any():
            self.spheres["until"][due] = self.common.now
            loop.enter_grid(self.engine, 0, len(self.spheres), True)
            self.predict()

    def carry(self, index: int, velocity: Array) -> None:
        """After `catch_up`: make a sphere's whole glued body move with a velocity, and stop turning."""
        row = int(self.glue.links[index].rigid)
        rigid = self.glue.rigids[row]
        rigid.centre.velocity[: self.dimensions], rigid.centre.acceleration = velocity, self.common.settings.gravity
        rigid.momentum = rigid.torque = 0.0
        access.set_off(self.engine, self.glue, row)
        self.predict()

    def refit(self, index: int) -> None:
        """Make the grid hold a sphere whose radius has changed."""
        body = self.spheres[index]
        level = self.engine.grid.levels[body["level"]]
        too_large = sizing.FIT * body["radius"] > self.common.cells.base_cell * 2.0 ** level["shift"]
        too_large |= self.common.cells.leash > 0 and body["radius"] > level["radius"]
        if too_large or self.common.has_obstacles:
            self.lay_out()
        else:
            level["radius"] = max(level["radius"], body["radius"])

    def predict(self) -> None:
        """Make the predictions that are owed, and no more."""
        _run(self.engine, self.ties, UNPREDICTED, FOREVER, FOREVER)

    def run(self, until: float, last_event: int = FOREVER, deadline: float = math.inf) -> bool:
        """Handle the events before `until`. Return False if a limit came first."""
        while True:
            limit = self.work.item() + min(max(_WORK_PER_CALL, 4 * len(self.engine.bodies)), 10 * _WORK_PER_CALL)
            reason = _run(self.engine, self.ties, float(until), last_event, limit)
            self._drain()
            if reason == loop.ARRIVED:
                self.now[0] = until
                return True
            if reason == loop.NEEDS_ROOM:  # an event is half done, and only the compiler is a reason to stop here
                if deadline < math.inf and not TIES_READY.is_set():
                    time.sleep(max(min(deadline - time.perf_counter(), 0.01), 0))
                    return False
                ties = self.ties or self._new_ties(0)
                self.take_ties(tables.roomier(ties, self.settings.stick) if self.ties else ties)
                continue
            if reason == loop.REVIEW_DUE:
                self._review()
            if (reason == loop.PAUSED and self.events.item() >= last_event) or time.perf_counter() >= deadline:
                return False

    @property
    def is_within_event(self) -> bool:
        """Whether a run with a budget has left an event half done."""
        return bool(self.common.pending.task != state.NOTHING)

    def finish_event(self) -> None:
        if self.is_within_event:
            self.run(self.common.now, self.common.counts.events)

    def _review(self) -> None:
        """Fit the grid to spheres that have spread or gathered. This counts as an event."""
        self.common.counts.events += 1
        last = self.common.cells.laid_out
        idle = self.common.counts.sphere_hits == self.common.cells.hits_at_review
        coasting = idle and len(self.spheres) <= 4 * sizing.FEW and self.settings.box is None
        farthest = abs(self.motion()[0]).max() if coasting else 0.0  # a pendulum ticks for ever, and goes nowhere
        self.lay_out(64 * min(self.common.cells.base_cell, farthest))
        if self.ties is not None and not self._uses_ties(self.ties, last):
            self.ties = None  # a gas needs them for a rare round of three, and the loop without them is faster

    def _uses_ties(self, ties: Ties, since: float) -> bool:
        """They also count the rounds of an instant, which may outlast a review."""
        common = self.common
        lasting = common.accelerating or common.has_glue or common.has_obstacles or common.rough or self.settings.stick
        return bool(lasting or self.spheres["heaped"].any() or ties.rests["instant"].max() >= since)

    def _drain(self) -> None:
        if logged := self.logged.item():
            self.logged[0] = 0
            self.on_entries(self.engine.log[:logged])

    def log(self, entry: Array) -> None:
        """Pass on a record that no kernel made."""
        if self.common.recording:
            self.on_entries(entry)

    def take_ties(self, ties: Ties) -> None:
        TIES_READY.wait()
        self.ties = ties
        self._fit_log(len(ties.loads))

    def _fit_log(self, contacts: int) -> None:
        if len(self.engine.log) < contacts + _LOG_ENTRIES:
            self.engine = self.engine._replace(log=_log(contacts))


def _log(contacts: int) -> Array:
    """One event can log every contact that the workspace holds."""
    return np.zeros(contacts + _LOG_ENTRIES, state.ENTRY)
