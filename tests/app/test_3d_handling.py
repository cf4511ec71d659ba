"""Moving and aiming spheres in 3D with one button and no key, and moving the camera."""

import math

import numpy as np
import pygame
import pytest
from numpy.testing import assert_allclose

from app.stage.arrow_tips import arrow_tips
from app.stage.handles import axis_handles
from physics import World, edits

START, TARGET = np.array([-1.5, 0, 0]), np.array([0, 0.2, -0.15])


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    """So that a busy machine changes no preview."""
    monkeypatch.setattr("app.stage.future._BUDGET", 60)
    monkeypatch.setattr("app.window.window._LATE", 60)


@pytest.fixture
def window(open_window):
    return open_window("glancing-3d")


def tip_of(window, sphere=1):
    tips = arrow_tips(window.lab, window.shell.stage.camera)
    return next(each.tip for each in tips if each.sphere == sphere)


def knob(window, axis, of_arrow=False):
    handles = axis_handles(window.lab, window.shell.stage.camera, window.shell.stage.phantoms)
    return next(each.knob for each in handles if (each.axis, bool(each.arrow)) == (axis, of_arrow))


def first_hit(window):
    world = window.lab.world.copy()
    hits = world.record()
    world.advance(6)
    return next(hit for hit in hits if hit.second)


def test_a_sphere_stays_under_the_pointer_and_comes_no_nearer(window):
    start = np.array(window.on_stage(START))
    window.drag(start, start + [70, -80])
    place, toward_the_eye = window.lab.world.positions[0], [math.sin(math.radians(22)), 0, math.cos(math.radians(22))]
    assert place[1] > 0.7 and (place - START) @ toward_the_eye == pytest.approx(0, abs=0.01)
    assert_allclose(window.on_stage(place), start + [70, -80], atol=1.5)


def test_seen_from_the_top_a_drag_is_level(window):
    window.click("look.top")
    window.drag(window.on_stage(START), window.on_stage([-1, 0, 1]))
    assert_allclose(window.lab.world.positions[0], [-1, 0, 1], atol=0.02)


def test_its_shadow_or_ctrl_moves_it_along_the_floor(window):
    window.drag(window.on_stage([-1.5, -1.5, 0]), window.on_stage([-1.5, -1.5, -1]))
    assert_allclose(window.lab.world.positions[0], [-1.5, 0, -1], atol=0.02)
    window.hold(pygame.KMOD_CTRL)
    window.drag(window.on_stage(window.lab.world.positions[0]), window.on_stage([-1, 0, 1]))
    assert_allclose(window.lab.world.positions[0], [-1, 0, 1], atol=0.02)


@pytest.mark.parametrize("axis", range(3))
def test_a_handle_changes_only_its_own_axis(window, axis):
    window.click(window.on_stage(START))
    shift = np.subtract(window.on_stage(START - 0.4 * np.eye(3)[axis]), window.on_stage(START))
    window.drag(knob(window, axis, of_arrow=True), knob(window, axis, of_arrow=True) + shift + [2, 2])
    change = window.lab.world.velocities[0] - [1, 0, 0]
    assert change[axis] < -0.3 and not np.delete(change, axis).any()
    window.drag(knob(window, axis), knob(window, axis) + shift + [2, 2])
    moved = window.lab.world.positions[0] - START
    assert moved[axis] == pytest.approx(-0.4, abs=0.08) and not np.delete(moved, axis).any()


def test_aiming_upward_gives_no_part_toward_z(window):
    window.drag(window.on_stage(tip_of(window)), window.on_stage(tip_of(window) + [0, 1.2, 0]))
    velocity = window.lab.world.velocities[0]
    assert velocity[1] > velocity[0] > 0 and abs(velocity[2]) < 0.02


def test_a_tip_dropped_on_a_sphere_aims_at_it_and_its_handle_then_makes_the_hit_glance_upward(window):
    window.drag(window.on_stage(tip_of(window)), np.add(window.on_stage(TARGET), 9))
    assert_allclose(window.lab.world.velocities[0], (TARGET - START) / math.dist(TARGET, START))
    window.click(window.on_stage(START))
    window.drag(knob(window, 1, of_arrow=True), knob(window, 1, of_arrow=True) - [0, 8])
    assert first_hit(window).v1_after[1] > 0.1


@pytest.mark.parametrize("up", [1, -1])
def test_a_tip_dropped_on_a_spheres_edge_makes_the_hit_glance_to_that_side(window, up):
    window.drag(window.on_stage(tip_of(window)), window.on_stage(TARGET + [0, up * 0.22, 0]))
    hit = first_hit(window)
    assert math.hypot(*hit.v1) == pytest.approx(1) and up * hit.v1_after[1] > 0.3
    assert math.hypot(*np.cross(TARGET - START, hit.v1)) == pytest.approx(0.22, abs=0.03)


