"""The PFQA panel: fits a filter to a matcher's log, and shows what it does to held-out images."""

from pathlib import Path
from typing import Any

import pyqtgraph as pg
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QLineEdit, QSpinBox, QTabWidget, QWidget

from workstation.gui import widgets
from workstation.gui.dialogs.command_dialog import CommandDialog
from workstation.gui.dialogs.filter_views import DispersionView, VerdictBrowser
from workstation.gui.dialogs.guided_form import GuidedForm
from workstation.gui.dialogs.log_fields import TABLE_FILES, LogFields, offer_column_assignment, options
from workstation.pfqa.chance import SAVING_TITLE
from workstation.pfqa.filter_library import activate_filter
from workstation.workspace.workspace import Workspace

FILTER_FILES = "Filters (*.json)"
_FILTER = "filter.json"


class FilterPanel(CommandDialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, workspace, "Matcher filter (PFQA)")
        self.images = widgets.PathField()
        self.log = widgets.PathField("None: use our own matcher", TABLE_FILES)
        self._log_fields = LogFields()
        self.log.edit.editingFinished.connect(lambda: self.log.path and offer_column_assignment(self, self.log.path))
        self.matcher = QLineEdit(placeholderText="One of several in the log, or bozorth3")
        self.name = QLineEdit("our-matcher", maxLength=60)
        self.nfiq2 = QCheckBox("Compare with NFIQ 2 even on a large log")
        self.threshold = QLineEdit(placeholderText="At equal error")
        self.rank = QSpinBox(maximum=1_000_000, specialValueText="A score over the threshold")
        self.rank.setPrefix("The mate among the first ")
        self.method = widgets.choice({"fused": "The quality score, corrected", "paper": "The paper's: one attribute"})
        self.truth = widgets.choice({"qs_pi": "By score margins (QS_PI)", "qs_i": "By right decisions (QS_I)"})
        self.cut = widgets.choice({"": "This share", "erc": "Equal Rate Compromise", "best": "The best rate"})
        self.keep = QDoubleSpinBox(minimum=20, maximum=100, value=80, decimals=0, suffix="%")
        self.cut.currentIndexChanged.connect(lambda: self.keep.setEnabled(not self.cut.currentData()))
        self.dispersion = DispersionView()
        self.browser = VerdictBrowser(workspace)
        self.tabs = QTabWidget()
        for title, page in (("Findings", self.findings), ("Dispersion map", self.dispersion), ("Images", self.browser)):
            self.tabs.addTab(page, title)
        self.fit_button = widgets.button("Fit", self._start)
        self.use_button = widgets.button("Use this filter", self._use)
        self.threshold_line: pg.InfiniteLine | None = None
        self._matched: tuple[str, str, str] | None = None
        form = GuidedForm(
            {
                "Where is your matcher's log?": (self.log, "A table of searches, with each candidate's score."),
                "Where are the images?": (self.images, ""),
                "What counts as a hit?": (self.rank, "Raise it to the number of candidates that examiners look at."),
                "What is the filter called?": (self.name, ""),
            },
            {
                "Keep": widgets.row(self.cut, self.keep),
                "Matcher": self.matcher,
                "Threshold": self.threshold,
                **self._log_fields.rows,
                "Method": self.method,
                "Judge images": self.truth,
                "": self.nfiq2,
            },
        )
        note = widgets.label(
            "A filter learns from your matcher's log the chance that a search finds the mate. It advises;"
            " it never hides or deletes a mark.",
            faint=True,
        )
        self.lay_out(
            widgets.column(note, form),
            [self.fit_button],
            [self.saver("Save the filter…", _FILTER, FILTER_FILES), self.use_button],
            self.tabs,
        )

    @property
    def _own_log(self) -> Path:
        return self.scratch / "match-log.csv"

    def _start(self) -> None:
        folder, rule, matcher = self.images.path, self._log_fields.rule.text(), self.matcher.text().strip().lower()

        def fit_matched() -> None:
            self._matched = folder, rule, matcher
            self._fit()

        if not folder:
            self.state.setText("Choose the folder of images first.")
        elif self.log.path or self._matched == (folder, rule, matcher):
            self._fit()
        elif matcher not in ("", "native", "bozorth3"):
            self.state.setText("Without a log, the matcher is native or bozorth3.")
        else:
            self._matched = None
            chosen = options(output=self._own_log, finger_rule=rule, matcher=matcher)
            self.run(["match", str(Path(folder).absolute()), *chosen], fit_matched)

    def _fit(self) -> None:
        chosen = options(
            log=self.log.path or self._own_log,
            images=self.images.path,
            matcher=self.matcher.text(),
            threshold=self.threshold.text().replace(",", "."),
            rank=self.rank.value(),
            method=self.method.currentData(),
            truth=self.truth.currentData(),
            cut=self.cut.currentData(),
            keep=self.keep.isEnabled() and self.keep.value() / 100,
            name=self.name.text(),
            nfiq2=self.nfiq2.isChecked(),
            output=self.scratch / _FILTER,
            cache=self.scratch / "measures",
        )
        self.dispersion.show_attributes([], 0)
        self.browser.show_images([])
        self.run(["pfqa", "fit", *chosen, *self._log_fields.arguments()])

    def handle(self, event: dict[str, Any]) -> None:
        super().handle(event)
        if event["event"] == "details":
            self.dispersion.show_attributes(event["attributes"], event["confused"])
            self.browser.show_images(event["images"])
            pen = pg.mkPen(self.palette().highlight().color(), width=3)
            self.threshold_line = pg.InfiniteLine(
                100 * (1 - event["keep"]),
                pen=pen,
                movable=True,
                bounds=(0, 80),
                label="drag",
                labelOpts={"position": 0.95, "color": pen.color(), "anchors": [(0, 0), (0, 0)]},
            )
            self.threshold_line.sigPositionChangeFinished.connect(self._dragged)
            self.findings.plots[SAVING_TITLE].addItem(self.threshold_line)

    def _dragged(self, line: pg.InfiniteLine) -> None:
        widgets.choose(self.cut, "")
        self.keep.setValue(100 - line.value())
        self.workspace.jobs.later(lambda: self.is_running or self._fit())  # refitting deletes the line that is calling

    def _use(self) -> None:
        if self.workspace.attempt(lambda: activate_filter(self.scratch / _FILTER)):
            self.workspace.refresh()
            self.state.setText("Its verdicts now appear in the worklist, beside the score and in reports.")
