"""A picture for a slide: the card, the table or a graph, alone or beside the stage."""

from dataclasses import replace

from pygame import FRect

from app.drawing.painter import PRESENTED, TITLE, Painter
from app.drawing.theme import Theme
from app.exports.pictures import draw_with_clock
from app.panels.card import Block, card_blocks, card_title
from app.panels.graphs.fits import draw_fits
from app.panels.graphs_tab import draw_graphs_tab
from app.panels.inside_page import draw_inside
from app.panels.measured_panel import draw_measured_values
from app.shell import Shell
from app.stage.board import Board
from app.state.sources.played_back import Filmed
from app.text import measured
from app.widgets.ui import Ui
from physics import InputError
from physics.problems import can_be_stretched
from physics.support import _

SIZE = (1920, 1080)  # px
_SCALE, _MARGIN, _LEAST_COLUMN = 1920 / 900, 20.0, 370.0


def _columns(ui: Ui, blocks: list[Block], area: FRect) -> list[tuple[FRect, float]] | None:
    """Each block's column and y, or None if they do not fit."""
    count = int((area.width + _MARGIN) // (_LEAST_COLUMN + _MARGIN))
    width, places, column, y = (area.width + _MARGIN) / max(count, 1) - _MARGIN, [], 0, area.y
    for block in blocks:
        with ui.painter.clipped(FRect(0, 0, 0, 0)):
            height = block(ui, FRect(0, 0, width, 0), 0)
        column, y = (column + 1, area.y) if y + height > area.bottom else (column, y)
        if column >= count or height > area.height:
            return None
        places.append((FRect(area.x + column * (width + _MARGIN), 0, width, 0), y))
        y += height
    return places


def _draw_card(ui: Ui, shell: Shell, area: FRect) -> None:
    lab, painter, serial = shell.lab, ui.painter, shell.lab.player.picked
    if lab.guessing or serial is None or not (hit := lab.source.hit(serial)):
        raise InputError(_("Pick a hit first, so that there is a card."))
    painter.text(", ".join(card_title(lab, serial)), (area.x, area.y + 8), TITLE - 2, bold=True, room=area.width)
    area = FRect(area.x, area.y + 26, area.width, area.height - 26)
    if lab.view.card == "inside" and can_be_stretched(hit):
        painter.chart_size = 12
        draw_inside(ui, shell, hit, area)
        return
    blocks = card_blocks(shell, serial, hit)
    while not (places := _columns(ui, blocks, area)):  # the type shrinks until all of it fits
        painter.scale, area = painter.scale * 0.95, FRect([part / 0.95 for part in area])
    for block, place in zip(blocks, places, strict=True):
        block(ui, *place)


def _draw_measured(ui: Ui, shell: Shell, source: Filmed, content: str, area: FRect) -> None:
    if (serial := source.in_view(shell.lab.player.picked)) is None:
        raise InputError(source.replay.measurement.remarks[source.replay.run])
    hit = source.replay.hits[serial]
    ui.painter.text("e = " + measured.estimate(hit["restitution"]), (area.x, area.y + 12), TITLE, bold=True)
    if content == "graph":
        draw_fits(ui, shell, source, serial, FRect(area.x, area.y + 34, area.width, area.height - 34))
    else:
        draw_measured_values(ui, shell, source, hit, area, area.y + 40)


def draw_slide(shell: Shell, content: str, with_stage: bool) -> Painter:
    """`content` is "stage", "card", "table" or "graph"."""
    lab, view, painter = shell.lab, shell.lab.view, Painter(SIZE, _SCALE, Theme.named(shell.preferences.theme))
    ui, area = Ui(painter, exporting=True), painter.area
    painter.chart_size = PRESENTED - 2
    painter.box(area, painter.theme.surface)
    content = "card" if content == "table" and isinstance(lab.source, Filmed) else content
    if content == "stage" or with_stage:
        shares = {"card": 0.42, "graph": 0.55}
        stage = FRect(0, 0, area.width * shares.get(content, 1), area.height)
        lab.view = replace(view, table=content == "table")
        try:
            draw_with_clock(shell.stage.looking_at(lab), painter, stage)
        finally:
            lab.view = view
        area = FRect(stage.right, 0, area.width - stage.width, area.height)
    area = area.inflate(-2 * _MARGIN, -2 * _MARGIN)
    if isinstance(lab.source, Filmed) and content != "stage":
        _draw_measured(ui, shell, lab.source, content, area)
    elif content == "card":
        _draw_card(ui, shell, area)
    elif content == "graph":
        draw_graphs_tab(ui, shell, FRect(area.x, area.y, area.width, area.height + 14), area.y)
    elif content == "table" and not with_stage:
        board = Board(painter, lab, shell.stage.compare(lab), area.width, 20)
        board.size *= min(1.0, area.height / board.height)
        board.draw(area.x, area.centery - board.height / 2)
    return painter
