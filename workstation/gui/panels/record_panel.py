"""The rest of the examiner's record: value, complexity, substrate, development, notes and minutiae."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QComboBox, QLineEdit, QPlainTextEdit, QWidget

from workstation.casework.analysis import COMPLEXITIES, VALUES, Analysis
from workstation.casework.edits import DecideValue, Write
from workstation.core.levels import CONFIDENCE_COLOURS
from workstation.gui.panels.autosave import Autosave
from workstation.gui.viewer.minutia_tool import MinutiaTool, adopt_machine_minutiae
from workstation.gui.viewer.viewer import Viewer
from workstation.gui.widgets import button, choice, choose, column, form, holding, label, row, swatch
from workstation.workspace.workspace import Workspace


class RecordPanel(QWidget):
    def __init__(self, workspace: Workspace, viewer: Viewer, save_as_case: Callable[[], None]) -> None:
        super().__init__()
        self._workspace, self._viewer = workspace, viewer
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
        self.styles = {
            "type": choice({"ending": "Ending", "bifurcation": "Bifurcation", "other": "Undecided"}),
            "colour": choice({"green": "Certain", "yellow": "Probable", "red": "Doubtful"}),
        }
        for place, colour in enumerate(CONFIDENCE_COLOURS.values()):
            self.styles["colour"].setItemIcon(place, swatch(colour))
        self.adopt_button = button("Adopt the machine's", lambda: adopt_machine_minutiae(workspace))
        self._count, self.history = label(bold=True), label(faint=True)
        fields = form({name.capitalize(): field for name, field in (self.choices | self.lines).items()})
        self._form = holding(
            column(
                fields,
                self.history,
                self.notes,
                self._count,
                row(*self.styles.values()),
                row(button("Mark minutiae", self.mark_minutiae), self.adopt_button),
            )
        )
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
        for name, box in self.styles.items():
            box.activated.connect(lambda _, name=name, box=box: self._restyle(name, box.currentData()))

    def _record(self, field: str, value: str, at_once: bool = False) -> None:
        mark = self._workspace.mark
        if mark and self._workspace.can_record:
            self._autosave.note(field, DecideValue(mark, value) if field == "value" else Write(mark, value, field))
            if at_once:
                self._autosave.flush()

    def mark_minutiae(self) -> None:
        def style() -> dict[str, Any]:
            return {name: box.currentData() for name, box in self.styles.items()}

        self._workspace.layers.switch("own", True)
        self._viewer.use_tool(MinutiaTool(self._viewer.tool_sketch, self._workspace, style))
        self._viewer.setFocus()

    def _restyle(self, name: str, value: str) -> None:
        if isinstance(tool := self._viewer.tool, MinutiaTool):
            tool.restyle(**{name: value})

    def refresh(self) -> None:
        workspace = self._workspace
        analysis = workspace.mark.analysis if workspace.mark else Analysis("")
        self._form.setVisible(bool(workspace.case.path))
        self._invitation.setVisible(not workspace.case.path)
        self._form.setEnabled(workspace.can_record)
        self.adopt_button.setEnabled(bool(workspace.assessment and workspace.assessment.minutiae))
        self._count.setText(f"My minutiae: {len(analysis.markup.minutiae)}")
        self.history.setText("\n".join(analysis.values_in_words()))
        self.history.setVisible(bool(analysis.values))
        for name, box in self.choices.items():
            choose(box, getattr(analysis, name))
        for name, line in self.lines.items():
            if line.text() != getattr(analysis, name):
                line.setText(getattr(analysis, name))
        if self.notes.toPlainText() != analysis.notes:
            self.notes.setPlainText(analysis.notes)
