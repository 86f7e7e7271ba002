"""The one image reader, behind the window, the command and the Python API."""

import hashlib
import math
import stat
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from workstation.core.child_process import ChildDiedError, call_in_spare_process
from workstation.core.errors import UnreadableFileError
from workstation.core.image import MarkImage
from workstation.core.scale import LOWEST_PPI
from workstation.formats import rasters, resolution
from workstation.formats.an2k.images import embedded_images
from workstation.formats.an2k.records import is_transaction
from workstation.formats.an2k.xml_records import is_xml_transaction
from workstation.formats.decoders.raster import Place, Raster
from workstation.formats.editions import EDITION, FIRST_EDITION
from workstation.formats.embedded import EmbeddedImage, Impression
from workstation.formats.finger_records import finger_images, is_finger_record
from workstation.formats.imported_minutiae import noting, with_template, with_type_9
from workstation.formats.resampling import Stretch
from workstation.formats.signatures import HEAD_BYTES, raster_kind

MAX_FILE_BYTES = 4 * 10**9
_SQUARE = 0.01
_SQUARE_IN_FIRST_EDITION = 0.02
T = TypeVar("T")


def _isolated(function: Callable[..., T], *arguments: Any) -> T:
    try:
        return call_in_spare_process(function, *arguments)
    except ChildDiedError as error:
        raise UnreadableFileError("The file is damaged: its decoder crashed or did not finish.") from error


def file_kind(head: bytes) -> str:
    """From a file's first `HEAD_BYTES`. One that cannot be read is refused, with the reason."""
    if is_transaction(head) or is_xml_transaction(head):
        return "transaction"
    return "finger record" if is_finger_record(head) else raster_kind(head)


class ImageFile:
    """A file's bytes and the images in them. One image may be unreadable while the others are not.

    `path`, where given, is searched for a template beside it. An earlier `edition` gives the images that it gave then.
    `remark` says what in the file is passed over, if anything.
    """

    def __init__(self, data: bytes, path: Path | None = None, edition: int = EDITION) -> None:
        self.data, self._path, self.edition = data, path, edition
        if edition > EDITION:
            raise UnreadableFileError("The image was read by a newer release, and needs that one.")
        self._parts: Sequence[EmbeddedImage | Place]
        kind = file_kind(data)
        if kind in ("transaction", "finger record"):
            held = embedded_images(data, edition) if kind == "transaction" else finger_images(data)
            self._parts, self.remark = held.images, held.remark
        else:
            is_single = not rasters.may_hold_several(data, edition)
            contents = rasters.SINGLE if is_single else _isolated(rasters.contents, data, edition)
            self._parts, self.remark = contents.places, contents.remark
        self.count = len(self._parts)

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
                file_kind(file.read(HEAD_BYTES))  # refuses a foreign file before all of it is read
            return cls(path.read_bytes(), path)
        except OSError as error:
            raise UnreadableFileError(f"{error.strerror}.") from error

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    def impression(self, index: int) -> Impression:
        """Without decoding. Only biometric records say anything."""
        part = self._parts[index]
        return part.impression if isinstance(part, EmbeddedImage) else Impression()

    def image(self, index: int = 0) -> MarkImage:
        if not 0 <= index < self.count:
            raise UnreadableFileError(f"The file has no image {index}; it holds {self.count}, counted from 0.")
        part = self._parts[index]
        if isinstance(part, EmbeddedImage):
            raster, records = _decode_embedded(part, self.edition), part.minutia_records
        else:
            raster, records = self._decode(part), []
        image, ppi = _squared(raster, self.edition)
        stretch = Stretch((raster.pixels.shape[1], raster.pixels.shape[0]), image.size)
        if records:
            image = with_type_9(image, records, ppi, stretch, self.impression(index).position)
        elif self._path and self.count == 1:
            image = with_template(image, self._path, stretch)
        return noting(image, self.remark)

    def _decode(self, place: Place) -> Raster:
        if self.count == 1:
            return _isolated(rasters.decode, self.data, place, self.edition)
        raster = _isolated(rasters.decode_kept, self.sha256, place, self.edition)
        return raster or _isolated(rasters.keep_and_decode, self.sha256, self.data, place, self.edition)


def only_image(path: Path) -> MarkImage:
    file = ImageFile.open(path)
    if file.count > 1:
        raise UnreadableFileError("The file holds several images.")
    return file.image()


def _decode_embedded(embedded: EmbeddedImage, edition: int) -> Raster:
    """The record's resolution stands before that of the image file inside it, which is often its encoder's default."""
    if embedded.problem:
        raise UnreadableFileError(embedded.problem)
    stated = resolution.Resolution(embedded.ppi)
    if embedded.coding != "file":
        pixels = _isolated(embedded.bare_pixels) if embedded.coding == "fax" else embedded.bare_pixels()
        return Raster(pixels, stated)
    raster = _isolated(rasters.decode_first, embedded.data, edition)
    own = raster.resolution.ppi
    if edition > FIRST_EDITION and own and resolution.is_deliberate(own):
        if embedded.is_assumed or not embedded.ppi or max(embedded.ppi) < LOWEST_PPI:
            return raster
        if not resolution.agree(own, embedded.ppi):
            words = resolution.in_words(embedded.ppi), resolution.in_words(own)
            stated = replace(stated, note="The record's {} was used, though its image says {}.".format(*words))
    return replace(raster, resolution=stated)


def _squared(raster: Raster, edition: int) -> tuple[MarkImage, float | None]:
    """With square pixels; and its resolution before rounding."""
    image, ppi = MarkImage(raster.pixels, import_note=raster.remark), raster.resolution.ppi
    image = noting(image, raster.resolution.note)
    if not ppi:
        return image, None
    if math.isclose(*ppi, rel_tol=_SQUARE_IN_FIRST_EDITION if edition == FIRST_EDITION else _SQUARE):
        return replace(image, tagged_ppi=round(ppi[0])), ppi[0]
    stretch = Stretch.to_square(image.size, ppi) if edition > FIRST_EDITION else None
    if not stretch:
        return noting(image, f"The file gives two resolutions, {resolution.in_words(ppi)}, so neither was used."), None
    image = replace(image, pixels=stretch.pixels(image.pixels), tagged_ppi=round(max(ppi)))
    return noting(image, f"Resampled from {resolution.in_words(ppi)} to {image.tagged_ppi} ppi."), max(ppi)
