"""A measured hit, and the doubts that go with it."""

import math
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from physics.measuring.bodies import Body
from physics.measuring.criteria import MOST_ERROR, alignment
from physics.measuring.curves import Curves
from physics.measuring.fitting import Estimate, Fit
from physics.measuring.ranges import not_crossing
from physics.measuring.windows import Windows
from physics.support.arrays import Array
from physics.support.messages import InputError, _, figure, installed, ngettext
from physics.wording import SI, Units, numbers

_NUMBERS = ("time", "restitution", "mass_ratio", "momentum", "momentum_change", "energy", "energy_change")
_FEW = 10  # samples
_SOON = 0.3  # share of the range before a hit
_SCRAPED = 0.05  # share of the closing speed that is lost in the range after a hit
_LATER = 3.0  # how many times longer than a scrape the range after it is
_ENDED = 0.4  # share of its pull that is left in that range
_HEAD_ON = 0.995  # the cosine between the approach and the line of a hit
_LONGEST_LABEL = 12  # characters


def label_of(body: Body) -> str:
    """Its name, cut down to its first marker if that of all together is long."""
    is_long = len(body.markers) > 1 and len(body.track.name) > _LONGEST_LABEL
    return body.markers[0] + "+…" if is_long else body.track.name


@dataclass(frozen=True, eq=False)
class MeasuredHit:
    run: int  # from 1
    bodies: tuple[int, ...]  # indexes of the run's bodies; one alone meets a floor, a rail or an end stop
    fit: Fit
    run_name: str = ""
    units: Units = SI
    _doubts: dict[object, list[str]] = field(default_factory=dict, init=False)

    def __repr__(self) -> str:
        e = f"{self.restitution:.4g} ± {self.restitution_error:.2g}"
        return f"MeasuredHit(run={self.run}, names={self.names}, time={self.time:.4g}, e={e})"

    def __getitem__(self, quantity: str) -> Estimate:
        return self.fit[quantity]

    def __contains__(self, quantity: str) -> bool:
        return quantity in self.fit.estimates

    @property
    def time(self) -> float:
        return float(self["time"].value)

    @property
    def restitution(self) -> float:
        return float(self["restitution"].value)

    @property
    def restitution_error(self) -> float:
        return float(self["restitution"].error)

    @property
    def names(self) -> list[str]:
        return [track.name for track in self.fit.tracks]

    @property
    def labels(self) -> list[str]:
        return list(map(label_of, self.fit.bodies))

    @property
    def against(self) -> str:
        """What the first body meets: "body", "floor", or "stop" for a rail or an end stop."""
        return self.fit.against

    @property
    def wall(self) -> str | None:
        """The name of what one body alone meets."""
        is_glancing = abs(self["before"].value[0] @ self["normal"].value) < 0.98 * np.linalg.norm(self["before"].value)
        return {"body": None, "floor": "floor", "stop": "rail" if is_glancing else "stop"}[self.against]

    def within(self, windows: Windows) -> "MeasuredHit":
        """Fitted over other times. Windows that hold too few samples, or no hit, are refused."""
        hit = replace(self, fit=replace(self.fit, curves=replace(self.fit.curves, windows=windows)))
        if not (windows.start < hit.time < windows.end and np.isfinite(hit["restitution"]).all()):
            raise not_crossing()
        return hit

    @property
    def doubts(self) -> list[str]:
        """Sentences on whatever makes this e suspect, beyond its error."""
        if (language := installed()) not in self._doubts:
            self._doubts[language] = self._find_doubts()
        return self._doubts[language]

    def _find_doubts(self) -> list[str]:
        e, error, found = self.restitution, self.restitution_error, []
        if len(self.bodies) == 2 and alignment(self.fit) > 0:
            found.append(_("Both bodies turn the same way, which no hit between them does. Flip one of them."))
        elif error > MOST_ERROR:
            found.append(_("The error is so large that this e measures nothing. Is there a hit at this time?"))
        elif e - 1 > error:
            found.append(self._why_over_one())
        elif e < -max(3 * error, 0.03):
            found.append(
                _("e is under 0, as if they went on into each other. Check that both are measured to the same scale.")
                if len(self.bodies) == 2
                else _("It does not turn back, so it met nothing fixed, and this is no e. The other body is needed.")
            )
        if self.against == "stop" and self.fit.across is not None:
            text = _(
                "The rail is taken to be rough, and square to the {axis} axis. A smooth, slanting one gives e = {e}."
            )
            smooth = figure(float(replace(self.fit, across=None)["restitution"].value), 2)
            found.append(text.format(axis="xyz"[abs(self.fit.across).argmax()], e=smooth))
        if self.fit.apart:  # no parabola follows bodies that go round each other, and e does not rest on one
            return found
        of_a_pair = len(self.bodies) == 2 and (self._cut_short() or self._turns_again() or self._out_of_step())
        return found + self._off_centre() + (of_a_pair or self._misfit())

    def _why_over_one(self) -> str:
        if self.restitution - 1 < 2.5 * self.restitution_error:
            return _("e is over 1, but by so little that chance may explain it.")
        if len(self.bodies) == 1:
            return _("e is over 1, so it gained speed. Was it pushed, was it spinning, or did the other side move?")
        return _("e is over 1, so they gained energy. Were they pushed or spinning, or do their scales differ?")

    def _cut_short(self) -> list[str]:
        """One of a pair that soon turns again or stops dead, with nothing to hit, may have been lost by its sensor."""
        found, (start, last, first, _end) = [], self.fit.windows
        for index, (body, other) in enumerate(zip(self.fit.bodies, self.fit.bodies[::-1], strict=True)):
            stop = body.moves_until(first, body.free_around(last, first)[1])
            count, has_room = body.count(first, stop), other.free_around(last, first)[1] - first > 2 * (stop - first)
            is_soon = count < _FEW and stop < body.track.times[-1] and stop - first < last - start
            if is_soon and has_room and not self.fit.curves.glides_to_rest(index):
                text = ngettext(
                    "{name} turns again only {count} sample after the hit. If its sensor lost it, e is wrong.",
                    "{name} turns again only {count} samples after the hit. If its sensor lost it, e is wrong.",
                    count,
                )
                found.append(text.format(name=body.track.name, count=count) + self._without(index))
        return found

    def _without(self, lost: int) -> str:
        """The e that needs nothing from one body after the hit, if the masses are known."""
        if not (masses := self.fit.masses):
            return ""
        turned, its_error = (float(each[1 - lost]) for each in self["turned"])
        closing, closing_error = map(float, self["closing"])
        gain = abs(turned) * sum(masses) / masses[lost] / closing  # 1 + e
        e = numbers.with_error(gain - 1, abs(gain) * math.hypot(its_error / turned, closing_error / closing))
        text = _("If momentum is kept, the motion of {name} alone gives e = {e}.")
        return " " + text.format(name=self.names[1 - lost], e=e)

    def _turns_again(self) -> list[str]:
        """Gliders that hop or scrape at a hit lose more speed a moment later. Which e is wanted, Carom cannot know."""
        (start, last, first, end), bodies = self.fit.windows, self.fit.bodies
        if any(map(self.fit.curves.glides_to_rest, range(2))):
            return []
        soon = first + _SOON * (last - start)
        turns = [body.turns[at] for body in bodies for at in body.turns_within(first, soon)]
        ends = [turn.end for turn in turns if turn.start > first]
        before, after = self._relative_pulls()
        if not (ends or (after - before) * (end - first) > _SCRAPED * self["closing"].value):
            return []
        settled = 2 * max(ends, default=end) - first
        until = min(settled + _LATER * (settled - first), *(body.free_around(settled, settled)[1] for body in bodies))
        with suppress(InputError):
            later = self.within(Windows(start, last, settled, until))
            has_ended = ends or later._relative_pulls()[1] < _ENDED * after  # steady friction is allowed for
            if has_ended and abs(later.restitution - self.restitution) > 2 * self.restitution_error:
                text = _("One slows just after the hit, as if it hops or scrapes. The motion after that gives e = {e}.")
                return [text.format(e=figure(later.restitution, 2))]
        return []

    def _relative_pulls(self) -> Array:
        """The size of their relative acceleration along the line of the hit, before it and after it."""
        return np.asarray(abs(np.diff(self["accelerations"].value, axis=0)[0] @ self["normal"].value))

    def _off_centre(self) -> list[str]:
        normal, (one, *others) = self["normal"].value, self["before"].value
        if not others or all(body.is_centred for body in self.fit.bodies):
            return []
        if abs((others[0] - one) @ normal) > _HEAD_ON * np.linalg.norm(others[0] - one):
            return []
        return [
            _("The markers spin too little to show a body’s centre. If one of them is there, leave out the others.")
        ]

    def _out_of_step(self) -> list[str]:
        """Each body's own two parabolas must cross at the same time."""
        windows, step = self.fit.windows, max(body.track.step for body in self.fit.bodies)
        one, other = (Fit(Curves((body,), windows))["time"] for body in self.fit.bodies)
        least = max(0.5 * step, 0.03 * min(self.time - windows.start, windows.end - self.time))
        if abs(float(one.value - other.value)) > max(least, 4 * float(np.hypot(one.error, other.error))):
            return [_("The two do not turn at the same moment. Their clocks differ, or something else acts on one.")]
        return []

    def _misfit(self) -> list[str]:
        """The samples nearest the hit must lie on the curves."""
        for index, body in enumerate(self.fit.bodies):
            before, after = (np.arange(*body.rows(*side)) for side in (self.fit.windows[:2], self.fit.windows[2:]))
            for side, rows in enumerate([before[-_FEW // 2 :], after[: _FEW // 2]]):
                off = body.track.positions[rows] - self.fit.curves.position(index, side, body.track.times[rows])
                if np.sqrt((off**2).sum(axis=1).mean()) > max(5 * np.linalg.norm(body.scatter), body.least_way / 2):
                    text = _("{name} does not move smoothly next to the hit. Look at the graph before you trust e.")
                    return [text.format(name=body.track.name)]
        return []

    def as_data(self) -> dict[str, Any]:
        """Plain values. Each quantity has its standard error beside it, and is None if it needs masses."""
        data: dict[str, Any] = {"run": self.run, "run_name": self.run_name}
        data |= {"first": self.names[0], "second": (*self.names, None)[1], "against": self.against}
        estimates = {key: self.fit.estimates.get(key) for key in _NUMBERS}
        for body in range(2):
            for side, ending in (("before", ""), ("after", "_after")):
                known = body < len(self.bodies)
                estimates[f"v{body + 1}{ending}"] = Estimate(*(each[body] for each in self[side])) if known else None
        for key, estimate in estimates.items():
            data[key], data[key + "_error"] = (each.tolist() for each in estimate) if estimate else (None, None)
        data |= {"normal": self["normal"].value.tolist(), "windows": list(self.fit.windows)}
        return data | {"length_unit": self.units.length, "time_unit": self.units.time, "doubts": self.doubts}
