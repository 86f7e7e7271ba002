"""The program without its optional extra, which holds NFIQ 2 and Bozorth3."""

import subprocess
import sys

import pytest


@pytest.fixture
def few(fingers, tmp_path, monkeypatch):
    """Three fingers and their log, with NIST's tools gone."""
    monkeypatch.setitem(sys.modules, "nbis", None)
    monkeypatch.chdir(tmp_path)
    names = [f"00{finger}_{impression}.png" for finger in (1, 2, 3) for impression in (1, 2, 3)]
    rows = (
        f"{probe},{other},{number % 7 + 30 * (probe[:3] == other[:3] and number % 4 > 0)}\n"
        for number, (probe, other) in enumerate((a, b) for a in names for b in names if a < b)
    )
    (tmp_path / "log.csv").write_text("probe,reference,score\n" + "".join(rows))
    return "--log", "log.csv", "--images", fingers


def test_every_module_imports():
    script = """
import importlib, pkgutil, sys
sys.modules["nbis"] = None
for name in ("workstation", "trainer"):
    for module in pkgutil.walk_packages(importlib.import_module(name).__path__, name + "."):
        if not module.name.endswith("__main__"):
            importlib.import_module(module.name)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.parametrize("call", [["validate"], ["validate", "--json", "-"], ["pfqa", "fit", "-o", "filter"]])
def test_results_leave_nfiq2_out_with_one_line(fingermark, few, call):
    outcome = fingermark(*call, *few)
    [line] = [line for line in (outcome.out + outcome.err).splitlines() if "NFIQ 2 " in line]
    assert "left out" in line and "extra 'nist'" in line


def test_asking_for_a_rival_names_the_extra(fingermark, few):
    assert "extra 'nist'" in fingermark("pfqa", "fit", *few, "-o", "filter", "--nfiq2", status=2).err
    assert "extra 'nist'" in fingermark("match", few[-1], "-o", "new.csv", "--matcher", "bozorth3", status=2).err
