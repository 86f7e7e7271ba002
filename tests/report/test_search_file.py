"""The file that an AFIS searches, as an outside parser reads it."""

import io
import json
import re

import cv2
import nistitl
import numpy as np
import pytest
from PIL import Image

import workstation
from tests.casework.steps import LEFT, RIGHT, do, markup, outline
from tests.formats import makers
from tests.helpers import pixels, sample, save, written
from tests.quality.test_colour import PRINT, dyed
from trainer.simulation.colour import DYES
from workstation.casework import edits
from workstation.casework.case import Case
from workstation.casework.markup import ExaminerMinutia, ExaminerSingularity, Markup
from workstation.core.clarity import Clarity
from workstation.core.description import Description
from workstation.core.image import resized
from workstation.core.maps import Box
from workstation.core.symbols import ring
from workstation.formats.an2k.records import Record, join_items, write_record
from workstation.formats.images import ImageFile
from workstation.processing.adjustments import Adjustments
from workstation.processing.tone_steps import Invert

DOTS = (150, 140), (330, 200), (240, 380)
PROFILE = {
    "origin": "GB1234567",
    "destination": "AFIS00001",
    "case_prefix": "LAB",
    "type_2": ["2.073: GB1234567", "2.047 = {case}|one", "2.047: two"],
    "names": {"ann lée": {"surname": "Lee", "given_name": "Ann Marie"}},
}


def items(record, number):
    """A field as the outside parser has it, always as subfields of items."""
    if record[number] is None:
        return []
    value = record[number].value
    subfields = [value] if isinstance(value, str) else value
    return [[str(one)] if isinstance(one, str | int) else list(one) for one in subfields]


def flat(record, number):
    return [item for subfield in items(record, number) for item in subfield]


