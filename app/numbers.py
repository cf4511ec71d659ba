"""Numbers as people read and type them."""

import math
import re
from collections.abc import Iterable

from physics.messages import InputError, _, decimal_mark

_ROUNDING = 1e-12  # share of a quantity's usual size below which it is shown as zero
_HALF_UP = 1 + 1e-13  # so that 0.0625 rounds to 0.063, as pupils round it
_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]{1,4})?")


def _localised(text: str) -> str:
    if "e" in text:
        text = re.sub(r"e\+?(-?)0*(\d)", r"e\1\2", text)
    return text.replace("-", "−").replace(".", decimal_mark())


def short(value: float, digits: int = 4, scale: float = 0.0) -> str:
    """So many significant digits, with none to spare. `scale` is the quantity's usual size."""
    if abs(value) <= _ROUNDING * scale:
        return "0"
    value *= _HALF_UP
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if 10**digits <= abs(value) < 1e6:
        return _localised(f"{value:.0f}")
    if 0 < abs(value) < 1e-3:
        return _localised(re.sub(r"\.?0*e", "e", f"{value:.{digits - 1}e}", count=1))
    return _localised(f"{value + 0.0:.{digits}g}")


def steady(value: float, scale: float = 1.0) -> str:
    """For a number that keeps changing: its places depend on `scale`, so that it does not jump."""
    if 0.02 <= scale < 1e5 and abs(value) < 1e6:
        places = 3 if scale < 100 else 1
        return _localised(f"{round(value * _HALF_UP, places) + 0.0:.{places}f}")
    return "0" if abs(value) <= 1e-9 * scale else _localised(f"{value:.2e}")


def exact(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return _localised(repr(float(value) + 0.0).removesuffix(".0"))


def whole(value: int) -> str:
    return f"{value:,}".replace(",", "\u202f") if abs(value) >= 10_000 else str(value)


def _bracketed(texts: list[str]) -> str:
    separator = "; " if decimal_mark() == "," else ", "
    return texts[0] if len(texts) == 1 else f"({separator.join(texts)})"


def vector(parts: Iterable[float], digits: int = 4, scale: float = 0.0) -> str:
    return _bracketed([short(part, digits, scale) for part in parts])


def steady_vector(parts: Iterable[float], scale: float) -> str:
    return _bracketed([steady(part, scale) for part in parts])


def parse(text: str) -> float:
    """A typed number: a sign, a point or a comma, and an exponent."""
    plain = text.strip().lower().translate(str.maketrans("−,е", "-.e"))
    plain = re.sub(r"(?<=\d)\s(?=\d{3}\b)", "", plain)  # spaces between thousands
    if not _NUMBER.fullmatch(plain):
        raise InputError(_("“{value}” is not a number").format(value=text[:40]))
    if decimal_mark() == "." and re.fullmatch(r"[-+−]?[1-9]\d{0,2},000", text.strip()):
        message = _("“{value}” could mean two numbers; write it without the comma")
        raise InputError(message.format(value=text.strip()))
    return float(plain)


def parse_whole(text: str, least: int, most: int) -> int:
    value = parse(text)
    if not (least <= value <= most and value.is_integer()):
        message = _("this must be a whole number from {least} to {most}")
        raise InputError(message.format(least=whole(least), most=whole(most)))
    return int(value)


def round_step(least: float) -> float:
    """The smallest of 1, 2, 5, 10, 20 and so on that is no less than this."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= least * (1 - 1e-9))
