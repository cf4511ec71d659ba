"""Looking into a world: its grid, its coming paths, and why two spheres will or will not meet."""

import math
import time as clock
from dataclasses import dataclass
from typing import Literal

import numpy as np

from physics import edits
from physics.kernel import probes
from physics.kernel.state import BURST, KICK, LASTING, NOBODY
from physics.observables.moments import in_flight
from physics.parts import String
from physics.records import Collision, fixture_name
from physics.support import validation
from physics.support.arrays import Array
from physics.timeline.history import History
from physics.world import World


@dataclass(frozen=True)
class GridLevel:
    width: float  # m
    cells: Array  # (occupied cells, dimensions): the lowest corner of each, in widths
    occupancy: Array


@dataclass(frozen=True)
class Neighbourhood:
    low: Array  # m; corners of the cells that the sphere searches on its own level
    high: Array
    candidates: Array  # rows of the spheres that it is tested against
    obstacles: tuple[str, ...]  # the same, by the names that records give
    event_time: float  # s
    event_place: Array  # m; where the sphere will then be
    event: Literal["sphere", "wall", "crossing", "stale", "search", "none"]
    partner: int | str | None  # an id or a wall


@dataclass(frozen=True)
class Verdict:
    outcome: Literal["contact", "preempted", "miss", "parting", "abreast", "glued", "turning"]
    time: float = math.inf  # s; of the contact that their present courses lead to
    miss: float = 0.0  # m between the surfaces at their nearest
    first: Collision | None = None  # the hit that comes first
    nearest: tuple[tuple[float, ...], ...] = ()  # m; the two centres when they miss
    passing: float = math.inf  # s until then


@dataclass(frozen=True)
class Forecast:
    paths: dict[int, Array]  # by id: positions from now up to its second contact
    first_contacts: list[Collision]
    is_cut_short: bool = False  # by the budget


def grid_levels(world: World) -> list[GridLevel]:
    """The cells under which the engine has filed the spheres."""
    simulation, found = world.simulation, []
    for index, level in enumerate(simulation.engine.grid.levels):
        steps = simulation.spheres["cell"][simulation.spheres["level"] == index, : world.dimensions]
        cells = steps >> (level["shift"] - level["step"])
        order = np.lexsort(cells.T)
        starts = np.flatnonzero(np.r_[True, np.diff(cells[order], axis=0).any(axis=1)])
        width = float(simulation.common.cells.base_cell * 2.0 ** level["shift"])
        found.append(GridLevel(width, cells[order[starts]], np.diff(np.r_[starts, len(cells)])))
    return found


def pair_tests(world: World) -> tuple[int, int]:
    """Pair tests made so far, and those that testing all pairs after each change would need."""
    common = world.simulation.common
    changes = len(world) / 2 + 2 * world.sphere_hits + world.wall_hits
    return int(common.counts.pair_tests), int(changes * max(len(world) - 1, 0))


def neighbourhood(world: World, sphere: int) -> Neighbourhood:
    index, engine = world.index_of(sphere), world.simulation.engine
    corners = np.zeros((2, 3))
    found = engine.grid.nearby[: probes.search(engine, index, corners)]
    low, high = corners[:, : world.dimensions]
    body, candidates = engine.bodies[index], np.sort(found[(found != index) & (found < len(world))])
    fixed = dict.fromkeys(fixture_name(each.kind, each.id) or "" for each in engine.bodies[found[found >= len(world)]])
    partner = int(body["partner"])
    time = float(min(body["crossing_time"], body["hit_time"]))
    wait, (position, velocity) = min(time - world.time, 1e30), world.simulation.motion(index, index + 1)[:, 0]
    then = position + (velocity + body["acceleration"][: world.dimensions] * wait / 2) * wait
    place = (low, high, candidates, tuple(fixed), time, then)
    if body["crossing_time"] < body["hit_time"]:
        return Neighbourhood(*place, "crossing", None)
    if partner == NOBODY or body["hit_time"] == math.inf:
        return Neighbourhood(*place, "none", None)
    if partner == index:
        return Neighbourhood(*place, "search", None)
    if wall := fixture_name(engine.bodies[partner].kind, engine.bodies[partner].id):
        return Neighbourhood(*place, "wall", wall)
    fresh = engine.bodies[partner]["version"] == body["partner_version"]
    return Neighbourhood(*place, "sphere" if fresh else "stale", int(world.ids[partner]))


def _is_steered(world: World, rows: list[int]) -> bool:
    """Whether a turning body, a heap or a string takes one of some spheres off its parabola."""
    tethered = {sphere for part in world.parts.values() if isinstance(part, String) for sphere in part.involved}
    return bool((world.simulation.spheres["until"][rows] < math.inf).any() or tethered & set(world.ids[rows].tolist()))


