"""`carom solve`"""

import json
import math
from argparse import Namespace
from collections.abc import Callable
from dataclasses import fields
from typing import Any

from app.cli import find
from app.cli.output import print_table
from app.text import balance, words, working
from physics import Hit, InputError, collide, stick_together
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
        raise InputError(
            _("give --x1 and --x2, the centres at contact, since the hit acts along the line between them")
        )
    return collide(
        options.m1, options.m2, x1, x2, v1, v2, 1.0 if options.e is None else options.e, **_friction(options)
    )


def main(options: Namespace) -> int:
    if find.is_asked(options):
        return find.main(options)
    if None in (options.m1, options.m2, options.v1, options.v2):
        raise InputError(_("give --m1, --m2, --v1 and --v2"))
    hit = _solved(options)
    if options.json:
        values = {field.name: getattr(hit, field.name) for field in fields(Hit) if hit.has_spins or not field.kw_only}
        values |= {k: None for k in ("k1", "k2") if values.get(k) == math.inf}  # JSON has no infinity
        print(json.dumps(values | {"approaching": hit.approaching, "parting_angle": hit.parting_angle}))
        return 0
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
    return 0
