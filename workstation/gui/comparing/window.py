"""The comparison window. It follows the main window's mark, and so can stand on a second screen."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QDialog, QSpinBox, QSplitter, QStackedWidget, QToolBar, QWidget

from workstation.casework.marks import Mark
from workstation.core import levels
from workstation.drawing import pairs
from workstation.drawing.side_by_side import without_the_model
from workstation.gui import widgets
from workstation.gui.comparing.candidates import Candidates
from workstation.gui.comparing.gate import Gate
from workstation.gui.comparing.side_panel import SidePanel
from workstation.gui.comparing.tools import Aligning, OneSide, Pairing, TwoSided
from workstation.gui.comparing.viewers import ViewerPair
from workstation.gui.panels.status import ProgressLine
from workstation.gui.preferences import preferences
from workstation.workspace.comparing import Comparing
from workstation.workspace.searching import Searching

_ZOOM_STEP = 1.4
_HELD_KEYS = Qt.Key.Key_B, Qt.Key.Key_O
_OFFERED = "Dotted blue squares are the machine's pairs. It finds some on any two images. Click one to take it up."


class ComparisonWindow(QDialog):
    """`step` goes to the next or the previous mark of the worklist."""

    def __init__(
        self, parent: QWidget, searching: Searching, comparing: Comparing, step: Callable[[int], None]
    ) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.comparing, self._workspace = comparing, comparing.workspace
        self.viewers, self.candidates, self.gate = ViewerPair(), Candidates(comparing, searching), Gate(comparing)
        self.side = SidePanel(comparing, self.viewers)
        self.tool: TwoSided | None = None
        self._tool_subject: object = None
        self.named: dict[str, QAction] = {}
        self._conditions: dict[QAction, Callable[[], object]] = {}
        self.turn = QSpinBox(minimum=-180, maximum=180, singleStep=5, prefix="Turn both ", suffix="°", wrapping=True)
        self.turn.setAccessibleName("Turn both")
        self.turn.valueChanged.connect(self.side.turn_both)
        self._toolbar = QToolBar()
        self._add_actions(step)
        self.hint, self.aligned = widgets.label(wrap=False), widgets.label(faint=True, wrap=False)
        self.hint.setMinimumWidth(1)
        self._lay_out(searching)
        for keyed in (*self.viewers.viewers, self.candidates.tree):
            keyed.installEventFilter(self)
        comparing.changed.connect(self._refresh)

    def _lay_out(self, searching: Searching) -> None:
        progress = ProgressLine(searching.cancel)
        searching.progressed.connect(progress.report)
        self._work = QSplitter(childrenCollapsible=False)
        for part in (self.candidates, self.viewers, self.side):
            self._work.addWidget(part)
        self._work.setStretchFactor(1, 1)
        self._work.setSizes([255, 810, 275])
        self._pages = QStackedWidget()
        self._pages.addWidget(self.gate)
        self._pages.addWidget(self._work)
        status = widgets.row(self.hint, progress, self.aligned)
        status.setStretch(0, 1)
        layout = widgets.column(self._toolbar, self._pages, status)
        layout.setStretch(1, 1)
        layout.setContentsMargins(6, 0, 6, 4)
        self.setLayout(layout)
        self.resize(1340, 720)
        self.restoreGeometry(preferences().value("comparison_geometry", self.saveGeometry()))

    def _add(
        self,
        text: str,
        tip: str,
        key: str,
        run: Callable[..., object],
        when: Callable[[], object],
        is_switch: bool = False,
    ) -> None:
        action = self.named[text] = self._toolbar.addAction(text)
        action.setShortcuts([QKeySequence(one) for one in key.split()])
        action.setToolTip(f"{tip}  {action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)}")
        action.setCheckable(is_switch)
        action.triggered.connect(lambda: run(action.isChecked()) if is_switch else run())
        self._conditions[action] = when

    def _add_actions(self, step: Callable[[int], None]) -> None:
        comparing, workspace, viewers, add = self.comparing, self._workspace, self.viewers, self._add
        switch = partial(add, is_switch=True)

        def is_loaded() -> object:
            return comparing.loaded

        def has_proposal() -> object:
            return comparing.loaded and comparing.loaded.proposal

        def can_edit() -> bool:
            return comparing.can_edit

        add("Previous mark", "The worklist's previous mark", "PgUp P", partial(step, -1), lambda: workspace.mark)
        add("Next mark", "The worklist's next mark", "PgDown N", partial(step, 1), lambda: workspace.mark)
        self._toolbar.addSeparator()
        switch("Pair points", "Pair and number points", "A", partial(self._use, Pairing), can_edit)
        tip = "Show the machine's pairs; this is recorded"
        switch("Machine's pairs", tip, "M", comparing.show_machine_pairs, lambda: can_edit() and has_proposal())
        tip = "Take up all of the machine's pairs; they stay marked as the machine's"
        add("Take all", tip, "", lambda: comparing.take_up(comparing.offered_pairs), lambda: comparing.offered_pairs)
        self._toolbar.addSeparator()
        switch("Align by clicks", "Align by a click on each image", "C", partial(self._use, Aligning), is_loaded)
        add("Align by matcher", "Align as the matcher would", "G", comparing.align_by_matcher, has_proposal)
        switch("Linked", "Link pan, zoom and cursor", "L", viewers.set_linked, is_loaded)
        self.named["Linked"].setChecked(True)
        self._toolbar.addWidget(self.turn)
        self._toolbar.addSeparator()
        add("Fit", "Fit the mark", "F Ctrl+0", viewers.fit, is_loaded)
        add("+", "Zoom in", "+ =", partial(viewers.zoom_by, _ZOOM_STEP), is_loaded)
        add("−", "Zoom out", "-", partial(viewers.zoom_by, 1 / _ZOOM_STEP), is_loaded)
        self._toolbar.addSeparator()
        add("Undo", "Undo", "Ctrl+Z", workspace.undo, lambda: workspace.history.undoable)
        add("Redo", "Redo", "Ctrl+Shift+Z Ctrl+Y", workspace.redo, lambda: workspace.history.redoable)

    def _use(self, kind: Callable[[Comparing], TwoSided], is_on: bool) -> None:
        self._hand_out(kind(self.comparing) if is_on else None)
        self._refresh()

    def _hand_out(self, tool: TwoSided | None) -> None:
        self.tool = tool
        for viewer in self.viewers.viewers:
            viewer.use_tool(OneSide(viewer.tool_sketch, tool, viewer is self.viewers.mark) if tool else None)

    def _refresh(self) -> None:
        comparing, mark, other = self.comparing, self._workspace.mark, self.comparing.other
        subject = mark and mark.id, other, comparing.can_edit
        if subject != self._tool_subject:
            self._tool_subject = subject
            self._hand_out(None)
        self.setWindowTitle(f"Compare mark {mark.id} – {widgets.TITLE}" if mark else widgets.TITLE)
        self._pages.setCurrentWidget(self._work if comparing.mark else self.gate)
        for action, condition in self._conditions.items():
            action.setEnabled(bool(condition()))
        self.named["Pair points"].setChecked(isinstance(self.tool, Pairing))
        self.named["Align by clicks"].setChecked(isinstance(self.tool, Aligning))
        self.named["Machine's pairs"].setChecked(comparing.shows_machine_pairs)
        with QSignalBlocker(self.turn):
            self.turn.setValue(round(comparing.sheet.print_adjustments.rotation))
        self.turn.setEnabled(bool(comparing.loaded))
        self.viewers.titles[0].setText(f"Mark {mark.id}: {mark.name}" if mark else "")
        if isinstance(other, Mark):
            self.viewers.titles[1].setText(f"Mark {other.id}: {other.name}")
        else:
            self.viewers.titles[1].setText(f"{other.name} · quality {other.quality_in_words.lower()}" if other else "")
        self._show_images()

    def _show_images(self) -> None:
        comparing, scene, picture = self.comparing, self._workspace.scene, self._workspace.picture
        both, offered, own = comparing.side_by_side, comparing.offered_pairs, comparing.sheet.pairs
        for viewer in self.viewers.viewers:
            on_mark = viewer is self.viewers.mark
            waiting = self.tool.clicked.get(on_mark) if self.tool else None
            viewer.markers = [*pairs.offer_markers(offered, on_mark), *pairs.markers(own, on_mark)] if both else []
            if waiting:
                viewer.markers = [*viewer.markers, pairs.Marker(waiting, "?", levels.IMPORTED_COLOUR)]
        if both and scene and picture and comparing.loaded:
            self.viewers.show_both(both, (picture, comparing.loaded.picture))
        else:
            alone = without_the_model(scene) if scene else None
            self.viewers.show_mark_alone(alone, picture, self._placeholder())
        self.aligned.setText(both.in_words() if both else "")
        if offered:
            self.hint.setText(_OFFERED)
        else:
            self.hint.setText(self.tool.hint if self.tool else pairs.KEY if both and own else "")

    def _placeholder(self) -> str:
        if self.comparing.other:
            return self.comparing.failure or "Opening…"
        if self._workspace.case.known.people():
            return "Choose a print from the list."
        return "The case has no known prints. Add them under Compare, in the main window."

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        """As in the main window, holding B shows the bare images, and holding O the originals."""
        if event.type() == QEvent.Type.FocusOut:
            for key in _HELD_KEYS:
                self._hold(key, False)
        if isinstance(event, QKeyEvent) and event.type() != QEvent.Type.ShortcutOverride and event.key() in _HELD_KEYS:
            if not event.isAutoRepeat():
                self._hold(event.key(), event.type() == QEvent.Type.KeyPress)
            return True
        return False

    def _hold(self, key: int, is_down: bool) -> None:
        if key == Qt.Key.Key_B:
            self.viewers.layers.set_bare(is_down)
        else:
            for viewer in self.viewers.viewers:
                viewer.show_original(is_down)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Escape puts the tool down, and does not close the window."""
        if event.key() == Qt.Key.Key_Escape:
            self._use(Pairing, False)
            self.viewers.mark.setFocus()

    def begin(self) -> None:
        if not self.isVisible():
            self.comparing.set_active(True)
            self.show()
            self.viewers.mark.setFocus()
        self.raise_()
        self.activateWindow()

    def done(self, result: int) -> None:
        if self.isVisible():
            preferences().setValue("comparison_geometry", self.saveGeometry())
            self.comparing.set_active(False)
        super().done(result)
