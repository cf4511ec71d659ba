"""`carom render`"""

from argparse import Namespace
from pathlib import Path

from app.cli.output import finish
from app.exports.pictures import export_picture
from app.stage.stage import Stage
from app.state.documents import open_document
from app.state.lab import Lab
from app.state.scales import Framing
from physics.support import validation
from physics.support.messages import _


def main(options: Namespace) -> int:
    until = validation.not_negative(options.until, "--until")
    lab = Lab(open_document(options.scene))
    settings: dict[str, object] = {"preview": False, "predict": False, "table": False}
    for names, shown in ((options.show, True), (options.hide, False)):
        settings |= {name.strip().replace("-", "_"): shown for name in names.split(",") if name.strip()}
    if options.speed is not None:
        settings["speed"] = options.speed
    lab.view = lab.view.overlaid(settings)
    lab.reframe(Framing.of(lab.moment, lab.view.speed))
    job = export_picture(Stage(lab), Path(options.output), until, options.size, options.theme)
    finish(job, _("Rendering"))
    return 0
