from itertools import combinations

from PySide6.QtWidgets import QAbstractButton, QDialog, QLabel

from tests.helpers import written
from workstation.gui.dialogs.filter_panel import FilterPanel
from workstation.gui.dialogs.training_dialogs import TrainingDialog, ValidationDialog


def question(user, dialog):
    def shown():
        return [child for child in dialog.findChildren(QDialog) if child.isVisible()]

    user.wait(lambda: not dialog.is_running)
    assert shown(), dialog.state.text()
    return shown()[0]


def answer(user, dialog, *starts):
    """Returns the question's text."""
    form = question(user, dialog)
    text = form.findChild(QLabel).text()
    for button in form.findChildren(QAbstractButton):
        if button.text().startswith(starts):
            button.click()
    user.accept()
    return text


def doubtful_labels(fingers, folder):
    rows = [f"{path.name},{30 + n * 7 % 60},{35 + n * 7 % 60},{1 + n % 3}" for n, path in enumerate(fingers.iterdir())]
    return written(folder / "labels.csv", "\n".join(["image,Ann,Bob,Quality", *rows]))


def test_retraining_asks_and_goes_on_with_the_answer(user, fingers, tmp_path):
    user.menu("Retrain")
    dialog = user.dialog(TrainingDialog)
    dialog.add_source("labels", str(doubtful_labels(fingers, tmp_path)))
    dialog.images.edit.setText(str(fingers))
    dialog.preview_button.click()
    question(user, dialog)
    user.accept()
    assert "Choose an answer" in user.answer()
    assert "'Quality' may be the only score" in answer(user, dialog, "Ann", "Bob")
    user.wait(lambda: not dialog.is_running)
    assert [row[:2] for row in dialog.findings.shown[0].tables[0].rows] == [["Ann", "48"], ["Bob", "48"]]


def test_a_question_that_is_cancelled_leaves_its_cause_and_no_result(user, fingers, tmp_path):
    user.menu("Validate")
    dialog = user.dialog(ValidationDialog)
    dialog.add_source("labels", str(doubtful_labels(fingers, tmp_path)))
    dialog.start_button.click()
    question(user, dialog).reject()
    assert "labels.csv: 'Quality'" in dialog.state.text()
    assert dialog.start_button.isEnabled() and not dialog.findings.shown


def test_the_filter_panel_asks_about_a_log(user, fingers, tmp_path):
    names = [f"00{finger}_{impression}" for finger in (1, 2, 3) for impression in (1, 2)]
    rows = [f"{a};{b};{f'1.{n:03}' if a[:3] == b[:3] else 20 + n}" for n, (a, b) in enumerate(combinations(names, 2))]
    user.menu("Fit a matcher filter (PFQA)")
    panel = user.dialog(FilterPanel)
    panel.images.edit.setText(str(fingers))
    panel.log.edit.setText(str(written(tmp_path / "log.csv", "\n".join(["probe;reference;score", *rows]))))
    panel.fit_button.click()
    assert "a decimal or a thousand" in answer(user, panel, "Decimal comma")
    user.wait(lambda: not panel.is_running)
    assert panel.use_button.isEnabled(), panel.state.text()
    assert "3 mated and 12 other comparisons, read as similarities" in " ".join(panel.findings.shown[0].small_print)
