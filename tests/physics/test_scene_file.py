import errno
import os
import random
from pathlib import Path

import numpy as np
import pytest

from physics import InputError, Scene, Spheres, load_scene, save_scene
from physics.scenes.scene_file import built_in, scene_text
from tests.support.mangling import mangled
from tests.support.worlds import worst_overlap

CLEAN = """\
title = "Удар"
dimensions = 2
restitution = 1.0
box = [4.0, 2.0]

[[sphere]]
mass = 2.0
radius = 0.25
position = [-1.0, 0.0]
velocity = [1.5, 0.0]
color = "red"

[[sphere]]
mass = 1.0
radius = 0.25
position = [0.0, 0.0]

[[fill]]
count = 30
mass = 0.01
radius = 0.02
speed = 1.0
"""


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "scene.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_scene(tmp_path / "scene.toml")

    return load


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("mass", "Mass").replace("[[sphere]]", "[[SPHERE]]"),
        lambda text: text.replace(".0\n", "\n").replace(".0,", ",").replace(".0]", "]"),
        lambda text: text.replace("count = 30", "count = 30.0").replace("[[fill]]", "[fill]"),
        lambda text: text.replace("mass = 2.0", 'mass = "2000 G"').replace("[1.5, 0.0]", '{Speed = "5,4 км/ч"}'),
        lambda text: text.replace('"red"', '"#D55E00"'),
    ],
)
def test_files_as_people_type_them_load_the_same(load, retype):
    assert scene_text(load(retype(CLEAN))) == scene_text(load(CLEAN))
    assert load(CLEAN).title == "Удар" and load(CLEAN).spheres.masses[:3].tolist() == [2, 1, 0.01]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("mass = 1.0", "mass = 0", "sphere 2: mass must be greater than zero"),
        ("mass = 2.0", "mass = -2", "sphere 1: mass must be greater than zero"),
        ("mass = 2.0", 'mass = "two"', "sphere 1: mass: “two” is not a number"),
        ("mass = 2.0", 'mass = "2 m"', "sphere 1: mass: “m” is a unit for a length, but this is a mass"),
        ("mass = 2.0", 'mass = 2\nlook = "lorry"', "sphere 1: look cannot be “lorry”"),
        ("mass = 2.0", "mass = 2\nname = 7", "sphere 1: a name must be text"),
        ("mass = 2.0", "mass = 2\nrestitution = 2", "sphere 1: restitution must be from 0 to 1"),
        ("[1.5, 0.0]", "{speed = 1, elevation = 5}", "sphere 1: velocity: only 3D has an elevation"),
        ("[[fill]]", "[[burst]]\nspheres = [1, 99]\nenergy = 1\n[[fill]]", "burst 1: there is no sphere 99"),
        (
            "[[fill]]",
            "[[burst]]\nspheres = [1, 1]\nenergy = 1\n[[fill]]",
            "burst 1: spheres must be two or more different",
        ),
        ("[[fill]]", "[[burst]]\nspheres = [1, 2]\nenergy = 0\n[[fill]]", "burst 1: energy must be greater"),
        ("mass = 2.0", "mass = true", "sphere 1: mass must be a number"),
        ("mass = 2.0", "mass = 1e60", "sphere 1: mass must be finite and at most"),
        ("mass = 2.0", "", "sphere 1: mass is missing"),
        ("mass = 2.0", "mass = 2.0\nMass = 3", "sphere 1: the key “mass” is given twice"),
        ("[1.5, 0.0]", "[nan, 0]", "sphere 1: velocity must be a number, not NaN"),
        ("[1.5, 0.0]", "[1.5]", "sphere 1: velocity needs one number for each dimension"),
        ("restitution = 1.0", "restitution = 1.2", "restitution must be from 0 to 1"),
        ("[0.0, 0.0]", "[-0.7, 0]", "sphere 2: position overlaps sphere 1"),
        ("[0.0, 0.0]", "[-1, 0]", "sphere 2: position is the same as that of sphere 1"),
        ("[0.0, 0.0]", "[1.9, 0]", "sphere 2: position and radius put it outside the box"),
        ("velocity", "velocty", "sphere 1: unknown key “velocty”; did you mean “velocity”"),
        ("dimensions = 2", "format = 4\nspin = 1", "format 4 is newer"),
        ("dimensions = 2", "dimensions = 4", "dimensions must be 1, 2 or 3"),
        ("mass = 2.0", "mass = 2,5", r"not valid TOML.*line 7"),
        ("count = 30", "count = 9000", "fill 1: count: there is no room for 9000"),
        ("count = 30", "count = 1000000000000", "fill 1: count: .* limit"),
        ('"red"', '"reddish"', "sphere 1: color must be"),
    ],
)
def test_bad_input_names_the_file_the_sphere_and_the_field(load, old, new, message):
    with pytest.raises(InputError, match=r"scene\.toml: .*" + message):
        load(CLEAN.replace(old, new))


