"""Signing, reopening and a second examiner's verification."""

import pytest

from tests.casework.steps import do, fresh, markup, sign
from tests.helpers import pdf_pages
from workstation.casework import edits
from workstation.casework.analysis import Analysis, Opinion, Stamp
from workstation.casework.differences import differences
from workstation.casework.verification import State, in_words
from workstation.core.errors import CaseError, UsageError
from workstation.core.scale import Scale
from workstation.processing.adjustments import Adjustments
from workstation.processing.tone_steps import Invert


def last_verification(case, number):
    mark = fresh(case, number)
    return in_words(mark.verifications[-1], mark.analyses)


def test_a_signature_locks_the_analysis_and_reopening_keeps_it(ann, bo):
    with pytest.raises(CaseError, match="Decide the value"):
        do(ann, edits.Sign, 1)
    undo_note = do(ann, edits.Write, 1, "First thoughts")
    sign(ann, 1, "exclusion")
    changes = (edits.GiveScore, 5), (edits.DecideValue, "none"), (edits.Draw, markup((1, 1, 1)))
    for edit, value in (*changes, (edits.Write, "x"), (edits.Adjust, Adjustments((Invert(),)))):
        with pytest.raises(CaseError, match="You have signed"):
            do(ann, edit, 1, value)
    with pytest.raises(CaseError, match="You have signed"):
        ann.apply(*undo_note)
    with pytest.raises(CaseError, match="Ann has signed mark 1"):
        do(bo, edits.SetScale, 1, Scale(900, "user"))
    with pytest.raises(UsageError, match="Say why"):
        do(ann, edits.Reopen, 1, " ")
    do(ann, edits.Reopen, 1, "Missed a delta")
    do(ann, edits.Write, 1, "Second thoughts")
    [signature] = ann.mark(1).analysis.signatures
    assert (signature.analysis.notes, signature.reason) == ("First thoughts", "Missed a delta")
    assert ann.mark(1).state is State.UNSIGNED


def test_a_verifier_stays_blind_until_their_own_analysis_is_signed(ann, bo):
    sign(ann, 1, "identification")
    with pytest.raises(CaseError, match="another examiner"):
        do(ann, edits.Agree, 1)
    do(bo, edits.GiveScore, 1, 80)
    assert bo.mark(1).awaits_my_verification and not bo.mark(1).is_open
    with pytest.raises(CaseError, match="Sign your own"):
        do(bo, edits.Agree, 1)
    sign(bo, 1, "identification")
    do(bo, edits.Agree, 1)
    assert fresh(ann, 1).state is State.VERIFIED and "same value decision blind" in last_verification(ann, 1)
    assert "same system account" in last_verification(ann, 1)
    do(ann, edits.Reopen, 1, "A slip")
    do(ann, edits.Sign, 1)
    assert ann.mark(1).state is State.AWAITING and "no longer stands" in last_verification(ann, 1)


@pytest.mark.parametrize("who_gives_in", ["ann", "bo"])
def test_agreement_after_either_has_seen_the_other_is_never_called_blind(ann, bo, who_gives_in, request):
    sign(ann, 1, "identification")
    sign(bo, 1, "none")
    with pytest.raises(CaseError, match="differ"):
        do(bo, edits.Agree, 1)
    do(case := request.getfixturevalue(who_gives_in), edits.Reopen, 1, "On reflection")
    sign(case, 1, "none" if case is ann else "identification")
    do(bo, edits.Agree, 1)
    assert "not made independently" in last_verification(bo, 1) and "blind" not in last_verification(bo, 1)


def test_an_agreement_with_an_analysis_that_has_just_changed_is_refused(ann, bo):
    sign(ann, 1, "none")
    sign(bo, 1, "none")
    compared = bo.mark(1)
    do(ann, edits.Reopen, 1, "More to say")
    do(ann, edits.Write, 1, "Never seen by Bo")
    do(ann, edits.Sign, 1)
    with pytest.raises(CaseError, match="changed meanwhile"):
        bo.apply(edits.Agree(compared))


def test_a_conflict_from_the_commands_to_the_report(fingermark, case_path, tmp_path):
    def by(examiner, action, *arguments, status=0):
        return fingermark("case", action, case_path, 1, *arguments, "--examiner", examiner, status=status)

    def report():
        fingermark("report", case_path, "--examiner", "Ann", "--mark", 1, "-o", tmp_path / "r.pdf")
        return " ".join(pdf_pages(tmp_path / "r.pdf"))

    by("Ann", "record", "--value", "identification", "--notes", "Clear core")
    assert "awaits verification" in by("Ann", "sign").err
    by("Bo", "record", "--value", "none")
    assert "still blind" in by("Bo", "compare", status=1).err
    by("Bo", "sign")
    assert "Value (differs)\n  Ann: Value for identification, blind\n  Bo: No value, blind" in by("Bo", "compare").out
    by("Bo", "conflict", "--note", "Too distorted")
    assert fingermark("case", "show", case_path, "--json", "-").records[0]["state"] == "conflict"
    assert "Reviewer None" in report() and "Reviewer's signature" not in report()

    by("Bo", "reopen", "--reason", "Talked it over")
    by("Bo", "record", "--value", "identification")
    assert "must sign it again" in by("Bo", "resolve", "--note", "Settled", status=1).err
    by("Bo", "sign")
    by("Ann", "resolve", "--note", "I was right", status=1)
    assert "still blind" in by("Cy", "resolve", "--note", "Settled", status=1).err
    assert "verified" in by("Bo", "resolve", "--note", "Ann showed the core").err
    text = report()
    for words in (
        "Reviewer Bo, who verified 1 of 1 marks",
        "Reviewer's signature Bo",
        "Bo: Value for identification (at first: No value)",
        "Value for identification, not blind",
        "Earlier: No value, blind",
        "Reason Talked it over",
        "Too distorted",
        "Resolution Ann showed the core",
        "What was seen elsewhere cannot be known",
    ):
        assert words in text


def test_differences_pair_each_minutia_once_by_place_and_direction():
    def analysis(name, notes, *points):
        return Analysis(name, markups=(Opinion(markup(*points), Stamp("")),), notes=notes, substrate="Glass")

    first = analysis("Ann", "One", (100, 100, 350), (104, 100, 0), (200, 200, 90), (300, 300, 0))
    second = analysis("Bo", "Two", (105, 100, 10, "bifurcation"), (200, 200, 270), (315, 300, 0))
    found = differences(first, second, Scale(500, "user"))
    assert [[point.x for point in side] for side in found.unpaired] == [[100, 200, 300], [200, 315]]
    assert {row.subject: row.differs for row in found.rows} == {"Minutiae": True, "Substrate": False, "Notes": True}
    assert [point.x for point in differences(first, second, Scale(1000, "user")).unpaired[1]] == [200]
