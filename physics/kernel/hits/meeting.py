"""Two bodies meet. First it is decided what that is, then they respond, and then it is recorded."""

from physics.kernel.broadphase.predict import predict_among, pressing, shortlist, touches_another
from physics.kernel.broadphase.queue import invalidate
from physics.kernel.fixtures import fixture_of, gap_and_normal, is_fixed
from physics.kernel.hits.deciding import added_strain, is_lasting, restitution_with
from physics.kernel.hits.recording import count_hit, describe_bodies, new_entry
from physics.kernel.hits.responding import hold_apart, speeds_of, stuck_together, turn
from physics.kernel.law import rebound
from physics.kernel.motion import calm_speed, catch_up, motion_now
from physics.kernel.state import HIT, LASTING, NO_FACE, NOBODY, STUCK, Engine, Vector
from physics.kernel.tolerances import CLEARLY_PARTING
from physics.kernel.vectors import along, dot, load, minus, unit
from physics.support.compiling import inline, kernel


@inline
def _predict_afresh(engine: Engine, sphere: int, partner: int) -> None:
    invalidate(engine.queue, engine.bodies, sphere)
    if not is_fixed(engine.bodies[partner]):
        invalidate(engine.queue, engine.bodies, partner)


@kernel
def _press(engine: Engine, sphere: int, partner: int, normal: Vector, closing: float) -> None:
    common, first, second = engine.common[0], engine.bodies[sphere], engine.bodies[partner]
    _predict_afresh(engine, sphere, partner)
    pull = minus(motion_now(common, second)[2], motion_now(common, first)[2])
    if closing <= 0.0 and pressing(pull, normal) <= 0.0:
        return  # a graze that rounding turned into a miss
    begins = not (first.heaped > 0 and (is_fixed(second) or second.heaped > 0))
    v1, v2 = load(first.velocity), load(second.velocity)
    impulse, lost = hold_apart(common, first, second, normal, closing)
    common.counts.lasting_contacts += begins
    if begins and common.recording:
        describe_bodies(new_entry(engine, LASTING, 0.0, impulse, lost), first, second, normal, v1, v2)


@kernel
def meet(engine: Engine, sphere: int, partner: int) -> bool:
    """Resolve a predicted contact. If other bodies touch the pair, return False and do nothing."""
    common, bodies = engine.common[0], engine.bodies
    sphere, partner = min(sphere, partner), max(sphere, partner)
    first, second = bodies[sphere], bodies[partner]
    fixed = is_fixed(second)
    catch_up(common, first)
    if fixed:
        normal = gap_and_normal(fixture_of(engine, partner), load(first.position), first.radius)[1]
    else:
        catch_up(common, second)
        normal = unit(minus(load(second.position), load(first.position)))
    v1, v2 = load(first.velocity), load(second.velocity)
    v1n, v2n = dot(v1, normal), dot(v2, normal)
    closing, calm, e = v1n - v2n, calm_speed(first, second, v1, v2), restitution_with(common, second)
    strain = added_strain(common, first, second, closing, e)
    if closing <= calm or is_lasting(engine, first, partner, closing, strain):
        _press(engine, sphere, partner, normal, closing)
        return True

    kind = STUCK if common.settings.stick and not fixed else HIT
    v1n_after, v2n_after, impulse, lost = rebound(first.mass, second.mass, v1n, v2n, e)
    v1_after, v2_after = along(v1, normal, v1n_after - v1n), along(v2, normal, v2n_after - v2n)
    if kind == STUCK:
        v1_after, lost = stuck_together(first, second, v1, v2)
        v2_after = v1_after
    # One search around each sphere serves twice: for a third body now, and for its next event.
    parts = not (fixed or common.settings.falling) and e * closing > CLEARLY_PARTING * calm
    middle = shortlist(engine, sphere, v1_after, NO_FACE, partner if parts else NOBODY, 0)
    end = middle if fixed else shortlist(engine, partner, v2_after, NO_FACE, sphere if parts else NOBODY, middle)
    if touches_another(engine, sphere, partner, 0, middle) or (
        not fixed and touches_another(engine, partner, sphere, middle, end)
    ):
        _predict_afresh(engine, sphere, partner)
        return False

    turn(common, first, v1_after, strain, speeds_of(v1, v2))
    turn(common, second, v2_after, strain, speeds_of(v1, v2))
    predict_among(engine, sphere, NO_FACE, 0, middle)
    if not fixed:
        predict_among(engine, partner, NO_FACE, middle, end)

    count_hit(common, second, normal, impulse, lost)
    if common.recording:
        describe_bodies(new_entry(engine, kind, e, impulse, lost), first, second, normal, v1, v2)
    return True
