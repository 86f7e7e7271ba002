"""Cases that earlier releases wrote."""

import csv
import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.casework.steps import scores_blind
from tests.helpers import pdf_pages, written
from workstation.casework import database
from workstation.casework.case import Case

STORED = Path(__file__).parent.parent / "stored"
# What release 0.1.0 showed and exported of the case beside it.
AS_RELEASED = json.loads((STORED / "case-format-1-team.json").read_text("utf-8"))


@pytest.fixture
def old(tmp_path):
    return Path(shutil.copy(STORED / "case-format-1-team.fmcase", tmp_path))


def version(path):
    with closing(sqlite3.connect(path)) as connection:
        return database.format_version(connection)


def holds(whole, part):
    """Whether `whole` says all that `part` does."""
    if isinstance(part, dict):
        return all(holds(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


def assert_shows_the_same(fingermark, path):
    for examiner in ("Ann", "Bo"):
        records = fingermark("case", "show", path, "--examiner", examiner, "--json", "-").records
        released = AS_RELEASED[examiner]["show"]
        for record in (*records, *released):  # they were all given within one second
            record["scores"].sort(key=lambda score: score["examiner"])
        assert holds(records, released)


@pytest.mark.parametrize("number", range(1, database.FORMAT_VERSION + 1))
def test_a_case_of_each_format_opens_whole(fingermark, number, tmp_path):
    path = Path(shutil.copy(STORED / f"case-format-{number}.fmcase", tmp_path))
    expected = json.loads((STORED / f"case-format-{number}.json").read_text())
    with Case(path, "Examiner A") as case:
        mark = case.mark(2)
        own, assessment = mark.analysis, case.results.load(mark).assessment
        assert (own.score.given, own.value, own.notes, len(own.markup.minutiae)) == (55, "exclusion", "Ωμέγα", 1)
        assert (mark.set_scale.source, own.adjustments.steps[0].gamma, mark.label) == ("ruler", 1.5, "A")
        assert holds(assessment.to_record(), expected["assessment"] if number > 1 else expected)
    if number > 1:
        assert holds(
            fingermark("case", "show", path, "--examiner", "Examiner A", "--json", "-").records, expected["show"]
        )
    fingermark("case", "score", path, 1, 9, "--examiner", "B")
    fingermark("case", "verify", path)


@pytest.mark.parametrize("mode", [0o444, 0o644])
def test_reading_changes_nothing(fingermark, old, tmp_path, mode):
    old.chmod(mode)
    assert_shows_the_same(fingermark, old)
    assert AS_RELEASED["last_hash"] in fingermark("case", "verify", old).out
    fingermark("case", "extract", old, "-o", tmp_path / "originals")
    assert old.read_bytes() == (STORED / old.name).read_bytes()


def test_the_first_edit_migrates_and_every_fact_stays(fingermark, old, tmp_path):
    for examiner in ("Ann", "Bo"):
        fingermark("export", old, "--format", "csv", "--examiner", examiner, "-o", table := tmp_path / "out.csv")
        with table.open(encoding="utf-8-sig") as file:
            rows = list(csv.DictReader(file))
        released = AS_RELEASED[examiner]["csv"]
        assert holds(rows, released) and list(rows[0])[: len(released[0])] == list(released[0])
    assert version(old) == 2
    assert_shows_the_same(fingermark, old)
    fingermark("report", old, "--examiner", "Bo", "--mark", 5, "-o", tmp_path / "r.pdf")
    text = " ".join(pdf_pages(tmp_path / "r.pdf"))
    for words in (
        "A knife and a cup",
        "Exhibit K1",
        "505 ppi, calibrated",
        "gamma 1.20 (view and network)",
        "Earlier: 71 of 100, high confidence, blind",
        "1 green, 0 yellow, 1 red",
        "Earlier: No value, not recorded whether blind",
    ):
        assert words in text
    with Case(old, "Ann") as case:
        assert case.check().problems == [] and case.trail()[63].hash == AS_RELEASED["last_hash"]
        assert [exhibit.name for exhibit in case.exhibits()] == ["K1", "C2"] and len(
            case.mark(3).imported.minutiae
        ) == 2


def test_what_was_seen_in_format_1_still_counts(old):
    with Case(old, "Cy") as case:
        assert not scores_blind(case, 1) and scores_blind(case, 3)
        case.work_as("Ann")
        assert scores_blind(case, 6) and not scores_blind(case, 2)


def test_a_file_that_it_holds_is_not_added_again(fingermark, old, tmp_path):
    fingermark("case", "extract", old, "-o", tmp_path / "originals")
    fingermark("case", "add", old, tmp_path / "originals/knife.png")
    assert len(fingermark("case", "show", old, "--json", "-").records) == 5


def test_a_migration_that_is_killed_loses_nothing(fingermark, old, tmp_path):
    script = f"""
import os, sys
from workstation.casework.store import Transaction
from workstation.cli.main import main
write = Transaction.set
def die_late(transaction, key, value):
    transaction.keep(os.urandom(3_000_000))  # more than SQLite's cache, so that the file itself has been written to
    write(transaction, key, value)
    if key.field == "markup":
        os._exit(9)
Transaction.set = die_late
main(["case", "score", {str(old)!r}, "2", "5", "--examiner", "Cy"])
"""
    assert subprocess.run([sys.executable, written(tmp_path / "killed.py", script)]).returncode == 9
    assert old.stat().st_size > 3_000_000
    assert AS_RELEASED["last_hash"] in fingermark("case", "verify", old).out and version(old) == 1
    assert_shows_the_same(fingermark, old)


def test_another_window_follows_a_migration(old):
    with Case(old, "Ann") as first, Case(old, "Bo") as second:
        scores_blind(first, 6)
        scores_blind(second, 6)
        assert second.check().problems == [] and len(second.mark(5).analysis.values) == 2
