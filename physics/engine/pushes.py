"""The impulses of the bursts of one instant, and of the contacts that brace them.

Each burst or contact is a row, with an impulse J ≥ 0. The matrix A gives the rows' gain in parting speed
for a unit of each impulse. Every row obeys J (A J + b) = work, with A J + b ≥ 0.

- For a burst, b is twice its parting speed and the work twice its energy. So J times the mean parting
  speed is the energy.
- For a contact, b is its parting speed and the work is zero. So it pushes just enough not to close.

These are the conditions for the least of J·A J / 2 + b·J − Σ work ln J. That is convex, so the
velocities have one answer. An interior-point method finds it: Newton's steps, while a small work
that the contacts are lent shrinks to nothing.
"""

import math

import numpy as np

from physics.kernel.tolerances import WEDGE_SOFTNESS
from physics.support.arrays import Array

_MOST_STEPS = 200
_DAMPING = 1e-14  # on the diagonal of each step's matrix, which contacts that duplicate each other make singular
_NEAR_THE_BOUND = 0.995  # share of the way to a zero that one step may go
_SHRINKING = 0.05  # share of the lent work that a step aims to leave
_LEAST_WORK = 1e-30  # lent to a contact, as a share of the whole
_SETTLED = 1e-14  # share of the typical speed by which a last step changes any row
_IDLE = 1e-13  # share of the typical impulse under which a contact does not push
_GIVE = 1e-13  # of every row in the test for a jam, which keeps the impulses finite
_BALANCED = 1e-13  # share of the energy that the contacts may add or take
_MOST_HALVINGS = 60


def alone(lightness: float, parting: float, energy: float) -> float:
    """The impulse J of one burst between free bodies, from energy = J × parting + J² × lightness / 2."""
    reduced = 1 / lightness
    root = math.sqrt(parting**2 + 2 * energy / reduced)
    return 2 * energy / (root + parting) if parting > 0 else reduced * (root - parting)


def together(matrix: Array, speeds: Array, works: Array) -> Array:
    """The impulses (N·s), given A, b and the works."""
    own, is_contact = np.diag(matrix), works == 0
    energy = works.sum() + (np.minimum(speeds, 0) ** 2 / own).max(initial=0)
    if not energy:
        return np.zeros(len(works))
    # In these units A has a diagonal of ones, and the answer is of order one at any scale.
    unit = np.sqrt(energy / own)
    matrix, speeds, works = matrix / np.outer(np.sqrt(own), np.sqrt(own)), speeds * unit / energy, works / energy
    impulses, slacks = np.ones(len(works)), np.maximum(speeds, 1.0)
    for _step in range(_MOST_STEPS):
        lent = float((impulses * slacks)[is_contact].mean()) if is_contact.any() else 0.0
        wanted = np.where(is_contact, max(_SHRINKING * lent, _LEAST_WORK), works)
        stiffness = matrix + np.diag(slacks / impulses + _DAMPING)
        change = np.linalg.solve(stiffness, wanted / impulses - matrix @ impulses - speeds)
        slack_change = (wanted - slacks * change) / impulses - slacks
        shrinkage = max((-change / impulses).max(), (-slack_change / slacks).max())
        share = _NEAR_THE_BOUND / max(shrinkage, _NEAR_THE_BOUND)
        impulses, slacks = impulses + share * change, slacks + share * slack_change
        if share == 1 and lent <= 2 * _LEAST_WORK and abs(matrix @ change).max() <= _SETTLED * max(impulses.max(), 1):
            break
    impulses[is_contact & (impulses < _IDLE)] = 0.0
    return np.asarray(impulses * unit)


def jammed(shape: Array, is_burst: Array) -> Array:
    """Which rows are bursts that cannot part at all. `shape` is A for bodies of unit mass, so that mass has no say."""
    impulses = together(shape + _GIVE * np.eye(len(shape)), np.zeros(len(shape)), is_burst.astype(float))
    return np.asarray(is_burst & (impulses**2 * WEDGE_SOFTNESS > is_burst.sum()))


def releasing(matrix: Array, speeds: Array, works: Array, drifts: Array) -> Array:
    """Like `together`, but the bursts release exactly their energy even if contacts were not quite at rest.

    `drifts` are the contacts' mean parting speeds, if they push. One that was parting only begins to push part-way,
    and does no work, yet its impulse times that speed counts some. So every burst's b is shifted by the one speed
    that takes such work back.
    """
    is_burst = works > 0
    low, high, shift = -math.inf, math.inf, 0.0
    for _halving in range(_MOST_HALVINGS):
        impulses = together(matrix, np.where(is_burst, speeds + shift, speeds), works)
        excess = float(impulses @ np.where(is_burst, -shift, 2 * drifts))  # twice the energy that they give too much
        if abs(excess) <= _BALANCED * works.sum() or not is_burst.any():
            break
        low, high = (shift, high) if excess > 0 else (low, shift)
        shift = (low + high) / 2 if high - low < math.inf else 2 * shift + excess / impulses[is_burst].sum()
    return impulses
