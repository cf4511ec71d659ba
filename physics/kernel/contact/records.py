"""The working of one tick."""

from physics.kernel.state import Long, Real, Reals3, layout


class Load:
    """A contact's part in a tick."""

    drift: Reals3  # m/s; the second sphere's velocity less the first's, after the impacts
    pull: Reals3  # m/s²; the same for their accelerations during the tick
    allowed: Real  # m/s; the greatest closing speed afterwards
    impact: Real  # N·s that stop it closing at the tick's start
    force: Real  # N until the next tick
    last_force: Real  # N; the warm start


class Heap:
    reserve: Real  # J
    skin: Real  # radii
    pace: Real  # s
    sliding: Real  # radii a second; the rms speed of the contacts' spheres past each other
    tick: Real  # s
    smallest: Real  # m; the radius of its smallest sphere
    lost: Real  # J that the impacts take
    work: Real  # J that the piston gives in the impacts
    gain: Real  # J; the most that the impacts and forces add before the next tick
    sweeps: Long  # of the harder solve
    failures: Long


LOAD, HEAP = map(layout, (Load, Heap))
