"""Turning friction on and off."""

from dataclasses import replace

from app.state.lab import Lab
from app.state.storage.saving import set_up_of
from physics import Ground, edits
from physics.scenes import Settings

USUAL_FRICTION = 0.2
_MOST_EDITED = 24  # spheres; each edit of one rebuilds the world


def settings_of(lab: Lab) -> Settings:
    return Settings(**lab.world.settings)


def is_on(lab: Lab) -> bool:
    """It stays on while a slider is at zero, or the slider would vanish under the pointer."""
    return lab.world.is_rough or lab.revision is lab.friction_revision


def change(lab: Lab, edit: edits.Edit, gesture: object = None) -> None:
    lab.edit(edit, gesture=gesture)
    lab.friction_revision = lab.revision


def _edits_to(lab: Lab, wanted: Settings) -> list[edits.Edit]:
    """Those that give the world the friction of these settings."""
    now = settings_of(lab)
    values: list[tuple[object, object, edits.Edit]] = [
        (now.ground, wanted.ground, edits.SetGround(wanted.ground)),
        (now.wall_friction, wanted.wall_friction, edits.SetWallFriction(wanted.wall_friction)),
        (now.friction, wanted.friction, edits.SetFriction(wanted.friction)),
        (now.rolling_friction, wanted.rolling_friction, edits.SetRollingFriction(wanted.rolling_friction)),
        (
            now.tangential_restitution,
            wanted.tangential_restitution,
            edits.SetTangentialRestitution(wanted.tangential_restitution),
        ),
    ]
    return [edit for old, new, edit in values if old != new]


def _usual(lab: Lab) -> Settings:
    """What the scene came with; or else the ground, or a rough floor, or with no floor rough spheres too."""
    now, scene, dimensions = settings_of(lab), lab.document.scene, lab.world.dimensions
    if scene and (own := Settings(**scene.settings).under(now.gravity, dimensions)).has_friction:
        return own
    if now.can_lie_on_ground(dimensions):
        return replace(now, ground=Ground(USUAL_FRICTION))
    has_floor = now.gravity and (now.box or lab.world.parts)
    return replace(now, wall_friction=USUAL_FRICTION, friction=0.0 if has_floor else USUAL_FRICTION)


def switch(lab: Lab, wanted: bool) -> None:
    """Off takes the spheres' own μ too."""
    world, lab.friction_revision = lab.world, None
    own = [] if wanted else world.ids[world.start.column("frictions") > 0].tolist()
    changes = _edits_to(lab, _usual(lab) if wanted else Settings())
    if len(own) <= _MOST_EDITED:
        if changes := changes + [edits.SetOwnFriction(sphere, None) for sphere in own]:
            lab.edit(*changes)
        return
    set_up = set_up_of(lab)
    scene = replace(set_up.scene, spheres=replace(set_up.scene.spheres, frictions=None), ground=None)
    scene = replace(scene, friction=0.0, wall_friction=0.0, rolling_friction=0.0, tangential_restitution=0.0)
    lab.replace_scene(replace(set_up, scene=scene))
