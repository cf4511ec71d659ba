import os

import pytest
from hypothesis import settings

os.environ["SDL_VIDEODRIVER"] = os.environ["SDL_AUDIODRIVER"] = "dummy"
os.environ["LANGUAGE"] = "en"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_home(tmp_path, monkeypatch):
    """No test reads or writes a person's settings or documents."""
    monkeypatch.setenv("CAROM_HOME", str(tmp_path / "home"))
    monkeypatch.setattr("platformdirs.user_documents_dir", lambda: str(tmp_path))
