"""Judging the changes of velocity: each must be a hit that follows the law."""

import numpy as np

from physics.checking.contacts import Contacts, angle
from physics.checking.encounters import Encounters
from physics.checking.report import Doubt, Fault, Finding
from physics.checking.steps import Steps, dot, ratio, size
from physics.checking.walls import Walls
from physics.kernel.state import Array

_SPARSE_TRAVEL = 0.5  # contact distances a frame; beyond this a late normal could point anywhere
_GROUP_LENIENCE = 25  # stepped engines keep energy poorly when several contacts share a step


def _estimate(given: float | None, measured: Array, trusted: Array, blur: Array) -> tuple[float | None, Array]:
    """The e to expect, and which measured values disagree. An estimate is the median of the sharpest."""
    if given is not None:
        return given, abs(measured - given) > blur
    if not trusted.any():
        return None, np.zeros(len(measured), bool)
    sharpest = np.flatnonzero(trusted & (blur <= 2 * blur[trusted].min() + 0.02))
    middle = sharpest[np.argsort(measured[sharpest])[(len(sharpest) - 1) // 2]]
    estimate = float(np.clip(measured[middle], 0, 1))
    return estimate, abs(measured - estimate) > np.maximum(blur, blur[middle])


class Rebounds:
    def __init__(self, steps: Steps, near: Encounters, walls: Walls, tolerance: float) -> None:
        self.steps, self.near, self.walls, self.tolerance = steps, near, walls, tolerance
        self.kicked = steps.kicked
        self.unexplained = self.kicked.copy()
        self.group_size = self._over_group(np.ones(len(self.kicked)))
        self.hidden = near.crowded | (self._over_group(~steps.known) > 0)

    def _over_group(self, values: Array) -> Array:
        return np.bincount(self.near.group, values, len(values))[self.near.group]

    def _pairs(self) -> tuple[Array, Array]:
        """Spheres in contact, where neither has another partner that could explain its kick."""
        near, kicked = self.near, self.kicked
        first, second = near.first[near.in_contact], near.second[near.in_contact]
        both = kicked[first] & kicked[second]
        partners = np.bincount(np.r_[first[both], second[both]], minlength=len(kicked))
        alone = (self.group_size[first] == 2) & (kicked[first] != kicked[second])
        alone &= ~self.walls.explains[np.where(kicked[first], first, second)] & ~self.hidden[first]
        chosen = alone | (both & (partners[first] == 1) & (partners[second] == 1))
        return first[chosen], second[chosen]

    def judge_pairs(self, restitution: float | None) -> tuple[float | None, list[Finding]]:
        steps, tolerance = self.steps, self.tolerance
        first, second = self._pairs()
        hits = Contacts.of_pairs(steps, first, second)
        noise = steps.speed_noise[first] + steps.speed_noise[second]
        offset, reach = steps.x0[second] - steps.x0[first], hits.radii.sum(axis=0)
        move = (steps.v0[second] - steps.v0[first]) * steps.duration[first, None]
        push, closing, e = hits.push, hits.closing, hits.measured_e
        e_tolerance = tolerance + 3 * ratio(noise, abs(closing))
        straight = tolerance + ratio(noise, size(push)) + 2 * steps.place_noise[first] / reach
        lateness = np.maximum(angle(offset, hits.normal), angle(offset + move, hits.normal))
        askew = angle(push, hits.normal)
        sparse = (size(move) > _SPARSE_TRAVEL * reach) & (askew > straight)
        mixed = (self.group_size[first] > 2) | self.hidden[first]
        mixed |= self.walls.near[first].any(axis=(1, 2)) | self.walls.near[second].any(axis=(1, 2))

        pulled = dot(push, hits.normal) < -0.5 * size(push)
        trusted = ~sparse & ~mixed & ~pulled & (closing > 0)
        expected, wrong_e = _estimate(restitution, e, trusted, e_tolerance)
        wrong_e &= closing > 0
        impulses = hits.masses * [size(steps.kick[first]), size(steps.kick[second])]
        mass_noise = (hits.masses * steps.speed_noise[np.stack([first, second])]).sum(axis=0)
        speeds = [size(velocities[1] - velocities[0]) for velocities in (hits.before, hits.after)]
        lost_momentum = size(hits.momentum_change) > tolerance * impulses.sum(axis=0) + mass_noise
        energy_noise = mass_noise * (size(hits.before[0]) + size(hits.before[1]))
        gained = (speeds[1] > speeds[0] + tolerance * abs(closing) + 2 * noise) | lost_momentum
        stuck = (pulled & (closing > 0)) | (wrong_e & (abs(e) <= e_tolerance))
        faults: dict[Fault, Array] = {
            "momentum_not_kept": lost_momentum,
            "energy_gained": gained & (hits.energy_change > np.where(lost_momentum, energy_noise, 0)),
            "stuck": stuck & ~sparse,
            "wrong_restitution": wrong_e & ~stuck & ~sparse,
            "off_centre": (askew > straight + 1.1 * lateness) & ~stuck & ~sparse,
        }
        # Where others were near, a pair that looks wrong is left to the check of its whole group.
        kept = ~(mixed & (np.any(list(faults.values()), axis=0) | sparse))
        self.unexplained[first[kept]] = self.unexplained[second[kept]] = False
        doubts: list[Doubt | None] = ["sparse" if each else None for each in sparse]
        found = hits.findings(1.0 if expected is None else expected, faults, doubts)
        return expected, [finding for finding, keep in zip(found, kept, strict=True) if keep]

    def judge_walls(self, restitution: float | None) -> tuple[float | None, list[Finding]]:
        steps, walls, tolerance = self.steps, self.walls, self.tolerance
        lone = self.unexplained & (self.group_size == 1) & ~self.hidden
        rows, axis, side = np.nonzero(walls.pushes & lone[:, None, None])
        self.unexplained[rows] = False
        hits = Contacts.of_walls(steps, rows, 2 * axis + side, walls.corners)
        closing, e, duration = hits.closing, hits.measured_e, steps.duration[rows]
        gravity_step = abs(steps.gravity[axis]) * duration
        e_tolerance = tolerance + ratio(3 * steps.speed_noise[rows] + 3 * gravity_step, abs(closing))
        width = np.diff(walls.corners, axis=0)[0, axis] - 2 * steps.radius[rows]
        may_bounce_twice = (closing <= 3 * gravity_step) & (gravity_step > 0)
        sparse = may_bounce_twice | (abs(closing) * duration > width)
        judged = ~sparse & walls.given
        expected, wrong_e = _estimate(restitution, e, ~sparse & (closing > 0), e_tolerance)
        faults: dict[Fault, Array] = {
            "energy_gained": judged & ((e > 1 + e_tolerance) | (closing <= 0)),
            "wrong_restitution": judged & wrong_e & (closing > 0),
            "off_centre": judged & ~walls.explains[rows],
        }
        doubt: Doubt = "sparse" if walls.given else "unknown_wall"
        doubts = [None if each else doubt for each in judged]
        return expected, hits.findings(1.0 if expected is None else expected, faults, doubts)

    def judge_jumps(self) -> list[Finding]:
        """Spheres that got farther than their speed could take them, with nothing near."""
        steps = self.steps
        reach = 2 * steps.travel + np.linalg.norm(steps.gravity) * steps.duration**2 + steps.radius + steps.place_noise
        jumped = (size(steps.x1 - steps.x0) > reach) & (self.group_size == 1) & ~self.hidden
        return [
            Finding(float(steps.start[row] + steps.duration[row]), (int(steps.sphere[row]) + 1,), ("jumped",))
            for row in np.flatnonzero(jumped)
        ]

    def judge_the_rest(self) -> list[Finding]:
        """What no single hit explains can still be held to the conservation laws, as a group."""
        steps, group, mass = self.steps, self.near.group, self.steps.mass
        rows = np.flatnonzero(self.unexplained)
        if not len(rows):
            return []
        rows = rows[np.argsort(group[rows], kind="stable")]
        starts = np.flatnonzero(np.r_[True, np.diff(group[rows]) != 0])
        leaders = rows[starts]

        def total(values: Array) -> Array:
            columns = values.reshape(len(group), -1).T
            return np.column_stack([np.bincount(group, c, len(group))[group[leaders]] for c in columns])

        walled = total(self.walls.near.sum(axis=2)) > 0
        momentum = total(mass[:, None] * steps.kick)
        allowed = total(mass * (self.tolerance * size(steps.kick) + steps.speed_noise))[:, 0]
        energy = total(mass * dot(steps.kick, steps.v0 + steps.kick / 2))[:, 0]
        blur = steps.speed_noise + 2 * np.linalg.norm(steps.gravity) * steps.duration
        speed = np.maximum(size(steps.v0), size(steps.v1)) + blur
        lenience = total(mass * speed * (_GROUP_LENIENCE * self.tolerance * size(steps.kick) + blur))[:, 0]
        judged = ~self.hidden[leaders]
        lone = judged & (self.group_size[leaders] == 1)
        lost = judged & (size(np.where(walled, 0.0, momentum)) > allowed)
        found = []
        for index, (leader, members) in enumerate(zip(leaders, np.split(rows, starts[1:]), strict=True)):
            faults: list[Fault] = []
            if lost[index]:
                faults.append("nothing_near" if lone[index] else "momentum_not_kept")
            if judged[index] and energy[index] > lenience[index] and "nothing_near" not in faults:
                faults.append("energy_gained")
            found.append(Finding(
                float(steps.start[leader] + steps.duration[leader] / 2),
                tuple(sorted((steps.sphere[members] + 1).tolist())), tuple(faults), "sparse",
                momentum_change=tuple(momentum[index].tolist()), energy_change=float(energy[index]),
            ))  # fmt: skip
        return found
