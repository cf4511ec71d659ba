"""A lab's table as the samples of each body in each run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from physics.recordings.cells import is_a_gap, is_a_number
from physics.recordings.column_units import UNSCALED
from physics.recordings.lab_tables import LabTable
from physics.recordings.linking import linked
from physics.support import validation
from physics.support.arrays import Array
from physics.support.messages import InputError, _

MOST_SAMPLES = 100_000  # in a file
_LARGEST_LAB = 20.0  # m; bare positions beyond it are more likely pixels, or centimetres
_SLOWEST_STEP = 0.5  # s; bare times that are farther apart are more likely frames, or milliseconds
_ALIKE = 0.5  # share of a move by which the next may differ
_ROUNDED = 0.6  # steps by which rounding may seem to have moved a time
_MOST_SLIPS = 1 / 3  # share of the rows
_LEAST_RUN = 8  # rows
_MOST_GROUPS = 40_000


@dataclass(frozen=True, eq=False)
class Samples:
    run: str
    lap: int  # how often the clock has been set back
    body: str
    axes: str
    times: Array  # rising
    positions: Array
    mass: float | None
    in_pixels: bool
    in_frames: bool


def too_many_samples() -> InputError:
    return InputError(_("there are more positions than the limit of {limit}").format(limit=MOST_SAMPLES))


def samples_of(table: LabTable) -> Iterator[Samples]:
    for run, bodies in table.header.runs.items():
        read = {name: _Body(table, places) for name, places in bodies.items()}
        read = {name: body for name, body in read.items() if body.seen.any()}
        if sum(body.seen.sum() for body in read.values()) > MOST_SAMPLES:
            raise too_many_samples()
        in_pixels = _are_in_pixels(table, list(read.values()))
        _mend_clock(list(read.values()))
        for name, body in read.items():
            if table.header.instrument == "qualisys" or (in_pixels and "frame" in body.places):
                body.seen &= ~_are_hidden(body.positions, body.seen)
            yield from body.samples(run, name, in_pixels)


def _are_whole(values: Array) -> bool:
    return bool((values == values.round()).all())


def _are_in_pixels(table: LabTable, bodies: list["_Body"]) -> bool:
    """With no unit, they are unless both the header and the sizes speak for metres."""
    header = table.header
    places = [body.places[body.axes[0]] for body in bodies]
    by_system = {header.units[place].lower() in UNSCALED: place for place in places}
    if len(by_system) > 1:
        message = _("the units of the columns “{one}” and “{other}” cannot be compared")
        raise InputError(message.format(one=header.cells[by_system[True]], other=header.cells[by_system[False]]))
    if not bodies or header.units[places[0]]:
        return True in by_system
    is_filmed = header.instrument != "tracker" and any("frame" in body.places or body.in_frames for body in bodies)
    values = np.concatenate([body.positions[body.seen].ravel() for body in bodies])
    return is_filmed or _are_whole(values) or bool(np.quantile(abs(values), 0.99) > _LARGEST_LAB)


def _are_hidden(positions: Array, seen: Array) -> Array:
    """Trackers write 0 or −1 on every axis for a body that they lost. One that moves there step by step is there."""
    marked = (positions == 0).all(axis=1) | (positions == -1).all(axis=1)
    rows = np.flatnonzero(seen)
    steps, is_marked = np.linalg.norm(np.diff(positions[rows], axis=0), axis=1), marked[rows]
    ordinary, at_edges = steps[~is_marked[1:] & ~is_marked[:-1]], steps[is_marked[1:] != is_marked[:-1]]
    is_reached = len(ordinary) and len(at_edges) and at_edges.max() <= 3 * np.quantile(ordinary, 0.9)
    return marked & (not is_reached)


def _mend_clock(bodies: list["_Body"]) -> None:
    """If an even clock repeats a time while a body moves on as usual, the rows are evenly spaced, and it is wrong."""
    whole = [body.positions for body in bodies if body.seen.all() and body.clock != "dt" and "id" not in body.places]
    if not whole or not all(np.array_equal(body.times, bodies[0].times) for body in bodies):
        return
    times, rows = bodies[0].times, np.arange(len(bodies[0].times))
    steps = np.diff(times)
    repeats = np.flatnonzero(steps == 0)
    if not 0 < len(repeats) < len(steps) or not np.allclose(steps[steps != 0], steps.max(), rtol=0.01, atol=0):
        return
    has_copies = not np.diff(np.hstack(whole), axis=0)[repeats].any(axis=1).all()
    if not has_copies and any(_moves_on(positions, repeats) for positions in whole):
        # Repeats that are evenly spread come from rounding a shorter step. Others are slips.
        shorter, start = np.polyfit(rows, times - times[0], 1)
        is_rounded = len(repeats) > 1 and abs(times - times[0] - start - shorter * rows).max() < _ROUNDED * steps.max()
        if is_rounded or len(repeats) <= _MOST_SLIPS * len(times):
            for body in bodies:
                body.times = times[0] + rows * (shorter if is_rounded else steps.max())


def _moves_on(positions: Array, repeats: Array) -> bool:
    """Whether it mostly moves into and out of each row that repeats a time as it did from the row before."""
    moves = np.diff(positions, axis=0)
    is_alike = np.linalg.norm(np.diff(moves, axis=0), axis=1) < _ALIKE * np.linalg.norm(moves[:-1], axis=1)
    ticks = np.setdiff1d(repeats + 1, repeats)
    checked = (is_alike[rows[(rows > 0) & (rows < len(moves))] - 1] for rows in (repeats, ticks))
    return all(2 * each.sum() > len(each) for each in checked if len(each)) and bool(is_alike.any())


def _laps(times: Array) -> Array:
    """Each row's run. A new one starts where the clock is set back, unless the rows are simply in no order."""
    set_back = np.diff(times) < 0
    are_shuffled_frames = _are_whole(times) and len(np.unique(times)) == len(times)
    if are_shuffled_frames or set_back.sum() * _LEAST_RUN > len(times):
        return np.zeros(len(times), int)
    return np.r_[0, np.cumsum(set_back)]