def test_a_drag_of_the_pale_sphere_steers_the_moving_one_through_the_pointer(window):
    camera, place = window.shell.stage.camera, np.array(first_hit(window).x1)
    axes, wanted = camera.axes, place + [0, 0.45, 0]
    window.drag(window.on_stage(place), window.on_stage(wanted))
    assert_allclose(window.lab.world.velocities[0], (wanted - START) / math.dist(wanted, START), atol=1e-6)
    assert first_hit(window).v1_after[1] > 0.3 and (camera.axes == axes).all()
    window.click("undo")
    assert window.lab.world.velocities[0].tolist() == [1, 0, 0]


@pytest.mark.parametrize("changes", [[edits.SetVelocity(2, [0, 0.3, 0.4])], [edits.SetGravity([0, -0.2, 0])]])
def test_the_aim_allows_for_the_targets_motion(window, changes):
    window.lab.edit(*changes)
    window.frames()
    window.drag(window.on_stage(tip_of(window)), window.on_stage(TARGET))
    hit = first_hit(window)
    assert_allclose(np.cross(np.subtract(hit.v1, hit.v2), hit.normal), 0, atol=1e-9)


def test_the_camera_glides_to_the_plane_of_the_coming_hit(window):
    camera, hit = window.shell.stage.camera, first_hit(window)
    ways = [camera.axes[2]]
    window.press(place := window.place("look.hit"))
    window.release(place)
    while camera.is_gliding:
        window.frames()
        ways.append(camera.axes[2])
    assert 15 < len(ways) < 40 and np.linalg.norm(np.diff(ways, axis=0), axis=1).max() < 0.06
    assert_allclose(np.array([hit.v1, hit.v1_after, hit.v2_after]) @ ways[-1], 0, atol=1e-9)


def test_the_hits_plane_is_lit_only_while_it_is_faced(window):
    def is_lit():
        rect = window.ui.find("look.hit").rect
        color = window.screen.get_surface().get_at([int(part) for part in window.pixel((rect.centerx, rect.y + 2))])
        return int(color) >> 8 == window.ui.painter.theme.accent

    window.click("look.hit")
    assert is_lit()
    window.drag(start := window.on_stage(START), np.add(start, [0, -25]))
    window.frames()
    assert not is_lit()


@pytest.mark.parametrize("language", ["en", "ru"])
def test_a_small_window_holds_the_views_the_hint_the_verdicts_and_both_sides_of_a_hit(open_window, language):
    window = open_window("glancing-3d", (1024, 768), language=language)
    window.click(window.on_stage(START))
    assert not [text for text in window.texts(window.ui.find("stage").rect) if text.endswith("…")]
    window.click("predict")
    window.lab.experiments.guesses |= {1: np.array([0.51, -1.36, -0.21]), 2: np.array([0.98, 0.5, -0.4])}
    window.click("next_hit", "tab.collision")
    stage = window.ui.find("stage").rect
    assert not [text for text in window.texts(stage) if text.endswith("…")]
    assert stage.contains(window.ui.find("side.True").rect)
    window.click("look", "look.top")
    assert_allclose(window.shell.stage.camera.axes[2], [0, 1, 0], atol=1e-9)


def test_a_ramps_foot_in_the_middle_of_the_room_reads_zero(window):
    window.click("add", "add.ramp")
    assert "0" in window.texts(window.ui.find("part.foot.x").rect)


def test_the_view_turns_about_the_selected_sphere(window):
    window.click(before := window.on_stage(START))
    other = window.on_stage(TARGET)
    window.drag((800, 200), (700, 230))
    assert_allclose(window.on_stage(START), before)
    assert math.dist(window.on_stage(TARGET), other) > 20


def test_the_camera_follows_a_body_until_that_is_dragged(window):
    window.click(window.on_stage(TARGET), "follow")
    window.play(2)
    place, middle = window.lab.world.positions[1], window.shell.stage.camera.middle
    assert math.dist(place, TARGET) > 0.5 and window.on_stage(place) == pytest.approx(middle)
    window.drag(middle, np.add(middle, [0, 40]))
    assert_allclose(window.on_stage(window.lab.world.positions[1]), np.add(middle, [0, 40]), atol=1.5)


def test_a_crowds_large_sphere_can_be_removed_while_it_has_a_trail(open_window):
    window = open_window("brownian")
    window.play(0.1)
    large = int(window.lab.world.ids[window.lab.world.radii.argmax()])
    window.lab.edit(edits.Remove(large))
    window.frames()
    assert window.lab.view.trails and large not in window.lab.selection.followed


