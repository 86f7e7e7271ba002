"""Plants a colleague's work and imported minutiae, and looks for them wherever a blind examiner can go."""

import re
import shutil

import pytest
from PySide6.QtCore import QRect
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QComboBox,
    QDialog,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QRadioButton,
    QTextEdit,
    QWidget,
)

from tests.casework.steps import do, markup, sign
from tests.helpers import pdf_pages, sample, written
from workstation.casework import edits
from workstation.casework.case import Case
from workstation.gui.dialogs.command_dialog import CommandDialog
from workstation.gui.dialogs.report_dialog import ReportDialog
from workstation.gui.panels.worklist_rows import status_line
from workstation.processing.adjustments import Adjustments
from workstation.processing.tone_steps import Levels

# The score, a minutia's x, an imported one's x, the gamma, the note, the value, and the model's words.
SECRETS = {
    "score": r"(?<![\w:.,/%-])73(\.0)?(?![\w:/%-]|\.\d)",
    "markup": r"\b431\.7|1 green",
    "imported": r"x 377\b|mark\.xyt",
    "processing": r"2\.71",
    "note": "zebra",
    "value": r"(?i)exclusion\b",
    "model": r"90% interval \d|quality\"?:? \d",
}
# These ask for a file, a name or consent first, or end the sitting. The rest of the menus are all tried.
NOT_TRIED = ("Open", "New case", "Close", "Quit", "Use a saved", "Self-test", "Validate", "Retrain", "Report")


def found_in(*texts):
    return {name for name, pattern in SECRETS.items() for text in texts if re.search(pattern, text)}


@pytest.fixture
def planted(fingermark, tmp_path):
    written(tmp_path / "mark.xyt", "377 100 90 80\n")
    fingermark("case", "new", path := tmp_path / "case")
    fingermark("case", "add", path, shutil.copy(sample("clear-print"), tmp_path / "mark.png"))
    with Case(path, "Bo") as case:
        do(case, edits.Draw, 1, markup((431.7, 60, 0)))
        do(case, edits.Adjust, 1, Adjustments((Levels(gamma=2.71),)))
        do(case, edits.Write, 1, "zebra")
        do(case, edits.GiveScore, 1, 73)
        sign(case, 1, "exclusion")
        case.results.complete(case.mark(1))
    return path


def on_screen(window):
    """Hidden widgets too."""
    for widget in window.findChildren(QWidget):
        yield widget.toolTip()
        if isinstance(widget, QRadioButton):  # one that is not chosen says no more than a list's other entries
            yield widget.text() if widget.isChecked() else ""
        elif isinstance(widget, QLabel | QLineEdit | QAbstractButton):
            yield widget.text()
        elif isinstance(widget, QTextEdit | QPlainTextEdit):
            yield widget.toPlainText()
        elif isinstance(widget, QComboBox):
            yield widget.currentText()
        elif isinstance(widget, QAbstractItemView) and widget.inherits("QTableView") and (model := widget.model()):
            cells = (
                model.index(row, column) for row in range(model.rowCount()) for column in range(model.columnCount())
            )
            yield from (str(cell.data()) for cell in cells)


def in_file(path):
    if not path.exists():
        return ""
    return " ".join(pdf_pages(path)) if path.suffix == ".pdf" else path.read_bytes().decode("latin-1")[:3000]


def in_the_window(user, folder):
    window, texts = user.window, []

    def look():
        user.settle()
        texts.extend(on_screen(window))
        for dialog in reversed(window.findChildren(QDialog)):
            dialog.reject()

    for number, (name, action) in enumerate(window.commands.named.items()):
        if action.isEnabled() and not action.isCheckable() and not name.startswith(NOT_TRIED):
            user.choosing(output := folder / f"window-{number}")
            action.trigger()
            look()
            texts.append("" if "verlay" in name else in_file(output))
    user.menu("Report")
    report = user.dialog(ReportDialog)
    report.with_trail.setChecked(True)
    user.wait(lambda: report.report)
    texts.append(in_file(written(folder / "preview.pdf", report.report.pdf)))
    look()
    user.menu("Retrain")
    retraining = user.dialog(CommandDialog)
    retraining.preview_button.click()
    user.wait(retraining.preview_button.isEnabled)
    texts += [findings.as_text() for findings in retraining.findings.shown]
    assert "Bo" in texts[-1]
    look()
    return [*texts, status_line(user.workspace, user.workspace.mark)]


def from_commands(fingermark, case, folder, who):
    outputs = [folder / name for name in ("r.pdf", "e.csv", "e.efs", "e.xyt")]
    calls = [
        ["case", "show", case],
        ["case", "show", case, "--json", "-"],
        ["case", "compare", case, 1],
        ["case", "agree", case, 1],
        ["case", "split", case, 1],
        ["train", "--case", case, "--preview", "-o", folder / "model"],
        ["validate", "--case", case],
        ["report", case, "--audit-trail", "-o", outputs[0]],
        *(["export", case, "--format", path.suffix[1:], "-o", path] for path in outputs[1:]),
    ]
    said = [fingermark(*call, *who, status=None) for call in calls]
    return [text for outcome in said for text in (outcome.out, re.sub(r"\r.*", "", outcome.err))] + list(
        map(in_file, outputs)
    )


def is_all_grey(user):
    user.menu("Fit")
    user.settle()
    corner, opposite = user.at(10, 10), user.at(500, 440)
    return user.pane.viewport().grab(QRect(corner, opposite)).toImage().allGray()


def test_nothing_that_is_planted_shows_until_the_reveal(user, fingermark, planted, tmp_path):
    assert found_in(*from_commands(fingermark, planted, tmp_path, ["--examiner", "Ann"])) == set()
    assert found_in(*from_commands(fingermark, planted, tmp_path, ["--examiner", ""])) == set()
    user.open(planted)
    assert is_all_grey(user) and found_in(*in_the_window(user, tmp_path)) == set()

    user.menu("Reveal without scoring")
    user.answer("Reveal")
    user.menu("Audit trail")
    user.settle()
    assert found_in(*on_screen(user.window)) == set(SECRETS) and not is_all_grey(user)
    user.dialog().reject()
    assert found_in(*from_commands(fingermark, planted, tmp_path, ["--examiner", "Ann"])) == set(SECRETS)

    user.qtbot.mouseMove(user.pane.viewport(), user.at(250, 250))
    assert "level" in user.window.pointed.text()
    user.menu("Retrain")
    user.workspace.work_as("Cy")
    assert not user.window.pointed.text() and not [d for d in user.window.findChildren(QDialog) if d.isVisible()]
    assert is_all_grey(user)
