"""Guards, and undoing through them."""

import pytest

from tests.casework.steps import LEFT, RIGHT, do, fresh, markup, outline
from workstation.casework import edits
from workstation.casework.view import Details
from workstation.core.errors import CaseError, UsageError
from workstation.core.scale import Scale
from workstation.processing.adjustments import Adjustments
from workstation.processing.tone_steps import Invert, Levels


def test_undo_never_moves_an_outline_under_a_score_or_takes_its_mark_away(ann, bo):
    undo_adding = do(ann, edits.AddMarks, 3, [LEFT])
    undo_redrawing = do(ann, edits.Redraw, 4, RIGHT)
    do(bo, edits.GiveScore, 4, 60)
    with pytest.raises(CaseError, match="Bo has worked on mark 4, so its outline stays"):
        ann.apply(*undo_redrawing)
    with pytest.raises(CaseError):
        ann.apply(*undo_adding)
    with pytest.raises(CaseError, match="stays on the worklist"):
        do(ann, edits.Remove, 4)
    assert (ann.mark(4).outline, ann.mark(4).is_removed) == (RIGHT, False)


def test_a_score_for_an_outline_that_has_just_moved_is_refused(ann, bo):
    judged = fresh(bo, outline(ann, 3, LEFT))
    do(ann, edits.Redraw, judged.id, RIGHT)
    with pytest.raises(CaseError, match="changed meanwhile"):
        bo.apply(edits.GiveScore(judged, 60))


def test_a_score_cannot_be_undone(ann):
    undo = do(ann, edits.GiveScore, 1, 60)
    with pytest.raises(CaseError, match="both stay on record"):
        ann.apply(*undo)
    assert ann.mark(1).analysis.score.stamp.blind


def test_processing_and_its_result_belong_to_their_examiner(ann, bo):
    darker = Adjustments((Levels(black=0.6),), for_network=True)
    do(ann, edits.Adjust, 2, darker)
    do(ann, edits.Reveal, 2)
    result = ann.results.complete(ann.mark(2)).result
    assert fresh(bo, 2).analysis.adjustments == Adjustments() and not bo.mark(2).is_assessed
    do(bo, edits.Adjust, 2, Adjustments((Invert(),), for_network=True))
    do(bo, edits.Adjust, 2, Adjustments())
    bo.results.complete(bo.mark(2))
    assert (fresh(ann, 2).analysis.adjustments, ann.mark(2).result) == (darker, result)


def state(case):
    return case.details, [
        (m.outline, m.label, m.exhibit, m.set_scale, m.analysis.markup, m.analysis.notes, m.analysis.adjustments)
        for m in case.marks()
    ]


@pytest.mark.parametrize(
    "make",
    [
        lambda case: edits.AddMarks(case.mark(3), [LEFT, RIGHT]),
        lambda case: edits.Redraw(case.mark(3), LEFT),
        lambda case: edits.Remove(case.mark(1)),
        lambda case: edits.Relabel(case.mark(1), "A"),
        lambda case: edits.SetScale(case.mark(1), Scale(600, "user")),
        lambda case: edits.SetExhibit(case.marks(), "Cup"),
        lambda case: edits.DescribeExhibit(case.find_exhibit("knife"), "K1", "Black handle"),
        lambda case: edits.Draw(case.mark(1), markup((1, 2, 3))),
        lambda case: edits.Write(case.mark(1), "Smudged"),
        lambda case: edits.Adjust(case.mark(1), Adjustments((Levels(gamma=2),))),
        lambda case: edits.SetDetails(case.details, Details("1", "2", "3", "4")),
    ],
)
def test_an_edit_is_undone_and_redone(ann, make):
    ann.apply(edits.SetExhibit([ann.mark(2)], "Knife"))
    before = state(ann)
    undo = ann.apply(make(ann))
    after = state(ann)
    redo = ann.apply(*undo)
    assert state(ann) == before != after
    ann.apply(*redo)
    assert state(ann) == after and ann.check().problems == []


def test_several_edits_are_saved_together_or_not_at_all(ann):
    entries = len(ann.trail())
    with pytest.raises(UsageError, match="too little"):
        ann.apply(edits.Relabel(ann.mark(1), "A"), edits.AddMarks(ann.mark(1), [[(0, 0), (2, 0), (2, 2)]]))
    with pytest.raises(UsageError, match="100,000"):
        do(ann, edits.Write, 1, "x" * 100_001)
    assert (ann.mark(1).label, len(ann.trail()), ann.apply(edits.Relabel(ann.mark(1), ""))) == ("", entries, [])
