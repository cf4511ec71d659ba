"""Random scenes under random live edits.

Run it long with: python -m tests.support.torture 0 5000
"""

import sys
import time
from contextlib import suppress

import numpy as np

from physics import Barrier, Burst, Ground, InputError, Peg, Piston, String, World, edits
from physics.spheres import Spheres
from tests.support.worlds import worst_overlap

OVERLAP = 1e-8  # of the contact distance
GIVERS = ("edits", "bursts", "piston")  # of energy
LOOKS = 4  # at the energy, between two edits
BUDGET = 20  # s of computing for one step; far beyond this the clock has stalled


def any_e(generator):
    return generator.choice([0.0, 1.0, generator.random(), generator.random() ** 4])


def any_gravity(dimensions, generator):
    down = -9.81 * np.eye(dimensions)[min(1, dimensions - 1)]
    return [None, None, down, down, generator.normal(0, 5, dimensions)][generator.integers(5)]


def random_world(generator):
    dimensions = generator.integers(1, 4)
    size_ratio, mass_ratio = generator.choice([1, 3, 100]), generator.choice([1, 30, 1e6])
    box = generator.uniform(1.5, 4, dimensions) * (4 if dimensions == 1 else 1)
    positions, radii = np.zeros((0, dimensions)), np.zeros(0)
    largest = generator.uniform(0.1, 0.5)
    for _ in range(generator.choice([3, 10, 40, 90])):
        radius = largest / size_ratio ** generator.random()
        place = generator.uniform(radius - box / 2, box / 2 - radius)
        if len(radii) and generator.random() < 0.3:  # exactly against another, or a wall
            direction = generator.normal(size=dimensions)
            place = positions[-1] + direction / np.linalg.norm(direction) * (radius + radii[-1])
            place = np.clip(place, radius - box / 2, box / 2 - radius)
        if (np.linalg.norm(positions - place, axis=1) >= (radii + radius) * (1 - 1e-14)).all():
            positions, radii = np.vstack([positions, place]), np.append(radii, radius)
    return World(
        positions,
        generator.normal(0, 2, positions.shape) * (generator.random((len(radii), 1)) < 0.8),
        mass_ratio ** generator.random(len(radii)),
        radii,
        restitution=any_e(generator),
        box=box if generator.random() < 0.85 else None,
        wall_restitution=any_e(generator),
        gravity=any_gravity(dimensions, generator),
        stick=generator.random() < 0.2,
    )


def random_part(world, generator):
    here, there = generator.uniform(-1.5, 1.5, (2, world.dimensions)).tolist()
    barriers = [part for part in world.parts.values() if part.kind == "barrier"]
    half, row = world.box[0] / 2 if world.box else 1, generator.integers(len(world))
    slack = generator.choice([1, 1, 1.2])
    return [
        Peg(here, 0.3 / 30 ** generator.random()),
        Barrier(barriers[-1].end if barriers and generator.random() < 0.5 else here[:2], there[:2]),
        Barrier(here[:2], [there[0], here[-1]]),
        Piston(half, -generator.choice([0.3, 2, 10]), generator.choice([None, 0.0])),
        String(int(world.ids[row]), here, slack * np.linalg.norm(world.positions[row] - here)),
    ][generator.integers(5)]


def furnish(world, generator):
    for _ in range(generator.integers(1, 12)):
        with suppress(InputError):
            world.apply(edits.AddPart(random_part(world, generator), make_room=generator.random() < 0.5))


def add_arcs(world, generator):
    for start, through, end in generator.uniform(-1.5, 1.5, (generator.integers(1, 4), 3, 2)):
        with suppress(InputError):
            world.apply(edits.AddPart(Barrier(start, end, through), make_room=True))


def any_friction(generator):
    return generator.choice([0.0, 0.05, 0.4, 3.0])


def rough_edit(world, generator):
    sphere = int(generator.choice(world.ids)) if len(world) else 1
    choices = [
        edits.SetFriction(any_friction(generator)),
        edits.SetWallFriction(any_friction(generator)),
        edits.SetRollingFriction(generator.choice([0, 0.02])),
        edits.SetTangentialRestitution(generator.choice([0, 0, generator.random(), 1])),
        edits.SetGround(Ground(any_friction(generator))),
        edits.SetOwnFriction(sphere, any_friction(generator)),
        edits.SetInertia(sphere, generator.uniform(0.1, 1)),
        edits.SetRolls(sphere, False),
        edits.SetSpin(sphere, generator.normal(0, 20, 3)),
    ]
    return choices[generator.integers(len(choices))]


def roughen(world, generator):
    for _ in range(12):
        with suppress(InputError):
            world.apply(rough_edit(world, generator))


