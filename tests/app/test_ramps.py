"""Building ramps and arcs in the window, and laying spheres on them, with real events."""

import math
import os
from unittest import mock

import pygame
import pytest

from app.drawing import looks
from physics import Barrier, Ramp, load_scene

G = 9.81


@pytest.fixture
def with_ramp(open_window):
    """A box of 6 m by 3 m, with a ramp of 1.2 m at 30° and a sphere of radius 0.2 m on its top."""
    window = open_window("blank")
    window.click("add", "add.ramp", "add", "add.sphere")
    drag_sphere(window, (-2.6, -0.3))
    return window


@pytest.fixture
def build(open_window, tmp_path):
    def build(text, gravity=-G):
        (path := tmp_path / "built.toml").write_text(
            f"dimensions = 2\nbox = [6, 4]\ngravity = [0, {gravity}]\n{text}", "utf-8"
        )
        return open_window(path)

    return build


def sphere(position, velocity):
    return f"[[sphere]]\nmass = 1\nradius = 0.2\nposition = {position}\nvelocity = {velocity}\n"


def barrier(start, end):
    return f"[[barrier]]\nfrom = {start}\nto = {end}\n"


def drag_sphere(window, to):
    window.drag(window.on_stage(window.lab.world.positions[0]), window.on_stage(to))


def drag_ring(window, number, to):
    window.drag(window.place(f"grip.part.{number}"), window.on_stage(to))


def choose(window, number=1):
    window.lab.selection.choose_part(number)
    window.lab.view.show_tab("spheres")
    window.settle()


def speed_at_the_foot(window, seconds):
    window.play(seconds)
    along, up, *_rest = window.lab.world.velocities[0]
    assert up == pytest.approx(0, abs=1e-9)
    return along


def test_a_teacher_reads_the_root_of_2gh_from_a_blank_scene(with_ramp):
    height = 1.2 - 0.2 * (1 - math.sqrt(3) / 2)
    assert "h = 1.173 m" in with_ramp.texts()
    assert speed_at_the_foot(with_ramp, 1.2) == pytest.approx(math.sqrt(2 * G * height), rel=1e-5)
    drag_sphere(with_ramp, (-2, -0.9))  # back again, from beneath, while it still has its speed
    assert not with_ramp.lab.world.velocities.any()
    with_ramp.type("height.1", "0.5")
    assert speed_at_the_foot(with_ramp, 1) == pytest.approx(math.sqrt(G), rel=1e-5)


def test_a_ramp_with_its_walls_and_gravity_is_one_step(open_window):
    window = open_window("blank")
    window.click("add", "add.ramp", "undo")
    assert (window.lab.world.box, window.lab.world.gravity, window.lab.world.parts) == (None, None, {})
    assert not window.lab.undo.past


@pytest.mark.parametrize(
    ("name", "text", "height", "seconds"),
    [
        ("part.angle", "60", 1, 0.8),
        ("part.angle", "10", 1, 2.8),
        ("part.height", "3", 2.5, 1.6),
        ("box.y", "5", 1, 1.1),
    ],
)
def test_the_set_up_follows_a_typed_value_after_a_run(with_ramp, name, text, height, seconds):
    with_ramp.type("height.1", "1")
    with_ramp.play(1.2)
    choose(with_ramp)
    before = with_ramp.lab.world.parts[1], with_ramp.lab.world.box
    with_ramp.type(name, text)
    with_ramp.click("undo")
    assert (with_ramp.lab.world.parts[1], with_ramp.lab.world.box) == before
    with_ramp.click("redo", "restart")
    assert speed_at_the_foot(with_ramp, seconds) == pytest.approx(math.sqrt(2 * G * height), rel=1e-4)


def test_a_saved_ramp_can_still_be_reshaped(with_ramp, open_window):
    with_ramp.click("save")
    with_ramp.type("files.name", os.path.abspath("mine"))
    assert load_scene("mine.toml").parts == (Ramp((-0.2, -1.5), 1.2, 30),)
    window = open_window("mine.toml")
    choose(window)
    drag_ring(window, 2, (2.6, 0.5))  # 2 m high and 2.8 m to the other side: the sine of 46°
    assert window.lab.world.parts[1] == Ramp((-0.2, -1.5), pytest.approx(2, abs=0.011), -46)
    height = window.lab.world.positions[0, 1] + 1.3
    assert height > 1.5 and speed_at_the_foot(window, 1.1) == pytest.approx(-math.sqrt(2 * G * height), rel=1e-4)


def test_in_3d_a_sphere_that_is_dragged_along_the_floor_climbs_the_ramp(with_ramp):
    drag_sphere(with_ramp, (1, -1.28))
    with_ramp.click("dimensions.3")
    drag_sphere(with_ramp, (-2.4, -1.3, 0))
    height = with_ramp.lab.world.positions[0, 1] + 1.3
    assert height > 0.7 and speed_at_the_foot(with_ramp, 1.1) == pytest.approx(math.sqrt(2 * G * height), rel=1e-4)


