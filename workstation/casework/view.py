"""A case as one examiner may see it. This is the only way to read one."""

import threading
import unicodedata
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from pathlib import Path

from workstation.casework import database
from workstation.casework.audit import Key, storable
from workstation.casework.known.view import Known
from workstation.casework.marks import Exhibit, Mark
from workstation.casework.store import Store
from workstation.core.errors import UsageError


@dataclass(frozen=True)
class Details:
    """`exhibits` says in free words what was received."""

    number: str = ""
    exhibits: str = ""
    lab: str = ""
    notes: str = ""


def tidy_name(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", storable(name)).split())


class View:
    """With no `path` it is a quick look: its originals stay where they are, and nothing in it is anyone's."""

    def __init__(self, store: Store, path: Path | None, examiner: str) -> None:
        self._store, self.path = store, path
        self.is_read_only = bool(path and database.is_read_only(path))
        self.is_unblinded = False
        self.known = Known(store, self)
        self._marks: dict[int, tuple[tuple[object, ...], Mark]] = {}
        self._index: dict[Hashable, list[int]] = defaultdict(list)
        self._indexed, self._indexing = 0, threading.Lock()
        self.work_as(examiner)

    def work_as(self, examiner: str) -> None:
        """A name that the case knows in another letter case is the same person."""
        name = tidy_name(examiner)
        self.examiner = next((known for known in self._store.examiners() if known.casefold() == name.casefold()), name)
        self.is_unblinded = False

    @property
    def details(self) -> Details:
        number, exhibits, lab, notes = (
            self._store.get(Key("case", 0, field), "") for field in ("number", "exhibits", "lab", "notes")
        )
        return Details(number, exhibits, lab, notes)

    @property
    def is_blind(self) -> bool:
        return bool(self._store.fields("case", 0).get(("blind", "")))

    def _exhibit(self, number: int) -> Exhibit:
        fields = self._store.fields("exhibit", number)
        return Exhibit(number, fields["name", ""], fields.get(("description", "")) or "")

    def exhibits(self) -> list[Exhibit]:
        return [self._exhibit(number) for number in self._store.numbers("exhibit")]

    def find_exhibit(self, name: str) -> Exhibit | None:
        wanted = tidy_name(name).casefold()
        return next((exhibit for exhibit in self.exhibits() if tidy_name(exhibit.name).casefold() == wanted), None)

    def mark(self, number: int) -> Mark:
        """The same object for as long as nothing about it changes, so that what it has worked out is kept."""
        fields = self._store.fields("mark", number)
        image_fields = self._store.fields("image", fields["image", ""])
        exhibit = self._exhibit(fields["exhibit", ""]) if fields.get(("exhibit", "")) else None
        examiner, is_case_open = self.examiner if self.path else "", self.is_unblinded or not self.is_blind
        basis = examiner, exhibit, is_case_open, fields, image_fields, self.known.compared_by(number)
        known_basis, mark = self._marks.get(number, (None, None))
        if mark is None or known_basis != basis:
            mark = Mark(number, *basis)
            self._marks[number] = basis, mark
        return mark

    def marks(self, with_removed: bool = False) -> list[Mark]:
        return [mark for mark in map(self.mark, self._store.numbers("mark")) if with_removed or not mark.is_removed]

    def _marks_with(self, *keys: Hashable) -> list[Mark]:
        """Removed ones too. A mark never changes its image, so the index only grows."""
        with self._indexing:
            while fields := self._store.fields("mark", self._indexed + 1):
                self._indexed += 1
                image = fields["image", ""]
                source = self._store.fields("image", image)["source", ""]
                for key in (("image", image), ("file", source["sha256"]), ("pixels", source.get("pixels_sha256"))):
                    self._index[key].append(self._indexed)
            numbers = {number for key in keys for number in self._index.get(key, ())}
        return [self.mark(number) for number in sorted(numbers)]

    def marks_on(self, image_id: int) -> list[Mark]:
        return [mark for mark in self._marks_with(("image", image_id)) if not mark.is_removed]

    def marks_from(self, file_sha256: str) -> list[Mark]:
        return [mark for mark in self._marks_with(("file", file_sha256)) if not mark.is_removed]

    def marks_on_same_pixels(self, mark: Mark, pixels_sha256: str) -> list[Mark]:
        """In every copy of its image that the case holds, removed ones too."""
        from_file = self._marks_with(("file", mark.source.sha256))
        same_image = [other for other in from_file if other.source.index == mark.source.index]
        return list({*same_image, *self._marks_with(("pixels", pixels_sha256))})

    def find_mark(self, id_or_name: str) -> Mark:
        marks = self.marks()
        found = [mark for mark in marks if str(mark.id) == id_or_name]
        for fold in (str, str.casefold):
            found = found or [m for m in marks if fold(id_or_name) in map(fold, (m.source.file_name, m.source.file))]
        if len(found) > 1:
            ids = ", ".join(str(mark.id) for mark in found[:20])
            raise UsageError(f"'{id_or_name}' fits several marks. Give one of their ids: {ids}.")
        if not found:
            raise UsageError(f"The case has no mark '{id_or_name}'.")
        return found[0]
