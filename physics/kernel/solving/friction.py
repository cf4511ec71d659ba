"""Friction's impulses in an island, by Gauss–Seidel sweeps that keep each within μ times its push, as Box2D does.

A grip is a contact as these sweeps see it. Its sideways impulse takes away its slip, and its twist resists rolling.
Where a grip has a `mass` along its normal, the sweeps find its push too. Otherwise the push is given.
"""

from numpy import uint64 as unsigned

from physics.kernel.glue.bodies import rigid_of
from physics.kernel.glue.turning import angular_velocity, scaled_spin
from physics.kernel.law import friction_of
from physics.kernel.solving.records import CENTRE, LONE, Grip, Mover
from physics.kernel.solving.rows import arm_of
from physics.kernel.spinning import inertia_of, spin_now, turning_within_space, within_space
from physics.kernel.state import Engine, Vector
from physics.kernel.ties import Glue, Island
from physics.kernel.vectors import ZERO, along, cross, dot, flat, length, load, minus, plus, store, times
from physics.support.arrays import Array
from physics.support.compiling import inline, kernel


@kernel
def seat_movers(engine: Engine, glue: Glue, members: Array, movers: Array, is_held: bool) -> None:
    """From the members' `after`. With `is_held` the ground keeps them on the stage during the solve, and not after."""
    common = engine.common[0]
    for slot in range(len(members)):
        member, mover = members[slot], movers[slot]
        mover.is_glued, mover.is_gripped, mover.turning[0, 0] = slot > 0 and member.role == CENTRE, False, 0.0
        freedom = within_space(common, (1.0, 1.0, 1.0)) if is_held else (1.0, 1.0, 1.0)
        store(mover.inverse_mass, times(freedom, member.inverse_mass))
        store(mover.spin, ZERO)
        if mover.is_glued:
            rigid = rigid_of(glue, member.sphere)
            store(mover.spin, angular_velocity(rigid, load(members[member.spin].after)))
            for axis in range(3):
                twist = turning_within_space(
                    common, (1.0 if axis == 0 else 0.0, 1.0 if axis == 1 else 0.0, 1.0 if axis == 2 else 0.0)
                )
                store(mover.turning[axis], angular_velocity(rigid, scaled_spin(rigid, twist)))
        elif slot > 0 and member.role == LONE and engine.traits[member.sphere].rolls:
            trait = engine.traits[member.sphere]
            store(mover.spin, spin_now(common, trait.spin))
            mover.turning[0, 0] = 1.0 / inertia_of(engine.bodies[member.sphere], trait)


@inline
def turn_by(mover: Mover, twist: Vector) -> Vector:
    """The change of spin by an angular impulse."""
    if mover.is_glued:
        rows = mover.turning
        return dot(load(rows[0]), twist), dot(load(rows[1]), twist), dot(load(rows[2]), twist)
    return times(twist, mover.turning[0, 0])


@inline
def _most_turning(mover: Mover) -> float:
    rows = mover.turning
    most: float = rows[0, 0] + rows[1, 1] + rows[2, 2] if mover.is_glued else rows[0, 0]
    return most


@kernel
def aim_grip(members: Array, movers: Array, grip: Grip, share: float) -> None:
    """From its slots, normal and arms: its masses, and this share of its present slip and roll as what is to go."""
    first, second = movers[grip.first], movers[grip.second]
    one, other = load(grip.first_arm), load(grip.second_arm)
    surface = plus(load(members[grip.first].after), cross(load(first.spin), one))
    surface = minus(surface, plus(load(members[grip.second].after), cross(load(second.spin), other)))
    store(grip.slip, times(flat(surface, load(grip.normal)), share))
    store(grip.roll, times(minus(load(first.spin), load(second.spin)), share))
    turning = _most_turning(first) * dot(one, one) + _most_turning(second) * dot(other, other)
    grip.slip_mass = 1.0 / (members[grip.first].inverse_mass + members[grip.second].inverse_mass + turning)
    grip.roll_mass = 1.0 / (_most_turning(first) + _most_turning(second))
    grip.mass, grip.push, grip.extra_push, grip.rolling_arm, grip.twisting_arm = 0.0, 0.0, 0.0, 0.0, 0.0
    store(grip.impulse, ZERO)
    store(grip.twist, ZERO)
    first.is_gripped = second.is_gripped = True


@kernel
def grip_contacts(engine: Engine, glue: Glue, island: Island, movers: Array, grips: Array, share: float) -> None:
    """Make each contact's grip, along its row's normal."""
    for index in range(len(island.contacts)):
        contact, grip, normal = island.contacts[index], grips[index], load(island.rows[index].normal)
        grip.first, grip.second = contact.first, contact.second
        grip.friction = friction_of(engine, contact.sphere, contact.partner)
        # Both arms reach one point across any gap, so that the pair keeps its angular momentum. But a block is
        # dragged at its centre, so that it does not begin to roll when something sticks to it.
        radius = engine.bodies[contact.sphere].radius
        reach = contact.distance - radius if contact.second > 0 and engine.traits[contact.partner].rolls else 0.0
        radius = radius if engine.traits[contact.sphere].rolls else 0.0
        store(grip.normal, normal)
        store(grip.first_arm, along(arm_of(glue, contact.sphere, contact.first_spin), normal, radius))
        store(grip.second_arm, along(arm_of(glue, contact.partner, contact.second_spin), normal, -reach))
        aim_grip(island.members, movers, grip, share)


