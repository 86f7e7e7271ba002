"""Menus as tables of actions, each with the condition under which it is enabled."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from workstation.workspace.workspace import Workspace

Condition = Callable[[], object]
_TOOLBAR_GROUPS = (
    ("Open",),
    ("Fit", "1:1", "Side by side"),
    ("Rectangle", "Polygon", "Ruler", "Measure", "Minutiae"),
    ("Undo", "Redo"),
    ("Compare prints", "Report"),
)


class Actions:
    """`named` finds an action by its words, without the & and the dots."""

    def __init__(self, window: QMainWindow, workspace: Workspace) -> None:
        self.window, self.workspace = window, workspace
        self.named: dict[str, QAction] = {}
        self._on_toolbar: dict[str, QAction] = {}
        self._conditions: dict[QAction, Condition] = {}
        workspace.changed.connect(self.refresh)

    def menu(self, title: str) -> QMenu:
        return self.window.menuBar().addMenu(title)

    def add(
        self,
        menu: QMenu,
        text: str,
        run: Callable[[], object],
        *,
        key: str = "",
        when: Condition | None = None,
        toolbar: str = "",
    ) -> QAction:
        """`key` may name several, with spaces between. `toolbar` is its name there."""
        action = self.named[text.replace("&", "").rstrip("…")] = menu.addAction(text)
        action.setShortcuts([QKeySequence(one) for one in key.split()])
        shortcut = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(f"{text.replace('&', '')}  {shortcut}")
        action.triggered.connect(lambda: self.workspace.attempt(run))
        if toolbar:
            action.setIconText(toolbar)
            self._on_toolbar[toolbar] = action
        if when:
            self._conditions[action] = when
        return action

    def add_switch(
        self,
        menu: QMenu,
        text: str,
        run: Callable[[bool], object],
        *,
        is_on: bool = False,
        key: str = "",
        when: Condition | None = None,
        toolbar: str = "",
    ) -> QAction:
        action: QAction = self.add(menu, text, lambda: run(action.isChecked()), key=key, when=when, toolbar=toolbar)
        action.setCheckable(True)
        action.setChecked(is_on)
        return action

    def refresh(self) -> None:
        for action, condition in self._conditions.items():
            action.setEnabled(bool(condition()))

    def fill_toolbar(self) -> None:
        toolbar = self.window.addToolBar("Tools")
        toolbar.setObjectName("Tools")
        toolbar.setMovable(False)
        toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
        for group in _TOOLBAR_GROUPS:
            if toolbar.actions():
                toolbar.addSeparator()
            toolbar.addActions([self._on_toolbar[name] for name in group])