def lifted_out_of_line(window):
    window.lab.edit(edits.SetPosition(1, [-1.5, 0.9, -0.6]))
    window.click(window.on_stage([-1.5, 0.9, -0.6]))
    return window.lab.world.positions[0].copy()


def test_a_tip_dropped_just_above_a_sphere_still_makes_the_hit_glance_upward(window):
    start = lifted_out_of_line(window)
    window.drag(window.on_stage(tip_of(window)), above := window.on_stage(TARGET + [0, 0.38, 0]))
    hit = first_hit(window)
    assert math.hypot(*hit.v1) == pytest.approx(1) and hit.v1_after[1] > hit.v1[1] + 0.4
    path = [window.on_stage(start + time * np.array(hit.v1)) for time in np.linspace(0, 2, 200)]
    assert min(math.dist(place, above) for place in path) < 6


def test_an_arrow_is_aimed_by_its_shaft_too(window):
    axes = window.shell.stage.camera.axes
    window.drag(window.on_stage(START + 0.6 * (tip_of(window) - START)), window.on_stage(TARGET))
    assert_allclose(window.lab.world.velocities[0], (TARGET - START) / math.dist(TARGET, START))
    assert (window.shell.stage.camera.axes == axes).all()


def test_the_pale_sphere_of_a_miss_is_dropped_on_the_other_to_aim(window):
    start = lifted_out_of_line(window)
    window.drag(window.on_stage([0, 0.9, -0.6]), window.on_stage(TARGET))
    assert_allclose(window.lab.world.velocities[0], (TARGET - start) / math.dist(TARGET, start))


@pytest.mark.parametrize("height", [-0.2, 0, 0.2, 0.4, 0.9])
def test_no_handle_lies_on_a_sphere_or_on_a_pale_one(window, height):
    window.lab.edit(edits.SetPosition(1, [-1.5, height, 0]))
    window.click(window.on_stage([-1.5, height, 0]))
    stage = window.shell.stage
    handles = axis_handles(window.lab, stage.camera, stage.phantoms)
    assert len(handles) == 6 and stage.phantoms
    for place in (TARGET, *(each.place for each in stage.phantoms)):
        radius = math.dist(window.on_stage(place), window.on_stage(place + 0.25 * stage.camera.axes[0]))
        assert min(math.dist(each.knob, window.on_stage(place)) for each in handles) > radius + 9


@pytest.mark.parametrize("is_finger", [True, False])
def test_a_finger_takes_the_arrow_that_a_mouse_would_miss(window, is_finger):
    window.press(np.add(window.on_stage(tip_of(window)), [-6, -19]), touch=is_finger)
    window.move(window.on_stage(TARGET))
    window.release(window.on_stage(TARGET))
    aimed = (TARGET - START) / math.dist(TARGET, START)
    assert_allclose(window.lab.world.velocities[0], aimed if is_finger else [1, 0, 0])


@pytest.mark.parametrize("size", [(1024, 768), (1280, 720)])
def test_with_no_hovering_each_move_brings_a_hint_at_the_next(open_window, size):
    window = open_window("glancing-3d", size)
    window.touch(window.on_stage(START), window.on_stage(START + [0, 0.9, 0]))
    assert "Drag its shadow along the floor." in window.texts()
    shadow = window.lab.world.positions[0] * [1, 0, 1] - [0, 1.5, 0]
    window.touch(window.on_stage(shadow), window.on_stage(shadow - [0, 0, 0.8]))
    assert "To aim, drag the arrow onto a sphere." in window.texts()
    window.touch(window.on_stage(tip_of(window)), window.on_stage(TARGET))
    assert "To make it glance, drag the pale sphere." in window.texts() and window.shell.stage.pointed is None


def test_a_sphere_that_would_fall_short_is_aimed_faster(window):
    window.lab.edit(edits.SetGravity([0, -9.8, 0]), edits.SetPosition(2, [0, -1.25, -0.15]))
    window.lab.edit(edits.SetPosition(1, [-1.5, -1, 0]))
    window.frames()
    window.drag(window.on_stage(tip_of(window)), window.on_stage([0, -1.25, -0.15]))
    world = window.lab.world.copy()
    hits = world.record()
    world.advance(1)
    assert (
        next(hit for hit in hits if hit.first == 1).second == 2
        and 3 < math.hypot(*window.lab.world.velocities[0]) <= 5 + 1e-9
    )


def test_the_unseen_tip_of_a_resting_sphere_does_not_steal_a_drag_of_the_pale_one(window):
    window.lab.edit(edits.SetPosition(1, [-1.5, 0.69, -0.15]))
    window.move((600, 150))
    at = np.array(window.on_stage(tip_of(window, 2)))
    assert window.window.gestures.picker.phantom_at(at)
    before = window.lab.world.velocities[0].copy()
    window.drag(at, at + [0, 12])
    assert not window.lab.world.velocities[1].any() and window.lab.world.velocities[0, 1] < before[1]


