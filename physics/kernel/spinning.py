"""A lone sphere's spin, which changes steadily between events, and the books of the friction that changes it."""

from physics.kernel.motion import book, book_twist, motion_now
from physics.kernel.state import BY_FRICTION, BY_LASTING, BY_SOLVER, NOBODY, Body, Common, Spin, Trait, Vector
from physics.kernel.vectors import ZERO, along, dot, load, minus, plus, store, times
from physics.support.compiling import inline, kernel


@inline
def within_space(common: Common, velocity: Vector) -> Vector:
    """Without the parts that would leave a 1D track or a 2D stage."""
    dimensions = common.settings.dimensions
    return velocity[0], velocity[1] if dimensions > 1 else 0.0, velocity[2] if dimensions > 2 else 0.0


@inline
def turning_within_space(common: Common, twist: Vector) -> Vector:
    """The same for the turning of a glued body, whose spheres must stay on the track or the stage."""
    dimensions = common.settings.dimensions
    return twist if dimensions > 2 else (0.0, 0.0, twist[2] if dimensions > 1 else 0.0)


@inline
def inertia_of(body: Body, trait: Trait) -> float:
    return trait.inertia * body.mass * body.radius * body.radius


@inline
def spin_now(common: Common, spin: Spin) -> Vector:
    return along(load(spin.velocity), load(spin.rate), common.now - spin.clock)


@kernel
def catch_up_spin(common: Common, body: Body, trait: Trait) -> None:
    """Bring a spin's clock to the present, and book what friction has done since then.

    `book_flight` takes every force for a smooth contact's, so friction's share is moved out of those rows.
    """
    spin, (position, _, pull) = trait.spin, motion_now(common, body)
    elapsed, force, after = common.now - spin.clock, load(spin.force), spin_now(common, spin)
    way = minus(position, load(spin.origin))
    mean = along(along(position, way, -0.5), pull, -elapsed * elapsed / 12.0)
    book(common, BY_FRICTION, dot(force, way), mean, times(force, elapsed))
    book(common, BY_LASTING, 0.0, mean, times(force, -elapsed))
    common.books.energy[BY_SOLVER] -= dot(force, way)
    change_spin(common, body, trait, after)
    store(spin.origin, position)
    spin.clock = common.now


@inline
def change_spin(common: Common, body: Body, trait: Trait, after: Vector) -> float:
    """Give a sphere another spin by friction. Return the energy (J) that it gains."""
    before = load(trait.spin.velocity)
    twist = times(minus(after, before), inertia_of(body, trait))
    gained = 0.5 * dot(twist, plus(before, after))
    common.books.energy[BY_FRICTION] += gained
    book_twist(common, BY_FRICTION, twist)
    store(trait.spin.velocity, after)
    return gained


@inline
def book_change(common: Common, mass: float, place: Vector, before: Vector, after: Vector) -> float:
    """Book a change of velocity by friction. Return the energy (J) that it adds."""
    impulse = times(minus(after, before), mass)
    gained = 0.5 * dot(impulse, plus(before, after))
    book(common, BY_FRICTION, gained, place, impulse)
    return gained


@kernel
def release_spin(common: Common, body: Body, trait: Trait) -> None:
    """From now on no friction acts on it."""
    catch_up_spin(common, body, trait)
    store(trait.spin.force, ZERO)
    store(trait.spin.rate, ZERO)
    trait.spin.support, trait.spin.slips = NOBODY, False
