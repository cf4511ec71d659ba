"""A run reserves only what it needs, and gives it back as soon as it is dropped."""

import gc
import tracemalloc
import weakref

import pytest

from app.state.documents.document import open_document
from app.state.lab import Lab


@pytest.fixture
def no_collector():
    gc.disable()
    yield
    gc.enable()


def test_a_small_scene_reserves_little():
    document = open_document("head-on")
    Lab(document)  # this loads the kernels
    tracemalloc.start()
    try:
        Lab(document)
        assert tracemalloc.get_traced_memory()[1] < 15e6  # bytes; most of it is for trails and graphs
    finally:
        tracemalloc.stop()


def test_a_lab_that_is_dropped_is_freed_at_once(no_collector):
    run = weakref.ref(Lab(open_document("head-on")).source)
    assert run() is None


def test_the_run_of_the_last_scene_is_freed_at_once(open_window, no_collector):
    window = open_window("head-on")
    window.play(0.2)
    run = weakref.ref(window.lab.source)
    window.drop("glancing")
    assert run() is None
