import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch

from tests.casework.steps import RIGHT, do, outline
from tests.helpers import pdf_pages, sample, save, written
from workstation.casework import edits
from workstation.casework.case import Case
from workstation.core.errors import CaseError
from workstation.pfqa.filter import FORMAT_VERSION, read_filter
from workstation.pfqa.filter_library import activate_filter, judge
from workstation.quality import engine, library
from workstation.quality.model import load_network
from workstation.quality.model_file import write_model

STORED = Path(__file__).parent.parent / "stored"


@pytest.fixture
def fit(fingermark, fingers, match_log, tmp_path, tmp_path_factory):
    def run(*options, log=match_log):
        cache = tmp_path_factory.getbasetemp() / "measures"
        return fingermark(
            "pfqa", "fit", "--log", log, "--images", fingers, "--cache", cache, *options, "-o", tmp_path / "filter"
        )

    return run


def test_the_fused_filter_keeps_the_share_asked_for_and_rejects_the_worst(fingermark, fit, fingers, tmp_path):
    outcome = fit("--keep", 0.75)
    assert "small" in outcome.err and all(
        rival in outcome.out for rival in ("OCL", "LCS", "OFL", "Gabor-Shen", "NFIQ 2", "pAFQA", "Oracle")
    )
    records = fingermark("pfqa", "apply", tmp_path / "filter", fingers, "--json", "-").records
    assert sum(record["effective"] for record in records) == 36
    assert all(record["effective"] == (record["eq"] >= record["iq"]) == (record["score"] >= 0.5) for record in records)
    blank = save(tmp_path / "blank.png", np.zeros((99, 99), np.uint8))
    extremes = fingermark("pfqa", "apply", tmp_path / "filter", sample("clear-print"), blank, "--json", "-").records
    assert [record["effective"] for record in extremes] == [True, False] and len(list(fingers.iterdir())) == 48


@pytest.mark.parametrize("options", [("--truth", "qs_i"), ("--truth", "qs_pi", "--cut", "best")])
def test_the_papers_method_selects_one_attribute(fit, options, tmp_path):
    fit("--method", "paper", *options)
    fitted = read_filter(tmp_path / "filter")
    assert (len(fitted.indicators), fitted.balance) == (1, 0.5) and fitted.indicators[0].measure[0].isdigit()


def test_it_says_so_when_no_filter_helps_or_the_log_is_tiny(fit, match_log, tmp_path):
    header, *rows = match_log.read_text().splitlines()
    cells = [row.split(",") for row in rows]
    perfect = written(
        tmp_path / "perfect.csv", "\n".join([header, *(",".join([*row[:2], row[3], *row[3:]]) for row in cells)])
    )
    assert "no filter is shown to help" in fit(log=perfect).err
    tiny = written(
        tmp_path / "tiny.csv",
        "\n".join(
            [header, *(",".join(row) for row in cells if all(name < "003" and name[4] < "4" for name in row[:2]))]
        ),
    )
    assert "too few fingers" in fit(log=tiny).err and read_filter(tmp_path / "filter").indicators


def test_a_filter_runs_its_own_model_and_its_verdict_reaches_the_report(fingermark, fit, tmp_path):
    fit()
    before = fingermark("pfqa", "apply", tmp_path / "filter", sample("faint-fragment"), "--json", "-").records
    info, network = load_network(library.shipped_model())
    network.head.output.bias.data += torch.linspace(0, 40, 100)
    write_model(tmp_path / "generous", network, replace(info, name="generous"))
    fingermark("models", "activate", tmp_path / "generous")
    assert fingermark("pfqa", "apply", tmp_path / "filter", sample("faint-fragment"), "--json", "-").records == before
    activate_filter(tmp_path / "filter")
    fingermark("report", sample("clear-print"), "-o", tmp_path / "r.pdf")
    assert all(words in pdf_pages(tmp_path / "r.pdf")[-1] for words in ("as advice only: Effective", "chance of a hit"))


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_filter_of_each_released_format_opens(version):
    verdict = read_filter(STORED / f"filter-format-{version}.json").verdict(
        {"quality": 60, "6_7": 0.5, "ridge area": 90}
    )
    assert (verdict.effective, verdict.eq, verdict.iq) == (True, pytest.approx(0.575), pytest.approx(0.425))
    assert (verdict.hit_probability, verdict.hit_interval) == {1: (None, None), 2: (0.4, (0.3, 0.5))}[version]


def test_a_filter_of_format_1_gives_no_chance(fingermark, tmp_path):
    content = json.loads((STORED / "filter-format-1.json").read_text())
    content["model_sha256"] = load_network(library.shipped_model())[0].sha256
    path = written(tmp_path / "filter", json.dumps(content))
    [record] = fingermark("pfqa", "apply", path, sample("clear-print"), "--json", "-").records
    assert record["hit_probability"] is None and 0 < record["score"] < 1
    assert "unknown" in fingermark("pfqa", "apply", path, sample("clear-print")).out


def test_hits_by_rank_count_each_pair_once_and_give_chances(fingermark, fit, fingers, match_log, tmp_path):
    header, *rows = match_log.read_text().splitlines()
    repeated = written(tmp_path / "twice.csv", "\n".join([header, *rows, *rows[:30]]))
    outcome = fit("--rank", 100, log=repeated)
    assert "of 120 true hits in 120 searches" in outcome.out and "30 rows repeat" in outcome.out
    assert "among the first 100" in outcome.out and "QS_PI" not in outcome.out
    fit("--rank", 1)
    blank = save(tmp_path / "blank.png", np.zeros((99, 99), np.uint8))
    paths = sample("clear-print"), sample("faint-fragment"), blank
    records = fingermark("pfqa", "apply", tmp_path / "filter", *paths, "--json", "-").records
    clear, faint, none = (record["hit_probability"] for record in records)
    assert 1 >= clear > faint >= 0 and none < clear
    assert all(one["hit_interval"][0] <= one["hit_probability"] <= one["hit_interval"][1] for one in records)


@pytest.mark.parametrize("reads_pixels", [False, True])
def test_a_verdict_in_a_case_reuses_the_stored_assessment(fit, case_path, reads_pixels, monkeypatch, tmp_path):
    fit("--method", "paper" if reads_pixels else "fused")
    fitted = read_filter(tmp_path / "filter")
    with Case(case_path, "Ann") as case:
        number = outline(case, 3, RIGHT)
        do(case, edits.Reveal, number)
        mark = case.results.complete(case.mark(number))
        afresh = judge(fitted, mark.network_input(case.originals.image(mark)), None)
        monkeypatch.delattr(engine, "assess")
        assert case.results.judge(mark, fitted) == afresh
        with pytest.raises(CaseError, match="blind"):
            case.results.judge(case.mark(1), fitted)


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"version": 99}, "newer"), ({"indicators": []}, "damaged"), ({}, "is needed, but is not installed")],
)
def test_a_filter_that_cannot_run_says_why(fingermark, change, cause, tmp_path):
    path = written(tmp_path / "filter", json.dumps(json.loads((STORED / "filter-format-1.json").read_text()) | change))
    assert cause in fingermark("pfqa", "apply", path, sample("clear-print"), status=1).err
