"""Signing, verifying, exhibits and splitting, in the real window."""

from PySide6.QtCore import QItemSelectionModel, Qt
from PySide6.QtWidgets import QComboBox, QLineEdit

from tests.casework.steps import do, markup, sign
from tests.helpers import pdf_pages, sample
from workstation.casework import edits
from workstation.casework.case import Case
from workstation.casework.verification import State
from workstation.gui.dialogs.compare_dialog import CompareDialog
from workstation.gui.dialogs.report_dialog import ReportDialog
from workstation.gui.panels.worklist_rows import status_line
from workstation.processing.adjustments import Adjustments
from workstation.processing.tone_steps import Invert


def decide(user, value):
    box = user.window.record_panel.choices["value"]
    box.setCurrentIndex(box.findData(value))
    box.activated.emit(box.currentIndex())


def sign_and_compare(user):
    user.menu("Sign my analysis")
    user.answer("Sign")
    return user.dialog(CompareDialog)


def test_a_verifier_works_blind_then_agrees_or_records_a_conflict(user, case_path, tmp_path):
    with Case(case_path, "Bo") as first:
        do(first, edits.Draw, 1, markup((100, 200, 45), (300, 300, 0)))
        do(first, edits.Adjust, 1, Adjustments((Invert(),)))
        do(first, edits.Write, 1, "A <b>clear</b> core")
        sign(first, 1, "identification")
        sign(first, 2, "none")
    user.open(case_path)
    window, workspace = user.window, user.workspace
    window.worklist.only.setCurrentText("For me to verify")
    assert window.worklist.model.ids == [1, 2] and "Signed by Bo" in window.signing_bar.state.text()

    user.menu("Mark minutiae")
    user.drag((100, 200), (140, 160))
    decide(user, "identification")
    user.keys("9", "0")
    user.qtbot.keyClick(user.focus(), Qt.Key.Key_Return, Qt.KeyboardModifier.ShiftModifier)
    workspace.show(1)
    user.settle()
    assert workspace.mark.analysis.score.given == 90 and not window.result_panel.score.text()
    dialog = sign_and_compare(user)
    text = dialog.table.toPlainText()
    assert "≠ Minutiae" in text and "≠ Value" not in text and "A <b>clear</b> core" in text
    theirs, mine = (
        viewer.viewport().grab().toImage().pixelColor(viewer.on_screen(490, 30).toPoint()) for viewer in dialog.viewers
    )
    assert theirs.lightness() < 80 < 170 < mine.lightness()
    dialog.agree_button.click()
    user.settle()
    assert window.worklist.model.ids == [2] and not window.record_panel.notes.isEnabled()

    user.menu("Next mark")
    user.settle()
    decide(user, "exclusion")
    dialog = sign_and_compare(user)
    assert not dialog.agree_button.isEnabled()
    dialog.note.setPlainText("There is enough to exclude")
    dialog.conflict_button.click()
    window.worklist.only.setCurrentText("In conflict")
    assert window.worklist.model.ids == [2] and status_line(workspace, workspace.mark).startswith("In conflict")
    user.menu("Reopen my analysis")
    user.dialog().findChild(QLineEdit).setText("Looked again")
    user.accept()
    decide(user, "none")
    user.menu("Sign my analysis")
    user.answer("Sign")
    user.menu("Compare the analyses")
    dialog = user.dialog(CompareDialog)
    assert "Earlier: Value for exclusion only, blind" in dialog.table.toPlainText()
    dialog.note.setPlainText("I withdrew")
    dialog.resolve_button.click()
    assert [mark.state for mark in workspace.case.marks()] == [State.VERIFIED, State.VERIFIED, State.UNSIGNED]

    workspace.work_as("Bo")
    user.menu("Report")
    report = user.dialog(ReportDialog)
    user.wait(lambda: report.report)
    user.choosing(tmp_path / "report.pdf")
    report.save_button.click()
    assert "Reviewer Ann" in (front := pdf_pages(tmp_path / "report.pdf")[0]) and "after a conflict" in front


def test_import_asks_for_an_exhibit_and_a_card_is_split_blind(user, case_path):
    user.open(case_path)
    window, workspace, worklist = user.window, user.workspace, user.window.worklist
    user.open(sample("powdered-mark"))
    user.dialog().findChild(QComboBox).setEditText("Cup")
    user.accept()
    assert worklist.model.ids == [4, 1, 2, 3] and workspace.mark.exhibit_name == "Cup"

    workspace.show(2)
    row = worklist.model.index(worklist.model.row_of[3])
    worklist.view.selectionModel().select(row, QItemSelectionModel.SelectionFlag.Select)
    user.menu("Set the exhibit")
    user.dialog().findChild(QComboBox).setEditText("Bottle")
    user.accept()
    user.menu("Exhibits")
    user.qtbot.keyClicks(user.dialog().findChild(QLineEdit, "description"), "Chipped")
    user.accept()
    user.wait(lambda: worklist.model.ids == [2, 3, 4, 1] and "Chipped" in worklist.model.rows[3].summary)
    workspace.show(3)
    user.menu("Next mark")
    user.menu("Previous mark")
    user.settle()

    window.result_panel.split_button.click()
    user.wait(lambda: worklist.model.ids == [2, 5, 6, 4, 1])
    user.settle()
    assert workspace.mark.id == 5 and not any(mark.is_open for mark in workspace.case.marks())
    user.menu("Undo")
    user.wait(lambda: worklist.model.ids == [2, 3, 4, 1])
