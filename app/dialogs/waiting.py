"""In the first minute of the first launch: waiting for kernels that a person's action needs."""

import time
from dataclasses import dataclass

from app.dialogs.basics import Progress, Task, Then
from app.shell import Shell
from app.state.lab import MustWait
from physics.support import _
from physics.warming import ties_are_ready

_LAUNCHED = time.monotonic()
_USUAL_WAIT = 45.0  # s from the launch


def estimated_share(waited: float, usual: float) -> float:
    """A bar can only estimate, because the compiler does not report."""
    return float(1 - 0.2 ** (waited / usual))


@dataclass
class _Wait(Progress):
    cancelled: Then | None = None

    def cancel(self) -> None:
        super().cancel()
        self.shell.tell(_("That needs a part of the engine that is still being compiled. Try again in a minute."))
        if self.cancelled:
            self.cancelled()


def after_compiling(shell: Shell, action: Then, cancelled: Then | None = None) -> None:
    """Do an action once every kernel is ready, which is usually at once. The run stands still meanwhile."""

    def job() -> Task:
        player = shell.lab.player
        was_playing, player.playing = player.playing, False
        try:
            while not ties_are_ready(within=0.04):
                yield estimated_share(time.monotonic() - _LAUNCHED, _USUAL_WAIT)
        finally:
            player.playing = was_playing
        return action

    if ties_are_ready():
        action()
    else:
        title = _("Compiling. This happens only once.")
        _Wait(shell, title, job(), failure=title, cancelled=cancelled).start()


def do_or_wait(shell: Shell, action: Then, cancelled: Then | None = None) -> None:
    """For an action that begins with a change to the lab. If that must wait, all of the action is done later."""
    try:
        action()
    except MustWait:
        after_compiling(shell, action, cancelled)
