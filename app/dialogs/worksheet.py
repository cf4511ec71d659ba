"""Choosing what varies in a class set, and what it asks."""

import random
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from pygame import FRect

from app.dialogs.background import in_background
from app.dialogs.basics import Progress, Task, answers, plate, waiting_for
from app.dialogs.files import FileDialog
from app.drawing.painter import SMALL
from app.exports.class_set import USUALLY_ASKED, ClassSet, Model
from app.exports.table_style import spreadsheet_style
from app.exports.worksheet import holds_a_set, write_set
from app.shell import Shell
from app.state.storage.saving import as_in_a_file, set_up_of
from app.text import numbers, problem, words
from app.widgets.buttons import HEIGHT, checkbox
from app.widgets.inputs import text_field
from app.widgets.rows import FILL, Rows, across
from app.widgets.ui import Ui
from physics import InputError
from physics.problems import MOST_COPIES, can_vary, usually_varied
from physics.support import FileKind, _

_MOST_SEED = 999_999


def ask_for_worksheets(shell: Shell) -> None:
    shell.lab.player.play(False)
    model = Model.of(as_in_a_file(set_up_of(shell.lab, from_start=True)), shell.lab.document)
    shell.dialog = _Choices(shell, model)


class _Choices:
    def __init__(self, shell: Shell, model: Model) -> None:
        self.shell, self.model = shell, model
        self.counts = {"copies": 30, "seed": random.randint(100, 999)}
        self.vary, self.ask = usually_varied(model.hit), set(USUALLY_ASKED)

    def _set(self) -> ClassSet:
        return ClassSet.of(self.model, self.counts["copies"], self.counts["seed"], self.vary, self.ask)

    def _preview(self) -> tuple[str, bool]:
        """The first problem, or else why there is no set."""
        try:
            made = self._set()
        except InputError as error:
            return words.sentence(error) + ".", False
        heading = _("Copy {copy}").format(copy=1) + " · " + _("Set {name}").format(name=made.name)
        questions = [question for question, _answer in problem.questions(made.hits[0], made.ask)]
        return heading + "\n" + " ".join([self.model.statement(made.hits[0]), *questions]), True

    def _choose_folder(self) -> None:
        shell, made = self.shell, self._set()

        def job(folder: Path) -> Task:
            yield from waiting_for(in_background(partial(write_set, made, folder, spreadsheet_style())))
            return partial(
                shell.tell,
                _("Saved in {name}. Open sheets.html and key.html there to print them.").format(name=folder.name),
            )

        def accept(folder: Path) -> None:
            Progress(shell, _("Saving…"), job(folder), _("Not saved")).start()

        title, name = _("Name a new folder for the set"), f"{shell.lab.document.stem}-{made.seed}"
        FileDialog(shell, title, ("",), accept, name, FileKind.WORKSHEET, takes_folder=holds_a_set).open()

    def _draw_ticks(
        self, ui: Ui, name: str, title: str, column: FRect, labels: Mapping[str, str], suits: Callable[[str], bool]
    ) -> None:
        rows, chosen = Rows(column, column.y, gap=0), getattr(self, name)
        ui.painter.text(title, rows.take(28).midleft, bold=True)
        for key in filter(suits, labels):
            switch = partial(lambda key, on: chosen.symmetric_difference_update([key]), key)
            checkbox(ui, f"{name}.{key}", rows.take(28), labels[key], key in chosen, switch)

    def __call__(self, ui: Ui) -> None:
        painter, hit = ui.painter, self.model.hit
        room = plate(ui, _("Worksheets for a class"), 640, 520, self.shell.close_dialog)
        rows = Rows(room, room.y, gap=10)
        fields = (("copies", _("Copies"), 1, MOST_COPIES), ("seed", _("Number of the set"), 0, _MOST_SEED))
        for cell, (key, label, least, most) in zip(across(rows.take(HEIGHT - 4), FILL, FILL), fields, strict=True):
            field = FRect(painter.text(label, cell.midleft, bold=True).right + 10, cell.y, 80, cell.height)

            def commit(text: str, key: str = key, least: int = least, most: int = most) -> None:
                self.counts[key] = numbers.parse_whole(text, least, most)

            text_field(ui, key, field, str(self.counts[key]), commit)
        left, right = across(rows.take(6 * 28), FILL, FILL)
        self._draw_ticks(ui, "vary", _("What varies"), left, self.model.variable_labels, partial(can_vary, hit))
        asked = {key: _(label) for key, label in problem.QUESTIONS.items()}
        self._draw_ticks(ui, "ask", _("What is asked"), right, asked, partial(problem.can_ask, hit))
        state = (self, *self.counts.values(), frozenset(self.vary), frozenset(self.ask))
        text, usable = self.shell.cached("worksheet", state, self._preview)
        paper = rows.take(room.bottom - HEIGHT - 10 - rows.y)
        painter.box(paper, painter.theme.well, 8)
        with painter.clipped(paper):
            painter.paragraph(
                text, paper.x + 12, paper.y + 8, paper.width - 24, SMALL + 0.5, None if usable else painter.theme.danger
            )
        answers(
            ui,
            room,
            [
                ("ok", _("Save…"), self._choose_folder if usable else None),
                ("cancel", _("Cancel"), self.shell.close_dialog),
            ],
        )
