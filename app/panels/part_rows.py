"""Choosing a piece of apparatus, and its few values while it is selected."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from pygame import FRect

from app.panels.fields import FIELD, LABEL, labelled, vector_fields
from app.panels.lab_widgets import action_button
from app.shell import Shell
from app.stage.part_views import view_of
from app.state.commands import problems
from app.text import words
from app.widgets.buttons import button, button_width, checkbox, dropdown
from app.widgets.inputs import FIELD_HEIGHT, NO_VALUE, number_field
from app.widgets.labels import label
from app.widgets.rows import FILL, Rows, across
from app.widgets.ui import Ui
from physics import InputError
from physics.parts import Arc, Barrier, Burst, Field, Form, Part, part_names, tidy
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
    chooser, remove = across(rows.take(FIELD_HEIGHT + 2), FILL, button_width(ui, _("Remove")) if chosen else 0)
    title = choices[chosen] if chosen else _("Apparatus: {count}").format(count=len(parts))
    dropdown(ui, "part", chooser, choices, chosen, lab.selection.choose_part, title)
    if chosen:
        action_button(ui, shell, "remove", remove, label=_("Remove"), style="quiet", prefix="part.")
        draw = _OWN_ROWS.get(parts[chosen].kind, _draw_fields)
        draw(_Controls(ui, shell, chosen, parts[chosen]), rows)
    ui.painter.rule(rows.column.x, rows.y + 3, rows.column.width)
    rows.y += 14


@dataclass(frozen=True)
class _Controls:
    """The controls for one part's fields."""

    ui: Ui
    shell: Shell
    number: int
    part: Part

    def change(self, name: str, value: Any) -> None:
        self.put(self.part.typed(name, value))

    def put(self, part: Part) -> None:
        view_of(part).set_typed(self.shell.lab, self.number, part)

    def amount(self, field: Field, cell: FRect) -> None:
        if (value := getattr(self.part, field.name)) is not None:
            number_field(self.ui, f"part.{field.name}", cell, value, partial(self.change, field.name), field.quantity)

    def point(self, field: Field, row: FRect) -> None:
        def change(point: list[float]) -> None:
            self.change(field.name, tuple(point))

        if (value := getattr(self.part, field.name)) is not None:
            vector_fields(self.ui, f"part.{field.name}", row, value, change, field.quantity)

    def switch(self, field: Field, cell: FRect) -> None:
        """Whether an optional field has a value."""

        def turn(on: bool) -> None:
            value = view_of(self.part).first_value(self.shell.lab, self.part, field.name) if on else None
            self.change(field.name, value)

        is_on = getattr(self.part, field.name) is not None
        checkbox(self.ui, f"part.has_{field.name}", cell, _(field.label), is_on, turn)


def _draw_fields(controls: _Controls, rows: Rows) -> None:
    """A row for each. Spheres are chosen on the stage, and have none."""
    by_form = {Form.NUMBER: (controls.amount, FIELD), Form.POINT: (controls.point, FILL)}
    for field in controls.part.fields:
        if field.form is Form.SPHERES:
            continue
        draw, width = by_form[field.form]
        if field.optional:
            switch, cell = across(rows.take(FIELD_HEIGHT), LABEL + 50, width)
            controls.switch(field, switch)
        else:
            (cell,) = labelled(controls.ui, rows, _(field.label), width)
        draw(field, cell)


def _draw_barrier(controls: _Controls, rows: Rows) -> None:
    """Its bend and its radius stand for the point that it goes through."""
    ui, barrier = controls.ui, controls.part
    assert isinstance(barrier, Barrier)
    for field in barrier.fields:
        if not field.optional:
            controls.point(field, labelled(ui, rows, _(field.label), FILL)[0])
    curve, (bend,) = barrier.shape, labelled(ui, rows, _("bend"), FIELD)
    turn = tidy(math.degrees(curve.turn))
    number_field(ui, "part.bend", bend, turn, lambda new: controls.put(barrier.bent(math.radians(new))), "angle")
    if isinstance(curve, Arc):
        cell, radius = labelled(ui, rows, _("radius"), FIELD)[0], tidy(curve.radius)
        number_field(ui, "part.radius", cell, radius, lambda new: controls.put(barrier.with_radius(new)), "length")


def _draw_kick(controls: _Controls, rows: Rows, burst: Burst) -> None:
    """It depends on how the bodies move when the burst fires, so the run is worked out up to then."""
    lab, sphere = controls.shell.lab, burst.spheres[1]
    key = (lab.source, lab.live.last_edit, controls.number, lab.source.time if burst.time is None else None)
    record = controls.shell.cached("burst", key, lambda: problems.coming_burst(lab, controls.number))

    def set_kick(kick: float) -> None:
        if record is None:
            raise InputError(_("This burst is too far ahead to work out. Type its energy instead."))
        controls.change("energy", energy_for(record, sphere, kick))

    caption, field = across(rows.take(FIELD_HEIGHT), FILL, FIELD)
    label(controls.ui, _("or the speed that it adds: {name}").format(name=lab.subject(sphere)), caption)
    kick, shown = (kick_of(record, sphere), "") if record else (0.0, NO_VALUE)
    number_field(controls.ui, "part.kick", field, kick, set_kick, "speed", shown=shown)


def _draw_burst(controls: _Controls, rows: Rows) -> None:
    ui, lab, burst = controls.ui, controls.shell.lab, controls.part
    assert isinstance(burst, Burst)
    fields, is_unfired = {field.name: field for field in burst.fields}, controls.number in lab.player.moment.bursts
    cell, between = labelled(ui, rows, _(fields["energy"].label), FIELD, FILL)
    controls.amount(fields["energy"], cell)
    one, other = map(lab.name, burst.spheres)
    label(ui, _("{one} and {other}").format(one=one, other=other), between.move(6, 0))
    if is_unfired:
        _draw_kick(controls, rows, burst)
    switch, cell, action = across(rows.take(FIELD_HEIGHT), FILL, 96, button_width(ui, _("Fire now")), gap=6)
    controls.switch(fields["time"], switch)
    controls.amount(fields["time"], cell)
    if is_unfired:
        action_button(ui, controls.shell, "fire", action, label=_("Fire now"), style="quiet", prefix="part.")
    else:
        button(ui, "part.fire", action, None, _("Fired"), tooltip=_("Restart sets it again"))


# Kinds whose panel has more than their fields
_OWN_ROWS: dict[str, Callable[[_Controls, Rows], None]] = {Barrier.kind: _draw_barrier, Burst.kind: _draw_burst}
