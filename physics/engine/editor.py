"""Carrying out edits. Each is checked in full before anything changes, and booked in the ledger."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from physics import edits
from physics.engine.apparatus import Apparatus, checked_parts
from physics.engine.bracing import gather
from physics.engine.bursting import fire
from physics.engine.ledger import Books, book_braces, measure
from physics.engine.simulation import Simulation
from physics.kernel.tolerances import ACCEPTED_OVERLAP, ROUND_OFF
from physics.layout.joining import as_one_shell, glued, side_by_side
from physics.layout.laying import Surfaces, carried_along
from physics.layout.obstacles import check_apparatus, check_box
from physics.layout.overlaps import check_layout, check_placed, overlap_error
from physics.layout.placement import Room
from physics.layout.pushing import cleared_of, fitted_into
from physics.parts import Burst, Part, String, of_kind
from physics.rigid import moving_rigidly, regrouped
from physics.settings import Settings
from physics.spheres import Spheres
from physics.spins import carried_spins
from physics.support import validation
from physics.support.arrays import Array
from physics.support.messages import InputError, _

_HAND_TICKS_PER_RESPONSE = 6
_HAND_ARRIVES = 1e-3  # radii from its target at which a held sphere is simply stopped
_COLUMNS = {
    edits.SetOwnRestitution: "restitutions", edits.SetName: "names", edits.SetLook: "looks",
    edits.SetOwnFriction: "frictions", edits.SetInertia: "inertias", edits.SetRolls: "rolls",
}  # fmt: skip
_FRICTIONS = {
    edits.SetFriction: "friction", edits.SetWallFriction: "wall_friction", edits.SetGround: "ground",
    edits.SetRollingFriction: "rolling_friction", edits.SetTangentialRestitution: "tangential_restitution",
}  # fmt: skip


@dataclass(frozen=True)
class Hand:
    sphere: int
    target: tuple[float, ...]
    response: float  # s
    next_tick: float  # s


@dataclass(frozen=True)
class Notes:
    """What a world knows beyond the kernel's arrays. Never changed in place, so cheap to keep."""

    ids: Array  # rising
    next_id: int
    start: Spheres  # where each sphere began, with its present mass and radius
    books: Books
    apparatus: Apparatus
    hand: Hand | None = None
    start_time: float = 0.0  # s; when the spheres were as in `start`


def _with(column: Array, index: int | list[int], value: object) -> Array:
    changed = column.copy()
    changed[index] = value
    return changed


