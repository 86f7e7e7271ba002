import numpy as np
import pytest
from PIL import Image, ImageOps

from tests.formats.makers import DEEP, GREY, RGB, likeness, raw_file, read, retagged, tiff
from workstation.core.errors import UnreadableFileError
from workstation.formats.images import ImageFile

TWELVE_BITS = DEEP >> 4
LAYOUTS = {
    "behind a preview": lambda: raw_file(DEEP),
    "no preview": lambda: raw_file(DEEP, preview=False),
    "8 bits": lambda: raw_file(GREY),
    "tiles": lambda: raw_file(DEEP, tile=(64, 64)),
    "lossless JPEG": lambda: raw_file(
        TWELVE_BITS, tile=(64, 64), compression="jpeg", compressionargs={"lossless": True, "bitspersample": 12}
    ),
    "deflated tiles": lambda: raw_file(DEEP, tile=(64, 64), compression="zlib", predictor=True),
    "deflated strips": lambda: raw_file(np.dstack([DEEP] * 3), rowsperstrip=16, compression="zlib"),
    "floating point": lambda: raw_file(DEEP / np.float32(65535), tile=(64, 64), compression="zlib", predictor=3),
    "linear": lambda: raw_file(np.dstack([DEEP] * 3)),
    "monochrome": lambda: retagged(
        tiff(DEEP, extratags=[(50706, "B", 4, (1, 4, 0, 0))]), PhotometricInterpretation=34892
    ),
    "not DNG": lambda: raw_file(TWELVE_BITS, camera=("NIKON CORPORATION", "NIKON D850")),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_sensor_is_read_whole_and_deep(layout):
    file = ImageFile(LAYOUTS[layout]())
    image = file.image()
    assert (file.count, image.pixels.dtype, image.tagged_ppi) == (1, np.uint16, None)
    assert likeness(image.pixels, GREY) > 0.98
    assert np.array_equal(image.pixels, file.image().pixels)


@pytest.mark.parametrize("orientation", [3, 6, 8])
def test_it_is_upright(orientation):
    expected = Image.fromarray(GREY)
    expected.getexif()[274] = orientation
    found = read(raw_file(DEEP, orientation=orientation)).pixels
    assert likeness(found, np.asarray(ImageOps.exif_transpose(expected))) > 0.98


def test_white_balance_clips_no_channel():
    as_shot = (50728, "2I", 3, (1, 3, 1, 1, 1, 2))
    found = read(raw_file(np.dstack([DEEP] * 3), tags=[as_shot])).pixels
    assert min(likeness(found[..., channel], DEEP) for channel in range(3)) > 0.9999


def test_a_scanners_resolution_is_kept():
    assert read(raw_file(np.dstack([DEEP] * 3), resolution=(1200, 1200))).tagged_ppi == 1200


@pytest.mark.parametrize("camera", [None, ("NIKON CORPORATION", "NIKON D850")])
@pytest.mark.parametrize("kept", [0.17, 0.5, 0.95])
def test_a_cut_off_file_is_not_read_from_its_preview(camera, kept):
    whole = raw_file(DEEP, camera=camera)
    with pytest.raises(UnreadableFileError, match=r"cut off|incomplete"):
        read(whole[: int(len(whole) * kept)])


def test_an_unknown_coding_is_unsupported_and_not_damaged():
    with pytest.raises(UnreadableFileError, match="not supported") as refusal:
        read(retagged(raw_file(DEEP), member=0, Compression=52546))
    assert "damaged" not in str(refusal.value)


@pytest.mark.parametrize(
    "start",
    [b"\0\0\0\x18ftypcrx ", b"FUJIFILMCCD-RAW ", b"IIRO\x08\0\0\0", b"IIU\0\x18\0\0\0", b"II*\0\x10\0\0\0CR\x02\0"],
)
def test_makers_own_containers_are_known_for_raw(start):
    with pytest.raises(UnreadableFileError, match="preview is never assessed"):
        read(start + bytes(5000))


def test_a_tiff_from_a_camera_is_not_taken_for_raw():
    data = tiff(DEEP, extratags=[(271, "s", 0, "NIKON CORPORATION"), (272, "s", 0, "NIKON D850")])
    assert np.array_equal(read(data + bytes(100_000)).pixels, DEEP)
    assert np.array_equal(read(tiff(RGB, subfiletype=1)).pixels, RGB)
