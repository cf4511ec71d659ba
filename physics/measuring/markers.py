"""Markers that keep their distance ride one body. Its centre is the point among them that moves smoothly."""

import functools
import itertools
import re
from dataclasses import replace

import numpy as np

from physics.measuring.bodies import Body
from physics.measuring.numerics import TINY, lengths, shared_rows
from physics.measuring.swaps import unswapped
from physics.measuring.tracks import Track
from physics.support.arrays import Array

_MOST_STRETCH = 0.2  # of the distance between two markers of one body, as a share of that distance
_MOST_PLAY = 0.03  # the same, as a share of how far they travel
_NOISE_PLAY = 6.0  # times their scatter, which is added to that
_LEAST_TRAVEL = 4.0  # times the play that is allowed; markers that travel less show nothing
_STRAY = 0.01  # share of the samples at each extreme that may be slips
_LEAST_SHARED = 8  # samples

_MOST_HIDDEN = 0.3  # share of the time; a marker that is hidden for longer does not help to place the centre
_TOUCHING = 0.15  # share of the least distance to another body; so near it, the two may touch
_STUCK = 0.075  # share of the last distance to it; if they stay so near that, they may be stuck
_CURVE = 0.2  # how much a flight's steady curve counts, since friction or a tilt may be its cause rather than spin
_SMOOTHER = 0.6  # the roughness of one point over that of another, at which it is clearly the smoother
_SPINNING = 0.25  # the roughness of a lever over its length, which takes most of a turn in one flight
_LEAST_LEVERAGE = 0.02  # share of the roughest lever's roughness; a smoother one says nothing of the centre
_SAME_POINT, _NEAR, _FARTHEST = 0.015, 0.15, 2.0  # distances between points, as shares of the body's width
_UNNOTICED = 0.2  # share of the centre's roughness that a misplaced centre could add unseen
_MOST_MISPLACED = 0.03  # share of a lever
_CENTRE = re.compile(r"^co?m(?![a-z])|cent|mid|центр", re.IGNORECASE)  # in a marker's name; it settles a tie


def _keep_their_distance(one: Body, other: Body) -> bool:
    rows, other_rows = shared_rows(one.track.times, other.track.times)
    if len(rows) < _LEAST_SHARED:
        return False
    places, stray = one.track.positions[rows], int(_STRAY * len(rows))
    distances = np.sort(lengths(places - other.track.positions[other_rows]))
    least, play = distances[stray], distances[-1 - stray] - distances[stray]
    travel = (places.max(axis=0) - places.min(axis=0)).max()
    # Two bodies far apart keep their distance well enough whenever they move side by side.
    loose = 0 if least > travel else min(_MOST_STRETCH * least, _MOST_PLAY * travel)
    allowed = loose + _NOISE_PLAY * max(np.hypot(one.scatter, other.scatter))
    return bool(play < allowed < travel / _LEAST_TRAVEL)


def rigid_groups(markers: list[Body]) -> list[list[Body]]:
    """Two alone along one axis are never a group, since sensors that face each other can read alike for two carts."""
    groups, mended = [[each] for each in markers], unswapped(frozenset(markers))
    if len(markers) == 2 and len(markers[0].scatter) == 1:
        return groups
    for one, other in itertools.combinations(markers, 2):
        first, second = (next(group for group in groups if each in group) for each in (one, other))
        if first is not second and _keep_their_distance(mended[one], mended[other]):
            first += second
            groups.remove(second)
    return sorted((sorted(group, key=markers.index) for group in groups), key=lambda group: markers.index(group[0]))


def _levers(places: Array) -> Array:
    """Vectors that turn with the body, by lever, sample and axis. Any point of it is the mean plus a sum of these."""
    arms, axes = places[1:] - places[0], places.shape[2]
    if axes == 2:
        return np.stack([arms[0], arms[0, :, ::-1] * [-1, 1]])
    spin_axis = np.linalg.svd(np.diff(arms[0], axis=0), full_matrices=False)[2][-1]
    return np.vstack([arms[:3], np.cross(spin_axis, arms[:1])])


def _in_free_flight(body: Body, others: list[Body], times: Array, path: Array) -> Array:
    """Whether, at each time, the body neither turns, nor touches another, nor is stuck to one."""
    is_free = np.ones(len(times), bool)
    for turn in body.turns:
        room = (turn.end - turn.start) / 2 + body.track.step
        is_free &= (times < turn.start - room) | (turn.end + room < times)
    for other in others:
        distances = lengths(path - other.track.at(times))
        still_to_change = np.maximum.accumulate(abs(distances - distances[-1])[::-1])[::-1]
        is_free &= (still_to_change > _STUCK * distances[-1]) & (distances > (1 + _TOUCHING) * distances.min())
    return is_free


