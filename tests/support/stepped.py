"""Recordings from Carom, from pymunk, and from a small stepped engine that can be broken."""

import itertools

import numpy as np
import pymunk

from physics import World
from tests.support.peer import pymunk_space
from tests.support.worlds import lattice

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


def from_stepped(settings, step, count, fault=None, broken_after=0.0, move_first=True, threshold=0.0):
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
                e = settings["restitution"] ** (2 if flaw == "e twice" else 1) * (abs(closing) >= threshold)
                impulse = (1 + e) * closing / (1 / m[i] + 1 / m[j]) * normal
                m_i, m_j = (m[j], m[i]) if flaw == "swapped masses" else (m[i], m[j])
                v[i], v[j] = v[i] - impulse / m_i, v[j] + impulse / m_j
        x += v * step * (not move_first)
    return rows(samples, m, r)


def lone_balls(turns_leavers=False, braking=lambda speed: 0 * speed):
    """Three balls that never meet, each in its own lane of an 800 × 600 box whose walls have e = 0.7."""
    x = np.array([[100.0, 100], [400, 300], [700, 500]])
    v, samples = np.array([[410.0, 2], [-290, 1], [170, -1]]), []
    for index in range(480):
        samples.append((index / 60, x.copy(), v.copy()))
        speed = np.linalg.norm(v, axis=1, keepdims=True)
        v -= v / speed * braking(speed) / 60
        x += v / 60
        inside = (x[:, 0] > 780) * 1 - (x[:, 0] < 20)
        v[(inside != 0) if turns_leavers else inside * v[:, 0] > 0, 0] *= -0.7
    return rows(samples, 1.0, 20.0)


def _stop_slow_pairs(arbiter, space, data):
    one, other = (shape.body for shape in arbiter.shapes)
    if one.body_type == other.body_type and (one.velocity - other.velocity).dot(arbiter.normal) < 60:
        arbiter.restitution = 0


def _swap_masses(arbiter, space, data):
    one, other = (shape.body for shape in arbiter.shapes)
    if one.body_type == other.body_type == pymunk.Body.DYNAMIC:
        impulse = arbiter.total_impulse
        one.velocity += impulse * (1 / other.mass - 1 / one.mass)
        other.velocity -= impulse * (1 / one.mass - 1 / other.mass)


def _add_energy(arbiter, space, data):
    for shape in arbiter.shapes:
        if shape.body.body_type == pymunk.Body.DYNAMIC and arbiter.is_first_contact:
            shape.body.velocity *= 1.02**0.5


BUGS = {"swapped masses": _swap_masses, "2% more energy": _add_energy}


def pymunk_game(
    e=0.9, friction=0.0, damping=1.0, thickness=0.0, gravity=0.0, count=20, bug=None, seconds=10, seed=0, speed=200
):
    """pymunk as a game uses it: 60 Hz, pixels, discs that can spin, and an 800 × 600 box from the origin."""
    generator, space, bodies = np.random.default_rng(seed), pymunk.Space(), []
    space.gravity, space.damping = (0, -gravity), damping
    corners = [(0, 0), (800, 0), (800, 600), (0, 600)]
    for start, end in zip(corners, corners[1:] + corners[:1], strict=True):
        outward = pymunk.Vec2d(*np.subtract(end, start)).perpendicular_normal() * (thickness - 50)
        wall = pymunk.Segment(space.static_body, start + outward, end + outward, 50)
        space.add(wall)
    masses, radii = generator.uniform(1, 3, count), generator.uniform(14, 21, count)
    for place, mass, radius in zip(lattice(count, [760, 560], 21, generator) + [400, 300], masses, radii, strict=True):
        bodies.append(body := pymunk.Body(mass, pymunk.moment_for_circle(mass, 0, radius)))
        turn = generator.uniform(0, 2 * np.pi)
        body.position, body.velocity = tuple(place), (speed * np.cos(turn), speed * np.sin(turn))
        space.add(body, pymunk.Circle(body, radius))
    for shape in space.shapes:  # pymunk multiplies the two shapes' values
        shape.elasticity, shape.friction = e**0.5, friction**0.5
    if bug == "slow pairs stop":
        space.on_collision(pre_solve=_stop_slow_pairs)
    elif bug:
        space.on_collision(post_solve=BUGS[bug])
    samples = []
    for index in range(60 * seconds):
        samples.append((index / 60, [b.position for b in bodies], [b.velocity for b in bodies]))
        space.step(1 / 60)
    return rows(samples, masses, radii)
