"""Compiling the smaller kernels, so that a second process can do it beside the engine's."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from app.drawing.painter import Painter
from app.drawing.theme import Theme
from physics.engine.warming import compile_the_probes


def compile_the_rest() -> None:
    painter = Painter((8, 8), 1, Theme.named("light"))
    painter.spheres(np.ones((1, 5)), np.zeros(1), deep=True)
    painter.discs((4, 4), 2.0, 0)
    painter.strokes((0, 0), (4, 4), 0)
    compile_the_probes()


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
