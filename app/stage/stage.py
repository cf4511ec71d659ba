"""The stage: a camera on the lab, and the layers of its picture in order."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np
from pygame import FRect

from app.drawing.painter import BODY, Painter
from app.stage import (
    apparatus,
    arrows,
    broadphase,
    captions,
    compartments,
    geometry,
    handles,
    marks,
    measures,
    past,
    reshaping,
    room,
    scenery,
    trails,
)
from app.stage.arrow_tips import GUESS_LANES
from app.stage.board import Board
from app.stage.camera import MARGIN, Camera
from app.stage.future import Preview
from app.stage.glue import Coat
from app.stage.grips import Grip
from app.stage.guesses import Guesses
from app.stage.hints import Hints
from app.stage.outcomes import Outcome
from app.stage.overlays import Conditional, Overlay
from app.stage.phantoms import Phantom
from app.stage.sketch import Sketch
from app.stage.skids import Skids
from app.stage.speeds_after import draw_speeds_after
from app.stage.track import IMPULSE_LANE, RULER
from app.stage.viewpoint import Viewpoint
from app.state.commands import operations
from app.state.comparison import MOST_ROWS, Comparer
from app.state.lab import Lab
from app.state.sources.source import Ability
from app.state.trace import MOST_FOLLOWED
from physics import Collision
from physics.support import Array

_NAMES = 28.0  # layout units above a track's bodies
_MOST_LANE = 110.0  # on each side of a track, for values and the arrows of a hit
_MOST_TABLE = 0.55  # share of the stage's height


class Stage(Viewpoint):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self.marks: list[tuple[int, Array]] = []
        self.has_strays = self.narrow = self.is_hurried = False
        self.room = np.zeros((2, 3))  # its corners, as last drawn
        self.guess_cells: dict[int, FRect] = {}  # of the table, by sphere, as last drawn
        self.outcomes: list[tuple[FRect, Outcome]] = []  # the labels that can be typed over, as last drawn
        self.phantoms: list[Phantom] = []  # those that can be dragged, as last drawn
        self.pointed: int | None = None  # the sphere under the pointer
        self.instruments, self.compare = measures.Instruments(), Comparer()
        self.gesture_overlay: Overlay | None = None
        self._preview, self._coat, self._room = Preview(), Coat(), room.Room()
        self.guesses, self.skids, self.hints = Guesses(self.compare), Skids(), Hints()

    def _begin_scene(self) -> None:
        super()._begin_scene()
        self.instruments.points, self._preview = {}, Preview()

    @contextmanager
    def in_a_hurry(self, is_hurried: bool) -> Iterator[None]:
        """Meanwhile it may be drawn without the preview and the ghosts, which each take a run of their own."""
        self.is_hurried = is_hurried
        try:
            yield
        finally:
            self.is_hurried = False

    @property
    def is_unsettled(self) -> bool:
        """Whether drawing it again would show more."""
        return self._preview.is_unsettled

    def hit_to_face(self) -> Collision | None:
        """The picked one, or else the coming hit between spheres that is shown, or else the last."""
        lab = self.lab
        if lab.guessing or lab.player.examined or len(lab.moment.ids) > MOST_FOLLOWED:
            return None if lab.guessing else lab.player.examined
        return self._preview.next_hit or next((hit for _serial, hit in past.recent_hits(lab, 1, pairs_only=True)), None)

    def faced_hit(self) -> Collision | None:
        """The hit to face, if the view is square on to its plane. An edit may have tilted that since."""
        if (hit := self.hit_to_face()) is None:
            return None
        plane = np.array([hit.normal, np.subtract(hit.v1, hit.v2)])
        return hit if (abs(plane @ self.camera.axes[2]) <= 1e-6 * np.linalg.norm(plane, axis=1)).all() else None

    def looking_at(self, lab: Lab) -> "Stage":
        """A stage for another run of the same scene, seen from where this one is."""
        stage = Stage(lab)
        stage._camera, stage.instruments = copy.deepcopy((self.camera, self.instruments))
        stage._camera.glide_on()
        stage._followed = self._followed
        return stage

    def bring_back(self) -> None:
        operations.bring_back(self.lab, self.seen())

    @property
    def shows_table(self) -> bool:
        """Unless it is switched on or off, it shows where a track has room for it."""
        moment, chosen = self.lab.moment, self.lab.view.table
        if not self.lab.source.offers(Ability.MASSES):
            return False
        return (
            moment.dimensions == 1 and 0 < len(moment.ids) <= MOST_ROWS and not (self.narrow or self.lab.posed)
            if chosen is None
            else chosen
        )

    def grips(self) -> list[Grip]:
        return self.instruments.grips(self.lab, self.camera) + reshaping.part_grips(self.lab, self.room)

    def draw(
        self, painter: Painter, area: FRect, caption_size: float = 17, spare: float = 0, controls: float | None = None,
        problem: float = 0,
    ) -> None:  # fmt: skip
        """With no caption size, only the spheres and their overlays are drawn.

        In the window, `controls` is the width that they take in the foot. None is for a picture, with no handles.
        `problem` is the height that is left above the foot for a problem's table.
        """
        camera, sketch = self.camera, Sketch(painter, self.camera, self.lab, interactive=controls is not None)
        sketch.pointed, foot = self.pointed if sketch.interactive else None, captions.FOOT if caption_size else 0
        with painter.clipped(area):
            painter.box(area, painter.theme.backdrop)
            has_table = self.shows_table or problem > 0
            top = (
                captions.draw_caption(sketch, self.compare, area, caption_size, spare, has_table) if caption_size else 0
            )
            view = FRect(area.x, area.y + top, area.width, area.height - top - foot - problem)
            self.guess_cells = {}
            if caption_size and self.shows_table:
                view.height -= self._draw_table(sketch, view)
            view.height = max(view.height, 1)
            camera.viewport, camera.lanes, camera.lift = view, 0.0, 0.0
            if caption_size and self.lab.moment.dimensions == 1:
                self._leave_lanes(camera)
            with painter.clipped(camera.viewport):
                for overlay in self._overlays(camera.is_3d):
                    overlay(sketch)
                if caption_size:
                    sketch.place_labels()
            if camera.is_3d:
                painter.forget_depth()
            if caption_size:
                captions.draw_foot(sketch, FRect(area.x, area.bottom - foot, area.width, foot), controls or 0)
        self.marks, self.has_strays, self.room = sketch.marks, bool(sketch.strays), sketch.room
        self.outcomes, self.phantoms = sketch.outcomes, sketch.phantoms

    def _draw_table(self, sketch: Sketch, area: FRect) -> float:
        """At the bottom of an area. Returns its height."""
        table = self.compare(self.lab)
        if table is None and not sketch.interactive:  # it would hold only a hint
            return 0.0
        board = Board(sketch.painter, self.lab, table, area.width - 36, max(BODY, sketch.painter.chart_size))
        if (share := board.height / (_MOST_TABLE * area.height)) > 1:
            board.size /= share
        board.draw(area.x + 18, area.bottom - board.height, takes_guesses=sketch.interactive and self.lab.guessing)
        self.guess_cells = board.guess_cells
        return board.height

    def _draw_faced_plane(self, sketch: Sketch) -> None:
        if self._camera.side == "hit" and sketch.interactive and not sketch.examined and (hit := self.faced_hit()):
            geometry.draw_plane(sketch, hit)

    def _leave_lanes(self, camera: Camera) -> None:
        """Above and below a 1D track. A class's guesses are below it, so the track then moves up."""
        lab, view, height = self.lab, self.lab.view, camera.viewport.height
        above, below = _NAMES, RULER + (IMPULSE_LANE if view.impulses else 0)
        if view.predict and (lab.experiments.guesses or not lab.experiments.answer_shown):
            below += captions.VERDICTS
        if view.labels or lab.player.examined:
            above = min(_MOST_LANE, 0.28 * height + _NAMES)
            below = max(below, above)
        if lab.guessing or (view.predict and not lab.experiments.answer_shown):
            below = max(below, GUESS_LANES)
        below = min(below, 0.6 * height)
        camera.lanes, camera.lift = (above + below) / 2 - MARGIN, (below - above) / 2

    @property
    def reads_engine(self) -> bool:
        declared = (each for each in self._overlays(self._camera.is_3d) if isinstance(each, Conditional))
        return any(each.reads_engine and each.is_shown(self.lab) for each in declared)

    def _overlays(self, is_3d: bool) -> list[Overlay]:
        """From the bottom up. In 3D, depth orders all that comes between the room and the flat ones."""
        beneath: list[Overlay] = [
            Conditional(broadphase.draw_cells, Ability.ENGINE, "broadphase", reads_engine=True),
            apparatus.draw_fixed_parts,
            trails.draw_trails,
            Conditional(partial(self._preview, may_compute=not self.is_hurried), Ability.ENGINE),
            past.draw_angle,
            self._coat,
            scenery.draw_spheres,
            *([self.gesture_overlay] if self.gesture_overlay else []),
            apparatus.draw_parts_on_top,
            marks.draw_marks,
            *([] if self.is_hurried else [past.draw_ghosts]),
            self.guesses,
            past.draw_ideal_hit,
            Conditional(broadphase.draw_neighbourhood, Ability.ENGINE, "broadphase", reads_engine=True),
            scenery.draw_selection,
            apparatus.draw_selected_part,
            past.draw_impulses,
            arrows.draw_arrows,
            geometry.draw_hit,
            self._draw_faced_plane,
        ]
        in_depth: list[Overlay] = [room.draw_near_edges, handles.draw_footprints]
        offers: list[Overlay] = [handles.draw_axis_handles, self.hints]
        return [
            *([self._room, Sketch.begin_solids, *in_depth] if is_3d else [scenery.draw_ground]),
            *beneath,
            *([Sketch.draw_solids] if is_3d else []),
            arrows.draw_centre_of_mass,
            scenery.draw_numbers,
            Conditional(compartments.draw_tags, Ability.ENGINE),
            scenery.draw_strays,
            self.instruments,
            Conditional(arrows.draw_arrow_tips, Ability.ENGINE),
            *(offers if is_3d and not self.gesture_overlay else []),
            arrows.draw_values,
            Conditional(measures.draw_heights, switch="heights", reads_engine=True),
            Conditional(self.skids, Ability.ENGINE, "skids", reads_engine=True),
            Conditional(draw_speeds_after, Ability.ENGINE),
        ]
