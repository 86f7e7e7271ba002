"""Forms for a case's details and the examiner's name."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QWidget

from workstation.casework.case import Case
from workstation.casework.view import Details
from workstation.core.errors import UsageError
from workstation.core.settings import change_settings, load_settings
from workstation.gui.widgets import ask
from workstation.workspace.workspace import Workspace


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
    parent: QWidget, workspace: Workspace, title: str, case: Case | None, save: Callable[[Details, bool], bool]
) -> None:
    """For `case`, or for a new one. `save` gets the details and whether scoring is blind, and says if it is done."""
    known = case.details if case else Details(lab=load_settings().lab)
    number, lab = QLineEdit(known.number, objectName="number"), QLineEdit(known.lab, objectName="lab")
    received, notes = QLineEdit(known.exhibits, objectName="exhibits"), QPlainTextEdit(known.notes)
    examiner = QLineEdit(workspace.case.examiner, maxLength=100, objectName="examiner")
    notes.setTabChangesFocus(True)
    blind = QCheckBox(
        "Blind: hide the model's result and others' work until I have scored", checked=case.is_blind if case else True
    )

    def accept() -> bool:
        if not _become(workspace, examiner.text()):
            return False
        if not case:
            change_settings(lab=lab.text())
        return save(Details(number.text(), received.text(), lab.text(), notes.toPlainText()), blind.isChecked())

    fields = {"Case number": number, "Exhibits received": received, "Laboratory": lab, "Examiner": examiner}
    ask(parent, title, {**fields, "Notes": notes, "": blind}, accept)
