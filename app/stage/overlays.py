"""An overlay is a function that draws on a sketch. One that needs more than the moment says so."""

from collections.abc import Callable
from dataclasses import dataclass

from app.stage.sketch import Sketch
from app.state.lab import Lab
from app.state.sources.source import Ability

Overlay = Callable[[Sketch], None]


@dataclass(frozen=True)
class Conditional:
    """An overlay that is drawn only if the source offers what it needs, and its switch is on."""

    draw: Overlay
    needs: Ability = Ability.NONE
    switch: str = ""  # a field of the view
    reads_engine: bool = False  # while it plays, so no other thread may move the world meanwhile

    def is_shown(self, lab: Lab) -> bool:
        return lab.source.offers(self.needs) and (not self.switch or getattr(lab.view, self.switch))

    def __call__(self, sketch: Sketch) -> None:
        if self.is_shown(sketch.lab):
            self.draw(sketch)
