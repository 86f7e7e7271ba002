import io
import struct
from pathlib import Path

import cv2
import imagecodecs
import numpy as np
import pytest
from PIL import Image, ImageOps
from psd_tools import PSDImage
from psd_tools.api.layers import PixelLayer
from psd_tools.constants import Resource
from psd_tools.psd.image_resources import ImageResource, VersionInfo

from tests.formats import makers
from tests.formats.makers import DEEP, GREY, RGB, encoded, likeness, photoshop, read, retagged, tiff
from workstation.core.errors import UnreadableFileError
from workstation.formats import tones
from workstation.formats.images import ImageFile

STORED = Path(__file__).parent / "stored"  # the makers' pictures, since HEIC's encoder is not a dependency
WHITE = np.median(GREY) < GREY
LAB = cv2.cvtColor(RGB, cv2.COLOR_RGB2Lab)
SIGNED_LAB = LAB ^ np.array([0, 128, 128], np.uint8)
PLAIN_JPEG = encoded(GREY, "JPEG", quality=95)


def old_style_jpeg():
    scan = PLAIN_JPEG.index(b"\xff\xda")
    data = tiff(GREY, extratags=[(512, "H", 1, 1), (513, "I", 1, 0), (514, "I", 1, scan)]) + PLAIN_JPEG
    start = len(data) - len(PLAIN_JPEG)
    places = {"JPEGInterchangeFormat": start, "StripOffsets": start + scan, "StripByteCounts": len(PLAIN_JPEG) - scan}
    return retagged(data, Compression=6, **places)


def nbis_colour():
    """One scan for each colour, under a JFIF header."""
    planes = [makers.nbis_lossless(np.ascontiguousarray(RGB[..., number])) for number in range(3)]
    data = PLAIN_JPEG[:20] + b"\xff\xc3" + struct.pack(">HBHHB", 17, 8, *GREY.shape, 3) + b"\0\x11\0\1\x11\0\2\x11\0"
    for number, plane in enumerate(planes):
        part = bytearray(plane[plane.index(b"\xff\xc4") : -2])
        scan = part.index(b"\xff\xda")
        part[4], part[scan + 5], part[scan + 6] = 0x10 + number, number, number << 4
        data += part
    return data + b"\xff\xd9"


def subsampled_ycbcr():
    neutral = np.full_like(GREY[:, ::2], 128)
    units = np.dstack([GREY[:, ::2], GREY[:, 1::2], neutral, neutral]).tobytes()
    data = tiff(RGB, photometric="ycbcr", subsampling=(1, 1))
    return retagged(data + units, YCbCrSubSampling=(2, 1), StripOffsets=len(data), StripByteCounts=len(units))


