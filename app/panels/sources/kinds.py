"""Which panel shows which source."""

from typing import Any

from app.panels.sources.live import LivePanel
from app.panels.sources.measured import MeasuredPanel
from app.panels.sources.panel import Panel
from app.panels.sources.recorded import RecordedPanel
from app.shell import Shell
from app.state.sources.live import Live
from app.state.sources.measured import Measured
from app.state.sources.recorded import Recorded
from app.state.sources.source import Source

_PANELS: dict[type[Source], type[Panel[Any]]] = {Live: LivePanel, Recorded: RecordedPanel, Measured: MeasuredPanel}


def panel_of(shell: Shell) -> Panel[Any]:
    source = shell.lab.source
    return _PANELS[type(source)](shell, source)
