"""A burst's energy, and how its pieces fly. Whichever was typed last decides the other."""

from collections.abc import Callable
from functools import partial

import numpy as np

from app.figures.badges import badge, badge_width
from app.panels.fields import FIELD, LABEL, labelled, velocity_fields
from app.shell import Shell
from app.state.commands import bursts
from app.text import numbers, words
from app.widgets.buttons import HEIGHT, button, button_width, dropdown, fold
from app.widgets.inputs import FIELD_HEIGHT, NO_VALUE, number_field
from app.widgets.labels import facts, label, note
from app.widgets.rows import FILL, Rows, across
from app.widgets.ui import Ui
from physics import Burst, Collision, edits
from physics.problems import kick_of
from physics.support import _

_MOST_OFFERED = 10  # spheres, as further pieces


def draw_release(ui: Ui, shell: Shell, rows: Rows, number: int, burst: Burst) -> None:
    """They depend on how the bodies move when the burst fires, so the run is worked out up to then."""
    lab, record = shell.lab, None
    if is_unfired := number in lab.player.moment.bursts:
        key = (lab.source, lab.live.last_edit, number, lab.source.time if burst.time is None else None)
        record = shell.cached("burst", key, lambda: bursts.coming(lab, number))
    energy = burst.energy or (record.released if record else None)
    if len(burst.spheres) > 2:
        value = NO_VALUE if energy is None else words.with_unit(numbers.short(energy), "energy")
        rows.y = facts(ui, [(_("Energy released"), value)], rows.column, rows.y)
    else:
        _draw_energy(ui, shell, rows, number, burst, energy)
    if not is_unfired:
        return
    if len(burst.spheres) == 2:
        _draw_added_speed(ui, shell, rows, number, burst, record)
        if not fold(ui, "part.pieces", rows.take(FIELD_HEIGHT), _("Direction, and more pieces"), shell.unfolded):
            return
    if record is None:
        rows.y = note(ui, _("This burst is too far ahead to work out. Go to a time nearer to it."), rows.column, rows.y)
    else:
        _draw_pieces(ui, shell, rows, number, burst, record)


def _draw_energy(ui: Ui, shell: Shell, rows: Rows, number: int, burst: Burst, energy: float | None) -> None:
    def change(value: float) -> None:
        shell.lab.edit(edits.SetPart(number, burst.typed("energy", value)))

    cell, between = labelled(ui, rows, _("energy"), FIELD, FILL)
    number_field(ui, "part.energy", cell, energy or 0.0, change, "energy", shown=NO_VALUE if energy is None else "")
    label(ui, words.listed(list(map(shell.lab.name, burst.spheres))), between.move(6, 0))


def _mass_of(record: Collision, piece: int) -> float:
    return next(body.mass for body in record.bodies if body.sphere == piece)


def _draw_added_speed(ui: Ui, shell: Shell, rows: Rows, number: int, burst: Burst, record: Collision | None) -> None:
    caption, field = across(rows.take(FIELD_HEIGHT), FILL, FIELD)
    label(ui, _("or the speed that it adds: {name}").format(name=shell.lab.subject(burst.spheres[1])), caption)
    kick, shown = (kick_of(record, burst.spheres[1]), "") if record else (0.0, NO_VALUE)
    change = partial(bursts.set_added_speed, shell.lab, number, record)
    mass = _mass_of(record, burst.spheres[1]) if record else None
    number_field(ui, "part.kick", field, kick, change, "speed", shown=shown, mass=mass)


def _draw_pieces(ui: Ui, shell: Shell, rows: Rows, number: int, burst: Burst, record: Collision) -> None:
    lab, after = shell.lab, {each.sphere: np.subtract(each.after, shell.lab.frame.velocity) for each in record.bodies}
    scale, (first, *later) = max(abs(each).max() for each in after.values()), burst.spheres

    def mark(piece: int, y: float) -> None:
        width = badge_width(ui, shell, piece, 11, LABEL - 4)
        badge(ui, shell, piece, (rows.column.x + width / 2, y + FIELD_HEIGHT / 2), 11, LABEL - 4)

    def typing(piece: int) -> Callable[[list[float]], None]:
        return lambda value: bursts.set_velocity_after(lab, number, record, piece, lab.frame.velocity + value)

    label(ui, _("Velocities just after the burst"), rows.take(FIELD_HEIGHT - 6))
    mark(first, rows.y)
    (cell,) = labelled(ui, rows, "", FILL)
    recoil = "?" if lab.guessing or lab.asking else words.speed_and_angle(after[first], True, scale)
    label(ui, _("{velocity}, from the momentum").format(velocity=recoil), cell.move(4, 0), ui.painter.theme.ink)
    for piece in later:
        mark(piece, rows.y)
        velocity = np.where(abs(after[piece]) > numbers.ROUNDING * scale, after[piece], 0.0).tolist()
        rest = velocity_fields(
            ui, shell, f"part.piece.{piece}", rows, "", velocity, typing(piece), _mass_of(record, piece)
        )
        if len(later) > 1:
            drop, tooltip = partial(bursts.drop_piece, lab, number, piece), _("Leave it out of the burst")
            button(ui, f"part.drop.{piece}", across(rest, FILL, HEIGHT)[1], drop, "", "close", "flat", tooltip)
    others = np.setdiff1d(lab.moment.ids, burst.spheres)[:_MOST_OFFERED].tolist()
    choices = {0: _("A new sphere")} | {sphere: lab.subject(sphere) for sphere in others}
    cell, _rest = across(rows.take(FIELD_HEIGHT), button_width(ui, _("Add a piece"), "down"), FILL)

    def add(sphere: int) -> None:
        bursts.add_piece(lab, number, record, sphere or None)

    dropdown(ui, "part.add", cell, choices, -1, add, _("Add a piece"))
    rows.y += 4
