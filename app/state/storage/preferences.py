"""The preferences that are remembered from one launch to the next."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from app.text import language
from physics import InputError
from physics.support import FileKind, home, replacing

TEXT_SIZES = (0.85, 1.0, 1.15, 1.3, 1.5, 1.75)
_MOST_RECENT = 10


@dataclass
class Preferences:
    language: str = ""  # empty: the system's
    theme: str = "light"
    text_size: float = 1.0
    sound: bool = False
    panel: bool = True
    folder: str = ""  # where a file was last opened or saved
    recent: list[str] = field(default_factory=list)  # a person's own scenes and lessons, the latest first

    def remember(self, path: Path) -> None:
        self.recent = list(dict.fromkeys([str(path.absolute()), *self.recent]))[:_MOST_RECENT]

    @classmethod
    def load(cls) -> "Preferences":
        """Whatever is missing or damaged keeps its default."""
        settings = cls()
        choices = {"language": language.available(), "theme": ("light", "dark"), "text_size": TEXT_SIZES}
        with suppress(OSError, ValueError, RecursionError):
            saved = json.loads((home() / "settings.json").read_text(encoding="utf-8"))
            for key, default in asdict(settings).items():
                value = saved.get(key) if isinstance(saved, dict) else None
                if type(value) is type(default) and value in choices.get(key, [value]):
                    setattr(settings, key, value)
        settings.recent = [each for each in settings.recent if isinstance(each, str)][:_MOST_RECENT]
        return settings

    def save(self) -> None:
        """Preferences are not worth an error message."""
        with suppress(OSError, InputError):
            home().mkdir(parents=True, exist_ok=True)
            with replacing(home() / "settings.json", FileKind.OWN_DATA) as draft:
                draft.write_text(json.dumps(asdict(self), indent=2), encoding="utf-8")
