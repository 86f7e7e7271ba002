"""What is withheld, and when an opinion may be called blind."""

import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from tests.casework.steps import LEFT, RIGHT, do, fresh, markup, outline, scores_blind
from tests.helpers import pixels, sample, save
from workstation.casework import edits, trail
from workstation.casework.case import Case, create_case
from workstation.casework.intake import add_file
from workstation.core.errors import WorkstationError


def take_a_quick_look(path):
    with Case(None, "Someone") as look:
        add_file(look, str(path))


def test_nothing_of_the_model_or_a_colleague_is_in_the_view_until_this_examiner_has_scored(ann, bo):
    ann.results.complete(ann.mark(1))
    do(bo, edits.Draw, 1, markup((101, 102, 103)))
    do(bo, edits.GiveScore, 1, 77)
    mark = fresh(ann, 1)
    assert (mark.result, mark.analyses, ann.results.load(mark).assessment) == (None, {}, None)
    assert mark.is_assessed and mark.worked_on_by == ["Bo"]
    assert {line.cells()[3:] for line in ann.trail()[-4:]} == {("Mark 1", trail.WITHHELD, trail.WITHHELD)}
    assert scores_blind(ann, 1)
    assert ann.mark(1).quality > 85 and ann.mark(1).analyses["Bo"].score.given == 77
    assert any("given 77" in line.cells()[-1] for line in ann.trail())


def test_case_show_says_who_has_scored_and_unblinding_is_on_record(fingermark, case_path, monkeypatch):
    fingermark("case", "score", case_path, 1, 77, "--examiner", "Ann", "--confidence", "low")
    [given] = fingermark("case", "show", case_path, "--json", "-").records[0]["scores"]
    assert (given["examiner"], given["score"], given["sigma"], given["blind"]) == ("Ann", None, None, True)
    assert "Ann (withheld)" in fingermark("case", "show", case_path).out
    assert fingermark("case", "show", case_path, "--examiner", "Bo", "--json", "-").records[0]["scores"] == []

    assert "Ann 77" in fingermark("case", "show", case_path, "--unblind", "--examiner", "Cy").out
    assert "not blind" in fingermark("case", "score", case_path, 2, 5, "--examiner", "cy").err
    assert "not blind" not in fingermark("case", "score", case_path, 2, 5, "--examiner", "Bo").err
    fingermark("case", "show", case_path, "--unblind")
    assert "not blind" in fingermark("case", "score", case_path, 3, 5, "--examiner", "Bo").err
    monkeypatch.setenv("LOGNAME", "another")
    assert fingermark("case", "score", case_path, 3, 5, "--examiner", "Di").err.endswith(", blind.\n")
    with Case(case_path) as case:
        assert sum(line.cells()[3].startswith("Unblind") for line in case.trail()) == 2


def test_imported_minutiae_wait_for_the_reveal_of_their_own_mark(fingermark, ann, tmp_path):
    card = shutil.copy(sample("lift-card"), tmp_path / "card.png")
    fingermark("export", card, "--format", "iso", "-o", tmp_path / "card.iso")
    [whole] = add_file(ann, str(card)).new
    assert not (whole.imported or whole.import_note or ann.originals.image(whole).imported)
    left, right = outline(ann, whole.id, LEFT), outline(ann, whole.id, RIGHT)
    do(ann, edits.Reveal, left)
    assert 0 < max(minutia.x for minutia in ann.mark(left).imported.minutiae) < 545 and not ann.mark(right).imported
    assert not any("card.iso" in line.cells()[-1] for line in ann.trail())
    do(ann, edits.Reveal, whole.id)
    assert any("card.iso" in line.cells()[-1] for line in ann.trail())


def test_a_reveal_spoils_every_mark_that_overlaps_it_even_after_a_redraw(ann):
    left, right = outline(ann, 3, LEFT), outline(ann, 3, RIGHT)
    do(ann, edits.Reveal, left)
    do(ann, edits.Redraw, left, [[0, 580], [500, 580], [500, 639], [0, 639]])
    assert not ann.mark(left).is_open
    assert scores_blind(ann, right) and not scores_blind(ann, outline(ann, 3, LEFT)) and not scores_blind(ann, 3)


