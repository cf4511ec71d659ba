"""Turning the lab into a scene, and knowing what a saved one leaves out."""

from dataclasses import replace
from pathlib import Path

from app.state.documents import Document
from app.state.lab import Lab
from physics import Scene, edits, save_scene


def scene_of(lab: Lab, from_start: bool = False) -> Scene:
    scene = Scene.of(lab.world.restarted() if from_start else lab.world)
    view = lab.view.differences()
    if (row := lab.moment.row(view.pop("frame", None))) is not None:
        view["frame"] = row + 1  # a file numbers its spheres afresh
    elif lab.view.frame == "centre":
        view["frame"] = "centre"
    return replace(scene, title=lab.document.title, note=lab.caption, view=view)


def was_steered(lab: Lab) -> bool:
    """Whether spheres were moved or aimed after the start, which the start does not show."""
    moves = edits.Hold | edits.SetPosition | edits.SetVelocity
    return bool(lab.live and any(each.time > 0 and isinstance(each.edit, moves) for each in lab.live.script().edits))


def save(lab: Lab, path: Path, from_start: bool) -> None:
    """The lab stays unsaved if the file leaves edits out."""
    scene, own = scene_of(lab, from_start), lab.document.content
    if isinstance(own, Scene) and not lab.document.is_built_in:
        scene = replace(scene, title=own.title)
    else:  # it is the person's own scene now, and goes by its file's name
        scene = replace(scene, title="", note="")
    save_scene(scene, path)
    partial = (from_start and was_steered(lab)) or (lab.live and lab.live.has_edits_ahead)
    document = Document(scene, path, revision=object() if partial else lab.revision)
    lab.undo_stacks.rebind(lab.document, document)
    lab.document = document
