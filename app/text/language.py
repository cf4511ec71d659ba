"""Choosing the language. Each catalogue in assets/translations adds one."""

import gettext
import io
import locale
import os
import re
from contextlib import suppress
from functools import cache

from app.resources import asset
from physics.support import install

_current = "en"


@cache
def available() -> tuple[str, ...]:
    return ("en", *sorted(path.stem for path in asset("translations").glob("*.po")))


@cache
def _translations(code: str) -> gettext.NullTranslations:
    if code == "en":
        return gettext.NullTranslations()
    from babel.messages import mofile, pofile  # slow to import, and English does without

    compiled = io.BytesIO()
    with asset("translations", f"{code}.po").open("rb") as source:
        mofile.write_mo(compiled, pofile.read_po(source))
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))


def own_name(code: str) -> str:
    return _translations(code).pgettext("name of this language", "English")


def of_system(preferred: list[str] | None = None) -> str:
    """The first language of the environment, or of the desktop's `preferred`, that Carom has."""
    names = [os.environ.get(key, "") for key in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")]
    wanted = next(filter(None, names), "").split(":") + (preferred or [])
    with suppress(ValueError):  # Windows sets none of those, and says "Russian_Russia"
        wanted.append(locale.normalize((locale.getlocale()[0] or "").partition("_")[0]))
    codes = (re.split("[_.@-]", name.lower())[0] for name in wanted)
    return next((code for code in codes if code in available()), "en")


def use(code: str) -> None:
    global _current
    _current = code
    install(_translations(code))


def current() -> str:
    return _current
