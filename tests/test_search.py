"""`fingermark search`, `workstation.search` and `fingermark match`."""

import csv
import shutil

import cv2
import imagecodecs
import numpy as np
import pytest

import workstation
from tests.helpers import save, written
from workstation.core.errors import UnreadableFileError, UsageError
from workstation.formats.an2k.records import Record, join_items, write_record
from workstation.formats.templates import write_xyt

PAPER = 242


@pytest.fixture(scope="module")
def wholes(fingers):
    """The fullest impression of each finger."""
    images = [cv2.imread(str(path), cv2.IMREAD_GRAYSCALE) for path in sorted(fingers.iterdir())]
    return [max(images[start : start + 6], key=np.std) for start in range(0, 48, 6)]


@pytest.fixture(scope="module")
def prints(wholes, tmp_path_factory):
    folder = tmp_path_factory.mktemp("prints")
    for number, whole in enumerate(wholes[:4]):
        save(folder / f"{number}.png", whole)
    return folder


def mark_of(whole):
    return np.rot90(whole[70:290, 70:290]).copy()


def transaction(path, *images):
    """Each image is given as its record's type, its finger position and its pixels."""
    records = []
    for number, (kind, position, pixels) in enumerate(images, 1):
        fields = {2: number, 3: 4 if kind == 13 else 3, 6: pixels.shape[1], 7: pixels.shape[0], 8: 1, 9: 500, 10: 500}
        fields |= {11: "PNG", 12: 8, 13: position}
        records.append(Record(kind, {n: str(v) for n, v in fields.items()}, bytes(imagecodecs.png_encode(pixels))))
    listed = join_items((1, len(records)), *((record.type, record.fields[2]) for record in records))
    return written(path, b"".join(map(write_record, [Record(1, {2: "0500", 3: listed}), *records])))


def firsts(record):
    return record["candidates"][0]["file"], record["candidates"][0]["index"]


def test_the_mate_comes_first_alike_in_json_csv_text_and_python(fingermark, wholes, prints, tmp_path):
    mark, mate = save(tmp_path / "mark.png", mark_of(wholes[2])), str(prints / "2.png")
    call = "search", mark, "--prints", prints, "--top", 3
    [record] = fingermark(*call, "--json", "-", "--csv", tmp_path / "out.csv").records
    scores = [candidate["score"] for candidate in record["candidates"]]
    assert (record["file"], record["index"], record["status"], record["message"]) == (str(mark), 0, "ok", None)
    assert firsts(record) == (mate, 0) and len(scores) == 3 and scores == sorted(scores, reverse=True)
    assert [candidate["stands_out"] for candidate in record["candidates"]] == [True, False, False]
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert [float(row["score"]) for row in csv.DictReader(file)] == scores
    text = fingermark(*call, "--csv", tmp_path / "out.csv").out
    assert text.splitlines()[2].split()[:3:2] == ["1", mate] and "identif" not in text.lower()

    found = workstation.search(mark, prints, top=3)
    assert [one.score for one in found] == pytest.approx(scores, abs=0.1) and found[0].file == mate
    assert len(found[0].comparison.pairs) == record["candidates"][0]["paired_minutiae"] > 5


def test_python_takes_arrays_assessments_and_prepared_prints(wholes, prints):
    mark, assessed = workstation.assess(mark_of(wholes[1]), 500), workstation.assess(wholes[1], 500)
    mixed = workstation.search(mark, [prints / "0.png", wholes[2], assessed], prints_ppi=500)
    assert (mixed[0].file, mixed[0].index, len(mixed)) == (None, 2, 3)
    stacked = workstation.search(mark_of(wholes[1]), np.stack(wholes[:2]), ppi=500, prints_ppi=500)
    prepared = workstation.search(mark, workstation.prepare_prints(prints))
    assert stacked[0].index == 1 and stacked[0].score == pytest.approx(mixed[0].score, abs=0.1)
    assert prepared[0].score == pytest.approx(mixed[0].score, abs=0.1)
    assert workstation.search(mark, []) == []
    with pytest.raises(UnreadableFileError, match=r"nowhere\.png"):
        workstation.search(mark, [assessed, "nowhere.png"])
    with pytest.raises(UsageError):
        workstation.search(mark, assessed, top=0)


def test_what_cannot_be_searched_is_reported_and_the_rest_go_on(fingermark, wholes, prints, tmp_path):
    gallery = shutil.copytree(prints, tmp_path / "prints")
    cut = written(gallery / "cut.png", (prints / "0.png").read_bytes()[:3000])
    blank = save(gallery / "blank.png", np.full((200, 200), PAPER, np.uint8))
    mark = save(tmp_path / "mark.png", mark_of(wholes[0]))
    outcome = fingermark("search", mark, blank, cut, "--prints", gallery, "--json", "-", status=1)
    assert [(record["status"], len(record["candidates"]), bool(record["message"])) for record in outcome.records] == [
        ("ok", 4, False),
        ("no_ridge_detail", 0, True),
        ("error", 0, True),
    ]
    assert outcome.records[0]["unreadable_prints"] == [str(cut)]
    assert "cut.png is not searched" in outcome.err and "blank.png is not searched" in outcome.err
    with pytest.warns(UserWarning, match="is not searched") as warnings:
        nothing = workstation.search(blank, gallery)
    assert (nothing, nothing.status, len(warnings)) == ([], "no_ridge_detail", 2) and "ridge" in nothing.message


