"""The panel on the right: restitution above, the tabs, and the totals below."""

from functools import partial

import numpy as np
from pygame import FRect

from app.drawing.painter import BODY, SMALL
from app.panels.bodies_tab import draw_bodies_tab
from app.panels.card import draw_presented_card
from app.panels.collision_tab import draw_collision_tab
from app.panels.graphs.snapshots import MOST_BARS
from app.panels.graphs_tab import draw_graphs_tab
from app.panels.measured_panel import draw_measured_panel
from app.panels.report_page import draw_verdict
from app.panels.view_tab import draw_view_tab
from app.shell import Shell
from app.stage.captions import frame_name
from app.state.commands import operations
from app.state.lab import Lab
from app.state.sources.played_back import Filmed, Recorded
from app.text import numbers, words
from app.widgets.buttons import tabs
from app.widgets.control import Control
from app.widgets.inputs import FIELD_HEIGHT, NO_VALUE, Scale, number_field, slider
from app.widgets.rows import FILL, Rows, across
from app.widgets.ui import Ui
from physics.observables import kinetic_energies, momenta
from physics.support import _

PAD = 16.0
_TOTALS, _ANGULAR = 58.0, 24.0  # heights
_FEW = 30  # spheres, up to which each has its own values on the stage
_TABS = {"spheres": draw_bodies_tab, "collision": draw_collision_tab, "graphs": draw_graphs_tab, "view": draw_view_tab}


def panel_width(shell: Shell) -> float:
    view = shell.lab.view
    if isinstance(shell.lab.source, Filmed):
        return 500
    return 480 if view.tab == "collision" and view.page == "hits" and shell.lab.player.picked is not None else 410


def _draw_back(ui: Ui, panel: FRect) -> FRect:
    """Returns the column for content."""
    ui.add(Control("side", panel))
    ui.painter.box(panel, ui.painter.theme.surface)
    ui.painter.box(FRect(panel.x, panel.y, 1 / ui.painter.scale, panel.height), ui.painter.theme.line)
    return FRect(panel.x + PAD, panel.y, panel.width - 2 * PAD - 2, 0)


def _draw_page(ui: Ui, shell: Shell, panel: FRect, column: FRect, y: float) -> None:
    lab = shell.lab
    # Each page remembers its own scrolling, and a fault's card always opens at its verdict.
    card = lab.player.picked if lab.player.picked in lab.source.faults else lab.player.picked is not None
    page = (
        (lab.view.page, card, lab.view.card)
        if lab.view.tab == "collision"
        else lab.view.graph * (lab.view.tab == "graphs")
    )
    inside = lab.view.tab == "collision" and lab.view.card == "inside" and lab.player.picked is not None
    totals = 0 if inside else _TOTALS + _ANGULAR * lab.player.has_turned  # its three graphs need the room
    area = FRect(panel.x + 1, y, panel.width - 1, panel.bottom - y - totals)
    with ui.scrolling(f"page.{id(lab.framing.scene)}.{lab.view.tab}.{page}", area) as scroll:
        column.height = area.height
        draw = draw_presented_card if shell.presenting and lab.view.tab == "collision" else _TABS[lab.view.tab]
        scroll.bottom = draw(ui, shell, column, scroll.top + 12) + 4
    if totals:
        _draw_totals(ui, shell, FRect(column.x, area.bottom, column.width, totals))
    ui.painter.rule(panel.x, area.bottom, panel.width)


def draw_page_alone(ui: Ui, shell: Shell, panel: FRect) -> None:
    if isinstance(shell.lab.source, Filmed):
        draw_measured_panel(ui, shell, shell.lab.source, panel, _draw_back(ui, panel))
    else:
        _draw_page(ui, shell, panel, _draw_back(ui, panel), panel.y)


def draw_side_panel(ui: Ui, shell: Shell, panel: FRect) -> None:
    if isinstance(shell.lab.source, Filmed):
        draw_page_alone(ui, shell, panel)
        return
    lab, column = shell.lab, _draw_back(ui, panel)
    y = (
        draw_verdict(ui, shell, lab.source, column)
        if isinstance(lab.source, Recorded)
        else _draw_restitution(ui, shell, column)
    )
    names = {"spheres": _("Bodies"), "collision": _("Collision"), "graphs": _("Graphs"), "view": _("View")}
    tabs(ui, "tab", FRect(panel.x, y, panel.width, 38), names, lab.view.tab, lab.view.show_tab)
    _draw_page(ui, shell, panel, column, y + 38)