EXACT = {
    "NBIS colour": (nbis_colour, RGB),
    "lossless WebP": (lambda: encoded(RGB, "WEBP", lossless=True), RGB),
    "GIF": (lambda: encoded(GREY, "GIF"), GREY),
    "lossless JPEG": (lambda: imagecodecs.jpeg8_encode(GREY, lossless=True), GREY),
    "lossless colour JPEG": (lambda: imagecodecs.jpeg8_encode(RGB, lossless=True), RGB),
    "deep lossless JPEG": (lambda: imagecodecs.jpeg8_encode(DEEP, lossless=True, bitspersample=16), DEEP),
    "NBIS lossless JPEG": (lambda: makers.nbis_lossless(GREY), GREY),
    "JPEG-LS": (lambda: imagecodecs.jpegls_encode(DEEP), DEEP),
    "PSD": (lambda: photoshop(RGB, 3), RGB),
    "deep PSB with a spare channel": (lambda: photoshop(np.dstack([DEEP, DEEP // 9]), 1, version=2), DEEP),
    "CMYK PSD": (lambda: photoshop(np.dstack([RGB, np.full_like(GREY, 255)]), 4), RGB),
    **{
        coding: (lambda coding=coding: encoded(WHITE, "TIFF", compression=coding), WHITE * 255)
        for coding in ("group3", "group4", "tiff_ccitt")
    },
    "group 3 in two dimensions, bits reversed": (
        lambda: encoded(WHITE, "TIFF", compression="group3", tiffinfo={292: 5, 266: 2}),
        WHITE * 255,
    ),
}
NEAR = {
    "12-bit JPEG": (lambda: imagecodecs.jpeg8_encode(DEEP >> 4, 95, bitspersample=12), DEEP),
    "deep AVIF": (lambda: imagecodecs.avif_encode(DEEP >> 4, 90, bitspersample=12, speed=10), DEEP),
    "float PSD": (lambda: photoshop(GREY / np.float32(255), 1), DEEP),
    "Lab PSD": (lambda: photoshop(LAB, 9), RGB),
    "CIE Lab": (lambda: tiff(SIGNED_LAB, photometric="cielab"), RGB),
    "deep CIE Lab": (lambda: tiff(SIGNED_LAB.astype(np.uint16) << 8, photometric="cielab"), RGB * np.uint16(257)),
    "ICC Lab": (lambda: tiff(LAB, photometric="icclab"), RGB),
    "YCbCr": (lambda: encoded(RGB, "TIFF", "YCbCr", compression="tiff_lzw"), RGB),
    "YCbCr JPEG": (lambda: tiff(RGB, compression="jpeg", subsampling=(1, 1), compressionargs={"level": 98}), RGB),
    "subsampled YCbCr": (subsampled_ycbcr, GREY),
    "old-style JPEG": (old_style_jpeg, GREY),
    "PixarLog": (lambda: imagecodecs.tiff_encode(RGB, compression="pixarlog"), RGB),
}


@pytest.mark.parametrize("kind", EXACT)
def test_lossless_kinds_give_their_very_pixels(kind):
    write, expected = EXACT[kind]
    assert np.array_equal(read(write()).pixels, expected)


@pytest.mark.parametrize("kind", NEAR)
def test_other_kinds_keep_their_picture_and_depth(kind):
    write, expected = NEAR[kind]
    found = read(write()).pixels
    assert found.dtype == expected.dtype and likeness(found, expected) > 0.99


@pytest.mark.parametrize("kind", [*EXACT, *NEAR])
def test_each_kind_is_refused_when_cut_off(kind):
    whole = (EXACT | NEAR)[kind][0]()
    with pytest.raises(UnreadableFileError, match="cut off"):
        read(whole[: len(whole) * 3 // 4])


@pytest.mark.parametrize(("kind", "mode"), [("WEBP", None), ("AVIF", None), ("TIFF", "YCbCr")])
@pytest.mark.parametrize("orientation", range(2, 9))
def test_orientation_is_applied_once(kind, mode, orientation):
    expected = Image.fromarray(GREY)
    expected.getexif()[274] = orientation
    found = read(encoded(GREY, kind, mode, exif=expected.getexif().tobytes(), speed=10)).pixels
    assert likeness(found, np.asarray(ImageOps.exif_transpose(expected))) > 0.97


def test_heic_is_upright_and_deep_and_its_thumbnail_is_no_image():
    turned = ImageFile.open(STORED / "turned-with-thumbnail.heic")
    assert (turned.count, turned.image().tagged_ppi) == (1, 1000)
    assert likeness(turned.image().pixels, np.rot90(GREY, -1)) > 0.98
    pair = ImageFile.open(STORED / "colour-then-deep.heic")
    assert likeness(pair.image(0).pixels, RGB) > 0.9 and likeness(pair.image(1).pixels, DEEP) > 0.98
    assert pair.image(1).pixels.dtype == np.uint16


def test_layers_are_merged_where_photoshop_saved_no_merged_picture():
    document = PSDImage.new("RGB", GREY.shape[::-1], color=255)
    document.append(PixelLayer.frompil(Image.fromarray(RGB), document))
    document.append(hidden := PixelLayer.frompil(Image.new("RGB", (50, 50)), document))
    hidden.visible = False
    unmerged = ImageResource(key=Resource.VERSION_INFO, data=VersionInfo(has_composite=False))
    document.image_resources[Resource.VERSION_INFO] = unmerged
    document.low_level.write(file := io.BytesIO())
    assert np.array_equal(read(file.getvalue()).pixels, RGB)


@pytest.mark.parametrize("kind", ["GIF", "WEBP", "PNG"])
def test_every_frame_is_an_image(kind):
    file = ImageFile(encoded(GREY, kind, save_all=True, append_images=[Image.fromarray(~GREY)], lossless=True))
    assert file.count == 2
    assert np.array_equal(file.image(0).pixels, GREY) and np.array_equal(file.image(1).pixels, ~GREY)


@pytest.mark.parametrize(
    "data",
    [
        bytes(128) + b"DICM",
        imagecodecs.jpegxl_encode(GREY),
        retagged(tiff(GREY), Compression=34661),
        retagged(tiff(RGB), PhotometricInterpretation=10),
        PLAIN_JPEG.replace(b"\xff\xc0", b"\xff\xc5"),
        photoshop(RGB, 7),
        b"FIR\x00030\0" + bytes(50),
    ],
    ids=["DICOM", "JPEG XL", "JBIG", "ITU Lab", "hierarchical", "multichannel", "later FIR"],
)
def test_unsupported_is_not_called_damaged(data):
    with pytest.raises(UnreadableFileError, match="not supported") as refusal:
        read(data)
    assert "damaged" not in str(refusal.value)


@pytest.mark.parametrize(
    "whole", [PLAIN_JPEG, encoded(RGB, "JPEG"), makers.nbis_lossless(GREY)], ids=["grey", "colour", "lossless"]
)
def test_a_jpeg_that_ends_early_is_refused_but_a_grey_corner_is_not(whole):
    with pytest.raises(UnreadableFileError, match="part of its image is missing"):
        read(whole[: len(whole) // 2] + b"\xff\xd9")
    assert read(encoded(np.pad(GREY, 32, constant_values=128), "JPEG")).pixels[-1, -1] == 128


def test_a_wsq_file_never_borrows_from_the_one_before():
    whole = makers.wsq(GREY)
    table = whole.index(b"\xff\xa5")
    without_table = whole[:table] + whole[table + 2 + int.from_bytes(whole[table + 2 : table + 4]) :]
    last_block_dropped = whole[: whole.rindex(b"\xff\xa3")] + b"\xff\xa1"
    for damaged in (without_table, last_block_dropped):
        assert likeness(read(whole).pixels, GREY) > 0.98
        with pytest.raises(UnreadableFileError, match="part of its image is missing"):
            read(damaged)


@pytest.mark.parametrize("sample", [np.float32, np.int32, np.float64])
@pytest.mark.parametrize("outliers", [[2e9], [-2e9, 2e9], [2e9] * 2000, np.geomspace(1e6, 2e9, 40)], ids=len)
def test_outliers_leave_the_other_tones_apart(sample, outliers):
    values = (DEEP // 16).astype(sample)
    values.ravel()[: len(outliers)] = outliers
    found = tones.plain(values)
    assert likeness(found[30:], DEEP[30:]) > 0.999 and np.ptp(found[30:]) > 16_000


def test_two_files_of_many_pages_are_not_confused():
    stacks = np.stack([GREY, GREY // 2, GREY // 3]), np.stack([~GREY, ~GREY // 2, ~GREY // 3])
    files = [ImageFile(tiff(stack, photometric="minisblack")) for stack in stacks]
    for which, page in ((0, 2), (0, 1), (1, 1), (0, 0), (1, 2)):
        assert np.array_equal(files[which].image(page).pixels, stacks[which][page])


@pytest.mark.parametrize(
    ("name", "expected", "ppi"),
    [
        ("camera.dng", "camera", None),
        ("print.heic", "print", None),
        ("old-style-jpeg.tif", "print", None),
        *((name, "print", 500) for name in ("print.psd", "print.pdf", "print.fir", "latent.xml", "type7-jp2.an2")),
        ("type14-nbis-lossless.an2", "nbis-lossless", 500),
    ],
)
def test_files_written_by_others(data, name, expected, ppi):
    image = ImageFile.open(data / "reported/images" / name).image()
    reference = cv2.imread(str(data / f"reported/expected/{expected}.png"), cv2.IMREAD_GRAYSCALE)
    assert image.tagged_ppi == ppi and likeness(image.pixels, reference) > 0.99
