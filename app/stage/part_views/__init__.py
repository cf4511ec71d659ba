"""How each kind of part looks, is reshaped and is added. Each is one module, and one entry in `VIEWS`."""

from typing import Any

from app.stage.part_views.barrier import BarrierView
from app.stage.part_views.burst import BurstView
from app.stage.part_views.peg import PegView
from app.stage.part_views.piston import PistonView
from app.stage.part_views.ramp import RampView
from app.stage.part_views.string import StringView
from app.stage.part_views.view import PartView
from physics.parts import Part

# In the order of the Add menu
VIEWS: tuple[PartView[Any], ...] = (BurstView(), StringView(), PegView(), BarrierView(), RampView(), PistonView())
_BY_KIND = {view.kind.kind: view for view in VIEWS}


def view_of(part: Part) -> PartView[Any]:
    return _BY_KIND[part.kind]
