"""Amounts with units, such as "72 km/h", as plain numbers in SI units. Angles stay in degrees."""

import re
from contextlib import suppress
from decimal import Decimal
from functools import cache
from typing import Any

from physics.support.messages import N_, InputError, _
from physics.support.numerals import not_a_number, split_number

# Each kind's SI unit, and how a message names the kind
KINDS = {
    "length": ("m", N_("a length")), "mass": ("kg", N_("a mass")), "time": ("s", N_("a time")),
    "speed": ("m/s", N_("a speed")), "acceleration": ("m/s**2", N_("an acceleration")),
    "energy": ("J", N_("an energy")), "momentum": ("kg*m/s", N_("a momentum")), "force": ("N", N_("a force")),
    "rate": ("1/s", N_("a rate")), "spin": ("rad/s", N_("an angular velocity")), "angle": ("deg", N_("an angle")),
}  # fmt: skip

_RUSSIAN_PREFIXES = {"": "", "к": "k", "д": "d", "с": "c", "м": "m", "мк": "u", "н": "n", "п": "p", "ф": "f"}
_RUSSIAN_PREFIXES |= {"М": "M", "Г": "G"}
_RUSSIAN_ROOTS = {"м": "m", "г": "g", "с": "s", "Дж": "J", "Н": "N", "эВ": "eV", "кал": "cal"}
_SPELLINGS = {
    prefix + root: latin_prefix + latin
    for prefix, latin_prefix in _RUSSIAN_PREFIXES.items()
    for root, latin in _RUSSIAN_ROOTS.items()
} | {
    "т": "t", "ц": "(100*kg)", "аем": "u", "ае": "au", "ч": "h", "час": "h", "мин": "min", "сек": "s", "сут": "day",
    "рад": "rad", "град": "deg", "об": "turn", "Гц": "Hz", "°": "deg", "kmh": "kph", "Ns": "(N*s)", "rev": "turn",
}  # fmt: skip
_FACTOR = re.compile(r"([*/]?)\s*([^\W\d_²³¹]+|°)(?:(?:\^|\*\*)?(-?[1-3]))?\s*")
_PLAIN = str.maketrans("·⋅×−⁻¹²³º", "***--123°")


@cache
def _registry() -> Any:
    import pint  # it takes a third of a second, so only a typed unit pays for it

    return pint.UnitRegistry(non_int_type=Decimal)  # so that 10 g is the very 0.01 that one would type


def _named_unit(word: str, any_case: bool) -> Any:
    if any_case:
        word = word.lower()
        word = next((spelt for spelt in _SPELLINGS if spelt.lower() == word), word)
    if word in _SPELLINGS:
        return Decimal(1) * _registry()(_SPELLINGS[word])
    with suppress(AttributeError):
        return _registry().Quantity(Decimal(1), _registry().get_name(word))
    return _registry().Quantity(Decimal(1), _registry().get_name(word, case_sensitive=not any_case))


def _read(unit: str, any_case: bool) -> Any:
    """One of a unit, or None. pint gets only single words, because it would work out any expression."""
    rest, result = re.sub(r"^1/|(?<=[а-я])\.\s*|\.$", lambda m: "/" * (m[0] == "1/"), unit.translate(_PLAIN)), 1
    while rest and len(unit) <= 40:
        if not (factor := _FACTOR.match(rest)):
            return None
        try:
            result *= _named_unit(factor[2], any_case) ** (int(factor[3] or 1) * (-1 if factor[1] == "/" else 1))
        except (AttributeError, TypeError, ValueError):  # pint's errors for unknown units, and for degrees Celsius
            return None
        rest = rest[factor.end() :]
    return None if isinstance(result, int) else result


def _kind_of(one: Any) -> list[str]:
    """pint takes an angle for a plain number, so the base units are compared."""
    base = one.to_root_units().units
    return [kind for kind, (unit, _name) in KINDS.items() if _registry().get_root_units(unit)[1] == base]


def _size(unit: str, kind: str) -> Decimal:
    if unit.lower() in ("ton", "tons"):
        raise InputError(_("“{unit}” could be metric or not; write t for 1000 kg").format(unit=unit))
    readings = [one for any_case in (False, True) if (one := _read(unit, any_case)) is not None]
    for one in readings:
        if kind in _kind_of(one):
            return Decimal(one.to(KINDS[kind][0]).magnitude)
    wanted = _(KINDS[kind][1])
    if found := [each for one in readings for each in _kind_of(one)]:
        message = _("“{unit}” is a unit for {found}, but this is {wanted}")
        raise InputError(message.format(unit=unit, found=_(KINDS[found[0]][1]), wanted=wanted))
    raise InputError(_("“{unit}” is not a unit for {wanted}").format(unit=unit[:40], wanted=wanted))


def amount(text: str, kind: str = "", mark: str | None = None) -> float:
    """A typed number, with or without a unit of this kind. With no kind, it may have no unit.

    >>> amount("72 km/h", "speed"), amount("1.5 × 10⁷ м/с", "speed"), amount("10 g", "mass")
    (20.0, 15000000.0, 0.01)
    """
    number, unit = split_number(text, mark)
    if not unit:
        return float(number)
    if not kind or not re.match(r"[^\W\d]|[°º]|1?/\D", unit):
        raise not_a_number(text)
    return float(number * _size(unit, kind))


def in_si(value: Any, kind: str) -> Any:
    """A file's value, or list of values, with each text read as an amount. A file means the same in any language."""
    if isinstance(value, list):
        return [in_si(each, kind) for each in value]
    return amount(value, kind, ".") if isinstance(value, str) else value
