"""The table of trials: the first hit of each run."""

from functools import partial

from pygame import FRect

from app import numbers, words
from app.dialogs import exporting
from app.dialogs.basics import ask
from app.drawing.painter import SMALL, Point
from app.panels.parts import cells, note
from app.shell import Shell
from app.state.experiments import Trial
from app.widgets.buttons import button_row
from app.widgets.ui import Ui
from physics.messages import _

_LINE = 20.0


def draw_trials(ui: Ui, shell: Shell, rect: FRect) -> float:
    trials = shell.lab.experiments.trials
    if not trials:
        return note(
            ui, _("Each run adds its first hit here. Play, change one thing, restart, and play again."), rect, rect.y
        )
    buttons = [
        ("trials.export", _("Save as CSV…"), partial(exporting.trials, shell)),
        ("trials.clear", _("Clear"), partial(_clear, shell)),
    ]
    y = button_row(ui, rect.x, rect.y, rect.width, buttons) + 4
    wide = max(len(trial.hit.v1) for trial in trials) == 3
    for number, trial in reversed(list(enumerate(trials, 1))):
        height = (6 if wide else 4) * _LINE + 12
        if y < ui.painter.clip.bottom and y + height > ui.painter.clip.top:
            _draw_trial(ui, number, trial, FRect(rect.x, y, rect.width, height), wide)
        y += height
    return y


def _clear(shell: Shell) -> None:
    choices = [("cancel", _("Cancel"), None), ("clear", _("Clear"), shell.lab.experiments.trials.clear)]
    ask(shell, _("Table of trials"), _("Remove all its rows?"), choices)


def _draw_trial(ui: Ui, number: int, trial: Trial, rect: FRect, wide: bool) -> None:
    painter, hit, muted = ui.painter, trial.hit, ui.painter.theme.muted
    scale = max(map(abs, hit.v1 + hit.v2))

    def vector(parts: Point, size: float = scale) -> str:
        return numbers.vector(parts, 4 if len(hit.v1) == 1 else 3, size)

    painter.rule(rect.x, rect.y, rect.width)
    e = _("stuck together") if hit.kind == "stuck" else f"e = {numbers.short(hit.e)}"
    masses = (f"m{k} = {words.with_unit(numbers.short(m), 'mass')}" for k, m in (("₁", hit.m1), ("₂", hit.m2)))
    painter.text(
        f"{number}.   " + "    ".join([e, *masses]), (rect.x, rect.y + 15), SMALL + 1, bold=True, room=rect.width
    )
    momentum_scale = scale * (hit.m1 + hit.m2)
    table = [
        ["", _("Before"), _("After")],
        [words.heading("v₁", "speed"), vector(hit.v1), vector(hit.v1_after)],
        [words.heading("v₂", "speed"), vector(hit.v2), vector(hit.v2_after)],
        [words.heading("Σp", "momentum"), *(vector(trial.momentum(after), momentum_scale) for after in (False, True))],
        [
            words.heading("ΣE", "energy"),
            *(numbers.short(trial.energy(after), 4, momentum_scale * scale) for after in (False, True)),
        ],
    ]
    for index, (name, *texts) in enumerate(table if wide else zip(*table, strict=True)):
        y = rect.y + 15 + (index + 1) * _LINE - 2 * index * wide
        painter.text(name, (rect.x, y), SMALL, muted)
        if wide:
            cells(ui, texts, rect.x + 80, rect.right, y, None if index else muted)
        else:
            cells(ui, texts[:3], rect.x + 42, rect.right - 54, y, None if index else muted)
            cells(ui, texts[3:], rect.right - 54, rect.right, y, None if index else muted)
