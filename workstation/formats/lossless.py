"""Writes pixels of any depth as PNG or TIFF, without loss."""

import io
import struct

import cv2
import numpy as np
import tifffile
from PIL.PngImagePlugin import putchunk

from workstation.core.output_kinds import SOFTWARE
from workstation.core.scale import MM_PER_INCH

_PNG_HEADER = 33  # bytes: the signature and the first chunk


def lossless_bytes(pixels: np.ndarray, ppi: float | None, as_tiff: bool) -> bytes:
    file = io.BytesIO()
    if as_tiff:
        tifffile.imwrite(
            file,
            pixels,
            photometric="rgb" if pixels.ndim == 3 else "minisblack",
            compression="zlib",
            resolution=(ppi, ppi) if ppi else None,
            software=SOFTWARE,
            metadata=None,
        )
        return file.getvalue()
    png = cv2.imencode(".png", pixels[..., ::-1] if pixels.ndim == 3 else pixels)[1].tobytes()  # Pillow has no deep RGB
    file.write(png[:_PNG_HEADER])
    putchunk(file, b"tEXt", b"Software\0" + SOFTWARE.encode())
    if ppi:
        per_metre = round(ppi / MM_PER_INCH * 1000)
        putchunk(file, b"pHYs", struct.pack(">IIB", per_metre, per_metre, 1))
    file.write(png[_PNG_HEADER:])
    return file.getvalue()
