"""Where Carom's own files are kept."""

from importlib import resources
from pathlib import Path


def asset(*parts: str) -> Path:
    return Path(str(resources.files("assets").joinpath(*parts)))
