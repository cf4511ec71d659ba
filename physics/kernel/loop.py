"""The event loop, and the other kernels through which Python changes a world.

`run` is compiled twice. With None for its ties it knows only lone spheres, and is ready sooner.
It asks for room when it first needs the rest.
"""

import math

from physics.kernel import piston
from physics.kernel.broadphase.grid import link, step_width, unlink
from physics.kernel.broadphase.lookahead import fetch_ahead
from physics.kernel.broadphase.predict import predict_among
from physics.kernel.broadphase.shells import drop_anchor
from physics.kernel.broadphase.shortlists import shortlist
from physics.kernel.contact.pressing import press
from physics.kernel.contact.ticks import tick
from physics.kernel.glue.bodies import catch_up_body, launch, rigid_of
from physics.kernel.hits.meeting import meet
from physics.kernel.hits.rolling import roll_on
from physics.kernel.hits.rounds import hit_together
from physics.kernel.hits.sliding import let_fall
from physics.kernel.motion import catch_up, motion_now
from physics.kernel.queue import earliest, invalidate
from physics.kernel.spinning import catch_up_spin
from physics.kernel.state import NO_FACE, NOBODY, NOTHING, PRESS, ROUND, SPHERE, SQUEEZE, TICK, UNPREDICTED, Engine
from physics.kernel.ties import Ties
from physics.support.arrays import Array
from physics.support.compiling import entry, kernel

# Why `run` returned
ARRIVED, PAUSED, LOG_FULL, REVIEW_DUE, NEEDS_ROOM = range(5)


@kernel
def _finish(engine: Engine, ties: Ties) -> bool:
    """Do the pending task. False if the workspace is too small."""
    common = engine.common[0]
    pending = common.pending
    if pending.task == ROUND:
        return hit_together(engine, ties, pending.sphere, pending.partner)
    if pending.task == SQUEEZE:
        return piston.stop_if_jammed(engine, ties, pending.sphere)
    if pending.task == PRESS:
        if not press(engine, ties, pending.sphere, pending.partner):
            return True
        pending.task = TICK
    if engine.bodies[pending.sphere].heaped:
        return tick(engine, ties, pending.sphere, pending.partner)
    if engine.bodies[pending.sphere].kind == SPHERE:  # its barrier has ended, or its sliding or rolling
        if common.rough:
            roll_on(engine, pending.sphere)
        else:
            let_fall(engine, pending.sphere)
        return True
    rigid = rigid_of(ties.glue, pending.sphere)  # a free body has turned as far as its series holds
    catch_up_body(common, engine.bodies, ties.glue, rigid)
    launch(engine, ties.glue, rigid, math.inf)
    return True


@entry
def run(engine: Engine, ties: Ties | None, until: float, last_event: int, work_limit: int) -> int:
    """Handle the events before `until`, unless a limit on events or work comes first."""
    common, bodies = engine.common[0], engine.bodies
    pending, room = common.pending, 1
    if ties is not None:
        room = len(ties.island.contacts)
    while True:
        if pending.task != NOTHING:
            if ties is None:
                return NEEDS_ROOM
            if not _finish(engine, ties):
                return NEEDS_ROOM
            pending.task = NOTHING
        time, sphere = earliest(engine.queue, common.now)
        entered = NO_FACE
        if time != UNPREDICTED:
            if time >= until:
                return ARRIVED
            if common.counts.events >= last_event or common.counts.work >= work_limit:
                return PAUSED
            if common.logged + room >= len(engine.log):
                return LOG_FULL
            common.now = time
            if common.counts.events >= common.cells.next_review:
                return REVIEW_DUE
            common.counts.events += 1
            fetch_ahead(engine)
            body = bodies[sphere]
            if body.until < body.hit_time and body.until <= body.crossing_time:
                pending.task, pending.sphere, pending.partner = TICK, sphere, NOBODY
                continue
            if body.crossing_time < body.hit_time and common.cells.leash > 0.0:
                drop_anchor(engine, sphere)
            elif body.crossing_time < body.hit_time:
                entered = body.face
                unlink(engine.grid, body, sphere)
                body.cell[entered >> 1] += 2 * (entered & 1) - 1
                link(engine.grid, body, sphere)
            elif bodies[body.partner].version == body.partner_version:
                pending.sphere, pending.partner = min(sphere, body.partner), max(sphere, body.partner)
                pending.task = meet(engine, ties, pending.sphere, pending.partner)
                continue
        listed = shortlist(engine, sphere, motion_now(common, bodies[sphere])[1], entered, NOBODY, 0)[0]
        predict_among(engine, ties, sphere, entered, 0, listed)


@entry
def enter_grid(engine: Engine, first: int, end: int, leave_first: bool) -> None:
    """File spheres under the cells where they are now, to be predicted afresh."""
    common = engine.common[0]
    for index in range(len(engine.grid.watches)):
        engine.grid.watches[index].time = -math.inf
    for sphere in range(first, end):
        body = engine.bodies[sphere]
        if common.cells.leash > 0.0:
            drop_anchor(engine, sphere)
        else:
            if leave_first:
                unlink(engine.grid, body, sphere)
            position = motion_now(common, body)[0]
            for axis in range(3):
                body.cell[axis] = position[axis] // step_width(common, engine.grid.levels, body)
            link(engine.grid, body, sphere)
        invalidate(engine.queue, engine.bodies, sphere)


@entry
def bring_up_to_date(common: Array, bodies: Array) -> None:
    for sphere in range(len(bodies)):
        if bodies[sphere].kind == SPHERE:
            catch_up(common[0], bodies[sphere])


@entry
def bring_spins_up_to_date(common: Array, bodies: Array, traits: Array) -> None:
    for sphere in range(len(bodies)):
        if bodies[sphere].kind == SPHERE:
            catch_up_spin(common[0], bodies[sphere], traits[sphere])
