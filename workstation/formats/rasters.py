"""Sends an image file to its decoder. These call native code, so `images` runs them in a child process."""

import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from workstation.core.errors import UnreadableFileError
from workstation.formats.decoders import camera_raw, common, heif, jpeg, pdf, photoshop, tiff, wsq
from workstation.formats.decoders.raster import Contents, Place, Raster
from workstation.formats.editions import FIRST_EDITION
from workstation.formats.signatures import raster_kind

SINGLE = Contents.of_frames(1)
_LISTERS: dict[str, Callable[[bytes, int], Contents]] = {
    "TIFF": tiff.contents,
    "PDF": pdf.contents,
    "HEIC": heif.contents,
    **dict.fromkeys(("PNG", "GIF", "WebP", "AVIF"), common.contents),
}
_DECODERS: dict[str, Callable[[bytes, Place, int], Raster]] = {
    "JPEG": jpeg.decode,
    "WSQ": wsq.decode,
    "TIFF": tiff.decode,
    "PDF": pdf.decode,
    "HEIC": heif.decode,
    "Photoshop": photoshop.decode,
    "camera raw": camera_raw.decode,
    **dict.fromkeys(("PNG", "GIF", "WebP", "AVIF", "BMP", "PGM", "JPEG 2000"), common.decode),
}
_kept: dict[str, bytes] = {}
_UNSUPPORTED = re.compile("unsupported|not supported|not implemented|no decoding plugin", re.IGNORECASE)


@contextmanager
def _explaining(kind: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (UnreadableFileError, MemoryError, ImportError):
        raise
    except Exception as error:  # each decoder has errors of its own
        if isinstance(error, NotImplementedError) or _UNSUPPORTED.search(str(error)):
            raise UnreadableFileError(f"This variety of {kind} is not supported. Save it as TIFF or PNG.") from error
        raise UnreadableFileError(f"This {kind} file is damaged or cut off, and cannot be decoded.") from error


def may_hold_several(data: bytes, edition: int) -> bool:
    """Safe in any process. It spares most files a call to `contents`."""
    kind = raster_kind(data)
    if kind == "PNG":
        return edition > FIRST_EDITION and data.find(b"acTL", 0, data.find(b"IDAT")) > 0
    return kind in _LISTERS


def contents(data: bytes, edition: int) -> Contents:
    if not may_hold_several(data, edition):
        return SINGLE
    kind = raster_kind(data)
    with _explaining(kind):
        return _LISTERS[kind](data, edition)


def decode(data: bytes, place: Place, edition: int) -> Raster:
    kind = raster_kind(data)
    with _explaining(kind):
        return _DECODERS[kind](data, place, edition)


def decode_first(data: bytes, edition: int) -> Raster:
    """Of a file inside a record, which should hold one image."""
    first, *others = contents(data, edition).places
    remark = f"Only the first of the {len(others) + 1} images in this record was read." if others else ""
    return replace(decode(data, first, edition), remark=remark)


def keep_and_decode(sha256: str, data: bytes, place: Place, edition: int) -> Raster:
    """For a file of many pages, so that it need not be sent again for each."""
    _kept.clear()
    _kept[sha256] = data
    return decode(data, place, edition)


def decode_kept(sha256: str, place: Place, edition: int) -> Raster | None:
    return decode(_kept[sha256], place, edition) if sha256 in _kept else None
