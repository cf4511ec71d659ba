"""What the sources that cannot be edited have in common."""

import copy
from typing import Self

from app.state.sources.source import Source
from app.state.view import View


class PlayedBack(Source):
    """A run that is known from its start to its end. A subclass gives `abilities`, `log`, `moment` and `hit`."""

    def __init__(self, earliest: float, end: float) -> None:
        self._time = self._earliest = earliest
        self.latest = self.end = end

    def usual_view(self) -> View:
        return View(tab="collision", trails=True)

    @property
    def earliest(self) -> float:
        return self._earliest

    @property
    def time(self) -> float:
        return self._time

    def seek(self, time: float, budget: float | None = None) -> bool:
        self._time = min(max(time, self.earliest), self.end)
        return True

    def repeated(self) -> Self:
        twin = copy.copy(self)
        twin.seek(self.earliest)
        return twin

    def state(self) -> Self:
        return self

    @property
    def stamp(self) -> object:
        return self.time

    @property
    def serial(self) -> int:
        return self.log.serial_at(self.time)
