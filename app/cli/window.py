"""`carom [SCENE]`"""

from argparse import Namespace
from dataclasses import replace

from app.cli.output import recording_options
from app.window import warm_up
from app.window.launch import launch


def main(options: Namespace) -> int:
    if options.compile:
        warm_up.JOBS[options.compile]()
    else:
        launch(options.scene, replace(recording_options(options), masses=options.masses, columns=options.columns))
    return 0
