"""Where every change of energy and momentum came from."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from physics.engine.simulation import Simulation
from physics.kernel.state import (
    BY_FRICTION,
    BY_GRAVITY,
    BY_LASTING,
    BY_PISTON,
    BY_SOLVER,
    BY_SPHERES,
    BY_WALLS,
    LASTING,
    WALL,
)
from physics.kernel.ties import SOLID
from physics.observables.moments import potential_per_mass
from physics.records import Collision
from physics.rigid import about_axes, padded
from physics.support.arrays import Array

CAUSES = ("sphere_hits", "walls", "gravity", "edits", "lasting_contact", "solver", "bursts", "piston", "friction")


@dataclass(frozen=True)
class Amount:
    energy: float  # J, kinetic and potential together; see `potential_per_mass` for its zero
    momentum: tuple[float, ...]  # kg·m/s
    # kg·m²/s about the origin: no part in 1D, one in 2D and three in 3D
    angular_momentum: tuple[float, ...] = field(default=(), repr=False, compare=False)


@dataclass(frozen=True)
class Ledger:
    """`start` and `now` are measured from the spheres. The causes are booked as they act."""

    start: Amount
    causes: dict[str, Amount]
    now: Amount
    error: Amount  # now, less the start and every cause

    def after(self, contact: Collision) -> "Ledger":
        """The ledger once a contact of this instant has happened."""
        kinds = {"lasting": "lasting_contact", "burst": "bursts", "kick": "bursts"}
        cause = kinds.get(contact.kind, "walls" if contact.wall else "sphere_hits")
        size, (x1, normal) = len(contact.normal), padded(np.array([contact.x1, contact.normal]))
        push = normal * (-contact.impulse if contact.wall else 0.0)
        changes = {
            cause: np.r_[contact.heat - contact.energy_lost, push, np.cross(x1, push)],
            "piston": np.r_[contact.work, np.zeros(6)],
            "friction": _by_friction(contact),
        }

        def changed(amount: Amount, row: Array) -> Amount:
            momentum, angular = amount.momentum + row[1 : 1 + size], about_axes(row[4:], size)
            angular = tuple(np.add(amount.angular_momentum, angular).tolist())
            return Amount(amount.energy + float(row[0]), tuple(momentum.tolist()), angular)

        causes = self.causes | {name: changed(self.causes[name], row) for name, row in changes.items()}
        return replace(self, causes=causes, now=changed(self.now, np.sum(list(changes.values()), axis=0)))


def _by_friction(contact: Collision) -> Array:
    """Laid out as `measure` returns it. On a body that never turns, the sideways impulse acts at the centre."""
    x1, x2, normal = padded(np.array([contact.x1, contact.x2, contact.normal]))
    place1 = x1 + contact.r1 * normal if contact.k1 < math.inf else x1
    place2 = x2 - contact.r2 * normal if contact.k2 < math.inf else x2
    on_first = np.negative(contact.sideways)
    if contact.wall:
        return np.array([-contact.heat, *on_first, *np.cross(place1, on_first)])
    return np.array([-contact.heat, 0.0, 0.0, 0.0, *np.cross(place1 - place2, on_first)])


def measure(simulation: Simulation, first: int = 0, end: int | None = None) -> Array:
    """Energy, then the three parts of momentum and of angular momentum, of a run of spheres."""
    (positions, velocities), spins = simulation.read(first, end)
    masses, size = simulation.spheres["mass"][first:end].copy(), simulation.dimensions
    per_mass = 0.5 * np.einsum("ij,ij->i", velocities, velocities)
    if simulation.common.settings.falling:
        corners = np.outer([-0.5, 0.5], simulation.settings.box) if simulation.settings.box else None
        per_mass += potential_per_mass(positions, simulation.common.settings.gravity[:size], corners)
    momentum, moments = np.zeros(3), np.zeros((3, 3))
    momentum[:size], moments[:size, :size] = (velocities.T * masses).sum(axis=1), (positions.T * masses) @ velocities
    angular = (moments - moments.T)[[1, 2, 0], [2, 0, 1]]
    if spins is not None:
        traits = simulation.engine.traits[first:end]
        inertias = (traits["inertia"] if len(traits) else SOLID) * simulation.spheres["radius"][first:end] ** 2
        per_mass += 0.5 * inertias * np.einsum("ij,ij->i", spins, spins)
        angular += (masses * inertias) @ spins
    return np.array([(masses * per_mass).sum(), *momentum, *angular])


def book_braces(simulation: Simulation, records: Array) -> Array:
    """Book what fixed things gave in a burst, as lasting contact and the piston's work. Return it as `measure` does."""
    common, braces = simulation.common, records[records["second_kind"] >= WALL]
    impulses = -braces["impulse"][:, None] * braces["normal"]
    work = -braces["impulse"] @ braces["v2n"]
    momentum, twist = impulses.sum(axis=0), np.cross(braces["x1"], impulses).sum(axis=0)
    common.books.energy[BY_PISTON] += work
    common.books.momentum[BY_LASTING] += momentum
    common.books.angular_momentum[BY_LASTING] += twist
    common.counts.lasting_contacts += int((records["kind"] == LASTING).sum())
    return np.array([work, *momentum, *twist])


@dataclass(frozen=True)
class Books:
    """The entries that the kernels do not keep, each laid out as `measure` returns it."""

    start: Array
    edits: Array
    bursts: Array
    gravity: Array
    gravity_until: float  # s

    @classmethod
    def open(cls, simulation: Simulation) -> "Books":
        return cls(measure(simulation), np.zeros(7), np.zeros(7), np.zeros(7), simulation.common.now)

    def with_change(self, cause: str, change: Array) -> "Books":
        return replace(self, **{cause: getattr(self, cause) + change})

    def with_gravity_so_far(self, simulation: Simulation) -> "Books":
        """Book gravity's impulse up to now. Due before the total mass or gravity changes."""
        common = simulation.common
        if not common.settings.falling:
            return replace(self, gravity_until=common.now)
        weight = simulation.spheres["mass"].sum() * common.settings.gravity
        impulse = np.array([0.0, *(weight * (common.now - self.gravity_until)), 0.0, 0.0, 0.0])
        return replace(self, gravity=self.gravity + impulse, gravity_until=common.now)

    def read(self, simulation: Simulation) -> Ledger:
        books, size = simulation.books_so_far(), simulation.dimensions
        booked = np.column_stack([books.energy, books.momentum, books.angular_momentum])
        rows = (
            booked[BY_SPHERES],
            booked[BY_WALLS],
            self.with_gravity_so_far(simulation).gravity + booked[BY_GRAVITY],
            self.edits,
            booked[BY_LASTING],
            booked[BY_SOLVER],
            self.bursts,
            booked[BY_PISTON],
            booked[BY_FRICTION],
        )

        def amount(row: Array) -> Amount:
            return Amount(float(row[0]) + 0.0, tuple((row[1 : 1 + size] + 0.0).tolist()), about_axes(row[4:], size))

        now = measure(simulation)
        causes = {cause: amount(row) for cause, row in zip(CAUSES, rows, strict=True)}
        return Ledger(amount(self.start), causes, amount(now), amount(now - self.start - sum(rows)))
