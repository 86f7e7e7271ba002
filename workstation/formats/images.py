"""The one image reader, behind the window, the command and the Python API."""

import hashlib
import math
import stat
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from workstation.core.child_process import ChildDiedError, call_in_spare_process
from workstation.core.errors import UnreadableFileError
from workstation.core.image import MarkImage
from workstation.formats import rasters, templates
from workstation.formats.an2k.images import EmbeddedImage, embedded_images
from workstation.formats.an2k.minutiae import read_minutiae
from workstation.formats.an2k.records import is_transaction
from workstation.formats.signatures import HEAD_BYTES, raster_kind

MAX_FILE_BYTES = 4 * 10**9
T = TypeVar("T")


def _isolated(function: Callable[..., T], *arguments: Any) -> T:
    try:
        return call_in_spare_process(function, *arguments)
    except ChildDiedError as error:
        raise UnreadableFileError("The file is damaged: its decoder crashed or did not finish.") from error


class ImageFile:
    """A file's bytes and the images in them. `path`, where given, is searched for a template beside it."""

    def __init__(self, data: bytes, path: Path | None = None) -> None:
        self.data, self._path = data, path
        self._embedded = embedded_images(data) if is_transaction(data) else []
        self.count = len(self._embedded) or (_isolated(rasters.count_pages, data) if raster_kind(data) == "TIFF" else 1)

    @classmethod
    def open(cls, path: Path) -> "ImageFile":
        try:
            facts = path.stat()
            if stat.S_ISDIR(facts.st_mode):
                raise UnreadableFileError("No image could be found in this folder.")
            if not stat.S_ISREG(facts.st_mode):
                raise UnreadableFileError("It is not a file.")
            if facts.st_size > MAX_FILE_BYTES:
                raise UnreadableFileError(f"The file is larger than the limit of {MAX_FILE_BYTES // 10**9} GB.")
            with path.open("rb") as file:
                if not is_transaction(head := file.read(HEAD_BYTES)):
                    raster_kind(head)  # refuses a foreign file before all of it is read
            return cls(path.read_bytes(), path)
        except OSError as error:
            raise UnreadableFileError(f"{error.strerror}.") from error

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    def image(self, index: int = 0) -> MarkImage:
        if not 0 <= index < self.count:
            raise UnreadableFileError(f"The file has no image {index}; it holds {self.count}, counted from 0.")
        if self._embedded:
            return _from_transaction(self._embedded[index])
        image = _with_scale(*_isolated(rasters.decode, self.data, index))
        return _with_template(image, self._path) if self._path and self.count == 1 else image


def _with_scale(pixels: Any, ppi: tuple[float, float] | None) -> MarkImage:
    if not ppi or not all(0 < value < math.inf for value in ppi):
        return MarkImage(pixels)
    if not math.isclose(*ppi, rel_tol=0.02):
        note = "The file gives two resolutions, {:.0f} and {:.0f} ppi, so neither was used.".format(*ppi)
        return MarkImage(pixels, import_note=note)
    return MarkImage(pixels, round(ppi[0]))


def _noting(image: MarkImage, note: str) -> MarkImage:
    return replace(image, import_note=f"{image.import_note} {note}".strip())


def _from_transaction(embedded: EmbeddedImage) -> MarkImage:
    pixels = embedded.raw_pixels() if embedded.raw_bits else _isolated(rasters.decode, embedded.data)[0]
    image = _with_scale(pixels, embedded.ppi)
    for record in embedded.minutia_records:
        try:
            minutiae, convention = read_minutiae(record, len(pixels), embedded.ppi[0] if embedded.ppi else None)
        except UnreadableFileError as error:
            image = _noting(image, f"The Type-9 minutiae were not imported. {error}")
            continue
        if minutiae:
            image = replace(image, imported_minutiae=tuple(minutiae))
            return _noting(image, f"{len(minutiae)} minutiae from the Type-9 record ({convention}).")
    return image


def _with_template(image: MarkImage, path: Path) -> MarkImage:
    endings = [spelling for ending in templates.ENDINGS for spelling in (ending, ending.upper(), ending.title())]
    beside = next((other for other in map(path.with_suffix, endings) if other != path and other.is_file()), None)
    if not beside:
        return image
    try:
        if beside.stat().st_size > templates.MAX_BYTES:
            raise UnreadableFileError("It is too large to be a template.")
        data = beside.read_bytes()
        is_xyt = beside.suffix.lower() == ".xyt"
        views = [templates.read_xyt(data, image.size[1])] if is_xyt else templates.read_record(data)
        if not views:
            raise UnreadableFileError("It holds no finger.")
        view = views[0]
        if view.size and all(view.size) and view.size != image.size:
            raise UnreadableFileError("It was made from an image of another size, {} × {}.".format(*view.size))
    except (UnreadableFileError, OSError) as error:
        return _noting(image, f"{beside.name} was not imported. {error}")
    which = f"; the first of {len(views)} views" if len(views) > 1 else ""
    image = replace(image, imported_minutiae=view.minutiae)
    return _noting(image, f"{len(view.minutiae)} minutiae from {beside.name} ({view.kind}{which}).")
