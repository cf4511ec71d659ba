"""How a CSV file must be laid out for this computer's spreadsheet.

Excel goes by the system's region, whatever language it or Carom speaks, and takes a file for UTF-8
only if it starts with a byte order mark.
"""

import os
import re
import subprocess
import sys
from dataclasses import dataclass


@dataclass(frozen=True)
class TableStyle:
    decimal_mark: str = "."
    separator: str = ","
    encoding: str = "utf-8"


def spreadsheet_style() -> TableStyle:
    if sys.platform == "win32":
        import winreg

        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, r"Control Panel\International") as key:
            mark, separator = (winreg.QueryValueEx(key, name)[0][:1] for name in ("sDecimal", "sList"))
    else:
        mark, separator = _decimal_mark_of(_region()), ","
    return TableStyle(mark, ";" if separator in (mark, "") else separator, "utf-8-sig")


def _region() -> str:
    if sys.platform == "darwin":
        return subprocess.run(["defaults", "read", "-g", "AppleLocale"], capture_output=True, text=True).stdout
    return next(filter(None, map(os.environ.get, ("LC_ALL", "LC_NUMERIC", "LANG"))), "")


def _decimal_mark_of(region: str) -> str:
    """For a name such as de_DE.UTF-8, or a Mac's en_DE or en_US@rg=dezzzz. The country decides."""
    from babel import Locale, UnknownLocaleError  # slow to import
    from babel.numbers import get_decimal_symbol

    language, *countries = re.findall(r"^[a-z]*|(?<=_)[A-Z]{2}\b|(?<=rg=)[a-z]{2}", region.strip())
    country = countries[-1].upper() if countries else ""
    for name in (f"{language}_{country}", f"und_{country}", language):
        try:
            locale = Locale.parse(name)
        except (ValueError, UnknownLocaleError):
            continue
        if locale.territory == country or name == language:
            return get_decimal_symbol(locale)
    return "."
