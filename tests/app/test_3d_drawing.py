"""The order of depth, smooth edges, the room, and where the camera looks."""

import itertools
import math
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from app.drawing.painter import Painter
from app.drawing.solids import Solids
from app.drawing.theme import Theme, rgb
from app.stage.sketch import Sketch
from app.state.documents.document import Document, open_document
from physics import Scene, World, edits

RED, GREEN, BLUE = 0xFF0000, 0x00FF00, 0x0000FF


def drawn(*steps, size=(200, 150)):
    """On black, by row, column and channel."""
    painter = Painter(size, 1, Theme.named("light"))
    solids = Solids(painter, 1000)
    for step in steps:
        step(solids)
    solids.draw()
    return np.stack(rgb(painter.pixels), axis=-1).astype(int)


def pane(nearness, color, alpha):
    corners = np.column_stack([[20, 180, 180, 20], [20, 20, 130, 130], np.broadcast_to(nearness, 4)])
    return lambda solids: solids.polygons(corners[None], color, alpha)


def test_panes_blend_from_the_back_in_whatever_order_they_come():
    for panes in itertools.permutations([pane(0.9, RED, 1), pane(1.0, GREEN, 0.5), pane(1.1, BLUE, 0.5)]):
        assert abs(drawn(*panes)[20:130, 20:180] - [64, 64, 128]).max() <= 2  # and with no seam


def test_more_layers_than_a_pixel_holds_still_blend():
    panes = [pane(1 + layer / 100, RED, 0.1) for layer in range(20)]
    assert drawn(*panes)[75, 100, 0] == pytest.approx(255 * (1 - 0.9**20), abs=8)


def test_a_far_pane_that_comes_last_stays_behind_a_full_pixel():
    faint = [pane(1.1 + layer / 100, GREEN, 0.01) for layer in range(7)]
    assert drawn(pane(1, RED, 1), *faint, pane(0.9, BLUE, 1))[75, 100, 2] == 0


def test_a_mark_in_the_plane_of_a_sloping_pane_is_not_speckled():
    slope = 1 + np.array([20, 180, 180, 20]) / 777
    mark = np.array([[x, y, 1 + x / 777] for x, y in [(51.3, 40), (150.7, 45), (140.1, 110), (47.9, 100)]])
    picture = drawn(pane(slope, RED, 1), lambda solids: solids.polygons(mark[None], GREEN))
    assert (picture[50:100, 60:135] == [0, 255, 0]).all()


def test_an_end_behind_the_eye_leaves_the_other_tubes_round():
    starts, ends = np.array([[20, 75, 1], [np.nan] * 3]), np.array([[180, 75, 1], [50, 50, 1]])
    picture = drawn(lambda solids: solids.strokes(starts, ends, RED, np.array([30, np.nan])))
    assert picture[65, 100, 0] > picture[85, 100, 0] + 30  # the light comes from above


def test_an_arrow_through_a_pane_is_hidden_only_behind_it():
    picture = drawn(lambda solids: solids.arrows((30, 75, 0.95), (170, 75, 1.05), GREEN, 4), pane(1.0, RED, 1))
    assert not picture[75, :95, 1].any() and (picture[75, 105:160, 1] > 100).all()


@pytest.mark.parametrize("tilt", [0, 0.6, math.pi / 2, -math.pi / 2, math.atan(3), -math.atan(3)])
def test_a_cone_covers_the_area_that_geometry_gives(tilt):
    radius, height = 20, 60  # so at a tilt of atan 3 the eye looks along its side
    base = (100 - height * math.cos(tilt), 75, 1 - height * math.sin(tilt) / 1000)
    on_white = drawn(pane(0.5, 0xFFFFFF, 1), lambda solids: solids.cones(base, (100, 75, 1), radius, RED))
    shaded = drawn(lambda solids: solids.cones(base, (100, 75, 1), radius, RED))
    covered = 1 - (on_white - shaded)[20:130, 20:180, 1] / 255
    # The hull of its base's ellipse and its apex, worked out where that ellipse is a circle
    squash, reach = max(abs(math.sin(tilt)), 1e-9), height * math.cos(tilt)
    distance = max(reach / squash, radius)
    area = squash * (radius * math.sqrt(distance**2 - radius**2) + radius**2 * (math.pi - math.acos(radius / distance)))
    assert covered.sum() == pytest.approx(area, rel=0.01) and ((covered > 0.2) & (covered < 0.8)).sum() > 30


