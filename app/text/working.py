"""The seven steps of a hit as formulas, for the card and the terminal.

All values are the record's.
"""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from app.text import numbers, words
from physics import Collision, Hit
from physics.observables import WALLS
from physics.support import _, ngettext


@dataclass(frozen=True)
class Symbol:
    text: str
    subscript: str = ""
    prime: bool = False
    hat: bool = False
    sphere: int = 0  # 1 or 2 gives it that sphere's colour
    strong: bool = False


@dataclass(frozen=True)
class Fraction:
    top: "Row"
    bottom: "Row"


Row = tuple[Symbol | Fraction, ...]
Line = tuple[Row, ...]  # may be broken between its rows


@dataclass(frozen=True)
class Step:
    title: str
    remark: str
    lines: tuple[Line, ...]


_TOKEN = re.compile(r"([Mmrxv])([12])(n?)('?)|\b([enJdEuwμ])\b|(\*)|(.)")


class _Writer:
    """Turns templates such as "[m1*v1n | m1 + m2]" into symbols, or into this hit's numbers."""

    def __init__(self, hit: Hit, name: Callable[[int], str]) -> None:
        self.hit, self.on_a_line = hit, len(hit.v1) == 1
        self.subscripts = dict(zip("12", words.subscripts(hit, name), strict=True))
        # What sizes each value's rounding. The Earth's recoil is no zero, however fast the ball.
        self.scales = {"v1": math.hypot(*hit.v1, *hit.v1_after), "v2": math.hypot(*hit.v2, *hit.v2_after), "n": 1.0}
        self.scales["x1"] = self.scales["x2"] = math.hypot(*hit.x1, *hit.x2)

    def _plain(self, template: str) -> str:
        """On a line, a velocity is its own normal part."""
        return re.sub(r"(?<=v[12])n", "", template) if self.on_a_line else template

    def _value(self, name: str) -> str:
        field = {"n": "normal", "J": "impulse", "M1": "effective_m1", "M2": "effective_m2"}.get(
            name, name.replace("'", "_after")
        )
        hit = self.hit
        m1, m2 = getattr(hit, "effective_m1", None) or hit.m1, getattr(hit, "effective_m2", None) or hit.m2
        derived = {"d": math.dist(hit.x1, hit.x2), "E": -hit.energy_lost, "μ": 1 / (1 / m1 + 1 / m2)}
        derived |= {"u": hit.v2n - hit.v1n, "w": hit.v1n - hit.v2n}
        value = derived[name] if name in derived else getattr(hit, field)
        return numbers.vector(np.atleast_1d(value), 4, self.scales.get(name[:2], 0))

    def row(self, template: str, filled: bool = False) -> Row:
        """With `filled`, known values replace their symbols; what a hit finds stays a symbol."""
        items: list[Symbol | Fraction] = []
        for part in re.split(r"(\[.*?\])", self._plain(template)):
            if part.startswith("["):
                top, bottom = (self.row(half, filled) for half in part[1:-1].split(" | "))
                items.append(Fraction(top, bottom))
                continue
            for token in _TOKEN.finditer(part):
                letter, owner, along, prime, single, times, other = token.groups()
                if other or times:
                    text = other or (" · " if filled else "\u2009")
                    last = items[-1] if items else None
                    if isinstance(last, Symbol) and last == Symbol(last.text):  # join plain text
                        text = last.text + text
                        items.pop()
                    items.append(Symbol(text))
                elif filled and not (prime and "=" in template):
                    text = self._value(token.group())
                    leads = part[: token.start()].strip()[-1:] in ("", "=", "(")
                    squared = (
                        part[token.end() :].startswith("²") and not text.replace(",", "").replace(".", "").isdecimal()
                    )
                    text = f"({text})" if (text.startswith("−") and not leads) or squared else text
                    items.append(Symbol(text, sphere=int(owner or 0)))
                else:
                    subscript = self.subscripts.get(owner, "") + (along or "")
                    items.append(Symbol(letter or single, subscript, bool(prime), single == "n", int(owner or 0)))
        return tuple(items)

    def result(self, name: str, quantity: str = "", strong: bool = True) -> Row:
        text = self._value(self._plain(name))
        text = words.with_unit(text, quantity) if quantity else text
        owner = int(name[1]) if len(name) > 1 else 0
        return Symbol(" = "), Symbol(text, sphere=owner, strong=strong)

    def given(self, name: str, quantity: str = "") -> Row:
        return *self.row(name), *self.result(name, quantity, strong=False), Symbol("    ")

    def solved(self, name: str, formula: str, quantity: str = "", numeric: str = "") -> Line:
        filled = (Symbol(" = "), *self.row(numeric or formula, filled=True))
        return self.row(f"{name} = {formula}"), filled, self.result(name, quantity)

    def stated(self, name: str, quantity: str = "") -> Line:
        return ((*self.row(name), *self.result(name, quantity)),)

    def equation(self, template: str) -> tuple[Line, Line]:
        return (self.row(template),), (self.row(template, filled=True),)


