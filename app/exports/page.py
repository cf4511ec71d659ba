"""A scene or a lesson as one HTML file for students. It holds recorded runs, and no engine."""

import base64
import itertools
import math
from collections.abc import Generator
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from app.drawing import looks, spots
from app.drawing.theme import Theme, sphere_colors
from app.exports import worked_hit
from app.exports.page_graph import graph_picture
from app.exports.tables import Job
from app.exports.templates import filled
from app.stage.camera import padded
from app.stage.lodging import hosts, lodged_share
from app.stage.part_views import view_of
from app.state.commands.revealing import outcome_of, self_firing
from app.state.documents.lessons import Lesson, LessonStep
from app.state.scales import Scales
from app.state.view import View
from app.text import numbers, words
from physics import Collision, InputError, Scene
from physics.support import MEGABYTE, Array, FileKind, _, decimal_mark, naming, replacing
from physics.timeline import MOST_BODIES, first_hit, just_after, record_keyframes

MOST_SPHERES, MOST_MEGABYTES = 1500, 20
_MOST_WITH_SLIDERS = 6  # spheres
_SLIDER_BYTES = 750_000  # for the runs of all steps
_WORKING_BYTES = 2200  # that one run's table and steps usually add
# The values of e and the factors on the mass, from the finest choice to the coarsest
_GRIDS = (
    (np.arange(11) / 10, (0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4)),
    (np.arange(5) / 4, (0.25, 0.5, 1, 2, 4)),
    ((0.0, 0.5, 1.0), (0.5, 1, 2)),
)


class _Elements:
    """Runs share most of their formulas, so each element is stored once, and named by its place."""

    def __init__(self) -> None:
        self.places: dict[tuple[Any, ...], int] = {}

    def add(self, node: worked_hit.Node) -> int:
        tag, style, content = node
        head = self.places.setdefault((tag, style), len(self.places))
        entry = (head, content) if isinstance(content, str) else (head, *map(self.add, content))
        return self.places.setdefault(entry, len(self.places))


def _packed(keys: Array) -> str:
    return base64.b64encode(keys.astype("<f4").tobytes()).decode()


def _bytes_of(run: dict[str, Any]) -> int:
    return len(run["keys"]) + sum(map(len, run["spins"].values()))


def _seen_from(hit: Collision, drift: Any) -> Collision:
    along = float(np.dot(drift, hit.normal))
    vectors: dict[str, Any] = {
        key: tuple(np.subtract(getattr(hit, key), drift).tolist()) for key in ("v1", "v2", "v1_after", "v2_after")
    }
    vectors["together"] = tuple(_seen_from(each, drift) for each in hit.together)
    return replace(
        hit, **vectors | {key: getattr(hit, key) - along for key in ("v1n", "v2n", "v1n_after", "v2n_after")}
    )


