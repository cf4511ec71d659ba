"""The box's right wall, when it moves. `physics/kernel/piston.py` has its rules in a run."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from physics.kernel import state
from physics.parts.part import Box, Field, Form, Part, Row, Surroundings, tidy
from physics.support import validation
from physics.support.arrays import Array
from physics.support.messages import N_, InputError, _, figure

_RIGHT_WALL = 1  # its number among the walls


@dataclass(frozen=True)
class Piston(Part):
    """The box's right wall, moving steadily until `stop`, or until it would crush the spheres."""

    position: float  # m; its x
    velocity: float = 0.0  # m/s
    stop: float | None = None  # m; None lets it go as far as it can

    kind = "piston"
    title = N_("piston")
    fields = (
        Field("position", Form.NUMBER, "length", N_("position")),
        Field("velocity", Form.NUMBER, "speed", N_("velocity")),
        Field("stop", Form.NUMBER, "length", N_("Stops at"), optional=True),
    )
    is_single = True
    body_kind = state.PISTON
    priority = 1

    @classmethod
    def defaults(cls, box: Box) -> dict[str, Any]:
        return {"position": box[0] / 2 if box else 0, "velocity": 0}

    def checked(self, dimensions: int) -> Self:
        position, velocity = validation.number(self.position, "position"), validation.number(self.velocity, "velocity")
        stop = None if self.stop is None else validation.number(self.stop, "stop")
        piston = replace(self, position=position, velocity=velocity, stop=stop)
        if piston._leaves_its_stop:
            raise InputError(_("its velocity takes it away from its stop"))
        return piston

    @property
    def _leaves_its_stop(self) -> bool:
        return self.stop is not None and (self.stop - self.position) * self.velocity < 0

    def typed(self, name: str, value: Any) -> Self:
        """A velocity that does not take it to its stop sends it as far as it can go."""
        if name == "velocity" and self.stop is not None and (self.stop - self.position) * value <= 0:
            return replace(self, velocity=value, stop=None)
        return super().typed(name, value)

    def consistent(self) -> Self:
        return replace(self, stop=None) if self._leaves_its_stop else self

    def heading_for_its_stop(self) -> Self:
        if self.stop is None:
            return self
        return replace(self, velocity=math.copysign(self.velocity, self.stop - self.position))

    @property
    def speed(self) -> float:
        return abs(self.velocity)

    def shifted(self, way: Array) -> Self:
        """Its stop stays where it is."""
        return replace(self, position=tidy(self.position + way[0])).heading_for_its_stop()

    def within(self, box: Box) -> Self:
        if box is None:
            return self
        position, stop = np.clip([self.position, self.stop or 0], -box[0] / 2, box[0] / 2).tolist()
        return replace(self, position=position, stop=None if self.stop is None else stop)

    def stretched(self, factor: float) -> Self:
        return replace(self, position=self.position * factor, stop=None if self.stop is None else self.stop * factor)

    @property
    def span(self) -> tuple[float, float]:
        return self.position, math.inf

    def distances(self, points: Array) -> Array:
        return self.position - points[:, 0]

    @property
    def right_wall(self) -> float:
        return self.position

    @classmethod
    def check_box(cls, own: Sequence[Self], box: Box) -> None:
        name = _(cls.title)
        if len(own) > 1:
            raise validation.about(name, _("a scene has only one"))
        for piston in own:
            if box is None:
                raise validation.about(name, _("it is the box’s right wall, so it needs a box"))
            if max(abs(piston.position), abs(piston.stop or 0)) > box[0] / 2:
                message = _("its position and its stop must be inside the box, within {limit} m of the middle")
                raise validation.about(name, message.format(limit=figure(box[0] / 2)))

    def _farthest_reach(self, around: Surroundings) -> float:
        """The x at which it must stop: its own stop, the box's end, or the first part in its way."""
        assert around.box is not None
        half = around.box[0] / 2
        if self.velocity >= 0:
            return half if self.stop is None else self.stop
        edges = [part.span[1] for part in around.parts]
        ahead = [edge for edge in edges if edge <= self.position]
        return max([-half if self.stop is None else self.stop, *ahead])

    @classmethod
    def rows(cls, own: Sequence[Self], around: Surroundings) -> Iterator[Row]:
        for piston in own:
            limit = piston._farthest_reach(around)
            speed = 0.0 if piston.position == limit else piston.velocity + 0.0
            plane = {"form": state.PLANE, "normal": (1.0, 0.0, 0.0), "offset": piston.position}
            yield Row(state.PISTON, 0, plane | {"speed": speed, "since": around.now, "limit": limit}, _RIGHT_WALL)
