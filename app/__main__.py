"""Where the command, `python -m app` and the bundle start."""

import gc
import os
import sys

from app.state.resources import home


def start() -> int:
    if getattr(sys, "frozen", False):  # its own folder may be read-only
        os.environ.setdefault("NUMBA_CACHE_DIR", str(home() / "compiled"))
    gc.disable()  # while numba is imported, the collector would sift the same objects over and over
    from app.cli.main import main  # only now, since numba reads its settings as it is imported

    gc.freeze()
    gc.enable()
    return main()


if __name__ == "__main__":
    sys.exit(start())
