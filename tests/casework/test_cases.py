"""Scores, stored results, and quick looks that become cases."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

import workstation
from tests.casework.steps import LEFT, RIGHT, do, outline
from tests.helpers import pixels, sample
from workstation.casework import edits, stored_assessment
from workstation.casework.analysis import Analysis, Score, Stamp, review_reason
from workstation.casework.case import Case
from workstation.casework.intake import add_file
from workstation.casework.view import Details
from workstation.core.channel_mix import ChannelMix
from workstation.core.errors import CaseError
from workstation.core.minutia import Singularity
from workstation.processing.adjustments import Adjustments
from workstation.processing.tone_steps import Invert, Levels


def test_a_moved_case_holds_its_originals_byte_for_byte(case_path, tmp_path):
    assert [path.name for path in tmp_path.iterdir()] == ["case"]
    with Case(case_path.rename(tmp_path / "déplacé #1?")) as case:
        assert case.originals.data(case.mark(1).source) == sample("clear-print").read_bytes()


def test_scores_by_name_and_by_id(fingermark, case_path):
    fingermark("case", "score", case_path, "Faint-Fragment.png", 30, "--examiner", "Ann O'Neil")
    fingermark("case", "score", case_path, 2, 4, "--out-of", 10, "--confidence", "low", "--examiner", " ann o'neil")
    scores = fingermark("case", "show", case_path, "--examiner", "ANN O'NEIL", "--json", "-").records[1]["scores"]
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


def test_each_mark_has_its_own_assessment_in_the_images_pixels(ann):
    ann.apply(edits.SetBlind(False))
    whole = workstation.assess(sample("lift-card"))
    right, wedge = (ann.results.ready(ann.mark(outline(ann, 3, part)))[1].assessment for part in (RIGHT, LEFT[:3]))
    assert right.quality == pytest.approx(whole.regions[1].quality, abs=5)
    assert right.levels.shape == (640, 1120) and min(m.x for m in right.minutiae) > 590
    assert wedge.minutiae and all(m.y - 60 <= m.x - 20 + 12 for m in wedge.minutiae)


def test_a_stored_assessment_never_changes_and_only_network_changes_outdate_it(ann):
    do(ann, edits.Reveal, 2)
    first = ann.results.complete(ann.mark(2)).result
    do(ann, edits.Adjust, 2, Adjustments((Levels(gamma=3),), mirror=True))
    assert ann.mark(2).result == first
    undo = do(ann, edits.Adjust, 2, Adjustments((Levels(black=0.8),), mirror=True, for_network=True))
    assert not ann.mark(2).is_assessed
    mark, assessed = ann.results.ready(ann.mark(2))
    assert mark.quality != first.quality and assessed.processing == ("Levels 80% to 100% (view and network)",)
    ann.apply(*undo)
    assert ann.mark(2).result == first
    assert np.array_equal(ann.originals.image(ann.mark(2)).pixels, pixels("faint-fragment"))


def test_an_assessment_is_stored_whole():
    made = workstation.assess(sample("lift-card"))
    mixed = replace(made.regions[1], mix=ChannelMix((0.5, -1.0, 0.25), 255, -2.0, 1.5))
    made = replace(made, regions=(made.regions[0], mixed), singularities=(Singularity(3, 4, "delta", inferred=True),))
    back = stored_assessment.from_bytes(stored_assessment.to_bytes(made))
    assert back.to_record() == made.to_record() and [region.mix for region in back.regions] == [None, mixed.mix]
    assert (back.model, back.ridges.origin, back.ridges.zoom) == (made.model, made.ridges.origin, made.ridges.zoom)
    assert np.array_equal(back.ridges.cells, made.ridges.cells) and np.array_equal(back.maps.heat, made.maps.heat)
    assert np.array_equal(back.ridges.minutiae, made.ridges.minutiae)


def test_a_quick_look_is_saved_whole_unless_its_file_has_changed(tmp_path):
    path = shutil.copy(sample("clear-print"), tmp_path)
    with Case(None, "Ann") as look:
        result = look.results.complete(*add_file(look, path).new).result
        do(look, edits.Adjust, 1, Adjustments((Invert(),)))
        look.save_as(tmp_path / "saved", Details(number="7"), blind=True)
        shutil.copy(sample("lift-card"), path)
        with pytest.raises(CaseError, match="has changed"):
            look.save_as(tmp_path / "second", Details(), blind=True)
    with Case(tmp_path / "saved", "Ann") as case:
        assert (case.mark(1).result, case.check().problems, case.details.number) == (result, [], "7")
        assert case.mark(1).analysis.adjustments.is_inverted
        case.work_as("Bo")
        assert not case.mark(1).is_open and not case.mark(1).analysis.adjustments.is_inverted
    assert sorted(path.name for path in tmp_path.iterdir()) == ["clear-print.png", "saved"]


def test_large_disagreements_are_flagged():
    def analyses(*scores):
        return [Analysis(str(score), (Score("", score, 100, "", Stamp("")),)) for score in scores]

    assert not review_reason(analyses(50, 70), 60)
    assert "differ by 45" in review_reason(analyses(25, 70), None)
    assert "model" in review_reason(analyses(50), 85)
