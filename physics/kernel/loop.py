"""The event loop, and the other kernels through which Python changes a world."""

from physics.kernel.broadphase.grid import link, step_width, unlink
from physics.kernel.broadphase.lookahead import fetch_ahead
from physics.kernel.broadphase.predict import predict
from physics.kernel.broadphase.queue import earliest, invalidate
from physics.kernel.contact.heaps import settle
from physics.kernel.hits.meeting import meet
from physics.kernel.hits.simultaneous import hit_together
from physics.kernel.motion import catch_up, motion_now
from physics.kernel.state import NO_FACE, NOBODY, UNPREDICTED, Engine, Workspace
from physics.support.arrays import Array
from physics.support.compiling import entry

# Why `run` returned
ARRIVED, PAUSED, LOG_FULL, REVIEW_DUE, NEEDS_ROOM = range(5)


@entry
def run(engine: Engine, work: Workspace, until: float, last_event: int, work_limit: int) -> int:
    """Handle the events before `until`, unless a limit on events or work comes first."""
    common, bodies = engine.common[0], engine.bodies
    while True:
        if common.crowded != NOBODY:
            if not hit_together(engine, work, common.crowded):
                return NEEDS_ROOM
            common.crowded = NOBODY
        time, sphere = earliest(engine.queue, common.now)
        entered = NO_FACE
        if time != UNPREDICTED:
            time = min(time, common.heaps.next_tick)
            if time >= until:
                return ARRIVED
            if common.counts.events >= last_event or common.counts.work >= work_limit:
                return PAUSED
            if common.logged + len(work.contacts) >= len(engine.log):
                return LOG_FULL
            common.now = time
            if common.counts.events >= common.cells.next_review:
                return REVIEW_DUE
            if time == common.heaps.next_tick:
                if not settle(engine, work):
                    return NEEDS_ROOM
                common.counts.events += 1
                continue
            common.counts.events += 1
            fetch_ahead(engine)
            body = bodies[sphere]
            if body.crossing_time < body.hit_time:
                entered = body.face
                unlink(engine.grid, body, sphere)
                body.cell[entered >> 1] += 2 * (entered & 1) - 1
                link(engine.grid, body, sphere)
            elif bodies[body.partner].version == body.partner_version:
                if not meet(engine, sphere, body.partner):
                    common.crowded = sphere
                continue
        predict(engine, sphere, entered)


@entry
def enter_grid(engine: Engine, first: int, end: int, leave_first: bool) -> None:
    """File spheres under the cells where they are now, to be predicted afresh."""
    common = engine.common[0]
    for sphere in range(first, end):
        body = engine.bodies[sphere]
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
        catch_up(common[0], bodies[sphere])
