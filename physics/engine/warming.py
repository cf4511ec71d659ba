"""Compiling the kernels ahead, so that none is compiled in the middle of a gesture."""

import numpy as np

from physics.engine.simulation import Simulation
from physics.kernel import loop, probes
from physics.scenes.pushing import untangle
from physics.support.compiling import is_being_compiled
from physics.world import World


def compile_the_loop() -> None:
    World([[0.0]]).simulation.catch_up()


def compile_the_probes() -> None:
    """These need none of the event loop, so a second process can do them meanwhile."""
    pair = Simulation(1)
    pair.populate(np.array([[0.0], [2.0]]), np.zeros((2, 1)), np.ones(2), np.ones(2), np.arange(2))
    probes.search(pair.engine, 0, np.zeros((2, 3)))
    probes.pair_wait(pair.engine, 0, 1)
    untangle(np.eye(2), np.ones(2), None)


def is_compiling() -> bool:
    return is_being_compiled(loop.run)
