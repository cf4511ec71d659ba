"""What decides a class set, its name, and how to make it again."""

import hashlib
import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from app.state.commands.revealing import outcome_of, self_firing
from app.state.documents.document import Document, open_document
from app.state.view import View
from app.text import numbers, problem
from physics import Collision, InputError, Scene
from physics.problems import VARIABLES, checked_hit, variants
from physics.support import _

USUALLY_ASKED = ("velocities", "energy")


def _givens(hit: Collision) -> list[str]:
    """All that problems take from a hit, without the last digits, which depend on where and when it happened."""
    offset = np.subtract(hit.x2, hit.x1) if hit.second else hit.normal
    values = (hit.m1, hit.m2, hit.r1, hit.r2, hit.e, *hit.v1, *hit.v2, *offset)
    if hit.friction:
        values += (hit.friction, hit.tangential_restitution, hit.k1, hit.k2, *hit.spin1, *hit.spin2)
    energy = [hit.energy_lost] if hit.kind == "burst" else []
    if hit.kind == "kick" or hit.together:
        values = tuple(each for body in hit.everyone for each in (body.mass, body.radius, *body.before, *body.after))
    return [hit.kind, str((hit.first, hit.second, hit.wall)), *(f"{each + 0.0:.9g}" for each in (*values, *energy))]


def _main_hit(scene: Scene) -> Collision | None:
    return outcome_of(self_firing(scene).world(), View().overlaid(scene.view))[0]


def _rubs_on_the_ground(hit: Collision) -> bool:
    """Whether friction pushes out of the track or the plane, as it does when a rolling ball hits a rough one."""
    return hit.kind == "hit" and math.hypot(*hit.sideways[len(hit.v1) :]) > numbers.ROUNDING * abs(hit.impulse)


def _of_its_bodies(scene: Scene, hit: Collision, column: str) -> tuple[str, ...]:
    return tuple(scene.spheres.value(column, body.sphere - 1) for body in hit.everyone)


@dataclass(frozen=True, eq=False)
class Model:
    """The hit that all the problems are like, and the scene that it is from."""

    scene: Scene
    hit: Collision
    built_in: str = ""  # the name of a built-in scene that gives the same problems

    @classmethod
    def of(cls, scene: Scene, document: Document) -> "Model":
        """`scene` is the document's as it is shown, perhaps with edits."""
        speed = View().overlaid(scene.view).speed  # the only part of the view that the hit may depend on
        scene = replace(scene, title=document.title, note="", view=View(speed=speed).differences())
        model = cls(scene, checked_hit(_main_hit(scene)))
        if _rubs_on_the_ground(model.hit):
            raise InputError(
                _(
                    "a worksheet has no ground, but here the ground takes part of the hit’s sideways impulse; "
                    "set μ between spheres and at the walls to 0"
                )
            )
        if document.is_built_in and (original := open_document(document.path).scene):
            original = document.as_shown(replace(original, title=document.title))
            if (hit := _main_hit(original)) and cls(original, hit).essence == model.essence:
                return replace(model, built_in=document.whole_stem)
        return model

    @property
    def names(self) -> tuple[str, ...]:
        return _of_its_bodies(self.scene, self.hit, "names")

    def statement(self, hit: Collision) -> str:
        """Of one copy. Only a world with friction records the spins."""
        return problem.statement(hit, self.names, among_friction=self.hit.has_spins)

    @property
    def looks(self) -> tuple[str, ...]:
        return _of_its_bodies(self.scene, self.hit, "looks")

    @property
    def essence(self) -> list[str]:
        """What sets are made from. A built-in scene's words are left out, since they follow the language."""
        words = [self.built_in] if self.built_in else [self.scene.title, *self.names]
        return [*words, *self.looks, *_givens(self.hit)]

    @property
    def variable_labels(self) -> dict[str, str]:
        velocities = _("Velocities and the energy") if self.hit.kind == "burst" else _("Velocities")
        velocities = _("The energy") if self.hit.others_pushing else velocities
        return {"masses": _("Masses"), "velocities": velocities, "aim": _("The aim"), "e": _("Restitution e")}


@dataclass(frozen=True, eq=False)
class ClassSet:
    model: Model
    seed: int
    vary: tuple[str, ...]
    ask: tuple[str, ...]
    hits: list[Collision]  # one for each copy

    @classmethod
    def of(cls, model: Model, copies: int, seed: int, vary: Collection[str], ask: Collection[str]) -> "ClassSet":
        if not ask:
            raise InputError(_("choose at least one question that suits this hit"))
        for question in ask:
            if not problem.can_ask(model.hit, question):
                message = _("“{name}” cannot be asked in this scene: {reason}")
                raise InputError(message.format(name=question, reason=_why_not_asked(model.hit)))
        varied = tuple(each for each in VARIABLES if each in vary)
        asked = tuple(each for each in problem.QUESTIONS if each in ask)
        return cls(model, seed, varied, asked, variants(model.hit, copies, seed, varied))

    @cached_property
    def name(self) -> str:
        """The seed, and a code for all else that decides the problems. More copies do not change it."""
        # The first problem is in it too, in case another version of Carom draws other numbers.
        decisive = (self.model.essence, self.vary, self.ask, _givens(self.hits[0]))
        return f"{self.seed}-{hashlib.sha256(ascii(decisive).encode()).hexdigest()[:6].upper()}"

    @property
    def scene_file(self) -> str | None:
        """Any scene but a built-in one is kept with the set, since it may be unsaved, or be changed later."""
        return None if self.model.built_in else f"set-{self.name}.toml"

    @property
    def command(self) -> str:
        """The one that makes it again, in a folder of its own."""
        return (
            f"carom worksheet {self.scene_file or self.model.built_in} --copies {len(self.hits)} --seed {self.seed}"
            f" --vary={','.join(self.vary)} --ask={','.join(self.ask)} -o set-{self.name}"
        )


def _why_not_asked(hit: Collision) -> str:
    if hit.second is None:
        return _("one body hits a wall")
    if len(hit.v1) == 1:
        return _("the bodies move along one line")
    if hit.kind == "stuck":
        return _("bodies that stick leave along one path")
    return _("the bodies burst apart, and are not aimed")
