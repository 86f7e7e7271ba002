"""Scans in PDF: each at its own pixels, with the resolution that its placement on the page gives."""

import ctypes
import itertools
from typing import Any

import cv2
import imagecodecs
import numpy as np

from workstation.core.errors import UnreadableFileError
from workstation.core.image import check_size
from workstation.formats import tones
from workstation.formats.decoders import jpeg
from workstation.formats.decoders.pdf_layout import POINTS_PER_INCH, Layout, Piece
from workstation.formats.decoders.raster import Contents, Place, Raster, check_pages
from workstation.formats.resolution import Resolution, scaled
from workstation.formats.signatures import NoPictureError

_MOST_PIECES = 10_000
_ORIENTATION_OF_TURN = {0: 1, 90: 6, 180: 3, 270: 8}
_PAGES_NAMED = 10


def _opened(data: bytes) -> Any:
    import pypdfium2

    try:
        return pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise UnreadableFileError("This PDF file is encrypted. Save a copy without the password.") from error
        raise


def _pieces(page: Any) -> list[Piece]:
    import pypdfium2

    images = list(itertools.islice(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]), _MOST_PIECES + 1))
    if len(images) > _MOST_PIECES:
        raise UnreadableFileError(f"A page of this PDF file has more than {_MOST_PIECES:,} images.")
    return list(map(Piece.of, images))


def contents(data: bytes, _edition: int) -> Contents:
    places: list[Place] = []
    bare_pages = []
    with _opened(data) as document:
        check_pages(len(document))
        for number, page in enumerate(document):
            scans = Layout(_pieces(page)).scans()
            places += [(number, *scan) for scan in scans]
            if not scans:
                bare_pages.append(str(number + 1))
            page.close()
        has_attachments = document.count_attachments() > 0
    if not places and has_attachments:
        raise UnreadableFileError("This PDF file holds no scan. Files attached to it are not read: save them out.")
    if not places:
        raise NoPictureError("This PDF file holds no scan or photograph, only text or drawings.")
    remarks = []
    if bare_pages:
        more = f" and {len(bare_pages) - _PAGES_NAMED} more" if len(bare_pages) > _PAGES_NAMED else ""
        remarks.append(f"There is no scan on page {', '.join(bare_pages[:_PAGES_NAMED])}{more}.")
    if has_attachments:
        remarks.append("Files attached to the PDF were not read.")
    return Contents(places, " ".join(remarks))


def decode(data: bytes, place: Place, _edition: int) -> Raster:
    number, *chosen = place
    with _opened(data) as document:
        page = document[number]
        on_page = _pieces(page)
        pieces = [on_page[piece] for piece in chosen]
        for piece in pieces:
            check_size(*piece.size)
            if piece.image.get_filters(skip_simple=True) == ["DCTDecode"]:
                jpeg.check_whole(bytes(piece.image.get_data(decode_simple=True)))
        if Layout(pieces).is_layered() or any(map(_is_masked, pieces)):
            return _rendered(page, pieces)
        if len(pieces) == 1:
            raster = Raster(_own_pixels(pieces[0]), Resolution(scaled(*pieces[0].ppi)))
        else:
            raster = _joined(pieces)
        return raster.upright(_ORIENTATION_OF_TURN[page.get_rotation()])


def _bounds(pieces: list[Piece]) -> tuple[float, float, float, float]:
    lefts, bottoms, rights, tops = zip(*(piece.box for piece in pieces), strict=True)
    return min(lefts), min(bottoms), max(rights), max(tops)


def _array(bitmap: Any) -> np.ndarray:
    pixels = np.atleast_3d(bitmap.to_numpy())
    return tones.plain(pixels[..., 2::-1] if pixels.shape[2] > 1 else pixels).copy()


def _is_masked(piece: Piece) -> bool:
    """Whether the page shows through it, so that its own pixels are not the picture."""
    if piece.is_slanted:
        return False
    sketch = piece.image.get_bitmap(render=True, scale_to_original=False).to_numpy()
    return bool((sketch[1:-1, 1:-1, 3] < 255).any())