class _Body:
    """One body's columns, or those of all bodies if a column of ids tells them apart."""

    def __init__(self, table: LabTable, places: dict[str, int]) -> None:
        self._table, self.places = table, places
        self.clock = next((key for key in ("t", "dt", "frame") if key in places), "")
        count = len(table.rows)
        while self.clock and count and not is_a_number(table.rows[count - 1][places[self.clock]]):
            count -= 1  # beside a longer run, a summary may stand under this one
        self._rows, self._numbers = table.rows[:count], table.numbers[:count]
        self.axes = "".join(axis for axis in "xyz" if axis in places)
        self.positions = np.column_stack([self._values(axis) for axis in self.axes])
        self.times = self._values(self.clock) if self.clock else np.arange(count) * (table.header.time_step or 1.0)
        self.seen = np.asarray((abs(self.positions) <= validation.LARGEST).all(axis=1))
        if self.clock != "dt":
            self.seen &= abs(self.times) <= validation.LARGEST
        self.in_frames = self._counts_frames()

    def _values(self, key: str) -> Array:
        place = self.places[key]
        with np.errstate(over="ignore"):
            return self._table.values(place, self._numbers, self._rows) * self._table.header.factors.get(place, 1.0)

    def _counts_frames(self) -> bool:
        """TrackMate, with no frame rate, calls each frame a second."""
        if self.clock in ("", "frame"):
            return self._table.header.time_step is None
        unit, times = self._table.header.units[self.places[self.clock]], self.times[self.seen]
        if not unit:
            steps = times[np.isfinite(times)] if self.clock == "dt" else np.diff(np.unique(times))
            return bool(len(steps) and np.median(steps) >= _SLOWEST_STEP)
        if "frame" in self.places and len(times) > 1 and (times == self._values("frame")[self.seen]).all():
            return True
        return unit.lower() in UNSCALED

    def _keys(self, key: str) -> tuple[Array, list[str]]:
        """For each row that is seen, its index among the names in a column of ids or of runs."""
        if key not in self.places:
            return np.zeros(len(self._rows), int), [""]
        place, known = self.places[key], dict[str, int]()
        named = np.array([bool(row[place].strip()) for row in self._rows])
        if key == "id" and re.match("track", self._table.header.cells[place], re.I):
            named = np.array([not is_a_gap(row[place]) for row in self._rows])
            self.seen &= named  # TrackMate also lists the spots that are on no track
        rows = np.flatnonzero(named | (self.seen & ((key == "id") | (np.cumsum(named) == 0)))).tolist()
        codes = self._table.names(place, [self._numbers[at] for at in rows], [self._rows[at] for at in rows], known)
        # A run's number may stand only in its first row.
        return np.r_[-1, codes][np.searchsorted(rows, np.arange(len(named)), "right")].astype(int), list(known)

    def _summed(self, rows: Array) -> Array:
        """These rows' times. A step ends at its row, unless only the last row has none."""
        if "frame" in self.places and "id" in self.places:  # the rows of a frame share its step
            is_new = np.r_[True, np.diff(self._values("frame")) != 0]
            return np.cumsum(np.nan_to_num(self.times) * is_new)[rows]
        steps = np.nan_to_num(self.times[rows])
        return np.cumsum(steps) - (steps if steps[0] and not steps[-1] else 0)

    def _masses(self, in_pixels: bool) -> Array:
        """Beside pixels, a mass with no unit is a spot's brightness. Tracker's is 1 until it is set."""
        if "mass" not in self.places:
            return np.zeros(len(self._rows))
        header, masses = self._table.header, np.nan_to_num(self._values("mass"), posinf=np.inf)
        is_unset = header.instrument == "tracker" and masses.max() == 1
        is_brightness = in_pixels and "frame" in self.places and not header.units[self.places["mass"]]
        return np.zeros_like(masses) if is_unset or is_brightness else masses

    def samples(self, run: str, name: str, in_pixels: bool) -> Iterator[Samples]:
        (labels, runs), (ids, names) = self._keys("run"), self._keys("id")
        masses, groups = self._masses(in_pixels), labels * len(names) + ids
        order = np.argsort(groups, kind="stable")
        for rows in np.split(order, np.flatnonzero(np.diff(groups[order])) + 1)[:_MOST_GROUPS]:
            times = self._summed(rows) if self.clock == "dt" else self.times[rows]
            if not self.clock and "id" in self.places:
                times = np.arange(len(rows), dtype=float)
            rows, times = rows[self.seen[rows]], times[self.seen[rows]]
            if not len(rows):
                continue
            laps, body = _laps(times), " ".join(filter(None, (names[ids[rows[0]]], name)))
            for lap in range(laps[-1] + 1):
                own = slice(*np.searchsorted(laps, [lap, lap + 1]))
                tracks = self._apart(rows[own], times[own])
                for number, chosen in enumerate(tracks, 1):
                    at = rows[own][chosen]
                    yield Samples(
                        runs[labels[at[0]]] or run, lap, f"{body} {number}".strip() if len(tracks) > 1 else body,
                        self.axes, times[own][chosen], self.positions[at], float(masses[at].max()) or None, in_pixels,
                        self.in_frames,
                    )  # fmt: skip

    def _apart(self, rows: Array, times: Array) -> list[Array]:
        """For each body in these rows, its indexes in the order of time."""
        tracks = linked(times, self.positions[rows])
        if tracks is None:
            order = np.argsort(times, kind="stable")
            clash = order[1:][np.diff(times[order]) == 0][0]
            problem = _("several positions have this time, and nothing tells whose they are; add a column of ids")
            raise self._table.complaint(self._numbers[rows[clash]], self.places[self.clock], problem)
        return tracks
