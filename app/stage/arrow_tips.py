"""The arrow tips that can be dragged: velocities, or a class's guesses."""

from dataclasses import dataclass

import numpy as np

from app.stage.camera import Camera, padded
from app.stage.lodging import as_drawn
from app.stage.sketch import arrow_length
from app.stage.track import RULER
from app.state.lab import Lab
from physics.support import Array

_AT_REST = 4.0  # layout units of arrow under which the handle waits at the sphere's edge
_GUESS_LANE, _GUESS_HANDLE = 28.0, 14.0  # layout units
GUESS_LANES = RULER + 16 + _GUESS_LANE + _GUESS_HANDLE  # what a 1D track needs below it for two lanes of guesses


@dataclass(frozen=True, eq=False)
class ArrowTip:
    sphere: int
    anchor: Array  # m; the arrow's start is on the surface of a sphere centred here
    radius: float
    velocity: Array  # in the frame of reference
    tip: Array  # m
    is_guess: bool


def metres_per_speed(lab: Lab, camera: Camera) -> float:
    return arrow_length(lab, camera) / lab.scales.speed


def arrow_tips(lab: Lab, camera: Camera) -> list[ArrowTip]:
    guessing = lab.guessing
    if not (lab.editable and (guessing or lab.view.velocity_arrows)):
        return []
    if lab.player.at_picked and not guessing:
        return []
    moment, found = lab.moment, []
    rows = np.searchsorted(moment.ids, lab.selection.prominent)
    places, lowest = as_drawn(moment).positions, camera.visible()[0, 1] + _GUESS_HANDLE / camera.scale
    for row in rows if guessing else moment.leading(rows, lab.frame)[0]:
        sphere = int(moment.ids[row])
        anchor, radius = padded(places[row])[0], float(moment.spheres.radii[row])
        velocity = (
            lab.experiments.guesses.get(sphere, lab.frame.velocity) if guessing else moment.spheres.velocities[row]
        )
        velocity = padded(velocity - lab.frame.velocity)[0]
        length = velocity * metres_per_speed(lab, camera)
        size = float(np.linalg.norm(length))
        if guessing and moment.dimensions == 1:  # a lane of its own, clear of the velocity arrows
            lower_lane = max(-moment.spheres.radii.max() - (GUESS_LANES - _GUESS_HANDLE) / camera.scale, lowest)
            anchor = np.array([anchor[0], lower_lane + (1 - row % 2) * _GUESS_LANE / camera.scale, 0.0])
            radius = 10 / camera.scale
        if size * camera.scale >= _AT_REST:
            tip = anchor + length * (1 + radius / size)
        elif guessing and moment.dimensions == 1:
            tip = anchor
        else:
            aside = camera.axes[1] * (radius + 11 / camera.scale)
            is_below = guessing and (camera.is_3d or anchor[1] - aside[1] >= lowest)
            tip = anchor - aside if is_below else anchor + aside
        found.append(ArrowTip(sphere, anchor, radius, velocity, tip, guessing))
    return found