def _own_pixels(piece: Piece) -> np.ndarray:
    pixels = _array(piece.image.get_bitmap())
    deep = _deep_pixels(piece.image)
    # The stream's samples are the picture only if the PDF does not remap them, as by a palette or an inversion.
    if deep is not None and np.corrcoef(_sketch(deep), _sketch(pixels))[0, 1] > 0.9:
        pixels = deep
    return Raster(pixels).upright(piece.orientation).pixels


def _sketch(pixels: np.ndarray) -> np.ndarray:
    return np.atleast_3d(cv2.resize(pixels, (64, 64), interpolation=cv2.INTER_NEAREST)).mean(2).ravel()


def _deep_pixels(image: Any) -> np.ndarray | None:
    """PDFium gives only 8 bits."""
    codings = image.get_filters(skip_simple=True)
    if codings not in ([], ["JPXDecode"]):
        return None
    stream, (width, height) = bytes(image.get_data(decode_simple=True)), image.get_px_size()
    if codings:
        samples = imagecodecs.jpeg2k_decode(stream)
        is_deep = samples.dtype == np.uint16 and samples.shape in ((height, width), (height, width, 3))
        return tones.plain(samples) if is_deep else None
    if len(stream) not in (width * height * 2, width * height * 6):
        return None
    return tones.plain(np.frombuffer(stream, ">u2").reshape(height, width, -1).astype(np.uint16))


def _offsets(lengths: dict[float, int]) -> tuple[dict[float, int], int]:
    """Where each row or column of pieces starts in pixels, and their sum. Counted, since coordinates are rounded."""
    starts = sorted(lengths)
    *offsets, total = itertools.accumulate((lengths[start] for start in starts), initial=0)
    return dict(zip(starts, offsets, strict=True)), total


def _joined(pieces: list[Piece]) -> Raster:
    corners = [(round(piece.box[0], 2), round(-piece.box[3], 2)) for piece in pieces]
    columns, width = _offsets({x: piece.size[0] for (x, _), piece in zip(corners, pieces, strict=True)})
    rows, height = _offsets({y: piece.size[1] for (_, y), piece in zip(corners, pieces, strict=True)})
    check_size(width, height)
    parts = [np.atleast_3d(_own_pixels(piece)) for piece in pieces]
    sample = np.result_type(*{part.dtype for part in parts})
    white = np.iinfo(sample).max
    pixels = np.full((height, width, max(part.shape[2] for part in parts)), white, sample)
    for (x, y), part in zip(corners, parts, strict=True):
        gain = sample.type(white // np.iinfo(part.dtype).max)
        pixels[rows[y] :, columns[x] :][: part.shape[0], : part.shape[1]] = part * gain
    left, bottom, right, top = _bounds(pieces)
    return Raster(
        tones.plain(pixels), Resolution(scaled(width / (right - left), height / (top - bottom), POINTS_PER_INCH))
    )


def _rendered(page: Any, pieces: list[Piece]) -> Raster:
    """The pieces alone, drawn at the finest of their resolutions."""
    import pypdfium2

    kept = {ctypes.addressof(piece.image.raw.contents) for piece in pieces}
    for thing in page.get_objects():
        if thing.type != pypdfium2.raw.FPDF_PAGEOBJ_FORM and ctypes.addressof(thing.raw.contents) not in kept:
            pypdfium2.raw.FPDFPageObj_SetIsActive(thing, False)
    ppi = max(max(piece.ppi) for piece in pieces)
    # PDFium rounds an image's edges outwards, so the least overhang would stretch it by a pixel.
    margin = 0.05 * POINTS_PER_INCH / ppi
    box = np.add(_bounds(pieces), (-margin, -margin, margin, margin))
    page.set_mediabox(*box)
    page.set_cropbox(*box)
    width, height = (round(side * ppi / POINTS_PER_INCH) for side in page.get_size())
    check_size(width, height)
    bitmap = pypdfium2.PdfBitmap.new_native(width, height, pypdfium2.raw.FPDFBitmap_BGR)
    bitmap.fill_rect((255, 255, 255, 255), 0, 0, width, height)
    pypdfium2.raw.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, 0)
    return Raster(_array(bitmap), Resolution(scaled(ppi, ppi)))
