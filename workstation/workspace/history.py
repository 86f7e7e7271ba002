"""The edits that can be undone and redone."""

from workstation.casework.case import Case
from workstation.casework.edits import Edit


class History:
    """A step that its guard refuses is dropped, so that the one before it can be reached."""

    def __init__(self, case: Case) -> None:
        self._case = case
        self.undoable: list[list[Edit]] = []
        self.redoable: list[list[Edit]] = []

    def apply(self, *edits: Edit) -> None:
        if undoing := self._case.apply(*edits):
            self.undoable.append(undoing)
            self.redoable.clear()

    def undo(self) -> None:
        if redoing := self._case.apply(*self.undoable.pop(), action="Undo"):
            self.redoable.append(redoing)

    def redo(self) -> None:
        if undoing := self._case.apply(*self.redoable.pop(), action="Redo"):
            self.undoable.append(undoing)
