"""Files of formats 1 and 2 could hold any unit that pint knows, such as Mm or furlong. Those are put into SI units."""

import re
from contextlib import suppress
from typing import Any

from physics.support import units
from physics.support.messages import InputError
from physics.support.numerals import split_number

OLD_FORMATS = (1, 2)
_TEXTS = ("title", "note", "name", "question", "caption", "answer", "scene")  # keys that hold no amount
_QUOTED_NUMBER = re.compile(r"""["'][-+−–\s]*[.,]?[0-9]""")
_STRING = r"""(?:"{3}(?s:.*?)"{3}|'{3}(?s:.*?)'{3}|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')"""
_TOKEN = re.compile(rf"""#.*|(?:\b(?:{"|".join(_TEXTS)})["']?\s*=\s*{_STRING})|(?P<amount>{_STRING})""", re.I)


def with_listed_units(content: dict[str, Any], text: str) -> dict[str, Any]:
    """`content` is what was parsed from the file's `text`."""
    is_old = any(key.lower() == "format" and value in OLD_FORMATS for key, value in content.items())
    return _migrated(content) if is_old and _QUOTED_NUMBER.search(text) else content


def listed_units_in(text: str) -> str:
    """The lines of an old file's table, as a newer format must have them. Comments and layout are kept."""
    return _TOKEN.sub(lambda found: _retyped(found[0]) if found["amount"] else found[0], text)


def _retyped(quoted: str) -> str:
    return f"{quoted[0]}{_migrated(quoted[1:-1])}{quoted[0]}"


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
