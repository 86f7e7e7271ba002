import workstation
from tests.helpers import sample, written
from workstation.gui.dialogs.guided_form import GuidedForm
from workstation.gui.dialogs.model_manager import ModelManager
from workstation.gui.dialogs.training_dialogs import ValidationDialog
from workstation.quality import library
from workstation.quality.validations import NOT_VALIDATED


def test_an_attached_validation_replaces_the_line_in_the_result_panel(user, fingers, tmp_path):
    paths = sorted(fingers.glob("*_[1-3].png"))
    rows = [f"{path.name},Ann,{round(workstation.assess(path).quality or 1)}" for path in paths]
    user.open(sample("clear-print"))
    assert NOT_VALIDATED in user.window.result_panel.model.text()
    user.menu("Validate")
    dialog = user.dialog(ValidationDialog)
    assert not dialog.out_of.isVisible()
    dialog.findChild(GuidedForm).advanced_button.click()
    assert dialog.out_of.isVisible()
    dialog.add_source("labels", str(written(tmp_path / "labels.csv", "\n".join(["image,examiner,score", *rows]))))
    dialog.images.edit.setText(str(fingers))
    dialog.lab.setText("North")
    dialog.min_rank_agreement.setValue(0)
    dialog.start_button.click()
    user.wait(dialog.start_button.isEnabled)
    [findings] = dialog.findings.shown
    assert findings.conclusion.endswith("it passes the acceptance criteria.")
    assert findings.tables[0].rows[1][0].endswith("at least 0")
    dialog.attach_button.click()
    line = user.window.result_panel.model.text()
    assert "on 24 images (Ann, North)" in line and NOT_VALIDATED not in line


def test_the_window_activates_a_model_only_with_a_reason(user):
    user.menu("Manage models")
    user.settle()
    manager = user.dialog(ModelManager)
    manager.list.setCurrentRow(1)
    assert not manager.remove_button.isEnabled()
    manager.activate_button.click()
    user.give_reason(" ")
    assert "Give a reason" in user.answer() and not library.activations()
    user.give_reason("To repeat an old case")
    assert len(library.activations()) == 1
    assert manager.findings.shown[0].tables[0].rows[0][-1] == "To repeat an old case"
