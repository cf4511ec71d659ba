"""What the bursts of one instant do to their bodies, and to all that those touch.

A *push* is a pair of equal and opposite impulses: a burst of a given energy, one piece's kick, or a
contact. A body's *motion* is six numbers, its velocity and its spin. `pushes.py` finds the impulses.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from physics.engine import pushes
from physics.engine.bracing import Touch
from physics.kernel.state import BURST, ENTRY, KICK, LASTING
from physics.kernel.tolerances import ROUND_OFF, SPEED_NOISE
from physics.parts import Burst
from physics.rigid import RigidBody, padded, parted
from physics.spheres import Spheres
from physics.support.arrays import Array

_DUST = 1e-11  # share of the speeds that cancel at a contact, under which what is left is rounding
_FAINT = 1e-3  # share of the speed that a burst gives, under which a closing contact is at rest and no hit


@dataclass(frozen=True, eq=False)
class _Push:
    kind: int  # of its record
    one: int  # a sphere's row
    other: int  # a row of the kernel's bodies
    normal: Array  # along which the other is pushed
    energy: float = 0.0  # J, of a burst
    kick: float = 0.0  # m/s that the other gains


def _pushes_of(burst: Burst, positions: Array) -> list[_Push]:
    def line(one: int, other: int) -> Array:
        return padded((positions[other] - positions[one]) / math.dist(positions[one], positions[other])) + 0.0

    if burst.energy is not None:
        one, other = sorted(burst.spheres)
        return [_Push(BURST, one, other, line(one, other), energy=burst.energy)]
    first, found = burst.spheres[0], []
    for piece, kick in burst.kicks_by_piece.items():
        speed = math.hypot(*kick)
        normal = padded(np.divide(kick, speed)) + 0.0 if speed else line(first, piece)
        found.append(_Push(KICK, first, piece, normal, kick=speed))
    return found


class _System:
    """The pushes, and the bodies that they act on."""

    def __init__(self, spheres: Spheres, fixed: Array, found: Sequence[_Push]) -> None:
        self.spheres, self.fixed, self.bodies = spheres, fixed, list[tuple[Array, RigidBody]]()
        self.place: dict[int, int] = {}  # among the bodies, by a sphere's row
        for row in sorted({row for push in found for row in (push.one, push.other) if row < len(spheres)}):
            if row not in self.place:
                rows = spheres.body_of(row)
                self.place |= dict.fromkeys(rows.tolist(), len(self.bodies))
                self.bodies.append((rows, RigidBody.of(spheres[rows])))
        self.pushes = [push for push in found if self.place[push.one] != self.place.get(push.other)]
        self.kinds = np.array([push.kind for push in self.pushes])
        self.motion = np.concatenate([np.r_[body.velocity, body.spin] for _rows, body in self.bodies])
        # For a unit of each push: the impulse and the twist on each body, and the change of its motion.
        self.loads, self.responses = np.zeros((2, len(self.pushes), len(self.motion)))
        for index, push in enumerate(self.pushes):
            for row, sign in ((push.one, -1), (push.other, 1)):
                if row in self.place:
                    body, lever = self._body(row), self._lever(row, push)
                    turn = np.linalg.solve(body.inertia, lever)
                    self.loads[index, self._own(row)] = sign * np.r_[push.normal, lever]
                    self.responses[index, self._own(row)] = sign * np.r_[push.normal / body.mass, turn]
        self.wall_speeds = np.array([self._wall_velocity(push) @ push.normal for push in self.pushes])
        self.parting = self.loads @ self.motion + self.wall_speeds
        self.matrix = self.loads @ self.responses.T

    def _body(self, row: int) -> RigidBody:
        return self.bodies[self.place[row]][1]

    def _own(self, row: int) -> slice:
        """Its body's part of a motion."""
        return slice(6 * self.place[row], 6 * self.place[row] + 6)

    def _lever(self, row: int, push: _Push) -> Array:
        """A kick is a change of the whole piece's velocity, so it turns nothing."""
        rows, body = self.bodies[self.place[row]]
        if push.kind == KICK or len(rows) == 1:
            return np.zeros(3)
        return np.cross(body.arms[np.searchsorted(rows, row)], push.normal)

    def _wall_velocity(self, push: _Push) -> Array:
        return np.zeros(3) if push.other in self.place else self.fixed["velocity"][push.other - len(self.spheres)]

    def _jammed(self, rows: Array) -> Array:
        """Of these pushes, the bursts whose bodies are braced so that they cannot part."""
        rows = rows[self.wall_speeds[rows] <= 0]  # a piston that draws back gives way
        sizes = [math.sqrt(np.trace(body.inertia) / body.mass) for _rows, body in self.bodies]
        loads = self.loads[rows] / np.array([[1, 1, 1, size, size, size] for size in sizes]).ravel()
        return np.asarray(rows[pushes.jammed(loads @ loads.T, self.kinds[rows] == BURST)])

    def impulses(self, energies: Array) -> Array:
        """N·s of each push. `energies` (J) are zero for all but the bursts."""
        is_burst, is_contact, is_kick = (self.kinds == kind for kind in (BURST, LASTING, KICK))
        kicks = np.zeros(len(self.pushes))
        for index in np.flatnonzero(is_kick):
            kicks[index] = self.pushes[index].kick * self._body(self.pushes[index].other).mass
        free = kicks.copy()
        for index in np.flatnonzero(is_burst):
            free[index] = pushes.alone(self.matrix[index, index], self.parting[index], energies[index])
        gains = self.matrix @ free
        braces = is_contact & (self.parting >= -_FAINT * abs(gains).max())  # the others are hits, which come next
        speeds = np.where(is_burst, 2 * self.parting, np.maximum(self.parting, 0))
        is_closed = braces & (speeds + gains < -SPEED_NOISE * (abs(self.matrix) @ free))
        if not is_closed.any() and (not is_burst.any() or (~is_contact).sum() == 1):
            return free
        rows = np.flatnonzero(is_burst | braces)
        rows = np.setdiff1d(rows, self._jammed(rows))
        problem = self.matrix[np.ix_(rows, rows)], (speeds + self.matrix @ kicks)[rows], 2 * energies[rows]
        drifts = np.minimum(self.parting, self.parting / 2)[rows]  # one that parts is stopped; one that closes goes on
        found = kicks.copy()
        found[rows] = pushes.together(*problem) if is_kick.any() else pushes.releasing(*problem, drifts)
        return found

    def change(self, impulses: Array) -> Array:
        """Of the motion. Where pushes cancel, their rounding is taken out again, or it would make hits."""
        change, own, is_contact = impulses @ self.responses, np.diag(self.matrix), self.kinds == LASTING
        sizes = impulses @ abs(self.responses)
        if impulses[is_contact].any():
            typical = np.minimum(np.sqrt((impulses**2 * own).max() / own), impulses.max())
            sizes = typical @ abs(self.responses)
            left = np.maximum(self.parting, 0) + self.loads @ change
            closed = np.flatnonzero(is_contact & (abs(left) < _DUST * (abs(self.loads) @ sizes)))
            matrix = self.matrix[np.ix_(closed, closed)] + np.diag(_DUST * own[closed])
            change -= np.linalg.solve(matrix, left[closed]) @ self.responses[closed]
        return np.where(abs(change) > ROUND_OFF * sizes, change, 0.0)

    def moved(self, change: Array) -> Spheres:
        velocities, spins = self.spheres.velocities.copy(), self.spheres.spins
        spins = None if spins is None else spins.copy()
        for (rows, body), (velocity, spin) in zip(self.bodies, change.reshape(-1, 2, 3), strict=True):
            velocities[rows] += (velocity + np.cross(spin, body.arms))[:, : velocities.shape[1]]
            if spins is not None:
                spins[rows] += spin
        return replace(self.spheres, velocities=velocities, spins=spins)

    def describe(self, entry: Any, push: _Push, change: Array) -> None:
        """Fill in the bodies of a record. It names the spheres by their rows."""
        entry["kind"], entry["normal"], entry["first"], entry["second"] = push.kind, push.normal, push.one, push.other
        self._describe_body(entry, "1", push.one, push, change)
        if push.other in self.place:
            self._describe_body(entry, "2", push.other, push, change)
            return
        wall = self.fixed[push.other - len(self.spheres)]
        entry["second_kind"], entry["fixture"], entry["size2"] = wall["kind"], wall["id"], 1
        entry["m2"] = entry["effective_m2"] = math.inf
        entry["x2"] = entry["x1"] + entry["r1"] * push.normal
        entry["v2"] = entry["v2_after"] = wall["velocity"]
        entry["v2n"] = entry["v2n_after"] = wall["velocity"] @ push.normal

    def _describe_body(self, entry: Any, k: str, row: int, push: _Push, change: Array) -> None:
        (rows, body), lever = self.bodies[self.place[row]], self._lever(row, push)
        entry["m" + k], entry["r" + k], entry["size" + k] = body.mass, self.spheres.radii[row], len(rows)
        entry["x" + k] = padded(self.spheres.positions[row])
        turning = lever @ np.linalg.solve(body.inertia, lever)
        entry["effective_m" + k] = 1 / (1 / body.mass + turning) if turning else body.mass
        before = self.motion[self._own(row)]
        for when, motion in (("", before), ("_after", before + change[self._own(row)])):
            entry[f"v{k}{when}"], entry[f"v{k}n{when}"] = motion[:3], motion @ np.r_[push.normal, lever]
            entry["turning" + when] += motion[3:] @ body.inertia @ motion[3:] / 2


