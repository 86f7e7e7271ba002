"""Asks the network which steps it reads best. Only steps come back, never a score, so a blind examiner stays blind."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from workstation.gui.widgets import button, confirm, label, row
from workstation.processing.step import Step
from workstation.workspace.workspace import Workspace

_LANE = "suggest"
_HINT = "Hold O to see the original."


class SuggestBar(QWidget):
    def __init__(
        self, workspace: Workspace, has_steps: Callable[[], bool], take: Callable[[tuple[Step, ...]], None]
    ) -> None:
        super().__init__()
        self._workspace, self._take, self._has_steps = workspace, take, has_steps
        self.button, self.note = button("Suggest", self.suggest), label(_HINT, faint=True)
        self.button.setToolTip(
            "Tries colour mixes, pattern removal and contrast, and offers what the network reads best"
        )
        layout = row(self.button, self.note)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._asked_for: object = None
        workspace.changed.connect(self._drop_if_stale)

    def _subject(self) -> object:
        workspace, mark = self._workspace, self._workspace.mark
        return mark and (workspace.case, mark.id, mark.examiner, mark.box, bool(mark.analysis.signature))

    def _drop_if_stale(self) -> None:
        if self._asked_for and self._asked_for != self._subject():
            self._asked_for = None
            self._workspace.jobs.cancel_lane(_LANE)
            self._rest(_HINT)

    def _rest(self, note: str) -> None:
        self.button.setEnabled(True)
        self.note.setText(note)

    def suggest(self) -> None:
        workspace, mark = self._workspace, self._workspace.mark
        if not mark or not self.button.isEnabled():
            return
        results, scale, self._asked_for = workspace.case.results, workspace.assessed.scale, self._subject()
        self.button.setEnabled(False)
        self.note.setText("Trying steps…")
        workspace.jobs.start(_LANE, lambda _: results.suggest(mark, scale), self._offer, self._rest)

    def _offer(self, steps: tuple[Step, ...]) -> None:
        def take() -> None:
            if self._asked_for:
                self._take(steps)
                self.note.setText(f"Undo takes it back. {_HINT}")

        self._rest(_HINT if steps else "No steps are suggested.")
        if steps and self._has_steps():
            titles = ", ".join(step.title.lower() for step in steps)
            confirm(self, f"Replace your steps with those suggested: {titles}?", "Replace", take)
        elif steps:
            take()
