"""Saving into a typed file, in every way that TOML lets one be written."""

import random
import tomllib
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from physics import InputError, Scene, Spheres, load_scene, save_scene
from physics.scenes.scene_file import parse_scene, table_text
from physics.scenes.toml_table import MOST_MEGABYTES
from physics.scenes.typed_file import FillChanged, TypedScene, updated
from physics.support import validation
from physics.support.files import MEGABYTE

ONE, TWO = ("mass = 1\nradius = 1\nposition = [0, 0]\n", "Mass = 2 # kept\nradius = 1\nposition = [\n 5,\n 0,\n]")
FILL = "count = 3\nmass = 1\nradius = 0.1\nregion = [[20, 20], [30, 30]]\n"
FILES = [
    f"dimensions = 2 # kept\n[[sphere]]\n{ONE}[[sphere]]\n{TWO}",
    f"DIMENSIONS = 2 # kept\n[[ Sphere ]] # one\n{ONE}\n[[fill]]\n{FILL}"
    f"[view]\nTrails = true\n[[ Sphere ]]\n{TWO}\n# end",
    f'note = """\n[[sphere]]\n# kept"""\ndimensions = 2\nview.trails = true\n[sphere]\n{ONE}',
    "dimensions = 2 # kept\nview = {labels = true}\n"
    "fill = [{count = 2, mass = 1, radius = 0.1, region = [[20, 20], [30, 30]]}]\n"
    "sphere = [\n {mass = 1, radius = 1, position = [0, 0]},\n {mass = 2, radius = 1, position = [5, 0]},\n]\n",
    "dimensions = 2\nbox = [99, 99] # kept\nsphere = {mass = 1, radius = 1, position = [0, 0]}",
    "# kept\ndimensions = 2",
]


def changed(scene, ids, choose):
    spheres, roll = scene.spheres, choose.randrange(7)
    if roll == 0 and len(ids):
        kept = ids != choose.choice(ids)
        return replace(scene, spheres=spheres[kept]), ids[kept]
    if roll == 1:
        place = [choose.uniform(-40, -9), -40 + 3 * (ids.max(initial=0) % 20)][: scene.dimensions]
        newcomer = Spheres.checked([place + [0] * (scene.dimensions - 2)], None, 3, 0.01, 0x123456)
        return replace(scene, spheres=spheres + newcomer), np.r_[ids, ids.max(initial=0) + 1]
    if roll == 2 and len(ids):
        velocities = spheres.velocities.copy()
        velocities[choose.randrange(len(ids)), 0] = choose.random()
        return replace(scene, spheres=replace(spheres, velocities=velocities)), ids
    if roll == 3:
        return scene.in_dimensions(5 - scene.dimensions), ids
    box = choose.choice([None, (200.0,) * scene.dimensions])
    view = scene.view | choose.choice([{}, {"trails": False, "tab": "graphs"}, {"labels": True}])
    return replace(scene, box=box, view=view, stick=choose.random() < 0.5, restitution=choose.random()), ids


@pytest.mark.parametrize("text", FILES, ids=range(len(FILES)))
@pytest.mark.parametrize("seed", range(12))
def test_a_changed_file_holds_the_scene_and_its_comments(text, seed):
    choose, scene = random.Random(seed), parse_scene(tomllib.loads(text))
    scene = replace(scene, view={key.lower(): value for key, value in scene.view.items()})
    file = TypedScene(text, ids := np.arange(1, len(scene.spheres) + 1))
    assert updated(file, scene, ids).text == text
    for _ in range(5):
        scene, ids = changed(scene, ids, choose)
        try:
            file = updated(file, scene, ids)
        except FillChanged:
            file = updated(file, scene, ids, write_fills_out=True)
        reopened = parse_scene(tomllib.loads(file.text))
        for name, column in vars(reopened.spheres[np.argsort(file.ids)]).items():
            assert_array_equal(column, getattr(scene.spheres, name))
        assert {key.lower(): value for key, value in reopened.view.items()} == scene.view
        assert vars(reopened) | {"spheres": 0, "view": 0} == vars(scene) | {"spheres": 0, "view": 0}
        assert "kept" in file.text


def test_the_most_spheres_with_the_longest_numbers_fit_the_limit_on_files(tmp_path):
    longest = -1.2345678901234567e-100
    entry = {
        "mass": -longest,
        "radius": -longest,
        "position": [longest] * 3,
        "velocity": [longest] * 3,
        "color": "#123456",
    }
    assert validation.MOST_SPHERES * len(table_text(entry) + "\n") < (MOST_MEGABYTES - 1) * MEGABYTE
    (path := tmp_path / "large.toml").write_text("dimensions = 1\n#" + " " * 70 * MEGABYTE)
    assert load_scene(path).dimensions == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [({"title": "x" * 2001}, "title"), ({"restitution": 2}, "restitution"), ({"box": (0.5,)}, "outside the box"),
     ({"spheres": Spheres.checked([[0], [0.1]], None, 1, 1)}, "overlaps")],
)  # fmt: skip
def test_a_scene_that_would_not_open_is_not_saved(tmp_path, change, message):
    with pytest.raises(InputError, match=message):
        save_scene(replace(Scene(Spheres.checked([[0]], None, 1, 1)), **change), tmp_path / "bad.toml")
    assert not (tmp_path / "bad.toml").exists()


def test_a_typed_spin_follows_a_change_of_dimensions():
    pair = "".join(f"[[sphere]]\nmass = 1\nradius = 1\nposition = [{x}, 0, 0]\n" for x in (0, 2))
    text = f"dimensions = 3\n{pair}[[glue]]\nspheres = [1, 2]\nspin = [0, 0, 2]\n"
    flat, ids = parse_scene(tomllib.loads(text)).in_dimensions(2), np.array([1, 2])
    saved = parse_scene(tomllib.loads(updated(TypedScene(text, ids), flat, ids, False).text))
    assert saved.dimensions == 2 and saved.spheres.velocities == pytest.approx(flat.spheres.velocities)
