"""Cases with known answers.

Those in textbook.json are published by OpenStax; each names its page.
"""

import json
from pathlib import Path

from numpy.testing import assert_allclose

_FOLDER = Path(__file__).parents[1] / "physics" / "cases"
TEXTBOOK = json.loads((_FOLDER / "textbook.json").read_text())
TOGETHER = json.loads((_FOLDER / "together.json").read_text())
APPARATUS = json.loads((_FOLDER / "apparatus.json").read_text())
WORLDS = json.loads((_FOLDER / "worlds.json").read_text())
FRICTION = json.loads((_FOLDER / "friction.json").read_text())
SURFACES = json.loads((_FOLDER / "surfaces.json").read_text())


def assert_as_expected(world, expected, tolerance):
    """Each name is one of the world's, or `hits` or `highest`. None means any value."""
    derived = {"hits": world.sphere_hits + world.wall_hits, "highest": world.positions[:, -1].max()}
    for name, wanted in expected.items():
        found = derived[name] if name in derived else getattr(world, name)
        if isinstance(wanted, list):
            found, wanted = zip(*(pair for pair in zip(found, wanted, strict=True) if pair[1] is not None), strict=True)
        assert_allclose(found, wanted, rtol=0, atol=tolerance, err_msg=name)