def _given(write: _Writer, name: Callable[[int], str], placed: bool) -> Step:
    hit = write.hit
    record = hit if isinstance(hit, Collision) else None
    quantities = {"m": "mass", "r": "length", "x": "length", "v": "speed"}
    given = [
        tuple(write.given(letter + owner, quantities[letter]) for owner in ("1" if record and record.wall else "12"))
        for letter in ("mv" if not placed else "mrxv" if record else "mxv")
    ]
    if record and record.wall and any(record.v2):
        given[-1] += (write.given("v2", "speed"),)
    if record and record.kind == "burst":
        given[0] += (write.given("E", "energy"),)
    elif not record or record.kind not in ("stuck", "lasting"):
        given[0] += (write.given("e"),)
    if record is None:
        return Step(_("Given"), "", tuple(given))
    remarks, glued = [], max(record.size1, record.size2) > 1
    one, other = write.subscripts.values()
    if record.second and (glued or (name(record.first), name(record.second)) != (one, other)):
        text = (
            _("The subscripts {one} and {other} stand for the bodies of {names}.")
            if glued
            else _("The subscripts {one} and {other} stand for {names}.")
        )
        remarks.append(text.format(one=one, other=other, names=words.parties(record, name)))
    whole = _(
        "For a glued body, m is the whole mass and v its centre of mass’s velocity. "
        "x and r belong to the sphere that touches."
    )
    return Step(_("Given"), " ".join([*remarks, whole] if glued else remarks), tuple(given))


def _normal(write: _Writer, kind: str, wall: str) -> Step:
    if write.on_a_line:
        return Step(_("Direction"), _("A velocity to the right is positive, and one to the left is negative."), ())
    if wall:
        remark = _("It points into the wall. The tangential part never changes.")
        if wall == "string":
            remark = _("It points along the string, away from the anchor. The tangential part never changes.")
        elif wall not in (*WALLS, "piston"):
            remark = _("It points to the place of contact. The tangential part never changes.")
        return Step(_("Normal"), remark, (write.stated("n"),))
    remark = "" if kind == "stuck" else _("The tangential parts never change.")
    return Step(_("Normal"), remark, (write.solved("n", "[x2 − x1 | ‖x2 − x1‖]", "", "[x2 − x1 | d]"),))


def _approach(write: _Writer, kind: str, wall: bool, turns: bool) -> Step:
    hit, rightward = write.hit, write.hit.normal[0] > 0
    lines = [write.solved("v1n", "v1 · n", "speed")]
    lines.append(write.stated("v2n", "speed") if wall else write.solved("v2n", "v2 · n", "speed"))
    if turns:
        lines = [write.stated("v1n", "speed"), write.stated("v2n", "speed")]
    if write.on_a_line:
        lines = []
    if kind == "burst":
        lines.append(write.solved("u", "v2n − v1n" if rightward or not write.on_a_line else "v1 − v2", "speed"))
        return Step(_("Speed of parting"), _("This is how fast they part before the burst."), tuple(lines))
    if write.on_a_line:
        lines.append(write.solved("w", "v1 − v2" if rightward else "v2 − v1", "speed"))
    elif kind != "lasting" and (hit.approaching or kind != "stuck"):
        lines.append((write.row("v1n > v2n" if hit.approaching else "v1n ≤ v2n"),))
    remark = _("They are approaching, so there is a hit.") if hit.approaching else _("They press on each other.")
    if not hit.approaching and kind != "stuck":
        remark = _("The spheres are not approaching, so there is no hit and nothing changes.")
    elif turns:
        remark += " " + _("These are the speeds of the spheres that touch, with their bodies’ turning.")
    title = _("Closing speed") if write.on_a_line else _("Projections")
    return Step(title, "" if kind == "lasting" else remark, tuple(lines))


