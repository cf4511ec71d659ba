import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from physics import InputError
from physics.directions import from_angles, to_angles
from physics.support.units import KINDS, amount


@pytest.mark.parametrize(
    ("text", "kind", "value"),
    [("10 g", "mass", 0.01), ("3 t", "mass", 3000), ("10 KG", "mass", 10), ("1 200 кг", "mass", 1200),
     ("4 u", "mass", 6.642156e-27), ("4 а. е. м.", "mass", 6.642156e-27), ("2 lb", "mass", 0.90718474),
     ("72 km/h", "speed", 20), ("72 км/ч", "speed", 20), ("72 КМ/Ч", "speed", 20), ("60 mph", "speed", 26.8224),
     ("1.5 × 10⁷ m/s", "speed", 1.5e7), ("1,5·10^7 м/с", "speed", 1.5e7), ("-1.5x10^-3", "speed", -0.0015),
     ("0.1c", "speed", 29979245.8), ("2 m s⁻¹", "speed", 2), ("9.8 m/s²", "acceleration", 9.8),
     ("9,8 м/с2", "acceleration", 9.8), ("5 см", "length", 0.05), ("5mm", "length", 0.005), ("10⁻³ km", "length", 1),
     ("5 MeV", "energy", 8.010883e-13), ("5 мДж", "energy", 0.005), ("5 МДж", "energy", 5e6), ("5 kj", "energy", 5000),
     ("20 ms", "time", 0.02), ("2 мин", "time", 120), ("30°", "angle", 30), ("1 rad", "angle", 180 / math.pi)],
)  # fmt: skip
def test_amounts_as_books_print_them(text, kind, value):
    assert amount(text, kind) == pytest.approx(value, rel=1e-6)


def test_a_unit_leaves_no_binary_dust():
    assert [amount("72 km/h", "speed"), amount("7 cm", "length"), amount("350 g", "mass")] == [20, 0.07, 0.35]


@pytest.mark.parametrize(
    ("text", "kind", "says"),
    [("2 m", "mass", "“m” is a unit for a length, but this is a mass"), ("2 ms", "speed", "for a time, but"),
     ("5 N", "mass", "for a force"), ("3 xyz", "time", "“xyz” is not a unit for a time"), ("2 ton", "mass", "metric"),
     ("1 m**9**9**9", "length", "is not a unit"), ("0.5 kg", "", "not a number"), ("1,200 kg", "mass", "1200 or 1.2"),
     ("2 rad", "rate", "for an angle"), ("1 2 kg", "mass", "not a number")],
)  # fmt: skip
def test_a_wrong_unit_is_refused_by_name(text, kind, says):
    with pytest.raises(InputError, match=says):
        amount(text, kind)


@given(st.text("kgmsNJмгс/*^·°-12 .e_", max_size=9) | st.text(max_size=5), st.sampled_from(list(KINDS)))
def test_any_unit_is_read_or_refused(unit, kind):
    try:
        assert isinstance(amount("2 " + unit, kind), float)
    except InputError as error:
        assert "“" in str(error)


def test_angles_run_from_x_toward_y_and_are_exact_at_quarter_turns():
    assert [from_angles(2, 10, angle) for angle in (90, 180, -90, 450)] == [(0, 10), (-10, 0), (0, -10), (0, 10)]
    assert from_angles(3, 2, 60, 30) == pytest.approx((math.sqrt(3) / 2, 1.5, 1))
    assert to_angles([-3, -0.0]) == (3, 180, 0) and to_angles([1, -1, 2**0.5]) == pytest.approx((2, -45, 45))
