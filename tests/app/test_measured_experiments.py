import csv
import json
import re
import shutil
from pathlib import Path

import numpy as np
import pygame
import pytest

from app.cli.main import main
from app.dialogs.opening import offer_recovery
from app.panels.slide import draw_slide
from app.stage.sketch import color_of
from app.text import language, numbers
from physics.scenes import COLORS
from tests.support import filming

LAB = Path(__file__).parents[1] / "physics" / "lab"


def shown_e(window):
    (text,) = (text for text in window.texts() if text.startswith("e = "))
    return [float(part.replace("−", "-")) for part in text[4:].rstrip("?").split("±")]


def dropped(open_window, name):
    window = open_window()
    window.drop(LAB / name)
    window.settle()
    return window


@pytest.mark.parametrize(
    ("value", "error", "text"),
    [
        (0.80312, 0.0061, "0.803 ± 0.006"),
        (0.80312, 0.0141, "0.803 ± 0.014"),
        (-0.0002, 0.04, "0.00 ± 0.04"),
        (1234.5, 47, "1230 ± 50"),
        (3.21e-12, 5e-14, "(3.21 ± 0.05)\u202f×\u202f10⁻¹²"),
    ],
)
def test_a_value_ends_where_its_error_does(value, error, text):
    assert numbers.with_error(value, error).replace("\xa0", " ") == text


def test_the_command(capsys):
    assert main(["measure", str(LAB / "capstone-carts.txt"), "--masses", "250,500 g", "--json"]) == 0
    (hit,) = json.loads(capsys.readouterr().out)["hits"]
    assert (hit["run"], hit["first"], hit["second"]) == (1, "Red", "Blue")
    assert hit["restitution"] == pytest.approx(0.6, abs=2 * hit["restitution_error"])
    assert main(["measure", "simulated-pucks", "--masses", "0.05,0.2"]) == 0
    assert "more than the uncertainty" in capsys.readouterr().out
    assert main(["measure", str(LAB / "no-header-cm.csv")]) == 2
    assert "--columns" in capsys.readouterr().err


def test_dragging_the_range_changes_e_and_can_be_undone(open_window):
    window = dropped(open_window, "tracker-two-pucks.txt")
    e, error = shown_e(window)
    assert e == pytest.approx(0.8, abs=2 * error)
    start, inner = window.place("range.0"), window.place("range.1")
    window.drag(start, (inner[0] + 40, start[1]), steps=30)  # too far: it stops at the fewest samples
    assert shown_e(window)[1] > 3 * error
    window.key(pygame.K_z, pygame.KMOD_CTRL)
    assert shown_e(window) == [e, error]


@pytest.mark.parametrize("reopened", [False, True])
def test_masses_and_ranges_outlast_a_crash_and_the_file(open_window, tmp_path, reopened):
    window = open_window()
    window.drop(path := shutil.copy(LAB / "tracker-two-pucks.txt", tmp_path))
    first = shown_e(window)
    window.type("mass.1", "50 g")
    window.type("mass.2", "80 g")
    start = window.place("range.0")
    window.drag(start, (start[0] + 60, start[1]))
    window.shell.recovery.keep(window.lab, at_once=True)
    window.shell.recovery.abandon()
    later = open_window(path if reopened else "glancing")
    Path(path).unlink()
    offer_recovery(later.shell)
    assert "tracker-two-pucks.txt" in " ".join(later.texts())
    later.click("dialog.restore")
    assert shown_e(later) == shown_e(window) != first and later.reads("mass.2") == "0.08"


def test_the_ideal_hit_becomes_a_scene(open_window):
    window = dropped(open_window, "capstone-carts.txt")
    window.type("mass.1", "250 g")
    window.type("mass.2", "0.5")
    assert any(text.startswith("Momentum is kept") for text in window.texts())
    window.drop(LAB / "capstone-carts.txt")  # again, which forgets nothing
    window.settle()
    window.type("e", "1")
    window.play(1.2)
    assert "ideal hit" in window.texts()
    (u1,), (u2,) = window.lab.source.replay.hits[0]["before"].value
    window.click("measured.scene", "next_hit")
    window.settle()
    hit = window.lab.player.examined
    assert hit.v1_after + hit.v2_after == pytest.approx(((4 * u2 - u1) / 3, (2 * u1 + u2) / 3))
    assert window.lab.names == {1: "Red", 2: "Blue"} and window.lab.unsaved


