"""The skin: gaps too thin to see, which take up the error of a solution that is too hard to finish."""

from physics.kernel.contact.pace import pace_of
from physics.kernel.contact.records import Heap
from physics.kernel.state import Common
from physics.kernel.ties import Island
from physics.kernel.tolerances import (
    COARSE_SKIN,
    EASY_SWEEPS,
    LARGE_WORLD,
    LEAST_ROOM,
    LEAST_SKIN,
    MOST_EFFORT,
    MOST_SWEEPS,
    ROUND_ERROR,
    SKIN,
    SKIN_ERROR,
    SKIN_RATE,
    SLIDING_SHARE,
    SLOP,
    SLOP_ERROR,
)
from physics.kernel.vectors import length, load
from physics.support.arrays import Array
from physics.support.compiling import inline, kernel

_THINNER, _THICKER = 0.8, 4.0  # the most that the skin changes in one tick
_UNHURRIED = 1.2  # ticks in the time of a usual one
_LIFTED_TO = 0.5  # share of the skin up to which a gap is opened
_SPENT = 0.5  # share of the reserve that one tick may spend on that
_OVERLAP_RATE, _MOST_OVERLAP_RATE = 5.0, 0.5  # share of an overlap that is undone in a usual tick, and in any one
_SUNK = 2.0  # times the slop; a contact gets so deep only by errors that add up
_TICK_ERROR = 10.0 * ROUND_ERROR  # share of a contact's speeds that rounding may spoil


@inline
def adjust_skin(heap: Heap, work: float, haste: float, spheres: int) -> None:
    """A heap has only as much skin as it needs. `haste` is how many ticks it makes in the time of a usual one."""
    hard, effort = heap.sweeps > MOST_SWEEPS or haste > _THICKER, work * haste
    if (hard and effort > MOST_EFFORT) or heap.failures > 1:
        heap.skin = min(max(_THICKER * heap.skin, LEAST_SKIN), COARSE_SKIN if spheres > LARGE_WORLD else SKIN)
    elif effort * _THICKER < MOST_EFFORT or (heap.sweeps <= EASY_SWEEPS and haste < _UNHURRIED):
        heap.skin = _THINNER * heap.skin if heap.skin > LEAST_SKIN else 0.0


@kernel
def set_limits(common: Common, heap: Heap, island: Island, loads: Array, lifting: bool) -> None:
    """Allow each contact its closing speed, and its row an error.

    A gap is kept as it is up to the skin. While `lifting`, what it lacks of half the skin is made up
    slowly, as far as the heap's reserve pays for it. An overlap, which is only ever rounding, is undone.
    """
    contacts, cost, has_sunk = island.contacts, 0.0, False
    for index in range(len(contacts)):
        has_sunk |= contacts[index].gap < -_SUNK * SLOP * contacts[index].radius
        cost += loads[index].force * max(_LIFTED_TO * heap.skin * contacts[index].radius - contacts[index].gap, 0.0)
    rate = min(SKIN_RATE, _SPENT * heap.reserve / cost) if heap.reserve > 0.0 and lifting else 0.0
    for index in range(len(contacts)):
        contact = contacts[index]
        skin, slop = heap.skin * contact.radius, SLOP * contact.radius
        # One small fast sphere can shorten the tick a thousandfold, and must not make the large ones spring apart.
        share = heap.tick / (pace_of(common, contact.radius, 0.0) if common.settings.weight else heap.pace)
        lift = rate * share * max(_LIFTED_TO * skin - contact.gap, 0.0)
        if lifting and contact.gap < 0.0:
            lift = max(lift, min(-contact.gap, slop) * min(max(_OVERLAP_RATE * share, SKIN_RATE), _MOST_OVERLAP_RATE))
        loads[index].allowed = (max(contact.gap - skin, 0.0) - lift) / heap.tick
        # The calmer the heap, the less it may be out, so that its errors die away with its motion.
        most = max(SLIDING_SHARE * heap.sliding * heap.tick * contact.radius, LEAST_ROOM * skin)
        error = SKIN_ERROR * min(min(max(contact.gap, 0.0), skin) + lift, most) if lifting else 0.0
        rounding = _TICK_ERROR * (length(load(contact.velocity)) + length(load(contact.drift)))
        island.rows[index].tolerance = error / heap.tick + SLOP_ERROR * slop / heap.pace + rounding
        if contact.gap < -_SUNK * slop:  # a solution errs toward closing, which over many short ticks would add up
            loads[index].allowed -= island.rows[index].tolerance
        elif has_sunk and contact.gap > 0.0:  # in a wedge, an overlap can only be undone at the cost of a gap
            loads[index].allowed = max(loads[index].allowed, min(contact.gap, slop) / heap.tick)
