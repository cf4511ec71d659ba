"""The steps after the seventh: the slip, the sideways impulse, what it changes, and its heat."""

import math

import numpy as np

from app.text import numbers
from app.text.notation import Line, Step, Writer
from physics import Collision, Hit
from physics.support import _


def _owners(hit: Hit) -> str:
    return "12" if hit.m2 < math.inf else "1"


def _spinners(hit: Hit) -> list[str]:
    return [k for k in _owners(hit) if getattr(hit, "k" + k) < math.inf or getattr(hit, "size" + k, 1) > 1]


def _leaves_the_stage(hit: Hit) -> bool:
    return math.hypot(*hit.sideways[len(hit.normal) :]) > numbers.ROUNDING * math.hypot(*hit.sideways)


def define_pushed(write: Writer) -> None:
    """u is a body's velocity after the push alone."""
    hit = write.hit
    sideways = np.array(hit.sideways[: len(hit.normal)])
    write.define("u1", hit.v1_after + sideways / hit.m1, write.scales["v1"])
    write.define("u2", hit.v2_after - sideways / hit.m2, write.scales["v2"])


def _define(write: Writer) -> None:
    hit, size = write.hit, len(write.hit.normal)
    shown, strength = 3 if _leaves_the_stage(hit) else size, math.hypot(*hit.sideways)
    speeds = math.hypot(*hit.v1, *hit.v2) + hit.r1 * math.hypot(*hit.spin1) + hit.r2 * math.hypot(*hit.spin2)
    write.define("μ", hit.friction)
    write.define("β", hit.tangential_restitution)
    write.define("s", hit.slip[:shown], speeds)
    write.define("σ", math.hypot(*hit.slip), speeds)  # ‖s‖
    write.define("S", hit.sideways[:shown], strength)
    write.define("P", hit.sideways[:size], strength)
    write.define("Q", hit.heat, strength * speeds)
    for k, v, along, before, after in (
        ("1", hit.v1, hit.v1n, hit.spin1, hit.spin1_after),
        ("2", hit.v2, hit.v2n, hit.spin2, hit.spin2_after),
    ):
        write.define(f"v{k}t", v - np.multiply(along, hit.normal))
        write.define(f"ω{k}", before, math.hypot(*before, *after))
        write.define(f"ω{k}'", after)


def steps(write: Writer) -> list[Step]:
    hit = write.hit
    _define(write)
    if isinstance(hit, Collision) and (hit.kind != "hit" or hit.has_glue):
        return [_solved_together(write, hit)] if hit.rubs else []
    if math.hypot(*hit.slip) <= numbers.ROUNDING * write.scales["s"]:
        return [_slip(write, _("The surfaces do not slip, so friction does nothing."))]
    remark = _("This is how fast one surface slides over the other. A spin ω is given about x, y and z.")
    return [_slip(write, remark), _impulse(write), _outcome(write), _heat(write)]


def _slip(write: Writer, remark: str) -> Step:
    owners, spinners = _owners(write.hit), _spinners(write.hit)
    lines: list[Line] = [(write.given(f"r{k}", "length"), write.given(f"ω{k}", "spin")) for k in spinners]
    terms = []
    if not write.on_a_line:
        lines += [write.found(f"v{k}t", f"v{k} − v{k}n*n", "speed") for k in owners]
        terms.append(" − ".join(f"v{k}t" for k in owners))
    elif spinners:
        lines.append((write.row("n = " + numbers.vector([*write.hit.normal, 0, 0])),))
    if rims := " + ".join(f"r{k}*ω{k}" for k in spinners):
        terms.append(f"({rims}) × n")
    lines.append(write.found("s", " + ".join(terms), "speed") if terms else write.stated("s", "speed"))
    return Step(_("Slip"), remark, tuple(lines))


def _impulse(write: Writer) -> Step:
    hit, spinners = write.hit, _spinners(write.hit)
    most, wanted = hit.friction * hit.impulse, hit.gripping_impulse(math.hypot(*hit.slip), hit.tangential_restitution)
    write.define("M", hit.gripping_impulse(1.0, 0.0))
    write.define("A", most)
    write.define("B", wanted)
    lightness = " + ".join(f"(1 + 1/k{k})/m{k}" if k in spinners else f"1/m{k}" for k in _owners(hit))
    push = "m1*(v1 − v1')" if hit.normal[0] > 0 else "m1*(v1' − v1)"
    lines = (
        tuple(write.given(name) for name in ("μ", "β", *(f"k{k}" for k in spinners))),
        write.solved("J", push if write.on_a_line else "m1*(v1n − v1n')", "impulse"),
        write.solved("A", "μ*J", "impulse"),
        write.solved("M", f"[1 | {lightness}]", "mass"),
        write.solved("B", "(1 + β)*M*‖s‖", "impulse", "(1 + β)*M*σ"),
        write.found("S", f"{_smaller(write)}*[s | ‖s‖]", "impulse"),
    )
    limits = _(
        "A is the most that friction can give. B would end the slip, and give the share β of it back. "
        "A sphere’s moment of inertia is k m r²."
    )
    verdict = _("A is the smaller, so the surfaces slide.") if most < wanted else _("B is no larger, so they grip.")
    return Step(_("Sideways impulse"), f"{limits} {verdict}", lines)


def _smaller(write: Writer) -> str:
    return "A" if write.defined["A"] < write.defined["B"] else "B"


def _outcome(write: Writer) -> Step:
    hit, lines, remark, kept = write.hit, [], "", "S"
    if write.on_a_line:
        remark = _("The track takes the sideways impulse, so only the spins change.")
    else:
        if _leaves_the_stage(hit):
            remark, kept = _("P is the part of S that lies in the stage. The ground takes the rest."), "P"
            lines.append(write.stated("P", "impulse"))
        for k, sign in zip(_owners(hit), "−+", strict=False):
            lines.append(write.solved(f"v{k}'", f"u{k} {sign} [{kept} | m{k}]", "speed"))
    lines += [write.found(f"ω{k}'", f"ω{k} + [S × n | k{k}*m{k}*r{k}]", "spin") for k in _spinners(hit)]
    return Step(_("Velocities and spins"), remark, tuple(lines))


def _heat(write: Writer) -> Step:
    if _leaves_the_stage(write.hit):
        remark = _("This is friction’s part of the energy lost, with the motion that the ground stops.")
        return Step(_("Heat"), remark, (write.stated("Q", "energy"),))
    formula = "{0}*({1} − [{0} | 2*M])"
    line = write.solved("Q", formula.format(_smaller(write), "‖s‖"), "energy", formula.format(_smaller(write), "σ"))
    return Step(_("Heat"), _("This is friction’s part of the energy lost: its impulse times the mean slip."), (line,))


def _solved_together(write: Writer, hit: Collision) -> Step:
    """A glued body, or several contacts, have no short formula."""
    lines = (
        (write.given("μ"), write.given("β")),
        write.stated("S", "impulse"),
        *(write.stated(f"v{k}'", "speed") for k in _owners(hit)),
        *(write.stated(f"ω{k}'", "spin") for k in _spinners(hit)),
        write.stated("Q", "energy"),
    )
    remark = _(
        "The sideways impulse S opposes the slip, and is at most μ J. Q is its heat. "
        "The velocities v′ and the spins ω′ include it."
    )
    return Step(_("Friction"), remark, lines)
