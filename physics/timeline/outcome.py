"""The hit that a scene is about, and a time at which its outcome can be seen."""

import numpy as np

from physics.observables import Moment
from physics.records import Collision
from physics.support.arrays import Array
from physics.world import World

MOST_BODIES = 24  # more than this are a crowd, whose first hit is no event
_LOOKS = 80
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
