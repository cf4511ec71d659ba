"""The kernels through which Python reads and changes glued bodies."""

import math

from physics.kernel.glue.bodies import book_body, catch_up_body, launch, true_motion, weigh
from physics.kernel.glue.turning import rotated, summed, turned_by
from physics.kernel.state import GLUED, Engine
from physics.kernel.ties import Glue
from physics.kernel.vectors import load, times
from physics.support.arrays import Array
from physics.support.compiling import entry


@entry
def read_glued(common: Array, bodies: Array, glue: Glue, first: int, motion: Array, spins: Array) -> None:
    """Put right the glued spheres' rows in what `read_motion` gave from `first` on, and fill in their spins (rad/s)."""
    for index in range(motion.shape[2]):
        sphere = first + index
        if bodies[sphere].kind == GLUED:
            position, velocity, _ = true_motion(common[0], glue, bodies[sphere], sphere, 0.0)
            rigid = glue.rigids[glue.links[sphere].rigid]
            spin = load(rigid.angular_velocity)
            if rigid.turning and common[0].now > rigid.centre.clock:
                share = (common[0].now - rigid.centre.clock) / rigid.span
                spin = times(rotated(turned_by(rigid, share), summed(rigid.spin, share)[0]), 1.0 / rigid.span)
            for axis in range(3):
                if axis < motion.shape[1]:
                    motion[0, axis, index], motion[1, axis, index] = position[axis], velocity[axis]
                spins[index, axis] = spin[axis]


@entry
def book_bodies(common: Array, glue: Glue) -> None:
    for row in range(len(glue.rigids)):
        if glue.rigids[row].count:
            book_body(common[0], glue.rigids[row])


@entry
def bring_body_up_to_date(common: Array, bodies: Array, glue: Glue, row: int) -> None:
    catch_up_body(common[0], bodies, glue, glue.rigids[row])


@entry
def set_off(engine: Engine, glue: Glue, row: int) -> None:
    """Take in a change that was made to a body after it was brought up to date."""
    rigid = glue.rigids[row]
    weigh(engine.bodies, glue, rigid)
    launch(engine, glue, rigid, engine.common[0].now if engine.bodies[rigid.first].heaped else math.inf)
