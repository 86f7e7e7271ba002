import threading

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QDialog, QDialogButtonBox, QFileDialog, QLineEdit, QMessageBox

from workstation.core.settings import change_settings
from workstation.gui.window import Window


class User:
    """Drives the real window with keys, clicks and menu actions. Only the system's file dialogs are stood in for."""

    def __init__(self, qtbot, monkeypatch):
        self.qtbot, self._monkeypatch = qtbot, monkeypatch
        self.start()

    def start(self):
        self.window = Window()
        self.workspace, self.pane = self.window.workspace, self.window.viewer
        self.window.show()
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)

    def quit(self):
        if not self.window.close():
            self.answer("Discard and quit")
        assert not self.window.isVisible()
        self.window.deleteLater()
        self.qtbot.wait(1)

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=120_000)

    def settle(self):
        for _ in range(2):
            self.qtbot.wait(80)
            self.wait(lambda: self.workspace.jobs.is_idle)

    def open(self, *paths):
        self.window.files.open_paths(list(map(str, paths)))
        self.settle()

    def choosing(self, path):
        answers = {
            "getSaveFileName": (str(path), ""),
            "getOpenFileName": (str(path), ""),
            "getOpenFileNames": ([str(path)], ""),
            "getExistingDirectory": str(path),
        }
        for name, answer in answers.items():
            self._monkeypatch.setattr(QFileDialog, name, lambda *_, answer=answer: answer)

    def menu(self, name):
        action = self.window.commands.named[name]
        assert action.isEnabled(), name
        action.trigger()

    def dialog(self, kind=QDialog):
        self.wait(lambda: self._open(kind))
        return self._open(kind)[-1]

    def _open(self, kind):
        return [dialog for dialog in self.window.findChildren(kind) if dialog.isVisible()]

    def accept(self):
        self.dialog().findChild(QDialogButtonBox).button(QDialogButtonBox.StandardButton.Ok).click()
        self.settle()

    def give_reason(self, reason):
        self.dialog().findChild(QLineEdit).setText(reason)
        self.accept()

    def answer(self, words="OK"):
        """Presses a message's button, and returns the message."""
        box = self.dialog(QMessageBox)
        text = f"{box.text()}\n{box.detailedText()}"
        next(button for button in box.buttons() if words in button.text()).click()
        self.settle()
        return text

    def focus(self):
        self.window.activateWindow()
        self.wait(self.window.isActiveWindow)
        return QApplication.focusWidget() or self.window

    def keys(self, *keys):
        for key in keys:
            self.qtbot.keyClick(self.focus(), key)

    def at(self, x, y):
        return self.pane.on_screen(x, y).toPoint()

    def click(self, x, y, button=Qt.MouseButton.LeftButton):
        self.qtbot.mouseClick(self.pane.viewport(), button, pos=self.at(x, y))

    def drag(self, start, end):
        self.qtbot.mousePress(self.pane.viewport(), Qt.MouseButton.LeftButton, pos=self.at(*start))
        self.qtbot.mouseMove(self.pane.viewport(), self.at(*end) + QPoint(1, 0))
        self.qtbot.mouseRelease(self.pane.viewport(), Qt.MouseButton.LeftButton, pos=self.at(*end))

    def colour_at(self, x, y):
        return self.pane.viewport().grab().toImage().pixelColor(self.at(x, y)).getRgb()[:3]


@pytest.fixture
def user(qtbot, monkeypatch):
    change_settings(examiner="Ann")
    person = User(qtbot, monkeypatch)
    yield person
    unread = [box.text() for box in person.window.findChildren(QMessageBox) if box.isVisible()]
    person.quit()
    assert not unread and sum(not thread.daemon for thread in threading.enumerate()) == 1
