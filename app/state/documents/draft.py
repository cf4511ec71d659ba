"""The lesson that is being written. It outlasts whatever is open, so that its steps can come from any scene."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from app.state.documents.lessons import MOST_STEPS, Lesson, LessonStep
from physics import InputError
from physics.support import _

_MOST_UNDONE = 100


@dataclass(eq=False)
class Draft:
    lesson: Lesson = field(default_factory=lambda: Lesson("", "", []))
    path: Path | None = None  # where it was read or last saved
    saved: Lesson | None = None  # what that file holds
    chosen: int = 0  # a step
    past: list[tuple[Lesson, int]] = field(default_factory=list)

    @property
    def unsaved(self) -> bool:
        return bool(self.lesson.steps) and self.lesson is not self.saved

    @property
    def title(self) -> str:
        return self.lesson.title or _("My lesson")

    def change(self, lesson: Lesson, chosen: int | None = None) -> None:
        self.past = [*self.past[-_MOST_UNDONE:], (self.lesson, self.chosen)]
        self.lesson, self.chosen = lesson, max(min(self.chosen if chosen is None else chosen, len(lesson.steps) - 1), 0)

    def undo(self) -> None:
        self.lesson, self.chosen = self.past.pop()

    def insert(self, place: int, step: LessonStep) -> None:
        if len(steps := self.lesson.steps) >= MOST_STEPS:
            raise InputError(_("step: a lesson has from 1 to {limit} steps").format(limit=MOST_STEPS))
        self.change(replace(self.lesson, steps=[*steps[:place], step, *steps[place:]]), place)

    def copy(self) -> None:
        self.insert(self.chosen + 1, self.lesson.steps[self.chosen])

    def remove(self) -> None:
        self.change(replace(self.lesson, steps=[s for n, s in enumerate(self.lesson.steps) if n != self.chosen]))

    def move(self, direction: int) -> None:
        steps = list(self.lesson.steps)
        steps.insert(self.chosen + direction, steps.pop(self.chosen))
        self.change(replace(self.lesson, steps=steps), self.chosen + direction)
