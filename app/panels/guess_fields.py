"""Typing a class's guesses on the stage, where they can be reached while presenting too."""

from functools import partial

import numpy as np
from pygame import FRect

from app.shell import Shell
from app.stage.arrow_tips import arrow_tips
from app.stage.gestures import Gestures
from app.state.lab import Lab
from app.text import typed, words
from app.widgets.inputs import FIELD_HEIGHT, unseen_field
from app.widgets.ui import Ui
from physics import InputError
from physics.observables import from_angles
from physics.support import _

_NUMBER, _VECTOR = 76.0, 130.0  # widths


def _velocity(text: str, dimensions: int, mass: float) -> list[float]:
    parts = [typed.speed_of(text, mass)] if dimensions == 1 else typed.velocity(text, mass)
    if parts == [0] or (len(parts) == 2 and dimensions == 3):
        return parts + [0.0] * (dimensions - len(parts))
    if len(parts) != dimensions:
        example = words.speed_and_angle(from_angles(2, 5, 30), units=False)
        raise InputError(_("Type the whole velocity, such as {example}.").format(example=example))
    return parts


def _set_guess(lab: Lab, sphere: int, text: str) -> None:
    if text.strip():
        mass = lab.moment.spheres.mass_of_body(lab.world.index_of(sphere))
        lab.experiments.guesses[sphere] = lab.frame.velocity + _velocity(text, lab.moment.dimensions, mass)
    else:
        lab.experiments.guesses.pop(sphere, None)


def draw_guess_fields(ui: Ui, shell: Shell, gestures: Gestures) -> None:
    """Each is in its cell of the table, or without a table at its question mark, which opens it when clicked."""
    lab, camera, fields = shell.lab, shell.stage.camera, {}
    for arrow in arrow_tips(lab, camera) if lab.guessing else []:
        sphere, cell = arrow.sphere, shell.stage.guess_cells.get(arrow.sphere)
        rect = FRect(0, 0, _NUMBER if lab.moment.dimensions == 1 else _VECTOR, FIELD_HEIGHT)
        if cell:
            rect.width = max(rect.width, cell.width)
            rect.center = cell.center
        else:
            rect.center = np.clip(np.nan_to_num(camera.project(arrow.tip)[0, :2]), -1e5, 1e5).tolist()
            rect.clamp_ip(camera.viewport)
        guess = arrow.velocity[: lab.moment.dimensions]
        text = words.speed_and_angle(guess, units=False) if sphere in lab.experiments.guesses else ""
        fields[sphere] = unseen_field(ui, f"stage.guess.{sphere}", rect, text, partial(_set_guess, lab, sphere))
        if not (ui.editor and ui.editor.name == fields[sphere].name):
            fields[sphere].reach = cell
    gestures.type_guess = lambda sphere: (begin := fields[sphere].focus) and begin()
