"""What a meeting of two bodies is: a hit, or the start of lasting contact. Nothing here changes anything."""

from physics.kernel.fixtures import fixture_of, holds_alone, is_fixed
from physics.kernel.state import Body, Common, Engine
from physics.kernel.tolerances import STRAIN_LIMIT, TIGHT, WEDGED, WEDGED_HITS
from physics.support.compiling import inline


@inline
def restitution_with(common: Common, partner: Body) -> float:
    if is_fixed(partner):
        return common.settings.wall_restitution
    return 0.0 if common.settings.stick else common.settings.restitution


@inline
def added_strain(common: Common, first: Body, second: Body, closing: float, e: float) -> float:
    """What a hit adds to its spheres' run of tight hits, or -1 if it ends the run."""
    since = common.now - min(first.last_hit, second.last_hit)
    travel = closing * since / min(first.radius, second.radius)
    if travel > TIGHT:
        return -1.0
    if not is_fixed(second) and max(first.strain, second.strain) >= STRAIN_LIMIT:
        return 1.0  # it is hitting something that no longer rebounds
    return 1.0 - e + (STRAIN_LIMIT / (WEDGED_HITS + 10 * common.count) if travel < WEDGED else 0.0)


@inline
def is_lasting(engine: Engine, first: Body, partner: int, closing: float, strain: float) -> bool:
    second = engine.bodies[partner]
    if strain >= 0.0 and min(first.strain, second.strain) >= STRAIN_LIMIT:
        return True
    if first.heaped or second.heaped:
        return closing * engine.common[0].heaps.tick < TIGHT * min(first.radius, second.radius)
    return is_fixed(second) and holds_alone(fixture_of(engine, partner), first.radius)
