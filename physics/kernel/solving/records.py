"""An island's records. Its contacts are geometry, and its rows are the problem that the solvers see."""

from typing import Annotated

from physics.kernel.state import Byte, Flag, Int, Real, Reals3, layout
from physics.support.arrays import Array

MATRIX_SIZE = 2**17

# What a member stands for
LONE, PART, CENTRE, SPIN = range(4)


class Member:
    """A slot in an island. Slot 0 stands for all fixed things.

    A glued body has one slot for its centre, one for its spin, and one for each of its spheres. The
    spin is scaled by the root of the inertia, so that it behaves as the velocity of a unit mass.
    """

    change: Reals3  # m/s, from the rows' impulses
    inverse_mass: Real
    velocity: Reals3  # m/s; what the rows are aimed with
    before: Reals3  # m/s, when it was collected
    after: Reals3  # m/s, once the contacts have stopped closing
    pull: Reals3  # m/s²; the acceleration that it will have
    own_inverse_mass: Real  # kept here while the test for wedges ignores it
    sphere: Int
    mover: Int  # the slot of its velocity: its own, or its body's centre
    spin: Int  # the slot of its body's spin, or 0
    leader: Int  # the slot that stands for all that hit together with it, once followed to its end
    earliest: Int  # the first row that it is in
    role: Byte
    supports: Byte  # fixed things that carry it
    loaded: Flag  # it pushes on something that is no still wall
    carried: Flag  # a force holds it up
    heaped: Byte  # ticks for which it stays in the heap
    taken: Flag  # the round or the tick changes it, as it does not a passer-by


class Contact:
    """Two bodies that touch, or nearly, as they were when they were collected."""

    line: Reals3  # the unit vector from the first towards the second
    velocity: Reals3  # m/s; the first sphere's
    drift: Reals3  # m/s; the second's velocity less the first's
    pull: Reals3  # m/s²; the same for their accelerations
    closing: Real  # m/s
    gap: Real  # m
    distance: Real  # m between the centres; infinite for a flat thing, and negative for a string or a hollow
    wall_speed: Real  # m/s; the piston's, along the line
    radius: Real  # m; the smaller radius
    gap_noise: Real  # m; a gap under this is rounding
    speed_noise: Real  # m/s; a closing speed under this is rounding
    e: Real
    collapse: Real  # what a hit here adds to its spheres' `collapse`
    sphere: Int  # the bodies
    partner: Int
    first: Int  # their movers' slots
    second: Int
    first_spin: Int  # their spins' slots, or 0
    second_spin: Int
    label: Int  # by which a round sorts its contacts
    wedged: Flag
    on_wall: Flag  # the second is a still wall
    on_part: Flag  # the second is fixed, but no still wall of a smooth world
    on_strip: Flag  # it is such a part, and a sphere that nothing else carries would slide on it exactly
    upright: Flag  # the second is round, and runs through all z
    taut: Flag  # the second is a string that takes part in a round


class Row:
    """One bound on the members' velocities: an impulse that only pushes must take away the `excess`."""

    normal: Reals3  # from `first` to `second`
    excess: Real  # m/s; how much faster it closes than is allowed
    mass: Real  # kg, reduced
    impulse: Real  # N·s; the solvers start from what it holds
    tolerance: Real  # m/s
    closing: Real  # m/s, before the impulses
    first: Int  # slots
    second: Int
    first_spin: Int
    second_spin: Int
    first_lever: Reals3  # the change of the first's scaled spin by a unit impulse along the normal
    second_lever: Reals3


class Step:
    """A row's part in one step of the conjugate gradients, or of the direct solver."""

    direction: Real  # N·s; the next change of the impulse
    response: Real  # m/s; the parting speed that all the directions together cause
    residual: Real  # m/s; how much faster it could close under the present impulses
    fallback: Real  # N·s; the impulse if the step stops at the first bound


class Pivot:
    """A row's part in the direct solver."""

    slack: Real  # m/s; the positive stand-in for the residual
    change: Real  # m/s; the next change of that
    lowest: Int  # the first row that shares a body with it
    start: Int  # of its line of the matrix


class PackedRow:
    """What the sweeps need of a row, packed close so that a large heap stays in the cache."""

    normal: Reals3
    excess: Real
    mass: Real
    impulse: Real
    tolerance: Real  # N·s
    direction: Real
    stride: Real  # N·s; the change in the last sweep
    first: Int
    second: Int
    row: Int
    turns: Flag


class PackedMember:
    """What the sweeps need of a member."""

    change: Reals3
    inverse_mass: Real
    drift: Reals3  # what the rows' directions add to `change`
    swept: Reals3  # `change` before the last sweep


class Mover:
    """A member's part in friction. A glued body's is in its centre's slot."""

    change: Reals3  # m/s, from all the grips' impulses
    spin_change: Reals3  # rad/s
    inverse_mass: Reals3  # along each axis
    is_glued: Flag
    is_gripped: Flag
    turning: Annotated[Array, ("f8", (3, 3))]  # the inverse of its inertia; a lone sphere has only the first entry
    spin: Reals3  # rad/s
    impulse: Reals3  # N·s; friction's sum
    twist: Reals3  # N·m·s


class Grip:
    """A contact's part in friction. Its impulses are those on the second body."""

    first: Int  # slots
    second: Int
    normal: Reals3
    first_arm: Reals3  # m from the body's centre of mass to the contact
    second_arm: Reals3
    slip: Reals3  # m/s that are to go: the first surface's velocity less the second's
    impulse: Reals3  # N·s, sideways
    slip_mass: Real  # kg; no more than that with which any direction resists
    friction: Real
    mass: Real  # kg, along the normal; 0 if the push is given
    excess: Real  # m/s, as in its row
    push: Real  # N·s
    extra_push: Real  # N·s that count for friction, but have already acted
    twisting_arm: Real  # m; times the push, the greatest twist about the normal
    rolling_arm: Real  # m; the same across it
    roll: Reals3  # rad/s that are to go
    roll_mass: Real  # kg·m²
    twist: Reals3  # N·m·s
    first_spin: Reals3  # rad/s before a round; these three are for its records
    second_spin: Reals3
    heat: Real  # J


MOVER, GRIP = map(layout, (Mover, Grip))
MEMBER, CONTACT, ROW = map(layout, (Member, Contact, Row))
STEP, PIVOT, PACKED_ROW, PACKED_MEMBER = map(layout, (Step, Pivot, PackedRow, PackedMember))
