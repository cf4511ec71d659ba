"""Exact collisions of smooth hard spheres in one, two and three dimensions. See docs/python.md."""

from physics import edits
from physics.parts import Barrier, Burst, Peg, Piston, String
from physics.recordings.checking.audit import audit
from physics.recordings.measuring.measurement import measure
from physics.records import Collision, Hit, collide, stick_together
from physics.scenes.scene import Scene
from physics.scenes.scene_file import load_scene, save_scene
from physics.spheres import Spheres
from physics.support.messages import InputError
from physics.timeline.history import History
from physics.world import World

__all__ = [
    "Barrier", "Burst", "Collision", "History", "Hit", "InputError", "Peg", "Piston", "Scene", "Spheres", "String",
    "World", "audit", "collide", "edits", "load_scene", "measure", "save_scene", "stick_together",
]  # fmt: skip
