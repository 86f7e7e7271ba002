"""Saves what is typed or dragged a moment after it stops changing, and always before the mark is left."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from workstation.casework.audit import Key
from workstation.gui.workspace import Workspace


class Autosave:
    def __init__(self, panel: QWidget, workspace: Workspace, refresh: Callable[[], None]) -> None:
        self._workspace, self._refresh = workspace, refresh
        self._pending: dict[Key, tuple[str, Any, Any]] = {}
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

    def note(self, action: str, key: Key, value: Any) -> None:
        if not self._is_filling:
            before = self._pending[key][2] if key in self._pending else self._workspace.case.store.get(key)
            self._pending[key] = action, value, before
            self._timer.start()

    def flush(self) -> None:
        case = self._workspace.case
        for key, (action, value, before) in list(self._pending.items()):
            del self._pending[key]
            self._workspace.edit(
                partial(case.change, action, {key: value}, {key: before}), value if isinstance(value, str) else ""
            )
