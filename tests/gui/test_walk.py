"""A new user's whole first day, in the real window."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDoubleSpinBox, QLineEdit

import workstation
from tests.helpers import pdf_pages, pixels, written
from workstation.casework.edits import GiveScore
from workstation.core.features import Features
from workstation.formats.an2k.profile import Profile
from workstation.formats.an2k.writing import Latent, write_transaction
from workstation.gui.dialogs.command_dialog import SelfTestDialog
from workstation.gui.dialogs.filter_panel import FilterPanel
from workstation.gui.dialogs.model_manager import ModelManager
from workstation.gui.dialogs.report_dialog import ReportDialog
from workstation.gui.dialogs.search_file_dialog import SearchFileDialog
from workstation.gui.dialogs.training_dialogs import TrainingDialog, ValidationDialog
from workstation.gui.panels.worklist_rows import status_line
from workstation.quality import library


def make_a_case(user, fingers, folder):
    user.choosing(folder / "day.fmcase")
    user.menu("New case")
    user.dialog().findChild(QLineEdit, "number").setText("27/0001")
    user.accept()
    user.choosing(fingers)
    user.menu("Open a folder")
    user.accept()
    card = Latent(pixels("lift-card"), 600, Features(region=((0, 0), (1100, 0), (1100, 600))))
    user.choosing(written(folder / "card.lffs", write_transaction([card], Profile())))
    user.menu("Open images")
    user.accept()
    assert len(user.workspace.case.marks()) == 49 and user.workspace.mark.name == "card.lffs"


def calibrate_and_outline(user):
    user.menu("Calibrate on a ruler")
    user.click(68, 585)
    user.click(68 + 984, 585)
    user.dialog().findChild(QDoubleSpinBox).setValue(50)
    user.accept()
    assert (user.workspace.mark.set_scale.source, user.workspace.mark.set_scale.ppi) == (
        "ruler",
        pytest.approx(500, abs=3),
    )
    user.menu("New mark: rectangle")
    user.drag((40, 60), (520, 560))
    user.drag((620, 80), (1060, 560))
    user.settle()


def score_reveal_and_report(user, folder):
    user.menu("Previous mark")
    user.window.viewer.setFocus()
    user.keys("8", "5", Qt.Key.Key_Return)
    user.settle()
    assert user.workspace.mark.label == "region 2" and not user.window.result_panel.score.text()
    user.menu("Reveal without scoring")
    user.answer("Reveal")
    assert user.window.result_panel.score.text() and user.workspace.assessment.scale.source == "ruler"
    user.menu("Report")
    dialog = user.dialog(ReportDialog)
    user.wait(lambda: dialog.report)
    user.choosing(folder / "report.pdf")
    dialog.save_button.click()
    assert "calibrated on a ruler" in pdf_pages(folder / "report.pdf")[1]
    user.choosing(folder / "features.lffs")
    user.menu("Search file for an AFIS")
    dialog = user.dialog(SearchFileDialog)
    user.wait(lambda: dialog.file)
    dialog.save_button.click()
    assert b"9.331:" in (folder / "features.lffs").read_bytes()


def retrain_activate_and_go_back(user):
    case = user.workspace.case
    qualities = [workstation.assess(mark.source.file).quality or 0 for mark in case.marks()[:48]]
    case.apply(*map(GiveScore, case.marks(), np.clip(np.subtract(qualities, 20), 1, 100).astype(int).tolist()))
    user.menu("Retrain")
    dialog = user.dialog(TrainingDialog)
    dialog.epochs.setValue(5000)
    dialog.train_button.click()
    user.wait(lambda: len(dialog.losses) > 5 or not dialog.is_running)
    dialog.stop_button.click()
    user.wait(lambda: not dialog.is_running)
    assert [findings.title for findings in dialog.findings.shown] == [
        "What was found",
        "Candidate beside the active model",
    ], dialog.state.text()
    assert len(dialog.losses) < 5000 and library.active_name() == library.SHIPPED_NAME
    dialog.activate_button.click()
    user.give_reason("Our own scale")
    dialog.close()
    user.menu("Assess again with the active model")
    user.settle()
    assert user.workspace.assessment.model.name == "our-lab"
    user.menu("Manage models")
    user.settle()
    user.dialog(ModelManager).back_button.click()
    user.give_reason("Only a trial")
    user.dialog(ModelManager).close()
    assert library.active_name() == library.SHIPPED_NAME


def fit_a_filter(user, fingers):
    user.menu("Fit a matcher filter (PFQA)")
    panel = user.dialog(FilterPanel)
    panel.images.edit.setText(str(fingers))
    panel.fit_button.click()
    user.wait(panel.fit_button.isEnabled)
    assert panel.use_button.isEnabled(), panel.state.text()
    rejected = panel.browser.table.model().rowCount()
    panel.dispersion.choose(0)
    panel.threshold_line.setValue(50)
    panel.threshold_line.sigPositionChangeFinished.emit(panel.threshold_line)
    user.wait(lambda: panel.is_running)
    user.wait(panel.fit_button.isEnabled)
    assert 0 < rejected < panel.browser.table.model().rowCount() and "Are the chances true?" in panel.findings.plots
    panel.use_button.click()
    panel.close()
    user.settle()


def test_a_first_day(user, fingers, tmp_path):
    make_a_case(user, fingers, tmp_path)
    calibrate_and_outline(user)
    score_reveal_and_report(user, tmp_path)
    retrain_activate_and_go_back(user)
    fit_a_filter(user, fingers)
    user.quit()
    user.start()
    user.open(tmp_path / "day.fmcase")
    line = status_line(user.workspace, user.workspace.case.mark(50))
    assert "My score 85" in line and "Effective" in line and "advises" in user.window.result_panel.verdict.text()
    user.menu("Verify the file and its trail")
    assert "intact" in user.answer()


def test_a_job_can_fail_or_be_cancelled_and_the_selftest_runs(user, tmp_path):
    user.menu("Validate")
    dialog = user.dialog(ValidationDialog)
    dialog.add_source("labels", str(written(tmp_path / "labels.csv", "nothing,useful\n1,2\n")))
    dialog.start_button.click()
    dialog.cancel()
    user.wait(dialog.start_button.isEnabled)
    assert dialog.state.text() == "Cancelled."
    dialog.start_button.click()
    user.menu("Self-test")
    selftest = user.dialog(SelfTestDialog)
    user.wait(lambda: not dialog.is_running and not selftest.is_running)
    assert (
        "No column is named 'image'" in dialog.state.text() and selftest.findings.shown[0].title == "Self-test passed"
    )
