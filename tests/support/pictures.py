"""Makes the pictures in docs/images from the real window: python -m tests.support.pictures"""

import os
import shutil
import tempfile
from pathlib import Path

import numpy as np
import pygame
from PIL import Image, ImageDraw
from playwright.sync_api import sync_playwright

from app.cli.main import main
from app.stage.arrow_tips import arrow_tips
from app.stage.handles import axis_handles
from tests.support.driver import Driver

FOLDER = Path(__file__).parents[2] / "docs" / "images"


def card():
    window = Driver("glancing", (1440, 900), text_size=0.85)
    window.type("e", "0.8")
    window.type("mass.2", "2")
    window.click("next_hit", "tab.collision")
    window.wheel(window.on_stage([-0.3, 0.1]), 3)
    return window


def table():
    window = Driver("truck-and-car")
    window.click("next_hit", "tab.collision", "card.inside", "compare")
    return window


def problem():
    window = Driver("problem")
    cells = {"m1": "1200", "v1": "72 km/h east", "m2": "3 t", "v2": "10 north", "name1": "car", "name2": "truck"}
    for key, text in cells.items():
        window.type(f"problem.{key}", text)
    window.click("problem.hit", "problem.hit.stick")
    return window


def galton():
    window = Driver("galton", (1000, 760), panel=False)
    window.window.budget = 60
    window.play(13)
    return window


def card_3d():
    window = Driver("glancing-3d")
    window.click("next_hit", "tab.collision", "card.zoom", "step.7")
    return window


def predict():
    window = Driver("right-angle")
    for sphere, place in ((0, [-0.19, -0.06]), (1, [0.09, 0.015])):
        tip = arrow_tips(window.lab, window.shell.stage.camera)[sphere].tip
        window.drag(window.on_stage(tip), window.on_stage(place))
    window.lab.view.preview = False
    window.key(pygame.K_PAGEDOWN)
    window.play(2.6)
    return window


def maxwell():
    window = Driver("maxwell")
    window.click("skip_step", "skip_step", "answer", "answer")
    window.settle()
    return window


def broadphase():
    window = Driver("gas")
    window.play(1)
    window.click("tab.collision", "page.grid")
    window.type("pair.1", "250")
    window.type("pair.2", "252")
    window.wheel(window.on_stage(window.lab.world.positions[249] + 0.1), 10)
    return window


def measured():
    window = Driver("simulated-pucks", (1280, 760))
    for name, text in (("mass.1", "50 g"), ("mass.2", "80 g"), ("e", "1")):
        window.type(name, text)
    window.play(1.5)
    return window


def editor():
    window = Driver("energy")
    window.key(pygame.K_l, pygame.KMOD_SHIFT)
    window.frames(5)
    return window


def page(folder):
    main(["render", "right-angle", "-o", path := str(Path(folder, "page.html"))])
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        tab = browser.new_page(viewport={"width": 1280, "height": 720})
        tab.goto(Path(path).as_uri())
        for field, guess in enumerate(["0.25", "-0.43", "1", "0"]):
            tab.fill(f"fieldset input >> nth={field}", guess)
        tab.click("#check")
        tab.press("#time", "End")
        tab.screenshot(path=FOLDER / "page.png")


def clip_3d():
    """A drag, an aim and a hit. Each frame of the window is a frame of the clip, with the pointer drawn on it."""
    window, frames = Driver("glancing-3d", (1000, 720), panel=False), []
    stage, pointer = window.shell.stage, np.array([560.0, 560.0])

    def film(count=1):
        for _ in range(count):
            window.move(pointer)
            window.frames(2)
            picture = Image.frombytes(
                "RGB", window.screen.size, pygame.image.tobytes(window.screen.get_surface(), "RGB")
            )
            corners = window.pixel(pointer) + np.array([(0, 0), (0, 22), (6, 17), (16, 16)])
            ImageDraw.Draw(picture).polygon(corners.ravel().tolist(), "white", "black", 2)
            frames.append(picture.crop((130, 100, 870, 610)))

    def glide(to, count=14):
        start = pointer.copy()
        for share in np.linspace(0, 1, count):
            pointer[:] = start + share * share * (3 - 2 * share) * (np.array(to) - start)
            film()

    def drag(start, end):
        glide(start, 10)
        window.press(pointer)
        glide(end, 18)
        film(4)
        window.release(pointer)

    drag(window.on_stage([-1.5, 0, 0]), window.on_stage([-1.7, -0.8, 0.1]))
    drag(window.on_stage(arrow_tips(window.lab, stage.camera)[0].tip), window.on_stage([0, 0.2, -0.15]))
    handle = next(
        each for each in axis_handles(window.lab, stage.camera, stage.phantoms) if each.arrow and each.axis == 1
    )
    drag(handle.knob, handle.knob + [0, 8])
    window.lab.selection.choose()
    glide([330, 640], 6)
    window.lab.player.pauses = True
    window.lab.player.play(True)
    while window.lab.player.playing:
        film()
    for _ in range(30):
        stage.orbit(1.6, 0)
        film()
    window.lab.player.pauses = False
    window.lab.player.play(True)
    film(70)
    window.close()
    frames[0].save(FOLDER / "hit-3d.webp", save_all=True, append_images=frames[1:], duration=40, loop=0, quality=88)


def fault():
    window = Driver("swapped-masses")
    window.click("hit.1")
    window.play(0.9)
    return window


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"SDL_VIDEODRIVER": "dummy", "CAROM_HOME": home, "LANGUAGE": "en"}
        for scene in (card, table, problem, galton, card_3d, predict, maxwell, broadphase, measured, editor, fault):
            driver = scene()
            driver.screenshot(FOLDER / f"{scene.__name__.replace('_', '-')}.png")
            driver.close()
        page(home)
        clip_3d()
