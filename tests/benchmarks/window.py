"""The real window. It uses the display if there is one, and SDL's dummy driver if not."""

import math
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import pygame
import pymunk.pygame_util

from app.state.documents import Document
from physics import Scene, World
from tests.benchmarks.engine import fastest_pymunk
from tests.benchmarks.timing import FRAME, interleaved, row
from tests.support.driver import Driver
from tests.support.worlds import gas

# Runs the real command, and reports when its loop starts and what the next idle seconds cost.
_LAUNCH = """
import os, sys, threading, time
from app.cli.main import main
from app.window.window import Window
def watch():
    print(time.time(), flush=True)
    time.sleep(1); start = time.process_time(); time.sleep(3)
    print((time.process_time() - start) / 3, flush=True); os._exit(0)
run = Window.run
Window.run = lambda self: (self.frame([], 0), threading.Thread(target=watch).start(), run(self))
main([])
"""


def playing(count, dimensions):
    driver = Driver()
    driver.lab.open(Document(Scene.of(World(**gas(count, dimensions))), Path("gas.toml")))
    driver.lab.player.play(True)
    driver.frames(10)
    return driver


def whole_frames():
    space, surface = fastest_pymunk(gas(10_000)), pygame.Surface((1280, 720))
    options = pymunk.pygame_util.DrawOptions(surface)
    options.flags = options.DRAW_SHAPES
    options.transform = pymunk.Transform(3.5, 0, 0, 3.5, 640, 360)

    def peer_frame():
        space.step(FRAME)
        surface.fill("white")
        space.debug_draw(options)

    drivers = [playing(10_000, 2), playing(10_000, 3)]
    peer, *own = interleaved((peer_frame, 4), *((driver.frames, 30) for driver in drivers))
    for dimensions, frame, least, driver in zip((2, 3), own, (8, 6), drivers, strict=True):
        result = f"{peer / frame:.1f}× ({frame * 1e3:.1f} ms against {peer * 1e3:.0f})"
        kept_up = driver.lab.player.pace > 0.97
        yield row(
            f"Whole frame, 10,000, {dimensions}D", result, f"≥ {least}× pymunk", peer / frame >= least and kept_up
        )
        driver.close()
    driver = playing(100_000, 2)
    (frame,) = interleaved((driver.frames, 15))
    result = f"{1 / frame:.0f} fps, each advancing {driver.lab.player.pace:.0%} of 1/60 s"
    yield row("Whole frame, 100,000, 2D", result, "30 fps is the aim", None)
    driver.close()


def gestures():
    plain = playing(10_000, 2)
    dragging = (("Dragging a sphere", None), ("Dragging a sphere, paused,", None))
    for label, name in (*dragging, ("Sliding e", "e.slider"), ("Sliding a mass", "mass.slider.1")):
        driver = playing(10_000, 2)
        driver.lab.player.play("paused" not in label)
        start = driver.place(name) if name else driver.on_stage(driver.lab.world.positions[0])
        if name == "e.slider":  # near 1, so that the gas stays as busy as the plain one
            start = (driver.ui.find(name).rect.right - 11, start[1])
        driver.press(start)

        def wiggle(driver=driver, start=start, size=2.5 if name == "e.slider" else 25, turn=[0]):  # noqa: B006
            turn[0] += 1
            at = start[0] + size * math.sin(turn[0]), start[1]
            driver.window.frame([pygame.Event(pygame.MOUSEMOTION, pos=at)], FRAME)

        usual, busy = interleaved((plain.frames, 30), (wiggle, 30))
        result = f"{busy / usual:.2f}× a plain frame"
        yield row(f"{label} among 10,000", result, "≤ 1.5×", busy / usual <= 1.5 and driver.lab.unsaved)
        driver.close()
    plain.close()


def launching():
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"NUMBA_CACHE_DIR": folder}
        run = partial(subprocess.run, env=environment, capture_output=True, text=True, check=True)
        results = []
        for _ in range(4):
            start = time.time()
            ready, idle = map(float, run([sys.executable, "-c", _LAUNCH]).stdout.split()[-2:])
            results.append((ready - start, idle))
            if len(results) == 1:  # its helper is still compiling, which must not slow the next ones
                while not any(Path(folder).rglob("*book_bodies*.nbc")) and time.time() < start + 300:
                    time.sleep(0.2)
                complete = time.time() - start
    first, (usual, idle) = results[0][0], sorted(results[1:])[1]
    yield row("Launch to a usable window", f"{usual:.2f} s", "about 1.5 s", usual <= 1.65)
    yield row("First launch", f"{first:.1f} s", "about 15 s", first <= 16.5)
    yield row("The same, until heaps and glue are compiled too", f"{complete:.0f} s", "reported", None)
    yield row("Paused and untouched", f"{idle:.1%} of a core", "< 5%", idle < 0.05)


BENCHMARKS = (launching, whole_frames, gestures)