def test_imported_minutiae_stand_in_only_on_request(fingermark, wholes, prints, tmp_path):
    mark = save(tmp_path / "mark.png", mark_of(wholes[3]))
    minutiae = workstation.assess(mark).minutiae
    call = "search", mark, "--prints", prints, "--json", "-"
    assert "machine's were used" in fingermark(*call, "--features", "imported").records[0]["message"]
    written(tmp_path / "mark.xyt", write_xyt(minutiae[:1], 220))
    [too_few] = fingermark(*call, "--features", "imported").records
    assert (too_few["status"], too_few["candidates"]) == ("too_little_detail", []) and "has 1" in too_few["message"]
    assert fingermark(*call).records[0]["status"] == "ok"
    [best] = workstation.search(mark, prints, minutiae=minutiae[:9], top=1)
    assert best.file == str(prints / "3.png") and {own for own, _ in best.comparison.pairs} <= set(minutiae[:9])


def test_the_mirror_image_is_tried_on_request_at_the_marks_own_scale(fingermark, wholes, prints, tmp_path):
    mark = save(tmp_path / "mark.png", cv2.resize(mark_of(wholes[1])[:, ::-1], None, fx=2, fy=2), ppi=None)
    call = "search", mark, "--ppi", 1000, "--prints", prints, "--json", "-"
    assert not fingermark(*call).records[0]["candidates"][0]["stands_out"]
    [record] = fingermark(*call, "--mirror").records
    best = record["candidates"][0]
    assert best["file"] == str(prints / "1.png") and best["mirrored"] and best["stands_out"]


def test_separate_marks_on_one_image_each_get_a_list(fingermark, wholes, prints, tmp_path):
    card = np.full((400, 1400), PAPER, np.uint8)
    card[20:372, 20:372], card[20:372, 1000:1352] = wholes[0], wholes[3]
    save(path := tmp_path / "card.png", card)
    [record] = fingermark("search", path, "--prints", prints, "--json", "-").records
    left, right = sorted(record["regions"], key=lambda region: region["box"])
    mates = [str(prints / "0.png"), str(prints / "3.png")]
    assert [firsts(left)[0], firsts(right)[0]] == mates
    assert sorted(candidate["file"] for candidate in record["candidates"][:2]) == mates
    [on_card] = workstation.search(prints / "3.png", path)
    assert on_card.stands_out and on_card.print_box.x > 990
    assert on_card.comparison.alignment @ (176, 176, 1) == pytest.approx((1176, 196), abs=2)


def test_a_card_is_its_fingers_without_their_slaps_or_its_marks(fingermark, wholes, tmp_path):
    rolled = [(14, position, wholes[position]) for position in (1, 2, 3)]
    card = transaction(tmp_path / "card.an2", (13, 0, wholes[2]), *rolled, (14, 11, wholes[1]), (14, 12, wholes[6]))
    call = "search", save(tmp_path / "mark.png", mark_of(wholes[2])), "--prints", card, "--json", "-"
    outcome = fingermark(*call)
    assert firsts(outcome.records[0]) == (str(card), 2)
    assert sorted(candidate["index"] for candidate in outcome.records[0]["candidates"]) == [1, 2, 3, 5]
    assert "(1): slaps" in outcome.err and "(1): marks" in outcome.err
    assert fingermark(*call, "--slaps").records[0]["prints"] == 5


def test_a_cache_spares_the_reading_and_never_goes_stale(fingermark, wholes, prints, tmp_path, monkeypatch):
    gallery = shutil.copytree(prints, tmp_path / "prints")
    mark = save(tmp_path / "mark.png", mark_of(wholes[5]))
    call = "search", mark, "--prints", gallery, "--json", "-", "--cache"
    first = fingermark(*call, tmp_path / "cache").records
    with monkeypatch.context() as patch:
        patch.delattr("workstation.searching.reading.PrintReader.prepare")
        assert fingermark(*call, tmp_path / "cache").records == first
    save(gallery / "0.png", wholes[5])
    best = fingermark(*call, tmp_path / "cache").records[0]["candidates"][0]
    assert best["file"] == str(gallery / "0.png") and best["stands_out"]
    assert "never overwritten" in fingermark(*call, written(tmp_path / "notes", "mine"), status=2).err
    written(tmp_path / "cache", (tmp_path / "cache").read_bytes()[:200])
    assert "Delete it" in fingermark(*call, tmp_path / "cache", status=1).err


@pytest.mark.parametrize(("option", "name"), [([], "native"), (["--matcher", "bozorth3"], "bozorth3")])
def test_either_matcher_writes_a_log_with_mates_on_top(fingermark, wholes, tmp_path, option, name):
    for finger in (0, 1):
        save(tmp_path / f"{finger}_1.png", wholes[finger])
        save(tmp_path / f"{finger}_2.png", np.dstack([np.rot90(wholes[finger])] * 3))
    log = written(tmp_path / "log.csv", b"probe,reference,score,mated,matcher\r\na,b,3,0,bozorth3\r\n")
    fingermark("match", tmp_path, "-o", log, *option)
    with log.open() as file:
        rows = sorted(csv.DictReader(file), key=lambda row: -float(row["score"]))
    assert [row["mated"] for row in rows] == list("110000") and {row["matcher"] for row in rows} == {name}


def test_the_real_mark_finds_its_print_among_a_ten_print_card(fingermark, data):
    folder = data / "formats/an2k"
    prints = folder / "type-4-tpcard.an2", folder / "type-9-14-std.an2"
    for features in ("machine", "imported"):
        call = "search", folder / "type-9-13-std.an2", "--prints", *prints, "--features", features, "--json", "-"
        [record] = fingermark(*call).records
        assert record["prints"] == 11 and record["candidates"][0]["stands_out"]
        assert str(prints[1]) in [candidate["file"] for candidate in record["candidates"][:2]]
