"""Opening what a person names: a scene, a lesson or a recording, built in or from a file."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from app.state.view import View
from physics import Scene
from physics.observables import Moment
from physics.recordings.checking.audit import audit_recording
from physics.recordings.checking.expectations import Expectations
from physics.recordings.checking.reading import MissingSizes, read_recording
from physics.recordings.checking.report import Report
from physics.recordings.measuring.measurement import Measurement, measure
from physics.recordings.recording import Recording
from physics.recordings.table_header import NoHeader, PositionsOnly
from physics.scenes.scene_file import built_in, find, parse_scene
from physics.scenes.toml_table import Table, parse_toml, read_text, read_toml
from physics.scenes.typed_file import TypedScene
from physics.support import validation
from physics.support.arrays import Array
from physics.support.file_kinds import FileKind, kind_of
from physics.support.files import naming
from physics.support.messages import N_, InputError, _, pgettext

MOST_SPHERES_SHOWN = 200_000
_MOST_STEPS = 200
RECORDING_SUFFIXES = (".csv", ".tsv", ".txt")
_EXAMPLES = {  # the title and the note of each built-in recording
    "swapped-masses": (
        N_("A faulty recording"),
        N_("Another engine’s states, checked against the law. One of its two hits is wrong."),
    ),
    "simulated-pucks": (
        N_("Two pucks on film (simulated)"),
        N_("A simulated film of pucks of 50 g and 80 g, with 1 mm of noise. Drop your own file here to measure it."),
    ),
}


@dataclass(frozen=True)
class LessonStep:
    caption: str
    scene: Scene


@dataclass(frozen=True)
class Lesson:
    title: str
    note: str
    steps: list[LessonStep]


@dataclass(frozen=True)
class RecordingOptions:
    known: Expectations = field(default_factory=Expectations)
    mass: float | None = None
    radius: float | None = None
    masses: Sequence[float] | None = None
    columns: str | None = None
    measuring: bool = False  # even if the file could be checked


@dataclass(frozen=True)
class Checked:
    recording: Recording
    report: Report
    options: RecordingOptions

    @property
    def known(self) -> Expectations:
        return self.options.known


@dataclass(frozen=True, eq=False)
class SetUp:
    """A scene taken from the lab. Its spheres keep their ids, and its view's `frame` is one of those."""

    scene: Scene
    ids: Array


@dataclass(frozen=True, eq=False)
class Projection:
    """A scene that was put into other dimensions, and the one that it came from."""

    original: SetUp
    original_revision: object
    result: Scene
    result_revision: object


@dataclass(frozen=True, eq=False)
class Document:
    content: Scene | Lesson | Checked | Measurement
    path: Path
    is_built_in: bool = False
    step: int = 0  # of a lesson, from 0; or a measured file's run, from 1
    revision: object = field(default_factory=object)  # the state of the lab that the file holds
    is_new: bool = False  # `path` is only a suggestion; nothing has been saved there
    ids: Array | None = None  # of the scene's spheres, if they do not simply count from 1
    typed: TypedScene | None = None  # a person's own scene file, as it was last read or written
    changed_steps: Mapping[int, SetUp] = field(default_factory=dict)  # a lesson's other steps with unsaved edits

    @property
    def stem(self) -> str:
        """For the names of the files that are made from it."""
        stem = re.sub(r"^\d+-", "", self.path.stem) if self.is_built_in else self.path.stem
        return f"{stem}-{self.step + 1}" if isinstance(self.content, Lesson) else stem

    def _shown(self, text: str) -> str:
        return _(text) if self.is_built_in else text

    def name_shown(self, name: str) -> str:
        """A built-in scene's names for its bodies are translated."""
        return pgettext("body", name) if self.is_built_in and name else name

    @property
    def scene(self) -> Scene | None:
        if isinstance(self.content, Lesson):
            return self.content.steps[self.step].scene
        return self.content if isinstance(self.content, Scene) else None

    @property
    def title(self) -> str:
        if isinstance(self.content, Checked | Measurement):
            return _(describe(self.path)[0]) if self.is_built_in else self.path.name
        return self._shown(self.content.title) or self.path.stem

    def caption_for(self, moment: Moment) -> str:
        """A built-in scene's note no longer holds once it has other spheres or dimensions. A person's own stays."""
        if self.is_built_in and isinstance(self.content, Scene):
            return _(self.content.note) * (self.content.spheres.positions.shape == moment.spheres.positions.shape)
        if isinstance(self.content, Checked | Measurement):
            return _(describe(self.path)[1]) if self.is_built_in else ""
        if isinstance(self.content, Lesson):
            return self._shown(self.content.steps[self.step].caption)
        return self._shown(self.content.note)


