"""What every kind of part must declare."""

import dataclasses

import pytest

from physics import Barrier, Peg, Piston, Scene, Spheres, String, World
from physics.parts import KINDS, Part
from physics.scenes import scene_text


@pytest.mark.parametrize("kind", KINDS)
def test_a_file_holds_every_value_of_a_kind(kind):
    values = {value.name: value.default is None for value in dataclasses.fields(kind)}
    if kind is String:
        del values["sphere"]
    assert {field.name: field.optional for field in kind.fields} == values


def test_no_two_kinds_share_a_name_or_a_kind_of_body():
    for marks in ([kind.kind for kind in KINDS], [kind.body_kind for kind in KINDS if kind.body_kind is not None]):
        assert len(set(marks)) == len(marks)


def test_a_kind_that_is_not_listed_is_refused():
    class Magnet(Part):
        kind, title, fields = "magnet", "magnet", ()

        def checked(self, dimensions):
            return self

    with pytest.raises(TypeError, match="Magnet"):
        World([[0]], box=[4], parts=[Magnet()])
    with pytest.raises(TypeError, match="Magnet"):
        scene_text(Scene(Spheres.checked([[0]], None, 1, 0.5), parts=(Magnet(),)))


@pytest.mark.parametrize(
    ("part", "moved"),
    [(Peg((0.1, 1), 2), Peg((0.3, 0), 2)), (Barrier((0, 0), (1, 1)), Barrier((0.2, -1), (1.2, 0))),
     (String(1, (0, 0, 0), 2), String(1, (0.2, -1, 5), 2)), (Piston(1, 3, 1.1), Piston(1.2, -3, 1.1))],
)  # fmt: skip
def test_a_part_is_shifted_whole(part, moved):
    assert part.shifted((0.2, -1, 5)) == moved
