"""The notice above the viewer, and progress with a way to cancel."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QFrame, QProgressBar, QProgressDialog, QWidget

from workstation.core.progress import Progress
from workstation.gui.widgets import TITLE, button, label, row, tell
from workstation.workspace.workspace import Workspace


class Notices(QFrame):
    """They stay until dismissed, and never stop the work."""

    def __init__(self) -> None:
        super().__init__(autoFillBackground=True, frameShape=QFrame.Shape.StyledPanel, visible=False)
        self.setBackgroundRole(QPalette.ColorRole.AlternateBase)
        self.messages: list[str] = []
        self._text = label(bold=True)
        self._more = button("Show all", lambda: tell(self, f"{len(self.messages)} notices.", "\n".join(self.messages)))
        layout = row(self._text, self._more, button("Dismiss", self.dismiss))
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def add(self, message: str) -> None:
        if message not in self.messages[-20:]:
            self.messages.append(message)
        others = len(self.messages) - 1
        self._text.setText(f"{message[:400]} (and {others} more)" if others else message[:400])
        self._more.setVisible(len(self.messages) > 1 or len(message) > 400)
        self.show()

    def dismiss(self) -> None:
        self.messages.clear()
        self.hide()


class ProgressLine(QWidget):
    def __init__(self, cancel: Callable[[], None]) -> None:
        super().__init__(visible=False)
        self._bar = QProgressBar(minimumWidth=230, maximumHeight=18)
        self.cancel_button = button("Cancel", cancel)
        self.cancel_button.setMaximumHeight(22)
        layout = row(self._bar, self.cancel_button)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)

    def report(self, title: str, done: int, total: int) -> None:
        self.setVisible(done < total)
        self._bar.setRange(0, max(total, 1))
        self._bar.setValue(done)
        self._bar.setFormat(f"{title}: %v of %m")


def run_modally(
    parent: QWidget, workspace: Workspace, work: Callable[[Progress], Any], done: Callable[[Any], Any]
) -> None:
    """The window stays drawn, but takes no edits until the work ends or is cancelled."""
    workspace.leaving_mark.emit()
    dialog = QProgressDialog(
        "Working…", "Cancel", 0, 0, parent, windowTitle=TITLE, autoClose=False, autoReset=False, minimumDuration=0
    )
    dialog.setWindowModality(Qt.WindowModality.WindowModal)
    bar = QProgressBar(maximum=0)
    dialog.setBar(bar)

    def shown(title: str, count: int, total: int) -> None:
        dialog.setLabelText(title)
        bar.setRange(0, total)
        bar.setValue(count)  # the dialog's own setValue would run the event loop

    def close() -> None:
        dialog.hide()
        dialog.deleteLater()

    def finishing(handler: Callable[[Any], Any]) -> Callable[[Any], None]:
        def finish(outcome: Any) -> None:
            close()
            handler(outcome)

        return finish

    job = workspace.jobs.start("modal", work, finishing(done), finishing(lambda message: tell(parent, message)), shown)
    dialog.canceled.connect(job.cancel)
    dialog.canceled.connect(close)
    dialog.show()
