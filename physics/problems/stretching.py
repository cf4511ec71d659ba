"""A model of what goes on during a hit, which the engine takes as an instant.

The contact is a spring that is 1/e² times as stiff on the way out as on the way in (Walton and Braun 1986).
Its force rises and falls as two quarters of a sine, so it never pulls, and it gives exactly this e.
"""

import math
from dataclasses import dataclass

import numpy as np

from physics.records import Collision
from physics.support.arrays import Array

_SAMPLES = 100  # in each of the two phases


@dataclass(frozen=True, eq=False)
class Inside:
    """Velocities are along the impulse. Friction, which acts across it, is left out."""

    times: Array  # s from the first touch
    forces: Array  # N
    v1: Array  # m/s
    v2: Array
    stored: Array  # J that the contact will give back
    lost: Array  # J
    impulse: float  # N·s

    @property
    def peak_force(self) -> float:
        return float(self.forces.max())

    @property
    def mean_force(self) -> float:
        return self.impulse / float(self.times[-1])


def can_be_stretched(hit: Collision) -> bool:
    """The model is of one force along one line. Friction leaves that motion alone, unless it turns a glued body."""
    if hit.rubs and hit.has_glue:
        return False
    return hit.impulse > 0 and (hit.kind == "hit" or (hit.kind == "stuck" and not hit.turning + hit.turning_after))


def stopping_speed(hit: Collision) -> float:
    """A stopping distance over its contact time (m/s), as books work it out.

    The bodies close at half their first closing speed on average, and the rebound lasts e times as long again.
    So the mean force times that distance is the energy of their closing.
    """
    closing = math.dist(hit.v1, hit.v2) if hit.kind == "stuck" else hit.v1n - hit.v2n
    return closing / (2 * (1 + hit.e))


def inside(hit: Collision, contact_time: float) -> Inside:
    if hit.kind == "stuck":  # glue also stops the sliding, so the force acts along the relative velocity
        along = np.subtract(hit.v1, hit.v2) / math.dist(hit.v1, hit.v2)
        m1, m2, v1, v2 = hit.m1, hit.m2, float(along @ hit.v1), float(along @ hit.v2)
    else:
        along = np.array(hit.normal)
        m1, m2, v1, v2 = hit.effective_m1 or hit.m1, hit.effective_m2 or hit.m2, hit.v1n, hit.v2n
    closing, reduced, e = v1 - v2, 1 / (1 / m1 + 1 / m2), hit.e
    loading, quarter = contact_time / (1 + e), np.linspace(0, math.pi / 2, _SAMPLES + 1)
    rise, fall = np.sin(quarter), np.sin(quarter[::-1])
    stopping, energy = reduced * closing, reduced * closing**2 / 2
    given = stopping * np.r_[1 - fall, 1 + e * rise]  # the impulse so far
    share = np.r_[rise, fall]  # of the peak force
    sign = float(along[0]) if len(along) == 1 else 1.0  # on a line, velocities keep their signs
    return Inside(
        np.r_[quarter, math.pi / 2 + e * quarter] * loading / (math.pi / 2),
        share * stopping * (math.pi / 2) / loading,
        sign * (v1 - given / m1),
        sign * (v2 + given / m2),
        energy * e**2 * share**2,
        energy * (1 - e**2) * np.r_[rise**2, np.ones(len(fall))],
        stopping * (1 + e),
    )
