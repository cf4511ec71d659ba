"""`carom [SCENE]`"""

from argparse import Namespace

from app.cli.output import recording_options
from app.window.launch import launch


def main(options: Namespace) -> int:
    launch(options.scene, recording_options(options))
    return 0
