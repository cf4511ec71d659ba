"""The stage in the window, with the controls that sit on its edges and the grips that lie on it."""

from collections.abc import Callable
from functools import partial

from pygame import FRect

from app.drawing.painter import PRESENTED
from app.panels.actions import ACTIONS
from app.panels.guess_fields import draw_guess_fields
from app.panels.lab_widgets import action_button
from app.panels.outcome_fields import draw_outcome_fields, work_back_button
from app.panels.problem_table import ProblemTable
from app.shell import Shell
from app.stage.captions import FOOT
from app.stage.gestures import Gestures
from app.stage.stage import Stage
from app.state.documents.lessons import Lesson
from app.text import words
from app.widgets.buttons import HEIGHT, Style, button, button_width, dropdown, segments
from app.widgets.control import Control
from app.widgets.inputs import unseen_field
from app.widgets.ui import Ui
from physics.support import _

_LESSON_CONTROLS = 130.0
_MOST_PROBLEM = 0.6  # share of the stage's height
_GRIP = 24.0  # its width to the pointer
_BESIDE_VIEWS = 320.0  # the width that the foot keeps for its other controls, and for hints
_FootControl = tuple[float, Callable[[FRect], None]]  # its width, and how to draw it


def _segments_width(ui: Ui, choices: dict[object, str]) -> float:
    return sum(button_width(ui, text) - 6 for text in choices.values())


def _look(stage: Stage, side: object) -> None:
    stage.follow(None)
    if side != "hit":
        stage.camera.look_from(str(side))
    elif hit := stage.hit_to_face():
        stage.show_hit(hit, facing=True, near=hit is stage.lab.player.examined)


def _side_seen(stage: Stage) -> str:
    """A hit's plane is no longer faced once an edit has tilted it, or another hit has come."""
    camera = stage.camera
    is_faced = camera.side != "hit" or (stage.hit_to_face() if camera.is_gliding else stage.faced_hit())
    return camera.side if is_faced else ""


def _views(ui: Ui, stage: Stage, room: float) -> _FootControl:
    """Side by side if all of them have room, or else as a menu."""
    views: dict[object, str] = {"slant": _("3D"), "top": _("Top"), "front": _("Front"), "side": _("Side")}
    every = views | {"hit": _("Hit’s plane")}
    offered, seen, look = every if stage.hit_to_face() else views, _side_seen(stage), partial(_look, stage)
    if _segments_width(ui, every) <= room:
        return _segments_width(ui, offered), lambda rect: segments(ui, "look", rect, offered, seen, look)
    width = max(button_width(ui, text, "down") for text in every.values())
    return width, lambda rect: dropdown(ui, "look", rect, offered, seen, look, every[seen or "slant"])


def _foot_controls(ui: Ui, shell: Shell, room: float) -> list[_FootControl]:
    lab, player, stage, camera, found = shell.lab, shell.lab.player, shell.stage, shell.stage.camera, []

    def add_segments(name: str, choices: dict[object, str], chosen: object, choose: Callable[..., object]) -> None:
        found.append((_segments_width(ui, choices), lambda rect: segments(ui, name, rect, choices, chosen, choose)))

    def add_button(name: str, label: str, click: Callable[[], object], style: Style = "primary") -> None:
        found.append((button_width(ui, label), lambda rect: button(ui, name, rect, click, label, style=style)))

    sphere = stage.followed or (not player.examined and next(iter(lab.selection.spheres), None))
    if camera.is_3d and sphere:
        switch = partial(stage.follow, None if stage.followed else sphere)
        add_button("follow", _("Follow"), switch, "on" if stage.followed else "quiet")
    if player.long_seek is not None:
        add_button("stop", _("Stop here"), partial(player.play, False))
    if lab.asking:
        width = button_width(ui, _("Answer")) + 16
        found.append((width, lambda rect: action_button(ui, shell, "answer", rect, label=_("Answer"), style="primary")))
    if player.examined and not lab.guessing:
        add_segments(
            "side",
            {side: words.side_of_hit(side) for side in (False, True)},
            player.after,
            partial(setattr, player, "after"),
        )
    elif any(burst.time is None for burst in lab.moment.bursts.values()) and (fire := ACTIONS["fire"].bound(shell)):
        add_button("fire", _("Fire now"), fire)
    elif shell.stage.has_strays and not player.playing and (bring_back := ACTIONS["bring_back"].bound(shell)):
        add_button("strays", _("Bring spheres back"), bring_back)
    if camera.is_3d:
        found.insert(0, _views(ui, stage, room - max(sum(width + 8 for width, _draw in found) + 22, _BESIDE_VIEWS)))
    found += work_back_button(ui, shell, taken=sum(width + 8 for width, _draw in found))
    return found


