"""Where the apparatus leaves room for spheres."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from physics.kernel.tolerances import ACCEPTED_OVERLAP, ROUND_OFF
from physics.parts import Barrier, Part, Peg, Piston, String, of_kind, part_names
from physics.spheres import Spheres
from physics.support import validation
from physics.support.arrays import Array
from physics.support.messages import _, figure


def nearest_on(barrier: Barrier, points: Array) -> Array:
    """For each point, the nearest of a barrier."""
    run = np.subtract(barrier.end, barrier.start)
    shares = np.clip((points[..., :2] - barrier.start) @ run / (run @ run), 0, 1)
    return np.concatenate([barrier.start + shares[..., None] * run, points[..., 2:]], axis=-1)


def _span(part: Part) -> tuple[float, float]:
    """The least and the greatest x that it takes up."""
    if isinstance(part, Peg):
        return part.position[0] - part.radius, part.position[0] + part.radius
    if isinstance(part, Barrier):
        return min(part.start[0], part.end[0]), max(part.start[0], part.end[0])
    return (part.position, math.inf) if isinstance(part, Piston) else (math.inf, -math.inf)


def _distances(part: Part, points: Array) -> Array:
    if isinstance(part, Peg):
        return np.linalg.norm(points - part.position, axis=1) - part.radius
    if isinstance(part, Barrier):
        return np.linalg.norm(points - nearest_on(part, points), axis=1)
    return part.position - points[:, 0] if isinstance(part, Piston) else np.full(len(points), math.inf)


def clashes(positions: Array, radii: Array, parts: Mapping[int, Part]) -> Iterator[tuple[int, Array]]:
    """The number of each part that spheres overlap by more than rounding, and the rows of those spheres."""
    if not (len(radii) and parts):
        return
    order = np.argsort(positions[:, 0])
    places, largest = positions[order, 0], radii.max()
    least = radii * (1 - ACCEPTED_OVERLAP) - ROUND_OFF * abs(positions).max(axis=1)
    for number, part in parts.items():
        low, high = _span(part)
        near = order[np.searchsorted(places, low - largest) : np.searchsorted(places, high + largest)]
        if len(near) and len(rows := near[_distances(part, positions[near]) < least[near]]):
            yield number, np.sort(rows)


def overstretched(spheres: Spheres, ids: Array, parts: Mapping[int, Part]) -> Iterator[tuple[int, String, int]]:
    """Each string that is too short, with its number and its sphere's row."""
    for number, part in parts.items():
        if isinstance(part, String):
            row = int(np.searchsorted(ids, part.sphere))
            blur = ACCEPTED_OVERLAP * spheres.radii[row] + ROUND_OFF * (part.length + abs(spheres.positions[row]).max())
            if math.dist(spheres.positions[row], part.anchor) > part.length + blur:
                yield number, part, row


def check_piston(parts: Mapping[int, Part], box: tuple[float, ...] | None) -> None:
    pistons, name = of_kind(Piston, parts.values()), _("piston")
    if len(pistons) > 1:
        raise validation.about(name, _("a scene has only one"))
    for piston in pistons:
        if box is None:
            raise validation.about(name, _("it is the box’s right wall, so it needs a box"))
        if max(abs(piston.position), abs(piston.stop or 0)) > box[0] / 2:
            message = _("its position and its stop must be inside the box, within {limit} m of the middle")
            raise validation.about(name, message.format(limit=figure(box[0] / 2)))


def check_apparatus(spheres: Spheres, ids: Array, box: tuple[float, ...] | None, parts: Mapping[int, Part]) -> None:
    """The message names the part at fault."""
    check_piston(parts, box)
    for number, rows in clashes(spheres.positions, spheres.radii, parts):
        message = _("it overlaps {sphere}").format(sphere=validation.sphere_name(ids[rows[0]] - 1))
        raise validation.about(part_names(dict(parts))[number], message)
    for number, string, row in overstretched(spheres, ids, parts):
        message = _(
            "it is too short: its length is {length} m, but the sphere’s centre is {distance} m from the anchor"
        )
        figures = {
            "length": figure(string.length, 8),
            "distance": figure(math.dist(spheres.positions[row], string.anchor), 8),
        }
        raise validation.about(part_names(dict(parts))[number], message.format(**figures))
    tethered = [string.sphere for string in of_kind(String, parts.values())]
    if len(set(tethered)) < len(tethered):
        twice = next(sphere for sphere in tethered if tethered.count(sphere) > 1)
        raise validation.about(validation.sphere_name(twice - 1), _("it has a string already"))
