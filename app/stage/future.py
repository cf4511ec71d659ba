"""While paused: the coming paths and first contacts."""

import numpy as np

from app.stage.bodies import draw_phantom
from app.stage.phantoms import Course, Phantom
from app.stage.sketch import Sketch
from app.state.lab import Lab
from app.state.sources.live import Live
from app.state.trace import MOST_FOLLOWED
from app.text import numbers, words
from physics import Collision
from physics.scenes import outside
from physics.support import Array, _
from physics.timeline import Forecast, forecast, near_miss

_MOST_SPHERES = 3000  # beyond this, copying the world at every drag costs more than a frame
_MOST_TARGETS = 8
_HEAD_ON = 0.99  # the cosine between the approach and the line of a hit
_BUDGET = 0.04  # s of computing


class Preview:
    def __init__(self) -> None:
        self._kept: tuple[object, Forecast] | None = None
        # A short hitch, such as loading a kernel, must not cost the picture its paths until the next change.
        self._may_try_again = self.is_unsettled = False
        self.next_hit: Collision | None = None  # of those shown between spheres: a selected one's, or else the first

    def _forecast(self, lab: Lab, live: Live, may_compute: bool) -> Forecast:
        key = (live.stamp, spheres := lab.selection.prominent)
        is_new = self._kept is None or self._kept[0] != key
        if is_new and not may_compute:
            return Forecast({}, [])
        if self._kept is None or is_new or (self._may_try_again and may_compute):
            budget = _BUDGET if len(lab.world) <= MOST_FOLLOWED else _BUDGET / 8
            horizon = 0.7 * lab.scales.length / lab.scales.speed * (3 if lab.world.gravity or lab.world.ground else 1)
            self._kept = (key, forecast(live, spheres, horizon, budget) if spheres else Forecast({}, []))
            self._may_try_again = is_new and self._kept[1].is_cut_short and len(lab.world) <= MOST_FOLLOWED
        self.is_unsettled = self._may_try_again
        return self._kept[1]

    def __call__(self, sketch: Sketch, may_compute: bool) -> None:
        lab, self.next_hit, self.is_unsettled = sketch.lab, None, False
        hidden = lab.player.busy or lab.guessing or lab.asking or lab.player.at_picked or sketch.view.frame != "lab"
        if hidden or not sketch.view.preview or len(sketch.spheres) > _MOST_SPHERES:
            return
        coming = self._forecast(lab, lab.live, may_compute)
        pairs = [hit for hit in coming.first_contacts if hit.second]  # in order of time
        own = [hit for hit in pairs if {hit.first, hit.second} & set(lab.selection.spheres)]
        self.next_hit = next(iter(own + pairs), None)
        for sphere, path in coming.paths.items():
            if sketch.moment.dimensions == 1:  # on one line, paths would only hide each other
                break
            sketch.path(path, sketch.ink_of(sphere), 1.5, dash=9)
            sketch.legend[_("coming path")] = ("dots", sketch.theme.muted)
        steered: set[int] = set()  # only its first contact lies on a sphere's present course
        for hit in coming.first_contacts:
            for body, place, radius in ((hit.first, hit.x1, hit.r1), (hit.second, hit.x2, hit.r2)):
                if body is not None:
                    draw_phantom(sketch, body, place, radius)
                    if body not in steered and body in coming.paths:
                        _offer(sketch, body, np.array(place), hit.time - lab.moment.time, _course_of(hit), body)
                    steered.add(body)
        if not (sketch.interactive and may_compute):
            return
        aimed = [sketch.pointed] if sketch.pointed else lab.selection.spheres[-1:]
        if aimed and not any(hit.second and aimed[0] in (hit.first, hit.second) for hit in coming.first_contacts):
            _draw_miss(sketch, aimed[0])


def _course_of(hit: Collision) -> Course:
    approach = np.subtract(hit.v1, hit.v2)
    if hit.second is None:
        return "wall"
    return "head-on" if approach @ hit.normal > _HEAD_ON * np.linalg.norm(approach) else "glancing"


def _offer(sketch: Sketch, sphere: int, place: Array, wait: float, course: Course, shown_for: int) -> None:
    """In 3D, the pale copy of a moving sphere can be dragged."""
    row, spheres = sketch.moment.row(sphere), sketch.moment.spheres
    if sketch.camera.is_3d and sketch.lab.editable and wait > 0 and row is not None and spheres.velocities[row].any():
        phantom = Phantom(sphere, place, spheres.radii[row], spheres.velocities[row].copy(), wait, course, shown_for)
        sketch.phantoms.append(phantom)
        centre, radius = phantom.disc(sketch.camera)
        sketch.keep_clear(centre, 0.8 * radius)


def _draw_miss(sketch: Sketch, sphere: int) -> None:
    """By how much a sphere that is being aimed misses the one that it passes nearest."""
    lab = sketch.lab
    if len(sketch.spheres) > _MOST_TARGETS:
        return
    others = [other for other in lab.selection.followed if other != sphere]
    misses = [(verdict, other) for other in others if (verdict := near_miss(lab.world, sphere, other))]
    if not misses or sketch.moment.dimensions == 1:
        return
    verdict, other = min(misses, key=lambda each: each[0].miss)
    places, radii = np.array(verdict.nearest), lab.world.radii[np.searchsorted(lab.world.ids, [sphere, other])]
    if outside(places, radii, lab.world.box).any():
        return
    for body, place, radius in zip((sphere, other), places, radii, strict=True):
        draw_phantom(sketch, body, place, radius)
        _offer(sketch, body, place, verdict.passing, "miss", sphere)
    ends = places + np.outer([radii[0], -radii[1]], (places[1] - places[0]) / (radii.sum() + verdict.miss))
    sketch.lines(ends[0], ends[1], sketch.theme.danger, 2.5)
    text = _("misses by {gap}").format(gap=words.with_unit(numbers.short(verdict.miss), "length"))
    sketch.label(text, sketch.camera.project(ends.mean(axis=0))[0], 10, sketch.theme.danger, angle=0)