def test_a_bounce_becomes_a_scene_with_the_same_gravity_and_speed(open_window):
    window = dropped(open_window, "tracker-bouncing-ball.txt")
    window.click("measured.scene", "next_hit")
    window.settle()
    hit = window.lab.player.examined
    assert (hit.wall, hit.v1[1], hit.e) == ("floor", pytest.approx(-4.85, abs=0.02), pytest.approx(0.75, abs=0.003))
    assert window.lab.world.gravity == pytest.approx((0, -9.81), abs=0.05)


def test_unclear_columns_are_asked_for(open_window):
    window = dropped(open_window, "no-header-cm.csv")
    assert "-51.654" in window.texts()
    window.click("columns.unit", "columns.unit.cm", "dialog.ok")
    window.settle()
    assert shown_e(window)[0] == pytest.approx(0.9, abs=0.002)
    assert window.lab.moment.spheres.positions[0, 0] == pytest.approx(-0.51654)


def test_naming_the_columns_keeps_the_files_own_unit(open_window):
    rows = "".join(f"{n / 50},{min(n, 20) * 2 - 50},{max(n - 20, 0) * 2}\n" for n in range(40))
    Path("odd.csv").write_text("when,left,right\n,cm,cm\n" + rows)
    window = open_window()
    window.drop("odd.csv")
    window.click("dialog.ok")
    assert window.lab.document.path.name == "odd.csv"
    assert window.lab.moment.spheres.positions[0, 0] == pytest.approx(-0.5)


