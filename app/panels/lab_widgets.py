"""Small pieces that several panels use."""

from collections.abc import Callable, Sequence

from pygame import FRect

from app.drawing import theme
from app.drawing.painter import BODY, SMALL, Point
from app.panels.actions import ACTIONS
from app.shell import Shell
from app.stage.sketch import color_of, short_name
from app.widgets.buttons import Style, button
from app.widgets.control import Control, Key, Pointer
from app.widgets.plot import Plot
from app.widgets.ui import Ui


def action_button(
    ui: Ui,
    shell: Shell,
    name: str,
    rect: FRect,
    icon: str = "",
    label: str = "",
    style: Style = "flat",
    prefix: str = "",
) -> None:
    action = ACTIONS[name]
    button(ui, prefix + name, rect, action.bound(shell), label, icon, style, action.tooltip)


def badge_width(ui: Ui, shell: Shell, sphere: int, radius: float, room: float) -> float:
    if sphere < 100 and sphere not in shell.lab.moment.names:  # two digits fit in a disc
        return 2 * radius
    return max(2 * radius, min(ui.painter.width(shell.lab.name(sphere), 1.1 * radius + 1, True) + 1.2 * radius, room))


def badge(ui: Ui, shell: Shell, sphere: int, centre: Point, radius: float = 12, room: float = 0) -> None:
    """A sphere's number on its colour, or its name if that has `room`, or else the name's first letter."""
    color, width = color_of(shell.lab, sphere), badge_width(ui, shell, sphere, radius, room)
    ui.painter.box(FRect(centre[0] - width / 2, centre[1] - radius, width, 2 * radius), color, radius)
    if width > 2 * radius:
        ui.painter.text(
            shell.lab.name(sphere), centre, 1.1 * radius + 1, theme.text_on(color), "center", True, width - 8
        )
    elif ui.painter.width(name := short_name(shell.lab, sphere), radius, True) < 2.2 * radius:
        ui.painter.text(name, centre, 1.15 * radius, theme.text_on(color), "center", True, 1.8 * radius)


def heading(ui: Ui, title: str, column: FRect, y: float) -> float:
    ui.painter.rule(column.x, y + 6, column.width)
    ui.painter.text(title, (column.x, y + 26), BODY, bold=True, room=column.width)
    return y + 42


def note(ui: Ui, text: str, column: FRect, y: float) -> float:
    return ui.painter.paragraph(text, column.x, y, column.width, SMALL + 0.5, ui.painter.theme.muted) + 8


def facts(ui: Ui, rows: Sequence[tuple[str, str]], column: FRect, y: float) -> float:
    """Names on the left, and values on the right."""
    for name, value in rows:
        taken = ui.painter.text(
            value, (column.right, y + 11), BODY - 1, align="right", bold=True, room=0.65 * column.width
        )
        ui.painter.text(name, (column.x, y + 11), BODY - 1, ui.painter.theme.muted, room=column.width - taken.width - 8)
        y += 23
    return y + 4


def cells(
    ui: Ui, texts: Sequence[str], left: float, right: float, y: float, color: int | None = None, bold: bool = False
) -> None:
    """Texts aligned right in equal columns. If one is too long, the columns share by need."""
    needs = [ui.painter.width(text, SMALL, bold) + 8 for text in texts]
    equal = (right - left) / len(texts)
    x, all_fit = left, all(ui.painter.fits(text, equal - 5, SMALL, bold) for text in texts)
    for text, need in zip(texts, needs, strict=True):
        width = equal if all_fit else need * (right - left) / sum(needs)
        x += width
        ui.painter.text(text, (x, y), SMALL, color, "right", bold, width - 5)


def scrubber(shell: Shell, plot: Plot, name: str, key: Callable[[Key], bool] | None = None) -> Control:
    """Pressing or dragging on a plot against time goes to that time."""

    def scrub(pointer: Pointer) -> None:
        shell.lab.player.go_to(plot.x_at(pointer.at[0]))

    return Control(name, plot.area, press=scrub, drag=scrub, key=key)