def _roughness(times: Array, paths: Array, is_free: Array) -> Array:
    """What a smooth flight leaves of each path in each free stretch, with a column for each path."""
    rows = [np.zeros((0, len(paths)))]
    for stretch in np.split(np.arange(len(times)), 1 + np.flatnonzero(np.diff(is_free))):
        if len(stretch) >= _LEAST_SHARED and is_free[stretch[0]]:
            basis = np.linalg.qr(np.vander(times[stretch] - times[stretch].mean(), 3, increasing=True))[0]
            left = paths[:, stretch] - basis * [1, 1, 1 - _CURVE] @ (basis.T @ paths[:, stretch])
            rows.append(left.reshape(len(paths), -1).T)
    return np.vstack(rows)


def _needed_gain(off: float, spins: bool, is_named: bool) -> float:
    """The most roughness that a fitted centre may have, over that of the smoothest point, which is so far off.

    A tilted table curves a path as slow spin does. So the farther off a fitted centre is, the smoother it must be.
    """
    if off >= _FARTHEST:
        return 0.0
    if spins or off < _SAME_POINT:
        return 1.0
    return _SMOOTHER ** (1 if off < _NEAR else 4 if is_named else 2)


def _is_a_hub(markers: Array, point: Array) -> bool:
    """Whether it is one of three markers, and the others mark its two axes: equally far from it, at a right angle."""
    arms = [arm for arm in (markers - point)[:, len(point) // 2] if arm.any()]
    if len(markers) != 3 or len(arms) != 2:
        return False
    one, other = lengths(np.array(arms))
    return bool(abs(one - other) < _NEAR * one and abs(arms[0] @ arms[1]) < _NEAR * one * other)


def _centre(points: Array, names: list[str], levers: Array, rough: Array) -> Array | None:
    """The smoothest of the points, or a smoother one among them. None if several move alike."""
    of_points, of_levers = rough[:, : len(points)], rough[:, len(points) :]
    sizes = lengths(of_points.T)
    smooth = np.flatnonzero(_SMOOTHER * sizes <= sizes.min())
    fair = np.flatnonzero(_SMOOTHER**2 * sizes <= sizes.min())  # the mean is smoother by its lower noise alone
    named = [each for each in fair if _CENTRE.search(names[each]) or _is_a_hub(points[1:], points[each])]

    weights = np.linalg.lstsq(of_levers, -of_points[:, 0], rcond=_LEAST_LEVERAGE)[0]
    fitted = points[0] + np.tensordot(weights, levers, 1)
    width = 2 * lengths(points - points[0]).mean(axis=1).max()
    off = lengths(fitted - points[named[0] if named else sizes.argmin()]).mean() / max(width, TINY)
    spins = bool(np.linalg.norm(of_levers[:, 0]) > _SPINNING * np.linalg.norm(levers[0]) > 0)
    if lengths(of_points[:, 0] + of_levers @ weights) < sizes.min() * _needed_gain(off, spins, bool(named)):
        return fitted
    return points[(*named, *smooth)[0]] if named or len(smooth) == 1 else None


def _on_shared_times(group: list[Body]) -> tuple[list[Track], Array]:
    """The markers that are seen for most of the time, and the times at which to compare them."""
    most = max(len(each.track.times) for each in group)
    tracks = [each.track for each in group if len(each.track.times) >= (1 - _MOST_HIDDEN) * most]
    times = functools.reduce(np.intersect1d, (track.times for track in tracks))
    return tracks, times if len(times) >= most / 2 else tracks[0].times  # or else they were not sampled together


def body_of(group: list[Body], others: list[Body]) -> Body:
    """The body that these markers ride. `others` are the run's other markers."""
    mended = unswapped(frozenset([*group, *others]))
    group, others = [mended[each] for each in group], [mended[each] for each in others]
    if len(group) == 1:
        return group[0]
    names, (tracks, times) = tuple(each.track.name for each in group), _on_shared_times(group)
    places = np.array([track.at(times) for track in tracks])
    mean = Track("+".join(names), times, places.mean(axis=0), next((each.mass for each in tracks if each.mass), None))
    body = Body.of(mean, names)
    if len(tracks) == 1 or len(times) < _LEAST_SHARED or places.shape[2] == 1:
        return body

    points, levers = np.vstack([mean.positions[None], places]), _levers(places)
    rough = _roughness(times, np.vstack([points, levers]), _in_free_flight(body, others, times, mean.positions))
    if (centre := _centre(points, ["", *(track.name for track in tracks)], levers, rough)) is None:
        body, doubt = replace(body, is_centred=False), _NEAR
    else:
        of_points, (of_lever, *_rest) = np.split(lengths(rough.T), [len(points)])
        body = Body.of(replace(mean, positions=centre), names)
        doubt = min(_UNNOTICED * of_points.min() / max(of_lever, TINY), _MOST_MISPLACED)
    shifts = [replace(mean, positions=doubt * lever) for lever in levers[[0, -1]]]
    return replace(body, centre_shifts=tuple(Body(shift, body.scatter, names, shift) for shift in shifts))
