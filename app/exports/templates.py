"""Filling in the templates of assets/pages."""

from functools import cache
from typing import TYPE_CHECKING, Any

from app.resources import asset
from app.text import language

if TYPE_CHECKING:
    from jinja2 import Environment


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined  # slow to import

    loader = FileSystemLoader(asset("pages"))
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":"), "allow_nan": False}
    return environment


def filled(template: str, **values: Any) -> bytes:
    return (
        _environment().get_template(template).render(language=language.current(), **values).encode("utf-8", "replace")
    )
