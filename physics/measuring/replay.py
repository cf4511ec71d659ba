"""A measured run as spheres that can be shown, and its hits as the law would have them."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from physics.measuring.bodies import Body
from physics.measuring.hits import MeasuredHit, label_of
from physics.measuring.measurement import Measurement
from physics.measuring.runs import MeasuredRun
from physics.observables.moments import Moment
from physics.recordings.vocabulary import color_in
from physics.records import Collision, collide
from physics.scenes.scene import Scene
from physics.spheres import COLORS, LONGEST_NAME, NO_COLOR, Spheres
from physics.support.arrays import Array

_FLAT = 0.04  # share of the longest travel
_USUAL_RADIUS, _CARTS_RADIUS = 1 / 25, 1 / 12  # shares of the longest travel
_LIKELY_GAP = (0.02, 0.5)  # shares of it; carts that are nearer or farther at a hit have no common zero


@dataclass(frozen=True, eq=False)
class Replay:
    measurement: Measurement
    run: int  # from 1

    @property
    def result(self) -> MeasuredRun:
        return self.measurement.results[self.run - 1]

    @property
    def bodies(self) -> list[Body]:
        return self.result.bodies

    @cached_property
    def hits(self) -> list[MeasuredHit]:
        return [hit for hit in self.measurement.hits if hit.run == self.run]

    @cached_property
    def span(self) -> tuple[float, float]:
        times = np.concatenate([body.track.times for body in self.bodies])
        return float(times.min()), float(times.max())

    @cached_property
    def dimensions(self) -> int:
        """A last axis along which next to nothing moves is left out."""
        moves = np.max([np.ptp(body.track.positions, axis=0) for body in self.bodies], axis=0)
        return 1 + int(np.flatnonzero(moves > _FLAT * moves.max()).max(initial=0))

    @cached_property
    def is_upside_down(self) -> bool:
        return bool(self.floor and self.dimensions == 2 and self.floor["normal"].value[1] > 0.7)

    def _staged(self, vectors: Array) -> Array:
        """From the file's axes to the stage's."""
        return np.asarray(vectors[..., : self.dimensions] * ([1, -1] if self.is_upside_down else 1))

    @cached_property
    def _layout(self) -> tuple[float, Array]:
        """The radius of all bodies, and a shift for each, so that those of the first hits touch."""
        extent = max(float(np.ptp(body.track.positions, axis=0).max()) for body in self.bodies) or 1.0
        axes = self.bodies[0].track.positions.shape[1]
        radius = extent * (_CARTS_RADIUS if axes == 1 and not self.floor else _USUAL_RADIUS)
        shifts = np.zeros((len(self.bodies), axes))
        widest = _LIKELY_GAP[1] if axes == 1 else math.inf  # in a plane, the gap's direction is proof enough
        placed: set[int] = set()
        for hit in (*self.hits, *self.result.bursts):
            if len(hit.bodies) == 1 or placed >= set(hit.bodies):
                continue
            one, other = hit.bodies
            gap, normal = np.diff(hit["positions"].value + shifts[[one, other]], axis=0)[0], hit["normal"].value
            apart = float(np.linalg.norm(gap))
            if not (gap @ normal > 0.7 * apart and _LIKELY_GAP[0] < apart / extent < widest):
                shifts[one if other in placed else other] += (2 * radius * normal - gap) * (
                    -1 if other in placed else 1
                )
            elif not placed:
                radius = apart / 2
            placed |= set(hit.bodies)
        return radius, shifts

    @property
    def shifts(self) -> Array:
        """For each body, from the file's positions to the stage's."""
        return self._layout[1]

    @property
    def is_shifted(self) -> bool:
        return bool(self.shifts.any())

    @cached_property
    def masses(self) -> Array:
        """Where they were not given, in the ratios that the hits imply."""
        known = {index: mass for index, body in enumerate(self.bodies) if (mass := self.mass_given(body))}
        for hit in (each for each in (*self.hits, *self.result.bursts) if "mass_ratio" in each):
            (one, other), ratio = hit.bodies, abs(float(hit["mass_ratio"].value))
            known.setdefault(one, known.get(other, ratio) / ratio)
            known.setdefault(other, known[one] * ratio)
        return np.array([known.get(index, 1.0) for index in range(len(self.bodies))])

    def mass_given(self, body: Body) -> float | None:
        return self.measurement.masses.get((self.run, body.track.name))

    @cached_property
    def names(self) -> list[str]:
        """Empty for a body that the file only numbers."""
        names = (" ".join(label_of(body).split())[:LONGEST_NAME] for body in self.bodies)
        return ["".join(filter(str.isprintable, name)) if name != str(n) else "" for n, name in enumerate(names, 1)]

    @cached_property
    def colors(self) -> Array:
        """A cart called Red is not drawn blue. If the names do not tell all bodies apart, they get the usual ones."""
        named = [color for body in self.bodies if (color := color_in(body.track.name))]
        are_distinct = len(set(named)) == len(self.bodies)
        return np.array([COLORS[color] for color in named] if are_distinct else [NO_COLOR] * len(self.bodies))

    def bounds(self) -> Array:
        radius, shifts = self._layout
        places = np.vstack([body.track.positions + shift for body, shift in zip(self.bodies, shifts, strict=True)])
        places = self._staged(places)
        return np.stack([places.min(axis=0) - 3 * radius, places.max(axis=0) + 3 * radius])

    def _state(self, index: int, time: float) -> tuple[Array, Array]:
        """Near a hit the velocity is its fit's, so that the stage agrees with the card."""
        body = self.bodies[index]
        place = body.track.at(np.array([time]))[0]
        near = [h for h in self.hits if index in h.bodies and h.fit.windows.start <= time <= h.fit.windows.end]
        if hit := min(near, key=lambda each: abs(each.time - time), default=None):
            own, side = hit.bodies.index(index), int(time > hit.time)
            if hit.fit.windows.last_before < time < hit.fit.windows.first_after:
                place = hit.fit.curves.position(own, side, np.array([time]))[0]
            if time > hit.fit.curves.stop(own):
                return place, 0 * place
            start = hit["after" if side else "before"].value[own]
            return place, start + hit["accelerations"].value[own, side] * (time - hit.time)
        return place, body.velocity(time)

    def moment(self, time: float) -> Moment:
        radius, shifts = self._layout
        there = [n for n, body in enumerate(self.bodies) if body.track.times[0] <= time <= body.track.times[-1]]
        states = np.reshape([self._state(index, time) for index in there], (len(there), 2, shifts.shape[1]))
        states[:, 0] += shifts[there]
        places, velocities = self._staged(states).swapaxes(0, 1)
        looks = [("cart", "puck", "ball")[self.dimensions - 1 if self.floor is None else 2]] * len(there)
        names = [self.names[index] for index in there]
        spheres = Spheres.checked(
            places, velocities, self.masses[there], radius, dimensions=self.dimensions, names=names, looks=looks,
            colors=self.colors[there],
        )  # fmt: skip
        past = [len(hit.bodies) for hit in self.hits if hit.time < time]
        gravity = np.zeros(self.dimensions) if self.floor is None else self._staged(self._gravity(self.floor))
        return Moment(time, np.array(there, int) + 1, spheres, None, gravity, 0.0, (past.count(2), past.count(1)))

    @property
    def floor(self) -> MeasuredHit | None:
        """The first bounce on one."""
        return next((hit for hit in self.hits if hit.against == "floor"), None)

    @staticmethod
    def _gravity(bounce: MeasuredHit) -> Array:
        down = bounce["normal"].value
        return np.asarray(down * (bounce["accelerations"].value[0].mean(axis=0) @ down))

    def as_measured(self, hit: MeasuredHit) -> Collision:
        after = self._staged(hit["after"].value)
        return self._record(hit, hit.restitution, after, self._before(hit))

    def ideal(self, hit: MeasuredHit, e: float) -> Collision:
        """From the measured velocities before it, with this e, and with momentum kept."""
        before, normal = self._before(hit), self._staged(hit["normal"].value)
        if len(hit.bodies) == 1:
            return self._record(hit, e, before - (1 + e) * (before @ normal)[:, None] * normal, before)
        m1, m2 = self.masses[list(hit.bodies)]
        exact = collide(m1, m2, (0 * normal).tolist(), normal.tolist(), before[0], before[1], e)
        return self._record(hit, e, np.array([exact.v1_after, exact.v2_after]), before)

    def _before(self, hit: MeasuredHit) -> Array:
        return self._staged(hit["before"].value)

    def _record(self, hit: MeasuredHit, e: float, after: Array, before: Array) -> Collision:
        (radius, shifts), own, is_pair = self._layout, list(hit.bodies), len(hit.bodies) == 2
        normal, masses = self._staged(hit["normal"].value), self.masses[own]
        places = self._staged(hit["positions"].value + shifts[own])
        lost = float(masses @ (before**2 - after**2).sum(axis=1)) / 2
        if not is_pair:
            places, before, after = (
                np.vstack([places, places + radius * normal]),
                *(np.vstack([v, 0 * v]) for v in (before, after)),
            )
        vectors = {"x1": places[0], "x2": places[1], "v1": before[0], "v2": before[1], "normal": normal}
        vectors |= {"v1_after": after[0], "v2_after": after[1]}
        fields: dict[str, Any] = {key: tuple(each.tolist()) for key, each in vectors.items()}
        fields |= zip(
            ("v1n", "v2n", "v1n_after", "v2n_after"), (np.vstack([before, after]) @ normal).tolist(), strict=True
        )
        return Collision(
            **fields, m1=float(masses[0]), m2=float(masses[1]) if is_pair else math.inf, e=e, energy_lost=lost,
            impulse=float(masses[0] * (before[0] - after[0]) @ normal), time=hit.time, kind="hit", first=own[0] + 1,
            second=own[1] + 1 if is_pair else None, wall=hit.wall,
            r1=radius, r2=radius if is_pair else 0.0, shared=1,
        )  # fmt: skip

    def scene(self, hit: MeasuredHit, e: float) -> Scene:
        """The ideal hit, a little before it happens."""
        ideal, names = self.ideal(hit, e), np.array([self.names[index] for index in hit.bodies], object)
        colors = self.colors[list(hit.bodies)].astype(np.int32)
        if ideal.second:
            touching = np.add(ideal.x1, np.multiply(ideal.normal, 2 * ideal.r1))
            scene = Scene.of_hit(replace(ideal, x2=tuple(touching.tolist())))
            looks = np.array([("cart", "puck", "ball")[self.dimensions - 1]] * 2, object)
            return replace(scene, spheres=replace(scene.spheres, names=names, looks=looks, colors=colors))
        sideways = math.dist(ideal.v1, np.multiply(ideal.normal, ideal.v1n))
        if hit.against == "stop":
            axes, size = min(self.dimensions, 2), 24 * ideal.r1
            place, velocity = [0, -size / 3 * min(sideways / ideal.v1n, 1)][:axes], [ideal.v1n, sideways][:axes]
            look = ("cart", "puck")[axes - 1]
            body = Spheres.checked(
                [place], [velocity], ideal.m1, ideal.r1, dimensions=axes, names=names, looks=[look], colors=colors
            )
            return Scene(body, restitution=e, wall_restitution=e, box=(size,) * axes)
        pull = float(np.linalg.norm(self._gravity(hit)))
        drop = ideal.v1n**2 / (2 * pull)
        height = 1.2 * drop + 2 * ideal.r1
        width = 2 * height + 8 * sideways * ideal.v1n / pull
        start = [[0.4 * height - width / 2, drop + ideal.r1 - height / 2]]
        ball = Spheres.checked(start, [[sideways, 0]], ideal.m1, ideal.r1, names=names, colors=colors)
        return Scene(ball, restitution=e, wall_restitution=e, box=(width, height), gravity=(0.0, -pull))
