"""What people do to a measured experiment: weigh its bodies, move a fitted range, and go from hit to hit."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from app.state.documents.document import Document, SetUp
from app.state.lab import Lab
from app.state.sources.measured import Measured
from physics.measuring import MeasuredHit, Measurement, Windows
from physics.scenes import built_in
from physics.support import validation


def _change(lab: Lab, source: Measured, measurement: Measurement, gesture: object = None) -> None:
    """A new source takes the old one's place, so that undoing brings that one back."""
    picked, at_picked, time = lab.player.picked, lab.player.at_picked, source.time
    changed = source.repeated()
    changed.show(measurement)
    with lab.undo.step(gesture):
        lab.document = replace(lab.document, content=measurement)
        changed.seek(float(changed.log.time_of(picked)) if picked is not None and at_picked else time)
        lab.player.source = changed
    lab.experiments.note_measurement(lab.document)


def set_mass(lab: Lab, source: Measured, name: str, mass: float) -> None:
    """For this run, and for any other in which that body has no mass yet."""
    measurement, mass = source.replay.measurement, validation.positive(mass, "mass")
    everywhere = {(run, name): mass for run in range(1, len(measurement.runs) + 1)}
    _change(lab, source, measurement.with_masses(everywhere | measurement.masses | {(source.replay.run, name): mass}))


def set_windows(lab: Lab, source: Measured, serial: int, windows: Windows, gesture: object = None) -> None:
    measurement, old = source.replay.measurement, source.replay.hits[serial]
    hits = [hit.within(windows) if hit is old else hit for hit in measurement.hits]
    _change(lab, source, replace(measurement, hits=hits), gesture)


def show_run(lab: Lab, source: Measured, path: Path, run: int, hit: MeasuredHit | None = None) -> None:
    measurement = lab.experiments.measured[path]
    if (lab.document.path, source.replay.run) != (path, run):
        lab.open(Document(measurement, path, path in built_in("recordings").values(), run=run))
    if hit:
        lab.show_hit([each for each in measurement.hits if each.run == run].index(hit))


def make_scene(lab: Lab, source: Measured, serial: int) -> None:
    scene = source.replay.scene(source.replay.hits[serial], source.e_for(serial))
    document = Document(scene, lab.document.path.with_name(lab.document.stem + ".toml"), is_new=True)
    lab.open(document, SetUp(scene, np.arange(1, len(scene.spheres) + 1)))
