"""Running a scene to read one outcome off it: how far a body rises or travels, or its speed after its first hit."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from physics.parts import String, of_kind
from physics.records import Collision
from physics.scenes.scene import Scene
from physics.support.arrays import Array
from physics.timeline.flights import heights
from physics.timeline.history import just_after

NEAR = 1e-3  # radii of gap within which a sphere starts on a surface
_GUIDES = ("barrier", "ramp", "string")
_CHANGE = 0.1  # share by which the body's velocity may change in one step
_SLOW = 0.2  # share of its greatest speed under which the steps get no shorter
_STILL = 1e-9  # share of its greatest speed under which it rests
_RIPPLE = 1e-3  # share of the height that its speed is worth, under which a top does not count
_MOST_STEPS, _MOST_DOUBLINGS = 1500, 50
_LONG_REST = 10  # doublings of the step without a contact, after which a rest counts although others still move
_MOST_EVENTS, _EVENTS_PER_SPHERE = 20_000, 100
_SHARES = np.linspace(0, 1, 257)


@dataclass(frozen=True)
class Reading:
    value: float  # NaN if the outcome never comes; infinite if it is only known to be more than was asked
    hit: Collision | None = None  # the body's first


class _Step(NamedTuple):
    """Of the body's centre of mass, or of its sphere that hangs on a string. No hit of the body lies inside a step."""

    span: float  # s
    way: Array  # m
    before: Array  # m/s
    after: Array


class _Run:
    def __init__(self, scene: Scene, row: int) -> None:
        self.scene, self.row, self.world = scene, row, scene.world()
        self.hit: Collision | None = None
        self.fastest = 0.0  # m/s, of the body so far
        self.doublings = 0  # of the step, since the body's last contact
        self._hung = [string.sphere - 1 for string in of_kind(String, scene.parts)]
        self._contacts, self._ignored = self.world.record(), self._guides()
        self._last_event = _MOST_EVENTS + _EVENTS_PER_SPHERE * len(scene.spheres)

    def _guides(self) -> tuple[str, ...]:
        """A body that starts on a surface or a string is led along. The joints on its way are no hits."""
        scene, place, radius = self.scene, self.scene.spheres.positions[self.row], self.scene.spheres.radii[self.row]
        if not scene.gravity:
            return ()
        gaps = [part.distances(place[None])[0] - radius for part in scene.parts]
        if scene.box:
            gaps.append(heights(self.world.moment(), place, radius))
        if self.row not in self._hung and min(gaps, default=math.inf) > NEAR * radius:
            return ()
        return _GUIDES if len(scene.spheres) == 1 else (*_GUIDES, "floor")

    def _first_span(self) -> float:
        """A time (s) in which little can happen."""
        radius, spheres = self.scene.spheres.radii.min(), self.world.spheres
        pull = self.scene.ground.gravity if self.scene.ground else math.hypot(*self.scene.gravity or ())
        speed = max(abs(spheres.velocities).max(), math.sqrt(pull * radius) / _CHANGE)
        return float(radius / speed) if speed else 1.0

    def _advance(self, time: float, body: Array) -> bool:
        """To a time, or to an earlier contact of the body. Returns whether a contact has just happened."""
        world, start, ids = self.world, self.world.time, set((body + 1).tolist())
        saved = world.snapshot()
        self._contacts.clear()
        world.advance_to(time, events=self._last_event)
        own = [each for each in self._contacts if {each.first, each.second} & ids]
        if own and own[0].time > start:
            world.restore(saved)
            world.advance_to(own[0].time)
            return False
        if own and time > just_after(start):
            world.restore(saved)
            return self._advance(just_after(start), body)
        hits = (each for each in own if each.kind != "lasting" and not (each.wall or "").startswith(self._ignored))
        self.hit = self.hit or next(hits, None)
        return bool(own)

    def steps(self, is_fine: bool = True) -> Iterator[_Step]:
        """They double in length after each contact. Fine ones also stay short enough to trace the path."""
        world, longest = self.world, self._first_span()
        spheres = world.spheres
        for _step in range(_MOST_STEPS):
            body, start = spheres.body_of(self.row), world.time
            followed = [row for row in body.tolist() if row in self._hung] or body
            weights = spheres.masses[followed] / spheres.masses[followed].sum()
            before, pull = weights @ spheres.velocities[followed], math.hypot(*weights @ world.accelerations[followed])
            self.fastest = max(self.fastest, speed := math.hypot(*before))
            span = longest
            if is_fine and pull and self.fastest:
                span = min(span, _CHANGE * max(speed, _SLOW * self.fastest) / pull)
            if span == longest:
                longest, self.doublings = 2 * longest, self.doublings + 1
            if self._advance(max(start + span, just_after(start)), body):
                longest, self.doublings = self._first_span(), 0
            if world.events >= self._last_event or self.doublings > _MOST_DOUBLINGS:
                return
            earlier, spheres = spheres, world.spheres
            way = weights @ (spheres.positions[followed] - earlier.positions[followed])
            yield _Step(world.time - start, way, before, weights @ spheres.velocities[followed])

    @property
    def has_settled(self) -> bool:
        """Whether nothing moves, or is about to."""
        world = self.world
        moves = world.velocities.any() or world.accelerations.any()
        return not moves and world.next_contact == math.inf


def speed_after_hit(scene: Scene, row: int, _most: float) -> Reading:
    run = _Run(scene, row)
    for step in run.steps(is_fine=False):
        if hit := run.hit:
            after = next((body.after for body in hit.bodies if body.sphere == row + 1), step.after)
            return Reading(math.hypot(*after), hit)
        if run.has_settled:
            break
    return Reading(math.nan)


def distance_to_rest(scene: Scene, row: int, most: float) -> Reading:
    """Along its path, from where it starts. It is not followed farther than `most` (m)."""
    run, length, rests = _Run(scene, row), 0.0, False
    for step in run.steps():
        length += math.hypot(*step.way)
        rests = math.hypot(*step.after) <= _STILL * run.fastest
        if length > most:
            return Reading(math.inf, run.hit)
        if rests and run.has_settled:
            return Reading(length, run.hit)
    return Reading(length if rests and run.doublings >= _LONG_REST else math.nan, run.hit)


def _top_within(step: _Step, up: Array) -> float:
    """The greatest height (m) above its start, on the cubic that has the step's ends and their velocities."""
    gain, first, last = step.way @ up, step.span * step.before @ up, step.span * step.after @ up
    share, rest = _SHARES, 1 - _SHARES
    return float((share**2 * (3 - 2 * share) * gain + share * rest * (rest * first - share * last)).max())


def greatest_rise(scene: Scene, row: int, most: float) -> Reading:
    """From a low point to a later top. It is followed to its first top after a hit, or until it has risen `most`."""
    run, gravity = _Run(scene, row), np.array(scene.gravity)
    pull = math.hypot(*gravity)
    up, height, rise = -gravity / pull, 0.0, 0.0  # the height is above its lowest point so far
    was_hit = len(scene.spheres) == 1 and bool(scene.spheres.velocities[row] @ up > 0)  # a throw stands for the hit
    for step in run.steps():
        turns = step.before @ up > 0 >= step.after @ up
        top = height + (_top_within(step, up) if turns else step.way @ up)
        rise, height = max(rise, top), max(height + step.way @ up, 0.0)
        if rise > most:
            return Reading(math.inf, run.hit)
        if (turns and was_hit and top > _RIPPLE * (step.after @ step.after) / (2 * pull)) or run.has_settled:
            break
        was_hit = was_hit or run.hit is not None
    return Reading(float(rise), run.hit)
