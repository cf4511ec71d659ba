"""A burst's energy, and the speed that it adds to a body, from each other."""

from physics.records import Collision
from physics.support import validation
from physics.support.messages import InputError, _


def kick_of(record: Collision, sphere: int) -> float:
    """By how much (m/s) a burst changed the velocity of one of its spheres' bodies."""
    return record.impulse / (record.m1 if sphere == record.first else record.m2)


def energy_for(record: Collision, sphere: int, kick: float) -> float:
    """The energy (J) with which the same burst would have given that kick."""
    assert record.effective_m1 and record.effective_m2
    lightness, parting = 1 / record.effective_m1 + 1 / record.effective_m2, record.v2n - record.v1n

    def work(impulse: float) -> float:
        return impulse * parting + impulse**2 * lightness / 2

    impulse = validation.positive(kick, "speed") * (record.m1 if sphere == record.first else record.m2)
    energy = float(f"{work(impulse) - work(record.impulse) - record.energy_lost:.12g}")
    if energy <= 0:
        raise InputError(_("They are closing so fast that any burst adds more speed than that."))
    return energy
