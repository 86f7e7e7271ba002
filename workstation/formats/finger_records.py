"""Finger image records: ISO/IEC 19794-4 of 2005 and 2011, and INCITS 381-2004."""

import struct
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from workstation.core.errors import UnreadableFileError
from workstation.formats.decoders.raster import check_pages
from workstation.formats.embedded import LATENT_IMPRESSION_TYPES, EmbeddedImage, EmbeddedImages, Impression
from workstation.formats.resolution import PPI_PER_DENSITY_UNIT, scaled
from workstation.formats.signatures import known_kind

# Unit, the scanner's resolution (skipped), the image's resolution across and down, bits a pixel, compression.
_FORMAT = struct.Struct(">B4xHHBB")
_UNCOMPRESSED = (0, 1)
_ISO_2005_HEADER, _INCITS_HEADER, _ISO_2011_HEADER = 32, 36, 16
_FORMAT_BEFORE_END = 13
_VIEW_2005 = struct.Struct(">4xB3xBHHx")
_SIZE_2011 = struct.Struct(">BHHI")
_QUALITY_COUNT_AT = 18
_CUT_OFF = "The finger image record is damaged or cut off."


def is_finger_record(data: bytes) -> bool:
    return data.startswith(b"FIR\0")


def finger_images(data: bytes) -> EmbeddedImages:
    version = data[4:8]
    if len(data) < _INCITS_HEADER:
        raise UnreadableFileError(_CUT_OFF)
    if version == b"010\0":
        # The two standards share a signature. INCITS has four more bytes early in its header.
        start = _ISO_2005_HEADER if _fits_iso_2005(data) else _INCITS_HEADER
        views = _views(
            data, start, int.from_bytes(data[8:14]), partial(_view_2005, data[start - _FORMAT_BEFORE_END : start])
        )
    elif version == b"020\0" and (length := int.from_bytes(data[8:12])) > len(data) >> 16:
        views = _views(data, _ISO_2011_HEADER, length, partial(_view_2011, bool(data[14])))
    else:
        raise UnreadableFileError(
            "This version of finger image record is not supported."
            " ISO/IEC 19794-4 of 2005 and 2011, and INCITS 381-2004, are."
        )
    if not views:
        raise UnreadableFileError("The finger image record holds no image.")
    return EmbeddedImages(views)


def _fits_iso_2005(data: bytes) -> bool:
    """Where ISO has two empty bytes, INCITS has the resolution down; and where INCITS has them, ISO has a length."""
    return data[30:32] == b"\0\0" or data[34:36] != b"\0\0"


def _views(data: bytes, position: int, length: int, read: Callable[[bytes], EmbeddedImage]) -> list[EmbeddedImage]:
    """By their lengths, since writers disagree on whether the header counts fingers or views."""
    views: list[EmbeddedImage] = []
    while position < length or data[position : position + 4].strip(b"\0\r\n"):
        check_pages(len(views) + 1)
        end = position + int.from_bytes(data[position : position + 4])
        if end > len(data):
            return [*views, EmbeddedImage(problem=_CUT_OFF)]
        try:
            views.append(read(data[position:end]))
        except (struct.error, IndexError):
            return [*views, EmbeddedImage(problem=_CUT_OFF)]
        position = end
    return views


def _view_2005(image_format: bytes, view: bytes) -> EmbeddedImage:
    finger, kind, width, height = _VIEW_2005.unpack_from(view)
    image = _image(image_format, (width, height), view[_VIEW_2005.size :])
    return replace(image, impression=Impression(finger, kind in LATENT_IMPRESSION_TYPES))


def _view_2011(is_certified: bool, view: bytes) -> EmbeddedImage:
    position = _QUALITY_COUNT_AT + 1 + 5 * view[_QUALITY_COUNT_AT]
    if is_certified:
        position += 1 + 3 * view[position]
    finger = view[position]
    position += 2
    kind, width, height, length = _SIZE_2011.unpack_from(view, position + _FORMAT.size)
    start = position + _FORMAT.size + _SIZE_2011.size
    image = _image(view[position : position + _FORMAT.size], (width, height), view[start : start + length])
    return replace(image, impression=Impression(finger, kind in LATENT_IMPRESSION_TYPES))


def _image(image_format: bytes, size: tuple[int, int], body: bytes) -> EmbeddedImage:
    unit, across, down, bits, compression = _FORMAT.unpack_from(image_format)
    ppi = scaled(across, down, PPI_PER_DENSITY_UNIT.get(unit))
    if compression not in _UNCOMPRESSED and not known_kind(body):
        return EmbeddedImage(problem=f"The image's coding (number {compression}) is not supported.")
    return EmbeddedImage(body, "samples" if compression in _UNCOMPRESSED else "file", size, bits, ppi)
