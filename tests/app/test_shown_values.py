"""What the screen says is true. Expected values are worked by hand from the textbook formulas."""

import re
from pathlib import Path

import numpy as np
import pygame
import pytest

from app.cli.main import main
from app.drawing.painter import Painter
from app.drawing.theme import rgb
from app.stage.arrow_tips import arrow_tips
from app.stage.sketch import color_of
from app.text import working
from physics import World
from physics.support.units import amount

HEIGHT = r"(h = )?0\.\d{4,} m"


def following(texts, title):
    return texts[texts.index(title) + 1 :]


def bars(window):
    """The numbers over the energy bars, by their names."""
    texts = window.texts(window.ui.scrolls[window.ui.find("graph").scroller].area)
    first_name = len(texts) - 1 - texts[::-1].index("1")  # the values are drawn first, and then the names
    names = texts[first_name:]
    return dict(zip(names, texts[first_name - len(names) : first_name], strict=True))


def test_the_momenta_on_the_stage_add_up(open_window):
    window = open_window("light-and-heavy")
    window.type("e", "0")
    window.lab.view.labels = True
    window.play(2)
    assert {"p = −0.06250 kg·m/s", "p = −0.1875 kg·m/s", "−0.2500 kg·m/s"} <= set(window.texts())


def test_a_total_that_its_shown_parts_miss_is_marked(open_window):
    window = open_window("light-and-heavy")
    window.lab.view.labels = True
    window.type("mass.1", "0.0123456")
    assert {"p = 0.01235 kg·m/s", "p = −0.7500 kg·m/s", "≈ −0.7377 kg·m/s"} <= set(window.texts())


def test_a_bullet_in_a_block(open_window):
    window = open_window("head-on")
    window.lab.view.labels = True
    for name, value in (("mass.1", "0.01"), ("mass.2", "2"), ("velocity.1.x", "400"), ("e", "0")):
        window.type(name, value)
    window.click("play")
    window.frames(10)
    assert window.lab.world.sphere_hits == 0, "it must be slow enough to watch"
    window.frames(200)
    assert {"v = 1.990 m/s", "3.980 J"} <= set(window.texts()) and window.reads("velocity.2.x") == "1.990"


def test_a_typed_alpha_particle_needs_no_key(open_window):
    window = open_window("head-on")
    window.type("mass.1", "6.64e-27")
    window.type("velocity.1.x", "1.5e7")
    assert {"9.960 × 10⁻²⁰ kg·m/s", "7.470 × 10⁻¹³ J"} <= set(window.texts())
    window.key(pygame.K_n)
    assert amount(window.reads("velocity.2.x")) == pytest.approx(1.992e-19, rel=1e-4, abs=0)
    assert window.lab.player.time_unit == pytest.approx(1e-7)


def test_a_recoil_is_not_taken_for_rounding(capsys):
    main(["solve", "--m1", "1", "--m2", "6e24", "--x1", "0", "--x2", "1", "--v1", "10", "--v2", "0"])
    assert capsys.readouterr().out.count("3.333 × 10⁻²⁴") >= 3


@pytest.mark.parametrize(
    ("name", "value"), [("velocity.1.x", "20"), ("velocity.1.x", "0.001"), ("position.1.x", "-300"), ("radius.2", "9")]
)
def test_the_stage_follows_typed_values(open_window, name, value):
    window = open_window()
    window.click("walls")
    window.type(name, value)
    camera = window.shell.stage.camera
    (x, _), (tip, y) = (
        window.on_stage(window.lab.world.positions[0]),
        window.on_stage(arrow_tips(window.lab, camera)[0].tip),
    )
    assert camera.viewport.left < x < tip - 25 and camera.viewport.collidepoint(tip, y)


def test_an_ambiguous_comma_is_refused_with_both_readings(open_window, capsys):
    window = open_window()
    window.type("mass.1", "1,200")
    assert window.reads("mass.1") == "1" and "1200 or 1.2" in window.shell.toast.text
    window.type("mass.1", "1,5")
    assert window.reads("mass.1") == "1.5"
    with pytest.raises(SystemExit):
        main(["solve", "--m1", "1,200", "--m2", "1", "--x1", "0", "--x2", "1", "--v1", "1", "--v2", "0"])
    assert "1200 or 1.2" in capsys.readouterr().err


def test_at_a_hit_all_numbers_are_from_one_side_and_say_which(open_window):
    window = open_window("lost-energy")
    window.lab.view.labels = True
    window.key(pygame.K_n)
    assert {"Energy after, J", "Kinetic energy after", "0.8750 J", "v after = −0.2500 m/s"} <= set(window.texts())
    assert bars(window) == {"1": "0.03125", "2": "0.84375", "lost": "1.125", "total": "2.000"}
    window.click("side.False")
    assert {"Energy before, J", "Kinetic energy before", "2.000 J", "v before = 2.000 m/s"} <= set(window.texts())
    assert bars(window)["lost"] == "0.000"
    window.key(pygame.K_j)
    window.click("tab.collision", "card.close")
    window.lab.show_hit(0)
    window.lab.view.show_page("ledger")
    assert following(window.texts(), "−1.125")[0] == "Sphere hits"


