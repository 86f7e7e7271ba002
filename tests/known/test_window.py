"""Searching and comparing in the real window."""

import math
import shutil

import cv2
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLineEdit

from tests.casework.steps import do, markup, sign
from tests.helpers import save
from tests.known.steps import SAMS_MIDDLE, VERAS_LEFT_INDEX, analyse, conclude
from workstation.casework import edits
from workstation.casework.intake import add_file
from workstation.casework.verification import State
from workstation.gui.comparing.prints_dialog import PrintsDialog
from workstation.processing.adjustments import Adjustments

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


def comparison_of(user, number):
    user.workspace.show(number)
    user.menu("Compare with known prints")
    user.settle()
    return user.window.comparisons.window


def click(user, viewer, point, button=LEFT):
    user.qtbot.mouseClick(viewer.viewport(), button, pos=viewer.on_screen(*point).toPoint())


def pick(user, window, heading, text):
    tree = window.candidates.tree
    [group] = tree.findItems(heading, Qt.MatchFlag.MatchStartsWith)
    tree.setCurrentItem(next(row for row in map(group.child, range(group.childCount())) if text in row.text(0)))
    user.settle()


def on_mark_3(scene, x, y):
    return tuple((scene.sam_to_mark_3 @ (x, y, 1)).round(1).tolist())


def test_marks_find_their_fingers_and_a_comparison_survives_reopening(user, scene, tmp_path):
    path = shutil.copy(scene.without_sam, tmp_path / "case.fmcase")
    user.open(path)
    user.choosing(scene.record)
    user.menu("Add known prints")
    name, role, _finger = user.dialog().findChildren(QComboBox)
    name.setCurrentText("Sam Suspect")
    role.setCurrentText("Suspect")
    user.accept()
    case, early = user.workspace.case, on_mark_3(scene, 180, 200)
    assert user.window.worklist.model.ids == [1, 2, 3, 4] and len(case.known.prints()) == 13

    keys = [key.toString() for action in user.window.commands.named.values() for key in action.shortcuts()]
    assert len(keys) == len(set(keys))
    user.menu("Search all marks")
    user.settle()
    window = comparison_of(user, 3)
    assert "results for 4 wait" in user.window.notices.messages[-1]
    assert window.gate.isVisible() and not window.comparing.other and not window.candidates.tree.topLevelItemCount()
    do(case, edits.Draw, 3, markup((*early, 0)))
    for number in (1, 2, 3, 4):
        sign(case, number, "identification")
    for number, finger in (
        (1, "Vera Victim, left index"),
        (2, "Vera Victim, left index"),
        (4, None),
        (3, "Sam Suspect, right middle"),
    ):
        comparison_of(user, number)
        assert (window.comparing.known and window.comparing.known.name) == finger
        assert ("1 stands out" if finger else "none stands out") in window.candidates.verdict.text()

    viewers, panel = window.viewers, window.side.conclusion
    viewers.zoom_by(1.3)
    window.turn.setValue(30)
    for point in ((180, 200), (240, 290)):
        gap = viewers.known.on_screen(*point) - viewers.mark.on_screen(*on_mark_3(scene, *point))
        assert gap.manhattanLength() < 12 * viewers.mark.zoom
    viewers.mark.hovered.emit(*early)
    assert math.dist(viewers.known.echo, (180, 200)) < 8 and not viewers.mark.markers

    user.qtbot.keyPress(window.candidates.tree, Qt.Key.Key_B)
    assert viewers.layers.is_bare
    user.qtbot.keyRelease(window.candidates.tree, Qt.Key.Key_B)
    viewers.fit()
    window.named["Pair points"].trigger()
    for point in ((181, 200), (240, 290), (250, 200)):
        click(user, viewers.mark, on_mark_3(scene, *point))
        click(user, viewers.known, point)
    start, end = (viewers.known.on_screen(*point).toPoint() for point in ((250, 200), (260, 170)))
    user.qtbot.mousePress(viewers.known.viewport(), LEFT, pos=start)
    user.qtbot.mouseMove(viewers.known.viewport(), end)
    user.qtbot.mouseRelease(viewers.known.viewport(), LEFT, pos=end)
    click(user, viewers.known, (260, 170), RIGHT)
    window.named["Machine's pairs"].trigger()
    click(user, viewers.known, window.comparing.offered_pairs[0].on_print)
    window.named["Undo"].trigger()
    assert len(window.comparing.sheet.pairs) == 2
    window.named["Redo"].trigger()
    window.side.print_adjuster.add("Invert")
    assert not any(choice.isChecked() for choice in panel.outcomes.values()) and not panel.conclude_button.isEnabled()
    panel.outcomes["identification"].click()
    panel.notes.setPlainText("In agreement")
    panel.conclude_button.click()
    assert "Sam Suspect, right middle" in user.answer("Record")
    sheet = window.comparing.sheet
    assert [(pair.is_new, pair.by_machine) for pair in sheet.pairs] == [(False, False), (True, False), (True, True)]

    user.quit()
    user.start()
    user.open(path)
    window = comparison_of(user, 3)
    both = window.comparing.side_by_side
    assert window.comparing.sheet == sheet and both.known.adjustments.is_inverted and not both.mark.adjustments.steps
    assert [marker.text for marker in window.viewers.known.markers] == ["1", "2", "3M"] and window.turn.value() == 30
    assert "In agreement" in window.side.conclusion.history.text() and not window.named["Pair points"].isEnabled()

    comparison_of(user, 1)
    pick(user, window, "May be from the same finger", "Mark 2")
    window.side.same_finger.answers[True].click()
    case = user.workspace.case
    assert case.known.is_same_finger(case.mark(2), case.mark(1))
    user.window.worklist.only.setCurrentText("Not identified")
    user.settle()
    assert user.window.worklist.model.ids == [1, 2, 4]


