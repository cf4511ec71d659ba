"""How a rigid body turns: Euler's equations, solved as power series over a small angle.

Over a tenth of a radian the terms that are left out are below rounding, so the turning is as
good as exact, and reading it at any time changes nothing.
"""

import math

from physics.kernel.state import Vector
from physics.kernel.ties import TERMS, Rigid
from physics.kernel.vectors import ZERO, along, cross, dot, plus, times
from physics.support.arrays import Array
from physics.support.compiling import inline, kernel

Quaternion = tuple[float, Vector]


@inline
def _term(series: Array, power: int) -> Vector:
    return series[power, 0], series[power, 1], series[power, 2]


@inline
def _set_term(series: Array, power: int, value: Vector) -> None:
    series[power, 0], series[power, 1], series[power, 2] = value


@kernel
def scaled_spin(rigid: Rigid, momentum: Vector) -> Vector:
    """An angular momentum over the root of the inertia. Half its square is the energy."""
    root = rigid.root
    x = momentum[0] / root[0, 0]
    y = (momentum[1] - root[1, 0] * x) / root[1, 1]
    return x, y, (momentum[2] - root[2, 0] * x - root[2, 1] * y) / root[2, 2]


@kernel
def momentum_of(rigid: Rigid, scaled: Vector) -> Vector:
    return dot(_term(rigid.root, 0), scaled), dot(_term(rigid.root, 1), scaled), dot(_term(rigid.root, 2), scaled)


@kernel
def angular_velocity(rigid: Rigid, scaled: Vector) -> Vector:
    root = rigid.root
    z = scaled[2] / root[2, 2]
    y = (scaled[1] - root[2, 1] * z) / root[1, 1]
    return (scaled[0] - root[1, 0] * y - root[2, 0] * z) / root[0, 0], y, z


@kernel
def take_root(rigid: Rigid) -> None:
    """Turn the inertia, which stands in the lower half of `root`, into its Cholesky factor."""
    root = rigid.root
    for row in range(3):
        for column in range(row + 1):
            rest = root[row, column]
            for earlier in range(column):
                rest -= root[row, earlier] * root[column, earlier]
            root[row, column] = math.sqrt(rest) if row == column else rest / root[column, column]


@kernel
def expand(rigid: Rigid) -> None:
    """Find the series, term by term, from L′ = L × ω + torque and q′ = q ω / 2."""
    span, turn = rigid.span, rigid.turn
    swing = rigid.momentum[0] * span, rigid.momentum[1] * span, rigid.momentum[2] * span
    _set_term(turn, 0, ZERO)
    turn[0, 3] = 1.0
    for power in range(TERMS):
        _set_term(rigid.swing, power, swing)
        _set_term(rigid.spin, power, angular_velocity(rigid, scaled_spin(rigid, swing)))
        swing = times((rigid.torque[0], rigid.torque[1], rigid.torque[2]), span * span) if power == 0 else ZERO
        real, axis = 0.0, ZERO
        for lower in range(power + 1):
            spin = _term(rigid.spin, power - lower)
            swing = plus(swing, cross(_term(rigid.swing, lower), spin))
            real -= dot(_term(turn, lower), spin)
            axis = along(plus(axis, cross(_term(turn, lower), spin)), spin, turn[lower, 3])
        swing = times(swing, 1.0 / (power + 1))
        if power + 1 < TERMS:
            _set_term(turn, power + 1, times(axis, 0.5 / (power + 1)))
            turn[power + 1, 3] = real * 0.5 / (power + 1)


@kernel
def summed(series: Array, share: float) -> tuple[Vector, Vector]:
    """A series at a share of its span, and its slope there."""
    value, slope = ZERO, ZERO
    for power in range(TERMS - 1, -1, -1):
        slope = along(value, slope, share)
        value = along(_term(series, power), value, share)
    return value, slope


@kernel
def turned_by(rigid: Rigid, share: float) -> Quaternion:
    real, axis = 0.0, ZERO
    for power in range(TERMS - 1, -1, -1):
        real, axis = rigid.turn[power, 3] + real * share, along(_term(rigid.turn, power), axis, share)
    size = math.sqrt(real * real + dot(axis, axis))
    return real / size, times(axis, 1.0 / size)


@kernel
def rotated(turn: Quaternion, vector: Vector) -> Vector:
    twice = times(cross(turn[1], vector), 2.0)
    return plus(vector, along(cross(turn[1], twice), twice, turn[0]))
