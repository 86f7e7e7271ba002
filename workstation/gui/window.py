"""The main window, which only wires the panels and menus together."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QApplication,
    QDialog,
    QDockWidget,
    QLineEdit,
    QMainWindow,
    QPlainTextEdit,
    QStackedWidget,
    QTabWidget,
    QWidget,
)

from workstation.gui.enhancing.panel import EnhancePanel
from workstation.gui.marking.panel import MarkupPanel
from workstation.gui.marking.toolbox import Toolbox
from workstation.gui.menus.actions import Actions
from workstation.gui.menus.case_menu import CaseMenu
from workstation.gui.menus.compare_menu import CompareMenu
from workstation.gui.menus.enhance_menu import add_enhance_menu
from workstation.gui.menus.file_menu import FileMenu
from workstation.gui.menus.help_menu import add_help_menu
from workstation.gui.menus.mark_menu import MarkMenu
from workstation.gui.menus.markup_menu import add_markup_menu
from workstation.gui.menus.model_menu import ModelMenu
from workstation.gui.menus.view_menu import add_view_menu
from workstation.gui.panels.image_panel import ImagePanel
from workstation.gui.panels.record_panel import RecordPanel
from workstation.gui.panels.result_panel import ResultPanel
from workstation.gui.panels.score_bar import ScoreBar
from workstation.gui.panels.signing_bar import SigningBar
from workstation.gui.panels.status import Notices, ProgressLine
from workstation.gui.panels.welcome import Welcome
from workstation.gui.panels.worklist import Worklist
from workstation.gui.preferences import apply_theme, preferences
from workstation.gui.viewer.stage import Stage
from workstation.gui.widgets import TITLE, column, holding, label, scrolling, tell
from workstation.workspace.workspace import Workspace

_LOOK_OUTSIDE_MS = 1500


class _Postbox(QObject):
    """Runs what any thread posts on the window's own."""

    posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.posted.connect(self._run, Qt.ConnectionType.QueuedConnection)

    def _run(self, action: Callable[[], None]) -> None:
        action()


