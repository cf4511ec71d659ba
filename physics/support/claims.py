"""Telling a file that a running Carom still uses from one that a killed Carom left behind.

The system drops a claim when its process ends, however that happens.
"""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

if sys.platform != "win32":
    import fcntl


def claim(path: Path) -> BinaryIO:
    """Create a file, and hold it until the returned handle is closed."""
    handle = path.open("ab")
    if sys.platform != "win32":  # there, having it open is the claim
        with suppress(OSError):  # some network drives have no locks
            fcntl.flock(handle, fcntl.LOCK_EX)
    return handle


def is_claimed(path: Path) -> bool:
    """In doubt a file counts as claimed, so that it is left alone."""
    try:
        if sys.platform == "win32":
            os.rename(path, path)  # refused while the file is open
        else:
            with path.open("rb") as handle:
                fcntl.flock(handle, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return not isinstance(error, FileNotFoundError)
    return False
