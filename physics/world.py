"""A world of spheres: read it, advance it and edit it."""

import math
import time as clock
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from physics import edits
from physics.engine import timed_events
from physics.engine.apparatus import Apparatus, checked_parts, numbered
from physics.engine.editor import Editor
from physics.engine.ledger import Books, Ledger
from physics.engine.simulation import FOREVER, Simulation
from physics.engine.snapshots import Snapshot, freeze, thaw
from physics.engine.workbench import Hand, Notes
from physics.kernel.state import BY_FRICTION, BY_PISTON
from physics.layout.crowds import random_velocities, scatter
from physics.layout.obstacles import check_apparatus
from physics.layout.overlaps import check_layout
from physics.layout.placement import Room
from physics.layout.pushing import cleared_of, fitted_into
from physics.notebook import world_picture, world_table
from physics.observables.moments import Moment
from physics.observables.trajectory import Trajectory, sample_times
from physics.parts import Part
from physics.records import Collision
from physics.rigid import check_spins, moving_rigidly
from physics.settings import Ground, Settings
from physics.spheres import Spheres
from physics.support import validation
from physics.support.arrays import Array
from physics.support.messages import InputError, _

_GAS_PACKING = 0.1  # the share of its box that a gas fills, unless it is given a radius
_UNIT_BALL = (2.0, math.pi, 4 * math.pi / 3)  # its volume in 1D, 2D and 3D
_MOST_SAMPLED = 50_000_000  # states; they take a few gigabytes


