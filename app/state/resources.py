"""Where Carom's own files, and a person's, are kept."""

import os
from importlib import resources
from pathlib import Path

import platformdirs


def asset(*parts: str) -> Path:
    return Path(str(resources.files("assets").joinpath(*parts)))


def home() -> Path:
    """The folder for settings and unsaved work."""
    return Path(os.environ.get("CAROM_HOME") or platformdirs.user_data_dir("carom", appauthor=False))
