"""Opening, saving and closing, so that unsaved work is never dropped silently."""

import re
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from pygame import FRect

from app.background import in_background
from app.dialogs.basics import Progress, answers, ask, complain, plate
from app.dialogs.files import FileDialog
from app.exports.tables import Job
from app.shell import Shell
from app.state import recovery, saving
from app.state.documents import RECORDING_SUFFIXES, Document, RecordingOptions, open_document
from app.widgets.buttons import segments
from app.widgets.inputs import number_field
from app.widgets.ui import Ui
from physics import InputError, Scene, checks
from physics.checking.csv_file import MissingSizes
from physics.messages import _


def file_stem(shell: Shell) -> str:
    document = shell.lab.document
    return re.sub(r"^\d+-", "", document.path.stem) if document.is_built_in else document.path.stem


def save(shell: Shell, choosing: bool = False, then: Callable[[], object] = lambda: None) -> None:
    """Write straight to the scene's own file, unless there is something to choose."""
    lab, document, from_start = shell.lab, shell.lab.document, [not saving.was_steered(shell.lab)]
    lab.player.play(False)
    has_file = isinstance(document.content, Scene) and not (document.is_built_in or document.is_new)
    has_run = lab.source.time > 0

    def write(path: Path) -> None:
        try:
            saving.save(lab, path, from_start[0] and has_run)
        except InputError as error:
            complain(shell, _("Not saved"), error)
        else:
            shell.dialog = None
            if lab.unsaved:
                shell.tell(_("Saved {name}, but without the changes made later in the run.").format(name=path.name))
                return
            shell.tell(_("Saved {name}").format(name=path.name))
            then()

    def options(ui: Ui, row: FRect) -> None:
        choices = {True: _("The start of the run"), False: _("This moment")}
        segments(ui, "files.start", row, choices, from_start[0], partial(from_start.__setitem__, 0))

    if has_file and not (choosing or has_run):
        write(document.path)
    else:
        dialog = FileDialog(
            shell,
            _("Save the scene"),
            (".toml",),
            write,
            file_stem(shell) + ".toml",
            True,
            options if has_run else None,
        )
        dialog.open(document.path.parent if has_file else None)


def unless_unsaved(shell: Shell, go_on: Callable[[], object]) -> None:
    if not shell.lab.unsaved:
        go_on()
        return
    shell.lab.player.play(False)
    question = _("Save your changes to “{title}” first?").format(title=shell.lab.document.title)
    ask(shell, _("Unsaved changes"), question, [
        ("save", _("Save"), lambda: save(shell, then=go_on)),
        ("discard", _("Don’t save"), go_on),
        ("cancel", _("Cancel"), None),
    ])  # fmt: skip


def open_named(shell: Shell, name: str | Path, options: RecordingOptions | None = None) -> None:
    """The present scene stays until the new one has been read whole."""
    share = [0.0]
    result = in_background(lambda: open_document(name, options, progress=partial(share.__setitem__, 0)))

    def job() -> Job:
        while not wait([result], timeout=0.04).done:
            yield share[0]
        if isinstance(result.exception(), MemoryError):
            raise InputError(f"{name}: " + _("there is not enough memory to open it"))
        if not isinstance(result.exception(), MissingSizes):
            result.result()

    def show() -> None:
        if result.exception():
            _ask_for_sizes(shell, name)
        else:
            unless_unsaved(shell, lambda: shell.lab.open(result.result()))

    Progress(shell, _("Opening…"), job(), _("Not opened"), show).start()


def _ask_for_sizes(shell: Shell, name: str | Path) -> None:
    sizes = {"mass": 1.0, "radius": 0.1}

    def set_size(field: str, value: float) -> None:
        sizes[field] = checks.positive(value, field)

    def go_on() -> None:
        open_named(shell, name, RecordingOptions(mass=sizes["mass"], radius=sizes["radius"]))

    def draw(ui: Ui) -> None:
        room = plate(ui, Path(name).name, 500, 230, shell.close_dialog)
        question = _("This recording has no mass column, or no radius column. Give the values, in its own units.")
        y = ui.painter.paragraph(question, room.x, room.y, room.width) + 12
        for place, (field, label) in enumerate((("mass", _("Mass")), ("radius", _("Radius")))):
            x = ui.painter.text(label, (room.x + place * room.width / 2, y + 15)).right + 10
            number_field(ui, f"sizes.{field}", FRect(x, y, 110, 30), sizes[field], partial(set_size, field))
        answers(ui, room, [("ok", _("Open"), go_on), ("cancel", _("Cancel"), shell.close_dialog)])

    shell.dialog = draw


def choose_and_open(shell: Shell) -> None:
    FileDialog(
        shell, _("Open a scene, lesson or recording"), (".toml", *RECORDING_SUFFIXES), partial(open_named, shell)
    ).open()


def close(shell: Shell) -> None:
    if isinstance(shell.dialog, Progress):
        shell.dialog.cancel()
    shell.dialog = None
    unless_unsaved(shell, partial(setattr, shell, "closing", True))


def offer_recovery(shell: Shell) -> None:
    for path in recovery.left_behind():
        with suppress(InputError):  # a damaged copy must not stop the launch
            _offer(shell, open_document(path))
            return


def _offer(shell: Shell, document: Document) -> None:
    def forget() -> None:
        with suppress(OSError):
            document.path.unlink()

    def restore() -> None:
        shell.lab.open(replace(document, path=Path(_("restored") + ".toml"), is_new=True))
        shell.lab.revision = object()
        shell.recovery.keep(shell.lab, at_once=True)
        shell.recovery.wait()
        forget()

    question = _("Carom closed before “{title}” was saved. Bring it back?").format(title=document.title)
    ask(shell, _("Unsaved work"), question, [("restore", _("Restore"), restore), ("discard", _("Discard"), forget)])