def _found_by_drawing(stage: Stage) -> object:
    """What the foot's controls depend on, but is known only once the stage has been drawn."""
    return stage.has_strays, stage.camera.is_3d and stage.hit_to_face()


def draw_stage(ui: Ui, shell: Shell, gestures: Gestures, stage: FRect) -> None:
    document = shell.lab.document
    lesson = document.content if isinstance(document.content, Lesson) else None
    ui.add(
        Control(
            "stage", stage, press=gestures.press, drag=gestures.drag, release=gestures.release, wheel=gestures.wheel
        )
    )
    has_lifted = ui.pointer.is_finger and not ui.held
    gestures.point_at(ui.pointer if ui.is_hot("stage") and not has_lifted else None)
    controls, found_before = _foot_controls(ui, shell, stage.width), _found_by_drawing(shell.stage)
    spare = _LESSON_CONTROLS if lesson else 0
    size = PRESENTED if shell.presenting else 17
    posed = shell.lab.posed
    table = ProblemTable(ui, shell, posed, stage.width - 36, _MOST_PROBLEM * stage.height) if posed else None
    reserved = sum(width + 8 for width, _draw in controls)
    shell.stage.draw(ui.painter, stage, size, spare, reserved, problem=table.height + 6 if table else 0)
    ui.unsettled |= _found_by_drawing(shell.stage) != found_before or shell.stage.is_unsettled
    if shell.lab.editable:
        _draw_caption_field(ui, shell, FRect(stage.x + 10, stage.y + 9, stage.width - 20 - spare, 32))
    _draw_grips(ui, shell, gestures)
    draw_guess_fields(ui, shell, gestures)
    draw_outcome_fields(ui, shell)
    if table:
        table.draw(stage.x + 18, stage.bottom - FOOT - table.height)
    x = stage.x + 14
    for width, draw in controls:
        draw(FRect(x, stage.bottom - FOOT + 4, width, FOOT - 8))
        x += width + 8
    if shell.touched:  # many boards sense only one finger
        for place, (name, icon) in enumerate((("fit", "fit"), ("zoom_out", "minus"), ("zoom_in", "plus"))):
            rect = FRect(stage.right - 54, shell.stage.camera.viewport.bottom - 46 - 48 * place, 42, 42)
            action_button(ui, shell, name, rect, icon, style="quiet", prefix="stage.")
    if lesson:
        left = stage.right - _LESSON_CONTROLS - 6
        action_button(ui, shell, "previous_step", FRect(left, stage.y + 9, HEIGHT, HEIGHT), "left", style="quiet")
        ui.painter.text(
            f"{document.step + 1} / {len(lesson.steps)}", (left + 62, stage.y + 26), align="center", bold=True, room=56
        )
        action_button(
            ui,
            shell,
            "skip_step",
            FRect(left + 90, stage.y + 9, HEIGHT, HEIGHT),
            "right",
            style="quiet" if shell.lab.asking else "primary",
        )


def _draw_caption_field(ui: Ui, shell: Shell, rect: FRect) -> None:
    control = unseen_field(ui, "caption", rect, " ".join(shell.lab.caption.split()), shell.lab.set_caption)
    if not (shell.presenting or (ui.editor and ui.editor.name == "caption")):
        control.tooltip = _("Click to write your own caption")


def _draw_grips(ui: Ui, shell: Shell, gestures: Gestures) -> None:
    painter, camera = ui.painter, shell.stage.camera
    with painter.clipped(camera.viewport):
        for grip in shell.stage.grips():
            if not abs(place := camera.project(grip.point)[0, :2]).sum() < 1e6:
                continue
            control = Control(
                f"grip.{grip.name}",
                FRect(place[0], place[1], 0, 0).inflate(_GRIP, _GRIP),
                key=partial(gestures.nudge, grip),
            )
            control.press, control.drag, control.release = partial(gestures.take, grip), gestures.drag, gestures.release
            radius = 8.5 if ui.is_hot(ui.add(control).name) else 7.0
            painter.discs(place, radius, painter.theme.surface, alpha=0.7)
            painter.discs(place, radius, painter.theme.accent, rim=2.2)
