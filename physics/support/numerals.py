"""Numbers as people type them and as books print them."""

import re
from decimal import Decimal

from physics.support.messages import InputError, _, decimal_mark, figure

_PLAIN = str.maketrans("−–⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹", "---+0123456789")
_MANTISSA = r"[-+−–]?\s?[.,]?[0-9](?:[0-9.,]|\s(?=[0-9]{3}(?![0-9])))*"
_POWER = r"10\s*(?:(?:\^|\*\*)\s*\(?(?P<raised>[-+−–]?[0-9]{1,4})\)?|(?P<superscript>[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,4}))"
_NUMBER = re.compile(
    rf"\s*(?:(?P<factor>{_MANTISSA})\s*[×xх*·⋅]\s*|(?P<sign>[-+−–]?)){_POWER}"
    rf"|\s*(?P<mantissa>{_MANTISSA})(?:[eе](?P<exponent>[-+−–]?[0-9]{{1,4}}))?",
    re.I,
)
_GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]*)?")
_DECIMAL = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)")


def split_number(text: str, mark: str | None = None) -> tuple[Decimal, str]:
    """The number that a text starts with, and the rest. `mark` is the reader's decimal mark; either is taken."""
    if not (found := _NUMBER.match(text)):
        raise not_a_number(text)
    digits = re.sub(r"\s", "", found["mantissa"] or found["factor"] or found["sign"] + "1").translate(_PLAIN)
    power = (found["exponent"] or found["raised"] or found["superscript"] or "0").translate(_PLAIN)
    if (mark or decimal_mark()) == "." and _GROUPED.fullmatch(digits):
        grouped, decimal = digits.replace(",", ""), digits.replace(",", ".")
        if _DECIMAL.fullmatch(decimal):
            message = _("“{value}” could mean {one} or {other}; write the one that you mean")
            one, other = (figure(float(f"{each}e{power}"), 15).replace("-", "−") for each in (grouped, decimal))
            raise InputError(message.format(value=text.strip()[:40], one=one, other=other))
        digits = grouped
    if not _DECIMAL.fullmatch(digits := digits.replace(",", ".")):
        raise not_a_number(text)
    return Decimal(f"{digits}e{power}"), text[found.end() :].strip()


def not_a_number(text: str) -> InputError:
    return InputError(_("“{value}” is not a number").format(value=text[:40]))
