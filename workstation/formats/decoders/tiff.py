"""TIFF, by tifffile, which keeps any depth; the older codings by libtiff; and the raw files that look like TIFF."""

import io
from dataclasses import replace
from typing import Any

import imagecodecs
import numpy as np

from workstation.core.errors import UnreadableFileError
from workstation.core.image import check_size
from workstation.formats import resolution, tones
from workstation.formats.decoders import camera_raw
from workstation.formats.decoders.raster import Contents, Place, Raster, check_pages
from workstation.formats.editions import FIRST_EDITION

_RAW: Place = ()
_WHITE_IS_ZERO, _BLACK_IS_ZERO, _RGB, _PALETTE, _INKS, _YCBCR, _CIE_LAB, _ICC_LAB = 0, 1, 2, 3, 5, 6, 8, 9
_SENSOR_MODELS = (32803, 34892)
_OLD_JPEG, _JPEG = 6, 7
_LIBTIFF_CODINGS = (32766, 32771, 32809, 32909, 34676, 34677)  # NeXT, word-aligned fax, ThunderScan, PixarLog, SGILog
_CAMERA_CODINGS = (262, 32767, 32769, 32770, 32772, 32867, 34713, 65535)


def _opened(data: bytes) -> Any:
    import tifffile

    return tifffile.TiffFile(io.BytesIO(data))


def _area(page: Any) -> int:
    return page.imagewidth * page.imagelength


def _family(page: Any) -> list[Any]:
    """A page, and the images that hang from it."""
    return [page, *(other.aspage() for other in page.pages or ())]


def _is_cut_off(page: Any) -> bool:
    ends = map(sum, zip(page.dataoffsets, page.databytecounts, strict=False))
    return max(ends, default=0) > page.parent.filehandle.size


def _is_sensor_data(page: Any) -> bool:
    return page.photometric in _SENSOR_MODELS or page.compression in _CAMERA_CODINGS or "CFAPattern" in page.tags


def contents(data: bytes, edition: int) -> Contents:
    """Without the small previews that scanners and cameras add."""
    is_first_edition = edition == FIRST_EDITION
    if not is_first_edition and data[8:12] in (b"CR\x02\0", b"IIII"):  # Canon, Phase One
        return Contents([_RAW])
    pages: list[Any] = []
    for page in _opened(data).pages:
        pages.append(page.aspage())
        check_pages(len(pages))
    if not is_first_edition and _is_raw(data, pages):
        return Contents([_RAW])
    places: list[Place] = []
    for number, page in enumerate(pages):
        family = [page] if is_first_edition or not page.is_reduced else _family(page)
        members = [member for member, one in enumerate(family) if not one.is_reduced and not one.is_mask]
        places += [(number, page.offset, member) for member in members]
    if not places and not is_first_edition and pages[0].subifds:
        raise UnreadableFileError("This TIFF file is cut off, or holds only a preview, which is never assessed.")
    return Contents(places or [(0, pages[0].offset, 0)])


def _is_raw(data: bytes, pages: list[Any]) -> bool:
    first = pages[0]
    images = [*_family(first), *pages[1:]]
    if "DNGVersion" in first.tags or any(map(_is_sensor_data, images)):
        return True
    if "Make" not in first.tags:
        return False
    if all(image.is_reduced for image in images):
        return True
    # Some cameras keep the sensor's data where no tag of TIFF's points.
    is_mostly_unexplained = sum(sum(image.databytecounts) for image in images) < len(data) / 2
    return is_mostly_unexplained and camera_raw.sensor_pixels(data) > 2 * max(map(_area, images))


def decode(data: bytes, place: Place, edition: int) -> Raster:
    from tifffile import TiffPage

    file = _opened(data)
    if place == _RAW:
        return _decode_raw(data, file)
    number, offset, member = place
    file.filehandle.seek(offset)  # rather than walk the chain of pages again for each
    parent = TiffPage(file, number) if number else file.pages.first
    page = _family(parent)[member] if member else parent
    check_size(page.imagewidth, page.imagelength)
    if page.samplesperpixel > 8 or page.imagedepth > 1:
        raise UnreadableFileError("This TIFF file holds a volume or a spectral image, which is not supported.")
    if _is_cut_off(page):
        raise UnreadableFileError("This TIFF file is cut off.")
    pixels = tones.plain(_pixels(data, page, None if member else number), edition)
    orientation = page.tags.valueof("Orientation") or parent.tags.valueof("Orientation")
    return Raster(pixels, _resolution(data, page)).upright(orientation)


