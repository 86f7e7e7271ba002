"""Files going into a case and coming out, exhibits, and splitting a card."""

import shutil

import pytest
import tifffile

from tests.casework.steps import LEFT, do, fresh, outline, scores_blind
from tests.helpers import pixels, sample, written
from workstation.casework import edits, intake
from workstation.casework.case import Case
from workstation.casework.store import Transaction
from workstation.core.errors import CaseError, UnreadableFileError
from workstation.formats.images import ImageFile


def shown(fingermark, case_path, key):
    return [record[key] for record in fingermark("case", "show", case_path, "--json", "-").records]


def test_adding_twice_and_an_ambiguous_name(fingermark, case_path, tmp_path):
    fingermark("case", "add", case_path, sample("clear-print"), tmp_path / "missing.png", status=1)
    fingermark("case", "add", case_path, shutil.copy(sample("powdered-mark"), tmp_path / "clear-print.png"))
    assert "1, 4" in fingermark("case", "score", case_path, "clear-print.png", 5, "--examiner", "A", status=2).err
    assert "never overwritten" in fingermark("case", "new", case_path, status=1).err


@pytest.mark.parametrize(
    ("error", "words"),
    [(KeyboardInterrupt(), "were saved"), (CaseError("Nothing was saved. The disk is full."), "added and safe: 1")],
)
def test_an_interrupted_add_keeps_whole_files_and_says_so(fingermark, case_path, tmp_path, monkeypatch, error, words):
    keep = Transaction.keep_thumbnail

    def fail_at_the_second(transaction, image, png):
        if image == 5:
            raise error
        keep(transaction, image, png)

    monkeypatch.setattr(Transaction, "keep_thumbnail", fail_at_the_second)
    files = [shutil.copy(sample("powdered-mark"), tmp_path / f"{name}.png") for name in "abc"]
    outcome = fingermark("case", "add", case_path, *files, "--ppi", 640, status=1)
    assert words in outcome.err and "Nothing was saved" not in outcome.err and "a.png" in outcome.out
    assert shown(fingermark, case_path, "ppi") == [None, None, None, 640]


def test_adding_a_held_file_again_never_rescales_a_mark_that_was_worked_on(fingermark, case_path):
    fingermark("case", "score", case_path, 1, 50, "--examiner", "Ann")
    again = fingermark("case", "add", case_path, sample("clear-print"), sample("lift-card"), "--ppi", 900, status=1)
    assert "its scale stays" in again.err and shown(fingermark, case_path, "ppi") == [None, None, 900]


def test_two_writers_add_a_file_once(ann, bo):
    first, second = (intake.add_file(case, str(sample("powdered-mark"))) for case in (ann, bo))
    assert ([m.id for m in first.new], second.new, [m.id for m in second.held]) == ([4], [], [4])


def test_an_unreadable_image_does_not_keep_out_the_others_of_its_file(ann, tmp_path, monkeypatch):
    tifffile.imwrite(path := tmp_path / "pages.tif", [pixels("clear-print")] * 3, photometric="minisblack")
    read = ImageFile.image

    def spoil_the_second(file, index):
        if index == 1:
            raise UnreadableFileError("It is cut off.")
        return read(file, index)

    monkeypatch.setattr(ImageFile, "image", spoil_the_second)
    added = intake.add_file(ann, str(path))
    assert [mark.source.index for mark in added.new] == [0, 2] and added.failures == [f"{path} [2/3]: It is cut off."]


def test_extract_gives_every_original_byte_for_byte_and_replaces_nothing(fingermark, ann, case_path, tmp_path):
    intake.add_file(ann, shutil.copy(sample("powdered-mark"), str(tmp_path / "Clear-Print.png")))
    do(ann, edits.Remove, 2)
    case_path.chmod(0o444)
    for _ in range(2):
        fingermark("case", "extract", case_path, "-o", folder := tmp_path / "out/originals")
    names = {name: name for name in ("clear-print", "faint-fragment", "lift-card")} | {"Clear-Print-2": "powdered-mark"}
    assert {path.stem: path.read_bytes() for path in folder.iterdir()} == {
        stem: sample(name).read_bytes() for stem, name in names.items()
    }
    theirs = written(folder / "lift-card.png", "someone's work")
    fingermark("case", "extract", case_path, "-o", folder, status=2)
    assert theirs.read_text() == "someone's work"


def test_exhibits_are_items_that_many_marks_share(fingermark, case_path):
    fingermark("case", "add", case_path, sample("powdered-mark"), "--exhibit", "Knife  1")
    fingermark("case", "exhibit", case_path, "knife 1", 1, "lift-card.png", "--description", "Black handle")
    fingermark("case", "split", case_path, 3)
    assert shown(fingermark, case_path, "exhibit") == ["Knife 1", "", "Knife 1", "Knife 1", "Knife 1"]
    with Case(case_path) as case:
        assert list(map(str, case.exhibits())) == ["Knife 1: Black handle"]


def split(case, number):
    card = case.results.complete(fresh(case, number))
    return edits.split(case, card, case.results.load(card))


def test_a_card_is_split_blind_and_once(ann, bo):
    late = split(bo, 3)
    undo = ann.apply(*split(ann, 3))
    with pytest.raises(CaseError, match="changed meanwhile"):
        bo.apply(*late)
    left, right = ann.marks_on(3)
    assert left.box.x < 100 < 560 < right.box.x and (left.label, right.label) == ("region 1", "region 2")
    assert not any(mark.is_open for mark in ann.marks(with_removed=True))
    ann.apply(*undo)
    assert [mark.id for mark in ann.marks_on(3)] == [3]
    by_hand = outline(ann, 3, LEFT)
    assert scores_blind(ann, by_hand) and not scores_blind(ann, 3)
    for _ in range(2):
        ann.apply(*split(ann, 3))
        assert [mark.id for mark in ann.marks_on(3)] == [3, by_hand, by_hand + 1]