def random_edit(world, generator):
    dimensions = world.dimensions
    somewhere = generator.uniform(-2.5, 2.5, dimensions)
    newcomer = Spheres.checked([somewhere / 2], [somewhere], generator.uniform(1, 10), 0.1)
    if len(world) == 0:
        return edits.Add(newcomer)
    sphere = int(generator.choice(world.ids))
    choices = [
        edits.SetRestitution(any_e(generator)),
        edits.SetWallRestitution(any_e(generator)),
        edits.SetGravity(any_gravity(dimensions, generator)),
        edits.SetBox(generator.uniform(2, 5, dimensions) * (4 if dimensions == 1 else 1)),
        edits.SetMass(sphere, 1e6 ** generator.random()),
        edits.SetRadius(sphere, 0.5 / 100 ** generator.random() ** 2),
        edits.SetPosition(sphere, somewhere / 2),
        edits.SetVelocity(sphere, 2 * somewhere),
        edits.Add(newcomer),
        edits.Remove(sphere),
        edits.Hold(sphere, somewhere),
        edits.Hold(sphere, somewhere),
        edits.Release(),
        edits.SetOwnRestitution(sphere, generator.choice([None, any_e(generator)])),
        edits.AddPart(Burst((sphere, int(generator.choice(world.ids))), generator.uniform(0, 9), world.time + 0.1)),
        edits.Unglue(sphere) if world.bodies else edits.SetStick(generator.random() < 0.3),
    ]
    if world.parts:
        number, part = int(generator.choice(list(world.parts))), random_part(world, generator)
        choices += [edits.RemovePart(number), edits.AddPart(part, True), edits.SetPart(number, part, True)]
    return choices[generator.integers(len(choices))]


def energy_scale(world):
    pull = np.linalg.norm(world.gravity or 0)
    return world.kinetic_energy + pull * world.masses @ (np.linalg.norm(world.positions, axis=1) + 1)


def torture(seed, steps=10, apparatus=False, arcs=False, rough=False):
    generator = np.random.default_rng(seed)
    world = random_world(generator)
    if apparatus:
        furnish(world, generator)
    if arcs:
        add_arcs(world, generator)
    if rough:
        roughen(world, generator)
    scale, most_kinetic, had_glue = energy_scale(world), world.kinetic_energy, False
    for _ in range(steps):
        before, duration = world.ledger(), generator.uniform(0, 0.4)
        for _ in range(LOOKS):
            assert world.advance(duration / LOOKS, BUDGET), f"stalled at {world.time}"
            after, most_kinetic = world.ledger(), max(most_kinetic, world.kinetic_energy)
            scale = max(scale, energy_scale(world), *(abs(after.causes[cause].energy) for cause in GIVERS))
            rise = after.now.energy - after.start.energy - sum(after.causes[cause].energy for cause in GIVERS)
            assert rise <= 1e-4 * most_kinetic + 1e-9 * scale, f"energy rose by {rise} J, of {most_kinetic} J"
        assert np.isfinite(world.positions).all() and np.isfinite(world.velocities).all()
        assert worst_overlap(world) < OVERLAP, f"overlap of {worst_overlap(world)}"
        assert abs(after.error.energy) <= 1e-10 * scale, f"unbooked {after.error.energy / scale}"
        turning = abs(np.array([each.angular_momentum for each in (after.start, after.now, *after.causes.values())]))
        most = turning.max(initial=0) + np.sqrt(scale * world.masses.sum())
        assert abs(np.array(after.error.angular_momentum)).max(initial=0) <= 1e-7 * most, "unbooked angular momentum"
        gains = {cause: after.causes[cause].energy - before.causes[cause].energy for cause in after.causes}
        assert gains["sphere_hits"] + gains["walls"] <= 1e-10 * scale, "hits gained energy"
        had_glue |= bool(world.bodies)  # whose solver's error is booked with its friction
        assert had_glue or after.causes["friction"].energy <= 1e-4 * most_kinetic + 1e-9 * scale, "friction gave energy"
        try:
            world.apply((rough_edit if rough and generator.random() < 0.3 else random_edit)(world, generator))
        except InputError:
            assert world.ledger() == after, "a refused edit changed the world"
        scale, most_kinetic = max(scale, energy_scale(world)), max(most_kinetic, world.kinetic_energy)
    return world


if __name__ == "__main__":
    for seed in range(int(sys.argv[1]), int(sys.argv[2])):
        start = time.perf_counter()
        try:
            world = torture(seed, apparatus=seed % 2, arcs=seed % 3 == 0, rough=seed % 5 < 2)
        except AssertionError as failure:
            print(f"seed {seed}: {failure}", flush=True)
        else:
            if (spent := time.perf_counter() - start) > 3:
                print(f"seed {seed}: slow, {spent:.1f} s for {world.events} events", flush=True)
