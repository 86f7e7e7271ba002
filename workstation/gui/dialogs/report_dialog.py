"""The report's choices beside a preview of its pages. Only saving it is an audit entry."""

import pypdfium2
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QCheckBox, QDialog, QLabel, QSpinBox, QWidget

from workstation.casework.marks import Mark
from workstation.core.settings import change_settings, load_settings
from workstation.gui import widgets
from workstation.gui.panels.status import ProgressLine
from workstation.gui.preferences import preferences
from workstation.gui.viewer.items import to_qimage
from workstation.report.case_report import Report, ReportOptions, build_report
from workstation.workspace.jobs import Job
from workstation.workspace.workspace import Workspace

_PAGE_ZOOM = 1.2


class ReportDialog(QDialog):
    def __init__(self, parent: QWidget, workspace: Workspace, chosen: list[Mark]) -> None:
        super().__init__(parent, windowTitle="Report")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._workspace, self._scopes = workspace, [chosen, workspace.case.marks()]
        self.report: Report | None = None
        self._job: Job | None = None
        self.scope = widgets.choice(
            {
                0: "This mark" if len(chosen) == 1 else f"The {len(chosen)} selected marks",
                1: f"All {len(self._scopes[1]):,} marks",
            }
        )
        self.page_size = widgets.choice({"a4": "A4", "letter": "Letter"})
        widgets.choose(self.page_size, preferences().value("page_size", "a4"))
        self.logo = widgets.PathField("None", "Pictures (*.png *.jpg *.jpeg)", load_settings().logo)
        self.with_trail = QCheckBox("Append the audit trail")
        self.page = QSpinBox(minimum=1, prefix="Page ")
        self._picture = QLabel(alignment=Qt.AlignmentFlag.AlignHCenter)
        self.state, self._progress = widgets.label(), ProgressLine(self._cancel)
        self.save_button = widgets.button("Save as PDF…", self._save)
        fields = widgets.form(
            {
                "Marks": self.scope,
                "Paper": self.page_size,
                "Logo": self.logo,
                "": self.with_trail,
                "Preview": self.page,
            }
        )
        side = widgets.holding(
            widgets.column(
                fields,
                self._progress,
                self.state,
                None,
                widgets.row(None, self.save_button, widgets.button("Close", self.reject)),
            )
        )
        side.setFixedWidth(340)
        self.setLayout(widgets.row(side, widgets.scrolling(self._picture)))
        self.resize(1130, 700)
        self._soon = QTimer(self, singleShot=True, interval=400, timeout=self._build)
        for signal in (
            self.scope.currentIndexChanged,
            self.page_size.currentIndexChanged,
            self.logo.edit.textChanged,
            self.with_trail.toggled,
        ):
            signal.connect(self._outdated)
        self.page.valueChanged.connect(self._show_page)
        self.finished.connect(self._cancel)
        self._build()

    def _cancel(self) -> None:
        self._soon.stop()
        if self._job:
            self._job.cancel()
        self._settle(None, "Cancelled. Change a choice to make it again.")

    def _outdated(self) -> None:
        self._cancel()
        self.state.clear()
        self._soon.start()

    def _settle(self, report: Report | None, message: str = "") -> None:
        self.report = report
        self._progress.hide()
        self.state.setText(message)
        self.save_button.setEnabled(bool(report))
        self.page.setEnabled(bool(report))
        self._show_page()

    def _build(self) -> None:
        options = ReportOptions(
            page_size=self.page_size.currentData(),
            logo=self.logo.path,
            with_audit_trail=self.with_trail.isChecked(),
            palette=self._workspace.palette,
        )
        case, marks = self._workspace.case, self._scopes[self.scope.currentData()]
        self._settle(None, "Making the report…")
        self._job = self._workspace.jobs.start(
            "report",
            lambda progress: build_report(case, marks, options, progress),
            self._settle,
            lambda why: self._settle(None, why),
            self._progress.report,
        )

    def _show_page(self) -> None:
        self._picture.setEnabled(bool(self.report))
        if self.report:
            with pypdfium2.PdfDocument(self.report.pdf) as document:
                self.page.setMaximum(len(document))
                self.page.setSuffix(f" of {len(document)}")
                rendered = document[self.page.value() - 1].render(
                    _PAGE_ZOOM * self.devicePixelRatio(), rev_byteorder=True
                )
                pixmap = QPixmap.fromImage(to_qimage(rendered.to_numpy()).copy())
            pixmap.setDevicePixelRatio(self.devicePixelRatio())
            self._picture.setPixmap(pixmap)

    def _save(self) -> None:
        report, workspace = self.report, self._workspace
        path = report and widgets.pick_output(self, "Save the report", f"report-{report.id}.pdf", "PDF (*.pdf)")
        if report and path and workspace.attempt(lambda: report.save(workspace.case, path)):
            preferences().setValue("page_size", self.page_size.currentData())
            change_settings(logo=self.logo.path)
            self.accept()
