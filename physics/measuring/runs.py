"""One run, measured: its bodies, their hits, and what Carom has to say about it."""

import itertools
import math
from dataclasses import dataclass, replace
from functools import cached_property

from physics.measuring.bodies import LEAST_SAMPLES, Body
from physics.measuring.choices import Choices, bodies_of, calibrated
from physics.measuring.finding import Findings, Meeting, find_hits, hit_at
from physics.measuring.hits import MeasuredHit
from physics.measuring.tracks import Run
from physics.support.messages import InputError, _, figure
from physics.wording import SI, Units, listed, numbers, shown_in, with_unit

_MOST_E = 1.3  # that a flip may give; more is no physical sense
_BEYOND_CHANCE, _BEYOND_FRICTION = 4.0, 0.25  # standard errors, and a share of a ratio of masses


@dataclass(frozen=True, eq=False)
class MeasuredRun:
    number: int  # from 1
    run: Run  # as the file has it
    choices: Choices
    bodies: list[Body]
    findings: Findings
    flipped: tuple[str, ...]  # by choice, or by Carom

    @property
    def units(self) -> Units:
        in_pixels = self.run.in_pixels and not self.choices.scale
        in_frames = self.run.in_frames and not self.choices.frame_rate
        if not (in_pixels or in_frames):
            return SI
        return Units("px" if in_pixels else "m", "frame" if in_frames else "s", has_kilograms=True)

    def _as_hit(self, meeting: Meeting) -> MeasuredHit:
        return MeasuredHit(self.number, *meeting, self.run.name, self.units)

    @cached_property
    def hits(self) -> list[MeasuredHit]:
        return list(map(self._as_hit, self.findings.hits))

    @cached_property
    def bursts(self) -> list[MeasuredHit]:
        """Their e means nothing. Hands that part two bodies look like one, but give other masses than their hits."""
        bursts = map(self._as_hit, self.findings.bursts)
        return [burst for burst in bursts if not any(_imply_other_masses(burst, hit) for hit in self.hits)]

    @property
    def remarks(self) -> list[str]:
        """What Carom decided by itself, and why there is no hit if there is none."""
        with shown_in(self.units):
            return [*self._decisions(), *map(self._burst, self.bursts), *self._why_no_hit()]

    def _decisions(self) -> list[str]:
        found = []
        if self.choices.flipped is None and self.flipped:
            text = _("The sensors must face each other, so the direction of {name} was flipped.")
            found.append(text.format(name=self.flipped[0]))
        for body in self.bodies if self.choices.groups is None else []:
            if len(body.markers) > 1:
                text = _("{names} keep their distance, so they are taken as markers on one body.")
                found.append(text.format(names=listed(body.markers)))
        for body in self.bodies:
            has_hit = any(body in hit.fit.bodies for hit in self.hits)
            if has_hit and body.count(-math.inf, seen := float(body.recorded.times[1])) > LEAST_SAMPLES:
                text = _("{name} is marked only once before t = {time}, and is taken to have waited there.")
                found.append(text.format(name=body.track.name, time=_time(seen)))
        if stopped := next((hit for hit in self.hits if hit.wall == "stop" and not hit.doubts), None):
            alone = _("The one body is taken to meet an end stop. If it met another, join that one’s file.")
            among_others = _("{name} is taken to meet an end stop, since no other body turns at that time.")
            found.append(alone if len(self.bodies) == 1 else among_others.format(name=stopped.labels[0]))
        return found

    def _burst(self, burst: MeasuredHit) -> str:
        text = _(
            "At t = {time}, {one} and {other} burst apart at {speed}, which has no e. "
            "If momentum is kept, the second has {ratio} times the mass of the first."
        )
        fit, turned = burst.fit, burst.fit["turned"]
        speed = numbers.with_error(float(abs(turned.value).sum()), float((turned.error @ turned.error) ** 0.5))
        return text.format(
            time=_time(burst.time), one=fit.tracks[0].name, other=fit.tracks[1].name, speed=with_unit(speed, "speed"),
            ratio=numbers.with_error(*map(float, fit["mass_ratio"])),
        )  # fmt: skip

    def _seen_too_late(self) -> tuple[Body, Body] | None:
        """A body whose track starts too near another's turn to show how it moved before, and that other."""
        for body, other in itertools.permutations(self.bodies, 2):
            start, reach = float(body.track.times[0]), LEAST_SAMPLES * body.track.step
            if start > other.track.times[0] + reach and other.turns_within(start - reach, start + reach):
                return body, other
        return None

    def _why_no_hit(self) -> list[str]:
        if self.hits or self.bursts:
            return []
        found = [_("No hit was found in run {run}.").format(run=self.run.name)]
        if self.findings.alike:
            text = _("Two bodies turn the same way at t = {time}. If that is the hit, one of them needs flipping.")
            found.append(text.format(time=_time(self.findings.alike[0][0])))
        elif late := self._seen_too_late():
            text = _("{name} is first seen at about the time that {other} turns. Mark it in a few earlier frames too.")
            found.append(text.format(name=late[0].track.name, other=late[1].track.name))
        elif len(self.bodies) == 1 and self.bodies[0].turns:
            found.append(_("Its one body never rebounds. If it meets another, join that one’s file to this."))
        return found


def _imply_other_masses(one: MeasuredHit, other: MeasuredHit) -> bool:
    if one.bodies != other.bodies or "mass_ratio" not in one or "mass_ratio" not in other:
        return False
    (ratio, error), (rival, its_error) = (map(float, each["mass_ratio"]) for each in (one, other))
    return abs(ratio - rival) > max(_BEYOND_CHANCE * math.hypot(error, its_error), _BEYOND_FRICTION * abs(rival))


def _time(time: float) -> str:
    return with_unit(figure(time, 3), "time")


def _findings(bodies: list[Body], choices: Choices) -> Findings:
    if not bodies:
        raise InputError(_("at least one body must stay"))
    return Findings([hit_at(bodies, time) for time in sorted(choices.at)]) if choices.at else find_hits(bodies)


def measure_run(number: int, run: Run, choices: Choices) -> MeasuredRun:
    """A body is flipped if two turn the same way at once, no two meet otherwise, and flipping makes sense of it."""
    scaled = calibrated(run, choices)
    bodies = bodies_of(scaled, choices)
    found = find_hits(bodies) if bodies and choices.flipped is None else _findings(bodies, choices)
    flipped = choices.flipped or ()
    if choices.flipped is None and found.alike and not any(len(each.members) == 2 for each in found.hits):
        names = bodies[found.alike[0][1]].markers
        others = bodies_of(scaled, replace(choices, flipped=names))
        tried = find_hits(others)
        if tried.bursts or any(len(m) == 2 and fit["restitution"].value < _MOST_E for m, fit in tried.hits):
            bodies, found, flipped = others, tried, names
    if choices.flipped is None and (choices.at or not bodies):
        found = _findings(bodies, choices)
    return MeasuredRun(number, run, choices, bodies, found, flipped)
