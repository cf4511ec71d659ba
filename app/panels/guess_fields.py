"""Typing a class's guesses on the stage, where they can be reached while presenting too."""

from functools import partial

import numpy as np
from pygame import FRect

from app.stage.gestures import Gestures
from app.stage.handles import handles
from app.state.lab import Lab
from app.text import words
from app.widgets.inputs import FIELD_HEIGHT, unseen_field
from app.widgets.ui import Ui
from app.window.shell import Shell

_NUMBER, _VECTOR = 76.0, 130.0  # widths


def _set_guess(lab: Lab, sphere: int, text: str) -> None:
    if text.strip():
        lab.experiments.guesses[sphere] = lab.frame.velocity + words.typed_velocity(text, lab.moment.dimensions)
    else:
        lab.experiments.guesses.pop(sphere, None)


def draw_guess_fields(ui: Ui, shell: Shell, gestures: Gestures) -> None:
    """Each is in its cell of the table, or without a table at its question mark, which opens it when clicked."""
    lab, camera, fields = shell.lab, shell.stage.camera, {}
    for handle in handles(lab, camera) if lab.guessing else []:
        sphere, cell = handle.sphere, shell.stage.guess_cells.get(handle.sphere)
        rect = FRect(0, 0, _NUMBER if lab.moment.dimensions == 1 else _VECTOR, FIELD_HEIGHT)
        if cell:
            rect.width = max(rect.width, cell.width)
            rect.center = cell.center
        else:
            rect.center = np.clip(np.nan_to_num(camera.project(handle.tip)[0, :2]), -1e5, 1e5).tolist()
            rect.clamp_ip(camera.viewport)
        guess = handle.velocity[: lab.moment.dimensions]
        text = words.speed_and_angle(guess, units=False) if sphere in lab.experiments.guesses else ""
        fields[sphere] = unseen_field(ui, f"stage.guess.{sphere}", rect, text, partial(_set_guess, lab, sphere))
        if not (ui.editor and ui.editor.name == fields[sphere].name):
            fields[sphere].reach = cell
    gestures.type_guess = lambda sphere: (begin := fields[sphere].focus) and begin()
