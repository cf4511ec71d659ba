"""A class set: a sheet for each student, the key, and the answers as a table."""

from collections.abc import Collection
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from app.exports import tables, worked_hit
from app.exports.diagram import diagram_of
from app.exports.region import TableStyle
from app.exports.templates import filled
from app.state.revealing import outcome_of, self_firing
from app.state.view import View
from app.text import problem
from physics import Collision, InputError, Scene
from physics.scenes.variants import variants
from physics.support.file_kinds import FileKind
from physics.support.files import reason_for, replacing
from physics.support.messages import _

USUALLY_ASKED = ("velocities", "energy")


@dataclass(frozen=True)
class Model:
    """The hit that all the problems are like."""

    title: str
    hit: Collision | None
    names: tuple[str, ...]
    looks: tuple[str, ...]

    @classmethod
    def of(cls, scene: Scene, title: str) -> "Model":
        view = View().overlaid(scene.view)
        hit = outcome_of(self_firing(scene).world(), view)[0]
        rows = [sphere - 1 for sphere in (hit.first, hit.second) if sphere] if hit else []
        return cls(
            title, hit, *(tuple(scene.spheres.value(column, row) for row in rows) for column in ("names", "looks"))
        )


def write_set(
    model: Model, folder: Path, copies: int, seed: int, vary: Collection[str], ask: Collection[str], style: TableStyle
) -> None:
    hits = variants(model.hit, copies, seed, vary)
    if not problem.questions(hits[0], ask):
        raise InputError(_("choose at least one question that suits this hit"))
    sheets = [
        {
            "label": _("Copy {copy}").format(copy=number),
            "statement": problem.statement(hit, model.names).replace(" = ", "\xa0=\xa0"),
            "questions": problem.questions(hit, ask),
            "diagram": diagram_of(hit, model.looks, problem.is_placed(hit)),
            "steps": worked_hit.steps(hit, placed=problem.is_placed(hit)),
            "working": problem.further_working(hit, ask),
        }
        for number, hit in enumerate(hits, 1)
    ]
    words = {"name": _("Name and class"), "key": _("Key"), "set": _("Set {seed}").format(seed=seed)}
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"{folder}: " + _("cannot write it ({reason}); nothing was changed").format(reason=reason_for(error))
        ) from None
    with ExitStack() as files:  # none replaces an older one unless all three could be written
        for name in ("sheets.html", "key.html"):
            draft = files.enter_context(replacing(folder / name, FileKind.PAGE))
            draft.write_bytes(filled(name, title=model.title, sheets=sheets, words=words))
        tables.export_answers(hits, model.names, folder / "answers.csv", style)
