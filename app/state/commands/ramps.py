"""Adding a ramp with all that it needs, and keeping it in its box and on the floor."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from app.state.commands import furnishing, operations
from app.state.lab import Lab, MustWait
from app.state.storage.saving import set_up_of
from app.text import numbers
from physics import Ramp, edits
from physics.parts import of_kind, tidy
from physics.support import Array, validation
from physics.warming import edits_must_wait

_ANGLE = 30.0  # degrees
_MOST_HEIGHT, _MOST_RUN = 0.7, 0.45  # shares of the box's height and length
_ROOM = (2.0, 1.0, 0.6)  # the box for an empty scene, in shares of its usual length
_HEADROOM = 0.2  # share of its height that a grown box leaves above and behind it


def add_ramp(lab: Lab, seen: Array) -> None:
    """It stands on the floor at the left, and a second one faces it. Walls and gravity come with it."""
    if edits_must_wait(lab.world, [edits.AddPart(Ramp((0, 0), 1, _ANGLE))]):
        raise MustWait(partial(add_ramp, lab, seen))
    with lab.undo.step():
        lab.player.close_card()  # or its hit would be run again after each of these edits
        if not (lab.world.box or len(lab.world) or lab.world.parts):
            lab.edit(edits.SetBox([tidy(0.75 * lab.scales.length * side) for side in _ROOM[: lab.world.dimensions]]))
        elif not lab.world.box:
            operations.add_walls(lab, seen)
        if not lab.moment.gravity.any():
            operations.set_gravity(lab, True)
        furnishing.add(lab, _next_ramp(lab))
        lab.view.heights = True


def _next_ramp(lab: Lab) -> Ramp:
    (left, floor), (right, ceiling) = lab.moment.bounds()[:, :2].tolist()
    right, slope = min([right, *(part.right_wall for part in lab.world.parts.values())]), math.sin(math.radians(_ANGLE))
    most = min(_MOST_HEIGHT * (ceiling - floor), _MOST_RUN * (right - left) * slope)
    step = numbers.round_step(most / 10)
    height, count = tidy(most // step * step), len(of_kind(Ramp, lab.world.parts.values()))
    reach = height / slope + step * (2 + count // 2 * 2)  # from the wall behind it to its foot
    if count % 2:
        return Ramp((tidy(tidy(right) - tidy(reach)), floor), height, -_ANGLE)
    return Ramp((tidy(tidy(left) + tidy(reach)), floor), height, _ANGLE)


def reshape(lab: Lab, number: int, ramp: Ramp) -> None:
    """Give a ramp typed values. A box that is too small for its top grows, and the run then starts again."""
    ramp, old, corners = ramp.checked(lab.world.dimensions), lab.world.parts[number], lab.moment.corners
    assert isinstance(old, Ramp)
    with lab.undo.step():
        if corners is not None and ramp.foot == old.foot:
            low, high = corners.copy()
            spare = max(_HEADROOM * ramp.height, 2 * lab.world.radii.max(initial=0))
            if not low[0] <= ramp.top[0] <= high[0] or ramp.top[1] + spare > high[1]:
                low[0], high[0] = min(low[0], ramp.top[0] - spare), max(high[0], ramp.top[0] + spare)
                high[1] = max(high[1], ramp.top[1] + spare)
                step = numbers.round_step(spare / 2)
                growth = np.ceil(((high - low) - np.ptp(corners, axis=0)) / step) * step
                shift = growth / 2 * [ramp.facing, -1, 0][: len(growth)]
                place = list(lab.live.set_up().parts).index(number)
                _rebox(lab, [tidy(side) for side in np.ptp(corners, axis=0) + growth], shift)
                number, ramp = list(lab.world.parts)[place], ramp.shifted(shift)
                lab.selection.choose_part(number)
        lab.edit(edits.SetPart(number, ramp, make_room=True, carry=True))


def set_box(lab: Lab, size: Sequence[float]) -> None:
    """With a ramp in it, everything keeps its height above the floor."""
    box = lab.world.box
    if box and of_kind(Ramp, lab.world.parts.values()) and size[1] != box[1]:
        _rebox(lab, size, np.eye(len(box))[1] * (box[1] - validation.positive(size[1], "box")) / 2)
    else:
        lab.edit(edits.SetBox(size))


def _rebox(lab: Lab, size: Sequence[float], shift: Array) -> None:
    set_up = set_up_of(lab, from_start=True)
    lab.replace_scene(replace(set_up, scene=set_up.scene.in_box(tuple(size), shift)))
