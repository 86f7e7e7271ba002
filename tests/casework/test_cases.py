import shutil
from dataclasses import asdict

import numpy as np
import pytest

import workstation
from tests.helpers import pixels, sample
from workstation.casework import trail
from workstation.casework.audit import Key
from workstation.casework.case import Case
from workstation.casework.originals import Originals
from workstation.casework.records import Record, Score, review_reason
from workstation.casework.results import Results
from workstation.casework.verification import verify
from workstation.core.adjustments import Adjustments
from workstation.core.errors import CaseError

LEFT, RIGHT = [(20, 60), (540, 60), (540, 570), (20, 570)], [(590, 60), (1100, 60), (1100, 570), (590, 570)]


@pytest.fixture
def case(case_path):
    with Case(case_path, "Ann") as opened:
        yield opened


def test_a_moved_case_holds_its_originals_byte_for_byte(case_path, tmp_path):
    assert [path.name for path in tmp_path.iterdir()] == ["case"]
    with Case(case_path.rename(tmp_path / "déplacé #1?")) as case:
        assert Originals(case).data(case.mark(1).source) == sample("clear-print").read_bytes()


def test_scores_by_name_and_by_id(fingermark, case_path):
    fingermark("case", "score", case_path, "Faint-Fragment.png", 30, "--examiner", "Ann O'Neil")
    fingermark("case", "score", case_path, 2, 4, "--out-of", 10, "--confidence", "low", "--examiner", " ann o'neil")
    scores = fingermark("case", "show", case_path, "--json", "-").records[1]["scores"]
    assert [(s["examiner"], s["score"], s["blind"], s["current"]) for s in scores] == [
        ("Ann O'Neil", 30, True, False),
        ("Ann O'Neil", 35.5, False, True),
    ]
    assert [s["sigma"] for s in scores] == [1, pytest.approx(12.34, abs=0.01)]


@pytest.mark.parametrize("wrong", [("1", "0"), ("1", "101"), ("9", "50"), ("1", "11", "--out-of", "10")])
def test_a_wrong_score_or_mark_changes_nothing(fingermark, case_path, wrong):
    before = case_path.read_bytes()
    fingermark("case", "score", case_path, *wrong, "--examiner", "Ann", status=2)
    assert case_path.read_bytes() == before


def test_adding_twice_and_an_ambiguous_name(fingermark, case_path, tmp_path):
    fingermark("case", "add", case_path, sample("clear-print"), tmp_path / "missing.png", status=1)
    fingermark("case", "add", case_path, shutil.copy(sample("powdered-mark"), tmp_path / "clear-print.png"))
    assert "1, 4" in fingermark("case", "score", case_path, "clear-print.png", 5, "--examiner", "A", status=2).err
    assert "never overwritten" in fingermark("case", "new", case_path, status=1).err


def test_nothing_from_the_model_shows_until_this_examiner_has_scored(case, case_path, fingermark):
    results = Results(Originals(case))
    mark = results.complete(case.mark(1))
    with Case(case_path, "Bo") as other:
        other.score(other.mark(1), 77)
    case.store.catch_up()
    shown = " ".join(" ".join(trail.entry_row(case, entry)[3:]) for entry in case.store.entries())
    assert (results.assessment(mark), results.quality(mark), case.visible_records(case.mark(1))) == (None, None, [])
    assert "quality" not in shown and "given 77" not in shown
    assert "quality" not in fingermark("case", "show", case_path, "--json", "-").out
    case.score(mark, 60)
    assert results.quality(case.mark(1)) == pytest.approx(workstation.assess(sample("clear-print")).quality)
    assert [record.score.blind for record in case.visible_records(case.mark(1))] == [True, True]


def test_a_score_is_not_blind_once_those_pixels_could_have_been_seen(case):
    left, right = (case.mark(case.add_mark(case.mark(3), outline, "")[0].number) for outline in (LEFT, RIGHT))
    case.reveal(left)
    assert (case.is_unseen(left), case.is_unseen(case.mark(3)), case.is_unseen(right)) == (False, False, True)
    case.reverse("Undo", case.score(right, 50))
    assert case.mark(right.id).record("Ann").score is None and not case.is_unseen(right)
    case.set_blind(False)
    case.set_blind(True)
    assert not case.is_unseen(case.mark(1))


def test_each_mark_has_its_own_assessment_in_the_images_pixels(case):
    case.set_blind(False)
    results, whole = Results(Originals(case)), workstation.assess(sample("lift-card"))
    _, right = results.ready(case.mark(case.add_mark(case.mark(3), RIGHT, "B")[0].number))
    _, wedge = results.ready(case.mark(case.add_mark(case.mark(3), LEFT[:3], "A")[0].number))
    assert right.quality == pytest.approx(whole.regions[1].quality, abs=5)
    assert right.levels.shape == (640, 1120) and min(m.x for m in right.minutiae) > 590
    assert wedge.minutiae and all(m.y - 60 <= m.x - 20 + 12 for m in wedge.minutiae)


def test_a_stored_assessment_never_changes_and_only_network_changes_outdate_it(case):
    results = Results(Originals(case))
    first = results.complete(case.mark(2)).assessment
    case.change("Adjust", {Key("mark", 2, "adjustments"): asdict(Adjustments(gamma=3, mirror=True))})
    assert case.mark(2).assessment == first
    edit = case.change("Adjust", {Key("mark", 2, "adjustments"): asdict(Adjustments(black=0.8, for_network=True))})
    assert case.mark(2).assessment is None and results.complete(case.mark(2)).assessment["quality"] != first["quality"]
    case.reverse("Undo", edit)
    assert case.mark(2).assessment == first
    assert results.assess_again(case.mark(2)).results("assessment")[::2] == [first, case.mark(2).assessment]
    assert np.array_equal(Originals(case).image(case.mark(2)).pixels, pixels("faint-fragment"))


def test_a_quick_look_is_saved_whole_unless_its_file_has_changed(tmp_path):
    path = shutil.copy(sample("clear-print"), tmp_path)
    with Case(None, "Ann") as look:
        originals = Originals(look)
        stored = Results(originals).complete(*originals.add(path)).assessment
        originals.save_as_case(tmp_path / "saved", {"number": "7"}, blind=True)
        shutil.copy(sample("lift-card"), path)
        with pytest.raises(CaseError, match="has changed"):
            originals.save_as_case(tmp_path / "second", {}, blind=True)
    with Case(tmp_path / "saved", "Ann") as case:
        assert (case.mark(1).assessment, verify(case).problems, case.is_unseen(case.mark(1))) == (stored, [], False)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["clear-print.png", "saved"]


def test_large_disagreements_are_flagged():
    def records(*scores):
        return [Record(str(score), (Score("", score, 100, "", True, ""),)) for score in scores]

    assert not review_reason(records(50, 70), 60)
    assert "differ by 45" in review_reason(records(25, 70), None)
    assert "model" in review_reason(records(50), 85)
