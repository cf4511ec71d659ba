"""What an audit found, and its plain words."""

from dataclasses import dataclass, field
from typing import Literal

from physics.messages import N_, _
from physics.records import Collision, Vector

Fault = Literal[
    "passed_through", "passed_through_wall", "sank", "sank_into_wall", "stuck", "energy_gained",
    "momentum_not_kept", "wrong_restitution", "off_centre", "nothing_near", "jumped", "not_a_number",
]  # fmt: skip
Doubt = Literal["sparse", "unknown_wall"]

_WORDS = {
    "passed_through": N_("the spheres passed through each other"),
    "passed_through_wall": N_("the sphere passed through a wall"),
    "sank": N_("the spheres sank into each other"),
    "sank_into_wall": N_("the sphere sank into a wall"),
    "stuck": N_("the spheres stuck when they should have parted"),
    "energy_gained": N_("energy was gained"),
    "momentum_not_kept": N_("momentum was not kept"),
    "wrong_restitution": N_("the rebound does not match the restitution"),
    "off_centre": N_("the impulse is off the line of centres"),
    "nothing_near": N_("the velocity changed with nothing near"),
    "jumped": N_("the position jumped farther than the velocity allows"),
    "not_a_number": N_("a value is NaN or infinite"),
    "sparse": N_("the samples are too sparse to judge this hit"),
    "unknown_wall": N_("this looks like a wall hit, but no box was given"),
}


@dataclass(frozen=True)
class Finding:
    """A hit, a hit that should have happened, or a fault of one sphere."""

    time: float
    spheres: tuple[int, ...]  # numbers from 1, in the order of the report's `names`
    faults: tuple[Fault, ...] = ()
    doubt: Doubt | None = None  # why it is neither sound nor faulty
    exact: Collision | None = None  # the recorded approach, and what the law makes of it
    recorded_after: tuple[Vector, ...] = ()  # velocities
    measured_e: float | None = None
    momentum_change: Vector | None = None
    energy_change: float | None = None

    @property
    def verdict(self) -> Literal["sound", "faulty", "unjudged"]:
        return "faulty" if self.faults else "unjudged" if self.doubt else "sound"

    @property
    def remarks(self) -> list[str]:
        return [_(_WORDS[key]) for key in self.faults or ([self.doubt] if self.doubt else [])]


@dataclass(frozen=True)
class Report:
    names: list[str]
    restitution: float | None  # as given, or estimated; None with no hit to estimate it from
    wall_restitution: float | None
    gravity: Vector
    findings: list[Finding] = field(default_factory=list)  # in order of time

    def name(self, sphere: int) -> str:
        return self.names[sphere - 1]

    def having(self, verdict: str) -> list[Finding]:
        return [finding for finding in self.findings if finding.verdict == verdict]

    @property
    def counts(self) -> dict[str, int]:
        return {verdict: len(self.having(verdict)) for verdict in ("sound", "faulty", "unjudged")}

    @property
    def sound(self) -> bool:
        return not any(finding.faults for finding in self.findings)
