"""Worlds in pymunk, the independent check."""

import math

import pymunk


def pymunk_space(positions, velocities, masses, radii, restitution=1.0, box=None, gravity=(0, 0)):
    space = pymunk.Space()
    space.collision_slop, space.gravity = 0, tuple(gravity)
    bodies = []
    for index, (position, velocity) in enumerate(zip(positions, velocities, strict=True)):
        mass, radius = (v[index] if hasattr(v, "__len__") else v for v in (masses, radii))
        body = pymunk.Body(mass, math.inf)
        body.position, body.velocity = tuple(position), tuple(velocity)
        shape = pymunk.Circle(body, radius)
        shape.elasticity = math.sqrt(restitution)  # pymunk multiplies the two shapes' values
        space.add(body, shape)
        bodies.append(body)
    if box is not None:
        thickness = 1.0
        x, y = box[0] / 2 + thickness, box[1] / 2 + thickness
        corners = [(-x, -y), (x, -y), (x, y), (-x, y)]
        for start, end in zip(corners, corners[1:] + corners[:1], strict=True):
            wall = pymunk.Segment(space.static_body, start, end, thickness)
            wall.elasticity = 1 / math.sqrt(restitution) if restitution else 1
            space.add(wall)
    return space, bodies