def test_files_that_cannot_be_read(load, tmp_path):
    (tmp_path / "huge.toml").touch()
    os.truncate(tmp_path / "huge.toml", 10**9)
    for name, message in [("none.toml", "no such file"), ("", "folder"), ("huge.toml", "limit of 600 MB")]:
        with pytest.raises(InputError, match=message):
            load_scene(tmp_path / name)
    with pytest.raises(InputError, match="UTF-8"):
        load(CLEAN.encode("cp1251"))
    with pytest.raises(InputError, match="did you mean “cradle”"):
        load_scene("cradel")


def test_spheres_that_touch_to_within_rounding_are_valid(load):
    text = CLEAN.replace("[-1.0, 0.0]", "[0.7, 0.0]").replace("[0.0, 0.0]", "[0.2, 0.0]")
    assert 0.7 - 0.2 < 0.5 and len(load(text).world()) == 32


@pytest.mark.parametrize(("box", "count"), [([20], 100), ([4, 4], 420), ([2, 2, 2], 1090), (None, 500)])
def test_a_dense_fill_has_no_overlap(load, box, count):
    head = f"dimensions = {len(box)}\nbox = {box}" if box else "dimensions = 3"
    world = load(f"{head}\n[[fill]]\ncount = {count}\nmass = 1\nradius = 0.1\nspeed = 2").world()
    assert len(world) == count and worst_overlap(world) < 1e-9
    assert np.linalg.norm(world.velocities, axis=1) == pytest.approx(2)


@pytest.mark.parametrize("name", [name for name in built_in("scenes") if name != "crowd"])
def test_saving_any_moment_round_trips_exactly(name, tmp_path):
    world = load_scene(name).world()
    world.advance(1.234)
    save_scene(Scene.of(world), tmp_path / "saved.toml")
    again = load_scene(tmp_path / "saved.toml").world()
    for field in ("positions", "velocities", "masses", "radii"):
        assert getattr(again, field).tobytes() == getattr(world, field).tobytes()
    for field in ("restitution", "wall_restitution", "box", "gravity", "stick"):
        assert getattr(again, field) == getattr(world, field)


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
def test_a_failed_save_leaves_the_old_file_whole(tmp_path, monkeypatch, failure):
    def write_half(path, data):
        path.write_text(data[:50].decode())
        raise failure

    (path := tmp_path / "mine.toml").write_bytes(b"old")
    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.raises((InputError, KeyboardInterrupt)):
        save_scene(load_scene("cradle"), path)
    assert path.read_bytes() == b"old" and list(tmp_path.iterdir()) == [path]


def test_mangled_files_load_or_get_a_message(load):
    generator, loaded = random.Random(1), 0
    for _ in range(1500):
        try:
            load(mangled(CLEAN, generator)).world().advance(0.01, budget=0.1)
            loaded += 1
        except InputError as error:
            assert "scene.toml" in str(error)
    assert 50 < loaded < 1400


def test_a_name_may_hold_joined_letters(tmp_path):
    name = "👨\u200d🎨 می\u200cرود"
    save_scene(Scene(Spheres.checked([[0]], None, 1, 1, names=[name])), tmp_path / "named.toml")
    assert load_scene(tmp_path / "named.toml").spheres.names[0] == name
