"""Finding one value of a scene from one outcome, by running the scene with many values."""

import math
import time
from collections.abc import Collection
from dataclasses import dataclass, replace

from physics.parts import Burst
from physics.problems import following, unknowns
from physics.problems.crossings import Crossings
from physics.records import Collision
from physics.scenes.scene import Scene
from physics.support import validation
from physics.support.messages import InputError, _, figure
from physics.support.units import KINDS, amount

_OF_A_BODY = {"mass": unknowns.Mass, "speed": unknowns.Speed, "height": unknowns.Height}
_OF_THE_SCENE = {"e": unknowns.Restitution, "ground.friction": unknowns.GroundFriction}
_OUTCOMES = {
    "rise": (following.greatest_rise, "length"),
    "distance": (following.distance_to_rest, "length"),
    "speed": (following.speed_after_hit, "speed"),
}
_FOLLOWED = 3.0  # times the given outcome, beyond which a run is cut short
_BUDGET = 30.0  # s of computing
_SAME = 1e-6  # share within which outcomes do not differ


@dataclass(frozen=True)
class Term:
    """What is sought, or what is given."""

    name: str  # such as "mass", "rise" or "ground.friction"
    quantity: str  # which decides its unit
    sphere: int | None = None  # its id


@dataclass(frozen=True)
class Answer:
    value: float
    outcome: float  # that it gives; where the outcome jumps a little, this is only near the given one
    scene: Scene  # with that value in it
    hit: Collision | None  # the first of the body whose outcome was given


@dataclass(frozen=True)
class Found:
    unknown: Term
    given: Term
    outcome: float
    answers: tuple[Answer, ...]  # the nearest to the scene's own value comes first

    @property
    def value(self) -> float:
        return self.answers[0].value

    @property
    def values(self) -> list[float]:
        return [answer.value for answer in self.answers]


def _row_of(scene: Scene, name: str) -> int:
    names = scene.spheres.column("names").tolist()
    rows = [row for row, own in enumerate(names) if own and own.casefold() == name.casefold()]
    if len(rows) > 1:
        raise InputError(_("several bodies are called “{name}”; use an id").format(name=name))
    if rows:
        return rows[0]
    if name.isdecimal() and 1 <= int(name[:12]) <= len(names):
        return int(name) - 1
    known = [own or str(row + 1) for row, own in enumerate(names[:20])]
    message = _("the scene has no body “{name}”; it has {bodies}")
    raise InputError(message.format(name=name[:40], bodies=", ".join(known) or "0"))


def _split(scene: Scene, text: str, known: Collection[str], others: Collection[str] = ()) -> tuple[int, str]:
    name, _dot, key = (part.strip() for part in text.rpartition("."))
    if not name or key.lower() not in known:
        choices = ", ".join([*(f"NAME.{each}" for each in known), *others])
        raise InputError(_("“{text}” is not one of {choices}").format(text=text[:60], choices=choices))
    return _row_of(scene, name), key.lower()


def _unknown(scene: Scene, text: str) -> tuple[unknowns.Unknown, Term]:
    if (key := text.strip().lower()) in _OF_THE_SCENE:
        return _OF_THE_SCENE[key](scene), Term(key, "")
    row, key = _split(scene, text, _OF_A_BODY, _OF_THE_SCENE)
    return _OF_A_BODY[key](scene, row), Term(key, _OF_A_BODY[key].quantity, row + 1)


def _with_bursts_timed(scene: Scene) -> Scene:
    """Nobody is there to fire a burst that has no time, so it fires at the start."""
    parts = (replace(part, time=part.time or 0.0) if isinstance(part, Burst) else part for part in scene.parts)
    return replace(scene, parts=tuple(parts))


def _why_none(outcomes: list[float], given: Term, goal: float, words: dict[str, str]) -> str:
    known = [each for each in outcomes if not math.isnan(each)]
    if given.name == "distance" and not any(known) and len(known) < len(outcomes):
        return _("{given} has no value, because the body never comes to rest").format(**words)
    if not known:
        return _("{given} has no value, because the body hits nothing").format(**words)
    low, high = min(known), max(known)
    if low < math.inf and math.isclose(low, high, rel_tol=_SAME):
        message = _("{given} does not depend on {unknown}: it is always {value} {unit}")
        return message.format(**words, value=figure(low, 6))
    if low > goal:
        message = _("no value of {unknown} gives {given} = {goal} {unit}; the least found is {value} {unit}")
        return message.format(**words, value=figure(low, 6))
    if high < goal:
        message = _("no value of {unknown} gives {given} = {goal} {unit}; the most found is {value} {unit}")
        return message.format(**words, value=figure(high, 6))
    return _("no value of {unknown} gives {given} = {goal} {unit}; the outcome jumps past it").format(**words)


def find(scene: Scene, unknown: str, given: str, value: float | str) -> Found:
    """The values of `unknown`, such as "bullet.speed", for which `given`, such as "block.rise", comes to `value`.

    The value is in SI units, or is text with a unit. Raises InputError if it does not settle the unknown.
    """
    scene = _with_bursts_timed(scene)
    sought, sought_term = _unknown(scene, unknown)
    row, key = _split(scene, given, _OUTCOMES)
    (read, quantity), present = _OUTCOMES[key], sought.present()
    goal = validation.positive(amount(value, quantity) if isinstance(value, str) else value, given)
    given_term = Term(key, quantity, row + 1)
    if key == "rise":
        unknowns.Height(scene, row).present()  # refuses a scene with no gravity
    scene.world()  # a fault of the scene itself must not pass for a value that it cannot have
    deadline = time.process_time() + _BUDGET

    def outcome(trial: float, most: float = _FOLLOWED * goal) -> float:
        if time.process_time() > deadline:
            raise InputError(_("this scene takes too long to search; leave out the bodies that do not matter"))
        try:
            return read(sought.scene_with(trial), row, most).value
        except InputError:
            return math.nan

    search = Crossings(outcome, goal)
    search.scan({float(f"{place:.12g}") for place in sought.places()})
    words = {"unknown": unknown, "given": given, "goal": figure(goal, 6), "unit": KINDS[quantity].unit}
    if len(search.exact) > 2:
        message = _("{given} does not depend on {unknown} there: many values give {goal} {unit}")
        raise InputError(message.format(**words))
    if not sought.is_bounded:
        search.extend(10.0)
        search.extend(0.1)
    if not (roots := search.roots()):
        outcomes = list(search.tried.values())
        if cut := sorted(trial for trial, result in search.tried.items() if result == math.inf):
            outcomes = [each for each in outcomes if each != math.inf]
            outcomes += [outcome(trial, math.inf) for trial in {cut[0], cut[len(cut) // 2], cut[-1]}]
        raise InputError(_why_none(outcomes, given_term, goal, words))
    scenes = ((root, sought.scene_with(root)) for root in sorted(roots, key=lambda root: abs(root - present)))
    answers = tuple(Answer(root, search.tried[root], each, read(each, row, math.inf).hit) for root, each in scenes)
    return Found(sought_term, given_term, goal, answers)
