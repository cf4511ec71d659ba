"""Names and units that several parts of the lab show."""

import re
from collections.abc import Callable

from app import numbers
from physics import Collision
from physics.ledger import Amount, Ledger
from physics.messages import N_, _, pgettext

_WALLS = {
    "left": N_("left wall"), "right": N_("right wall"), "floor": N_("floor"),
    "ceiling": N_("ceiling"), "back": N_("back wall"), "front": N_("front wall"),
}  # fmt: skip
_CAUSES = {
    "sphere_hits": N_("Sphere hits"), "walls": N_("Walls"), "gravity": N_("Gravity"),
    "edits": N_("Your edits"), "lasting_contact": N_("Lasting contact"),
}  # fmt: skip


def unit(quantity: str) -> str:
    return {
        "length": pgettext("unit", "m"),
        "time": pgettext("unit", "s"),
        "mass": pgettext("unit", "kg"),
        "speed": pgettext("unit", "m/s"),
        "acceleration": pgettext("unit", "m/s²"),
        "momentum": pgettext("unit", "kg·m/s"),
        "impulse": pgettext("unit", "N·s"),
        "energy": pgettext("unit", "J"),
    }[quantity]


def with_unit(text: str, quantity: str) -> str:
    return f"{text}\xa0{unit(quantity)}"


def wall(name: str) -> str:
    return _(_WALLS[name])


def parties(hit: Collision, name: Callable[[int], str] = str) -> str:
    other = wall(hit.wall or "") if hit.second is None else name(hit.second)
    return _("{one} and {other}").format(one=name(hit.first), other=other)


def sentence(message: object) -> str:
    text = str(message)
    return text[:1].upper() + text[1:] if ": " not in text else text


def heading(title: str, quantity: str) -> str:
    return f"{title}, {unit(quantity)}"


def ledger_rows(ledger: Ledger) -> list[tuple[str, Amount]]:
    causes = [(_(_CAUSES[cause]), amount) for cause, amount in ledger.causes.items()]
    return [(_("At the start"), ledger.start), *causes, (_("Numerical error"), ledger.error), (_("Now"), ledger.now)]


def unbroken(text: str) -> str:
    """Keep a number with what follows it, and a formula in one piece."""
    return re.sub(r"(?<=\d) | (?=[=−] )|(?<= [=−]) ", "\xa0", text)


def clock(time: float, time_unit: float) -> str:
    return with_unit(numbers.steady(time, time_unit), "time")