class _Step:
    def __init__(self, step: LessonStep, until: float, elements: _Elements) -> None:
        if len(step.scene.spheres) > MOST_SPHERES:
            message = _("a page holds at most {limit} spheres, and this scene has {count}")
            raise InputError(message.format(limit=MOST_SPHERES, count=len(step.scene.spheres)))
        self.step, self.scene, self.elements = step, self_firing(step.scene), elements
        self.view, world = View().overlaid(step.scene.view), self.scene.world()
        self.moment = world.moment()
        self.scales = Scales.of(self.moment, self.view.speed)
        self.hit, pause = outcome_of(world, self.view)
        self.until = until or step.until or float(f"{pause:.3g}")
        self.names = [self.moment.names.get(sphere, str(sphere)) for sphere in self.moment.ids.tolist()]

    def _varied(self, e: float | None, mass: float | None) -> Scene:
        scene = self.scene
        if e is not None:
            scene = (
                replace(scene, restitution=e, stick=False)
                if len(scene.spheres) > 1
                else replace(scene, wall_restitution=e)
            )
        if mass is not None:
            masses = np.where(self.moment.ids == self._weighed, mass, scene.spheres.masses)
            scene = replace(scene, spheres=replace(scene.spheres, masses=masses))
        return scene

    @property
    def _weighed(self) -> int:
        return (self.hit.second or self.hit.first) if self.hit else 1

    def _run(self, scene: Scene) -> Generator[float, None, dict[str, Any]]:
        world, length = scene.world(), self.scales.length
        frames = yield from record_keyframes(world, self.until, length)
        units = np.repeat([self.until, length, length / self.until], [1, scene.dimensions, scene.dimensions])
        run: dict[str, Any] = {
            "counts": frames.counts.tolist(),
            "keys": _packed(frames.keys / units),
            "spins": {track: _packed(keys) for track, keys in frames.spins.items()},
        }
        hit = first_hit(world, self.until)
        if hit is None:
            return run
        if hit.kind == "stuck":
            later = world.copy()
            later.advance_to(just_after(hit.time))
            radii = scene.spheres.radii.tolist()
            run["lodged"] = [
                [row, host, lodged_share(radii[row], radii[host]), hit.time]
                for row, host in hosts(later.moment()).items()
            ]
        if self.view.frame != "lab" and hit.second:
            world.advance_to(hit.time)
            hit = _seen_from(hit, world.moment().frame(self.view.frame).velocity)
        scale = math.hypot(*hit.v1, *hit.v2, *hit.v1_after)
        names = [self.names[body.sphere - 1] for body in hit.bodies]
        run["hit"] = {
            "time": hit.time,
            "bodies": [
                {
                    "index": sphere - 1,
                    "given": "m = {},  v = {}".format(
                        words.with_unit(numbers.short(mass), "mass"),
                        words.with_unit(numbers.vector(before, scale=scale), "speed"),
                    ),
                    "after": [float(f"{part:.9g}") if abs(part) > numbers.ROUNDING * scale else 0.0 for part in after],
                    "result": words.with_unit(numbers.vector(after, scale=scale), "speed"),
                }
                for sphere, mass, before, after, *_place in hit.bodies
            ],
            "table": self.elements.add(worked_hit.table(hit, names)),
            "steps": self.elements.add(worked_hit.steps(hit, lambda sphere: self.names[sphere - 1])),
        }
        return run

    def _choices(self, run_bytes: int, room: float) -> tuple[list[float | None], list[float | None]]:
        """Of e and of the mass. None is the scene's own."""
        spheres, hit = self.scene.spheres, self.hit
        grid = next((each for each in _GRIDS if (len(each[0]) + 1) * len(each[1]) * run_bytes <= room), None)
        if not (hit and grid and len(spheres) <= _MOST_WITH_SLIDERS):
            return [None], [None]
        own = -1.0 if self.scene.stick and len(spheres) > 1 else self._own_e
        fixed = hit.is_burst or spheres.restitutions is not None or (not hit.second and len(spheres) > 1)
        es = [None if e == own else float(e) for e in sorted({own, *([] if fixed else grid[0])})]
        mass = float(spheres.masses[self._weighed - 1])
        return es, [None if factor == 1 else float(f"{mass * factor:.6g}") for factor in grid[1]]

    @property
    def _own_e(self) -> float:
        return self.scene.restitution if len(self.scene.spheres) > 1 else self.scene.wall_restitution

    def data(self, room: float) -> Generator[float, None, dict[str, Any]]:
        own = yield from self._run(self.scene)
        es, masses = self._choices(_bytes_of(own) + _WORKING_BYTES, room)
        runs = []
        for done, (e, mass) in enumerate(itertools.product(es, masses)):
            work = self._run(self._varied(e, mass))
            runs.append(
                own if e is None and mass is None else (yield from _as_a_share(work, done, len(es) * len(masses)))
            )
        own_e = _("sticks") if self.scene.stick and len(self.names) > 1 else numbers.short(self._own_e)
        own_mass = float(self.scene.spheres.masses[self._weighed - 1]) if self.names else 0.0
        name = self.moment.names.get(self._weighed)
        weighed = (
            _("Mass of “{name}”").format(name=name) if name else _("Mass of body {number}").format(number=self._weighed)
        )
        sliders = [
            {
                "label": _("Restitution e"),
                "values": [own_e if e is None else numbers.short(e) for e in es],
                "own": es.index(None),
            },
            {
                "label": weighed,
                "values": [words.with_unit(numbers.short(mass or own_mass), "mass") for mass in masses],
                "own": masses.index(None),
            },
        ]
        graph = yield from graph_picture(self.scene, self.until)
        texts = {"question": self.step.question, "answer": self.step.answer, "graph": graph}
        return texts | {"sliders": sliders, "runs": runs} | self._stage()

    def _picture(self, row: int, color: int) -> dict[str, Any] | None:
        """None for a ball."""
        look, dimensions = self.scene.spheres.value("looks", row), self.scene.dimensions
        if look == "ball" or dimensions == 3:
            return None
        return {
            "height": looks.height_of(look),
            "paths": looks.as_paths(look, color, dimensions == 1),
            "isFired": look == "bullet" and bool(self.moment.bursts),
        }

    def _shapes(self) -> list[dict[str, Any]]:
        """Of the apparatus at the start, with each carrier as the number of its track in the key frames."""
        moment, room = self.moment, padded(self.moment.bounds()).copy()
        if moment.dimensions == 1:  # the page cuts this down to the height of its canvas
            room[:, 1] = -self.scales.length, self.scales.length
        tracks: dict[Any, int | None] = {sphere: row for row, sphere in enumerate(moment.ids.tolist())}
        tracks |= {"piston": len(moment.ids) + 1, None: None}
        shapes = [
            (shape, view_of(part).lies_on_top)
            for part in moment.parts.values()
            for shape in view_of(part).shapes(part, moment, room)
        ]
        found = []
        for shape, on_top in sorted(shapes, key=lambda each: each[0].layer):
            data = shape.for_page()
            found.append(data | {"carriers": [tracks[each] for each in data["carriers"]], "onTop": on_top})
        return found

    def _stage(self) -> dict[str, Any]:
        scene, view, moment, few = self.scene, self.view, self.moment, len(self.names) <= MOST_BODIES
        colors = sphere_colors(moment.ids, scene.spheres.colors).tolist()
        second = self.scales.time_unit * view.speed
        frame = (
            {"lab": None, "centre": len(colors)}.get(view.frame, 0) if isinstance(view.frame, str) else view.frame - 1
        )
        return {
            "dimensions": scene.dimensions,
            "until": self.until,
            "length": self.scales.length,
            "speed": self.scales.speed,
            "seconds": min(max(self.until / second, 1.5), max(60.0, self.until)),  # that the run takes on the screen
            "bounds": moment.bounds().tolist(),
            "walls": scene.box is not None,
            "ground": f"#{Theme.named('light').ground:06x}" if scene.has_rough_floor else None,
            "spots": {"ways": spots.WAYS.tolist(), "size": spots.SIZE, "alpha": spots.ALPHA},
            "spotColors": [f"#{spots.color_on(color):06x}" for color in colors],
            "radii": scene.spheres.radii.tolist(),
            "colors": [f"#{color:06x}" for color in colors],
            "inks": [f"#{Theme.named('light').legible(color):06x}" for color in colors] if few else [],
            "names": self.names if few else [],
            "pictures": [self._picture(row, color) for row, color in enumerate(colors)] if few else [],
            "shapes": self._shapes(),
            "frame": frame,
            "frameName": ""
            if frame is None
            else _("Centre-of-mass frame")
            if view.frame == "centre"
            else _("Frame of “{name}”").format(name=self.names[frame]),
            "centre": view.centre_of_mass,
            "trails": view.trails,
            "arrows": view.velocity_arrows and few,
        }


