"""Saves what is typed or dragged a moment after it stops changing, and always before the mark is left."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from workstation.casework.edits import Change
from workstation.workspace.workspace import Workspace


class Autosave:
    def __init__(self, panel: QWidget, workspace: Workspace, refresh: Callable[[], None]) -> None:
        self._workspace, self._refresh = workspace, refresh
        self._pending: dict[str, Change[Any]] = {}
        self._is_filling = False
        self._timer = QTimer(panel, singleShot=True, interval=500, timeout=self.flush)
        workspace.leaving_mark.connect(self.flush)
        workspace.changed.connect(self._fill)

    def _fill(self) -> None:
        """Not while something is unsaved, and without taking the panel's own filling for an edit."""
        if not self._pending:
            self._is_filling = True
            self._refresh()
            self._is_filling = False

    def note(self, field: str, change: Change[Any]) -> None:
        """The first change of a field is kept up to date, since it knows what the examiner began from."""
        if not self._is_filling:
            self._pending[field] = replace(self._pending.get(field, change), new=change.new)
            self._timer.start()

    def flush(self) -> None:
        while self._pending:
            change = self._pending.pop(next(iter(self._pending)))
            self._workspace.apply(change, unsaved=change.new if isinstance(change.new, str) else "")
