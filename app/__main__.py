"""Where the command, `python -m app` and the bundle start."""

import gc
import sys


def start() -> int:
    gc.disable()  # while numba is imported, the collector would sift the same objects over and over
    from app.cli.main import main

    gc.freeze()
    gc.enable()
    return main()


if __name__ == "__main__":
    sys.exit(start())
