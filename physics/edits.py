"""Every change that can be made to a running world. `World.apply` is the one door for them.

A sphere is named by its id, which counts from 1 and never changes.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from physics.parts import Part
from physics.settings import Ground
from physics.spheres import Spheres
from physics.support.arrays import Array


@dataclass(frozen=True)
class SetRestitution:
    value: float


@dataclass(frozen=True)
class SetWallRestitution:
    value: float


@dataclass(frozen=True)
class SetFriction:
    value: float  # μ between spheres


@dataclass(frozen=True)
class SetWallFriction:
    value: float  # μ at walls, pegs, barriers and the piston


@dataclass(frozen=True)
class SetRollingFriction:
    value: float


@dataclass(frozen=True)
class SetTangentialRestitution:
    value: float


@dataclass(frozen=True)
class SetGround:
    value: Ground | None


@dataclass(frozen=True)
class SetStick:
    """Whether spheres that hit become one rigid body. Bodies that are glued already stay so."""

    value: bool


@dataclass(frozen=True)
class Glue:
    """Make the spheres' bodies one, which keeps their momentum and angular momentum.

    A body that does not touch the first slides up to it, or the first to it. Refused if neither has room.
    """

    spheres: Sequence[int]


@dataclass(frozen=True)
class Unglue:
    """Take a sphere's whole body apart. Each sphere keeps the velocity of its centre, and with friction its spin."""

    sphere: int


@dataclass(frozen=True)
class SetGravity:
    """Under gravity the ground goes, and the floor and walls take its friction."""

    value: Sequence[float] | None  # m/s²
    onto_ground: bool = False  # with no gravity left, a rough floor becomes the ground


@dataclass(frozen=True)
class SetBox:
    """Walls that move in push the spheres along, no farther than they must."""

    value: Sequence[float] | None  # full size, m


@dataclass(frozen=True)
class SetMass:
    sphere: int
    value: float


@dataclass(frozen=True)
class SetOwnRestitution:
    """It replaces the scene's e in all that sphere's hits, with walls too. None gives the scene's back."""

    sphere: int
    value: float | None


@dataclass(frozen=True)
class SetOwnFriction:
    """It replaces the scene's μ in all that sphere's contacts. None gives the scene's back."""

    sphere: int
    value: float | None


@dataclass(frozen=True)
class SetInertia:
    """The sphere keeps its spin."""

    sphere: int
    value: float | str  # k, or a name in `INERTIAS`


@dataclass(frozen=True)
class SetRolls:
    """Whether it can spin when it is alone. None leaves that to its look."""

    sphere: int
    value: bool | None


@dataclass(frozen=True)
class SetSpin:
    """A glued sphere's whole body takes the spin, about its centre of mass."""

    sphere: int
    value: Sequence[float]  # rad/s about x, y and z


@dataclass(frozen=True)
class SetName:
    sphere: int
    value: str


@dataclass(frozen=True)
class SetLook:
    sphere: int
    value: str


@dataclass(frozen=True)
class AddPart:
    """Refused if a sphere is in its way, unless it may move such spheres aside."""

    part: Part
    make_room: bool = False


@dataclass(frozen=True)
class SetPart:
    number: int  # its key in `World.parts`
    part: Part
    make_room: bool = False
    carry: bool = False  # spheres that lie on a barrier or a ramp stay on it, now and in the set-up


@dataclass(frozen=True)
class RemovePart:
    number: int


@dataclass(frozen=True)
class Fire:
    """Make a burst the next thing to happen, whatever its own time."""

    number: int


@dataclass(frozen=True)
class PlacePieces:
    """Put the pieces of a burst with kicks side by side, so that they will fly apart without meeting.

    Pieces that move as one are glued together, if they touch. Nothing moves if a piece hangs on a string or
    is glued to another sphere, or if the burst is not due yet and they have different velocities.
    """

    number: int


@dataclass(frozen=True)
class SetRadius:
    """A growing sphere moves to the nearest free place, or stops growing if there is none. Refused for a glued one."""

    sphere: int
    value: float


@dataclass(frozen=True)
class SetPosition:
    """Refused if the place is taken. A glued sphere takes its body along."""

    sphere: int
    value: Sequence[float]


@dataclass(frozen=True)
class SetVelocity:
    """A glued sphere's whole body takes the velocity, and stops turning."""

    sphere: int
    value: Sequence[float]


@dataclass(frozen=True)
class Add:
    """Refused if a place is taken."""

    spheres: Spheres


@dataclass(frozen=True)
class Remove:
    sphere: int


@dataclass(frozen=True)
class Hold:
    """Steer a sphere towards a target. It keeps its mass, and collides as usual."""

    sphere: int
    target: Sequence[float]
    response: float = 0.05  # s in which it would cover the distance at its steered speed


@dataclass(frozen=True)
class Release:
    """Let go. The sphere keeps its velocity, so this is also a throw."""


@dataclass(frozen=True, eq=False)
class MarkStart:
    """Make a restart return to the present positions and velocities, or to those given for these ids."""

    spheres: Spheres | None = None
    ids: Array | None = None
    parts: Mapping[int, Part] | None = None


Edit = (
    SetRestitution | SetWallRestitution | SetStick | SetGravity | SetBox | SetMass | SetRadius
    | SetPosition | SetVelocity | Add | Remove | Hold | Release | MarkStart | Unglue
    | SetOwnRestitution | SetName | SetLook | AddPart | SetPart | RemovePart | Fire | Glue | PlacePieces
    | SetFriction | SetWallFriction | SetRollingFriction | SetTangentialRestitution | SetGround
    | SetOwnFriction | SetInertia | SetRolls | SetSpin
)  # fmt: skip
