"""Searches of the open case's marks, in the background."""

from collections.abc import Sequence

from workstation.casework.edits import OpenKnownPrints
from workstation.casework.marks import Mark
from workstation.workspace.events import Event
from workstation.workspace.workspace import Workspace

_LANE = "search"


class Searching:
    def __init__(self, workspace: Workspace) -> None:
        self.progressed = Event[str, int, int]()
        self._workspace, self.is_running = workspace, False
        workspace.opened.connect(self.cancel)
        workspace.examiner_changed.connect(self.cancel)

    @property
    def is_possible(self) -> bool:
        return self._workspace.can_sign and not self.is_running

    def start(self, marks: Sequence[Mark]) -> None:
        workspace, case = self._workspace, self._workspace.case
        workspace.save_pending()
        marks = [case.mark(mark.id) for mark in marks]

        def failed(message: str) -> None:
            self._end()
            workspace.notice.emit(message)

        self.is_running = True
        self.progressed.emit("Searching", 0, len(marks))
        workspace.jobs.start(
            _LANE,
            lambda progress: case.searcher.search(marks, progress),
            lambda _: self._finish([case.mark(mark.id) for mark in marks]),
            failed,
            self.progressed.emit,
        )
        workspace.changed.emit()

    def _finish(self, marks: Sequence[Mark]) -> None:
        workspace, known = self._workspace, self._workspace.case.known
        if signed := [OpenKnownPrints(mark) for mark in marks if mark.analysis.signature]:
            workspace.attempt(lambda: workspace.case.apply(*signed))
        self._end()
        if len(marks) == 1:
            return
        searches = list(filter(None, map(known.search, marks)))
        words = f"{len(marks):,} marks were searched."
        if searches:
            words += f" A print stands out for {sum(search.has_one_standing_out for search in searches):,}."
        if waiting := len(marks) - len(searches):
            words += f" The results for {waiting:,} wait until you have signed their analysis."
        workspace.notice.emit(words)

    def cancel(self) -> None:
        if self.is_running:
            self._workspace.jobs.cancel_lane(_LANE)
            self._end()

    def _end(self) -> None:
        self.is_running = False
        self.progressed.emit("", 0, 0)
        self._workspace.changed.emit()
