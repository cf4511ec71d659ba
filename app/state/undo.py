"""The undo and redo stacks, bounded in memory."""

from dataclasses import dataclass

from app.state.documents import Document
from app.state.sources import Recorded
from app.state.view import View
from physics.files import MEGABYTE
from physics.history import Checkpoint

_MOST_BYTES = 128 * MEGABYTE
_MOST_STEPS = 200


@dataclass(frozen=True, eq=False)
class Memento:
    document: Document
    view: View
    state: Checkpoint | Recorded
    revision: object

    @property
    def nbytes(self) -> int:
        return self.state.nbytes if isinstance(self.state, Checkpoint) else _MOST_BYTES // 3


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
