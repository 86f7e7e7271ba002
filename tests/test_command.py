import csv
import hashlib
import shutil
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

import workstation
from tests.helpers import pixels, sample, save, written
from workstation.core.crash_log import explain
from workstation.core.errors import UnreadableFileError, UsageError


def test_a_record_has_the_documented_keys_and_agrees_with_the_api(fingermark):
    path = sample("powdered-mark")
    [record] = fingermark("assess", path, "--json", "-").records
    result = workstation.assess(path)
    assert (record["file"], record["index"], record["status"]) == (str(path), 0, "ok")
    assert record["sha256"] == hashlib.sha256(path.read_bytes()).hexdigest()
    assert record["quality"] == pytest.approx(result.quality, abs=0.01)
    assert np.dot(record["distribution"], range(1, 101)) == pytest.approx(record["quality"], abs=0.01)
    assert record["interval"][0] <= record["median"] <= record["interval"][1]
    assert (record["width"], record["height"], record["ppi"], record["ppi_source"]) == (512, 512, 500, "file")
    assert sum(record["area_mm2"]) == pytest.approx((result.levels > 0).sum() * (25.4 / 500) ** 2, rel=0.01)
    assert set(record["minutiae"][0]) == {"x", "y", "angle", "type", "confidence", "level"}
    assert workstation.assess(pixels("powdered-mark"), ppi=500).quality == result.quality


def test_unreadable_files_are_named_and_the_rest_go_on(fingermark, tmp_path):
    shutil.copy(sample("clear-print"), tmp_path / "good.PNG")
    written(tmp_path / "empty.png", b"")
    written(tmp_path / "cut.png", sample("clear-print").read_bytes()[:5000])
    written(tmp_path / "notes.txt", "not an image, and not taken for one")
    save(tmp_path / "blank.png", np.full((300, 200), 255, np.uint8))
    outcome = fingermark("assess", tmp_path, tmp_path / "missing.png", "--json", "-", status=1)
    assert [(r["status"], r["quality"] is None) for r in outcome.records] == [
        *[("no_ridge_detail", True), ("error", True), ("error", True), ("ok", False), ("error", True)]
    ]
    assert all(
        words in outcome.err for words in ("empty.png: The file is empty", "cut.png", "missing.png", "Assessing")
    )


def test_maps_have_the_original_size_and_never_overwrite_each_other(fingermark, tmp_path):
    for folder, name in (("a", "clear-print"), ("b", "lift-card")):
        (tmp_path / folder).mkdir()
        shutil.copy(sample(name), tmp_path / folder / "mark.png")
    fingermark("assess", tmp_path / "a", tmp_path / "b", "--maps", tmp_path / "maps")
    assert len(list((tmp_path / "maps").iterdir())) == 6
    with Image.open(tmp_path / "maps/mark-2.levels.png") as levels:
        assert (levels.mode, levels.size, round(levels.info["dpi"][0])) == ("P", (1120, 640), 500)
        assert np.array_equal(levels, workstation.assess(sample("lift-card")).levels)


def test_a_file_name_does_not_become_a_formula(fingermark, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(sample("clear-print"), "=1+é.png")
    fingermark("assess", "=1+é.png", "--csv", "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        [row] = csv.DictReader(file)
    assert row["file"] == "'=1+é.png" and float(row["quality"]) > 85


@pytest.mark.parametrize(
    "wrong", [["--ppi", "3"], ["--ppi", "nan"], ["--model", "none"], ["--device", "tpu"], ["--json", "no/folder/x"]]
)
def test_a_wrong_call_exits_with_2(fingermark, wrong):
    assert fingermark("assess", sample("clear-print"), *wrong, status=2).err


def test_an_output_never_replaces_an_input(fingermark, tmp_path):
    path = shutil.copy(sample("clear-print"), tmp_path)
    fingermark("assess", path, "--csv", path, status=2)
    fingermark("report", path, "-o", path, status=2)
    assert (tmp_path / "clear-print.png").read_bytes() == sample("clear-print").read_bytes()


def test_the_api_explains_bad_input():
    with pytest.raises(UnreadableFileError, match=r"nowhere\.png"):
        workstation.assess("nowhere.png")
    with pytest.raises(UnreadableFileError, match="not numbers"):
        workstation.assess(np.full((9, 9), np.nan))
    with pytest.raises(UsageError):
        workstation.assess(pixels("clear-print"), ppi=0)


def test_help_and_case_commands_load_neither_torch_nor_qt(case_path):
    script = f"""
import contextlib, sys, workstation
from workstation.cli.main import main
with contextlib.suppress(SystemExit):
    main(["--help"])
case = {str(case_path)!r}
assert main(["case", "add", case, {str(sample("powdered-mark"))!r}]) == 0
for call in (["score", case, "1", "5", "--examiner", "A"], ["show", case], ["verify", case]):
    assert main(["case", *call]) == 0
assert not {{"torch", "PySide6"}} & set(sys.modules)
import workstation.gui.window
assert "torch" not in sys.modules
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_the_selftest_passes_and_can_fail(fingermark, monkeypatch):
    assert "Self-test passed" in fingermark("selftest").out
    monkeypatch.setattr("workstation.quality.selftest.CELL_WEIGHT", 0.01)
    assert "FAIL" in fingermark("selftest", status=1).out


def test_the_error_log_holds_no_case_content(home):
    try:
        raise ValueError("suspect-" + "smith.png")
    except ValueError as error:
        assert "errors.log" in explain(error)
    log = (home / "errors.log").read_text()
    (home / "errors.log").unlink()
    assert "ValueError" in log and "test_command.py" in log and "smith" not in log
