"""Finding wedges: touching contacts that cannot all open, because impulses among them can balance."""

from physics.kernel.solving.direct import solve_surely
from physics.kernel.solving.rows import aim, face
from physics.kernel.ties import Glue, Island, Scratch
from physics.kernel.tolerances import WEDGE_SHORTFALL
from physics.kernel.vectors import dot, load, store, times
from physics.support.arrays import Array
from physics.support.compiling import inline, kernel

_ERROR = 0.1 * WEDGE_SHORTFALL  # m/s, of the unit speed that is asked for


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
def mark_wedges(glue: Glue, island: Island, scratch: Scratch, softness: float) -> int:
    """Ask every row to open, with a little softness. Those that fall short are wedged. Return the work done."""
    members, contacts, rows = island
    if not _is_enclosed(contacts):
        return 0
    for slot in range(1, len(members)):  # a wedge is geometry, so masses must not count
        member = members[slot]
        member.own_inverse_mass, member.inverse_mass = member.inverse_mass, 1.0
    for index in range(len(rows)):
        row = rows[index]
        if row.first_spin:
            store(row.first_lever, times(load(row.first_lever), members[row.first].own_inverse_mass ** -0.5))
        if row.second_spin:
            store(row.second_lever, times(load(row.second_lever), members[row.second].own_inverse_mass ** -0.5))
        aim(members, row, 0.0)
        row.excess, row.impulse, row.tolerance = 1.0, 0.0, _ERROR
    work = solve_surely(scratch, members, rows, 20 + 4 * len(rows), softness)
    for slot in range(1, len(members)):
        members[slot].inverse_mass = members[slot].own_inverse_mass
    for index in range(len(rows)):
        contacts[index].wedged = softness * rows[index].impulse > WEDGE_SHORTFALL * rows[index].mass
    face(glue, island)
    return work
