"""A run of Carom's own engine, which is the one source that can be edited."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from functools import reduce
from itertools import takewhile
from typing import Self

import numpy as np

from app.state.sources.source import Ability, RunState, Source
from physics import Collision, History, InputError, Ledger, Spheres, World, edits
from physics.observables import Moment, spin_after_aiming
from physics.parts import Part
from physics.support import validation
from physics.timeline import Script, just_after, next_corner

_HELPER = ThreadPoolExecutor(1)
_MAY_SPIN = edits.SetFriction | edits.SetWallFriction | edits.SetOwnFriction | edits.SetGround | edits.SetSpin
_MOVES = edits.SetPosition | edits.SetVelocity | edits.SetSpin | edits.Hold


def alters_the_run(edit: edits.Edit) -> bool:
    """Whether what was said of a scene may be false after this edit."""
    return not isinstance(edit, edits.SetName | edits.SetLook | edits.Fire | edits.Release | edits.MarkStart)


def after_contacts(world: World, wanted: int) -> World:
    """A copy, so many contacts on in the same instant.

    Their records do not say what each sphere of a body does, or what the ground takes.
    """
    later = world.copy()
    done = later.record()
    while len(done) < wanted:
        events = later.events
        later.advance_to(later.time, events=events + 1)
        if later.events == events:
            break
    return later


class Live(History, Source):
    abilities = Ability.ENGINE | Ability.WORKING | Ability.MASSES
    end = math.inf
    serial: int = 0  # the history counts it
    _held: tuple[float, object] | None = None  # the time and the stamp, while another thread moves the world

    @classmethod
    def repeating(cls, script: Script) -> Self:
        live = cls(World.from_snapshot(script.start))
        live.follow(script)
        return live

    @property
    def labels_ahead(self) -> list[edits.Edit]:
        labels: list[edits.Edit] = [each.edit for each in self.edits_ahead]
        labels = [each for each in labels if isinstance(each, edits.SetName | edits.SetLook)]
        return [each for each in labels if isinstance(each, edits.SetName)] if labels and self.has_spin else labels

    @property
    def has_spin(self) -> bool:
        """Whether a lone sphere may spin at any time of the run. A look is then no mere label: it says what rolls."""
        at_start = self._checkpoints[0].snapshot.frozen.common[0]
        return bool(at_start.has_spin) or any(isinstance(each.edit, _MAY_SPIN) for each in self._edits)

    def spins_to_follow(self, changes: Iterable[edits.Edit]) -> tuple[edits.Edit, ...]:
        """A ball on the ground that is aimed anew takes its spin along."""
        world, spins = self.world, list[edits.Edit]()
        for change in changes:
            if isinstance(change, edits.SetVelocity) and world.ground:
                spheres, row = world.spheres, world.index_of(change.sphere)
                if (spin := spheres.lone_spins[row]).any():
                    velocity = np.array(validation.vector(change.value, "velocity", world.dimensions))
                    spin = spin_after_aiming(spin, spheres.velocities[row], velocity, spheres.radii[row])
                    spins.append(edits.SetSpin(change.sphere, spin.tolist()))
        return tuple(spins)

    def altered_since(self, time: float) -> bool:
        made = (self._edits[index] for index in reversed(range(self._edit_count)))
        return any(alters_the_run(each.edit) for each in takewhile(lambda each: each.time > time, made))

    def last_moved(self, spheres: list[int]) -> float:
        """When an edit last placed or pushed any of some spheres, or minus infinity."""
        made = (self._edits[index] for index in reversed(range(self._edit_count)))
        moves = (each.time for each in made if isinstance(each.edit, _MOVES) and each.edit.sphere in spheres)
        return next(moves, -math.inf)

    def seek(self, time: float, budget: float | None = None) -> bool:
        """A name or a look holds for the whole run, whenever it was given."""
        arrived = super().seek(time, budget)
        for label in self.labels_ahead:
            with suppress(InputError):  # its sphere is still to be added
                self.world.apply(label)
        return arrived

    def repeated(self) -> Self:
        return self.repeating(self.script())

    def state(self) -> RunState:
        return RunState(self.checkpoint(), self.script(), self.in_past, self.ghost)

    def let_go(self) -> None:
        if self.world.hand and not self.in_past:
            self.apply(edits.Release())

    @property
    def box(self) -> tuple[float, ...] | None:
        return self.world.box

    @property
    def parts(self) -> Mapping[int, Part]:
        return self.world.parts

    @property
    def start_time(self) -> float:
        return self.world.start_time

    @property
    def time(self) -> float:
        return self._held[0] if self._held else self.world.time

    @property
    def stamp(self) -> object:
        return self._held[1] if self._held else (self.world.time, self.world.events, self.last_edit, len(self._edits))

    @contextmanager
    def advancing_aside(self, time: float, budget: float) -> Iterator[Future[Moment]]:
        """Meanwhile the time and the log stand still, and the world's spheres must not be read."""

        def advance() -> Moment:
            finish.append(self.detached_advance(time, budget))
            return self.world.moment()

        finish: list[Callable[[], None]] = []
        self._held = self.time, self.stamp
        moment = _HELPER.submit(advance)
        try:
            yield moment
        finally:
            wait([moment])
            self._held = None
            for catch_up in finish:
                catch_up()

    def hit(self, serial: int) -> Collision | None:
        return self.log[serial]

    def contacts_up_to(self, serial: int) -> tuple[list[Collision], list[Collision]]:
        earlier: list[Collision] = []
        start = min(self.serial, serial)
        while True:
            end = min(start + max(self.log[start].shared, 1), self.log.end)
            together = [self.log[each] for each in range(start, end)]
            if end > serial:
                return earlier, together
            earlier, start = earlier + together, end

    def moment_around(self, earlier: list[Collision], own: list[Collision], after: bool) -> Moment:
        if not self.world.is_rough and not any(hit.has_glue or hit.is_burst for hit in earlier + own):
            return super().moment_around(earlier, own, after)
        return after_contacts(self.world, len(earlier + own if after else earlier)).moment()

    def ledger_after(self, contacts: list[Collision]) -> Ledger:
        """Once these contacts of the present instant have happened."""
        return reduce(Ledger.after, contacts, self.world.ledger())

    def _past_every_mark(self) -> World:
        """A world that knows the latest set-up, even if time has been taken back to before it."""
        marks = [each.time for each in self.edits_ahead if isinstance(each.edit, edits.MarkStart)]
        if not marks:
            return self.world
        later = self.future()
        later.seek(marks[-1])
        return later.world

    def set_up(self) -> World:
        """A new world from the latest set-up."""
        return self._past_every_mark().restarted()

    def set_up_spheres(self, ids: list[int]) -> Spheres | None:
        """Some spheres as the latest set-up has them, or None if it lacks one."""
        world = self._past_every_mark()
        return world.start[np.searchsorted(world.ids, ids)] if np.isin(ids, world.ids).all() else None

    def marks_for(self, sets_up: bool) -> list[edits.Edit]:
        """What must follow an edit made now, so that the set-up is this moment, or else stays what it is."""
        if sets_up:
            return [] if self.time == self.start_time else [edits.MarkStart()]
        if any(isinstance(each.edit, edits.MarkStart) for each in self.edits_ahead):  # the edit ends that future
            later = self.set_up()
            return [edits.MarkStart(later.spheres, later.ids, later.parts)]
        return []

    def redo_hit(self, old: Collision) -> int | None:
        """After an edit at the instant of a hit: the serial of the same bodies' new hit, if they still meet."""
        now, start = self.time, self.serial
        self.seek(just_after(now), budget=0.05)
        serials = self.log.select(start, self.log.end, old.first)[:100].tolist()
        serial = next((s for s in serials if (self.log[s].second, self.log[s].wall) == (old.second, old.wall)), None)
        self.seek(now if serial is None else self.log[serial].time)
        return serial

    def next_contact(self) -> float:
        return next_corner(self.world)

    def moment(self) -> Moment:
        return self.world.moment()
