"""A case, and every edit that can be made to one. The window and the commands both come through here."""

import getpass
import json
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

import cv2
import numpy as np

from workstation.casework import database
from workstation.casework.audit import Entry, Key, encode, storable
from workstation.casework.marks import Mark
from workstation.casework.records import Record, Score
from workstation.casework.store import Store, Transaction
from workstation.core.errors import CaseError, UsageError
from workstation.core.progress import now

DETAILS = ("number", "exhibits", "lab", "notes")
MAX_TEXT = 100_000
_SMALLEST_MARK = 16 * 16  # pixels


def case_key(field: str) -> Key:
    return Key("case", 0, field)


class Case:
    """With no `path` it is a quick look: its originals stay where they are, and nothing outlasts it."""

    def __init__(self, path: Path | None = None, examiner: str = "") -> None:
        self.path = path
        self.store = Store(database.open_file(path) if path else database.open_scratch())
        self.is_read_only = bool(path and database.is_read_only(path))
        self.examiner = ""
        self.work_as(examiner)
        self._marks: dict[int, Mark] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.store.close()

    def work_as(self, examiner: str) -> None:
        """A name that the case knows in another letter case is the same person."""
        name = " ".join(unicodedata.normalize("NFC", storable(examiner)).split())
        known = (known for (known,) in self.store.query("SELECT DISTINCT examiner FROM facts"))
        self.examiner = next((other for other in known if other.casefold() == name.casefold()), name)

    @contextmanager
    def editing(self, action: str) -> Iterator[Transaction]:
        with self.store.transaction(self.examiner or f"{getpass.getuser()} (login)", action) as transaction:
            yield transaction

    def detail(self, name: str) -> str:
        return str(self.store.get(case_key(name), ""))

    @property
    def is_blind(self) -> bool:
        return bool(self.store.get(case_key("blind")))

    def mark(self, number: int) -> Mark:
        fields = self.store.fields("mark", number)
        image_fields = self.store.fields("image", fields["image", ""])
        known = self._marks.get(number)
        if not known or known.fields is not fields or known.image_fields is not image_fields:
            known = self._marks[number] = Mark(number, fields["image", ""], fields, image_fields)
        return known

    def marks(self, with_removed: bool = False) -> list[Mark]:
        return [mark for mark in map(self.mark, self.store.numbers("mark")) if with_removed or not mark.is_removed]

    def marks_on(self, image_id: int) -> list[Mark]:
        numbers = (
            number
            for number in self.store.numbers("mark")
            if self.store.fields("mark", number).get(("image", "")) == image_id
        )
        return [mark for mark in map(self.mark, numbers) if not mark.is_removed]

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

    def may_see(self, mark: Mark) -> bool:
        """Whether this examiner may see the model's results and other examiners' records."""
        return not self.is_blind or mark.was_revealed_to(self.examiner)

    def visible_records(self, mark: Mark) -> list[Record]:
        return [record for record in mark.records if self.may_see(mark) or record.examiner == self.examiner]

    def own_key(self, mark: Mark, field: str) -> Key:
        if not self.examiner:
            raise UsageError("An examiner's name is needed for this.")
        return Key("mark", mark.id, field, self.examiner)

    def change(self, action: str, values: Mapping[Key, Any], expected: Mapping[Key, Any] | None = None) -> list[Entry]:
        """Sets facts, unless another window has changed them since they were `expected` or last read."""
        if any(isinstance(value, str) and len(value) > MAX_TEXT for value in values.values()):
            raise UsageError(f"A text can have at most {MAX_TEXT:,} characters. Nothing was saved.")
        expected = expected or {key: self.store.get(key) for key in values}
        with self.editing(action) as transaction:
            if any(encode(self.store.get(key)) != encode(value) for key, value in expected.items()):
                raise CaseError("Nothing was saved. This was changed meanwhile, perhaps in another window.")
            for key, value in values.items():
                transaction.set(key, value)
        return transaction.entries

    def reverse(self, action: str, entries: Sequence[Entry]) -> list[Entry]:
        """Undoing is an edit like any other: the trail keeps both."""
        old, new = ({entry.key: json.loads(getattr(entry, side)) for entry in entries} for side in ("old", "new"))
        return self.change(action, old, new)

    def set_blind(self, blind: bool) -> None:
        with self.editing("Change blind scoring") as transaction:
            if blind and not self.is_blind:
                transaction.set(case_key("open up to mark"), self.store.next_number("mark") - 1)
            transaction.set(case_key("blind"), blind)

    def reveal(self, mark: Mark) -> None:
        self.change("Reveal", {self.own_key(mark, "revealed"): True})

    def is_unseen(self, mark: Mark) -> bool:
        """False if results for these pixels could have been seen, through this mark or one that overlaps it."""
        if not self.is_blind:
            return False
        once_open = self.store.get(case_key("open up to mark"), 0)
        return not any(
            (other.source.sha256, other.source.index) == (mark.source.sha256, mark.source.index)
            and other.box.overlaps(mark.box)
            for other in self.marks(with_removed=True)
            if other.id <= once_open or other.was_revealed_to(self.examiner)
        )

    def score(self, mark: Mark, given: int, out_of: int = 100, confidence: str = "") -> list[Entry]:
        """Scoring also reveals the mark. That part cannot be undone, so it is not among the entries returned."""
        key = self.own_key(mark, "scores")
        with self.editing("Score") as transaction:
            score = asdict(Score(self.examiner, given, out_of, confidence, self.is_unseen(mark), now()))
            del score["examiner"]
            transaction.set(key, [*self.store.get(key, []), score])
            transaction.set(key._replace(field="revealed"), True)
        return transaction.entries[:1]

    def add_mark(self, beside: Mark, outline: Sequence[Sequence[float]], label: str) -> list[Entry]:
        """A new mark on the same image. Undoing the entry returned takes it off the list."""
        corners = checked_outline(beside, outline)
        with self.editing("Add mark") as transaction:
            fields = {"image": beside.image_id, "outline": corners, "label": label, "listed": True}
            number = self.store.next_number("mark")
            for field, value in fields.items():
                transaction.set(Key("mark", number, field), value)
        return transaction.entries[-1:]

    def redraw(self, mark: Mark, outline: Sequence[Sequence[float]]) -> list[Entry]:
        """Not once it is scored or revealed: the scores would then stand for other pixels than were judged."""
        if any(examiner for _, examiner in mark.fields):
            raise CaseError(
                "An examiner has already worked on this mark, so its outline stays. Draw a new mark instead."
            )
        return self.change("Redraw outline", {Key("mark", mark.id, "outline"): checked_outline(mark, outline)})


def checked_outline(mark: Mark, outline: Sequence[Sequence[float]]) -> list[list[float]]:
    corners = np.clip(np.rint(outline), 0, (mark.source.width - 1, mark.source.height - 1)).astype(np.int32)
    if len(corners) < 3 or cv2.contourArea(cv2.convexHull(corners)) < _SMALLEST_MARK:
        raise UsageError("That outline encloses too little of the image to be a mark.")
    return corners.tolist()
