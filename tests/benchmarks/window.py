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

from app.state.documents.document import Document
from physics import History, Scene, World
from tests.benchmarks.engine import fastest_pymunk, warmed
from tests.benchmarks.timing import FRAME, interleaved, row
from tests.support.driver import Driver
from tests.support.worlds import gas

# Runs the real command, and reports when its first frame is done, and what the next idle seconds cost.
_LAUNCH = """
import os, sys, threading, time
from app.__main__ import start
def watch():
    print(time.time(), flush=True)
    time.sleep(1); began = time.process_time(); time.sleep(3)
    print((time.process_time() - began) / 3, flush=True); os._exit(0)
import pygame
class Clock:
    real, ticks = pygame.time.Clock(), 0
    def tick(self, rate):
        self.ticks += 1
        self.ticks == 1 and threading.Thread(target=watch).start()
        self.real.tick(rate)
pygame.time.Clock = Clock
start()
"""


def playing(count, dimensions):
    driver = Driver()
    driver.lab.open(Document(Scene.of(World(**gas(count, dimensions))), Path("gas.toml")))
    driver.lab.player.play(True)
    driver.frames(10)
    return driver


_front = []


def in_front(driver, work=None):
    """Windows that take turns lie on each other, and a covered one would be spared the cost of being shown."""

    def uncovered():
        if _front != [driver]:
            _front[:] = [driver]
            driver.screen.focus()
        (work or driver.frames)()

    return uncovered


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
    peer, *own = interleaved((peer_frame, 4), *((in_front(driver), 30) for driver in drivers))
    for dimensions, frame, least, driver in zip((2, 3), own, (8, 6), drivers, strict=True):
        result = f"{peer / frame:.1f}× ({frame * 1e3:.1f} ms against {peer * 1e3:.0f})"
        kept_up = driver.lab.player.pace > 0.97
        yield row(
            f"Whole frame, 10,000, {dimensions}D", result, f"≥ {least}× pymunk", peer / frame >= least and kept_up
        )
        driver.close()


def large_frames():
    for dimensions, repeats in ((2, 20), (3, 6)):
        driver, history = playing(100_000, dimensions), History(warmed(gas(100_000, dimensions)))
        driver.window.budget = 1  # so that each frame advances a whole 1/60 s
        frame, physics = interleaved(
            (driver.frames, repeats), (lambda h=history: h.seek(h.world.time + FRAME), repeats)
        )
        result = f"{frame / physics:.2f}× its physics ({frame * 1e3:.1f} ms against {physics * 1e3:.1f})"
        result += f"; {1 / frame:.0f} fps"
        target = ("≤ 1.3×; 60 fps", frame <= min(1.3 * physics, FRAME)) if dimensions == 2 else ("reported", None)
        yield row(f"Whole frame, 100,000, {dimensions}D", result, *target)
        driver.close()


def card_in_3d():
    driver = Driver("glancing-3d", (1920, 1080))
    driver.play(5)
    driver.lab.show_hit(0)
    driver.settle()
    driver.click("play")

    def frame():
        if driver.lab.source.time > 8:  # the trails are whole by then
            driver.lab.player.go_to(5)
            driver.lab.player.play(True)
        driver.frames()

    (seconds,) = interleaved((frame, 60))
    shown = driver.lab.player.picked is not None and driver.lab.view.tab == "collision"
    result = f"{1 / seconds:.0f} fps ({seconds * 1e3:.1f} ms)"
    yield row("Whole frame, `glancing-3d` with the card, 1920 × 1080", result, "120 fps", seconds <= 1 / 120 and shown)
    driver.close()


def large_screen():
    drivers = [Driver("gas-3d", size) for size in ((3024, 1964), (1280, 720))]
    for driver in drivers:
        driver.lab.player.play(True)
        driver.frames(10)
    large, small = interleaved(*((in_front(driver), 30) for driver in drivers))
    result = f"{large / small:.2f}× ({large * 1e3:.1f} ms against {small * 1e3:.1f})"
    yield row("A frame of `gas-3d` at 3024 × 1964 against 1280 × 720", result, "≤ 2×", large <= 2 * small)
    for driver in drivers:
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

        usual, busy = interleaved((in_front(plain), 30), (in_front(driver, wiggle), 30))
        result = f"{busy / usual:.2f}× a plain frame ({busy * 1e3:.1f} ms against {usual * 1e3:.1f})"
        is_dragged = driver.ui.held is not None and driver.lab.unsaved
        yield row(f"{label} among 10,000", result, "≤ 1.5×", busy / usual <= 1.5 and is_dragged)
        driver.close()
    plain.close()


def launching():
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"NUMBA_CACHE_DIR": folder, "PYTHONDONTWRITEBYTECODE": ""}
        run = partial(subprocess.run, env=environment, capture_output=True, text=True, check=True)
        results = []
        for _ in range(4):
            start = time.time()
            ready, idle = map(float, run([sys.executable, "-c", _LAUNCH]).stdout.split()[-2:])
            results.append((ready - start, idle))
            if len(results) == 1:  # its helper is still compiling, which must not slow the next ones
                while not any(Path(folder).rglob("*bring_spins_up_to_date*.nbc")) and time.time() < start + 300:
                    time.sleep(0.2)
                complete = time.time() - start
    first, (usual, idle) = results[0][0], sorted(results[1:])[1]
    yield row("Launch to a usable window", f"{usual:.2f} s", "≤ 0.8 s", usual <= 0.8)
    yield row("First launch", f"{first:.1f} s", "≤ 10 s", first <= 10)
    yield row("The same, until heaps and glue are compiled too", f"{complete:.0f} s", "≤ 50 s", complete <= 50)
    yield row("Paused and untouched", f"{idle:.1%} of a core", "< 5%", idle < 0.05)


BENCHMARKS = (launching, whole_frames, large_frames, card_in_3d, large_screen, gestures)
