"""What the screen says is true. Expected values are worked by hand from the textbook formulas."""

from pathlib import Path

import pygame
import pytest

from app.cli.main import main
from app.stage.handles import handles
from physics.support.units import amount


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
        window.on_stage(handles(window.lab, camera)[0].tip),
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