def test_a_reveal_spoils_a_copy_of_the_same_pixels_in_another_file(ann, tmp_path):
    do(ann, edits.Reveal, 1)
    in_colour = np.dstack([pixels("clear-print")] * 3)
    [copy] = add_file(ann, str(save(tmp_path / "other.tif", in_colour, ppi=None))).new
    assert not scores_blind(ann, copy.id)


def test_nothing_that_a_case_held_while_it_was_not_blind_is_blind_again(ann, bo):
    ann.apply(edits.SetBlind(False))
    assert not scores_blind(ann, 2)
    ann.apply(edits.SetBlind(True))
    [later] = add_file(ann, str(sample("powdered-mark"))).new
    assert not scores_blind(bo, 1) and not scores_blind(bo, outline(bo, 3, LEFT)) and scores_blind(bo, later.id)


def test_a_quick_look_spoils_a_case_that_is_made_afterwards_and_reveals_nothing(tmp_path, home):
    take_a_quick_look(save(tmp_path / "secret name.bmp", pixels("lift-card")))
    create_case(path := tmp_path / "case")
    with Case(path, "Ann") as case:
        for name in ("lift-card", "clear-print"):
            add_file(case, str(sample(name)))
        part = outline(case, 1, RIGHT)
        do(case, edits.DecideValue, part, "none")
        assert case.mark(part).analysis.values[0].stamp.blind is False and not case.mark(part).is_open
        with closing(sqlite3.connect(home / "quick-looks.sqlite")) as looks:
            [(digest, account, *box, time)] = looks.execute("SELECT * FROM looks")
        assert (len(digest), box, time[-1]) == (64, [0, 0, 1120, 640], "Z") and account in case.trail()[-1].cells()[2]
        (home / "quick-looks.sqlite").unlink()
        assert not scores_blind(case, part) and scores_blind(case, 2)


def test_commands_that_show_a_result_count_as_a_look(fingermark, ann, tmp_path):
    fingermark("assess", sample("clear-print"))
    fingermark("export", sample("faint-fragment"), "--format", "csv", "-o", tmp_path / "out.csv")
    fingermark("assess", sample("lift-card"), "--json", "-")
    assert [scores_blind(ann, number) for number in (1, 2, 3)] == [False, False, True]


def test_another_accounts_look_does_not_count_and_damaged_looks_are_not_taken_for_none(ann, home, monkeypatch):
    take_a_quick_look(sample("clear-print"))
    monkeypatch.setenv("LOGNAME", "another")
    assert scores_blind(ann, 1)
    (home / "quick-looks.sqlite").write_text("damaged " * 100)
    with pytest.raises(WorkstationError, match="quick looks"):
        scores_blind(ann, 2)


def test_another_name_on_the_same_account_is_said(ann, bo, monkeypatch):
    for number in (1, 2):
        do(ann, edits.Reveal, number)
    assert scores_blind(bo, 1) and str(bo.mark(1).analysis.score) == "50 of 100, blind, on a shared account"
    monkeypatch.setenv("LOGNAME", "bo")
    assert scores_blind(bo, 2) and str(bo.mark(2).analysis.score) == "50 of 100, blind"
    assert bo.trail()[-1].cells()[2] == "Bo, account bo"


def test_value_and_markup_each_say_whether_they_came_before_the_reveal(ann):
    do(ann, edits.DecideValue, 1, "none")
    for points in ([(1, 1, 0)], [(1, 1, 0), (9, 9, 0)]):
        do(ann, edits.Draw, 1, markup(*points))
    do(ann, edits.Reveal, 1)
    undo = do(ann, edits.DecideValue, 1, "identification")
    for points in ([(5, 5, 0)], []):
        do(ann, edits.Draw, 1, markup(*points))
    ann.apply(*undo)
    analysis = ann.mark(1).analysis
    assert analysis.values_in_words() == [
        "No value, not blind",
        "Earlier: Value for identification, not blind",
        "Earlier: No value, blind",
    ]
    assert [(len(one.content.minutiae), one.stamp.blind) for one in analysis.markups] == [(2, True), (0, False)]
