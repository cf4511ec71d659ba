"""The records for spheres that stay together. A world has none until its spheres first need them."""

from typing import Annotated, NamedTuple

from physics.kernel.state import Body, Flag, Int, Long, Real, Reals3, layout
from physics.support.arrays import Array

SOLID = 0.4  # a solid sphere's moment of inertia, over m r²
MOST_WARM_STARTS = 8  # loads that a sphere remembers; any more only start from zero
TERMS = 13  # of the series for a body's turning


class Link:
    """A sphere's place in its glued body."""

    arm: Reals3  # m from the centre of mass, at the body's clock
    inertia: Real  # its own k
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
    """What a sphere remembers of its heap, and of the rounds of one instant."""

    instant: Real  # s; when those began
    rounds: Long
    spent: Long  # work
    reserve: Real  # J that were lost nearby, and that the solver's error may give back
    skin: Real  # radii
    pace: Real  # s; the tick that suits the heap's speeds
    ticked: Real  # s; the time of the last tick
    tick: Real  # s; how long that was meant to last
    anchor: Reals3  # m; where it was when the heap last began to seem still
    anchored: Real  # s
    leader: Int  # the sphere that keeps the next three for the whole heap
    deferrals: Int  # disturbances that may still wait for the next tick
    spheres: Int  # the heap's size
    shaken: Flag  # the heap has been hit since its last tick
    leans: Flag  # at the last tick, it pushed on another sphere
    power: Real  # W that the piston has put in through it since the last tick
    failures: Int  # ticks in a row that a contact cut short at once
    next: Int  # the next sphere in the ring of its heap, or NOBODY
    remembered: Int  # how many of the following are in use
    partners: Annotated[Array, ("i4", MOST_WARM_STARTS)]
    forces: Annotated[Array, ("f8", MOST_WARM_STARTS)]  # N at the last tick: the next tick's warm start


LINK, RIGID, REST = map(layout, (Link, Rigid, Rest))


class Glue(NamedTuple):
    links: Array  # by sphere
    rigids: Array


class Island(NamedTuple):
    """Bodies that are solved together. Their records are in `solving/records.py`."""

    members: Array  # by slot
    contacts: Array
    rows: Array  # one for each contact


class Scratch(NamedTuple):
    """The solvers' own working."""

    steps: Array  # by row
    pivots: Array
    packed_rows: Array
    packed_members: Array
    matrix: Array
    movers: Array  # by slot; these two are for friction
    grips: Array  # by contact, and then by sphere on the ground


class Ties(NamedTuple):
    glue: Glue
    rests: Array  # by sphere
    holds: Array  # friction's warm starts (N and N·m): by sphere, by place as in its `Rest`, and last for the ground
    island: Island  # room for the largest so far. From here on, nothing outlasts an event
    scratch: Scratch
    loads: Array  # by contact; see `contact/records.py`
    heap: Array  # one record
