"""`carom solve`"""

import json
import math
from argparse import Namespace
from collections.abc import Callable
from dataclasses import fields
from itertools import takewhile
from typing import Any

import numpy as np

from app.cli import find, saved_problem
from app.cli.output import print_table
from app.text import balance, solved, words, working
from app.text.cells import COLUMNS, OF_THE_BODIES, QUANTITIES
from app.text.dimensions import in_common_dimensions
from physics import Hit, InputError, Solution, Unsolved, collide, solve, stick_together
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
    values = in_common_dimensions({"v1": options.v1, "v2": options.v2, "x1": options.x1, "normal": options.normal})
    v1, v2 = values["v1"], values["v2"]
    if options.stick:
        if options.e:
            raise InputError(_("bodies that stick do not rebound, so leave out -e or --stick"))
        if options.x1 is not None or options.x2 is not None:
            raise InputError(_("--stick joins the bodies centre to centre, so leave out --x1 and --x2"))
        if _friction(options):
            raise InputError(_("--stick joins the bodies as points, so leave out friction, radii and spins"))
        return stick_together(options.m1, options.m2, v1, v2)
    x1, x2 = options.x1, options.x2
    if options.normal is not None:
        line = np.array(values["normal"], float)
        x1, x2 = 0 * line, line / np.linalg.norm(line) * ((options.r1 or 0.5) + (options.r2 or 0.5))
    if x1 is None and x2 is None and len(v1) == 1:  # so placed that they meet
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
    table = [[getattr(options, name.format(n + 1)) for n in range(MOST_BODIES)] for name in COLUMNS]
    named = [n + 1 for column in table for n, cell in enumerate(column) if cell is not None]
    return [column[: max([*named, 2 if options.stick or options.burst else 1])] for column in table]


def _runs_forward(options: Namespace) -> bool:
    """Whether all is known of two bodies before their hit, and nothing else is given."""
    masses, before, after = _table(options)
    others = [*after, options.energy_released, options.force, options.contact_time, options.contact_distance]
    others += [options.share_lost, options.impulse, None if _friction(options) else options.normal]
    is_known = all(isinstance(cell, float | list) for cell in masses + before)
    return len(masses) == 2 and is_known and not options.burst and all(other is None for other in others)


def _solutions(options: Namespace) -> list[Solution]:
    if saved_problem.is_asked(options):
        return saved_problem.solutions_in(find.named_scene(options), options.scene)
    if _friction(options):
        raise InputError(_("friction, radii and spins need two bodies with all known before the hit, and no outcome"))
    normal = options.normal
    if options.x1 is not None or options.x2 is not None:
        if len(options.x1 or ()) != len(options.x2 or ()):
            raise InputError(_("give both --x1 and --x2, with as many numbers each"))
        normal = [end - start for start, end in zip(options.x1, options.x2, strict=True)]
    values = in_common_dimensions({key: getattr(options, key) for key in QUANTITIES} | {"normal": normal})
    others = {key: value for key, value in values.items() if key not in OF_THE_BODIES and value is not None}
    table = _table(Namespace(**vars(options) | values))
    return solve(*table, stick=options.stick, burst=options.burst, **others)


def _as_json(solution: Solution) -> dict[str, Any]:
    return solution.values() | solution.derived() | {"kind": solution.kind, "assumed": solution.problem.assumed}


def _print_steps(steps: list[solved.Step], first: int) -> None:
    for number, (title, lines) in enumerate(steps, first):
        print(f"{number}. {title}")
        print_table([[line] for line in lines], "   ")


def _rows_of(changes: balance.Changes) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = [("", "", _("Before"), _("After"), _("Change"))]
    for title, cells in changes:
        rows += [(title if c is cells[0] else "", str(c[0] or _("Total")), *c[1:]) for c in cells]
    return rows


def _summary(hit: Hit) -> list[tuple[str, str, str]]:
    if hit.has_spins:  # shares of the energy of moving alone would mislead
        return [(*fact, "") for fact in balance.summary(hit)]
    masses, before = (hit.m1, hit.m2), (hit.v1, hit.v2)
    remarks = {_("Energy lost"): solved.share_lost(masses, before, hit.energy_lost)}
    facts = [(name, text, remarks.get(name, "")) for name, text in balance.summary(hit)]
    return solved.overall(masses, before, (hit.v1_after, hit.v2_after)) + facts


def _find_unknowns(options: Namespace) -> None:
    solutions = _solutions(options)
    if options.json:
        print(json.dumps({"solutions": [_as_json(each) for each in solutions]}))
        return
    workings = [solved.steps(solution) for solution in solutions]
    shared = len(list(takewhile(lambda steps: steps.count(steps[0]) == len(steps), zip(*workings, strict=False))))
    _print_steps(workings[0][:shared], 1)
    for number, (solution, steps) in enumerate(zip(solutions, workings, strict=True), 1):
        if len(solutions) > 1:
            print("\n" + _("Solution {number} of {count}").format(number=number, count=len(solutions)))
        _print_steps(steps[shared:], shared + 1)
        velocities = np.stack([solution.before, solution.after], axis=1)
        for rows in (_rows_of(balance.changes(np.array(solution.masses), velocities)), solved.answers(solution)):
            print()
            print_table(rows)
        print(solved.verdict(solution))


def _as_solution(hit: Hit, is_stuck: bool) -> dict[str, Any]:
    names = ("m1", "v1", "v1_after", "m2", "v2", "v2_after", "energy_lost", "e")
    kind = "stuck" if is_stuck else "inelastic" if hit.energy_lost else "elastic"
    impulse = (hit.m1 * np.subtract(hit.v1_after, hit.v1)).tolist()
    values = {name: getattr(hit, name) for name in names}
    return values | {"impulse": impulse, "kind": kind if hit.approaching else "miss"}


def _work_forward(options: Namespace) -> None:
    hit = _solved(options)
    if options.json:
        values = {field.name: getattr(hit, field.name) for field in fields(Hit) if hit.has_spins or not field.kw_only}
        values |= {k: None for k in ("k1", "k2") if values.get(k) == math.inf}  # JSON has no infinity
        values["solutions"] = [_as_solution(hit, options.stick)]
        print(json.dumps(values | {"approaching": hit.approaching, "parting_angle": hit.parting_angle}))
        return
    for number, step in enumerate(working.steps(hit, placed=(options.x1 or options.normal) is not None), 1):
        print(f"{number}. {step.title}")
        for line in step.lines:
            print("   " + "".join(map(working.plain, line)).rstrip())
        if step.remark:
            print("   " + step.remark)
    if hit.approaching:
        rows = _rows_of(balance.before_and_after(hit))
        for owner, before, after in balance.directions(hit):
            rows.append(
                (words.heading(_("Speed and angle"), "speed") if owner == 1 else "", str(owner), before, after, "")
            )
        print()
        print_table(rows)
        print()
        print_table(_summary(hit))


def main(options: Namespace) -> int:
    if find.is_asked(options) and not saved_problem.is_asked(options):
        return find.main(options)
    if options.normal is not None and (options.x1 is not None or options.x2 is not None):
        raise InputError(_("give either --normal or --x1 and --x2"))
    work = _work_forward if _runs_forward(options) and not options.scene else _find_unknowns
    try:
        work(options)
    except Unsolved as refusal:
        if options.json:
            print(json.dumps({"solutions": [], "reason": refusal.reason, "fixed": refusal.fixed}))
        raise
    return 0
