"""Making and copying the kernel's tables for spheres that stay together."""

import numpy as np

from physics.kernel import ties as records
from physics.kernel.contact.records import HEAP, LOAD
from physics.kernel.solving import records as solving
from physics.kernel.state import GLUED, NOBODY, TRAIT, Common
from physics.kernel.ties import Glue, Island, Scratch, Ties
from physics.rigid import RigidBody, padded
from physics.spheres import Spheres
from physics.support.arrays import Array

LEAST_ROOM = 64


def copied(table: Array, size: int | None = None) -> Array:
    """Copy as bytes, since numpy copies records field by field, many times slower. Any further rows are zero."""
    if size is None:
        return table.view(np.uint8).copy().view(table.dtype)
    larger = np.zeros(size, table.dtype)
    larger[: len(table)].view(np.uint8)[:] = table.view(np.uint8)
    return larger


def with_scratch(glue: Glue, rests: Array, holds: Array, room: int) -> Ties:
    island = Island(*(np.zeros(room, kind) for kind in (solving.MEMBER, solving.CONTACT, solving.ROW)))
    steps, pivots, packed_rows, packed_members = (
        np.zeros(room, kind) for kind in (solving.STEP, solving.PIVOT, solving.PACKED_ROW, solving.PACKED_MEMBER)
    )
    movers, grips = np.zeros(room, solving.MOVER), np.zeros(2 * room, solving.GRIP)
    scratch = Scratch(steps, pivots, packed_rows, packed_members, np.empty(solving.MATRIX_SIZE), movers, grips)
    return Ties(glue, rests, holds, island, scratch, np.zeros(room, LOAD), np.zeros(1, HEAP))


def new_ties(count: int, bodies: int, inertias: Array | float = records.SOLID, rough: bool = False) -> Ties:
    links, rests = np.zeros(count, records.LINK), np.zeros(count, records.REST)
    links["rigid"] = links["next"] = rests["next"] = NOBODY
    links["inertia"], holds = inertias, np.zeros((count if rough else 0, records.MOST_WARM_STARTS + 1, 2, 3))
    return with_scratch(Glue(links, np.zeros(bodies, records.RIGID)), rests, holds, LEAST_ROOM)


def roomier(ties: Ties, sticks: bool) -> Ties:
    links, rigids = ties.glue
    room = len(ties.loads)
    if sticks and (rigids["count"] == 0).sum() <= room:
        return ties._replace(glue=Glue(links, copied(rigids, len(rigids) + max(2 * room, len(rigids) // 2))))
    return with_scratch(ties.glue, ties.rests, ties.holds, 2 * room)


def lasting_part(ties: Ties) -> tuple[Array, ...]:
    """Copies of the tables that are not scratch."""
    links, rigids = ties.glue
    used = int(np.flatnonzero(rigids["count"]).max(initial=-1)) + 1
    return copied(links), copied(rigids[:used]), copied(ties.rests), ties.holds.copy()


def enter_body(common: Common, bodies: Array, glue: Glue, row: int, spheres: Spheres, rows: Array) -> None:
    body, rigid = RigidBody.of(spheres[rows]), glue.rigids[row]
    bodies["kind"][rows], glue.links["rigid"][rows], glue.links["arm"][rows] = GLUED, row, body.arms
    glue.links["next"][rows[:-1]] = rows[1:]
    centre = rigid["centre"]
    centre["mass"], centre["position"], centre["velocity"] = body.mass, body.centre, body.velocity
    centre["clock"], centre["acceleration"] = common.now, common.settings.gravity
    rigid["first"], rigid["count"], rigid["momentum"] = rows[0], len(rows), body.inertia @ body.spin


def traits_of(given: Spheres, now: float) -> Array:
    traits = np.zeros(len(given), TRAIT)
    for field, column in (("restitution", "restitutions"), ("friction", "frictions")):
        traits[field] = np.nan_to_num(given.column(column), nan=np.inf)
    traits["inertia"], traits["rolls"], traits["string"] = given.inertia_factors, given.can_roll, NOBODY
    spin = traits["spin"]
    spin["velocity"], spin["origin"], spin["clock"], spin["support"] = (
        given.lone_spins,
        padded(given.positions),
        now,
        NOBODY,
    )
    return traits
