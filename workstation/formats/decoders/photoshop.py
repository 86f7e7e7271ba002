"""PSD and PSB: the picture that the visible layers make together."""

import io
import struct
from typing import Any

import numpy as np

from workstation.core.errors import UnreadableFileError
from workstation.core.image import check_size
from workstation.formats import resolution, tones
from workstation.formats.decoders.raster import Place, Raster

_BITMAP, _GREY, _INDEXED, _RGB, _CMYK, _DUOTONE, _LAB = 0, 1, 2, 3, 4, 8, 9
_CHANNELS = {_BITMAP: 1, _GREY: 1, _INDEXED: 1, _RGB: 3, _CMYK: 4, _DUOTONE: 1, _LAB: 3}
_SAMPLES = {8: np.uint8, 16: np.uint16, 32: np.float32}


def decode(data: bytes, _place: Place, _edition: int) -> Raster:
    height, width, _depth, mode, palette_bytes = struct.unpack_from(">IIHHI", data, 14)
    check_size(width, height)
    if mode not in _CHANNELS:
        raise UnreadableFileError("Multichannel Photoshop files are not supported. Save it as RGB or grey.")

    from psd_tools import PSDImage

    document = PSDImage.open(io.BytesIO(data))
    # Without "maximise compatibility", Photoshop saves a blank in place of the merged picture.
    pixels = _merged(document) if document.has_preview() or not len(document) else _composed(document)
    if mode == _CMYK:
        pixels = tones.from_inks(~pixels, np.iinfo(pixels.dtype).max)
    elif mode == _LAB:
        pixels = tones.from_lab(pixels)
    resources_start = 34 + palette_bytes
    resources = data[resources_start : resources_start + int.from_bytes(data[resources_start - 4 : resources_start])]
    found = resolution.choose({"header": resolution.from_photoshop(resources)}, resolution.from_xmp(resources))
    return Raster(tones.plain(pixels), found)


def _merged(document: Any) -> np.ndarray:
    """It is already laid on white, so its further channels are not needed."""
    if document.color_mode in (_BITMAP, _INDEXED):
        return np.asarray(document.topil(apply_icc=False).convert("RGB"))
    sample = np.dtype(_SAMPLES[document.depth])
    stored = document.low_level.image_data.get_data(document.low_level.header, split=False)
    planes = np.frombuffer(stored, sample.newbyteorder(">")).reshape(document.channels, document.height, document.width)
    return np.moveaxis(planes[: _CHANNELS[document.color_mode]], 0, 2).astype(sample)


def _composed(document: Any) -> np.ndarray:
    from psd_tools.composite import composite

    white = (1.0, 0.5, 0.5) if document.color_mode == _LAB else 1.0
    try:
        colour = composite(document, color=white, alpha=1.0)[0]
    except ImportError as error:  # of what draws vector shapes
        raise UnreadableFileError(
            "This Photoshop file has no merged picture, and its layers are not supported. Save it flattened."
        ) from error
    if document.depth == 32:
        return colour
    sample = _SAMPLES[document.depth]
    return (colour * (2**document.depth - 1) + 0.5).astype(sample)
