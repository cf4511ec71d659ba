"""`carom measure`"""

import json
from argparse import Namespace

from app.cli.output import print_table
from app.state.documents.document import all_built_in
from app.text import measured
from physics import measure
from physics.scenes import find
from physics.support import _

_NO_HIT = 3


def main(options: Namespace) -> int:
    result = measure(find(options.file, all_built_in()), options.masses, options.columns)
    if options.json:
        runs, hits = [run.name for run in result.runs], [hit.as_data() for hit in result.hits]
        print(
            json.dumps({"runs": runs, "bodies": result.names, "hits": hits, "remarks": list(result.remarks.values())})
        )
        return 0 if result.hits else _NO_HIT
    for hit in result.hits:
        time = measured.estimate(hit["time"], "time").replace("\xa0", " ")
        print(_("Run {run}").format(run=hit.run) + f", t = {time}: {measured.parties(hit)}")
        rows = [("e", measured.estimate(hit["restitution"]))]
        for body, name in enumerate(hit.names):
            labels = _("Velocity of {name} before"), _("Velocity of {name} after")
            for label, velocity in zip(labels, measured.velocities(hit, body), strict=True):
                rows.append((label.format(name=name), measured.estimate(velocity, "speed")))
        print_table(rows + measured.results(hit), "  ")
        print("  " + verdict + "\n" if (verdict := measured.verdict(hit)) else "")
    remarks = list(result.remarks.values())
    if result.hits:
        remarks.append(_("Each ± is one standard error."))
    print("\n".join(remarks))
    return 0 if result.hits else _NO_HIT
