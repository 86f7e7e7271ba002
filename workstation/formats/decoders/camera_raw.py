"""Camera raw files, developed by LibRaw with nothing that depends on the scene."""

import io
import os
from typing import Any

from workstation.core.errors import UnreadableFileError
from workstation.core.image import check_size
from workstation.formats import tones
from workstation.formats.decoders.raster import Place, Raster

_UNSUPPORTED = (
    "This camera's raw format is not supported, or the file is incomplete. Its preview is never assessed:"
    " export a 16-bit TIFF with the maker's software."
)


def _library() -> Any:
    os.environ["OMP_NUM_THREADS"] = "1"  # on several threads, LibRaw develops X-Trans files differently each time
    import rawpy

    return rawpy


def sensor_pixels(data: bytes) -> int:
    """0 for a file that is not raw."""
    rawpy = _library()
    try:
        with rawpy.imread(io.BytesIO(data)) as raw:
            return raw.sizes.width * raw.sizes.height
    except rawpy.LibRawError:
        return 0


def decode(data: bytes, _place: Place, _edition: int) -> Raster:
    return develop(data)


def develop(data: bytes, least_pixels: int = 0) -> Raster:
    """Linear, in the camera's own colours, and with no channel clipped. What is under `least_pixels` is a preview."""
    rawpy = _library()
    try:
        with rawpy.imread(io.BytesIO(data)) as raw:
            check_size(raw.sizes.width, raw.sizes.height)
            if raw.sizes.raw_width * raw.sizes.raw_height < least_pixels:
                raise UnreadableFileError(_UNSUPPORTED)
            as_shot = raw.camera_whitebalance
            pixels = raw.postprocess(
                user_wb=as_shot if min(as_shot[:3]) > 0 else [1, 1, 1, 1],
                output_color=rawpy.ColorSpace.raw if raw.num_colors <= 3 else rawpy.ColorSpace.sRGB,
                output_bps=16,
                gamma=(1, 1),
                no_auto_bright=True,
                adjust_maximum_thr=0,
                highlight_mode=rawpy.HighlightMode.Ignore,
            )
    except (rawpy.LibRawFileUnsupportedError, rawpy.LibRawNotImplementedError, rawpy.NotSupportedError) as error:
        raise UnreadableFileError(_UNSUPPORTED) from error
    except rawpy.LibRawError as error:
        raise UnreadableFileError(
            "This camera raw file is damaged or cut off, and cannot be decoded. Its preview is never assessed."
        ) from error
    return Raster(tones.plain(pixels))
