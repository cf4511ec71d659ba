"""The bar along the bottom: playing, speed, the clock and the timeline."""

import math
from functools import partial

import numpy as np
import pygame
from pygame import FRect

from app.drawing.painter import BODY, SMALL
from app.drawing.theme import mix
from app.panels.actions import ACTIONS
from app.panels.chain_card import open_chain_card
from app.panels.lab_widgets import action_button, pause_label
from app.panels.sources.kinds import panel_of
from app.shell import Shell
from app.state.view import SPEEDS
from app.text import numbers, words
from app.widgets.buttons import HEIGHT, Item, button_width, menu_button
from app.widgets.control import Control, Key, Pointer
from app.widgets.inputs import unseen_field
from app.widgets.rows import FILL, across
from app.widgets.ui import Ui
from physics import InputError
from physics.support import Array, _, amount, validation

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


def _presented_items(shell: Shell) -> list[Item]:
    lab, view, folded = shell.lab, shell.lab.view, panel_of(shell).folded_graphs()

    def show(tab: str, **page: str) -> None:
        shell.graph_presented, view.tab = bool(page), tab
        vars(view).update(page)
        if page.get("page") == "hits" and lab.player.picked is None:
            known = len(lab.source.log.select(lab.source.log.start, lab.source.serial, hits_only=True))
            (lab.player.previous_hit if known else lab.player.next_hit)()

    def item(label: str, tab: str, **page: str) -> Item:
        shown = shell.graph_presented and view.tab == tab and all(getattr(view, key) == page[key] for key in page)
        name = "show." + [*page.values()][-1]
        return Item(name, label, partial(show, tab, **page), shown, folded=page.get("graph") in folded)

    panel, table = panel_of(shell), ACTIONS["table"]
    items = [item(label, tab, **page) for label, tab, page in panel.presented_pages()]
    if lab.worked_back:
        items.insert(0, Item("show.chain", _("Worked backwards"), partial(open_chain_card, shell)))
    if panel.has_table:
        items.insert(0, Item("show.table", _(table.label), table.bound(shell), shell.stage.shows_table, "T"))
    if switch := ACTIONS["problem"].bound(shell):
        items.insert(0, Item("show.problem_table", _("Problem"), switch, bool(lab.posed), "Shift+P"))
    return [*items, Item("show.nothing", _("Only the stage"), partial(show, view.tab), hint="H")]


def _go_to(shell: Shell, text: str) -> None:
    time, source = validation.number(amount(text, "time"), "time"), shell.lab.source
    if time < source.earliest:
        raise InputError(_("The run starts at {time}.").format(time=_seconds(source.earliest)))
    if time > source.end:
        raise InputError(_("The run ends at {time}.").format(time=_seconds(source.end)))
    shell.lab.player.go_to(time)


def _seconds(time: float) -> str:
    return words.with_unit(numbers.short(time, 9), "time")


def draw_transport(ui: Ui, shell: Shell, bar: FRect) -> None:
    painter, lab, y = ui.painter, shell.lab, bar.centery - HEIGHT / 2
    painter.box(bar, painter.theme.surface)
    painter.rule(bar.x, bar.y, bar.width)
    restart, original = _("Restart") if bar.width > 1000 else "", _("Original scene")
    play = _("Reveal") if lab.guessing and not lab.asking else ""  # a lesson's Answer does that too
    resets = ACTIONS["reset"].bound(shell) and not shell.presenting
    play_width = 4 + (button_width(ui, play, "play") if play else 64)
    is_short = 0.01 <= lab.player.time_unit < 1e4 and lab.document.units.time == "s"
    clock_width = 122 if is_short else 164  # with a power of ten, or in frames
    presented = HEIGHT if shell.presenting else 0  # the width of a button that is there only then
    cells = across(
        FRect(bar.x + 10, y, bar.width - 18, HEIGHT),
        button_width(ui, original) if resets else 0, button_width(ui, restart, "restart") + 2, HEIGHT, HEIGHT,
        play_width, HEIGHT, HEIGHT + 4, 86, clock_width, FILL, 12, presented, presented,
        gap=2,
    )  # fmt: skip
    reset, again, *steps, speed, clock, timeline, _space, show, leave = cells
    if resets:
        action_button(ui, shell, "reset", reset, label=original)
    action_button(ui, shell, "restart", again, "restart", restart)
    icons = {"previous_hit": "previous_hit", "step_back": "left", "play": "", "step": "right", "next_hit": "next_hit"}
    for (name, icon), cell in zip(icons.items(), steps, strict=True):
        if icon:
            action_button(ui, shell, name, cell, icon)
        else:
            action_button(
                ui, shell, name, cell.inflate(-4, 8), "pause" if lab.player.playing else "play", play, "primary"
            )
    speed.width -= 10
    label, tooltip = numbers.short(lab.view.speed) + "×", _("Speed, and pausing at hits")
    menu_button(ui, "speed", speed, label, partial(_speed_items, shell), tooltip=tooltip)
    time = "t = " + words.clock(lab.source.time, lab.player.time_unit, lab.player.playing)
    painter.text(time, clock.midleft, BODY + 1, bold=True, room=clock.width - 8)
    unseen_field(
        ui,
        "clock",
        clock.inflate(-4, -4).move(-4, 0),
        numbers.exact(float(f"{lab.source.time:.6g}")),
        partial(_go_to, shell),
    )
    if shell.presenting:
        menu_button(ui, "show", show, "", partial(_presented_items, shell), "panel", "flat", _("What to show"))
        action_button(ui, shell, "present", leave, "close")
    _Timeline(ui, shell, FRect(timeline.x, bar.y + 4, max(timeline.width, 10), bar.height - 8)).draw()


