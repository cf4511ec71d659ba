"""Choosing a piece of apparatus, and its few values while it is selected."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from app.panels.fields import FIELD, LABEL, label, labelled, vector_fields
from app.panels.lab_widgets import action_button
from app.shell import Shell
from app.state.commands import problems
from app.state.lab import Lab
from app.text import words
from app.widgets.buttons import button, button_width, checkbox, dropdown
from app.widgets.inputs import FIELD_HEIGHT, NO_VALUE, number_field
from app.widgets.rows import FILL, Rows, across
from app.widgets.ui import Ui
from physics import Barrier, Burst, InputError, Peg, Piston, String, edits
from physics.parts import part_names
from physics.problems import energy_for, kick_of
from physics.support import _

_MOST_LISTED = 14


def draw_part_rows(ui: Ui, shell: Shell, rows: Rows) -> None:
    lab, parts, chosen = shell.lab, shell.lab.world.parts, shell.lab.selection.part
    if not parts:
        return
    names, numbers = part_names(parts), list(parts)
    first = max(numbers.index(chosen) - _MOST_LISTED // 2, 0) if chosen else 0
    choices: dict[int | None, str] = {
        number: words.sentence(names[number]) for number in numbers[first:][:_MOST_LISTED]
    }
    chooser, remove = across(rows.take(FIELD_HEIGHT + 2), FILL, button_width(ui, _("Remove")) * bool(chosen))
    title = choices[chosen] if chosen else _("Apparatus: {count}").format(count=len(parts))
    dropdown(ui, "part", chooser, choices, chosen, lab.selection.choose_part, title)
    if chosen:
        action_button(ui, shell, "remove", remove, label=_("Remove"), style="quiet", prefix="part.")
        _draw_values(ui, shell, rows, chosen, parts[chosen])
    ui.painter.rule(rows.column.x, rows.y + 3, rows.column.width)
    rows.y += 14


def _draw_values(ui: Ui, shell: Shell, rows: Rows, number: int, part: Any) -> None:
    lab = shell.lab

    def change(**values: Any) -> None:
        lab.edit(edits.SetPart(number, replace(part, **values)))

    def point(key: str, title: str) -> None:
        row = labelled(ui, rows, title, FILL)[0]
        vector_fields(ui, f"part.{key}", row, getattr(part, key), lambda value: change(**{key: tuple(value)}), "length")

    def amount(key: str, title: str, quantity: str, setter: Callable[[float], object] | None = None) -> None:
        field = labelled(ui, rows, title, FIELD)[0]
        number_field(
            ui, f"part.{key}", field, getattr(part, key), setter or (lambda value: change(**{key: value})), quantity
        )

    def set_velocity(value: float) -> None:
        """One that turns the piston round sends it as far as it can go."""
        change(
            velocity=value,
            stop=part.stop if part.stop is not None and (part.stop - part.position) * value > 0 else None,
        )

    if isinstance(part, Burst):
        _draw_burst(ui, shell, rows, number, part, change)
    elif isinstance(part, Peg):
        point("position", _("position"))
        amount("radius", _("radius"), "length")
    elif isinstance(part, Barrier):
        point("start", _("from"))
        point("end", _("to"))
    elif isinstance(part, String):
        point("anchor", _("anchor"))
        amount("length", _("length"), "length")
    else:
        amount("position", _("position"), "length")
        amount("velocity", _("velocity"), "speed", set_velocity)
        switch, field = across(rows.take(FIELD_HEIGHT), LABEL + 50, FIELD)
        checkbox(
            ui,
            "part.stops",
            switch,
            _("Stops at"),
            part.stop is not None,
            lambda on: change(stop=_halfway(lab, part) if on else None),
        )
        if part.stop is not None:
            number_field(ui, "part.stop", field, part.stop, lambda value: change(stop=value), "length")


def _halfway(lab: Lab, piston: Piston) -> float:
    end = math.copysign((lab.world.box or (0,))[0] / 2, piston.velocity or -1)
    return (piston.position + end) / 2


def _draw_kick(ui: Ui, shell: Shell, rows: Rows, number: int, burst: Burst, change: Callable[..., None]) -> None:
    """It depends on how the bodies move when the burst fires, so the run is worked out up to then."""
    lab, sphere = shell.lab, burst.spheres[1]
    key = (lab.source, lab.live.last_edit, number, lab.source.time if burst.time is None else None)
    record = shell.cached("burst", key, lambda: problems.coming_burst(lab, number))

    def set_kick(kick: float) -> None:
        if record is None:
            raise InputError(_("This burst is too far ahead to work out. Type its energy instead."))
        change(energy=energy_for(record, sphere, kick))

    caption, field = across(rows.take(FIELD_HEIGHT), FILL, FIELD)
    label(ui, _("or the speed that it adds: {name}").format(name=lab.subject(sphere)), caption)
    kick, shown = (kick_of(record, sphere), "") if record else (0.0, NO_VALUE)
    number_field(ui, "part.kick", field, kick, set_kick, "speed", shown=shown)


def _draw_burst(ui: Ui, shell: Shell, rows: Rows, number: int, burst: Burst, change: Callable[..., None]) -> None:
    lab = shell.lab
    field, between = labelled(ui, rows, _("energy"), FIELD, FILL)
    number_field(ui, "part.energy", field, burst.energy, lambda value: change(energy=value), "energy")
    label(
        ui,
        _("{one} and {other}").format(one=lab.name(burst.spheres[0]), other=lab.name(burst.spheres[1])),
        between.move(6, 0),
    )
    if number in lab.player.moment.bursts:
        _draw_kick(ui, shell, rows, number, burst, change)
    switch, field, action = across(rows.take(FIELD_HEIGHT), FILL, 96, button_width(ui, _("Fire now")), gap=6)
    soon = float(f"{lab.world.time + lab.player.time_unit:.3g}")
    checkbox(
        ui,
        "part.timed",
        switch,
        _("Fires at the time"),
        burst.time is not None,
        lambda on: change(time=soon if on else None),
    )
    if burst.time is not None:
        number_field(ui, "part.time", field, burst.time, lambda value: change(time=value), "time")
    if number in lab.player.moment.bursts:
        action_button(ui, shell, "fire", action, label=_("Fire now"), style="quiet", prefix="part.")
    else:
        button(ui, "part.fire", action, None, _("Fired"), tooltip=_("Restart sets it again"))
