import pytest
from hypothesis import given
from hypothesis import strategies as st

from app import language, numbers
from physics import InputError


@pytest.mark.parametrize(
    ("text", "value"),
    [("-1,5", -1.5), ("−.5", -0.5), (" +2. ", 2), ("1E3", 1000), ("1,67e-27", 1.67e-27), ("10 000", 1e4)],
)
def test_numbers_as_people_type_them(text, value):
    assert numbers.parse(text) == value


@given(st.text() | st.text("0123456789.,-+e "))
def test_any_text_is_a_number_or_refused(text):
    try:
        assert numbers.parse(text) == float(text.replace(",", ".").replace(" ", "").replace("−", "-"))
    except InputError as error:
        assert "“" in str(error)


@given(st.floats(allow_nan=False, allow_infinity=False), st.sampled_from(["en", "ru"]))
def test_a_field_being_edited_shows_the_true_value(value, code):
    language.use(code)
    try:
        assert numbers.parse(numbers.exact(value)) == value
    finally:
        language.use("en")


def test_no_negative_zero_and_exponents_at_the_extremes():
    assert [numbers.steady(-1e-9), numbers.short(-0.0), numbers.steady(-0.125)] == ["0.000", "0", "−0.125"]
    assert [numbers.short(1.67e-27), numbers.steady(6e24, 6e24)] == ["1.67e−27", "6.00e24"]