class Editor:
    def __init__(self, simulation: Simulation, notes: Notes) -> None:
        self.simulation, self.notes = simulation, notes
        self.common, self.dimensions = simulation.common, simulation.dimensions

    def index_of(self, sphere: int) -> int:
        ids = self.notes.ids
        index = int(np.searchsorted(ids, sphere))
        if index == len(ids) or ids[index] != sphere:
            raise validation.no_such_sphere(sphere)
        return index

    def spheres(self) -> Spheres:
        (positions, velocities), spins = self.simulation.read()
        glue = self.simulation.glue.links["rigid"].astype(np.int64) + 1 if self.common.has_glue else None
        return replace(self.notes.start, positions=positions, velocities=velocities, glue=glue, spins=spins)

    def room(self, without: int | None = None) -> Room:
        positions = self.simulation.motion()[0]
        radii = self.notes.start.radii
        if without is not None:
            positions, radii = np.delete(positions, without, axis=0), np.delete(radii, without)
        return Room.among(positions, radii, self.simulation.settings.box, self.apparatus.parts.values())

    @property
    def apparatus(self) -> Apparatus:
        """As it is at this moment."""
        return self.notes.apparatus.with_piston_at(self.simulation.piston_motion())

    def _check_apparatus(self, spheres: Spheres, ids: Array | None = None) -> None:
        check_apparatus(
            spheres, self.notes.ids if ids is None else ids, self.simulation.settings.box, self.apparatus.parts
        )

    def apply(self, edit: edits.Edit) -> None:
        match edit:
            case edits.SetRestitution(value):
                self.simulation.configure(self._settings(restitution=value))
            case edits.SetWallRestitution(value):
                self.simulation.configure(self._settings(wall_restitution=value))
            case edits.SetStick(stick):
                self.simulation.configure(self._settings(stick=stick))
                self.simulation.wake()
            case (
                edits.SetFriction()
                | edits.SetWallFriction()
                | edits.SetRollingFriction()
                | edits.SetTangentialRestitution()
                | edits.SetGround()
            ):
                self._set_friction(self._settings(**{_FRICTIONS[type(edit)]: edit.value}))
            case edits.SetGravity(gravity, onto_ground):
                self._set_gravity(self._settings(gravity=gravity, ground=None), onto_ground)
            case edits.SetBox(box):
                self._set_box(self._settings(box=box))
            case edits.Add(spheres):
                self._add(spheres)
            case edits.Release():
                self.notes = replace(self.notes, hand=None)
            case edits.MarkStart(spheres, ids, parts):
                self._mark_start(spheres, ids, parts)
            case edits.AddPart(part, make_room):
                self._fit(self.notes.apparatus.next_number, part, make_room)
            case edits.SetPart(number, part, make_room, carry):
                self.notes.apparatus.part(number)
                self._fit(number, part, make_room, carry)
            case edits.RemovePart(number):
                self.notes.apparatus.part(number)
                with self._rebuilding(self.spheres()):
                    self.notes = replace(self.notes, apparatus=self.notes.apparatus.without([number]))
            case edits.Fire(number):
                self._light(number)
            case edits.Glue(spheres):
                self._glue(spheres)
            case edits.PlacePieces(number):
                self._place_pieces(number)
            case _:
                index = self.index_of(edit.sphere)
                try:
                    if type(edit) in _COLUMNS:
                        self._set_column(index, _COLUMNS[type(edit)], vars(edit)["value"])
                    elif isinstance(edit, edits.SetSpin):
                        self._set_spin(index, validation.vector(edit.value, "spin", 3))
                    elif self.simulation.is_glued(index) and not isinstance(edit, edits.Remove | edits.Hold):
                        self._edit_body(index, edit)
                    else:
                        self._edit_sphere(index, edit)
                except InputError as error:
                    raise validation.about(validation.sphere_name(edit.sphere - 1), str(error)) from None

    def _set_friction(self, settings: Settings) -> None:
        before = self.simulation.settings
        if (settings.has_friction, bool(settings.ground)) == (before.has_friction, bool(before.ground)):
            self.simulation.configure(settings)
            self.simulation.wake()
        else:
            with self._rebuilding(self.spheres()):
                self.simulation.configure(settings)

    def _set_gravity(self, settings: Settings, onto_ground: bool) -> None:
        before = self.simulation.settings
        if before.ground or onto_ground:
            settings = before.under(settings.gravity, self.dimensions)
        old, new = ((self.dimensions, bool(each.ground)) for each in (before, settings))
        with self._rebuilding(carried_spins(self.spheres(), old, new)):
            self.simulation.configure(settings)
            self.notes = replace(self.notes, start=carried_spins(self.notes.start, old, new))

    def _set_column(self, index: int, column: str, value: Any) -> None:
        start = self.notes.start.with_value(column, index, value)
        if column == "restitutions":
            self.simulation.take_restitutions(start)
        elif column != "names" and (column != "looks" or self.common.has_spin):
            start = moving_rigidly(start)  # what can roll no more stops spinning
            with self._rebuilding(moving_rigidly(start.moving_as(self.spheres()))):
                pass
        self.notes = replace(self.notes, start=start)

    def _set_spin(self, index: int, spin: tuple[float, ...]) -> None:
        spheres = self.spheres()
        if not (self.simulation.is_glued(index) or spheres.can_roll[index] or not any(spin)):
            raise InputError(_("it does not roll, so it cannot have a spin"))
        spins = spheres.column("spins").copy()
        spins[spheres.body_of(index)] = spin
        self._lay_out(moving_rigidly(replace(spheres, spins=spins)))

    def _edit_sphere(self, index: int, edit: edits.Edit) -> None:
        body, start = self.simulation.spheres[index], self.notes.start
        at_start = self.common.now == self.notes.start_time
        match edit:
            case edits.SetMass(value=mass):
                mass = validation.positive(mass, "mass")
                self._book_gravity()
                with self._changing(index):
                    body["mass"] = mass
                start = replace(start, masses=_with(start.masses, index, mass))
            case edits.SetVelocity(value=velocity):
                velocity = validation.vector(velocity, "velocity", self.dimensions)
                with self._changing(index):
                    body["velocity"][: self.dimensions] = velocity
                if at_start:
                    start = replace(start, velocities=_with(start.velocities, index, velocity))
            case edits.SetPosition(value=position):
                place = np.array(validation.vector(position, "position", self.dimensions))
                self._check_free(index, place)
                with self._changing(index):
                    body["position"][: self.dimensions] = place
                if at_start:
                    start = start.moved(_with(start.positions, index, place))
            case edits.SetRadius(value=wanted):
                place, radius = self._resize(index, validation.positive(wanted, "radius"))
                began = place if at_start else self._resized_on_wall(start, self.notes.apparatus.start, index, radius)
                start = replace(start, radii=_with(start.radii, index, radius))
                if began is not None:
                    start = start.moved(_with(start.positions, index, began))
            case edits.Remove(sphere):
                kept = self.notes.ids != sphere
                with self._rebuilding(regrouped(self.spheres()[kept])):
                    hand = self.notes.hand
                    hand = None if hand and hand.sphere == sphere else hand
                    apparatus = self.notes.apparatus.without_sphere(sphere)
                    self.notes = replace(self.notes, ids=self.notes.ids[kept], hand=hand, apparatus=apparatus)
                start = regrouped(start[kept])
            case edits.Hold(sphere, target, response):
                hand = self.notes.hand
                due = hand.next_tick if hand and hand.sphere == sphere else float(self.common.now)
                target = validation.vector(target, "target", self.dimensions)
                hand = Hand(sphere, target, validation.positive(response, "response"), due)
                self.notes = replace(self.notes, hand=hand)
        self.notes = replace(self.notes, start=start)

    def _edit_body(self, index: int, edit: edits.Edit) -> None:
        spheres, start = self.spheres(), self.notes.start
        rows = spheres.body_of(index)
        glue, spins = spheres.glue, spheres.spins
        assert glue is not None and spins is not None
        match edit:
            case edits.SetMass(value=mass):
                start = replace(start, masses=_with(start.masses, index, validation.positive(mass, "mass")))
                spheres = replace(spheres, masses=start.masses)
            case edits.SetVelocity(value=velocity):
                spheres.velocities[rows] = validation.vector(velocity, "velocity", self.dimensions)
                spins[rows] = 0.0
            case edits.SetPosition(value=position):
                place = validation.vector(position, "position", self.dimensions)
                spheres.positions[rows] = spheres.positions[rows] - spheres.positions[index] + place
                check_layout(spheres, self.simulation.settings.box, self._name)
                self._check_apparatus(spheres)
            case edits.SetRadius():
                raise InputError(_("a glued sphere cannot change its size; unglue it first"))
            case edits.Unglue():
                glue[rows] = 0
                if not self.common.rough:  # nothing could ever change a smooth sphere's spin
                    spins[rows] = 0.0
        with self._rebuilding(spheres := moving_rigidly(spheres)):
            self.notes = replace(self.notes, start=spheres if self.common.now == self.notes.start_time else start)

    def _fit(self, number: int, part: Part, make_room: bool, carry: bool = False) -> None:
        apparatus, ids, box, spheres = self.apparatus, self.notes.ids, self.simulation.settings.box, self.spheres()
        part = checked_parts(apparatus.parts | {number: part}, ids, self.dimensions, number)[number]
        apparatus = apparatus.with_part(number, part, self.notes.start_time)
        check_box(apparatus.parts, box)
        start, old, gravity = self.notes.start, self.notes.apparatus, self.simulation.settings.gravity
        if carry:
            spheres = carried_along(old.parts, apparatus.parts, number, spheres, box, gravity)
            start = carried_along(old.start, apparatus.start, number, start, box, gravity)
        if make_room:
            spheres = cleared_of(apparatus.parts, spheres, ids, box)
        check_apparatus(spheres, ids, box, apparatus.parts)
        if make_room or carry:
            check_layout(spheres, box, self._name)
        with self._rebuilding(spheres):
            start = spheres if self.common.now == self.notes.start_time else start
            self.notes = replace(self.notes, apparatus=apparatus, start=start)

    def stop_piston(self) -> None:
        """It has reached its stop. This counts as an event."""
        with self._rebuilding(self.spheres()):
            self.common.counts.events += 1

    def _light(self, number: int) -> None:
        apparatus = self.notes.apparatus
        if not isinstance(apparatus.part(number), Burst) or number in apparatus.spent:
            raise InputError(_("only a burst that has not fired yet can be fired"))
        self.notes = replace(self.notes, apparatus=replace(apparatus, lit=apparatus.lit | {number: self.common.now}))

    def fire(self, number: int) -> None:
        """A burst's time has come. Those that are due and touch it fire with it. This counts as one event."""
        apparatus, simulation, spheres, ids = self.apparatus, self.simulation, self.spheres(), self.notes.ids
        due = {
            each: part.renumbered(self.index_of)
            for each, time in apparatus.burst_times.items()
            if time <= self.common.now and isinstance(part := apparatus.parts[each], Burst)
        }
        numbers, touches = gather(simulation, spheres, due, number)
        fixed = simulation.engine.bodies[len(spheres) :]
        spheres, records = fire(spheres, fixed, [due[each] for each in numbers], touches)
        with self._rebuilding(spheres, cause="bursts"):
            self.notes = replace(self.notes, apparatus=replace(apparatus, spent=apparatus.spent.union(numbers)))
        self._book(-book_braces(simulation, records), "bursts")
        self.common.counts.events += 1
        names = np.r_[ids, np.zeros(len(fixed), ids.dtype)]
        records["first"], records["second"] = names[records["first"]], names[records["second"]]
        records["time"] = self.common.now
        simulation.log(records)

    def _first_with_room(self, layouts: Iterable[Spheres]) -> Spheres | None:
        for spheres in layouts:
            with suppress(InputError):
                check_layout(spheres, self.simulation.settings.box)
                self._check_apparatus(spheres)
                return spheres
        return None

    def _lay_out(self, spheres: Spheres) -> None:
        with self._rebuilding(spheres):
            if self.common.now == self.notes.start_time:
                self.notes = replace(self.notes, start=spheres)

    def _glue(self, given: Sequence[int]) -> None:
        rows = [self.index_of(sphere) for sphere in dict.fromkeys(validation.sphere_numbers(list(given)))]
        if len(rows) < 2:
            raise InputError(_("gluing needs two or more different spheres"))
        spheres, (first, *others) = self.spheres(), rows
        while others := [row for row in others if row not in spheres.body_of(first)]:
            body = spheres[spheres.body_of(first)]  # the nearest goes first, so that spheres that touch stay put
            gaps = np.linalg.norm(spheres.positions[others, None] - body.positions, axis=2) - body.radii
            other = others[(gaps.min(axis=1) - spheres.radii[others]).argmin()]
            if (touching := self._first_with_room(side_by_side(spheres, first, other))) is None:
                message = _("{one} and {other} do not touch, and there is no room to bring them together")
                raise InputError(message.format(one=self._name(first), other=self._name(other)))
            spheres = glued(touching, np.union1d(spheres.body_of(first), spheres.body_of(other)))
        self._lay_out(spheres)

    def _place_pieces(self, number: int) -> None:
        apparatus, spheres = self.apparatus, self.spheres()
        if not isinstance(burst := apparatus.part(number), Burst) or burst.kicks is None or number in apparatus.spent:
            raise InputError(_("only a burst that has kicks, and has not fired yet, has pieces to place"))
        rows = [self.index_of(sphere) for sphere in burst.spheres]
        is_tied = any(string.sphere in burst.spheres for string in of_kind(String, apparatus.parts.values()))
        is_tied |= not all(np.isin(spheres.body_of(row), rows).all() for row in rows)
        drifts = np.ptp(spheres.velocities[rows], axis=0).any() and len(spheres.body_of(rows[0])) < len(rows)
        if is_tied or (drifts and apparatus.burst_times[number] > self.common.now):
            return
        shell = as_one_shell(spheres, rows, burst.changes(spheres.masses[rows]))
        if (placed := self._first_with_room(self._here_or_nearby(shell, rows))) is None:
            raise InputError(_("there is no room to place the burst’s pieces side by side"))
        self._lay_out(placed)

    def _here_or_nearby(self, spheres: Spheres, rows: list[int]) -> Iterator[Spheres]:
        """As they are; with some rows pushed just inside the box; and with those in the nearest wide free place."""
        yield spheres
        part, others, box = spheres[rows], np.delete(np.arange(len(spheres)), rows), self.simulation.settings.box
        room = Room.among(spheres.positions[others], spheres.radii[others], box, self.apparatus.parts.values())
        inside = np.array([room.inside(*each) for each in zip(part.positions, part.radii, strict=True)])
        pushes = inside - part.positions
        push = pushes.max(axis=0, initial=0) + pushes.min(axis=0, initial=0)
        yield spheres.moved(_with(spheres.positions, rows, part.positions + push))
        middle = part.positions.mean(axis=0)
        reach = (np.linalg.norm(part.positions - middle, axis=1) + part.radii).max()
        if (free := room.nearest_free(middle, reach)) is not None:
            yield spheres.moved(_with(spheres.positions, rows, part.positions + (free - middle)))

    def _name(self, index: int) -> str:
        return validation.sphere_name(self.notes.ids[index] - 1)

    def steer(self, hand: Hand) -> None:
        """One tick of the hand. This counts as an event."""
        index, tick = self.index_of(hand.sphere), hand.response / _HAND_TICKS_PER_RESPONSE
        body = self.simulation.spheres[index]
        with self._changing(index) as velocity:
            half = np.maximum(self.common.settings.half_box[: self.dimensions] - body["radius"], 0)
            way = np.clip(hand.target, -half, half) - body["position"][: self.dimensions]
            if math.hypot(*way) < _HAND_ARRIVES * body["radius"]:
                way[:] = 0
            sag = self.common.settings.gravity[: self.dimensions] * tick / 2
            velocity[:] = way / hand.response - sag
        self.common.counts.events += 1
        due = max(hand.next_tick + tick, math.nextafter(hand.next_tick, math.inf))
        self.notes = replace(self.notes, hand=replace(hand, next_tick=due))

    def _check_free(self, index: int, place: Array) -> None:
        room, radius = self.room(), self.notes.start.radii[index]
        check_placed(place[None], np.array([radius]), room.box, lambda _index: "")
        if self.notes.apparatus.parts:
            spheres = self.spheres()
            self._check_apparatus(spheres.moved(_with(spheres.positions, index, place)))
        clearances = room.clearances(place)
        blur = ACCEPTED_OVERLAP * (room.radii + radius) + ROUND_OFF * abs(place).max()
        for other in np.flatnonzero(clearances < radius - blur):
            if other != index and other < len(self.notes.ids):
                distance = math.dist(place, room.positions[other])
                name = validation.sphere_name(self.notes.ids[other] - 1)
                raise overlap_error("", name, distance, room.radii[other] + radius)

    def _resized_on_wall(self, spheres: Spheres, parts: dict[int, Part], index: int, radius: float) -> Array | None:
        """Where a sphere that lies on a barrier or a ramp still does with another radius."""
        settings, others = self.simulation.settings, np.arange(len(spheres)) != index
        if not (settings.gravity and any(part.is_sheet for part in parts.values())):
            return None
        room = Room.among(spheres.positions[others], spheres.radii[others], settings.box, parts.values())
        surfaces = Surfaces(parts.values(), settings.box, settings.gravity)
        return surfaces.resized(spheres.positions[index], spheres.radii[index], radius, room)

    def _resize(self, index: int, wanted: float) -> tuple[Array, float]:
        body = self.simulation.spheres[index]
        place, radius = self.simulation.motion(index, index + 1)[0, 0], wanted
        spheres = self.spheres()
        seat = self._resized_on_wall(spheres, self.notes.apparatus.parts, index, wanted)
        if seat is not None:
            place = seat
        elif wanted > body["radius"]:
            place, radius = self.room(without=index).grow(place, float(body["radius"]), wanted)
        if seat is not None or wanted > body["radius"]:
            self._check_apparatus(
                replace(
                    spheres, positions=_with(spheres.positions, index, place), radii=_with(spheres.radii, index, radius)
                )
            )
        check_placed(place[None], np.array([radius]), None, lambda _index: "")
        with self._changing(index):
            body["position"][: self.dimensions], body["radius"] = place, radius
            self.simulation.refit(index)
        return place, radius

    def _mark_start(self, given: Spheres | None, ids: Array | None, parts: Mapping[int, Part] | None) -> None:
        start, time, apparatus = self.spheres(), float(self.common.now), self.apparatus
        at_start = apparatus.seen_from(time)
        if parts is not None:
            at_start = {number: part for number, part in parts.items() if number in apparatus.parts}
        if given is not None and ids is not None:
            _both, ours, theirs = np.intersect1d(self.notes.ids, ids, return_indices=True)
            kept = start[ours].moving_as(given[theirs])
            others = np.setdiff1d(np.arange(len(start)), ours)
            start, time = regrouped((kept + start[others])[np.argsort(np.r_[ours, others])]), -math.inf
        self.notes = replace(self.notes, start=start, start_time=time, apparatus=replace(apparatus, start=at_start))

    def _settings(self, **changes: Any) -> Settings:
        return replace(self.simulation.settings, **changes).checked(self.dimensions)

    def _set_box(self, settings: Settings) -> None:
        before = self.spheres()
        apparatus = self.apparatus.within(settings.box)
        check_box(apparatus.parts, settings.box)
        spheres = cleared_of(apparatus.parts, fitted_into(before, settings.box), self.notes.ids, settings.box)
        if apparatus.parts:
            check_layout(spheres, settings.box, self._name)
            check_apparatus(spheres, self.notes.ids, settings.box, apparatus.parts)
        shifts = spheres.positions - before.positions
        if any(
            np.ptp(shifts[rows], axis=0).max() > ACCEPTED_OVERLAP * before.radii[rows].min() for rows in before.bodies
        ):
            raise InputError(_("a glued body has no room in that box; unglue it first"))
        with self._rebuilding(spheres):
            self.simulation.configure(settings)
            self.notes = replace(self.notes, apparatus=apparatus)
        if self.common.now == self.notes.start_time:
            self.notes = replace(self.notes, start=spheres)

    def _add(self, given: Spheres) -> None:
        notes = self.notes
        ids = np.concatenate([notes.ids, notes.next_id + np.arange(len(given))])

        def name(index: int) -> str:
            return validation.sphere_name(ids[index] - 1)

        validation.count(len(ids))
        added = Spheres.checked(
            **vars(given), dimensions=self.dimensions, name=lambda index: name(len(notes.ids) + index)
        )
        added = moving_rigidly(added)
        everyone = self.spheres() + added
        check_layout(everyone, self.simulation.settings.box, name)
        self._check_apparatus(everyone, ids)
        with self._rebuilding(everyone):
            next_id = notes.next_id + len(added)
            self.notes = replace(self.notes, ids=ids, next_id=next_id, start=notes.start + added)

    def _book_gravity(self) -> None:
        self.notes = replace(self.notes, books=self.notes.books.with_gravity_so_far(self.simulation))

    def _book(self, change: Array, cause: str = "edits") -> None:
        self.notes = replace(self.notes, books=self.notes.books.with_change(cause, change))

    @contextmanager
    def _changing(self, index: int) -> Iterator[Array]:
        """Yields the sphere's velocity, for writing. Of a glued sphere nothing else may be changed."""
        simulation, glued = self.simulation, self.simulation.is_glued(index)
        simulation.catch_up(index, index + 1)
        rows = (0, None) if glued else (index, index + 1)
        before, velocity = measure(simulation, *rows), simulation.spheres[index].velocity[: self.dimensions]
        yield (wanted := velocity.copy() if glued else velocity)
        if glued:
            simulation.carry(index, wanted)
        else:
            simulation.disturb(index)
        self._book(measure(simulation, *rows) - before)

    @contextmanager
    def _rebuilding(self, spheres: Spheres, cause: str = "edits") -> Iterator[None]:
        self._book_gravity()
        self.simulation.catch_up()
        before, self.notes = measure(self.simulation), replace(self.notes, apparatus=self.apparatus)
        yield
        self.simulation.populate(spheres, self.notes.ids, list(self.notes.apparatus.parts.values()))
        self.simulation.predict()
        self._book(measure(self.simulation) - before, cause)
