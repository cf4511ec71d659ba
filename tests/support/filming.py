"""Simulated experiments, from the textbook's formulas alone. `python -m` writes the built-in example."""

from pathlib import Path

import numpy as np

from physics.measuring import Run, Track, measure_runs


def two_bodies(seed, e=0.8, masses=(0.05, 0.08), rate=30, noise=1e-3, dimensions=2, slowing=0.0, drag=0.0, contact=0.0):
    """Times, and positions by sample, body and axis. The hit comes near 0.8 s. Then its true values."""
    generator = np.random.default_rng(seed)
    when, times = generator.uniform(0.78, 0.84), np.arange(0, 1.7, 1 / rate)
    normal = np.r_[1, generator.uniform(-0.6, 0.6, dimensions - 1)]
    normal /= np.linalg.norm(normal)
    before = generator.normal(0, 0.04, (2, dimensions)) + np.outer([0.62, -0.14], np.eye(dimensions)[0])
    impulse = (1 + e) * (before[0] - before[1]) @ normal / (1 / masses[0] + 1 / masses[1])
    after = before + np.outer([-1 / masses[0], 1 / masses[1]], impulse * normal)
    since = (times - when)[:, None, None]
    velocities = np.where(since < 0, before, after)
    places = velocities * (-np.expm1(-drag * since) / drag if drag else since)
    places -= slowing * since**2 / 2 * velocities / np.linalg.norm(velocities, axis=2, keepdims=True)
    if contact:  # a steady force for this long rounds the corner
        places += (after - before) * np.maximum(contact / 2 - abs(since), 0) ** 2 / (2 * contact)
    places += np.outer([-0.035, 0.035], normal)
    return times, places + generator.normal(0, noise, places.shape), {"time": when, "before": before, "after": after}


def glide(velocity, friction, since, longest=np.inf):
    """How far a body has slid at each time since a hit, by time and axis. It is caught after the longest time."""
    speed = np.linalg.norm(velocity)
    slid = np.clip(since, 0, min(speed / friction, longest))[:, None]
    return velocity * slid * (1 - friction * slid / speed / 2)


def sliding(seed, rate, friction, dimensions=2, noise=3e-4, caught_after=np.inf, e=None, masses=None):
    """One body slides into another that lies still, and friction stops both. Times, positions, and the true values."""
    generator = np.random.default_rng(seed)
    e = generator.uniform(0.3, 0.95) if e is None else e
    masses = generator.choice([1, 1, 1.5, 2.2], 2) if masses is None else np.array(masses)
    when, times = generator.uniform(0.3, 0.4), np.arange(0, 1.5, 1 / rate)
    angle, along = generator.uniform(-0.8, 0.8) * (seed % 2) * (dimensions - 1), np.eye(dimensions)[0]
    normal, speed = np.array([np.cos(angle), np.sin(angle)])[:dimensions], generator.uniform(0.6, 1.2)
    impulse = (1 + e) * speed * normal[0] / (1 / masses).sum()
    after = np.array([speed * along - impulse / masses[0] * normal, impulse / masses[1] * normal])
    early = np.minimum(times - when, 0)[:, None]
    first = (speed - friction * early / 2) * early * along + glide(after[0], friction, times - when, caught_after)
    places = np.stack([first, 0.025 * normal + glide(after[1], friction, times - when)], axis=1)
    return times, places + generator.normal(0, noise, places.shape), {"e": e, "time": when, "after": after}


def measured(times, places, masses=None, choices=None):
    tracks = [Track(str(body + 1), times, places[:, body]) for body in range(places.shape[1])]
    return measure_runs([Run("1", tracks)], masses, choices and [choices])


def bouncing(times, e, height=1.0, gravity=9.8):
    """Heights of a ball that is let go at time 0, and the times of its bounces."""
    speed, heights = np.sqrt(2 * gravity * height), height - gravity * times**2 / 2
    bounces = [speed / gravity]
    while bounces[-1] < times[-1] and (speed := speed * e) > 0.01:
        since = times - bounces[-1]
        heights = np.where(since > 0, speed * since - gravity * since**2 / 2, heights)
        bounces.append(bounces[-1] + 2 * speed / gravity)
    return np.maximum(heights, 0), bounces


def as_tracker_writes(times, places, title=""):
    rows = [",".join(f"{value:.4f}" for value in (time, *row.ravel())) for time, row in zip(times, places, strict=True)]
    return "\n".join([title, "#multi:", ",A,,B,,", "t,x,y,x,y,", *rows, ""])


if __name__ == "__main__":
    title = "# Simulated: pucks of 50 g and 80 g with e = 0.8 at 30 frames a second and with 1 mm of noise"
    example = Path(__file__).parents[2] / "assets" / "recordings" / "2-simulated-pucks.csv"
    example.write_text(as_tracker_writes(*two_bodies(1, slowing=0.02)[:2], title))
