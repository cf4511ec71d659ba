"""`carom check`"""

import json
from argparse import Namespace
from typing import Any

from app import numbers, words
from app.cli.output import progress_bar, recording_options
from app.findings import comparison, facts, headline, overview
from app.state.documents import all_built_in, check_file
from physics.checking.report import Finding, Report
from physics.messages import _
from physics.scene_file import find

_LISTED = {"faulty": 50, "unjudged": 5, "sound": 10}


def main(options: Namespace) -> int:
    with progress_bar(_("Checking")) as progress:
        checked = check_file(find(options.file, all_built_in()), recording_options(options), progress)
    report = checked.report
    if options.json:
        print(json.dumps(_as_data(report)))
    else:
        for verdict, most in _LISTED.items():
            findings = report.having(verdict)
            for finding in findings[:most]:
                _print_finding(finding, report)
            if len(findings) > most:
                print(_("… and {count} more; --json lists them all").format(count=len(findings) - most), end="\n\n")
        print("\n".join(overview(checked)).replace("\xa0", " "))
    return 0 if report.sound else 1


def _print_finding(finding: Finding, report: Report) -> None:
    time = words.with_unit(numbers.short(finding.time, 6), "time")
    lines = [f"t = {time}, {headline(finding, report.name)}: {'; '.join(finding.remarks) or _('sound')}"]
    if measured := facts(finding):
        lines.append("    " + "; ".join(f"{label} {value}" for label, value in measured))
    for sphere, recorded, exact in comparison(finding):
        message = _("sphere {name} leaves at {recorded}; exact: {exact}")
        texts = {"recorded": words.with_unit(recorded, "speed"), "exact": words.with_unit(exact, "speed")}
        lines.append("    " + message.format(name=report.name(sphere), **texts))
    print("\n".join(lines).replace("\xa0", " "), end="\n\n")


def _as_data(report: Report) -> dict[str, Any]:
    def entry(finding: Finding) -> dict[str, Any]:
        exact, count = finding.exact, len(finding.spheres)
        return {
            "time": finding.time,
            "spheres": [report.name(sphere) for sphere in finding.spheres],
            "wall": exact and exact.wall,
            "verdict": finding.verdict,
            "faults": finding.faults,
            "remarks": finding.remarks,
            "measured_e": finding.measured_e,
            "momentum_change": finding.momentum_change,
            "energy_change": finding.energy_change,
            "recorded_after": finding.recorded_after[:count] or None,
            "exact_after": exact and [exact.v1_after, exact.v2_after][:count],
        }

    entries = [entry(finding) for finding in report.findings]
    return {
        "sound": report.sound,
        "counts": report.counts,
        "restitution": report.restitution,
        "wall_restitution": report.wall_restitution,
        "gravity": report.gravity,
        "collisions": entries,
        "faults": [each for each in entries if each["faults"]],
    }
