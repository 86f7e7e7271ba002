"""The window's state: the open case, the mark on screen, and what has been loaded of it."""

from collections.abc import Callable
from pathlib import Path

from workstation.casework.case import Case
from workstation.casework.edits import Edit
from workstation.casework.marks import Mark
from workstation.casework.results import Assessed
from workstation.core import levels
from workstation.core.assessment import Assessment
from workstation.core.child_process import ChildProcess
from workstation.core.errors import WorkstationError
from workstation.core.settings import load_settings
from workstation.drawing.scene import Scene, scene_of
from workstation.processing.picture import Picture
from workstation.quality import engine
from workstation.quality.library import find_model
from workstation.workspace.assessor import Assessor
from workstation.workspace.events import Event
from workstation.workspace.history import History, Step
from workstation.workspace.jobs import Job, Jobs, Post
from workstation.workspace.layer_list import LayerList


class Workspace:
    """`picture` and `assessed` always belong to `mark`. `post` runs a function on the thread that owns all this."""

    def __init__(self, post: Post) -> None:
        self.opened, self.closing, self.examiner_changed = Event[[]](), Event[[]](), Event[[]]()
        self.leaving_mark = Event[[]]()  # the last chance to save what is being typed
        self.changed = Event[[]]()  # the mark on screen
        self.list_changed = Event[[]]()  # any mark
        self.notice, self.device_known = Event[str](), Event[str]()
        self.refused = Event[str, str]()  # why, and any text that was not saved
        self.jobs, self.layers, self.palette = Jobs(post), LayerList(), levels.STANDARD
        self._engine, self._refusals = ChildProcess(), 0
        self._adopt(Case(None, load_settings().examiner, self._engine.call))
        self.assessor = Assessor(self.jobs, self.case)
        self.assessor.finished.connect(lambda number: self._announce({number}))
        self.jobs.start("engine", self._warm_up, self.device_known.emit, self.notice.emit)

    def _warm_up(self, _progress: object) -> str:
        return self._engine.call(engine.warm_up, find_model())

    def _adopt(self, case: Case) -> None:
        self.case, self.history = case, History(case)
        self.mark: Mark | None = None
        self.picture: Picture | None = None
        self.assessed = Assessed(None)
        self.load_failure = ""
        self._loaded: object = None
        self._loading: Job | None = None
        case.on_change(lambda numbers: self.jobs.later(lambda: self._took_in(case, numbers)))

    def open(self, path: Path | None) -> None:
        """A case, or with None an empty quick look. If it cannot be opened, the present one stays."""
        case = Case(path, self.case.examiner, self._engine.call)
        self.leaving_mark.emit()
        self.jobs.cancel_all(but="engine")
        self.case.close()
        self._adopt(case)
        self.assessor.restart(case)
        self.opened.emit()
        self.refresh()
        if not self.mark and (marks := case.marks()):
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
        self.case.close()

    def refresh(self) -> None:
        """After the examiner or the active filter has changed."""
        self.case.results.filter_sha256 = load_settings().filter
        self._took_in(self.case, None)

    def work_as(self, examiner: str) -> None:
        self.leaving_mark.emit()
        self.case.work_as(examiner)
        self.history = History(self.case)
        self.examiner_changed.emit()
        self.refresh()

    def use_palette(self, palette: levels.Palette) -> None:
        self.palette = palette
        self.changed.emit()

    def look_for_outside_changes(self) -> None:
        if self.case.path and self.case.look_for_outside_changes():
            self.notice.emit("This case is also open elsewhere. The changes made there are now shown here.")

    # The mark on screen

    @property
    def assessment(self) -> Assessment | None:
        return self.assessed.assessment

    @property
    def scene(self) -> Scene | None:
        return scene_of(self.case, self.mark, self.assessed, self.palette) if self.mark and self.picture else None

    @property
    def can_edit(self) -> bool:
        return bool(self.mark) and not self.case.is_read_only

    @property
    def can_sign(self) -> bool:
        """Whether anything can be done in this examiner's name."""
        return self.can_edit and bool(self.case.path and self.case.examiner)

    @property
    def can_record(self) -> bool:
        return bool(self.can_sign and self.mark and not self.mark.analysis.signature)

    def show(self, number: int) -> None:
        if not self.mark or number != self.mark.id:
            self.leaving_mark.emit()
            self._put_on_screen(number)

    def _took_in(self, case: Case, numbers: set[int] | None) -> None:
        if case is self.case:
            self.assessor.want(case.marks() if numbers is None else map(case.mark, sorted(numbers)))
            self._announce(numbers)

    def _announce(self, numbers: set[int] | None) -> None:
        self.list_changed.emit()
        if numbers is None or (self.mark and self.mark.id in numbers):
            self._read_again()

    def _read_again(self) -> None:
        self._put_on_screen(self.mark.id if self.mark else None)

    def _put_on_screen(self, number: int | None) -> None:
        before, mark = self.mark, self.case.mark(number) if number else None
        self.mark = mark = mark if mark and not mark.is_removed else None
        if not (mark and before and mark.image_id == before.image_id):
            self.picture = None
        wanted = mark and self.case.results.version(mark)
        if wanted != self._loaded:
            self.assessed = Assessed.not_yet(mark) if mark else Assessed(None)
            self.load_failure, self._loaded = "", wanted
            if self._loading:
                self._loading.cancel()
            if mark:
                self._load(mark)
        if mark:
            self.assessor.put_first(mark)
        self.changed.emit()

    def _load(self, mark: Mark) -> None:
        case, known = self.case, self.picture

        def load(_progress: object) -> tuple[Picture, Assessed]:
            return known or Picture.of(case.originals.image(mark)), case.results.load(mark)

        def arrive(loaded: tuple[Picture, Assessed]) -> None:
            self.picture, self.assessed = loaded
            self.changed.emit()

        def fail(message: str) -> None:
            self.picture, self.load_failure = None, message
            self.changed.emit()

        self._loading = self.jobs.start("load", load, arrive, fail)

    # Edits

    def attempt(self, action: Callable[[], object], unsaved: str = "") -> bool:
        """Whether it worked. If not, the user is told, and can copy `unsaved` text from the message."""
        try:
            action()
        except WorkstationError as error:
            self._refusals += 1
            self.refused.emit(str(error), unsaved)
            return False
        return True

    def apply(self, *edits: Edit, unsaved: str = "") -> bool:
        """As one step that can be undone."""
        is_saved = self.attempt(lambda: self.history.apply(*edits), unsaved)
        self._read_again()
        return is_saved

    def undo(self) -> None:
        self._retrace(self.history.undoable, self.history.undo)

    def redo(self) -> None:
        self._retrace(self.history.redoable, self.history.redo)

    def _retrace(self, steps: list[Step], take_step: Callable[[], None]) -> None:
        self.leaving_mark.emit()
        if steps:
            number = steps[-1].mark
            self.attempt(take_step)
            if number and not self.case.mark(number).is_removed:
                self.show(number)
            self._read_again()
