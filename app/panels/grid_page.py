"""The broadphase in numbers, and why two spheres will or will not meet."""

from collections.abc import Callable
from functools import partial

from pygame import FRect

from app.drawing.painter import BODY
from app.shell import Shell
from app.state.lab import Lab
from app.text import numbers, words
from app.widgets.buttons import checkbox
from app.widgets.inputs import FIELD_HEIGHT, text_field
from app.widgets.labels import facts, heading, note
from app.widgets.rows import FILL, Rows, across
from app.widgets.ui import Ui
from physics.support import _
from physics.timeline import Verdict, grid_levels, neighbourhood, pair_tests, will_they_meet


def _time(value: float) -> str:
    return words.with_unit(numbers.short(value, 5), "time")


def draw_grid_page(ui: Ui, shell: Shell, column: FRect, y: float) -> float:
    lab, selected = shell.lab, shell.lab.selection.spheres

    def choose(place: int, text: str) -> None:
        chosen = [lab.selection.named(text, lab.names)] if text.strip() else []
        lab.selection.choose(*selected[:place], *chosen, *selected[place + 1 :])

    title, *fields = across(Rows(column, y).take(FIELD_HEIGHT), FILL, 72, 72, gap=6)
    ui.painter.text(_("Will they meet?"), title.midleft, BODY, bold=True, room=title.width)
    for place, rect in enumerate(fields):
        name = lab.name(selected[place]) if place < len(selected) else ""
        text_field(ui, f"pair.{place + 1}", rect, name, partial(choose, place), name or "…")
    y += FIELD_HEIGHT + 6
    if len(selected) == 2:
        verdict = shell.cached("verdict", (lab.source.stamp, *selected), lambda: will_they_meet(lab.world, *selected))
        y = (
            ui.painter.paragraph(
                verdict_text(verdict, lab.name), column.x, y, column.width, color=ui.painter.theme.accent, bold=True
            )
            + 6
        )
    else:
        y = note(ui, _("Click one sphere and Shift-click another, or type their numbers."), column, y)
    if selected:
        y = heading(ui, lab.subject(selected[0]), column, y)
        y = facts(ui, _neighbourhood(lab, selected[0]), column, y)

    y = heading(ui, _("The engine’s grid"), column, y)
    checkbox(
        ui,
        "cells",
        FRect(column.x, y, column.width, 26),
        _("Show its cells on the stage"),
        lab.view.broadphase,
        partial(setattr, lab.view, "broadphase"),
    )
    levels = shell.cached("levels", lab.source.stamp, lambda: grid_levels(lab.world))
    made, needed = pair_tests(lab.world)
    rows = [
        (
            _("Cell width"),
            words.with_unit(
                " / ".join(numbers.short(level.width) for level in levels[:4]) + (" …" if len(levels) > 4 else "")
                or "0",
                "length",
            ),
        ),
        (_("Occupied cells"), numbers.whole(sum(len(level.occupancy) for level in levels))),
        (_("Most spheres in a cell"), str(max((level.occupancy.max(initial=0) for level in levels), default=0))),
        (_("Pair tests made"), numbers.whole(made)),
        (_("All pairs would need"), numbers.whole(needed)),
    ]
    y = facts(ui, rows, column, y + 32)
    return note(
        ui, _("The grid pays off in a crowd. A few spheres are tested again at each change of cell."), column, y
    )


def _neighbourhood(lab: Lab, sphere: int) -> list[tuple[str, str]]:
    near = neighbourhood(lab.world, sphere)
    event = {
        "sphere": _("hits sphere {name}").format(name=near.partner),
        "stale": _("looks again: {name} has turned").format(name=near.partner),
        "wall": words.wall(near.partner) if isinstance(near.partner, str) else "",
        "crossing": _("leaves its cell"),
        "search": _("searches its cells again"),
        "none": _("none"),
    }[near.event]
    rows = [(_("Candidates"), str(len(near.candidates) + len(near.obstacles))), (_("Next event"), event)]
    return rows if near.event == "none" else [*rows, (_("Its time"), _time(near.event_time))]


def verdict_text(verdict: Verdict, name: Callable[[int], str] = str) -> str:
    if verdict.first:
        text = _("Their courses meet at t = {time}, but another hit comes first: {names} at t = {first}.")
        return text.format(
            time=_time(verdict.time), names=words.parties(verdict.first, name), first=_time(verdict.first.time)
        )
    return {
        "contact": _("Yes: they touch at t = {time}.").format(time=_time(verdict.time)),
        "miss": _("Not on these courses: they miss by {gap}.").format(
            gap=words.with_unit(numbers.short(verdict.miss), "length")
        ),
        "parting": _("Not on these courses: they are parting."),
        "abreast": _("Not on these courses: they have the same velocity."),
        "glued": _("They are parts of one glued body."),
        "turning": _("One is not in free flight, and the next hit is not between these two."),
    }[verdict.outcome]
