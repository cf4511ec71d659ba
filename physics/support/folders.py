"""Where Carom keeps what belongs to one person."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    """The folder for settings, unsaved work and compiled kernels."""
    return Path(os.environ.get("CAROM_HOME") or platformdirs.user_data_dir("carom", appauthor=False))
