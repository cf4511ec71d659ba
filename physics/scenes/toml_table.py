"""TOML as people type it: any letter case in keys, and a suggestion for a misspelt one."""

import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any

from physics.scenes.old_units import with_listed_units
from physics.support import units, validation
from physics.support.files import naming, reading
from physics.support.messages import InputError, _
from physics.support.validation import suggestion

FORMAT = 3
MOST_MEGABYTES = 600  # room for the most spheres, each written with all its digits
LONGEST_TEXT = 2000  # characters


def read_text(path: Path) -> str:
    """A TOML file just as it is, with its line ends and any byte order mark."""
    with reading(path, MOST_MEGABYTES):
        return path.read_bytes().decode("utf-8")


def parse_toml(text: str, most_spheres: int = validation.MOST_SPHERES) -> dict[str, Any]:
    validation.count(text.count("\n[[sphere]]"), most_spheres)  # parsing too many would take minutes
    try:
        content = tomllib.loads(text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))
        return with_listed_units(content, text)
    except (ValueError, RecursionError) as error:
        raise InputError(_("this is not valid TOML: {reason}").format(reason=error)) from None


def read_toml(path: Path, most_spheres: int = validation.MOST_SPHERES) -> dict[str, Any]:
    text = read_text(path)
    with naming(path):
        return parse_toml(text, most_spheres)


class Table:
    def __init__(self, content: Any, keys: Collection[str]) -> None:
        if not isinstance(content, dict):
            raise InputError(_("this must be a table of keys and values"))
        self.values = {key.lower(): value for key, value in content.items()}
        if "format" in keys:
            self._check_format()  # first, because a newer format may well have keys of its own
        for key, value in content.items():
            if key.lower() not in keys:
                message = _("unknown key “{key}”; {hint}")
                raise InputError(message.format(key=key[:60], hint=suggestion(key, keys)))
            if value is not self.values[key.lower()]:
                if not (isinstance(value, list) and value and isinstance(value[0], dict)):
                    raise InputError(_("the key “{key}” is given twice").format(key=key.lower()))
                message = _("[[{key}]] is spelt in two ways, so the order of the entries is unclear")
                raise InputError(message.format(key=key.lower()))

    def _check_format(self) -> None:
        version = self.whole("format", FORMAT, least=1)
        if version > FORMAT:
            message = _("format {found} is newer than this Carom reads ({known}); update Carom")
            raise InputError(message.format(found=version, known=FORMAT))

    def __contains__(self, key: str) -> bool:
        return key in self.values

    def get(self, key: str, default: Any = None) -> Any:
        return self.values.get(key, default)

    def need(self, key: str) -> Any:
        if key not in self.values:
            raise InputError(_("{field} is missing").format(field=key))
        return self.values[key]

    def amount(self, key: str, kind: str, default: Any = None) -> Any:
        """A number or a list of them, in SI units. It is needed unless it has a default."""
        value = self.need(key) if default is None else self.get(key, default)
        with naming(key):
            return units.in_si(value, kind)

    def text(self, key: str) -> str:
        value = self.get(key, "")
        if not isinstance(value, str) or len(value) > LONGEST_TEXT:
            message = _("{field} must be text in quotes, of at most {limit} characters")
            raise InputError(message.format(field=key, limit=LONGEST_TEXT))
        return value

    def flag(self, key: str) -> bool:
        value = self.get(key, False)
        if not isinstance(value, bool):
            raise InputError(_("{field} must be true or false").format(field=key))
        return value

    def whole(self, key: str, default: int | None, least: int = 0) -> int:
        value = self.need(key) if default is None else self.get(key, default)
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        if type(value) is not int or value < least:
            message = _("{field} must be a whole number, {least} or more")
            raise InputError(message.format(field=key, least=least))
        return value

    def entries(self, key: str) -> list[Any]:
        """The tables written as [[key]]; a single [key] counts as one."""
        value = self.get(key, [])
        return value if isinstance(value, list) else [value]
