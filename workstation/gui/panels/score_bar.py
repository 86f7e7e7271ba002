"""Where the examiner types a score: two digits and Enter save it and go to the next mark."""

from PySide6.QtCore import QRegularExpression, Qt
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from workstation.casework.analysis import SIGMAS
from workstation.casework.edits import GiveScore
from workstation.gui.panels.worklist import Worklist
from workstation.gui.preferences import preferences
from workstation.gui.widgets import button, choice, choose, column, label, row
from workstation.workspace.workspace import Workspace


class ScoreBar(QWidget):
    def __init__(self, workspace: Workspace, worklist: Worklist, resting_focus: QWidget) -> None:
        super().__init__()
        self._workspace, self._worklist, self._resting_focus = workspace, worklist, resting_focus
        self.field = QLineEdit(placeholderText="Score", maximumWidth=60, alignment=Qt.AlignmentFlag.AlignCenter)
        self.field.setValidator(QRegularExpressionValidator(QRegularExpression("[0-9]{0,3}"), self))
        self.out_of = choice({100: "of 100", 10: "of 10"})
        self.confidence = choice(
            {name: f"{name.capitalize()} confidence" if name else "Confidence…" for name in SIGMAS}
        )
        choose(self.out_of, preferences().value("out_of", 100, int))
        self.out_of.activated.connect(lambda: preferences().setValue("out_of", self.out_of.currentData()))
        self.state = label(faint=True)
        layout = column(
            row(self.field, self.out_of, self.confidence), row(self.state, button("Save", lambda: self.save(False)))
        )
        layout.setContentsMargins(8, 4, 8, 2)
        self.setLayout(layout)
        self.field.returnPressed.connect(
            lambda: self.save(not QApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier)
        )
        workspace.leaving_mark.connect(self.field.clear)
        workspace.changed.connect(self.refresh)

    def begin_with(self, digit: str) -> None:
        self.field.setFocus()
        self.field.setText(digit)

    def save(self, go_on: bool) -> None:
        workspace, mark = self._workspace, self._workspace.mark
        if not mark or not self.field.text():
            return
        following = self._worklist.neighbour(1)  # before the score can move this mark in the list
        given = int(self.field.text()), self.out_of.currentData(), self.confidence.currentData()
        if workspace.apply(GiveScore(mark, *given)):
            self.field.clear()
            self._resting_focus.setFocus()
            if go_on and following:
                workspace.show(following)

    def refresh(self) -> None:
        workspace = self._workspace
        self.setVisible(bool(workspace.case.path))
        self.setEnabled(workspace.can_record)
        own = workspace.mark.analysis.score if workspace.mark else None
        hint = (
            "Type a score; Enter goes on." if workspace.case.examiner else "To score, give your name in the Case menu."
        )
        self.state.setText(f"Yours: {own}" if own else hint)
