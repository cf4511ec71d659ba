"""Taking an instrument's slips out of a track: moments on the wrong object, repeated frames, spikes and steps."""

import math
from dataclasses import replace

import numpy as np

from physics.measuring.numerics import TINY, differences, lengths, median, quantile, running_median
from physics.measuring.scatter import extent_of, scatter_of
from physics.measuring.tracks import Track
from physics.support.arrays import Array

SPIKE = 12.0  # times the scatter
_LEAST_SAMPLES = 8
_LEAST_LEFT = 1 / 3  # share of the samples; if fewer are left, what was taken for slips is the track

_LEAST_JUMP = 0.03  # share of the track's extent
_BRISK = 0.8  # the quantile of the track's speeds that a jump exceeds
_LONGEST_ASTRAY, _MOST_ASTRAY = 8, 1 / 30  # samples, or this share of the track if that is more

_STILL = 0.15  # share of the moves beside it, under which a move in full flight is a repeated frame
_FLIGHT = 0.005  # share of the track's extent that such moves cover
_COARSE = 3  # times the file's finest move; on a scale so coarse, a reading repeats by itself
_PERIODS = range(2, 8)  # frames; film that is converted to a faster rate repeats one in so many
_LEAST_BEATS = 4
_ON_BEAT, _BEATS_FILLED = 0.9, 0.7  # the share of the repeats that fall on a beat, and of the beats that have one

_AGREEING = 1 / 3  # share of a spike's height within which the lines from its two sides meet
_SPIKE_REACH = 7  # samples on each side that show how the flight curves

_LEAST_WAIT = 3.5  # steps
_LEAST_KEPT, _MOST_KEPT = 0.4, 1.12  # the next move, as a share of the first, of a body that has been hit
_ASIDE = 0.25  # share of a move by which its start may miss the place where the body lay

_STEP = 10.0  # times the usual unevenness of the moves around it
_STEP_REACH = 15  # moves on each side that show what is usual
_STEP_ALONE = 4.0  # times the unevenness of each of the three moves on either side


def _only(track: Track, kept: Array) -> Track:
    return replace(track, times=track.times[kept], positions=track.positions[kept])


def _without_detours(track: Track, scatter: Array, extent: float) -> Track:
    """Less each short stretch that it jumps to and back from, as when a tracker follows something else."""
    steps = differences(track.times)[:, None]
    velocities = differences(track.positions) / steps
    before, own, after = velocities[:-2], velocities[1:-1], velocities[2:]
    # A hit leaves the velocity between those on its two sides, and a jump does not.
    between = np.minimum(np.maximum(own, np.minimum(before, after)), np.maximum(before, after))
    beyond = (own - between) * steps[1:-1]
    sizes = lengths(beyond)
    is_jump = sizes > max(SPIKE * math.hypot(*scatter), _LEAST_JUMP * extent)
    if not is_jump.any():
        return track
    jumps = np.flatnonzero(is_jump & (sizes > quantile(lengths(velocities), _BRISK) * steps[1:-1, 0]))
    kept, longest = np.ones(len(track.times), bool), max(_LONGEST_ASTRAY, _MOST_ASTRAY * len(track.times))
    for away, back in zip(jumps[:-1], jumps[1:], strict=True):
        if kept[away + 1] and back - away <= longest and beyond[away] @ beyond[back] < 0:
            kept[away + 2 : back + 2] = False
    return _only(track, kept)


def _without_repeats(track: Track, _scatter: Array, extent: float) -> Track:
    """If frames repeat to a beat, the others were filmed at even times, and they get those times back."""
    moves = differences(track.positions)
    sizes = lengths(moves)
    beside = np.minimum(sizes[:-2], sizes[2:])
    in_flight = (beside > _FLIGHT * extent) & ((moves[:-2] * moves[2:]).sum(axis=1) > beside**2 / 2)
    is_repeat = in_flight & (sizes[1:-1] < _STILL * beside)
    if not is_repeat.any() or median(beside[is_repeat]) < _COARSE * sizes[sizes > 0].min():
        return track
    frames = np.round((track.times - track.times[0]) / track.step).astype(int)
    repeats, flying = frames[2:-1][is_repeat], frames[2:-1][in_flight]
    for period in reversed(_PERIODS):
        phase = int(np.bincount(repeats % period).argmax())
        on_beat, beats = (np.count_nonzero(each % period == phase) for each in (repeats, flying))
        if on_beat >= max(_LEAST_BEATS, _ON_BEAT * len(repeats), _BEATS_FILLED * beats):
            filmed = frames - (frames + period - phase) // period
            times = track.times[0] + filmed * np.ptp(track.times) / frames[-1] * period / (period - 1)
            is_new = (frames % period != phase) & np.r_[True, differences(frames) > 0]
            return _only(replace(track, times=times), is_new)
    return _only(track, ~np.r_[False, False, is_repeat, False])


