"""WSQ, through NIST's decoder. Whatever a file leaves out, that takes from the memory of earlier files."""

import struct

import numpy as np

from workstation.core.errors import UnreadableFileError
from workstation.core.image import check_size
from workstation.formats import resolution
from workstation.formats.decoders.raster import Place, Raster
from workstation.formats.decoders.segments import Segment, segments
from workstation.formats.editions import FIRST_EDITION

_END, _FRAME, _TRANSFORM_TABLE, _QUANTISATION_TABLE, _COMMENT = 0xA1, 0xA2, 0xA4, 0xA5, 0xA8
# A Huffman table whose one code stands for a single zero, then a block that holds that code.
_ONE_MORE_COEFFICIENT = b"\xff\xa6\x00\x14\x00\x01" + bytes(15) + b"\x01" + b"\xff\xa3\x00\x03\x00\x7f"


def decode(data: bytes, _place: Place, edition: int) -> Raster:
    import _wsq

    found = list(segments(data, _END))
    frame = next(segment.body for segment in found if segment.marker == _FRAME)
    height, width = struct.unpack_from(">HH", frame, 2)
    check_size(width, height)
    if edition > FIRST_EDITION and not _is_whole(data, found):
        raise UnreadableFileError("This WSQ file is damaged or cut off: part of its image is missing.")
    pixels = np.frombuffer(_wsq.decompress(data)[0], np.uint8).reshape(height, width)
    comments = b"\n".join(segment.body for segment in found if segment.marker == _COMMENT)
    return Raster(pixels, resolution.Resolution(resolution.from_nist_comment(comments)))


def _is_whole(data: bytes, found: list[Segment]) -> bool:
    """The decoder objects to too many coefficients but not to too few. A whole file has no room for one more."""
    import _wsq

    if not {_END, _TRANSFORM_TABLE, _QUANTISATION_TABLE} <= {segment.marker for segment in found}:
        return False
    end = found[-1].start
    try:
        _wsq.decompress(data[:end] + _ONE_MORE_COEFFICIENT + data[end:])
    except Exception:  # it raises nothing narrower
        return True
    return False