def test_each_hit_of_one_instant_has_its_own_before_and_after(open_window):
    window = open_window("cradle")
    for _ in range(3):
        window.key(pygame.K_n)
    moving = window.lab.moment.spheres.velocities[:, 0].round(9).nonzero()[0].tolist()
    window.click("side.False")
    assert (window.lab.moment.spheres.velocities[:, 0].round(9).nonzero()[0].tolist(), moving) == ([2], [3])


def test_a_value_typed_at_a_hit_replaces_the_one_that_is_shown(open_window):
    window = open_window("head-on")
    window.key(pygame.K_n)
    window.type("velocity.1.x", "-2")
    assert (window.reads("velocity.1.x"), window.reads("velocity.2.x")) == ("−2", "1")
    window.click("reset", "next_hit", "side.False")
    window.type("velocity.1.x", "2")
    window.click("side.True")
    assert (window.reads("velocity.1.x"), window.reads("velocity.2.x")) == ("0", "2")


@pytest.mark.parametrize("frame", ["lab", "centre", 1])
def test_the_energy_bars_and_the_ledger_agree_in_any_frame(open_window, frame):
    window = open_window("bouncing-ball")
    window.click("tab.view", "frame", f"frame.{frame}", "tab.graphs", "graph", "graph.energy")
    for _ in range(3):
        window.play(0.4)
        assert bars(window)["total"].endswith("13.81")  # 0.5 × 9.81 × 2.8 + 0.25 × 0.55²
    window.click("tab.collision", "page.ledger")
    assert following(window.texts(), "13.81")[0] == "At the start"


def test_runs_made_with_n_reach_the_table_of_trials(open_window):
    window = open_window("head-on")
    for e in ("0.5", "0", "1"):
        window.key(pygame.K_n)
        window.type("e", e)
        window.key(pygame.K_r)
    assert [trial.hit.v2_after for trial in window.lab.experiments.trials] == [(1,), (0.75,), (0.5,)]


def test_a_shrinking_box_pushes_spheres_along(open_window):
    spheres = "".join(f"[[sphere]]\nmass = 1\nradius = 0.25\nposition = [{x}]\n" for x in (-0.65, -0.15))
    Path("row.toml").write_text("dimensions = 1\nbox = [1.8]\n" + spheres)
    window = open_window("row.toml")
    window.type("box.x", "1.79")
    assert (window.reads("position.1.x"), window.reads("position.2.x")) == ("−0.645", "−0.145")


def test_after_a_stick_off_centre_one_label_has_one_velocity(open_window):
    window = open_window("turning-pair")
    window.lab.view.labels = True
    window.key(pygame.K_t)
    window.key(pygame.K_n)
    window.click("tab.spheres")
    assert [window.reads(f"velocity.{n}.{part}") for n in (1, 2) for part in ("speed", "angle")] == ["0.5", "0"] * 2
    assert window.texts().count("0.5 at 0°") == 2
    assert [text for text in window.texts() if text.startswith("|v| after =")] == ["|v| after = 0.5 m/s at 0°"]


def two_bursts(second_time):
    spheres = "".join(f"[[sphere]]\nmass = 1\nradius = 0.1\nposition = [{x}]\n" for x in (-1, 0, 1))
    bursts = "[[burst]]\nspheres = [1, 2]\nenergy = 16\ntime = 0.1\n"
    bursts += f"[[burst]]\nspheres = [2, 3]\nenergy = 5\ntime = {second_time}\n"
    Path("two.toml").write_text("dimensions = 1\n" + spheres + bursts)
    return "two.toml"


def test_a_bursts_speed_allows_for_what_happens_before_it(open_window):
    """Sphere 2 comes at 4 m/s. An impulse J then adds J² − 4 J of energy, so 5 J give 5 m/s, and 12 J give 6 m/s."""
    window = open_window(two_bursts(0.15))
    window.click("part", "part.2")
    assert window.reads("part.kick") == "5"
    window.type("part.kick", "6")
    assert window.reads("part.energy") == "12"
    window.type("part.kick", "3")
    assert "any burst adds more" in window.shell.toast.text
    window.key(pygame.K_n)
    window.key(pygame.K_n)
    assert window.reads("velocity.3.x") == "6"
    assert {"v′₂", "v′₃"} <= set(window.texts()) and "v′₁" not in window.texts()


def test_bursts_of_one_instant_release_energy(open_window):
    window = open_window(two_bursts(0.1))
    window.play(0.2)
    assert any(text.endswith("Energy released: 21 J") for text in window.texts())


def test_the_card_gives_each_sphere_its_own_number_as_a_subscript():
    hits = (world := World([[-5], [-1], [0]], [[0], [1], [0]], radii=0.25, box=[12])).record()
    world.advance(7)
    pair, wall = ("".join(working.plain(row) for row in working.steps(hit)[4].lines[0]) for hit in hits)
    assert (pair, wall) == ("v′₃ − v′₂ = e (v₂ − v₃)", "v′w − v′₃ = e (v₃ − vw)")


