"""`carom list`"""

from argparse import Namespace

from app.cli.output import print_table
from app.state.documents.document import all_built_in, describe
from physics.scenes import built_in
from physics.support import _


def main(options: Namespace) -> int:
    paths = all_built_in() if options.all else built_in("scenes")
    print_table([(name, *map(_, describe(path))) for name, path in paths.items()])
    return 0
