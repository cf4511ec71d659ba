"""Exact collisions of smooth hard spheres in one, two and three dimensions. See docs/python.md."""

from physics import edits
from physics.checking.audit import audit
from physics.history import History
from physics.messages import InputError
from physics.records import Collision, Hit, collide
from physics.scene import Scene
from physics.scene_file import load_scene, save_scene
from physics.spheres import Spheres
from physics.world import World

__all__ = [
    "Collision", "History", "Hit", "InputError", "Scene", "Spheres", "World", "audit", "collide",
    "edits", "load_scene", "save_scene",
]  # fmt: skip
