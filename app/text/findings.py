"""An audit's findings in words, for the terminal and the window alike."""

import math
from collections.abc import Callable

from app.text import numbers, words
from physics.checking import WORDS, Expectations, Finding, Report, as_options
from physics.support import _, ngettext

_NAMED = 6


def headline(finding: Finding, name: Callable[[int], str]) -> str:
    if not finding.spheres:
        return _("the whole recording")
    if finding.wall and not finding.exact:
        return _("{one} and {other}").format(one=name(finding.spheres[0]), other=words.wall(finding.wall))
    if finding.exact:
        return words.parties(finding.exact, name)
    listed = ", ".join(name(sphere) for sphere in finding.spheres[:_NAMED])
    return listed + ", …" if len(finding.spheres) > _NAMED else listed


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


def verdict(report: Report) -> str:
    titles = {"sound": _("Sound"), "faulty": _("Faulty"), "inconclusive": _("Inconclusive")}
    counts = _("{faulty} faulty, {sound} sound, {unjudged} not judged.").format(**report.counts)
    return f"{titles[report.verdict]}. {counts}"


def energy(report: Report, known: Expectations) -> str:
    start, end = report.energy[[0, -1]]
    texts = {name: words.with_unit(numbers.short(value), "energy") for name, value in (("start", start), ("end", end))}
    line = _("Energy: {start} at the start, {end} at the end").format(**texts)
    # In open space the zero of height is arbitrary, so a share would mean nothing.
    floored = known.corners(len(report.gravity)) is not None or not any(report.gravity)
    if floored and start > 0 and abs(end / start - 1) >= 1e-4:
        line += f" ({'+' if end > start else ''}{numbers.short(100 * (end / start - 1))}%)"
    return line + "."


def fault_counts(report: Report) -> list[tuple[str, str]]:
    return [(_(WORDS[fault]), numbers.whole(count)) for fault, count in report.fault_counts.items()]


def advice(report: Report, with_options: bool = True) -> list[str]:
    """What to change so that more can be judged."""
    doubts, lines = report.doubts, []
    if count := doubts["sparse"]:
        line = ngettext(
            "The samples are too sparse to judge {count} hit; record every step, or take smaller ones.",
            "The samples are too sparse to judge {count} hits; record every step, or take smaller ones.",
            count,
        )
        lines.append(line.format(count=count))
    if doubts["unknown_wall"]:
        lines.append(_("Some changes look like wall hits; give the box to judge them."))
        if (box := report.apparent_box) and with_options:
            lines[-1] += " " + _("The bounces suggest {option}.").format(option=as_options({"box_corners": box}))
            axes = "xyz"[: len(box) // 2] * 2
            if guessed := "; ".join(f"{axes[side]} = {numbers.short(box[side])}" for side in report.unseen_sides):
                lines[-1] += " " + _("No bounce bears out {sides}, so compare that with your own box.").format(
                    sides=guessed
                )
    if report.verdict == "inconclusive" and not doubts:
        lines.append(_("There is no hit in this recording; record for longer."))
    return lines


def estimates(report: Report, known: Expectations) -> list[str]:
    lines = []
    if known.restitution is None and report.restitution is not None:
        lines.append(_("e was estimated as {value}.").format(value=numbers.short(report.restitution, 4, 1e6)))
    if known.wall_restitution is None and report.wall_restitution is not None:
        value = numbers.short(report.wall_restitution, 4, 1e6)
        lines.append(_("e of the walls was estimated as {value}.").format(value=value))
    if known.gravity is None and any(report.gravity):
        pull = words.with_unit(numbers.vector(report.gravity, scale=1e6 * math.hypot(*report.gravity)), "acceleration")
        lines.append(_("Gravity was estimated as {value}.").format(value=pull))
    return lines
