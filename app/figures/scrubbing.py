"""Going to a time by pointing at a plot."""

from collections.abc import Callable

from app.shell import Shell
from app.widgets.control import Control, Key, Pointer
from app.widgets.plot import Plot


def scrubber(shell: Shell, plot: Plot, name: str, key: Callable[[Key], bool] | None = None) -> Control:
    """Pressing or dragging on a plot against time goes to that time."""

    def scrub(pointer: Pointer) -> None:
        shell.lab.player.go_to(plot.x_at(pointer.at[0]))

    return Control(name, plot.area, press=scrub, drag=scrub, key=key)
