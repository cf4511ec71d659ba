"""Saving a scene, and asking before anything unsaved would be dropped."""

import os
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pygame import FRect

from app.dialogs import exporting
from app.dialogs.basics import Answer, Progress, Task, Then, ask, waiting_for
from app.dialogs.files import FileDialog
from app.state import operations, saving
from app.state.documents import Lesson, open_document
from app.text import numbers
from app.widgets.buttons import segments
from app.widgets.ui import Ui
from app.window.background import in_background
from app.window.shell import Shell
from physics.scenes.scene_file import write_scene_text
from physics.scenes.typed_file import FillChanged, TypedScene
from physics.support.file_kinds import FileKind
from physics.support.messages import _, ngettext


def save(shell: Shell, choosing: bool = False, then: Then = lambda: None) -> None:
    """Write straight to the scene's own file, unless there is something to choose."""
    lab, document = shell.lab, shell.lab.document
    lab.player.play(False)
    has_run = lab.source.time != lab.world.start_time
    saver = _Saver(shell, then, from_start=has_run and not saving.was_steered(lab))
    if document.typed and not (choosing or has_run):
        saver.accept(document.path)
        return
    title = _("Save this step as a scene") if isinstance(document.content, Lesson) else _("Save the scene")
    own = document.path if document.typed else None
    dialog = FileDialog(
        shell, title, (".toml",), saver.accept, own.name if own else document.stem + ".toml", FileKind.SCENE,
        saver.draw_options if has_run else None, own,
    )  # fmt: skip
    dialog.open(None if document.is_built_in or document.is_new else document.path.parent)


@dataclass
class _Saver:
    shell: Shell
    then: Then
    from_start: bool

    def draw_options(self, ui: Ui, row: FRect) -> None:
        choices = {True: _("The start of the run"), False: _("This moment")}
        segments(ui, "files.start", row, choices, self.from_start, partial(setattr, self, "from_start"))

    def _is_own(self, path: Path) -> bool:
        document = self.shell.lab.document
        return document.typed is not None and os.path.realpath(path) == os.path.realpath(document.path)

    def accept(self, path: Path) -> None:
        if not (self._is_own(path) and saving.changed_on_disk(self.shell.lab.document)):
            self._write(path)
            return
        question = _("“{name}” has changed on the disk since Carom read it. Replacing it loses those changes.")
        ask(self.shell, _("The file has changed"), question.format(name=path.name), [
            ("elsewhere", _("Save as…"), partial(save, self.shell, True, self.then)),
            ("replace", _("Replace"), partial(self._write, path)),
            ("cancel", _("Cancel"), None),
        ])  # fmt: skip

    def _write(self, path: Path, write_fills_out: bool = False, placed_afresh: TypedScene | None = None) -> None:
        shell, lab, document = self.shell, self.shell.lab, self.shell.lab.document

        def job() -> Task:
            set_up, file = saving.set_up_of(lab, self.from_start, pages=not self._is_own(path)), placed_afresh
            try:
                file = file or (
                    yield from waiting_for(in_background(lambda: saving.file_for(document, set_up, write_fills_out)))
                )
            except FillChanged as change:
                return partial(self._ask_about_fills, path, change)
            on_disk = self._is_own(path) and path.exists() and not saving.changed_on_disk(document)
            if not (on_disk and document.typed and file.text == document.typed.text):
                write_scene_text(file.text, path)
            if placed_afresh:
                lab.open(open_document(path))  # so that the stage shows what the file holds
            else:
                saving.note_saved(lab, path, set_up, file, not saving.leaves_edits_out(lab, self.from_start))
            return partial(self._saved, path)

        Progress(shell, _("Saving…"), job(), _("Not saved")).start()

    def _ask_about_fills(self, path: Path, change: FillChanged) -> None:
        text = _(
            "The [[fill]] in this file no longer gives the crowd on the stage. To save the crowd as it is, "
            "each of its spheres ({count}) must be written out, and the [[fill]] becomes a comment."
        ).format(count=numbers.whole(change.count))
        choices: list[Answer] = [("cancel", _("Cancel"), None)]
        choices.append(("write_out", _("Write out"), partial(self._write, path, write_fills_out=True)))
        if change.placed_afresh:
            text += " " + _("Or keep the [[fill]], and the crowd is placed afresh.")
            choices.append(("keep", _("Keep [[fill]]"), partial(self._write, path, placed_afresh=change.placed_afresh)))
        ask(self.shell, _("Write the crowd out?"), text, choices[::-1] if change.placed_afresh else choices)

    def _saved(self, path: Path) -> None:
        if self.shell.lab.unsaved:
            self.shell.tell(_("Saved {name}, but without the changes made later in the run.").format(name=path.name))
        else:
            self.shell.tell(_("Saved {name}").format(name=path.name))
            self.then()


def unless_unsaved(shell: Shell, go_on: Then, closing: bool = False) -> None:
    """The tables of trials and of measured hits outlast a scene, so only closing asks about them."""
    lab, document, lines = shell.lab, shell.lab.document, []
    steps = sorted([*document.changed_steps, *[document.step] * lab.unsaved])
    if steps and isinstance(document.content, Lesson):
        line = ngettext(
            "Your changes to step {steps} of “{title}”",
            "Your changes to steps {steps} of “{title}”",
            min(len(steps), 2),
        )
        lines.append(line.format(steps=", ".join(str(step + 1) for step in steps), title=document.title))
    elif steps:
        lines.append(_("Your changes to “{title}”").format(title=document.title))
    if closing and lab.experiments.unsaved:
        line = ngettext(
            "The table of trials, with {count} row",
            "The table of trials, with {count} rows",
            len(lab.experiments.trials),
        )
        lines.append(line.format(count=len(lab.experiments.trials)))
    if closing and lab.experiments.measured_unsaved:
        lines.append(_("The table of measured hits"))
    if not lines:
        go_on()
        return

    def save_the_rest() -> None:
        if not lab.unsaved and lab.document.changed_steps:
            operations.turn_lesson(lab, min(lab.document.changed_steps) - lab.document.step)
        if lab.unsaved:
            save(shell, then=save_the_rest)
        elif closing and lab.experiments.unsaved:
            exporting.trials(shell, then=save_the_rest)
        elif closing and lab.experiments.measured_unsaved:
            exporting.measured_hits(shell, then=go_on)
        else:
            go_on()

    lab.player.play(False)
    ask(shell, _("Save first?"), "\n".join([_("Not saved yet:"), *(f"•  {line}" for line in lines)]), [
        ("save", _("Save"), save_the_rest),
        ("discard", _("Don’t save"), go_on),
        ("cancel", _("Cancel"), None),
    ])  # fmt: skip


def close(shell: Shell) -> None:
    if isinstance(shell.dialog, Progress):
        shell.dialog.cancel()
    shell.dialog = None
    unless_unsaved(shell, partial(setattr, shell, "closing", True), closing=True)
