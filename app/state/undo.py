"""The undo and redo stacks, bounded in memory."""

from dataclasses import dataclass, replace

from app.state.documents import Document
from app.state.scales import Scales
from app.state.sources import Live, Recorded
from app.state.view import View
from physics.support.files import MEGABYTE
from physics.timeline.history import Checkpoint, History, Script

_MOST_BYTES = 128 * MEGABYTE
_MOST_STEPS = 200
_MOST_REPLAYED_WORK = 20_000_000  # about half a second


@dataclass(frozen=True, eq=False)
class RunState:
    present: Checkpoint
    script: Script
    in_past: bool
    ghost: History | None

    @classmethod
    def of(cls, live: Live) -> "RunState":
        return cls(live.checkpoint(), live.script(), live.in_past, live.ghost)

    @property
    def is_quick_to_replay(self) -> bool:
        return self.present.snapshot.work - self.script.start.work < _MOST_REPLAYED_WORK


@dataclass(frozen=True, eq=False)
class Memento:
    document: Document
    view: View
    state: RunState | Recorded
    revision: object
    scales: Scales

    @property
    def nbytes(self) -> int:
        return 2 * self.state.present.nbytes if isinstance(self.state, RunState) else _MOST_BYTES // 3


class UndoStacks:
    def __init__(self) -> None:
        self.past: list[Memento] = []
        self.future: list[Memento] = []
        self.gesture: object = None  # edits with the same one are undone together

    def push(self, memento: Memento, gesture: object = None) -> None:
        self.past.append(memento)
        self.future.clear()
        self.gesture = gesture
        while len(self.past) > 1 and (
            len(self.past) > _MOST_STEPS or sum(each.nbytes for each in self.past) > _MOST_BYTES
        ):
            del self.past[0]

    def swap(self, present: Memento, backwards: bool) -> Memento:
        """Leave the present on one stack, and take the top of the other."""
        source, sink = (self.past, self.future) if backwards else (self.future, self.past)
        sink.append(present)
        self.gesture = None
        return source.pop()

    def rebind(self, old: Document, new: Document) -> None:
        """After a save: undoing edits must not undo which file is open, or what it holds."""
        for stack in (self.past, self.future):
            stack[:] = [replace(each, document=new) if each.document is old else each for each in stack]
        self.gesture = None
