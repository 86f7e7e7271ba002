"""Known prints come into a case, are held like any original, and stay out of the marks' way."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from tests.casework.steps import do
from tests.helpers import save, written
from tests.known.steps import SAMS_MIDDLE, VERAS_LEFT_INDEX, analyse, conclude
from tests.test_search import transaction
from workstation.casework import edits
from workstation.casework.case import Case
from workstation.casework.intake import add_file
from workstation.casework.known.alignment import Alignment
from workstation.casework.known.comparison import Pair
from workstation.casework.known.intake import add_known
from workstation.core.errors import CaseError, UsageError
from workstation.formats.images import ImageFile

STORED = Path(__file__).parents[1] / "stored"


def test_a_card_is_split_into_its_fingers_and_a_transaction_gives_its_own(fingermark, path, ann):
    records = fingermark("case", "prints", path, "--json", "-").records
    assert [(one["person"], one["finger"]) for one in records] == [
        *(("Vera Victim", finger) for finger in range(1, 11)),
        *(("Sam Suspect", finger) for finger in (1, 2, 3)),
    ]
    assert all(one["quality"] > 50 and one["ppi"] == 500 for one in records)
    x, y, width, height = records[VERAS_LEFT_INDEX - 1]["box"]
    assert 432 <= x + width / 2 <= 864 and y + height / 2 > ann.known.print(1).source.height / 2
    assert [mark.id for mark in ann.marks(with_removed=True)] == [1, 2, 3, 4]
    assert len(fingermark("triage", path, "--json", "-").records) == 4


def test_prints_that_touch_are_cut_apart(ann, scene, tmp_path):
    strip = save(tmp_path / "strip.png", np.hstack([whole[:, 45:-45] for whole in scene.wholes[:4]]))
    added = add_known(ann, str(strip), "Tom", "elimination")
    assert len(added.prints) >= 2 and max(known.box.width for known in added.prints) < 900
    assert {known.finger for known in added.prints} == {0} and "Set their fingers" in added.remarks[0]


def test_prints_that_were_added_as_marks_leave_the_worklist(ann, scene, tmp_path):
    mixed = transaction(tmp_path / "mixed.an2", (13, 0, scene.wholes[0][100:300, 100:300]), (14, 8, scene.wholes[0]))
    latent, rolled = add_file(ann, str(mixed)).new
    added = add_known(ann, str(mixed), "Tom", "suspect")
    assert [known.name for known in added.prints] == ["Tom, left middle"] and "left out" in added.remarks[0]
    assert not ann.mark(latent.id).is_removed and ann.mark(rolled.id).is_removed
    again = add_file(ann, str(mixed))
    assert not again.new and "as known prints" in again.remark


def test_bad_input_is_named_and_adds_nothing(fingermark, path, ann, scene, tmp_path):
    def refusal(*arguments, status):
        return fingermark("case", "add-prints", path, *arguments, status=status).err

    assert "role" in refusal(scene.marks[0], "--person", "Tom", status=2)
    assert "name" in refusal(scene.marks[0], "--person", " ", "--role", "suspect", status=2)
    assert "Sam Suspect (suspect)" in refusal(scene.card, "--person", "sam  suspect", "--role", "elimination", status=2)
    assert "prints of Sam Suspect" in refusal(scene.record, "--person", "Tom", "--role", "suspect", status=1)
    assert "not added again" in refusal(scene.record, "--person", "SAM SUSPECT", status=0)
    assert "notes.png" in refusal(written(tmp_path / "notes.png", "text"), "--person", "Sam Suspect", status=1)
    two = transaction(tmp_path / "two.an2", (14, 1, scene.wholes[0]), (14, 2, scene.wholes[1]))
    assert "one finger" in refusal(two, "--person", "Sam Suspect", "--finger", 4, status=2)
    ann.look_for_outside_changes()
    assert len(ann.known.prints()) == 13 and not ann.known.find_person("Tom")
    assert (
        "Right ring"
        in fingermark("case", "add-prints", path, scene.marks[0], "--person", "Sam Suspect", "--finger", 4).out
    )


def test_a_changed_original_is_found_and_a_damaged_mark_holds_up_no_search(fingermark, path, ann):
    assert not ann.check().problems
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("DROP TRIGGER no_update_contents")
        connection.execute(
            "UPDATE contents SET data = 'x' WHERE sha256 = ?", [ann.known.print(SAMS_MIDDLE).source.sha256]
        )
        connection.execute("UPDATE contents SET data = 'x' WHERE sha256 = ?", [ann.results.version(ann.mark(1))[-1]])
    records = fingermark("case", "search", path, "--examiner", "Ann", "--without-analysis", "--json", "-").records
    assert [one["status"] for one in records] == ["not_searched", "ok", "ok", "ok"]
    assert "changed" in records[0]["message"]
    assert "original of known print" in fingermark("case", "verify", path, status=1).err


def test_prints_can_be_corrected_until_a_conclusion_rests_on_them(ann):
    known = ann.known.print(SAMS_MIDDLE)
    for edit in (
        edits.SetFinger(known, 9),
        edits.RemovePrint(known),
        edits.DescribePerson(known.person, "S.", "elimination"),
    ):
        undoing = ann.apply(edit)
        assert ann.known.print(SAMS_MIDDLE) != known
        ann.apply(*undoing)
        assert ann.known.print(SAMS_MIDDLE) == known
    with pytest.raises(UsageError, match="another person"):
        ann.apply(edits.DescribePerson(known.person, "vera victim", "suspect"))
    analyse(ann, 3)
    conclude(ann, 3, SAMS_MIDDLE, "identification")
    for edit in (
        edits.SetFinger(known, 9),
        edits.RemovePrint(known),
        edits.DescribePerson(known.person, "S.", "suspect"),
    ):
        with pytest.raises(CaseError, match="A conclusion rests"):
            ann.apply(edit)


def test_marks_find_their_fingers_and_each_other(fingermark, path, ann):
    records = fingermark("case", "search", path, "--examiner", "Ann", "--without-analysis", "--json", "-").records
    standing_out = [[one["print"] for one in record["candidates"] if one["stands_out"]] for record in records]
    assert standing_out == [[VERAS_LEFT_INDEX], [VERAS_LEFT_INDEX], [SAMS_MIDDLE], []]
    assert [record["may_be_same_finger"] for record in records] == [[2], [1], [], []]
    assert "none stands out" in records[3]["message"] and "excludes nobody" in records[3]["message"]

    do(ann, edits.DecideSameFinger, 2, ann.mark(1), None, True)
    ann.apply(edits.RemovePrint(ann.known.print(SAMS_MIDDLE)))
    stale = ann.known.search(ann.mark(3))
    assert "search again" in str(stale) and not stale.has_one_standing_out
    ann.searcher.search(ann.marks())
    assert ann.known.is_same_finger(ann.mark(1), ann.mark(2))
    assert [ann.known.search(ann.mark(number)).candidates[0].known.id for number in (1, 2)] == [VERAS_LEFT_INDEX] * 2


def test_a_format_1_case_is_searched_without_changing_its_assessments(fingermark, tmp_path):
    path = shutil.copy(STORED / "case-format-1.fmcase", tmp_path / "old.fmcase")
    with Case(path, "Cy") as case:
        mark = next(mark for mark in case.marks() if mark.is_assessed)
        copy = save(tmp_path / "print.png", case.originals.image(mark).pixels[mark.box.slices])
        [known] = add_known(case, str(copy), "Tom", "suspect").prints
        do(case, edits.OpenKnownPrints, mark.id, True)
        mark = case.mark(mark.id)
        before = case.results.version(mark)
        assert case.results.load(mark).assessment.ridges is None
        case.searcher.search([mark])
        assert case.known.search(mark).candidates[0].stands_out and case.searcher.propose(mark, known).pairs
        assert case.results.version(case.mark(mark.id)) == before and not case.check().problems


def test_a_stored_comparison_opens_whole():
    with Case(STORED / "case-format-2-comparison.fmcase", "Ann") as case:
        mark = case.mark(1)
        [comparison] = case.known.comparisons(mark)
        [first], [withdrawn, second] = comparison.conclusions["Ann"], comparison.conclusions["Bo"]
        assert (str(comparison.person), comparison.state_in_words) == ("Sam Suspect (suspect)", "Verified")
        assert (str(first), first.notes, first.stamp.blind) == ("Identification: right index", "In agreement", True)
        assert (withdrawn.outcome, withdrawn.reason, second.stamp.blind) == ("inconclusive", "Looked again", False)
        assert first.sheet.pairs == (Pair((60, 70), (80, 90), False), Pair((100, 110), (120, 130), True, True))
        assert first.sheet.alignment == Alignment((60, 70), (80, 90), 12.5, 1, False, "examiner")
        assert first.sheet.print_adjustments.is_inverted and case.known.showing(mark).after_analysis
        assert case.known.search(mark).candidates[0].known == first.shown
        assert case.known_image(first.shown, mark).size == (200, 200) and not case.check().problems


def test_the_real_mark_finds_its_rolled_mate_and_a_real_card_its_fingers(data, ann, tmp_path):
    folder = data / "formats" / "an2k"
    record = ImageFile.open(folder / "type-4-tpcard.an2")
    rolled = [record.image(index).pixels for index in range(10)]
    card = save(tmp_path / "card.png", np.vstack([np.hstack(rolled[:5]), np.hstack(rolled[5:])]))
    assert [known.finger for known in add_known(ann, str(card), "Card", "elimination").prints] == list(range(1, 11))
    mark, _ = add_file(ann, str(folder / "type-9-13-9-14-m1.an2")).new
    [mate] = add_known(ann, str(folder / "type-9-13-9-14-m1.an2"), "Mate", "suspect").prints
    analyse(ann, mark.id)
    ann.searcher.search([ann.mark(mark.id)])
    assert [one.known for one in ann.known.search(ann.mark(mark.id)).candidates if one.stands_out] == [mate]
