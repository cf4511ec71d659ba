"""Where the spheres of a glued body are, and setting the body on a new course."""

import math

from physics.kernel.glue.turning import angular_velocity, expand, rotated, scaled_spin, summed, take_root, turned_by
from physics.kernel.motion import book_flight, book_twist, catch_up, motion_after, next_instant
from physics.kernel.queue import invalidate
from physics.kernel.state import BY_FRICTION, BY_LASTING, BY_SOLVER, GLUED, NOBODY, Body, Common, Engine, Vector
from physics.kernel.ties import Glue, Rigid
from physics.kernel.tolerances import CELL_MARGIN, HEAPED_TICKS, MOST_TURN, SPEED_NOISE
from physics.kernel.vectors import ZERO, cross, dot, length, load, minus, plus, store, times
from physics.support.arrays import Array
from physics.support.compiling import inline, kernel


@inline
def rigid_of(glue: Glue, sphere: int) -> Rigid:
    rigid: Rigid = glue.rigids[glue.links[sphere].rigid]
    return rigid


@inline
def are_one(glue: Glue, bodies: Array, sphere: int, other: int) -> bool:
    return bool(
        bodies[sphere].kind == GLUED and bodies[other].kind == GLUED
        and glue.links[sphere].rigid == glue.links[other].rigid
    )  # fmt: skip


@kernel
def _arm_motion(rigid: Rigid, arm: Vector, elapsed: float) -> tuple[Vector, Vector, Vector]:
    """An arm's tip as seen from the centre: its place, velocity and acceleration."""
    if not rigid.turning:
        return arm, ZERO, ZERO
    turn = turned_by(rigid, elapsed / rigid.span)
    spin, spin_rate = summed(rigid.spin, elapsed / rigid.span)
    velocity = cross(spin, arm)
    pull = plus(cross(spin_rate, arm), cross(spin, velocity))
    pace = 1.0 / rigid.span
    return rotated(turn, arm), times(rotated(turn, velocity), pace), times(rotated(turn, pull), pace * pace)


@kernel
def true_motion(common: Common, glue: Glue, body: Body, sphere: int, wait: float) -> tuple[Vector, Vector, Vector]:
    """Any body's position, velocity and acceleration, so long from now."""
    if body.kind != GLUED:
        return motion_after(common, body, wait)
    rigid = rigid_of(glue, sphere)
    elapsed = common.now - rigid.centre.clock + wait
    if elapsed == 0.0:  # the very bits that it was given
        return load(body.position), load(body.velocity), load(body.acceleration)
    position, velocity, pull = motion_after(common, rigid.centre, wait)
    arm, arm_velocity, arm_pull = _arm_motion(rigid, load(glue.links[sphere].arm), elapsed)
    return plus(position, arm), plus(velocity, arm_velocity), plus(pull, arm_pull)


@inline
def jerk_of(glue: Glue, body: Body, sphere: int) -> float:
    """The most (m/s³) by which a sphere's acceleration changes before its `until`."""
    return rigid_of(glue, sphere).jerk * length(load(glue.links[sphere].arm)) if body.kind == GLUED else 0.0


@kernel
def effective_mass(glue: Glue, sphere: int, normal: Vector) -> float:
    """The mass (kg) with which a glued body resists a push on one of its spheres."""
    rigid = rigid_of(glue, sphere)
    lever = scaled_spin(rigid, cross(load(glue.links[sphere].arm), normal))
    return 1.0 / (1.0 / rigid.centre.mass + dot(lever, lever))


@kernel
def turning_energy(rigid: Rigid) -> float:
    scaled = scaled_spin(rigid, load(rigid.momentum))
    return 0.5 * dot(scaled, scaled)


@kernel
def momentum_now(common: Common, rigid: Rigid) -> tuple[Vector, float]:
    """A body's angular momentum about its centre, and its energy of turning."""
    if not rigid.turning or load(rigid.torque) == ZERO:
        return load(rigid.momentum), turning_energy(rigid)
    share = (common.now - rigid.centre.clock) / rigid.span
    swing = times(summed(rigid.swing, share)[0], 1.0 / rigid.span)
    scaled = scaled_spin(rigid, swing)
    return rotated(turned_by(rigid, share), swing), 0.5 * dot(scaled, scaled)


@kernel
def book_turning(common: Common, rigid: Rigid) -> Vector:
    """Book what lasting contact's torque has done since a body's clock. Return its angular momentum now."""
    momentum, energy = momentum_now(common, rigid)
    book_twist(common, BY_FRICTION if common.settings.grounded else BY_LASTING, minus(momentum, load(rigid.momentum)))
    common.books.energy[BY_FRICTION if common.rough else BY_SOLVER] += energy - turning_energy(rigid)
    return momentum


@kernel
def book_body(common: Common, rigid: Rigid) -> None:
    book_turning(common, rigid)
    book_flight(common, rigid.centre)


