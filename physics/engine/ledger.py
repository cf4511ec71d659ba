"""Where every change of energy and momentum came from."""

from dataclasses import dataclass, replace

import numpy as np

from physics.engine.simulation import Simulation
from physics.kernel.state import BY_LASTING, BY_SPHERES, BY_WALLS
from physics.records import Collision
from physics.support.arrays import Array

CAUSES = ("sphere_hits", "walls", "gravity", "edits", "lasting_contact")


@dataclass(frozen=True)
class Amount:
    energy: float  # J, kinetic and potential together; see `potential_per_mass` for its zero
    momentum: tuple[float, ...]  # kg·m/s


@dataclass(frozen=True)
class Ledger:
    """`start` and `now` are measured from the spheres. The causes are booked as they act."""

    start: Amount
    causes: dict[str, Amount]
    now: Amount
    error: Amount  # now, less the start and every cause

    def after(self, contact: Collision) -> "Ledger":
        """The ledger once a contact of this instant has happened."""
        cause = "lasting_contact" if contact.kind == "lasting" else "walls" if contact.wall else "sphere_hits"
        taken = np.multiply(contact.normal, contact.impulse if contact.wall else 0.0)

        def changed(amount: Amount) -> Amount:
            return Amount(amount.energy - contact.energy_lost, tuple((amount.momentum - taken).tolist()))

        return replace(self, causes=self.causes | {cause: changed(self.causes[cause])}, now=changed(self.now))


def potential_per_mass(positions: Array, gravity: Array, corners: Array | None) -> Array:
    """J/kg, measured from the sides of the box that things fall to, or in open space from the origin."""
    floor = 0.0 if corners is None else (corners * gravity).max(axis=0).sum()
    return np.asarray(floor - np.einsum("...j,j", positions, gravity))


def measure(simulation: Simulation, first: int = 0, end: int | None = None) -> Array:
    """Energy, then the three parts of momentum, of a run of spheres."""
    positions, velocities = simulation.motion(first, end)
    masses = simulation.spheres["mass"][first:end].copy()
    per_mass = 0.5 * np.einsum("ij,ij->i", velocities, velocities)
    if simulation.common.settings.falling:
        size = simulation.dimensions
        corners = np.outer([-0.5, 0.5], simulation.settings.box) if simulation.settings.box else None
        per_mass += potential_per_mass(positions[:, :size], simulation.common.settings.gravity[:size], corners)
    return np.array([(masses * per_mass).sum(), *np.einsum("i,ij->j", masses, velocities)])


@dataclass(frozen=True)
class Books:
    """The entries that the kernels do not keep, each laid out as `measure` returns it."""

    start: Array
    edits: Array
    gravity: Array
    gravity_until: float  # s

    @classmethod
    def open(cls, simulation: Simulation) -> "Books":
        return cls(measure(simulation), np.zeros(4), np.zeros(4), simulation.common.now)

    def with_edit(self, change: Array) -> "Books":
        return replace(self, edits=self.edits + change)

    def with_gravity_so_far(self, simulation: Simulation) -> "Books":
        """Book gravity's impulse up to now. Due before the total mass or gravity changes."""
        common = simulation.common
        if not common.settings.falling:
            return replace(self, gravity_until=common.now)
        weight = simulation.spheres["mass"].sum() * common.settings.gravity
        impulse = np.array([0.0, *(weight * (common.now - self.gravity_until))])
        return replace(self, gravity=self.gravity + impulse, gravity_until=common.now)

    def read(self, simulation: Simulation) -> Ledger:
        common = simulation.common
        booked = np.column_stack([common.books.energy, common.books.momentum])
        rows = (
            booked[BY_SPHERES],
            booked[BY_WALLS],
            self.with_gravity_so_far(simulation).gravity,
            self.edits,
            booked[BY_LASTING] + _support_not_yet_booked(simulation),
        )

        def amount(row: Array) -> Amount:
            return Amount(float(row[0]) + 0.0, tuple((row[1 : 1 + simulation.dimensions] + 0.0).tolist()))

        now = measure(simulation)
        causes = {cause: amount(row) for cause, row in zip(CAUSES, rows, strict=True)}
        return Ledger(amount(self.start), causes, amount(now), amount(now - self.start - sum(rows)))


def _support_not_yet_booked(simulation: Simulation) -> Array:
    """What holding spheres up against gravity has done since their own clocks last moved."""
    spheres, common = simulation.spheres, simulation.common
    carried = common.settings.gravity - spheres["acceleration"]
    held = np.flatnonzero(carried.any(axis=1))
    impulses = -carried[held] * (spheres["mass"][held] * (common.now - spheres["clock"][held]))[:, None]
    return np.array([(impulses * spheres["velocity"][held]).sum(), *impulses.sum(axis=0)])
