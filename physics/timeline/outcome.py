"""The hit that a scene is about, and a time at which its outcome can be seen."""

from collections.abc import Callable

import numpy as np

from physics.observables.moments import Moment
from physics.records import Collision
from physics.support.arrays import Array
from physics.timeline.history import just_after
from physics.world import World

MOST_BODIES = 24  # more than this are a crowd, whose first hit is no event
_LOOKS, _HALVINGS = 80, 40
_STIRRING = 0.1  # of the speed that gravity gives between two looks; a slower rise is no flight
_BUDGET = 0.5  # s of computing


def main_hit(contacts: list[Collision]) -> Collision | None:
    """The first between bodies, or else the first of any kind."""
    hits = [each for each in contacts if each.kind != "lasting"]
    return next((each for each in hits if each.second), hits[0] if hits else None)


def first_hit(start: World, within: float) -> Collision | None:
    """The main hit of the next so many seconds. The world itself is left as it is."""
    if len(start) > MOST_BODIES:
        return None
    world = start.copy()
    contacts = world.record()
    for share in np.geomspace(1e-3, 1, 12).tolist():
        if not world.advance_to(start.time + share * within, _BUDGET):
            break
        if (hit := main_hit(contacts)) and (hit.second or len(world) == 1):
            break
    return main_hit(contacts)


def outcome_time(start: World, hit: Collision, view: Array, frame: str | int, longest: float) -> float:
    """At most `longest` (s) after the hit: before a body leaves the view's corners, and well before the next hit."""
    world, first_origin = start.copy(), start.moment().frame(frame).origin

    def in_view(moment: Moment) -> Array:
        places = moment.spheres.positions - moment.frame(frame).origin + first_origin
        return np.asarray(((places >= view[0]) & (places <= view[1])).all(axis=1))

    world.advance_to(hit.time, _BUDGET)
    contacts, seen, step = world.record(), in_view(world.moment()), longest / _LOOKS
    for look in range(1, _LOOKS + 1):
        keeps_up = world.advance_to(hit.time + look * step, _BUDGET / 10)
        later = [each.time for each in contacts if each.time > hit.time + 1e-6 * longest and each.kind != "lasting"]
        if later or not keeps_up or (seen & ~in_view(world.moment())).any():
            return hit.time + 0.75 * (min([*later, world.time]) - hit.time)
    return world.time


def peak_time(start: World, hit: Collision, longest: float) -> float | None:
    """When a body that rises after a hit is at its highest. None after another hit, or over `longest` (s)."""
    if not start.gravity:
        return None
    world, gravity, step = start.copy(), np.array(start.gravity), longest / _LOOKS
    world.advance_to(just_after(hit.time), _BUDGET)
    spheres, contacts = world.spheres, world.record()
    bodies = [spheres.body_of(world.index_of(sphere)) for sphere in (hit.first, hit.second) if sphere]
    rows = [body[spheres.masses[body].argmax()] for body in bodies]  # whose heights the stage shows

    def rising(then: World) -> float:
        return float((-then.velocities[rows] @ gravity).max())

    least, has_risen = _STIRRING * (gravity @ gravity) * step, False
    for look in range(1, _LOOKS + 1):
        before, has_risen = world.copy(), has_risen or rising(world) > least
        if not world.advance_to(hit.time + look * step, _BUDGET / 10):
            return None
        if any(each.kind != "lasting" and each.time > hit.time + 1e-6 * longest for each in contacts):
            return None
        if has_risen and rising(world) <= 0:
            return _when(before, world.time, lambda then: rising(then) <= 0)
    return None


def _when(start: World, latest: float, has_happened: Callable[[World], bool]) -> float:
    """By bisection."""
    for _halving in range(_HALVINGS):
        middle = start.copy()
        middle.advance_to((start.time + latest) / 2)
        start, latest = (start, middle.time) if has_happened(middle) else (middle, latest)
    return latest
