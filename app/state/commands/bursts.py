"""What people do to a burst: typing how its pieces fly, and adding or dropping a piece."""

import math

import numpy as np

from app.state.commands import operations
from app.state.lab import Lab
from physics import Burst, Collision, InputError, edits
from physics.problems import energy_for
from physics.support import Array, _, validation

_LOOK_AHEAD = 0.04  # s of computing


def coming(lab: Lab, number: int) -> Collision | None:
    """What a burst will do at its time, or if it waits for the key, now. None if that takes too long to find."""
    future, burst = lab.live.future(), lab.player.moment.bursts[number]
    world = future.world
    if burst.time is None:
        world.apply(edits.Fire(number))
    if not future.seek(time := max(burst.time or 0.0, world.time), _LOOK_AHEAD):
        return None
    contacts = world.record()
    while number in world.moment().bursts:  # others of the same instant may come first
        events = world.events
        if not world.advance_to(time, _LOOK_AHEAD, events + 1) or world.events == events:
            return None
    kind, pair = "kick" if burst.kicks else "burst", set(burst.spheres[:2])
    return next((each for each in contacts[::-1] if each.kind == kind and {each.first, each.second} == pair), None)


def _known(record: Collision | None) -> Collision:
    if record is None:
        raise InputError(_("This burst is too far ahead to work out. Go to a time nearer to it."))
    return record


def _kicks(burst: Burst, record: Collision) -> dict[int, tuple[float, ...]]:
    """Its own, or else the one that its energy gives."""
    piece = burst.spheres[1]
    mass = -record.m1 if piece == record.first else record.m2
    return burst.kicks_by_piece or {piece: tuple(np.multiply(record.normal, record.impulse / mass).tolist())}


def set_added_speed(lab: Lab, number: int, record: Collision | None, speed: float) -> None:
    """Of the second of two pieces. It is kept as a kick, so that no later edit changes it."""
    burst, record, speed = lab.player.moment.bursts[number], _known(record), validation.positive(speed, "speed")
    piece = burst.spheres[1]
    if not record.together:
        energy_for(record, piece, speed)  # refuses a speed that would take energy away
    kick = np.multiply(record.normal, -speed if piece == record.first else speed)
    lab.edit(edits.SetPart(number, burst.with_kicks({piece: tuple(kick.tolist())})))


def set_velocity_after(lab: Lab, number: int, record: Collision | None, piece: int, velocity: Array) -> None:
    """Of any piece but the first. What other bursts add is allowed for, but not what a brace takes."""
    burst, record = lab.player.moment.bursts[number], _known(record)
    kicks, body = _kicks(burst, record), next(each for each in record.bodies if each.sphere == piece)
    is_shared = record.others_pushing and all(each.is_burst for each in record.others_pushing)
    unkicked = np.subtract(body.after, kicks[piece]) if is_shared else body.before
    kicks[piece] = tuple(np.subtract(velocity, unkicked).tolist())
    lab.edit(edits.SetPart(number, burst.with_kicks(kicks)), edits.PlacePieces(number))


def add_piece(lab: Lab, number: int, record: Collision | None, sphere: int | None) -> None:
    """With None, a new sphere. It leaves at right angles to the last piece, or in 1D faster than it."""
    burst = lab.player.moment.bursts[number]
    kicks = _kicks(burst, _known(record))
    last = kicks[burst.spheres[-1]]
    kick = (-last[1], last[0], *last[2:]) if math.hypot(*last[:2]) and len(last) > 1 else np.multiply(last, 2).tolist()
    with lab.undo.step():
        if sphere is None:
            first = lab.world.index_of(burst.spheres[0])
            velocity = lab.player.moment.of_bodies(lab.world.velocities)[first].tolist()
            operations.add_sphere(lab, lab.world.positions[first])
            lab.selection.choose_part(number)
            lab.edit(edits.SetVelocity(sphere := int(lab.world.ids[-1]), velocity))
        lab.edit(edits.SetPart(number, burst.with_kicks(kicks | {sphere: tuple(kick)})), edits.PlacePieces(number))


def drop_piece(lab: Lab, number: int, piece: int) -> None:
    """The sphere stays in the scene, and the pieces' glue goes, so that it is carried along by none of them."""
    burst = lab.player.moment.bursts[number]
    kicks = {each: kick for each, kick in burst.kicks_by_piece.items() if each != piece}
    body = lab.world.ids[lab.world.spheres.body_of(lab.world.index_of(piece))]
    loosening = [edits.Unglue(piece)] if len(body) > 1 and np.isin(body, burst.spheres).all() else []
    lab.edit(edits.SetPart(number, burst.with_kicks(kicks)), *loosening)
