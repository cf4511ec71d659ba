"""Where Carom's own files, and a person's, are kept."""

from importlib import resources
from pathlib import Path

from physics.support.home import home

__all__ = ["asset", "home"]


def asset(*parts: str) -> Path:
    return Path(str(resources.files("assets").joinpath(*parts)))
