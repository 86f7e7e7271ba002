import csv
import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

from tests.casework.steps import scores_blind
from tests.helpers import pdf_pages, pixels, sample, save, written
from workstation.casework.case import Case
from workstation.quality import engine, library
from workstation.quality.model import load_network
from workstation.quality.model_file import write_model


@pytest.fixture
def triage(fingermark):
    return lambda *arguments, status=0: fingermark("triage", *arguments, "--json", "-", status=status)


def test_every_mark_is_listed_best_first(fingermark, triage, folder, case_path, chance_filter, tmp_path):
    save(folder / "blank.png", np.zeros((99, 99), np.uint8))
    written(folder / "broken.png", "no picture")
    case = case_path.rename(folder / "case")
    outputs = "--csv", tmp_path / "t.csv", "-o", tmp_path / "t.pdf"
    for _ in range(2):
        outcome = triage(folder, case, "--filter", chance_filter, "--examiner", "Ann", "--reveal", *outputs, status=1)
    *ranked, blank, broken = records = outcome.records
    assert sorted(one["mark"] for one in records if one["case"] == str(case)) == [1, 2, 3] and len(ranked) == 4
    assert [one["quality"] for one in ranked] == sorted((one["quality"] for one in ranked), reverse=True)
    assert all(one["hit_probability"] == pytest.approx(one["quality"] / 100, abs=1e-4) for one in ranked)
    assert (blank["advice"], blank["quality"], broken["advice"]) == ("examiner to decide", None, None)
    assert "broken.png" in outcome.err and "Skipped" not in outcome.err and len(list(folder.iterdir())) == 4
    rows = list(csv.DictReader((tmp_path / "t.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["file"], row["advice"] or None) for row in rows] == [(one["file"], one["advice"]) for one in records]
    [page] = pdf_pages(tmp_path / "t.pdf")
    assert "Of 5 marks ranked" in page and "27/0041" in page and "hits lost" in page
    assert "never overwritten" in fingermark("triage", case, "--csv", case, status=2).err


def test_blind_marks_are_withheld_until_a_named_examiner_reveals_them(fingermark, triage, case_path, tmp_path):
    with Case(case_path, "Ann") as case:
        assert scores_blind(case, 2)
    copy = save(tmp_path / "copy.bmp", pixels("clear-print"))
    for examiner, shown in (("", []), ("Bob", []), ("ann", [2])):
        outcome = triage(copy, case_path, "--examiner", examiner)
        assert [one["mark"] for one in outcome.records if one["quality"] or one["advice"] or one["model"]] == shown
        assert len(outcome.records) == 4 and "withheld" in outcome.err and "not count as blind" in outcome.err
    assert "named examiner" in fingermark("triage", case_path, "--reveal", status=2).err
    assert all(one["quality"] for one in triage(copy, case_path, "--examiner", "Bob", "--reveal").records[:2])
    with Case(case_path, "Bob") as case:
        assert not scores_blind(case, 3) and not case.check().problems
    with Case(case_path, "Ann") as case:
        assert scores_blind(case, 3)


def test_looking_at_a_folder_is_a_quick_look(triage, case_path):
    [record] = triage(sample("clear-print")).records
    assert (record["case"], record["mark"], record["hit_probability"]) == (None, None, None)
    with Case(case_path, "Ann") as case:
        assert (scores_blind(case, 1), scores_blind(case, 2)) == (False, True)


def test_stored_results_are_reused_and_other_models_are_pointed_out(
    fingermark, triage, case_path, folder, chance_filter, monkeypatch, tmp_path
):
    first = triage(case_path, "--examiner", "Ann", "--reveal")
    with monkeypatch.context() as patch:
        patch.delattr(engine, "assess")
        again = triage(case_path, "--examiner", "Ann", "--filter", chance_filter)
    assert [one["quality"] for one in again.records] == [one["quality"] for one in first.records]
    info, network = load_network(library.shipped_model())
    write_model(tmp_path / "ours", network, replace(info, name="ours"))
    fingermark("models", "activate", tmp_path / "ours")
    mixed = triage(case_path, folder, "--examiner", "Ann")
    assert "2 different models" in mixed.err and "--assess-again" in mixed.err
    renewed = triage(case_path, folder, "--examiner", "Ann", "--assess-again")
    assert {one["model"] for one in renewed.records} == {"ours"} and "different models" not in renewed.err


def test_bands_are_kept_only_when_asked(fingermark, triage, folder, chance_filter):
    def advice(*options):
        return triage(folder, *options).records[0]["advice"]

    assert advice("--bands", 100, 100, "--keep-bands") == "examiner to decide"
    assert (advice("--bands", 0, 0), advice("--bands", 100, 0)) == ("search as it is", "mark up first")
    assert advice() == "examiner to decide" and "Under 100 " in fingermark("triage", folder).out
    assert "Under 20%" in fingermark("triage", folder, "--filter", chance_filter).out
    assert "cut-offs" in fingermark("triage", folder, "--bands", 10, 50, status=2).err


def test_a_damaged_case_and_an_old_filter_stop_nothing(fingermark, triage, folder, chance_filter, case_path):
    shutil.copy(case_path, folder / "good.fmcase")
    written(folder / "cut.fmcase", case_path.read_bytes()[:3000])
    written(chance_filter, json.dumps(json.loads(chance_filter.read_text()) | {"hit_curve": None}))
    records = triage(folder, "--filter", chance_filter, status=1).records
    assert [one["status"] for one in records] == ["ok", "error", "withheld", "withheld", "withheld"]
    assert records[0]["hit_probability"] is None and records[0]["advice"]