def test_a_verifier_aligns_by_clicks_and_sees_nothing_early(user, scene, path, bo):
    analyse(bo, 3)
    conclude(bo, 3, SAMS_MIDDLE, "identification", "planted note", [((100, 100), (200, 200))])
    user.open(path)
    user.menu("Known prints")
    dialog = user.dialog(PrintsDialog)
    dialog.tree.setCurrentItem(dialog.tree.topLevelItem(0).child(VERAS_LEFT_INDEX - 1))
    user.settle()
    assert "Analysis comes first" in dialog.viewer.placeholder
    dialog.finger_button.click()
    user.dialog().findChild(QComboBox).setCurrentText("Left ring")
    user.accept()
    assert user.workspace.case.known.print(VERAS_LEFT_INDEX).finger == 9
    dialog.person_button.click()
    user.dialog().findChild(QLineEdit).setText("Vera Victim, born 1960")
    user.accept()
    dialog.remove_button.click()
    assert "born 1960, left ring" in user.answer("Remove") and dialog.tree.topLevelItem(0).childCount() == 9
    dialog.open_button.click()
    assert "not signed 4 of the marks" in user.answer("Cancel")
    dialog.reject()

    window = comparison_of(user, 3)
    window.gate.without_button.click()
    user.answer("Go on")
    viewers, panel = window.viewers, window.side.conclusion
    assert not window.comparing.other
    pick(user, window, "Sam Suspect", "Right middle")
    assert "stays hidden" in panel.history.text() and "planted" not in panel.history.text()
    assert not (viewers.known.markers or panel.whose.isVisible() or panel.agree_button.isVisible())
    assert window.aligned.text().startswith("Not aligned")

    window.named["Align by clicks"].trigger()
    for point in ((180, 200), (240, 290)):
        click(user, viewers.known, point)
        click(user, viewers.mark, on_mark_3(scene, *point))
    alignment = window.comparing.side_by_side.alignment
    assert (alignment.by, alignment.zoom) == ("examiner", 1) and alignment.degrees == pytest.approx(-70, abs=2)

    panel.outcomes["identification"].click()
    pick(user, window, "Vera Victim", "Right thumb")
    assert not panel.conclude_button.isEnabled()
    pick(user, window, "Sam Suspect", "Right middle")
    panel.outcomes["identification"].click()
    panel.conclude_button.click()
    user.answer("Record")
    assert "planted note" in panel.history.text()
    panel.whose.setCurrentIndex(1)
    panel.whose.activated.emit(1)
    user.settle()
    assert [marker.point for marker in viewers.known.markers] == [(200, 200)]
    panel.agree_button.click()
    assert window.comparing.comparison.state is State.VERIFIED
    panel.withdraw_button.click()
    user.dialog().findChild(QLineEdit).setText("Too quick")
    user.accept()
    assert window.comparing.comparison.state is State.AWAITING

    user.workspace.work_as("Cy")
    user.settle()
    assert window.gate.isVisible() and not (window.comparing.loaded or panel.history.text())


def test_a_mirrored_mark_is_searched_and_aligned_the_right_way_round(user, scene, path, tmp_path):
    lift = tmp_path / "gel-lift.png"
    save(lift, cv2.imread(str(scene.marks[2]), cv2.IMREAD_GRAYSCALE)[:, ::-1])
    user.open(path)
    [mark] = add_file(user.workspace.case, str(lift)).new
    do(user.workspace.case, edits.Adjust, mark.id, Adjustments(mirror=True))
    sign(user.workspace.case, mark.id, "identification")
    user.workspace.show(mark.id)
    user.menu("Search this mark")
    user.settle()
    viewers, (x, y) = user.window.comparisons.window.viewers, on_mark_3(scene, 240, 290)
    gap = viewers.known.on_screen(240, 290) - viewers.mark.on_screen(287 - x, y)
    assert gap.manhattanLength() < 12 * viewers.mark.zoom
