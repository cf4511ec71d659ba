"""`carom check`"""

import json
from argparse import Namespace
from contextlib import suppress
from typing import Any

from app.cli.output import progress_bar, recording_options
from app.state.documents.document import Checked, all_built_in, check_file
from app.text import findings, numbers, words
from physics.checking import Finding, Report
from physics.scenes import find
from physics.support import _

_LISTED = {"faulty": 50, "unjudged": 5, "sound": 10}
_EXIT_STATUS = {"sound": 0, "faulty": 1, "inconclusive": 3}


def main(options: Namespace) -> int:
    with progress_bar(_("Checking")) as progress:
        checked = check_file(find(options.file, all_built_in()), recording_options(options), progress)
    with suppress(BrokenPipeError):  # a reader that has had enough, such as `head`, never changes the verdict
        if options.json:
            print(json.dumps(_as_data(checked)))
        else:
            _print_summary(checked)
            _print_findings(checked.report)
    return _EXIT_STATUS[checked.report.verdict]


def _print_summary(checked: Checked) -> None:
    report = checked.report
    lines = [findings.verdict(report), findings.energy(report, checked.known)]
    if report.fault_counts:
        lines += ["", _("Faults by kind:"), *(f"  {count:>6}  {kind}" for kind, count in findings.fault_counts(report))]
    if report.causes:
        lines += ["", _("Likely causes:") if report.fault_counts else _("Worth knowing:")]
    for cause in report.causes:
        lines.append("  - " + cause.text)
        if cause.option:
            lines.append("    " + _("To allow for it, use {option}").format(option=cause.option))
        if cause.formulas:
            labels = _("The engine:"), _("The law:")
            lines += [
                f"    {label:{max(map(len, labels))}}  {text}"
                for label, text in zip(labels, cause.formulas, strict=True)
            ]
    if notes := findings.advice(report) + findings.estimates(report, checked.known):
        lines += ["", *notes]
    print("\n".join(lines).replace("\xa0", " "), end="\n\n")


def _print_findings(report: Report) -> None:
    for verdict, most in _LISTED.items():
        listed = sorted(report.having(verdict), key=lambda finding: bool(finding.spheres))
        for finding in listed[:most]:
            _print_finding(finding, report)
        if len(listed) > most:
            print(_("… and {count} more; --json lists them all").format(count=len(listed) - most), end="\n\n")


def _print_finding(finding: Finding, report: Report) -> None:
    time = words.with_unit(numbers.short(finding.time, 6), "time")
    lines = [f"t = {time}, {findings.headline(finding, report.name)}: {'; '.join(finding.remarks) or _('sound')}"]
    if measured := findings.facts(finding):
        lines.append("    " + "; ".join(f"{label} {value}" for label, value in measured))
    for sphere, recorded, exact in findings.comparison(finding):
        message = _("sphere {name} leaves at {recorded}; exact: {exact}")
        texts = {"recorded": words.with_unit(recorded, "speed"), "exact": words.with_unit(exact, "speed")}
        lines.append("    " + message.format(name=report.name(sphere), **texts))
    print("\n".join(lines).replace("\xa0", " "), end="\n\n")


def _as_data(checked: Checked) -> dict[str, Any]:
    report = checked.report

    def entry(finding: Finding) -> dict[str, Any]:
        exact, count = finding.exact, len(finding.spheres)
        return {
            "time": finding.time,
            "spheres": [report.name(sphere) for sphere in finding.spheres],
            "wall": finding.wall,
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
        "verdict": report.verdict,
        "sound": report.sound,
        "causes": [cause.kind for cause in report.causes],
        "explanations": [
            {
                "cause": cause.kind,
                "text": cause.text,
                "estimates": cause.values,
                "option": cause.option or None,
                "formulas": cause.formulas,
            }
            for cause in report.causes
        ],
        "advice": findings.advice(report),
        "energy": {"start": report.energy[0], "end": report.energy[-1]},
        "fault_counts": report.fault_counts,
        "counts": report.counts,
        "restitution": report.restitution,
        "wall_restitution": report.wall_restitution,
        "gravity": report.gravity,
        "collisions": entries,
        "faults": [each for each in entries if each["faults"]],
    }