def test_a_pale_path_has_no_beads_at_its_joints():
    points = np.column_stack([np.linspace(20, 180, 90), np.full(90, 75.5), np.ones(90)])
    picture = drawn(lambda solids: solids.strokes(points[:-1], points[1:], RED, 2, alpha=0.5))
    assert set(picture[75, 22:178, 0]) == {127}


def color_at(window, point, offset=(0, 0)):
    x, y = window.pixel(np.add(window.on_stage(point), offset))
    return np.array(rgb(int(window.pixels[int(y), int(x)])))


def test_a_sphere_hides_the_arrow_behind_it_and_its_outline_stays_smooth():
    painter = Painter((200, 150), 1, Theme.named("light"))
    painter.spheres(np.array([[100, 75, 30, 1.0, 1.03]]), np.array([RED]), is_3d=True, has_outlines=False)
    solids = Solids(painter, 1000)
    solids.outlines(np.array([[100, 75, 1.0]]), np.array([30.0]), np.array([RED]))
    pane(0.9, BLUE, 1)(solids)
    solids.draw()
    red, green, blue = (channel[20:130, 20:180].astype(int) for channel in rgb(painter.pixels))
    assert (1 - (blue - green) / 255).sum() == pytest.approx(math.pi * 30**2, rel=0.002)
    assert ((red > 40) & (blue - green > 60)).sum() > 60


def test_a_higher_sphere_casts_a_paler_shadow(open_window):
    window = open_window("glancing-3d")
    window.lab.view.grid = window.lab.view.preview = False
    shades = []
    for height in ("-0.9", "0", "1.2"):
        window.type("position.2.y", height)
        shades.append(color_at(window, [0, -1.5, -0.15]).sum())
    assert shades[0] + 20 < shades[1] < shades[2] - 10 < color_at(window, [1, -1.5, 0.5]).sum() - 50


def test_the_kept_room_is_the_room_that_is_drawn_afresh(open_window):
    window = open_window("gas-3d")
    for change in (
        lambda: window.click("look.front"),
        lambda: window.click("theme"),
        lambda: window.click("dimensions.2", "undo"),
    ):
        change()
        window.move((-5, -5))
        window.window.draw(), window.window.draw(), window.window.draw()
        kept = window.pixels.copy()
        window.shell.stage._room._seen = None
        window.window.draw()
        assert np.array_equal(kept, window.pixels)


def test_a_walls_mark_lies_on_the_wall_and_is_gone_in_the_end(open_window):
    window = open_window("glancing-3d")
    window.play(5)
    stage, log = window.shell.stage, window.lab.source.log
    serial, place = next((serial, place) for serial, place in stage.marks if log[serial].wall == "floor")
    below = np.array(log[serial].x1) * [1, 0, 1] - [0, 1.5, 0]
    assert tuple(place) == pytest.approx(window.on_stage(below))
    window.lab.player.go_to(log[serial].time + 8.5 * window.lab.player.time_unit)
    window.settle()
    assert serial not in dict(stage.marks)


@pytest.mark.parametrize("wall", ["right", "left", "ceiling", "floor", "front", "back"])
def test_facing_a_hit_on_a_wall_puts_the_eye_in_its_plane_and_the_room_stays_light(open_window, wall):
    window = open_window("glancing-3d")
    window.lab.player.go_to(12)
    window.settle()
    log = window.lab.source.log
    window.lab.show_hit(max(serial for serial in range(log.end) if log[serial].wall == wall))
    window.settle()
    window.click("card.face")
    area = window.ui.painter.to_pixels(window.shell.stage.camera.viewport)
    assert np.median(rgb(window.pixels[area.top : area.bottom, area.left : area.right])) > 200


