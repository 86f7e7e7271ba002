"""TIFF, by tifffile, which keeps any depth, and in its older codings by libtiff."""

from typing import Any

import imagecodecs
import numpy as np

from workstation.core.errors import UnreadableFileError
from workstation.core.image import check_size
from workstation.formats import tones
from workstation.formats.decoders import tiff_raw
from workstation.formats.decoders.raster import Contents, Place, Raster, check_pages
from workstation.formats.decoders.tiff_pages import family_of, is_cut_off, opened, resolution_of
from workstation.formats.editions import FIRST_EDITION

_RAW: Place = ()
_WHITE_IS_ZERO, _BLACK_IS_ZERO, _RGB, _PALETTE, _INKS, _YCBCR, _CIE_LAB, _ICC_LAB = 0, 1, 2, 3, 5, 6, 8, 9
_OLD_JPEG, _JPEG = 6, 7
_LIBTIFF_CODINGS = (32766, 32771, 32809, 32909, 34676, 34677)  # NeXT, word-aligned fax, ThunderScan, PixarLog, SGILog


def contents(data: bytes, edition: int) -> Contents:
    """Without the small previews that scanners and cameras add."""
    is_first_edition = edition == FIRST_EDITION
    if not is_first_edition and data[8:12] in (b"CR\x02\0", b"IIII"):  # Canon, Phase One
        return Contents([_RAW])
    pages: list[Any] = []
    for page in opened(data).pages:
        pages.append(page.aspage())
        check_pages(len(pages))
    if not is_first_edition and tiff_raw.is_raw(data, pages):
        return Contents([_RAW])
    places: list[Place] = []
    for number, page in enumerate(pages):
        family = [page] if is_first_edition or not page.is_reduced else family_of(page)
        members = [member for member, one in enumerate(family) if not one.is_reduced and not one.is_mask]
        places += [(number, page.offset, member) for member in members]
    if not places and not is_first_edition and pages[0].subifds:
        raise UnreadableFileError("This TIFF file is cut off, or holds only a preview, which is never assessed.")
    return Contents(places or [(0, pages[0].offset, 0)])


def decode(data: bytes, place: Place, edition: int) -> Raster:
    from tifffile import TiffPage

    file = opened(data)
    if place == _RAW:
        return tiff_raw.decode(data, file)
    number, offset, member = place
    file.filehandle.seek(offset)  # rather than walk the chain of pages again for each
    parent = TiffPage(file, number) if number else file.pages.first
    page = family_of(parent)[member] if member else parent
    check_size(page.imagewidth, page.imagelength)
    if page.samplesperpixel > 8 or page.imagedepth > 1:
        raise UnreadableFileError("This TIFF file holds a volume or a spectral image, which is not supported.")
    if is_cut_off(page):
        raise UnreadableFileError("This TIFF file is cut off.")
    pixels = tones.plain(_pixels(data, page, None if member else number), edition)
    orientation = page.tags.valueof("Orientation") or parent.tags.valueof("Orientation")
    return Raster(pixels, resolution_of(data, page)).upright(orientation)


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
