"""One frame of the stage: what every overlay needs, and drawing in metres."""

import math
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from app.drawing import looks, theme
from app.drawing.dots import dots_along
from app.drawing.painter import Painter, Point, Points
from app.drawing.solids import Solids
from app.stage.camera import UP, Camera, corners_of, padded
from app.stage.labels import Labeller
from app.stage.lodging import as_drawn
from app.stage.phantoms import Phantom
from app.state.lab import Lab
from app.state.scales import Scales
from app.text import numbers
from physics import Collision
from physics.observables import Moment
from physics.support import Array

_ARROW_SHARE = 0.12  # of the scene's width, for its fastest sphere
_MOST_PICTURES = 48  # bodies
_SHADOW = 0.22  # the opacity of a line's
_last_colors: list[Array] = []
_EDGES = np.array([(a, a | bit) for bit in (1, 2, 4) for a in range(8) if not a & bit])
_CIRCLE = np.column_stack([each(np.linspace(0, math.tau, 49)) for each in (np.cos, np.sin)])


def color_of(lab: Lab, sphere: int | None) -> int:
    """A sphere's own colour, also after it has been removed. A wall is grey."""
    if sphere is None:
        return 0x7F8794
    row = (moment := lab.moment).row(sphere)
    return _color(sphere, lab.source.color(sphere) if row is None else int(moment.spheres.colors[row]))


@lru_cache(256)
def _color(sphere: int, chosen: int) -> int:
    return int(theme.sphere_colors(np.array(sphere), np.array(chosen)))


def top_speed(scales: Scales, moment: Moment) -> float:
    """Where colouring by speed ends: about twice the scene's first rms speed."""
    return float(f"{2 * math.sqrt(2 * scales.energy / (moment.mass or 1)):.2g}")


def _own_colors(chosen: Array, ids: Array) -> Array:
    """A world replaces its column of colours whenever its spheres change, so a crowd's need working out only then."""
    if not _last_colors or _last_colors[0] is not chosen:
        _last_colors[:] = chosen, theme.sphere_colors(ids, chosen)
    return _last_colors[1]


def short_name(lab: Lab, sphere: int) -> str:
    """For a small disc: a name's first letter, or the number."""
    return lab.name(sphere)[:1].upper() if lab.has_a_word(sphere) else lab.name(sphere)


def arrow_length(lab: Lab, camera: Camera) -> float:
    """Metres of arrow for a scene's usual speed or momentum. It keeps its size on the screen."""
    return _ARROW_SHARE * lab.scales.length / camera.zoom


def circle_around(centre: Point, normal: Point, radius: float) -> Array:
    """A closed loop of points in the plane across a unit normal."""
    return np.asarray(centre + radius * _unit_circle(tuple(normal)))


@lru_cache(64)
def _unit_circle(normal: tuple[float, ...]) -> Array:
    one = np.cross(normal, np.eye(3)[np.abs(normal).argmin()])
    one /= math.hypot(*one)
    return np.asarray(_CIRCLE @ np.array([one, np.cross(normal, one)]))


def track_heights(radii: Array, shown_looks: Array, least: float = 0.0) -> tuple[float, float]:
    """In 1D, the heights (m) of the rail and of the tallest body. The line of centres runs through every body."""
    standing = (shown_looks != "ball") & (shown_looks != "bullet")
    tall = [looks.height_of(look) * radius for look, radius in zip(shown_looks[standing], radii[standing], strict=True)]
    free = max(float(radii[~standing].max(initial=0)), least)
    rail = -max(free, 0.5 * min(tall, default=0))
    return rail, max(free, rail + max(tall, default=0))


def grid_step(camera: Camera) -> float:
    return numbers.round_step((48 if camera.is_3d else 36) / camera.scale)


def _on_surface(centres: Array, radii: Array, ways: Array) -> Array:
    sizes = np.sqrt((ways**2).sum(axis=1))
    return np.asarray(centres + ways * np.divide(radii, sizes, out=np.zeros(len(sizes)), where=sizes > 0)[:, None])


