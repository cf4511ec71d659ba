"""What an audit found, and its plain words."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Literal

from physics.checking import advice
from physics.checking.expectations import as_options
from physics.records import Collision, Vector
from physics.support.arrays import Array
from physics.support.messages import N_, _

Fault = Literal[
    "passed_through", "passed_through_wall", "sank", "sank_into_wall", "stuck", "energy_gained",
    "momentum_not_kept", "wrong_restitution", "off_centre", "nothing_near", "jumped", "not_a_number",
    "off_course", "wall_elsewhere", "wrong_pace", "energy_gained_in_flight", "energy_lost_in_flight", "energy_grew",
    "energy_lost", "momentum_drifted", "turned_back",
]  # fmt: skip
Doubt = Literal["sparse", "unknown_wall"]
CauseKind = Literal[
    "drag", "friction", "bounce_threshold", "box", "skin", "velocity_scale", "frozen", "gravity", "integrator",
    "biased_hits", "tunnelling", "swapped_masses", "unnormalised_normal", "no_approach_test", "flipped_normal",
    "restitution_twice", "slowing",
]  # fmt: skip

WORDS = {
    "passed_through": N_("the spheres passed through each other"),
    "passed_through_wall": N_("the sphere passed through a wall"),
    "sank": N_("the spheres sank into each other"),
    "sank_into_wall": N_("the sphere sank into a wall"),
    "stuck": N_("the spheres stuck when they should have parted"),
    "turned_back": N_("the sphere was turned back into a wall that it was leaving"),
    "energy_gained": N_("energy was gained"),
    "momentum_not_kept": N_("momentum was not kept"),
    "wrong_restitution": N_("the rebound does not match the restitution"),
    "off_centre": N_("the impulse is off the line of centres"),
    "nothing_near": N_("the velocity changed with nothing near"),
    "jumped": N_("the position jumped farther than the velocity allows"),
    "not_a_number": N_("a value is NaN or infinite"),
    "off_course": N_("the position does not follow the velocity"),
    "wall_elsewhere": N_("spheres turn at another place than the given wall"),
    "wrong_pace": N_("positions change at another rate than the velocities say"),
    "energy_gained_in_flight": N_("energy was gained in flight"),
    "energy_lost_in_flight": N_("energy was lost in flight"),
    "energy_grew": N_("the total energy grew"),
    "energy_lost": N_("energy was lost in hits that should be elastic"),
    "momentum_drifted": N_("the total momentum changed with no wall to explain it"),
    "sparse": N_("the samples are too sparse to judge this hit"),
    "unknown_wall": N_("this looks like a wall hit, but no box was given"),
}


@dataclass(frozen=True)
class Finding:
    """A hit, a hit that should have happened, or a fault of one sphere or of the whole recording."""

    time: float
    spheres: tuple[int, ...]  # numbers from 1, in the order of the report's `names`; none for the whole recording
    faults: tuple[Fault, ...] = ()
    doubt: Doubt | None = None  # why it is neither sound nor faulty
    exact: Collision | None = None  # the recorded approach, and what the law makes of it
    recorded_after: tuple[Vector, ...] = ()  # velocities
    measured_e: float | None = None
    momentum_change: Vector | None = None
    energy_change: float | None = None
    wall: str | None = None

    @property
    def verdict(self) -> Literal["sound", "faulty", "unjudged"]:
        return "faulty" if self.faults else "unjudged" if self.doubt else "sound"

    @property
    def remarks(self) -> list[str]:
        return [_(WORDS[key]) for key in self.faults or ([self.doubt] if self.doubt else [])]


@dataclass(frozen=True)
class Cause:
    """Something about the engine, or about the options, that would explain what was found."""

    kind: CauseKind
    values: dict[str, Any] = field(default_factory=dict)  # the estimates that its words name
    allowance: dict[str, Any] = field(default_factory=dict)  # the keywords of `audit` that allow for it
    variant: str = ""  # of its words

    @property
    def text(self) -> str:
        return advice.explanation(self.kind, self.variant, self.values)

    @property
    def option(self) -> str:
        """The allowance as it is typed on the command line."""
        return as_options(self.allowance)

    @property
    def formulas(self) -> tuple[str, str] | None:
        """For a classic mistake: what the engine seems to compute, and what it should."""
        return advice.FORMULAS.get(self.kind)


@dataclass(frozen=True, eq=False)
class Report:
    names: list[str]
    restitution: float | None  # as given, or estimated with the causes allowed for; None with no hit to go by
    wall_restitution: float | None
    gravity: Vector
    findings: list[Finding]  # in order of time
    causes: list[Cause]
    energy: Array  # J in each sample, kinetic and potential together
    apparent_box: tuple[float, ...] | None  # its corners, going by the bounces
    unseen_sides: tuple[int, ...]  # places in `apparent_box` that no bounce bears out

    def name(self, sphere: int) -> str:
        return self.names[sphere - 1]

    def having(self, verdict: str) -> list[Finding]:
        return [finding for finding in self.findings if finding.verdict == verdict]

    @property
    def counts(self) -> dict[str, int]:
        return {verdict: len(self.having(verdict)) for verdict in ("sound", "faulty", "unjudged")}

    @property
    def fault_counts(self) -> dict[Fault, int]:
        """By kind, the commonest first."""
        return dict(Counter(fault for finding in self.findings for fault in finding.faults).most_common())

    @property
    def doubts(self) -> Counter[Doubt | None]:
        return Counter(finding.doubt for finding in self.having("unjudged"))

    @property
    def verdict(self) -> Literal["sound", "faulty", "inconclusive"]:
        """Sound needs at least half of the hits judged. Wall hits count only if the box is known."""
        counts = self.counts
        if counts["faulty"]:
            return "faulty"
        return "sound" if counts["sound"] >= max(self.doubts["sparse"], 1) else "inconclusive"

    @property
    def sound(self) -> bool:
        return self.verdict == "sound"
