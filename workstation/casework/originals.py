"""Takes original files into a case, and gives their images back."""

import threading
from collections import OrderedDict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

import cv2

from workstation.casework.audit import Key, storable
from workstation.casework.case import Case, case_key
from workstation.casework.marks import Mark, Source
from workstation.core.errors import CaseError, UnreadableFileError
from workstation.core.files import replacing
from workstation.core.image import MarkImage, shrunk_to, to_eight_bits, to_grey
from workstation.core.progress import Progress, counted, unwatched
from workstation.formats.images import ImageFile

THUMBNAIL_SIDE = 96
_CACHE_BYTES = 400 * 2**20


class Originals:
    """Keeps the most recent images decoded, since several marks often share one."""

    def __init__(self, case: Case) -> None:
        self.case = case
        self._decoded: OrderedDict[tuple[str, int], MarkImage] = OrderedDict()
        self._decoding: dict[tuple[str, int], threading.Lock] = {}
        self._lock = threading.Lock()
        self._known: dict[tuple[str, str], list[int]] | None = None

    def add(self, path: str) -> list[Mark]:
        """One mark for each image in the file. A file that the case already holds is not added twice."""
        file, store = ImageFile.open(Path(path)), self.case.store
        if self._known is None:
            self._known = {}
            for mark in self.case.marks():
                self._known.setdefault((mark.source.file_name, mark.source.sha256), []).append(mark.id)
        identity = storable(Path(path).name), file.sha256
        if held := [mark for mark in map(self.case.mark, self._known.get(identity, ())) if not mark.is_removed]:
            return held
        described = []
        for index in range(file.count):
            image = self._remember((file.sha256, index), file.image(index))
            source = Source(storable(path), file.sha256, index, file.count, *image.size, image.tagged_ppi)
            imported = {"minutiae": list(map(asdict, image.imported_minutiae)), "note": image.import_note}
            thumbnail = cv2.imencode(".png", to_eight_bits(to_grey(shrunk_to(image.pixels, THUMBNAIL_SIDE))))[1]
            described.append((source, imported if image.import_note else None, bytes(thumbnail)))
        with self.case.editing("Add image") as transaction:
            if self.case.path:
                transaction.keep(file.data)
            first_image, first_mark = store.next_number("image"), store.next_number("mark")
            for index, (source, imported_fact, png) in enumerate(described):
                transaction.set(Key("image", first_image + index, "source"), asdict(source))
                transaction.set(Key("image", first_image + index, "imported"), imported_fact)
                transaction.set(Key("mark", first_mark + index, "image"), first_image + index)
                transaction.set(Key("mark", first_mark + index, "listed"), True)
                transaction.connection.execute("INSERT INTO thumbnails VALUES (?, ?)", (first_image + index, png))
        self._known[identity] = list(range(first_mark, first_mark + file.count))
        return list(map(self.case.mark, self._known[identity]))

    def add_all(self, paths: Sequence[str], progress: Progress = unwatched) -> Iterator[list[Mark] | str]:
        """Each file's marks, or a message that names it and says why it cannot be read."""
        for path in counted(paths, len(paths), "Opening", progress):
            try:
                yield self.add(path)
            except UnreadableFileError as error:
                yield f"{path}: {error}"

    def thumbnail(self, mark: Mark) -> bytes:
        return b"".join(
            png for (png,) in self.case.store.query("SELECT png FROM thumbnails WHERE image = ?", mark.image_id)
        )

    def data(self, source: Source) -> bytes:
        """The original's bytes, checked against their hash."""
        if self.case.path:
            return self.case.store.content(source.sha256, source.file_name)
        try:
            file = ImageFile.open(Path(source.file))
        except UnreadableFileError as error:
            raise UnreadableFileError(f"{source.file}: {error}") from error
        if file.sha256 != source.sha256:
            raise CaseError(f"{source.file} has changed since it was opened. Open it again.")
        return file.data

    def image(self, mark: Mark) -> MarkImage:
        key = mark.source.sha256, mark.source.index
        with self._decoding.setdefault(key, threading.Lock()):
            return self._remember(key, self._decoded.get(key) or ImageFile(self.data(mark.source)).image(key[1]))

    def _remember(self, key: tuple[str, int], image: MarkImage) -> MarkImage:
        with self._lock:
            self._decoded[key] = image
            self._decoded.move_to_end(key)
            while len(self._decoded) > 1 and (
                len(self._decoded) > 16 or sum(kept.pixels.nbytes for kept in self._decoded.values()) > _CACHE_BYTES
            ):
                self._decoded.popitem(last=False)
        return image

    def save_as_case(self, path: Path, details: Mapping[str, str], blind: bool, progress: Progress = unwatched) -> None:
        """Makes a case of this quick look, which may be empty. Whoever took the look has seen its results."""
        if path.exists():
            raise CaseError(f"{path} already exists, and is never overwritten. Choose another name.")
        with replacing(path) as unfinished:
            self.case.store.copy_to(unfinished)
            with Case(unfinished, self.case.examiner) as saved, saved.editing("Create case") as transaction:
                marks = saved.marks(with_removed=True)
                sources = {mark.source.sha256: mark.source for mark in marks}
                for field, value in {**details, "blind": blind}.items():
                    transaction.set(case_key(field), value)
                for source in counted(sources.values(), len(sources), "Copying originals", progress):
                    transaction.keep(self.data(source))
                for mark in marks:
                    transaction.set(saved.own_key(mark, "revealed"), True)


def create_case(path: Path, examiner: str = "", blind: bool = True, **details: str) -> None:
    with Case(None, examiner) as empty:
        Originals(empty).save_as_case(path, details, blind)