class Sketch(Labeller):
    def __init__(self, painter: Painter, camera: Camera, lab: Lab, interactive: bool) -> None:
        super().__init__(painter, camera)
        self.interactive = interactive  # as opposed to a picture that is exported
        self.pointed: int | None = None  # the sphere under the pointer
        self.lab, self.view, self.moment, self.frame = lab, lab.view, lab.moment, lab.frame
        if self.moment.dimensions > 1 and lab.editable and lab.world.has_rough_floor:  # a track has it underneath
            self.theme = self.theme.on_ground
        self.spheres = as_drawn(self.moment)
        self.legend: dict[str, tuple[str, int]] = {}  # label: (style, colour)
        self.marks: list[tuple[int, Array]] = []  # serials of hits, and where they are drawn
        self.phantoms: list[Phantom] = []  # those that can be dragged
        self.hint = ""  # on the gesture in progress, or on one that could follow
        self.strays: dict[int, Array] = {}  # rows of spheres out of sight, and where they are pointed to
        self.solids: Solids | None = None  # in 3D, while what has a depth is being collected
        self._on_top: list[Callable[[], object]] = []

    @cached_property
    def centres(self) -> Array:
        """Of the spheres, on the screen."""
        return self.camera.project(self.spheres.positions)

    @cached_property
    def radii(self) -> Array:
        return self.spheres.radii * self.camera.scale * self.centres[:, 2]

    def seen(self, rows: Array | list[int]) -> tuple[Array, Array]:
        """The `centres` and the `radii` of a few spheres, without working out a whole crowd's."""
        centres = self.camera.project(self.spheres.positions[rows])
        return centres, self.spheres.radii[rows] * self.camera.scale * centres[:, 2]

    @property
    def top_speed(self) -> float:
        return top_speed(self.lab.scales, self.moment)

    @cached_property
    def colors(self) -> Array:
        if not self.view.speed_colors:
            return _own_colors(self.spheres.colors, self.moment.ids)
        speeds = self.moment.speeds_in(self.frame)
        return theme.speed_ramp()[np.minimum(speeds * (255 / self.top_speed), 255).astype(int)]

    @cached_property
    def selected_rows(self) -> list[int]:
        return np.searchsorted(self.moment.ids, self.lab.selection.spheres).tolist()

    @cached_property
    def examined(self) -> Collision | None:
        """The picked hit, while the stage is at its instant."""
        return None if self.lab.guessing else self.lab.player.examined

    @cached_property
    def examined_rows(self) -> list[int]:
        bodies = [body.sphere for body in self.examined.bodies] if self.examined else []
        return [row for body in bodies if (row := self.moment.row(body)) is not None]

    def look_of(self, row: int) -> str:
        """In 3D all are balls, as are those of a crowd, and those too near or too far for a picture."""
        if self.spheres.looks is None or self.camera.is_3d or len(self.spheres) > _MOST_PICTURES:
            return "ball"
        return (
            str(self.spheres.looks[row]) if 2 <= self.radii[row] * self.painter.scale <= looks.MOST_PIXELS else "ball"
        )

    @cached_property
    def pictured(self) -> list[int]:
        """The rows of the spheres that are not drawn as balls."""
        rows = (
            range(len(self.spheres)) if self.spheres.looks is not None and len(self.spheres) <= _MOST_PICTURES else ()
        )
        return [row for row in rows if self.look_of(row) != "ball"]

    def stands(self, row: int) -> bool:
        """Whether it is a picture on the rail of a 1D track, rather than something centred on the line."""
        return self.moment.dimensions == 1 and self.look_of(row) not in ("ball", "bullet")

    @cached_property
    def track(self) -> tuple[float, float]:
        shown = np.full(len(self.spheres), "ball", object)
        shown[self.pictured] = [self.look_of(row) for row in self.pictured]
        return track_heights(self.spheres.radii, shown, 8 / self.camera.scale)

    def rows_for(self, most: int) -> Array:
        """All spheres if there are no more than so many, or else the selected ones."""
        return np.arange(len(self.spheres)) if len(self.spheres) <= most else np.array(self.selected_rows, int)

    def ink_of(self, sphere: int | None) -> int:
        return self.theme.legible(color_of(self.lab, sphere))

    def begin_solids(self) -> None:
        self.solids = Solids(self.painter, self.camera.scale * self.camera.distance)

    def draw_solids(self) -> None:
        solids, self.solids = self.solids, None
        if solids:
            solids.draw()
        while self._on_top:
            self._on_top.pop(0)()

    @property
    def pen(self) -> Painter | Solids:
        """For lines, arrows and discs that have a place in the scene, as opposed to one on the screen."""
        return self.solids or self.painter

    def on_top(self, draw: Callable[[], object]) -> None:
        """Draw something flat, which no solid may hide."""
        if self.solids:
            self._on_top.append(draw)
        else:
            draw()

    def lines(self, starts: Points, ends: Points, color: Any, width: float = 1.0, **style: Any) -> None:
        self.pen.strokes(self.camera.project(starts), self.camera.project(ends), color, width, **style)

    def path(
        self, points: Array, color: int, width: float, dash: float = 0.0, shadowed: bool = True, alpha: float = 1.0
    ) -> None:
        if self.camera.is_3d and shadowed:
            self.path(self.on_the_floor(points), self.theme.wall, 0.8 * width, dash, shadowed=False, alpha=_SHADOW)
        seen = self.camera.project(points)
        if dash:
            self.pen.discs(dots_along(seen, dash, self.painter.clip.inflate(dash, dash)), width, color, alpha=alpha)
        else:
            self.pen.strokes(seen[:-1], seen[1:], color, width, alpha=alpha)

    def circle(self, centre: Point, normal: Point, radius: float, color: int, width: float, alpha: float = 1.0) -> None:
        """In 3D, in the plane across a unit normal."""
        self.path(circle_around(centre, normal, radius), color, width, shadowed=False, alpha=alpha)

    def glass(self, positions: Points, radii: Any, colors: Any, alpha: float = 1.0) -> None:
        """In 3D, spheres that can be seen through."""
        if self.solids:
            seen = self.camera.project(positions)
            self.solids.balls(seen, radii * self.camera.scale * seen[:, 2], colors, alpha=alpha, glassy=True)

    def on_the_floor(self, points: Points) -> Array:
        """In 3D, the points straight below these. They are NaN where there is no floor."""
        low, high = self.room
        feet = padded(points).copy()
        feet[((feet < low) | (feet > high + [0, np.inf, 0])).any(axis=1)] = np.nan
        feet[:, 1] = low[1]
        return feet

    @property
    def room(self) -> Array:
        """The corners of the box, or in open space of what is in view. In 1D it is given a height."""
        camera, corners = self.camera, self.moment.corners
        if corners is not None:
            room = padded(corners).copy()
        elif camera.is_3d:
            room = camera.origin + camera.floor
        else:
            room = camera.visible()
        if self.moment.dimensions == 1:
            room[:, 1] = self.track[0], max(self.track[1] + 34 / camera.scale, 44 / camera.scale)
        return room

    def cuboids(self, lows: Array, highs: Array, color: int, width: float = 1.0, **style: Any) -> None:
        corners = corners_of(padded(lows), padded(highs))
        edges = _EDGES if self.camera.is_3d else _EDGES[(_EDGES < 4).all(axis=1)]
        starts, ends = (corners[:, edges[:, end]].reshape(-1, 3) for end in (0, 1))
        self.lines(starts, ends, color, width, **style)

    def rings(
        self, positions: Points, radii: Any, color: Any, rim: float = 2.0, extra: float = 0.0, **style: Any
    ) -> None:
        seen = self.camera.project(positions)
        sizes = radii * self.camera.scale * seen[:, 2] + extra
        seen[:, 2] *= 1 + 0.2 * radii / self.camera.distance  # clear of the sphere's own rim
        self.pen.discs(seen, sizes, color, rim=rim, **style)

    def from_surface(self, centres: Array, radii: Array, lengths: Array) -> tuple[Array, Array]:
        """Screen ends of arrows that start where they leave their spheres."""
        starts = _on_surface(centres, radii, lengths)
        return self.camera.project(starts), self.camera.project(starts + lengths)

    def shade_arrows(self, centres: Array, radii: Array, lengths: Array, width: float) -> None:
        """In 3D, their shadows on the floor."""
        if self.camera.is_3d:
            feet = self.on_the_floor(_on_surface(centres, radii, lengths))
            starts, tips = self.camera.project(feet), self.camera.project(feet + lengths * (1 - UP))
            self.painter.arrows(starts, tips, self.theme.wall, width, alpha=0.7 * _SHADOW)