@pytest.mark.parametrize("size", [1e-40, 1e-15, 1e12, 1e40])
def test_a_room_looks_the_same_at_any_scale(open_window, size):
    window, colors = open_window("glancing-3d"), []
    for metre in (1, size):
        world = World([[0, 0, 0]], radii=0.2 * metre, box=np.array([4, 3, 3]) * metre)
        window.lab.open(Document(Scene.of(world), Path("room.toml")))
        window.lab.view.grid = False
        window.settle()
        places = np.array([[0, -1.5, 0], [1, -1.5, -1.4], [-2, 0, 0], [-1.9, 1, -1.5]]) * metre
        colors.append([color_at(window, place) for place in places])
    assert_allclose(*colors, atol=3)


def dotted_row(window, points):
    """Which pixels a dotted path colours in the row through the middle of the stage."""
    painter, camera = Painter((1280, 720), 1, Theme.named("light")), window.shell.stage.camera
    Sketch(painter, camera, window.lab, False).path(np.array(points, float), RED, 1.5, dash=10, shadowed=False)
    return rgb(painter.pixels[int(camera.middle[1])])[0] > 100


@pytest.mark.parametrize("zoom", [1, 30, 1e5])
def test_a_dotted_path_crosses_the_view_at_any_zoom(open_window, zoom):
    window = open_window("glancing-3d")
    window.click("look.front")
    window.shell.stage.camera.zoom_at(window.shell.stage.camera.middle, zoom)
    dots = np.flatnonzero(np.diff(dotted_row(window, [[-9, 0, 0], [0, 0, 0], [9, 0, 0]]).astype(int)) > 0)
    assert len(dots) in (127, 128) and set(np.diff(dots)) == {10}


def test_a_dotted_path_does_not_bridge_a_gap(open_window):
    window = open_window("glancing-3d")
    window.click("look.front")
    row = dotted_row(window, [[-2, 0, 0], [-1, 0, 0], [np.nan] * 3, [1, 0, 0], [2, 0, 0]])
    left, right = (int(window.on_stage([x, 0, 0])[0]) for x in (-0.9, 0.9))
    assert row[:left].any() and row[right:].any() and not row[left:right].any()


def test_a_view_is_fitted_to_the_room_after_a_moving_frame_is_left(open_window):
    window = open_window("glancing-3d")
    window.play(3)
    window.lab.view.frame = "centre"
    window.frames()
    window.shell.stage.return_to_lab_frame()
    window.click("look.top")
    assert window.on_stage([0, 0, 0]) == pytest.approx(window.shell.stage.camera.middle)


@pytest.mark.parametrize(
    "change",
    [
        lambda lab: setattr(lab.view, "frame", "centre"),
        lambda lab: lab.edit(edits.SetBox([40, 30, 30])),
        lambda lab: lab.edit(edits.Remove(1)),
        lambda lab: lab.open(open_document("tumbling")),
    ],
)
def test_following_ends_when_the_view_is_fitted_anew_or_the_body_is_gone(open_window, change):
    window = open_window("glancing-3d")
    window.shell.stage.follow(1)
    change(window.lab)
    window.settle()
    assert window.shell.stage.followed is None


def test_the_view_turns_about_a_followed_body_whatever_is_selected(open_window):
    window = open_window("glancing-3d")
    window.shell.stage.follow(1)
    window.settle()
    window.lab.selection.choose(2)
    window.shell.stage.orbit(60, 20)
    assert window.on_stage(window.lab.world.positions[0]) == pytest.approx(window.shell.stage.camera.middle)


@pytest.mark.parametrize("cut", [lambda c: c.zoom_at(c.middle, 1.1), lambda c: c.pan(3, 0), lambda c: c.fit(c.floor)])
def test_a_turn_that_is_cut_short_does_not_pass_for_its_view(open_window, cut):
    camera = open_window("glancing-3d").shell.stage.camera
    camera.look_from("top")
    camera.glide_on(0.2)
    cut(camera)
    assert (camera.side == "top") == (camera.pitch == math.pi / 2) and not camera.is_gliding


def test_a_new_scene_does_not_offer_the_coming_hit_of_the_last(open_window):
    window = open_window("glancing-3d")
    assert window.shell.stage.hit_to_face()
    window.lab.open(open_document("conical-pendulum"))
    assert window.shell.stage.camera.is_3d and window.shell.stage.hit_to_face() is None
