"""While paused: the coming paths and first contacts."""

from app.stage.sketch import Sketch
from app.state.lab import Lab
from app.state.sources import Live
from app.state.trace import MOST_FOLLOWED
from physics.support.messages import _
from physics.timeline.inspection import Forecast, forecast

_MOST_SPHERES = 3000  # beyond this, copying the world at every drag costs more than a frame
_BUDGET = 0.04  # s of computing


class Preview:
    def __init__(self) -> None:
        self._kept: tuple[object, Forecast] | None = None

    def _forecast(self, lab: Lab, live: Live) -> Forecast:
        key = (live.stamp, spheres := lab.selection.prominent)
        if self._kept is None or self._kept[0] != key:
            budget = _BUDGET if len(lab.world) <= MOST_FOLLOWED else _BUDGET / 8
            horizon = 0.7 * lab.scales.length / lab.scales.speed * (3 if lab.world.gravity else 1)
            self._kept = (key, forecast(live, spheres, horizon, budget) if spheres else Forecast({}, []))
        return self._kept[1]

    def __call__(self, sketch: Sketch) -> None:
        lab = sketch.lab
        hidden = lab.player.busy or lab.guessing or lab.player.at_picked or sketch.view.frame != "lab"
        if hidden or not sketch.view.preview or len(sketch.spheres) > _MOST_SPHERES:
            return
        coming = self._forecast(lab, lab.live)
        for sphere, path in coming.paths.items():
            sketch.path(path, sketch.ink_of(sphere), 1.5, dash=9)
            sketch.legend[_("coming path")] = ("dots", sketch.theme.muted)
        for hit in coming.first_contacts:
            for body, place, radius in ((hit.first, hit.x1, hit.r1), (hit.second, hit.x2, hit.r2)):
                if body is not None:
                    sketch.rings(place, radius, sketch.ink_of(body), rim=1.5, alpha=0.6)
