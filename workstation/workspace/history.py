"""The edits that can be undone and redone."""

from dataclasses import dataclass

from workstation.casework.case import Case
from workstation.casework.edits import Edit, MarkEdit


@dataclass(frozen=True)
class Step:
    """`mark` is the id of the one that the examiner was working on."""

    edits: list[Edit]
    mark: int | None


class History:
    """A step that its guard refuses is dropped, so that the one before it can be reached."""

    def __init__(self, case: Case) -> None:
        self._case = case
        self.undoable: list[Step] = []
        self.redoable: list[Step] = []

    def apply(self, *edits: Edit) -> None:
        if undoing := self._case.apply(*edits):
            self.undoable.append(Step(undoing, edits[0].mark.id if isinstance(edits[0], MarkEdit) else None))
            self.redoable.clear()

    def undo(self) -> None:
        self._take("Undo", self.undoable.pop(), self.redoable)

    def redo(self) -> None:
        self._take("Redo", self.redoable.pop(), self.undoable)

    def _take(self, action: str, step: Step, way_back: list[Step]) -> None:
        if edits := self._case.apply(*step.edits, action=action):
            way_back.append(Step(edits, step.mark))
