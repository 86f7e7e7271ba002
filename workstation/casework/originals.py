"""Gives a case's original files back, as bytes and as images."""

import threading
from collections import OrderedDict
from pathlib import Path

from workstation.casework.looks import hash_of_pixels
from workstation.casework.marks import Mark
from workstation.casework.source import SourceImage
from workstation.casework.store import Store
from workstation.core.errors import CaseError, UnreadableFileError
from workstation.core.image import MarkImage
from workstation.formats.images import ImageFile

_CACHE_IMAGES, _CACHE_BYTES = 16, 400 * 2**20


class Originals:
    """Keeps the most recent images decoded, since several marks often share one."""

    def __init__(self, store: Store, are_held: bool) -> None:
        self._store, self._are_held = store, are_held
        self._decoded: OrderedDict[SourceImage, MarkImage] = OrderedDict()
        self._decoding: dict[SourceImage, threading.Lock] = {}
        self._lock = threading.Lock()

    def thumbnail(self, mark: Mark) -> bytes:
        return self._store.thumbnail(mark.image_id)

    def data(self, source: SourceImage) -> bytes:
        """The original's bytes, checked against their hash."""
        if self._are_held:
            return self._store.content(source.sha256, source.file_name)
        try:
            file = ImageFile.open(Path(source.file))
        except UnreadableFileError as error:
            raise UnreadableFileError(f"{source.file}: {error}") from error
        if file.sha256 != source.sha256:
            raise CaseError(f"{source.file} has changed since it was opened. Open it again.")
        return file.data

    def image(self, mark: Mark) -> MarkImage:
        return self.decoded(mark.source)

    def decoded(self, source: SourceImage) -> MarkImage:
        if known := self._decoded.get(source):
            return self.keep_decoded(source, known)
        data = self.data(source)  # before the lock, for which an edit may be waiting while it holds the store
        with self._decoding.setdefault(source, threading.Lock()):
            image = self._decoded.get(source) or ImageFile(data, edition=source.edition).image(source.index)
            return self.keep_decoded(source, image)

    def pixels_sha256(self, mark: Mark) -> str:
        return mark.source.pixels_sha256 or hash_of_pixels(self.image(mark).pixels)

    def keep_decoded(self, source: SourceImage, image: MarkImage) -> MarkImage:
        """Returns the pixels alone: imported minutiae reach an examiner only through a mark that is open."""
        if image.imported_minutiae or image.import_note:
            image = MarkImage(image.pixels, image.tagged_ppi)
        with self._lock:
            self._decoded[source] = image
            self._decoded.move_to_end(source)
            while len(self._decoded) > 1 and self._is_full():
                self._decoded.popitem(last=False)
        return image

    def _is_full(self) -> bool:
        held = sum(image.pixels.nbytes for image in self._decoded.values())
        return len(self._decoded) > _CACHE_IMAGES or held > _CACHE_BYTES
