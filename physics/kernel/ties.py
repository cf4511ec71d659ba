"""The records for spheres that stay together. A world has none until its spheres first need them."""

from typing import Annotated, NamedTuple

from physics.kernel.state import Body, Byte, Flag, Int, Long, Real, Reals3, layout
from physics.support.arrays import Array

SOLID = 0.4  # a solid sphere's moment of inertia, over m r²
MOST_BONDS = 8  # loads that a sphere remembers; any more only start from zero
MATRIX_SIZE = 2**17
TERMS = 13  # of the series for a body's turning

# What a member stands for
LONE, PART, CENTRE, SPIN = range(4)


class Link:
    """A sphere's place in its glued body."""

    arm: Reals3  # m from the centre of mass, at the body's clock
    rigid: Int  # the body's row, or NOBODY
    next: Int  # the body's next sphere, or NOBODY


class Rigid:
    """A glued body. Its series are in the axes that it had at its clock, and in units of `span`."""

    centre: Body  # the whole mass, at the centre of mass
    momentum: Reals3  # kg·m²/s about the centre
    angular_velocity: Reals3  # rad/s
    torque: Reals3  # N·m from lasting contact; it turns with the body
    root: Annotated[Array, ("f8", (3, 3))]  # lower triangular; times its transpose it is the inertia
    span: Real  # s for which the series hold
    jerk: Real  # 1/s³; times an arm's length, the most by which that sphere's acceleration changes
    turn: Annotated[Array, ("f8", (TERMS, 4))]  # a quaternion
    spin: Annotated[Array, ("f8", (TERMS, 3))]  # the angular velocity
    swing: Annotated[Array, ("f8", (TERMS, 3))]  # the angular momentum
    first: Int  # a sphere
    count: Int  # of spheres; 0 in a free row
    turning: Flag


class Rest:
    """What a sphere remembers of its heap."""

    credit: Real  # J that were lost nearby, and that the solver's error may give back
    skin: Real  # radii
    pace: Real  # s; the tick that suits the heap's speeds
    ticked: Real  # s; the time of the last tick
    tick: Real  # s; how long that was meant to last
    anchor: Reals3  # m; where it was when the heap last began to seem still
    anchored: Real  # s
    leader: Int  # the sphere that keeps `patience` for the heap
    patience: Int  # disturbances that may still wait for the next tick
    spheres: Int  # of the leader: the heap's size
    shaken: Flag  # of the leader: the heap has been hit since its last tick
    power: Real  # W that the piston has put in through it since the last tick
    stalls: Int  # ticks in a row that a contact cut short at once
    next: Int  # the next sphere in the ring of its heap, or NOBODY
    bonds: Int
    partners: Annotated[Array, ("i4", MOST_BONDS)]
    forces: Annotated[Array, ("f8", MOST_BONDS)]  # N at the last tick: the next tick's first guess


class Member:
    """A slot in a group that is solved together. Slot 0 stands for all fixed things.

    A glued body has one slot for its centre and one for its spin. The spin is scaled by the root
    of the inertia, so that it behaves as the velocity of a unit mass.
    """

    change: Reals3  # m/s, from the solver's impulses
    inverse_mass: Real
    velocity: Reals3  # m/s; what the solver starts from
    before: Reals3  # m/s, when it was collected
    after: Reals3  # m/s, once the contacts have stopped closing
    pull: Reals3  # m/s²; the acceleration that it will have
    own_inverse_mass: Real  # kept here while the test for wedges ignores it
    sphere: Int
    mover: Int  # the slot of its velocity: its own, or its body's centre
    spin: Int  # the slot of its body's spin, or 0
    leader: Int  # the slot that stands for all that hit together with it, once followed to its end
    earliest: Int  # the first contact that it is in
    role: Byte
    loaded: Flag  # it pushes on something that is no still wall
    carried: Flag  # a force holds it up
    heaped: Byte  # ticks for which it stays in the heap
    taken: Flag  # the round or the tick changes it, as it does not a passer-by


class Contact:
    """A contact in a group, with the solver's working."""

    normal: Reals3  # from `first` to `second`
    excess: Real  # m/s; how much faster it closes than is allowed, before the impulses
    mass: Real  # kg, reduced
    impulse: Real  # N·s
    tolerance: Real  # m/s
    direction: Real  # N·s; the solver's next change of the impulse
    first: Int  # slots
    second: Int
    first_spin: Int  # slots, or 0
    second_spin: Int
    first_lever: Reals3  # the change of the first's scaled spin by a unit impulse along the normal
    second_lever: Reals3
    spare: Real  # m/s; how much faster it could close under the present impulses
    response: Real  # m/s; the parting speed that all the directions together cause
    room: Real  # m/s; the direct solver's positive stand-in for `spare`
    cautious: Real  # N·s; the impulse if the solver stops at the first bound

    line: Reals3  # the normal as it is now
    velocity: Reals3  # m/s; the first sphere's
    drift: Reals3  # m/s; the second sphere's velocity less the first's
    course: Reals3  # m/s; the same after the blows
    pull: Reals3  # m/s²; the same for their accelerations
    gap: Real  # m
    distance: Real  # m between the centres; infinite for a flat thing, and negative for a string
    wall_speed: Real  # m/s; the piston's, along the normal
    radius: Real  # m; the smaller radius
    blur: Real  # m of the gap that rounding may have spoilt
    calm: Real  # m/s; a closing speed under this is rounding
    closing: Real  # m/s, before the impulses
    allowed: Real  # m/s; the greatest closing speed afterwards
    blow: Real  # N·s that stop it closing at a tick
    force: Real  # N until the next tick
    last_force: Real  # N
    e: Real
    strain: Real  # what this hit adds to its spheres
    sphere: Int  # the bodies
    partner: Int
    lowest: Int  # the first contact that shares a body with it
    start: Int  # of its row in the direct solver's matrix
    group: Int  # the leader of the spheres that hit together, or NOBODY if it takes no part
    wedged: Flag
    on_part: Flag  # the second is fixed, but no still wall
    on_post: Flag


class Row:
    """What the sweeps need of a contact, packed close so that a large heap stays in the cache."""

    normal: Reals3
    excess: Real
    mass: Real
    impulse: Real
    tolerance: Real  # N·s
    direction: Real
    stride: Real  # N·s; the change in the last sweep
    first: Int
    second: Int
    contact: Int
    turns: Flag


class Slot:
    """What the sweeps need of a member."""

    change: Reals3
    inverse_mass: Real
    drift: Reals3  # what the rows' directions add to `change`
    swept: Reals3  # `change` before the last sweep


class Heap:
    """The working of one tick."""

    credit: Real  # J
    skin: Real  # radii
    pace: Real  # s
    stir: Real  # radii a second; the rms speed of the contacts' spheres past each other
    tick: Real  # s
    lost: Real  # J that the blows take
    work: Real  # J that the piston gives in the blows
    gain: Real  # J; the most that the blows and loads add before the next tick
    sweeps: Long  # of the harder solve
    stalls: Long


LINK, RIGID, REST, MEMBER, CONTACT = map(layout, (Link, Rigid, Rest, Member, Contact))
ROW, SLOT, HEAP = map(layout, (Row, Slot, Heap))


class Glue(NamedTuple):
    links: Array  # by sphere
    rigids: Array


class Packed(NamedTuple):
    slots: Array
    rows: Array
    matrix: Array


class Ties(NamedTuple):
    glue: Glue
    rests: Array  # by sphere
    members: Array  # scratch from here on
    contacts: Array
    packed: Packed
    heap: Array  # one record