def _as_a_share(work: Generator[float, None, Any], done: int, count: int) -> Generator[float, None, Any]:
    """One of several equal pieces of work, with its progress as a share of the whole."""
    while True:
        try:
            yield (done + next(work)) / count
        except StopIteration as end:
            return end.value


def export_page(lesson: Lesson, path: Path, until: float = 0.0) -> Job:
    """With no `until`, each step runs to where revealing its answer would pause."""
    elements, steps, count = _Elements(), [], len(lesson.steps)
    for number, step in enumerate(lesson.steps):
        with naming(_("step {number}").format(number=number + 1)) if count > 1 else nullcontext():
            steps.append(
                (yield from _as_a_share(_Step(step, until, elements).data(_SLIDER_BYTES / count), number, count))
            )
            if sum(_bytes_of(run) for each in steps for run in each["runs"]) > MOST_MEGABYTES * MEGABYTE:
                raise InputError(
                    _("the page would be larger than the limit of {limit} MB; choose a shorter time").format(
                        limit=MOST_MEGABYTES
                    )
                )
    texts = {
        "play": _("Play"), "pause": _("Pause"), "restart": _("Restart"), "toHit": _("To the hit"), "time": _("Time"),
        "previous": _("Previous step"), "next": _("Next step"), "answer": _("Show the answer"),
        "predict": _("Predict the velocities just after the hit"), "check": _("Check, and show the working"),
        "right": _("That is right."), "result": _("The result is"), "notNumber": _("Type a number here."),
        "table": _("Before and after"), "steps": _("The steps of the hit"), "changed": _("Before your changes:"),
        "stage": _("The moving bodies"), "turn": _("Drag the picture, or use the arrow keys on it, to turn it."),
        "graph": _("Graph"), "noScript": _("This page needs a browser that runs JavaScript."),
        "seconds": words.unit("time"), "metres": words.unit("length"), "speedUnit": words.unit("speed"),
        "mark": decimal_mark(),
    }  # fmt: skip
    data = {"steps": steps, "elements": list(elements.places), "words": texts}
    with replacing(path, FileKind.PAGE) as draft:
        draft.write_bytes(filled("page.html", title=lesson.title, words=texts, data=data))
