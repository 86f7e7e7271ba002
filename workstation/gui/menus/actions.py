"""Menus as tables of actions, each with the condition under which it is enabled."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from workstation.gui.workspace import Workspace

_TOOLBAR = (
    *(
        "Open",
        "",
        "Fit",
        "1:1",
        "Side by side",
        "",
        "Rectangle",
        "Polygon",
        "Ruler",
        "Minutiae",
        "",
        "Undo",
        "Redo",
        "",
        "Report",
    ),
)


class Actions:
    """`named` finds an action by its words, without the & and the dots."""

    def __init__(self, window: QMainWindow, workspace: Workspace) -> None:
        self.window, self.workspace = window, workspace
        self.named: dict[str, QAction] = {}
        self._on_toolbar: dict[str, QAction] = {}
        self._conditions: dict[QAction, Callable[[], Any]] = {}
        workspace.changed.connect(self.refresh)

    def menu(self, title: str) -> QMenu:
        return self.window.menuBar().addMenu(title)

    def add(
        self,
        menu: QMenu,
        text: str,
        run: Callable[..., Any],
        key: str = "",
        when: Callable[[], Any] | None = None,
        short: str = "",
        checked: bool | None = None,
    ) -> QAction:
        """With `checked` it is a switch, and `run` gets its state."""
        action = self.named[text.replace("&", "").rstrip("…")] = menu.addAction(text)
        action.setShortcuts([QKeySequence(one) for one in key.split()])
        if short:
            action.setIconText(short)
            self._on_toolbar[short] = action
        action.setToolTip(
            f"{text.replace('&', '')}  {action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)}"
        )
        action.setCheckable(checked is not None)
        action.setChecked(bool(checked))
        arguments = (lambda: ()) if checked is None else (lambda: (action.isChecked(),))
        action.triggered.connect(lambda: self.workspace.attempt(lambda: run(*arguments())))
        if when:
            self._conditions[action] = when
        return action

    def refresh(self) -> None:
        for action, condition in self._conditions.items():
            action.setEnabled(bool(condition()))

    def fill_toolbar(self) -> None:
        toolbar = self.window.addToolBar("Tools")
        toolbar.setObjectName("Tools")
        toolbar.setMovable(False)
        toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
        for short in _TOOLBAR:
            toolbar.addAction(self._on_toolbar[short]) if short else toolbar.addSeparator()
