"""Known prints, searching them, and comparing."""

from functools import partial

from PySide6.QtWidgets import QWidget

from workstation.gui.comparing.adding import ask_for_prints
from workstation.gui.comparing.prints_dialog import PrintsDialog
from workstation.gui.comparing.window import ComparisonWindow
from workstation.gui.menus.actions import Actions
from workstation.gui.panels.status import ProgressLine
from workstation.gui.panels.worklist import Worklist
from workstation.workspace.comparing import Comparing
from workstation.workspace.searching import Searching


class CompareMenu:
    """`progress` is for the status bar. The comparison window is made when it is first wanted."""

    def __init__(self, actions: Actions, worklist: Worklist) -> None:
        self._parent, self._worklist = actions.window, worklist
        workspace = self._workspace = actions.workspace
        self.searching = Searching(workspace)
        self.progress = ProgressLine(self.searching.cancel)
        self.searching.progressed.connect(self.progress.report)
        self.window: ComparisonWindow | None = None
        menu = actions.menu("Com&pare")
        add = partial(actions.add, menu)
        add("&Known prints…", self._list_prints, when=lambda: workspace.case.path)
        add(
            "&Add known prints…",
            lambda: self._add_prints(self._parent),
            when=lambda: workspace.case.path and not workspace.case.is_read_only,
        )
        menu.addSeparator()
        add("&Search this mark", self._search_this, key="Ctrl+R", when=lambda: self.searching.is_possible)
        add(
            "Search a&ll marks",
            lambda: self.searching.start(workspace.case.marks()),
            key="Ctrl+Shift+R",
            when=lambda: self.searching.is_possible,
        )
        menu.addSeparator()
        add(
            "&Compare with known prints…",
            self.compare,
            key="J",
            when=lambda: workspace.case.path and workspace.mark,
            toolbar="Compare prints",
        )
        workspace.opened.connect(self._close_window)

    def _add_prints(self, parent: QWidget) -> None:
        ask_for_prints(parent, self._workspace)

    def _list_prints(self) -> None:
        PrintsDialog(self._parent, self._workspace, self._add_prints).open()

    def _search_this(self) -> None:
        assert self._workspace.mark
        self.searching.start([self._workspace.mark])
        self.compare()

    def compare(self) -> None:
        self._workspace.save_pending()
        if not self.window:
            comparing = Comparing(self._workspace)
            self.window = ComparisonWindow(self._parent, self.searching, comparing, self._worklist.step)
        self.window.begin()

    def _close_window(self) -> None:
        if self.window:
            self.window.reject()
