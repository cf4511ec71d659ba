"""Start or update a translation: python -m tests.support.catalogue de"""

import io
import re
import sys
import tomllib
from pathlib import Path

from babel.messages import Catalog, pofile
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir

ROOT = Path(__file__).parents[2]


def template():
    """Every text of the source, the scenes and the lessons."""
    catalogue = Catalog(project="Carom", copyright_holder="The Carom developers", fuzzy=False)
    for package in ("app", "physics"):
        for _, _, message, _, context in extract_from_dir(ROOT / package, keywords=DEFAULT_KEYWORDS):
            if message:
                catalogue.add(message, context=context)
    for path in sorted([*ROOT.glob("assets/scenes/*.toml"), *ROOT.glob("assets/lessons/*.toml")]):
        content = tomllib.loads(path.read_text("utf-8"))
        steps = content.get("step", [])
        for text in (content["title"], content["note"], *(s[key] for s in steps for key in ("question", "answer"))):
            catalogue.add(text)
        scenes = [content, *(step["scene"] for step in steps if isinstance(step.get("scene"), dict))]
        for sphere in (each for scene in scenes for each in scene.get("sphere", [])):
            if "name" in sphere:
                catalogue.add(sphere["name"], context="body")
    return catalogue


def read(code):
    path = ROOT / "assets" / "translations" / f"{code}.po"
    if not path.exists():
        return Catalog(code, project="Carom", header_comment="", fuzzy=False)
    with path.open("rb") as file:
        return pofile.read_po(file)


def write(code, catalogue):
    text = io.BytesIO()
    pofile.write_po(text, catalogue, width=100, no_location=True, ignore_obsolete=True)
    kept = re.sub(rb'"(Report-Msgid|POT?-Creation|PO-Revision).*\n', b"", text.getvalue())
    (ROOT / "assets" / "translations" / f"{code}.po").write_bytes(kept)


if __name__ == "__main__":
    updated = read(sys.argv[1])
    updated.update(template(), no_fuzzy_matching=True, update_creation_date=False)
    write(sys.argv[1], updated)
