import pytest
from PySide6.QtCore import Qt

from workstation.casework.case import Case
from workstation.casework.edits import GiveScore
from workstation.gui.dialogs.audit_dialog import AuditDialog

ENTER = Qt.Key.Key_Return


def test_blind_scoring_in_three_keystrokes(user, case_path):
    user.open(case_path)
    window = user.window
    assert all(mark.is_assessed for mark in user.workspace.case.marks())
    window.worklist.order.setCurrentText("Worst first")
    assert window.worklist.model.ids == [1, 2, 3] and not window.result_panel.score.text()
    assert len(set(user.colour_at(250, 250))) == 1 and not window.commands.named["Copy the overlay"].isEnabled()
    user.menu("Audit trail")
    user.settle()
    table = user.dialog(AuditDialog).table.model()
    assert table.index(0, 5).data() == "(withheld: blind scoring)"
    user.dialog().accept()

    window.viewer.setFocus()
    user.keys("2", "5", ENTER, "4", "0", ENTER)
    user.settle()
    assert user.workspace.mark.id == 3 and window.worklist.model.ids == [2, 1, 3]
    with Case(case_path, "Ann") as stored:
        assert [str(mark.analysis.score) for mark in stored.marks()] == ["25 of 100, blind", "40 of 100, blind", "None"]
    window.worklist.only.setCurrentText("For review")
    assert 1 in window.worklist.model.ids and 3 not in window.worklist.model.ids


def test_notes_are_saved_on_leaving_the_mark(user, case_path):
    user.open(case_path)
    panel, case = user.window.record_panel, user.workspace.case
    user.window.tabs.setCurrentIndex(1)
    panel.notes.setFocus()
    user.qtbot.keyClicks(panel.notes, "b 12 q")
    user.menu("Next mark")
    assert (case.mark(1).analysis.notes, panel.notes.toPlainText(), case.mark(2).analyses) == ("b 12 q", "", {})


def test_adjustments_say_what_they_reach_and_clicks_follow_a_turned_view(user, case_path):
    user.open(case_path)
    panel, case, grey = user.window.enhance_panel.adjuster, user.workspace.case, user.colour_at(20, 490)[0]
    panel.add_buttons["Invert"].click()
    panel.mirror.click()
    panel.rotation.setValue(90)
    user.wait(lambda: case.mark(1).analysis.adjustments.rotation == 90)
    assert user.colour_at(20, 490)[0] == pytest.approx(255 - grey, abs=12) and "Invert (view only)" in user.pane.caption
    assert case.mark(1).is_assessed
    inputs = case.mark(1).inputs
    panel.for_network.click()
    user.wait(lambda: case.mark(1).inputs != inputs and case.mark(1).is_assessed)
    assert "Invert (view and network)" in user.pane.caption

    user.menu("New mark: polygon")
    for corner in ((100, 100), (400, 120), (250, 420), (100, 100)):
        user.click(*corner)
    assert sum(case.mark(4).outline, []) == pytest.approx([100, 100, 400, 120, 250, 420], abs=2)  # noqa: RUF017


def test_the_user_is_told_of_another_window_and_of_a_failed_save(user, case_path):
    user.open(case_path)
    with Case(case_path, "Ann") as elsewhere:
        elsewhere.apply(GiveScore(elsewhere.mark(1), 90))
    user.wait(lambda: user.window.result_panel.score.text())
    assert "open elsewhere" in user.window.notices.messages[0]
    user.workspace.case._store.query("PRAGMA max_page_count = 1")
    user.window.record_panel.notes.setPlainText("precious " * 3000)
    message = user.answer()
    assert "The disk is full" in message and message.count("precious") == 3000
