"""Overlays of what the spheres carry now: velocity, momentum, values and the centre of mass."""

import math

import numpy as np

from app.stage.arrow_tips import arrow_tips, metres_per_speed
from app.stage.sketch import Sketch, arrow_length
from app.text import numbers, words
from physics.observables import momenta
from physics.support import Array, _

_MOST_ARROWS = 120
_MOST_LABELS = 30
_MOMENTUM_ASIDE = 13.0


def _not_on_the_card(sketch: Sketch, rows: Array) -> Array:
    """The spheres of the picked hit get that hit's arrows instead."""
    bodies = [each for row in sketch.examined_rows for each in sketch.spheres.body_of(row)]
    return np.setdiff1d(rows, bodies).astype(int) if bodies else rows


def draw_arrows(sketch: Sketch) -> None:
    lab, pen, spheres = sketch.lab, sketch.pen, sketch.spheres
    rows, masses = sketch.moment.leading(_not_on_the_card(sketch, sketch.rows_for(_MOST_ARROWS)), sketch.frame)
    if not len(rows):
        return
    places, radii = spheres.positions[rows], spheres.radii[rows]
    velocities = sketch.moment.velocities_in(sketch.frame, rows)
    width, shrink = (3.0, 1.0) if len(rows) <= 24 else (1.5, 0.4)
    if sketch.view.momentum_arrows:
        per_momentum = shrink * arrow_length(lab, sketch.camera) / lab.scales.momentum
        starts, tips = sketch.from_surface(places, radii, lengths := momenta(masses, velocities) * per_momentum)
        sketch.shade_arrows(places, radii, lengths, 2 * width)
        if sketch.view.velocity_arrows:  # side by side, since they always point the same way
            run = (tips - starts)[:, :2]
            aside = run[:, ::-1] * [-1, 1] * np.where(run[:, :1] < 0, -1, 1)
            aside *= shrink * _MOMENTUM_ASIDE / np.maximum(np.hypot(*run.T), 1e-9)[:, None]
            starts[:, :2] += aside
            tips[:, :2] += aside
        pen.arrows(starts, tips, sketch.theme.momentum, 2 * width, halo=sketch.theme.floor)
        sketch.legend[_("momentum")] = ("thick", sketch.theme.momentum)
    if sketch.view.velocity_arrows:
        lengths = velocities * shrink * metres_per_speed(lab, sketch.camera)
        starts, tips = sketch.from_surface(places, radii, lengths)
        sketch.shade_arrows(places, radii, lengths, width)
        pen.arrows(
            starts, tips, sketch.theme.solid_ink if sketch.solids else sketch.theme.ink, width, halo=sketch.theme.floor
        )
        moving = velocities.any(axis=1)
        sketch.shafts.append((starts[moving], tips[moving]))
        sketch.legend[_("velocity")] = ("arrow", sketch.theme.ink)


def draw_arrow_tips(sketch: Sketch) -> None:
    painter, colors = sketch.painter, sketch.theme
    for arrow in arrow_tips(sketch.lab, sketch.camera):
        tip = sketch.camera.project(arrow.tip)[0, :2]
        wanted = sketch.interactive and arrow.sphere in (*sketch.lab.selection.spheres, sketch.pointed)
        if not (wanted or arrow.is_guess) or not abs(tip).sum() < 1e6:
            continue
        sketch.keep_clear(tip, 9)
        if not arrow.is_guess:
            painter.discs(tip, 9.0, colors.accent, alpha=0.16)
            painter.discs(tip, 9.0, colors.accent, rim=1.6)
            if arrow.sphere == sketch.pointed and not sketch.lab.player.playing:
                text = words.speed_and_angle(sketch.lab.velocities(sketch.moment.row(arrow.sphere)))
                sketch.label(text, tip, 12, colors.ink)
            continue
        if arrow.velocity.any():
            length = arrow.velocity * metres_per_speed(sketch.lab, sketch.camera)
            start, _tip = sketch.from_surface(arrow.anchor[None], np.array([arrow.radius]), length[None])
            run = tip - start[0, :2]
            head = tip - run * min(1, 11 / max(np.hypot(*run), 1e-9))
            painter.arrows(start[:, :2], head, colors.guess, 3, dash=10, halo=colors.floor)
        if arrow.sphere in sketch.lab.experiments.guesses:
            text = words.speed_and_angle(arrow.velocity[: sketch.moment.dimensions])
            sketch.label(text, tip, 12, colors.guess, angle=np.pi / 2)
        if sketch.interactive:
            painter.discs(tip, 11.0, colors.guess)
            painter.text("?", tip, 14, colors.on_accent, "center", True)
        sketch.legend[_("your guess")] = ("dashed", colors.guess)


def draw_values(sketch: Sketch) -> None:
    if not sketch.view.labels:
        return
    lab, scales, spheres = sketch.lab, sketch.lab.scales, sketch.spheres

    def shown(parts: Array, scale: float) -> str:
        return numbers.bracketed(
            [numbers.running(p, scale) if lab.player.falling else numbers.steady(p) for p in parts]
        )

    for row, mass in zip(*sketch.moment.leading(sketch.rows_for(_MOST_LABELS), sketch.frame, whole=True), strict=True):
        velocity = lab.body_velocities(row)
        side = None if set(spheres.body_of(row)).isdisjoint(sketch.examined_rows) else lab.player.side
        speed = min(scales.speed, scales.momentum / mass)
        values = [("m", numbers.short(mass), "mass"), (words.at_side("v", side), shown(velocity, speed), "speed")]
        if sketch.view.momentum_arrows:
            values.append((words.at_side("p", side), shown(momenta(mass, velocity), mass * speed), "momentum"))
        lines = [f"{name} = {words.with_unit(numbers.grouped(value), quantity)}" for name, value, quantity in values]
        if len(velocity) > 1:
            falling = words.with_unit(shown(np.array([math.hypot(*velocity)]), speed), "speed")
            lines.insert(
                2,
                f"{words.at_side('|v|', side)} = {falling if lab.player.falling else words.speed_and_angle(velocity)}",
            )
        text = "\n".join(lines)
        near, distance = (
            (sketch.strays[row], 16) if row in sketch.strays else (sketch.centres[row], sketch.radii[row] + 22)
        )
        angle = -math.pi / 2
        if row in sketch.examined_rows and len(sketch.examined_rows) == 2:  # away from the one that it touches
            angle = math.atan2(*(sketch.centres[row] - sketch.centres[sketch.examined_rows].mean(axis=0))[1::-1])
        sketch.label(text, near, distance, sketch.ink_of(int(sketch.moment.ids[row])), angle)


def draw_centre_of_mass(sketch: Sketch) -> None:
    if not (sketch.view.centre_of_mass and len(sketch.spheres)):
        return
    centre = sketch.camera.project(sketch.moment.centre.origin)[0, :2]
    arms = np.array([[7.0, 7.0], [7.0, -7.0]])
    sketch.painter.strokes(centre - 1.15 * arms, centre + 1.15 * arms, sketch.theme.floor, 6)
    sketch.painter.strokes(centre - arms, centre + arms, sketch.theme.ink, 3)
    sketch.legend[_("centre of mass")] = ("cross", sketch.theme.ink)