def _decode_raw(data: bytes, file: Any) -> Raster:
    sensors = [page for page in _family(file.pages.first) if _is_sensor_data(page) and not page.is_reduced]
    for page in sensors:
        check_size(page.imagewidth, page.imagelength)
        if _is_cut_off(page):
            raise UnreadableFileError("This camera raw file is cut off. Its preview is never assessed.")
    raster = camera_raw.develop(data, least_pixels=max(map(_area, sensors), default=0) // 2)
    # A scanner's DNG has a true resolution. A camera's has only its default.
    for page in (*sensors, file.pages.first):
        if resolution.is_deliberate((found := _resolution(data, page)).ppi):
            return replace(raster, resolution=found)
    return raster


def _pixels(data: bytes, page: Any, number: int | None) -> np.ndarray:
    """`number` is the page's place in the file's main chain, if it has one. libtiff is given no other."""
    from tifffile import TIFF

    is_plain_ycbcr = page.photometric == _YCBCR and page.compression not in (_JPEG, _OLD_JPEG)
    if number is not None and (is_plain_ycbcr or page.compression in _LIBTIFF_CODINGS):
        return _by_libtiff(data, page, number)
    if is_plain_ycbcr or page.compression not in TIFF.DECOMPRESSORS:
        name = getattr(page.compression, "name", page.compression)
        raise UnreadableFileError(
            f"TIFF files with the compression {name} are not supported. Save it with LZW or none."
        )
    try:
        samples = page.asarray().reshape(page.shaped)[:, 0]  # planes, rows, columns, samples
    except Exception as error:
        if number is None or not (page.compression == _OLD_JPEG or isinstance(error, NotImplementedError)):
            raise
        return _by_libtiff(data, page, number)
    return _colours(np.moveaxis(samples, 0, 2).reshape(*samples.shape[1:3], -1), page)


def _by_libtiff(data: bytes, page: Any, number: int) -> np.ndarray:
    pixels = imagecodecs.tiff_decode(data, number, asrgb=True)
    # It mirrors as the orientation says, but never turns. Mirroring again gives the pixels as they are stored.
    mirroring = (page.tags.valueof("Orientation", 1) - 1) % 4 + 1
    return Raster(pixels).upright(mirroring).pixels


def _colours(samples: np.ndarray, page: Any) -> np.ndarray:
    model, full = page.photometric, 2 ** int(np.max(page.bitspersample)) - 1
    if model == _PALETTE:
        return page.colormap.T.take(samples[..., 0], 0)
    if model == _INKS and samples.shape[2] >= 4:
        return tones.from_inks(samples, full)
    if model == _YCBCR:  # JPEG's decoder has made it RGB
        return samples
    if model in (_CIE_LAB, _ICC_LAB):
        if samples.shape[2] < 3:
            return samples
        lab = samples[..., :3].astype(f"u{samples.itemsize}")
        if model == _CIE_LAB:
            lab[..., 1:] ^= (full + 1) // 2  # its a and b are signed
        return tones.from_lab(lab)
    if model not in (_WHITE_IS_ZERO, _BLACK_IS_ZERO, _RGB):
        name = getattr(model, "name", model)
        raise UnreadableFileError(f"TIFF files in the colour model {name} are not supported. Save it as RGB or grey.")
    colours = 3 if model == _RGB else 1
    has_alpha = bool(page.extrasamples and page.extrasamples[0])
    pixels = samples[..., : colours + has_alpha]
    if full < 255:
        pixels = pixels.astype(np.uint8) * np.uint8(255 // full)
    if model == _WHITE_IS_ZERO:
        pixels[..., 0] = pixels[..., 0].max() - pixels[..., 0] if full > 255 else ~pixels[..., 0]
    return pixels


def _resolution(data: bytes, page: Any) -> resolution.Resolution:
    def stored(name: str) -> bytes:
        tag = page.tags.get(name)
        return data[tag.valueoffset : tag.valueoffset + tag.valuebytecount] if tag else b""

    tags = {tag.code: tag.value for tag in page.tags if "Resolution" in tag.name}
    if calibrated := resolution.from_description(page.parent.pages.first.description, tags):
        return resolution.Resolution(calibrated)
    copies = resolution.from_photoshop(stored("ImageResources")), resolution.from_xmp(stored("XMP"))
    return resolution.choose({"header": resolution.from_tags(tags)}, *copies)
