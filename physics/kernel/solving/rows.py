"""Turning an island's contacts into rows for the solvers, and what an impulse along a row does."""

from numpy import uint64 as unsigned

from physics.kernel.glue.bodies import rigid_of
from physics.kernel.glue.turning import scaled_spin
from physics.kernel.solving.records import Contact, Row
from physics.kernel.state import Vector
from physics.kernel.ties import Glue, Island
from physics.kernel.vectors import ZERO, along, cross, dot, load, minus, store
from physics.support.arrays import Array
from physics.support.compiling import inline, kernel


@kernel
def set_levers(glue: Glue, contact: Contact, row: Row, first_arm: Vector, second_arm: Vector) -> None:
    normal = load(row.normal)
    store(row.first_lever, ZERO)
    store(row.second_lever, ZERO)
    if row.first_spin:
        store(row.first_lever, scaled_spin(rigid_of(glue, contact.sphere), cross(first_arm, normal)))
    if row.second_spin:
        store(row.second_lever, scaled_spin(rigid_of(glue, contact.partner), cross(second_arm, normal)))


@inline
def arm_of(glue: Glue, sphere: int, spin: int) -> Vector:
    return load(glue.links[sphere].arm) if spin else ZERO


@inline
def aim(members: Array, row: Row, wall_speed: float) -> None:
    """Find a row's mass and closing speed from its normal, its levers and the members' `velocity`."""
    first, second = members[row.first], members[row.second]
    closing = dot(minus(load(first.velocity), load(second.velocity)), load(row.normal)) - wall_speed
    lightness = first.inverse_mass + second.inverse_mass
    if row.first_spin | row.second_spin:
        one, other = load(row.first_lever), load(row.second_lever)
        closing += dot(load(members[row.first_spin].velocity), one)
        closing -= dot(load(members[row.second_spin].velocity), other)
        lightness += dot(one, one) + dot(other, other)
    row.closing, row.mass = closing, 1.0 / lightness


@kernel
def face(glue: Glue, island: Island) -> None:
    """Make each contact's row, along its present line of centres."""
    for index in range(len(island.contacts)):
        contact, row = island.contacts[index], island.rows[index]
        row.first, row.second = contact.first, contact.second
        row.first_spin, row.second_spin = contact.first_spin, contact.second_spin
        store(row.normal, load(contact.line))
        if row.first_spin | row.second_spin:
            first_arm = arm_of(glue, contact.sphere, row.first_spin)
            set_levers(glue, contact, row, first_arm, arm_of(glue, contact.partner, row.second_spin))
        aim(island.members, row, contact.wall_speed)


@inline
def push_centres(members: Array, row: Row, impulse: float) -> None:
    """Add an impulse to the members' `change`. Like the three below, it takes packed records too."""
    first, second, normal = members[unsigned(row.first)], members[unsigned(row.second)], load(row.normal)
    store(first.change, along(load(first.change), normal, -impulse * first.inverse_mass))
    store(second.change, along(load(second.change), normal, impulse * second.inverse_mass))


@inline
def push_spins(members: Array, row: Row, impulse: float) -> None:
    first, second = members[row.first_spin], members[row.second_spin]
    store(first.change, along(load(first.change), load(row.first_lever), -impulse))
    store(second.change, along(load(second.change), load(row.second_lever), impulse))


@inline
def parting_of_centres(members: Array, row: Row) -> float:
    """The parting speed that the members' `change` gives a row."""
    change = minus(load(members[unsigned(row.second)].change), load(members[unsigned(row.first)].change))
    return dot(change, load(row.normal))


@inline
def parting_with_spins(members: Array, row: Row, of_centres: float) -> float:
    speed = of_centres + dot(load(members[row.second_spin].change), load(row.second_lever))
    return speed - dot(load(members[row.first_spin].change), load(row.first_lever))
