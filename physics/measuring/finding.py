"""Telling which turns of a run's bodies are hits, from their motion alone. No radii or common zero are needed."""

import itertools
import math
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from physics.measuring import criteria
from physics.measuring.bodies import Body
from physics.measuring.criteria import alignment
from physics.measuring.fitting import Fit
from physics.measuring.lines import along_its_line
from physics.measuring.ranges import curves_around, not_crossing
from physics.measuring.sticking import sticking
from physics.measuring.turns import Turn
from physics.support.messages import InputError

_UNNOTICED = 7.0  # standard errors by which a body must change its velocity, if no turn of its own was found
_NUDGED = 2.0  # the same if it is seen to lie in another place afterwards
_OPPOSITE = -0.7  # the cosine between two bodies' changes of velocity, at the most
_NEAREST = 2  # bodies that are tried as the heavy partner of one that turns alone
_PASSED_ON = 0.25  # share of the largest turn at that time; a body that turns less only passes the hit on
_BRIEFER = 3.0  # how many times briefer one body's turn is than the other's, for the rest to be no part of the hit
_DEAD = 0.2  # share of their speed that bodies keep when they are caught
_SLOWER = 3.0  # how many times longer than a hit two hands take
_SAME_WAY = 0.8  # the least cosine between the lines of two bounces on one floor
_POINTED_OUT = 2.0  # standard errors by which a second body must turn, where someone says that there is a hit
_SNAP = 0.04  # share of a run's time within which a given time means a turn that was found


class Meeting(NamedTuple):
    members: tuple[int, ...]  # indexes of the bodies
    fit: Fit

    @property
    def time(self) -> float:
        return float(self.fit["time"].value)


@dataclass
class Findings:
    hits: list[Meeting] = field(default_factory=list)
    bursts: list[Meeting] = field(default_factory=list)
    alike: list[tuple[float, int]] = field(default_factory=list)  # when two turned the same way, and the later body


def _far_briefer(turns: list[Turn], step: float) -> Turn | None:
    """The one of two that lies well within the other. A hit lasts as long for both, so the rest is something else."""
    brief, long = sorted(turns, key=lambda turn: turn.end - turn.start)
    is_within = long.start <= brief.start and brief.end <= long.end
    is_briefer = _BRIEFER * (brief.end - brief.start + step) < long.end - long.start + step
    return brief if is_within and is_briefer else None


def _meeting(bodies: list[Body], members: tuple[int, ...], start: float, end: float) -> Meeting:
    """Over the whole of each member's turn at these times."""
    own = tuple(bodies[each] for each in members)
    turns = [body.turns[index] for body in own for index in body.turns_within(start, end)]
    start, end = min([start, *(turn.start for turn in turns)]), max([end, *(turn.end for turn in turns)])
    if len(own) == len(turns) == 2 and (brief := _far_briefer(turns, own[0].track.step)):
        start, end = brief.start, brief.end
    fit = Fit(curves_around(own, start, end))
    if not (fit.windows.start < fit["time"].value < fit.windows.end and all(map(math.isfinite, fit["restitution"]))):
        raise not_crossing()
    return Meeting(members, along_its_line(fit))


