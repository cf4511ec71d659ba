"""The lab: one open document, its run, and the door through which the run is changed."""

import copy
from dataclasses import replace
from typing import Any

import numpy as np

from app.state.documents import Document, Projection, SetUp
from app.state.experiments import Experiments
from app.state.moment import Frame, Moment
from app.state.player import Player
from app.state.scales import Scales
from app.state.sources import Live, Recorded, Source, moment_of, open_source
from app.state.trace import MOST_FOLLOWED
from app.state.undo import Memento, RunState, UndoStacks
from app.state.view import View
from physics import History, World, edits
from physics.support.arrays import Array
from physics.support.messages import InputError, _

_FEW = 8
_REPLAY_BUDGET = 1.0  # s
_MOVES = edits.SetPosition | edits.SetVelocity
_RESIZES = edits.SetPosition | edits.SetRadius | edits.SetBox
_RESCALES = _MOVES | _RESIZES | edits.SetMass | edits.SetGravity | edits.Add | edits.Remove


class Lab:
    player: Player

    def __init__(self, document: Document) -> None:
        self.undo_stacks = UndoStacks()
        self.experiments = Experiments()
        self.stage_version = 0  # rises when there is something new for the camera
        self.fit_version = 0  # rises when typed values have outgrown the view
        self.projection: Projection | None = None
        self._load(document)

    @property
    def source(self) -> Source:
        return self.player.source

    @property
    def live(self) -> Live | None:
        return self.source if isinstance(self.source, Live) else None

    def _editable(self) -> Live:
        if not self.live:
            raise InputError(_("A recording cannot be edited. Continue it in Carom first."))
        return self.live

    @property
    def world(self) -> World:
        return self._editable().world

    @property
    def moment(self) -> Moment:
        return self.player.shown

    @property
    def frame(self) -> Frame:
        return self.moment.frame(self.view.frame)

    def velocities(self, rows: Any) -> Array:
        """Of some spheres, as they are shown: in the frame of reference, and clear of rounding."""
        spheres = self.moment.spheres
        return self.scales.cleaned(spheres.velocities[rows] - self.frame.velocity, spheres.masses[rows])

    @property
    def side(self) -> bool | None:
        """At the picked hit, whether the numbers are from after it. Elsewhere None."""
        return self.player.after if self.player.examined else None

    @property
    def falling(self) -> bool:
        """Whether velocities change in every frame."""
        return self.player.playing and bool(self.moment.gravity.any())

    @property
    def selected(self) -> list[int]:
        """At most two ids."""
        return [sphere for sphere in self.selection if self.moment.row(sphere) is not None]

    @property
    def followed(self) -> list[int]:
        """The spheres that get trails and graphs: all of a few, or a crowd's selected and large."""
        if len(self.moment.ids) <= MOST_FOLLOWED:
            return self.moment.ids.tolist()
        return list(dict.fromkeys(self.selected + self._notable))

    @property
    def guessing(self) -> bool:
        return self.view.predict and not self.experiments.revealed

    @property
    def caption(self) -> str:
        """A scene's note no longer holds once it has other spheres or dimensions. A person's own stays."""
        scene, shape = self.document.scene, self.moment.spheres.positions.shape
        outdated = scene is self.document.content and scene and scene.spheres.positions.shape != shape
        return "" if outdated and self.document.is_built_in else self.document.caption

    @property
    def prominent(self) -> list[int]:
        """The spheres with handles and previews: all of a few, or else the selected and a lone cue ball."""
        ids = self.moment.ids
        if len(ids) <= _FEW:
            return ids.tolist()
        moving = ids[self.moment.spheres.velocities.any(axis=1)].tolist() if len(ids) <= MOST_FOLLOWED else []
        return list(dict.fromkeys(self.selected + moving * (len(moving) <= 2)))

    @property
    def unsaved(self) -> bool:
        return self.revision is not self.document.revision

    def sphere_named(self, name: str) -> int:
        if isinstance(self.source, Recorded):
            names = self.source.checked.report.names
            sphere = names.index(name.strip()) + 1 if name.strip() in names else 0
        else:
            sphere = int(name) if name.strip().isdecimal() and len(name) < 10 else 0
        if self.moment.row(sphere) is None:
            raise InputError(_("There is no sphere “{name}”.").format(name=name[:40]))
        return sphere

    def open(self, document: Document, changed: SetUp | None = None) -> None:
        """With `changed`, that scene stands in for the document's, as unsaved work."""
        before = self._memento()
        self._load(document, changed)
        self.undo_stacks.push(before)

    def _load(self, document: Document, changed: SetUp | None = None) -> None:
        scene = changed.scene if changed else document.scene
        source = Live(changed.scene.world(changed.ids)) if changed else open_source(document)
        self.document, self.projection = document, None
        self.revision = object() if changed else document.revision  # replaced by a new token at each change
        self.view = View().overlaid(scene.view) if scene else View(tab="collision", trails=True)
        self._stage(source)

    def _stage(self, source: Source) -> None:
        """Start on something new, which the camera and the arrows must be fitted to."""
        self.selection: list[int] = []
        moment = source.moment()
        self.scales, self._framed = Scales.of(moment, self.view.speed), moment.bounds()
        self.stage_version += 1
        self.experiments.guesses.clear()
        self._begin(source)

    def _rescale(self, scales: Scales) -> None:
        self.fit_version += scales.length != self.scales.length
        self.scales, self.player.time_unit = scales, scales.time_unit

    def _follow_values(self, typed: bool, present: bool = False, resized: bool = False) -> None:
        """Fit the scales to the set-up, or to the present, and the view to spheres that have left it."""
        moment = self.player.moment if present else moment_of(self.world, self.world.start)
        scales, bounds = self.scales.following(Scales.of(moment, self.view.speed), typed), moment.bounds()
        if moment.corners is None:
            reach = moment.spheres.positions + np.multiply.outer([-1, 1], moment.spheres.radii)[..., None]
            outgrown = ((reach < self._framed[0]) | (reach > self._framed[1])).any()
        else:
            outgrown = not np.array_equal(bounds, self._framed)
        if scales.length != self.scales.length or (typed and resized and outgrown):
            scales, self._framed = replace(scales, length=float(np.ptp(bounds, axis=0).max())), bounds
            self.fit_version += 1
        self._rescale(scales)

    def _begin(self, source: Source) -> None:
        self.player = Player(source, self.scales.time_unit)
        self.experiments.begin_run()
        moment = self.moment
        radii = moment.spheres.radii
        self._notable = moment.ids[radii > 2 * np.median(radii)][:6].tolist() if len(radii) else []
        self._follow()
        self.player.trace.add(moment)

    def _follow(self) -> None:
        carrier = [self.view.frame] if isinstance(self.view.frame, int) else []
        self.player.trace.follow(carrier + self.followed)

    def _rerun(self, live: Live) -> None:
        old = self.player
        self._begin(live)
        self.player.pauses, self.player.sphere = old.pauses, old.sphere
        self.player.after = old.after

    def repeated(self) -> "Lab":
        """A separate lab that plays this run again from its earliest moment, edits and all."""
        twin = copy.copy(self)
        twin.view = replace(self.view, preview=False)
        twin.experiments = Experiments(guesses=dict(self.experiments.guesses))
        source = self.source
        twin._begin(Recorded(source.checked) if isinstance(source, Recorded) else Live.repeating(source.script()))
        return twin

    def restart(self) -> None:
        """Back to the latest set-up, with e, the masses and the radii as they are now."""
        if not (live := self.live):
            self.player.go_to(self.source.earliest)
            return
        before, world = self._memento(), live.set_up()
        if live.latest > 0:
            self.undo_stacks.push(before)
        self._rerun(Live(world))
        self._follow_values(typed=True)

    def reset(self) -> None:
        """Back to the scene as it was loaded."""
        self.open(self.document)

    def replace_scene(self, set_up: SetUp, document: Document | None = None) -> None:
        before, source = self._memento(), Live(set_up.scene.world(set_up.ids))
        self.document = document or self.document
        self._stage(source)
        self.undo_stacks.push(before)
        self.revision = object()

    def edit(self, *changes: edits.Edit, gesture: object = None, sets_up: bool = True) -> None:
        """Apply edits as one undoable step, or as part of the last if it had the same gesture.

        A position or a velocity that is set while paused makes this moment the set-up, unless not `sets_up`.
        """
        live, stacks, player = self._editable(), self.undo_stacks, self.player
        before = None if gesture is not None and gesture == stacks.gesture else self._memento()
        moves = any(isinstance(change, _MOVES) for change in changes)
        if moves:
            player.leave_hit()  # the value replaces the one on the screen
        examined = player.examined
        marks = moves and sets_up and not player.playing and live.time != live.world.start_time
        for change in (*changes, *[edits.MarkStart()] * marks):
            live.apply(change)
            if before:
                stacks.push(before, gesture)
            before, self.revision = None, object()
            self._follow()
            player.edited()
            self._watch()
        if marks:
            self.experiments.begin_run(live.serial)
        if examined:
            player.picked = live.redo_hit(examined)
        if any(isinstance(change, _RESCALES if gesture is None else edits.SetMass) for change in changes):
            resized = any(isinstance(change, _RESIZES) for change in changes)
            self._follow_values(gesture is None, present=moves and player.playing, resized=resized)

    def _watch(self) -> None:
        self.experiments.watch(self._editable(), self.document.title, crowded=len(self.moment.ids) > MOST_FOLLOWED)

    def show_hit(self, serial: int) -> None:
        self.player.pick(serial)
        self.view.tab, self.view.page = "collision", "hits"

    def show_tab(self, tab: str) -> None:
        if self.view.page == "grid" and "collision" in (tab, self.view.tab):
            self.view.broadphase = tab == "collision"
        self.view.tab = tab

    def show_page(self, page: str) -> None:
        """Open a page of the Collision tab. The broadphase page brings its overlay along."""
        self.view.tab, self.view.page, self.view.broadphase = "collision", page, page == "grid"

    def let_go(self) -> None:
        if self.live and self.world.hand and not self.live.in_past:
            self.live.apply(edits.Release())

    def _memento(self) -> Memento:
        state = RunState.of(self.source) if isinstance(self.source, Live) else self.source
        return Memento(self.document, self.view, state, self.revision, self.scales)

    def undo(self, backwards: bool = True) -> None:
        if not (self.undo_stacks.past if backwards else self.undo_stacks.future):
            return
        memento = self.undo_stacks.swap(self._memento(), backwards)
        same_stage = memento.view is self.view
        self.document, self.view, self.revision = memento.document, memento.view, memento.revision
        if isinstance(memento.state, Recorded):
            self._stage(memento.state)
        else:
            self._return_to(memento.state, same_stage)
        self._rescale(memento.scales)
        self.let_go()

    def _return_to(self, state: RunState, same_stage: bool) -> None:
        """Go back within this run if possible. Otherwise play that run again, so that its timeline is whole."""
        if self.live and not state.in_past and self.live.return_to(state.present):
            self.player.play(False)
            self.player.edited()
        else:
            replaying, trials = state.is_quick_to_replay, len(self.experiments.trials)
            live = Live.repeating(state.script) if replaying else Live(World.from_snapshot(state.present.snapshot))
            (self._rerun if same_stage and live.world.dimensions == self.moment.dimensions else self._stage)(live)
            for time in (state.script.latest, state.present.time) if replaying else ():
                self.player.go_to(time)
                self.tick(0, _REPLAY_BUDGET)
            del self.experiments.trials[trials:]
        self._editable().ghost = state.ghost

    def tick(self, seconds: float, budget: float) -> None:
        self._follow()
        self.player.tick(seconds, self.view.speed, budget)
        if self.live:
            self.experiments.revealed |= self.source.time > max(self.source.earliest, self.world.start_time)
            self._watch()
        if ghost := self._lagging_ghost():
            ghost.seek(self.source.time, budget)

    @property
    def ghost(self) -> Moment | None:
        """The earlier run at the present time, if it has got there."""
        ghost = self.source.ghost
        return moment_of(ghost.world) if ghost and ghost.world.time == self.source.time else None

    @property
    def busy(self) -> bool:
        return self.player.busy or self._lagging_ghost() is not None

    def _lagging_ghost(self) -> History | None:
        ghost = self.source.ghost
        return ghost if ghost and ghost.world.time != max(self.source.time, ghost.earliest) else None
