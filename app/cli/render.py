"""`carom render`"""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from app.cli.output import finish
from app.exports.page import export_page
from app.exports.pictures import export_picture
from app.stage.stage import Stage
from app.state.documents import open_document
from app.state.lab import Lab
from app.state.lessons import Lesson
from app.state.played_back import Filmed
from app.state.scales import Framing
from app.state.view import View
from physics import InputError
from physics.support import validation
from physics.support.messages import _


def _asked_for(options: Namespace) -> dict[str, object]:
    settings: dict[str, object] = {} if options.speed is None else {"speed": options.speed}
    for names, shown in ((options.show, True), (options.hide, False)):
        settings |= {name.strip().replace("-", "_"): shown for name in names.split(",") if name.strip()}
    return settings


def _with_view(lesson: Lesson, settings: dict[str, object]) -> Lesson:
    for index, step in enumerate(lesson.steps):
        view = View().overlaid(step.scene.view).overlaid(settings)
        lesson = lesson.with_step(index, scene=replace(step.scene, view=view.differences()))
    return lesson


def main(options: Namespace) -> int:
    until = validation.not_negative(options.until, "--until")
    document, path = open_document(options.scene), Path(options.output)
    if path.suffix.lower() in (".html", ".htm"):
        if not document.scene:
            raise InputError(f"{options.scene}: " + _("this is a recording; give a scene"))
        finish(export_page(_with_view(document.lesson_as_shown(), _asked_for(options)), path, until), _("Rendering"))
        return 0
    lab = Lab(document)
    lab.view = lab.view.overlaid({"preview": False, "predict": False, "table": False} | _asked_for(options))
    if not isinstance(lab.source, Filmed):
        lab.reframe(Framing.of(lab.moment, lab.view.speed))
    job = export_picture(Stage(lab), path, until, options.size, options.theme)
    finish(job, _("Rendering"))
    return 0
