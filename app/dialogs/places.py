"""The folders and drives that the file dialog offers."""

import glob
import os
import string
import sys
from pathlib import Path

import platformdirs

from physics.support import _


def documents() -> Path:
    folder = Path(platformdirs.user_documents_dir())
    return folder if os.path.isdir(folder) else Path.home()


def places() -> dict[Path, str]:
    """Each that exists, with its name."""
    folders = {
        Path(platformdirs.user_documents_dir()): _("Documents"),
        Path(platformdirs.user_desktop_dir()): _("Desktop"),
        Path(platformdirs.user_downloads_dir()): _("Downloads"),
        Path.home(): _("Home folder"),
    }
    return {path: name for path, name in (folders | drives()).items() if os.path.isdir(path)}


def drives() -> dict[Path, str]:
    if sys.platform == "win32":
        return {Path(f"{letter}:\\"): f"{letter}:" for letter in string.ascii_uppercase}
    patterns = ("Volumes/*", "media/*", "media/*/*", "run/media/*/*", "mnt/*")
    mounts = (Path(found) for pattern in patterns for found in sorted(glob.glob("/" + pattern)))
    return {Path("/"): _("This computer")} | {path: path.name for path in mounts if os.path.ismount(path)}
