"""Ordinary image files. These functions call native decoders, so `images` runs them in a child process."""

import io
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import imagecodecs
import numpy as np
from PIL import ExifTags, Image

from workstation.core.errors import UnreadableFileError
from workstation.core.image import check_size
from workstation.core.scale import MM_PER_INCH
from workstation.formats import tones
from workstation.formats.signatures import raster_kind

# The upright pixels, and the tagged resolution across and down.
Raster = tuple[np.ndarray, tuple[float, float] | None]
_PPI_PER_TIFF_UNIT = {2: 1, 3: MM_PER_INCH / 10, 4: MM_PER_INCH}
_WSQ_FRAME = 0xFFA2
_MOST_PAGES = 10_000


@contextmanager
def _explaining(kind: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (UnreadableFileError, MemoryError):
        raise
    except Exception as error:  # each decoder has errors of its own
        raise UnreadableFileError(f"This {kind} file is damaged or cut off, and cannot be decoded.") from error


def count_pages(data: bytes) -> int:
    with _explaining("TIFF"):
        return len(_tiff_pages(data))


def decode(data: bytes, page: int = 0) -> Raster:
    kind = raster_kind(data)
    with _explaining(kind):
        if kind == "TIFF":
            return _decode_tiff(_tiff_pages(data)[page])
        return _decode_wsq(data) if kind == "WSQ" else _decode_common(data)


def _decode_common(data: bytes) -> Raster:
    Image.MAX_IMAGE_PIXELS = None  # check_size has the limit
    with Image.open(io.BytesIO(data)) as image:
        check_size(*image.size)
        # Pillow would cut deep colour to 8 bits, so it reads only the header of these two.
        if image.format == "PNG":
            pixels, exif = imagecodecs.png_decode(data), Image.Exif()
            exif.load(image.info.get("exif", b""))
        elif image.format == "JPEG2000" and image.mode not in ("P", "PA", "CMYK"):
            pixels, exif = imagecodecs.jpeg2k_decode(data), Image.Exif()
        else:
            plain = image.mode in ("L", "RGB", "I", "I;16", "F")
            pixels = np.asarray(image if plain else image.convert("RGBA"))
            exif = image.getexif()
        return _upright(tones.plain(pixels), image.info.get("dpi"), exif.get(ExifTags.Base.Orientation))


def _decode_wsq(data: bytes) -> Raster:
    import _wsq

    marker, position = 0, 2
    while marker != _WSQ_FRAME:
        marker, length = struct.unpack_from(">HH", data, position)
        position += 2 + length * (marker != _WSQ_FRAME)
    check_size(*struct.unpack_from(">HH", data, position + 4)[::-1])
    pixels, width, height, ppi = _wsq.decompress(data)
    return np.frombuffer(pixels, np.uint8).reshape(height, width), (ppi, ppi) if ppi > 0 else None


def _tiff_pages(data: bytes) -> list[Any]:
    """Without the small previews that scanners add."""
    import tifffile

    pages: list[Any] = []
    for page in tifffile.TiffFile(io.BytesIO(data)).pages:
        if len(pages) == _MOST_PAGES:
            raise UnreadableFileError(f"This TIFF file has more than {_MOST_PAGES:,} pages.")
        pages.append(page.aspage())
    return [page for page in pages if not page.is_reduced and not page.is_mask] or [pages[0]]


def _decode_tiff(page: Any) -> Raster:
    from tifffile import COMPRESSION, PHOTOMETRIC

    check_size(page.imagewidth, page.imagelength)
    if page.samplesperpixel > 8 or page.imagedepth > 1:
        raise UnreadableFileError("This TIFF file holds a volume or a spectral image, not a picture.")
    spans = zip(page.dataoffsets, page.databytecounts, strict=True)
    if max(map(sum, spans)) > page.parent.filehandle.size:
        raise UnreadableFileError("This TIFF file is cut off.")
    pixels = page.asarray().reshape(page.shaped)[:, 0]  # planes, rows, columns, samples
    pixels = np.moveaxis(pixels, 0, 2).reshape(*pixels.shape[1:3], -1)
    model, full = page.photometric, 2 ** int(np.max(page.bitspersample)) - 1
    if model == PHOTOMETRIC.PALETTE:
        pixels = page.colormap.T.take(pixels[..., 0], 0)
    elif model == PHOTOMETRIC.SEPARATED and pixels.shape[2] >= 4:
        pixels = tones.from_inks(pixels, full)
    elif model in (PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.MINISWHITE, PHOTOMETRIC.RGB):
        colours = 3 if model == PHOTOMETRIC.RGB else 1
        has_alpha = bool(page.extrasamples and page.extrasamples[0])
        pixels = pixels[..., : colours + has_alpha]
        if full < 255:
            pixels = pixels.astype(np.uint8) * np.uint8(255 // full)
        if model == PHOTOMETRIC.MINISWHITE:
            pixels[..., 0] = pixels[..., 0].max() - pixels[..., 0] if full > 255 else ~pixels[..., 0]
    elif model != PHOTOMETRIC.YCBCR or page.compression not in (COMPRESSION.JPEG, COMPRESSION.OJPEG):
        name = getattr(model, "name", model)
        raise UnreadableFileError(f"TIFF files in the colour model {name} are not supported. Save it as RGB or grey.")
    unit = _PPI_PER_TIFF_UNIT.get(page.resolutionunit)
    across, down = (page.tags.valueof(name, (0, 0)) for name in ("XResolution", "YResolution"))
    ppi = (across[0] / across[1] * unit, down[0] / down[1] * unit) if unit and across[1] and down[1] else None
    return _upright(tones.plain(pixels), ppi, page.tags.valueof("Orientation"))


def _upright(pixels: np.ndarray, ppi: Any, orientation: int | None) -> Raster:
    if orientation in (5, 6, 7, 8):
        pixels = pixels.swapaxes(0, 1)
    pixels = pixels[:: -1 if orientation in (3, 4, 7, 8) else 1, :: -1 if orientation in (2, 3, 6, 7) else 1]
    return np.ascontiguousarray(pixels), (float(ppi[0]), float(ppi[1])) if ppi else None
