"""Arithmetic on three-part vectors, which the compiler keeps in registers."""

import math

from physics.kernel.state import Vector
from physics.support.arrays import Array
from physics.support.compiling import inline

ZERO = (0.0, 0.0, 0.0)


@inline
def load(source: Array) -> Vector:
    return source[0], source[1], source[2]


@inline
def store(target: Array, value: Vector) -> None:
    target[0], target[1], target[2] = value


@inline
def minus(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@inline
def along(start: Vector, direction: Vector, amount: float) -> Vector:
    """start + amount × direction"""
    return (start[0] + direction[0] * amount, start[1] + direction[1] * amount, start[2] + direction[2] * amount)


@inline
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inline
def length(a: Vector) -> float:
    return math.sqrt(dot(a, a))


@inline
def unit(a: Vector) -> Vector:
    size = length(a)
    return a[0] / size, a[1] / size, a[2] / size


@inline
def plus(a: Vector, b: Vector) -> Vector:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@inline
def times(a: Vector, factor: float) -> Vector:
    return a[0] * factor, a[1] * factor, a[2] * factor


@inline
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@inline
def flat(a: Vector, normal: Vector) -> Vector:
    """Without its part along a unit vector."""
    return along(a, normal, -dot(a, normal))
