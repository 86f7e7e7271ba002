"""The comparison window's right side: the conclusion, and each image's own processing."""

from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QStackedWidget, QTabWidget

from workstation.casework.known.comparison import Sheet
from workstation.casework.marks import Mark
from workstation.gui import widgets
from workstation.gui.comparing.conclusion_panel import ConclusionPanel, SameFingerPanel
from workstation.gui.comparing.viewers import ViewerPair
from workstation.gui.enhancing.adjuster import Adjuster
from workstation.processing.adjustments import Adjustments
from workstation.processing.step_input import StepInput
from workstation.workspace.comparing import Comparing

_SAVE_AFTER_MS = 500


class SidePanel(QTabWidget):
    def __init__(self, comparing: Comparing, viewers: ViewerPair) -> None:
        super().__init__(documentMode=True)
        self._comparing = comparing
        self._timer = QTimer(self, singleShot=True, interval=_SAVE_AFTER_MS, timeout=lambda: comparing.save("Adjust"))
        self.conclusion, self.same_finger = ConclusionPanel(comparing), SameFingerPanel(comparing)
        self._nothing = widgets.holding(widgets.column(widgets.label("No print is chosen.", faint=True), None), 9)
        self._decisions = QStackedWidget()
        for page in (self._nothing, self.conclusion, self.same_finger):
            self._decisions.addWidget(page)
        self.addTab(widgets.scrolling(self._decisions), "Conclusion")
        self.mark_adjuster, self.print_adjuster = Adjuster(viewers.mark), Adjuster(viewers.known)
        for title, adjuster in (("Mark", self.mark_adjuster), ("Print", self.print_adjuster)):
            adjuster.for_network.hide()
            self.addTab(widgets.scrolling(widgets.holding(widgets.column(adjuster), 9)), title)
        self.print_adjuster.mirror.hide()
        self.mark_adjuster.changed.connect(self._adjust_mark)
        self.print_adjuster.changed.connect(self._adjust_print)
        comparing.changed.connect(self._refresh)

    def _preview(self, sheet: Sheet) -> None:
        self._comparing.preview(sheet)
        self._timer.start()

    def _adjust_mark(self, adjusted: Adjustments) -> None:
        if both := self._comparing.side_by_side:
            self._preview(both.with_mark_adjusted(self._comparing.sheet, adjusted))

    def _adjust_print(self, adjusted: Adjustments) -> None:
        self._preview(replace(self._comparing.sheet, print_adjustments=adjusted))

    def turn_both(self, degrees: int) -> None:
        self._adjust_print(replace(self._comparing.sheet.print_adjustments, rotation=degrees))

    def _refresh(self) -> None:
        comparing = self._comparing
        both, loaded, picture = comparing.side_by_side, comparing.loaded, comparing.workspace.picture
        page = self.same_finger if isinstance(comparing.other, Mark) else self.conclusion
        self._decisions.setCurrentWidget(page if comparing.other else self._nothing)
        for adjuster in (self.mark_adjuster, self.print_adjuster):
            adjuster.setEnabled(bool(both))
        if both and loaded and picture:
            sides = (self.mark_adjuster, both.mark, picture), (self.print_adjuster, both.known, loaded.picture)
            for adjuster, scene, shown in sides:
                adjuster.show_adjustments(scene.adjustments, StepInput(shown, scene.box, scene.scale))
        else:
            for adjuster in (self.mark_adjuster, self.print_adjuster):
                adjuster.show_adjustments(Adjustments(), None)
