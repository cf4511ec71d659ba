"""One two-sphere hit repeated over a range of e, mass ratio or offset: simulated and in theory."""

import math
from dataclasses import dataclass, replace

import numpy as np

from physics.spheres import Spheres
from physics.support.arrays import Array
from physics.support.messages import InputError, _
from physics.world import World

COLUMNS = ("value", "v1_after", "v2_after", "energy_lost", "angle")


@dataclass(frozen=True)
class Shot:
    """Sphere 1 closes on sphere 2 along x. Velocities have an x and a y part."""

    e: float
    m1: float
    mass_ratio: float  # m₂ / m₁
    offset: float  # of the paths, as a share of the contact distance
    v1: tuple[float, float]
    v2: tuple[float, float]
    stick: bool

    @classmethod
    def between(cls, pair: Spheres, e: float, stick: bool, friction: float = 0.0) -> "Shot":
        """The shot of the first two spheres. If they would miss, it is taken as head-on."""
        if len(pair) < 2 or (pair.velocities[0] == pair.velocities[1]).all():
            raise InputError(_("A sweep needs two spheres with different velocities."))
        if pair.glue is not None and pair.glue[:2].any():
            raise InputError(_("A sweep needs two spheres that are not glued."))
        if min((own for own in pair[:2].column("frictions").tolist() if own == own), default=friction):
            raise InputError(_("A sweep needs two spheres with no friction between them."))
        v1, v2 = pair.velocities[:2]
        e = min((own for own in pair[:2].column("restitutions").tolist() if own == own), default=e)
        along = (v1 - v2) / math.hypot(*(v1 - v2))
        aside = pair.positions[1] - pair.positions[0]
        aside = aside - (aside @ along) * along
        offset = math.hypot(*aside) / pair.radii[:2].sum()
        drift = v2 - (v2 @ along) * along
        across = float(drift @ aside) / math.hypot(*aside) if aside.any() else math.hypot(*drift)
        speeds = (float(v1 @ along), across), (float(v2 @ along), across)
        m1, m2 = pair.masses[:2].tolist()
        return cls(e, m1, m2 / m1, offset if offset < 1 else 0.0, *speeds, stick)

    def simulate(self) -> tuple[Array, Array, float]:
        """The two velocities, or for a stuck pair its centre of mass's, and the energy of its turning."""
        masses = [self.m1, self.m1 * self.mass_ratio]
        world = World([[0, 0], [2, self.offset]], [self.v1, self.v2], masses, 0.5, self.e, stick=self.stick)
        world.advance(3 / (self.v1[0] - self.v2[0]))
        moment = world.moment()
        v1, v2 = [moment.centre.velocity] * 2 if self.stick else world.velocities
        return v1, v2, moment.turning_energy

    def theory(self) -> tuple[Array, Array, float]:
        """The textbook route, through the centre-of-mass frame.

        It shares no code with the engine.
        """
        share = self.mass_ratio / (1 + self.mass_ratio)
        closing = np.subtract(self.v1, self.v2)
        centre = self.v1 - share * closing
        normal = np.array([math.sqrt(1 - self.offset**2), self.offset])
        if not self.stick:
            parting = closing - (1 + self.e) * (closing @ normal) * normal
            return centre + share * parting, centre - (1 - share) * parting, 0.0
        # The pair is one unit long, and each sphere's own inertia is ⅖ m (½)².
        reduced = self.m1 * share
        inertia = reduced + 0.1 * self.m1 * (1 + self.mass_ratio)
        return centre, centre, (reduced * math.hypot(*closing) * self.offset) ** 2 / (2 * inertia)

    def outcome(self, v1: Array, v2: Array, turning: float) -> tuple[float, float, float, float]:
        """Velocities along the approach, the energy lost, and the angle between the paths."""
        before, after = np.array([self.v1, self.v2]), np.array([v1, v2])
        lost = self.m1 * np.array([1, self.mass_ratio]) @ (before**2 - after**2).sum(axis=1) / 2 - turning
        moving = min(math.hypot(*v1), math.hypot(*v2)) > 1e-9 * abs(before).max()
        angle = math.degrees(math.atan2(abs(v1[0] * v2[1] - v1[1] * v2[0]), v1 @ v2))
        return v1[0], v2[0], lost, angle if moving else math.nan


@dataclass(frozen=True, eq=False)
class Sweep:
    """Rows of COLUMNS."""

    simulated: Array
    theory: Array  # at ten times as many values, every tenth being a simulated one


def sweep(shot: Shot, variable: str) -> Sweep:
    """`variable` is "e", "mass_ratio" or "offset"."""
    shares = np.linspace(0, 1, 101)
    values = {"e": shares, "mass_ratio": 10 ** (2 * shares - 1), "offset": 0.95 * shares}[variable]
    shots = [(value, replace(shot, **{variable: value})) for value in values.round(12).tolist()]
    return Sweep(
        np.array([(value, *each.outcome(*each.simulate())) for value, each in shots[::10]]),
        np.array([(value, *each.outcome(*each.theory())) for value, each in shots]),
    )
