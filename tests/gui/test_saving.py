"""The window's save dialogs obey the same guard as the commands."""

import shutil

from tests.helpers import sample, written
from workstation.gui.dialogs.command_dialog import CommandDialog


def test_an_export_replaces_only_its_own_earlier_file(user, tmp_path):
    other = shutil.copy(sample("clear-print"), tmp_path / "other.png")
    user.open(sample("faint-fragment"))
    for name in ("Overlay as PNG or TIFF", "NBIS template"):
        user.choosing(other)
        user.menu(name)
        assert "never overwritten" in user.answer()
        user.choosing(tmp_path / name)
        for _ in range(2):
            user.menu(name)
            user.settle()
        assert (tmp_path / name).stat().st_size
    assert other.read_bytes() == sample("clear-print").read_bytes()


def test_a_jobs_result_is_not_saved_over_a_case(user, case_path, tmp_path):
    dialog, before = CommandDialog(user.window, user.workspace, "Job"), case_path.read_bytes()
    written(dialog.scratch / "result.json", "[]")
    button = dialog.saver("Save…", "result.json", "JSON (*.json)")
    user.choosing(case_path)
    button.click()
    assert "never overwritten" in user.answer() and case_path.read_bytes() == before
    user.choosing(tmp_path / "saved")
    button.click()
    assert (tmp_path / "saved").read_text() == "[]"
