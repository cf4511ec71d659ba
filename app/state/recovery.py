"""Keeping unsaved work on disk, so that the launch after a crash can offer it."""

import threading
import time
import uuid
from contextlib import suppress
from pathlib import Path

from app.resources import home
from app.state.lab import Lab
from app.state.saving import scene_of, was_steered
from physics import InputError, Scene, save_scene

_MOST_REBUILT = 2000  # spheres
_PAUSE = 1.0  # s between copies, plus a millisecond for each sphere


def left_behind() -> list[Path]:
    """Copies from earlier runs, the newest first."""
    return sorted(home().glob("unsaved-*.toml"), reverse=True)


def _worth_keeping(lab: Lab) -> Scene:
    """The set-up, if it holds all the edits and is quick to rebuild; or else this moment."""
    if lab.source.time > 0 and len(lab.world) <= _MOST_REBUILT and not was_steered(lab):
        with suppress(InputError):
            return scene_of(lab, from_start=True)
    return scene_of(lab)


class Recovery:
    def __init__(self) -> None:
        self._path = home() / f"unsaved-{time.time_ns()}-{uuid.uuid4().hex[:6]}.toml"
        self._kept: object = None
        self._not_before = 0.0
        self._writer: threading.Thread | None = None

    def keep(self, lab: Lab, at_once: bool = False) -> None:
        if not (lab.unsaved and lab.live):
            self.discard()
        elif (at_once or time.monotonic() >= self._not_before) and (
            self._kept is not lab.revision or not self._path.exists()  # another window may have discarded it
        ):
            self.wait()
            self._kept, self._not_before = (lab.revision, time.monotonic() + _PAUSE + len(lab.world) / 1000)
            self._writer = threading.Thread(target=self._write, args=[_worth_keeping(lab)])
            self._writer.start()

    def _write(self, scene: Scene) -> None:
        with suppress(OSError, InputError):  # a safety net must not itself get in the way
            home().mkdir(parents=True, exist_ok=True)
            save_scene(scene, self._path)

    def wait(self) -> None:
        if self._writer:
            self._writer.join()

    def discard(self) -> None:
        if self._kept is not None:
            self.wait()
            self._kept = None
            with suppress(OSError):
                self._path.unlink()
