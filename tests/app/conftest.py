import pytest

from tests.support.driver import Driver


@pytest.fixture
def open_window(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    drivers = []

    def open_window(*arguments, **settings):
        drivers.append(Driver(*arguments, **settings))
        return drivers[-1]

    yield open_window
    for driver in drivers:
        driver.close()