def _without_spikes(track: Track, scatter: Array, _extent: float) -> Track:
    """Less each sample that is far off, where the lines from both sides agree, as after a slip of the tracker."""
    places, steps = track.positions, differences(track.times)[:, None]
    velocities = differences(places) / steps
    from_left = places[1:-3] + velocities[:-3] * steps[1:-2]
    from_right = places[3:-1] - velocities[3:] * steps[2:-1]
    off, least = places[2:-2] - (from_left + from_right) / 2, SPIKE * math.hypot(*scatter)
    heights = lengths(off)
    is_spike = (heights > least) & (lengths(from_left - from_right) < _AGREEING * heights)
    if is_spike.any():  # gravity takes every sample off those lines, so a spike must also stand out from its neighbours
        is_spike &= lengths(off - running_median(off, _SPIKE_REACH)) > least
    return _only(track, ~np.r_[False, False, is_spike, False, False]) if is_spike.any() else track


def _without_steps(track: Track, scatter: Array, _extent: float) -> Track:
    """With each sudden shift of all later samples undone, as when a ranger's echo moves to another part of a cart."""
    if len(track.times) <= _STEP_REACH or len(scatter) > 1:
        return track
    steps = differences(track.times)
    velocities = differences(track.positions[:, 0]) / steps
    uneven = abs(velocities - running_median(velocities, 3)) * steps
    beside = np.max([uneven[3 + shift : len(uneven) - 3 + shift] for shift in (-3, -2, -1, 1, 2, 3)], axis=0)
    turned = abs(velocities[4:-2] - velocities[2:-4]) * steps[3:-3]
    stands_out = uneven[3:-3] > np.maximum(np.maximum(_STEP_ALONE * beside, 2 * turned), 3 * scatter)
    shifts = np.zeros_like(track.positions)
    for row in 3 + np.flatnonzero(stands_out):
        if uneven[row] > _STEP * median(uneven[max(row - _STEP_REACH, 0) : row + _STEP_REACH + 1]):
            shifts[row + 1] = (velocities[row] - (velocities[row - 1] + velocities[row + 1]) / 2) * steps[row]
    return replace(track, positions=track.positions - np.cumsum(shifts, axis=0)) if shifts.any() else track


def _with_wait(track: Track) -> Track:
    """With samples for a wait before it first moves, if the file has only the place where it lay.

    Some trackers write nothing while a body lies still. It did if it sets off again from that very place.
    """
    if len(track.times) < _LEAST_SAMPLES or (wait := track.times[1] - track.times[0]) < _LEAST_WAIT * track.step:
        return track
    jump, move, next_move = differences(track.positions[:4])
    moved_for, kept = np.array([jump @ move, next_move @ move]) / max(move @ move, TINY)  # in steps, and as a share
    if not _LEAST_KEPT < kept < _MOST_KEPT:  # one that was let go gains speed
        return track
    if not (-_ASIDE < moved_for < _LEAST_WAIT - 1 and math.dist(jump, moved_for * move) < _ASIDE * math.hypot(*move)):
        return track
    steps_back = np.arange(min(round(wait / track.step) - 1, len(track.times)), max(moved_for, 0), -1)
    times = np.r_[track.times[0], track.times[1] - track.step * steps_back, track.times[1:]]
    places = np.vstack([track.positions[:1].repeat(len(steps_back), axis=0), track.positions])
    return replace(track, times=times, positions=places)


def cleaned(whole: Track) -> tuple[Track, Array]:
    """With the scatter that is left."""
    track, extent = whole, extent_of(whole)
    scatter = at_first = scatter_of(track, extent)
    for mend in (_without_detours, _without_repeats, _without_spikes, _without_steps):
        if len(track.times) >= _LEAST_SAMPLES and (mended := mend(track, scatter, extent)) is not track:
            track, extent = mended, extent_of(mended)
            scatter = scatter_of(track, extent)
    if len(track.times) < _LEAST_LEFT * len(whole.times):
        track, scatter = whole, at_first
    return _with_wait(track), scatter