def all_built_in() -> dict[str, Path]:
    return built_in("scenes") | built_in("lessons") | built_in("recordings")


def describe(path: Path) -> tuple[str, str]:
    """A built-in file's title and note, without building its spheres."""
    if path.suffix == ".csv":
        return _EXAMPLES[path.stem.partition("-")[2]]
    content = read_toml(path)
    return content["title"], content["note"]


def open_document(
    name: str | Path,
    options: RecordingOptions | None = None,
    most_spheres: int = MOST_SPHERES_SHOWN,
    progress: Callable[[float], None] = lambda share: None,
) -> Document:
    known = all_built_in()
    path = find(name, known)
    is_built_in = path in known.values()
    suffix = path.suffix.lower()
    if suffix in RECORDING_SUFFIXES or (suffix != ".toml" and kind_of(path) not in (FileKind.SCENE, FileKind.LESSON)):
        return Document(_checked_or_measured(path, options or RecordingOptions(), progress), path, is_built_in)
    text = read_text(path)
    with naming(path):
        table = parse_toml(text, most_spheres)
        if "step" in map(str.lower, table):
            return Document(_lesson(table, path.parent, most_spheres), path, is_built_in)
        scene = _scene(table, most_spheres)
    typed = None if is_built_in else TypedScene(text, np.arange(1, len(scene.spheres) + 1))
    return Document(scene, path, is_built_in, typed=typed)


def _checked_or_measured(
    path: Path, options: RecordingOptions, progress: Callable[[float], None]
) -> Checked | Measurement:
    """An engine's states are checked, and an instrument's positions are measured."""
    if not (options.measuring or options.masses or options.columns):
        try:
            return check_file(path, options, progress)
        except (PositionsOnly, NoHeader):
            pass
        except MissingSizes as error:
            if not error.from_instrument:
                raise
    return measure(path, options.masses, options.columns)


def check_file(path: Path, options: RecordingOptions, progress: Callable[[float], None]) -> Checked:
    recording = read_recording(path, options.mass, options.radius, lambda share: progress(0.7 * share))
    with naming(path):
        return Checked(recording, audit_recording(recording, options.known), options)


def _scene(table: dict[str, Any], most_spheres: int) -> Scene:
    scene = parse_scene(table, most_spheres)
    _check_frame(View().overlaid(scene.view), scene)
    return scene


def _check_frame(view: View, scene: Scene) -> None:
    if isinstance(view.frame, int) and view.frame > len(scene.spheres):
        raise InputError("view: frame: " + _("there is no sphere {number}; ids count from 1").format(number=view.frame))


def _lesson(content: dict[str, Any], folder: Path, most_spheres: int) -> Lesson:
    table, steps = Table(content, ("format", "title", "note", "step")), []
    if not 1 <= len(table.entries("step")) <= _MOST_STEPS:
        raise InputError(_("step: a lesson has from 1 to {limit} steps").format(limit=_MOST_STEPS))
    # A lesson's captions quote its scenes' numbers, so one of format 1 gets the scenes as they were then.
    known = built_in("scenes") | (built_in("format-1") if table.whole("format", 1) == 1 else {})
    scenes: dict[Path, Scene] = {}
    for number, entry in enumerate(table.entries("step"), 1):
        with naming(_("step {number}").format(number=number)):
            step = Table(entry, ("scene", "caption", "restitution", "view"))
            step.need("scene")
            name = step.text("scene")
            path = folder / name if "." in name or "/" in name else find(name, known)
            if path not in scenes:
                scene_table = read_toml(path, most_spheres)
                with naming(path):
                    scenes[path] = _scene(scene_table, most_spheres)
            scene = scenes[path]
            view = View().overlaid(scene.view).overlaid(step.get("view", {}))
            _check_frame(view, scene)
            e = validation.fraction(step.amount("restitution", "", scene.restitution), "restitution")
            steps.append(LessonStep(step.text("caption"), replace(scene, restitution=e, view=view.differences())))
    return Lesson(table.text("title"), table.text("note"), steps)
