"""The steps of a hit as formulas, for the card and the terminal: seven for the push, and then friction's.

All values are the record's.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from app.text import friction_working, numbers, words
from app.text.notation import Fraction, Line, Row, Step, Symbol, Writer
from physics import Collision, Hit
from physics.observables import WALLS, kinetic_energies
from physics.support import _, ngettext

_MOST_NAMED = 4  # of the other pushes in a burst


def _given(write: Writer, name: Callable[[int], str], placed: bool) -> Step:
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


def _normal(write: Writer, kind: str, wall: str) -> Step:
    if write.on_a_line:
        return Step(_("Direction"), _("A velocity to the right is positive, and one to the left is negative."), ())
    line = write.stated("n") if wall else write.solved("n", "[x2 − x1 | ‖x2 − x1‖]", "", "[x2 − x1 | d]")
    if write.hit.rubs:
        remark = _("The push acts along it. Friction acts across it, and is added after the seventh step.")
    elif wall:
        remark = _("It points into the wall. The tangential part never changes.")
        if wall == "string":
            remark = _("It points along the string, away from the anchor. The tangential part never changes.")
        elif wall not in (*WALLS, "piston"):
            remark = _("It points to the place of contact. The tangential part never changes.")
    else:
        is_pushed_aside = kind == "stuck" or (isinstance(write.hit, Collision) and write.hit.together)
        remark = "" if is_pushed_aside else _("The tangential parts never change.")
    return Step(_("Normal"), remark, (line,))


def _approach(write: Writer, kind: str, wall: bool, turns: bool) -> Step:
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
    """Fewer than seven if the spheres are not approaching, or if the contact is a lasting one. More with friction.

    Unless the bodies are `placed`, the steps do without positions.
    """
    write = Writer(hit, name)
    record = hit if isinstance(hit, Collision) else None
    if record and record.kind == "kick":
        return _Kicks(record, name).steps()
    kind, wall = (record.kind, record.wall or "") if record else ("hit", "")
    turns = bool(record and (record.turning or (kind != "stuck" and record.turning_after)))
    opening = [_given(write, name, placed)]
    if kind == "burst" and not hit.impulse:
        remark = _("The bodies are braced on both sides and cannot part, so the burst releases no energy.")
        return [*opening, Step(_("Held fast"), remark, ())]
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
    halfway = hit.rubs and not write.on_a_line and kind == "hit"
    if halfway:
        friction_working.define_pushed(write)
    if record and kind == "burst":
        closing = _shared_burst(write, record, name) if record.together else _burst(write, turns)
    elif record and kind == "simultaneous":
        closing = _simultaneous(write, record)
    elif turns and kind != "stuck":
        closing = _turning(write, "1" if wall else "12")
    else:
        closing = _stuck(write) if kind == "stuck" else _wall(write, wall) if wall else _ordinary(write)
    is_alone = not (record and record.together)
    titles = (
        _("Effective mass") if turns and kind in ("hit", "burst") and is_alone else _("Momentum"),
        _("Energy") if kind == "burst" else _("Restitution"),
        _("Solution"),
        _("Velocities before friction") if halfway else _("Velocities"),
    )
    pushing = [Step(title, *rest) for title, rest in zip(titles, closing, strict=True)]
    return opening + pushing + (friction_working.steps(write) if hit.friction else [])


_Closing = list[tuple[str, tuple[Line, ...]]]


def _after_push(write: Writer, k: str) -> str:
    """A velocity is called u while friction has still to change it."""
    return f"u{k}" if f"u{k}" in write.defined else f"v{k}'"


def _velocity(write: Writer, k: str) -> Line:
    if write.on_a_line:
        return write.stated(f"v{k}'", "speed")
    return write.solved(_after_push(write, k), f"v{k} + (v{k}n' − v{k}n)*n", "speed")


def _pushed(write: Writer, owners: str) -> tuple[Line, ...]:
    """The velocities after an impulse J along the normal."""
    signs, along = "+−" if write.on_a_line and write.hit.normal[0] < 0 else "−+", "" if write.on_a_line else "*n"
    return tuple(
        write.solved(_after_push(write, k), f"v{k} {signs[int(k) - 1]} [J | m{k}]{along}", "speed") for k in owners
    )


def _burst(write: Writer, turns: bool) -> _Closing:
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


def _other_pushes(hit: Collision, name: Callable[[int], str]) -> str:
    others = hit.others_pushing
    pushes = [
        f"{words.parties(replace(each, together=()), name)}, {words.with_unit(numbers.short(each.impulse), 'impulse')}"
        for each in others[:_MOST_NAMED]
    ]
    text = _("Contacts or other bursts push at the same instant: {pushes}. P is their whole impulse on a body.")
    return text.format(pushes="; ".join(pushes) + ("; …" if len(others) > _MOST_NAMED else ""))


def _shared_burst(write: Writer, hit: Collision, name: Callable[[int], str]) -> _Closing:
    leftward = write.on_a_line and hit.normal[0] < 0
    signs, along = "+−" if leftward else "−+", "" if write.on_a_line else "*n"
    work = hit.impulse * (hit.v2n - hit.v1n + hit.v2n_after - hit.v1n_after) / 2
    mean = "J*[u + v1' − v2' | 2]" if leftward else "J*[u + v2n' − v1n' | 2]"
    energy: tuple[str, tuple[Line, ...]] = (
        _("The burst’s energy E is its impulse times the mean speed of parting."),
        (write.solved("E", mean, "energy"),),
    )
    if not math.isclose(work, hit.released, rel_tol=1e-5):  # a brace was reached only part-way, or spin was lost
        energy = _("The bodies gain the burst’s energy E."), (write.stated("E", "energy"),)
    pushes = _("The burst pushes both with equal and opposite impulses J.")
    solved = _("All the impulses are found together. A contact pushes just enough not to close, and does not rebound.")
    return [
        (f"{pushes} {_other_pushes(hit, name)}", tuple(write.stated(f"P{k}", "impulse") for k in "12")),
        energy,
        (solved, (write.stated("J", "impulse"),)),
        ("", tuple(write.solved(f"v{k}'", f"v{k} + [P{k} {signs[k - 1]} J{along} | m{k}]", "speed") for k in (1, 2))),
    ]


class _Kicks:
    """The steps of a burst that is given by its kicks. Its pieces count from 0."""

    def __init__(self, hit: Collision, name: Callable[[int], str]) -> None:
        self.hit, self.name, self.pieces = hit, name, range(len(bodies := hit.bodies))
        self.subscripts = [words.subscript(body.sphere, name) for body in bodies]
        masses = np.array([body.mass for body in bodies])
        before, after = np.array([[body.before, body.after] for body in bodies]).swapaxes(0, 1)
        impulses = np.zeros(before.shape)
        for kick in hit.kicks:
            impulses[[body.sphere for body in bodies].index(kick.second or 0)] += kick.whole_impulse
        impulses[0] = -impulses.sum(axis=0)
        changes, rest = impulses / masses[:, None], masses[:, None] * (after - before) - impulses
        self.values = {"m": masses, "v": before, "v'": after, "Δv": changes, "P": rest}
        self.speeds = np.linalg.norm(np.hstack([before, after, changes]), axis=1)

    def symbol(self, name: str, piece: int) -> Row:
        own = Symbol(name.strip("Δ'"), self.subscripts[piece], name.endswith("'"), sphere=piece + 1)
        return (Symbol("Δ", sphere=piece + 1), own) if name.startswith("Δ") else (own,)

    def text(self, name: str, piece: int) -> str:
        scale = {"m": 0.0, "P": self.speeds[piece] * self.values["m"][piece]}.get(name, self.speeds[piece])
        return numbers.vector(np.atleast_1d(self.values[name][piece]), 4, scale)

    def number(self, name: str, piece: int) -> Row:
        text = self.text(name, piece)
        return (Symbol(f"({text})" if text.startswith("−") else text, sphere=piece + 1),)

    def result(self, name: str, piece: int, strong: bool = True) -> Row:
        text = words.with_unit(self.text(name, piece), {"m": "mass", "P": "impulse"}.get(name, "speed"))
        return Symbol(" = "), Symbol(text, sphere=piece + 1, strong=strong)

    def given(self, names: Sequence[str], piece: int) -> Line:
        return tuple((*self.symbol(name, piece), *self.result(name, piece, False), Symbol("    ")) for name in names)

    def solved(self, name: str, piece: int, formula: Callable[[Callable[[str, int], Row]], list[Row]]) -> Line:
        """`formula` gives its terms, from what writes a value."""
        (first, *more), (filled, *others) = formula(self.symbol), formula(self.number)
        equals = Symbol(" = ")
        return (*self.symbol(name, piece), equals, *first), *more, (equals, *filled), *others, self.result(name, piece)

    def _kick(self, piece: int) -> Line:
        if self.hit.others_pushing:
            return self.given(["Δv"], piece)
        return self.solved("Δv", piece, lambda of: [(*of("v'", piece), Symbol(" − "), *of("v", piece))])

    def _recoil(self, of: Callable[[str, int], Row]) -> list[Row]:
        times = Symbol(" · " if of == self.number else "\u2009")
        return [
            (Symbol(" − " if piece > 1 else "−"), Fraction((*of("m", piece), times, *of("Δv", piece)), of("m", 0)))
            for piece in self.pieces[1:]
        ]

    def _velocity(self, piece: int) -> Line:
        def terms(of: Callable[[str, int], Row]) -> list[Row]:
            pushed = [(Symbol(" + "), Fraction(of("P", piece), of("m", piece)))] if self.hit.others_pushing else []
            return [(*of("v", piece), Symbol(" + "), *of("Δv", piece)), *pushed]

        return self.solved("v'", piece, terms)

    def _energy(self) -> Step:
        hit, total = self.hit, Symbol(words.with_unit(numbers.short(self.hit.released), "energy"), strong=True)
        before, after = (float(kinetic_energies(self.values["m"], self.values[name]).sum()) for name in ("v", "v'"))
        if hit.others_pushing or any(kick.turning for kick in hit.kicks):
            remark = _("It is the work of the kicks: each impulse times its piece’s mean velocity.")
            return Step(_("Energy released"), remark, (((Symbol("E"), Symbol(" = "), total),),))
        sums = f" = {numbers.short(after)} − {numbers.short(before)}"
        line = (Symbol("E"), Symbol(" = Σ mv′²/2 − Σ mv²/2")), (Symbol(sums),), (Symbol(" = "), total)
        return Step(_("Energy released"), "", (line,))

    def steps(self) -> list[Step]:
        is_pushed, later = bool(self.hit.others_pushing), self.pieces[1:]
        given = [self.given(["m", "v"] if is_pushed or not n else ["m", "v", "v'"], n) for n in self.pieces]
        balance = _("The burst keeps the total momentum, so the first piece takes up what the others gain.")
        velocities = [self._velocity(piece) for piece in (self.pieces if is_pushed else [0])]
        if is_pushed:
            velocities = [self.given(["P"], piece) for piece in self.pieces] + velocities
        return [
            Step(_("Given"), "", tuple(given)),
            Step(
                _("Kicks"), _("A kick is the velocity that the burst adds to a piece."), tuple(map(self._kick, later))
            ),
            Step(_("Momentum"), balance, (self.solved("Δv", 0, self._recoil),)),
            Step(_("Velocities"), _other_pushes(self.hit, self.name) if is_pushed else "", tuple(velocities)),
            self._energy(),
        ]


def _ordinary(write: Writer) -> _Closing:
    return [
        ("", write.equation("m1*v1n + m2*v2n = m1*v1n' + m2*v2n'")),
        ("", write.equation("v2n' − v1n' = e*(v1n − v2n)")),
        ("", (
            write.solved("v1n'", "[(m1 − e*m2)*v1n + (1 + e)*m2*v2n | m1 + m2]", "speed"),
            write.solved("v2n'", "[(m2 − e*m1)*v2n + (1 + e)*m1*v1n | m1 + m2]", "speed"),
        )),
        ("", (_velocity(write, "1"), _velocity(write, "2"))),
    ]  # fmt: skip


def _wall(write: Writer, name: str) -> _Closing:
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


def _stuck(write: Writer) -> _Closing:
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


def _turning(write: Writer, owners: str) -> _Closing:
    impulse = "(1 + e)*(v1n − v2n)*[M1*M2 | M1 + M2]" if len(owners) == 2 else "(1 + e)*M1*(v1n − v2n)"
    return [
        (_resistance(), tuple(write.stated(f"M{k}", "mass") for k in owners)),
        ("", write.equation("v2n' − v1n' = e*(v1n − v2n)")),
        ("", (write.solved("J", impulse, "impulse"),)),
        ("", _pushed(write, owners)),
    ]


def _simultaneous(write: Writer, hit: Collision) -> _Closing:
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
            text += f"({top}) / " + (f"({bottom})" if " " in bottom and not bottom.startswith("‖") else bottom)
        else:
            text += item.text + ("\u0302" if item.hat else "") + ("′" if item.prime else "")
            text += words.lowered(item.subscript)
    return text.replace("\u2009", " ").replace("\xa0", " ").replace("\u202f", " ")
