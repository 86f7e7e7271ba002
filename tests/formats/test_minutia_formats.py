import contextlib
import shutil

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.helpers import sample, written
from workstation.core.clarity import Clarity
from workstation.core.description import Description
from workstation.core.errors import UnreadableFileError
from workstation.core.features import Decision, Features, Origin, Person
from workstation.core.minutia import Minutia, Singularity
from workstation.formats import templates
from workstation.formats.an2k.features import read_type_9
from workstation.formats.an2k.images import embedded_images
from workstation.formats.an2k.profile import Profile
from workstation.formats.an2k.records import Record, join_items, read_records
from workstation.formats.an2k.writing import Latent, write_transaction
from workstation.formats.images import ImageFile

MINUTIAE = st.lists(
    st.builds(
        Minutia,
        st.floats(20, 280),
        st.floats(30, 170),
        st.floats(0, 359.9),
        st.sampled_from(["ending", "bifurcation", "other"]),
    ),
    min_size=1,
    max_size=11,
)
OUTLINE = [(15, 25), (290, 22), (295, 180), (10, 175)]


def assert_same(found, expected, pixels, degrees, with_type=True):
    assert len(found) == len(expected)
    for one, other in zip(found, expected, strict=True):
        assert max(abs(one.x - other.x), abs(one.y - other.y)) <= pixels
        assert abs((one.angle - other.angle + 180) % 360 - 180) <= degrees
        assert one.type == other.type or not with_type


def transaction(minutiae, ppi=500, outline=None):
    features = Features(
        tuple(minutiae),
        (Singularity(40, 50, "core", directions=(10,)), Singularity(90, 50, "delta")),
        Clarity(30, 30, 8, ("3D", "AF")),
        Description(100, 15, ("whorl",), (2,), "light", "yes"),
        tuple(outline or [(0, 0), (300, 0), (300, 200), (0, 200)]),
        Decision("none", Person("A", "B", "C"), "20270101"),
        (Origin("331", "MAN"),),
    )
    return write_transaction([Latent(np.zeros((200, 300), np.uint8), ppi, features)], Profile(), "Lab", "1")


def read_minutiae(record, height, ppi):
    return read_type_9(record, height, ppi).features.minutiae


@given(MINUTIAE, st.integers(300, 2400), st.sampled_from([None, OUTLINE]))
def test_extended_features_come_back_to_the_same_pixel(minutiae, ppi, outline):
    [image] = embedded_images(transaction(minutiae, ppi, outline)).images
    assert_same(read_minutiae(image.minutia_records[0], 200, image.ppi[0]), minutiae, 0.5, 0.5)


@given(MINUTIAE)
def test_templates_come_back_to_the_same_pixel(minutiae):
    [view] = templates.read_record(templates.write_iso(minutiae, (300, 200), 500))
    assert view.size == (300, 200)
    assert_same(view.minutiae, minutiae, 0.5, 0.71)
    assert_same(
        templates.read_xyt(templates.write_xyt(minutiae, 200), 200).minutiae, minutiae, 0.5, 0.5, with_type=False
    )


def test_conventions_against_worked_values():
    legacy = Record(9, {12: join_items(["001", "24992578095", "00", "A"])})
    assert_same(read_minutiae(legacy, 768, 500), [Minutia(491.9, 260.5, 275, "ending")], 0.05, 0)
    extended = Record(9, {300: join_items([3000, 3000, 254, 508]), 331: join_items([1270, 1270, 30, "B"])})
    assert_same(read_minutiae(extended, 2000, 1000), [Minutia(600, 700, 30, "bifurcation")], 1e-6, 0)
    assert templates.write_xyt([Minutia(10, 20, 30, "ending", 0.5)], 100) == b"10 80 210 50\n"


def test_a_run_length_clarity_map_may_be_shorter_than_its_region():
    fields = {300: join_items([200, 200, 100, 0]), 308: join_items(["4AC3D2A"], ["AF"]), 309: join_items([20, "RLE"])}
    clarity = read_type_9(Record(9, fields), 0, 2540).features.clarity
    centres = np.arange(10) * 20 + 10
    assert clarity.codes_at(100 + centres[None], centres[:3, None]).tolist() == [
        [0, 0, 0, 0, 2, 3, 3, 3, 0, 0],
        [0, 5, 0, 0, 0, 0, 0, 0, 0, 0],
        [0] * 10,
    ]


def test_a_damaged_or_unknown_field_is_named_and_costs_nothing_else():
    fields = {331: join_items([1, 2, 3, "E"]), 301: "up", 314: "?", 320: join_items([1, "y"]), 340: "1"}
    read = read_type_9(Record(9, {**fields, 309: join_items([20, "UNK"]), 308: "xyz"}), 0, 500)
    assert read.passed_over == (301, 308, 314, 320, 340) and len(read.features.minutiae) == 1
    assert read.features.description == Description()


@settings(max_examples=600)
@given(st.data())
def test_fuzzed_files_are_read_or_refused_cleanly(drawn):
    points = [Minutia(50, 60, 70, "ending")] * 3
    whole = bytearray(
        drawn.draw(
            st.sampled_from([transaction(points), templates.write_iso(points, (300, 200), 500), b"1 2 3 4\n" * 9])
        )
    )
    for _ in range(drawn.draw(st.integers(1, 4))):
        start = drawn.draw(st.integers(0, len(whole)))
        inserted = drawn.draw(
            st.binary(max_size=3) | st.sampled_from([b"9", b"0", b"-", b"\x1c", b"\x1d", b"\x1e", b"\x1f"])
        )
        whole[start : start + drawn.draw(st.sampled_from([len(inserted), len(inserted), 0, 40]))] = inserted
    found = []
    with contextlib.suppress(UnreadableFileError):
        for image in embedded_images(bytes(whole)).images:
            found += [
                m for record in image.minutia_records for m in read_minutiae(record, 200, image.ppi and image.ppi[0])
            ]
    with contextlib.suppress(UnreadableFileError):
        found += [m for view in templates.read_record(bytes(whole)) for m in view.minutiae]
    with contextlib.suppress(UnreadableFileError):
        found += templates.read_xyt(bytes(whole), 200).minutiae
    assert all(np.isfinite([m.x, m.y]).all() and 0 <= m.angle < 360 for m in found)


