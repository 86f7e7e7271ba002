from dataclasses import replace

import pytest

from tests.helpers import pdf_pages, written
from workstation.casework.verification import State
from workstation.pfqa.filter import read_filter
from workstation.report.backlog_summary import backlog_summary
from workstation.triage.backlog import Backlog
from workstation.triage.bands import Advice, Bands
from workstation.triage.entries import Entry
from workstation.triage.selection import Selection


def entry(name, chance, **more):
    return Entry(name, name, "ok", quality=100 - 50 * chance, hit_probability=chance, hit_interval=(0, 1), **more)


@pytest.fixture
def backlog(chance_filter):
    entries = [
        Entry("blind", "blind", "withheld", exhibit="B", state=State.AWAITING),
        entry("m10", 0.1, exhibit="A", value="none"),
        entry("m9", 0.9, exhibit="B", state=State.VERIFIED),
        Entry("bare", "bare", "no_ridge_detail", hit_probability=0, hit_interval=(0, 1)),
        entry("m6", 0.6),
        entry("m4", 0.4),
    ]
    return Backlog(entries, read_filter(chance_filter), Bands(60, 20))


def test_totals_and_the_curve_worked_by_hand(backlog):
    assert [row[2:] for row in backlog.totals_table().rows] == [
        ["2", "33%", "1.5"],
        ["1", "17%", "0.4"],
        ["2", "33%", "0.1"],
        ["1", "17%", ""],
        ["6", "", "2.0"],
    ]
    assert "save 40% of the searches, and lose about 5% of the hits" in backlog.headline()
    saved, lost = backlog.curve
    assert (saved[50], lost[50]) == (60, 25)
    assert backlog.spans() == {Advice.SEARCH: (60, 100), Advice.MARK_UP: (40, 60), Advice.DECIDE: (0, 40)}
    assert [backlog.cut_off_at(place, near=20) for place in (20, 42, 58)] == [10, 20, 41]


def test_a_chance_on_a_cut_off_is_in_the_upper_band(backlog):
    for percent in range(1, 101):
        exact = replace(backlog, bands=Bands(percent, 0))
        assert exact.advice(entry("mark", percent / 100)) is Advice.SEARCH


@pytest.mark.parametrize(
    ("choices", "names"),
    [
        ({}, "m9 m6 m4 m10 bare blind"),
        ({"descending": True}, "bare m10 m4 m6 m9 blind"),
        ({"order": "Score", "descending": True}, "m10 m4 m6 m9 bare blind"),
        ({"order": "Chance of a hit"}, "bare m10 m4 m6 m9 blind"),
        ({"order": "Mark"}, "bare blind m4 m6 m9 m10"),
        ({"order": "State"}, "blind m9 m6 m4 m10 bare"),
        ({"advice": "mark up first"}, "m4"),
        ({"advice": "withheld"}, "blind"),
        ({"chance": (0, 40)}, "m4 m10 bare"),
        ({"score": (70, 80)}, "m6 m4"),
        ({"value": "none"}, "m10"),
        ({"state": "verified"}, "m9"),
        ({"exhibit": "B"}, "m9 blind"),
        ({"text": " M1"}, "m10"),
    ],
)
def test_sorting_and_filtering(backlog, choices, names):
    assert [one.name for one in Selection(**choices).rows(backlog)] == names.split()


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_the_summary_is_one_page_whatever_it_holds(backlog, paper, tmp_path):
    many = [
        entry(f"<b>{'long ' * 60}{n}", n % 100 / 100, case=f"{n % 300}", case_name="W" * 200, model=f"{n % 7}")
        for n in range(3000)
    ]
    for entries in (many + backlog.entries, backlog.entries[:1], []):
        data = backlog_summary(replace(backlog, entries=entries), "Ann <i>", paper)
        [page] = pdf_pages(written(tmp_path / "summary.pdf", data))
        assert "Ann <i>" in page and ("different models" in page) == (len(entries) > 1)
