"""The book's steps for a classic chain: a fall or a skid, a head-on hit on a body at rest, and a swing or a skid."""

import math
from typing import NamedTuple

from app.text import numbers, words
from physics.problems import Answer, Found
from physics.support import _

_AGREES = 0.02  # share within which the book's answer must be the engine's, for its steps to describe the scene


class Line(NamedTuple):
    title: str
    text: str
    value: float


def _line(title: str, symbol: str, formula: str, value: float, quantity: str, /, **known: float) -> Line:
    """In the formula, a space between two values stands for a product."""
    symbols = {name: name.replace("mu", "μ").translate(str.maketrans("012", "₀₁₂")) for name in known}
    filled = formula.replace("} {", "} × {").replace("} (", "} × (").replace(") {", ") × {").replace("² {", "² × {")
    texts = {name: numbers.short(each) for name, each in known.items()}
    # A power of ten needs brackets.
    texts = {name: text if text[-1].isdecimal() else f"({text})" for name, text in texts.items()}
    filled = filled.replace("2 {", "2 × {").format(**texts)
    result = words.with_unit(numbers.short(value), quantity).rstrip()
    return Line(title, f"{symbol} = {formula.format(**symbols)} = {filled} = {result}", value)


class _Chain:
    """Body 1 arrives at v and strikes body 2, or a wall. The body whose outcome is given leaves at u."""

    def __init__(self, found: Found, answer: Answer) -> None:
        assert answer.hit
        self.found, self.hit, scene = found, answer.hit, answer.scene
        self.striker, *others = sorted(self.hit.bodies, key=lambda body: -math.hypot(*body.before))
        self.target, row = others[0] if others else None, self.striker.sphere - 1
        self.e, self.v = 0.0 if self.hit.kind == "stuck" else self.hit.e, math.hypot(*self.striker.before)
        self.g = scene.ground.gravity if scene.ground else math.hypot(*scene.gravity or ())
        self.mu, self.v0 = scene.ground.friction if scene.ground else 0.0, math.hypot(*scene.spheres.velocities[row])
        self.run_up = math.dist(scene.spheres.positions[row], self.striker.place)
        self.level = 0.0  # m; the height at which the hit takes place
        if found.unknown.name == "height" and scene.gravity:
            drop = float((self.striker.place - scene.spheres.positions[row]) @ scene.gravity) / self.g
            self.level = 0.0 if math.isclose(drop, answer.value, rel_tol=_AGREES / 2) else answer.value - drop
        is_striker = found.given.sphere == self.striker.sphere
        self.skid = found.outcome - self.run_up if is_striker else found.outcome
        self.skids_first = bool(self.mu) and not math.isclose(self.v, self.v0, rel_tol=1e-4)
        self.masses = {"m1": self.striker.mass, "m2": self.target.mass if self.target else math.inf}
        self.hit_title = _("The hit keeps the momentum") if others else _("The bounce multiplies the speed by e")

    def _leaving(self) -> list[Line]:
        h, g, mu, d = self.found.outcome, self.g, self.mu, self.skid
        if self.found.given.name == "rise":
            return [_line(_("The rise keeps the energy"), "u", "√(2 {g} {h})", math.sqrt(2 * g * h), "speed", g=g, h=h)]
        if self.found.given.name == "distance":
            u = math.sqrt(2 * mu * g * d)
            return [_line(_("Friction stops the skid"), "u", "√(2 {mu} {g} {d})", u, "speed", mu=mu, g=g, d=d)]
        return []

    def _through_hit(self, u: float) -> Line:
        """The hit's equation, solved for whichever of its values is unknown."""
        unknown, e, v, (m1, m2) = self.found.unknown, self.e, self.v, self.masses.values()
        bounce = "(1 + {e}) " if e else ""
        if not self.target:
            forms = {"e": ("{u} / {v}", u / v), "v": ("{u} / {e}", u / e)}
        else:
            forms = {
                "e": ("({m1} + {m2}) {u} / ({m1} {v}) − 1", (m1 + m2) * u / (m1 * v) - 1),
                "v": ("({m1} + {m2}) {u} / " + (f"({bounce}{{m1}})" if e else "{m1}"), (m1 + m2) * u / (1 + e) / m1),
                "m₁": ("{m2} {u} / (" + bounce + "{v} − {u})", m2 * u / ((1 + e) * v - u)),
                "m₂": ("{m1} (" + bounce + "{v} − {u}) / {u}", m1 * ((1 + e) * v - u) / u),
            }
        symbol, quantity = ("e", "") if unknown.name == "e" else ("v", "speed")
        if unknown.name == "mass":
            symbol, quantity = "m₁" if unknown.sphere == self.striker.sphere else "m₂", "mass"
        formula, value = forms[symbol]
        return _line(self.hit_title, symbol, formula, value, quantity, u=u, v=v, e=e, **self.masses)

    def _arriving(self, v: float) -> list[Line]:
        g, mu, s = self.g, self.mu, self.run_up
        if self.found.unknown.name == "height":
            formula, h = "{v}² / (2 {g})" + (" + {h0}" if self.level else ""), v * v / (2 * g) + self.level
            return [_line(_("The fall keeps the energy"), "h", formula, h, "length", v=v, g=g, h0=self.level)]
        if self.found.unknown.name == "ground.friction":
            mu, title = (self.v0**2 - v * v) / (2 * g * s), _("Friction slows it before the hit")
            return [_line(title, "μ", "({v0}² − {v}²) / (2 {g} {s})", mu, "", v0=self.v0, v=v, g=g, s=s)]
        if self.found.unknown.name == "speed" and self.skids_first:
            v0, title = math.sqrt(v * v + 2 * mu * g * s), _("Friction slows it before the hit")
            return [_line(title, "v₀", "√({v}² + 2 {mu} {g} {s})", v0, "speed", v=v, mu=mu, g=g, s=s)]
        return []

    def _friction(self) -> list[Line]:
        (m1, m2), g, d, s, v0 = self.masses.values(), self.g, self.skid, self.run_up, self.v0
        k, share = (1 + self.e) * m1 / (m1 + m2), ("(1 + {e}) " if self.e else "") + "{m1} / ({m1} + {m2})"
        first = _line(self.hit_title, "k = u / v", share, k, "", e=self.e, **self.masses)
        if self.skids_first:
            formula, mu = "{k}² {v0}² / (2 {g} ({d} + {k}² {s}))", (k * v0) ** 2 / (2 * g * (d + k * k * s))
        else:
            formula, mu = "{k}² {v0}² / (2 {g} {d})", (k * v0) ** 2 / (2 * g * d)
        return [first, _line(_("Friction stops the skid"), "μ", formula, mu, "", k=k, v0=v0, g=g, d=d, s=s)]

    def lines(self) -> list[Line]:
        if self.found.unknown.name == "ground.friction" and self.found.given.name == "distance":
            return self._friction()
        leaving = self._leaving()
        hit = self._through_hit(leaving[0].value if leaving else self.found.outcome)
        return [*leaving, hit, *self._arriving(hit.value)]


