"""The raw files that look like TIFF: DNG, NEF, ARW, PEF and others. Their first page is often a preview."""

import io
from dataclasses import replace
from typing import Any

from workstation.core.errors import UnreadableFileError
from workstation.core.image import check_size
from workstation.formats import resolution
from workstation.formats.decoders import camera_raw
from workstation.formats.decoders.raster import Raster
from workstation.formats.decoders.tiff_pages import family_of, is_cut_off, resolution_of

_SENSOR_MODELS = (32803, 34892)
_GENERAL_CODINGS = (5, 8, 32773, 32946)  # LZW, Deflate, PackBits
_CAMERA_CODINGS = (262, 32767, 32769, 32770, 32772, 32867, 34713, 65535)


def _area(page: Any) -> int:
    return page.imagewidth * page.imagelength


def _is_sensor_data(page: Any) -> bool:
    return page.photometric in _SENSOR_MODELS or page.compression in _CAMERA_CODINGS or "CFAPattern" in page.tags


def is_raw(data: bytes, pages: list[Any]) -> bool:
    first = pages[0]
    images = [*family_of(first), *pages[1:]]
    if "DNGVersion" in first.tags or any(map(_is_sensor_data, images)):
        return True
    if "Make" not in first.tags:
        return False
    if all(image.is_reduced for image in images):
        return True
    # Some cameras keep the sensor's data where no tag of TIFF's points.
    is_mostly_unexplained = sum(sum(image.databytecounts) for image in images) < len(data) / 2
    return is_mostly_unexplained and camera_raw.sensor_pixels(data) > 2 * max(map(_area, images))


def decode(data: bytes, file: Any) -> Raster:
    sensors = [page for page in family_of(file.pages.first) if _is_sensor_data(page) and not page.is_reduced]
    for page in sensors:
        check_size(page.imagewidth, page.imagelength)
        if is_cut_off(page):
            raise UnreadableFileError("This camera raw file is cut off. Its preview is never assessed.")
    sensor = max(sensors, key=_area, default=None)
    is_zipped = sensor and sensor.compression in _GENERAL_CODINGS and sensor.dtype.kind == "u"
    raster = camera_raw.develop(
        _unzipped(data, sensor) if is_zipped else data, least_pixels=_area(sensor) // 2 if sensor else 0
    )
    # A scanner's DNG has a true resolution. A camera's has only its default.
    for page in (*sensors, file.pages.first):
        if resolution.is_deliberate((found := resolution_of(data, page)).ppi):
            return replace(raster, resolution=found)
    return raster


def _unzipped(data: bytes, sensor: Any) -> bytes:
    """The same file with the sensor's samples uncompressed, since LibRaw inflates only floating-point ones."""
    from tifffile import TiffFile, TiffPage

    samples = sensor.asarray()
    stored = samples.astype(samples.dtype.newbyteorder(sensor.parent.byteorder)).tobytes()
    part = "Tile" if sensor.is_tiled else "Strip"
    changes = {
        "Compression": 1,
        f"{part}Offsets": len(data),
        f"{part}ByteCounts": len(stored),
        "RowsPerStrip": sensor.imagelength,
        "TileLength": sensor.imagelength,
        "TileWidth": sensor.imagewidth,
    }
    file: Any = TiffFile(copy := io.BytesIO(data + stored))
    file.filehandle.seek(sensor.offset)
    for tag in TiffPage(file, 0).tags:
        if tag.name in changes:
            tag.overwrite(changes[tag.name], dtype="I")
    return copy.getvalue()
