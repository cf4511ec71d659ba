"""The lab: one open document, its run, and the door through which the run is changed."""

import copy
from dataclasses import replace

import numpy as np

from app.state.documents import Document
from app.state.experiments import Experiments
from app.state.moment import Frame, Moment, Scales
from app.state.player import Player
from app.state.sources import Live, Recorded, Source, moment_of, open_source
from app.state.trace import MOST_FOLLOWED
from app.state.undo import Memento, RunState, UndoStacks
from app.state.view import View
from physics import History, Scene, World, edits
from physics.messages import InputError, _

_FEW = 8
_REPLAY_BUDGET = 1.0  # s


class Lab:
    player: Player

    def __init__(self, document: Document) -> None:
        self.undo_stacks = UndoStacks()
        self.experiments = Experiments()
        self.stage_version = 0  # rises when the camera should be fitted anew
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
        return self.player.moment

    @property
    def frame(self) -> Frame:
        return self.moment.frame(self.view.frame)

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
        """A scene's note no longer holds once it has other spheres or dimensions."""
        scene, shape = self.document.scene, self.moment.spheres.positions.shape
        outdated = scene is self.document.content and scene and scene.spheres.positions.shape != shape
        return "" if outdated else self.document.caption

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

    def open(self, document: Document) -> None:
        before = self._memento()
        self._load(document)
        self.undo_stacks.push(before)

    def _load(self, document: Document) -> None:
        scene, source = document.scene, open_source(document)
        self.document = document
        self.revision = document.revision  # replaced by a new token at each change
        self.view = View().overlaid(scene.view) if scene else View(tab="collision", trails=True)
        self._stage(source)

    def _stage(self, source: Source) -> None:
        """Start on something new, which the camera and the arrows must be fitted to."""
        self.selection: list[int] = []
        moment = source.moment()
        self.scales, masses = Scales.of(moment), moment.spheres.masses
        lightest, heaviest = (masses.min(), masses.max()) if len(masses) else (1.0, 1.0)
        self.mass_range = (10.0 ** round(np.log10(lightest / 10)), 10.0 ** round(np.log10(heaviest * 10)))
        self.stage_version += 1
        self.experiments.guesses.clear()
        self._begin(source)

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

    def repeated(self) -> "Lab":
        """A separate lab that plays this run again from its earliest moment, edits and all."""
        twin = copy.copy(self)
        twin.view = replace(self.view, preview=False)
        twin.experiments = Experiments(guesses=dict(self.experiments.guesses))
        source = self.source
        twin._begin(Recorded(source.checked) if isinstance(source, Recorded) else Live.repeating(source.script()))
        return twin

    def restart(self) -> None:
        """Back to the starting positions and velocities, with everything else as it is now."""
        if self.live:
            self._rerun(Live(self.world.restarted()))
        else:
            self.player.go_to(self.source.earliest)

    def reset(self) -> None:
        """Back to the scene as it was loaded."""
        self.open(self.document)

    def replace_scene(self, scene: Scene, document: Document | None = None) -> None:
        before, source = self._memento(), Live(scene.world())
        self.document = document or self.document
        self._stage(source)
        self.undo_stacks.push(before)
        self.revision = object()

    def edit(self, *changes: edits.Edit, gesture: object = None) -> None:
        """Apply edits as one undoable step, or as part of the last if it had the same gesture."""
        live, stacks = self._editable(), self.undo_stacks
        before = None if gesture is not None and gesture == stacks.gesture else self._memento()
        examined = self.player.examined
        for change in changes:
            live.apply(change)
            if before:
                stacks.push(before, gesture)
            before, self.revision = None, object()
            self._follow()
            self.player.edited()
            self._watch()
        if examined:
            self.player.picked = live.redo_hit(examined)

    def _watch(self) -> None:
        self.experiments.watch(self.source, self.document.title, crowded=len(self.moment.ids) > MOST_FOLLOWED)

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
        return Memento(self.document, self.view, state, self.revision)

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
            self.experiments.revealed |= self.source.time > self.source.earliest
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