def _lone_skid(found: Found, answer: Answer) -> list[Line]:
    if not (answer.scene.ground and found.given.sphere and found.given.name == "distance"):
        return []
    mu, g, d = answer.scene.ground.friction, answer.scene.ground.gravity, found.outcome
    v, title = math.hypot(*answer.scene.spheres.velocities[found.given.sphere - 1]), _("Friction stops the skid")
    if found.unknown.name == "ground.friction":
        return [_line(title, "μ", "{v}² / (2 {g} {d})", v * v / (2 * g * d), "", v=v, g=g, d=d)]
    return [_line(title, "v", "√(2 {mu} {g} {d})", math.sqrt(2 * mu * g * d), "speed", mu=mu, g=g, d=d)]


def book_steps(found: Found, answer: Answer) -> list[Line]:
    """None at all unless they lead to the engine's answer, since the scene is then no classic chain."""
    hit = answer.hit
    if hit and (hit.is_burst or (hit.wall and found.unknown.name == "mass")):
        return []
    try:
        lines = _Chain(found, answer).lines() if hit else _lone_skid(found, answer)
    except (ZeroDivisionError, ValueError):  # the formulas have no value for this scene
        return []
    return lines if lines and math.isclose(lines[-1].value, answer.value, rel_tol=_AGREES) else []
