"""Analysis comes first, and a conclusion is verified blind, by whichever path one looks."""

import json
from dataclasses import replace

import pytest

from tests.casework.steps import do, fresh, markup, outline, sign
from tests.helpers import pdf_pages
from tests.known.steps import (
    SAMS_MIDDLE,
    SAMS_THUMB,
    VERAS_LEFT_INDEX,
    analyse,
    comparison,
    conclude,
    trail_text,
    verify,
)
from workstation.casework import edits
from workstation.casework.known.comparison import Pair, Sheet
from workstation.casework.verification import State
from workstation.core.errors import CaseError, UsageError

NOTE = "planted note"
PAIRS = [((100, 100), (200, 200)), ((150, 120), (230, 260))]


def report(fingermark, path, examiner):
    pdf = path.with_name("report.pdf")
    fingermark("report", path, "--examiner", examiner, "--mark", 3, "--audit-trail", "-o", pdf)
    return pdf_pages(pdf)


def everything_for(fingermark, path, case):
    shown = [fingermark("case", "show", path, *who, "--json", "-").out for who in ([], ["--examiner", case.examiner])]
    table = path.with_name("table.csv")
    fingermark("export", path, "--examiner", case.examiner, "--format", "csv", "-o", table)
    return "\n".join([*shown, trail_text(case), table.read_text(), *report(fingermark, path, case.examiner)])


def test_nothing_of_a_search_shows_before_the_analysis(fingermark, path, ann, tmp_path):
    [record] = fingermark("case", "search", path, 3, "--examiner", "Ann", "--json", "-").records
    mark, known = fresh(ann, 3), ann.known.print(SAMS_MIDDLE)
    assert (record["status"], record["candidates"]) == ("withheld", []) and not mark.is_open
    assert ann.known.search(mark) is None and not ann.known.status(mark) and "Ranked" not in trail_text(ann)
    for attempt in (
        lambda: ann.known_image(known, mark),
        lambda: ann.known_image(known),
        lambda: ann.searcher.propose(mark, known),
        lambda: do(ann, edits.OpenKnownPrints, 3),
        lambda: conclude(ann, 3, SAMS_MIDDLE, "exclusion"),
    ):
        with pytest.raises(CaseError, match="Analysis comes first"):
            attempt()
    assert "left out" in fingermark("case", "extract", path, "-o", tmp_path / "out").err
    assert len(list((tmp_path / "out").iterdir())) == 4

    sign(ann, 3, "identification")
    assert "Sam Suspect" in fingermark("case", "search", path, 3, "--examiner", "Ann").out
    assert "after the signed analysis" in trail_text(ann) and f"Ranked first: {SAMS_MIDDLE} " in trail_text(ann)
    assert ann.known_image(known, ann.mark(3)).size == known.box[2:]
    with pytest.raises(CaseError):
        ann.known_image(known)


def test_taking_the_prints_out_is_recorded_as_going_on_without_analysis(fingermark, path, scene, ann, tmp_path):
    fingermark("case", "extract", path, "--known", "-o", tmp_path / "out", status=2)
    fingermark("case", "extract", path, "--known", "--examiner", "Ann", "-o", tmp_path / "out")
    assert (tmp_path / "out" / "sam.an2").read_bytes() == scene.record.read_bytes()
    assert not ann.known.showing(fresh(ann, 3)).after_analysis
    assert "without a signed analysis" in " ".join(report(fingermark, path, "Ann"))


def test_minutiae_added_after_known_prints_are_orange_even_on_a_new_outline(ann):
    def colours(number):
        return [point.colour for point in ann.mark(number).analysis.markup.minutiae]

    do(ann, edits.Draw, 3, markup((100, 100, 0)))
    analyse(ann, 3)
    do(ann, edits.Reopen, 3, "One more")
    do(ann, edits.Draw, 3, markup((100, 100, 0), (150, 120, 0)))
    assert colours(3) == ["green", "orange"]
    ann.apply(*do(ann, edits.Draw, 3, markup()))
    assert colours(3) == ["green", "orange"]
    claimed = Sheet(tuple(Pair(*pair, is_new=False) for pair in PAIRS))
    do(ann, edits.Compare, 3, ann.known.print(SAMS_MIDDLE), Sheet(), claimed)
    assert [pair.is_new for pair in ann.known.sheet(ann.mark(3), ann.known.print(SAMS_MIDDLE)).pairs] == [False, True]

    again = outline(ann, 3, [[50, 50], [250, 50], [250, 250], [50, 250]])
    do(ann, edits.Draw, again, markup((150, 120, 0)))
    analyse(ann, again)
    assert colours(again) == ["orange"] and not ann.known.showing(ann.mark(again)).after_analysis


def test_a_compared_mark_keeps_its_outline_and_its_place(ann, bo):
    do(ann, edits.OpenKnownPrints, 3, True)
    conclude(ann, 3, SAMS_MIDDLE, "identification")
    with pytest.raises(CaseError, match="Ann has worked on"):
        do(bo, edits.Remove, 3)