def test_all_files_gather_in_one_table_and_closing_asks_for_it(open_window, tmp_path):
    window = dropped(open_window, "tracker-bouncing-ball.txt")
    window.drop(shutil.copy(LAB / "capstone-carts.txt", tmp_path / "=carts.txt"))
    window.settle()
    window.type("mass.1", "0.25")
    window.type("mass.2", "0.5")
    window.click("tab.graphs", "measured.tracker-bouncing-ball.1")
    assert window.lab.player.picked == 1 and window.lab.document.path.stem == "tracker-bouncing-ball"
    window.send(pygame.QUIT)
    window.click("dialog.save")
    window.type("files.name", "report")
    assert window.shell.closing
    rows = list(csv.DictReader(Path("report.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [round(float(row["restitution"]), 2) for row in rows] == [0.75, 0.75, 0.75, 0.6]
    assert [rows[3][key] for key in ("file", "m2", "v1_y")] == ["'=carts.txt", "0.5", ""]
    assert float(rows[3]["energy_change"]) < 0 and rows[0]["energy_change"] == "" and "v1_z" not in rows[0]


@pytest.mark.parametrize("name", ["markers.tsv", "tracker-bouncing-ball.txt", "capstone-carts.txt"])
def test_no_key_breaks_it_and_no_mass_is_made_up(open_window, name):
    window = dropped(open_window, name)
    for key in "ntjbtfr[]pam":
        window.key(ord(key))
        window.settle()
        assert not any("kg" in text and any(map(str.isdigit, text)) for text in window.texts())
    window.key(pygame.K_F5)
    assert shown_e(window)
    assert len({bytes(draw_slide(window.shell, each, True).surface.get_buffer()) for each in ("card", "graph")}) == 2


def test_a_run_with_no_hit_is_plotted_and_a_click_says_where_it_is(open_window):
    rows = "".join(f"{n / 50},{min(n, 40) * 0.01 + max(n - 40, 0) * 0.004:.4f}\n" for n in range(80))
    Path("slowed.csv").write_text("t,x\n" + rows)
    window = open_window()
    window.drop("slowed.csv")
    assert "No hit" in window.texts()
    window.click("plot.tracks")
    assert shown_e(window)[0] == pytest.approx(-0.4, abs=0.001)
    assert "does not turn back" in " ".join(window.texts())
    window.key(pygame.K_z, pygame.KMOD_CTRL)
    assert "No hit" in window.texts()


def test_bodies_are_flipped_split_joined_and_left_out(open_window):
    window = dropped(open_window, "vernier-facing-sensors.csv")
    assert "was flipped" in " ".join(window.texts())
    window.click("tab.spheres", "flip.2")
    assert not window.lab.source.replay.hits
    window.click("flip.1", "tab.collision")
    assert shown_e(window)[0] == pytest.approx(0.95, abs=0.01)
    window.drop(LAB / "qualisys-three-markers-a-puck.tsv")
    window.click("tab.spheres", "join.2", "split", "leave_out.4", "join.2", "with.3")
    assert window.lab.document.content.names == ["m0+m1+m2", "m3+m4"]
    window.click("bring_back.m5", "measured.forget", "tab.collision")
    assert shown_e(window)[0] == pytest.approx(0.8, abs=0.01)


def test_two_files_are_joined_with_their_mass_and_parted_by_undo(open_window):
    window = dropped(open_window, "capstone-cart-b.csv")
    window.drop(LAB / "capstone-cart-a.csv")
    window.type("mass.1", "250 g")
    assert "taken to meet an end stop" in " ".join(window.texts())
    window.click("tab.spheres", "measured.join_file")
    window.type("files.name", str(LAB / "capstone-cart-a.csv"))
    assert "itself" in " ".join(window.texts())
    window.type("files.name", str(LAB / "capstone-cart-b.csv"))
    ((_path, hit),) = window.lab.experiments.measured_hits
    assert hit.names == ["capstone-cart-a", "capstone-cart-b"] and hit.restitution == pytest.approx(0.9, abs=0.01)
    assert window.shell.dialog is None and window.reads("mass.1") == "0.25"
    window.key(pygame.K_z, pygame.KMOD_CTRL)
    assert [path.stem for path in window.lab.experiments.measured] == ["capstone-cart-b", "capstone-cart-a"]


def carts(header="", blue_from=0):
    """One of 1 kg at 0.4 m/s stops, and one at rest leaves at 0.3 m/s. They are 0.17 m long."""
    noise = np.random.default_rng(1).normal(0, 5e-4, (80, 2))
    lines = [header]
    for n, (one, other) in enumerate(noise):
        blue = f"{0.57 + max(n - 40, 0) * 0.0075 + other:.4f}" * (n >= blue_from)
        lines.append(f"{n / 40},{min(n, 40) * 0.01 + one:.4f},{blue}")
    return "\n".join(lines) + "\n"


def opened(open_window, text, **settings):
    Path("carts.csv").write_text(text, encoding="utf-8")
    window = open_window(**settings)
    window.drop("carts.csv")
    return window


NAMED = "Time (s),Red cart (m),Blue cart (m)"


def test_a_joined_file_with_no_names_is_asked_about(open_window):
    rows = [line.split(",") for line in carts().splitlines()[1:]]
    Path("other.csv").write_text("".join(f"{t},{x}\n" for t, _red, x in rows))
    window = opened(open_window, "t,x\n" + "".join(f"{t},{x}\n" for t, x, _blue in rows))
    window.click("tab.spheres", "measured.join_file")
    window.type("files.name", str(Path("other.csv").absolute()))
    window.click("dialog.ok")
    assert shown_e(window)[0] == pytest.approx(0.75, abs=0.02) and window.shell.dialog is None


def test_a_body_that_is_called_by_a_colour_has_it_even_before_its_track_starts(open_window):
    window = opened(open_window, carts(NAMED, blue_from=5))
    assert [color_of(window.lab, body) for body in (1, 2)] == [COLORS["red"], COLORS["blue"]]
    assert window.lab.name(2) == "Blue cart" and not window.lab.caption
    window.click("measured.scene")
    assert window.lab.moment.spheres.colors.tolist() == [COLORS["red"], COLORS["blue"]]


def test_large_pucks_on_one_film_are_not_moved(open_window):
    rows = (f"{n / 50},{min(n, 20) * 0.005:.3f},0.1,{0.23 + max(n - 20, 0) * 0.004:.3f},0.1\n" for n in range(40))
    window = opened(open_window, "t,x1,y1,x2,y2\n" + "".join(rows))
    assert window.lab.moment.spheres.radii == pytest.approx([0.065] * 2) and not window.lab.caption


def test_the_table_gives_momentum_and_many_changes_are_undone(open_window):
    window = opened(open_window, carts(NAMED))
    window.type("mass.1", "1")
    for mass in "654321":
        window.type("mass.2", mass)
    window.drop(LAB / "tracker-two-pucks.txt")
    window.click("tab.graphs")
    assert any(re.fullmatch(r"2[45]\.\d\s±\s0\.\d", text) for text in window.texts())  # 0.1 of 0.4 kg·m/s
    window.click(f"forget.{Path('carts.csv').absolute()}")
    for _step in range(7):
        window.key(pygame.K_z, pygame.KMOD_CTRL)
    assert window.reads("mass.2") == "6"


@pytest.mark.parametrize("size", [(1024, 768), (1920, 1080)])
def test_no_result_is_cut_short_while_presenting(open_window, size):
    window = opened(open_window, carts(NAMED), size=size)
    window.type("mass.1", "30 g")
    window.type("mass.2", "40 g")
    window.key(pygame.K_F5)
    for tab in ("collision", "graphs"):
        window.lab.view.show_tab(tab)
        assert sum("±" in text for text in window.texts()) >= 3
        assert not [text for text in window.ui.painter.cut_short if "±" in text]


def test_the_runs_are_gone_through_on_the_page_of_bodies(open_window):
    window = opened(open_window, carts(NAMED) + carts("Run 7"))
    window.click("tab.spheres", "run", "run.2")
    assert {"Run 7", "Flip"} <= set(window.texts()) and shown_e(window)[0] == pytest.approx(0.75, abs=0.02)


def test_momentum_in_frames_has_its_unit_and_many_markers_a_short_name(capsys):
    main(["measure", str(LAB / "opencv-disks-frames.csv"), "--masses", "1,1"])
    assert re.search(r"Momentum before.*kg·m/frame", capsys.readouterr().out)
    text = (LAB / "qualisys-three-markers-a-puck.tsv").read_text()
    Path("long.tsv").write_text(re.sub(r"\bm(\d)\b", r"marker\1", text))
    main(["measure", "long.tsv"])
    assert "Velocity of marker0+… before" in capsys.readouterr().out


def test_frames_and_pixels_are_never_called_metres_and_their_scales_outlast_a_crash(open_window):
    window = dropped(open_window, "imagej-frames-pixels.csv")
    window.lab.view.labels = True
    assert "Before, px/frame" in window.texts() and not any("m/s" in text for text in window.texts())
    assert window.lab.moment.gravity[1] < 0
    before = window.lab.source.replay.hits[0]["before"].value
    window.click("tab.spheres")
    window.type("frame_rate", "30")
    window.type("scale", "2 mm")
    window.shell.recovery.keep(window.lab, at_once=True)
    window.shell.recovery.abandon()
    later = open_window()
    offer_recovery(later.shell)
    later.settle()
    later.click("dialog.restore")
    assert "Before, m/s" in later.texts()
    assert later.lab.source.replay.hits[0]["before"].value == pytest.approx(before * 0.06)


def test_an_end_stop_becomes_a_scene(open_window):
    window = dropped(open_window, "capstone-cart-a.csv")
    speed = abs(window.lab.source.replay.hits[0]["before"].value[0, 0])
    window.click("measured.scene", "next_hit")
    window.settle()
    hit = window.lab.player.examined
    assert hit.v1 + hit.v1_after == pytest.approx((speed, -0.9 * speed), rel=0.02)


def test_the_command_takes_several_files_and_one_bad_file_holds_up_no_other(capsys):
    files = [str(LAB / name) for name in ("imagej-frames-pixels.csv", "phyphox-acceleration.csv", "excel-cp1251.csv")]
    assert main(["measure", *files]) == 2
    out, err = capsys.readouterr()
    in_pixels, in_metres = out.split("excel-cp1251.csv")
    assert "px/frame" in in_pixels and "m/s" not in in_pixels and "m/s" in in_metres and "no positions" in err


@pytest.mark.parametrize("case", json.loads((LAB / "cases.json").read_text()), ids=lambda case: case["files"][0])
def test_the_cases_of_real_layouts(capsys, case):
    status = main(["measure", *(str(LAB / name) for name in case["files"]), *case["options"], "--json"])
    out, err = capsys.readouterr()
    if case["hits"] == 0:
        assert status == 2 and "no positions" in err
        return
    hits = json.loads(out)["hits"]
    assert hits and case["hits"] in (None, len(hits))
    for hit in hits:
        assert abs(hit["restitution"] - case["restitution"]) < min(0.03, 3 * hit["restitution_error"])


def test_a_doubt_follows_the_language():
    (hit,) = filming.measured(*filming.two_bodies(0, e=1.2)[:2]).hits
    texts = []
    for code in ("en", "ru", "en"):
        language.use(code)
        texts.append(hit.doubts[0])
    assert ["over 1" in text for text in texts] == [True, False, True]
