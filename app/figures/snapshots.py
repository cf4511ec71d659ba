"""Graphs of the present moment: momenta tip to tail, energy bars and the spread of speeds."""

import math

import numpy as np
from pygame import FRect

from app.drawing.painter import SMALL, Painter
from app.drawing.theme import mix
from app.figures.badges import badge, badge_width
from app.shell import Shell
from app.stage.sketch import color_of
from app.state.trace import MOST_FOLLOWED
from app.text import numbers, words
from app.widgets.control import Control
from app.widgets.labels import note
from app.widgets.plot import Plot, round_range
from app.widgets.ui import Ui
from physics import Burst
from physics.observables import kinetic_energies, maxwell, momenta
from physics.support import Array, _

MOST_BARS = 5
_MOST_ARROWS, _MOST_MASSES = 16, 3
_BINS = 24
_SLIGHT_SHRINK = 0.85  # of a text that is too wide
_PLANES: dict[int, list[tuple[int, int | None]]] = {1: [(0, None)], 2: [(0, 1)], 3: [(0, 1), (0, 2)]}


def draw_momentum_diagram(ui: Ui, shell: Shell, rect: FRect) -> float:
    lab, moment = shell.lab, shell.lab.moment
    spheres: list[int | None] = [*lab.selection.followed[:_MOST_ARROWS]]
    rows = np.searchsorted(moment.ids, lab.selection.followed[:_MOST_ARROWS])
    parts = momenta(moment.spheres.masses[rows], lab.velocities(rows))
    chain = np.cumsum(np.vstack([np.zeros(moment.dimensions), parts]), axis=0)
    if len(spheres) < len(moment.ids):
        spheres, chain = [*spheres, None], np.vstack([chain, moment.momentum_in(lab.frame)])
    planes = _PLANES[moment.dimensions]
    height = max(rect.height / len(planes), 190)
    for index, (across, up) in enumerate(planes):
        area = FRect(rect.x, rect.y + index * height, rect.width, height)
        _draw_chain(ui, shell, area, spheres, chain, across, up)
    return area.bottom


def _draw_chain(
    ui: Ui, shell: Shell, area: FRect, spheres: list[int | None], chain: Array, across: int, up: int | None
) -> None:
    painter, theme, usual = ui.painter, ui.painter.theme, shell.lab.scales.total_momentum
    title = f"{_('Momentum')} {'xyz'[across]}" if up else _("Momentum")
    x_title = words.heading(words.at_side(title, shell.lab.player.side), "momentum")
    if up is None:  # arrows on one line would hide each other, so each gets a lane
        reach = 1.1 * max(map(abs, round_range([abs(chain).max(), usual / 2], 0)))
        plot = Plot(painter, area, (-reach, reach), (0, len(spheres) + 2), x_title, "", y_ticks={})
        lanes = len(spheres) + 1 - np.arange(len(spheres) + 1)
        starts = plot.place([*chain[:-1, 0], 0], lanes)
        tips = plot.place([*chain[1:, 0], chain[-1, 0]], lanes)
        painter.strokes(tips[:-1], tips[:-1] + [0, starts[1, 1] - starts[0, 1]], theme.muted, 1, dash=5)
    else:
        shape = np.array([area.width - 62, area.height - 66])
        ranges = np.array([round_range(chain[:, axis], usual) for axis in (across, up)])
        half = shape * (np.ptp(ranges, axis=1) / shape).max() * 0.64  # one scale on both axes keeps angles true
        x_range, y_range = ranges.mean(axis=1)[:, None] + np.outer(half, [-1, 1])
        y_title = words.heading(words.at_side(f"{_('Momentum')} {'xyz'[up]}", shell.lab.player.side), "momentum")
        plot = Plot(painter, area, tuple(x_range), tuple(y_range), x_title, y_title)
        points = plot.place(chain[:, across], chain[:, up])
        starts, tips = np.vstack([points[:-1], points[0]]), np.vstack([points[1:], points[-1]])
    painter.arrows(starts[-1], tips[-1], mix(theme.ink, theme.surface, 0.55 if up else 0), 7 if up else 4.5)
    middle = (starts[-1] + tips[-1]) / 2
    run = tips[-1] - starts[-1]
    aside = run[::-1] * [-1, 1] / max(math.hypot(*run), 1e-9) if up and run.any() else np.array([0, 1])
    if up and (starts[:-1] - middle).mean(axis=0) @ aside > 1:  # on the side away from the chain
        aside = -aside
    plate = FRect(0, 0, painter.width(_("total"), painter.chart_size + 1, True) + 6, 17)
    plate.center = tuple(middle + aside * [34, 19])
    painter.box(plate, theme.surface)
    painter.text(_("total"), plate.center, painter.chart_size + 1, align="center", bold=True)
    for sphere, start, tip in zip(spheres, starts, tips, strict=False):
        # A little to its own left, so that an arrow which doubles back does not hide the last.
        aside = (tip - start)[::-1] * [1, -1] * (4 if up else 0) / max(math.dist(start, tip), 1e-9)
        painter.arrows(start + aside, tip + aside, theme.legible(color_of(shell.lab, sphere)), 3, halo=theme.surface)
    for sphere, start, tip in zip(spheres, starts, tips, strict=False):
        length = math.dist(start, tip)
        aside = (tip - start)[::-1] * [1, -1] * 18 / length if up and length > 1 else np.array([0, -14])
        if sphere is None:
            painter.text(_("the rest"), (start + tip) / 2 + aside, painter.chart_size + 1, theme.muted, "center")
        elif length > 8 or len(spheres) <= 5:
            badge(ui, shell, sphere, (start + tip) / 2 + aside, 0.7 * painter.chart_size, 110)
    middles = (starts + tips) / 2
    if ui.is_hot(ui.add(Control(f"plot.{up or 0}", plot.area)).name):
        index = int(np.hypot(*(middles - ui.pointer.at).T).argmin())
        name = (
            _("total")
            if index == len(spheres)
            else shell.lab.name(sphere)
            if (sphere := spheres[index])
            else _("the rest")
        )
        momentum = chain[-1] if index == len(spheres) else chain[index + 1] - chain[index]
        text = words.with_unit(numbers.vector(momentum, scale=abs(chain).max()), "momentum")
        plot.show_text(ui.pointer.at[0], [(f"{name}: {text}", theme.ink)])