def steps(hit: Hit, name: Callable[[int], str] = str, placed: bool = True) -> list[Step]:
    """Fewer than seven if the spheres are not approaching, or if the contact is a lasting one.

    Unless the bodies are `placed`, the steps do without positions.
    """
    write = _Writer(hit, name)
    record = hit if isinstance(hit, Collision) else None
    kind, wall = (record.kind, record.wall or "") if record else ("hit", "")
    turns = bool(record and (record.turning or (kind != "stuck" and record.turning_after)))
    opening = [_given(write, name, placed)]
    if placed or kind != "stuck":
        opening += [_normal(write, kind, wall), _approach(write, kind, bool(wall), turns)]
    if kind == "lasting":
        remark = _(
            "This is not a hit. The bodies press on each other, or have all but stopped rebounding, "
            "so the law would need endless hits. From here they are only kept from closing, and "
            "the ledger books that as lasting contact."
        )
        return [*opening, Step(_("Lasting contact"), remark, ())]
    if not hit.approaching and kind not in ("stuck", "burst"):
        return opening
    if kind == "burst":
        closing = _burst(write, turns)
    elif record and kind == "simultaneous":
        closing = _simultaneous(write, record)
    elif turns and kind != "stuck":
        closing = _turning(write, "1" if wall else "12")
    else:
        closing = _stuck(write) if kind == "stuck" else _wall(write, wall) if wall else _ordinary(write)
    titles = (
        _("Effective mass") if turns and kind in ("hit", "burst") else _("Momentum"),
        _("Energy") if kind == "burst" else _("Restitution"),
        _("Solution"),
        _("Velocities"),
    )
    return opening + [Step(title, *rest) for title, rest in zip(titles, closing, strict=True)]


_Closing = list[tuple[str, tuple[Line, ...]]]


def _velocity(write: _Writer, k: str) -> Line:
    if write.on_a_line:
        return write.stated(f"v{k}'", "speed")
    return write.solved(f"v{k}'", f"v{k} + (v{k}n' − v{k}n)*n", "speed")


def _pushed(write: _Writer, owners: str) -> tuple[Line, ...]:
    """The velocities after an impulse J along the normal."""
    signs, along = "+−" if write.on_a_line and write.hit.normal[0] < 0 else "−+", "" if write.on_a_line else "*n"
    return tuple(write.solved(f"v{k}'", f"v{k} {signs[int(k) - 1]} [J | m{k}]{along}", "speed") for k in owners)


def _burst(write: _Writer, turns: bool) -> _Closing:
    m, pushes = "M" if turns else "m", _("The burst pushes both with equal and opposite impulses J.")
    masses = (write.stated("M1", "mass"), write.stated("M2", "mass"))
    impulse = write.stated("J", "impulse") if turns else write.solved("J", "√(μ²*u² + 2*μ*E) − μ*u", "impulse")
    return [
        (_resistance(), masses) if turns else (pushes, write.equation("m1*v1 + m2*v2 = m1*v1' + m2*v2'")),
        (
            _("The work of those impulses is the burst’s energy E. μ is the reduced mass."),
            ((write.row("E = J*u + [J² | 2*μ]"),), write.solved("μ", f"[{m}1*{m}2 | {m}1 + {m}2]", "mass")),
        ),
        ("", (impulse,)),
        ("", _pushed(write, "12")),
    ]


def _ordinary(write: _Writer) -> _Closing:
    return [
        ("", write.equation("m1*v1n + m2*v2n = m1*v1n' + m2*v2n'")),
        ("", write.equation("v2n' − v1n' = e*(v1n − v2n)")),
        ("", (
            write.solved("v1n'", "[(m1 − e*m2)*v1n + (1 + e)*m2*v2n | m1 + m2]", "speed"),
            write.solved("v2n'", "[(m2 − e*m1)*v2n + (1 + e)*m1*v1n | m1 + m2]", "speed"),
        )),
        ("", (_velocity(write, "1"), _velocity(write, "2"))),
    ]  # fmt: skip