def near_miss(world: World, one: int, other: int) -> Verdict | None:
    """If two spheres that fly alike are going to pass each other."""
    rows = [world.index_of(one), world.index_of(other)]
    unlike = np.ptp(world.accelerations[rows], axis=0).any()
    if unlike or _is_steered(world, rows) or probes.pair_wait(world.simulation.engine, *rows) < math.inf:
        return None
    return verdict if (verdict := will_they_meet(world, one, other)).nearest else None


def will_they_meet(world: World, one: int, other: int) -> Verdict:
    rows = [world.index_of(one), world.index_of(other)]
    everyone = world.spheres
    bodies = [everyone.body_of(row) for row in rows]
    if rows[1] in bodies[0]:
        return Verdict("glued")
    involved = world.ids[np.concatenate(bodies)]
    if _is_steered(world, rows):  # only running it tells where these spheres go
        first = _first_contact(world, involved, validation.LARGEST)
        return (
            Verdict("contact", first.time)
            if first and {first.first, first.second} == {one, other}
            else Verdict("turning")
        )
    wait = probes.pair_wait(world.simulation.engine, *rows)
    if wait == math.inf:
        spheres = everyone[rows]
        offset, drift = (np.diff(spheres.positions, axis=0)[0], np.diff(spheres.velocities, axis=0)[0])
        if not drift.any():
            return Verdict("abreast")
        if offset @ drift >= 0:
            return Verdict("parting")
        passing = -(offset @ drift) / (drift @ drift)
        nearest = in_flight(spheres.positions, spheres.velocities, world.accelerations[rows], passing)[0]
        gap = max(0.0, math.hypot(*(offset + drift * passing)) - spheres.radii.sum())
        return Verdict("miss", miss=gap, nearest=tuple(map(tuple, nearest.tolist())), passing=passing)
    first = _first_contact(world, involved, world.time + wait * (1 - 1e-9))
    if first and {first.first, first.second} != {one, other}:
        return Verdict("preempted", world.time + wait, first=first)
    return Verdict("contact", world.time + wait)


def _first_contact(world: World, spheres: Array, until: float) -> Collision | None:
    """Of any of some spheres, as far as a short run of a copy gets."""
    future, found = world.copy(), list[Collision]()

    def watch(entries: Array) -> None:
        theirs = np.isin(entries["first"], spheres) | np.isin(entries["second"], spheres)
        theirs &= (entries["kind"] != LASTING) | (entries["time"] > world.time)
        found.extend(Collision.from_entry(e, world.dimensions) for e in entries[theirs][:1])

    future.apply(edits.Release())
    future.listen(watch)
    for _ in range(200):
        if future.advance_to(until, budget=0) or found:
            break
    return found[0] if found else None


def forecast(history: History, spheres: list[int], horizon: float, budget: float) -> Forecast:
    """Run a copy ahead, with any edits that lie ahead, for so many seconds or until the budget (s) is spent."""
    world, run, deadline = history.world, history.future(), clock.perf_counter() + budget
    future, rows = run.world, np.searchsorted(world.ids, spheres)
    contacts: dict[int, list[Collision]] = {sphere: [] for sphere in spheres}

    def watch(entries: Array) -> None:
        for sphere, seen in contacts.items():
            if len(seen) < 2:
                own = (entries["first"] == sphere) | (entries["second"] == sphere)
                own = entries[own & (entries["kind"] != LASTING)]
                is_burst = np.isin(own["kind"], (BURST, KICK)).any()  # all its pushes are one change of course
                own = own[: 1 if is_burst else 2 - len(seen)]
                seen.extend(Collision.from_entry(entry, world.dimensions) for entry in own)

    future.listen(watch)
    samples = [(future.time, future.positions[rows])]
    for time in np.linspace(world.time, world.time + horizon, 41)[1:]:
        arrived = run.seek(time, deadline - clock.perf_counter())
        if not np.array_equal(future.ids, world.ids):
            break  # a sphere comes or goes
        samples.append((future.time, future.positions[rows]))
        if not arrived or clock.perf_counter() > deadline or all(len(c) > 1 for c in contacts.values()):
            break
    paths = {}
    for column, (sphere, seen) in enumerate(contacts.items()):
        end = seen[1].time if len(seen) > 1 else math.inf
        points = [(time, tuple(places[column])) for time, places in samples if time <= end]
        points += [(hit.time, hit.x1 if hit.first == sphere else hit.x2) for hit in seen]
        paths[sphere] = np.array([place for _, place in sorted(points, key=lambda point: point[0])])
    firsts = {(s[0].time, s[0].first, s[0].second): s[0] for s in contacts.values() if s}
    return Forecast(paths, sorted(firsts.values(), key=lambda hit: hit.time), clock.perf_counter() > deadline)