@pytest.mark.parametrize(
    ("start", "gravity", "to", "y", "speed"),
    [([0, 0], -G, (2, -1.77), -1.8, 0), ([0, -1.8], -G, (2, -1.77), -1.8, 1), ([0, 0], 0, (2, -1.9), -1.8, 1),
     ([-2, -1.8], -G, (-2, -0.5), -0.5, 1), ([0, 0], -G, (-2, -0.95), -0.8, 0)],
    ids=["laid", "slid", "weightless", "lifted through", "on a shelf"],
)  # fmt: skip
def test_only_a_sphere_that_is_laid_down_loses_its_velocity(build, start, gravity, to, y, speed):
    window = build(sphere(start, [1, 0]) + barrier([-3, -1], [-1, -1]), gravity)
    drag_sphere(window, to)
    assert window.lab.world.positions[0, 1] == pytest.approx(y, abs=1e-12)
    assert window.lab.world.velocities.tolist() == [[speed, 0]]


def test_the_middle_ring_bends_and_straightens_and_an_end_keeps_the_bend(build):
    window = build(barrier([-1, 0], [1, 0]))
    choose(window)
    drag_ring(window, 3, (0.3, -0.97))
    assert (window.reads("part.bend"), window.reads("part.radius")) == ("180", "1")
    drag_ring(window, 2, (2, 0))
    assert window.lab.world.parts[1].through == pytest.approx((0.5, -1.5))
    window.type("part.radius", "1")
    assert "at least half" in " ".join(window.texts())
    window.key(pygame.K_ESCAPE)
    choose(window)
    window.type("part.radius", "2.5")
    assert window.lab.world.parts[1].through == pytest.approx((0.5, -0.5))
    drag_ring(window, 3, (0.5, 0.03))
    assert window.lab.world.parts[1] == Barrier((-1, 0), (2, 0))


def test_a_slope_and_an_arc_are_joined_by_hand_with_no_kink(build):
    window = build(sphere([0, 1], [0, 0]) + barrier([-2.5, 0.5], [-1.4, -0.9]) + barrier([-1, -1.5], [0.5, -1.5]))
    choose(window, 2)
    drag_ring(window, 1, (-1.37, -0.87))
    drag_ring(window, 2, (0.8, -1.97))
    assert window.lab.world.parts[2] == Barrier((-1.4, -0.9), (0.8, -2))
    drag_ring(window, 3, (-0.44, -1.72))  # the circle that meets the floor there has a radius of 2.75 m
    assert window.reads("part.radius") == "2.75"
    choose(window, 1)
    drag_ring(window, 1, (-2.57, 0.72))  # that circle leaves (-1.4, -0.9) along (-3, 4)
    x, y = window.lab.world.parts[1].start
    assert (y + 0.9) / (x + 1.4) == pytest.approx(-4 / 3, abs=1e-12)
    drag_sphere(window, (-2.2, 0.3))
    height = window.lab.world.positions[0, 1] + 1.8
    assert speed_at_the_foot(window, 1.1) == pytest.approx(math.sqrt(2 * G * height), rel=1e-5)


def test_the_arrow_keys_get_a_ring_free_of_what_it_has_snapped_to(build):
    window = build(barrier([-1, -2], [1, -1]))
    choose(window)
    window.ui.focused = "grip.part.1"
    window.key(pygame.K_UP)
    assert window.lab.world.parts[1].start[1] > -2


def test_a_ramp_stays_on_the_floor_when_a_typed_height_makes_the_box_grow(with_ramp):
    with_ramp.type("height.1", "10")
    assert with_ramp.lab.world.box[1] > 10
    assert with_ramp.lab.world.parts[1].foot == (-0.2, -with_ramp.lab.world.box[1] / 2)


def energy_bars(window, time):
    """The texts over the last three bars."""
    window.lab.player.go_to(time)
    window.click("tab.graphs", "graph", "graph.energy")
    with mock.patch("app.figures.snapshots._value_over") as value_over:
        window.window.draw()
    return [call.args[2] for call in value_over.call_args_list][-3:]


@pytest.mark.parametrize("name", ["half-pipe", "loop", "cradle-on-strings"])
def test_no_energy_reads_as_lost_on_a_smooth_curve(open_window, name):
    assert energy_bars(open_window(name), 1.2)[1] == "0.000"


def test_rolling_down_a_ramp_makes_no_heat(with_ramp):
    with_ramp.type("height.1", "1")
    with_ramp.click("friction")
    assert energy_bars(with_ramp, 1.3) == ["0.000", "0.000", "11.772"]  # m g (h + r)


def test_the_bars_keep_a_tiny_loss_in_a_hit(build):
    window = build("wall_restitution = 0.999999\n" + sphere([0, -0.8], [0, 0]))
    assert energy_bars(window, 0.6)[1].startswith("1.962")  # m g h (1 − e²) = 1.962 × 10⁻⁵ J


def test_a_block_lies_along_the_ramp_and_then_the_floor(with_ramp):
    with_ramp.click("look.1", "look.1.block")
    with_ramp.lab.view.preview = False
    for time, degrees in ((0.3, -30), (1.4, 0)):
        with_ramp.lab.player.go_to(time)
        with_ramp.settle()
        with mock.patch.object(looks, "from_above", wraps=looks.from_above) as picture:
            with_ramp.window.draw()
        assert picture.call_args.args[-1] == degrees
