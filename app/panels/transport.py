"""The bar along the bottom: playing, speed, the clock and the timeline."""

import itertools
import math
from functools import partial

import numpy as np
import pygame
from pygame import FRect

from app.drawing.painter import BODY, SMALL
from app.panels.parts import action_button
from app.state.sources import Recorded
from app.state.view import SPEEDS
from app.text import numbers, words
from app.widgets.buttons import HEIGHT, Item, button_width, menu_button
from app.widgets.control import Control, Key, Pointer
from app.widgets.ui import Ui
from app.window.shell import Shell
from physics.kernel.state import LASTING
from physics.support.arrays import Array
from physics.support.messages import _

_LEAST_SPAN = 4.0  # time units
_MOST_DIAMONDS = 80  # more hits than this become ticks, one to a pixel
_GRAB = 7.0


def _speed_items(shell: Shell) -> list[Item]:
    view, player = shell.lab.view, shell.lab.player
    items = [
        Item(f"speed.{s}", numbers.short(s) + "×", partial(setattr, view, "speed", s), s == view.speed) for s in SPEEDS
    ]
    return [
        *items,
        Item("speed.pauses", pause_label(shell), partial(setattr, player, "pauses", not player.pauses), player.pauses),
    ]


def pause_label(shell: Shell) -> str:
    sphere = shell.lab.player.sphere
    if sphere is None:
        return _("Pause at each hit")
    return _("Pause at each hit of sphere {name}").format(name=shell.lab.source.name(sphere))


def draw_transport(ui: Ui, shell: Shell, bar: FRect) -> None:
    painter, lab, y = ui.painter, shell.lab, bar.centery - HEIGHT / 2
    painter.box(bar, painter.theme.surface)
    painter.rule(bar.x, bar.y, bar.width)
    x = bar.x + 10
    if lab.live and not shell.presenting:
        action_button(ui, shell, "reset", FRect(x, y, width := button_width(ui, _("Reset")), HEIGHT), label=_("Reset"))
        x += width + 2
    label = _("Restart") if bar.width > 1000 else ""
    action_button(
        ui, shell, "restart", FRect(x, y, width := button_width(ui, label, "restart"), HEIGHT), "restart", label
    )
    x += width + 6
    for name, icon in (
        ("previous_hit", "previous_hit"),
        ("step_back", "left"),
        ("play", ""),
        ("step", "right"),
        ("next_hit", "next_hit"),
    ):
        if icon:
            action_button(ui, shell, name, FRect(x, y, HEIGHT, HEIGHT), icon)
            x += HEIGHT + 2
            continue
        label = _("Reveal") if lab.guessing else ""
        rect = FRect(x + 2, y - 4, button_width(ui, label, "play") if label else 64, HEIGHT + 8)
        action_button(ui, shell, name, rect, "pause" if lab.player.playing else "play", label, "primary")
        x = rect.right + 4
    menu_button(
        ui,
        "speed",
        FRect(x + 6, y, 76, HEIGHT),
        numbers.short(lab.view.speed) + "×",
        partial(_speed_items, shell),
        tooltip=_("Speed, and pausing at hits"),
    )
    clock = "t = " + words.clock(lab.source.time, lab.player.time_unit, lab.player.playing)
    painter.text(clock, (x + 94, bar.centery), BODY + 1, bold=True, room=112)
    right = bar.right - 22
    if shell.presenting:
        action_button(ui, shell, "present", FRect(bar.right - HEIGHT - 8, y, HEIGHT, HEIGHT), "close")
        right -= HEIGHT + 4
    _Timeline(ui, shell, FRect(x + 220, bar.y + 4, max(right - x - 220, 10), bar.height - 8)).draw()


