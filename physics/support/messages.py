"""Messages for people. They are English until a program installs a translation."""

import gettext


class InputError(ValueError):
    """Something that a person gave cannot be used. The text says what and why."""


_translations: gettext.NullTranslations = gettext.NullTranslations()


def install(translations: gettext.NullTranslations) -> None:
    global _translations
    _translations = translations


def installed() -> object:
    """A key for whatever keeps translated text."""
    return _translations


def _(text: str) -> str:
    return _translations.gettext(text) if text else ""


def N_(text: str) -> str:
    """Mark a text that is translated later, when it is shown."""
    return text


def ngettext(one: str, many: str, count: int) -> str:
    return _translations.ngettext(one, many, count)


def pgettext(context: str, text: str) -> str:
    return _translations.pgettext(context, text)


def decimal_mark() -> str:
    return pgettext("decimal mark", ".")


def figure(value: float, digits: int = 6) -> str:
    """A number for a message."""
    return f"{value + 0.0:.{digits}g}".replace(".", decimal_mark())
