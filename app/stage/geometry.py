"""The picked hit at its moment of contact. The card's lit step picks out its own part."""

import math

import numpy as np

from app.stage.camera import padded
from app.stage.past import contact_point
from app.stage.sketch import Sketch, circle_around, color_of
from app.stage.track import RULER
from app.text import words
from physics import Collision
from physics.support import Array, _

_LONGEST = 170.0  # layout units, for the hit's fastest velocity
_CLEAR = 14.0
_CROWD = 8
_FADED, _OTHER_SIDE = 0.16, 0.45
# The parts that each step is about: the seven of the push, and then friction's
_LIT = (
    {"before"},
    {"normal"},
    {"before", "normal", "along_before", "across_before"},
    {"along_before", "along_after"},
    {"along_before", "along_after"},
    {"normal", "along_after"},
    {"after", "along_after", "across_after"},
    {"across_before"},
    {"across_before", "across_after"},
    {"after", "across_after"},
    {"before", "after"},
)


def draw_hit(sketch: Sketch) -> None:
    if sketch.examined:
        if len(sketch.spheres) > _CROWD:  # veil the bystanders
            (left, top), (right, bottom) = sketch.camera.viewport.topleft, sketch.camera.viewport.bottomright
            middle = (top + bottom) / 2
            sketch.draw_solids()
            sketch.painter.strokes((left, middle), (right, middle), sketch.theme.floor, bottom - top, alpha=0.72)
            if sketch.camera.is_3d:  # afresh, so that no bystander hides the hit
                sketch.painter.forget_depth()
                sketch.begin_solids()
        step = None if sketch.examined.kind == "kick" else sketch.lab.player.lit_step
        _Drawing(sketch, sketch.examined, None if step is None else _LIT[step]).draw()


def draw_plane(sketch: Sketch, hit: Collision) -> None:
    """A hit's plane, which the view is square on to, as a sheet around the contact."""
    assert sketch.solids
    camera, accent = sketch.camera, sketch.theme.accent
    radius = 0.38 * min(camera.viewport.size) / camera.scale
    rim = camera.project(circle_around(contact_point(hit), camera.axes[2], radius))
    sketch.solids.polygons(rim[None, 1:], accent, 0.05)
    sketch.solids.strokes(rim[:-1], rim[1:], accent, 1.4, alpha=0.5)
    sketch.label(_("the hit’s plane"), rim[rim[:, 1].argmin()], 2, accent)