def _wall(write: _Writer, name: str) -> _Closing:
    remark, moves = _("The wall’s mass is infinite: it takes up momentum without moving."), any(write.hit.v2)
    if moves:
        remark = _("The piston’s mass is infinite: it takes up momentum and keeps its velocity.")
    elif name not in (*WALLS, "piston"):
        remark = _("It is fixed, so its mass is infinite: it takes up momentum without moving.")
    return [
        (remark, (write.stated("v2n'", "speed"),)),
        (
            _("A string snaps taut with e = 0.") if name == "string" else "",
            write.equation("v2n' − v1n' = e*(v1n − v2n)"),
        ),
        ("", (write.solved("v1n'", "v2n − e*(v1n − v2n)" if moves else "−e*v1n", "speed"),)),
        ("", (_velocity(write, "1"),)),
    ]


def _stuck(write: _Writer) -> _Closing:
    remark = _("The spheres stick, so they also stop sliding. At e = 0 they would slide apart.")
    remark = _("They stick, so they leave with one velocity.") if write.on_a_line else remark
    as_points = _("These, and the table below, are for point masses. Each sphere’s true velocity also has the turning.")
    centre = _(
        "This is the velocity of the new body’s centre of mass. After a hit off centre, the body turns about it."
    )
    return [
        ("", write.equation("m1*v1 + m2*v2 = m1*v1' + m2*v2'")),
        (remark, ((write.row("v1' = v2'"),),)),
        ("" if write.on_a_line else centre, (write.solved("v1'", "[m1*v1 + m2*v2 | m1 + m2]", "speed"),)),
        (
            as_points if words.sticks_and_turns(write.hit) else "",
            (write.stated("v1'", "speed"), write.stated("v2'", "speed")),
        ),
    ]


def _resistance() -> str:
    return _(
        "A push off a body’s centre also turns it, so the body resists with less than its mass. "
        "That is M: 1/M = 1/m + b²/I, where b is the push’s lever arm and I the body’s moment of inertia."
    )


def _turning(write: _Writer, owners: str) -> _Closing:
    impulse = "(1 + e)*(v1n − v2n)*[M1*M2 | M1 + M2]" if len(owners) == 2 else "(1 + e)*M1*(v1n − v2n)"
    return [
        (_resistance(), tuple(write.stated(f"M{k}", "mass") for k in owners)),
        ("", write.equation("v2n' − v1n' = e*(v1n − v2n)")),
        ("", (write.solved("J", impulse, "impulse"),)),
        ("", _pushed(write, owners)),
    ]


def _simultaneous(write: _Writer, hit: Collision) -> _Closing:
    together = ngettext(
        "{count} contact closes at this instant. Momentum balances over all of them, not over this one alone.",
        "{count} contacts close at this instant. Momentum balances over all of them, not over this one alone.",
        hit.shared,
    )
    owners = "1" if hit.wall else "12"
    rebound = _("Impulses that only push stop all the closing at once. Then each grows by the factor 1 + e.")
    return [
        (together.format(count=hit.shared), ()),
        (rebound, ()),
        (
            _("This contact’s impulse, and what all of them together leave:"),
            (write.stated("J", "impulse"), *(write.stated(f"v{k}n'", "speed") for k in owners)),
        ),
        (_("These include the other contacts’ impulses."), tuple(write.stated(f"v{k}'", "speed") for k in owners)),
    ]


def plain(row: Row) -> str:
    """A row as one line of Unicode text."""
    text = ""
    for item in row:
        if isinstance(item, Fraction):
            top, bottom = plain(item.top), plain(item.bottom)
            text += f"({top}) / " + (f"({bottom})" if " + " in bottom else bottom)
        else:
            text += item.text + ("\u0302" if item.hat else "") + ("′" if item.prime else "")
            text += words.lowered(item.subscript)
    return text.replace("\u2009", " ").replace("\xa0", " ").replace("\u202f", " ")
