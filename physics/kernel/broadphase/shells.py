"""Neighbour lists, for a dense gas in 3D. There a sphere is hit many times before it gets anywhere.

Each sphere has an anchor, and strays from it by no more than the leash. Its shell lists the spheres whose anchors are
within one cell's width of its own, and no other can touch it. The grid then holds the anchors, and a sphere's crossing
is the end of its leash, where it drops a new anchor. Every event searches the whole shell, so a sphere ignores a
contact that comes after the other's next event. Most of those would go stale.
"""

import math

from numpy import uint64 as unsigned

from physics.kernel.broadphase.contact_times import time_to_plane
from physics.kernel.broadphase.grid import heads_in_a_cube, link, take_next, unlink
from physics.kernel.motion import motion_now
from physics.kernel.state import MOST_IN_A_SHELL, Common, Engine, Shell, Vector
from physics.kernel.vectors import dot, length, load, minus, store
from physics.support.compiling import inline, kernel
from physics.support.instructions import prefetch_one_of_many


@inline
def has_list(engine: Engine, sphere: int) -> bool:
    """One that had more neighbours than fit searches the grid, until its next anchor."""
    return engine.common[0].cells.leash > 0.0 and engine.grid.shells[unsigned(sphere)].count <= MOST_IN_A_SHELL


@inline
def time_on_the_leash(common: Common, shell: Shell, position: Vector, velocity: Vector, pull: Vector) -> float:
    """The wait (s) until it is taut. On a curved path, this may be too soon."""
    offset, leash = minus(position, load(shell.anchor)), common.cells.leash
    if common.accelerating:
        return time_to_plane(leash - length(offset), length(velocity), length(pull))
    outward, speed_squared = dot(offset, velocity), dot(velocity, velocity)
    root = math.sqrt(max(outward * outward + speed_squared * (leash * leash - dot(offset, offset)), 0.0))
    return max(root - outward, 0.0) / speed_squared if speed_squared > 0.0 else math.inf


@inline
def _are_near(common: Common, anchor: Vector, other: Shell) -> bool:
    offset = minus(load(other.anchor), anchor)
    return dot(offset, offset) < common.cells.base_cell * common.cells.base_cell


@inline
def _add(shell: Shell, sphere: int) -> None:
    if shell.count < MOST_IN_A_SHELL:
        shell.spheres[unsigned(shell.count)] = sphere
    shell.count = min(shell.count, MOST_IN_A_SHELL) + 1


@inline
def _drop(shell: Shell, sphere: int) -> None:
    if shell.count <= MOST_IN_A_SHELL:
        for index in range(shell.count):
            if shell.spheres[unsigned(index)] == sphere:
                shell.count -= 1
                shell.spheres[unsigned(index)] = shell.spheres[unsigned(shell.count)]
                return


@kernel
def _find_anchors(engine: Engine, sphere: int) -> int:
    """List the spheres whose anchors are near this one's. Return their number."""
    common, grid, kept = engine.common[0], engine.grid, 0
    anchor = load(grid.shells[sphere].anchor)
    visited, end = 0, heads_in_a_cube(grid, engine.bodies[sphere])
    while visited < end:
        other = grid.nearby[unsigned(visited)]
        prefetch_one_of_many(grid.shells, grid.links[unsigned(other)], 0)
        visited, end = visited + 1, take_next(grid, other, end)
        grid.nearby[unsigned(kept)] = other
        kept += _are_near(common, anchor, grid.shells[unsigned(other)]) & (other != sphere)
    common.counts.work += 8 * kept
    return kept


@kernel
def drop_anchor(engine: Engine, sphere: int) -> None:
    """Where the sphere is now. It leaves the lists of those that are now too far, and joins those of the newly near."""
    common, grid, body = engine.common[0], engine.grid, engine.bodies[sphere]
    shell, anchor = grid.shells[sphere], motion_now(common, body)[0]
    old, had_one = load(shell.anchor), shell.is_anchored
    if had_one:
        is_listed = has_list(engine, sphere)
        for index in range(shell.count if is_listed else _find_anchors(engine, sphere)):
            other = grid.shells[unsigned(shell.spheres[index] if is_listed else grid.nearby[index])]
            if not _are_near(common, anchor, other):
                _drop(other, sphere)
        unlink(grid, body, sphere)
    store(shell.anchor, anchor)
    for axis in range(3):
        body.cell[axis] = math.floor(anchor[axis] / common.cells.base_cell)
    link(grid, body, sphere)
    shell.count, shell.is_anchored = 0, True
    for index in range(_find_anchors(engine, sphere)):
        neighbour = grid.nearby[unsigned(index)]
        _add(shell, neighbour)
        if not (had_one and _are_near(common, old, grid.shells[unsigned(neighbour)])):
            _add(grid.shells[unsigned(neighbour)], sphere)
            prefetch_one_of_many(engine.bodies, neighbour, 0)