def test_a_colleagues_conclusions_stay_hidden_until_each_is_matched(fingermark, path, ann, bo):
    analyse(ann, 3)
    ann.searcher.search([ann.mark(3)])
    conclude(ann, 3, SAMS_MIDDLE, "identification", NOTE, PAIRS)
    conclude(ann, 3, VERAS_LEFT_INDEX, "exclusion")
    secrets = NOTE, "right middle, by Ann", "to known print", "points paired.", "Ranked first", "exclusion."
    own = everything_for(fingermark, path, ann)
    assert not [secret for secret in secrets if secret not in own]
    before_analysis = everything_for(fingermark, path, bo)
    assert "Sam" not in before_analysis and "comparison of this mark is withheld" in before_analysis

    analyse(bo, 3)
    conclude(bo, 3, VERAS_LEFT_INDEX, "inconclusive")
    seen = everything_for(fingermark, path, bo).replace(": 0 points paired.", "")
    assert not [secret for secret in secrets if secret in seen]
    assert bo.known.status(bo.mark(3)) == "Comparison to verify"
    with pytest.raises(CaseError, match="still blind"):
        verify(bo, 3, VERAS_LEFT_INDEX, "conflict", "We differ")

    conclude(bo, 3, SAMS_MIDDLE, "identification")
    verify(bo, 3, SAMS_MIDDLE, "agreed")
    found = comparison(bo, 3, SAMS_MIDDLE)
    assert found.state is State.VERIFIED and "same conclusion blind" in found.in_words(found.verifications[0])
    assert comparison(bo, 3, VERAS_LEFT_INDEX).conclusions["Ann"][0].outcome == "exclusion"


@pytest.mark.parametrize("look", ["reveal", "other person", "unblind", "not blind", "changed mind"])
def test_a_conclusion_after_any_look_is_not_blind(fingermark, path, ann, bo, look):
    for case in (ann, bo):
        analyse(case, 3)
    conclude(ann, 3, SAMS_MIDDLE, "identification", NOTE)
    conclude(ann, 3, VERAS_LEFT_INDEX, "exclusion")
    if look == "unblind":
        assert NOTE in json.dumps(fingermark("case", "show", path, "--unblind", "--json", "-").records)
    elif look == "not blind":
        ann.apply(edits.SetBlind(False))
        ann.apply(edits.SetBlind(True))
    elif look == "changed mind":
        conclude(bo, 3, VERAS_LEFT_INDEX, "exclusion")
        conclude(bo, 3, SAMS_MIDDLE, "inconclusive")
        do(bo, edits.Withdraw, 3, bo.known.print(SAMS_MIDDLE).person, "Ann is right")
    else:
        do(bo, edits.RevealConclusions, 3, bo.known.print(SAMS_MIDDLE if look == "reveal" else VERAS_LEFT_INDEX).person)
    conclude(bo, 3, SAMS_MIDDLE, "identification")
    do(bo, edits.RevealConclusions, 3, bo.known.print(SAMS_MIDDLE).person)
    verify(bo, 3, SAMS_MIDDLE, "agreed")
    found = comparison(bo, 3, SAMS_MIDDLE)
    assert "not reached independently" in found.in_words(found.verifications[0])


def test_a_conflict_is_recorded_and_resolved_and_the_report_keeps_all_of_it(fingermark, path, ann, bo):
    sam = ann.known.print(SAMS_MIDDLE)
    for case, shown in ((ann, SAMS_MIDDLE), (bo, SAMS_THUMB)):
        analyse(case, 3)
        conclude(case, 3, shown, "identification", "<b>" + NOTE, PAIRS)
    for case, outcome, error, words in (
        (ann, "agreed", CaseError, "another examiner"),
        (bo, "agreed", CaseError, "differ"),
        (bo, "resolved", CaseError, "not in conflict"),
        (bo, "conflict", UsageError, "Say what"),
    ):
        with pytest.raises(error, match=words):
            verify(case, 3, SAMS_MIDDLE, outcome)
    sheet = ann.known.sheet(ann.mark(3), sam)
    with pytest.raises(CaseError, match="withdraw it first"):
        do(ann, edits.Compare, 3, sam, sheet, replace(sheet, pairs=()))
    with pytest.raises(CaseError, match="another person"):
        conclude(ann, 3, VERAS_LEFT_INDEX, "identification")

    verify(bo, 3, SAMS_MIDDLE, "conflict", "Another finger")
    do(bo, edits.Withdraw, 3, sam.person, "Wrong print on screen")
    with pytest.raises(CaseError, match="must record another"):
        verify(bo, 3, SAMS_MIDDLE, "resolved", "Talked")
    conclude(bo, 3, SAMS_MIDDLE, "identification")
    verify(bo, 3, SAMS_MIDDLE, "resolved", "Talked it through")
    conclude(ann, 3, VERAS_LEFT_INDEX, "exclusion")
    pages = report(fingermark, path, "Ann")
    of_sam, of_vera = ([page for page in pages if name in page] for name in ("Sam", "Vera"))
    assert all("Mark 3 and Sam Suspect" in page and "Vera" not in page for page in of_sam)
    assert all("Mark 3 and Vera Victim" in page and "sam.an2" not in page for page in of_vera)
    assert not any("vera-card" in page or "sam.an2" in page for page in pages if page not in of_sam + of_vera)
    for words in ("Verified", "Another finger", "Talked it through", "Wrong print on screen", "right thumb", "<b>"):
        assert words in " ".join(of_sam)
    assert "Exclusion: all 10 prints held, by Ann" in of_vera[0] and "No second examiner" in of_vera[0]

    do(ann, edits.Withdraw, 3, sam.person, "Second thoughts")
    assert comparison(bo, 3, SAMS_MIDDLE).state is State.UNSIGNED and not ann.check().problems