class _Drawing:
    def __init__(self, sketch: Sketch, hit: Collision, lit: set[str] | None) -> None:
        self.sketch, self.hit, self.lit = sketch, hit, lit
        self.indices = [words.lowered(each) for each in words.subscripts(hit, sketch.lab.name)]
        self.normal, self.point = padded(hit.normal)[0], padded(contact_point(hit))[0]
        self.size = min(_LONGEST, 0.3 * min(sketch.camera.viewport.size)) / sketch.camera.scale
        fastest = max(math.hypot(*v) for v in (hit.v2, *(v for each in hit.bodies for v in (each.before, each.after))))
        self.per_speed = self.size / (fastest or 1)
        sideways = np.linalg.norm(np.cross(padded([hit.v1, hit.v2]), self.normal), axis=1)
        self.head_on = sideways.max() * self.per_speed * sketch.camera.scale < 2
        self.head_on &= len(hit.bodies) <= 2 or sketch.moment.dimensions == 1

    def _alpha(self, part: str) -> float:
        if self.lit is None:  # the side that the numbers are from stands out
            return _OTHER_SIDE if ("before" if self.sketch.lab.player.after else "after") in part else 1.0
        return 1.0 if part in self.lit else _FADED

    def _arrow(
        self, part: str, start: Array, length: Array, color: int, width: float, name: str, dash: float = 0
    ) -> None:
        """Seen through the spheres, as in a diagram."""
        sketch = self.sketch
        ends = sketch.camera.project([start, start + length])
        tail, tip = ends[:, :2]
        if not 2 < math.dist(tail, tip) < 1e6:
            return
        alpha = self._alpha(part)
        sketch.pen.arrows(ends[0], ends[1], color, width, alpha=alpha, dash=dash, halo=sketch.theme.floor)
        for share in np.linspace(0, 1, 6) if width > 2 else [1.0]:
            sketch.keep_clear(tail + share * (tip - tail), 5)
        if name and alpha > _FADED and (self.lit is not None or width > 2):
            outward = tail - tip if "before" in part else tip - tail
            end = (tail + tip) / 2 if width <= 2 else tail if "before" in part else tip
            turn = math.pi / 2 if width <= 2 else 0
            sketch.label(name, end, 3, color, math.atan2(outward[1], outward[0]) + turn)

    def draw(self) -> None:
        sketch, hit = self.sketch, self.hit
        bodies = [
            (each.sphere, words.lowered(words.subscript(each.sphere, sketch.lab.name)), each.place, each.radius)
            + (each.before, each.after)
            for each in hit.bodies
        ]
        for sphere, _index, place, radius, *_velocities in bodies:  # pale, so that arrows show
            if sketch.moment.dimensions == 1 or sketch.moment.row(sphere) in sketch.pictured:
                continue
            if sketch.camera.is_3d:
                sketch.glass(place, radius, sketch.theme.visible(color_of(sketch.lab, sphere)))
                continue
            centre = sketch.camera.project(place)[0]
            size = radius * sketch.camera.scale * centre[2]
            sketch.painter.discs(centre[:2], size, sketch.theme.floor, alpha=0.8)
            sketch.painter.discs(centre[:2], size + 0.5, color_of(sketch.lab, sphere), rim=2.5)
        if sketch.moment.dimensions > 1 and hit.kind != "kick":  # kicks need no line of centres
            self._draw_normal()
        if hit.has_glue and len(bodies) <= 2:
            self._draw_bodies()
            return
        for lane, (sphere, index, place, radius, before, after) in enumerate(bodies):
            color, centre = sketch.ink_of(sphere), padded(place)[0]
            for when, velocity, prime, side in (("before", before, "", 1), ("after", after, "′", -1)):
                whole = padded(velocity)[0] * self.per_speed
                along = (whole @ self.normal) * self.normal
                across = whole - along
                # Arrows keep clear of the number at the centre.
                clear = whole * min(radius, _CLEAR / sketch.camera.scale) / (math.hypot(*whole) or 1)
                start = centre - whole - clear if when == "before" else centre + clear
                start = start + self._lane(side, lane % 2)
                if np.linalg.norm(across) * sketch.camera.scale < 2 or hit.kind == "kick":
                    part = when if self.lit is None or when in self.lit else f"along_{when}"
                    self._arrow(part, start, whole, color, 3.5, f"v{prime}{index}", dash=11 if side > 0 else 0)
                    continue
                along_from, across_from = (start + across, start) if side > 0 else (start, start + along)
                self._arrow(f"along_{when}", along_from, along, color, 1.8, f"v{prime}{index}ₙ")
                self._arrow(f"across_{when}", across_from, across, color, 1.8, f"v{prime if hit.rubs else ''}{index}ₜ")
                self._arrow(when, start, whole, color, 3.5, f"v{prime}{index}", dash=11 if side > 0 else 0)
        self._draw_recorded()
        sketch.legend[_("before")] = ("dashed", sketch.theme.ink)
        sketch.legend[_("after")] = ("arrow", sketch.theme.ink)
        if sketch.moment.dimensions > 1 and hit.kind != "kick":
            sketch.legend[_("components")] = ("thin", sketch.theme.ink)

    def _draw_bodies(self) -> None:
        """With glue, the velocities are those of centres of mass, so their arrows start there."""
        sketch, hit, moment = self.sketch, self.hit, self.sketch.lab.player.before_picked()
        spheres = [each for each in (hit.first, hit.second) if each is not None]
        centres = padded(moment.of_bodies(moment.spheres.positions)[np.searchsorted(moment.ids, spheres)])
        for lane, (sphere, velocity) in enumerate(zip(spheres, padded([hit.v1, hit.v2]), strict=False)):
            way = velocity * self.per_speed
            self._moved("before", centres[lane], way, sketch.ink_of(sphere), f"v{self.indices[lane]}", lane)
        names = [f"v′{index}" for index in self.indices]
        outcomes = zip(centres, (hit.v1_after, hit.v2_after), map(sketch.ink_of, spheres), names, strict=False)
        joint = (hit.m1 * centres[0] + hit.m2 * centres[-1]) / (hit.m1 + hit.m2) if hit.kind == "stuck" else None
        for lane, (centre, after, color, name) in enumerate(
            outcomes if joint is None else [(joint, hit.v1_after, sketch.theme.ink, "v′")]
        ):
            self._moved("after", centre, padded(after)[0] * self.per_speed, color, name, lane)
        sketch.legend[_("before")] = ("dashed", sketch.theme.ink)
        sketch.legend[_("after")] = ("arrow", sketch.theme.ink)

    def _moved(self, when: str, centre: Array, way: Array, color: int, name: str, lane: int) -> None:
        side = 1 if when == "before" else -1
        clear = way * _CLEAR / self.sketch.camera.scale / (math.hypot(*way) or 1)
        start = (centre - way - clear if side > 0 else centre + clear) + self._lane(side, lane)
        part = when if self.lit is None or when in self.lit else f"along_{when}"
        self._arrow(part, start, way, color, 3.5, name, dash=11 if side > 0 else 0)

    def _lane(self, side: int, lane: int) -> Array:
        """On one line the arrows would hide each other, so they are moved aside."""
        if not self.head_on:
            return np.zeros(3)
        camera = self.sketch.camera
        if self.sketch.moment.dimensions == 1:  # above the names, and below the ruler
            edge, clear = (self.sketch.track[1], 48) if side > 0 else (self.sketch.track[0], RULER + 16)
            bound = camera.visible()[int(side > 0), 1] - side * (12 + 26 * (1 - lane)) / camera.scale
            return np.array([0, (min if side > 0 else max)(edge + side * (clear + 26 * lane) / camera.scale, bound), 0])
        aside = np.cross(camera.axes[2], self.normal)
        aside *= np.sign(aside @ camera.axes[1] or 1)
        return np.asarray(
            side * aside * (min(max(self.hit.r1, self.hit.r2), self.size) + (16 + 26 * lane) / camera.scale)
        )

    def _draw_recorded(self) -> None:
        """What a faulty engine made of the hit instead."""
        sketch, picked = self.sketch, self.sketch.lab.player.picked
        finding = None if picked is None else sketch.lab.source.finding(picked)
        if finding and finding.faults:
            for place, velocity in zip((self.hit.x1, self.hit.x2), finding.recorded_after, strict=False):
                self._arrow(
                    "after", padded(place)[0], padded(velocity)[0] * self.per_speed, sketch.theme.danger, 3.5, ""
                )
            sketch.legend[_("recorded")] = ("arrow", sketch.theme.danger)

    def _draw_normal(self) -> None:
        sketch, alpha, reach = (
            self.sketch,
            self._alpha("normal"),
            max(0.8 * self.size, 1.5 * min(self.hit.r1, self.size)),
        )
        if sketch.camera.is_3d:
            self._draw_disc(reach, alpha)
            return
        tangent = np.cross([0.0, 0.0, reach], self.normal)
        starts = sketch.camera.project([self.point - tangent, self.point - reach * self.normal])[:, :2]
        ends = sketch.camera.project([self.point + tangent, self.point + reach * self.normal])[:, :2]
        sketch.painter.strokes(starts, ends, sketch.theme.muted, 1.3, alpha=alpha, dash=8)
        if alpha == 1:
            sketch.label(_("tangent"), ends[0], 2, sketch.theme.muted)
        # The unit normal sits aside on the tangent, where no velocity covers it.
        way = self.normal * 46 / sketch.camera.scale
        foot = self.point - 0.85 * tangent
        if self.hit.second is None:  # a wall is at the stage's edge
            foot = foot - way
        self._arrow("normal", foot, way, sketch.theme.ink, 2.6, "n\u0302")

    def _draw_disc(self, reach: float, alpha: float) -> None:
        """In 3D: the tangent plane, and the normal through its middle."""
        sketch, muted = self.sketch, self.sketch.theme.muted
        assert sketch.solids
        rim = sketch.camera.project(circle_around(self.point, self.normal, 0.7 * reach))
        sketch.solids.polygons(rim[None, 1:], muted, 0.2 * alpha)
        sketch.solids.strokes(rim[:-1], rim[1:], muted, 1.6, alpha=alpha)
        if alpha == 1 and np.isfinite(rim).all():
            sketch.label(_("tangent plane"), rim[rim[:, 1].argmax()], 2, muted, math.pi / 2)
        ends = self.point + np.outer([-1, 0.35 if self.hit.second is None else 1], reach * self.normal)
        sketch.lines(ends[0], ends[1], muted, 1.5, alpha=alpha, dash=8)
        # The unit normal stands on the disc, on the side from which the first body came, where it leaves no arrow.
        drift = np.subtract(self.hit.v1, self.hit.v2)
        aside = (drift @ self.normal) * self.normal - drift
        if math.hypot(*aside) <= 1e-9 * math.hypot(*drift):
            aside = circle_around(np.zeros(3), self.normal, 1)[0]
        way = self.normal * 46 / sketch.camera.scale
        foot = self.point + 0.6 * reach * aside / math.hypot(*aside)
        if self.hit.second is None:  # a wall is at the room's edge
            foot = foot - way
        self._arrow("normal", foot, way, sketch.theme.solid_ink, 2.6, "n\u0302")
