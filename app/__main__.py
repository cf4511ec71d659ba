"""Where `python -m app` and the bundle start."""

import os
import sys

from app.state.resources import home

if __name__ == "__main__":
    if getattr(sys, "frozen", False):  # its own folder may be read-only
        os.environ.setdefault("NUMBA_CACHE_DIR", str(home() / "compiled"))
    from app.cli.main import main  # only now, since numba reads that as it is imported

    sys.exit(main())
