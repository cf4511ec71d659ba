"""What a meeting of two bodies is: a hit, or the start of lasting contact. Nothing here changes anything."""

from physics.kernel.fixtures import is_fixed
from physics.kernel.state import STRING, Body, Common, Engine
from physics.kernel.ties import Rest
from physics.kernel.tolerances import ABSORBED, FULL_GIVE, LEAST_GIVE, LEAST_HOP, SKIN, STRAIN_LIMIT, TIGHT
from physics.support.compiling import inline


@inline
def sticks_to(common: Common, partner: Body) -> bool:
    return common.settings.stick and not is_fixed(partner)


@inline
def restitution_of(engine: Engine, sphere: int, partner: int) -> float:
    """A sphere's own e replaces the scene's. Of two, the smaller holds."""
    settings, fixed = engine.common[0].settings, is_fixed(engine.bodies[partner])
    if (settings.stick and not fixed) or engine.bodies[partner].kind == STRING:
        return 0.0
    if len(engine.traits):
        own = min(engine.traits[sphere].restitution, engine.traits[sphere if fixed else partner].restitution)
        if own <= 1.0:
            return float(own)
    return float(settings.wall_restitution if fixed else settings.restitution)


@inline
def added_strain(common: Common, first: Body, second: Body, closing: float, e: float) -> float:
    """What a hit adds to its spheres' run of tight hits, or -1 if it ends the run. Elastic runs add nothing."""
    since = common.now - min(first.last_hit, second.last_hit)
    if closing * since > TIGHT * min(first.radius, second.radius):
        return -1.0
    if not is_fixed(second) and max(first.strain, second.strain) >= STRAIN_LIMIT:
        return 1.0  # it is hitting something that no longer rebounds
    return 1.0 - e


@inline
def is_spent(first: Body, second: Body, strain: float) -> bool:
    """Whether an endless run of ever smaller hits has all but reached its end."""
    return strain >= 0.0 and min(first.strain, second.strain) >= STRAIN_LIMIT


@inline
def cannot_hop(closing: float, pressing: float, radius: float) -> bool:
    return closing * closing < 2.0 * pressing * LEAST_HOP * radius


@inline
def give(e: float) -> float:
    """How readily a heap absorbs slow hits with this e, up to 1."""
    return min(max((1.0 - e) / FULL_GIVE, LEAST_GIVE), 1.0)


@inline
def is_absorbed(closing: float, e: float, rest: Rest, radius: float) -> bool:
    """Whether a hit is too slow to matter to a heap. One that is easy to solve plays nearly all hits out."""
    share = max(rest.skin / SKIN, LEAST_GIVE / max(e, LEAST_GIVE))
    return closing * rest.pace < ABSORBED * radius * min(give(e), share)
