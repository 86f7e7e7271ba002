"""HEIC. Thumbnails, depth maps and gain maps belong to an image, and are not listed beside it."""

import io
from typing import Any

import numpy as np

from workstation.core.image import check_size
from workstation.formats import resolution, tones
from workstation.formats.decoders.common import parse_exif
from workstation.formats.decoders.raster import Contents, Place, Raster


def _opened(data: bytes) -> Any:
    import pi_heif

    return pi_heif.open_heif(io.BytesIO(data), convert_hdr_to_8bit=False)


def contents(data: bytes, _edition: int) -> Contents:
    file = _opened(data)
    primary_first = sorted(range(len(file)), key=lambda number: number != file.primary_index)
    return Contents([(number,) for number in primary_first])


def decode(data: bytes, place: Place, _edition: int) -> Raster:
    """The library turns the image as its container says. EXIF only repeats that, and must not be applied again."""
    image = _opened(data)[place[0]]
    check_size(*image.size)
    tags = {"EXIF data": resolution.from_tags(parse_exif(image.info.get("exif")))}
    found = resolution.choose(tags, resolution.from_xmp(image.info.get("xmp")))
    return Raster(tones.plain(np.array(image)), found)