class _Timeline:
    def __init__(self, ui: Ui, shell: Shell, rect: FRect) -> None:
        self.ui, self.lab, self.rect = ui, shell.lab, rect
        source = shell.lab.source
        self.start = source.earliest
        self.end = min(max(source.latest, self.start + _LEAST_SPAN * shell.lab.watched_time), source.end)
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
        return np.asarray(log.start + places[log.are_hits(log.start + places)])

    def _times(self, serials: Array) -> Array:
        return np.asarray(self.lab.source.log.time_of(serials))

    def _scrub(self, pointer: Pointer) -> None:
        share = min(max((pointer.at[0] - self.rect.x) / self.rect.width, 0), 1)
        self.lab.player.go_to(self.start + share * self.span)

    def _press(self, pointer: Pointer) -> None:
        for serials in (self.lab.source.faults, self.serials):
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
        end_label = painter.text(
            words.with_unit(numbers.short(self.end), "time"), (rect.right, y + 17), SMALL - 1, theme.muted, "right"
        )
        painter.text(start_label, (rect.x, y + 17), SMALL - 1, theme.muted, room=max(end_label.x - rect.x - 10, 30))
        self._draw_edits(y)
        for burst in self.lab.player.moment.bursts.values():
            if burst.time is not None and source.latest <= burst.time <= self.end:  # still to come
                painter.icon(
                    "burst", (float(self._x(burst.time)), rect.y + 11), mix(theme.impulse, theme.surface, 0.55), 19
                )
        self._draw_marks(self.serials, theme.accent)
        self._draw_marks(self.lab.source.faults, theme.danger, 18)
        if (picked := self.lab.player.picked) is not None and picked in source.log:
            painter.discs((float(self._x(self._times(np.array([picked])))[0]), rect.y + 11), 10.5, theme.ink, rim=1.6)
        painter.box(FRect(now - 8, y - 8, 16, 16), theme.accent, 8)
        painter.box(FRect(now - 3, y - 3, 6, 6), theme.surface, 3)

    def _draw_edits(self, y: float) -> None:
        """A notch where the run was edited, with room before the next."""
        source, times = self.lab.source, []
        edited = source.first_edit_from(self.start + 1e-9 * self.span)
        while edited < self.end:
            times.append(edited)
            edited = source.first_edit_from(math.nextafter(edited + 8 * self.span / self.rect.width, math.inf))
        self._draw_ticks(self._x(np.array(times)).round() + 1, y, 6, self.ui.painter.theme.ink, 2)

    def _draw_ticks(self, places: Array, y: float, half: float, color: int, width: float, alpha: float = 1.0) -> None:
        if len(places):
            ends = [np.column_stack([places, np.full(len(places), y + side)]) for side in (-half, half)]
            with self.ui.painter.clipped(self.rect.inflate(16, 0)):  # so small an area is not shared with another core
                self.ui.painter.strokes(ends[0], ends[1], color, width, alpha=alpha)

    def _draw_marks(self, serials: Array, color: int, size: float = 14) -> None:
        painter, y, log = self.ui.painter, self.rect.y + 11, self.lab.source.log
        places = self._x(self._times(serials))
        if len(serials) > _MOST_DIAMONDS:
            self._draw_ticks(np.unique(places // 2) * 2 + 1, y, 5, color, 2, alpha=0.6)
            return
        for serial, x in zip(serials.tolist(), places.tolist(), strict=True):
            minor = not log.are_pairs(serial) and size == 14  # a wall hit
            if log.are_bursts(serial):
                painter.icon("burst", (x, y), painter.theme.impulse, 19)
            else:
                painter.icon("diamond", (x, y), painter.theme.muted if minor else color, 9 if minor else size)
            if size > 14:
                painter.text("!", (x, y), 11, painter.theme.surface, "center", True)