def test_a_template_beside_an_image_is_imported_only_if_it_fits(tmp_path):
    path, minutia = tmp_path / "mark.png", Minutia(50, 60, 90, "ending")
    shutil.copy(sample("clear-print"), path)
    written(tmp_path / "mark.ISO", templates.write_iso([minutia], (512, 512), 500))
    assert ImageFile.open(path).image().imported_minutiae == (minutia,)
    written(tmp_path / "mark.ISO", templates.write_iso([minutia], (300, 400), 500))
    image = ImageFile.open(path).image()
    assert not image.imported_minutiae and "another size" in image.import_note


@pytest.mark.parametrize(
    ("name", "count", "size", "ppi"),
    [
        ("all-supported-types.an2", 6, (1608, 1000), 490),
        ("type-13-tip-eji-wsq.an2", 5, (344, 370), 500),
        ("type-14-amp-nqm-utf8.an2", 3, (804, 1000), 500),
        ("type-4-tpcard.an2", 14, (804, 752), 500),
        ("type-7-latent.an2", 1, (800, 768), 500),
        ("type9-13.an2k", 1, (191, 357), 500),
        ("valid1.6.an2", 1, (718, 727), None),
    ],
)
def test_public_transactions_open(data, name, count, size, ppi):
    file = ImageFile.open(data / "formats/an2k" / name)
    found = [file.image(index) for index in range(file.count)]
    assert (len(found), found[0].size, found[0].tagged_ppi) == (count, size, ppi)


def test_three_encodings_land_on_the_same_pixels(data):
    sources = ("type-9-14-std.an2", 0), ("type-9-4-iafis.an2", 0), ("type-9-13-9-14-m1.an2", 1)
    legacy, *others = (
        ImageFile.open(data / "formats/an2k" / name).image(index).imported_minutiae for name, index in sources
    )
    assert len(legacy) == 48
    for other in others:
        assert_same(other, legacy, 1, 2, with_type=False)


def test_three_encodings_agree_on_the_core_the_delta_and_the_finger(data):
    sources = ("type-9-14-std.an2", 0), ("type-9-4-iafis.an2", 0), ("type-9-13-9-14-m1.an2", 1)
    for name, index in sources:
        imported = ImageFile.open(data / "formats/an2k" / name).image(index).imported
        assert np.abs(np.array(imported.points[48:]) - [(328, 319), (432, 445)]).max() < 1
        assert imported.description.positions == (8,)


def test_nists_own_extended_features_are_read_whole(data):
    records = read_records((data / "formats/an2k/type9-efs.an2k").read_bytes())
    first, fifth = read_type_9(records[1], 0, 2540), read_type_9(records[5], 0, 2540).features
    assert first.features.description == Description(54, 30, ("right_loop",), (8,), "light", "yes")
    assert first.features.decision == Decision("identification", Person("Doe", "John", "NIST"), "20200520", True)
    assert first.passed_over == (326, 332, 333, 335, 352, 355)
    assert fifth.description.patterns == ("plain_whorl", "left_loop")
    assert fifth.singularities[1] == Singularity(1258 + 1640, 1665, "delta", directions=(323, 46, 170))


def test_transactions_without_an_image_are_parsed_and_say_so(data):
    path = data / "formats/an2k/type9-efs.an2k"
    counts = [len(read_minutiae(record, 0, 500)) for record in read_records(path.read_bytes())[1:]]
    assert counts == [60, 35, 68, 37, 54, 48, 53, 59]
    with pytest.raises(UnreadableFileError, match="only minutiae"):
        ImageFile.open(path)


def test_public_templates_and_the_standards_worked_example(data):
    folder = data / "formats/minutiae_iso_ansi"
    for name in ("fmr.ansi2004", "fmr.ansi2007", "fmr.iso2005", "ansi378_annexB2.fmr", "iso19794-2_annexC2.fmr"):
        views = templates.read_record((folder / name).read_bytes())
        assert (views[0].size, [len(view.minutiae) for view in views[:2]]) == ((512, 512), [27, 22])
        assert_same(views[0].minutiae[:1], [Minutia(100, 14, 112, "ending")], 0, 0.5)
    example = (folder / "iso19794-2_annexC2.fmr").read_bytes()
    ours = templates.write_iso(templates.read_record(example)[0].minutiae, (512, 512), 500)
    assert (ours[:8], ours[14:22], ours[27:190]) == (example[:8], example[14:22], example[27:190])


def test_an_m1_xyt_file_agrees_with_mindtcts_own_listing(data):
    found = ImageFile.open(data / "formats/nbis/101_1.wsq").image().imported_minutiae
    rows = [
        line.replace(",", ":").split(":")
        for line in (data / "formats/nbis/101_1.min").read_text().splitlines()
        if "RIG" in line or "BIF" in line
    ]
    listed = [Minutia(int(row[1]), int(row[2]), (90 - int(row[3]) * 11.25) % 360, "other") for row in rows]
    assert_same(found, listed, 0, 2)
