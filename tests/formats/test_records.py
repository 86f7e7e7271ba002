import base64
import struct

import imagecodecs
import numpy as np
import pytest

from tests.formats import makers
from tests.formats.makers import (
    DEEP,
    GREY,
    HEIGHT,
    RGB,
    WIDTH,
    binary_record,
    encoded,
    likeness,
    read,
    tagged_record,
    transaction,
)
from workstation.core.errors import UnreadableFileError
from workstation.core.minutia import Minutia
from workstation.formats.an2k.records import Record, join_items, write_record
from workstation.formats.embedded import Impression
from workstation.formats.images import ImageFile

BLACK = np.median(GREY) > GREY
CODINGS = {
    0: GREY.tobytes(),
    1: makers.wsq(GREY),
    2: encoded(GREY, "JPEG", quality=95),
    3: makers.nbis_lossless(GREY),
    5: encoded(GREY, "JPEG2000"),
    6: encoded(GREY, "PNG"),
}


@pytest.mark.parametrize("number", CODINGS)
@pytest.mark.parametrize(("kind", "is_native", "ppi"), [(3, 0, 250), (4, 0, 500), (4, 1, 1000), (7, 1, 1000)])
def test_binary_records_in_every_coding(kind, is_native, ppi, number):
    image = read(transaction(binary_record(kind, CODINGS[number], number, is_native)))
    assert image.tagged_ppi == ppi and likeness(image.pixels, GREY) > 0.98


@pytest.mark.parametrize(("kind", "ppi"), [(5, 250), (6, 500)])
@pytest.mark.parametrize(
    ("body", "compression"),
    [(np.packbits(BLACK).tobytes(), 0), (np.packbits(BLACK, axis=1).tobytes(), 0), (makers.fax(BLACK), 1)],
    ids=["packed", "rows", "fax"],
)
def test_black_and_white_records(kind, ppi, body, compression):
    image = read(transaction(binary_record(kind, body, compression)))
    assert image.tagged_ppi == ppi and np.array_equal(image.pixels, ~BLACK * 255)


@pytest.mark.parametrize(
    ("body", "ppi"), [(GREY.tobytes(), None), (encoded(GREY, "PNG", dpi=(800, 800)), 800)], ids=["bare", "PNG"]
)
def test_type_7_behind_an_agencys_header(body, ppi):
    image = read(transaction((7, struct.pack(">I24xHHx", 33 + len(body), WIDTH, HEIGHT) + body)))
    assert image.tagged_ppi == ppi and np.array_equal(image.pixels, GREY)


@pytest.mark.parametrize("kind", [13, 14, 15, 16, 19, 20])
def test_tagged_records(kind):
    file = ImageFile(transaction(tagged_record(kind, RGB.tobytes(), bits=24), tagged_record(kind, CODINGS[6], "NONE")))
    assert np.array_equal(file.image(0).pixels, RGB) and np.array_equal(file.image(1).pixels, GREY)
    assert file.impression(0) == Impression(2, kind == 13)


def test_the_records_resolution_stands_and_the_pictures_fills_a_gap():
    png = encoded(GREY, "PNG", dpi=(500, 500))
    file = ImageFile(transaction(tagged_record(13, png, "PNG", (1000, 1000)), tagged_record(13, png, "PNG", unit=0)))
    assert (file.image(0).tagged_ppi, file.image(1).tagged_ppi) == (1000, 500)
    assert "its image says 500 ppi" in file.image(0).import_note


def test_nothing_in_a_transaction_is_passed_over_in_silence():
    records = binary_record(7, bytes(77), 9), tagged_record(10, CODINGS[2]), tagged_record(13, b"?" * 50, "ZIP")
    file = ImageFile(
        transaction(
            *records, tagged_record(14, b""), (9, write_record(Record(9, {2: "5"}))), binary_record(4, CODINGS[0])
        )
        + records[1][1]
    )
    assert file.count == 3 and np.array_equal(file.image(2).pixels, GREY)
    for index in (0, 1):
        with pytest.raises(UnreadableFileError, match="not supported"):
            file.image(index)
    assert all(
        part in file.remark
        for part in ("1 Type-10", "1 Type-9", "1 Type-14 without image", "list of records leaves out")
    )


@pytest.mark.parametrize(
    "fields", [{137: join_items([1, 30, 40, 0, 1])}, {331: join_items([152, 205, 0, "E"])}], ids=["pixels", "mm"]
)
def test_minutiae_follow_a_resampled_image(fields):
    type_9 = 9, write_record(Record(9, {2: "1", **fields}))
    image = read(transaction(type_9, tagged_record(13, GREY.tobytes(), ppi=(500, 250))))
    [minutia] = image.imported_minutiae
    assert (image.size, image.tagged_ppi) == ((WIDTH, 2 * HEIGHT), 500)
    assert (minutia.x, minutia.y) == pytest.approx((30, 80.5 if 137 in fields else 40.4), abs=0.1)