@inline
def _change_at(mover: Mover, arm: Vector) -> Vector:
    return plus(load(mover.change), cross(load(mover.spin_change), arm))


@inline
def _closing_change(movers: Array, grip: Grip) -> Vector:
    first, second = movers[unsigned(grip.first)], movers[unsigned(grip.second)]
    return minus(_change_at(first, load(grip.first_arm)), _change_at(second, load(grip.second_arm)))


@inline
def slip_of(movers: Array, grip: Grip) -> Vector:
    """What the impulses so far leave of it."""
    return plus(load(grip.slip), flat(_closing_change(movers, grip), load(grip.normal)))


@inline
def _give(mover: Mover, impulse: Vector, twist: Vector) -> None:
    for axis in range(3):
        mover.change[axis] += impulse[axis] * mover.inverse_mass[axis]
    store(mover.spin_change, plus(load(mover.spin_change), turn_by(mover, twist)))


@inline
def _apply(movers: Array, grip: Grip, impulse: Vector, twist: Vector) -> None:
    """On the second, and the opposite on the first."""
    back = minus(ZERO, impulse)
    _give(movers[unsigned(grip.first)], back, minus(cross(load(grip.first_arm), back), twist))
    _give(movers[unsigned(grip.second)], impulse, plus(cross(load(grip.second_arm), impulse), twist))


@inline
def _at_most(vector: Vector, size: float) -> Vector:
    square = dot(vector, vector)
    return vector if square <= size * size else times(vector, size / square**0.5)


@inline
def _resist_rolling(movers: Array, grip: Grip, push: float) -> float:
    """Return the change of speed (m/s) that this makes."""
    normal, before = load(grip.normal), load(grip.twist)
    change = minus(load(movers[grip.first].spin_change), load(movers[grip.second].spin_change))
    wanted = along(before, plus(load(grip.roll), change), grip.roll_mass)
    most = grip.twisting_arm * push
    twist = along(
        _at_most(flat(wanted, normal), grip.rolling_arm * push), normal, min(max(dot(wanted, normal), -most), most)
    )
    store(grip.twist, twist)
    _apply(movers, grip, ZERO, minus(twist, before))
    return length(minus(twist, before)) / grip.roll_mass * length(load(grip.first_arm))


@kernel
def solve_friction(movers: Array, grips: Array, tolerance: float, most_sweeps: int) -> int:
    """Start from the grips' impulses. Sum friction up in each mover's `impulse` and `twist`. Return the work."""
    for slot in range(len(movers)):
        mover = movers[slot]
        store(mover.change, ZERO)
        store(mover.spin_change, ZERO)
        store(mover.impulse, ZERO)
        store(mover.twist, ZERO)
    for index in range(len(grips)):
        grip = grips[index]
        _apply(
            movers,
            grip,
            along(load(grip.impulse), load(grip.normal), grip.push if grip.mass else 0.0),
            load(grip.twist),
        )
    sweeps, is_out = 0, True
    while is_out and sweeps < most_sweeps:
        sweeps, is_out = sweeps + 1, False
        for index in range(len(grips)):
            grip = grips[unsigned(index)]
            normal, before, change = load(grip.normal), load(grip.impulse), _closing_change(movers, grip)
            stride = max(grip.mass * (grip.excess + dot(change, normal)), -grip.push) if grip.mass else 0.0
            grip.push += stride
            push = grip.push + grip.extra_push
            impulse = _at_most(
                along(before, plus(load(grip.slip), flat(change, normal)), grip.slip_mass), grip.friction * push
            )
            store(grip.impulse, impulse)
            step = along(minus(impulse, before), normal, stride)
            _apply(movers, grip, step, ZERO)
            is_out |= dot(step, step) > (tolerance * grip.slip_mass) ** 2
            if grip.twisting_arm > 0.0:
                is_out |= _resist_rolling(movers, grip, push) > tolerance
    for index in range(len(grips)):
        grip = grips[index]
        first, second, impulse = movers[grip.first], movers[grip.second], load(grip.impulse)
        store(first.impulse, minus(load(first.impulse), impulse))
        store(second.impulse, plus(load(second.impulse), impulse))
        store(first.twist, minus(load(first.twist), plus(cross(load(grip.first_arm), impulse), load(grip.twist))))
        store(second.twist, plus(load(second.twist), plus(cross(load(grip.second_arm), impulse), load(grip.twist))))
    return 2 * len(grips) * (sweeps + 4)
