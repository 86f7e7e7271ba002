"""Starts Qt and the window."""

import signal
import sys
from collections.abc import Sequence

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from workstation.core.crash_log import explain
from workstation.core.paths import resource
from workstation.gui.widgets import TITLE, tell
from workstation.gui.window import Window


def run(paths: Sequence[str]) -> int:
    application = QApplication(sys.argv[:1], applicationName=TITLE)
    application.setWindowIcon(QIcon(str(resource("icon.png"))))
    window = Window()
    sys.excepthook = lambda _kind, error, _traceback: tell(window, explain(error))
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, lambda *_: window.close())
    window.workspace.closing.connect(lambda: QTimer.singleShot(0, application.exit))  # even with a dialog open
    window.show()
    window.files.open_paths(paths)
    return application.exec()
