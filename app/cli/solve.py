"""`carom solve`"""

import json
import math
from argparse import Namespace
from collections.abc import Callable
from dataclasses import fields
from typing import Any

from app.cli import find
from app.cli.output import print_table
from app.text import balance, solved, words, working
from physics import Hit, InputError, Partly, Solution, Unsolved, collide, solve, stick_together
from physics.problems import MOST_BODIES
from physics.support import _, amount


def _friction(options: Namespace) -> dict[str, Any]:
    """The options of friction that were given, as keywords for `collide`."""
    readers: dict[str, Callable[[Any], Any]] = {"friction": float, "tangential_restitution": float}
    for body in "12":
        readers |= {
            "r" + body: float,
            "spin" + body: lambda parts: parts[0] if len(parts) == 1 else parts,
            "inertia" + body: lambda text: text if text.isalpha() else amount(text),
            "rolls" + body: lambda text: text == "true",
        }
    return {name: read(given) for name, read in readers.items() if (given := getattr(options, name)) is not None}


def _solved(options: Namespace) -> Hit:
    size = max(len(options.v1), len(options.v2))
    v1, v2 = ([0.0] * size if velocity == [0] else velocity for velocity in (options.v1, options.v2))
    if options.stick:
        if options.e:
            raise InputError(_("bodies that stick do not rebound, so leave out -e or --stick"))
        if options.x1 is not None or options.x2 is not None:
            raise InputError(_("--stick joins the bodies centre to centre, so leave out --x1 and --x2"))
        if _friction(options):
            raise InputError(_("--stick joins the bodies as points, so leave out friction, radii and spins"))
        return stick_together(options.m1, options.m2, v1, v2)
    x1, x2 = options.x1, options.x2
    if x1 is None and x2 is None and size == 1:  # so placed that they meet
        x1, x2 = [0.0], [1.0 if v1 >= v2 else -1.0]
    if x1 is None or x2 is None:
        raise Unsolved(
            _("too little is given: give --x1 and --x2, the centres at contact, or a direction such as --v1-after @30"),
            "too_little",
        )
    return collide(
        options.m1, options.m2, x1, x2, v1, v2, 1.0 if options.e is None else options.e, **_friction(options)
    )


def _table(options: Namespace) -> list[list[Any]]:
    """The masses, the velocities before and those after, up to the last body that is named."""
    table = [[getattr(options, name.format(n + 1)) for n in range(MOST_BODIES)] for name in ("m{}", "v{}", "v{}_after")]
    named = [n + 1 for column in table for n, cell in enumerate(column) if cell is not None]
    return [column[: max([*named, 2 if options.stick or options.burst else 1])] for column in table]


def _runs_forward(options: Namespace) -> bool:
    """Whether all is known of two bodies before their hit, and nothing else is given."""
    masses, before, after = _table(options)
    others = [*after, options.energy_released, options.force, options.contact_time, options.contact_distance]
    is_known = all(cell is not None and not isinstance(cell, Partly) for cell in masses + before)
    return len(masses) == 2 and is_known and not options.burst and all(other is None for other in others)


def _solutions(options: Namespace) -> list[Solution]:
    if _friction(options):
        raise InputError(_("friction, radii and spins need two bodies with all known before the hit, and no outcome"))
    normal = None
    if options.x1 is not None or options.x2 is not None:
        if len(options.x1 or ()) != len(options.x2 or ()):
            raise InputError(_("give both --x1 and --x2, with as many numbers each"))
        normal = [end - start for start, end in zip(options.x1, options.x2, strict=True)]
    names = ("e", "stick", "burst", "energy_released", "force", "contact_time", "contact_distance")
    return solve(*_table(options), normal=normal, **{name: getattr(options, name) for name in names})


def _find_unknowns(options: Namespace) -> None:
    solutions = _solutions(options)
    if options.json:
        print(json.dumps({"solutions": [each.values() | {"kind": each.kind} for each in solutions]}))
        return
    for number, (title, lines) in enumerate(solved.steps(solutions[0]), 1):
        print(f"{number}. {title}")
        print_table([[line] for line in lines], "   ")
    for number, solution in enumerate(solutions, 1):
        print()
        if len(solutions) > 1:
            print(_("Solution {number} of {count}").format(number=number, count=len(solutions)))
        print_table(solved.answers(solution))
        print(solved.verdict(solution))


def _as_solution(hit: Hit, is_stuck: bool) -> dict[str, Any]:
    names = ("m1", "v1", "v1_after", "m2", "v2", "v2_after", "energy_lost", "e")
    kind = "stuck" if is_stuck else "inelastic" if hit.energy_lost else "elastic"
    return {name: getattr(hit, name) for name in names} | {"kind": kind if hit.approaching else "miss"}


def _work_forward(options: Namespace) -> None:
    hit = _solved(options)
    if options.json:
        values = {field.name: getattr(hit, field.name) for field in fields(Hit) if hit.has_spins or not field.kw_only}
        values |= {k: None for k in ("k1", "k2") if values.get(k) == math.inf}  # JSON has no infinity
        values["solutions"] = [_as_solution(hit, options.stick)]
        print(json.dumps(values | {"approaching": hit.approaching, "parting_angle": hit.parting_angle}))
        return
    for number, step in enumerate(working.steps(hit, placed=options.x1 is not None), 1):
        print(f"{number}. {step.title}")
        for line in step.lines:
            print("   " + "".join(map(working.plain, line)).rstrip())
        if step.remark:
            print("   " + step.remark)
    if hit.approaching:
        rows = [("", "", _("Before"), _("After"), _("Change"))]
        for title, cells in balance.before_and_after(hit):
            rows += [(title if c is cells[0] else "", str(c[0] or _("Total")), *c[1:]) for c in cells]
        for owner, before, after in balance.directions(hit):
            rows.append(
                (words.heading(_("Speed and angle"), "speed") if owner == 1 else "", str(owner), before, after, "")
            )
        print()
        print_table(rows)
        print()
        print_table(balance.summary(hit))


def main(options: Namespace) -> int:
    if find.is_asked(options):
        return find.main(options)
    work = _work_forward if _runs_forward(options) else _find_unknowns
    try:
        work(options)
    except Unsolved as refusal:
        if options.json:
            print(json.dumps({"solutions": [], "reason": refusal.reason, "fixed": refusal.fixed}))
        raise
    return 0
