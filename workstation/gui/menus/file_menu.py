"""Opening images and cases, and saving a quick look as a case."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from workstation.casework.case import ENDING, Case, is_case
from workstation.casework.intake import add_files
from workstation.casework.integrity import Integrity
from workstation.casework.view import Details
from workstation.core.progress import Progress
from workstation.formats.folders import IMAGE_ENDINGS, find_images
from workstation.gui import widgets
from workstation.gui.dialogs.backlog_dialog import MANY_MARKS, BacklogDialog
from workstation.gui.dialogs.case_details import ask_case_details, ask_examiner
from workstation.gui.dialogs.exhibits import ask_exhibit
from workstation.gui.menus.actions import Actions
from workstation.gui.menus.output_menu import add_output_actions
from workstation.gui.panels.status import ProgressLine, run_modally
from workstation.gui.panels.welcome import sample_paths
from workstation.gui.panels.worklist import Worklist
from workstation.gui.preferences import preferences
from workstation.triage.entries import Entry

CASE_FILES = f"Cases (*{ENDING})"
_RECENT = 10


class FileMenu:
    def __init__(self, actions: Actions, worklist: Worklist) -> None:
        self._window, workspace = actions.window, actions.workspace
        self._workspace, self.opening = workspace, ProgressLine(self._cancel_opening)
        self.backlog: BacklogDialog | None = None
        menu = actions.menu("&File")
        add = partial(actions.add, menu)
        add("&Open images…", self.open_images, key="Ctrl+O", toolbar="Open")
        add("Open a &folder…", self.open_folder, key="Ctrl+Shift+O")
        add("Open the samples", lambda: self.open_paths(sample_paths()), when=lambda: not workspace.case.path)
        self.recent_menu = menu.addMenu("Open &recent")
        self.recent_menu.aboutToShow.connect(self._list_recent)
        menu.addSeparator()
        add("&New case…", self.new_case, key="Ctrl+N")
        add("Open a &case…", self.open_case, key="Ctrl+K")
        add(
            "&Save as a case…", self.save_as_case, key="Ctrl+S", when=lambda: workspace.mark and not workspace.case.path
        )
        add(
            "Close",
            lambda: self._leaving(lambda: workspace.open(None)),
            key="Ctrl+W",
            when=lambda: workspace.mark or workspace.case.path,
        )
        menu.addSeparator()
        add("&Triage a backlog…", self.show_backlog, key="Ctrl+T")
        menu.addSeparator()
        add_output_actions(actions, menu, worklist)
        menu.addSeparator()
        add("&Quit", self._window.close, key="Ctrl+Q")
        workspace.opened.connect(self.opening.hide)

    def _recent(self) -> list[str]:
        return list(preferences().value("recent", [], list))

    def _list_recent(self) -> None:
        self.recent_menu.clear()
        for path in self._recent():
            self.recent_menu.addAction(path.replace("&", "&&"), partial(self.open_paths, [path]))
        self.recent_menu.addAction("Clear this list", lambda: preferences().remove("recent"))

    def _loss_in_words(self) -> str:
        """Empty unless a quick look of many marks is open."""
        case = self._workspace.case
        if case.path or len(case.marks()) < MANY_MARKS:
            return ""
        return (
            f"Discard this quick look of {len(case.marks()):,} marks? Its results and outlines are kept nowhere, unless"
            " you first choose File > Save as a case. The images themselves are not touched."
        )

    def _leaving(self, then: Callable[[], object]) -> None:
        if loss := self._loss_in_words():
            widgets.confirm(self._window, loss, "Discard", then)
        else:
            then()

    def may_close(self) -> bool:
        """If many results would be lost, asks first, and closes the window afterwards."""

        def discard_and_close(discard: Callable[[], object]) -> None:
            discard()
            self._window.close()

        if loss := self._loss_in_words():
            discard: Callable[[], object] = partial(self._workspace.open, None)
        elif self.backlog and self.backlog.desk.looked_at >= MANY_MARKS:
            loss, discard = self.backlog.loss_in_words(), self.backlog.desk.clear
        else:
            return True
        widgets.confirm(self._window, loss, "Discard and quit", partial(discard_and_close, discard))
        return False

    def show_backlog(self) -> None:
        self.backlog = self.backlog or BacklogDialog(self._window, self._workspace, self._show_entry)
        self.backlog.show()
        self.backlog.raise_()

    def _show_entry(self, entry: Entry) -> None:
        assert self.backlog
        workspace, backlog, number = self._workspace, self.backlog, entry.mark

        def show_mark() -> None:
            is_open = workspace.case.path and workspace.case.path.resolve() == Path(entry.source).resolve()
            if number and (is_open or self.show_case(Path(entry.source))):
                workspace.show(number)
                backlog.hide()

        if number:
            self._leaving(show_mark)
        elif entry.is_ranked:
            if workspace.case.path:
                workspace.open(None)
            self._add([entry.file])
            backlog.hide()
        else:
            widgets.tell(backlog, entry.message or "")

    def open_images(self) -> None:
        patterns = " ".join(f"*{ending}" for ending in IMAGE_ENDINGS)
        self.open_paths(widgets.pick_files(self._window, "Open images", f"Images and transactions ({patterns})"))

    def open_folder(self) -> None:
        self.open_paths(list(filter(None, [widgets.pick_folder(self._window, "Open a folder")])))

    def open_case(self) -> None:
        if path := widgets.pick_file(self._window, "Open a case", CASE_FILES):
            self._leaving(partial(self.show_case, Path(path)))

    def _note_recent(self, paths: Sequence[str]) -> None:
        newest = [str(Path(path).absolute()) for path in paths[:_RECENT] if Path(path).exists()]
        preferences().setValue("recent", list(dict.fromkeys(newest + self._recent()))[:_RECENT])

    def show_case(self, path: Path) -> bool:
        workspace = self._workspace
        if not workspace.attempt(lambda: workspace.open(path)):
            return False
        self._note_recent([str(path)])
        case = workspace.case

        def checked(result: Integrity) -> None:
            if result.problems:
                workspace.notice.emit(str(result))
                widgets.tell(self._window, str(result))

        workspace.jobs.start("check", case.check, checked, workspace.notice.emit)
        if case.is_read_only:
            workspace.notice.emit(
                "This case is read-only. You can look at it, but nothing can be recorded, assessed or exported."
            )
        elif not case.examiner:
            ask_examiner(self._window, workspace)
        return True

    def open_paths(self, paths: Sequence[str]) -> None:
        cases = [path for path in paths[:100] if path.lower().endswith(ENDING) or is_case(Path(path))]
        images = [path for path in paths if path not in cases]
        if cases and images:
            self._workspace.notice.emit("Open a case by itself, and then add the images to it.")
        elif cases:
            self._leaving(partial(self.show_case, Path(cases[0])))
        elif images and self._workspace.case.path:
            others = f" and {len(images) - 1:,} more" if len(images) > 1 else ""
            note = f"Copy {Path(images[0]).name}{others} into this case? Originals cannot be taken out again."
            ask_exhibit(self._window, self._workspace, note, partial(self._add, images))
        elif images:
            self._add(images)

    def _add(self, paths: Sequence[str], exhibit: str = "") -> None:
        workspace, case = self._workspace, self._workspace.case

        def show(number: int) -> None:
            if case is workspace.case:
                workspace.show(number)

        def tell(message: str) -> None:
            workspace.jobs.later(partial(workspace.notice.emit, message))

        def add(progress: Progress) -> None:
            is_first = True
            for added in add_files(case, list(find_images(paths, tell)), exhibit=exhibit, progress=progress):
                for message in filter(None, [added.remark, *added.failures]):
                    tell(message)
                if added.held and case.path:
                    tell(f"{added.held[0].source.file_name} is in the case already, and was left as it is.")
                if is_first and added.marks:
                    is_first = False
                    workspace.jobs.later(partial(show, added.marks[0].id))

        def failed(message: str) -> None:
            self.opening.hide()
            widgets.tell(self._window, message)

        self._note_recent(paths)
        workspace.jobs.start("open", add, lambda _: self.opening.hide(), failed, self.opening.report)

    def _cancel_opening(self) -> None:
        self._workspace.jobs.cancel_lane("open")
        self.opening.hide()

    def _create_case(self, title: str, from_quick_look: bool) -> None:
        workspace = self._workspace

        def create(details: Details, blind: bool) -> bool:
            path = widgets.pick_output(self._window, title, f"{details.number or 'case'}{ENDING}", CASE_FILES)
            if not path:
                return False
            self._cancel_opening()
            workspace.assessor.cancel()
            source = workspace.case if from_quick_look else Case(None, workspace.case.examiner)
            run_modally(
                self._window,
                workspace,
                lambda progress: source.save_as(path, details, blind, progress),
                lambda _: self.show_case(path),
            )
            return True

        ask_case_details(self._window, workspace, title, None, create)

    def new_case(self) -> None:
        self._leaving(lambda: self._create_case("New case", from_quick_look=False))

    def save_as_case(self) -> None:
        self._create_case("Save as a case", from_quick_look=True)
