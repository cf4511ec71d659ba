"""Spots that turn, trails that tell sliding from rolling, and the lengths of skids."""

import math
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from app.cli.main import main
from app.drawing.theme import Theme, rgb
from app.state.commands import revealing
from physics import edits
from tests.support.driver import Driver
from tests.support.rough_scenes import BOWLING, CRASH, CURVE, GRIP, SKID, bowled_angle, written


@pytest.fixture
def show():
    drivers = []

    def open_scene(text):
        drivers.append(Driver(written(text)))
        return drivers[-1]

    yield open_scene
    for driver in drivers:
        driver.close()


def go_to(driver, time):
    driver.lab.player.go_to(time)
    driver.settle()


def rotation(driver):
    return driver.lab.player.trace.orientations.at(driver.lab.moment).rotations[0]


def about_z(angle):
    return np.array([[math.cos(angle), -math.sin(angle), 0], [math.sin(angle), math.cos(angle), 0], [0, 0, 1]])


def brightness(driver, point):
    x, y = driver.pixel(driver.on_stage(point))
    return sum(rgb(int(driver.pixels[int(y), int(x)])))


def skid_labels(driver):
    return [text for text in driver.texts() if text.startswith("skid ")]


def test_a_bowled_ball_has_turned_by_the_books_angle_also_after_rewinding(show):
    driver = show(BOWLING)
    for time in (0.3, 1.5, 0.511, 0.0, 1.013):
        go_to(driver, time)
        assert rotation(driver) == pytest.approx(about_z(bowled_angle(time)), abs=1e-6)


def test_a_new_spin_does_not_move_the_spots(show):
    driver = show(BOWLING)
    go_to(driver, 1)
    go_to(driver, 0.313)
    driver.lab.edit(edits.SetSpin(1, (0, 0, 90)))
    assert rotation(driver) == pytest.approx(about_z(bowled_angle(0.313)), abs=1e-6)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_the_spots_are_drawn_where_the_spin_has_taken_them(show, dimensions):
    place = [0] * dimensions
    driver = show(f"dimensions = {dimensions}\n[[sphere]]\nmass = 1\nradius = 1\nposition = {place}\nspin = [0, 0, 1]")
    driver.shell.stage.camera.look_from("front")
    go_to(driver, math.pi / 6)  # anticlockwise, from 45° to 75°
    spot, bare = (0.8 * np.array([math.cos(angle), math.sin(angle)]) for angle in np.radians([75, 15]))
    assert brightness(driver, spot) < 0.8 * brightness(driver, bare)


@pytest.mark.parametrize("name", ["glancing", "turning-pair"])
def test_a_smooth_scene_has_no_spots(name):
    driver = Driver(name)
    go_to(driver, 3)
    assert driver.lab.player.trace.orientations.at(driver.lab.moment) is None
    driver.close()


def test_a_trail_is_broad_only_where_the_ball_slid(show):
    driver = show(BOWLING)
    go_to(driver, 1.2)
    beside, end = 2.2 / driver.shell.stage.camera.scale, -2 + 12 * 4.2**2 / (49 * GRIP)
    first, last, rolled = (brightness(driver, (x, beside)) for x in (-1.98, end - 0.015, end + 0.015))
    assert first == last < rolled == sum(rgb(Theme.named("light").floor))
    assert skid_labels(driver) == ["skid 2.202 m"]


def test_a_wrecks_skid_is_measured_from_the_crash_and_follows_time(show):
    driver = show(CRASH)
    assert not skid_labels(driver)
    for time, length in ((5, 144 / (2 * SKID)), (5 / SKID + 1, 12 - SKID / 2), (4, 144 / (2 * SKID))):
        go_to(driver, time)
        assert driver.shell.stage.skids.of(driver.lab, 0).length == pytest.approx(length, rel=1e-4)


def test_glued_blocks_skid_on_a_rough_floor(show):
    driver = show("""dimensions = 2\nbox = [12, 2]\ngravity = [0, -10]\nwall_friction = 0.2\nstick = true
        view = {skids = true}
        [[sphere]]\nlook = "block"\nmass = 1\nradius = 0.25\nposition = [-4.5, -0.75]\nvelocity = [5, 0]
        [[sphere]]\nlook = "block"\nmass = 1\nradius = 0.25\nposition = [-1.75, -0.75]""")
    go_to(driver, 3)  # they meet at 4 m/s, and go on at 2
    assert driver.shell.stage.skids.of(driver.lab, 0).length == pytest.approx(1, rel=1e-3)
    assert revealing.outcome_of(driver.lab.live.set_up(), driver.lab.view)[1] == pytest.approx(1.5, abs=0.01)


def test_a_skid_goes_on_through_a_change_of_mass_but_not_through_a_push(show):
    driver = show(BOWLING)
    go_to(driver, 0.2)
    driver.lab.edit(edits.SetMass(1, 3))
    go_to(driver, 0.3)
    assert driver.shell.stage.skids.of(driver.lab, 0).length == pytest.approx(4.2 * 0.3 - GRIP * 0.3**2 / 2)
    driver.lab.edit(edits.SetVelocity(1, (5,)), sets_up=False)
    go_to(driver, 0.4)
    assert driver.shell.stage.skids.of(driver.lab, 0).length == pytest.approx(5 * 0.1 - GRIP * 0.1**2 / 2)


@pytest.mark.parametrize(("scene", "end"), [(CRASH, 17 / SKID), (BOWLING, 2 * 4.2 / (7 * GRIP))], ids=["crash", "ball"])
def test_revealing_pauses_when_the_skid_has_ended(show, scene, end):
    driver = show(scene)
    for _press in range(2):
        revealing.reveal(driver.lab)
    driver.settle()
    assert driver.lab.source.time == pytest.approx(end, rel=1e-4)


def test_a_guess_skids_to_rest_too(show):
    driver = show(CRASH)
    driver.lab.view.predict, driver.lab.experiments.guesses[2] = True, (7.0,)
    go_to(driver, 4)
    run = driver.shell.stage.guesses.runs(driver.lab.live, driver.lab.experiments.first_hit, {2: (7.0,)})[2]
    run.seek(4)
    assert run.world.positions[-1, 0] == pytest.approx(112.5 / SKID + 4 + 49 / (2 * SKID), rel=1e-4)


def test_a_ball_that_rolls_up_a_slope_peaks_where_its_spin_too_is_spent(show):
    sine, cosine, speed = 0.6, 0.8, 3.0
    driver = show(f"""dimensions = 2\ngravity = [0, -10]\nwall_friction = 1\n[view]\nheights = true
        [[barrier]]\nfrom = [-4, -3]\nto = [4, 3]
        [[sphere]]\nmass = 1\nradius = 0.5\nposition = [{-0.5 * sine}, {0.5 * cosine}]
        velocity = [{speed * cosine}, {speed * sine}]\nspin = {-speed / 0.5}""")
    go_to(driver, 1.2)
    assert f"{0.5 * cosine + 0.7 * speed**2 / 10:.2f}" in [
        text.removesuffix(" m").rstrip("0") for text in driver.texts()
    ]


def test_a_picture_shows_the_ground():
    assert main(["render", written(CURVE), "-o", "curve.png", "--until", "0.5"]) == 0
    counts = Image.open(Path("curve.png")).getcolors(1 << 24)
    assert max(counts)[1] == rgb(Theme.named("light").ground)
