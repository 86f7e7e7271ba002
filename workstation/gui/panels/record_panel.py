"""The rest of the examiner's record: value, complexity, substrate, development and notes."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox, QLineEdit, QPlainTextEdit, QWidget

from workstation.casework.analysis import COMPLEXITIES, VALUES, Analysis
from workstation.casework.edits import DecideValue, Write
from workstation.gui.panels.autosave import Autosave
from workstation.gui.widgets import button, choice, choose, column, form, holding, label
from workstation.workspace.workspace import Workspace


class RecordPanel(QWidget):
    def __init__(self, workspace: Workspace, save_as_case: Callable[[], None]) -> None:
        super().__init__()
        self._workspace = workspace
        self._autosave = Autosave(self, workspace, self.refresh)
        self.choices: dict[str, QComboBox] = {
            "value": choice({"": "Not decided", **VALUES}),
            "complexity": choice({"": "Not decided", **COMPLEXITIES}),
        }
        self.lines = {
            "substrate": QLineEdit(placeholderText="Paper, glass, tape…"),
            "development": QLineEdit(placeholderText="Powder, ninhydrin…"),
        }
        self.notes = QPlainTextEdit(placeholderText="Notes are saved as you type.", tabChangesFocus=True)
        self.history = label(faint=True)
        fields = form({name.capitalize(): field for name, field in (self.choices | self.lines).items()})
        self._form = holding(column(fields, self.history, self.notes))
        self._invitation = holding(
            column(
                label("Your judgement is kept in a case, with an audit trail."),
                button("Save as a case…", save_as_case),
                None,
            )
        )
        self.setLayout(column(self._form, self._invitation))
        for name, box in self.choices.items():
            box.activated.connect(lambda _, name=name, box=box: self._record(name, box.currentData(), at_once=True))
        for name, line in self.lines.items():
            line.textEdited.connect(lambda text, name=name: self._record(name, text))
        self.notes.textChanged.connect(lambda: self._record("notes", self.notes.toPlainText()))

    def _record(self, field: str, value: str, at_once: bool = False) -> None:
        mark = self._workspace.mark
        if mark and self._workspace.can_record:
            self._autosave.note(field, DecideValue(mark, value) if field == "value" else Write(mark, value, field))
            if at_once:
                self._autosave.flush()

    def refresh(self) -> None:
        workspace = self._workspace
        analysis = workspace.mark.analysis if workspace.mark else Analysis("")
        self._form.setVisible(bool(workspace.case.path))
        self._invitation.setVisible(not workspace.case.path)
        self._form.setEnabled(workspace.can_record)
        self.history.setText("\n".join(analysis.values_in_words()))
        self.history.setVisible(bool(analysis.values))
        for name, box in self.choices.items():
            choose(box, getattr(analysis, name))
        for name, line in self.lines.items():
            if line.text() != getattr(analysis, name):
                line.setText(getattr(analysis, name))
        if self.notes.toPlainText() != analysis.notes:
            self.notes.setPlainText(analysis.notes)
