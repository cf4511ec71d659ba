"""A measured hit's points and fitted lines, with a handle at each end of the two fitted ranges."""

from contextlib import suppress
from functools import partial

import numpy as np
import pygame
from pygame import FRect

from app.drawing.theme import mix
from app.figures.scrubbing import scrubber
from app.shell import Shell
from app.stage.sketch import color_of
from app.state.commands import measuring
from app.state.sources.measured import Measured
from app.text import words
from app.widgets.control import Control, Key
from app.widgets.plot import Plot
from app.widgets.ui import Ui
from physics import InputError
from physics.measuring import Windows
from physics.support import _

_MARGIN = 0.2  # share of the fitted ranges that is shown beyond them
_MOST_POINTS = 1200


def draw_fits(ui: Ui, shell: Shell, source: Measured, serial: int | None, rect: FRect) -> None:
    """Along the line of the hit, since e depends on nothing else. With no hit, along x."""
    painter, replay = ui.painter, source.replay
    hit = None if serial is None else replay.hits[serial]
    bodies, span, title = tuple(range(len(replay.bodies))), replay.span, _("Position")
    axis = np.eye(replay.bodies[0].track.positions.shape[1])[0]
    if hit and serial is not None:
        start, _last, _first, end = source.as_found.hits[serial].fit.windows
        margin, bodies = _MARGIN * (end - start), hit.bodies
        span = max(start - margin, span[0]), min(end + margin, span[1])
        if replay.dimensions > 1:
            axis = source.as_found.hits[serial]["normal"].value * (1 if len(bodies) == 2 else -1)
            title = _("Position along the line of the hit") if len(bodies) == 2 else _("Height")
    tracks = [replay.bodies[body].track for body in bodies]
    rows = [np.flatnonzero((span[0] <= each.times) & (each.times <= span[1])) for each in tracks]
    points = [(each.times[own], each.positions[own] @ axis) for each, own in zip(tracks, rows, strict=True)]
    every_place = np.concatenate([places for _times, places in points])
    spare = 0.16 * float(np.ptp(every_place)) or 1.0  # room for the handles
    values = (float(every_place.min()) - spare, float(every_place.max()) + spare)
    span = (span[0], span[1] if span[1] > span[0] else span[0] + 1)
    plot = Plot(painter, rect, span, values, words.heading(_("Time"), "time"), words.heading(title, "length"))
    sides = [hit.fit.windows[:2], hit.fit.windows[2:]] if hit else []
    for side in sides:
        left, right = plot.place(np.clip(side, *span), 0)[:, 0]
        corners = [(left, plot.area.y), (right, plot.area.y), (right, plot.area.bottom), (left, plot.area.bottom)]
        painter.polygon(np.array(corners), painter.theme.accent, 0.08)
    for own, (body, (times, places)) in enumerate(zip(bodies, points, strict=True)):
        color = painter.theme.legible(color_of(shell.lab, body + 1))
        fitted = np.any([(start <= times) & (times <= end) for start, end in sides] or [times == times], axis=0)
        every = 1 + len(times) // _MOST_POINTS
        for chosen, ink in ((fitted, color), (~fitted, mix(color, painter.theme.surface, 0.6))):
            painter.discs(plot.place(times[chosen], places[chosen])[::every], 2.6 if len(times) < 150 else 1.8, ink)
        for index, ends in enumerate(
            [(hit.fit.windows.start, hit.time), (hit.time, hit.fit.windows.end)] if hit else []
        ):
            assert hit
            plot.line(
                along := np.linspace(*ends, 24), hit.fit.position(own, index, along) @ axis, painter.theme.ink, 1.1
            )
    plot.cursor(source.time)
    ui.add(scrubber(shell, plot, "plot.fits"))
    if serial is not None and not ui.exporting:
        for index in range(4):
            _draw_handle(ui, shell, plot, source, serial, index)


def _move(shell: Shell, serial: int, index: int, time: float, gesture: object) -> None:
    """It stays where it was if the range would hold too few samples."""
    if isinstance(source := shell.lab.source, Measured):
        edges = list(source.replay.hits[serial].fit.windows)
        edges[index] = min(max(time, source.earliest), source.end)
        with suppress(InputError):
            if edges == sorted(edges):
                measuring.set_windows(shell.lab, source, serial, Windows(*edges), gesture)


def _draw_handle(ui: Ui, shell: Shell, plot: Plot, source: Measured, serial: int, index: int) -> None:
    """One range has its handles at the top, and the other at the bottom, so that none hides another."""
    hit, theme = source.replay.hits[serial], ui.painter.theme
    time, step = hit.fit.windows[index], source.replay.bodies[hit.bodies[0]].step
    x, y = plot.place(np.clip(time, *plot.x), 0)[0, 0], plot.area.y + 12 if index < 2 else plot.area.bottom - 12
    move = partial(_move, shell, serial, index)

    def nudge(key: Key) -> bool:
        if direction := {pygame.K_LEFT: -1, pygame.K_RIGHT: 1}.get(key.code, 0):
            move(time + direction * step, ui.gesture)
        return bool(direction)

    control = Control(
        f"range.{index}", FRect(x - 13, y - 15, 26, 30), key=nudge, tooltip=_("Drag to change the fitted range")
    )
    control.drag = lambda pointer: move(plot.x_at(pointer.at[0]), ui.gesture)
    hot = ui.is_hot(ui.add(control).name)
    ui.painter.box(FRect(x - 0.5, plot.area.y, 1, plot.area.height), mix(theme.accent, theme.surface, 0.45))
    ui.painter.box(FRect(x, y, 0, 0).inflate(13 if hot else 11, 22), theme.accent, 5)
    ui.painter.box(FRect(x, y, 0, 0).inflate(1.5, 10), theme.on_accent)
