"""The units that Carom reads, as schools spell them. docs/formats.md describes this list.

pint knows their sizes. It never sees typed text, since it reads kmph as kilo-miles an hour and gr as grains.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

# A prefix's name: its symbols, and its Russian symbol and name
PREFIXES = {
    "femto": ("f", "ф", "фемто"), "pico": ("p", "п", "пико"), "nano": ("n", "н", "нано"),
    "micro": ("μ u", "мк", "микро"), "milli": ("m", "м", "милли"), "centi": ("c", "с", "санти"),
    "deci": ("d", "д", "деци"), "deca": ("da", "да", "дека"), "hecto": ("h", "г", "гекто"),
    "kilo": ("k", "к", "кило"), "mega": ("M", "М", "мега"), "giga": ("G", "Г", "гига"), "tera": ("T", "Т", "тера"),
}  # fmt: skip
_RUSSIAN_PREFIXES = "femto pico nano micro milli centi deci kilo mega giga"

# pint's name: the prefixes that its symbol takes, the symbol, the Russian one, and names, which take any prefix
_METRIC = {
    "meter": ("femto pico nano micro milli centi deci deca hecto kilo", "m", "м", "meter+ metre+ mtr+ метр+"),
    "gram": ("femto pico nano micro milli centi deci deca hecto kilo", "g", "г", "gram+ gramme+ грамм+"),
    "second": ("femto pico nano micro milli centi deci kilo", "s", "с", "second+ sec+ секунд секунда секунды секунду"),
    "joule": ("femto pico nano micro milli kilo mega giga tera", "J", "Дж", "joule+ джоуль джоуля джоулей"),
    "electron_volt": ("nano micro milli kilo mega giga tera", "eV", "эВ", "electronvolt+ электронвольт+"),
    "calorie": ("kilo", "cal", "кал", "calorie+ калория калории калорий"),
    "newton": ("pico nano micro milli kilo mega", "N", "Н", "newton+ ньютон+"),
    "watt": ("kilo", "W", "Вт", "watt+"),
    "hertz": ("milli kilo mega giga", "Hz", "Гц", "hertz герц"),
    "radian": ("micro milli", "rad", "рад", "radian+ радиан+"),
}

# What pint calls it: its spellings. One that ends in + also has its plural.
_OTHERS = {
    "meter": "mts", "centimeter": "cms", "millimeter": "mms", "kilometer": "kms", "micrometer": "micron+ микрон+",
    "angstrom": "Å angstrom+ ångström+", "inch": "in ins inch inches дюйм+", "foot": "ft foot feet",
    "mile": "mi mile+", "nautical_mile": "nmi nauticalmile+", "astronomical_unit": "au ае astronomicalunit+",
    "light_year": "ly lightyear+", "parsec": "pc parsec+", "kiloparsec": "kpc", "megaparsec": "Mpc",
    "femtometer": "fermi+", "bohr": "bohr+", "thou": "thou", "yard": "yd+ yard+", "fathom": "fathom+",
    "gram": "gm+ gr+ grm+ гр", "kilogram": "kgs kgm+ kilo+", "milligram": "mgs", "microgram": "mcg",
    "metric_ton": "t tonne+ metricton+ metrictonne+ т тонн тонна тонны", "100 * kilogram": "quintal+ ц центнер+",
    "short_ton": "shortton+", "long_ton": "longton+", "pound": "lb+ lbm pound+", "ounce": "oz ounce+",
    "stone": "st stone+", "slug": "slug+", "grain": "grain+", "carat": "ct carat+",
    "unified_atomic_mass_unit": "u amu Da dalton+ atomicmassunit+ аем", "kilodalton": "kDa",
    "hundredweight": "cwt hundredweight+",
    "second": "сек", "millisecond": "msec+ мсек", "microsecond": "μsec+ usec+", "nanosecond": "nsec+",
    "minute": "min+ minute+ мин минут минута минуты минуту", "hour": "h hr+ hour+ ч час+",
    "day": "d day+ сут сутки суток день дня дней", "week": "week+", "month": "month+", "year": "yr+ year+",
    "century": "century centuries",
    "meter / second": "mps", "centimeter / second": "cmps", "kilometer / second": "kmps kps",
    "kilometer / hour": "kph kmph kmh kmphr", "mile / hour": "mph", "foot / second": "fps",
    "knot": "kn kt+ knot+ узел узла узлов", "speed_of_light": "c", "standard_gravity": "gravity",
    "megaelectron_volt": "Mev MEV Мэв МЭВ", "erg": "erg+ эрг", "watt_hour": "Wh watthour+",
    "kilowatt_hour": "kWh kWhr", "foot_pound": "footpound+", "hartree": "hartree+", "rydberg": "Ry rydberg+",
    "calorie": "cals", "kilocalorie": "kcals", "british_thermal_unit": "Btu",
    "dyne": "dyn dyne+ дин", "force_kilogram": "kgf kgwt кгс", "force_gram": "gf", "force_pound": "lbf lb+ pound+",
    "1 / second": "fps", "turn / minute": "rpm", "turn / second": "rps",
    "radian": "rads", "degree": "° deg+ degree+ град градус+", "arcminute": "arcmin arcminute+",
    "arcsecond": "arcsec arcsecond+", "grade": "gon gradian+",
    "turn": "cycle+ rev+ revolution+ rotation+ turn+ об оборот+",
}  # fmt: skip

# Names of several words, which the list holds with no spaces
PHRASES = (
    "electron volt", "light year", "nautical mile", "astronomical unit", "atomic mass unit",
    "metric ton", "short ton", "long ton", "kg wt",
)  # fmt: skip

# A spelling with two sizes, and what to write for each. Capitals make a millimetre a megametre, and a calorie 1000.
UNCLEAR = {
    "Mm": ("mm", "megametres"), "Mg": ("mg", "t"), "Ms": ("ms", "megaseconds"), "Pm": ("pm", "ly"),
    "Ps": ("ps", "years"), "Pg": ("pg", "t"), "Мм": ("мм", "мегаметров"), "Мг": ("мг", "т"), "Мс": ("мс", "мегасекунд"),
    "PJ": ("pJ", "TJ"), "Dm": ("dm", "dam"), "Dg": ("dg", "dag"),
    "NM": ("nm", "nmi"), "Cal": ("cal", "kcal"), "CAL": ("cal", "kcal"), "Cals": ("cal", "kcal"),
    "Calorie": ("cal", "kcal"), "Calories": ("cal", "kcal"),
}  # fmt: skip
TONS = ("ton", "tons", "mt")  # short, long or metric; and MT is a metric ton or a million of them

# Symbols that books join with no sign between them, as in kgms⁻¹, Ns and Nm
_MASSES, _LENGTHS = ("kg", "g", "кг"), ("m", "cm", "mm", "km", "ft", "м", "см", "км")
_TIMES = ("s", "sec", "min", "h", "hr", "с", "ч")
JOINED = [
    *((mass, length) for mass in _MASSES for length in ("m", "cm", "м")),
    ("N", "s"), ("N", "sec"), ("kN", "s"), ("N", "m"), ("W", "s"), ("Н", "с"), ("Н", "м"), ("ft", "lb"), ("ft", "lbf"),
]  # fmt: skip
JOINED_BEFORE_A_NEGATIVE_POWER = [
    *((top, time) for top in (*_LENGTHS, "rad", "deg", "rev") for time in _TIMES),
    *((mass, length, "s") for mass in _MASSES for length in ("m", "cm")),
    ("кг", "м", "с"), ("N", "kg"),
]  # fmt: skip


def _forms(spellings: str) -> Iterator[str]:
    for spelling in spellings.split():
        stem = spelling.removesuffix("+")
        yield stem
        if stem != spelling:
            is_russian = "а" <= stem[-1] <= "я"
            yield from (stem + "а", stem + "ов") if is_russian else (stem + "s",)


def _entries() -> Iterator[tuple[str, str]]:
    for unit, (prefixes, symbol, russian, names) in _METRIC.items():
        yield from ((spelling, unit) for spelling in (symbol, russian, *_forms(names)))
        for prefix, (symbols, russian_symbol, russian_name) in PREFIXES.items():
            spellings = [(prefix if name.isascii() else russian_name) + name for name in _forms(names)]
            if prefix in prefixes.split():
                spellings += [each + symbol for each in symbols.split()]
            if prefix in _RUSSIAN_PREFIXES.split():
                spellings.append(russian_symbol + russian)
            yield from ((spelling, prefix + unit) for spelling in spellings if spelling not in UNCLEAR)
    for unit, others in _OTHERS.items():
        yield from ((spelling, unit) for spelling in _forms(others))


@cache
def listed() -> dict[str, list[str]]:
    """Each spelling's meanings, in pint's words. No two of them are of one kind: lb is a mass or a force."""
    meanings = defaultdict(list)
    for spelling, unit in _entries():
        meanings[spelling].append(unit)
    return dict(meanings)


@cache
def in_any_case() -> dict[str, list[str]]:
    """The listed spellings, by their lower case."""
    spellings = defaultdict(list)
    for spelling in listed():
        spellings[spelling.lower()].append(spelling)
    return dict(spellings)
