import numpy as np

from tests.helpers import pdf_pages, save
from tests.triage.conftest import chance_filter, folder  # noqa: F401
from workstation.gui.dialogs.backlog_dialog import MANY_MARKS, BacklogDialog
from workstation.pfqa.filter_library import activate_filter
from workstation.triage.bands import Advice, load_bands


def gathered(user, *paths):
    user.menu("Triage a backlog")
    dialog = user.dialog(BacklogDialog)
    dialog.add(list(map(str, paths)))
    return finished(user, dialog)


def finished(user, dialog):
    user.wait(lambda: not dialog.desk.is_reading)
    return dialog


def test_revealing_setting_bands_and_exporting(user, case_path, folder, chance_filter, tmp_path):  # noqa: F811
    activate_filter(chance_filter)
    dialog = gathered(user, case_path, folder)
    assert [entry.status for entry in dialog.rows] == ["ok", "withheld", "withheld", "withheld"]
    dialog.reveal_button.click()
    assert "not count as blind" in user.answer("Cancel") and dialog.desk.backlog.count("withheld") == 3
    dialog.reveal_button.click()
    user.answer("Reveal")
    assert all(entry.hit_probability is not None for entry in finished(user, dialog).rows)

    line = dialog.bands.lines[Advice.MARK_UP]
    line.setValue(100)
    line.sigPositionChangeFinished.emit(line)
    assert "leave 4 for an examiner" in dialog.headline.text()
    assert load_bands("chance") == dialog.desk.backlog.bands and load_bands("chance").set_by == "Ann"
    dialog.bar.state.setCurrentText("Not signed")
    for button, name in ((dialog.csv_button, "rows.csv"), (dialog.pdf_button, "summary.pdf")):
        user.choosing(tmp_path / name)
        button.click()
    assert len((tmp_path / "rows.csv").read_text().splitlines()) == 4
    assert "Of 4 marks ranked" in pdf_pages(tmp_path / "summary.pdf")[0]

    row = next(row for row, entry in enumerate(dialog.rows) if entry.mark == 2)
    dialog.table.activated.emit(dialog.table.model().index(row, 0))
    user.settle()
    assert (user.workspace.case.path, user.workspace.mark.id) == (case_path, 2)
    user.workspace.work_as("Bob")
    assert not any(entry.case for entry in dialog.desk.backlog.ranked)
    assert finished(user, dialog).desk.backlog.count("withheld") == 3


def test_a_quick_look_of_many_marks_is_not_discarded_without_asking(user, case_path, tmp_path):
    (tmp_path / "many").mkdir()
    for number in range(MANY_MARKS):
        save(tmp_path / f"many/{number}.png", np.full((40, 40), number, np.uint8))
    user.open(tmp_path / "many")
    for leave in (lambda: user.menu("Close"), lambda: user.menu("New case"), lambda: user.open(case_path)):
        leave()
        assert "Save as a case" in user.answer("Cancel") and len(user.workspace.case.marks()) == MANY_MARKS
    assert not user.window.close()
    user.answer("Cancel")
    user.menu("Close")
    user.answer("Discard")
    assert not user.workspace.case.marks()

    dialog = gathered(user, tmp_path / "many")
    assert not user.window.close() and "backlog" in user.answer("Cancel")
    save(tmp_path / "many/late.png", np.zeros((41, 41), np.uint8))
    dialog.refresh_button.click()
    assert len(finished(user, dialog).rows) == MANY_MARKS + 1
    dialog.clear_button.click()
    user.answer("Discard")
    assert not dialog.rows
