import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from tests.casework.steps import do
from tests.helpers import sample, written
from workstation.casework import database, edits
from workstation.casework.case import Case
from workstation.casework.intake import add_file
from workstation.core.errors import CaseError


def tamper(path, script):
    with closing(sqlite3.connect(path)) as connection:
        for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'").fetchall():
            connection.execute(f"DROP TRIGGER {name}")
        connection.executescript(script)


@pytest.mark.parametrize(
    ("script", "finding"),
    [
        ("UPDATE contents SET data = data || x'00' WHERE rowid = 2", "original faint-fragment.png has been changed"),
        ("DELETE FROM contents WHERE rowid = 1", "original clear-print.png has been changed or removed"),
        ("UPDATE audit SET who = 'Mallory' WHERE sequence = 4", "entry 4 has been changed"),
        ("UPDATE audit SET account = 'mallory' WHERE sequence = 4", "entry 4 has been changed"),
        ("DELETE FROM audit WHERE sequence = 3", "entry 3 has been removed"),
        (
            "DELETE FROM audit WHERE action = 'Score'; DELETE FROM facts WHERE examiner != ''",
            "does not end where it should",
        ),
        (
            (
                "UPDATE audit SET sequence = -sequence WHERE sequence IN (2, 3);"
                " UPDATE audit SET sequence = 5 + sequence WHERE sequence < 0"
            ),
            "changed or moved",
        ),
        ("UPDATE facts SET value = replace(value, '40', '90') WHERE field = 'scores'", "scores of mark 1 is not what"),
    ],
)
def test_verify_finds_tampering(fingermark, case_path, script, finding):
    fingermark("case", "score", case_path, 1, 40, "--examiner", "Ann")
    assert "intact" in fingermark("case", "verify", case_path).out
    tamper(case_path, script)
    assert finding in fingermark("case", "verify", case_path, status=1).err


def test_the_trail_is_append_only_and_a_changed_original_is_never_shown(case_path):
    with closing(sqlite3.connect(case_path)) as connection, pytest.raises(sqlite3.IntegrityError, match="append-only"):
        connection.execute("DELETE FROM audit")
    tamper(case_path, "UPDATE contents SET data = data || x'00'")
    with Case(case_path) as case, pytest.raises(CaseError, match="has been changed"):
        case.originals.image(case.mark(1))


@pytest.mark.parametrize("delay", [0, 0.003, 0.011, 0.03])
def test_every_acknowledged_edit_survives_a_kill(case_path, delay):
    script = f"""
import itertools, pathlib
from workstation.casework.audit import Key
from workstation.casework.case import Case
case = Case(pathlib.Path({str(case_path)!r}), "Ann")
for number in itertools.count(1):
    with case._store.transaction("Ann", "Record") as transaction:
        transaction.keep(number.to_bytes(4) * 800_000)  # more than SQLite's cache, so that it is written in mid-edit
        transaction.set(Key("mark", 1, "notes", "Ann"), str(number))
    print(number, flush=True)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as writer:
        acknowledged = [writer.stdout.readline() for _ in range(3)]
        time.sleep(delay)
        writer.kill()
        acknowledged += writer.stdout.read().split()
    with Case(case_path, "Ann") as case:
        assert int(case.mark(1).analysis.notes) - int(acknowledged[-1]) in (0, 1)
        assert case.check().problems == []


def test_a_full_disk_is_reported_and_loses_nothing(case_path):
    with Case(case_path, "Ann") as case:
        do(case, edits.GiveScore, 1, 40)
        case._store.query("PRAGMA max_page_count = 1")  # SQLite then fails as it does on a full disk
        with pytest.raises(CaseError, match=r"Nothing was saved\. The disk is full"):
            add_file(case, str(sample("powdered-mark")))
        assert len(case.marks()) == 3
    with Case(case_path, "Ann") as case:
        assert (case.check().problems, case.mark(1).analysis.score.given) == ([], 40)


@pytest.mark.skipif(not hasattr(signal, "SIGXFSZ"), reason="needs a limit on file size")
def test_writes_that_the_system_refuses_are_reported(fingermark, case_path):
    limit = (
        f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({case_path.stat().st_size + 9000},) * 2);"
        " import workstation.__main__"
    )
    refused = subprocess.run(
        [sys.executable, "-c", limit, "case", "add", case_path, sample("powdered-mark")], capture_output=True, text=True
    )
    assert refused.returncode == 1 and "Nothing was saved. The disk is full" in refused.stderr
    fingermark("case", "verify", case_path)


def test_a_read_only_case_can_be_read_but_says_why_it_takes_no_edit(fingermark, case_path, tmp_path):
    case_path.chmod(0o444)
    before = case_path.read_bytes()
    assert len(fingermark("case", "show", case_path, "--json", "-").records) == 3
    assert "read-only" in fingermark("case", "score", case_path, 1, 5, "--examiner", "A", status=1).err
    assert "read-only" in fingermark("report", case_path, "-o", tmp_path / "r.pdf", status=1).err
    assert case_path.read_bytes() == before


def test_a_case_opened_twice_keeps_both_sides_edits(case_path):
    with Case(case_path, "Ann") as first, Case(case_path, "Ann") as second:
        first.apply(edits.GiveScore(first.mark(1), 10))
        second.apply(edits.GiveScore(second.mark(1), 20))
        first.apply(edits.Write(first.mark(1), "first"))
        with pytest.raises(CaseError, match="another window"):
            second.apply(edits.Write(second.mark(1), "second"))
        own = second.mark(1).analysis
        assert ([(s.given, s.stamp.blind) for s in own.scores], own.notes) == ([(10, True), (20, False)], "first")
        first._store.query("PRAGMA busy_timeout = 20")
        with second._store.transaction("Ann", "Slow"), pytest.raises(CaseError, match="Another window or program"):
            do(first, edits.GiveScore, 2, 5)
        assert first.check().problems == []


def test_a_newer_damaged_or_foreign_file_is_refused_untouched(fingermark, case_path, tmp_path):
    cut = written(tmp_path / "cut", case_path.read_bytes()[:30_000])
    tamper(case_path, f"PRAGMA user_version = {database.FORMAT_VERSION + 1}")
    for path, cause in ((case_path, "newer release"), (cut, "damaged"), (sample("clear-print"), "not a case")):
        before = path.read_bytes()
        assert cause in fingermark("case", "score", path, 1, 5, "--examiner", "A", status=1).err
        assert path.read_bytes() == before


def test_an_honest_edit_does_not_cover_up_a_forged_fact(fingermark, case_path):
    fingermark("case", "score", case_path, 1, 40, "--examiner", "Ann")
    tamper(case_path, "UPDATE facts SET value = replace(value, '\"given\": 40', '\"given\": 90')")
    fingermark("case", "score", case_path, 1, 50, "--examiner", "Ann")
    assert "scores of mark 1 is not what" in fingermark("case", "verify", case_path, status=1).err
