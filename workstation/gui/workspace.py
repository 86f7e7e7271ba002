"""The window's state: the open case, the mark on screen, and the edits that can be undone."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from workstation.casework.audit import Entry, Key
from workstation.casework.case import Case
from workstation.casework.marks import Mark
from workstation.casework.originals import Originals
from workstation.casework.results import Results
from workstation.core.assessment import Assessment
from workstation.core.child_process import ChildProcess
from workstation.core.errors import WorkstationError
from workstation.core.image import pyramid
from workstation.core.settings import load_settings
from workstation.core.tone_range import ToneRange
from workstation.gui.assessor import Assessor
from workstation.gui.jobs import Job, Jobs
from workstation.quality import engine
from workstation.quality.library import find_model


@dataclass(frozen=True, eq=False)
class Picture:
    """An image ready to draw at any zoom."""

    image_id: int
    steps: list[np.ndarray]
    tones: ToneRange


class Workspace(QObject):
    """`picture` and `assessment` always belong to `mark`, and are None until they have been loaded."""

    opened = Signal()
    closing = Signal()
    marks_changed = Signal(object)  # their ids, or None for all
    leaving_mark = Signal()
    changed = Signal()
    notice = Signal(str)
    refused = Signal(str, str)
    device_known = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs, self._engine = Jobs(self), ChildProcess()
        self._refusals = 0
        self._adopt(Case(None, load_settings().examiner))
        self.assessor = Assessor(self.jobs, self.results)
        self.assessor.failed.connect(lambda number: self._announce({number}))
        QTimer(self, interval=1500, timeout=self._look_outside).start()
        self.jobs.start(
            "engine", lambda _: self._engine.call(engine.warm_up, find_model()), self._warmed, self.notice.emit
        )

    def _warmed(self, device: str) -> None:
        self.device_known.emit(device)

    def _adopt(self, case: Case) -> None:
        self.case, self.originals = case, Originals(case)
        self.results = Results(self.originals, self._engine.call)
        self.mark: Mark | None = None
        self.picture: Picture | None = None
        self.assessment: Assessment | None = None
        self.load_failure, self._loaded = "", ""
        self._loading: Job | None = None
        self.undoable: list[list[Entry]] = []
        self.redoable: list[list[Entry]] = []
        case.store.listeners.append(
            lambda entries: self.jobs.later(lambda: case is self.case and self._took_in(entries))
        )

    def open(self, path: Path | None) -> None:
        """A case, or with None an empty quick look. If it cannot be opened, the present one stays."""
        case = Case(path, self.case.examiner)
        self.leaving_mark.emit()
        self.jobs.cancel_all(but="engine")
        self.case.store.close()
        self._adopt(case)
        self.assessor.restart(self.results)
        self.opened.emit()
        self.refresh()
        if marks := case.marks():
            self.show(marks[0].id)

    def save_pending(self) -> bool:
        """Whether all that was still being typed is now saved."""
        refusals = self._refusals
        self.leaving_mark.emit()
        return refusals == self._refusals

    def close(self) -> None:
        self.closing.emit()
        self.jobs.cancel_all()
        self._engine.close()
        self.jobs.close()
        self.case.store.close()
        for timer in self.findChildren(QTimer):
            timer.stop()

    def refresh(self) -> None:
        """After the examiner, the active filter or blind scoring has changed."""
        self.results.filter_sha256 = load_settings().filter
        self.assessor.want(self.case.marks())
        self._announce(None)

    def show(self, number: int | None) -> None:
        if number != (self.mark and self.mark.id):
            self.leaving_mark.emit()
            self.mark, self.assessment, self._loaded = self.case.mark(number) if number else None, None, ""
            self._update_current()

    def _took_in(self, entries: list[Entry]) -> None:
        touched = {entry.number for entry in entries if entry.kind == "mark"}
        if images := {
            entry.number for entry in entries if entry.kind == "image" and entry.field in ("scale", "exhibit")
        }:
            touched |= {mark.id for mark in self.case.marks() if mark.image_id in images}
        if any(entry.field in ("listed", "outline", "adjustments", "scale") for entry in entries):
            self.assessor.want(map(self.case.mark, sorted(touched)))
        self._announce(None if any(entry.kind == "case" for entry in entries) else touched)

    def _announce(self, numbers: set[int] | None) -> None:
        self.marks_changed.emit(numbers)
        if numbers is None or (self.mark and self.mark.id in numbers):
            self._update_current()

    def _update_current(self) -> None:
        mark = self.case.mark(self.mark.id) if self.mark else None
        self.mark = mark = mark if mark and not mark.is_removed else None
        if not mark or (self.picture and self.picture.image_id != mark.image_id):
            self.picture = None
        stored = mark.assessment if mark and self.case.may_see(mark) else None
        wanted = f"{mark and mark.id} {stored and stored['content']}"
        if wanted != self._loaded:
            self.assessment, self.load_failure, self._loaded = None, "", wanted
            if self._loading:
                self._loading.cancel()
            if mark:
                self._load(mark)
        if mark:
            self.assessor.put_first(mark)
        self.changed.emit()

    def _load(self, mark: Mark) -> None:
        results, known = self.results, self.picture

        def load(_progress: object) -> tuple[Picture, Assessment | None]:
            if known:
                return known, results.assessment(mark)
            image = results.originals.image(mark)
            picture = Picture(mark.image_id, pyramid(image.pixels), image.tones)
            return picture, results.assessment(mark)

        def arrive(picture: Picture | None, assessment: Assessment | None, failure: str = "") -> None:
            self.picture, self.assessment, self.load_failure = picture, assessment, failure
            self.changed.emit()

        self._loading = self.jobs.start(
            "load", load, lambda both: arrive(*both), lambda message: arrive(None, None, message)
        )

    def _look_outside(self) -> None:
        if self.case.path and self.case.store.look_for_outside_changes():
            self.notice.emit("This case is also open elsewhere. The changes made there are now shown here.")

    def attempt(self, action: Callable[[], Any], unsaved: str = "") -> bool:
        """Whether it worked. If not, the user is told, and can copy `unsaved` text from the message."""
        try:
            action()
        except WorkstationError as error:
            self._refusals += 1
            self.refused.emit(str(error), unsaved)
            return False
        return True

    def edit(self, action: Callable[[], list[Entry]], unsaved: str = "") -> bool:
        def undoably() -> None:
            if entries := action():
                self.undoable.append(entries)
                self.redoable.clear()

        saved = self.attempt(undoably, unsaved)
        self._update_current()
        return saved

    def change(self, action: str, values: Mapping[Key, Any]) -> bool:
        return self.edit(lambda: self.case.change(action, values))

    def _reverse(self, verb: str, source: list[list[Entry]], destination: list[list[Entry]]) -> None:
        self.leaving_mark.emit()
        if source:
            entries = source.pop()
            self.attempt(lambda: destination.append(self.case.reverse(verb, entries)))
            if entries[0].kind == "mark" and not self.case.mark(entries[0].number).is_removed:
                self.show(entries[0].number)
            self._update_current()

    def undo(self) -> None:
        self._reverse("Undo", self.undoable, self.redoable)

    def redo(self) -> None:
        self._reverse("Redo", self.redoable, self.undoable)

    def work_as(self, examiner: str) -> None:
        self.leaving_mark.emit()
        self.case.work_as(examiner)
        self.undoable.clear()
        self.redoable.clear()
        self.refresh()

    @property
    def can_record(self) -> bool:
        return bool(self.mark and self.case.path and self.case.examiner and not self.case.is_read_only)
