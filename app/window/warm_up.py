"""Compiling the smaller kernels, so that a second process can do it beside the engine's."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from app.drawing.painter import Painter
from app.drawing.theme import Theme
from physics.engine.simulation import Simulation
from physics.kernel import probes
from physics.scenes.pushing import untangle


def compile_the_rest() -> None:
    painter = Painter((8, 8), 1, Theme.named("light"))
    painter.spheres(np.ones((1, 5)), np.zeros(1), deep=True)
    painter.discs((4, 4), 2.0, 0)
    painter.strokes((0, 0), (4, 4), 0)
    pair = Simulation(1)
    pair.populate(np.array([[0.0], [2.0]]), np.zeros((2, 1)), np.ones(2), np.ones(2), np.arange(2))
    probes.search(pair.engine, 0, np.zeros((2, 3)))
    probes.pair_wait(pair.engine, 0, 1)
    untangle(np.eye(2), np.ones(2), None)


@contextmanager
def on_another_core() -> Iterator[None]:
    """Fill numba's cache meanwhile.

    Whatever the helper does not finish is compiled here as usual.
    """
    command, quiet = [sys.executable, "-m", __name__], subprocess.DEVNULL
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], stdout=quiet, stderr=quiet) as helper:
        try:
            yield
        finally:
            helper.kill()


if __name__ == "__main__":
    compile_the_rest()