def test_the_plane_that_is_faced_is_that_of_the_selected_spheres_hit(window):
    window.lab.edit(edits.Add(World([[-1.5, -1, 1], [0, -1.1, 1.2]], [[0.8, 0, 0], [0, 0, 0]], radii=0.2).spheres))
    window.frames()
    window.click(window.on_stage([-1.5, -1, 1]), "look.hit")
    assert abs(window.shell.stage.camera.axes[2]) == pytest.approx(np.array([0, 2, 1]) / 5**0.5)
    assert "the hit’s plane" in window.texts()


@pytest.mark.parametrize("is_finger", [True, False])
def test_a_finger_scrolls_the_gallery_without_opening_what_it_landed_on(window, is_finger):
    window.click("gallery")
    card = next(each for each in window.ui.controls if each.scroller == "gallery")
    start = np.array(card.rect.center)
    window.press(start, touch=is_finger)
    window.move(start - [0, 30])
    window.release(start - [0, 30])
    window.settle()
    assert window.ui.scrolls["gallery"].offset == pytest.approx(30 * is_finger)
    assert (window.lab.document.title == "Glancing hit in 3D") == is_finger


@pytest.mark.parametrize("off", [(0, 0), (5, -4), (-7, -6), (-6, 7)])
def test_a_finger_takes_the_pale_ball_beside_a_small_one(open_window, off):
    window = open_window("pool-3d")
    stage, before = window.shell.stage, window.lab.world.spheres
    window.move((600, 150))
    phantom = max(stage.phantoms, key=lambda each: each.place[2])
    at = np.add(window.on_stage(phantom.place), off)
    window.press(at, touch=True)
    window.move(at + [10, 0])
    changed = window.lab.world.ids[(window.lab.world.velocities != before.velocities).any(axis=1)]
    assert changed.tolist() == [phantom.sphere] and (window.lab.world.positions == before.positions).all()


def test_facing_the_hits_plane_keeps_a_near_view(window):
    window.wheel((600, 150), 5)
    zoom, hit = window.shell.stage.camera.zoom, first_hit(window)
    window.click("look.hit")
    assert window.shell.stage.camera.zoom == pytest.approx(zoom) and zoom > 1.5
    assert_allclose(window.on_stage(np.add(hit.x1, hit.x2) / 2), window.shell.stage.camera.middle, atol=1e-6)


def test_a_preview_that_a_hitch_cut_short_is_made_again(window, monkeypatch):
    with monkeypatch.context() as hitch:
        hitch.setattr("app.stage.future._BUDGET", 0)
        window.lab.edit(edits.SetVelocity(1, [1.1, 0, 0]))
        window.window.draw()
    assert not window.shell.stage.phantoms
    window.frames(2)
    assert window.shell.stage.phantoms and not window.ui.unsettled


@pytest.mark.parametrize("degrees", [10, 35, 40, 70])
def test_a_target_that_flees_as_fast_is_still_caught(window, degrees):
    window.lab.edit(
        edits.SetBox(None), edits.SetVelocity(2, [np.cos(np.radians(degrees)), np.sin(np.radians(degrees)), 0])
    )
    window.settle()
    window.drag(window.on_stage(tip_of(window)), window.on_stage(TARGET))
    assert first_hit(window).time < 4


def test_a_finger_above_a_resting_sphere_gives_it_no_velocity(window):
    at = np.array(window.on_stage(tip_of(window, 2)))
    window.touch(at, at + [30, -60])
    assert not window.lab.world.velocities[1].any()


def test_on_a_page_that_scrolls_a_finger_swipes_from_a_slider_but_drags_or_taps_it_sideways(open_window):
    window = open_window("pool-3d")
    at = np.array(window.ui.find("mass.slider.1").rect.midright) - [20, 0]
    mass = window.lab.world.masses[0]
    window.touch(at)
    tapped = window.lab.world.masses[0]
    window.touch(at, at - [15, 0], at - [90, 0])
    dragged = window.lab.world.masses[0]
    window.touch(at, at - [2, 25])
    assert dragged < mass < tapped and window.lab.world.masses[0] == dragged
    assert window.ui.scrolls[window.ui.find("mass.slider.2").scroller].offset == pytest.approx(25)


def test_the_shadow_is_hinted_at_only_where_it_can_be_dragged(window):
    window.click("look.front")
    window.click(window.on_stage(START))
    assert "Drag a pale sphere to steer the hit." in window.texts()
