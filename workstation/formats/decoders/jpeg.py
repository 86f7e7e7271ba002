"""JPEG: ordinary, 12-bit, lossless and JPEG-LS."""

import struct
from functools import partial

import imagecodecs
import numpy as np

from workstation.core.errors import UnreadableFileError
from workstation.core.image import check_size
from workstation.formats import resolution, tones
from workstation.formats.decoders import common
from workstation.formats.decoders.raster import Place, Raster
from workstation.formats.decoders.segments import Segment, segments
from workstation.formats.editions import FIRST_EDITION

_HUFFMAN_TABLE, _SCAN, _END = 0xC4, 0xDA, 0xD9
_JFIF, _EXIF_OR_XMP, _PHOTOSHOP, _COMMENT = 0xE0, 0xE1, 0xED, 0xFE
_LOSSLESS, _JPEG_LS = 0xC3, 0xF7
_FRAMES = (0xC0, 0xC1, 0xC2, 0xC9, 0xCA, _LOSSLESS, _JPEG_LS)
_RARE_FRAMES = (0xC5, 0xC6, 0xC7, 0xCB, 0xCD, 0xCE, 0xCF)


def decode(data: bytes, _place: Place, edition: int) -> Raster:
    header = list(segments(data, _SCAN))
    if any(segment.marker in _RARE_FRAMES for segment in header):
        raise UnreadableFileError(
            "Hierarchical and arithmetic lossless JPEG are not supported. Save it as TIFF or PNG."
        )
    frame = next(segment for segment in header if segment.marker in _FRAMES)
    bits, height, width, channels = struct.unpack_from(">BHHB", frame.body)
    check_size(width, height)
    exif = common.parse_exif(_bodies(header, _EXIF_OR_XMP, b"Exif\0\0"))
    is_ordinary = bits == 8 and (frame.marker not in (_LOSSLESS, _JPEG_LS) or channels == 4)
    pixels_of = _decode_ordinary if is_ordinary else partial(_decode_rare, frame=frame.marker, channels=channels)
    pixels = pixels_of(data)
    # What an early end marker leaves out is filled with middle grey, and would be read from further bytes if given.
    may_end_early = edition > FIRST_EDITION and frame.marker != _JPEG_LS and (pixels[-1, -1] == 2 ** (bits - 1)).all()
    if may_end_early and not np.array_equal(pixels, pixels_of(_with_more_data(data))):
        raise UnreadableFileError("This JPEG file is damaged or cut off: part of its image is missing.")
    orientation = common.orientation_of(common.opened(data).getexif() if is_ordinary else exif)
    tags = {
        "JFIF header": _jfif_ppi(_bodies(header, _JFIF, b"JFIF\0")),
        "EXIF data": resolution.from_tags(exif),
        "Photoshop data": resolution.from_photoshop(_bodies(header, _PHOTOSHOP)),
    }
    xmp = resolution.from_xmp(_bodies(header, _EXIF_OR_XMP, b"http://ns.adobe.com/xap/"))
    comment = resolution.from_nist_comment(_bodies(header, _COMMENT))
    return Raster(tones.plain(pixels), resolution.choose(tags, xmp, comment)).upright(orientation)


def check_whole(data: bytes) -> None:
    """For decoders that would fill in the rest without a word."""
    if not any(segment.marker == _END for segment in segments(data, _END)):
        raise UnreadableFileError("The JPEG image is cut off.")


def _bodies(header: list[Segment], marker: int, start: bytes = b"") -> bytes:
    return b"".join(segment.body for segment in header if segment.marker == marker and segment.body.startswith(start))


def _jfif_ppi(jfif: bytes) -> resolution.Ppi | None:
    unit, across, down = struct.unpack_from(">BHH", jfif.ljust(12, b"\0"), 7)
    return resolution.scaled(across, down, resolution.PPI_PER_DENSITY_UNIT.get(unit))


def _with_more_data(data: bytes) -> bytes:
    *_, last = segments(data, _END)
    return data[: last.start] + bytes(range(0xFF)) + data[last.start :] if last.marker == _END else data


def _decode_ordinary(data: bytes) -> np.ndarray:
    with common.opened(data) as image:
        return common.pixels_of(image)


def _decode_rare(data: bytes, frame: int, channels: int) -> np.ndarray:
    check_whole(data)
    if frame == _JPEG_LS:
        return imagecodecs.jpegls_decode(data)
    if frame != _LOSSLESS:
        return imagecodecs.jpeg8_decode(data)
    # NBIS files its Huffman tables under the class that lossless JPEG does not have, and puts RGB under a JFIF header.
    mended = bytearray(data)
    for segment in segments(data, _END):
        if segment.marker == _HUFFMAN_TABLE and len(segment.body) == 17 + sum(segment.body[1:17]):
            mended[segment.start + 4] &= 0x0F
    space = "RGB" if channels == 3 else None
    return imagecodecs.jpeg8_decode(mended, colorspace=space, outcolorspace=space)
