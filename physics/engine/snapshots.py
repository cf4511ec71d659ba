"""A world put aside, and the memory that takes."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from physics.engine import tables
from physics.engine.simulation import Simulation
from physics.engine.workbench import Notes
from physics.kernel.arrays import aligned_bodies, new_queue
from physics.kernel.broadphase import sizing
from physics.kernel.ties import Glue
from physics.settings import Settings
from physics.support.arrays import Array


@dataclass(frozen=True)
class Frozen:
    """Everything that decides a simulation's future."""

    settings: Settings
    obstacles: Array
    ties: tuple[Array, ...]  # empty if there are none
    common: Array
    bodies: Array
    traits: Array
    fixtures: Array
    times: Array
    levels: Array
    heads: Array
    links: Array
    watches: Array
    shells: Array

    @cached_property
    def nbytes(self) -> int:
        return sum(each.nbytes for each in (*vars(self).values(), *self.ties) if isinstance(each, np.ndarray))


def freeze(simulation: Simulation) -> Frozen:
    common, bodies, traits, fixtures, queue, grid, _ = simulation.engine
    arrays = map(tables.copied, (common, bodies, traits, fixtures, queue.times, *grid[:5]))
    ties = tables.lasting_part(simulation.ties) if simulation.ties else ()
    return Frozen(simulation.settings, grid.obstacles, ties, *arrays)


def thaw(simulation: Simulation, frozen: Frozen) -> None:
    recording = simulation.common.recording
    simulation.engine.common[:] = frozen.common
    simulation.common.recording, simulation.settings = recording, frozen.settings
    bodies = aligned_bodies(len(frozen.bodies))
    bodies.view(np.uint8)[:] = frozen.bodies.view(np.uint8)
    grid = sizing.empty_grid(tables.copied(frozen.levels), len(frozen.heads), len(frozen.links))
    grid.heads[:], grid.links[:], grid.watches[:] = frozen.heads, frozen.links, frozen.watches
    grid = sizing.with_shells(sizing.with_obstacles(grid, frozen.obstacles, len(frozen.fixtures)), len(frozen.shells))
    grid.shells.view(np.uint8)[:] = frozen.shells.view(np.uint8)
    simulation.engine = simulation.engine._replace(
        bodies=bodies,
        traits=tables.copied(frozen.traits),
        fixtures=tables.copied(frozen.fixtures),
        queue=new_queue(frozen.times.copy()),
        grid=grid,
    )
    room, simulation.ties = len(simulation.ties.loads) if simulation.ties else tables.LEAST_ROOM, None
    if frozen.ties:
        links, rigids, rests, holds = map(tables.copied, frozen.ties)
        simulation.take_ties(tables.with_scratch(Glue(links, rigids), rests, holds, room))


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A moment of a world, from which its future follows bit for bit."""

    frozen: Frozen
    notes: Notes

    @property
    def time(self) -> float:
        return float(self.frozen.common[0].now)

    @property
    def events(self) -> int:
        return int(self.frozen.common[0].counts.events)

    @property
    def work(self) -> int:
        """A rough count of the inner steps so far."""
        return int(self.frozen.common[0].counts.work)

    @property
    def nbytes(self) -> int:
        return self.frozen.nbytes + self.notes.start.nbytes + self.notes.ids.nbytes


def bytes_of(snapshots: Iterable[Snapshot]) -> int:
    """Snapshots with no edit between them share their notes."""
    sizes = {}
    for each in snapshots:
        sizes[id(each)], sizes[id(each.notes.start)] = (
            each.frozen.nbytes,
            each.notes.start.nbytes + each.notes.ids.nbytes,
        )
    return sum(sizes.values())