class _Timeline:
    def __init__(self, ui: Ui, shell: Shell, rect: FRect) -> None:
        self.ui, self.lab, self.rect = ui, shell.lab, rect
        source = shell.lab.source
        self.start = source.earliest
        self.end = min(max(source.latest, self.start + _LEAST_SPAN * shell.lab.player.time_unit), source.end)
        self.span = (self.end - self.start) or 1.0
        self.serials = self._serials()

    def _x(self, time: float | Array) -> Array:
        return self.rect.x + self.rect.width * (np.asarray(time) - self.start) / self.span

    def _serials(self) -> Array:
        """The hits to mark: every one, or in a crowd the first in each pixel."""
        source, sphere = self.lab.source, self.lab.player.sphere
        log, first = source.log, source.log.serial_at(self.start)
        if sphere is not None:
            return self.lab.player.listed(hits_only=True)
        if log.end - first <= 20 * _MOST_DIAMONDS:
            return log.select(first, log.end, hits_only=True)
        edges = self.start + self.span * np.arange(0, 1, 2 / max(self.rect.width, 2))
        places = np.unique(np.minimum(np.searchsorted(log.column("time"), edges), log.end - log.start - 1))
        return log.start + places[log.column("kind")[places] != LASTING]

    def _times(self, serials: Array) -> Array:
        log = self.lab.source.log
        return log.column("time")[serials - log.start]

    def _faults(self) -> Array:
        source = self.lab.source
        return np.flatnonzero(source.faulty) if isinstance(source, Recorded) else np.zeros(0, int)

    def _scrub(self, pointer: Pointer) -> None:
        share = min(max((pointer.at[0] - self.rect.x) / self.rect.width, 0), 1)
        self.lab.player.go_to(self.start + share * self.span)

    def _press(self, pointer: Pointer) -> None:
        for serials in (self._faults(), self.serials):
            serials = serials[(serials >= self.lab.source.log.start) & (serials < self.lab.source.log.end)]
            distances = abs(self._x(self._times(serials)) - pointer.at[0])
            if len(serials) and distances.min() <= _GRAB and pointer.at[1] < self.rect.y + 20:
                self.lab.show_hit(int(serials[distances.argmin()]))
                self.control.drag = None
                return
        self._scrub(pointer)

    def _key(self, key: Key) -> bool:
        now, step = self.lab.source.time, self.span / 50
        goals = {
            pygame.K_HOME: self.start,
            pygame.K_END: self.lab.source.latest,
            pygame.K_LEFT: now - step,
            pygame.K_RIGHT: now + step,
        }
        if key.code in goals:
            self.lab.player.go_to(goals[key.code])
        return key.code in goals

    def draw(self) -> None:
        painter, theme, rect, source = (self.ui.painter, self.ui.painter.theme, self.rect, self.lab.source)
        self.control = self.ui.add(
            Control("timeline", rect.inflate(16, 0), press=self._press, drag=self._scrub, key=self._key)
        )
        y, now = rect.y + 27, float(self._x(source.time))
        for end, color in ((rect.right, theme.well), (float(self._x(source.latest)), theme.line), (now, theme.accent)):
            painter.box(FRect(rect.x, y - 3, end - rect.x, 6), color, 3)
        start_label = words.with_unit(numbers.short(self.start), "time")
        if self.start > 0 and self.lab.live:
            start_label = _("history reaches back to {time}").format(time=start_label)
        end_label = painter.text(
            words.with_unit(numbers.short(self.end), "time"), (rect.right, y + 17), SMALL - 1, theme.muted, "right"
        )
        painter.text(start_label, (rect.x, y + 17), SMALL - 1, theme.muted, room=max(end_label.x - rect.x - 10, 30))
        if live := self.lab.live:  # notches where the run was edited
            edges = self.start + self.span * np.linspace(1e-9, 1, max(int(rect.width / 4), 2))
            for start, end in itertools.pairwise(edges.tolist() if live.edited_between(edges[0], math.inf) else []):
                if live.edited_between(start, end):
                    painter.box(FRect(float(self._x(start)), y - 6, 2, 12), theme.ink)
        self._draw_marks(self.serials, theme.accent)
        self._draw_marks(self._faults(), theme.danger, 18)
        if (picked := self.lab.player.picked) is not None and picked in source.log:
            painter.discs((float(self._x(self._times(np.array([picked])))[0]), rect.y + 11), 10.5, theme.ink, rim=1.6)
        painter.box(FRect(now - 8, y - 8, 16, 16), theme.accent, 8)
        painter.box(FRect(now - 3, y - 3, 6, 6), theme.surface, 3)

    def _draw_marks(self, serials: Array, color: int, size: float = 14) -> None:
        painter, y, log = self.ui.painter, self.rect.y + 11, self.lab.source.log
        places = self._x(self._times(serials))
        if len(serials) > _MOST_DIAMONDS:
            places = np.unique(places.round())
            painter.strokes(
                np.column_stack([places, 0 * places + y - 5]),
                np.column_stack([places, 0 * places + y + 5]),
                color,
                1.2,
                alpha=0.6,
            )
            return
        for serial, x in zip(serials.tolist(), places.tolist(), strict=True):
            minor = log.column("second")[serial - log.start] < 0 and size == 14  # a wall hit
            painter.icon("diamond", (x, y), painter.theme.muted if minor else color, 9 if minor else size)
            if size > 14:
                painter.text("!", (x, y), 11, painter.theme.surface, "center", True)
