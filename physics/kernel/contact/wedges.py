"""Finding wedges: touching contacts that cannot all open, because impulses among them can balance."""

import math

from physics.kernel.contact.groups import aim, face
from physics.kernel.contact.solver import solve
from physics.kernel.state import Vector
from physics.kernel.ties import PART, SPIN, Glue
from physics.kernel.tolerances import WEDGE_SHORTFALL, WEDGE_SOFTNESS
from physics.kernel.vectors import dot, length, load, store, times
from physics.support.arrays import Array
from physics.support.compiling import inline, kernel


@inline
def _is_enclosed(contacts: Array) -> bool:
    """Lone spheres can always part unless fixed things face each other across them."""
    for index in range(len(contacts)):
        contact = contacts[index]
        if contact.first_spin | contact.second_spin:
            return len(contacts) > 1
        if contact.second == 0:
            for earlier in range(index):
                if contacts[earlier].second == 0 and dot(load(contacts[earlier].line), load(contact.line)) < 0.0:
                    return True
    return False


@kernel
def mark_wedges(glue: Glue, members: Array, contacts: Array) -> int:
    """Ask every contact to open, with a little softness. Those that fall short are wedged. Return the work done."""
    if not _is_enclosed(contacts):
        return 0
    for slot in range(1, len(members)):  # a wedge is geometry, so masses must not blur it
        member = members[slot]
        member.own_inverse_mass = member.inverse_mass
        member.inverse_mass = 1.0
    for index in range(len(contacts)):
        contact = contacts[index]
        if contact.first_spin:
            store(
                contact.first_lever, times(load(contact.first_lever), members[contact.first].own_inverse_mass ** -0.5)
            )
        if contact.second_spin:
            store(
                contact.second_lever,
                times(load(contact.second_lever), members[contact.second].own_inverse_mass ** -0.5),
            )
        aim(members, contact)
        contact.excess, contact.impulse, contact.tolerance = 1.0, 0.0, 0.1 * WEDGE_SHORTFALL
    steps = solve(members, contacts, 100 + 10 * len(contacts), WEDGE_SOFTNESS)
    for slot in range(1, len(members)):
        members[slot].inverse_mass = members[slot].own_inverse_mass
    for index in range(len(contacts)):
        contact = contacts[index]
        contact.wedged = WEDGE_SOFTNESS * contact.impulse > WEDGE_SHORTFALL * contact.mass
    face(glue, members, contacts)
    return steps * len(contacts)


@kernel
def wedges_the_piston(contacts: Array) -> bool:
    """After `mark_wedges`: whether the piston advances on a wedge."""
    found = False
    for index in range(len(contacts)):
        found |= contacts[index].wedged and contacts[index].wall_speed < 0.0
    return found


@kernel
def momentum_in(members: Array, slot: int, change: Vector) -> float:
    """The size of the impulse (N·s) that a member's change of velocity stands for. A push far above the sum of
    these over a group is mostly held by the walls, as in a nutcracker."""
    member = members[slot]
    if member.role == PART:
        return 0.0
    return length(change) / (
        math.sqrt(members[member.mover].inverse_mass) if member.role == SPIN else member.inverse_mass
    )
