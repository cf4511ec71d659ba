"""An audit's findings in words, for the terminal and the window alike."""

import math
from collections.abc import Callable

from app import numbers, words
from app.state.documents import Checked
from physics.checking.report import Finding
from physics.messages import _

_NAMED = 6


def headline(finding: Finding, name: Callable[[int], str]) -> str:
    if finding.exact:
        return words.parties(finding.exact, name)
    listed = ", ".join(name(sphere) for sphere in finding.spheres[:_NAMED])
    return listed + ", …" * (len(finding.spheres) > _NAMED)


def facts(finding: Finding) -> list[tuple[str, str]]:
    hit, found = finding.exact, []
    impulse, closing = (hit.impulse, abs(hit.v1n - hit.v2n)) if hit else (0.0, 0.0)
    if finding.measured_e is not None:
        found.append((_("measured e"), numbers.short(finding.measured_e, 4, 1e6)))
    if finding.momentum_change is not None:
        text = numbers.vector(finding.momentum_change, 4, impulse)
        found.append((_("momentum change"), words.with_unit(text, "momentum")))
    if finding.energy_change is not None:
        text = numbers.short(finding.energy_change, 4, impulse * closing)
        found.append((_("energy change"), words.with_unit(text, "energy")))
    return found


def comparison(finding: Finding) -> list[tuple[int, str, str]]:
    """Each sphere, with its recorded and its exact velocity after the hit."""
    if not (hit := finding.exact):
        return []
    scale = math.hypot(*hit.v1, *hit.v2)
    rows = zip(finding.spheres, finding.recorded_after, (hit.v1_after, hit.v2_after), strict=False)
    return [
        (sphere, numbers.vector(recorded, 4, scale), numbers.vector(exact, 4, scale))
        for sphere, recorded, exact in rows
    ]


def overview(checked: Checked) -> list[str]:
    report, known = checked.report, checked.known
    lines = [_("{faulty} faulty, {sound} sound, {unjudged} not judged.").format(**report.counts)]
    doubts = {finding.doubt for finding in report.having("unjudged")}
    if "sparse" in doubts:
        lines.append(_("The samples are too sparse to judge some hits; record more often."))
    if "unknown_wall" in doubts:
        lines.append(_("Some changes look like wall hits; give --box to judge them."))
    if known.restitution is None and report.restitution is not None:
        lines.append(_("e was estimated as {value}.").format(value=numbers.short(report.restitution, 4, 1e6)))
    if known.gravity is None and any(report.gravity):
        pull = words.with_unit(numbers.vector(report.gravity), "acceleration")
        lines.append(_("Gravity was estimated as {value}.").format(value=pull))
    return lines