def elements(**values):
    return "".join(f"<b:{name}>{value}</b:{name}>" for name, value in values.items())


def xml_record(kind, body=b"", idc=1, **values):
    image = elements(BinaryBase64Object=base64.encodebytes(body).decode(), **values)
    reference = elements(IdentificationID=idc)
    return f"<Record>{elements(RecordCategoryCode=kind, ImageReferenceIdentification=reference, Image=image)}</Record>"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_xml_encoding(encoding):
    size = {"ImageHorizontalLineLengthPixelQuantity": WIDTH, "ImageVerticalLineLengthPixelQuantity": HEIGHT}
    scale = {"ImageHorizontalPixelDensityValue": 1000, "ImageVerticalPixelDensityValue": 1000, "ImageScaleUnitsCode": 1}
    minutia = elements(
        ImageLocationHorizontalCoordinateMeasure=27,
        ImageLocationVerticalCoordinateMeasure=254,
        ImageLocationThetaAngleMeasure=30,
        EFSMinutiaCategoryCode="B",
    )
    region = elements(ImageSegmentHorizontalOffsetMeasure=100)
    records = (
        xml_record("04", CODINGS[0], 2, ImageCompressionAlgorithmCode=0, FingerPositionCode=3, **size),
        xml_record(9, FrictionRidgeImageRegionOfInterest=region, EFSMinutia=minutia),
        xml_record(10, CODINGS[2]),
        xml_record(13, CODINGS[6], ImageCompressionAlgorithmText="PNG", **size, **scale),
    )
    root = "NISTBiometricInformationExchangePackage"
    data = f'<!-- exported --><{root} xmlns="urn:a" xmlns:b="urn:b">{"".join(records)}</{root}>'.encode(encoding)
    file = ImageFile(data)
    first, second = file.image(0), file.image(1)
    assert np.array_equal(first.pixels, GREY) and np.array_equal(second.pixels, GREY)
    assert (file.count, first.tagged_ppi, second.tagged_ppi, file.impression(0).position) == (2, 500, 1000, 3)
    assert second.imported_minutiae == (Minutia(pytest.approx(50), pytest.approx(100), 30, "bifurcation"),)
    assert "Type-10" in file.remark
    with pytest.raises(UnreadableFileError, match="cut off"):
        ImageFile(data[:-100])


def finger_record(edition, bodies, compression=0, bits=8, unit=1, density=500):
    image_format = struct.pack(">BHHHHBB", unit, 1, 1, density, density, bits, compression)
    if edition == "2011":
        start = bytes(14) + b"\x02" + bytes(10) + b"\x01" + bytes(3) + b"\x07\0" + image_format
        views = [start + struct.pack(">BHHI", 0, WIDTH, HEIGHT, len(body)) + body + b"extended" for body in bodies]
    else:
        views = [struct.pack(">B4xHHx", 7, WIDTH, HEIGHT) + body for body in bodies]
    joined = b"".join((len(view) + 4).to_bytes(4) + view for view in views)
    if edition == "2011":
        return b"FIR\x00020\0" + struct.pack(">IHBB", 16 + len(joined), len(views), 1, 1) + joined
    rest = bytes(4 if edition == "INCITS" else 0) + b"\0\0\0\x1f\x01" + image_format + b"\0\0" + joined
    return b"FIR\x00010\0" + (14 + len(rest)).to_bytes(6) + rest


@pytest.mark.parametrize("edition", ["2005", "2011", "INCITS"])
def test_finger_image_records(edition):
    for number, body in CODINGS.items():
        file = ImageFile(finger_record(edition, [body] * 2, 2 if number else 0, unit=2, density=197))
        assert (file.count, file.image(1).tagged_ppi, file.impression(1).position) == (2, 500, 7)
        assert likeness(file.image(1).pixels, GREY) > 0.98
    packed = imagecodecs.packints_encode(GREY >> 4, 4)
    assert np.array_equal(read(finger_record(edition, [packed], 1, 4)).pixels, (GREY >> 4) * 17)
    assert np.array_equal(read(finger_record(edition, [DEEP.astype(">u2").tobytes()], 0, 16)).pixels, DEEP)
    cut = ImageFile(finger_record(edition, [CODINGS[0]] * 2)[:-500])
    assert cut.count == 2 and np.array_equal(cut.image(0).pixels, GREY)
    with pytest.raises(UnreadableFileError, match="cut off"):
        cut.image(1)


def test_further_pages_inside_a_record_are_mentioned():
    pages = makers.tiff(np.stack([GREY, ~GREY]), photometric="minisblack")
    assert "first of the 2 images" in read(transaction(tagged_record(20, pages, "TIFF"))).import_note
