"""Files of formats 1 and 2 could hold any unit that pint knows, such as Mm or furlong. Those are put into SI units."""

import re
from contextlib import suppress
from typing import Any

from physics.support import units
from physics.support.messages import InputError
from physics.support.numerals import split_number

_TEXTS = ("title", "note", "name", "question", "caption", "answer", "scene")  # keys that hold no amount
_QUOTED_NUMBER = re.compile(r"""["'][-+−–\s]*[.,]?[0-9]""")


def with_listed_units(content: dict[str, Any], text: str) -> dict[str, Any]:
    """`content` is what was parsed from the file's `text`."""
    is_old = any(key.lower() == "format" and value in (1, 2) for key, value in content.items())
    return _migrated(content) if is_old and _QUOTED_NUMBER.search(text) else content


def _migrated(value: Any) -> Any:
    if isinstance(value, dict):
        return {
            key: each if key.lower() in _TEXTS and isinstance(each, str) else _migrated(each)
            for key, each in value.items()
        }
    if isinstance(value, list):
        return [_migrated(each) for each in value]
    if isinstance(value, str):
        with suppress(InputError):
            number, unit = split_number(value, ".")
            if unlisted := units.unlisted_size(unit):
                return f"{float(number * unlisted[0])!r} {unlisted[1]}"
    return value
