"""Forms for a case's details and the examiner's name."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QWidget

from workstation.casework.case import Case
from workstation.core.errors import UsageError
from workstation.core.settings import change_settings, load_settings
from workstation.gui.widgets import ask
from workstation.gui.workspace import Workspace


def _become(workspace: Workspace, name: str) -> bool:
    def change() -> None:
        if not name.strip():
            raise UsageError("Give the examiner's name. It is recorded with every edit.")
        change_settings(examiner=name.strip())
        if name != workspace.case.examiner:
            workspace.work_as(name)

    return workspace.attempt(change)


def ask_examiner(parent: QWidget, workspace: Workspace) -> None:
    name = QLineEdit(workspace.case.examiner, maxLength=100)
    ask(
        parent,
        "Examiner",
        {"Your name": name},
        lambda: _become(workspace, name.text()),
        "Scores and edits are recorded under this name.",
    )


def ask_case_details(
    parent: QWidget, workspace: Workspace, title: str, case: Case | None, save: Callable[[dict[str, str], bool], bool]
) -> None:
    """For `case`, or for a new one. `save` gets the details and whether scoring is blind, and says if it is done."""
    lines = {
        name: QLineEdit(case.detail(name) if case else "", objectName=name) for name in ("number", "exhibits", "lab")
    }
    lines["lab"].setText(case.detail("lab") if case else load_settings().lab)
    notes = QPlainTextEdit(case.detail("notes") if case else "")
    examiner = QLineEdit(workspace.case.examiner, maxLength=100, objectName="examiner")
    notes.setTabChangesFocus(True)
    blind = QCheckBox("Blind: hide the model's result until I have scored", checked=case.is_blind if case else True)

    def accept() -> bool:
        if not _become(workspace, examiner.text()):
            return False
        if not case:
            change_settings(lab=lines["lab"].text())
        return save(
            {**{name: line.text() for name, line in lines.items()}, "notes": notes.toPlainText()}, blind.isChecked()
        )

    fields = {
        "Case number": lines["number"],
        "Exhibits": lines["exhibits"],
        "Laboratory": lines["lab"],
        "Examiner": examiner,
    }
    ask(parent, title, {**fields, "Notes": notes, "": blind}, accept)
