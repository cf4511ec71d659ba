"""The whole window: where the bars, the stage and the panel go."""

import time
from functools import partial

from pygame import FRect

from app.drawing.painter import BODY, LINE_HEIGHT
from app.panels.parts import action_button
from app.panels.side_panel import draw_graph_alone, draw_side_panel, panel_width
from app.panels.top_bar import draw_top_bar
from app.panels.transport import draw_transport
from app.stage.gestures import Gestures
from app.state.documents import Lesson
from app.text import words
from app.widgets.buttons import HEIGHT, button, button_width, segments
from app.widgets.control import Control
from app.widgets.ui import Ui
from app.window.actions import ACTIONS
from app.window.shell import Shell
from physics.support.messages import _

DESIGN_SIZE = (1280, 720)
LEAST_SIZE = (800, 560)  # px
_LEAST_LAYOUT, _LEAST_PRESENTING = (880, 560), (780, 520)  # layout units that everything fits in
_TOP, _BOTTOM = 52.0, 60.0
_PRESENTING_SCALE = 1.5
_LESSON_CONTROLS = 130.0
_LEAST_GRAPH = 330.0


def scale_for(size: tuple[int, int], density: float, shell: Shell) -> float:
    """Pixels to a layout unit, given those to a point. Text grows on request until the layout would no longer fit."""
    natural = max(min(size[0] / DESIGN_SIZE[0], size[1] / DESIGN_SIZE[1]), density)
    wanted = natural * shell.settings.text_size * (_PRESENTING_SCALE if shell.presenting else 1)
    least = _LEAST_PRESENTING if shell.presenting else _LEAST_LAYOUT
    return max(min(wanted, size[0] / least[0], size[1] / least[1]), 0.3)


def draw_window(ui: Ui, shell: Shell, gestures: Gestures) -> None:
    area, top = ui.painter.area, 0 if shell.presenting else _TOP
    side = min(panel_width(shell), 0.52 * area.width) if shell.settings.panel else 0
    if shell.presenting:  # no controls, but the graph that a lesson speaks of
        side = max(0.38 * area.width, _LEAST_GRAPH) if shell.lab.view.tab == "graphs" and shell.graph_presented else 0
    stage = FRect(0, top, area.width - side, area.height - top - _BOTTOM)
    ui.begin_frame()
    if top:
        draw_top_bar(ui, shell, FRect(0, 0, area.width, top))
    _draw_stage(ui, shell, gestures, stage)
    if side:
        (draw_graph_alone if shell.presenting else draw_side_panel)(
            ui, shell, FRect(stage.right, top, side, stage.height)
        )
    draw_transport(ui, shell, FRect(0, stage.bottom, area.width, _BOTTOM))
    if shell.dialog:
        ui.popup = None
        shell.dialog(ui)
    _draw_toast(ui, shell, stage if not shell.dialog else area)
    ui.end_frame()


def _draw_stage(ui: Ui, shell: Shell, gestures: Gestures, stage: FRect) -> None:
    document = shell.lab.document
    lesson = document.content if isinstance(document.content, Lesson) else None
    ui.add(
        Control(
            "stage", stage, press=gestures.press, drag=gestures.drag, release=gestures.release, wheel=gestures.wheel
        )
    )
    shell.stage.draw(ui.painter, stage, spare=_LESSON_CONTROLS if lesson else 0)
    bring_back = ACTIONS["bring_back"].bound(shell)
    if shell.stage.has_strays and bring_back and not (shell.lab.player.playing or shell.lab.player.examined):
        width = button_width(ui, _("Bring spheres back"))
        rect = FRect(stage.centerx - width / 2, stage.bottom - 2 * HEIGHT - 10, width, HEIGHT)
        button(ui, "strays", rect, bring_back, _("Bring spheres back"), style="primary")
    if shell.lab.player.examined and not shell.lab.guessing:
        player, sides = shell.lab.player, {side: words.side_of_hit(side) for side in (False, True)}
        rect = FRect(0, stage.bottom - 2 * HEIGHT - 10, sum(button_width(ui, text) for text in sides.values()), HEIGHT)
        rect.centerx = stage.centerx
        segments(ui, "side", rect, sides, player.after, partial(setattr, player, "after"))
    if shell.touched:  # many boards sense only one finger
        for place, (name, icon) in enumerate((("fit", "fit"), ("zoom_out", "minus"), ("zoom_in", "plus"))):
            rect = FRect(stage.right - 54, stage.bottom - 84 - 48 * place, 42, 42)
            action_button(ui, shell, name, rect, icon, style="quiet", prefix="stage.")
    if lesson:
        left = stage.right - _LESSON_CONTROLS - 6
        action_button(ui, shell, "previous_step", FRect(left, stage.y + 9, HEIGHT, HEIGHT), "left", style="quiet")
        ui.painter.text(
            f"{document.step + 1} / {len(lesson.steps)}", (left + 62, stage.y + 26), align="center", bold=True, room=56
        )
        action_button(ui, shell, "next_step", FRect(left + 90, stage.y + 9, HEIGHT, HEIGHT), "right", style="primary")


def _draw_toast(ui: Ui, shell: Shell, over: FRect) -> None:
    if shell.toast and time.monotonic() >= shell.toast.until:
        shell.toast = None
    if not shell.toast:
        return
    painter, theme, width = ui.painter, ui.painter.theme, min(over.width - 60, 560)
    lines = painter.lines(shell.toast.text, width)
    plate = FRect(0, 0, max(map(painter.width, lines), default=0) + 32, len(lines) * BODY * LINE_HEIGHT + 20)
    plate.midbottom = over.centerx, over.bottom - 44
    painter.box(plate, theme.danger if shell.toast.is_error else theme.ink, 10)
    painter.paragraph(shell.toast.text, plate.x + 16, plate.y + 10, width, color=theme.surface)
