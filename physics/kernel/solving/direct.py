"""The same impulses again, by an interior-point method, for heaps that defeat the iterative solvers.

Each step solves a linear system outright, so no ratio of masses slows it. Rows are listed in the
order in which they were found, which keeps the matrix near its diagonal. Only that part is stored:
for each row, from its pivot's `lowest` column on, starting at `start` in the matrix.
"""

import math

from physics.kernel.solving.gradients import refresh, solve
from physics.kernel.solving.records import Row
from physics.kernel.ties import Scratch
from physics.kernel.tolerances import VANISHED
from physics.kernel.vectors import dot, load
from physics.support.arrays import Array
from physics.support.compiling import inline, kernel

_MOST_STEPS = 80
_MOST_PRODUCTS = 4_000_000  # in one factoring; about 3 ms
_WELL_INSIDE = 10.0  # times the largest likely impulse and speed, at which the search starts
_NEAR_THE_BOUND = 0.99  # share of the way to a bound that one step may go
_FIRST_CENTRING, _LEAST_CENTRING, _MOST_CENTRING = 0.3, 0.02, 0.5  # of the mean impulse × slack, for a step to aim at
_MARGIN = 0.1  # share of a row's tolerance that is asked for, since small impulses are dropped afterwards


@inline
def _sign(slot: int, first: int, second: int) -> float:
    """How a row with these two slots pushes on a slot: as on its first, as on its second, or not at all."""
    return 1.0 if slot == first else -1.0 if slot == second else 0.0


@inline
def _coupling(members: Array, one: Row, other: Row) -> float:
    """The parting speed that a unit impulse in one row gives another."""
    shared = members[one.first].inverse_mass * _sign(one.first, other.first, other.second)
    shared += members[one.second].inverse_mass * _sign(one.second, other.second, other.first)
    total = shared * dot(load(one.normal), load(other.normal))
    for own in range(2 if one.first_spin | one.second_spin else 0):
        slot, lever = (one.second_spin, load(one.second_lever)) if own else (one.first_spin, load(one.first_lever))
        if slot and slot == other.first_spin:
            total += (1 - 2 * own) * dot(lever, load(other.first_lever))
        if slot and slot == other.second_spin:
            total += (2 * own - 1) * dot(lever, load(other.second_lever))
    return total


@kernel
def _lay_out(members: Array, rows: Array, pivots: Array, room: int) -> int:
    """Return the products that one factoring takes, or 0 if it is too large."""
    for slot in range(len(members)):
        members[slot].earliest = len(rows)
    start, products = 0, 0
    for index in range(len(rows)):
        row, pivot = rows[index], pivots[index]
        first, second = members[row.first], members[row.second if row.second else row.first]
        first.earliest, second.earliest = min(first.earliest, index), min(second.earliest, index)
        pivot.lowest = min(first.earliest, second.earliest)
        pivot.start, width = start - pivot.lowest, index - pivot.lowest + 1
        start, products = start + width, products + width * width // 2 + 1
        if start > room or products > _MOST_PRODUCTS:
            return 0
    return products


@kernel
def _newton_step(scratch: Scratch, members: Array, rows: Array, target: float, softness: float) -> None:
    """Set each `direction` so that impulse × slack moves to the target (J), by Cholesky's method."""
    matrix, steps, pivots = scratch.matrix, scratch.steps, scratch.pivots
    for index in range(len(rows)):
        row, pivot = rows[index], pivots[index]
        start, known = pivot.start, target / row.impulse - steps[index].residual
        for column in range(pivot.lowest, index + 1):
            rest, other_start = _coupling(members, row, rows[column]), pivots[column].start
            for earlier in range(max(pivot.lowest, pivots[column].lowest), column):
                rest -= matrix[start + earlier] * matrix[other_start + earlier]
            if column < index:
                matrix[start + column] = rest / matrix[other_start + column]
                known -= matrix[start + column] * steps[column].direction
            else:
                matrix[start + index] = math.sqrt(
                    max(rest + softness / row.mass, VANISHED / row.mass) + pivot.slack / row.impulse
                )
        steps[index].direction = known / matrix[start + index]
    for index in range(len(rows) - 1, -1, -1):
        step, pivot = steps[index], pivots[index]
        step.direction /= matrix[pivot.start + index]
        for column in range(pivot.lowest, index):
            steps[column].direction -= matrix[pivot.start + column] * step.direction


@inline
def _start_inside(members: Array, rows: Array, pivots: Array) -> None:
    speed, mass = 0.0, 0.0
    for index in range(len(rows)):
        speed = max(speed, rows[index].excess, rows[index].tolerance)
        mass += rows[index].mass
    for slot in range(1, len(members)):
        mass = max(mass, 1.0 / members[slot].inverse_mass if members[slot].inverse_mass else 0.0)
    for index in range(len(rows)):
        row = rows[index]
        row.impulse = _WELL_INSIDE * mass * speed
        pivots[index].slack = max(_WELL_INSIDE * speed * mass / row.mass, -row.excess)


@inline
def _advance(rows: Array, steps: Array, pivots: Array, target: float) -> float:
    """Go along the directions as far as all impulses and slacks stay positive. Return that share of the way."""
    share = 1.0
    for index in range(len(rows)):
        row, pivot, direction = rows[index], pivots[index], steps[index].direction
        pivot.change = (target - pivot.slack * direction) / row.impulse - pivot.slack
        for value, change in ((row.impulse, direction), (pivot.slack, pivot.change)):
            share = min(share, -_NEAR_THE_BOUND * value / change) if change < 0.0 else share
    for index in range(len(rows)):
        rows[index].impulse += share * steps[index].direction
        pivots[index].slack += share * pivots[index].change
    return share


@kernel
def solve_directly(scratch: Scratch, members: Array, rows: Array, softness: float) -> int:
    """Replace the impulses, unless the heap is too large. Return the work done."""
    steps, pivots = scratch.steps, scratch.pivots
    products = _lay_out(members, rows, pivots, len(scratch.matrix))
    if products == 0:
        return 0
    _start_inside(members, rows, pivots)
    centring, taken = _FIRST_CENTRING, 0
    while taken < _MOST_STEPS:
        refresh(members, rows, steps, softness)
        mean, done = 0.0, True
        for index in range(len(rows)):
            row = rows[index]
            mean += row.impulse * pivots[index].slack / len(rows)
            done &= abs(min(steps[index].residual, row.impulse / row.mass)) <= _MARGIN * row.tolerance
        if done:
            break
        taken += 1
        _newton_step(scratch, members, rows, centring * mean, softness)
        share = _advance(rows, steps, pivots, centring * mean)
        centring = min(max((1.0 - share) ** 2, _LEAST_CENTRING), _MOST_CENTRING)
    for index in range(len(rows)):
        if not rows[index].impulse > rows[index].mass * max(steps[index].residual, 0.0):
            rows[index].impulse = 0.0
    refresh(members, rows, steps, softness)
    return taken * (products // 16 + 8 * len(rows))


@kernel
def solve_surely(scratch: Scratch, members: Array, rows: Array, most_steps: int, softness: float) -> int:
    """By conjugate gradients, and if those do not finish in so many steps, directly. Return the work done."""
    taken = solve(members, rows, scratch.steps, most_steps, softness)
    return 3 * taken * len(rows) // 2 + (solve_directly(scratch, members, rows, softness) if taken == most_steps else 0)