def _unseen_drift(shell: Shell) -> float:
    """The energy (J) that ticks have lost on curves and strings, while it is too small to show in the other bars.

    That is the solver's error, so only the ledger lists it.
    """
    lab = shell.lab
    if not lab.editable or len(lab.moment.ids) > MOST_FOLLOWED:
        return 0.0
    causes = shell.ledger.causes
    drift = lab.moment.lost + sum(causes[name].energy for name in ("sphere_hits", "walls", "friction"))
    return drift if abs(drift) < 10.0**-numbers.DIGITS * lab.scales.energy else 0.0


def draw_energy_bars(ui: Ui, shell: Shell, rect: FRect) -> float:
    """The bars add up to the lab's total, as the ledger does.

    Seen from the centre of mass, the energy of its own motion gets a bar (König's theorem). No such
    split holds for a sphere's frame, which changes at each of its hits.
    """
    lab, moment, painter, theme = shell.lab, shell.lab.moment, ui.painter, ui.painter.theme
    frame = moment.frame("centre" if lab.view.frame == "centre" else "lab")
    usual = lab.scales.energy
    bars: list[tuple[int | str, float, int]] = []
    if len(moment.ids) <= MOST_BARS:
        masses = moment.spheres.masses
        energies = kinetic_energies(masses, lab.scales.cleaned(moment.of_bodies(moment.velocities_in(frame)), masses))
        bars += [
            (sphere, energy, color_of(lab, sphere))
            for sphere, energy in zip(moment.ids.tolist(), energies, strict=True)
        ]
    else:
        bars.append(
            (
                _("moving") if lab.player.has_turned else _("kinetic"),
                moment.kinetic_energy_in(frame) - moment.turning_energy,
                theme.accent,
            )
        )
    others = []
    if lab.view.frame == "centre":
        others.append((_("centre of mass"), moment.centre_energy, theme.muted))
    if lab.player.has_turned:
        others.append((words.turning(moment), moment.turning_energy, theme.turning))
    if moment.gravity.any():
        others.append((_("potential"), moment.potential_energy, theme.guess))
    if any(isinstance(part, Burst) for part in lab.source.parts.values()):
        others.append((_("stored"), moment.stored_energy, theme.impulse))
    drift = _unseen_drift(shell)
    lost, heat = moment.lost - drift, moment.heat if abs(moment.heat) > abs(drift) else 0.0
    if moment.is_rough or moment.heat:
        others.append((_("heat"), heat, mix(theme.danger, theme.surface, 0.45)))
        others.append((_("in hits"), lost - moment.heat, theme.danger))
    else:
        others.append((_("lost"), lost, theme.danger))
    bars += [
        (name, 0.0 if abs(energy) <= numbers.ROUNDING * usual else energy, color) for name, energy, color in others
    ]
    texts = [numbers.running(bar[1], usual) if lab.player.falling else numbers.steady(bar[1]) for bar in bars]
    bars.append((_("total"), sum(bar[1] for bar in bars) + drift, theme.wall))
    texts.append(numbers.total_of(texts, numbers.steady(bars[-1][1], usual), lab.player.falling))
    title = _("Energy in the lab frame") if isinstance(lab.view.frame, int) else _("Energy")
    y_range = round_range([1.08 * bar[1] for bar in bars], lab.scales.energy / 4)
    plot = Plot(
        painter,
        FRect(rect.x, rect.y, rect.width, rect.height - 2.1 * painter.chart_size),
        (0, len(bars)),
        y_range,
        "",
        words.heading(words.at_side(title, lab.player.side), "energy"),
        x_ticks={},
    )
    room = plot.area.width / len(bars) - 6
    for index, (_name, energy, color) in enumerate(bars):
        bar = plot.bar(index + 0.18, index + 0.82, energy, color)
        _value_over(painter, bar, numbers.grouped(texts[index]), room)
    _name_bars(ui, shell, plot, [name for name, _energy, _color in bars])
    return rect.bottom


