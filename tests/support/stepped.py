"""Recordings from Carom, from pymunk, and from a small stepped engine that can be broken."""

import itertools

import numpy as np

from physics import World
from tests.support.peer import pymunk_space

FAULTS = ("swapped masses", "flipped normal", "unnormalised normal", "no approach test", "e twice")


def rows(samples, masses, radii):
    """Arguments for `audit` from a list of (time, positions, velocities)."""
    times, positions, velocities = zip(*samples, strict=True)
    count = len(positions[0])
    sizes = [np.tile(np.broadcast_to(each, count), len(times)) for each in (masses, radii)]
    ids = np.tile(np.arange(1, count + 1), len(times))
    return [np.repeat(times, count), ids, np.concatenate(positions), np.concatenate(velocities), *sizes]


def from_carom(settings, step, count):
    world, samples = World(**settings), []
    for index in range(count):
        world.advance_to(index * step)
        samples.append((world.time, world.positions, world.velocities))
    return rows(samples, world.masses, world.radii)


def from_pymunk(settings, step, count, every=1):
    space, bodies = pymunk_space(**settings)
    samples = []
    for index in range(count):
        if index % every == 0:
            samples.append((index * step, [b.position for b in bodies], [b.velocity for b in bodies]))
        space.step(step)
    return rows(samples, settings["masses"], settings["radii"])


def from_stepped(settings, step, count, fault=None, broken_after=0.0, move_first=True):
    x, v = np.array(settings["positions"], float), np.array(settings["velocities"], float)
    m, r = (np.broadcast_to(settings[key], len(x)) for key in ("masses", "radii"))
    samples = []
    for index in range(count):
        samples.append((index * step, x.copy(), v.copy()))
        x += v * step * move_first
        flaw = fault if index * step >= broken_after else None
        for i, j in itertools.combinations(range(len(x)), 2):
            normal = x[j] - x[i]
            if np.linalg.norm(normal) >= r[i] + r[j]:
                continue
            normal /= 1 if flaw == "unnormalised normal" else np.linalg.norm(normal)
            normal *= -1 if flaw == "flipped normal" else 1
            closing = (v[i] - v[j]) @ normal
            if closing > 0 or flaw == "no approach test":
                e = settings["restitution"] ** (2 if flaw == "e twice" else 1)
                impulse = (1 + e) * closing / (1 / m[i] + 1 / m[j]) * normal
                m_i, m_j = (m[j], m[i]) if flaw == "swapped masses" else (m[i], m[j])
                v[i], v[j] = v[i] - impulse / m_i, v[j] + impulse / m_j
        x += v * step * (not move_first)
    return rows(samples, m, r)
