import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from physics import InputError, load_scene
from physics.directions import from_angles, to_angles
from physics.scenes import parse_scene, parse_toml
from physics.scenes.typed_file import TypedScene, updated
from physics.support import unit_list
from physics.support.units import KINDS, amount, is_a_unit, size_of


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


POUND, MILE, MEV, U = 0.45359237, 1609.344, 1.602176634e-13, 1.660539e-27
SPELLINGS = [
    ("speed", 1 / 3.6, "kmph,KMPH,kph,km/hr,KM/H,Km/Hr,kmh,kmh⁻¹,km h-1,k.m.p.h.,kms/hr,kilometres per hour,км в час"),
    ("speed", 1, "ms⁻¹,ms-1,ms^-1,ms^(-1),m s–1,m.s-1,M/S,m/sec,mps,meters per second,metre/second,м/c,м/сек,мс⁻¹"),
    ("speed", MILE / 3600, "mph,MPH,m.p.h.,mi/h,miles per hour,miles an hour"),
    ("speed", 0.3048, "ft/s,fps,feet per second"),
    ("speed", 1852 / 3600, "knots,kn,kt"),
    ("speed", 1000, "km/s,kms-1,kmps"),
    ("acceleration", 1, "ms-2,ms⁻²,m/s/s,m/sec^2,N/kg,Nkg-1,metres per second squared,meters per second per second"),
    ("momentum", 1, "kgm/s,kgms-1,kg ms⁻¹,kg-m/s,kg·(m/s),Kg.m/s,N.s,Ns,N s,N-s,newton-seconds,кг·м/с,Н·с"),
    ("momentum", 1e-5, "gm cm/s,g cm s-1,dyne sec"),
    ("momentum", MEV / 299792458, "MeV/c"),
    ("mass", 0.001, "gm,gms,gr,Gm,GR,grams,grammes,g.,гр,граммов"),
    ("mass", 1, "Kg,KG,kgs,kilos,kilo grams,КГ"),
    ("mass", 1000, "t,T,tonnes,metric tons,тонны"),
    ("mass", POUND, "lb,lbs,pounds"),
    ("mass", POUND / 7000, "grains"),
    ("mass", U, "u,amu,a.m.u.,Da,а.е.м."),
    ("mass", MEV / 299792458**2, "MeV/c²"),
    ("length", 0.001, "mm,MM,millimetres,ММ"),
    ("length", 1e-6, "µm,μm,um,microns,мкм"),
    ("length", 1e-10, "Å,angstroms"),
    ("time", 0.001, "ms,MS,msec,milliseconds,мс"),
    ("time", 3600, "h,hr,hrs,Hours,часа"),
    ("energy", MEV, "MeV,Mev,MEV,МэВ,mega electron volts"),
    ("energy", MEV / 1e9, "meV,мэВ"),
    ("energy", 1, "J,j,Joules,Nm,N·m,kg m²/s²"),
    ("energy", 4184, "kcal,Kcal,kilocalories"),
    ("force", POUND * 9.80665, "lbf,lb"),
    ("rate", 1, "Hz,hz,1/s,/s,s⁻¹,per second,fps"),
    ("spin", math.tau / 60, "rpm,RPM,r.p.m.,rev/min,об/мин"),
    ("spin", 1, "rad/s,rads-1,radians per second"),
    ("angle", 1, "°,º,deg,degrees,град"),
]


@pytest.mark.parametrize(("kind", "size", "spellings"), SPELLINGS)
def test_units_as_schools_spell_them(kind, size, spellings):
    for spelling in spellings.split(","):
        assert amount(f"2 {spelling}", kind) == pytest.approx(2 * size, rel=1e-6, abs=0), spelling


def test_every_listed_spelling_is_read():
    for spelling, meanings in unit_list.listed().items():
        if "watt" not in meanings[0] or "hour" in meanings[0]:  # a power is only ever a part of a unit
            assert size_of(spelling, next(kind for kind in KINDS if is_a_unit(spelling, kind))) > 0, spelling


def test_a_unit_leaves_no_binary_dust():
    assert [amount("72 km/h", "speed"), amount("7 cm", "length"), amount("350 g", "mass")] == [20, 0.07, 0.35]


@pytest.mark.parametrize(
    ("text", "kind", "says"),
    [("2 m", "mass", "“m” is a unit for a length, but this is a mass"), ("2 ms", "speed", "for a time, but"),
     ("5 N", "mass", "for a force"), ("3 xyz", "time", "“xyz” is not a unit for a time"), ("2 ton", "mass", "metric"),
     ("1 m**9**9**9", "length", "is not a unit"), ("0.5 kg", "", "not a number"), ("1,200 kg", "mass", "1200 or 1.2"),
     ("2 rad", "rate", "for an angle"), ("1 2 kg", "mass", "not a number"), ("2 MT", "mass", "“MT”.*write t"),
     ("2 Mm", "length", "“Mm”.*two ways"), ("2 Ms", "time", "two ways"), ("2 Mg", "mass", "mg or t"),
     ("2 Mm/s", "speed", "two ways"), ("2 mj", "energy", "mJ or MJ"), ("2 mev", "energy", "meV or MeV"),
     ("2 Cal", "energy", "cal or kcal"), ("2 мдж", "energy", "мДж or МДж"), ("3 ms⁻¹", "rate", "for a speed"),
     ("2 Ns", "time", "for a momentum"), ("2 kmi", "length", "“kmi”.*such as m, cm"), ("2 grad", "angle", "not a")],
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


def scene_with(tmp_path, head, position):
    sphere = f'[[sphere]]\nname = "5 Mm"\nmass = "2 Mg"\nradius = 1\nposition = ["{position}"]\n'
    (path := tmp_path / "old.toml").write_text(f"{head}\ndimensions = 1\n{sphere}")
    return load_scene(path).spheres


@pytest.mark.parametrize(("position", "metres"), [("6.4 Mm", 6.4e6), ("2 furlong", 402.336), ("3 km", 3000)])
def test_a_file_of_a_released_format_keeps_the_rare_units_that_it_could_hold(tmp_path, position, metres):
    spheres = scene_with(tmp_path, "format = 2", position)
    assert (spheres.positions[0, 0], spheres.masses[0]) == pytest.approx((metres, 2000), rel=1e-5)
    assert spheres.names[0] == "5 Mm"


def test_saving_into_such_a_file_keeps_its_amounts_and_its_words():
    words = 'note = "5 Mm"  # "1 Mm"\n'
    text = (
        f"format = 2\n{words}dimensions = 1\n[[sphere]]\nmass = '2 Mg'\nradius = 1\nposition = [\n\"1 furlong\",\n]\n"
    )
    scene = replace(parse_scene(parse_toml(text)), restitution=0.5)
    saved = updated(TypedScene(text, np.array([1])), scene, np.array([1])).text
    spheres = parse_scene(parse_toml(saved)).spheres
    assert "format = 3" in saved and words in saved
    assert (spheres.masses[0], spheres.positions[0, 0]) == pytest.approx((2000, 201.168), rel=1e-5)


def test_any_other_file_keeps_to_the_list(tmp_path):
    with pytest.raises(InputError, match="“Mg” can be read in two ways"):
        scene_with(tmp_path, "", "1 m")
