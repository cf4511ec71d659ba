"""Textbook problems: making two bodies meet, varying a hit, sweeping a value, and the inside of a hit."""

from physics.problems.finding import Answer, Found, find
from physics.problems.kicks import energy_for, kick_of
from physics.problems.meeting import made_to_meet, offset_of
from physics.problems.stretching import Inside, can_be_stretched, inside, stopping_speed
from physics.problems.sweeping import COLUMNS, Shot, Sweep, sweep
from physics.problems.varying import MOST_COPIES, VARIABLES, can_vary, checked_hit, usually_varied, variants

__all__ = [
    "COLUMNS", "Inside", "MOST_COPIES", "Shot", "Sweep", "VARIABLES", "can_be_stretched", "can_vary", "checked_hit",
    "energy_for", "inside", "kick_of", "made_to_meet", "offset_of", "sweep", "usually_varied", "variants",
    "Answer", "Found", "find", "stopping_speed",
]  # fmt: skip
