"""Cases with known answers.

Those in textbook.json are published by OpenStax; each names its page.
"""

import json
from pathlib import Path

_FOLDER = Path(__file__).parents[1] / "physics" / "cases"
TEXTBOOK = json.loads((_FOLDER / "textbook.json").read_text())
TOGETHER = json.loads((_FOLDER / "together.json").read_text())
APPARATUS = json.loads((_FOLDER / "apparatus.json").read_text())
WORLDS = json.loads((_FOLDER / "worlds.json").read_text())
