"""`carom worksheet`"""

from argparse import Namespace
from collections.abc import Collection
from pathlib import Path

from app.exports.region import TableStyle
from app.exports.worksheet import USUALLY_ASKED, Model, write_set
from app.state.documents import open_document
from app.text.problem import QUESTIONS
from physics import InputError
from physics.scenes.variants import VARIABLES, usually_varied
from physics.support import validation
from physics.support.messages import _


def _chosen(text: str | None, usual: Collection[str], known: Collection[str], option: str) -> Collection[str]:
    names = usual if text is None else [name.strip().lower() for name in text.split(",") if name.strip()]
    for name in names:
        validation.one_of(name, known, option)
    return names


def main(options: Namespace) -> int:
    ask = _chosen(options.ask, USUALLY_ASKED, QUESTIONS, "--ask")
    document = open_document(options.scene)
    if not document.scene:
        raise InputError(f"{options.scene}: " + _("this is a recording; give a scene"))
    model = Model.of(document.as_shown(document.scene), document.title)
    vary = _chosen(options.vary, usually_varied(model.hit), VARIABLES, "--vary")
    write_set(model, Path(options.output), options.copies, options.seed, vary, ask, TableStyle())
    return 0