@pytest.mark.parametrize(("step", "speed"), [(1, 400), (2, 200)])
def test_the_pendulum_lesson_pauses_at_the_peak(open_window, step, speed):
    window = open_window("pendulum")
    window.click(*["skip_step"] * step, "answer", "answer")
    peak = (0.01 * speed / 2.01) ** 2 / (2 * 9.81)
    shown = [amount(text.removeprefix("h = "), "length") for text in window.texts() if re.fullmatch(HEIGHT, text)]
    assert len(set(shown)) == 1 and shown[0] == pytest.approx(peak, rel=1e-3)


def test_a_bullet_is_drawn_inside_the_block_that_it_has_stuck_in(open_window):
    window = open_window("pendulum")
    window.click("skip_step", "answer", "answer")
    window.lab.view.heights = window.lab.view.trails = False
    window.screenshot("swing.png")
    pixels = pygame.surfarray.array3d(pygame.image.load("swing.png")).astype(int)
    camera = window.shell.stage.camera
    stage = pixels[: int(camera.viewport.right), : int(camera.viewport.bottom)]
    red = np.argwhere(abs(stage - rgb(color_of(window.lab, 1))).sum(axis=2) < 30)
    distances = np.linalg.norm(red - window.on_stage(window.lab.world.positions[1]), axis=1) / camera.scale
    assert (distances < 0.72 * 0.12).sum() > 10 and not ((distances > 0.12) & (distances < 0.145)).any()


@pytest.mark.parametrize("size", [(1024, 768), (1280, 720), (1920, 1080)])
def test_guesses_can_be_dragged_and_typed_while_presenting(open_window, size):
    window = open_window("momentum", size)
    window.click("skip_step")
    window.shell.presenting = True
    window.window.draw()
    camera = window.shell.stage.camera
    tips = [window.on_stage(handle.tip) for handle in arrow_tips(window.lab, camera)]
    assert len(tips) == 2 and all(camera.viewport.inflate(0, -22).collidepoint(tip) for tip in tips)
    window.type("stage.guess.1", "0")
    window.click(tips[1])
    window.type("stage.guess.2", "-3.6 km/h")
    assert {sphere: guess.tolist() for sphere, guess in window.lab.experiments.guesses.items()} == {1: [0], 2: [-1]}


@pytest.mark.parametrize(
    ("language", "text"),
    [("en", "2 at 90°"), ("en", "2@90"), ("en", "(0, 2)"), ("en", "7.2 km/h at 90"),
     ("ru", "2 под углом 90°"), ("ru", "0; 2,0"), ("en", "2 m/s 90°"), ("en", "(0, 7.2) km/h")],
)  # fmt: skip
def test_a_guess_in_2d_is_typed_at_its_question_mark(open_window, language, text):
    window = open_window("glancing", language=language)
    window.click("predict")
    window.shell.presenting = True
    window.window.draw()
    window.click(window.on_stage(arrow_tips(window.lab, window.shell.stage.camera)[0].tip))
    window.type("stage.guess.1", text)
    assert window.lab.experiments.guesses[1].tolist() == [0, 2]


def test_a_picture_has_no_notice(monkeypatch):
    written, write = [], Painter.text
    monkeypatch.setattr(Painter, "text", lambda self, text, *a, **k: written.append(text) or write(self, text, *a, **k))
    for until in ("0", "1.5"):
        assert main(["render", "ballistic-pendulum", "--until", until, "-o", f"{until}.png"]) == 0
    assert "block" in written and not [text for text in written if "1×" in text]


def test_a_guess_is_held_to_the_whole_instant_of_a_chain_of_hits(open_window):
    window = open_window("cradle")
    window.click("predict")
    for sphere, guess in ((2, "0"), (5, "1")):
        window.type(f"stage.guess.{sphere}", guess)
    window.play(2)
    assert {"Sphere 2: guess 0 m/s, result 0 m/s", "Sphere 5: guess 1 m/s, result 1 m/s"} <= set(window.texts())


def test_at_one_of_an_instants_hits_the_table_is_as_far_as_the_bodies_tab(open_window):
    window = open_window(two_bursts(0.1))
    window.key(pygame.K_n)
    shown = [float(window.reads(f"velocity.{sphere}.x").replace("−", "-")) for sphere in (1, 2, 3)]
    assert window.shell.stage.compare(window.lab).after.velocities.ravel() == pytest.approx(shown, abs=5e-5)


def test_balls_stay_on_their_track_while_a_class_guesses(open_window):
    window = open_window("head-on")
    window.click("predict")
    window.screenshot("track.png")
    top = window.pixel(window.on_stage([window.lab.world.positions[0, 0], 0.8 * window.lab.world.radii[0]]))
    red, _green, blue, _alpha = pygame.image.load("track.png").get_at([round(part) for part in top])
    assert blue > red + 40