class Window(QMainWindow):
    def __init__(self) -> None:
        apply_theme(str(preferences().value("theme", "system")))
        super().__init__(acceptDrops=True)
        self._postbox = _Postbox(self)
        workspace = self.workspace = Workspace(self._postbox.posted.emit)
        self.stage, self.notices, self.worklist = Stage(workspace), Notices(), Worklist(workspace)
        self.viewer = self.stage.viewer
        self._held_keys: dict[int, Callable[[bool], None]] = {
            Qt.Key.Key_B: workspace.layers.set_bare,
            Qt.Key.Key_O: self.stage.show_original,
        }
        self.score_bar = ScoreBar(workspace, self.worklist, self.viewer)
        self.signing_bar = SigningBar(workspace, self.worklist)
        self.record_panel = RecordPanel(workspace, lambda: self.files.save_as_case())
        self.toolbox = Toolbox(workspace, self.viewer)
        self.markup_panel = MarkupPanel(self.toolbox, lambda: self.files.save_as_case())
        self.image_panel = ImagePanel(workspace, lambda: self.marks.set_exhibit())
        self.enhance_panel = EnhancePanel(workspace, self.stage)
        self.result_panel = ResultPanel(workspace, lambda: self.marks.reveal(), lambda: self.marks.split())
        self.tabs = QTabWidget(documentMode=True, usesScrollButtons=False)
        for title, panel in (
            ("Quality", self.result_panel),
            ("My record", self.record_panel),
            ("Enhance", self.enhance_panel),
            ("Markup", self.markup_panel),
            ("Image", self.image_panel),
        ):
            self.tabs.addTab(scrolling(panel), title)
        docks = [
            self._dock("Worklist", self.worklist, Qt.DockWidgetArea.LeftDockWidgetArea),
            self._dock(
                "Mark",
                holding(column(self.score_bar, self.signing_bar, self.tabs)),
                Qt.DockWidgetArea.RightDockWidgetArea,
            ),
        ]

        self.commands = Actions(self, workspace)
        self.files = FileMenu(self.commands, self.worklist)
        self.marks = MarkMenu(self.commands, self.worklist, self.viewer, self.signing_bar)
        add_enhance_menu(self.commands, self.enhance_panel, lambda: self.show_tab(self.enhance_panel))
        add_markup_menu(self.commands, self.toolbox, self.markup_panel, lambda: self.show_tab(self.markup_panel))
        add_view_menu(self.commands, self.stage, docks)
        self.comparisons = CompareMenu(self.commands, self.worklist)
        self.cases, self.models = CaseMenu(self.commands), ModelMenu(self.commands)
        add_help_menu(self.commands)
        self.commands.fill_toolbar()

        starts = {"Open images…": self.files.open_images, "Open a folder…": self.files.open_folder}
        self.welcome = Welcome(
            {**starts, "New case…": self.files.new_case, "Open a case…": self.files.open_case}, self.files.open_paths
        )
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(self.stage)
        self.setCentralWidget(holding(column(self.notices, self._pages)))
        self._add_status_bar()

        workspace.changed.connect(self._refresh)
        workspace.opened.connect(self.notices.dismiss)
        workspace.notice.connect(self.notices.add)
        workspace.refused.connect(
            lambda message, unsaved: tell(QApplication.activeModalWidget() or self, message, unsaved)
        )
        self.resize(1340, 720)
        self.resizeDocks(docks, [290, 330], Qt.Orientation.Horizontal)
        self.restoreGeometry(preferences().value("geometry", self.saveGeometry()))
        self.restoreState(preferences().value("layout", self.saveState()))
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._watch_keys)
        self.installEventFilter(self)
        QTimer(self, interval=_LOOK_OUTSIDE_MS, timeout=workspace.look_for_outside_changes).start()
        workspace.refresh()

    def _dock(self, title: str, widget: QWidget, side: Qt.DockWidgetArea) -> QDockWidget:
        dock = QDockWidget(title, self, objectName=title)
        dock.setFeatures(
            QDockWidget.DockWidgetFeature.DockWidgetMovable | QDockWidget.DockWidgetFeature.DockWidgetClosable
        )
        dock.setWidget(widget)
        self.addDockWidget(side, dock)
        return dock

    def show_tab(self, panel: QWidget) -> None:
        pages = map(self.tabs.widget, range(self.tabs.count()))
        self.tabs.setCurrentWidget(next(page for page in pages if page and page.isAncestorOf(panel)))

    def _add_status_bar(self) -> None:
        self.pointed = label(wrap=False)
        self.who = label(wrap=False)
        self.device = label("Loading the model…", wrap=False)
        self.assessing = ProgressLine(self.workspace.assessor.cancel)
        self.statusBar().addWidget(self.pointed, 1)
        for widget in (self.files.opening, self.assessing, self.comparisons.progress, self.who, self.device):
            self.statusBar().addPermanentWidget(widget)
        self.stage.pointed.connect(self.pointed.setText)
        self.workspace.assessor.progressed.connect(lambda done, total: self.assessing.report("Assessing", done, total))
        self.workspace.device_known.connect(lambda device: self.device.setText(f"Running on: {device}"))

    def _refresh(self) -> None:
        case, mark = self.workspace.case, self.workspace.mark
        name = who = ""
        if case.path:
            name = f"Case {case.details.number or case.path.stem}{' (read-only)' if case.is_read_only else ''}"
            who = f"{case.examiner[:40] or 'No examiner'}{', blind' if case.is_blind else ''}  |"
        self.setWindowTitle(" – ".join(filter(None, [mark and mark.name, name, TITLE])).replace("[*]", "[*][*]"))
        self.who.setText(who)
        is_first_mark = mark and self._pages.currentWidget() is self.welcome
        self._pages.setCurrentWidget(self.stage if mark else self.welcome)
        if is_first_mark:
            self.viewer.setFocus()  # or Qt would hand the keys to the worklist's search box

    def _watch_keys(self, _old: QWidget | None, focused: QWidget | None) -> None:
        if focused and focused.window() is self:
            focused.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Outside a text field, a digit starts a score, holding B shows the bare image, and holding O the original."""
        if event.type() == QEvent.Type.WindowDeactivate:
            for show in self._held_keys.values():
                show(False)
        if not isinstance(event, QKeyEvent) or event.type() == QEvent.Type.ShortcutOverride:
            return False
        is_press = event.type() == QEvent.Type.KeyPress
        if isinstance(self.focusWidget(), QLineEdit | QPlainTextEdit | QAbstractSpinBox):
            if event.key() == Qt.Key.Key_Escape:
                self.score_bar.field.clear()
                self.viewer.setFocus()
            return False
        if event.key() in self._held_keys and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            if not event.isAutoRepeat():
                self._held_keys[event.key()](is_press)
            return True
        if is_press and event.text() in set("0123456789") and self.workspace.can_record:
            self.score_bar.begin_with(event.text())
            return True
        return False

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would let the source delete the original
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        self.dragEnterEvent(event)  # type: ignore[arg-type]
        self.files.open_paths([url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()])

    def closeEvent(self, event: QCloseEvent) -> None:
        preferences().setValue("geometry", self.saveGeometry())
        preferences().setValue("layout", self.saveState())
        self.stage.bar.remember()
        if not self.workspace.save_pending() or not self.models.may_close() or not self.files.may_close():
            event.ignore()
            return
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        self.workspace.close()
        for timer in self.findChildren(QTimer):
            timer.stop()
