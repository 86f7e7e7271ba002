import os
import struct
import zlib

import cv2
import imagecodecs
import numpy as np
import pytest
import tifffile
from PIL import Image, ImageOps

import workstation
from tests.helpers import pixels, sample, save, written
from workstation.core.child_process import ChildDiedError, ChildProcess
from workstation.core.errors import UnreadableFileError
from workstation.core.image import check_size
from workstation.formats import images
from workstation.formats.images import ImageFile

GREY = pixels("powdered-mark")[40:440, 60:400]
DEEP, RGB = GREY.astype(np.uint16), np.dstack([GREY] * 3)
TIFF = {"resolution": (500, 500)}
WRITERS = {
    "bmp": lambda path: save(path, GREY, format="BMP"),
    "pgm": lambda path: save(path, GREY, None, format="PPM"),
    "16-bit pgm": lambda path: written(path, b"P5 340 400 4095\n" + (DEEP * 16).astype(">u2").tobytes()),
    "palette": lambda path: Image.fromarray(GREY).convert("P").save(path, "PNG"),
    "alpha": lambda path: save(path, np.dstack([GREY * 0] * 3 + [255 - GREY]), format="PNG"),
    "16-bit png": lambda path: save(path, DEEP * 257, format="PNG"),
    "12 in 16-bit colour png": lambda path: written(path, imagecodecs.png_encode(RGB.astype(np.uint16) * 16)),
    "jpeg 2000": lambda path: save(path, GREY, None, format="JPEG2000"),
    "lzw": lambda path: save(path, RGB, format="TIFF", compression="tiff_lzw"),
    "cmyk": lambda path: Image.fromarray(RGB).convert("CMYK").save(path, "TIFF"),
    "12 in 16-bit tiff": lambda path: tifffile.imwrite(path, DEEP * 16 + 3000, **TIFF),
    "white is zero": lambda path: tifffile.imwrite(path, 255 - GREY, photometric="miniswhite", **TIFF),
    "planar": lambda path: tifffile.imwrite(
        path, np.stack([DEEP * 200] * 3), photometric="rgb", planarconfig="separate"
    ),
    "float": lambda path: tifffile.imwrite(path, GREY / np.float32(255), **TIFF),
}


@pytest.mark.parametrize("form", WRITERS)
def test_every_lossless_form_scores_the_same_under_a_wrong_ending(form, tmp_path):
    WRITERS[form](path := tmp_path / "след é.JPG")
    assert np.corrcoef(ImageFile.open(path).image().pixels.ravel(), GREY.ravel())[0, 1] > 0.9999
    assert workstation.assess(path, 500).quality == pytest.approx(workstation.assess(GREY, 500).quality, abs=1)


@pytest.mark.parametrize("ending", ["jpg", "png", "tif"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_orientation_is_applied(ending, orientation, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = orientation
    path = save(tmp_path / f"turned.{ending}", GREY[:60, :40], exif=exif)
    with Image.open(
        save(tmp_path / f"expected.{'jpg' if ending == 'jpg' else 'png'}", GREY[:60, :40], exif=exif)
    ) as expected:
        assert np.array_equal(ImageFile.open(path).image().pixels, ImageOps.exif_transpose(expected))


def test_pages_are_images_and_previews_are_not(tmp_path):
    with tifffile.TiffWriter(path := tmp_path / "pages.tif") as tiff:
        tiff.write(GREY, resolution=(197, 197), resolutionunit="CENTIMETER")
        tiff.write(GREY[::8, ::8], subfiletype=1)
        tiff.write(GREY[:50], resolution=(1000, 500))
    file = ImageFile.open(path)
    assert [(file.image(index).size, file.image(index).tagged_ppi) for index in range(file.count)] == [
        ((340, 400), 500),
        ((340, 100), 1000),
    ]
    assert file.image(1).import_note == "Resampled from 1000 × 500 ppi to 1000 ppi."


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "BMP", "JPEG2000", "PPM"])
def test_a_cut_off_file_is_refused(kind, tmp_path):
    whole = save(tmp_path / "whole", GREY, format=kind).read_bytes()
    with pytest.raises(UnreadableFileError, match="cut off"):
        ImageFile(whole[: len(whole) * 2 // 3]).image()


def test_the_size_limit_is_applied_from_the_header():
    check_size(14_031, 19_843)  # A3 at 1200 ppi
    header = b"IHDR" + struct.pack(">IIBBBBB", 30_000, 30_000, 8, 0, 0, 0, 0)
    png = sample("clear-print").read_bytes()
    with pytest.raises(UnreadableFileError, match="30,000 × 30,000 pixels the image is past the limit"):
        ImageFile(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]).image()


def test_a_crashing_decoder_takes_down_nothing():
    with pytest.raises(UnreadableFileError, match="decoder crashed"):
        images._isolated(os.abort)
    assert ImageFile.open(sample("clear-print")).image().size == (512, 512)


def test_a_hanging_decoder_is_stopped():
    import time

    with pytest.raises(ChildDiedError):
        ChildProcess(0.2).call(time.sleep, 60)


def test_reference_wsq_files_decode_within_one_grey_level(data):
    expected = sorted((data / "formats/wsq").glob("*.expected.png"))
    assert len(expected) == 7
    for path in expected:
        decoded = ImageFile.open(path.with_name(path.name.replace(".expected.png", ".wsq"))).image().pixels
        assert cv2.absdiff(decoded, cv2.imread(str(path), 0)).max() <= 1


def test_damaged_wsq_files_are_refused_or_read(data):
    whole, rng, refused = (data / "formats/wsq/libbiomeval_img.wsq").read_bytes(), np.random.default_rng(0), 0
    for trial in range(12):
        damaged = np.frombuffer(whole, np.uint8).copy()
        damaged[rng.integers(4, 900, 5)] = rng.integers(256, size=5)
        try:
            ImageFile(damaged.tobytes()[: 4000 if trial < 2 else None]).image()
        except UnreadableFileError:
            refused += 1
    assert refused >= 2


def test_public_tiff_and_jpeg_2000_samples(data):
    def first(name):
        return ImageFile.open(data / "formats" / name).image()

    assert [first(f"tiff/16bit.{kind}.tif").pixels[0, 0] for kind in ("cropped", "MM.cropped", "deflate")] == [480] * 3
    assert np.array_equal(first("tiff/12bit.cropped.tif").pixels, first("tiff/12in16bit.tif").pixels)
    assert np.array_equal(
        first("tiff/tiff_16bit_RGB.tiff").pixels, first("tiff/tiff_strip_planar_16bit_RGB.tiff").pixels
    )
    assert (first("jpeg2000/nist_1000ppi.jp2").tagged_ppi, first("jpeg2000/16bit.cropped.jp2").pixels.dtype) == (
        1000,
        np.uint16,
    )
    assert first("jpeg2000/nist_1000ppi.jp2").pixels.mean() == pytest.approx(121.186, abs=0.001)
    for name in ("hopper_lzw.tif", "tiff_strip_cmyk_jpeg.tif", "multipage.tiff"):
        with Image.open(data / "formats/tiff" / name) as expected:
            found = np.atleast_3d(first(f"tiff/{name}").pixels)
            assert np.abs(found / np.iinfo(found.dtype).max * 255 - expected.convert("RGB")).mean() < 2
    assert ImageFile.open(data / "formats/tiff/multipage.tiff").count == 3
