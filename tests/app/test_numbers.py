import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.text import language, numbers
from physics import InputError
from physics.support.units import amount


@pytest.mark.parametrize(
    ("text", "value"),
    [("-1,5", -1.5), ("−.5", -0.5), (" +2. ", 2), ("1E3", 1000), ("1,67e-27", 1.67e-27), ("10 000", 1e4)],
)
def test_numbers_as_people_type_them(text, value):
    assert amount(text) == value


@given(st.text() | st.text("0123456789.,-+e "))
def test_any_text_is_a_number_or_refused(text):
    try:
        value, plain = amount(text), text.replace(" ", "").replace("−", "-")
        assert value == float(plain.replace(",", "" if plain.count(",") + plain.count(".") > 1 else "."))
    except InputError as error:
        assert "“" in str(error)


@given(st.floats(allow_nan=False, allow_infinity=False), st.sampled_from(["en", "ru"]))
def test_a_field_being_edited_shows_the_true_value(value, code):
    language.use(code)
    try:
        assert amount(numbers.exact(value)) == value
    finally:
        language.use("en")


def test_no_negative_zero_and_exponents_at_the_extremes():
    assert [numbers.running(-1e-9, 1), numbers.short(-0.0), numbers.steady(-0.125)] == ["0.000", "0", "−0.1250"]
    assert [numbers.short(1.67e-27), numbers.steady(6e24, 6e24)] == ["1.67\u202f×\u202f10⁻²⁷", "6.000\u202f×\u202f10²⁴"]


@pytest.mark.parametrize(
    ("value", "text"),
    [(1.99005, "1.990"), (1.99, "1.99"), (0.1 + 0.2, "0.3"), (0.0625, "0.0625"), (2 / 3e5, "6.667 × 10⁻⁶"),
     (9999.77, "10000"), (1200.0, "1200"), (1234.56, "1235"), (1.5e7, "1.5 × 10⁷"), (1.44001e7, "1.440 × 10⁷"),
     (0.999999, "1.000")],
)  # fmt: skip
def test_a_result_has_four_digits_unless_fewer_are_exact(value, text):
    assert numbers.short(value).replace("\u202f", " ") == text


def test_a_total_is_marked_when_the_shown_parts_miss_it():
    assert numbers.total_of(["−0.0625", "−0.1875"], "−0.2500") == "−0.2500"
    assert numbers.total_of(["0.3333", "0.3333"], "0.6667") == "≈\u202f0.6667"
    assert numbers.total_of(["(1, 2 × 10⁻⁹)", "(0,5; 1e−9)"], "(1.5, 3e−9)") == "(1.5, 3e−9)"


@pytest.mark.parametrize(("text", "readings"), [("1,200", "1200 or 1.2"), ("-12,345", "−12345 or −12.345")])
def test_a_comma_that_could_part_thousands_is_refused(text, readings):
    with pytest.raises(InputError, match=readings):
        amount(text)
    assert [amount(each) for each in ("0,125", "1,2500", "1,200.5", "1,200,000")] == [0.125, 1.25, 1200.5, 1.2e6]
