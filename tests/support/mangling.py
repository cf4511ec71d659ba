"""Damaging text at random, for fuzzing the readers."""

import re

JUNK = [
    "",
    " ",
    "0",
    "-0",
    "-1",
    "1e308",
    "1e-320",
    "1e49",
    "1e-49",
    "nan",
    "inf",
    "-inf",
    "1e999",
    "9" * 400,
    "true",
    '"x"',
    "[]",
    "[[]]",
    "[1]",
    "[1, 2, 3]",
    "[[0, 0], [1, 1]]",
    "{}",
    "{a = 1}",
    "1979-05-27",
    "1,5",
    "1.2.3",
    "١٢",
    "²",
    "Ы",
    "\0",
    "\n",
    "\r",
    '"',
    "'",
    ";",
    "\t",
    ",",
    "=",
    "#",
    "<b>",
    "{0}",
    "0.5",
    "2",
    "3",
    "1e-7",
    "1e7",
    "..",
    "/",
]


def mangled(text, generator):
    parts = re.split(r"([-\d.]+|\w+|\[.*?\]|\n)", text)
    for _ in range(generator.choice([1, 1, 2, 5])):
        place = generator.randrange(1, len(parts), 2)
        parts[place] = generator.choice(JUNK if generator.random() < 0.8 else parts)
    return "".join(parts)