def _value_over(painter: Painter, bar: FRect, value: str, room: float) -> None:
    """A number is never cut. If it is too wide, its power of ten takes a second line, and it shrinks."""
    size = painter.chart_size + 2
    lines = [value] if _SLIGHT_SHRINK * painter.width(value, size, True) <= room else numbers.in_two_lines(value)
    size = min(size, math.floor(size * room / max(painter.width(text, size, True) for text in lines)))
    for line, text in enumerate(reversed(lines)):
        painter.text(text, (bar.centerx, bar.y - 10 - (size + 1) * line), size, align="center", bold=True)


def _name_bars(ui: Ui, shell: Shell, plot: Plot, names: list[int | str]) -> None:
    """Spheres get their badges. If any name is too long for its bar, every other one stands a line lower."""
    painter, size, room = ui.painter, ui.painter.chart_size, plot.area.width / len(names)
    widths = [
        badge_width(ui, shell, name, 0.83 * size, math.inf) if isinstance(name, int) else painter.width(name, size + 1)
        for name in names
    ]
    staggered = _SLIGHT_SHRINK * max(widths) > room - 4
    room = room * (1 + staggered) - 4
    for index, name in enumerate(names):
        lower = staggered and index % 2
        at = (
            plot.area.x + (index + 0.5) * plot.area.width / len(names),
            plot.area.bottom + 1.35 * size + 1.7 * size * lower,
        )
        if isinstance(name, int):
            badge(ui, shell, name, at, 0.83 * size, room)
        else:
            painter.text(name, at, size + 1, align="center", room=room)


def draw_speeds(ui: Ui, shell: Shell, rect: FRect) -> float:
    lab, moment, painter = shell.lab, shell.lab.moment, ui.painter
    masses, temperature = moment.spheres.masses, moment.temperature_in(lab.frame)
    if temperature <= 1e-20 * lab.scales.energy / len(masses):
        return note(ui, _("Everything is at rest."), rect, rect.y)
    kinds, counts = np.unique(masses, return_counts=True)
    shown = np.sort(np.argsort(-counts, kind="stable")[:_MOST_MASSES])
    shown = shown[counts[shown] * 50 >= counts.max()]
    speeds = moment.speeds_in(lab.frame)
    first_temperature = 2 * lab.scales.energy / moment.spheres.positions.size
    top = round_range([3.9 * math.sqrt(max(temperature, first_temperature / 50) / kinds[shown[0]])], 0)[1]
    text = _("Bars count the spheres. The line is Maxwell’s curve in {dimensions}D, for the energy shared equally.")
    text = text.format(dimensions=moment.dimensions)
    height = max((rect.height - 25 - 18.5 * len(painter.lines(text, rect.width, SMALL + 0.5))) / len(shown), 130)
    for index, kind in enumerate(shown):
        own, last = masses == kinds[kind], index == len(shown) - 1
        found, edges = np.histogram(speeds[own], _BINS, (0, top))
        smooth = np.linspace(0, top, 120)
        curve = maxwell(smooth, moment.dimensions, temperature, kinds[kind]) * counts[kind] * top / _BINS
        mean = words.with_unit(numbers.short(kinetic_energies(kinds[kind], speeds[own, None]).mean()), "energy")
        figures = {"mass": words.with_unit(numbers.short(kinds[kind]), "mass"), "energy": mean}
        title = _("Spheres of {mass}; mean energy {energy}").format(**figures)
        if painter.width(title, 0.9 * painter.chart_size, True) > rect.width:
            title = _("{mass}; mean E = {energy}").format(**figures)
        area = FRect(rect.x, rect.y + index * height, rect.width, height + 18 if last else height)
        plot = Plot(
            painter,
            area,
            (0, top),
            round_range([1.4 * curve.max(), found.max(), 2], 0),
            words.heading(_("Speed"), "speed") if last else "",
            title,
        )
        color = mix(color_of(lab, int(moment.ids[own.argmax()])), painter.theme.surface, 0.25)
        for left, count in zip(edges, found, strict=False):
            plot.bar(left + 0.06 * edges[1], left + 0.94 * edges[1], count, color)
        plot.line(smooth, curve, painter.theme.ink)
        middles = (edges[:-1] + edges[1:]) / 2
        if (bar := plot.pointed(ui, Control(f"plot.{index}", plot.area), middles)) is not None:
            span = words.with_unit(" – ".join(map(numbers.short, edges[bar : bar + 2])), "speed")
            expected = float(np.interp(middles[bar], smooth, curve))
            values = [(float(found[bar]), _("Spheres: {count}").format(count=found[bar]), painter.theme.legible(color))]
            values.append((expected, _("Maxwell: {count}").format(count=numbers.short(expected, 3)), painter.theme.ink))
            plot.show_values(middles[bar], span, values)
    return note(ui, text, rect, area.bottom + 4) - 8
