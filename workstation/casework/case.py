"""An open case: one examiner's view of it, and the way to change it."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from workstation.casework import database, integrity, stored, trail
from workstation.casework.audit import Entry, Key, system_account
from workstation.casework.edits.base import Edit
from workstation.casework.edits.draft import Draft
from workstation.casework.edits.whole_case import SetDetails
from workstation.casework.known.prints import KnownPrint
from workstation.casework.known.searcher import Searcher
from workstation.casework.marks import Mark
from workstation.casework.originals import Originals
from workstation.casework.results import Call, Results, call_here
from workstation.casework.store import Store
from workstation.casework.view import Details, View
from workstation.core.errors import CaseError
from workstation.core.files import Output, replacing
from workstation.core.image import MarkImage
from workstation.core.progress import Progress, counted, unwatched

ENDING = ".fmcase"


def is_case(path: Path) -> bool:
    return database.is_case(path)


class Case(View):
    """Safe to use from several threads, and beside other processes. `call` runs the networks."""

    def __init__(self, path: Path | None = None, examiner: str = "", call: Call = call_here) -> None:
        super().__init__(Store(database.open_file(path) if path else database.open_scratch()), path, examiner)
        self.originals = Originals(self._store, are_held=bool(path))
        self.results = Results(self._store, self, self.originals, call)
        self.searcher = Searcher(self._store, self, self.originals, call)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.close()

    @contextmanager
    def _drafting(self, action: str) -> Iterator[Draft]:
        with self._store.transaction(self.examiner or f"{system_account()} (login)", action) as transaction:
            yield Draft(self._store, self, self.originals, transaction)

    def apply(self, *edits: Edit, action: str = "") -> list[Edit]:
        """All or none. Returns the edits that undo them, which is none if nothing changed."""
        with self._store.alone():
            with self._drafting(action or edits[0].action) as draft:
                for edit in edits:
                    edit.guard(self)
                ends = [0]
                for edit in edits:
                    edit.write(draft)
                    ends.append(len(draft.transaction.entries))
            written = [(edit, draft.transaction.entries[ends[n] : ends[n + 1]]) for n, edit in enumerate(edits)]
            return [undo for edit, entries in reversed(written) if entries for undo in edit.undoing(self, entries)]

    def unblind(self) -> None:
        """Opens every mark in this view. With no examiner named, that counts against whoever uses this account."""
        if self.is_blind or self.known.people():
            with self._drafting("Unblind") as draft:
                draft.disclose_all(self.examiner, draft.transaction.account, "unblind")
            self.is_unblinded = True

    def known_image(self, known: KnownPrint, beside: Mark | None = None) -> MarkImage:
        """To be seen `beside` one mark, or else by itself, which needs the known prints to be open for every mark."""
        marks = [beside] if beside else self.marks()
        if not marks:
            raise CaseError("Analysis comes first: known prints are shown once the case's marks have been analysed.")
        for mark in marks:
            self.known.require_shown(mark)
        return self.originals.decoded(known.source)

    def deliver(self, output: Output, data: bytes, action: str, marks: Sequence[int], **facts: str) -> None:
        """Writes a report or an export. The file and its audit entry come about together, or neither does."""
        entry = {**facts, "marks": list(marks), "file": output.path.name, "sha256": hashlib.sha256(data).hexdigest()}
        is_in_place = False
        try:
            with self._drafting(action) as draft:
                draft.transaction.add("output", file=entry)
                output.write(data)
                is_in_place = True
        except CaseError:
            if is_in_place:
                output.path.resolve().unlink()
            raise

    def on_change(self, listener: Callable[[set[int] | None], None]) -> None:
        """It gets the ids of the marks that changed, or None for all, on whichever thread noticed."""
        self._store.listeners.append(lambda entries: listener(self._touched_by(entries)))

    def _touched_by(self, entries: list[Entry]) -> set[int] | None:
        if any(entry.kind in ("case", "exhibit") for entry in entries):
            return None
        images = {entry.number for entry in entries if entry.kind == "image"}
        on_images = {mark.id for image in images for mark in self.marks_on(image)}
        return on_images | {entry.number for entry in entries if entry.kind == "mark"}

    def look_for_outside_changes(self) -> bool:
        """Never waits, so that a window can ask from a timer."""
        return self._store.look_for_outside_changes()

    def trail(self) -> list[trail.Line]:
        return [trail.Line(self, entry) for entry in self._store.entries()]

    def check_trail(self) -> integrity.Integrity:
        return integrity.check_trail(self._store)

    def check(self, progress: Progress = unwatched) -> integrity.Integrity:
        """The trail, and every original and stored assessment."""
        return integrity.check(self._store, progress)

    def save_as(self, path: Path, details: Details, blind: bool, progress: Progress = unwatched) -> None:
        """Makes a case of this quick look, which may be empty. Whoever took the look has seen its results."""
        if path.exists():
            raise CaseError(f"{path} already exists, and is never overwritten. Choose another name.")
        with replacing(path) as unfinished:
            self._store.copy_to(unfinished)
            with Case(unfinished, self.examiner) as saved, saved._drafting("Create case") as draft:
                described = SetDetails(saved.details, details)
                described.guard(saved)
                described.write(draft)
                draft.transaction.set(Key("case", 0, "blind"), blind)
                marks = saved.marks(with_removed=True)
                sources = {mark.source.sha256: mark.source for mark in marks}
                for source in counted(sources.values(), len(sources), "Copying originals", progress):
                    draft.transaction.keep(self.originals.data(source))
                if marks and not saved.examiner:
                    draft.disclose_all("", draft.transaction.account, "quick look")
                    return
                for mark in marks:
                    draft.disclose(mark, "reveal")
                    if adjustments := stored.own_fields(draft.fields(mark), "")["adjustments"]:
                        draft.set(mark, "adjustments", None)
                        draft.set_own(mark, "adjustments", adjustments)


def create_case(path: Path, examiner: str = "", blind: bool = True, details: Details | None = None) -> None:
    with Case(None, examiner) as empty:
        empty.save_as(path, details or Details(), blind)
