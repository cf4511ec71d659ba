"""Choosing a file to open or to write."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pygame import FRect

from app.dialogs import places
from app.dialogs.basics import answers, ask, complain, plate
from app.drawing.painter import BODY, SMALL
from app.shell import Shell
from app.widgets.buttons import HEIGHT, button
from app.widgets.control import Control
from app.widgets.inputs import text_field
from app.widgets.ui import Ui
from physics import InputError
from physics.support import FileKind, _, check_replaceable, reason_for

_ROW = 30.0
_PLACES = 170.0  # width of their column
_MOST_LISTED = 2000


@dataclass
class FileDialog:
    shell: Shell
    title: str
    suffixes: tuple[str, ...]  # the first is given to a new name that has none of them
    accept: Callable[[Path], object]
    name: str = ""
    writing: FileKind | None = None  # what will be written; None is for opening
    options: Callable[[Ui, FRect], None] | None = None  # one more row of controls
    own: Path | None = None  # the file that is being edited, which needs no question before it is replaced
    takes_folder: Callable[[Path], bool] | None = None  # whether a folder that is named is accepted, and not entered

    def open(self, folder: Path | None = None) -> None:
        remembered = self.shell.preferences.folder
        self._enter(folder or (Path(remembered) if os.path.isdir(remembered) else places.documents()))
        self._places = places.places()
        self.shell.dialog, self._fresh = self, True

    def _enter(self, folder: Path) -> None:
        self._folder, self._problem, self._moved = Path(os.path.abspath(folder)), "", True
        try:
            found = [(not os.path.isdir(each), each.name) for each in self._folder.iterdir()]
        except OSError as error:
            found, self._problem = [], _("cannot read it ({reason})").format(reason=reason_for(error))
        shown = (e for e in found if not e[1].startswith(".") and (not e[0] or e[1].lower().endswith(self.suffixes)))
        self._entries = sorted(shown, key=lambda entry: (entry[0], entry[1].casefold()))[:_MOST_LISTED]

    def _choose(self, is_file: bool, name: str) -> None:
        if not is_file:
            self._enter(self._folder / name)
        elif name == self.name:
            self._submit()
        else:
            self.name = name

    def _submit(self) -> None:
        if not self.name.strip():
            raise InputError(_("Choose a file, or type its name."))
        path = self._folder / _as_path(self.name)
        if self.takes_folder and self.takes_folder(path):
            self.accept(path)
            return
        if os.path.isdir(path):
            self._enter(path)
            self.name, self._fresh = "", True
            return
        if self.writing and path.suffix.lower() not in self.suffixes:
            path = Path(f"{path}{self.suffixes[0]}")
        if os.path.isdir(path.parent):
            self.shell.preferences.folder = str(path.parent)
        if self.writing and os.path.lexists(path) and not (self.own and os.path.abspath(self.own) == str(path)):
            try:
                check_replaceable(path, self.writing)
            except InputError as error:
                complain(self.shell, _("Not saved"), error)
                return
            question = _("“{name}” already exists. Replace it?").format(name=path.name)
            ask(
                self.shell,
                self.title,
                question,
                [("cancel", _("Cancel"), None), ("replace", _("Replace"), partial(self.accept, path))],
            )
        else:
            self.accept(path)

    def __call__(self, ui: Ui) -> None:
        painter, theme = ui.painter, ui.painter.theme
        room = plate(ui, self.title, 780, 540, self.shell.close_dialog)
        button(
            ui,
            "files.up",
            FRect(room.x, room.y, HEIGHT, HEIGHT),
            lambda: self._enter(self._folder.parent),
            icon="up",
            tooltip=_("The folder above"),
        )
        place = str(self._folder)
        while painter.width(place, BODY - 1) > room.width - 60 and len(place) > 8:
            place = "…" + place[5:]
        rect = FRect(room.x + 42, room.y, room.width - 42, HEIGHT)
        text_field(ui, "files.folder", rect, str(self._folder), self._type_folder, place, align="left")
        below = room.bottom - 2 * (HEIGHT + 10) - (HEIGHT + 8 if self.options else 0)
        area = FRect(room.x + _PLACES, room.y + HEIGHT + 8, room.width - _PLACES, below - room.y - HEIGHT - 8)
        self._draw_places(ui, FRect(room.x, area.y, _PLACES - 12, area.height))
        if self._moved:
            ui.scrolls.pop("files", None)
        with ui.scrolling("files", area) as scroll:
            for index, (is_file, name) in enumerate(self._entries):
                row = FRect(area.x, scroll.top + index * _ROW, area.width - 14, _ROW)
                control = ui.add(Control(f"files.entry.{name}", row, click=partial(self._choose, is_file, name)))
                if control.reach:
                    if name == self.name or ui.is_hot(control.name):
                        painter.box(row, theme.accent_soft if name == self.name else theme.well, 6)
                    painter.icon("file" if is_file else "folder", (row.x + 17, row.centery), theme.muted, 18)
                    painter.text(name, (row.x + 38, row.centery), room=row.width - 44)
            scroll.bottom = scroll.top + len(self._entries) * _ROW
        if not self._entries:
            painter.text(
                self._problem or _("No matching files here"),
                area.center,
                SMALL + 1,
                theme.muted,
                "center",
                room=area.width,
            )
        label = painter.text(_("Name"), (room.x, below + 8 + HEIGHT / 2), color=theme.muted)
        rect = FRect(label.right + 12, below + 8, room.right - label.right - 12, HEIGHT)
        field = text_field(ui, "files.name", rect, self.name, partial(setattr, self, "name"), answers=True)
        if self.options:
            self.options(ui, FRect(room.x, rect.bottom + 8, room.width, HEIGHT))
        if self._fresh and field.focus:
            field.focus()
            ui.unsettled = True
        self._fresh = self._moved = False
        answers(
            ui,
            room,
            [
                ("ok", _("Save") if self.writing else _("Open"), self._submit),
                ("cancel", _("Cancel"), self.shell.close_dialog),
            ],
        )

    def _draw_places(self, ui: Ui, area: FRect) -> None:
        painter, theme = ui.painter, ui.painter.theme
        painter.box(FRect(area.right + 4, area.y, 1, area.height), theme.line)
        with ui.scrolling("places", area) as scroll:
            for index, (folder, name) in enumerate(self._places.items()):
                row = FRect(area.x, scroll.top + index * _ROW, area.width - 4, _ROW)
                control = ui.add(Control(f"files.place.{index}", row, click=partial(self._enter, folder)))
                if folder == self._folder or ui.is_hot(control.name):
                    painter.box(row, theme.accent_soft if folder == self._folder else theme.well, 6)
                painter.text(name, (row.x + 10, row.centery), BODY - 1, room=row.width - 16)
            scroll.bottom = scroll.top + len(self._places) * _ROW

    def _type_folder(self, text: str) -> None:
        self._enter(self._folder / _as_path(text))


def _as_path(typed: str) -> str:
    """Windows puts quotes round a path that it copies."""
    return os.path.expanduser(re.sub(r"""^(["'])(.*)\1$""", r"\2", typed.strip()))
