"""The letter and the colour of each compartment, by which the stage and the pressure graph refer to it."""

from string import ascii_uppercase

import numpy as np
from pygame import FRect

from app.drawing import theme
from app.drawing.painter import Painter, Point
from app.stage.sketch import Sketch
from app.state.lab import Lab
from physics.observables import Compartments, Moment
from physics.scenes import NO_COLOR


def letter(number: int) -> str:
    """A to Z, and then AA."""
    rounds, place = divmod(number, len(ascii_uppercase))
    return (letter(rounds - 1) if rounds else "") + ascii_uppercase[place]


def is_tagged(lab: Lab, held: Compartments) -> bool:
    """Letters are needed unless the gas is simply all the spheres."""
    return lab.player.trace.gas.most_compartments > 1 or held.counts.sum() < len(lab.moment.ids)


def colors_of(moment: Moment, held: Compartments, count: int) -> list[int]:
    """Each has the colour of its gas, if that tells them all apart."""
    own = theme.sphere_colors(moment.ids, moment.spheres.colors)
    gases = [own[held.of_spheres == number] for number in range(len(held))]
    colors = [int(gas[0]) for gas in gases if (gas == gas[0]).all()]
    if len(set(colors)) == count:
        return colors
    return list(theme.sphere_colors(np.arange(1, count + 1), np.full(count, NO_COLOR)).tolist())


def draw_tag(painter: Painter, number: int, centre: Point, side: float, color: int) -> None:
    """It is square, so that nobody takes it for a sphere."""
    plate = FRect(centre[0] - side / 2, centre[1] - side / 2, side, side)
    painter.box(plate.inflate(3, 3), painter.theme.surface, side / 5 + 1)
    painter.box(plate, color, side / 5)
    painter.text(letter(number), plate.center, 0.7 * side, theme.text_on(color), "center", True, side - 2)


def draw_tags(sketch: Sketch) -> None:
    """While the pressure graph is open."""
    lab = sketch.lab
    if (sketch.view.tab, sketch.view.graph) != ("graphs", "pressure"):
        return
    if not len(held := Compartments(sketch.moment)) or not is_tagged(lab, held):
        return
    colors = colors_of(sketch.moment, held, max(lab.player.trace.gas.most_compartments, len(held)))
    side = 2.2 * sketch.text_size
    for number, (x, y) in enumerate(sketch.camera.project(held.middles)[:, :2].tolist()):
        if sketch.moment.dimensions == 1:  # above the track
            y -= sketch.room[1, 1] * sketch.camera.scale + side / 2
        if sketch.camera.viewport.collidepoint(*np.clip(np.nan_to_num([x, y], nan=-1), -1e6, 1e6)):
            draw_tag(sketch.painter, number, (x, y), side, colors[number])
            sketch.keep_clear((x, y), side / 2)