def _draw_restitution(ui: Ui, shell: Shell, column: FRect) -> float:
    lab, title = shell.lab, _("Restitution e")

    e, change, own = operations.bounce_of(lab), partial(operations.set_bounce, lab), lab.world.start.restitutions
    sticks = lab.world.stick and not operations.is_alone(lab)

    row = Rows(column, column.y + 14).take(FIELD_HEIGHT)
    label, track, field = across(row, min(ui.painter.width(title, BODY, True), 0.5 * row.width), FILL, 66, gap=8)
    ui.painter.text(title, label.midleft, BODY, bold=True, room=label.width)
    slider(ui, "e.slider", track, e, Scale(0, 1), change, overridden=sticks)
    number_field(ui, "e", field, e, change, shown=NO_VALUE if sticks else "")
    if sticks:
        overridden = _("Sticking overrides e. Set e to make spheres bounce again.")
    elif own is not None and len(own) > 1 and np.isnan(own).sum() < 2:
        overridden = _("The bodies’ own e overrides this. It is under “more”.")
    else:
        return row.bottom + 6
    return ui.painter.paragraph(overridden, row.x, row.bottom + 2, row.width, SMALL, ui.painter.theme.muted) + 2


def _totals(lab: Lab) -> tuple[str, str]:
    """Momentum and kinetic energy. Where their parts are on the screen too, they are held to those."""
    moment, scales, view = lab.moment, lab.scales, lab.view
    if len(moment.ids) > _FEW:
        momentum, energy = moment.momentum_in(lab.frame), moment.kinetic_energy_in(lab.frame)
        shown_momenta: list[str] = []
        energies = []
        scale = scales.total_momentum
    else:
        velocities = lab.velocities(slice(None))
        parts = momenta(moment.spheres.masses, velocities)
        own_energies = kinetic_energies(moment.spheres.masses, velocities)
        momentum, energy, scale = (
            parts.sum(axis=0),
            float(own_energies.sum()) + moment.spheres.own_spin[0],
            float(abs(parts).sum()),
        )
        shown_momenta = []
        if view.labels and view.momentum_arrows:
            rows, masses = moment.leading(np.arange(len(parts)), lab.frame, whole=True)
            shown_momenta = [numbers.steady_vector(part) for part in momenta(masses, lab.body_velocities(rows))]
        bars = view.tab == "graphs" and view.graph == "energy" and len(parts) <= MOST_BARS and not moment.turns
        energies = [numbers.steady(part) for part in own_energies] * bars
    if lab.player.falling:
        texts = [
            numbers.bracketed([numbers.running(p, scales.total_momentum) for p in momentum]),
            numbers.running(energy, scales.energy),
        ]
    else:
        texts = [
            numbers.steady_vector(momentum, scale),
            numbers.steady(energy, numbers.ROUNDING * scales.energy * (len(moment.ids) > _FEW)),
        ]
    first, second = (
        numbers.total_of(parts, text, lab.player.falling) if len(parts) > 1 else text
        for parts, text in zip((shown_momenta, energies), texts, strict=True)
    )
    return words.with_unit(numbers.grouped(first), "momentum"), words.with_unit(numbers.grouped(second), "energy")


def _draw_totals(ui: Ui, shell: Shell, strip: FRect) -> None:
    painter, lab = ui.painter, shell.lab
    title = words.at_side(_("Total momentum") if lab.view.frame == "lab" else _("Momentum"), lab.player.side)
    title += "" if lab.view.frame == "lab" else " · " + frame_name(lab, lab.view.frame)
    momentum, energy = _totals(lab)
    energy_title = words.at_side(_("Kinetic energy"), lab.player.side)
    taken = painter.text(
        energy_title, (strip.right, strip.y + 17), SMALL, painter.theme.muted, "right", room=0.45 * strip.width
    )
    painter.text(title, (strip.x, strip.y + 17), SMALL, painter.theme.muted, room=taken.x - strip.x - 8)
    taken = painter.text(energy, (strip.right, strip.y + 38), BODY + 1, None, "right", True, 0.4 * strip.width)
    room = taken.x - strip.x - 8
    size = SMALL if painter.width(momentum, SMALL, True) > room else BODY + 1
    painter.text(momentum, (strip.x, strip.y + 38), size, bold=True, room=room)
    if lab.player.has_turned:
        moment, y = lab.moment, strip.y + _TOTALS + 6
        angular, scale = moment.angular_momentum_in(lab.frame), lab.scales.total_momentum * lab.scales.length
        text = (
            numbers.bracketed([numbers.running(part, scale) for part in angular])
            if lab.player.falling
            else numbers.steady_vector(np.array(angular), scale)
        )
        taken = painter.text(
            words.with_unit(text, "angular_momentum"), (strip.right, y), BODY, None, "right", True, 0.65 * strip.width
        )
        title, room = words.at_side(_("Angular momentum about the origin"), lab.player.side), taken.x - strip.x - 8
        if moment.dimensions != 2 or not painter.fits(title, room, SMALL):
            title = words.at_side(_("Angular momentum"), lab.player.side)
        painter.text(title, (strip.x, y), SMALL, painter.theme.muted, room=room)