def fire(spheres: Spheres, fixed: Array, bursts: Sequence[Burst], touches: Sequence[Touch]) -> tuple[Spheres, Array]:
    """The spheres just after some bursts, and the records: the bursts', and then those of the contacts that pushed.

    Spheres are named by their rows, and `fixed` is the rest of the kernel's bodies. The records have no time.
    A piece that is a lone sphere cannot spin, so the bursts also take over the energy of that spin.
    """
    pieces = parted(spheres, [burst.spheres for burst in bursts])
    found = [push for burst in bursts for push in _pushes_of(burst, pieces.positions)]
    system = _System(pieces, fixed, [*found, *(_Push(LASTING, *touch) for touch in touches)])
    is_kick, is_contact = system.kinds == KICK, system.kinds == LASTING
    energies = np.array([push.energy for push in system.pushes])
    spin_energy = spheres.own_spin[0] - pieces.own_spin[0]
    shares = is_kick / is_kick.sum() if is_kick.any() else energies / energies.sum()
    impulses = system.impulses(energies if is_kick.any() else energies + spin_energy * shares)
    change = system.change(impulses)
    works = impulses * (system.parting + system.loads @ change / 2)
    released = np.where(impulses > 0, energies, 0.0)
    if is_kick.any():  # they release whatever their velocities take
        released[is_kick] = works[is_kick] + (works[is_contact].sum() - spin_energy) / is_kick.sum()
    listed = np.flatnonzero(~is_contact | (impulses > 0))
    records = np.zeros(len(listed), ENTRY)
    records["shared"], records["impulse"], records["energy_lost"] = len(listed), impulses[listed], 0 - released[listed]
    records["fixture"][: len(found)] = np.arange(len(found))  # `Collision.from_entries` finds its companions by this
    records["turning"] = spin_energy * shares[listed]
    for entry, index in zip(records, listed, strict=True):
        system.describe(entry, system.pushes[index], change)
    return system.moved(change), records
