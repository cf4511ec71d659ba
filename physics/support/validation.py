"""What a world may be made of. Each check returns a clean value or says what is wrong."""

import difflib
from collections.abc import Callable, Collection
from numbers import Real
from typing import Any

import numpy as np

from physics.support.arrays import Array
from physics.support.messages import InputError, _, figure, pgettext

MOST_SPHERES = 2_000_000
# Prediction takes fourth powers of these, which must stay within a float's range.
LARGEST = 1e50
SMALLEST = 1e-50
# Beyond this many radii from the origin, a float cannot tell touching from overlapping.
FARTHEST_RADII = 1e12

Namer = Callable[[int], str]


def sphere_name(index: int) -> str:
    return _("sphere {number}").format(number=index + 1)


def _named(field: str) -> str:
    """A field's key, which a translation may explain."""
    return {
        "mass": pgettext("field", "mass"),
        "radius": pgettext("field", "radius"),
        "position": pgettext("field", "position"),
        "velocity": pgettext("field", "velocity"),
        "restitution": pgettext("field", "restitution"),
        "wall_restitution": pgettext("field", "wall_restitution"),
        "box": pgettext("field", "box"),
        "gravity": pgettext("field", "gravity"),
        "speed": pgettext("field", "speed"),
        "energy": pgettext("field", "energy"),
        "length": pgettext("field", "length"),
        "time": pgettext("field", "time"),
    }.get(field, field)


def about(subject: str, problem: str) -> InputError:
    return InputError(f"{subject}: {problem}" if subject else problem)


def suggestion(word: str, known: Collection[str]) -> str:
    if close := difflib.get_close_matches(word[:60].lower(), known, n=1):
        return _("did you mean “{word}”?").format(word=close[0])
    return _("the choices are {words}").format(words=", ".join(known))


def number(value: Any, field: str) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        message = _("{field} must be a number, not {value}")
        raise InputError(message.format(field=_named(field), value=repr(value)[:40]))
    if value != value:
        raise InputError(_("{field} must be a number, not NaN").format(field=_named(field)))
    if abs(value) > LARGEST:  # type: ignore[operator]
        message = _("{field} must be finite and at most {limit} in size")
        raise InputError(message.format(field=_named(field), limit=figure(LARGEST)))
    return float(value)


def positive(value: Any, field: str) -> float:
    amount = number(value, field)
    if amount <= 0:
        message = _("{field} must be greater than zero, not {value}")
        raise InputError(message.format(field=_named(field), value=figure(amount)))
    if amount < SMALLEST:
        message = _("{field} must be at least {limit}")
        raise InputError(message.format(field=_named(field), limit=figure(SMALLEST)))
    return amount


def not_negative(value: Any, field: str) -> float:
    amount = number(value, field)
    if amount < 0:
        message = _("{field} must not be negative, but is {value}")
        raise InputError(message.format(field=_named(field), value=figure(amount)))
    return amount


def fraction(value: Any, field: str) -> float:
    amount = number(value, field)
    if not 0 <= amount <= 1:
        message = _("{field} must be from 0 to 1, not {value}")
        raise InputError(message.format(field=_named(field), value=figure(amount)))
    return amount


def vector(
    value: Any, field: str, dimensions: int | None, part: Callable[[Any, str], float] = number
) -> tuple[float, ...]:
    """A vector of so many parts, or of one to three if `dimensions` is None."""
    if isinstance(value, str | dict) or not hasattr(value, "__len__") or _is_scalar_array(value):
        message = _("{field} must be a list of numbers, one for each dimension, not {value}")
        raise InputError(message.format(field=_named(field), value=repr(value)[:40]))
    if len(value) != dimensions and (dimensions is not None or not 1 <= len(value) <= 3):
        message = _("{field} needs one number for each dimension ({wanted}), but has {count}")
        raise InputError(message.format(field=_named(field), wanted=dimensions or "1–3", count=len(value)))
    return tuple(part(item, field) for item in value)


def sphere_numbers(value: Any) -> list[int]:
    """Empty unless it is a list of whole numbers."""
    listed = isinstance(value, list | tuple) and all(isinstance(v, Real) and not isinstance(v, bool) for v in value)
    return [int(item) for item in value] if listed and all(item % 1 == 0 for item in value) else []


def no_such_sphere(number: int) -> InputError:
    return InputError(_("there is no sphere {number}; ids count from 1").format(number=number))


def _is_scalar_array(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.ndim == 0


def count(amount: int, limit: int = MOST_SPHERES) -> int:
    if amount > limit:
        message = _("count: {count} spheres are more than the limit of {limit}")
        raise InputError(message.format(count=amount, limit=limit))
    return amount


def _as_floats(values: Any) -> Array | None:
    try:
        array = np.asarray(values)
    except ValueError:  # rows of different lengths
        return None
    return array.astype(float) if array.dtype.kind in "iuf" else None


def each(values: Any, check: Callable[[Any], Any], name: Namer, kind: type = float) -> Array:
    """The slow way, which finds the sphere at fault."""
    clean = []
    for index, value in enumerate(values):
        try:
            clean.append(check(value))
        except InputError as error:
            raise about(name(index), str(error)) from None
    return np.array(clean, dtype=kind)


def need_one_each(values: Any, field: str, spheres: int | None) -> None:
    listed = hasattr(values, "__len__") and not _is_scalar_array(values)
    if not listed or (spheres is not None and len(values) != spheres):
        raise InputError(_("{field} needs one entry for each sphere").format(field=_named(field)))
    count(len(values))


def vectors(values: Any, field: str, dimensions: int | None, spheres: int | None, name: Namer = sphere_name) -> Array:
    """One vector for each sphere, as an array of shape (spheres, dimensions)."""
    need_one_each(values, field, spheres)
    array = _as_floats(values)
    if len(values) == 0:
        given = array.shape[1] if array is not None and array.ndim == 2 else 2
        return np.zeros((0, dimensions or given))
    dimensions = dimensions or int(each(values[:1], lambda v: vector(v, field, None), name).size)
    if array is not None and array.shape[1:] == (dimensions,) and (abs(array) <= LARGEST).all():
        return array
    return each(values, lambda value: vector(value, field, dimensions), name)


def sizes(values: Any, field: str, spheres: int, name: Namer = sphere_name) -> Array:
    """One positive number for each sphere, from as many or from one for all."""
    array = _as_floats(values)
    if isinstance(values, Real) or (array is not None and array.ndim == 0):
        return np.full(spheres, positive(np.asarray(values).item(), field))
    need_one_each(values, field, spheres)
    if array is not None and array.ndim == 1 and ((array >= SMALLEST) & (array <= LARGEST)).all():
        return array
    return each(values, lambda value: positive(value, field), name)


def one_of(name: str, known: Collection[str], field: str) -> str:
    if name not in known:
        message = _("{field} cannot be “{value}”; {hint}")
        raise InputError(message.format(field=field, value=name[:40], hint=suggestion(name, known)))
    return name
