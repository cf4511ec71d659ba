"""Each answer is worked out again from the numbers that are printed on the sheet."""

import csv
import html
import re
from pathlib import Path

import numpy as np
import pytest

from app.cli.main import main
from physics import Scene, Spheres, save_scene

SCENES = ["head-on", "truck-and-car", "glancing", "glancing-3d", "unequal-glance", "crossroads", "spring", "shell"]
SCENES += ["ballistic-pendulum"]


def make(scene, *options, copies=30, folder="set"):
    assert main(["worksheet", scene, "--copies", str(copies), "-o", folder, *options]) == 0
    sheets, key, answers = (
        Path(folder, name).read_text("utf-8") for name in ("sheets.html", "key.html", "answers.csv")
    )
    return sheets, key, list(csv.DictReader(answers.splitlines()))


def text_of(markup):
    return " ".join(html.unescape(re.sub(r"<style>.*?</style>|<svg.*?</svg>|<[^>]*>", "", markup, flags=re.S)).split())


def printed(pattern, text):
    found = re.findall(pattern.replace("#", r"(\([^)]*\)|[\d. ]+)"), text)
    return [np.array(re.sub(r"[() ]", "", each).replace("−", "-").split(","), float) for each in found]


def vector(row, name):
    return np.array([row[key] for key in row if re.fullmatch(name + "_[xyz]", key)], float)


@pytest.mark.parametrize("scene", SCENES)
def test_the_answers_follow_from_the_numbers_as_printed(scene):
    sheets, key, rows = make(scene, "--vary", "masses,velocities,aim,e")
    texts, keys = (
        [text_of(each) for each in page.split("<section>")[skipped:]] for page, skipped in ((sheets, 1), (key, 2))
    )
    assert [row["copy"] for row in rows] == [str(n) for n in range(1, 31)]
    assert len({text.partition("Body")[2] for text in texts}) == 30
    for text, worked, row in zip(texts, keys, rows, strict=True):
        (m1,), (m2,) = printed("mass of # kg", text)
        v1, v2 = (
            sum(printed("# m/s", sentence), 0 * vector(row, "v1")) * (-1 if "left" in sentence else 1)
            for sentence in re.findall(r"Body \d.*?(?:m/s|rest)\.", text)
        )
        assert all(float(f"{number:.2g}") == number for number in (m1, m2, *v1, *v2))
        (line,) = printed("second at # m", text) or [v1 - v2 if (v1 - v2).any() else np.ones(1)]
        normal, reduced = line / np.linalg.norm(line), m1 * m2 / (m1 + m2)
        if energy := printed("does # J", text):
            impulse = np.sqrt(2 * reduced * energy[0])
        else:
            assert (v1 - v2) @ normal > 0
            impulse = (1 + sum(printed(r"e = #\. ", text))) * reduced * (v1 - v2) @ normal
        afters = v1 - impulse * normal / m1, v2 + impulse * normal / m2
        for name, after, in_key in zip(
            ("v1_after", "v2_after"),
            afters,
            printed("v′[₁₂]? = # m/s".replace("#", r"(−?[\d.]+|\([^)]*\))"), worked),
            strict=False,
        ):
            assert vector(row, name) == pytest.approx(after, abs=1e-9)
            assert in_key == pytest.approx(after, rel=1e-3, abs=1e-9)
        assert "v′" in worked and "v′" not in text and len(re.findall(r"\d", text.partition("Find")[2])) <= 1


def test_no_answer_is_hidden_in_the_sheets():
    sheets, _key, rows = make("truck-and-car", "--ask", "impulse")
    assert not any(f"{float(row['impulse']):.0f}" in sheets.replace("\u202f", "") for row in rows)
    assert "<math" not in sheets and "<script" not in sheets


def test_the_seed_decides_and_only_what_is_chosen_varies():
    first, again, other = (make("truck-and-car", "--seed", seed, folder=str(n)) for n, seed in enumerate("778"))
    assert first == again and first[2] != other[2]
    rows = make("truck-and-car", "--vary", "Velocities")[2]
    assert {(row["m1"], row["m2"], row["e"], row["first_name"]) for row in rows} == {
        ("3000.0", "1200.0", "0.5", "truck")
    }
    assert main(["run", "truck-and-car", "--until", "1", "--collisions", "hits.csv"]) == 0
    assert ["copy", *Path("hits.csv").read_text().splitlines()[0].split(",")] == list(rows[0])


def test_a_ball_and_the_floor():
    for row in make("bouncing-ball")[2]:
        assert row["second"] == "floor" and vector(row, "v1_after") == pytest.approx(vector(row, "v1") * [1, -0.8])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("gas --copies 3", "a few bodies that meet"),
        ("blank --copies 3", "no such hit"),
        ("three-spheres --copies 3", "two lone bodies"),
        ("head-on --copies 201", "from 1 to 200"),
        ("head-on --copies 30 --vary e", "only 10 different problems"),
        ("head-on --copies 3 --vary mases", "did you mean “masses”"),
        ("head-on --copies 3 --ask angle", "at least one question"),
    ],
)
def test_what_cannot_be_made_is_refused_and_nothing_is_written(capsys, arguments, message):
    assert main(["worksheet", *arguments.split(), "-o", "set"]) == 2
    assert message in capsys.readouterr().err and not Path("set").exists()


def test_someone_elses_file_is_not_replaced_and_then_neither_are_the_others(capsys):
    sheets = make("head-on")[0]
    Path("set/answers.csv").write_text("name,mark\n")
    assert main(["worksheet", "glancing", "--copies", "2", "-o", "set"]) == 2
    assert Path("set/sheets.html").read_text("utf-8") == sheets and "choose another name" in capsys.readouterr().err


def test_the_window_makes_a_set_from_the_set_up_on_the_stage(open_window):
    window = open_window("truck-and-car")
    window.type("mass.1", "5 t")
    window.play(0.8)
    window.click("export", "export.worksheets", "vary.masses", "ask.impulse")
    window.type("copies", "4")
    window.type("seed", "12")
    window.click("dialog.ok", "dialog.ok")
    sheets = text_of(Path("truck-and-car-12/sheets.html").read_text("utf-8"))
    assert sheets.count("mass of 5000 kg") == sheets.count("size of the impulse") == 4


def test_a_graze_and_a_speck_make_problems_too():
    graze = Scene(Spheres.checked([[-4, -0.89]], [[10, -0.08]], 1, 0.1), box=(20, 2))
    speck = Scene(Spheres.checked([[-3], [0]], [[2], [0]], 1, [1, 1e-4]))
    for scene in (graze, speck):
        save_scene(scene, "odd.toml")
        assert all(float(row["impulse"]) > 0 for row in make("odd.toml", copies=10)[2])
