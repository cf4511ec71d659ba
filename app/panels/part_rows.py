"""Choosing a piece of apparatus, and its few values while it is selected."""

from dataclasses import replace
from typing import Any

from app.panels.fields import FIELD, label, labelled
from app.panels.parts import action_button
from app.text import words
from app.widgets.buttons import button, button_width, checkbox, dropdown
from app.widgets.inputs import FIELD_HEIGHT, number_field
from app.widgets.rows import FILL, Rows, across
from app.widgets.ui import Ui
from app.window.shell import Shell
from physics import Burst, edits
from physics.parts import part_names
from physics.support.messages import _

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
        if isinstance(part := parts[chosen], Burst):
            _draw_burst(ui, shell, rows, chosen, part)
    ui.painter.rule(rows.column.x, rows.y + 3, rows.column.width)
    rows.y += 14


def _draw_burst(ui: Ui, shell: Shell, rows: Rows, number: int, burst: Burst) -> None:
    lab = shell.lab

    def change(**values: Any) -> None:
        lab.edit(edits.SetPart(number, replace(burst, **values)))

    field, between = labelled(ui, rows, _("energy"), FIELD, FILL)
    number_field(ui, "part.energy", field, burst.energy, lambda value: change(energy=value), "energy")
    label(
        ui,
        _("{one} and {other}").format(one=lab.name(burst.spheres[0]), other=lab.name(burst.spheres[1])),
        between.move(6, 0),
    )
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
