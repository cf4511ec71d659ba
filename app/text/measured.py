"""A measured hit in words and numbers, for the command and the window alike."""

import math

import numpy as np

from app.text import numbers, words
from physics.measuring import Estimate, MeasuredHit
from physics.support import _

_BY_CHANCE = 2.0  # standard errors


def estimate(found: Estimate, quantity: str = "") -> str:
    """A number, or a vector of them, each with its standard error."""
    pairs = zip(np.atleast_1d(found.value).tolist(), np.atleast_1d(found.error).tolist(), strict=True)
    text = numbers.bracketed([numbers.with_error(*pair) for pair in pairs])
    return words.with_unit(text, quantity) if quantity else text


def e_with_doubt(hit: MeasuredHit) -> str:
    """For where there is no room to say what the doubt is."""
    return estimate(hit["restitution"]) + "\xa0?" * bool(hit.doubts)


def parties(hit: MeasuredHit) -> str:
    one, other = (*hit.names, words.wall(hit.wall or "floor"))[:2]
    return _("{one} and {other}").format(one=one, other=other)


def velocities(hit: MeasuredHit, body: int, dimensions: int = 3) -> list[Estimate]:
    """Before and after."""
    return [Estimate(*(each[body, :dimensions] for each in hit[side])) for side in ("before", "after")]


def results(hit: MeasuredHit, dimensions: int = 3) -> list[tuple[str, str]]:
    """What follows from the velocities, other than e."""
    rows = []
    if "mass_ratio" in hit:
        label = _("Mass of {other} ÷ mass of {one}, if momentum is kept").format(one=hit.labels[0], other=hit.labels[1])
        rows.append((label, estimate(hit["mass_ratio"])))
    labels = {"momentum": _("Momentum before"), "momentum_change": _("Change of momentum")}
    labels |= {"energy": _("Kinetic energy before"), "energy_change": _("Change of kinetic energy")}
    for key, label in labels.items():
        if key in hit:
            found = Estimate(*(np.atleast_1d(each)[:dimensions] for each in hit[key]))
            rows.append((label, estimate(found, key.removesuffix("_change"))))
    return rows


def momentum_change_in_percent(hit: MeasuredHit) -> tuple[float, float]:
    """Its size and its error, against what the bodies carried, since the total may be nothing."""
    carried = float(np.linalg.norm(hit["before"].value, axis=1) @ np.array(hit.fit.masses))
    change, error = (100 * math.hypot(*each) / carried for each in hit["momentum_change"])
    return change, error


def verdict(hit: MeasuredHit) -> str:
    if len(hit.bodies) == 1:
        return ""
    if "momentum" not in hit:
        return _("With the masses, Carom also gives the change of momentum and energy.")
    change, error = momentum_change_in_percent(hit)
    if change <= _BY_CHANCE * error:
        return _("Momentum is kept, within the uncertainty.")
    text = _("Momentum changes by {share}% of what the bodies carried, which is more than the uncertainty.")
    return text.format(share=numbers.short(float(f"{change:.2g}")))
