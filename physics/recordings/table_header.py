"""What a table's header says, and the ways in which it can fall short."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from physics.support.messages import InputError, _

HEADER_WITHIN = 100  # rows that are not empty
_MOST_OPENING = 5_000  # rows, with the empty ones
Row = list[str]
Spheres = dict[str, dict[str, int]]


def opening_of(lines: Iterable[str]) -> list[str]:
    """The first lines, among which the header must be."""
    opening, count = [], 0
    for line in islice(lines, _MOST_OPENING):
        opening.append(line)
        if (count := count + bool(line.strip(' \t\r\n,;"'))) == HEADER_WITHIN:
            break
    return opening


class UnclearColumns(InputError):
    """The file is usable once its columns are named."""

    def __init__(self, message: str, rows: list[Row]) -> None:
        super().__init__(message)
        self.rows = rows  # its first few, to show


class PositionsOnly(InputError):
    """The file cannot be checked, but it can be measured."""


class NoHeader(InputError):
    """Nothing says what the columns of an engine's recording hold."""


class NoPositions(InputError):
    """The table holds something else, so naming its columns would not help."""


def no_positions() -> NoPositions:
    return NoPositions(_("this file has no positions; export the columns of position against time"))


@dataclass(frozen=True)
class Header:
    line: int  # the last one of the header, counted from 0
    delimiter: str
    cells: Row
    # For each run, each known column's place in a row for each sphere of a wide table. A long one has only the name "".
    runs: dict[str, Spheres]
    units: list[str]  # of each cell; empty where none is given
    factors: dict[int, float]  # to SI, by place
    instrument: str = ""  # "qualisys", "tracker", "other", or empty for plain names
    time_step: float | None = None  # s between rows that have no time
    title: str = ""  # a name that stands alone above it

    @property
    def spheres(self) -> Spheres:
        return next(iter(self.runs.values()))

    @property
    def axes(self) -> list[str]:
        return [axis for axis in "xyz" if axis in next(iter(self.spheres.values()))]

    def has(self, column: str) -> bool:
        return all(column in places for places in self.spheres.values())

    def places(self, *columns: str) -> list[int]:
        """Of these columns in all runs and spheres, or else of all that are used."""
        pairs = (pair for spheres in self.runs.values() for own in spheres.values() for pair in own.items())
        return sorted({place for column, place in pairs if column in columns or not columns})
