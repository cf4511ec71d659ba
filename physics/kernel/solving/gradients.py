"""Impulses for many rows at once: they only push, and no row closes faster than allowed.

The impulses minimise a convex quadratic over non-negative values. Projected conjugate gradients
treat all rows alike, which keeps symmetry, and a mass ratio of a million barely slows them.
"""

import math

from numpy import uint64 as unsigned

from physics.kernel.solving.rows import parting_of_centres, parting_with_spins, push_centres, push_spins
from physics.kernel.tolerances import VANISHED
from physics.kernel.vectors import ZERO, store
from physics.support.arrays import Array
from physics.support.compiling import inline, kernel

_FARTHEST_PAST = 1e6  # times the way to the first bound, which keeps an endless stride finite


@kernel
def respond(members: Array, rows: Array, steps: Array, softness: float) -> float:
    """Apply each step's `direction` as an impulse, and find the parting speeds that they cause.

    Leaves each member's `change` and each step's `response`. Returns Σ direction × response.
    A soft row also yields, by `softness` times what its impulse would do to it alone.
    """
    for index in range(len(rows)):
        row = rows[index]
        for slot in (row.first, row.second, row.first_spin, row.second_spin):
            store(members[unsigned(slot)].change, ZERO)
    for index in range(len(rows)):
        row = rows[index]
        push_centres(members, row, steps[index].direction)
        if row.first_spin | row.second_spin:
            push_spins(members, row, steps[index].direction)
    total = 0.0
    for index in range(len(rows)):
        row, step = rows[index], steps[index]
        parting = parting_of_centres(members, row)
        if row.first_spin | row.second_spin:
            parting = parting_with_spins(members, row, parting)
        step.response = parting + (softness * step.direction / row.mass if softness else 0.0)
        total += step.direction * step.response
    return total


@kernel
def refresh(members: Array, rows: Array, steps: Array, softness: float) -> float:
    """Recompute the residuals and the members' `change` from the impulses. Return the objective (J)."""
    for index in range(len(rows)):
        steps[index].direction = rows[index].impulse
    objective = 0.5 * respond(members, rows, steps, softness)
    for index in range(len(rows)):
        steps[index].residual = steps[index].response - rows[index].excess
        objective -= rows[index].impulse * rows[index].excess
    return objective


@inline
def _errors(rows: Array, steps: Array) -> tuple[float, float, bool]:
    """The squared gradients of the rows that push and of the others, and whether all are within their tolerance."""
    pushing, violated, done = 0.0, 0.0, True
    for index in range(len(rows)):
        row, residual = rows[index], steps[index].residual
        loaded = row.impulse > 0.0
        error = residual if loaded else min(residual, 0.0)
        done &= abs(error) <= row.tolerance
        pushing += row.mass * error * error if loaded else 0.0
        violated += 0.0 if loaded else row.mass * error * error
    return pushing, violated, done


@inline
def _turn(rows: Array, steps: Array, carry: float, widen: bool) -> tuple[float, float]:
    """Set the next directions. Return the objective's slope along them, and the stride at which an impulse is zero."""
    slope, farthest = 0.0, math.inf
    for index in range(len(rows)):
        row, step = rows[index], steps[index]
        free = row.impulse > 0.0 or (widen and step.residual < 0.0)
        direction = carry * step.direction - row.mass * step.residual if free else 0.0
        step.direction = direction
        slope += direction * step.residual
        if row.impulse < -direction * farthest:
            farthest = row.impulse / -direction
    return slope, farthest


@kernel
def solve(members: Array, rows: Array, steps: Array, most_steps: int, softness: float) -> int:
    """Improve the rows' impulses. Return the steps taken: `most_steps` means unfinished."""
    objective = refresh(members, rows, steps, softness)
    previous = math.inf  # the last gradient's squared size; infinite restarts the conjugation
    taken = 0
    while taken < most_steps:
        pushing, violated, done = _errors(rows, steps)
        if done:
            break
        taken += 1
        widen = violated > pushing
        slope, farthest = _turn(rows, steps, 0.0 if widen else pushing / previous, widen)
        previous = pushing + violated if widen else pushing
        curvature = respond(members, rows, steps, softness)
        stride = -slope / curvature if curvature > 0.0 else math.inf
        if slope >= 0.0 or min(stride, farthest) == math.inf:
            taken = most_steps
        elif stride < farthest:
            objective += 0.5 * stride * slope
            for index in range(len(rows)):
                rows[index].impulse += stride * steps[index].direction
                steps[index].residual += stride * steps[index].response
        else:
            at_bound = objective + farthest * (slope + 0.5 * farthest * curvature)
            objective = _step_past_bound(members, rows, steps, stride, farthest, at_bound, softness)
            previous = math.inf
    refresh(members, rows, steps, softness)
    return taken


@inline
def _step_past_bound(
    members: Array, rows: Array, steps: Array, stride: float, farthest: float, at_bound: float, softness: float
) -> float:
    """Take the whole stride, clipping impulses at zero, unless stopping at the first is better."""
    stride = min(stride, _FARTHEST_PAST * farthest)
    for index in range(len(rows)):
        row, step = rows[index], steps[index]
        fallback = row.impulse + farthest * step.direction
        step.fallback = fallback if fallback > VANISHED * row.impulse else 0.0
        row.impulse = max(0.0, row.impulse + stride * step.direction)
    objective = refresh(members, rows, steps, softness)
    if objective < at_bound:
        return objective
    for index in range(len(rows)):
        rows[index].impulse = steps[index].fallback
    return refresh(members, rows, steps, softness)