class _Pairing:
    """Finds what happens between two bodies, starting from the largest turn."""

    def __init__(self, bodies: list[Body]) -> None:
        self.bodies, self.found = bodies, Findings()
        # The turns that nothing explains yet, by their body and their place among its turns.
        self.left = {(index, at): turn for index, body in enumerate(bodies) for at, turn in enumerate(body.turns)}
        self._tried: set[tuple[tuple[int, int], frozenset[tuple[int, int]]]] = set()
        for members in itertools.combinations(range(len(bodies)), 2):
            self._note_sticking(*members)
        for key, turn in sorted(self.left.items(), key=lambda each: -each[1].size):
            if key in self.left:
                self._explain(key, turn)

    def _note_sticking(self, one: int, other: int) -> None:
        with suppress(InputError):
            if (fit := sticking(self.bodies[one], self.bodies[other])) and criteria.has_stuck(fit):
                self.found.hits.append(Meeting((one, other), fit))
                for (index, at), turn in list(self.left.items()):
                    if index in (one, other) and turn.end >= fit.windows.last_before:
                        del self.left[index, at]

    def _explain(self, own: tuple[int, int], turn: Turn) -> None:
        index = own[0]
        times = self.bodies[index].about(turn)
        for partner in self._partners(index, turn):
            keys = [own, *((partner, at) for at in self.bodies[partner].turns_within(*times))]
            members = min(index, partner), max(index, partner)
            if all(key in self.left for key in keys) and (attempt := (members, frozenset(keys))) not in self._tried:
                self._tried.add(attempt)
                if self._note(members, [self.left[key] for key in keys]):
                    for key in keys:
                        del self.left[key]
                    return

    def _partners(self, index: int, turn: Turn) -> list[int]:
        """The bodies that turn at that time, or else the nearest, since a heavy one turns too little to be noticed."""
        others = [each for each in range(len(self.bodies)) if each != index]
        if len(others) < 2:
            return others
        places = [body.track.at(np.array([turn.middle]))[0] for body in self.bodies]
        others.sort(key=lambda each: math.dist(places[each], places[index]))
        times = self.bodies[index].about(turn)
        sizes = {
            each: max(self.bodies[each].turns[at].size for at in within)
            for each in others
            if (within := self.bodies[each].turns_within(*times))
        }
        least = _PASSED_ON * max(sizes.values(), default=0)
        turning = sorted(sizes, key=lambda each: sizes[each] < least)  # the middle balls of a cradle come last
        return (turning or others)[: _NEAREST + len(turning) // 2]

    def _note(self, members: tuple[int, int], turns: list[Turn]) -> bool:
        """What two bodies do at a turn of one and at any of the other. False if they have nothing to do together."""
        own, *partners = turns
        if partners and len(own.change) == 1 and sum(own.change @ each.change for each in partners) > 0:
            self.found.alike.append((own.middle, members[1]))
            return False
        start, end = min(each.start for each in turns), max(each.end for each in turns)
        if any(criteria.shakes(self.bodies[each], start, end) for each in members):
            return False
        try:
            meeting = _meeting(self.bodies, members, start, end)
        except InputError:
            return False
        fit = meeting.fit
        clear = criteria.CLEAR if partners else _UNNOTICED
        if any(criteria.is_nudged(body, fit) for body in fit.bodies):
            clear = _NUDGED
        if not (alignment(fit, clear) < _OPPOSITE and criteria.are_together(fit)):
            return False
        if criteria.were_closing(fit):
            self.found.hits.append(meeting)
        elif partners and criteria.is_a_burst(fit):
            self.found.bursts.append(meeting)
        else:
            return False
        return True


def _stops_dead(meeting: Meeting) -> bool:
    before, after = (abs(meeting.fit[side].value).min() for side in ("before", "after"))
    return bool(after < _DEAD * before and meeting.fit["restitution"].value < _DEAD)


def _contact(meeting: Meeting) -> float:
    return meeting.fit.windows.first_after - meeting.fit.windows.last_before + meeting.fit.tracks[0].step


def _in_time(meetings: list[Meeting]) -> list[Meeting]:
    return sorted(meetings, key=lambda meeting: meeting.time)


def _on_their_sides(found: Findings) -> Findings:
    """Along one axis, two bodies cannot change sides. What would need that came from two hands or two end stops."""
    hits, bursts = _in_time(found.hits), _in_time(found.bursts)
    # Two hands that start the bodies toward each other look like a burst, but a slow one. A plain hit outweighs it.
    briefest = min(map(_contact, bursts), default=0)
    plain = [each for each in hits if not _stops_dead(each) or _SLOWER * _contact(each) < briefest]
    sides: dict[tuple[int, ...], float] = {}
    for members, fit in plain + _in_time(bursts + hits):
        sides.setdefault(members, fit["normal"].value[0])

    def keeps_sides(meeting: Meeting) -> bool:
        normal = meeting.fit["normal"].value
        return len(normal) > 1 or normal[0] * sides[meeting.members] > 0

    return Findings(list(filter(keeps_sides, hits)), list(filter(keeps_sides, bursts)), found.alike)


def _rebounds(bodies: list[Body], turns: dict[tuple[int, int], Turn]) -> list[Meeting]:
    found, travel = [], max((body.extent for body in bodies), default=0.0)
    for (index, _at), turn in turns.items():
        if criteria.shakes(bodies[index], turn.start, turn.end):
            continue
        with suppress(InputError):
            meeting = _meeting(bodies, (index,), turn.start, turn.end)
            if criteria.rebounds(meeting.fit, travel):
                found.append(meeting)
    return found


def _is_a_stop(meeting: Meeting, bodies: list[Body], bounces: list[Meeting]) -> bool:
    """Rather than a meeting with another body, or a spoilt bounce on the floor that the body is known to have."""
    (index,), fit = meeting
    if any(criteria.may_have_met(fit, body) for body in bodies if body is not bodies[index]):
        return False
    floors = (each.fit["normal"].value for each in bounces if each.members == meeting.members)
    return not any(fit["normal"].value @ down > _SAME_WAY for down in floors)


def find_hits(bodies: list[Body]) -> Findings:
    """A floor counts in any run. A rail or an end stop counts only where no two bodies meet."""
    pairing = _Pairing(bodies)
    found, alone = _on_their_sides(pairing.found), _rebounds(bodies, pairing.left)
    bounces, stops = ([each for each in alone if each.fit.against == kind] for kind in ("floor", "stop"))
    has_pairs = found.hits or found.bursts or found.alike
    stops = [] if has_pairs else [each for each in stops if _is_a_stop(each, bodies, bounces)]
    return Findings(_in_time(found.hits + bounces + stops), found.bursts, found.alike)


def hit_at(bodies: list[Body], time: float) -> Meeting:
    """The hit that someone has pointed out, between the bodies whose velocities change most there."""
    near = _SNAP * max(np.ptp(body.track.times) for body in bodies) + 2 * bodies[0].track.step
    turns = [body.turns[index] for body in bodies for index in body.turns_within(time - near, time + near)]
    turn = min(turns, key=lambda each: abs(each.middle - time), default=None)
    start, end = (turn.start, turn.end) if turn else (time - near / 2, time + near / 2)
    alone, refusal = [], not_crossing()
    for index in range(len(bodies)):
        try:
            meeting = _meeting(bodies, (index,), start, end)
        except InputError as error:
            refusal = error
            continue
        if criteria.is_clear(meeting.fit["turned"], 1):  # a change that is smaller than its error has no e
            alone.append(meeting)
    if not alone:
        raise refusal
    alone.sort(key=lambda each: float(abs(each.fit["turned"].error / each.fit["turned"].value)[0]))
    if len(alone) > 1 and criteria.is_clear(alone[1].fit["turned"], _POINTED_OUT):
        return _meeting(bodies, tuple(sorted(each.members[0] for each in alone[:2])), start, end)
    return alone[0]
