"""`carom solve`"""

import json
from argparse import Namespace
from dataclasses import asdict

from app.cli.output import print_table
from app.text import working
from physics import collide
from physics.support.messages import _


def main(options: Namespace) -> int:
    hit = collide(options.m1, options.m2, options.x1, options.x2, options.v1, options.v2, options.e)
    if options.json:
        print(json.dumps(asdict(hit) | {"approaching": hit.approaching, "parting_angle": hit.parting_angle}))
        return 0
    for number, step in enumerate(working.steps(hit), 1):
        print(f"{number}. {step.title}")
        for line in step.lines:
            print("   " + "".join(map(working.plain, line)).rstrip())
        if step.remark:
            print("   " + step.remark)
    if hit.approaching:
        rows = [("", "", _("Before"), _("After"), _("Change"))]
        for title, cells in working.balance(hit):
            rows += [(title * (c is cells[0]), str(c[0] or _("Total")), *c[1:]) for c in cells]
        print()
        print_table(rows)
        print()
        print_table(working.summary(hit))
    return 0
