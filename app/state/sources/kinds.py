"""Which source plays which kind of document."""

from app.state.documents.document import Checked, Document
from app.state.sources.live import Live
from app.state.sources.measured import Measured
from app.state.sources.recorded import Recorded
from app.state.sources.source import Source
from physics.measuring import Measurement


def open_source(document: Document) -> Source:
    match document.content:
        case Checked() as checked:
            return Recorded(checked)
        case Measurement() as measurement:
            return Measured(measurement, document.run)
    assert document.scene
    return Live(document.scene.world(document.ids))