class World:
    """Hard spheres in one, two or three dimensions. SI units; y is up.

    >>> world = World(positions=[[-1], [0]], velocities=[[1], [0]], masses=1, radii=0.25)
    >>> world.advance(1.0)
    True
    >>> world.velocities.tolist(), world.sphere_hits
    ([[0.0], [1.0]], 1)
    """

    def __init__(
        self,
        positions: Any,
        velocities: Any = None,
        masses: Any = 1.0,
        radii: Any = 0.5,
        restitution: float = 1.0,
        box: Sequence[float] | None = None,
        wall_restitution: float = 1.0,
        gravity: Sequence[float] | None = None,
        stick: bool = False,
        colors: Any = None,
        ids: Array | None = None,
        glue: Any = None,
        spins: Any = None,
        restitutions: Any = None,
        names: Any = None,
        looks: Any = None,
        parts: Iterable[Part] | Mapping[int, Part] = (),
        friction: float = 0.0,
        wall_friction: float = 0.0,
        rolling_friction: float = 0.0,
        tangential_restitution: float = 0.0,
        ground: Ground | None = None,
        frictions: Any = None,
        inertias: Any = None,
        rolls: Any = None,
    ) -> None:
        """`box` is the full size, centred on the origin; None is open space. `ids` must rise.

        Spheres with the same `glue` number above 0 are one body from the start. See `Spheres`.
        """
        own = {"restitutions": restitutions, "names": names, "looks": looks}
        own |= {"frictions": frictions, "inertias": inertias, "rolls": rolls}
        spheres = Spheres.checked(positions, velocities, masses, radii, colors, glue, spins, **own)
        hint = box if box is not None else gravity
        if len(spheres) == 0 and hint is not None:
            spheres = Spheres.checked([], [], 1, 1, dimensions=len(validation.vector(hint, "box", None)))
        dimensions = spheres.positions.shape[1]
        given: dict[str, Any] = {"box": box, "gravity": gravity, "stick": stick, "ground": ground}
        given |= {"friction": friction, "wall_friction": wall_friction, "rolling_friction": rolling_friction}
        given |= {"tangential_restitution": tangential_restitution, "wall_restitution": wall_restitution}
        settings = Settings(restitution=restitution, **given).checked(dimensions)
        check_spins(spheres)
        check_layout(spheres, settings.box)
        simulation = Simulation(dimensions)
        simulation.configure(settings)
        ids = np.arange(1, len(spheres) + 1) if ids is None else ids
        apparatus = Apparatus.of(checked_parts(numbered(parts), ids, dimensions))
        check_apparatus(spheres, ids, settings.box, apparatus.parts)
        simulation.populate(spheres := moving_rigidly(spheres), ids, list(apparatus.parts.values()))
        simulation.predict()
        self._adopt(simulation, Notes(ids, int(ids.max(initial=0)) + 1, spheres, Books.open(simulation), apparatus))

    @classmethod
    def gas(
        cls,
        count: int,
        box: Sequence[float] = (10.0, 10.0),
        speed: float = 1.0,
        mass: float = 1.0,
        radius: float | None = None,
        seed: int = 1,
        **settings: Any,
    ) -> "World":
        """Equal spheres scattered through a box, with one speed in random directions. They fill a tenth of it.

        The box gives the dimensions, and the other keywords are those of `World`.
        """
        if validation.positive(count, "count") % 1:
            raise InputError(_("count must be a whole number"))
        count, box = validation.count(int(count)), validation.vector(box, "box", None, validation.positive)
        dimensions, generator = len(box), np.random.default_rng(seed)
        if radius is None:
            radius = (_GAS_PACKING * math.prod(box) / (count * _UNIT_BALL[dimensions - 1])) ** (1 / dimensions)
        radius, speed = validation.positive(radius, "radius"), validation.not_negative(speed, "speed")
        parts = checked_parts(numbered(settings.pop("parts", ())), np.arange(1, count + 1), dimensions)
        room = Room.among(np.zeros((0, dimensions)), np.zeros(0), box, parts.values())
        positions = scatter(room, count, radius, generator, None)
        velocities = random_velocities(count, dimensions, speed, generator)
        return cls(positions, velocities, mass, radius, box=box, parts=parts, **settings)

    def _adopt(self, simulation: Simulation, notes: Notes) -> None:
        self.simulation = simulation
        self._common = simulation.common
        self._editor = Editor(simulation, notes)
        self._exact_time = Fraction(self.time)

    def __len__(self) -> int:
        return len(self._editor.notes.ids)

    def __repr__(self) -> str:
        return f"<World of {len(self)} spheres in {self.dimensions}D, at t = {self.time:g}>"

    def _repr_svg_(self) -> str:
        return world_picture(self.ids, self.spheres, self.box, self.parts.values())

    def _repr_html_(self) -> str:
        carried = float(self.masses @ np.linalg.norm(self.velocities, axis=1))
        totals = world_table(self.time, len(self), self.kinetic_energy, self.momentum, carried)
        return f"<div>{self._repr_svg_()}{totals}</div>"

    @property
    def dimensions(self) -> int:
        return self.simulation.dimensions

    @property
    def time(self) -> float:
        return self.simulation.now.item()

    @property
    def ids(self) -> Array:
        return _read_only(self._editor.notes.ids)

    @property
    def positions(self) -> Array:
        return _read_only(self.spheres.positions)

    @property
    def velocities(self) -> Array:
        return _read_only(self.spheres.velocities)

    @property
    def spins(self) -> Array:
        """Three numbers for each sphere (rad/s)."""
        return _read_only(self.spheres.column("spins"))

    @property
    def is_rough(self) -> bool:
        """Whether there is any friction, or a ground."""
        return bool(self._common.rough)

    @property
    def has_rough_floor(self) -> bool:
        return self.simulation.settings.has_rough_floor

    @property
    def slipping(self) -> Array:
        """For each sphere, whether it slides by itself on a rough, flat surface or on the ground."""
        return self.simulation.engine.traits["spin"]["slips"].copy() if self.is_rough else np.zeros(len(self), bool)

    @property
    def accelerations(self) -> Array:
        """Gravity, with what lasting contact and friction add."""
        return _read_only(self.simulation.spheres["acceleration"][:, : self.dimensions].copy())

    @property
    def next_contact(self) -> float:
        """The earliest time at which a contact is predicted. It may yet come to nothing."""
        return float(self.simulation.spheres["hit_time"].min(initial=self._next_burst[0]))

    @property
    def _next_burst(self) -> tuple[float, int]:
        time, number = self._editor.notes.apparatus.next_burst
        return max(time, self.time), number

    @property
    def parts(self) -> dict[int, Part]:
        """The apparatus, each by a number that never changes. Bursts that have fired are still here."""
        return dict(self._editor.apparatus.parts)

    @property
    def parts_from_now(self) -> dict[int, Part]:
        """The same for a scene that starts at this moment."""
        return self._editor.apparatus.seen_from(self.time)

    @property
    def masses(self) -> Array:
        return _read_only(self.start.masses)

    @property
    def radii(self) -> Array:
        return _read_only(self.start.radii)

    @property
    def spheres(self) -> Spheres:
        """All columns at the present time, in one reading."""
        return self._editor.spheres()

    @property
    def start(self) -> Spheres:
        """Where each sphere began, with its present mass and radius."""
        return self._editor.notes.start

    @property
    def start_time(self) -> float:
        """Zero, or the time of the last `MarkStart`."""
        return self._editor.notes.start_time

    @property
    def settings(self) -> dict[str, Any]:
        """As keywords, for a World or a Scene."""
        return self.simulation.settings.settings

    @property
    def restitution(self) -> float:
        return self.simulation.settings.restitution

    @restitution.setter
    def restitution(self, value: float) -> None:
        self.apply(edits.SetRestitution(value))

    @property
    def wall_restitution(self) -> float:
        return self.simulation.settings.wall_restitution

    @wall_restitution.setter
    def wall_restitution(self, value: float) -> None:
        self.apply(edits.SetWallRestitution(value))

    @property
    def stick(self) -> bool:
        return self.simulation.settings.stick

    @property
    def box(self) -> tuple[float, ...] | None:
        return self.simulation.settings.box

    @property
    def gravity(self) -> tuple[float, ...] | None:
        return self.simulation.settings.gravity

    @property
    def ground(self) -> Ground | None:
        return self.simulation.settings.ground

    @property
    def hand(self) -> Hand | None:
        return self._editor.notes.hand

    @property
    def sphere_hits(self) -> int:
        return int(self._common.counts.sphere_hits)

    @property
    def wall_hits(self) -> int:
        return int(self._common.counts.wall_hits)

    @property
    def lasting_contacts(self) -> int:
        """How often a sphere has entered lasting contact. These are not hits."""
        return int(self._common.counts.lasting_contacts)

    @property
    def events(self) -> int:
        """Events handled so far. With `time`, this names a moment exactly."""
        return self.simulation.events.item()

    @property
    def work(self) -> int:
        """A rough count of the engine's inner steps so far."""
        return self.simulation.work.item()

    @property
    def momentum(self) -> Array:
        return np.asarray(self.masses @ self.velocities)

    @property
    def kinetic_energy(self) -> float:
        """Turning included."""
        spheres = self.spheres
        return float((spheres.masses * (spheres.velocities**2).sum(axis=1)).sum() / 2) + spheres.own_spin[0]

    @property
    def angular_momentum(self) -> float | Array:
        """About the origin, spin included: a number in 2D, and three in 3D. In 1D it is zero."""
        angular = self.moment().angular_momentum_in(None)
        return np.array(angular) if self.dimensions == 3 else sum(angular, 0.0)

    @property
    def bodies(self) -> list[list[int]]:
        """The ids of each glued body's spheres."""
        return [self.ids[rows].tolist() for rows in self.spheres.bodies]

    @property
    def energy_lost(self) -> float:
        """What hits, lasting contact and friction have taken so far (J)."""
        return self._losses()[0]

    def _losses(self) -> tuple[float, float]:
        """All of them, and friction's heat (J). A skid's heat is booked only when its phase ends."""
        books = self.simulation.books_so_far() if self.is_rough and self._common.accelerating else self._common.books
        return 0.0 - float(books.energy[:BY_PISTON].sum()), 0.0 - float(books.energy[BY_FRICTION])

    def moment(self) -> Moment:
        """The present as plain data, with its totals and frames of reference."""
        corners = np.outer([-0.5, 0.5], self.box) if self.box else None
        gravity, hits = np.array(self.gravity or [0.0] * self.dimensions), (self.sphere_hits, self.wall_hits)
        parts, pushed = self._editor.apparatus.unspent, float(self._common.books.wall_impulse)
        (lost, heat), slipping = self._losses(), self.slipping if self.is_rough else None
        return Moment(
            self.time, self.ids, self.spheres, corners, gravity, lost, hits, parts, pushed, heat, slipping, self.ground
        )

    def ledger(self) -> Ledger:
        return self._editor.notes.books.read(self.simulation)

    def index_of(self, sphere: int) -> int:
        """The row that a sphere's id has in the arrays."""
        return self._editor.index_of(sphere)

    def room(self, without: int | None = None) -> Room:
        """The obstacles for a new sphere, or for the one with the id `without`."""
        return self._editor.room(None if without is None else self.index_of(without))

    def apply(self, edit: edits.Edit) -> None:
        """Make a change now. A bad one raises InputError and changes nothing."""
        if not isinstance(edit, edits.Release):  # letting go must never wait, and changes no sphere
            self.simulation.finish_event()
        self._editor.apply(edit)

    def advance(self, duration: float, budget: float | None = None) -> bool:
        """Run for `duration` seconds, and return whether all of it was done.

        With a `budget` in seconds of computing, stop early when that is spent. `time` then
        says how far the world got; no hit is ever skipped.
        """
        # Summing exactly makes sixty steps of 1/60 s end where one step of 1 s does.
        if float(self._exact_time) != self.time:
            self._exact_time = Fraction(self.time)
        self._exact_time += Fraction(validation.not_negative(duration, "duration"))
        return self.advance_to(float(self._exact_time), budget)

    def advance_to(self, time: float, budget: float | None = None, events: int | None = None) -> bool:
        """Like `advance`, to a time on the clock. A hit at exactly that time is still to come.

        `events` names a moment among the hits of that very time.
        """
        if not self.time <= time <= validation.LARGEST:
            raise InputError(_("time must lie between now and {limit} s").format(limit=validation.LARGEST))
        deadline = math.inf if budget is None else clock.perf_counter() + budget
        until = time if events is None else math.nextafter(time, math.inf)
        last_event = FOREVER if events is None else events
        has_schedule = bool(self._editor.notes.apparatus.parts or self.hand)
        while has_schedule and (due := self._next_scheduled()[0]) < until:
            if not self.simulation.run(due, last_event, deadline):
                break
            if self.events >= last_event:
                break
            if (scheduled := self._next_scheduled())[0] <= due:  # the piston may have stopped early
                scheduled[1]()
            if clock.perf_counter() >= deadline and self.events < last_event:
                return False
        else:
            if self.simulation.run(until, last_event, deadline):
                last_event = self.events
        if self.events < last_event:
            return False
        self.simulation.now[0] = time
        return True

    def sample(self, duration: float, rate: float = 60.0) -> Trajectory:
        """Run for `duration` seconds, and return `rate` samples a second, from now to the end."""
        duration, rate = validation.not_negative(duration, "duration"), validation.positive(rate, "rate")
        if duration * rate * max(len(self), 1) > _MOST_SAMPLED:
            message = _("that would be more than {limit} states; choose a shorter time or a lower rate")
            raise InputError(message.format(limit=_MOST_SAMPLED))
        times, samples = list(sample_times(self.time, self.time + duration, rate)), []
        for time in times:
            self.advance_to(time)
            spheres = self.spheres
            samples.append((spheres.positions, spheres.velocities, spheres.column("spins")))
        positions, velocities, spins = map(np.array, zip(*samples, strict=True))
        sizes = self.masses.copy(), self.radii.copy()
        turning = spins if self.is_rough or spins.any() else None
        return Trajectory(np.array(times), self.ids.copy(), positions, velocities, *sizes, turning)

    def _next_scheduled(self) -> tuple[float, Callable[[], None]]:
        """The next event that the kernel does not handle: a burst, the piston's stop, or a tick of the hand."""
        editor, (burst_time, burst) = self._editor, self._next_burst
        events: list[tuple[float, Callable[[], None]]] = [(burst_time, partial(timed_events.fire_burst, editor, burst))]
        events.append((max(self.simulation.piston_arrives, self.time), partial(timed_events.stop_piston, editor)))
        events += [(self.hand.next_tick, partial(timed_events.steer, editor, self.hand))] if self.hand else []
        return min(events, key=lambda event: event[0])

    def listen(self, listener: Callable[[Array], None] | None) -> None:
        """Pass each batch of new contacts, as records with ids, to a listener that copies them."""
        self._common.recording = listener is not None
        self.simulation.on_entries = listener or (lambda entries: None)

    def record(self) -> list[Collision]:
        """Return a list that gains every contact from now on."""
        collisions: list[Collision] = []
        dimensions = self.dimensions
        self.listen(lambda batch: collisions.extend(Collision.from_entries(batch, dimensions)))
        return collisions

    def snapshot(self) -> Snapshot:
        return Snapshot(freeze(self.simulation), self._editor.notes)

    def restore(self, snapshot: Snapshot) -> None:
        """Return to a snapshot of this world, or of one with as many dimensions."""
        thaw(self.simulation, snapshot.frozen)
        self._adopt(self.simulation, snapshot.notes)

    @classmethod
    def from_snapshot(cls, snapshot: Snapshot) -> "World":
        world = cls.__new__(cls)
        world.simulation = Simulation(int(snapshot.frozen.common[0].settings.dimensions))
        world.restore(snapshot)
        return world

    def restarted(self) -> "World":
        """A new world from the starting positions and velocities, with all else as it is now."""
        parts = self._editor.notes.apparatus.start
        start = cleared_of(parts, fitted_into(self.start, self.box), self.ids, self.box)
        world = World(**vars(start), **self.settings, ids=self.ids, parts=parts)
        world._editor.notes = replace(world._editor.notes, next_id=self._editor.notes.next_id)
        return world

    def copy(self) -> "World":
        return World.from_snapshot(self.snapshot())


def _read_only(array: Array) -> Array:
    """Writing to a reading would change nothing in the world, so it fails loudly."""
    view = array.view()
    view.flags.writeable = False
    return view