@kernel
def weigh(bodies: Array, glue: Glue, rigid: Rigid) -> None:
    """Find the inertia from the arms."""
    for entry in range(9):
        rigid.root[entry // 3, entry % 3] = 0.0
    sphere = rigid.first
    while sphere != NOBODY:
        body, arm = bodies[sphere], load(glue.links[sphere].arm)
        for row in range(3):
            across = arm[(row + 1) % 3] ** 2 + arm[(row + 2) % 3] ** 2
            rigid.root[row, row] += body.mass * (across + glue.links[sphere].inertia * body.radius**2)
            for column in range(row):
                rigid.root[row, column] -= body.mass * arm[row] * arm[column]
        sphere = glue.links[sphere].next
    take_root(rigid)


@kernel
def _place_spheres(bodies: Array, glue: Glue, rigid: Rigid) -> None:
    if rigid.turning:
        expand(rigid)
    store(rigid.angular_velocity, angular_velocity(rigid, scaled_spin(rigid, load(rigid.momentum))))
    centre, sphere = rigid.centre, rigid.first
    while sphere != NOBODY:
        body, arm = bodies[sphere], load(glue.links[sphere].arm)
        _, velocity, pull = _arm_motion(rigid, arm, 0.0)
        if body.clock != centre.clock:
            store(body.position, plus(load(centre.position), arm))
        store(body.velocity, plus(load(centre.velocity), velocity))
        store(body.acceleration, plus(load(centre.acceleration), pull))
        body.clock = centre.clock
        sphere = glue.links[sphere].next


@kernel
def catch_up_body(common: Common, bodies: Array, glue: Glue, rigid: Rigid) -> None:
    """Bring a glued body's clock to the present. Its course stays the same."""
    elapsed = common.now - rigid.centre.clock
    if elapsed == 0.0:
        return
    if rigid.turning:
        turn, sphere = turned_by(rigid, elapsed / rigid.span), rigid.first
        store(rigid.momentum, book_turning(common, rigid))
        store(rigid.torque, rotated(turn, load(rigid.torque)))
        while sphere != NOBODY:
            link = glue.links[sphere]
            store(link.arm, rotated(turn, load(link.arm)))
            sphere = link.next
        weigh(bodies, glue, rigid)
    catch_up(common, rigid.centre)
    _place_spheres(bodies, glue, rigid)


@kernel
def _choose_span(common: Common, glue: Glue, rigid: Rigid) -> None:
    """So short that each sphere keeps to its parabola within what the grid allows."""
    spin = length(angular_velocity(rigid, scaled_spin(rigid, load(rigid.momentum))))
    driven = length(angular_velocity(rigid, scaled_spin(rigid, load(rigid.torque))))
    rigid.turning, rigid.span, rigid.jerk = spin > 0.0 or driven > 0.0, math.inf, 0.0
    if not rigid.turning:
        return
    longest_arm, sphere = 0.0, rigid.first
    while sphere != NOBODY:
        longest_arm = max(longest_arm, length(load(glue.links[sphere].arm)))
        sphere = glue.links[sphere].next
    span = MOST_TURN / (spin + math.sqrt(MOST_TURN * driven))
    fastest = (1.0 + 2.0 * MOST_TURN) * (spin + driven * span)
    # No moment of inertia exceeds the sum of the other two, so tumbling changes ω by at most ω² a second.
    changing = driven + (fastest * fastest if common.settings.dimensions == 3 else 0.0)
    rigid.jerk = fastest * (fastest * fastest + 6.0 * changing)
    straying = (3.0 * CELL_MARGIN * common.cells.base_cell / longest_arm) ** (1 / 3) / rigid.jerk ** (1 / 3)
    rigid.span = min(span, straying, 1e100)


@kernel
def launch(engine: Engine, glue: Glue, rigid: Rigid, until: float) -> None:
    """Set off a body that was caught up and then changed. It is looked at again by `until` (s)."""
    common = engine.common[0]
    _choose_span(common, glue, rigid)
    common.accelerating |= rigid.turning
    _place_spheres(engine.bodies, glue, rigid)
    sphere, rigid.centre.kind = rigid.first, GLUED
    moves = rigid.turning or load(rigid.centre.velocity) != ZERO
    skids = common.settings.grounded and moves and until == math.inf  # the ground drags it by ticks
    until = common.now if skids else until
    while sphere != NOBODY:
        if skids:
            engine.bodies[sphere].heaped = HEAPED_TICKS
        engine.bodies[sphere].until = min(until, max(common.now + rigid.span, next_instant(common.now)))
        # A sphere at the pivot stands still only to the rounding of two velocities that cancel.
        engine.bodies[sphere].speed_noise = max(
            engine.bodies[sphere].speed_noise, SPEED_NOISE * length(load(rigid.centre.velocity))
        )
        invalidate(engine.queue, engine.bodies, sphere)
        sphere = glue.links[sphere].next
