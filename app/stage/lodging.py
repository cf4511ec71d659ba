"""A bullet that has stuck in a larger body is drawn inside it. The engine keeps it at the surface."""

import numpy as np

from physics import Spheres
from physics.observables import Moment
from physics.support import Array

_DEPTH = 0.66  # of the host's radius, within which the whole bullet lies
_TOUCHING = 1 + 1e-6  # of the contact distance


def lodged_share(radius: float, host_radius: float) -> float:
    """How far from its host's centre a bullet is drawn, as a share of the true distance."""
    return max(_DEPTH * host_radius - radius, 0.0) / (host_radius + radius)


def lodged(places: Array, host_places: Array, radius: float, host_radius: float) -> Array:
    """Rows of a bullet's places, with those at which it touches its host moved inside."""
    offsets = places - host_places
    touches = np.linalg.norm(offsets, axis=-1, keepdims=True) <= _TOUCHING * (radius + host_radius)
    return np.where(touches, host_places + offsets * lodged_share(radius, host_radius), places)


def hosts(moment: Moment) -> dict[int, int]:
    """By row: the nearest larger sphere in each bullet's body. In 3D all bodies are balls, so none is a bullet."""
    spheres, found = moment.spheres, {}
    if spheres.looks is None or spheres.glue is None or moment.dimensions == 3:
        return {}
    for row in np.flatnonzero((spheres.looks == "bullet") & (spheres.glue > 0)).tolist():
        body = spheres.body_of(row)
        if len(larger := body[spheres.radii[body] > spheres.radii[row]]):
            gaps = np.linalg.norm(spheres.positions[larger] - spheres.positions[row], axis=1) - spheres.radii[larger]
            found[row] = int(larger[gaps.argmin()])
    return found


def as_drawn(moment: Moment) -> Spheres:
    spheres = moment.spheres
    if not (bullets := hosts(moment)):
        return spheres
    places = spheres.positions.copy()
    for row, host in bullets.items():
        places[row] = lodged(places[row], spheres.positions[host], spheres.radii[row], spheres.radii[host])
    return spheres.moved(places)