def read_outside(path):
    """Holds every rule that outside readers need. Returns Type-1, Type-2, and each Type-9 with its pixels."""
    message = nistitl.Message()
    message.parse(path.read_bytes())
    header, text, *rest = message
    features, images = ([record for record in rest if record.type == kind] for kind in (9, 13))
    assert [record.IDC for record in features] == [record.IDC for record in images] and len(rest) == 2 * len(images)
    words = path.read_bytes()
    for image in images:
        words = words.replace(image._999, b"")
    assert re.fullmatch(rb"[\x1c-\x7e]*", words) and b"\x1d1.015:" not in words
    assert len(flat(text, 10)) in (0, 2)
    marks = []
    for record, image in zip(features, images, strict=True):
        picture = Image.open(io.BytesIO(image._999))
        assert (picture.mode, picture.size, int(image._12)) == ("L", (int(image._6), int(image._7)), 8)
        assert len(image._4) <= 36 and int(image._9) == int(image._10) in (500, 1000) and int(image._8) == 1
        width, height, left, top = map(int, flat(record, 300)[:4])
        assert left >= 0 and top >= 0
        assert (np.array([left + width, top + height]) <= np.multiply(picture.size, 2540 / int(image._9)) + 1).all()
        assert flat(record, 302) == flat(image, 13) != []
        assert all(int(x) in range(width) and int(y) in range(height) for x, y, *_ in items(record, 331))
        if rows := flat(record, 308):
            assert (len(rows), {len(row) for row in rows}) == (-(-height // 20), {-(-width // 20)})
        marks.append((record, np.asarray(picture), int(image._9)))
    return header, text, marks


def in_pixels(record, number, ppi):
    offset = np.array(flat(record, 300)[2:4], int)
    return (np.array([point[:2] for point in items(record, number)], int) + offset) * ppi / 2540


def export(fingermark, path, out, *options, status=0):
    return fingermark("export", path, "--format", "efs", "-o", out, *options, status=status)


def with_type_9(path, fields):
    """Another system's transaction, of the clear print."""
    image = Record(13, {2: "1", 8: "1", 9: "500", 10: "500", 11: "PNG"}, sample("clear-print").read_bytes())
    records = Record(9, {2: "1", **fields}), image
    return written(path, makers.transaction(*((record.type, write_record(record)) for record in records)))


def test_a_bare_card_gives_a_crop_for_each_mark_with_its_own_features(fingermark, tmp_path):
    export(fingermark, sample("lift-card"), out := tmp_path / "out")
    header, _, marks = read_outside(out)
    found, card = workstation.assess(sample("lift-card")), pixels("lift-card")
    assert header._4 == "LFFS" and len(marks) == 2
    sent = []
    for record, crop, ppi in marks:
        _, likeness, _, corner = cv2.minMaxLoc(cv2.matchTemplate(card, crop, cv2.TM_CCOEFF_NORMED))
        assert ppi == 500 and crop.shape[1] < 0.55 * card.shape[1] and likeness > 0.9999
        assert flat(record, 301) == ["0", "180"] and items(record, 350)[0][:2] == ["331", "AUTO"]
        assert not flat(record, 308) and not flat(record, 353)  # neither is ever the model's to give
        sent += (in_pixels(record, 331, ppi) + corner).tolist()
    expected = [(minutia.x, minutia.y) for minutia in found.minutiae]
    assert len(sent) == len(expected)
    assert np.linalg.norm(np.array(sent)[:, None] - expected, axis=2).min(0).max() < 0.2


@pytest.mark.parametrize(("original", "sent"), [(800, 500), (1300, 1000)])
def test_a_deep_colour_photograph_becomes_a_grey_crop_at_a_search_resolution(fingermark, tmp_path, original, sent):
    page = np.pad(pixels("clear-print"), ((60, 200), (260, 40)), constant_values=240)
    photograph = resized(page, original / 500)[..., None] * np.array([200, 230, 250], np.uint16)
    cv2.imwrite(str(path := tmp_path / "photograph.png"), photograph)
    export(fingermark, path, out := tmp_path / "out", "--ppi", original)
    [(record, crop, ppi)] = read_outside(out)[2]
    assert ppi == sent and crop.shape[1] / ppi < 620 / 500 and len(items(record, 331)) > 20
    assert workstation.assess(crop, ppi=ppi).quality > 70


def test_a_mark_over_printed_lines_is_sent_in_the_mix_that_shows_it(fingermark, tmp_path):
    path = save(tmp_path / "note.png", dyed(DYES["ninhydrin"], (1, 0.3, 0.1)), 1000)
    export(fingermark, path, out := tmp_path / "out")
    [(_, crop, _)] = read_outside(out)[2]
    assert cv2.matchTemplate(resized(PRINT, 2), crop, cv2.TM_CCOEFF_NORMED).max() > 0.7


def test_an_image_without_ridges_is_sent_whole_and_says_so(fingermark, tmp_path):
    said = export(fingermark, save(tmp_path / "blank.png", np.full((200, 300), 200, np.uint8)), tmp_path / "out").err
    header, _, [(_, crop, _)] = read_outside(tmp_path / "out")
    assert (header._4, crop.shape) == ("LFIS", (200, 300)) and "whole image" in said and "no minutiae" in said


@pytest.fixture
def marked(fingermark, tmp_path):
    """A case in which Ann has marked black dots as minutiae, on an image that she says is reversed and mirrored."""
    image = resized(pixels("clear-print"), 2.4) // 2 + 100
    for dot in DOTS:
        cv2.circle(image, np.multiply(dot, 2).tolist(), 9, 0, -1)
    path = tmp_path / "marked"
    fingermark("case", "new", path, "--number", "27/0041–Ü", "--lab", "Łódź Regional Fingerprint Bureau, Room 4")
    fingermark("case", "add", path, save(tmp_path / "śląd.png", image, 1200))
    with Case(path, "Ann Lée") as case:
        mark = case.mark(outline(case, 1, [(200, 180), (900, 220), (850, 950), (480, 752), (220, 600)]))
        clarity = Clarity(0, 0, 9.45).painted(mark.box, [(300, 280), (400, 300)], 60, 3)
        drawn = Markup(
            tuple(
                ExaminerMinutia(2 * x, 2 * y, 30, kind)
                for (x, y), kind in zip(DOTS, ("ending", "other", "bifurcation"), strict=True)
            ),
            (ExaminerSingularity(600, 500, "core", directions=(250,)), ExaminerSingularity(700, 700, "delta")),
            clarity.painted(mark.box, [(660, 400)], 50, 5),
            Description(120, 30, ("left_loop", "plain_whorl"), (7, 8), ridges="light", mirrored="yes"),
        )
        case.apply(edits.Draw(mark, drawn), edits.DecideValue(mark, "exclusion"))
    return path


def export_marked(fingermark, path, adjustments=None, *options):
    if adjustments:
        with Case(path, "Ann Lée") as case:
            do(case, edits.Adjust, 2, adjustments)
    out = path.with_name("first.lffs")
    return out, export(fingermark, path, out, "--mark", 2, "--examiner", "Ann Lée", *options).err


@pytest.mark.parametrize(
    ("adjustments", "angle", "orientation", "tones", "mirrored", "loop"),
    [
        (Adjustments(), 30, "30", ["N"], ["L"], "RS"),
        (Adjustments((Invert(),), rotation=30), 0, "0", [], ["L"], "RS"),
        (Adjustments(mirror=True, rotation=-90), 240, "60", ["N"], [], "LS"),
    ],
)
def test_the_fields_describe_the_exported_pixels(
    fingermark, marked, adjustments, angle, orientation, tones, mirrored, loop
):
    [(record, crop, ppi)] = read_outside(export_marked(fingermark, marked, adjustments)[0])[2]
    assert [flat(record, number) for number in (301, 314, 315)] == [[orientation, "30"], tones, mirrored]
    assert flat(record, 307) == [loop, "WU", "PW"] and flat(record, 302) == ["7", "8"]
    assert [point[2:] for point in items(record, 331)] == [[str(angle), kind] for kind in "EXB"]
    is_dot = (~crop if adjustments.is_inverted else crop) < 50
    centres, places = cv2.connectedComponentsWithStats(is_dot.view(np.uint8))[3][1:], in_pixels(record, 331, ppi)
    assert np.linalg.norm(places[:, None] - centres, axis=2).min(1).max() < 0.6
    rows = flat(record, 308)
    assert [rows[int(y) // 20][int(x) // 20] for x, y, *_ in items(record, 331)] == ["3", "5", "0"]
    assert flat(record, 353)[0] == "LIMITED" and {origin[1] for origin in items(record, 350)} == {"MAN"}


@pytest.mark.parametrize("adjustments", [Adjustments(), Adjustments((Invert(),), mirror=True, rotation=37)])
def test_exporting_importing_and_exporting_again_changes_nothing(fingermark, marked, tmp_path, adjustments):
    first, _ = export_marked(fingermark, marked, adjustments)
    said = export(fingermark, first, second := tmp_path / "second").err
    [(before, crop, _)], [(after, again, _)] = read_outside(first)[2], read_outside(second)[2]
    assert np.array_equal(crop, again) and "came with the image are sent" in said and "left out" not in said
    for number in (300, 301, 302, 307, 308, 309, 314, 315, 320, 321, 331, 350, 353):
        assert items(before, number) == items(after, number), number
    assert ImageFile.open(second).image().imported.description.patterns == ("left_loop", "plain_whorl")


def test_the_profile_gives_codes_fields_and_spellings(fingermark, marked, tmp_path):
    profile = written(tmp_path / "profile.json", json.dumps(PROFILE))
    out, said = export_marked(fingermark, marked, None, "--profile", profile)
    header, text, [(record, _, _)] = read_outside(out)
    assert (header._7, header._8, flat(text, 10)) == ("AFIS00001", "GB1234567", ["LAB", "27/0041-U"])
    assert flat(text, 47) == ["27/0041-U", "one", "two"] and text._73 == "GB1234567"
    assert flat(record, 353)[1:4] == ["Lee", "Ann Marie", "Lodz Regional Fingerprint Bureau, Room 4"]
    assert re.fullmatch(r"\d{14}Z", flat(record, 353)[4]) and "surname" not in said
    out, said = export_marked(fingermark, marked)  # which also replaces the first
    assert flat(read_outside(out)[2][0][0], 353)[1:3] == ["Ann Lee", "UNKNOWN"] and "surname cannot be guessed" in said


@pytest.mark.parametrize(
    ("profile", "cause"),
    [
        ({"origin": "Łódź"}, "plain ASCII"),
        ({"source": "x" * 37}, "at most 36"),
        ({"type_2": ["2.001: 5"]}, "Type-2 field"),
        ({"names": {"Ann": {"surname": ""}}}, "needs a surname"),
        ({"orign": "A"}, "'orign'"),
        ({"origin": 5}, "not JSON in a profile's form"),
        ({"version": 2}, "newer release"),
    ],
)
def test_a_bad_profile_is_refused_with_its_cause(fingermark, tmp_path, profile, cause):
    path = written(tmp_path / "profile.json", json.dumps(profile))
    assert cause in export(fingermark, sample("clear-print"), tmp_path / "out", "--profile", path, status=1).err
    assert not (tmp_path / "out").exists()


def test_imported_markup_is_sent_by_default_and_never_dropped_in_silence(fingermark, marked, tmp_path):
    first, out = export_marked(fingermark, marked)[0], tmp_path / "out"
    for features, transaction, has_minutiae in (("machine", "LFFS", True), ("none", "LFIS", False)):
        said = export(fingermark, first, out, "--features", features).err
        assert "imported markup is left out: 3 minutiae, 1 core, 1 delta, a clarity map, a value decision" in said
        header, _, [(record, _, _)] = read_outside(out)
        assert (header._4, len(items(record, 331)) > 3, flat(record, 314)) == (transaction, has_minutiae, ["N"])
    assert "imported markup is left out" in fingermark("export", first, "--format", "xyt", "-o", tmp_path / "x").err
    assert "No markup came" in export(fingermark, sample("clear-print"), out, "--features", "imported", status=1).err
    assert "marked no points" in export(fingermark, first, out, "--features", "mine", status=1).err


def test_a_blind_mark_gives_neither_the_machines_features_nor_imported_ones(fingermark, marked, case_path, tmp_path):
    fingermark("case", "add", case_path, export_marked(fingermark, marked)[0])
    call = fingermark, case_path, (out := tmp_path / "out"), "--mark", 4, "--examiner", "Bo"
    for options in ((), ("--features", "machine"), ("--features", "imported")):
        assert "blind" in export(*call, *options, status=1).err and not out.exists()
    assert "any markup that came with its image is left out" in export(*call, "--features", "none").err
    [(record, _, _)] = read_outside(out)[2]
    assert not any(flat(record, number) for number in (307, 308, 314, 315, 320, 321, 331, 353))


def test_a_point_outside_the_outline_widens_the_region_and_does_not_move(fingermark, case_path, tmp_path):
    with Case(case_path, "Ann") as case:
        number = outline(case, 1, [(100, 100), (400, 100), (250, 400)])
        do(case, edits.Draw, number, markup((250, 200, 0), (250, 92, 0, "other", "yellow", "machine"), (110, 390, 0)))
    export(fingermark, case_path, out := tmp_path / "out", "--mark", number, "--examiner", "Ann")
    [(record, _, ppi)] = read_outside(out)[2]
    places = in_pixels(record, 331, ppi)
    assert np.abs(places - places[0] - [(0, 0), (0, -108), (-140, 190)]).max() < 0.3
    assert items(record, 350)[0][:2] == ["331", "EDIT"]


def test_what_is_assumed_or_lost_around_a_finely_drawn_outline_is_said(fingermark, case_path, tmp_path):
    fields = {331: join_items([1270, 1270, 0, "E"], [60, 60, 0, "B"]), 340: "1"}
    fingermark("case", "add", case_path, with_type_9(tmp_path / "in.an2", fields))
    with Case(case_path, "Ann") as case:
        number = outline(case, 4, ring(256, 256, 200, corners=150)[:-1])
        do(case, edits.Reveal, number)
        do(case, edits.Adjust, number, Adjustments((Invert(),), mirror=True))
    said = export(fingermark, case_path, out := tmp_path / "out", "--mark", number, "--examiner", "Ann").err
    assert all(part in said for part in ("elsewhere on its image are left out: 1", "9.340", "dark ridges", "right way"))
    [(record, _, _)] = read_outside(out)[2]
    assert 20 < len(flat(record, 300)[4].split("-")) <= 99 and not flat(record, 314) and not flat(record, 315)


def test_a_card_beside_its_outlines_is_not_sent_twice(fingermark, case_path, tmp_path):
    with Case(case_path, "Ann") as case:
        for corners in (LEFT, RIGHT):
            outline(case, 3, corners)
        for number in (3, 4, 5):
            do(case, edits.Reveal, number)
    for others in ((4, 5), (4,)):
        chosen = [word for number in (3, *others) for word in ("--mark", number)]
        export(fingermark, case_path, tmp_path / "out", "--examiner", "Ann", *chosen)
        assert len(read_outside(tmp_path / "out")[2]) == 2


def test_a_decision_on_a_whole_card_is_not_given_to_each_of_its_marks(fingermark, case_path, tmp_path):
    with Case(case_path, "Ann") as case:
        do(case, edits.Draw, 3, markup((300, 300, 0), (800, 300, 0), (810, 340, 0)))
        do(case, edits.DecideValue, 3, "identification")
    said = export(fingermark, case_path, out := tmp_path / "out", "--mark", 3, "--examiner", "Ann").err
    assert [(len(items(record, 331)), flat(record, 353)) for record, *_ in read_outside(out)[2]] == [(1, []), (2, [])]
    assert "value are left out" in said


@pytest.mark.parametrize("region", [(9, 9, 0, 0, "0,0-0,1-0,9"), (900, 900, 40000, 0)])
def test_a_dummy_imported_region_gives_way_to_the_ridges(fingermark, tmp_path, region):
    export(fingermark, with_type_9(tmp_path / "in.an2", {300: join_items(region)}), tmp_path / "out")
    [(record, _, _)] = read_outside(tmp_path / "out")[2]
    assert len(items(record, 331)) > 20


def test_the_real_marks_examiner_markup_survives_two_exports(fingermark, data, tmp_path):
    original = data / "formats/an2k/type-9-13-std.an2"
    export(fingermark, original, first := tmp_path / "first")
    export(fingermark, first, second := tmp_path / "second")
    source = ImageFile.open(original).image()
    for path in (first, second):
        [(record, crop, ppi)] = read_outside(path)[2]
        corner = cv2.minMaxLoc(cv2.matchTemplate(source.pixels, crop, cv2.TM_SQDIFF))[2]
        assert np.array_equal(crop, source.pixels[Box(*corner, *crop.shape[::-1]).slices])
        places = np.vstack([in_pixels(record, number, ppi) for number in (331, 320, 321)]) + corner
        assert np.abs(places - source.imported.points).max() < 0.2 and len(places) == 50
        assert {point[3] for point in items(record, 331)} == {"X"} and flat(record, 302) == ["8"]
