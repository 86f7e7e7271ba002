"""The kinds whose headers Pillow reads: PNG, BMP, PGM, GIF, WebP, AVIF and JPEG 2000."""

import contextlib
import io
import struct

import imagecodecs
import numpy as np
from PIL import ExifTags, Image

from workstation.core.image import check_size
from workstation.formats import resolution, tones
from workstation.formats.decoders.raster import Contents, Place, Raster


def opened(data: bytes) -> Image.Image:
    Image.MAX_IMAGE_PIXELS = None  # check_size has the limit
    image = Image.open(io.BytesIO(data))
    check_size(*image.size)
    return image


def pixels_of(image: Image.Image) -> np.ndarray:
    return np.asarray(image if image.mode in ("L", "RGB", "I", "I;16", "F") else image.convert("RGBA"))


def parse_exif(block: bytes | None) -> Image.Exif:
    """Empty where it is garbled, which does the picture no harm."""
    exif = Image.Exif()
    with contextlib.suppress(SyntaxError, struct.error):
        exif.load(block or b"")
    return exif


def orientation_of(exif: Image.Exif) -> int | None:
    return exif.get(ExifTags.Base.Orientation)


def contents(data: bytes, _edition: int) -> Contents:
    with opened(data) as image:
        return Contents.of_frames(getattr(image, "n_frames", 1))


def decode(data: bytes, place: Place, edition: int) -> Raster:
    [frame] = place
    with opened(data) as image:
        exif = parse_exif(image.info.get("exif"))
        if image.format == "JPEG2000":
            found = _jpeg_2000_resolution(data)
        else:
            own = resolution.scaled(*image.info.get("dpi", (0, 0)))
            tags = {"header": own, "EXIF data": resolution.from_tags(exif)}
            found = resolution.choose(tags, resolution.from_xmp(image.info.get("xmp")))
        pixels = _frame_pixels(image, data, frame)
    return Raster(tones.plain(pixels, edition), found).upright(orientation_of(exif))


def _frame_pixels(image: Image.Image, data: bytes, frame: int) -> np.ndarray:
    """Pillow would cut deep colour to 8 bits, so it decodes only what cannot be deep."""
    if image.format == "PNG" and frame == 0:
        return imagecodecs.png_decode(data)
    if image.format == "JPEG2000" and image.mode not in ("P", "PA", "CMYK"):
        return imagecodecs.jpeg2k_decode(data)
    if image.format == "AVIF":
        return imagecodecs.avif_decode(data, frame)
    if frame:
        image.seek(frame)
    return pixels_of(image)


def _jpeg_2000_resolution(data: bytes) -> resolution.Resolution:
    header = data[: data.find(b"\xff\x90\x00\x0a")]  # up to the first tile
    return resolution.choose(
        {"capture box": resolution.from_jpeg_2000_box(header, b"resc")},
        resolution.from_jpeg_2000_box(header, b"resd"),
        resolution.from_tags(parse_exif(header.partition(b"JpgTiffExif->JP2")[2])),
        resolution.from_xmp(header),
        resolution.from_nist_comment(header),
    )
